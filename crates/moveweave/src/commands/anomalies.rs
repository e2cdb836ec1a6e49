use std::sync::Arc;

use moveweave_network::anomalies::Anomalies;
use moveweave_network::{Graph, Network, Spectrum};
use moveweave_report::{results, sections};
use moveweave_rules::GameStore;
use serde::Serialize;

use super::network::{Counted, require_links};
use super::spectrum::memory_limit;
use crate::output::{Draft, options_json};
use crate::{
    Definition, DefinitionOptions, Error, ErrorKind, Input, MatrixOptions, Outcome, Progress,
};

options! {
    /// The options of [`anomalies`].
    pub struct AnomaliesOptions with definition: DefinitionOptions, matrix: MatrixOptions {
        /// Trace this many leading eigenvectors of G and of G* back to games; 0 for none
        #[flag(short = 'k', value_name = "N")]
        count: usize = 20,
    }
}

/// How many games stand out.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct AnomaliesSummary {
    /// The network that the games were judged by.
    pub definition: Definition,
    /// The games with a link, which are those that can be judged.
    pub games: usize,
    /// Those with a score of 5 or more.
    pub suspects: usize,
    /// The games on whose links a trap or an eigenvector rests.
    pub traced_games: usize,
}

/// Ranks games by how unlikely their links are under all the others, in the table `anomalies`. The
/// table `traced` has the links on which traps and eigenvectors rest.
///
/// ```
/// # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).unwrap();
/// let games = moveweave::Input::new(["samples/stockfish.pgn.gz"]);
/// let judged = moveweave::anomalies(&games, &Default::default())?;
/// judged.table("anomalies").unwrap().write_csv(std::io::sink())?;
/// assert_eq!(judged.summary.games as u64, judged.input.selected);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn anomalies(
    input: &Input,
    options: &AnomaliesOptions,
) -> Result<Outcome<AnomaliesSummary>, Error> {
    let matrix = options.matrix.checked()?;
    input.run(|| {
        let loaded = input.load()?;
        let Counted { network, reading, .. } =
            Counted::from_loaded(input, &options.definition, &loaded)?;
        require_links(&network)?;
        let surfer = matrix.surfer(network.definition.pattern)?;
        let graph = Graph::new(&network, &surfer.favourites);
        let (mut spectra, mut warnings) = (Vec::new(), Vec::new());
        for dual in [false, true] {
            match graph
                .spectrum(
                    &surfer,
                    dual,
                    options.count.max(1),
                    100,
                    memory_limit(None),
                    &input.progress,
                )
                .map_err(Error::from)
            {
                Ok(spectrum) => spectra.push(spectrum),
                Err(error) if error.kind() == ErrorKind::Numerical => {
                    warnings.push(results::anomalies::untraced_warning(error))
                }
                Err(error) => return Err(error),
            }
        }
        let judged = Judged::new(
            &network,
            &loaded.store,
            &spectra.iter().collect::<Vec<_>>(),
            &input.progress,
        )?;
        let mut draft = judged.draft();
        draft.warnings = warnings;
        let options =
            options.clone().definition(DefinitionOptions::of(&network.definition)).matrix(matrix);
        Ok(draft.finish("anomalies", options_json(input, &options), &reading))
    })
}

pub(super) struct Judged {
    network: Arc<Network>,
    store: Arc<GameStore>,
    anomalies: Arc<Anomalies>,
}

impl Judged {
    pub fn new(
        network: &Arc<Network>,
        store: &Arc<GameStore>,
        spectra: &[&Spectrum],
        progress: &Progress,
    ) -> Result<Self, Error> {
        let anomalies = Arc::new(Anomalies::find(network, store, spectra, progress)?);
        Ok(Self { network: network.clone(), store: store.clone(), anomalies })
    }

    pub fn section(&self) -> moveweave_report::Section {
        sections::anomalies::section(&self.store, &self.anomalies)
    }

    pub fn draft(&self) -> Draft<AnomaliesSummary> {
        let definition = &self.network.definition;
        let mut draft = Draft::new(AnomaliesSummary {
            definition: Definition::of(definition),
            games: self.anomalies.verdicts.len(),
            suspects: self.anomalies.suspects(),
            traced_games: self.anomalies.traced_games(),
        });
        draft.present(results::anomalies::present(
            definition.pattern,
            &self.store,
            &self.anomalies,
        ));
        draft
    }
}
