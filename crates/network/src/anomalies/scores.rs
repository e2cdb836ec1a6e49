//! Computes an anomaly score for each game from the surprises of its links.

use moveweave_progress::{Cancelled, Progress};
use moveweave_store::{GameId, Selection};
use rayon::prelude::*;

use super::{LinkProbabilityModel, LinkSurprise};
use crate::{GameNodesAndLinks, Network};

/// The lowest anomaly score at which a game is reported as suspect.
pub const SUSPECT: f64 = 5.0;
/// The lowest rarity or disorder that is named as a reason for a game's score.
const NOTABLE: f64 = 3.0;
/// The number of moves in a stage. A link is compared only with links of the same stage.
const STAGE_MOVES: usize = 10;
const STAGES: usize = 40;
const FITTING_ROUNDS: usize = 20;

/// A measure of how unusual a game's links are among those of all the other games.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct AnomalyScore {
    pub game: GameId,
    pub links: usize,
    /// The larger of `rarity` and `disorder`.
    pub score: f64,
    /// The rarity of the game's patterns, in standard deviations among games of its length.
    pub rarity: f64,
    /// A measure of how poorly each move follows from its link's source, on the scale of `rarity`.
    pub disorder: f64,
    /// The mean surprise of the game's links, in bits.
    pub bits_a_link: f64,
}

impl AnomalyScore {
    pub fn has_rare_moves(&self) -> bool {
        self.rarity >= NOTABLE
    }

    pub fn has_unusual_order(&self) -> bool {
        self.disorder >= NOTABLE
    }
}

/// Returns the scores of all games that have a link, highest first.
pub(super) fn of_all_games(
    network: &Network,
    selection: &Selection,
    progress: &Progress,
) -> Result<Vec<AnomalyScore>, Cancelled> {
    let totals = network.totals();
    let model = LinkProbabilityModel::for_many_games(network, &totals);

    progress.step("scoring games", 0, None)?;
    let games = selection.ids().par_iter().map_init(GameNodesAndLinks::default, |trace, &game| {
        progress.check()?;
        trace.trace_stored(&network.definition, selection, game);
        Ok(GameSurpriseByStage::new(game, trace.nodes.len(), model.surprises(trace)))
    });
    let mut games: Vec<_> = games.collect::<Result<_, Cancelled>>()?;
    games.retain(|game| game.total().links > 0.0);

    let usual = usual_by_stage(&games);
    let rarities = standard_scores(&games, &usual, |sums| sums.rarity);
    let disorders = standard_scores(&games, &usual, |sums| sums.disorder);

    let mut scores = Vec::with_capacity(games.len());
    for ((game, rarity), disorder) in games.iter().zip(rarities).zip(disorders) {
        let total = game.total();
        scores.push(AnomalyScore {
            game: game.game,
            links: total.links as usize,
            score: rarity.max(disorder),
            rarity,
            disorder,
            bits_a_link: (total.rarity + total.disorder) / total.links,
        });
    }
    scores.sort_by(|a, b| b.score.total_cmp(&a.score));
    Ok(scores)
}

#[derive(Clone, Copy, Default)]
struct SurpriseSums {
    links: f64,
    rarity: f64,
    disorder: f64,
}

impl SurpriseSums {
    fn add(&mut self, stage: &GameStageSurpriseSums) {
        self.links += f64::from(stage.links);
        self.rarity += f64::from(stage.rarity);
        self.disorder += f64::from(stage.disorder);
    }
}

/// [`SurpriseSums`] in single precision, which saves memory for every stage of every game.
#[derive(Clone, Copy, Default)]
struct GameStageSurpriseSums {
    links: f32,
    rarity: f32,
    disorder: f32,
}

struct GameSurpriseByStage {
    game: GameId,
    stages: Box<[GameStageSurpriseSums]>,
}

