//! Describes what a search looks for, and finds it in one game.

use std::borrow::Cow;
use std::ops::ControlFlow;
use std::sync::Arc;

use moveweave_rules::go::MAX_SIZE;
use moveweave_rules::{GameKind, GameMoves, Move};

use crate::search::hit::HitReceiver;
use crate::search::{Prefilter, QueryHit, chess, go};

/// The most alternatives in a query, since a hit stores its alternative's index in one byte.
const MAX_ALTERNATIVES: usize = 256;

/// A search for positions, shapes or lines. A hit of any alternative is a hit of the query.
#[derive(Debug, Clone, PartialEq)]
pub struct SearchQuery {
    alternatives: Vec<QueryAlternative>,
}

/// One thing that a query looks for. A line such as `e4 c5` can be valid in both chess and Go.
#[derive(Debug, Clone)]
pub struct QueryAlternative {
    /// The alternative as it is written in a condition.
    pub text: String,
    pub plies: PlyRange,
    pub chess: Option<chess::ChessPositionPattern>,
    pub go: Option<Arc<GoSearchTarget>>,
}

/// The plies whose hits count, both ends included.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PlyRange {
    pub first: usize,
    pub last: usize,
}

#[derive(Debug)]
pub enum GoSearchTarget {
    Shape(Box<go::GoShapeFinder>),
    /// A whole position, for each board size on which its moves can be played.
    Position(Vec<go::WholeBoardPattern>),
    /// A corner line, for each board size that has its moves in one corner.
    Corner(Vec<go::CornerMoveSequence>),
}

impl SearchQuery {
    pub fn any_of(alternatives: Vec<QueryAlternative>) -> Result<Self, String> {
        if alternatives.len() > MAX_ALTERNATIVES {
            return Err(format!("a search takes {MAX_ALTERNATIVES} alternatives at most"));
        }
        Ok(Self { alternatives })
    }

    /// Returns the query for both queries in the same position, which only chess allows.
    pub fn and(&self, other: &Self) -> Result<Self, String> {
        let mut pairs = Vec::new();
        for first in &self.alternatives {
            for second in &other.alternatives {
                if first.is_whole_chess_board() && second.is_whole_chess_board() {
                    return Err(
                        "a board cannot be in two positions at once; to find either, write \
                         position=A|B"
                            .into(),
                    );
                }
                pairs.push(first.and(second).ok_or(
                    "only chess conditions can be combined in one position; search for one of \
                     these, and give the others to `where`",
                )?);
            }
        }
        Self::any_of(pairs)
    }

    pub fn alternatives(&self) -> &[QueryAlternative] {
        &self.alternatives
    }

    pub fn occurs_in(&self, play: GameMoves<'_>) -> bool {
        self.alternatives.iter().any(|alternative| alternative.occurs_in(play, None))
    }

    /// Fails if no game of this kind could have a hit, as "not found" would mislead.
    pub fn require_suited_to(&self, kind: GameKind) -> Result<(), String> {
        if self.alternatives.iter().any(|alternative| alternative.suits(kind)) {
            return Ok(());
        }
        if let (Some(GoSearchTarget::Corner(lines)), GameKind::Go { size }) =
            (self.alternatives[0].go.as_deref(), kind)
            && let Err(problem) = lines[0].on_board(size)
        {
            return Err(format!("in {kind}, {problem}"));
        }

        let mut patterns = self.alternatives.iter().filter_map(|each| each.chess.as_ref());
        if let Some(obstacle) = patterns.find_map(|pattern| pattern.obstacle_in(kind)) {
            return Err(obstacle.into());
        }

        let fits_a_board = |alternative: &QueryAlternative| {
            (1..=MAX_SIZE).any(|size| alternative.suits(GameKind::Go { size }))
        };
        let meant_for = match (self.alternatives.iter().any(fits_a_board), kind) {
            (true, GameKind::Go { .. }) => "a board of another size",
            (true, _) => "Go",
            (false, _) => "chess",
        };
        Err(format!("this search is for {meant_for}, but the games searched are {kind}"))
    }

    /// Replaces the contents of `hits` with a game's hits, sorted by ply.
    #[inline]
    pub(crate) fn find(
        &self,
        play: GameMoves<'_>,
        prefilter: Option<Prefilter<'_>>,
        hits: &mut Vec<QueryHit>,
    ) {
        hits.clear();
        for (number, alternative) in self.alternatives.iter().enumerate() {
            _ = alternative.find(play, prefilter, |hit| {
                hits.push(QueryHit { alternative: number as u8, ..hit });
                ControlFlow::Continue(())
            });
        }

        if hits.len() > 1 {
            hits.sort_by_key(|hit| hit.ply);
        }
    }
}

