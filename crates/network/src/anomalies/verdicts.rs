//! A score for each game, from the surprises of its links.

use moveweave_progress::{Cancelled, Progress};
use moveweave_store::{GameId, Selection};
use rayon::prelude::*;

use super::{LinkModel, Surprise};
use crate::{GameTrace, Network};

/// The score from which a game is worth a look.
pub const SUSPECT: f64 = 5.0;
/// From here on, rarity or disorder counts as a reason for a score.
const NOTABLE: f64 = 3.0;
/// Links are compared with others at the same stage of the game, in bins of this many moves.
const STAGE_MOVES: usize = 10;
const STAGES: usize = 40;
const FITTING_ROUNDS: usize = 20;

/// A game's links, judged by all the other games.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct AnomalyScore {
    pub game: GameId,
    pub links: usize,
    /// The larger of `rarity` and `disorder`.
    pub score: f64,
    /// How rare its patterns are, in standard deviations among games of its length.
    pub rarity: f64,
    /// How little each follows from the move before, likewise.
    pub disorder: f64,
    /// The mean of minus log2 of each link's chance.
    pub bits_a_link: f64,
}

impl AnomalyScore {
    pub fn is_suspect(&self) -> bool {
        self.score >= SUSPECT
    }

    pub fn has_rare_moves(&self) -> bool {
        self.rarity >= NOTABLE
    }

    pub fn has_unusual_order(&self) -> bool {
        self.disorder >= NOTABLE
    }
}

/// Every game with a link, worst first.
pub(super) fn of_all_games(
    network: &Network,
    selection: &Selection,
    progress: &Progress,
) -> Result<Vec<AnomalyScore>, Cancelled> {
    let totals = network.totals();
    let judge = LinkModel::for_many_games(network, &totals);

    progress.step("judging games", 0, None)?;
    let mut games: Vec<GameSurprise> = selection
        .ids()
        .par_iter()
        .copied()
        .map_init(GameTrace::default, |trace, game| {
            progress.check()?;
            trace.follow_stored(&network.definition, selection, game);
            Ok(GameSurprise::new(game, trace.nodes.len(), judge.surprises(trace)))
        })
        .collect::<Result<_, Cancelled>>()?;
    games.retain(|game| game.total().links > 0.0);

    let usual = usual_by_stage(&games);
    let rarities = standard_scores(&games, &usual, |sums| sums.rarity);
    let disorders = standard_scores(&games, &usual, |sums| sums.disorder);

    let mut verdicts = Vec::with_capacity(games.len());
    for ((game, rarity), disorder) in games.iter().zip(rarities).zip(disorders) {
        let total = game.total();
        verdicts.push(AnomalyScore {
            game: game.game,
            links: total.links as usize,
            score: rarity.max(disorder),
            rarity,
            disorder,
            bits_a_link: (total.rarity + total.disorder) / total.links,
        });
    }
    verdicts.sort_by(|a, b| b.score.total_cmp(&a.score));
    Ok(verdicts)
}

/// Some links, and the sums of their surprises.
#[derive(Clone, Copy, Default)]
struct Sums {
    links: f64,
    rarity: f64,
    disorder: f64,
}

impl Sums {
    fn add(&mut self, other: Self) {
        self.links += other.links;
        self.rarity += other.rarity;
        self.disorder += other.disorder;
    }
}

/// [`Sums`] at half the size, as they are kept for every stage of every game.
#[derive(Clone, Copy, Default)]
struct StageSums {
    links: f32,
    rarity: f32,
    disorder: f32,
}

impl StageSums {
    fn widened(self) -> Sums {
        Sums {
            links: self.links.into(),
            rarity: self.rarity.into(),
            disorder: self.disorder.into(),
        }
    }
}

/// One game's surprises, by stage.
struct GameSurprise {
    game: GameId,
    stages: Box<[StageSums]>,
}

