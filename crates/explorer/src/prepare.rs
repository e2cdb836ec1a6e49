//! All the slow work, done before the first request.

use std::sync::Arc;

use moveweave_database::{
    AnalysisError, CommunityPlan, Games, HistoryPlan, Matrix, MoveNetwork, OpeningTree,
    SpectrumPlan,
};
use moveweave_network::communities::{COMPONENTS, Community, Method};
use moveweave_network::{Definition, Spectrum, Surfer, occurrences};
use moveweave_numerics::SolveError;
use moveweave_numerics::eigen::available_memory;
use moveweave_openings::{LinePlan, Order};
use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::names::Aliases;

use crate::Explorer;
use crate::index::OpeningIndex;
use crate::network::NetworkViews;

/// Go games that mirror each other are one line.
const FOLDED: LinePlan = LinePlan::whole_games(true);
const LEIDEN_RESOLUTION: f64 = 1.0;

/// What an explorer is to show.
pub struct Setup {
    pub games: Arc<Games>,
    pub definition: Definition,
    pub surfer: Surfer,
    /// How many of G, and of G*.
    pub eigenpairs: usize,
    pub seed: u64,
    /// The player whose games the page shows at first.
    pub player: Option<String>,
    /// Those that the games were read with, so that any of a player's names finds them.
    pub aliases: Arc<Aliases>,
    /// Games of the same kind, whose moves are shown beside those of `games`.
    pub reference: Option<Arc<Games>>,
}

pub struct Prepared {
    pub explorer: Explorer,
    /// What had to be left out.
    pub warnings: Vec<String>,
}

impl Explorer {
    /// Fails if the reference has no game for an opening tree. Games without links are shown
    /// without a network.
    pub fn prepare(setup: Setup, progress: &Progress) -> Result<Prepared, AnalysisError> {
        let reference = setup.reference.as_deref().map(reference_index).transpose()?;
        let network = setup.games.network(&setup.definition, progress)?;
        let tree = setup.games.tree(FOLDED);
        let novelties = novelties(&tree, setup.seed, progress)?;

        let mut warnings = Vec::new();
        let views = match network.require_links() {
            Ok(()) => Some(network_views(&network, &setup, &mut warnings, progress)?),
            Err(_) => None,
        };

        progress.step("indexing openings", 0, None)?;
        let explorer = Self {
            store: setup.games.store().clone(),
            games: setup.games,
            openings: OpeningIndex::new(&tree),
            reference,
            player: setup.player,
            aliases: setup.aliases,
            novelties,
            network: views,
        };
        Ok(Prepared { explorer, warnings })
    }
}

fn reference_index(games: &Games) -> Result<OpeningIndex, AnalysisError> {
    let tree = games.tree(FOLDED);
    tree.require_lines()?;
    Ok(OpeningIndex::new(&tree))
}

/// For each game, how many moves it shares with the games before it, if it then leaves them.
fn novelties(
    tree: &OpeningTree,
    seed: u64,
    progress: &Progress,
) -> Result<Vec<Option<u32>>, Cancelled> {
    let lines = tree.lines();
    let has_dates = lines.store.iter().any(|game| game.facts().date.is_some());
    let order = if has_dates { Order::Year } else { Order::Input };

    // Only the innovations are needed, which are found whatever the depths.
    let plan = HistoryPlan { order, depth: 1, diversity_depth: 1, seed };
    let history = tree.history(&plan, progress)?;

    let mut novelties = vec![None; lines.store.len()];
    for innovation in &history.innovations {
        let game = lines.games[innovation.line as usize];
        novelties[game as usize] = Some(innovation.novelty.depth);
    }
    Ok(novelties)
}

fn network_views(
    network: &MoveNetwork,
    setup: &Setup,
    warnings: &mut Vec<String>,
    progress: &Progress,
) -> Result<NetworkViews, AnalysisError> {
    let matrix = network.matrix(&setup.surfer)?;
    let rankings = matrix.rankings(progress)?;

    // The solver takes longest, so the other slow steps run beside it.
    let (solved, (partition, occurrences)) = rayon::join(
        || [false, true].map(|dual| solve(&matrix, dual, setup.eigenpairs, progress)),
        || {
            let partition = matrix.partition(false, LEIDEN_RESOLUTION, setup.seed);
            let occurrences = occurrences(&setup.definition, setup.games.store(), progress);
            (partition, occurrences)
        },
    );
    progress.check()?;

    let mut spectra = Vec::new();
    for spectrum in solved {
        match spectrum {
            Ok(spectrum) => spectra.push(spectrum),
            Err(error) => warnings.push(format!("a spectrum is left out: {error}")),
        }
    }

    // Every linked node has a Leiden community, so those come first.
    let mut communities = partition?;
    if let Some(forward) = spectra.iter().find(|spectrum| !spectrum.dual) {
        communities.extend(communities_by_persistence(&matrix, forward, progress)?);
    }

    Ok(NetworkViews {
        communities: network.labelled(communities, progress)?,
        network: network.counts().clone(),
        totals: network.counts().totals(),
        occurrences: occurrences?,
        matrix,
        rankings,
        spectra,
    })
}

/// Both spectra are kept, so each may take half of the free memory. They are solved in turn, as
/// two solvers at once would need more.
fn solve(
    matrix: &Matrix,
    dual: bool,
    count: usize,
    progress: &Progress,
) -> Result<Arc<Spectrum>, SolveError> {
    let plan = SpectrumPlan { dual, count, components: COMPONENTS };
    let memory = available_memory().map(|free| free / 2);
    matrix.spectrum(plan, memory, progress)
}

/// The communities in the eigenvectors of a spectrum, the most persistent first.
fn communities_by_persistence(
    matrix: &Matrix,
    spectrum: &Spectrum,
    progress: &Progress,
) -> Result<Vec<Community>, SolveError> {
    let plan = CommunityPlan::by(Method::Ancestry);
    let mut communities = matrix.communities(spectrum, plan, progress)?;
    communities
        .sort_by(|a, b| b.persistence.unwrap_or(0.0).total_cmp(&a.persistence.unwrap_or(0.0)));
    Ok(communities)
}
