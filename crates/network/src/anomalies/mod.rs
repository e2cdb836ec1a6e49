//! Finds games that do not look like real play. Start at [`GameAnomalies::find`].

mod causes;
mod scores;
mod surprise;

use std::collections::BTreeMap;

use moveweave_progress::{Cancelled, Progress};
use moveweave_store::{GameId, Selection};

use crate::{Network, Spectrum};

pub use causes::{AnomalyCausingLink, TrapOrEigenvector};
pub use scores::{AnomalyScore, SUSPECT};
pub use surprise::{LinkProbabilityModel, LinkSurprise};

/// The anomaly score of each game, and the links that cause traps or anomalous eigenvectors.
#[derive(Debug, Clone)]
pub struct GameAnomalies {
    /// The scores of all games that have a link, highest first.
    pub game_scores: Vec<AnomalyScore>,
    /// The links that cause anomalies in the spectra, in the order of their games.
    pub traced_links: Vec<AnomalyCausingLink>,
}

impl GameAnomalies {
    /// Scores the games. `network` and its `spectra` must come from all games of `selection`.
    pub fn find(
        network: &Network,
        selection: &Selection,
        spectra: &[&Spectrum],
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let game_scores = scores::of_all_games(network, selection, progress)?;
        let traced_links = causes::trace_to_games(network, selection, spectra);
        Ok(Self { game_scores, traced_links })
    }

    /// Counts the games whose score reaches [`SUSPECT`].
    pub fn suspects(&self) -> usize {
        self.game_scores.iter().filter(|game| game.score >= SUSPECT).count()
    }

    /// Counts the games whose links cause a trap or an anomalous eigenvector.
    pub fn traced_games(&self) -> usize {
        self.causes_by_game().len()
    }

    /// Returns the distinct anomalies that each game helps to cause.
    pub fn causes_by_game(&self) -> BTreeMap<GameId, Vec<TrapOrEigenvector>> {
        let mut by_game = BTreeMap::<GameId, Vec<TrapOrEigenvector>>::new();
        for link in &self.traced_links {
            let causes = by_game.entry(link.at.game).or_default();
            if !causes.contains(&link.cause) {
                causes.push(link.cause);
            }
        }
        by_game
    }
}