impl GameSurpriseByStage {
    fn new(game: GameId, moves: usize, surprises: Vec<LinkSurprise>) -> Self {
        let mut stages = vec![GameStageSurpriseSums::default(); stage_of(moves) + 1];
        for surprise in surprises {
            let stage = &mut stages[stage_of(surprise.index as usize)];
            stage.links += 1.0;
            stage.rarity += surprise.rarity as f32;
            stage.disorder += surprise.disorder as f32;
        }
        Self { game, stages: stages.into() }
    }

    fn total(&self) -> SurpriseSums {
        let mut total = SurpriseSums::default();
        for stage in &self.stages {
            total.add(stage);
        }
        total
    }

    /// Returns how far `measure` lies above its mean at the stages of this game's links.
    fn excess(
        &self,
        usual: &[SurpriseSums; STAGES],
        measure: fn(&SurpriseSums) -> f64,
    ) -> ExcessSurprise {
        let stages = self.stages.iter().zip(usual);
        let expected: f64 =
            stages.map(|(own, all)| f64::from(own.links) * measure(all) / all.links.max(1.0)).sum();

        let total = self.total();
        ExcessSurprise { links: total.links, mean: (measure(&total) - expected) / total.links }
    }
}

fn stage_of(index: usize) -> usize {
    (index / STAGE_MOVES).min(STAGES - 1)
}

fn usual_by_stage(games: &[GameSurpriseByStage]) -> [SurpriseSums; STAGES] {
    let mut usual = [SurpriseSums::default(); STAGES];
    for game in games {
        for (all, own) in usual.iter_mut().zip(&game.stages) {
            all.add(own);
        }
    }
    usual
}

/// A game's surprise beyond the usual, in bits per link.
struct ExcessSurprise {
    links: f64,
    mean: f64,
}

/// Returns each game's excess of `measure`, in standard deviations for its number of links.
fn standard_scores(
    games: &[GameSurpriseByStage],
    usual: &[SurpriseSums; STAGES],
    measure: fn(&SurpriseSums) -> f64,
) -> Vec<f64> {
    let excesses: Vec<_> = games.iter().map(|game| game.excess(usual, measure)).collect();
    let variance = SurpriseVarianceModel::fit(&excesses);
    excesses.iter().map(|excess| excess.mean / variance.at(excess.links).sqrt()).collect()
}

/// A model of the variance of excess surprise: real differences between games, plus chance.
struct SurpriseVarianceModel {
    between_games: f64,
    of_one_link: f64,
}

impl SurpriseVarianceModel {
    /// The smallest variance, which keeps the scale above 0 when all games are alike.
    const LEAST: f64 = 1e-12;

    fn at(&self, links: f64) -> f64 {
        self.between_games + self.of_one_link / links
    }

    fn fit(games: &[ExcessSurprise]) -> Self {
        let squares: f64 = games.iter().map(|game| game.mean * game.mean).sum();
        let start = squares / games.len() as f64;

        let mut variance =
            Self { between_games: start.max(Self::LEAST), of_one_link: 10.0 * start };
        for _ in 0..FITTING_ROUNDS {
            variance = variance.refitted(games);
        }
        variance
    }

    /// Fits the squared excess (y) to one over the number of links (x) by weighted least squares.
    ///
    /// Excesses are capped at three deviations, so that fake games do not widen the scale.
    fn refitted(&self, games: &[ExcessSurprise]) -> Self {
        let [mut n, mut x, mut xx, mut y, mut xy] = [0.0f64; 5];
        for game in games {
            let variance = self.at(game.links);
            let weight = variance.powi(-2);
            let inverse_links = game.links.recip();
            let square = (game.mean * game.mean).min(9.0 * variance);
            n += weight;
            x += weight * inverse_links;
            xx += weight * (inverse_links * inverse_links);
            y += weight * square;
            xy += weight * (inverse_links * square);
        }

        let slope = (n * xy - x * y) / (n * xx - x * x);
        let slope = if slope.is_finite() { slope } else { 0.0 };

        // Neither part of a variance can be negative.
        let of_one_link = slope.min(y / x).max(0.0);
        let between_games = ((y - of_one_link * x) / n).max(Self::LEAST);
        Self { between_games, of_one_link }
    }
}
