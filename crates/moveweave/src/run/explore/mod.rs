mod address;
mod token;

use std::sync::Arc;

use moveweave_explorer::{ExplorerConfig, LiveEngine, ReadGames};
use moveweave_store::KeptDetail;

use self::address::ExplorerAddress;
pub(crate) use self::address::open_in_browser;
use super::evaluator::{local_engines, start_evaluator};
use super::repertoire::read_repertoire;
use crate::error::require;
use crate::options::DEFAULT_DEPTH;
use crate::run::opening_reviewer::OpeningReviewer;
use crate::{Error, ExploreOptions, Input, Predictor, Progress};

/// Reads the games for a local, read-only web page. Analyses run when the page first asks for them.
pub fn explore(input: &Input, options: &ExploreOptions) -> Result<Explorer, Error> {
    let matrix_options = options.matrix.checked()?;
    require((1..=2000).contains(&options.count), "`count` must be from 1 to 2,000")?;
    options.engine.check()?;
    // The port is bound first, so that a busy port is reported before the games are read.
    let ExplorerAddress { listener, root, url, network_urls } = ExplorerAddress::bind(options)?;
    let predictor = options.model.as_ref().map(Predictor::open).transpose()?;

    let input = &input.for_novelties(&[])?;
    input.run_with_second(|| {
        // Filters may ask for any header, and a download has them all.
        let (games, mut reading) = input.load_with(KeptDetail::Notes)?;
        reading.warnings.extend(input.advice_to_import(&reading.read_counts[0]));
        if let Some(predictor) = predictor.as_ref().filter(|it| it.kind() != games.kind()) {
            let message = format!(
                "the model is for {}, and the games are {}",
                predictor.kind(),
                games.kind()
            );
            return Err(Error::input(message));
        }
        let reviewer = OpeningReviewer::new(input, &options.own, &games)?;
        let definition = input.definition(&options.definition, games.kind())?;
        let surfer = matrix_options.surfer(&definition.catalogue())?;
        let reference = reviewer.reference(games.selection(), &mut reading)?;
        let kind = games.kind();
        let repertoire =
            options.repertoire.as_deref().map(|it| read_repertoire(input, it, kind, &mut reading));
        let repertoire = repertoire.transpose()?;
        let evaluator = start_evaluator(input, &options.engine, kind, &local_engines)?;
        if !network_urls.is_empty() {
            let warning = "the explorer's traffic is not encrypted, so use `host` only on a \
                           network that you trust";
            reading.warnings.push(warning.into());
        }

        let read_whole_input = input.whole_input(Some(games.kind()))?.map(|whole| -> ReadGames {
            Box::new(move |progress| {
                let whole = Input { progress: progress.clone(), ..whole.clone() };
                whole.load().map(|(games, _)| games).map_err(|error| error.to_string())
            })
        });
        let config = ExplorerConfig {
            read_whole_input,
            novelty_depth: DEFAULT_DEPTH,
            games,
            definition,
            surfer,
            eigenpairs: options.count,
            seed: input.seed,
            player: options.own.player.clone(),
            aliases: input.aliases_in_force()?,
            reference,
            model: predictor.map(|predictor| predictor.model),
            repertoire,
            engine: evaluator.map(|it| LiveEngine::new(it, options.engine.nodes_for(kind))),
        };
        Ok(Explorer {
            url,
            network_urls,
            root,
            warnings: reading.warnings,
            contents: Arc::new(moveweave_explorer::Explorer::new(config, &input.progress)?),
            listener,
            progress: input.progress.clone(),
        })
    })
}

/// The explorer's web server, with its games loaded and its port bound.
#[non_exhaustive]
pub struct Explorer {
    /// The address to open in a browser. Whoever has this address can read the games.
    pub url: String,
    /// The addresses at which other devices can connect, if `host` lets them.
    pub network_urls: Vec<String>,
    /// The warnings about the input.
    pub warnings: Vec<String>,
    contents: Arc<moveweave_explorer::Explorer>,
    /// The URL path under which everything is served.
    root: String,
    listener: std::net::TcpListener,
    progress: Progress,
}

impl Explorer {
    /// Opens the explorer in the user's browser, which shows it once [`Self::serve`] runs.
    pub fn open_in_browser(&self) -> Result<(), Error> {
        open_in_browser(&self.url)
    }

    /// Answers requests until the input's [`Progress`] is cancelled.
    pub fn serve(self) -> Result<(), Error> {
        Ok(moveweave_explorer::serve(self.contents, self.listener, self.root, &self.progress)?)
    }
}
