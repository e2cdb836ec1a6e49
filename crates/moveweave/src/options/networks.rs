//! The options of the commands on the network of moves.

use std::path::PathBuf;

use moveweave_network::compare;

use super::refuse_ignored;
use crate::error::require;
use crate::{
    Count, DefinitionOptions, Error, ErrorOptions, MatrixOptions, Method, MovesBy, Pattern, Phase,
    SequenceColumnOptions,
};

/// The default number of eigenpairs that are computed for a large network.
pub(crate) const DEFAULT_EIGENPAIRS: usize = 50;

options! {
    /// The options of [`network`](crate::network()).
    pub struct NetworkOptions
    with
        definition: DefinitionOptions,
        errors: ErrorOptions,
        columns: SequenceColumnOptions
    {
        /// Also write the table `moves`: each move's node, linked move and tactics
        per_move: bool,
        /// Write the network to this file as GraphML, for Gephi
        #[flag(value_name = "FILE")]
        graph: Option<PathBuf>,
        /// Leave links with a lower count out of the GraphML file
        #[flag(value_name = "N")]
        min_links: u64 = 1,
        /// Read sequences of any tokens instead of games: one on each line, or a table's column
        /// `tokens`
        #[flag(help_heading = "Sequences")]
        sequences: bool,
        /// Read any graph instead of games, from a table of source, target and count
        #[flag(conflicts_with = "sequences")]
        links: bool,
    }
}

impl NetworkOptions {
    pub(crate) fn check(&self) -> Result<(), Error> {
        if self.sequences || self.links {
            refuse_ignored(self, &["per_move"], "without games")?;
        }
        match self.graph {
            Some(_) => Ok(()),
            None => refuse_ignored(self, &["min_links"], "without `graph`"),
        }
    }

    /// Sets the kind of pattern that the network's nodes describe.
    #[must_use]
    pub fn pattern(mut self, pattern: Pattern) -> Self {
        self.definition.pattern = Some(pattern);
        self
    }
}

options! {
    /// The options of [`merge`](crate::merge()), which needs only an [`Input`](crate::Input).
    pub struct MergeOptions {}
}

options! {
    /// The options of [`rank`](crate::rank()).
    pub struct RankOptions
    with
        definition: DefinitionOptions,
        matrix: MatrixOptions,
        errors: ErrorOptions,
        columns: SequenceColumnOptions
    {
        /// Read sequences of any tokens instead of games: one on each line, or a table's column
        /// `tokens`
        #[flag(help_heading = "Sequences")]
        sequences: bool,
        /// Read any graph instead of games, from a table of source, target and count
        #[flag(conflicts_with = "sequences")]
        links: bool,
    }
}

options! {
    /// The options of [`spectrum`](crate::spectrum()).
    pub struct SpectrumOptions
    with
        definition: DefinitionOptions,
        matrix: MatrixOptions,
        columns: SequenceColumnOptions
    {
        /// The number of eigenvalues and eigenvectors; by default all for square and atari, and 50
        /// otherwise
        #[flag(short = 'k', value_name = "N|all")]
        count: Option<Count>,
        /// Use G*, the Google matrix of the network with its links reversed
        dual: bool,
        /// List this many of each eigenvector's largest components
        #[flag(value_name = "N")]
        components: usize = 100,
        /// Also write the whole eigenvectors, as eigenvectors.npy
        vectors: bool,
        /// Stop if the solver would need more memory than this; by default the free memory
        #[flag(value_name = "GB")]
        max_memory: Option<f64>,
        /// Read sequences of any tokens instead of games: one on each line, or a table's column
        /// `tokens`
        #[flag(help_heading = "Sequences")]
        sequences: bool,
        /// Read any graph instead of games, from a table of source, target and count
        #[flag(conflicts_with = "sequences")]
        links: bool,
    }
}

impl SpectrumOptions {
    /// Returns `max_memory` in bytes.
    pub(crate) fn memory_limit(&self) -> Result<Option<u64>, Error> {
        require(self.max_memory.is_none_or(|limit| limit > 0.0), "`max_memory` must be above 0")?;
        Ok(self.max_memory.map(|gigabytes| (gigabytes * 1e9) as u64))
    }
}

