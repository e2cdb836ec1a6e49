use moveweave_network as internal;
use moveweave_rules::Kind;
use serde::{Deserialize, Serialize};

use crate::{Error, MovesBy, Pattern, Phase};

options! {
    /// What a network counts.
    pub struct DefinitionOptions {
        /// What a node describes; by default diamond for Go and move for chess
        #[flag(value_parser = choices!(Pattern), help_heading = "Network")]
        pattern: Option<Pattern>,
        /// Link a move to the first later one this near; by default 4 for Go and 2 for chess
        #[flag(value_name = "D", help_heading = "Network")]
        distance: Option<u32>,
        /// Keep only a window of each game: first:N, middle:N or last:N
        #[flag(help_heading = "Network")]
        phase: Option<Phase>,
        /// Keep only one side's moves: black, white, winner, loser or player=NAME
        #[flag(value_name = "SIDE", help_heading = "Network")]
        moves_by: Option<MovesBy>,
        /// Permute each game's link targets, giving a network of chance
        #[flag(help_heading = "Network")]
        shuffle: bool,
    }
}

impl DefinitionOptions {
    pub(crate) fn resolve(&self, kind: Kind, seed: u64) -> Result<internal::Definition, Error> {
        let (usual, allowed) = (internal::Definition::usual(kind), Pattern::for_kind(kind));
        let pattern = self.pattern.unwrap_or(usual.pattern);
        if !allowed.contains(&pattern) {
            let names: Vec<_> = allowed.iter().map(|pattern| pattern.name()).collect();
            let remedy = if names.is_empty() {
                "no pattern does".into()
            } else {
                format!("use {}", names.join(" or "))
            };
            return Err(Error::usage(format!(
                "--pattern {pattern} does not suit {kind}; {remedy}"
            )));
        }
        let (distance, shuffle) =
            (self.distance.unwrap_or(usual.distance), self.shuffle.then_some(seed));
        Ok(internal::Definition {
            kind,
            pattern,
            distance,
            phase: self.phase,
            moves_by: self.moves_by.clone(),
            shuffle,
        })
    }

    /// The options that give this definition, with the defaults filled in.
    pub(crate) fn of(definition: &internal::Definition) -> Self {
        let internal::Definition { pattern, distance, phase, ref moves_by, shuffle, .. } =
            *definition;
        Self {
            pattern: Some(pattern),
            distance: Some(distance),
            phase,
            moves_by: moves_by.clone(),
            shuffle: shuffle.is_some(),
        }
    }
}

/// What a network counted. Networks can be merged only if this is the same.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Definition {
    /// `go` or `chess`.
    pub game: String,
    /// The side of a Go board.
    pub size: Option<u8>,
    /// What a node describes.
    pub pattern: Pattern,
    /// How near a linked move is.
    pub distance: u32,
    /// The window of each game.
    pub phase: Option<Phase>,
    /// Whose moves were kept.
    pub moves_by: Option<MovesBy>,
    /// The seed of a shuffled network.
    pub shuffle: Option<u64>,
}

impl Definition {
    pub(crate) fn of(definition: &internal::Definition) -> Self {
        let internal::Definition { kind, pattern, distance, phase, ref moves_by, shuffle } =
            *definition;
        Self {
            game: kind.game().into(),
            size: kind.size(),
            pattern,
            distance,
            phase,
            moves_by: moves_by.clone(),
            shuffle,
        }
    }

    pub(crate) fn internal(self) -> Option<internal::Definition> {
        let Self { game, size, pattern, distance, phase, moves_by, shuffle } = self;
        let kind = Kind::from_parts(&game, size)
            .filter(|&kind| Pattern::for_kind(kind).contains(&pattern))?;
        Some(internal::Definition { kind, pattern, distance, phase, moves_by, shuffle })
    }
}
