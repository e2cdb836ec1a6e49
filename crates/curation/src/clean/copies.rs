//! Which game stands for each, and where records disagree. Games are their places in the ledger.

use std::cmp::Reverse;
use std::io;

use moveweave_rules::named_enum;
use rayon::prelude::*;

use super::ledger::{Entry, LEAST_CUT_SHORT_PLIES, Ledger};
use super::spool::Spool;

named_enum! {
    /// What the records of a conflict disagree on.
    pub enum Disagreement {
        Winner = "winner",
        Date = "date",
        WinnerAndDate = "winner and date",
        /// The same chess moves, between players who are not known to be the same.
        Players = "players",
    }
}

pub struct Copies {
    /// For each game the one that is kept of its set, which may be itself.
    pub keepers: Vec<usize>,
    /// By their first games.
    pub conflicts: Vec<(Disagreement, Vec<usize>)>,
}

impl Copies {
    pub fn find(ledger: &Ledger, spool: &Spool) -> io::Result<Self> {
        let entries = &ledger.entries;
        let mut copies = Self { keepers: (0..entries.len()).collect(), conflicts: Vec::new() };

        let mut games = Vec::from_iter(0..entries.len());
        games.par_sort_unstable_by_key(|&game| (entries[game].key, preference(entries, game)));
        for repeats in games.chunk_by(|&a, &b| entries[a].key == entries[b].key) {
            copies.join_copies(ledger, repeats);
        }

        games.retain(|&game| can_be_cut_short(&entries[game]));
        games.par_sort_unstable_by_key(|&game| entries[game].beginning);
        for alike in games.chunk_by(|&a, &b| entries[a].beginning == entries[b].beginning) {
            if alike.iter().any(|&game| entries[game].plies != entries[alike[0]].plies) {
                copies.join_cut_short(entries, spool, alike)?;
            }
        }

        copies.keepers = (0..entries.len()).map(|game| copies.kept_for(game)).collect();
        copies.add_disagreeing_sets(entries);
        copies.conflicts.iter_mut().for_each(|(_, games)| games.sort_unstable());
        copies.conflicts.sort_by_key(|(_, games)| games[0]);
        Ok(copies)
    }

    /// `repeats` have one key, and the preferred come first.
    fn join_copies(&mut self, ledger: &Ledger, repeats: &[usize]) {
        let [first, others @ ..] = repeats else { return };
        if others.is_empty() {
            return;
        }
        let mut originals = vec![*first];
        for &game in others {
            let Entry { kind, occasion, .. } = ledger.entries[game];
            let is_original = |&&other: &&usize| {
                ledger.names.are_copies(kind, occasion, ledger.entries[other].occasion)
            };
            match originals.iter().find(is_original) {
                Some(&original) => self.keepers[game] = original,
                None => originals.push(game),
            }
        }
        if originals.len() > 1 {
            self.conflicts.push((Disagreement::Players, originals));
        }
    }

    /// `alike` begin the same way. Sorted by their moves, the games that continue one follow it.
    fn join_cut_short(
        &mut self,
        entries: &[Entry],
        spool: &Spool,
        alike: &[usize],
    ) -> io::Result<()> {
        let with_moves =
            alike.iter().map(|&game| Ok((spool.read(entries[game].moves_span())?, game)));
        let mut sorted = with_moves.collect::<io::Result<Vec<_>>>()?;
        sorted.sort_unstable();

        for (moves, game) in sorted.iter().rev() {
            if self.keepers[*game] != *game {
                continue;
            }
            let after_equals = sorted.partition_point(|(other, _)| other <= moves);
            let longer =
                sorted[after_equals..].iter().take_while(|(other, _)| other.starts_with(moves));
            let is_whole = |other: usize| may_be_one_game(&entries[*game], &entries[other]);
            let wholes = longer
                .map(|&(_, other)| other)
                .filter(|&other| is_whole(other) && is_whole(self.kept_for(other)));
            if let Some(whole) = wholes.min_by_key(|&other| preference(entries, other)) {
                self.keepers[*game] = whole;
            }
        }
        Ok(())
    }

    /// Each step leads to a preferred game, so there are no circles.
    fn kept_for(&self, mut game: usize) -> usize {
        while self.keepers[game] != game {
            game = self.keepers[game];
        }
        game
    }

    fn add_disagreeing_sets(&mut self, entries: &[Entry]) {
        let pairs = self.keepers.iter().copied().zip(0..);
        let mut dropped: Vec<(usize, usize)> = pairs.filter(|(kept, game)| kept != game).collect();
        dropped.sort_unstable();
        for set in dropped.chunk_by(|a, b| a.0 == b.0) {
            let games: Vec<_> = set.iter().map(|&(_, game)| game).chain([set[0].0]).collect();
            if let Some(disagreement) = disagreement(games.iter().map(|&game| &entries[game])) {
                self.conflicts.push((disagreement, games));
            }
        }
    }
}

/// Without a name it may be a line of somebody's repertoire.
fn can_be_cut_short(entry: &Entry) -> bool {
    usize::from(entry.plies) >= LEAST_CUT_SHORT_PLIES && entry.occasion.players != [None, None]
}

/// The least is kept.
fn preference(entries: &[Entry], game: usize) -> impl Ord + use<> {
    let Entry { plies, notes, .. } = entries[game];
    (Reverse((plies, notes)), game)
}

/// What one of the two does not say cannot differ.
fn may_be_one_game(one: &Entry, other: &Entry) -> bool {
    one.occasion.may_share_its_day(other.occasion)
        && one.time.zip(other.time).is_none_or(|(one, other)| one == other)
        && one.round.zip(other.round).is_none_or(|(one, other)| one == other)
}

fn disagreement<'a>(set: impl Iterator<Item = &'a Entry> + Clone) -> Option<Disagreement> {
    let winners = set.clone().filter_map(|entry| entry.winner);
    let on_winner = winners.clone().min() != winners.max();

    let dates = set.filter_map(|entry| entry.occasion.date);
    let latest_start = dates.clone().map(|date| date.first_day()).max();
    let on_date = latest_start > dates.map(|date| date.last_day()).min();

    match (on_winner, on_date) {
        (true, true) => Some(Disagreement::WinnerAndDate),
        (true, false) => Some(Disagreement::Winner),
        (false, true) => Some(Disagreement::Date),
        (false, false) => None,
    }
}
