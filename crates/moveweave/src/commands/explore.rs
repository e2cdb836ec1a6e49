use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use moveweave_explorer::{NetworkViews, OpeningIndex};
use moveweave_network::communities::{COMPONENTS, Profiles, Search, TOP};
use moveweave_network::{Graph, Network, occurrences, places};
use moveweave_openings::Lines;
use moveweave_rules::GameStore;

use super::communities::{Found, partition};
use super::network::Counted;
use super::spectrum::memory_limit;
use crate::options::require;
use crate::{
    DefinitionOptions, Error, ErrorKind, Input, MatrixOptions, Method, Order, PlayerOptions,
    Progress,
};

options! {
    /// The options of [`explore`].
    pub struct ExploreOptions with definition: DefinitionOptions, matrix: MatrixOptions, own: PlayerOptions {
        /// Listen on this port of 127.0.0.1; 0 takes any free one
        #[flag(value_name = "N")]
        port: u16 = 8765,
        /// Eigenpairs to show, of G and of G*
        #[flag(short = 'k', value_name = "N")]
        count: usize = 50,
    }
}

/// A server that has its games and its port, and is ready to answer.
#[non_exhaustive]
pub struct Explorer {
    /// Where to point a browser.
    pub url: String,
    /// What the user should know about the input.
    pub warnings: Vec<String>,
    contents: Arc<moveweave_explorer::Explorer>,
    listener: TcpListener,
    progress: Progress,
}

impl Explorer {
    /// Answers requests until the input's [`Progress`] is cancelled.
    pub fn serve(self) -> Result<(), Error> {
        Ok(moveweave_explorer::serve(self.contents, self.listener, &self.progress)?)
    }
}

/// Prepares a local, read-only web page for browsing the games.
pub fn explore(input: &Input, options: &ExploreOptions) -> Result<Explorer, Error> {
    options.matrix.checked()?;
    require((1..=2000).contains(&options.count), "-k must be from 1 to 2,000")?;
    // The port is taken first, so that a busy one does not surface after the long part.
    let refused = |error| {
        Error::new(
            ErrorKind::Io,
            format!("port {} cannot be used: {error}; choose another with --port", options.port),
        )
    };
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, options.port)).map_err(refused)?;
    let url = format!("http://{}/", listener.local_addr()?);
    input.run(|| {
        let loaded = input.load()?;
        options.own.find_player(&loaded.store)?;
        let Counted { network, mut reading, .. } =
            Counted::from_loaded(input, &options.definition, &loaded)?;
        reading.warnings.extend(options.own.pooled_names(&loaded.store));
        let lines = Arc::new(Lines::new(loaded.store.clone(), true));
        let reference = options.own.load_reference(input, &lines)?.map(|(reference, more)| {
            reading.warnings.extend(more.warnings);
            OpeningIndex::new(reference)
        });
        let has_dates = loaded.store.iter().any(|game| game.stored.facts.date.is_some());
        let history = lines.history(
            if has_dates { Order::Year } else { Order::Input },
            1,
            1,
            input.seed,
            &input.progress,
        )?;
        let mut novelties = vec![None; loaded.store.len()];
        history.innovations.iter().for_each(|each| {
            novelties[lines.games[each.line as usize] as usize] = Some(each.novelty.depth)
        });
        let network = (network.links.distinct() > 0)
            .then(|| network_views(input, options, network, &loaded.store, &mut reading.warnings))
            .transpose()?;
        input.progress.step("indexing openings", 0, None)?;
        let contents = moveweave_explorer::Explorer {
            store: loaded.store,
            openings: OpeningIndex::new(lines),
            reference,
            player: options.own.player.clone(),
            novelties,
            network,
        };
        Ok(Explorer {
            url,
            warnings: reading.warnings,
            contents: Arc::new(contents),
            listener,
            progress: input.progress.clone(),
        })
    })
}

fn network_views(
    input: &Input,
    options: &ExploreOptions,
    network: Arc<Network>,
    store: &Arc<GameStore>,
    warnings: &mut Vec<String>,
) -> Result<NetworkViews, Error> {
    let (definition, progress) = (&network.definition, &input.progress);
    let surfer = options.matrix.surfer(definition.pattern)?;
    let graph = Graph::new(&network, &surfer.favourites);
    let rankings = graph.rankings(&surfer, progress)?;
    let solve = |dual| {
        graph.spectrum(&surfer, dual, options.count, COMPONENTS, memory_limit(None) / 2, progress)
    };
    let (solved, (groups, occurrences)) = rayon::join(
        || [solve(false), solve(true)],
        || (partition(&graph, false, 1.0, input.seed), occurrences(definition, store, progress)),
    );
    progress.check()?;
    let spectra: Vec<_> = solved
        .into_iter()
        .filter_map(|spectrum| {
            spectrum.map_err(|error| warnings.push(format!("a spectrum is left out: {error}"))).ok()
        })
        .collect();
    let head = &places(&rankings.pagerank)[..TOP];
    let forward = spectra.iter().filter(|spectrum| !spectrum.dual);
    let mut communities: Vec<_> = forward
        .flat_map(|spectrum| {
            Search { graph: &graph, spectrum, head, eigenvector: None, epsilon: None, start: None }
                .find(Method::Ancestry)
        })
        .collect();
    communities
        .sort_by(|a, b| b.persistence.unwrap_or(0.0).total_cmp(&a.persistence.unwrap_or(0.0)));
    // Every linked node has a Leiden community, so those come first.
    communities.splice(..0, groups?);
    let communities = Found::new(
        definition,
        communities,
        Some((store.clone(), Profiles::count(definition, store, progress)?)),
    )
    .named;
    Ok(NetworkViews {
        totals: network.totals(),
        occurrences: occurrences?,
        network,
        graph,
        rankings,
        spectra,
        communities,
    })
}
