use std::collections::HashSet;
use std::path::PathBuf;

use moveweave_network::priors::{Accuracy, Positions, Predictors, Strengths};
use moveweave_network::{Definition, Graph, Node, count_store};
use moveweave_numerics::random::generator;
use moveweave_report::Grid;
use moveweave_report::words::{count, number};
use moveweave_rules::go::Symmetry;
use moveweave_rules::{GameStore, Kind, Move};
use moveweave_table::Table;
use rand::seq::SliceRandom;
use serde::Serialize;

use super::communities::partition;
use super::network::node_columns;
use crate::options::require;
use crate::output::{Draft, Reading, options_json};
use crate::{DefinitionOptions, Error, Input, Outcome, Pattern};

options! {
    /// The options of [`priors`].
    pub struct PriorsOptions {
        /// Predict the moves of these games; by default a tenth of INPUT, held out
        #[flag(value_name = "INPUT", num_args = 1..)]
        test: Vec<PathBuf>,
        /// The patterns of the table
        #[flag(value_parser = choices!(Pattern))]
        pattern: Pattern = Pattern::Diamond,
        /// Train on about this many positions at most, drawn at random
        #[flag(value_name = "N")]
        positions: u64 = 4_000_000,
    }
}

/// How well a model predicts moves among all legal points. Passes are left out.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Prediction {
    /// The share of moves that were its first choice.
    pub top1: f64,
    /// The share that were among its first five.
    pub top5: f64,
    /// The mean log of the chance that it gave the move, in nats.
    pub log_likelihood: f64,
}

/// How well the moves of unseen games were predicted.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PriorsSummary {
    /// With every feature.
    #[serde(flatten)]
    pub with_network: Prediction,
    /// Without links and communities.
    pub without_network: Prediction,
    /// By the table's strengths alone.
    pub strengths_alone: Prediction,
    /// The standard error of the network's gain in `top1`, taking games as independent.
    pub top1_gain_error: Option<f64>,
    /// The games trained on.
    pub training_games: usize,
    /// The positions drawn from them.
    pub training_positions: u64,
    /// The games predicted.
    pub test_games: usize,
    /// Their moves.
    pub test_positions: u64,
    /// Training games that were dropped for having a test game's moves.
    pub overlap_dropped: usize,
}

/// The network whose communities are features is counted from at most this many training games.
const COMMUNITY_GAMES: usize = 3000;

/// Go move priors, in the table `priors`, and how well they and the network predict unseen games.
///
/// ```
/// # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).unwrap();
/// let games = moveweave::Input::new(["samples/gnugo.tar.gz"]);
/// let options = moveweave::PriorsOptions::default().positions(5_000u64);
/// let guesses = moveweave::priors(&games, &options)?.summary.with_network;
/// assert!(guesses.top5 > guesses.top1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn priors(input: &Input, options: &PriorsOptions) -> Result<Outcome<PriorsSummary>, Error> {
    require(options.positions >= 1000, "--positions must be at least 1000")?;
    input.run(|| {
        let loaded = input.load()?;
        let (store, kind, progress) = (&*loaded.store, loaded.store.kind(), &input.progress);
        if !matches!(kind, Kind::Go { size: 4.. }) {
            return Err(Error::input(format!("priors are for Go on boards from 4x4, and these games are {kind}")));
        }
        DefinitionOptions::default().pattern(options.pattern).resolve(kind, 0)?;
        let (mut training, mut reading) = (store.all(), Reading::of_analysis(&loaded.tally));
        training.shuffle(&mut generator(input.seed, 0));
        let other = (!options.test.is_empty()).then(|| input.elsewhere(&options.test).of_kind(kind).load()).transpose()?;
        let (test_store, test) = match &other {
            Some(other) => (&*other.store, other.store.all()),
            None => (store, training.split_off(training.len() - training.len().div_ceil(10))),
        };
        reading = other.iter().fold(reading, |reading, other| reading.with_side_input(Reading::of_analysis(&other.tally)));
        let (unseen, before): (HashSet<_>, _) = (test.iter().map(|&game| folded(test_store, game)).collect(), training.len());
        training.retain(|&game| !unseen.contains(&folded(store, game)));
        let (seen, unseen) = (Positions::new(store, &training, options.positions, input.seed), Positions::new(test_store, &test, u64::MAX, 0));
        if seen.available == 0 || unseen.available == 0 {
            return Err(Error::input("priors need moves to train on, and moves of other games to test on; give more games"));
        }
        let strengths = Strengths::fit(options.pattern, &seen, progress)?;
        let predictors = Predictors::train(&seen, communities(input, store, &training[..training.len().min(COMMUNITY_GAMES)])?, progress)?;
        let games = predictors.test(&unseen, options.pattern, &strengths, progress)?;
        let [with_network, without_network, strengths_alone] = [0, 1, 2].map(|model| prediction(&games, model));
        let gain = with_network.top1 - without_network.top1;
        let scatter: f64 = games.iter().map(|[with, without, _]| (with.top1 - without.top1 - gain * with.positions as f64).powi(2)).sum();
        let summary = PriorsSummary {
            with_network,
            without_network,
            strengths_alone,
            top1_gain_error: (games.len() > 1).then(|| scatter.sqrt() / unseen.available as f64),
            training_games: training.len(),
            training_positions: strengths.played.iter().sum(),
            test_games: test.len(),
            test_positions: unseen.available,
            overlap_dropped: before - training.len(),
        };
        Ok(draft(summary, options.pattern, strengths).finish("priors", options_json(input, options), &reading))
    })
}

