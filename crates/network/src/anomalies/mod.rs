//! Games that do not look real. Start at [`Anomalies::find`].

mod culprits;
mod judge;
mod verdicts;

use std::collections::BTreeMap;

use moveweave_progress::{Cancelled, Progress};
use moveweave_store::{GameId, Selection};

use crate::{Network, Spectrum};

pub use culprits::{MatrixAnomaly, TracedLink};
pub use judge::{LinkModel, Surprise};
pub use verdicts::{AnomalyScore, SUSPECT};

/// How each game stands among the others, and the links on which odd parts of a spectrum rest.
#[derive(Debug, Clone)]
pub struct Anomalies {
    /// Every game with a link, worst first.
    pub verdicts: Vec<AnomalyScore>,
    /// In the order of the games.
    pub culprits: Vec<TracedLink>,
}

impl Anomalies {
    /// `network` was counted from all of `selection`, and `spectra` are its own.
    pub fn find(
        network: &Network,
        selection: &Selection,
        spectra: &[&Spectrum],
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let verdicts = verdicts::of_all_games(network, selection, progress)?;
        let culprits = culprits::trace_back(network, selection, spectra);
        Ok(Self { verdicts, culprits })
    }

    /// The number of games that are worth a look.
    pub fn suspects(&self) -> usize {
        self.verdicts.iter().filter(|verdict| verdict.is_suspect()).count()
    }

    /// The number of games on whose links a trap or an eigenvector rests.
    pub fn traced_games(&self) -> usize {
        self.causes_by_game().len()
    }

    /// What rests on each of those games, without repeats.
    pub fn causes_by_game(&self) -> BTreeMap<GameId, Vec<MatrixAnomaly>> {
        let mut by_game = BTreeMap::<GameId, Vec<MatrixAnomaly>>::new();
        for culprit in &self.culprits {
            let causes = by_game.entry(culprit.at.game).or_default();
            if !causes.contains(&culprit.cause) {
                causes.push(culprit.cause);
            }
        }
        by_game
    }
}
