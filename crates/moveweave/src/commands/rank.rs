use std::path::Path;
use std::sync::Arc;

use moveweave_network::{
    self as internal, Graph, Network, Node, Rankings, Surfer, falling, places,
};
use moveweave_records::disk::open_regular;
use moveweave_report::words::count;
use moveweave_report::{Grid, sections};
use moveweave_table::{Table, read_counts};
use serde::Serialize;

use super::network::{Counted, node_columns, require_links};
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
            matrix: if trap.dual { "G*" } else { "G" }.into(),
            patterns: trap.nodes.iter().map(|&node| pattern.catalogue().text(node)).collect(),
            nodes: trap.nodes.clone(),
            links: trap.links,
        };
        traps.iter().map(describe).collect()
    }

    pub(crate) fn remark(traps: &[Self], are_kept: bool) -> String {
        let Some(first) = traps.first() else { return String::new() };
        let fate = if are_kept { "kept, as asked" } else { "set aside; --keep-traps keeps them" };
        format!(
            "Found {} (nodes that link only to each other, such as {} in {}), {fate}.",
            count(traps.len(), "trap"),
            first.patterns[0],
            first.matrix
        )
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
    graph: &Graph,
    rankings: &Arc<Rankings>,
    surfer: &Surfer,
) -> Draft<RankSummary> {
    let pattern = network.definition.pattern;
    let is_seen = |&node: &Node| {
        network.counts[node as usize] > 0
            || (graph.states[node as usize] as usize) < graph.nodes.len()
    };
    let (seen, unseen): (Vec<_>, Vec<_>) =
        places(&rankings.pagerank).into_iter().partition(is_seen);
    let slope = |values| Slope::of_ranks(&falling(values), network.last_fitted_rank());
    let unseen_share =
        |values: &[f64]| unseen.iter().fold(0.0, |sum, &node| sum + values[node as usize]);
    let mut draft = Draft::new(RankSummary {
        definition: Definition::of(&network.definition),
        traps: Trap::all(&rankings.traps, pattern),
        pagerank_slope: slope(&rankings.pagerank),
        cheirank_slope: slope(&rankings.cheirank),
        unseen_pagerank: unseen_share(&rankings.pagerank),
        unseen_cheirank: unseen_share(&rankings.cheirank),
    });
    draft.say_findings(sections::rank::findings(network, rankings));
    draft.say(Trap::remark(&draft.summary.traps, surfer.keep_traps));
    let rows = seen.iter().take(10).map(|&node| {
        let values = [&rankings.pagerank, &rankings.cheirank, &rankings.hub, &rankings.authority]
            .map(|values| format!("{:.6}", values[node as usize]));
        [node.to_string(), pattern.catalogue().text(node)].into_iter().chain(values)
    });
    draft.say_grid(
        "Highest PageRank",
        &Grid::new(&["node", "pattern", "pagerank", "cheirank", "hub", "authority"], rows),
    );
    let shown = (network.clone(), rankings.clone());
    draft.figures(move || sections::rank::section(&[(&shown.0, &shown.1)]).into_figures());
    let (network, rankings) = (network.clone(), rankings.clone());
    draft.table(Table::lazy("ranks", move || {
        let columns =
            node_columns(pattern, &seen).field("count", |&node| network.counts[node as usize]);
        let values = [
            ("pagerank", &rankings.pagerank),
            ("cheirank", &rankings.cheirank),
            ("hub", &rankings.hub),
            ("authority", &rankings.authority),
        ];
        values
            .into_iter()
            .fold(columns, |columns, (name, values)| {
                columns.field(name, |&node| values[node as usize])
            })
            .done()
    }));
    draft
}
