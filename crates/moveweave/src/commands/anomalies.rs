use std::collections::BTreeMap;
use std::sync::Arc;

use moveweave_network::anomalies::{Culprit, Judge, Verdict, culprits};
use moveweave_network::{Graph, Network, Spectrum};
use moveweave_report::sections::anomalies::{self as view, SUSPECT};
use moveweave_rules::GameStore;
use moveweave_table::{Columns, Table};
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
                    warnings.push(format!("eigenvectors were not traced: {error}"))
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
        draft.figures(move || judged.section().into_figures());
        draft.warnings = warnings;
        let options =
            options.clone().definition(DefinitionOptions::of(&network.definition)).matrix(matrix);
        Ok(draft.finish("anomalies", options_json(input, &options), &reading))
    })
}

pub(super) struct Judged {
    network: Arc<Network>,
    store: Arc<GameStore>,
    verdicts: Arc<Vec<Verdict>>,
    culprits: Vec<Culprit>,
}

impl Judged {
    pub fn new(
        network: &Arc<Network>,
        store: &Arc<GameStore>,
        spectra: &[&Spectrum],
        progress: &Progress,
    ) -> Result<Self, Error> {
        let verdicts = Arc::new(Judge::new(network, &network.totals()).verdicts(store, progress)?);
        let traps: Vec<_> = spectra.iter().flat_map(|spectrum| spectrum.traps.clone()).collect();
        Ok(Self {
            network: network.clone(),
            store: store.clone(),
            verdicts,
            culprits: culprits(network, store, &traps, spectra),
        })
    }

    pub fn section(&self) -> moveweave_report::Section {
        view::section(&self.store, &self.verdicts, &self.culprits)
    }

    pub fn draft(&self) -> Draft<AnomaliesSummary> {
        let mut causes = BTreeMap::<u32, Vec<String>>::new();
        for Culprit { cause, at, .. } in &self.culprits {
            let known = causes.entry(at.game).or_default();
            known.extend((!known.contains(cause)).then(|| cause.clone()));
        }
        let suspects = self.verdicts.iter().filter(|verdict| verdict.score >= SUSPECT).count();
        let mut draft = Draft::new(AnomaliesSummary {
            definition: Definition::of(&self.network.definition),
            games: self.verdicts.len(),
            suspects,
            traced_games: causes.len(),
        });
        draft.say_findings(view::findings(&self.verdicts, &self.culprits));
        draft.say_grid("Least likely", &view::worst(&self.store, &self.verdicts));
        let (store, verdicts) = (self.store.clone(), self.verdicts.clone());
        draft.table(Table::lazy("anomalies", move || {
            let reason = |verdict: &Verdict| {
                causes
                    .get(&verdict.game)
                    .into_iter()
                    .flatten()
                    .fold(view::reason(verdict).to_string(), |reason, cause| {
                        format!("{reason}; causes {cause}")
                    })
            };
            Columns::of(&verdicts)
                .field("file", |verdict| store.file(verdict.game))
                .field("game_index", |verdict| store.game(verdict.game).game_index)
                .field("score", |verdict| verdict.score)
                .field("reason", reason)
                .field("rarity", |verdict| verdict.rarity)
                .field("disorder", |verdict| verdict.disorder)
                .field("links", |verdict| verdict.links)
                .field("bits_a_link", |verdict| verdict.bits_a_link)
                .field("black", |verdict| store.players(verdict.game)[0])
                .field("white", |verdict| store.players(verdict.game)[1])
                .done()
        }));
        let text = |node| self.network.catalogue().text(node);
        let traced = Columns::of(&self.culprits)
            .field("cause", |culprit| culprit.cause.as_str())
            .field("move_number", |culprit| culprit.at.index + 1);
        let traced = traced
            .field("source", |culprit| text(culprit.link.0))
            .field("target", |culprit| text(culprit.link.1))
            .done();
        let games: Vec<_> = self.culprits.iter().map(|culprit| culprit.at.game).collect();
        draft.table(Table::ready(
            "traced",
            traced.beside(moveweave_report::results::columns::game_columns(&self.store, &games)),
        ));
        draft
    }
}
