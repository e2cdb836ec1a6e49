//! The options of the commands that have an engine judge moves.

use std::path::PathBuf;
use std::time::Duration;

use moveweave_engines::external::EngineSettings;
use moveweave_rules::GameKind;

use super::{DEFAULT_DEPTH, refuse_ignored};
use crate::error::require;
use crate::{Color, Error, Pattern};

/// The usual search of a position, as nodes in chess and as visits in Go.
const USUAL_NODES: u64 = 50_000;
const USUAL_VISITS: u64 = 25;
const MOST_NODES: u64 = 1_000_000_000_000;
/// The usual numbers of positions in the first pass of a review.
const USUAL_CHESS_BUDGET: usize = 3000;
const USUAL_GO_BUDGET: usize = 1200;

options! {
    /// The options that choose an engine and its search.
    pub struct EngineOptions {
        /// Evaluate moves with this command, run without a shell: a UCI engine such as stockfish
        /// for chess, or katago for Go
        #[flag(value_name = "COMMAND", help_heading = "Engine")]
        engine: Option<String>,
        /// KataGo's neural network file; moveweave writes KataGo's configuration unless --engine
        /// names one
        #[flag(value_name = "FILE", help_heading = "Engine")]
        engine_model: Option<PathBuf>,
        /// The size of the search in each position; by default 50000 nodes in chess and 25 visits
        /// in Go
        #[flag(value_name = "N", help_heading = "Engine")]
        nodes: Option<u64>,
        /// Cache evaluations in this file; by default a file in your cache folder
        #[flag(value_name = "FILE", help_heading = "Engine")]
        cache: Option<PathBuf>,
        /// Stop if the engine takes longer than this for one answer; by default 30, plus 1 for
        /// every 10000 nodes or every visit
        #[flag(value_name = "SECONDS", help_heading = "Engine")]
        engine_timeout: Option<f64>,
    }
}

impl EngineOptions {
    pub(crate) fn check(&self) -> Result<(), Error> {
        if self.engine.is_none() {
            let others = ["engine_model", "nodes", "cache", "engine_timeout"];
            return refuse_ignored(self, &others, "without `engine`");
        }
        require(
            self.nodes.is_none_or(|nodes| (1..=MOST_NODES).contains(&nodes)),
            "`nodes` must be from 1 to 1,000,000,000,000",
        )?;
        require(
            self.engine_timeout.is_none_or(|seconds| seconds > 0.0 && seconds < 1e9),
            "`engine_timeout` must be a positive number of seconds",
        )
    }

    pub(crate) fn nodes_for(&self, kind: GameKind) -> u64 {
        self.nodes.unwrap_or(if kind.is_chess() { USUAL_NODES } else { USUAL_VISITS })
    }

    /// Returns the settings for the threads of the current pool, if an engine is named.
    pub(crate) fn settings(&self, kind: GameKind) -> Option<EngineSettings> {
        Some(EngineSettings {
            command: self.engine.clone()?,
            model: self.engine_model.clone(),
            timeout: self.engine_timeout.map(Duration::from_secs_f64),
            kind,
            threads: rayon::current_num_threads(),
        })
    }
}

options! {
    /// The options of [`evaluate`](crate::evaluate()).
    pub struct EvaluateOptions with engine: EngineOptions {
        /// Evaluate only these plies of each game, such as 1..40; a ply is one side's move, counted
        /// from 1
        #[flag(value_name = "RANGE")]
        plies: Option<String>,
        /// Also evaluate moves that already have an evaluation; the old values are kept under other
        /// names
        reevaluate: bool,
        /// The kind of pattern in the table `patterns`; by default diamond for Go and move for
        /// chess
        #[flag(value_parser = choices!(Pattern, Pattern::OF_GAMES))]
        pattern: Option<Pattern>,
    }
}

impl EvaluateOptions {
    pub(crate) fn check(&self) -> Result<(), Error> {
        if self.engine.engine.is_none() {
            refuse_ignored(self, &["reevaluate"], "without `engine`")?;
        }
        self.engine.check()
    }
}

options! {
    /// The options of [`review`](crate::review()).
    pub struct ReviewOptions with engine: EngineOptions {
        /// Review this player; by default the one who plays in most of the games. * matches any
        /// text, and A|B treats two names as one player
        #[flag(value_name = "NAME")]
        player: Option<String>,
        /// Review only the player's games with this colour, and use the repertoire for this colour
        #[flag(value_parser = choices!(Color))]
        side: Option<Color>,
        /// Compare the player's habits with these reference games, such as master games; repeatable
        #[flag(value_name = "INPUT")]
        reference: Vec<PathBuf>,
        /// Compare the games with this repertoire, a PGN or SGF file with variations
        #[flag(value_name = "FILE")]
        repertoire: Option<PathBuf>,
        /// Look for habits in this many plies of each game or corner (a ply is one side's move)
        #[flag(value_name = "PLIES")]
        depth: usize = DEFAULT_DEPTH,
        /// Evaluate about this many positions, from the most common habits and the latest games; by
        /// default 3000 in chess and 1200 in Go
        #[flag(value_name = "POSITIONS")]
        budget: Option<usize>,
    }
}

impl ReviewOptions {
    pub(crate) fn check(&self) -> Result<(), Error> {
        require(self.depth > 0, "`depth` must be at least 1")?;
        require(
            self.budget.is_none_or(|positions| positions >= 10),
            "`budget` must be at least 10",
        )?;
        if self.engine.engine.is_none() {
            refuse_ignored(self, &["budget"], "without `engine`")?;
        }
        self.engine.check()
    }

    pub(crate) fn budget_for(&self, kind: GameKind) -> usize {
        self.budget.unwrap_or(if kind.is_chess() { USUAL_CHESS_BUDGET } else { USUAL_GO_BUDGET })
    }
}