options! {
    /// The options of [`communities`](crate::communities()).
    pub struct CommunitiesOptions
    with
        definition: DefinitionOptions,
        matrix: MatrixOptions,
        columns: SequenceColumnOptions
    {
        /// The method of finding communities
        #[flag(value_parser = choices!(Method))]
        method: Method = Method::Ancestry,
        /// Search this many leading eigenvectors
        #[flag(short = 'k', value_name = "N|all")]
        count: Count = Count::Largest(DEFAULT_EIGENPAIRS),
        /// Use G*, the Google matrix of the network with its links reversed
        dual: bool,
        /// Search only the eigenvector with this number
        #[flag(value_name = "N")]
        eigenvector: Option<usize>,
        /// For ancestry: the share of predecessors that two nodes must have in common; by default
        /// the lowest value from 0.3 to 0.7 that splits the candidates
        #[flag(value_name = "X")]
        epsilon: Option<f64>,
        /// For ancestry: give only the group that grows from this node or pattern
        #[flag(value_name = "NODE")]
        start: Option<String>,
        /// For leiden: a higher value gives smaller communities
        #[flag(value_name = "X")]
        resolution: f64 = 1.0,
        /// Read sequences of any tokens instead of games: one on each line, or a table's column
        /// `tokens`
        #[flag(help_heading = "Sequences")]
        sequences: bool,
        /// Read any graph instead of games, from a table of source, target and count
        #[flag(conflicts_with = "sequences")]
        links: bool,
    }
}

impl CommunitiesOptions {
    pub(crate) fn check(&self) -> Result<(), Error> {
        require(
            self.epsilon.is_none_or(|epsilon| (0.0..=1.0).contains(&epsilon)),
            "`epsilon` must be from 0 to 1",
        )?;
        require(
            self.resolution > 0.0 && self.resolution.is_finite(),
            "`resolution` must be above 0",
        )?;
        require(
            self.method == Method::Ancestry || self.epsilon.is_none() && self.start.is_none(),
            "`epsilon` and `start` need `method=ancestry`",
        )?;
        if self.method == Method::Leiden {
            let unused = ["eigenvector", "count", "alpha", "keep_traps", "personalize"];
            return refuse_ignored(
                self,
                &unused,
                "with `method=leiden`, which uses no eigenvector",
            );
        }
        if self.eigenvector.is_some() {
            refuse_ignored(self, &["count"], "with `eigenvector`")?;
        }
        refuse_ignored(self, &["resolution"], "without `method=leiden`")
    }
}

options! {
    /// The options of [`anomalies`](crate::anomalies()).
    pub struct AnomaliesOptions
    with
        definition: DefinitionOptions,
        matrix: MatrixOptions,
        columns: SequenceColumnOptions
    {
        /// Find the games behind this many leading eigenvectors of G and of G*; 0 for none
        #[flag(short = 'k', value_name = "N")]
        count: usize = 20,
        /// Read sequences of any tokens instead of games: one on each line, or a table's column
        /// `tokens`
        #[flag(help_heading = "Sequences")]
        sequences: bool,
    }
}

options! {
    /// The options of [`compare`](crate::compare()).
    pub struct CompareOptions with definition: DefinitionOptions, columns: SequenceColumnOptions {
        /// Take group B from these games, not from INPUT
        #[flag(value_name = "INPUT", num_args = 1.., help_heading = "Groups")]
        vs: Vec<PathBuf>,
        /// Put the games that meet this condition in group A; repeatable
        #[flag(value_name = "COND", help_heading = "Groups")]
        a: Vec<String>,
        /// Put the games that meet this condition in group B; repeatable
        #[flag(value_name = "COND", help_heading = "Groups")]
        b: Vec<String>,
        /// Like --phase, for group A only
        #[flag(value_name = "PHASE", help_heading = "Groups")]
        a_phase: Option<Phase>,
        /// Like --phase, for group B only
        #[flag(value_name = "PHASE", help_heading = "Groups")]
        b_phase: Option<Phase>,
        /// Like --moves-by, for group A only
        #[flag(value_name = "SIDE", help_heading = "Groups")]
        a_moves_by: Option<MovesBy>,
        /// Like --moves-by, for group B only
        #[flag(value_name = "SIDE", help_heading = "Groups")]
        b_moves_by: Option<MovesBy>,
        /// Compare this many nodes, the highest by PageRank
        #[flag(value_name = "N")]
        nodes: usize = 1500,
        /// The number of shuffles in each permutation test
        #[flag(value_name = "N")]
        permutations: u32 = 999,
        /// Read sequences of any tokens instead of games: one on each line, or a table's column
        /// `tokens`
        #[flag(help_heading = "Sequences")]
        sequences: bool,
    }
}

impl CompareOptions {
    pub(crate) fn plan(&self, seed: u64) -> Result<compare::ComparisonSettings, Error> {
        require(
            self.nodes > 0 && (1..=10_000_000).contains(&self.permutations),
            "`nodes` must be at least 1, and `permutations` from 1 to 10,000,000",
        )?;
        if self.a_phase.is_some() && self.b_phase.is_some() {
            refuse_ignored(self, &["phase"], "when each group has its own")?;
        }
        if self.a_moves_by.is_some() && self.b_moves_by.is_some() {
            refuse_ignored(self, &["moves_by"], "when each group has its own")?;
        }
        Ok(compare::ComparisonSettings { nodes: self.nodes, permutations: self.permutations, seed })
    }
}
