//! Games, or corners, to follow position by position.

use std::ops::Range;
use std::sync::Arc;

use moveweave_rules::go::Symmetry;
use moveweave_rules::{Color, Facts, GameStore, Kind, Moment, Move, Play, Winner};

use super::Replay;
use crate::{LineKind, Lines};

/// They are numbered from 0. Unlike the lines of a tree, a game keeps its colours and its
/// orientation, and may start from any position.
#[derive(Debug, Clone)]
pub enum Plays {
    /// Handicap games too. With `fold`, Go positions that mirror each other are the same.
    EveryGame { store: Arc<GameStore>, fold: bool },
    /// The games or the corners of a tree, under its numbers.
    Lines(Arc<Lines>),
}

/// A play after so many of its moves.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub play: u32,
    pub ply: u16,
}

impl Plays {
    pub fn store(&self) -> &Arc<GameStore> {
        match self {
            Self::EveryGame { store, .. } => store,
            Self::Lines(lines) => &lines.store,
        }
    }

    pub fn kind(&self) -> Kind {
        self.store().kind()
    }

    pub fn line_kind(&self) -> LineKind {
        LineKind { game: self.kind(), corner: self.corners().and_then(|lines| lines.plan().corner) }
    }

    pub fn is_folded(&self) -> bool {
        match self {
            Self::EveryGame { fold, .. } => *fold,
            Self::Lines(lines) => lines.is_folded(),
        }
    }

    /// The lines, if they are those of corners.
    #[inline]
    pub fn corners(&self) -> Option<&Lines> {
        match self {
            Self::Lines(lines) if lines.plan().corner.is_some() => Some(lines),
            _ => None,
        }
    }

    pub fn numbers(&self) -> Range<u32> {
        match self {
            Self::EveryGame { store, .. } => 0..store.len() as u32,
            Self::Lines(lines) => lines.numbers(),
        }
    }

    /// Its game in the store.
    #[inline]
    pub fn game(&self, play: u32) -> u32 {
        match self {
            Self::EveryGame { .. } => play,
            Self::Lines(lines) => lines.game(play),
        }
    }

    #[inline]
    pub fn facts(&self, play: u32) -> &Facts {
        self.store().view(self.game(play)).facts()
    }

    /// Of two plays, the lesser was played first.
    #[inline]
    pub fn precedence(&self, play: u32) -> (Moment, u32) {
        (self.facts(play).moment(), play)
    }

    #[inline]
    pub fn play(&self, play: u32) -> Play<'_> {
        match self {
            Self::EveryGame { store, .. } => store.play(play),
            Self::Lines(lines) => lines.as_played(play),
        }
    }

    pub fn until(&self, place: Place) -> Play<'_> {
        let play = self.play(place.play);
        Play { moves: &play.moves[..place.ply.into()], ..play }
    }

    /// `None` at the end.
    #[inline]
    pub fn next_move(&self, place: Place) -> Option<Move> {
        self.play(place.play).moves.get(usize::from(place.ply)).copied()
    }

    pub fn replay(&self, play: u32) -> Replay<'_> {
        Replay::new(self.play(play), self.is_folded())
    }

    /// The colour that a side has in its game. In a corner the side that plays first is Black.
    #[inline]
    pub fn color_in_game(&self, play: u32, side: Color) -> Color {
        self.corners().map_or(side, |lines| lines.color_in_game(play, side))
    }

    /// By the sides of the play.
    #[inline]
    pub fn winner(&self, play: u32) -> Option<Winner> {
        self.corners().map_or(self.facts(play).winner, |lines| lines.winner(play))
    }

    /// The moves of its game that have been played by then.
    pub fn ply_in_game(&self, place: Place) -> usize {
        let ply = usize::from(place.ply);
        match (self.corners(), ply.checked_sub(1)) {
            (Some(lines), Some(last)) => lines.ply_in_game(place.play, last).unwrap_or(0),
            _ => ply,
        }
    }

    /// What turns its game's board into its own.
    pub fn turn_from_game(&self, play: u32) -> Symmetry {
        self.corners().map_or_else(Symmetry::default, |lines| lines.turn_of_corner(play))
    }
}
