use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use moveweave_explorer::{ExplorerConfig, ReadGames};
use moveweave_store::KeptDetail;

use super::token;
use crate::error::require;
use crate::options::DEFAULT_DEPTH;
use crate::run::opening_reviewer::OpeningReviewer;
use crate::{Error, ErrorKind, ExploreOptions, Input, Predictor, Progress};

/// Reads the games for a local, read-only web page. Analyses run when the page first asks for them.
pub fn explore(input: &Input, options: &ExploreOptions) -> Result<Explorer, Error> {
    let matrix_options = options.matrix.checked()?;
    require((1..=2000).contains(&options.count), "`count` must be from 1 to 2,000")?;
    // The port is bound first, so that a busy port is reported before the games are read.
    let listener = listen(options.port)?;
    let token = token::chosen_or_saved(options.token.as_deref())?;
    let root = if token.is_empty() { "/".into() } else { format!("/{token}/") };
    let url = format!("http://{}{root}", listener.local_addr()?);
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
        };
        Ok(Explorer {
            url,
            root,
            warnings: reading.warnings,
            contents: Arc::new(moveweave_explorer::Explorer::new(config, &input.progress)?),
            listener,
            progress: input.progress.clone(),
        })
    })
}

fn listen(port: u16) -> Result<TcpListener, Error> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
        let message = format!("port {port} cannot be used: {error}; choose another with `port`");
        Error::new(ErrorKind::Io, message)
    })
}

/// The explorer's web server, with its games loaded and its port bound.
#[non_exhaustive]
pub struct Explorer {
    /// The address to open in a browser. Whoever has this address can read the games.
    pub url: String,
    /// The warnings about the input.
    pub warnings: Vec<String>,
    contents: Arc<moveweave_explorer::Explorer>,
    /// The URL path under which everything is served.
    root: String,
    listener: TcpListener,
    progress: Progress,
}

impl Explorer {
    /// Answers requests until the input's [`Progress`] is cancelled.
    pub fn serve(self) -> Result<(), Error> {
        Ok(moveweave_explorer::serve(self.contents, self.listener, self.root, &self.progress)?)
    }
}
