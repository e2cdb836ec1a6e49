//! The options of the commands on the opening tree.

use std::path::PathBuf;

use moveweave_numerics::tree::growth::{self, ChildChoiceRule};
use moveweave_openings::{TreeGrowthOptions, TreeStatisticsOptions};
use moveweave_rules::named_enum;

use super::{Symmetry, SymmetryAndCornerOptions, refuse_ignored};
use crate::error::require;
use crate::{Error, ErrorOptions, Order, PlayerOptions, SequenceColumnOptions};

/// The default number of plies for which openings are followed.
pub(crate) const DEFAULT_DEPTH: usize = 40;

const NO_PLAYERS: &str = "`player_errors` needs games, not `sequences`";

/// The default length, in plies, of the openings whose diversity is measured.
pub(super) const DIVERSITY_DEPTH: usize = 4;

options! {
    /// The options of [`tree`](crate::tree()).
    pub struct TreeOptions
    with
        own: PlayerOptions,
        errors: ErrorOptions,
        columns: SequenceColumnOptions
    {
        /// Follow the games for this many plies (a ply is one side's move)
        #[flag(value_name = "PLIES")]
        depth: usize = DEFAULT_DEPTH,
        /// Count rotated and mirrored Go games as one line (fold), or separately (keep)
        #[flag(value_parser = choices!(Symmetry))]
        symmetry: Symmetry = Symmetry::Fold,
        /// Study joseki: treat each corner of each Go game as a separate line
        corners: bool,
        /// Use square corners of this size (implies --corners); by default a corner of 19x19 is 8
        /// by 8, plus its pincers and extensions
        #[flag(value_name = "LINES")]
        corner_size: Option<u8>,
        /// Merge transpositions: count positions instead of move sequences in the widths,
        /// popularity and openings
        transpositions: bool,
        /// List this many lines at each depth
        #[flag(value_name = "N")]
        top: usize = 20,
        /// Test each power law with this many bootstrap samples
        #[flag(value_name = "N")]
        bootstrap: u32 = 0,
        /// Write the tree to this file as one PGN or SGF game with variations, or as a Polyglot
        /// book if the name ends in .bin; with --player, only that player's games are used
        #[flag(value_name = "FILE")]
        book: Option<PathBuf>,
        /// Leave lines with fewer games out of the book
        #[flag(value_name = "N")]
        min_games: usize = 2,
        /// Read sequences of any tokens instead of games: one on each line, or a table's column
        /// `tokens`
        #[flag(help_heading = "Sequences")]
        sequences: bool,
    }
}

impl TreeOptions {
    pub(crate) fn lines(&self) -> SymmetryAndCornerOptions {
        SymmetryAndCornerOptions::new(self.symmetry, self.corners, self.corner_size)
    }

    pub(crate) fn plan(&self, seed: u64) -> Result<TreeStatisticsOptions, Error> {
        require(self.depth > 0, "`depth` must be at least 1")?;
        require(!self.errors.are_wanted()? || !self.sequences, NO_PLAYERS)?;
        if self.book.is_none() {
            refuse_ignored(self, &["min_games"], "without `book`")?;
        }
        if self.sequences {
            refuse_ignored(self, &["symmetry"], "on sequences")?;
        }
        let Self { depth, top, transpositions, bootstrap, .. } = *self;
        Ok(TreeStatisticsOptions { depth, top, transpositions, bootstrap, seed })
    }
}

options! {
    /// The options of [`growth`](crate::growth()).
    pub struct GrowthOptions with errors: ErrorOptions, columns: SequenceColumnOptions {
        /// The order of the games: year (by date, with partial dates placed at random), date (full
        /// dates only) or input (as read)
        #[flag(value_parser = choices!(Order))]
        order: Order = Order::Year,
        /// Measure the tree and look for novelties in this many plies (a ply is one side's move)
        #[flag(value_name = "PLIES")]
        depth: usize = DEFAULT_DEPTH,
        /// Count rotated and mirrored Go games as one line (fold), or separately (keep)
        #[flag(value_parser = choices!(Symmetry))]
        symmetry: Symmetry = Symmetry::Fold,
        /// Study joseki: treat each corner of each Go game as a separate line
        corners: bool,
        /// Use square corners of this size (implies --corners); by default a corner of 19x19 is 8
        /// by 8, plus its pincers and extensions
        #[flag(value_name = "LINES")]
        corner_size: Option<u8>,
        /// Measure each year's diversity on openings of this many plies
        #[flag(value_name = "PLIES")]
        diversity_depth: usize = DIVERSITY_DEPTH,
        /// Also check novelties against these games; an undated one counts as earlier; repeatable
        #[flag(value_name = "INPUT")]
        reference: Vec<PathBuf>,
        /// Read sequences of any tokens instead of games: one on each line, or a table's column
        /// `tokens`
        #[flag(help_heading = "Sequences")]
        sequences: bool,
    }
}

