//! Finds the games, or corners, that reach the position on the user's board.

use std::convert::Infallible;
use std::sync::Arc;

use moveweave_analysis::Analyses;
use moveweave_openings::{
    FirstVisitToPosition, LineAndPly, LineId, Lines, OpeningLinePlan, PositionIndex,
};
use moveweave_rules::go::BoardSymmetry;
use moveweave_rules::{CanonicalPosition, GameKind, GameMoves, Move, PositionKey};
use moveweave_store::Selection;

use crate::query::ApiError;
use crate::tasks::{LazyResult, TaskRunner};

/// The indexes of the whole-board and corner positions of one selection.
pub struct PositionIndexes {
    pub analyses: Arc<Analyses>,
    pub games: LinesWithPositionIndex,
    corners: LazyResult<LinesWithPositionIndex>,
}

/// Some lines, with an index of their positions that is built on first use.
pub struct LinesWithPositionIndex {
    pub lines: Arc<Lines>,
    index: LazyResult<PositionIndex>,
}

/// A line at the ply at which it reaches the user's position.
#[derive(Clone, Copy)]
pub struct PositionOccurrence {
    pub at: LineAndPly,
    /// The symmetry that turns the line's board into the user's.
    pub turn: BoardSymmetry,
    /// The line's next move, as it lies on the user's board.
    pub next: Option<Move>,
}

impl PositionIndexes {
    pub fn new(analyses: Arc<Analyses>) -> Self {
        let games = LinesWithPositionIndex::new(&analyses, OpeningLinePlan::whole_games(true));
        Self { analyses, games, corners: LazyResult::default() }
    }

    /// Returns the whole games or the corners, as `plan` says. Mirror images are always merged.
    pub fn of(
        &self,
        plan: OpeningLinePlan,
        tasks: &TaskRunner,
    ) -> Result<&LinesWithPositionIndex, ApiError> {
        if plan.corner.is_none() {
            return Ok(&self.games);
        }
        let cut = |_: &_| Ok::<_, Infallible>(LinesWithPositionIndex::new(&self.analyses, plan));
        self.corners.get(|| tasks.run("Cutting the games into corners", cut))
    }
}

impl LinesWithPositionIndex {
    pub fn new(analyses: &Analyses, plan: OpeningLinePlan) -> Self {
        Self { lines: analyses.played_lines(plan), index: LazyResult::default() }
    }

    pub fn index(&self, tasks: &TaskRunner) -> Result<&PositionIndex, ApiError> {
        self.index.get(|| {
            tasks.run("Indexing positions", |progress| PositionIndex::new(&self.lines, progress))
        })
    }

    /// Returns the lines that reach the end of `asked`, in order, among the games that are `kept`.
    pub fn reaching(
        &self,
        asked: GameMoves<'_>,
        merge_transpositions: bool,
        kept: Option<&Selection>,
        tasks: &TaskRunner,
    ) -> Result<Vec<PositionOccurrence>, ApiError> {
        let is_kept = |line| kept.is_none_or(|kept| kept.contains(self.lines.game(line)));
        if asked == GameMoves::from_start(GameKind::Chess960, &[]) {
            let lines = self.lines.numbers().filter(|&line| is_kept(line));
            return Ok(lines.filter_map(|line| self.before_its_start(line)).collect());
        }

        let position = CanonicalPosition::after(asked, true);
        let hit = |arrival: FirstVisitToPosition| {
            is_kept(arrival.place.line)
                .then(|| self.hit(arrival, position, asked, merge_transpositions))?
        };

        // The first page shows the usual start, and need not wait for the index.
        if asked.has_usual_start() && asked.moves.is_empty() {
            let starts = self.lines.numbers().map(|line| LineAndPly { line, ply: 0 });
            let usual = starts.filter(|&start| self.lines.as_played(start.line).has_usual_start());
            let arrivals = usual
                .map(|place| FirstVisitToPosition { place, to_common: BoardSymmetry::default() });
            return Ok(arrivals.filter_map(hit).collect());
        }
        Ok(self.index(tasks)?.arrivals(position.key).filter_map(hit).collect())
    }

    /// Returns a game of Chess960 at the root of its tree, where its start is the next move.
    fn before_its_start(&self, line: LineId) -> Option<PositionOccurrence> {
        let next = Some(self.lines.as_played(line).chess960_start()?.as_move());
        let at = LineAndPly { line, ply: 0 };
        Some(PositionOccurrence { at, turn: BoardSymmetry::default(), next })
    }

    /// Returns `None` if the line came by other moves and transpositions are not merged.
    #[inline]
    fn hit(
        &self,
        FirstVisitToPosition { place, to_common }: FirstVisitToPosition,
        position: CanonicalPosition,
        asked: GameMoves<'_>,
        is_merged: bool,
    ) -> Option<PositionOccurrence> {
        let next = self.lines.next_move(place);
        let Some(size) = asked.kind.size() else {
            let suits = is_merged || is_same_chess_line(self.lines.until(place), asked);
            let turn = BoardSymmetry::default();
            return suits.then_some(PositionOccurrence { at: place, turn, next });
        };

        let has_the_moves = |turn: BoardSymmetry| {
            let turned = self.lines.until(place).moves.iter().map(|&mv| turn.apply(mv, size));
            turned.eq(asked.moves.iter().copied())
        };
        let turns = position.to_common.iter().map(|own| to_common.then(own.inverse()));
        let suited = turns.filter(|&turn| is_merged || has_the_moves(turn));
        let turn = BoardSymmetry::naming(suited, next, size)?;
        Some(PositionOccurrence { at: place, turn, next: next.map(|mv| turn.apply(mv, size)) })
    }
}

/// Returns whether two games of chess have the same start and the same moves.
fn is_same_chess_line(a: GameMoves<'_>, b: GameMoves<'_>) -> bool {
    let set_up = |play: GameMoves<'_>| {
        play.chess_start.filter(|_| play.has_setup()).map(PositionKey::of_start)
    };
    a.line().eq(b.line()) && set_up(a) == set_up(b)
}
