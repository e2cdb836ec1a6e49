mod groups;

use std::path::PathBuf;

use moveweave_network::compare::{self as internal, Comparison, Group, Plan};
use moveweave_report::results::{self, compare::LeftOut};
use moveweave_report::sections::compare as view;
use moveweave_rules::GameStore;
use serde::Serialize;

use self::groups::Candidates;
use super::report::provenance;
use crate::input::parse_conditions;
use crate::options::require;
use crate::output::{Draft, options_json};
use crate::{DefinitionOptions, Error, Input, MovesBy, Outcome, Pattern, Phase, Progress};

options! {
    /// The options of [`compare`].
    pub struct CompareOptions with definition: DefinitionOptions {
        /// Take group B from these games, not from INPUT
        #[flag(value_name = "INPUT", num_args = 1.., help_heading = "Groups")]
        vs: Vec<PathBuf>,
        /// Group A's games meet this condition; repeatable
        #[flag(value_name = "COND", help_heading = "Groups")]
        a: Vec<String>,
        /// Group B's games meet this condition; repeatable
        #[flag(value_name = "COND", help_heading = "Groups")]
        b: Vec<String>,
        /// As --phase, for group A
        #[flag(value_name = "PHASE", help_heading = "Groups")]
        a_phase: Option<Phase>,
        /// As --phase, for group B
        #[flag(value_name = "PHASE", help_heading = "Groups")]
        b_phase: Option<Phase>,
        /// As --moves-by, for group A
        #[flag(value_name = "SIDE", help_heading = "Groups")]
        a_moves_by: Option<MovesBy>,
        /// As --moves-by, for group B
        #[flag(value_name = "SIDE", help_heading = "Groups")]
        b_moves_by: Option<MovesBy>,
        /// Compare this many nodes, the highest by PageRank
        #[flag(value_name = "N")]
        nodes: usize = 1500,
        /// Shuffle this many times for each test
        #[flag(value_name = "N")]
        permutations: u32 = 999,
    }
}

/// How two groups differ.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CompareSummary {
    /// The names of A and B.
    pub groups: [String; 2],
    /// The size of the smaller group, to which the larger was sampled down.
    pub games_per_group: usize,
    /// The players that those games were assigned to.
    pub players: [usize; 2],
    /// The paper's mean difference in outgoing links, relative to A.
    pub r: f64,
    /// Its mean between groups that differ by chance alone.
    pub r_null_mean: f64,
    /// Its standard deviation there.
    pub r_null_sd: f64,
    /// Where those came from: two samples of `a` or of `b`, or `shuffled` groups.
    pub r_null_from: String,
    /// The mean Jensen-Shannon divergence of the nodes' outgoing links, in bits.
    pub divergence: f64,
    /// How much that exceeds its mean between shuffled groups: the size of the difference.
    pub divergence_excess: f64,
    /// From shuffling games: do these games differ?
    pub p_value: f64,
    /// From shuffling players: do such players differ? It needs 10 in each group.
    pub p_value_players: Option<f64>,
    /// Spearman's correlation of the two PageRanks over the compared nodes.
    pub rank_correlation: Option<f64>,
    /// How many of the 30 highest nodes the groups share.
    pub top_30_shared: usize,
    /// The answer in one sentence.
    pub verdict: String,
}

/// Whether two groups play differently, in the tables `node_differences` and `distinctive` and on a page.
///
/// Where only one group has conditions or is one player's moves, the other is the remaining games.
///
/// ```
/// # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).unwrap();
/// let games = moveweave::Input::new(["samples/stockfish.pgn.gz"]);
/// let options = moveweave::CompareOptions::default().a(["opening=e4"]);
/// assert!(moveweave::compare(&games, &options)?.summary.p_value < 0.01);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn compare(input: &Input, options: &CompareOptions) -> Result<Outcome<CompareSummary>, Error> {
    require(
        options.nodes > 0 && (1..=10_000_000).contains(&options.permutations),
        "--nodes must be at least 1, and --permutations from 1 to 10,000,000",
    )?;
    let conditions = [parse_conditions("--a", &options.a)?, parse_conditions("--b", &options.b)?];
    let is_split = !(options.vs.is_empty() && options.a.is_empty() && options.b.is_empty());
    require(
        is_split || options.a_phase != options.b_phase || options.a_moves_by != options.b_moves_by,
        "say what the two groups are, with --vs, --a and --b, or their phases or sides",
    )?;
    input.run(|| {
        let Candidates { store, members, in_both_inputs, reading } =
            Candidates::read(input, options, &conditions)?;
        let names = options.names(input);
        let (groups, shared) = options.groups(&store, members, input.seed)?;
        if let Some(side) = groups.iter().position(|group| group.games.is_empty()) {
            let cause = if shared + in_both_inputs > 0 { " that the other lacks" } else { "" };
            return Err(Error::input(format!(
                "group {} ({}) has no game of {}{cause}",
                ["A", "B"][side],
                names[side],
                store.kind()
            )));
        }
        let compared =
            Compared::new(&store, &groups, names, &options.plan(input.seed), &input.progress)?;
        let mut draft = compared.draft_without(LeftOut { in_both_groups: shared, in_both_inputs });
        draft.page(results::compare::page(
            compared.pattern,
            &compared.comparison,
            &compared.names,
            provenance("compare", input, options),
        ));
        let definition =
            DefinitionOptions::of(&options.definition.resolve(store.kind(), input.seed)?);
        Ok(draft.finish(
            "compare",
            options_json(input, &options.clone().definition(definition)),
            &reading,
        ))
    })
}

impl CompareOptions {
    pub(super) fn plan(&self, seed: u64) -> Plan {
        Plan { nodes: self.nodes, permutations: self.permutations, seed }
    }
}

pub(super) struct Compared {
    comparison: Comparison,
    names: [String; 2],
    pattern: Pattern,
}

impl Compared {
    pub fn new(
        store: &GameStore,
        groups: &[Group; 2],
        names: [String; 2],
        plan: &Plan,
        progress: &Progress,
    ) -> Result<Self, Error> {
        let nothing_shared = || {
            Error::input(
                "no node has links in both groups, so there is nothing to compare; use more games or a smaller --pattern",
            )
        };
        Ok(Self {
            comparison: internal::compare(store, groups, plan, progress)?
                .ok_or_else(nothing_shared)?,
            names,
            pattern: groups[0].definition.pattern,
        })
    }

    pub fn section(&self, id: &'static str, title: &str) -> moveweave_report::Section {
        view::section(id, title, self.pattern, &self.comparison, &self.names)
    }

    pub fn draft(&self) -> Draft<CompareSummary> {
        self.draft_without(LeftOut::default())
    }

    fn draft_without(&self, left_out: LeftOut) -> Draft<CompareSummary> {
        let comparison = &self.comparison;
        let mut draft = Draft::new(CompareSummary {
            groups: self.names.clone(),
            games_per_group: comparison.games_per_group,
            players: comparison.players,
            r: comparison.r,
            r_null_mean: comparison.r_null_mean(),
            r_null_sd: comparison.r_null_sd(),
            r_null_from: comparison.baseline.name().into(),
            divergence: comparison.divergence,
            divergence_excess: comparison.divergence_excess(),
            p_value: comparison.by_games.p_value,
            p_value_players: comparison.p_value_players(),
            rank_correlation: comparison.rank_correlation,
            top_30_shared: comparison.top_overlap,
            verdict: view::verdict(comparison, &self.names),
        });
        draft.present(results::compare::present(self.pattern, comparison, &self.names, left_out));
        draft
    }
}
