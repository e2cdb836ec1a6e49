//! The summary, warnings and table that every command gives about reading its input.

use std::collections::BTreeMap;

use moveweave_formats::SkippedGame;
use moveweave_formats::table::{Table, TableColumns};
use moveweave_rules::GameKind;
use moveweave_rules::names::PlayerLookupResult;
use moveweave_store::condition::Condition;
use moveweave_store::{
    ConditionDiagnostics, MissingFieldCount, ReadCounts, Selection, lacking_among,
};
use serde::{Deserialize, Serialize};

use crate::words::{count, games_of, list, number};

/// The most damaged files that warnings name. Further ones are only counted.
const DAMAGE_NAMED: usize = 10;
/// The most other spellings of a player's name that a warning lists.
const SPELLINGS_NAMED: usize = 3;

/// The numbers of games and files that a command read, which a summary has under `input`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct InputSummary {
    /// The number of valid games read.
    pub games: u64,
    /// The number of moves in the valid games, including passes.
    pub moves: u64,
    /// The number of games that met the conditions but are duplicates of an earlier game.
    pub repeats: u64,
    /// The number of games that the command used.
    pub selected: u64,
    /// The number of skipped games for each reason.
    pub skipped: BTreeMap<String, u64>,
    /// The number of files that could not be read to their end.
    pub damaged_files: u64,
    /// The number of files with game records, including those inside archives.
    pub files: u64,
    /// The number of files that were passed over because they hold no game records.
    pub other_files: u64,
}

impl InputSummary {
    #[doc(hidden)]
    pub fn add(&mut self, other: &Self) {
        self.games += other.games;
        self.moves += other.moves;
        self.repeats += other.repeats;
        self.selected += other.selected;
        self.damaged_files += other.damaged_files;
        self.files += other.files;
        self.other_files += other.other_files;
        for (reason, games) in &other.skipped {
            *self.skipped.entry(reason.clone()).or_default() += games;
        }
    }

    fn of(counts: &ReadCounts) -> Self {
        Self {
            games: counts.games,
            moves: counts.moves,
            repeats: counts.repeats,
            selected: counts.selected,
            skipped: skipped_by_reason(counts),
            damaged_files: counts.damaged_files,
            files: counts.files,
            other_files: counts.other_files,
        }
    }
}

/// The summary, warnings and headline that a command gives about its input.
#[derive(Debug, Clone, Default)]
pub struct ReadingReport {
    pub summary: InputSummary,
    pub warnings: Vec<String>,
    /// A line on the games used, for the top of the printed summary.
    pub headline: String,
    /// The counts from reading the main input, and then those from any second input.
    pub read_counts: Vec<ReadCounts>,
}

impl ReadingReport {
    /// Returns the report for a command that uses every selected game.
    pub fn of_all(counts: &ReadCounts) -> Self {
        Self {
            summary: InputSummary::of(counts),
            warnings: [warnings_on_files(counts), warnings_on_conditions(&counts.remarks)].concat(),
            headline: String::new(),
            read_counts: vec![counts.clone()],
        }
    }

    /// Returns the report for an analysis, which uses one kind of game and may drop duplicates.
    pub fn of_analysis(counts: &ReadCounts) -> Self {
        let mut all = Self::of_all(counts);
        if let Some(used) = counts.commonest_kind() {
            all.warnings.extend(warning_on_other_kinds(counts, used));
            all.headline = format!("Using {}.\n", games_used(counts, used));
        }
        all
    }

    /// Adds the report on a reference or a test set, whose counts stay out of the summary.
    pub fn add_second_input(&mut self, second: Self) {
        self.warnings.extend(second.warnings);
        self.read_counts.extend(second.read_counts);
    }
}

fn skipped_by_reason(counts: &ReadCounts) -> BTreeMap<String, u64> {
    counts.skipped.iter().map(|(reason, &games)| (reason.to_string(), games)).collect()
}

