//! What a search looks for.

use std::ops::ControlFlow;
use std::sync::Arc;

use moveweave_rules::go::MAX_SIZE;
use moveweave_rules::{GameKind, GameMoves, Move};

use crate::search::hit::Receiver;
use crate::search::{Hit, Prefilter, chess, go};

/// A hit names its alternative in one byte.
const MOST_ALTERNATIVES: usize = 256;

/// One or more things to find. Its hits are those of each.
#[derive(Debug, Clone, PartialEq)]
pub struct Query {
    alternatives: Vec<QueryAlternative>,
}

/// One thing to find. A line such as `e4 c5` is one in both games.
#[derive(Debug, Clone)]
pub struct QueryAlternative {
    /// As a condition writes it.
    pub text: String,
    pub plies: PlyRange,
    pub chess: Option<chess::ChessPattern>,
    pub go: Option<Arc<GoTarget>>,
}

/// The plies whose hits count, both ends included.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PlyRange {
    pub first: usize,
    pub last: usize,
}

#[derive(Debug)]
pub enum GoTarget {
    Shape(Box<go::ShapeFinder>),
    /// For each size of board that the moves can be played on.
    Position(Vec<go::WholeBoard>),
    /// For each size of board that has the moves in one corner.
    Corner(Vec<go::CornerLine>),
}

impl Query {
    pub fn any_of(alternatives: Vec<QueryAlternative>) -> Result<Self, String> {
        if alternatives.len() > MOST_ALTERNATIVES {
            return Err(format!("a search takes {MOST_ALTERNATIVES} alternatives at most"));
        }
        Ok(Self { alternatives })
    }

    /// Both in the same position, which only chess allows.
    pub fn and(&self, other: &Self) -> Result<Self, String> {
        let mut pairs = Vec::new();
        for first in &self.alternatives {
            for second in &other.alternatives {
                if first.is_whole_chess_board() && second.is_whole_chess_board() {
                    return Err("a board has one position; for either, write position=A|B".into());
                }
                pairs.push(first.and(second).ok_or(
                    "only chess conditions can be sought in one position; seek one of these, and \
                     give the others to `where`",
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
        if let (Some(GoTarget::Corner(lines)), GameKind::Go { size }) =
            (self.alternatives[0].go.as_deref(), kind)
            && let Err(problem) = lines[0].on_board(size)
        {
            return Err(format!("in {kind}, {problem}"));
        }

        let fits_a_board = |alternative: &QueryAlternative| {
            (1..=MAX_SIZE).any(|size| alternative.suits(GameKind::Go { size }))
        };
        let meant_for = match (self.alternatives.iter().any(fits_a_board), kind) {
            (true, GameKind::Go { .. }) => "a board of another size",
            (true, GameKind::Chess) => "Go",
            (false, _) => "chess",
        };
        Err(format!("this search is for {meant_for}, and the games searched are {kind}"))
    }

    /// A chess game that has a hit passes one of these. `None` if no summary could rule a game out.
    pub(crate) fn screens(&self) -> Option<Vec<&chess::Screen>> {
        let patterns =
            self.alternatives.iter().filter_map(|alternative| alternative.chess.as_ref());
        patterns.map(chess::ChessPattern::screen).collect()
    }

    /// Fills `hits` with a game's, by ply.
    #[inline]
    pub(crate) fn find(
        &self,
        play: GameMoves<'_>,
        prefilter: Option<Prefilter<'_>>,
        hits: &mut Vec<Hit>,
    ) {
        hits.clear();
        for (number, alternative) in self.alternatives.iter().enumerate() {
            _ = alternative.find(play, prefilter, |hit| {
                hits.push(Hit { alternative: number as u8, ..hit });
                ControlFlow::Continue(())
            });
        }

        if hits.len() > 1 {
            hits.sort_by_key(|hit| hit.ply);
        }
    }
}

impl QueryAlternative {
    /// `prefilter` are those of this game, if it is indexed.
    #[inline]
    pub fn occurs_in(&self, play: GameMoves<'_>, prefilter: Option<Prefilter<'_>>) -> bool {
        self.find(play, prefilter, |_| ControlFlow::Break(())).is_break()
    }

    /// The plies of a game's hits.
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
        mut receive: impl Receiver,
    ) -> ControlFlow<()> {
        let PlyRange { first, last } = self.plies;
        let receive = |hit: Hit| match (first..=last).contains(&hit.ply.into()) {
            true => receive(hit),
            false => ControlFlow::Continue(()),
        };
        match (play.kind, &self.chess, &self.go) {
            (GameKind::Chess, Some(pattern), _) => pattern.find(play, prefilter, last, receive),
            (GameKind::Go { size }, _, Some(target)) => {
                target.find(play, size, prefilter, last, receive)
            }
            _ => ControlFlow::Continue(()),
        }
    }

    pub fn suits(&self, kind: GameKind) -> bool {
        match kind {
            GameKind::Chess => self.chess.is_some(),
            GameKind::Go { size } => self.go.as_ref().is_some_and(|target| target.fits(size)),
        }
    }

    /// Whether all its hits in chess have the same men on the same squares.
    pub fn is_whole_chess_board(&self) -> bool {
        self.chess.as_ref().is_some_and(chess::ChessPattern::is_whole_board)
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
}

impl GoTarget {
    /// The position after a line, which is given as each kind of game reads it.
    pub fn position(lines: &[(GameKind, Vec<Move>)]) -> Self {
        let boards = lines
            .iter()
            .filter_map(|(kind, moves)| Some(go::WholeBoard::after(kind.size()?, moves)));
        Self::Position(boards.collect())
    }

    fn fits(&self, size: u8) -> bool {
        match self {
            Self::Shape(finder) => finder.shape().place_on(size).is_some(),
            Self::Position(boards) => boards.iter().any(|board| board.size == size),
            Self::Corner(lines) => lines.iter().any(|line| line.size == size),
        }
    }

    /// It may leave out the hits after `last_ply`.
    #[inline]
    fn find(
        &self,
        play: GameMoves<'_>,
        size: u8,
        prefilter: Option<Prefilter<'_>>,
        last_ply: usize,
        receive: impl Receiver,
    ) -> ControlFlow<()> {
        match self {
            Self::Shape(finder) => finder.find(
                play,
                size,
                &go::captures_of(play, prefilter, last_ply),
                last_ply,
                receive,
            ),
            Self::Position(boards) => match boards.iter().find(|board| board.size == size) {
                Some(board) => {
                    board.find(play, &go::captures_of(play, prefilter, last_ply), receive)
                }
                None => ControlFlow::Continue(()),
            },
            Self::Corner(lines) => match lines.iter().find(|line| line.size == size) {
                Some(line) => line.find(play, receive),
                None => ControlFlow::Continue(()),
            },
        }
    }
}
