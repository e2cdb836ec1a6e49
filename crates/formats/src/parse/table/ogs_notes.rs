//! Converts the times and the chat in the JSON of the Online Go Server to SGF properties.

use serde_json::{Map, Value};

use crate::export::sgf_property;

/// Returns the properties of each move. `placements` is the number of first moves that only place
/// handicap stones, and `side_of` gives 0 for a move of Black's and 1 for White's.
pub fn properties(
    game: &Map<String, Value>,
    moves: &[Value],
    placements: usize,
    side_of: impl Fn(usize) -> usize,
) -> Vec<String> {
    let field = |name: &str| game.get(name).unwrap_or(&Value::Null);
    let seconds = Vec::from_iter(
        moves.iter().map(|mv| mv[2].as_f64().filter(|&it| it >= 0.0).map(|it| it / 1e3)),
    );
    let mut all = clocks(field("time_control"), field("clock"), &seconds, placements, side_of)
        .unwrap_or_else(|| vec![String::new(); moves.len()]);

    let first_real_move = if placements > 0 { placements.saturating_add(1) } else { 0 };
    for (properties, seconds) in all.iter_mut().zip(seconds).skip(first_real_move) {
        properties.extend(seconds.map(|seconds| format!("EMT[{seconds}]")));
    }

    for line in field("chat_log").as_array().into_iter().flatten() {
        let ply = line["move_number"].as_u64().unwrap_or(0) as usize;
        let body = line["body"].as_str().map_or_else(|| line["body"].to_string(), String::from);
        let text = format!("{}: {body}", line["username"].as_str().unwrap_or("?"));
        if let Some(properties) = all.get_mut(ply.min(moves.len()).saturating_sub(1)) {
            *properties += &sgf_property("C", &text);
        }
    }
    all
}

/// Works out the time left after each move, which OGS does not store. The clocks start after the
/// first move. Returns `None` unless they end where the server's own do, as a pause would prevent.
fn clocks(
    control: &Value,
    last: &Value,
    seconds: &[Option<f64>],
    placements: usize,
    side_of: impl Fn(usize) -> usize,
) -> Option<Vec<String>> {
    let setting = |name: &str| control[name].as_f64();
    let start = setting("initial_time").or(setting("main_time")).or(setting("total_time"))?;
    let mut left = [start; 2];
    let mut periods = [setting("periods").unwrap_or(0.0); 2];
    let mut all = vec![String::new(); seconds.len()];

    for (played, spent) in seconds.iter().enumerate().skip(placements.saturating_add(1)) {
        let side = side_of(played);
        let letter = ["B", "W"][side];
        left[side] -= (*spent)?;

        all[played] = if left[side] < 0.0 {
            let period = setting("period_time").filter(|_| control["system"] == "byoyomi")?;
            periods[side] -= (-std::mem::take(&mut left[side]) / period).floor();
            format!("{letter}L[{period}]O{letter}[{}]", periods[side])
        } else {
            left[side] += setting("time_increment").unwrap_or(0.0);
            left[side] = left[side].min(setting("max_time").unwrap_or(f64::MAX));
            format!("{letter}L[{}]", (left[side] * 1e3).round() / 1e3)
        };
    }

    let agrees = |(side, name): (usize, &str)| {
        last[name]["thinking_time"].as_f64().is_some_and(|it| (it - left[side]).abs() < 1.0)
            && last[name]["periods"].as_f64().unwrap_or(0.0) == periods[side]
    };
    let is_confirmed = ["black_time", "white_time"].into_iter().enumerate().all(agrees);
    (is_confirmed && control["pause_on_weekends"] != true).then_some(all)
}
