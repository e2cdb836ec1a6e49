//! Compares a player's results with the results that the ratings and colours predict.

use foldhash::HashMap;
use moveweave_numerics::{IntervalEstimate, ShrinkagePrior, crossing, two_sided_normal_p};
use moveweave_rules::{Color, WildcardPattern};
use moveweave_store::scores::{ResultAndExpectation, ScoredGames};
use moveweave_store::{GameId, Selection};

use crate::{LineId, Lines};

/// The prior for a gain: most openings hardly change a player's score, and a few change it a lot.
/// `docs/methods/review.md` says how well this prior predicts other games.
const SHRINKAGE: ShrinkagePrior =
    ShrinkagePrior { usual_weight: 400.0, rare_weight: 10.0, rare_share: 0.02 };
/// The number of coin tosses that are added to a player's games to steady the estimated variance.
const PRIOR_TOSSES: f64 = 20.0;
const COINS_VARIANCE: f64 = 0.25;
/// A bound on the log of a player's odds factor, larger than any that real games could show.
const LARGEST_LOG_FACTOR: f64 = 16.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GameIdAndColor {
    pub game: GameId,
    pub color: Color,
}

impl Lines {
    pub fn played_side(&self, line: LineId, side: Color) -> GameIdAndColor {
        GameIdAndColor { game: self.game(line), color: self.color_in_game(line, side) }
    }
}

/// Every side that a player has played, with the actual and expected points of each finished game.
#[derive(Debug, Clone)]
pub struct PlayerResults {
    outcomes: HashMap<GameIdAndColor, Option<ActualAndExpectedScore>>,
    /// The variance of a game's points around the expected points.
    variance: f64,
}

#[derive(Debug, Clone, Copy)]
struct ActualAndExpectedScore {
    points: f64,
    /// The points that the ratings and the colour predict, or 0.5 without ratings.
    predicted: f64,
    is_rated: bool,
    /// The prediction, adjusted by how the player usually does in such games.
    expected: f64,
}

/// A player's scores in some games, in points per finished game. Without such a game they are NaN.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PlayerScoreSummary {
    pub games: usize,
    pub finished: usize,
    /// The number of finished games whose ratings give a prediction.
    pub rated: usize,
    pub score: f64,
    /// The score that the ratings and the colour predict.
    pub predicted: f64,
    /// The prediction, adjusted by the player's usual results with this colour, handicap or not.
    pub expected: f64,
    /// The score minus the expected score, shrunk towards 0 when the games are few.
    pub gain: IntervalEstimate,
    /// The probability that chance gives so large a difference from the expected score.
    pub p_value: f64,
}

impl PlayerResults {
    pub fn of(selection: &Selection, scored: &ScoredGames, player: &WildcardPattern) -> Self {
        let mut outcomes = HashMap::default();
        let mut alike = HashMap::<_, Vec<_>>::default();
        for &game in selection.ids() {
            for (&color, name) in Color::ALL.iter().zip(selection.game(game).players()) {
                if !name.is_some_and(|name| player.matches(name)) {
                    continue;
                }
                let side = GameIdAndColor { game, color };
                outcomes.insert(side, None);
                let circumstances = (color, selection.play(game).has_setup());
                let finished =
                    ActualAndExpectedScore::of(&scored[game], color).map(|outcome| (side, outcome));
                alike.entry(circumstances).or_default().extend(finished);
            }
        }

        let mut groups: Vec<_> = alike.into_iter().collect();
        groups.sort_by_key(|&(circumstances, _)| circumstances);
        let mut squares = PRIOR_TOSSES * COINS_VARIANCE;
        let mut games = PRIOR_TOSSES;
        for (_, group) in groups {
            let factor = usual_odds_factor(&group);
            for (side, mut outcome) in group {
                outcome.expected = with_odds_times(outcome.predicted, factor);
                squares += (outcome.points - outcome.expected).powi(2);
                games += 1.0;
                outcomes.insert(side, Some(outcome));
            }
        }
        Self { outcomes, variance: squares / games }
    }

    pub fn has(&self, side: GameIdAndColor) -> bool {
        self.outcomes.contains_key(&side)
    }

    /// Sums up the player's results on these sides. Consecutive repeats of a side count once.
    pub fn summary(&self, sides: impl IntoIterator<Item = GameIdAndColor>) -> PlayerScoreSummary {
        let mut sides: Vec<_> = sides.into_iter().collect();
        sides.dedup();
        let outcomes: Vec<_> = sides.iter().filter_map(|side| self.outcomes[side]).collect();

        let finished = outcomes.len() as f64;
        let sum = |part: fn(&ActualAndExpectedScore) -> f64| outcomes.iter().map(part).sum::<f64>();
        let excess = sum(|outcome| outcome.points - outcome.expected);
        PlayerScoreSummary {
            games: sides.len(),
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

/// Returns the factor by which the player's odds in some games differ from the predicted odds. One
/// drawn game at even odds is added, so that a run of wins makes nothing certain.
fn usual_odds_factor(games: &[(GameIdAndColor, ActualAndExpectedScore)]) -> f64 {
    let points = 0.5 + games.iter().map(|(_, outcome)| outcome.points).sum::<f64>();
    let predictions = games.iter().map(|(_, outcome)| outcome.predicted).chain([0.5]);
    let expected = |factor| predictions.clone().map(|it| with_odds_times(it, factor)).sum::<f64>();
    crossing(|log_factor| expected(log_factor.exp()) < points, LARGEST_LOG_FACTOR).exp()
}

fn with_odds_times(chance: f64, factor: f64) -> f64 {
    chance * factor / (chance * factor + 1.0 - chance)
}

impl ActualAndExpectedScore {
    /// Returns one side's outcome, or `None` for a game without a result.
    fn of(game: &ResultAndExpectation, color: Color) -> Option<Self> {
        let points = game.winner?.points(color);
        let by_ratings = game.expected(color);
        let predicted = by_ratings.unwrap_or(0.5);
        Some(Self { points, predicted, is_rated: by_ratings.is_some(), expected: predicted })
    }
}

impl PlayerScoreSummary {
    /// Returns the points by which these games fell short of the expected score.
    pub fn points_lost(&self) -> f64 {
        (self.expected - self.score) * self.finished as f64
    }

    /// Returns the points that as many future games would probably lose, going by the shrunk gain.
    pub fn cost(&self) -> f64 {
        -self.gain.value * self.finished as f64
    }
}
