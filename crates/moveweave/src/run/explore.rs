use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use moveweave_explorer::{Prepared, Setup};

use crate::input::{Loaded, Reviewer};
use crate::options::require;
use crate::{Error, ErrorKind, ExploreOptions, Input, Progress};

/// Prepares a local, read-only web page for browsing the games.
pub fn explore(input: &Input, options: &ExploreOptions) -> Result<Explorer, Error> {
    let matrix_options = options.matrix.checked()?;
    require((1..=2000).contains(&options.count), "-k must be from 1 to 2,000")?;
    // The port is taken first, so that a busy one does not surface after the long part.
    let listener = listen(options.port)?;
    let url = format!("http://{}/", listener.local_addr()?);

    input.run(|| {
        let Loaded { games, mut reading } = input.load()?;
        let reviewer = Reviewer::new(input, &options.own, &games)?;
        let definition = input.definition(&options.definition, games.kind())?;
        let surfer = matrix_options.surfer(definition.pattern)?;
        let reference = reviewer.reference(games.store())?;
        reading.add_second_input(reference.reading);

        let setup = Setup {
            games,
            definition,
            surfer,
            eigenpairs: options.count,
            seed: input.seed,
            player: options.own.player.clone(),
            aliases: input.aliases_in_force()?,
            reference: reference.games,
        };
        let Prepared { explorer, warnings } =
            moveweave_explorer::Explorer::prepare(setup, &input.progress)?;
        Ok(Explorer {
            url,
            warnings: [reading.warnings, warnings].concat(),
            contents: Arc::new(explorer),
            listener,
            progress: input.progress.clone(),
        })
    })
}

fn listen(port: u16) -> Result<TcpListener, Error> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
        let message = format!("port {port} cannot be used: {error}; choose another with --port");
        Error::new(ErrorKind::Io, message)
    })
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
