//! Which games, or corners, reach the position on the user's board.

use std::convert::Infallible;
use std::sync::Arc;

use moveweave_database::Games;
use moveweave_openings::{Arrival, LinePlan, Place, Plays, PositionIndex, Station};
use moveweave_rules::go::Symmetry;
use moveweave_rules::{Move, Play};
use moveweave_scores::ScoredGames;

use crate::filters::Kept;
use crate::query::Refusal;
use crate::workshop::{OnDemand, Workshop};

/// Those of one collection.
pub struct Atlases {
    collection: Arc<Games>,
    pub games: Atlas,
    corners: OnDemand<Atlas>,
}

pub struct Atlas {
    pub plays: Plays,
    index: OnDemand<PositionIndex>,
}

/// Whether other orders of moves count as reaching a position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Transpositions {
    Merged,
    Apart,
}

/// A play at the position.
#[derive(Clone, Copy)]
pub struct Hit {
    pub place: Place,
    /// It turns the play's board into the user's.
    pub turn: Symmetry,
    /// As it lies on the user's board.
    pub next: Option<Move>,
}

impl Atlases {
    pub fn new(collection: Arc<Games>) -> Self {
        let games = Atlas::new(collection.plays(LinePlan::whole_games(true)));
        Self { collection, games, corners: OnDemand::default() }
    }

    pub fn scored(&self) -> Arc<ScoredGames> {
        self.collection.scored()
    }

    /// Mirror images are always one, so the plan says only whether corners are meant.
    pub fn of(&self, plan: LinePlan, workshop: &Workshop) -> Result<&Atlas, Refusal> {
        if plan.corner.is_none() {
            return Ok(&self.games);
        }
        let cut = |_: &_| Ok::<_, Infallible>(Atlas::new(self.collection.plays(plan)));
        self.corners.get(|| workshop.run("Cutting the games into corners", cut))
    }
}

impl Atlas {
    pub fn new(plays: Plays) -> Self {
        Self { plays, index: OnDemand::default() }
    }

    pub fn index(&self, workshop: &Workshop) -> Result<&PositionIndex, Refusal> {
        self.index.get(|| {
            workshop.run("Indexing positions", |progress| PositionIndex::new(&self.plays, progress))
        })
    }

    /// Those that reach the end of `asked`, in their order, among the games that are `kept`.
    pub fn reaching(
        &self,
        asked: Play<'_>,
        transpositions: Transpositions,
        kept: Option<&Kept>,
        workshop: &Workshop,
    ) -> Result<Vec<Hit>, Refusal> {
        let station = Station::after(asked, true);
        let hit = |arrival: Arrival| {
            let is_kept = kept.is_none_or(|kept| kept.has(self.plays.game(arrival.place.play)));
            is_kept.then(|| self.hit(arrival, station, asked, transpositions))?
        };

        // The first page shows the usual start, and need not wait for the index.
        if asked.has_usual_start() && asked.moves.is_empty() {
            let starts = self.plays.numbers().map(|play| Place { play, ply: 0 });
            let usual = starts.filter(|&start| self.plays.play(start.play).has_usual_start());
            let arrivals = usual.map(|place| Arrival { place, to_common: Symmetry::default() });
            return Ok(arrivals.filter_map(hit).collect());
        }
        Ok(self.index(workshop)?.arrivals(station.key).filter_map(hit).collect())
    }

    /// `None` if it came by other moves, and those are kept apart.
    #[inline]
    fn hit(
        &self,
        Arrival { place, to_common }: Arrival,
        station: Station,
        asked: Play<'_>,
        transpositions: Transpositions,
    ) -> Option<Hit> {
        let next = self.plays.next_move(place);
        let is_merged = transpositions == Transpositions::Merged;
        let Some(size) = asked.kind.size() else {
            let suits = is_merged || self.plays.until(place).moves == asked.moves;
            return suits.then_some(Hit { place, turn: Symmetry::default(), next });
        };

        let has_the_moves = |turn: Symmetry| {
            let turned = self.plays.until(place).moves.iter().map(|&mv| turn.apply(mv, size));
            turned.eq(asked.moves.iter().copied())
        };
        let turns = station.to_common.iter().map(|own| to_common.then(own.inverse()));
        let turn =
            Symmetry::naming(turns.filter(|&turn| is_merged || has_the_moves(turn)), next, size)?;
        Some(Hit { place, turn, next: next.map(|mv| turn.apply(mv, size)) })
    }
}
