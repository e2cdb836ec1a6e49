//! Turns a database of Go or chess games into its network of moves and its opening tree.
//!
//! A [`Database`] reads games once, and can be selected, grouped and sampled without copying. A
//! database gives typed values: each [`Game`] with its positions, a [`Network`] with its
//! [`GoogleMatrix`], and an [`OpeningTree`] to walk.
//!
//! ```
//! # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).unwrap();
//! use moveweave::{Database, Input, Symmetry};
//!
//! let games = Database::open(&Input::new(["samples/stockfish.pgn.gz"]))?;
//! let tree = games.select(["winner=white"])?.tree(Symmetry::Fold)?;
//! for first_move in tree.root().children() {
//!     println!("{first_move}: {} games", first_move.games());
//! }
//! # Ok::<(), moveweave::Error>(())
//! ```
//!
//! Every command is a function from an [`Input`] and its options to an [`Outcome`]: a typed
//! summary, and tables that can be written as a result folder. [`Database::input`] gives it games
//! that are in memory.
//!
//! ```
//! use moveweave::{Input, NetworkOptions, Pattern};
//!
//! # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).unwrap();
//! let games = Input::new(["samples/gnugo.tar.gz"]).condition("winner=black");
//! let outcome = moveweave::network(&games, &NetworkOptions::default().pattern(Pattern::Square))?;
//! assert_eq!(outcome.summary.nodes, 1107);
//! outcome.table("nodes").unwrap().write_csv(std::io::sink())?;
//! # Ok::<(), moveweave::Error>(())
//! ```
//!
//! Options start from their defaults, and have a setter each:
//!
//! ```
//! use moveweave::{PlayerOptions, TreeOptions};
//!
//! let mine = PlayerOptions::default().player("Ash*").reference(["masters.pgn.zst"]);
//! let options = TreeOptions::default().depth(6).book("book.pgn").own(mine);
//! assert_eq!(options.depth, 6);
//! ```
//!
//! The documented API keeps working in later releases. The implementations of `clap`'s traits that
//! the feature `cli` adds are the command's own, and are not covered.

#![warn(missing_docs)]

#[macro_use]
mod options;

#[doc(hidden)]
pub mod bindings;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod command;
mod database;
mod error;
mod flags;
mod game;
mod game_move;
mod input;
mod memory_input;
mod move_table;
mod network_folder;
mod notes;
mod open_database;
mod output;
mod predictor;
mod run;
mod summary_file;
mod table;
mod threads;

pub use database::*;
pub use error::{Error, ErrorKind};
pub use game::{Game, Position};
pub use game_move::Move;
pub use input::Input;
pub use move_table::MoveTable;
pub use moveweave_analysis::trends::PeriodLength;
pub use moveweave_engines::predict::{Knowledge, Prediction};
pub use moveweave_formats::notes::{BoardMark, MarkShape};
pub use moveweave_formats::table::RecordBatch;
pub use moveweave_network::communities::Method;
pub use moveweave_network::{Link, MovesBy, Pattern, Phase};
pub use moveweave_numerics::Slope;
pub use moveweave_openings::Order;
pub use moveweave_progress::Progress;
pub use moveweave_report::features::anomalies::AnomaliesSummary;
pub use moveweave_report::features::clean::CleanSummary;
pub use moveweave_report::features::communities::CommunitiesSummary;
pub use moveweave_report::features::compare::CompareSummary;
pub use moveweave_report::features::evaluate::EvaluateSummary;
pub use moveweave_report::features::games::GamesSummary;
pub use moveweave_report::features::growth::GrowthSummary;
pub use moveweave_report::features::import::ImportSummary;
pub use moveweave_report::features::info::{InfoSummary, KindCount};
pub use moveweave_report::features::moves::MovesSummary;
pub use moveweave_report::features::network::{Definition, NetworkSummary};
pub use moveweave_report::features::players::PlayersSummary;
pub use moveweave_report::features::predict::PredictSummary;
pub use moveweave_report::features::priors::PriorsSummary;
pub use moveweave_report::features::rank::{RankSummary, Trap};
pub use moveweave_report::features::reading::InputSummary;
pub use moveweave_report::features::review::ReviewSummary;
pub use moveweave_report::features::search::SearchSummary;
pub use moveweave_report::features::spectrum::SpectrumSummary;
pub use moveweave_report::features::tree::TreeSummary;
pub use moveweave_report::features::trends::{
    FollowedSummary, LineChanges, TrendsSummary, TurningPoint,
};
pub use moveweave_rules::{Color, ParseError, Termination, Winner};
pub use moveweave_store::hits::YearShare;
pub use moveweave_store::scores::Gain;
pub use notes::{AnnotatedMove, Variation};
pub use options::*;
pub use output::Outcome;
pub use predictor::{Cursor, Predictor};
pub use run::*;
pub use table::{Table, TableFormat};

/// The version of this library, as result folders record it.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
