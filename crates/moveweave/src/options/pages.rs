//! The options of the report and the explorer.

use std::path::PathBuf;

use moveweave_rules::named_enum;

use super::{DEFAULT_DEPTH, DEFAULT_EIGENPAIRS, refuse_ignored};
use crate::error::require;
use crate::{
    DefinitionOptions, EngineOptions, Error, MatrixOptions, Order, PlayerOptions, Symmetry,
};

named_enum! {
    /// A section of a report, and the name of its folder.
    #[non_exhaustive]
    pub enum Section {
        /// The overview of the games and their players.
        Info = "info",
        /// The review of one player.
        Player = "player",
        /// The counts of patterns and of the links between them.
        Network = "network",
        /// The rankings of patterns by PageRank and CheiRank.
        Rank = "rank",
        /// The eigenvalues and eigenvectors of the Google matrix.
        Spectrum = "spectrum",
        /// The communities of moves that belong together.
        Communities = "communities",
        /// The networks of the first, middle and last moves of the games.
        Phases = "phases",
        /// The comparison of the weakest players with the strongest.
        Levels = "levels",
        /// The games that do not look real.
        Anomalies = "anomalies",
        /// The statistics of the opening tree.
        Tree = "tree",
        /// The growth of the opening tree over time.
        Growth = "growth",
        /// The growth model, calibrated to the games.
        Model = "model",
        /// The joseki (corner sequences) of Go games.
        Corners = "corners",
        /// The changes in play over time, if the dates span three periods.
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
        /// The number of eigenvalues and eigenvectors to compute for the largest network
        #[flag(short = 'k', value_name = "N")]
        count: usize = DEFAULT_EIGENPAIRS,
        /// Follow the openings for this many plies (a ply is one side's move)
        #[flag(value_name = "PLIES")]
        depth: usize = DEFAULT_DEPTH,
        /// Count rotated and mirrored Go games as one line (fold), or separately (keep)
        #[flag(value_parser = choices!(Symmetry))]
        symmetry: Symmetry = Symmetry::Fold,
        /// The order in which games are added to the tree; by default year, or input if no game has
        /// a date
        #[flag(value_parser = choices!(Order))]
        order: Option<Order>,
    }
}

/// Options of the report, and the sections that use them.
const SECTIONS_BY_OPTION: [(&[&str], &[Section]); 7] = {
    use Section::*;
    [
        (
            &["pattern", "distance", "phase", "moves_by", "shuffle"],
            &[Network, Rank, Spectrum, Communities, Phases, Levels, Anomalies],
        ),
        (
            &["alpha", "keep_traps", "personalize"],
            &[Rank, Spectrum, Communities, Phases, Anomalies],
        ),
        (&["count"], &[Spectrum, Communities, Phases, Anomalies]),
        (&["depth", "symmetry"], &[Player, Tree, Growth, Model, Corners]),
        (&["order"], &[Growth, Model, Corners]),
        (&["player"], &[Player]),
        (&["reference"], &[Player, Growth, Corners]),
    ]
};

impl ReportOptions {
    /// Returns the sections to make, the player's first. `has_player` is also true for a reference.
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
        for (options, users) in SECTIONS_BY_OPTION {
            if !users.iter().any(|section| sections.contains(section)) {
                refuse_ignored(self, options, "on the chosen sections")?;
            }
        }
        Ok(sections)
    }
}

options! {
    /// The options of [`explore`](crate::explore()).
    pub struct ExploreOptions
    with definition: DefinitionOptions, matrix: MatrixOptions, own: PlayerOptions,
    engine: EngineOptions {
        /// Listen on this IP address; by default 127.0.0.1, which only this computer can reach.
        /// Pass 0.0.0.0 to use a phone on the same network
        #[flag(value_name = "ADDRESS")]
        host: Option<String>,
        /// Listen on this port; 0 picks a free one
        #[flag(value_name = "N")]
        port: u16 = 8765,
        /// The secret token in the explorer's address, or '' for none. The default is random: it is
        /// saved so that bookmarks keep working, but is new each time with another --host
        #[flag(value_name = "TEXT")]
        token: Option<String>,
        /// The number of eigenvalues to show, for the Google matrix G and for G* (links reversed)
        #[flag(short = 'k', value_name = "N")]
        count: usize = DEFAULT_EIGENPAIRS,
        /// Show the moves that this model predicts; give a folder that `priors` wrote
        #[flag(value_name = "MODEL")]
        model: Option<PathBuf>,
        /// Mark the moves of this repertoire, a PGN or SGF file with variations
        #[flag(value_name = "FILE")]
        repertoire: Option<PathBuf>,
    }
}