impl QueryAlternative {
    /// Returns whether a game has a hit. A `prefilter` must belong to that game.
    #[inline]
    pub fn occurs_in(&self, play: GameMoves<'_>, prefilter: Option<Prefilter<'_>>) -> bool {
        self.find(play, prefilter, |_| ControlFlow::Break(())).is_break()
    }

    /// Returns the plies of a game's hits.
    pub fn plies_in(&self, play: GameMoves<'_>) -> Vec<usize> {
        let mut plies = Vec::new();
        _ = self.find(play, None, |hit| {
            plies.push(hit.ply.into());
            ControlFlow::Continue(())
        });
        plies
    }

    #[inline]
    fn find(
        &self,
        play: GameMoves<'_>,
        prefilter: Option<Prefilter<'_>>,
        mut receive: impl HitReceiver,
    ) -> ControlFlow<()> {
        let last = self.plies.last;
        let receive = |hit: QueryHit| match self.plies.contains(hit.ply.into()) {
            true => receive(hit),
            false => ControlFlow::Continue(()),
        };
        match (play.kind, &self.chess, &self.go) {
            (GameKind::Chess | GameKind::Chess960, Some(pattern), _) => {
                let summary = || prefilter.map(Prefilter::summary);
                let opening =
                    || prefilter.map_or_else(|| chess::last_named(play), Prefilter::opening);
                pattern.find(play, summary, opening, last, receive)
            }
            (GameKind::Go { size }, _, Some(target)) => {
                target.find(play, size, prefilter, last, receive)
            }
            _ => ControlFlow::Continue(()),
        }
    }

    pub fn suits(&self, kind: GameKind) -> bool {
        match kind {
            GameKind::Chess | GameKind::Chess960 => {
                self.chess.as_ref().is_some_and(|pattern| pattern.obstacle_in(kind).is_none())
            }
            GameKind::Go { size } => self.go.as_ref().is_some_and(|target| target.fits(size)),
            GameKind::Sequence => false,
        }
    }

    /// Returns whether all hits in chess have the same pieces on the same squares.
    pub fn is_whole_chess_board(&self) -> bool {
        self.chess.as_ref().is_some_and(chess::ChessPositionPattern::is_whole_board)
    }

    fn and(&self, other: &Self) -> Option<Self> {
        Some(Self {
            text: format!("{} and {}", self.text, other.text),
            plies: PlyRange {
                first: self.plies.first.max(other.plies.first),
                last: self.plies.last.min(other.plies.last),
            },
            chess: Some(self.chess.as_ref()?.and(other.chess.as_ref()?)),
            go: None,
        })
    }
}

impl PartialEq for QueryAlternative {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl PlyRange {
    pub const ALL: Self = Self { first: 0, last: u16::MAX as usize };

    #[inline]
    pub fn contains(self, ply: usize) -> bool {
        (self.first..=self.last).contains(&ply)
    }
}

impl GoSearchTarget {
    /// Makes the target for the position after a line, given as each kind of game reads it.
    pub fn position(lines: &[(GameKind, Vec<Move>)]) -> Self {
        let boards = lines
            .iter()
            .filter_map(|(kind, moves)| Some(go::WholeBoardPattern::after(kind.size()?, moves)));
        Self::Position(boards.collect())
    }

    fn fits(&self, size: u8) -> bool {
        match self {
            Self::Shape(finder) => finder.shape().place_on(size).is_some(),
            Self::Position(boards) => boards.iter().any(|board| board.size == size),
            Self::Corner(lines) => lines.iter().any(|line| line.size == size),
        }
    }

    /// Gives `receive` a game's hits, but may leave out those after `last_ply`.
    #[inline]
    fn find(
        &self,
        play: GameMoves<'_>,
        size: u8,
        prefilter: Option<Prefilter<'_>>,
        last_ply: usize,
        receive: impl HitReceiver,
    ) -> ControlFlow<()> {
        let captures = || captures_of(play, prefilter, last_ply);
        match self {
            Self::Shape(finder) => finder.find(play, size, &captures(), last_ply, receive),
            Self::Position(boards) => match boards.iter().find(|board| board.size == size) {
                Some(board) => board.find(play, &captures(), receive),
                None => ControlFlow::Continue(()),
            },
            Self::Corner(lines) => match lines.iter().find(|line| line.size == size) {
                Some(line) => line.find(play, receive),
                None => ControlFlow::Continue(()),
            },
        }
    }
}

/// Returns a Go game's captures in order, up to `last_ply` at least.
#[inline]
fn captures_of<'a>(
    play: GameMoves<'_>,
    prefilter: Option<Prefilter<'a>>,
    last_ply: usize,
) -> Cow<'a, [go::CapturedStone]> {
    if let Some(prefilter) = prefilter {
        return prefilter.captures().into();
    }
    let mut captures = Vec::new();
    go::list_captures(play.until(last_ply), &mut captures);
    captures.into()
}
