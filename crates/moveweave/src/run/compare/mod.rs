mod groups;

use moveweave_contrast::Contrast;
use moveweave_database::Contenders;
use moveweave_network::compare::{Group, Plan};
use moveweave_report::results::compare::{LeftOut, page, present};
use moveweave_report::sections::compare::Compared;
use moveweave_rules::GameStore;
use serde::Serialize;

use self::groups::Groups;
use crate::command::{About, Command, Takes};
use crate::output::{Draft, Invocation, provenance};
use crate::{CompareOptions, DefinitionOptions, Error, Input, Outcome, Progress};

pub(super) const COMMAND: Command<CompareOptions, CompareSummary> = Command {
    about: About {
        name: "compare",
        help: "Test whether two groups of games play differently",
        example: "kgs/ --a rank=6d --b rank=9d -o levels",
        takes: Takes::Games,
    },
    run: compare,
};

/// Whether two groups play differently, in the tables `distinctive`, `distinctive_lines` and
/// `node_differences` and on a page.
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
    let plan = options.plan(input.seed)?;
    input.run(|| {
        let Groups { contenders, names, reading } = Groups::read(input, options)?;
        require_games_in_both(&contenders, &names, &reading.warnings)?;
        let Contenders { store, groups, ambiguous, in_both_inputs, in_neither } = contenders;
        let compared = both_tests(&store, &groups, names, &plan, &input.progress)?;

        let left_out =
            LeftOut { in_both_groups: ambiguous, in_both_inputs, in_neither_group: in_neither };
        let mut draft = draft(&compared, left_out);
        let provenance = provenance("compare", input, options);
        draft.page(page(&compared, &left_out.causes(&reading.tallies), provenance));

        let definition = input.definition(&options.definition, store.kind())?;
        let used = options.clone().definition(DefinitionOptions::of(&definition));
        Ok(draft.finish(Invocation::new("compare", input, &used), &reading))
    })
}

/// The `warnings` of the reading may say why a group is empty.
fn require_games_in_both(
    contenders: &Contenders,
    names: &[String; 2],
    warnings: &[String],
) -> Result<(), Error> {
    let Some(empty) = contenders.groups.iter().position(|group| group.games.is_empty()) else {
        return Ok(());
    };
    let shared_games = contenders.ambiguous + contenders.in_both_inputs;
    let problem = format!(
        "group {} ({}) has no game of {}{}",
        ["A", "B"][empty],
        names[empty],
        contenders.store.kind(),
        if shared_games > 0 { " that the other lacks" } else { "" }
    );
    Err(Error::input([&[problem], warnings].concat().join("; ")))
}

/// Over all moves, and of each feature.
pub(super) fn both_tests(
    store: &GameStore,
    groups: &[Group; 2],
    names: [String; 2],
    plan: &Plan,
    progress: &Progress,
) -> Result<Compared, Error> {
    let comparison = moveweave_network::compare::compare(store, groups, plan, progress)?;
    let comparison = comparison.ok_or_else(|| {
        Error::input(
            "no node has links in both groups, so there is nothing to compare; use more games or \
             a smaller --pattern",
        )
    })?;
    Ok(Compared {
        pattern: groups[0].definition.pattern,
        names,
        games: groups.each_ref().map(|group| group.games.len()),
        comparison,
        contrast: Contrast::of(store, groups, progress)?,
    })
}

pub(super) fn draft(compared: &Compared, left_out: LeftOut) -> Draft<CompareSummary> {
    let Compared { names, comparison, contrast, .. } = compared;
    let found = contrast.found();
    let summary = CompareSummary {
        groups: names.clone(),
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
        games: compared.games,
        effective_players: comparison.effective_players,
        players_with_enough_moves: contrast.electorates.map(|group| group.voters),
        units: contrast.unit.name().into(),
        features_tested: contrast.tested.total(),
        distinctive_patterns: found.patterns,
        distinctive_replies: found.replies,
        distinctive_lines: found.lines,
        verdict: compared.verdict(),
    };
    Draft::new(summary, present(compared, left_out))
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
    /// How many equally busy players would weigh as those do, in the tests over all moves.
    pub effective_players: [f64; 2],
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
    /// The whole of each group. The tests of patterns, replies and lines use all of them.
    pub games: [usize; 2],
    /// The players with 500 moves in each group.
    pub players_with_enough_moves: [usize; 2],
    /// What has one vote in those tests: `players`, or `games` if a group has under 10 of those.
    pub units: String,
    /// The patterns, replies and lines that were common enough to test.
    pub features_tested: usize,
    /// The patterns that differ.
    pub distinctive_patterns: usize,
    /// The replies that differ.
    pub distinctive_replies: usize,
    /// The openings and corner lines that differ.
    pub distinctive_lines: usize,
    /// The answer in words.
    pub verdict: String,
}
