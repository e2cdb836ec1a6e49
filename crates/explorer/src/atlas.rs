//! Which games, or corners, reach the position on the user's board.

use std::convert::Infallible;
use std::sync::Arc;

use moveweave_analysis::Analyses;
use moveweave_openings::{LinePlan, LinePly, Lines, PositionIndex, PositionVisit};
use moveweave_rules::go::Symmetry;
use moveweave_rules::{CanonicalPosition, GameMoves, Move};
use moveweave_store::scores::ScoredGames;

use crate::filters::FilteredGames;
use crate::query::Refusal;
use crate::workshop::{OnDemand, TaskRunner};

/// Those of one collection.
pub struct PositionIndexes {
    collection: Arc<Analyses>,
    pub games: IndexedLines,
    corners: OnDemand<IndexedLines>,
}

pub struct IndexedLines {
    pub plays: Arc<Lines>,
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
    pub place: LinePly,
    /// It turns the play's board into the user's.
    pub turn: Symmetry,
    /// As it lies on the user's board.
    pub next: Option<Move>,
}

impl PositionIndexes {
    pub fn new(collection: Arc<Analyses>) -> Self {
        let games = IndexedLines::new(collection.played_lines(LinePlan::whole_games(true)));
        Self { collection, games, corners: OnDemand::default() }
    }

    pub fn scored(&self) -> Arc<ScoredGames> {
        self.collection.scored()
    }

    /// Mirror images are always one, so the plan says only whether corners are meant.
    pub fn of(&self, plan: LinePlan, workshop: &TaskRunner) -> Result<&IndexedLines, Refusal> {
        if plan.corner.is_none() {
            return Ok(&self.games);
        }
        let cut =
            |_: &_| Ok::<_, Infallible>(IndexedLines::new(self.collection.played_lines(plan)));
        self.corners.get(|| workshop.run("Cutting the games into corners", cut))
    }
}

impl IndexedLines {
    pub fn new(plays: Arc<Lines>) -> Self {
        Self { plays, index: OnDemand::default() }
    }

    pub fn index(&self, workshop: &TaskRunner) -> Result<&PositionIndex, Refusal> {
        self.index.get(|| {
            workshop.run("Indexing positions", |progress| PositionIndex::new(&self.plays, progress))
        })
    }

    /// Those that reach the end of `asked`, in their order, among the games that are `kept`.
    pub fn reaching(
        &self,
        asked: GameMoves<'_>,
        transpositions: Transpositions,
        kept: Option<&FilteredGames>,
        workshop: &TaskRunner,
    ) -> Result<Vec<Hit>, Refusal> {
        let position = CanonicalPosition::after(asked, true);
        let hit = |arrival: PositionVisit| {
            let is_kept = kept.is_none_or(|kept| kept.has(self.plays.game(arrival.place.line)));
            is_kept.then(|| self.hit(arrival, position, asked, transpositions))?
        };

        // The first page shows the usual start, and need not wait for the index.
        if asked.has_usual_start() && asked.moves.is_empty() {
            let starts = self.plays.numbers().map(|play| LinePly { line: play, ply: 0 });
            let usual = starts.filter(|&start| self.plays.as_played(start.line).has_usual_start());
            let arrivals =
                usual.map(|place| PositionVisit { place, to_common: Symmetry::default() });
            return Ok(arrivals.filter_map(hit).collect());
        }
        Ok(self.index(workshop)?.arrivals(position.key).filter_map(hit).collect())
    }

    /// `None` if it came by other moves, and those are kept apart.
    #[inline]
    fn hit(
        &self,
        PositionVisit { place, to_common }: PositionVisit,
        position: CanonicalPosition,
        asked: GameMoves<'_>,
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
        let turns = position.to_common.iter().map(|own| to_common.then(own.inverse()));
        let turn =
            Symmetry::naming(turns.filter(|&turn| is_merged || has_the_moves(turn)), next, size)?;
        Some(Hit { place, turn, next: next.map(|mv| turn.apply(mv, size)) })
    }
}
