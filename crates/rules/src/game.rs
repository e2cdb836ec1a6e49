use std::fmt;
use std::ops::Not;
use std::sync::Arc;

use crate::{GameHeaders, RecordIdentity, Tags, chess, go, named_enum};

named_enum! {
    /// A side of the board.
    pub enum Color {
        /// Black.
        Black = "black",
        /// White.
        White = "white",
    }
}

impl Not for Color {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Black => Self::White,
            Self::White => Self::Black,
        }
    }
}

/// Which game is played, and on what board. One analysis covers one kind.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize,
)]
pub enum GameKind {
    Go { size: u8 },
    Chess,
}

impl GameKind {
    pub fn game(self) -> &'static str {
        match self {
            Self::Go { .. } => "go",
            Self::Chess => "chess",
        }
    }

    /// The side of a Go board. Chess has no `size`.
    pub fn size(self) -> Option<u8> {
        match self {
            Self::Go { size } => Some(size),
            Self::Chess => None,
        }
    }

    /// The inverse of [`Self::game`] and [`Self::size`].
    pub fn from_parts(game: &str, size: Option<u8>) -> Option<Self> {
        match (game, size) {
            ("go", Some(size @ 1..=go::MAX_SIZE)) => Some(Self::Go { size }),
            ("chess", _) => Some(Self::Chess),
            _ => None,
        }
    }

    /// The condition that selects the games of this kind.
    pub fn condition(self) -> String {
        self.size().map_or("game=chess".into(), |size| format!("size={size}"))
    }

    /// `Q16` or `pass` in Go, UCI in chess.
    pub fn move_text(self, mv: Move) -> String {
        match self {
            Self::Go { size } => go::move_text(mv, size),
            Self::Chess => chess::uci(mv),
        }
    }

    /// The inverse of [`Self::move_text`]. It does not check that the move is legal.
    pub fn parse_move(self, text: &str) -> Option<Move> {
        match self {
            Self::Go { size } => go::parse_move(text, size),
            Self::Chess => chess::parse_uci(text),
        }
    }

    /// Chess has no pass, though one of its moves has the same bits.
    #[inline]
    pub fn is_pass(self, mv: Move) -> bool {
        self != Self::Chess && mv == go::PASS
    }

    /// The side that opens a game from the usual start.
    pub fn first_player(self) -> Color {
        match self {
            Self::Go { .. } => Color::Black,
            Self::Chess => Color::White,
        }
    }
}

impl fmt::Display for GameKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Go { size } => write!(f, "{size}x{size} Go"),
            Self::Chess => f.write_str("chess"),
        }
    }
}

/// A move of either game in two bytes. [`go`] and [`chess`] say what the bits mean.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Default,
    serde::Serialize,
    serde::Deserialize,
)]
pub struct Move(pub u16);

/// A checked game with its headers. It is sent to other machines as a shelf without tags keeps it.
#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Game {
    pub kind: GameKind,
    pub first_player: Color,
    /// Setup stones, sorted.
    pub setup_black: Vec<Move>,
    pub setup_white: Vec<Move>,
    pub moves: Vec<Move>,
    /// What surrounded each Go move, where a reader has replayed the game, and else empty.
    #[serde(skip)]
    pub neighbourhoods: Vec<go::Neighbourhood>,
    /// The names as the record has them.
    pub black: Option<String>,
    pub white: Option<String>,
    /// What each player is called instead, where an alias says so.
    pub known_as: [Option<Arc<str>>; 2],
    pub event: Option<String>,
    pub facts: GameHeaders,
    pub identity: RecordIdentity,
    #[serde(skip)]
    pub tags: Tags,
    /// What a reader could not make of a header, for a warning.
    #[serde(skip)]
    pub doubt: Option<String>,
}

impl Game {
    /// A game from the usual start, without headers.
    #[inline]
    pub fn new(kind: GameKind, moves: Vec<Move>) -> Self {
        Self {
            kind,
            first_player: kind.first_player(),
            setup_black: Vec::new(),
            setup_white: Vec::new(),
            moves,
            neighbourhoods: Vec::new(),
            black: None,
            white: None,
            known_as: [None, None],
            event: None,
            facts: GameHeaders::default(),
            identity: RecordIdentity::default(),
            tags: Tags::default(),
            doubt: None,
        }
    }

    pub fn play(&self) -> GameMoves<'_> {
        GameMoves {
            kind: self.kind,
            first_player: self.first_player,
            setup_black: &self.setup_black,
            setup_white: &self.setup_white,
            moves: &self.moves,
        }
    }

    /// Who played, after aliases, in the order of [`Color`].
    #[inline]
    pub fn players(&self) -> [Option<&str>; 2] {
        let written = self.written_names();
        [0, 1].map(|side| self.known_as[side].as_deref().or(written[side]))
    }

    pub fn written_names(&self) -> [Option<&str>; 2] {
        [self.black.as_deref(), self.white.as_deref()]
    }
}

/// What happened on the board: all that is needed to replay a game. Colours alternate.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct GameMoves<'a> {
    pub kind: GameKind,
    pub first_player: Color,
    pub setup_black: &'a [Move],
    pub setup_white: &'a [Move],
    pub moves: &'a [Move],
}

impl<'a> GameMoves<'a> {
    /// Copies of a game have at least so many first moves in common, if they have that many.
    pub const PLIES_OF_COPIES: usize = 20;

    /// Returns the first `plies` moves in the one form that they share with their mirror images.
    pub fn folded_moves(&self, plies: usize) -> Vec<Move> {
        let moves = &self.moves[..self.moves.len().min(plies)];
        let Some(size) = self.kind.size() else { return moves.to_vec() };
        let symmetry = crate::go::Symmetry::fold(moves, size);
        moves.iter().map(|&mv| symmetry.apply(mv, size)).collect()
    }

    /// These moves from the usual start.
    pub fn from_start(kind: GameKind, moves: &'a [Move]) -> Self {
        Self { kind, first_player: kind.first_player(), setup_black: &[], setup_white: &[], moves }
    }

    /// Returns the game up to `plies` moves, or all of it if it is shorter.
    #[inline]
    pub fn until(self, plies: usize) -> Self {
        Self { moves: &self.moves[..self.moves.len().min(plies)], ..self }
    }

    /// Who makes the move at `index`, counted from 0.
    pub fn mover(&self, index: usize) -> Color {
        if index.is_multiple_of(2) { self.first_player } else { !self.first_player }
    }

    /// Without setup stones, and with the side to move that usually is.
    #[inline]
    pub fn has_usual_start(&self) -> bool {
        !self.has_setup() && self.first_player == self.kind.first_player()
    }

    pub fn has_setup(&self) -> bool {
        !self.setup_black.is_empty() || !self.setup_white.is_empty()
    }
}
