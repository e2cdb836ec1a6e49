//! What the hits of some consecutive games add up to.

use std::collections::BTreeMap;

use foldhash::HashMap;
use moveweave_rules::{Color, ResultCounts, SortableTime, Winner};

use crate::hits::{ContinuationCount, GameHit};
use crate::search::Continuation;
use crate::{GameId, Selection};

const EARLIEST_KEPT: usize = 10;

#[derive(Default)]
pub(crate) struct Sums {
    pub parts: Vec<Vec<GameHit>>,
    pub results: ResultCounts,
    pub earliest: Earliest,
    pub games_by_year: HashMap<u16, u64>,
    pub continuations: HashMap<(u8, Continuation), ContinuationCount>,
}

impl Sums {
    pub fn add(&mut self, selection: &Selection, found: Vec<GameHit>) {
        for of_game in found.chunk_by(|a, b| a.game == b.game) {
            let game = selection.game(of_game[0].game);
            let facts = game.facts();
            self.results.add(facts.winner);
            self.earliest.offer((facts.moment(), of_game[0].game), of_game[0]);
            if let Some(date) = facts.date {
                *self.games_by_year.entry(date.year()).or_default() += 1;
            }

            for &example @ GameHit { hit, .. } in of_game {
                let Some(next) = hit.next else { continue };
                let movers_win = match game.play().mover(usize::from(next.ply) - 1) {
                    Color::Black => Winner::Black,
                    Color::White => Winner::White,
                };
                let count = self.count_of(example, next.continuation);
                count.results.add(facts.winner);
                count.mover_wins += u64::from(facts.winner == Some(movers_win));
                count.later += u64::from(hit.is_continued_later());
            }
        }
        if !found.is_empty() {
            self.parts.push(found);
        }
    }

    fn count_of(&mut self, example: GameHit, continuation: Continuation) -> &mut ContinuationCount {
        let alternative = example.hit.alternative;
        self.continuations.entry((alternative, continuation)).or_insert(ContinuationCount {
            alternative,
            continuation,
            results: ResultCounts::default(),
            mover_wins: 0,
            later: 0,
            example,
        })
    }

    pub fn followed_by(mut self, later: Self) -> Self {
        self.parts.extend(later.parts);
        self.results.merge(later.results);
        later.earliest.0.into_iter().for_each(|(moment, found)| self.earliest.offer(moment, found));
        for (year, games) in later.games_by_year {
            *self.games_by_year.entry(year).or_default() += games;
        }
        for more in later.continuations.into_values() {
            let count = self.count_of(more.example, more.continuation);
            count.results.merge(more.results);
            count.mover_wins += more.mover_wins;
            count.later += more.later;
        }
        self
    }
}

/// By when each game was played, and then by its number.
#[derive(Default)]
pub(crate) struct Earliest(pub BTreeMap<(SortableTime, GameId), GameHit>);

impl Earliest {
    #[inline]
    fn offer(&mut self, moment: (SortableTime, GameId), found: GameHit) {
        let is_full = self.0.len() == EARLIEST_KEPT;
        if is_full && self.0.last_key_value().is_some_and(|(latest, _)| *latest < moment) {
            return;
        }
        if is_full {
            self.0.pop_last();
        }
        self.0.insert(moment, found);
    }
}
