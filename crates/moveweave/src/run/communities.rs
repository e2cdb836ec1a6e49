use moveweave_analysis::{CommunitySettings, EigenpairSettings, MatrixAnalyses, NetworkAnalyses};
use moveweave_network::Node;
use moveweave_network::communities::{COMPONENTS, Community};
use moveweave_report::features::communities::{page, present};

use crate::error::require;
use crate::input::{KeepGames, LoadedNetwork};
use crate::network_folder::add_labels;
use crate::output::{DraftOutcome, RecordedCommand, provenance};
use crate::{
    CommunitiesOptions, CommunitiesSummary, DefinitionOptions, Error, Input, Method, Outcome,
};

/// Finds groups of moves, in the tables `communities`, `members` and `examples`, and on a page.
///
/// The input may be a network folder, but tactical profiles and examples need the games.
///
/// ```
/// # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).unwrap();
/// use moveweave::{CommunitiesOptions, Method};
///
/// let games = moveweave::Input::new(["samples/stockfish.pgn.gz"]);
/// let options = CommunitiesOptions::default().method(Method::Leiden);
/// assert!(moveweave::communities(&games, &options)?.summary.modularity > Some(0.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn communities(
    input: &Input,
    options: &CommunitiesOptions,
) -> Result<Outcome<CommunitiesSummary>, Error> {
    let input = &input.as_network_source(options.sequences, options.links, &options.columns)?;
    let matrix_options = options.matrix.checked()?;
    options.check()?;
    input.run(|| {
        let LoadedNetwork { network, reading, .. } =
            input.network(&options.definition, KeepGames::Yes)?;
        let definition = network.definition();
        let matrix = network.matrix(&matrix_options.surfer(&definition.catalogue())?)?;
        let communities = find(input, options, &network, &matrix)?;
        let communities = network.labelled(communities, &input.progress)?;

        let profiles = network.profiles(&input.progress)?;
        let games = network.selection().zip(profiles.as_deref());
        let mut draft = DraftOutcome::from(present(definition, &communities, games));
        add_labels(&mut draft, definition);
        let provenance = provenance("communities", input, options);
        draft.page(page(definition, &communities, games, provenance));

        let used =
            options.clone().definition(DefinitionOptions::of(definition)).matrix(matrix_options);
        Ok(draft.finish(RecordedCommand::new("communities", input, &used), &reading))
    })
}

fn find(
    input: &Input,
    options: &CommunitiesOptions,
    network: &NetworkAnalyses,
    matrix: &MatrixAnalyses,
) -> Result<Vec<Community>, Error> {
    let CommunitiesOptions { method, dual, eigenvector, epsilon, .. } = *options;
    if method == Method::Leiden {
        input.progress.step("partitioning", 0, None)?;
        return Ok(matrix.partition(dual, options.resolution, input.seed)?);
    }

    let nodes = network.counts().catalogue().size();
    require(
        eigenvector.is_none_or(|number| (1..=nodes).contains(&number)),
        "`eigenvector` must be from 1 to the number of nodes",
    )?;
    let start =
        options.start.as_deref().map(|text| start_node(text, network, matrix)).transpose()?;

    let count = eigenvector.unwrap_or(options.count.number());
    let pairs = EigenpairSettings { dual, count, components: COMPONENTS };
    let spectrum = matrix.spectrum(pairs, None, &input.progress)?;
    let plan = CommunitySettings { method, eigenvector, epsilon, start };
    Ok(matrix.communities(&spectrum, plan, &input.progress)?)
}

fn start_node(
    text: &str,
    network: &NetworkAnalyses,
    matrix: &MatrixAnalyses,
) -> Result<Node, Error> {
    let catalogue = network.counts().catalogue();
    let node = catalogue.find(text).map_err(Error::in_option("start"))?;
    require(
        matrix.graph().nodes.contains(&node),
        &format!("`start`: '{}' has no links in these games", catalogue.text(node)),
    )?;
    Ok(node)
}
