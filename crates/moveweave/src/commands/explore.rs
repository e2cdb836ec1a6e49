use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use moveweave_database::{AnalysisError, Games};
use moveweave_explorer::Setup;

use super::tree::no_lines;
use crate::options::require;
use crate::output::Reading;
use crate::{DefinitionOptions, Error, ErrorKind, Input, MatrixOptions, PlayerOptions, Progress};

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
        let kind = loaded.store.kind();
        let definition = options.definition.resolve(kind, input.seed)?;
        let mut warnings = Reading::of_analysis(&loaded.tally).warnings;
        warnings.extend(options.own.pooled_names(&loaded.store));
        let mut reference = None;
        if !options.own.reference.is_empty() {
            let loaded = input.elsewhere(&options.own.reference).of_kind(kind).load()?;
            warnings.extend(Reading::of_analysis(&loaded.tally).warnings);
            reference = Some(Games::new(Arc::unwrap_or_clone(loaded.store)));
        }
        let setup = Setup {
            games: Games::new(Arc::unwrap_or_clone(loaded.store)),
            surfer: options.matrix.surfer(definition.pattern)?,
            definition,
            eigenpairs: options.count,
            seed: input.seed,
            player: options.own.player.clone(),
            reference,
        };
        let prepared =
            moveweave_explorer::Explorer::prepare(setup, &input.progress).map_err(failed)?;
        warnings.extend(prepared.warnings);
        Ok(Explorer {
            url,
            warnings,
            contents: Arc::new(prepared.explorer),
            listener,
            progress: input.progress.clone(),
        })
    })
}

fn failed(error: AnalysisError) -> Error {
    match error {
        AnalysisError::Solve(error) => error.into(),
        AnalysisError::NoLines(left_out) => no_lines(left_out),
        AnalysisError::NoLinks => Error::input(error.to_string()),
        AnalysisError::Partition(_) => Error::new(ErrorKind::Numerical, error.to_string()),
    }
}
