use moveweave_network::{Distributions, MovesBy, Network, Pattern, Phase};
use moveweave_numerics::Slope;
use moveweave_rules::GameKind;
use serde::{Deserialize, Serialize};

/// The size and shape of a network.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NetworkSummary {
    /// The games counted.
    pub games: u64,
    /// The size of the catalogue.
    pub nodes: u64,
    /// The nodes with a count or a link.
    pub nodes_seen: u64,
    /// The links, with their repeats.
    pub links: u64,
    /// The different links.
    pub distinct_links: u64,
    /// What was counted.
    pub definition: Definition,
    /// Of frequency against rank.
    pub frequency_slope: Option<Slope>,
    /// Of the density of a node's incoming links.
    pub in_links_slope: Option<Slope>,
    /// Of the density of a node's outgoing links.
    pub out_links_slope: Option<Slope>,
}

/// What a network counted. Networks can be merged only if this is the same.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Definition {
    /// `go` or `chess`.
    pub game: String,
    /// The side of a Go board.
    pub size: Option<u8>,
    /// What a node describes.
    pub pattern: Pattern,
    /// How near a linked move is.
    pub distance: u32,
    /// The window of each game.
    pub phase: Option<Phase>,
    /// Whose moves were kept.
    pub moves_by: Option<MovesBy>,
    /// The seed of a shuffled network.
    pub shuffle: Option<u64>,
}

impl Definition {
    #[doc(hidden)]
    pub fn of(definition: &moveweave_network::NetworkDefinition) -> Self {
        Self {
            game: definition.kind.game().into(),
            size: definition.kind.size(),
            pattern: definition.pattern,
            distance: definition.distance,
            phase: definition.phase,
            moves_by: definition.moves_by.clone(),
            shuffle: definition.shuffle,
        }
    }

    /// `None` if no network can have it.
    #[doc(hidden)]
    pub fn counted(self) -> Option<moveweave_network::NetworkDefinition> {
        let Self { game, size, pattern, distance, phase, moves_by, shuffle } = self;
        let kind = GameKind::from_parts(&game, size)?;
        let definition = moveweave_network::NetworkDefinition {
            kind,
            pattern,
            distance,
            phase,
            moves_by,
            shuffle,
        };
        Pattern::for_kind(kind).contains(&pattern).then_some(definition)
    }
}

pub fn summary(counts: &Network, distributions: &Distributions) -> NetworkSummary {
    NetworkSummary {
        games: counts.games,
        nodes: counts.counts.len() as u64,
        nodes_seen: distributions.seen.len() as u64,
        links: counts.links.total(),
        distinct_links: counts.links.distinct() as u64,
        definition: Definition::of(&counts.definition),
        frequency_slope: distributions.frequency_slope,
        in_links_slope: distributions.in_slope,
        out_links_slope: distributions.out_slope,
    }
}
