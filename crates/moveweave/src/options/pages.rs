//! The options of the report and the explorer.

use std::path::PathBuf;

use moveweave_rules::named_enum;

use super::{DEPTH, EIGENPAIRS};
use crate::error::require;
use crate::{DefinitionOptions, Error, MatrixOptions, Order, PlayerOptions, Symmetry};

named_enum! {
    /// A section of a report, and the name of its folder.
    #[non_exhaustive]
    pub enum Section {
        /// What the games are.
        Info = "info",
        /// One player's openings.
        Player = "player",
        /// Patterns and links.
        Network = "network",
        /// PageRank and CheiRank.
        Rank = "rank",
        /// Eigenvalues and eigenvectors.
        Spectrum = "spectrum",
        /// Groups of moves.
        Communities = "communities",
        /// The first, middle and last moves.
        Phases = "phases",
        /// The weakest players against the strongest.
        Levels = "levels",
        /// Games that do not look real.
        Anomalies = "anomalies",
        /// The opening tree.
        Tree = "tree",
        /// How it grew.
        Growth = "growth",
        /// The calibrated growth model.
        Model = "model",
        /// Joseki, in Go.
        Corners = "corners",
        /// When play changed, where the dates span three periods.
        Trends = "trends",
    }
}

options! {
    /// The options of [`report`](crate::report()).
    pub struct ReportOptions
    with definition: DefinitionOptions, matrix: MatrixOptions, own: PlayerOptions {
        /// Make only these sections
        #[flag(value_name = "SECTION", value_delimiter = ',', value_parser = choices!(Section))]
        only: Vec<Section>,
        /// Leave these sections out
        #[flag(value_name = "SECTION", value_delimiter = ',', value_parser = choices!(Section))]
        skip: Vec<Section>,
        /// Eigenpairs of the largest network
        #[flag(short = 'k', value_name = "N")]
        count: usize = EIGENPAIRS,
        /// Follow the openings for this many plies
        #[flag(value_name = "PLIES")]
        depth: usize = DEPTH,
        /// Whether Go games that mirror each other are one line
        #[flag(value_parser = choices!(Symmetry))]
        symmetry: Symmetry = Symmetry::Fold,
        /// The order in which the tree grows; by default year, or input if no game has a date
        #[flag(value_parser = choices!(Order))]
        order: Option<Order>,
    }
}

impl ReportOptions {
    /// The sections to make, a player's first. `has_player` also holds for a reference.
    pub(crate) fn sections(&self, has_player: bool) -> Result<Vec<Section>, Error> {
        require(
            has_player || !self.only.contains(&Section::Player),
            "the section 'player' needs `player` or `reference`",
        )?;
        let mut sections = Section::ALL.to_vec();
        sections.retain(|section| self.only.is_empty() || self.only.contains(section));
        sections.retain(|section| !self.skip.contains(section));
        sections.retain(|&section| has_player || section != Section::Player);
        sections.sort_by_key(|&section| section != Section::Player);
        require(!sections.is_empty(), "`only` and `skip` leave no section")?;
        Ok(sections)
    }
}

options! {
    /// The options of [`explore`](crate::explore()).
    pub struct ExploreOptions
    with definition: DefinitionOptions, matrix: MatrixOptions, own: PlayerOptions {
        /// Listen on this port of 127.0.0.1; 0 takes any free one
        #[flag(value_name = "N")]
        port: u16 = 8765,
        /// The secret in the address; empty for none. By default it is a random one, which is kept
        /// for each user so that bookmarks last
        #[flag(value_name = "TEXT")]
        token: Option<String>,
        /// Eigenpairs to show, of G and of G*
        #[flag(short = 'k', value_name = "N")]
        count: usize = EIGENPAIRS,
        /// Show the moves that this predictor expects: a folder that `priors` wrote
        #[flag(value_name = "MODEL")]
        model: Option<PathBuf>,
    }
}
