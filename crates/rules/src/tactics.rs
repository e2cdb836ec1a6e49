use crate::{GameKind, named_enum};

named_enum! {
    /// Something a move does on the board.
    pub enum Tactic {
        Capture = "capture",
        /// Captures one stone that could take straight back.
        Ko = "ko",
        /// Leaves a neighbouring chain of the opponent with one liberty.
        Atari = "atari",
        /// Gives an own chain in atari a second liberty.
        Escape = "escape",
        /// Joins two own chains.
        Connection = "connection",
        /// Touches a stone of the opponent.
        Contact = "contact",
        /// Lies on the first line, or on the rim of a chess board.
        Edge = "edge",
        Check = "check",
        /// Captures on the square that the last move captured on.
        Recapture = "recapture",
        Castling = "castling",
        Promotion = "promotion",
        /// Answers a check.
        Evasion = "evasion",
        /// Moves a piece towards its own back rank.
        Retreat = "retreat",
        PawnMove = "pawn_move",
    }
}

impl Tactic {
    /// The tactics that occur in this game.
    pub fn of(kind: GameKind) -> &'static [Self] {
        use Tactic::*;
        match kind {
            GameKind::Go { .. } => &[Capture, Ko, Atari, Escape, Connection, Contact, Edge],
            GameKind::Chess => {
                &[Capture, Recapture, Check, Evasion, Castling, Promotion, Retreat, PawnMove, Edge]
            }
        }
    }
}

/// A set of [`Tactic`]s.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Tactics(u16);

impl Tactics {
    #[must_use]
    pub fn with(self, tactic: Tactic, applies: bool) -> Self {
        Self(self.0 | u16::from(applies) << tactic as u16)
    }

    pub fn has(self, tactic: Tactic) -> bool {
        self.0 >> tactic as u16 & 1 == 1
    }
}
