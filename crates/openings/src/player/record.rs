//! A player's results in some games, against what was to be expected.

use foldhash::HashMap;
use moveweave_numerics::{Estimate, Shrinkage, crossing, two_sided_normal_p};
use moveweave_rules::{Color, TextPattern};
use moveweave_store::scores::{ScoredGame, ScoredGames};
use moveweave_store::{GameId, Selection};

/// Most openings hardly change a player's score, and a few change it a lot. `docs/methods.md` says
/// how well this foretells other games.
const SHRINKAGE: Shrinkage = Shrinkage { usual_weight: 400.0, rare_weight: 10.0, rare_share: 0.02 };
/// The variance of a short record is taken as if it had so many tosses of a coin too.
const TOSSES: f64 = 20.0;
const COINS_VARIANCE: f64 = 0.25;
/// Beyond any that games could show.
const LARGEST_LOG_FACTOR: f64 = 16.0;

/// One side of one game.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlayedSide {
    pub game: GameId,
    pub color: Color,
}

/// All of a player's seats, and how each finished game went.
#[derive(Debug, Clone)]
pub struct PlayerResults {
    outcomes: HashMap<PlayedSide, Option<Outcome>>,
    /// Of a game's points around what was expected.
    variance: f64,
}

#[derive(Debug, Clone, Copy)]
struct Outcome {
    points: f64,
    /// What the ratings and the colour predict. Without ratings it is a half.
    predicted: f64,
    is_rated: bool,
    /// With what the player usually gets beyond that in such games.
    expected: f64,
}

/// How some of a player's games went. Scores are points a finished game, and NaN without one.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ScoreSummary {
    pub games: usize,
    pub finished: usize,
    /// The finished games whose ratings predict something.
    pub rated: usize,
    pub score: f64,
    /// What the ratings and the colour predict.
    pub predicted: f64,
    /// With the player's usual difference from that, for the colour and with or without handicap.
    pub expected: f64,
    /// The score less the expected one, shrunk towards 0 where the games are few.
    pub gain: Estimate,
    /// Of so large a difference by chance.
    pub p_value: f64,
}

impl PlayerResults {
    pub fn of(selection: &Selection, scored: &ScoredGames, player: &TextPattern) -> Self {
        let mut outcomes = HashMap::default();
        let mut alike = HashMap::<(Color, bool), Vec<(PlayedSide, Outcome)>>::default();
        for &game in selection.ids() {
            for (&color, name) in Color::ALL.iter().zip(selection.game(game).players()) {
                if !name.is_some_and(|name| player.matches(name)) {
                    continue;
                }
                let seat = PlayedSide { game, color };
                outcomes.insert(seat, None);
                let circumstances = (color, selection.play(game).has_setup());
                let finished = Outcome::of(&scored[game], color).map(|outcome| (seat, outcome));
                alike.entry(circumstances).or_default().extend(finished);
            }
        }

        let mut groups: Vec<_> = alike.into_iter().collect();
        groups.sort_by_key(|&(circumstances, _)| circumstances);
        let mut squares = TOSSES * COINS_VARIANCE;
        let mut games = TOSSES;
        for (_, group) in groups {
            let factor = usual_odds_factor(&group);
            for (seat, mut outcome) in group {
                outcome.expected = with_odds_times(outcome.predicted, factor);
                squares += (outcome.points - outcome.expected).powi(2);
                games += 1.0;
                outcomes.insert(seat, Some(outcome));
            }
        }
        Self { outcomes, variance: squares / games }
    }

    pub fn has(&self, seat: PlayedSide) -> bool {
        self.outcomes.contains_key(&seat)
    }

    /// `seats` are the player's, and a game that comes several times in a row counts once.
    pub fn standing(&self, seats: impl IntoIterator<Item = PlayedSide>) -> ScoreSummary {
        let mut seats: Vec<_> = seats.into_iter().collect();
        seats.dedup();
        let outcomes: Vec<_> = seats.iter().filter_map(|seat| self.outcomes[seat]).collect();

        let finished = outcomes.len() as f64;
        let sum = |part: fn(&Outcome) -> f64| outcomes.iter().map(part).sum::<f64>();
        let excess = sum(|outcome| outcome.points - outcome.expected);
        ScoreSummary {
            games: seats.len(),
            finished: outcomes.len(),
            rated: outcomes.iter().filter(|outcome| outcome.is_rated).count(),
            score: sum(|outcome| outcome.points) / finished,
            predicted: sum(|outcome| outcome.predicted) / finished,
            expected: sum(|outcome| outcome.expected) / finished,
            gain: SHRINKAGE.estimate(excess, finished, self.variance),
            p_value: two_sided_normal_p(excess / (self.variance * finished.max(1.0)).sqrt()),
        }
    }
}

/// By how much the player's odds in some games differ from what the ratings predict. One drawn game
/// at even odds is added, so that a run of wins makes nothing certain.
fn usual_odds_factor(games: &[(PlayedSide, Outcome)]) -> f64 {
    let points = 0.5 + games.iter().map(|(_, outcome)| outcome.points).sum::<f64>();
    let predictions = games.iter().map(|(_, outcome)| outcome.predicted).chain([0.5]);
    let expected = |factor| predictions.clone().map(|it| with_odds_times(it, factor)).sum::<f64>();
    crossing(|log_factor| expected(log_factor.exp()) < points, LARGEST_LOG_FACTOR).exp()
}

fn with_odds_times(chance: f64, factor: f64) -> f64 {
    chance * factor / (chance * factor + 1.0 - chance)
}

impl Outcome {
    /// `None` for a game without a result.
    fn of(game: &ScoredGame, color: Color) -> Option<Self> {
        let points = game.winner?.points(color);
        let by_ratings = game.expected(color);
        let predicted = by_ratings.unwrap_or(0.5);
        Some(Self { points, predicted, is_rated: by_ratings.is_some(), expected: predicted })
    }
}

impl ScoreSummary {
    /// The points by which these games fell short, as they were played.
    pub fn points_lost(&self) -> f64 {
        (self.expected - self.score) * self.finished as f64
    }

    /// The same by the shrunk gain, which is what as many more would probably lose.
    pub fn cost(&self) -> f64 {
        -self.gain.value * self.finished as f64
    }
}
