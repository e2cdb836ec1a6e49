//! Checks every kind of interval and error against the truth of made-up players.

use std::collections::BTreeMap;

use moveweave_analysis::Analyses;
use moveweave_numerics::IntervalEstimate;
use moveweave_openings::{OpeningLinePlan, OpeningReview, TreeStatistics, TreeStatisticsOptions};
use moveweave_progress::Progress;
use moveweave_rules::{Color, Date, GameKind, WildcardPattern, line_text};
use moveweave_store::condition::Condition;
use moveweave_store::scores::Gain;
use moveweave_test_support::population::{MIDPOINT, Population};

use crate::plans::{DEPTH, HISTORY, analyses_of, findings};

const STATISTICS: TreeStatisticsOptions =
    TreeStatisticsOptions { depth: DEPTH, top: 20, transpositions: false, bootstrap: 0, seed: 0 };
const RUNS: u64 = 100;
const LEAST_COVERED: f64 = 0.88;

/// A figure with its 95% interval, and the truth if that is known beforehand.
struct Interval {
    value: f64,
    low: f64,
    high: f64,
    truth: Option<f64>,
}

/// The intervals of all runs, by their kind and by the row that they are in.
#[derive(Default)]
struct Intervals(BTreeMap<&'static str, BTreeMap<String, Vec<Interval>>>);

impl Intervals {
    fn add(&mut self, kind: &'static str, row: impl ToString, interval: Interval) {
        self.0.entry(kind).or_default().entry(row.to_string()).or_default().push(interval);
    }

    /// Adds an estimate, if there is one and it has an interval.
    fn add_estimate(
        &mut self,
        kind: &'static str,
        row: impl ToString,
        estimate: Option<IntervalEstimate>,
        truth: Option<f64>,
    ) {
        if let Some(IntervalEstimate { value, low, high }) = estimate
            && [value, low, high].iter().all(|number| number.is_finite())
        {
            self.add(kind, row, Interval { value, low, high, truth });
        }
    }

    fn add_gain(&mut self, kind: &'static str, row: impl ToString, gain: Option<Gain>) {
        let estimate = |gain: Gain| {
            Some(IntervalEstimate { value: gain.value, low: gain.low?, high: gain.high? })
        };
        self.add_estimate(kind, row, gain.and_then(estimate), None);
    }

    fn add_error(&mut self, kind: &'static str, value: Option<f64>, error: Option<f64>) {
        if let Some((value, error)) = value.zip(error) {
            let [low, high] = [value - 1.96 * error, value + 1.96 * error];
            self.add(kind, "", Interval { value, low, high, truth: None });
        }
    }

    /// Returns the share of each kind's intervals that cover the truth, and their number. Where the
    /// truth is not known beforehand, it is the mean of that figure over all runs.
    fn coverage(&self) -> BTreeMap<&'static str, (f64, usize)> {
        let of_kind = |rows: &BTreeMap<String, Vec<Interval>>| {
            let covered = Vec::from_iter(rows.values().flat_map(|runs| {
                let mean = runs.iter().map(|run| run.value).sum::<f64>() / runs.len() as f64;
                runs.iter()
                    .map(move |run| (run.low..=run.high).contains(&run.truth.unwrap_or(mean)))
            }));
            (covered.iter().filter(|&&it| it).count() as f64 / covered.len() as f64, covered.len())
        };
        self.0.iter().map(|(&kind, rows)| (kind, of_kind(rows))).collect()
    }
}

fn years_of(date: Date) -> f64 {
    let [month, day] = [date.month(), date.day()].map(|part| f64::from(part.unwrap()));
    f64::from(date.year()) + (month - 1.0) / 12.0 + (day - 0.5) / 336.0
}

fn add_trends(all: &mut Intervals, population: &Population, games: &Analyses) {
    let found = findings(games, None, &["position=b3", "position=e3 e6"]);
    let trends = &found.trends;
    for (index, period) in trends.calendar.periods.iter().enumerate() {
        for followed in &found.followed {
            let key = format!("{} {period}", followed.condition);
            if followed.curve.shares[index].of > 0 {
                let score = followed.scores[index];
                all.add_estimate("share", &key, followed.curve.estimates[index], None);
                all.add_estimate("score in a period", &key, score.points, None);
                all.add_gain("gain in a period", &key, score.gain);
            }
            for (level, curve) in &followed.levels {
                if curve.shares[index].of >= 50 {
                    all.add_estimate(
                        "share of a level",
                        format!("{key} {level}"),
                        curve.estimates[index],
                        None,
                    );
                }
            }
        }

        // In chess the openings are the only series, so they also measure the change.
        let Some(measures) = trends.openings().in_period(index) else { continue };
        all.add_estimate("diversity", period, Some(measures.diversity), None);
        all.add_estimate("departure depth", period, measures.departure_depth, None);
        let Some(change) = &measures.change else { continue };
        let excess = Some(change.divergence.excess);
        all.add_estimate("change", period, excess, None);
        all.add_estimate("steady change", period, change.steady.map(|it| it.change), None);
        if ["2001", "2009"].contains(&period.to_string().as_str()) {
            all.add_estimate("change where there is none", period, excess, Some(0.0));
        }
    }

    let b3 = &found.followed[0];
    all.add_estimate("midpoint", "", b3.curve.fit.ok().map(|fit| fit.midpoint), Some(MIDPOINT));
    for adopter in &b3.adopters {
        let Some(habit) = adopter.habit else { continue };
        let name = trends.selection.store().player_name(adopter.player);
        let player = population.players.iter().find(|it| it.name == name).unwrap();
        let [low, high] = [habit.earliest, habit.latest].map(years_of);
        all.add(
            "habit date",
            "",
            Interval { value: high, low, high, truth: Some(player.takes_up_b3) },
        );
    }
}