impl GrowthOptions {
    pub(crate) fn lines(&self) -> SymmetryAndCornerOptions {
        SymmetryAndCornerOptions::new(self.symmetry, self.corners, self.corner_size)
    }

    pub(crate) fn plan(&self, seed: u64) -> Result<TreeGrowthOptions, Error> {
        let Self { order, depth, diversity_depth, .. } = *self;
        require(
            depth > 0 && diversity_depth > 0,
            "`depth` and `diversity_depth` must be at least 1",
        )?;
        require(!self.errors.are_wanted()? || !self.sequences, NO_PLAYERS)?;
        if self.sequences {
            refuse_ignored(self, &["symmetry"], "on sequences")?;
        }
        Ok(TreeGrowthOptions { order, depth, diversity_depth, seed })
    }
}

named_enum! {
    /// The rule by which a simulated game chooses among the moves that were played before.
    #[non_exhaustive]
    pub enum Model {
        /// A move is chosen in proportion to its popularity.
        Linear = "linear",
        /// A move is chosen by the arcsine law of its share of the games.
        Nonlinear = "nonlinear",
        /// All known moves are equally likely. This control should fail to match real games.
        Uniform = "uniform",
        /// Moves have fixed shares, which also decide when a move is new; nu plays no part.
        Fragmentation = "fragmentation",
    }
}

options! {
    /// The options of [`simulate`](crate::simulate()).
    pub struct SimulateOptions {
        /// How a simulated game chooses among moves that were played before
        #[flag(value_parser = choices!(Model))]
        model: Model = Model::Linear,
        /// The exponent nu: in a position seen n times, the chance of a new move is n^-nu
        #[flag(value_name = "X", allow_negative_numbers = true)]
        nu: f64 = 0.85,
        /// The number of games in each tree
        #[flag(value_name = "N")]
        games: u32 = 100_000,
        /// The number of trees to grow
        #[flag(value_name = "N")]
        trees: u32 = 1,
        /// Follow the games for this many plies (a ply is one side's move)
        #[flag(value_name = "PLIES")]
        depth: usize = DEFAULT_DEPTH,
        /// The chance that a known move is chosen uniformly at random
        #[flag(value_name = "X", allow_negative_numbers = true)]
        noise: f64 = 0.0,
        /// Add this many extra games to each tree before measuring starts
        #[flag(value_name = "N")]
        burn_in: u32 = 0,
        /// Find and use the nu that gives this value of B, where the Heaps exponent at depth d is 1
        /// - B^d
        #[flag(value_name = "B", conflicts_with = "nu")]
        calibrate: Option<f64>,
        /// Write the first tree's games to this file, which --sequences can read
        #[flag(value_name = "FILE")]
        write_games: Option<PathBuf>,
        /// Overwrite existing output, even if it was edited; inputs are never overwritten
        #[flag(help_heading = "Output")]
        force: bool,
        /// The seed for all random choices
        #[flag(value_name = "N")]
        seed: u64 = 0,
        /// Use this many threads; all cores by default
        #[flag(value_name = "N")]
        threads: Option<usize>,
    }
}

impl SimulateOptions {
    pub(crate) fn checked_model(&self) -> Result<growth::TreeGrowthModel, Error> {
        require(self.games > 0 && self.trees > 0, "`games` and `trees` must be at least 1")?;
        require(
            self.games.checked_add(self.burn_in).is_some_and(|games| games <= 1_000_000_000),
            "`games` and `burn_in` together must be at most 1,000,000,000",
        )?;
        require((1..=10_000).contains(&self.depth), "`depth` must be from 1 to 10,000")?;
        require(self.nu >= 0.0 && self.nu.is_finite(), "`nu` must be 0 or more")?;
        require((0.0..=1.0).contains(&self.noise), "`noise` must be from 0 to 1")?;
        require(
            self.calibrate.is_none_or(|b| b > 0.0 && b < 1.0),
            "`calibrate` must be between 0 and 1",
        )?;
        require(
            self.calibrate.is_none() || self.model != Model::Fragmentation,
            "the fragmentation model has no nu to calibrate",
        )?;
        if self.model == Model::Fragmentation || self.calibrate.is_some() {
            refuse_ignored(self, &["nu"], "with `calibrate` or in the fragmentation model")?;
        }
        let choice = match self.model {
            Model::Linear => ChildChoiceRule::Linear,
            Model::Nonlinear => ChildChoiceRule::Nonlinear,
            Model::Uniform => ChildChoiceRule::Uniform,
            Model::Fragmentation => ChildChoiceRule::Fragmentation,
        };
        Ok(growth::TreeGrowthModel {
            choice,
            nu: self.nu,
            noise: self.noise,
            burn_in: self.burn_in,
            games: self.games,
            depth: self.depth,
            seed: self.seed,
        })
    }
}
