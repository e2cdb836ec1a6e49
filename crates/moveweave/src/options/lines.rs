//! The options that say how games become the lines of a tree.

use moveweave_openings::OpeningLinePlan;
use moveweave_rules::go::GoCornerRegion;
use moveweave_rules::{GameKind, named_enum};

use crate::Error;
use crate::error::require;

named_enum! {
    /// The choice of whether Go games that mirror each other count as one line.
    #[non_exhaustive]
    pub enum Symmetry {
        /// Games that differ only by a rotation or reflection of the board count as one line.
        Fold = "fold",
        /// Each game keeps the orientation in which it was played.
        Keep = "keep",
    }
}

impl Symmetry {
    pub(crate) fn of_games(self) -> OpeningLinePlan {
        OpeningLinePlan::whole_games(self == Self::Fold)
    }

    /// Returns the line plan for square corners of side `lines`, or else for the usual corners.
    pub(crate) fn of_corners(
        self,
        kind: GameKind,
        lines: Option<u8>,
    ) -> Result<OpeningLinePlan, Error> {
        let GameKind::Go { size } = kind else {
            return Err(Error::input("corner lines are for Go, but these games are chess"));
        };
        let most = GoCornerRegion::most_lines(size);
        let too_small = || Error::input(format!("{kind} is too small for corners"));
        let upper_right = match lines {
            None => GoCornerRegion::usual(size).ok_or_else(too_small)?[0],
            Some(_) if most == 0 => return Err(too_small()),
            Some(lines) => {
                let message = format!("`corner_size` must be from 1 to {most} in {kind}");
                require((1..=most).contains(&lines), &message)?;
                GoCornerRegion::square(size, lines)
            }
        };
        Ok(OpeningLinePlan { corner: Some(upper_right), ..self.of_games() })
    }
}

#[derive(Clone, Copy)]
pub(crate) struct SymmetryAndCornerOptions {
    symmetry: Symmetry,
    pub takes_corners: bool,
    corner_size: Option<u8>,
}

impl SymmetryAndCornerOptions {
    pub fn new(symmetry: Symmetry, corners: bool, corner_size: Option<u8>) -> Self {
        Self { symmetry, takes_corners: corners || corner_size.is_some(), corner_size }
    }

    pub fn plan(self, kind: GameKind) -> Result<OpeningLinePlan, Error> {
        match self.takes_corners {
            true => self.symmetry.of_corners(kind, self.corner_size),
            false => Ok(self.symmetry.of_games()),
        }
    }
}