/// Returns the gain of a line that is written as `1.e3 d6`, if the line is listed and has one.
fn gain_of_line(tree: &TreeStatistics, line: &str) -> Option<Gain> {
    tree.openings.iter().find(|it| line_text(GameKind::Chess, &it.moves) == line)?.gain
}

fn add_tree(all: &mut Intervals, population: &Population, games: &Analyses) {
    let (lines, progress) = (OpeningLinePlan::whole_games(true), Progress::default());
    let tree = games.tree(lines).study(&STATISTICS, &progress).unwrap();
    for (kind, law) in
        [("pooled exponent", tree.laws.pooled_law()), ("exponent", tree.laws.depths[7].law)]
    {
        all.add_error(kind, law.map(|law| law.fit.exponent), law.and_then(|law| law.error));
    }
    all.add_gain("gain of a line", "", gain_of_line(&tree, "1.e3 d6"));

    let player = WildcardPattern::new(&population.players[0].name);
    let own = (games.played_lines(lines), &*games.scored());
    let review = OpeningReview::of(own, Some(&player), None, DEPTH, &progress).unwrap();
    for choice in review.repertoire.unwrap().choices.iter().filter(|it| it.side == Color::Black) {
        all.add_estimate("a player's gain", "", Some(choice.standing.gain), Some(0.0));
    }
}

fn add_growth(all: &mut Intervals, games: &Analyses) {
    let tree = games.tree(OpeningLinePlan::whole_games(true));
    let history = tree.history(None, &HISTORY, &Progress::default()).unwrap();
    let (laws, errors) = (&history.growth, &history.growth.errors);
    all.add_error("nu", laws.innovation.map(|fit| fit.exponent), errors.nu);
    all.add_error("prefactor", laws.innovation.map(|fit| fit.prefactor), errors.prefactor);
    all.add_error("B", laws.saturation.map(|fit| fit.b), errors.b);
    let fit = &laws.heaps[3];
    all.add_error("Heaps exponent", fit.exponent(), errors.heaps_exponent(fit.depth));
    for year in &history.years {
        all.add_estimate("novelty depth", year.year, year.novelty_ply, None);
    }
}

/// Returns the plain score and the gain of the move `mv` in a position.
fn continuation(games: &Analyses, position: &str, mv: &str) -> (Option<f64>, Option<Gain>) {
    let query =
        Condition::query_of_all(&[format!("position={position}").parse().unwrap()]).unwrap();
    let hits = games.search(&query, games.selection(), &Progress::default()).unwrap();
    let found = hits.continuations.iter().find(|count| hits.text(count) == mv).unwrap();
    (found.score(), found.gain)
}

#[test]
fn each_kind_of_interval_covers_the_truth() {
    let mut all = Intervals::default();
    for seed in 0..RUNS {
        let population = Population::new(100, 6000, seed);
        let games = analyses_of(&population.pgn);
        add_trends(&mut all, &population, &games);
        add_tree(&mut all, &population, &games);
        add_growth(&mut all, &games);
        all.add_gain("gain of a continuation", "", continuation(&games, "e3", "h6").1);
    }

    let coverage = all.coverage();
    coverage.iter().for_each(|(kind, found)| println!("{kind}: {found:.3?}"));
    assert_eq!(coverage.len(), 21);
    for (kind, (covered, intervals)) in coverage {
        assert!(covered >= LEAST_COVERED && intervals >= 50, "{kind}: {covered} of {intervals}");
    }
}

#[test]
fn a_move_of_weak_players_shows_no_gain_and_a_good_move_does() {
    let (mut weak, mut good) = (0, 0);
    for seed in 0..20 {
        let games = analyses_of(&Population::new(200, 8000, seed).pgn);
        let (score, gain) = continuation(&games, "e3", "h6");
        assert!(score.unwrap() < 0.33, "its plain score is poor");
        weak += u32::from(gain.unwrap().is_clear());
        let plan = TreeStatisticsOptions { depth: 1, ..STATISTICS };
        let tree =
            games.tree(OpeningLinePlan::whole_games(true)).study(&plan, &Progress::default());
        good += u32::from(gain_of_line(&tree.unwrap(), "1.g3").unwrap().low > Some(0.0));
    }
    assert!(weak <= 2 && good >= 19, "{weak} and {good} of 20");
}
