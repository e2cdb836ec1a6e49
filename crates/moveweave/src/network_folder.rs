//! Reads the result folders that `network`, `merge` and `communities` wrote.

use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use moveweave_formats::disk::holds_games;
use moveweave_formats::disk::{open_regular, read_summary};
use moveweave_formats::parse::table::links::LinkRows;
use moveweave_formats::sources::LinkTableReader;
use moveweave_formats::table::read_counts;
use moveweave_network::{LinkCounts, Network, NetworkDefinition, Node, NodeCatalogue, NodeLabels};
use moveweave_store::InputFileSummary;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::output::DraftOutcome;
use crate::summary_file::{FORMAT_VERSION, is_set, json};
use crate::{Definition, Error, InputSummary, Pattern, Progress, TableFormat};

/// The file in a network folder that lists the game files that were counted.
pub(crate) const SOURCES_FILE: &str = "sources.json";
/// The file with the label of each node, if the nodes are tokens or labels. CSV would change some.
const LABELS_FILE: &str = "labels.json";

/// A game file that a network counted, as `sources.json` records it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct NetworkSourceFile {
    pub path: String,
    pub bytes: Option<u64>,
    pub games: u64,
    pub digest: String,
}

impl NetworkSourceFile {
    pub fn of(file: &InputFileSummary) -> Self {
        let path = file.path.canonicalize().unwrap_or_else(|_| file.path.clone());
        let metadata = file.path.metadata().ok().filter(|metadata| metadata.is_file());
        Self {
            path: path.to_string_lossy().into(),
            bytes: metadata.map(|metadata| metadata.len()),
            games: file.games,
            digest: format!("{:016x}", file.digest),
        }
    }
}

/// A network folder whose tables have not been read yet.
pub(crate) struct NetworkFolder {
    pub path: PathBuf,
    pub definition: NetworkDefinition,
    summary: Value,
}

impl NetworkFolder {
    /// Opens a network folder. Returns `None` if the path is no result folder, or holds games.
    pub fn open(path: &Path) -> Result<Option<Self>, Error> {
        let Some(summary) = read_summary(path).filter(|summary| !holds_games(summary)) else {
            return Ok(None);
        };
        let mut definition = definition_in(&summary)
            .map_err(|problem| Error::input(format!("{}: {problem}", path.display())))?;
        definition.labels =
            definition.pattern.is_labelled().then(|| read_labels(path)).transpose()?;
        Ok(Some(Self { path: path.into(), definition, summary }))
    }

    pub fn input(&self) -> InputSummary {
        Deserialize::deserialize(&self.summary["input"]).unwrap_or_default()
    }

    /// Returns whether the network was counted without `--keep-repeats`; false for a merged one.
    pub fn drops_repeats(&self) -> bool {
        self.summary["options"]["keep_repeats"] == false
    }

    pub fn sources(&self) -> Result<Vec<NetworkSourceFile>, Error> {
        let path = self.path.join(SOURCES_FILE);
        if !path.exists() {
            return Err(self.lacks(SOURCES_FILE));
        }
        open_regular(&path)
            .and_then(|file| Ok(serde_json::from_reader(BufReader::new(file))?))
            .map_err(Error::at(&path))
    }

    pub fn read(&self) -> Result<Network, Error> {
        let network = match &self.definition.labels {
            Some(labels) if self.definition.pattern == Pattern::Label => self.graph_of(labels)?,
            _ => {
                let nodes = self.table("nodes", ["node", "count"])?;
                self.network_of(&nodes, self.table("links", ["source", "target", "count"])?)
            }
        };
        network.ok_or_else(|| {
            Error::input(format!(
                "{}: its tables do not agree with its summary; they were changed or cut off",
                self.path.display()
            ))
        })
    }

    /// Reads a network that was given by its links, whose weights need not be whole. Returns `None`
    /// if the table disagrees with the summary.
    fn graph_of(&self, labels: &Arc<NodeLabels>) -> Result<Option<Network>, Error> {
        let path = table_in(&self.path, "links").ok_or_else(|| self.lacks("table 'links'"))?;
        let progress = &Progress::default();
        let mut reader = LinkTableReader { rows: LinkRows::by_ids(), charset: None, progress };
        reader.read_path(&path)?;

        let ids = &reader.rows.labels;
        let node = |number: u32| node_of(ids[number as usize].parse().ok()?, labels.iter().len());
        let links = reader
            .rows
            .links
            .iter()
            .map(|&(from, to, weight)| Some((node(from)?, node(to)?, weight)));
        let network =
            links.collect::<Option<_>>().map(|links| Network::of_links(labels.clone(), links));
        Ok(network.filter(|network| self.summary["links"] == network.links.total()))
    }

    /// Builds the network from its tables, or returns `None` if they disagree with the summary.
    fn network_of(&self, nodes: &[[u64; 2]], links: Vec<[u64; 3]>) -> Option<Network> {
        let mut network = Network::empty(self.definition.clone());
        let size = network.counts.len();
        for &[id, count] in nodes {
            network.counts[node_of(id, size)? as usize] = count;
        }

        let mut total: u64 = 0;
        for &[_, _, count] in &links {
            total = total.checked_add(count).filter(|_| count > 0)?;
        }
        if self.summary["links"] != total || self.summary["nodes_seen"] != nodes.len() {
            return None;
        }

        let links = links.into_iter().map(|[source, target, count]| {
            Some((node_of(source, size)?, node_of(target, size)?, count))
        });
        network.links = LinkCounts::from_counts(size, links.collect::<Option<_>>()?);
        network.games = self.summary["games"].as_u64()?;
        Some(network)
    }

