//! What a column holds, told by its name.

use std::sync::Arc;

use moveweave_rules::Color;

use crate::header;
use crate::parse::pgn::Known;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Column {
    Moves(MovesName),
    /// A field of `games` that has a tag's name, or a tag of PGN.
    Header(Known),
    /// The same under another table's name for it. It counts where the usual column is empty.
    Alias(Known),
    /// A player's account, which stands for the name only where the row has none.
    Account(Known),
    File,
    GameIndex,
    Game,
    Rank(Color),
    Speed,
    Winner,
    Size,
    Komi,
    Handicap,
    Setup(Color),
    FirstPlayer,
    Tags,
    /// A corpus's own check.
    Fingerprint,
    /// Lichess's: a time control in minutes, the start as Unix time, and how the game ended.
    ClockInMinutes,
    CreatedAt,
    Status,
    Other,
}

/// The names under which moves are found, the most trusted first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum MovesName {
    Movetext,
    Moves,
    /// `moves_san` or `moves_uci`.
    Notation,
    /// `pgn` or `an`, which may as well hold the name of a file, or a year.
    Other,
}

impl MovesName {
    /// Whether a cell under this name holds moves, and not their number.
    pub fn admits(self, cell: &str) -> bool {
        match self {
            Self::Movetext | Self::Moves | Self::Notation => header::whole_number(cell).is_none(),
            Self::Other => cell.starts_with("1.") || cell.starts_with('['),
        }
    }
}

/// Tells what columns hold, given the user's choice of the one with the moves.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ColumnNames {
    pub moves: Option<Arc<str>>,
}

impl ColumnNames {
    pub fn column(&self, name: &str) -> Column {
        match (&self.moves, Column::named(name)) {
            (Some(moves), _) if plain(moves) == plain(name) => Column::Moves(MovesName::Moves),
            (Some(_), Column::Moves(_)) => Column::Other,
            (_, column) => column,
        }
    }
}

/// Case, spaces and punctuation do not count: `white_elo` is `WhiteElo`. Chess.com's `@id` is an
/// address, and not an `id`.
fn plain(name: &str) -> String {
    let name = header::narrow(name);
    let kept = name.chars().filter(|&c| c.is_alphanumeric() || c == '@');
    kept.map(|c| c.to_ascii_lowercase()).collect()
}

impl Column {
    pub fn is_moves(&self) -> bool {
        matches!(self, Self::Moves(_))
    }

    pub fn is_date(&self) -> bool {
        matches!(self.header(), Some(Known::Date | Known::UtcDate)) || *self == Self::CreatedAt
    }

    /// Returns the PGN tag that the column stands for, under any of its names.
    pub fn header(&self) -> Option<Known> {
        match *self {
            Self::Header(known) | Self::Alias(known) | Self::Account(known) => Some(known),
            _ => None,
        }
    }

    /// Returns what a column of this name usually holds.
    pub fn named(name: &str) -> Self {
        match plain(name).as_str() {
            "movetext" => Self::Moves(MovesName::Movetext),
            "moves" => Self::Moves(MovesName::Moves),
            "movessan" | "movesuci" | "sanmoves" | "ucimoves" => Self::Moves(MovesName::Notation),
            "pgn" | "an" => Self::Moves(MovesName::Other),
            "file" => Self::File,
            "gameindex" => Self::GameIndex,
            "game" => Self::Game,
            "blackrank" | "br" => Self::Rank(Color::Black),
            "whiterank" | "wr" => Self::Rank(Color::White),
            "speed" | "timeclass" => Self::Speed,
            "winner" => Self::Winner,
            "size" | "boardsize" | "sz" => Self::Size,
            "komi" | "km" => Self::Komi,
            "handicap" | "ha" => Self::Handicap,
            "setupblack" | "ab" => Self::Setup(Color::Black),
            "setupwhite" | "aw" => Self::Setup(Color::White),
            "firstplayer" => Self::FirstPlayer,
            "tags" => Self::Tags,
            "fingerprint" => Self::Fingerprint,
            "incrementcode" | "timeincrement" => Self::ClockInMinutes,
            "createdat" => Self::CreatedAt,
            "status" | "victorystatus" => Self::Status,
            "pb" | "blackname" | "blackplayer" | "blackusername" | "playersblackusername" => {
                Self::Alias(Known::Black)
            }
            "pw" | "whitename" | "whiteplayer" | "whiteusername" | "playerswhiteusername" => {
                Self::Alias(Known::White)
            }
            "blackid" | "playersblackuserid" => Self::Account(Known::Black),
            "whiteid" | "playerswhiteuserid" => Self::Account(Known::White),
            "blackrating" | "playersblackrating" => Self::Alias(Known::BlackElo),
            "whiterating" | "playerswhiterating" => Self::Alias(Known::WhiteElo),
            "initialfen" | "initialsetup" => Self::Alias(Known::Fen),
            "re" => Self::Alias(Known::Result),
            "dt" => Self::Alias(Known::Date),
            "ev" => Self::Alias(Known::Event),
            "rules" => Self::Alias(Known::Variant),
            other => Known::named(other.as_bytes()).map_or(Self::Other, Self::Header),
        }
    }
}
