//! Parses a game in the JSON of the Online Go Server's API, by converting it to SGF.

use arrow_array::temporal_conversions::timestamp_s_to_datetime;
use serde_json::Value;

use super::json_items::JsonObject;
use super::ogs_notes;
use crate::export::sgf_property;
use crate::parse::sgf;
use crate::parse::types::{ParseSettings, ParsedGame};
use crate::{ParseFailure, header};

/// The rank number of 1 dan on OGS, which counts ranks upwards from 30 kyu.
const FIRST_DAN: f64 = 30.0;
/// The rank number just below professional 1 dan on OGS.
const BELOW_PROFESSIONALS: f64 = 36.0;
/// The limit of timestamps in seconds. A larger timestamp is in milliseconds.
const MAX_TIMESTAMP_SECONDS: f64 = 1e11;

/// Returns the game, if the object is one or has one as its `gamedata`.
pub fn game_in(object: &JsonObject) -> Option<&JsonObject> {
    let game = object.get("gamedata").and_then(Value::as_object).unwrap_or(object);
    let has_points = game.get("moves")?.as_array()?.first().is_none_or(Value::is_array);
    (has_points && number(game.get("width")?).is_some() && game.contains_key("players"))
        .then_some(game)
}

pub fn read(game: &JsonObject, settings: ParseSettings) -> ParsedGame {
    let field = |name: &str| game.get(name).unwrap_or(&Value::Null);
    let players = field("players");
    let seconds =
        |time: f64| if time < MAX_TIMESTAMP_SECONDS { time } else { time / 1000.0 } as i64;
    let start = number(field("start_time")).map(seconds).and_then(timestamp_s_to_datetime);
    let [width, height] = ["width", "height"].map(|name| number(field(name)));
    let size = width.zip(height.or(width));
    let handicap = number(field("handicap")).map(|stones| stones as u64).filter(|&it| it > 0);
    let address = |id| format!("OGS: https://online-go.com/game/{id}");

    let mut record = String::from("(;GM[1]");
    for (name, value) in [
        ("SZ", size.map(|(width, height)| format!("{width}:{height}"))),
        ("GN", text(field("game_name"))),
        ("PC", number(field("game_id")).map(address)),
        ("PB", text(&players["black"]["username"])),
        ("BR", rank(&players["black"])),
        ("PW", text(&players["white"]["username"])),
        ("WR", rank(&players["white"])),
        ("DT", start.map(|start| start.date().to_string())),
        ("TIME", start.map(|start| start.time().to_string())),
        ("RU", text(field("rules"))),
        ("KM", text(field("komi"))),
        ("HA", handicap.map(|stones| stones.to_string())),
        ("RE", result(field("winner"), players, field("outcome").as_str())),
    ] {
        record.extend(value.map(|value| sgf_property(name, &value)));
    }
    for (name, color) in [("AB", "black"), ("AW", "white")] {
        let letters = field("initial_state")[color].as_str().unwrap_or_default().as_bytes();
        let stones = letters.chunks(2).map(String::from_utf8_lossy);
        record.extend(stones.map(|stone| sgf_property(name, &stone)));
    }

    // Black places free handicap stones as the first moves.
    let is_free = field("free_handicap_placement") == true;
    let extra = handicap.filter(|_| is_free).unwrap_or(0).saturating_sub(1);
    let first = u64::from(field("initial_player") == "white");
    let moves = field("moves").as_array().map_or(&[][..], Vec::as_slice);
    let side_of = |played: usize| (first as usize + played.saturating_sub(extra as usize)) % 2;
    let notes = ogs_notes::properties(game, moves, extra as usize, side_of);

    for (played, (mv, notes)) in moves.iter().zip(notes).enumerate() {
        let point = point(mv).ok_or_else(|| {
            ParseFailure::malformed(0, "a move is not a column and a row").after(played)
        })?;
        record += &format!(";{}[{point}]{notes}", ["B", "W"][side_of(played)]);
    }
    record.push(')');

    let mut parsed = sgf::read_game(record.as_bytes(), 0, settings.embedded()).0?;
    parsed.facts.speed = field("time_control")["speed"].as_str().and_then(header::speed_named);
    Ok(parsed)
}

fn text(value: &Value) -> Option<String> {
    value.as_str().map(String::from).or_else(|| value.as_number().map(ToString::to_string))
}

/// Reads a number. Programs that save JSON again may write `19` as `19.0` or `"19"`.
fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.parse().ok()).filter(|it: &f64| it.is_finite())
}

/// Returns the SGF point of a move `[column, row, ...]`, counted from the top left. -1 is a pass.
fn point(mv: &Value) -> Option<String> {
    if number(&mv[0])? == -1.0 {
        return Some(String::new());
    }
    let is_line = |line: &f64| (0.0..26.0).contains(line) && line.fract() == 0.0;
    let letter = |line: &Value| Some(char::from(b'a' + number(line).filter(is_line)? as u8));
    Some([letter(&mv[0])?, letter(&mv[1])?].iter().collect())
}

fn rank(player: &Value) -> Option<String> {
    let rank = number(&player["rank"]).or(number(&player["ranking"]))?;
    Some(match rank {
        _ if player["professional"] == true => format!("{}p", (rank - BELOW_PROFESSIONALS).floor()),
        ..FIRST_DAN => format!("{}k", (FIRST_DAN - rank).ceil()),
        _ => format!("{}d", (rank - FIRST_DAN).floor() + 1.0),
    })
}

/// Returns the result in SGF's form, such as `B+R`. `winner` is a player's id.
fn result(winner: &Value, players: &Value, outcome: Option<&str>) -> Option<String> {
    let points = outcome.and_then(|text| text.split_once(" point")).map(|(points, _)| points);
    if points.is_some_and(|points| points.parse() == Ok(0.0)) {
        return Some("0".into());
    }
    let winner = number(winner)?;
    let has_won = |(_, color): &(&str, &str)| number(&players[*color]["id"]) == Some(winner);
    let (letter, _) = [("B", "black"), ("W", "white")].into_iter().find(has_won)?;
    let margin = match outcome {
        Some("Resignation") => "R",
        Some("Timeout") => "T",
        _ => points.unwrap_or_default(),
    };
    Some(format!("{letter}+{margin}"))
}
