//! Reads a table of links in place of games, as the network of any graph.

use std::sync::Arc;

use moveweave_analysis::NetworkAnalyses;
use moveweave_formats::parse::table::links::LinkRows;
use moveweave_formats::sources::LinkTableReader;
use moveweave_network::{Network, NodeLabels};
use moveweave_report::features::network::stored_network_headline;
use moveweave_report::features::reading::ReadingReport;

use super::{Input, LoadedNetwork};
use crate::error::require;
use crate::memory_input::{MemoryInput, PathOrMemory};
use crate::options::refuse_ignored;
use crate::{DefinitionOptions, Error};

const SITUATION: &str = "on a table of links, which has no games";

impl Input {
    pub(crate) fn network_of_links(
        &self,
        options: &DefinitionOptions,
    ) -> Result<LoadedNetwork, Error> {
        require(!self.is_empty(), "no input was given")?;
        require(self.sequences.is_none(), "give `sequences` or `links`, not both")?;
        refuse_ignored(self, &["where", "sample", "moves_column", "aliases"], SITUATION)?;
        refuse_ignored(
            options,
            &["pattern", "distance", "phase", "moves_by", "shuffle"],
            SITUATION,
        )?;

        let (charset, progress) = (self.named_charset()?, &self.progress);
        let mut reader = LinkTableReader { rows: LinkRows::default(), charset, progress };
        for item in self.items() {
            match item {
                PathOrMemory::Path(path) => reader.read_path(path)?,
                PathOrMemory::Memory(MemoryInput::File { name, bytes }) => {
                    reader.read_bytes(name, bytes.clone())?;
                }
                PathOrMemory::Memory(_) => {
                    return Err(Error::usage("`links` reads tables, not games or networks"));
                }
            }
        }
        let LinkRows { labels: in_input_order, mut links, files, without_weights, .. } =
            reader.rows;
        if links.is_empty() {
            return Err(Error::input(format!("no link in {}", self.names())));
        }

        let labels = NodeLabels::new(in_input_order.iter().map(String::as_str));
        let nodes = Vec::from_iter(in_input_order.iter().filter_map(|label| labels.node(label)));
        for (source, target, _) in &mut links {
            (*source, *target) = (nodes[*source as usize], nodes[*target as usize]);
        }
        let network = Network::of_links(labels, links);

        let mut reading =
            ReadingReport { headline: stored_network_headline(&network), ..Default::default() };
        reading.summary.files = files;
        reading.warnings.extend(without_weights.map(|file| {
            format!("{file} has no column 'count' or 'weight', so each of its rows counts once")
        }));
        Ok(LoadedNetwork {
            network: Arc::new(NetworkAnalyses::new(network, None)),
            reading,
            missing_mover: None,
        })
    }
}