/// Lists the numbers of skipped games by reason, as in `2 illegal-san and 1 ko`.
pub(super) fn skip_reasons(skipped: &BTreeMap<String, u64>) -> String {
    let reasons: Vec<_> =
        skipped.iter().map(|(reason, &games)| format!("{} {reason}", number(games))).collect();
    list(&reasons)
}

/// Returns the warnings on damaged files, skipped games, doubtful headers and aliases.
pub fn warnings_on_files(counts: &ReadCounts) -> Vec<String> {
    let mut warnings: Vec<_> =
        counts.damage.iter().take(DAMAGE_NAMED).map(ToString::to_string).collect();

    let unnamed = counts.damaged_files.saturating_sub(DAMAGE_NAMED as u64);
    if unnamed > 0 {
        warnings
            .push(format!("{} could not be read completely either", count(unnamed, "more file")));
    }
    if let Some(first) = &counts.first_other_table {
        warnings.push(format!(
            "ignored {} without a column of moves; the first is {first}. If it has games, name the \
             column with `moves_column`",
            count(counts.other_tables, "table")
        ));
    }
    if let Some(first) = &counts.first_skip {
        let games = count(counts.skipped.values().sum::<u64>(), "game");
        let reasons = skip_reasons(&skipped_by_reason(counts));
        warnings.push(format!("skipped {games} ({reasons}); the first is in {first}"));
    }
    if let Some(first) = &counts.first_header_warning {
        let games = count(counts.header_warnings, "game");
        warnings
            .push(format!("a header is unknown or incomplete in {games}; the first is in {first}"));
    }
    if let Some([black, white]) = &counts.first_self_game {
        warnings.push(format!(
            "the aliases give both sides one name in {}; the first is between '{white}' and \
             '{black}', who are probably two people",
            count(counts.self_games, "game")
        ));
    }
    warnings
}

/// Returns the warnings on named players, unknown tags, and games that a condition cannot judge.
pub fn warnings_on_conditions(remarks: &ConditionDiagnostics) -> Vec<String> {
    let players =
        remarks.sought_players.iter().filter_map(|player| warning_on_player(player, "game"));
    players.chain(remarks.lacking.iter().filter_map(warning_on_lack)).collect()
}

fn warning_on_lack(lacking: &MissingFieldCount) -> Option<String> {
    let MissingFieldCount { condition, field, games, .. } = lacking;
    if let Some(tag) = lacking.unknown_tag.as_ref().filter(|_| *games > 0) {
        let hint = nearest_names(lacking.nearest_tags()).map(|hint| format!("; {hint}"));
        return Some(format!("no game has the tag '{tag}'{}", hint.unwrap_or_default()));
    }
    let verb = if lacking.are_kept { "keeps" } else { "leaves out" };
    (*games > 0).then(|| format!("'{condition}' {verb} {} with {field}", count(*games, "game")))
}

/// Warns of a missing player or of other spellings. `games` is the noun for a searched game.
fn warning_on_player(player: &PlayerLookupResult, games: &str) -> Option<String> {
    if !player.is_found {
        return Some(no_such_player(player, games));
    }
    let name = &player.name;
    let (busiest, _) = player.other_spellings.first()?;
    let spellings = player.other_spellings.iter().take(SPELLINGS_NAMED);
    let spellings: Vec<_> =
        spellings.map(|(other, games)| format!("{} of '{other}'", count(*games, "game"))).collect();
    Some(format!(
        "the name '{name}' does not match {}, who may be the same player; to include both names, \
         write '{name}|{busiest}'",
        list(&spellings)
    ))
}

/// Says that no game has a player. `games` is the singular noun for the games searched.
pub fn no_such_player(player: &PlayerLookupResult, games: &str) -> String {
    let nearest = nearest_names(player.nearest.iter().map(|(name, _)| name.as_str()));
    let hint = nearest.unwrap_or("use * to match any text".into());
    format!("no {games} has the player '{}'; {hint}", player.name)
}

