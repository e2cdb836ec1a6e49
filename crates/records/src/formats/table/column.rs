//! What a column holds, told by its name.

use moveweave_rules::Color;

use crate::formats::pgn::Known;
use crate::header;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Column {
    Moves(MovesName),
    /// A field of `games` that has a tag's name, or a tag of PGN.
    Header(Known),
    /// The same under another table's name for it. It counts where the usual column is empty.
    Alias(Known),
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
    /// `pgn` or `an`, which may as well hold the name of a file, or a year.
    Other,
}

impl MovesName {
    /// Whether a cell under this name holds moves, and not their number.
    pub fn admits(self, cell: &str) -> bool {
        match self {
            Self::Movetext | Self::Moves => header::whole_number(cell).is_none(),
            Self::Other => cell.starts_with("1.") || cell.starts_with('['),
        }
    }
}

impl Column {
    pub fn is_moves(&self) -> bool {
        matches!(self, Self::Moves(_))
    }

    /// Case, spaces and punctuation do not count: `white_elo` is `WhiteElo`.
    pub fn named(name: &str) -> Self {
        let name: String = header::narrow(name)
            .chars()
            .filter(|c| c.is_alphanumeric())
            .map(|c| c.to_ascii_lowercase())
            .collect();
        match name.as_str() {
            "movetext" => Self::Moves(MovesName::Movetext),
            "moves" => Self::Moves(MovesName::Moves),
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
            "pb" | "blackid" | "blackusername" | "playersblackusername" => {
                Self::Alias(Known::Black)
            }
            "pw" | "whiteid" | "whiteusername" | "playerswhiteusername" => {
                Self::Alias(Known::White)
            }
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
