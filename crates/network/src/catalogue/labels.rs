//! The nodes of a network, which are either a fixed catalogue of patterns or the user's labels.

use std::fmt;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use moveweave_rules::composed_label;
use moveweave_store::Selection;

use crate::{Node, Pattern};

/// The distinct labels of a network's nodes. Whole numbers come first by value, and then the rest
/// as text, so the ids do not depend on the order of the input.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct NodeLabels {
    labels: Vec<Arc<str>>,
    nodes: HashMap<Arc<str>, Node>,
}

impl NodeLabels {
    pub fn new<'a>(labels: impl IntoIterator<Item = &'a str>) -> Arc<Self> {
        let mut labels = Vec::from_iter(HashSet::from_iter(labels));
        labels.sort_by_cached_key(|&label| (label.parse::<i64>().map_err(drop), label));
        let labels = Vec::from_iter(labels.into_iter().map(Arc::from));
        Arc::new(Self { nodes: labels.iter().cloned().zip(0..).collect(), labels })
    }

    /// Returns the tokens of some sequences.
    pub fn of_tokens(sequences: &Selection) -> Arc<Self> {
        Self::new(sequences.iter().flat_map(|sequence| sequence.tokens().iter()))
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        self.labels.iter().map(|label| &**label)
    }

    #[inline]
    pub fn node(&self, label: &str) -> Option<Node> {
        self.nodes.get(label).copied()
    }
}

/// All nodes that a network can have. Displaying a catalogue gives the name of its pattern.
#[derive(Debug, Clone)]
pub struct NodeCatalogue {
    pub pattern: Pattern,
    /// The labels, if the pattern [is labelled](Pattern::is_labelled).
    pub labels: Option<Arc<NodeLabels>>,
}

impl From<Pattern> for NodeCatalogue {
    fn from(pattern: Pattern) -> Self {
        Self { pattern, labels: pattern.is_labelled().then(Arc::default) }
    }
}

impl From<&NodeCatalogue> for Pattern {
    fn from(catalogue: &NodeCatalogue) -> Self {
        catalogue.pattern
    }
}

impl NodeCatalogue {
    pub fn size(&self) -> usize {
        self.labels.as_ref().map_or_else(|| self.pattern.catalogue().size(), |it| it.labels.len())
    }

    /// Returns a node's label, or its pattern's canonical text form.
    pub fn text(&self, node: Node) -> String {
        match &self.labels {
            Some(labels) => labels.labels[node as usize].to_string(),
            None => self.pattern.catalogue().text(node),
        }
    }

    /// Returns whether a Go move touches no enemy stone, and mostly its own stones or the edge.
    pub fn fills_own_territory(&self, node: Node) -> bool {
        self.labels.is_none() && self.pattern.catalogue().fills_own_territory(node)
    }

    /// Returns the node that `text` names. Among labels even a number is a label, and not an id.
    pub fn find(&self, text: &str) -> Result<Node, String> {
        let Some(labels) = &self.labels else { return self.pattern.catalogue().find(text) };
        labels.node(text).or_else(|| labels.node(&composed_label(text.trim()))).ok_or_else(|| {
            let example = labels.iter().next().unwrap_or_default();
            format!("'{text}' is not a node of this network; give a label such as '{example}'")
        })
    }
}

impl fmt::Display for NodeCatalogue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.pattern.fmt(f)
    }
}
