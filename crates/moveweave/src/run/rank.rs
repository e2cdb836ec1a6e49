use std::sync::Arc;

use moveweave_network::{Network, Rankings};
use moveweave_report::results;
use serde::Serialize;

use super::player_errors::{Figures, named, player_errors};
use crate::command::{About, Command, Takes};
use crate::input::{InputNetwork, KeepGames};
use crate::options::require;
use crate::output::{Draft, Invocation};
use crate::{Definition, DefinitionOptions, Error, Input, Outcome, Pattern, RankOptions, Slope};

pub(super) const COMMAND: Command<RankOptions, RankSummary> = Command {
    about: About {
        name: "rank",
        help: "Rank patterns by PageRank, CheiRank, hubs and authorities",
        example: "kgs/ --pattern square --personalize '.../.*O/.XO' -o ranks",
        takes: Takes::GamesOrNetwork,
    },
    run: rank,
};

/// PageRank, CheiRank, hubs and authorities, in the table `ranks`. The input may be a network
/// folder.
///
/// ```
/// # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).unwrap();
/// #[derive(serde::Deserialize)]
/// struct Row {
///     pattern: String,
///     pagerank: f64,
/// }
///
/// let games = moveweave::Input::new(["samples/gnugo.tar.gz"]);
/// let ranked = moveweave::rank(&games, &Default::default())?;
/// let rows: Vec<Row> = ranked.table("ranks").unwrap().rows()?;
/// println!("{} leads", rows[0].pattern);
/// assert!(rows[0].pagerank >= rows[1].pagerank);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn rank(input: &Input, options: &RankOptions) -> Result<Outcome<RankSummary>, Error> {
    let matrix_options = options.matrix.checked()?;
    let keep_games = if options.errors.are_wanted()? { KeepGames::Yes } else { KeepGames::No };
    input.run(|| {
        let InputNetwork { network, reading, .. } =
            input.network(&options.definition, keep_games)?;
        require(
            keep_games == KeepGames::No || network.store().is_some(),
            "--player-errors needs games, and a network folder has none; give the games",
        )?;
        let surfer = matrix_options.surfer(network.definition().pattern)?;
        let rankings = network.matrix(&surfer)?.rankings(&input.progress)?;

        let used = RankOptions {
            definition: DefinitionOptions::of(network.definition()),
            matrix: matrix_options,
            errors: options.errors.clone(),
        };
        let mut draft = draft(network.counts(), &rankings);
        if let Some(store) = network.store() {
            let whole = figures(&draft.summary);
            let errors = player_errors(input, &options.errors, store, whole, |half| {
                let network = half.passing_network(network.definition(), &input.progress)?;
                let rankings = network.matrix(&surfer)?.rankings(&input.progress)?;
                Ok(figures(&self::draft(network.counts(), &rankings).summary))
            })?;
            draft.presentation.append(errors.presentation());
            errors.fill("pagerank_slope", &mut draft.summary.pagerank_slope);
            errors.fill("cheirank_slope", &mut draft.summary.cheirank_slope);
        }
        Ok(draft.finish(Invocation::new("rank", input, &used), &reading))
    })
}

fn figures(summary: &RankSummary) -> Figures {
    let slope = |fit: Option<Slope>| fit.map(|fit| fit.slope);
    named([
        ("pagerank_slope", slope(summary.pagerank_slope)),
        ("cheirank_slope", slope(summary.cheirank_slope)),
    ])
}

pub(super) fn draft(network: &Arc<Network>, rankings: &Arc<Rankings>) -> Draft<RankSummary> {
    let standings = rankings.standings(network);
    let summary = RankSummary {
        definition: Definition::of(&network.definition),
        traps: Trap::all(&rankings.traps, network.definition.pattern),
        pagerank_slope: standings.pagerank_slope,
        cheirank_slope: standings.cheirank_slope,
        unseen_pagerank: standings.unseen_pagerank,
        unseen_cheirank: standings.unseen_cheirank,
    };
    Draft::new(summary, results::rank::present(network, rankings, &standings))
}

/// What ranking found.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RankSummary {
    /// The network that was ranked.
    pub definition: Definition,
    /// The traps of G and of G*. There are none when alpha is below 1.
    pub traps: Vec<Trap>,
    /// Of PageRank against its rank.
    pub pagerank_slope: Option<Slope>,
    /// Of CheiRank against its rank.
    pub cheirank_slope: Option<Slope>,
    /// The PageRank of all the nodes that the table leaves out, as no game has them.
    pub unseen_pagerank: f64,
    /// Their CheiRank.
    pub unseen_cheirank: f64,
}

/// Nodes that link only to each other.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Trap {
    /// `G`, or `G*` for the reversed network.
    pub matrix: String,
    /// Their ids.
    pub nodes: Vec<u32>,
    /// Their text forms.
    pub patterns: Vec<String>,
    /// The links among them.
    pub links: u64,
}

impl Trap {
    pub(super) fn all(traps: &[moveweave_network::Trap], pattern: Pattern) -> Vec<Self> {
        let described = traps.iter().map(|trap| Self {
            matrix: trap.matrix_name().into(),
            nodes: trap.nodes.clone(),
            patterns: trap.nodes.iter().map(|&node| pattern.catalogue().text(node)).collect(),
            links: trap.links,
        });
        described.collect()
    }
}
