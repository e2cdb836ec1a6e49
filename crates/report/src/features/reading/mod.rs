//! What every command says of its input.

mod summary;

pub use summary::{InputReport, InputSummary};

use std::collections::BTreeMap;

use moveweave_formats::SkippedGame;
use moveweave_formats::table::{Columns, Table};
use moveweave_rules::GameKind;
use moveweave_rules::names::{NameCounts, NameIndex, SoughtPlayer};
use moveweave_store::condition::Condition;
use moveweave_store::{
    ConditionRemarks, MissingField, ReadCounts, Selection, StoredGame, lacking_among,
};

use super::info::skip_reasons;
use crate::words::{count, list};

/// Damaged files beyond these are only counted.
const DAMAGE_NAMED: usize = 10;
/// Other spellings of a player's name beyond these are not listed.
const SPELLINGS_NAMED: usize = 3;

/// The skipped games, by the name of their reason.
pub fn skipped_by_reason(tally: &ReadCounts) -> BTreeMap<String, u64> {
    tally.skipped.iter().map(|(reason, &games)| (reason.to_string(), games)).collect()
}

/// Returns all warnings on a reading.
pub fn warnings(tally: &ReadCounts) -> Vec<String> {
    [warnings_on_files(tally), warnings_on_conditions(&tally.remarks)].concat()
}

/// Returns the warnings on damaged files, skipped games, doubtful headers and aliases.
pub fn warnings_on_files(tally: &ReadCounts) -> Vec<String> {
    let mut warnings: Vec<_> =
        tally.damage.iter().take(DAMAGE_NAMED).map(ToString::to_string).collect();

    let unnamed = tally.damaged_files.saturating_sub(DAMAGE_NAMED as u64);
    if unnamed > 0 {
        warnings.push(format!("{} could not be read whole either", count(unnamed, "more file")));
    }
    if let Some(first) = &tally.first_other_table {
        warnings.push(format!(
            "passed over {} without a column of moves; the first is {first}, and `moves_column` \
             names the column if it has games",
            count(tally.other_tables, "table")
        ));
    }
    if let Some(first) = &tally.first_skip {
        let games = count(tally.skipped.values().sum::<u64>(), "game");
        let reasons = skip_reasons(&skipped_by_reason(tally));
        warnings.push(format!("skipped {games} ({reasons}); the first is in {first}"));
    }
    if let Some(first) = &tally.first_doubt {
        let games = count(tally.doubts, "game");
        warnings
            .push(format!("a header is unknown or incomplete in {games}; the first is in {first}"));
    }
    if let Some([black, white]) = &tally.first_self_game {
        warnings.push(format!(
            "the aliases give both sides one name in {}; the first is between '{white}' and \
             '{black}', who are probably two people",
            count(tally.self_games, "game")
        ));
    }
    warnings
}

/// Returns the warnings on named players, unknown tags, and games that a condition cannot judge.
pub fn warnings_on_conditions(remarks: &ConditionRemarks) -> Vec<String> {
    let players =
        remarks.sought_players.iter().filter_map(|player| warning_on_player(player, "game"));
    players.chain(remarks.lacking.iter().filter_map(warning_on_lack)).collect()
}

fn warning_on_lack(lacking: &MissingField) -> Option<String> {
    let MissingField { condition, field, games, .. } = lacking;
    if let Some(tag) = lacking.unknown_tag.as_ref().filter(|_| *games > 0) {
        let hint = nearest_names(lacking.nearest_tags()).map(|hint| format!("; {hint}"));
        return Some(format!("no game has the tag '{tag}'{}", hint.unwrap_or_default()));
    }
    let verb = if lacking.are_kept { "keeps" } else { "leaves out" };
    (*games > 0).then(|| format!("'{condition}' {verb} {} with {field}", count(*games, "game")))
}

