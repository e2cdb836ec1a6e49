use std::sync::Arc;

use moveweave_network::{Network, Rankings};
use moveweave_report::results;
use serde::Serialize;

use crate::command::{About, Command, Takes};
use crate::input::{InputNetwork, KeepGames};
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
    input.run(|| {
        let InputNetwork { network, reading } =
            input.network(&options.definition, KeepGames::No)?;
        let surfer = matrix_options.surfer(network.definition().pattern)?;
        let rankings = network.matrix(&surfer)?.rankings(&input.progress)?;

        let used = RankOptions {
            definition: DefinitionOptions::of(network.definition()),
            matrix: matrix_options,
        };
        let draft = draft(network.counts(), &rankings);
        Ok(draft.finish(Invocation::new("rank", input, &used), &reading))
    })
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
