//! Every kind of interval and error, against the truth of made-up players.

use std::collections::BTreeMap;

use moveweave::{
    Database, Input, Outcome, PlayerOptions, SearchOptions, TreeOptions, TrendsOptions,
};
use serde_json::Value;

use crate::population::{MIDPOINT, Population};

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

    /// Takes a row's figure of this name, with the columns `NAME_low` and `NAME_high`.
    fn add_row(
        &mut self,
        kind: &'static str,
        key: &Value,
        row: &Value,
        name: &str,
        truth: Option<f64>,
    ) {
        let prefix = if name == "share" { String::new() } else { format!("{name}_") };
        let figures =
            [name.into(), prefix.clone() + "low", prefix + "high"].map(|it| row[it].as_f64());
        if let [Some(value), Some(low), Some(high)] = figures {
            self.add(kind, key, Interval { value, low, high, truth });
        }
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

fn rows<S>(outcome: &Outcome<S>, table: &str) -> Vec<Value> {
    outcome.table(table).unwrap().rows().unwrap()
}

fn games_of(population: &Population) -> Input {
    let text = Input::from_bytes("made-up.pgn", population.pgn.clone().into_bytes());
    Database::open(&text).unwrap().input()
}

fn years_of(date: &Value) -> f64 {
    let parts =
        Vec::from_iter(date.as_str().unwrap().split('-').map(|it| it.parse::<f64>().unwrap()));
    parts[0] + (parts[1] - 1.0) / 12.0 + (parts[2] - 0.5) / 336.0
}

fn add_trends(all: &mut Intervals, population: &Population, games: &Input) {
    let options = TrendsOptions::default().follow(["position=b3", "position=e3 e6"]);
    let trends = moveweave::trends(games, &options).unwrap();
    for row in rows(&trends, "followed") {
        let key = Value::from(format!("{} {}", row["condition"], row["period"]));
        all.add_row("share", &key, &row, "share", None);
        all.add_row("score in a period", &key, &row, "score", None);
        all.add_row("gain in a period", &key, &row, "gain", None);
    }
    for row in rows(&trends, "followed_levels").iter().filter(|row| row["of"].as_u64() >= Some(50))
    {
        let key = Value::from(format!("{} {} {}", row["condition"], row["level"], row["period"]));
        all.add_row("share of a level", &key, row, "share", None);
    }
    for row in rows(&trends, "periods") {
        all.add_row("diversity", &row["period"], &row, "diversity", None);
        all.add_row("departure depth", &row["period"], &row, "novelty_depth", None);
        all.add_row("change", &row["period"], &row, "change", None);
        all.add_row("steady change", &row["period"], &row, "steady_change", None);
        if ["2001", "2009"].contains(&row["period"].as_str().unwrap()) {
            all.add_row("change where there is none", &row["period"], &row, "change", Some(0.0));
        }
    }
    let fit = &rows(&trends, "logistic_fits")[0];
    all.add_row("midpoint", &fit["level"], fit, "midpoint", Some(MIDPOINT));

    for row in rows(&trends, "adopters") {
        if row["condition"] == "position=b3" && !row["habit_date"].is_null() {
            let player = population.players.iter().find(|it| row["player"] == *it.name).unwrap();
            let [low, high] = ["habit_date_low", "habit_date"].map(|end| years_of(&row[end]));
            all.add(
                "habit date",
                "",
                Interval { value: high, low, high, truth: Some(player.takes_up_b3) },
            );
        }
    }
}

fn add_tree(all: &mut Intervals, population: &Population, games: &Input) {
    let own = PlayerOptions::default().player(population.players[0].name.clone());
    let tree = moveweave::tree(games, &TreeOptions::default().own(own)).unwrap();
    all.add_error(
        "pooled exponent",
        tree.summary.pooled_exponent,
        tree.summary.pooled_exponent_error,
    );
    let level = &rows(&tree, "depths")[7];
    all.add_error("exponent", level["exponent"].as_f64(), level["exponent_error"].as_f64());
    for row in rows(&tree, "openings").iter().filter(|row| row["moves"] == "e2e3 d7d6") {
        all.add_row("gain of a line", &row["moves"], row, "gain", None);
    }
    for row in rows(&tree, "repertoire").iter().filter(|row| row["color"] == "black") {
        all.add_row("a player's gain", &Value::Null, row, "gain", Some(0.0));
    }
}

fn add_growth(all: &mut Intervals, games: &Input) {
    let growth = moveweave::growth(games, &Default::default()).unwrap();
    let laws = &growth.summary;
    all.add_error("nu", laws.nu, laws.nu_error);
    all.add_error("prefactor", laws.prefactor, laws.prefactor_error);
    all.add_error("B", laws.b, laws.b_error);
    let fit = &rows(&growth, "heaps_fits")[3];
    all.add_error("Heaps exponent", fit["heaps_exponent"].as_f64(), fit["error"].as_f64());
    for row in rows(&growth, "years") {
        all.add_row("novelty depth", &row["year"], &row, "mean_novelty_depth", None);
    }
}

fn continuation(games: &Input, position: &str, mv: &str) -> Value {
    let options = SearchOptions::default().conditions([format!("position={position}")]);
    let found = rows(&moveweave::search(games, &options).unwrap(), "continuations");
    found.into_iter().find(|row| row["move_text"] == mv).unwrap()
}

#[test]
fn each_kind_of_interval_covers_the_truth() {
    let mut all = Intervals::default();
    for seed in 0..RUNS {
        let population = Population::new(100, 6000, seed);
        let games = games_of(&population);
        add_trends(&mut all, &population, &games);
        add_tree(&mut all, &population, &games);
        add_growth(&mut all, &games);
        let weak = continuation(&games, "e3", "h6");
        all.add_row("gain of a continuation", &Value::Null, &weak, "gain", None);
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
    let is_clear =
        |row: &Value| row["gain_low"].as_f64() > Some(0.0) || row["gain_high"].as_f64() < Some(0.0);
    let (mut weak, mut good) = (0, 0);
    for seed in 0..20 {
        let games = games_of(&Population::new(200, 8000, seed));
        let of_weak = continuation(&games, "e3", "h6");
        assert!(of_weak["score"].as_f64() < Some(0.33), "its plain score is poor");
        weak += u32::from(is_clear(&of_weak));
        let tree = moveweave::tree(&games, &TreeOptions::default().depth(1usize)).unwrap();
        let of_good = rows(&tree, "openings").into_iter().find(|row| row["moves"] == "g2g3");
        good += u32::from(of_good.unwrap()["gain_low"].as_f64() > Some(0.0));
    }
    assert!(weak <= 2 && good >= 19, "{weak} and {good} of 20");
}
