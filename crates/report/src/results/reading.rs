//! What every command says of its input.

use std::collections::BTreeMap;

use moveweave_records::{Skip, Tally};
use moveweave_rules::names::{RollCall, SoughtPlayer};
use moveweave_rules::{GameStore, Kind, ShelvedGame};
use moveweave_table::{Columns, Table};

use super::info::skip_reasons;
use crate::words::{count, list};

/// Damaged files beyond these are only counted.
const DAMAGE_NAMED: usize = 10;

/// The skipped games, by the name of their reason.
pub fn skipped_by_reason(tally: &Tally) -> BTreeMap<String, u64> {
    tally.skipped.iter().map(|(reason, &games)| (reason.to_string(), games)).collect()
}

/// On damaged files, skipped games, doubtful headers, and named players who are not there.
pub fn warnings(tally: &Tally) -> Vec<String> {
    let mut warnings: Vec<_> =
        tally.damage.iter().take(DAMAGE_NAMED).map(ToString::to_string).collect();

    let unnamed = tally.damaged_files.saturating_sub(DAMAGE_NAMED as u64);
    if unnamed > 0 {
        warnings.push(format!("{} could not be read whole either", count(unnamed, "more file")));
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
    warnings.extend(missing_players(&tally.sought_players));
    warnings
}

/// A warning for each of them whom no game has.
pub fn missing_players(sought: &[SoughtPlayer]) -> impl Iterator<Item = String> {
    sought.iter().filter(|player| !player.is_found).map(|player| no_such_player(player, "game"))
}

/// `games` says which were looked at, in the singular.
pub fn no_such_player(player: &SoughtPlayer, games: &str) -> String {
    let nearest: Vec<_> = player.nearest().map(|name| format!("'{name}'")).collect();
    let hint = match nearest.len() {
        0 => "a * stands for any text".into(),
        1 => format!("the nearest name is {}", nearest[0]),
        _ => format!("the nearest names are {}", list(&nearest)),
    };
    format!("no {games} has the player '{}'; {hint}", player.name)
}

/// The same, if none of these games has that player.
pub fn player_missing_from(store: &GameStore, name: &str) -> Option<String> {
    let sought = RollCall::new([name]).among(store.iter().map(ShelvedGame::players));
    let missing = sought.iter().find(|player| !player.is_found)?;
    Some(no_such_player(missing, "selected game"))
}

/// On the kinds of game that an analysis of the `used` kind leaves out, if there are any.
pub fn warning_on_other_kinds(tally: &Tally, used: Kind) -> Option<String> {
    let mut others = Vec::new();
    for (&kind, &games) in tally.kinds.iter().filter(|&(&kind, _)| kind != used) {
        others.push(format!("{} of {kind} (--where {})", count(games, "game"), kind.condition()));
    }
    (!others.is_empty()).then(|| {
        format!("an analysis takes one kind of game, here {used}; it left out {}", list(&others))
    })
}

/// `150 games of chess, after dropping 2 repeats`
pub fn games_used(tally: &Tally, used: Kind) -> String {
    let games = format!("{} of {used}", count(tally.selected, "game"));
    match tally.dropped_repeats() {
        0 => games,
        repeats => format!("{games}, after dropping {}", count(repeats, "repeat")),
    }
}

/// Every skipped game, if there is any.
pub fn skipped_table(tallies: &[Tally]) -> Option<Table> {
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

fn skip_columns(skips: &[Skip]) -> Columns {
    Columns::of(skips)
        .field("file", |skip| skip.file.as_str())
        .field("game_index", |skip| skip.game_index)
        .field("line", |skip| skip.line)
        .field("move", |skip| skip.move_number)
        .field("reason", |skip| skip.reason.name())
        .field("detail", |skip| skip.detail.as_str())
        .done()
}
