use std::path::Path;
use std::sync::Arc;

use moveweave_network::{self as internal, Graph, Network, Node, Rankings, Surfer};
use moveweave_records::disk::open_regular;
use moveweave_report::results;
use moveweave_table::read_counts;
use serde::Serialize;

use super::network::{Counted, require_links};
use crate::options::require;
use crate::output::{Draft, options_json, read_summary};
use crate::{Definition, DefinitionOptions, Error, Input, Outcome, Pattern, Slope, TableFormat};

options! {
    /// How the Google matrix is made from a network.
    pub struct MatrixOptions {
        /// The chance of following a link and not jumping; 1 by default, or 0.85 with --personalize
        #[flag(value_name = "X", help_heading = "Google matrix")]
        alpha: Option<f64>,
        /// Keep groups of nodes that link only to each other, though they absorb the ranking
        #[flag(help_heading = "Google matrix")]
        keep_traps: bool,
        /// Jump only to these nodes: an id, a quoted pattern, or DIR:COMMUNITY; repeatable
        #[flag(value_name = "NODE", help_heading = "Google matrix")]
        personalize: Vec<String>,
    }
}

impl MatrixOptions {
    /// The same options with the default damping filled in.
    pub(crate) fn checked(&self) -> Result<Self, Error> {
        let alpha = self.alpha.unwrap_or(if self.personalize.is_empty() { 1.0 } else { 0.85 });
        require(alpha > 0.0 && alpha <= 1.0, "--alpha must be above 0 and at most 1")?;
        require(
            alpha < 1.0 || self.personalize.is_empty(),
            "--personalize has no effect at --alpha 1, where the surfer never jumps; use a smaller alpha",
        )?;
        Ok(self.clone().alpha(alpha))
    }

    pub(crate) fn surfer(&self, pattern: Pattern) -> Result<Surfer, Error> {
        let mut favourites = Vec::new();
        for text in &self.personalize {
            match text.rsplit_once(':') {
                Some((folder, community)) => {
                    favourites.extend(community_members(Path::new(folder), community, pattern)?)
                }
                None => favourites.push(
                    pattern
                        .catalogue()
                        .find(text)
                        .map_err(|problem| Error::usage(format!("--personalize: {problem}")))?,
                ),
            }
        }
        favourites.sort_unstable();
        favourites.dedup();
        Ok(Surfer {
            alpha: self.checked()?.alpha.unwrap_or(1.0),
            keep_traps: self.keep_traps,
            favourites,
        })
    }
}

fn community_members(folder: &Path, community: &str, pattern: Pattern) -> Result<Vec<Node>, Error> {
    let refuse = |problem: String| {
        Error::usage(format!("--personalize {}:{community}: {problem}", folder.display()))
    };
    let summary = read_summary(folder).filter(|summary| summary["command"] == "communities");
    let summary =
        summary.ok_or_else(|| refuse("that is not a folder that `communities` wrote".into()))?;
    if summary["definition"]["pattern"] != pattern.name() {
        return Err(refuse(format!(
            "its nodes are of the pattern {}, and this network's of {pattern}",
            summary["definition"]["pattern"]
        )));
    }
    let path = TableFormat::ALL
        .iter()
        .map(|format| folder.join(format.file_name("members")))
        .find(|path| path.exists())
        .unwrap_or(folder.join("members.csv"));
    let rows = open_regular(&path)
        .and_then(|file| read_counts(&path, file, ["community", "node"]))
        .map_err(Error::at(&path))?;
    let members = rows
        .iter()
        .filter(|row| community.parse() == Ok(row[0]) && row[1] < pattern.catalogue().size() as u64)
        .map(|row| row[1] as Node);
    Some(members.collect::<Vec<_>>())
        .filter(|members| !members.is_empty())
        .ok_or_else(|| refuse("there is no such community".into()))
}

options! {
    /// The options of [`rank`].
    pub struct RankOptions with definition: DefinitionOptions, matrix: MatrixOptions {}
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
    pub(crate) fn all(traps: &[internal::Trap], pattern: Pattern) -> Vec<Self> {
        let describe = |trap: &internal::Trap| Self {
            matrix: trap.matrix_name().into(),
            patterns: trap.nodes.iter().map(|&node| pattern.catalogue().text(node)).collect(),
            nodes: trap.nodes.clone(),
            links: trap.links,
        };
        traps.iter().map(describe).collect()
    }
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

/// PageRank, CheiRank, hubs and authorities, in the table `ranks`. The input may be a network folder.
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
    let matrix = options.matrix.checked()?;
    input.run(|| {
        let counted = Counted::new(input, &options.definition, false)?;
        require_links(&counted.network)?;
        let surfer = matrix.surfer(counted.network.definition.pattern)?;
        let graph = Graph::new(&counted.network, &surfer.favourites);
        let rankings = Arc::new(graph.rankings(&surfer, &input.progress)?);
        let options =
            RankOptions { definition: DefinitionOptions::of(&counted.network.definition), matrix };
        Ok(draft(&counted.network, &graph, &rankings, &surfer).finish(
            "rank",
            options_json(input, &options),
            &counted.reading,
        ))
    })
}

pub(super) fn draft(
    network: &Arc<Network>,
    _graph: &Graph,
    rankings: &Arc<Rankings>,
    _surfer: &Surfer,
) -> Draft<RankSummary> {
    let standings = rankings.standings(network);
    let mut draft = Draft::new(RankSummary {
        definition: Definition::of(&network.definition),
        traps: Trap::all(&rankings.traps, network.definition.pattern),
        pagerank_slope: standings.pagerank_slope,
        cheirank_slope: standings.cheirank_slope,
        unseen_pagerank: standings.unseen_pagerank,
        unseen_cheirank: standings.unseen_cheirank,
    });
    draft.present(results::rank::present(network, rankings, &standings));
    draft
}
