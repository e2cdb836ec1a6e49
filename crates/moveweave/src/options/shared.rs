//! The groups of options that several commands include.

use std::path::{Path, PathBuf};

use moveweave_network::{NetworkDefinition, NodeCatalogue, SurferSettings};
use moveweave_rules::GameKind;
use moveweave_rules::names::PlayerAliases;

use super::refuse_ignored;
use crate::error::require;
use crate::network_folder::community_members;
use crate::{Error, MovesBy, Pattern, Phase};

options! {
    /// The options that define what a network counts.
    pub struct DefinitionOptions {
        /// The kind of pattern that a node stands for; by default diamond for Go and move for chess
        #[flag(value_parser = choices!(Pattern, Pattern::OF_GAMES), help_heading = "Network")]
        pattern: Option<Pattern>,
        /// Link each move to the next move within this distance; by default 4 for Go and 2 for
        /// chess
        #[flag(value_name = "D", help_heading = "Network")]
        distance: Option<u32>,
        /// Use only part of each game: first:N, middle:N or last:N plies (a ply is one side's move)
        #[flag(help_heading = "Network")]
        phase: Option<Phase>,
        /// Keep only one side's moves: black, white, winner, loser or player=NAME
        #[flag(value_name = "SIDE", help_heading = "Network")]
        moves_by: Option<MovesBy>,
        /// Shuffle the link targets within each game, to get a random baseline
        #[flag(help_heading = "Network")]
        shuffle: bool,
    }
}

impl DefinitionOptions {
    pub(crate) fn resolve(
        &self,
        kind: GameKind,
        seed: u64,
        aliases: &PlayerAliases,
    ) -> Result<NetworkDefinition, Error> {
        if kind == GameKind::Sequence {
            refuse_ignored(
                self,
                &["pattern", "distance"],
                "on sequences, where each token links to the next",
            )?;
        }
        let usual = NetworkDefinition::usual(kind);
        let pattern = self.pattern.unwrap_or(usual.pattern);
        require_suitable(pattern, kind)?;
        Ok(NetworkDefinition {
            kind,
            pattern,
            distance: self.distance.unwrap_or(usual.distance),
            phase: self.phase,
            moves_by: match &self.moves_by {
                Some(MovesBy::Player(name)) => Some(MovesBy::Player(aliases.player(name))),
                other => other.clone(),
            },
            shuffle: self.shuffle.then_some(seed),
            labels: None,
        })
    }

    /// Returns the options that give this definition, with the defaults filled in.
    pub(crate) fn of(definition: &NetworkDefinition) -> Self {
        let has_board = !definition.pattern.is_labelled();
        Self {
            pattern: has_board.then_some(definition.pattern),
            distance: has_board.then_some(definition.distance),
            phase: definition.phase,
            moves_by: definition.moves_by.clone(),
            shuffle: definition.shuffle.is_some(),
        }
    }
}

pub(crate) fn require_suitable(pattern: Pattern, kind: GameKind) -> Result<(), Error> {
    let suitable = Pattern::for_kind(kind);
    let names: Vec<_> = suitable.iter().map(|pattern| pattern.name()).collect();
    let remedy = match names[..] {
        [] => "no pattern does".into(),
        _ => format!("use {}", names.join(" or ")),
    };
    require(
        suitable.contains(&pattern),
        &format!("`pattern={pattern}` does not suit {kind}; {remedy}"),
    )
}

options! {
    /// The options that define how the Google matrix is made from a network.
    pub struct MatrixOptions {
        /// The damping factor: the chance of following a link instead of jumping; by default 1, or
        /// 0.85 with --personalize
        #[flag(value_name = "X", help_heading = "Google matrix")]
        alpha: Option<f64>,
        /// Keep traps (groups of nodes that link only to each other), although they absorb the
        /// ranking
        #[flag(help_heading = "Google matrix")]
        keep_traps: bool,
        /// Jump only to these nodes: an id, a quoted pattern, a label, or DIR:COMMUNITY; repeatable
        #[flag(value_name = "NODE", help_heading = "Google matrix")]
        personalize: Vec<String>,
    }
}

impl MatrixOptions {
    /// Checks the options, and returns them with the default damping factor filled in.
    pub(crate) fn checked(&self) -> Result<Self, Error> {
        let alpha = self.damping();
        require(alpha > 0.0 && alpha <= 1.0, "`alpha` must be above 0 and at most 1")?;
        require(
            alpha < 1.0 || self.personalize.is_empty(),
            "`personalize` has no effect at `alpha=1`, where the surfer never jumps; use a \
             smaller alpha",
        )?;
        Ok(self.clone().alpha(alpha))
    }

    fn damping(&self) -> f64 {
        self.alpha.unwrap_or(if self.personalize.is_empty() { 1.0 } else { 0.85 })
    }

    /// Returns the random surfer for a network of these nodes. The options must have been checked.
    pub(crate) fn surfer(&self, catalogue: &NodeCatalogue) -> Result<SurferSettings, Error> {
        let mut jump_targets = Vec::new();
        for text in &self.personalize {
            // A label may have a colon too.
            match (catalogue.find(text), text.rsplit_once(':')) {
                (Err(_), Some((folder, community))) => {
                    jump_targets.extend(community_members(
                        Path::new(folder),
                        community,
                        catalogue,
                    )?);
                }
                (node, _) => jump_targets.push(node.map_err(Error::in_option("personalize"))?),
            }
        }
        jump_targets.sort_unstable();
        jump_targets.dedup();
        Ok(SurferSettings { alpha: self.damping(), keep_traps: self.keep_traps, jump_targets })
    }
}

options! {
    /// The options that name a player to review, and the reference games to compare with.
    pub struct PlayerOptions {
        /// Compare this player's opening results with their expected scores; * matches any text,
        /// and A|B treats two names as one player
        #[flag(value_name = "NAME", help_heading = "Own games")]
        player: Option<String>,
        /// Compare with these reference games: where each game leaves them, and what they play
        /// there; repeatable
        #[flag(value_name = "INPUT", help_heading = "Own games")]
        reference: Vec<PathBuf>,
    }
}

options! {
    /// The options for standard errors that allow for the games of one player being alike.
    pub struct ErrorOptions {
        /// Estimate more standard errors by sampling half of the players N times, such as 20
        #[flag(value_name = "N")]
        player_errors: Option<u32>,
    }
}

impl ErrorOptions {
    /// Checks the options, and returns whether errors are asked for, which needs games and players.
    pub(crate) fn are_wanted(&self) -> Result<bool, Error> {
        require(
            self.player_errors.is_none_or(|halves| halves >= 2),
            "`player_errors` must be at least 2",
        )?;
        Ok(self.player_errors.is_some())
    }
}

options! {
    /// The options that name the columns of a table of sequences.
    pub struct SequenceColumnOptions {
        /// With --sequences: take the dates from this column, if it is not named date or year
        #[flag(value_name = "NAME", help_heading = "Sequences")]
        date_column: Option<String>,
        /// With --sequences: take each sequence's author from this column, if it is not named
        /// player
        #[flag(value_name = "NAME", help_heading = "Sequences")]
        player_column: Option<String>,
    }
}