    fn table<const N: usize>(
        &self,
        name: &str,
        columns: [&str; N],
    ) -> Result<Vec<[u64; N]>, Error> {
        let path =
            table_in(&self.path, name).ok_or_else(|| self.lacks(&format!("table '{name}'")))?;
        read_table(&path, columns)
    }

    fn lacks(&self, part: &str) -> Error {
        Error::input(format!(
            "{} has no {part}; run `moveweave network` with `output` to get a complete network \
             folder",
            self.path.display()
        ))
    }
}

fn definition_in(summary: &Value) -> Result<NetworkDefinition, String> {
    let version = summary["format_version"].as_u64().unwrap_or(0);
    if version > FORMAT_VERSION {
        return Err(format!(
            "this result has format version {version}, and this moveweave reads up to version \
             {FORMAT_VERSION}; upgrade moveweave"
        ));
    }
    let command = summary["command"].as_str().unwrap_or_default();
    if !matches!(command, "network" | "merge") {
        return Err(format!(
            "this is a result of `{command}`; give games, or a folder that `network` or `merge` \
             wrote"
        ));
    }

    let stored = &summary["definition"];
    let definition = Definition::deserialize(stored).ok().and_then(Definition::counted);
    let definition = definition.ok_or("the definition in summary.json cannot be read")?;
    let known = json(&Definition::of(&definition));
    for (key, value) in stored.as_object().into_iter().flatten() {
        if known.get(key).is_none() && is_set(value) {
            return Err(format!(
                "it was counted with '{key}', which this moveweave does not know; upgrade moveweave"
            ));
        }
    }
    Ok(definition)
}

/// Returns the nodes of one community in a folder that `communities` wrote.
pub(crate) fn community_members(
    folder: &Path,
    community: &str,
    catalogue: &NodeCatalogue,
) -> Result<Vec<Node>, Error> {
    let pattern = catalogue.pattern;
    let option = format!("`personalize={}:{community}`", folder.display());
    let summary = read_summary(folder).filter(|summary| summary["command"] == "communities");
    let Some(summary) = summary else {
        return Err(Error::usage(format!(
            "{option}: that is not a folder that `communities` wrote"
        )));
    };
    let theirs = &summary["definition"]["pattern"];
    if theirs != pattern.name() {
        return Err(Error::usage(format!(
            "{option}: its nodes use the pattern {theirs}, but this network uses {pattern}"
        )));
    }

    let path = table_in(folder, "members").unwrap_or(folder.join("members.csv"));
    // Another network of labels has its own ids, so its members are found by their labels.
    let labels = pattern.is_labelled().then(|| read_labels(folder)).transpose()?;
    let theirs = NodeCatalogue { pattern, labels };
    let mut members = Vec::new();
    for [number, id] in read_table(&path, ["community", "node"])? {
        if community.parse() == Ok(number) {
            let text = node_of(id, theirs.size()).map(|node| theirs.text(node));
            members.extend(text.and_then(|text| catalogue.find(&text).ok()));
        }
    }
    if members.is_empty() {
        return Err(Error::usage(format!("{option}: there is no such community")));
    }
    Ok(members)
}

/// Adds the labels of a network's nodes to a result, if they have any.
pub(crate) fn add_labels<S: Serialize>(
    draft: &mut DraftOutcome<S>,
    definition: &NetworkDefinition,
) {
    if let Some(labels) = definition.labels.clone() {
        draft.file(LABELS_FILE, move |out| {
            Ok(serde_json::to_writer(out, &Vec::from_iter(labels.iter()))?)
        });
    }
}

fn read_labels(folder: &Path) -> Result<Arc<NodeLabels>, Error> {
    let path = folder.join(LABELS_FILE);
    let read = || {
        let stored: Vec<String> = serde_json::from_reader(BufReader::new(open_regular(&path)?))?;
        let labels = NodeLabels::new(stored.iter().map(String::as_str));
        let is_intact = labels.iter().eq(stored.iter().map(String::as_str));
        is_intact.then_some(labels).ok_or_else(|| io::Error::other("its labels were changed"))
    };
    read().map_err(Error::at(&path))
}

fn node_of(id: u64, catalogue_size: usize) -> Option<Node> {
    (id < catalogue_size as u64).then_some(id as Node)
}

/// Returns the path of a table in a result folder, whichever format the table has.
fn table_in(folder: &Path, name: &str) -> Option<PathBuf> {
    let mut paths = TableFormat::ALL.iter().map(|format| folder.join(format.file_name(name)));
    paths.find(|path| path.exists())
}

fn read_table<const N: usize>(path: &Path, columns: [&str; N]) -> Result<Vec<[u64; N]>, Error> {
    open_regular(path).and_then(|file| read_counts(path, file, columns)).map_err(Error::at(path))
}
