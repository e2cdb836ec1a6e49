//! The options that say how games become the lines of a tree.

use moveweave_openings::LinePlan;
use moveweave_rules::go::Corner;
use moveweave_rules::{GameKind, named_enum};

use crate::Error;
use crate::error::require;

named_enum! {
    /// Whether Go games that mirror each other are one line.
    #[non_exhaustive]
    pub enum Symmetry {
        /// They are.
        Fold = "fold",
        /// Each stays as it was played.
        Keep = "keep",
    }
}

impl Symmetry {
    pub(crate) fn of_games(self) -> LinePlan {
        LinePlan::whole_games(self == Self::Fold)
    }

    /// Returns the plan for plain squares whose side is `lines`, or else for the usual corners.
    pub(crate) fn of_corners(self, kind: GameKind, lines: Option<u8>) -> Result<LinePlan, Error> {
        let GameKind::Go { size } = kind else {
            return Err(Error::input("corner lines are for Go, and these games are chess"));
        };
        let most = Corner::most_lines(size);
        let too_small = || Error::input(format!("{kind} is too small for corners"));
        let upper_right = match lines {
            None => Corner::usual(size).ok_or_else(too_small)?[0],
            Some(_) if most == 0 => return Err(too_small()),
            Some(lines) => {
                let message = format!("`corner_size` must be from 1 to {most} in {kind}");
                require((1..=most).contains(&lines), &message)?;
                Corner::square(size, lines)
            }
        };
        Ok(LinePlan { corner: Some(upper_right), ..self.of_games() })
    }
}

/// What `--symmetry`, `--corners` and `--corner-size` say together.
#[derive(Clone, Copy)]
pub(crate) struct LineChoice {
    symmetry: Symmetry,
    pub takes_corners: bool,
    corner_size: Option<u8>,
}

impl LineChoice {
    pub fn new(symmetry: Symmetry, corners: bool, corner_size: Option<u8>) -> Self {
        Self { symmetry, takes_corners: corners || corner_size.is_some(), corner_size }
    }

    pub fn plan(self, kind: GameKind) -> Result<LinePlan, Error> {
        match self.takes_corners {
            true => self.symmetry.of_corners(kind, self.corner_size),
            false => Ok(self.symmetry.of_games()),
        }
    }
}