/// A game's moves, the same in any orientation.
fn folded(store: &GameStore, game: u32) -> Vec<Move> {
    let (moves, size) = (store.play(game).moves, store.kind().size().unwrap_or(19));
    let symmetry = Symmetry::fold(moves, size);
    moves.iter().map(|&mv| symmetry.apply(mv, size)).collect()
}

/// Each diamond node's Leiden community from 1 to 63, or 0 for the rest.
fn communities(input: &Input, store: &GameStore, games: &[u32]) -> Result<Vec<u8>, Error> {
    let network = count_store(&Definition::usual(store.kind()), store, games, &input.progress)?;
    let mut numbers = vec![0; network.counts.len()];
    let found = if network.links.distinct() > 0 {
        partition(&Graph::new(&network, &[]), false, 2.0, input.seed)?
    } else {
        Vec::new()
    };
    (1..64).zip(found).for_each(|(number, community)| {
        community.members.iter().for_each(|&node| numbers[node as usize] = number)
    });
    Ok(numbers)
}

fn prediction(games: &[[Accuracy; 3]], model: usize) -> Prediction {
    let positions = games.iter().map(|game| game[model].positions).sum::<u64>() as f64;
    let mean = |value: fn(&Accuracy) -> f64| {
        games.iter().map(|game| value(&game[model])).sum::<f64>() / positions
    };
    Prediction {
        top1: mean(|sums| sums.top1),
        top5: mean(|sums| sums.top5),
        log_likelihood: mean(|sums| sums.log_likelihood),
    }
}

fn draft(summary: PriorsSummary, pattern: Pattern, strengths: Strengths) -> Draft<PriorsSummary> {
    let mut draft = Draft::new(summary.clone());
    let [trained, tested] = [
        (summary.training_positions, summary.training_games),
        (summary.test_positions, summary.test_games),
    ]
    .map(|(moves, games)| format!("{} moves of {}", number(moves), count(games, "game")));
    draft.say(format!("Trained on {trained}, and tested on {tested}."));
    let models = [
        ("pattern strengths alone", summary.strengths_alone),
        ("with tactics and distances", summary.without_network),
        ("and with the network", summary.with_network),
    ];
    let rows = models.map(|(name, each)| {
        [
            name.into(),
            format!("{:.1}%", 100.0 * each.top1),
            format!("{:.1}%", 100.0 * each.top5),
            format!("{:.3}", each.log_likelihood),
        ]
    });
    draft.say_grid("Prediction", &Grid::new(&["model", "top 1", "top 5", "log likelihood"], rows));
    let error =
        summary.top1_gain_error.map(|error| format!(" ± {:.2}", 100.0 * error)).unwrap_or_default();
    draft.say(format!(
        "\nThe network's links and communities change top-1 accuracy by {:+.2}{error} points.",
        100.0 * (summary.with_network.top1 - summary.without_network.top1)
    ));
    draft.warnings.extend((summary.overlap_dropped > 0).then(|| {
        format!(
            "dropped {} that the test games have too",
            count(summary.overlap_dropped, "training game")
        )
    }));
    draft.table(Table::lazy("priors", move || {
        let nodes: Vec<Node> = (0..strengths.available.len() as Node)
            .filter(|&node| strengths.available[node as usize] > 0)
            .collect();
        let counts = node_columns(pattern, &nodes)
            .field("available", |&node| strengths.available[node as usize])
            .field("played", |&node| strengths.played[node as usize]);
        counts.field("strength", |&node| strengths.strength[node as usize]).done()
    }));
    draft
}
