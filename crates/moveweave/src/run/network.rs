use std::sync::Arc;

use moveweave_database::MoveNetwork;
use moveweave_network as counted;
use moveweave_report::results::{self, graphml, per_move};
use moveweave_rules::Kind;
use serde::{Deserialize, Serialize};

use super::player_errors::{Figures, named, player_errors};
use crate::command::{About, Command, Takes};
use crate::input::{InputNetwork, KeepGames, KeptNetwork, SOURCES};
use crate::output::{Destinations, Draft, Invocation};
use crate::{
    DefinitionOptions, Error, Input, MovesBy, NetworkOptions, Outcome, Pattern, Phase, Slope,
};

pub(super) const COMMAND: Command<NetworkOptions, NetworkSummary> = Command {
    about: About {
        name: "network",
        help: "Count patterns and the links between them",
        example: "kgs/ --pattern atari --phase first:50 -o opening",
        takes: Takes::Games,
    },
    run: network,
};

/// Counts patterns and links. Its tables are `nodes` and `links`.
///
/// ```
/// let games = moveweave::Input::go_games(19, &[["Q16", "D4", "R14"]])?;
/// let network = moveweave::network(&games, &Default::default())?;
/// assert_eq!(network.summary.links, 1); // from Q16 to R14
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn network(input: &Input, options: &NetworkOptions) -> Result<Outcome<NetworkSummary>, Error> {
    // A place where no file may go is refused before the work, not after it.
    if let Some(path) = &options.graph {
        Destinations::of(input, options).file(path)?;
    }
    let keep_games = if options.errors.are_wanted()? || options.per_move {
        KeepGames::Yes
    } else {
        KeepGames::No
    };
    input.run(|| outcome(input, options, input.count_network(&options.definition, keep_games)?))
}

pub(crate) fn outcome(
    input: &Input,
    options: &NetworkOptions,
    InputNetwork { network, reading, .. }: InputNetwork,
) -> Result<Outcome<NetworkSummary>, Error> {
    let mut draft = draft(&network);
    if let Some(store) = network.store() {
        let errors = player_errors(input, &options.errors, store, figures(&network), |half| {
            Ok(figures(&half.passing_network(network.definition(), &input.progress)?))
        })?;
        draft.presentation.append(errors.presentation());
        errors.fill("frequency_slope", &mut draft.summary.frequency_slope);
        errors.fill("in_links_slope", &mut draft.summary.in_links_slope);
        errors.fill("out_links_slope", &mut draft.summary.out_links_slope);
    }
    if let Some(path) = &options.graph {
        let target = Destinations::of(input, options).file(path)?;
        draft.named_file(path, target, |out| {
            graphml::write(out, network.counts(), options.min_links)
        })?;
    }

    let files = reading.tallies.iter().flat_map(|tally| &tally.inputs);
    let kept = KeptNetwork {
        network: network.clone(),
        input: reading.summary.clone(),
        drops_repeats: !input.keep_repeats,
        files_read: files.filter(|file| file.games > 0 && file.is_on_disk()).cloned().collect(),
        files_of_parts: Vec::new(),
    };
    make_readable_again(&mut draft, kept);
    if let Some(store) = network.store().filter(|_| options.per_move) {
        draft.presentation.table(per_move::table(store.clone(), network.definition().clone()));
    }

    let options = options.clone().definition(DefinitionOptions::of(network.definition()));
    Ok(draft.finish(Invocation::new("network", input, &options), &reading))
}

fn figures(network: &MoveNetwork) -> Figures {
    let distributions = network.distributions();
    let slope = |fit: Option<Slope>| fit.map(|fit| fit.slope);
    named([
        ("frequency_slope", slope(distributions.frequency_slope)),
        ("in_links_slope", slope(distributions.in_slope)),
        ("out_links_slope", slope(distributions.out_slope)),
    ])
}

/// Everything but the links, which a report leaves out.
pub(super) fn draft(network: &MoveNetwork) -> Draft<NetworkSummary> {
    let counts = network.counts();
    let distributions = network.distributions();
    let summary = NetworkSummary {
        games: counts.games,
        nodes: counts.counts.len() as u64,
        nodes_seen: distributions.seen.len() as u64,
        links: counts.links.total(),
        distinct_links: counts.links.distinct() as u64,
        definition: Definition::of(&counts.definition),
        frequency_slope: distributions.frequency_slope,
        in_links_slope: distributions.in_slope,
        out_links_slope: distributions.out_slope,
    };
    Draft::new(summary, results::network::present(counts, &distributions))
}

/// Adds what lets the result, or its folder, be the input of another command.
pub(super) fn make_readable_again(draft: &mut Draft<NetworkSummary>, kept: KeptNetwork) {
    let kept = Arc::new(kept);
    draft.presentation.table(results::network::links_table(kept.network.counts().clone()));
    draft.contents.network = Some(kept.clone());
    draft.file(SOURCES, move |out| Ok(serde_json::to_writer_pretty(out, &kept.sources())?));
}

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
    pub(crate) fn of(definition: &counted::Definition) -> Self {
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
    pub(crate) fn counted(self) -> Option<counted::Definition> {
        let Self { game, size, pattern, distance, phase, moves_by, shuffle } = self;
        let kind = Kind::from_parts(&game, size)?;
        let definition = counted::Definition { kind, pattern, distance, phase, moves_by, shuffle };
        Pattern::for_kind(kind).contains(&pattern).then_some(definition)
    }
}