/// `games` says which games were looked at, in the singular.
fn warning_on_player(player: &SoughtPlayer, games: &str) -> Option<String> {
    if !player.is_found {
        return Some(no_such_player(player, games));
    }
    let name = &player.name;
    let (busiest, _) = player.other_spellings.first()?;
    let spellings = player.other_spellings.iter().take(SPELLINGS_NAMED);
    let spellings: Vec<_> =
        spellings.map(|(other, games)| format!("{} of '{other}'", count(*games, "game"))).collect();
    Some(format!(
        "the name '{name}' does not cover {}, who may be the same player; to take both names, \
         write '{name}|{busiest}'",
        list(&spellings)
    ))
}

/// `games` says which games were looked at, in the singular.
pub fn no_such_player(player: &SoughtPlayer, games: &str) -> String {
    let nearest = nearest_names(player.nearest.iter().map(|(name, _)| name.as_str()));
    let hint = nearest.unwrap_or("a * stands for any text".into());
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

/// Looks up a player, or several as `A|B`, and returns the warnings on their names.
/// The lookup fails if no game in the store has any of the names.
pub fn look_up_player(selection: &Selection, name: &str) -> Result<Vec<String>, String> {
    let sought = names_in(selection).seek(&[name]);
    let warnings = sought.iter().filter_map(|player| warning_on_player(player, "selected game"));
    let warnings: Vec<_> = warnings.collect();
    if sought.iter().any(|player| player.is_found) {
        Ok(warnings)
    } else {
        Err(warnings.join("; "))
    }
}

/// Returns the warnings on conditions that pick out some of these games, and on one more player.
pub fn warnings_on_group(
    selection: &Selection,
    conditions: &[Condition],
    mover: Option<&str>,
) -> Vec<String> {
    let players: Vec<_> = conditions.iter().flat_map(Condition::players).chain(mover).collect();
    let mut warnings = Vec::new();
    if !players.is_empty() {
        let sought = names_in(selection).seek(&players);
        warnings
            .extend(sought.iter().filter_map(|player| warning_on_player(player, "selected game")));
    }
    let lacking = lacking_among(selection.iter(), conditions);
    warnings.extend(lacking.iter().filter_map(warning_on_lack));
    warnings
}

fn names_in(selection: &Selection) -> NameIndex {
    NameCounts::of(selection.iter().map(StoredGame::players)).into()
}

/// On the kinds of game that an analysis of the `used` kind leaves out, if there are any.
pub fn warning_on_other_kinds(tally: &ReadCounts, used: GameKind) -> Option<String> {
    let mut others = Vec::new();
    for (&kind, &games) in tally.kinds.iter().filter(|&(&kind, _)| kind != used) {
        others.push(format!("{} of {kind} (`where={}`)", count(games, "game"), kind.condition()));
    }
    (!others.is_empty()).then(|| {
        format!("an analysis takes one kind of game, here {used}; it left out {}", list(&others))
    })
}

/// `150 games of chess, after dropping 2 repeats`
pub fn games_used(tally: &ReadCounts, used: GameKind) -> String {
    let games = format!("{} of {used}", count(tally.selected, "game"));
    match tally.dropped_repeats() {
        0 => games,
        repeats => format!("{games}, after dropping {}", count(repeats, "repeat")),
    }
}

/// Every skipped game, if there is any.
pub fn skipped_table(tallies: &[ReadCounts]) -> Option<Table> {
    let with_skips = tallies.iter().filter(|tally| tally.first_skip.is_some());
    let logs: Vec<_> = with_skips.map(|tally| tally.skips.clone()).collect();
    if logs.is_empty() {
        return None;
    }
    Some(Table::streamed("skipped", move |sink| {
        for log in &logs {
            log.for_each_batch(|skips| sink(skip_columns(skips).into_batch()))?;
        }
        Ok(())
    }))
}

fn skip_columns(skips: &[SkippedGame]) -> Columns {
    Columns::of(skips)
        .field("file", |skip| skip.file.as_str())
        .field("game_index", |skip| skip.game_index)
        .field("line", |skip| skip.line)
        .field("move", |skip| skip.move_number)
        .field("reason", |skip| skip.reason.name())
        .field("detail", |skip| skip.detail.as_str())
        .done()
}
