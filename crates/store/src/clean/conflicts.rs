//! Finds records that have the same moves but disagree on their headers.

use moveweave_rules::named_enum;

use super::record_log::CleaningGameEntry;
use crate::copies::DroppedDuplicate;

named_enum! {
    /// The headers on which the records of a conflict disagree.
    pub enum ConflictingHeaders {
        Winner = "winner",
        Date = "date",
        WinnerAndDate = "winner and date",
        /// The records have the same chess moves, but their players are not known to be the same.
        Players = "players",
    }
}

/// Returns each conflict with the indices of its games in `entries`, in input order.
pub fn find(
    entries: &[CleaningGameEntry],
    copies: &[DroppedDuplicate],
) -> Vec<(ConflictingHeaders, Vec<usize>)> {
    let mut conflicts = Vec::new();
    let mut sets = copies.to_vec();
    sets.sort_unstable_by_key(|copy| copy.kept);
    for set in sets.chunk_by(|one, other| one.kept == other.kept) {
        let numbers = set.iter().map(|copy| copy.number).chain([set[0].kept]);
        let games: Vec<_> = numbers.map(|number| number as usize).collect();
        let found = disagreement(games.iter().map(|&game| &entries[game]));
        conflicts.extend(found.map(|disagreement| (disagreement, games)));
    }

    let is_copy = |game: usize| copies.binary_search_by_key(&game, |it| it.number as usize).is_ok();
    let mut long_games: Vec<_> = (0..entries.len())
        .filter(|&game| !is_copy(game))
        .filter_map(|game| Some((entries[game].long_chess_moves?, game)))
        .collect();
    long_games.sort_unstable();
    for same in long_games.chunk_by(|one, other| one.0 == other.0) {
        if same.iter().any(|&(_, game)| entries[game].players != entries[same[0].1].players) {
            conflicts
                .push((ConflictingHeaders::Players, same.iter().map(|&(_, game)| game).collect()));
        }
    }

    conflicts.iter_mut().for_each(|(_, games)| games.sort_unstable());
    conflicts.sort_by_key(|(_, games)| games[0]);
    conflicts
}

fn disagreement<'a>(
    set: impl Iterator<Item = &'a CleaningGameEntry> + Clone,
) -> Option<ConflictingHeaders> {
    let winners = set.clone().filter_map(|entry| entry.winner);
    let on_winner = winners.clone().min() != winners.max();

    let dates = set.filter_map(|entry| entry.date);
    let latest_start = dates.clone().map(|date| date.first_day()).max();
    let on_date = latest_start > dates.map(|date| date.last_day()).min();

    match (on_winner, on_date) {
        (true, true) => Some(ConflictingHeaders::WinnerAndDate),
        (true, false) => Some(ConflictingHeaders::Winner),
        (false, true) => Some(ConflictingHeaders::Date),
        (false, false) => None,
    }
}