fn nearest_names<'a>(names: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let quoted: Vec<_> = names.into_iter().map(|name| format!("'{name}'")).collect();
    match &quoted[..] {
        [] => None,
        [only] => Some(format!("the nearest name is {only}")),
        _ => Some(format!("the nearest names are {}", list(&quoted))),
    }
}

/// Looks up a player, or several written as `A|B`, and returns the warnings on their names. The
/// lookup fails if no selected game has any of the names.
pub fn look_up_player(selection: &Selection, name: &str) -> Result<Vec<String>, String> {
    let sought = selection.player_name_index().seek(&[name]);
    let warnings = sought.iter().filter_map(|player| warning_on_player(player, "selected game"));
    let warnings: Vec<_> = warnings.collect();
    if sought.iter().any(|player| player.is_found) {
        Ok(warnings)
    } else {
        Err(warnings.join("; "))
    }
}

/// Returns the warnings on the conditions that pick a group of games, and on the name `mover`.
pub fn warnings_on_group(
    selection: &Selection,
    conditions: &[Condition],
    mover: Option<&str>,
) -> Vec<String> {
    let players: Vec<_> = conditions.iter().flat_map(Condition::players).chain(mover).collect();
    let mut warnings = Vec::new();
    if !players.is_empty() {
        let sought = selection.player_name_index().seek(&players);
        warnings
            .extend(sought.iter().filter_map(|player| warning_on_player(player, "selected game")));
    }
    let lacking = lacking_among(selection.iter(), conditions);
    warnings.extend(lacking.iter().filter_map(warning_on_lack));
    warnings
}

/// Returns a warning on the games that an analysis of the `used` kind leaves out, if any.
fn warning_on_other_kinds(counts: &ReadCounts, used: GameKind) -> Option<String> {
    let mut others = Vec::new();
    for (&kind, &games) in counts.kinds.iter().filter(|&(&kind, _)| kind != used) {
        let is_beside_chess960 =
            kind == GameKind::Chess && counts.kinds.contains_key(&GameKind::Chess960);
        let condition =
            if is_beside_chess960 { "variant=standard".into() } else { kind.condition() };
        others.push(format!("{} of {kind} (`where={condition}`)", count(games, "game")));
    }
    (!others.is_empty()).then(|| {
        format!("an analysis uses one kind of game, here {used}, so it left out {}", list(&others))
    })
}

/// Describes the games used, as in `150 games of chess, after dropping 2 repeats`.
pub fn games_used(counts: &ReadCounts, used: GameKind) -> String {
    let games = games_of(counts.selected, used);
    match counts.dropped_repeats() {
        0 => games,
        repeats => format!("{games}, after dropping {}", count(repeats, "duplicate")),
    }
}

/// Returns the table `skipped`, with a row for every skipped game, or `None` if there is none.
pub fn skipped_table(read_counts: &[ReadCounts]) -> Option<Table> {
    let with_skips = read_counts.iter().filter(|counts| counts.first_skip.is_some());
    let logs: Vec<_> = with_skips.map(|counts| counts.skips.clone()).collect();
    if logs.is_empty() {
        return None;
    }
    Some(Table::streamed("skipped", move |sink| {
        let mut send = |skips: &[SkippedGame]| sink(skip_columns(skips).into_batch());
        logs.iter().try_for_each(|log| log.for_each_batch(&mut send))
    }))
}

fn skip_columns(skips: &[SkippedGame]) -> TableColumns {
    TableColumns::of(skips)
        .field("file", |skip| skip.file.as_str())
        .field("game_index", |skip| skip.game_index)
        .field("line", |skip| skip.line)
        .field("move", |skip| skip.move_number)
        .field("reason", |skip| skip.reason.name())
        .field("detail", |skip| skip.detail.as_str())
        .done()
}