impl GameSurprise {
    fn new(game: GameId, moves: usize, surprises: Vec<Surprise>) -> Self {
        let mut stages = vec![StageSums::default(); stage_of(moves) + 1];
        for surprise in surprises {
            let stage = &mut stages[stage_of(surprise.index.into())];
            stage.links += 1.0;
            stage.rarity += surprise.rarity as f32;
            stage.disorder += surprise.disorder as f32;
        }
        Self { game, stages: stages.into() }
    }

    fn total(&self) -> Sums {
        let mut total = Sums::default();
        for stage in &self.stages {
            total.add(stage.widened());
        }
        total
    }

    /// How far `measure` lies above what is usual at the stages of this game's links.
    fn excess(&self, usual: &[Sums; STAGES], measure: fn(&Sums) -> f64) -> Excess {
        let stages = self.stages.iter().zip(usual);
        let expected: f64 =
            stages.map(|(own, all)| f64::from(own.links) * measure(all) / all.links.max(1.0)).sum();

        let total = self.total();
        Excess { links: total.links, mean: (measure(&total) - expected) / total.links }
    }
}

fn stage_of(index: usize) -> usize {
    (index / STAGE_MOVES).min(STAGES - 1)
}

fn usual_by_stage(games: &[GameSurprise]) -> [Sums; STAGES] {
    let mut usual = [Sums::default(); STAGES];
    for game in games {
        for (all, own) in usual.iter_mut().zip(&game.stages) {
            all.add(own.widened());
        }
    }
    usual
}

/// A game's surprise beyond the usual, in bits a link.
struct Excess {
    links: f64,
    mean: f64,
}

/// Each game's excess of `measure`, in standard deviations for its number of links.
fn standard_scores(
    games: &[GameSurprise],
    usual: &[Sums; STAGES],
    measure: fn(&Sums) -> f64,
) -> Vec<f64> {
    let excesses: Vec<_> = games.iter().map(|game| game.excess(usual, measure)).collect();
    let variance = Variance::fit(&excesses);
    excesses.iter().map(|excess| excess.mean / variance.at(excess.links).sqrt()).collect()
}

/// The variance of an excess: games truly differ, and short ones scatter by chance too.
struct Variance {
    between_games: f64,
    of_one_link: f64,
}

impl Variance {
    /// Keeps a scale above 0 where all games are alike.
    const LEAST: f64 = 1e-12;

    fn at(&self, links: f64) -> f64 {
        self.between_games + self.of_one_link / links
    }

    fn fit(games: &[Excess]) -> Self {
        let squares: f64 = games.iter().map(|game| game.mean * game.mean).sum();
        let start = squares / games.len() as f64;

        let mut variance =
            Self { between_games: start.max(Self::LEAST), of_one_link: 10.0 * start };
        for _ in 0..FITTING_ROUNDS {
            variance = variance.refitted(games);
        }
        variance
    }

    /// The weighted least-squares line of y, the squared excess, on x, one over the links.
    ///
    /// No game counts as more than three deviations out, so that fakes do not widen the scale that
    /// exposes them.
    fn refitted(&self, games: &[Excess]) -> Self {
        let mut sums = LineSums::default();
        for game in games {
            let variance = self.at(game.links);
            let square = (game.mean * game.mean).min(9.0 * variance);
            sums.add(game.links.recip(), square, variance.powi(-2));
        }

        let LineSums { n, x, xx, y, xy } = sums;
        let slope = (n * xy - x * y) / (n * xx - x * x);
        let slope = if slope.is_finite() { slope } else { 0.0 };

        // Neither part of a variance can be negative.
        let of_one_link = slope.min(y / x).max(0.0);
        let between_games = ((y - of_one_link * x) / n).max(Self::LEAST);
        Self { between_games, of_one_link }
    }
}

/// The weighted sums from which a straight line is fitted.
#[derive(Default)]
struct LineSums {
    n: f64,
    x: f64,
    xx: f64,
    y: f64,
    xy: f64,
}

impl LineSums {
    fn add(&mut self, x: f64, y: f64, weight: f64) {
        self.n += weight;
        self.x += weight * x;
        self.xx += weight * (x * x);
        self.y += weight * y;
        self.xy += weight * (x * y);
    }
}
