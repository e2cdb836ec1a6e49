//! The parameters that narrow the games, as `--where` does.

use moveweave_records::Condition;
use moveweave_rules::{Color, Kind};

use crate::Explorer;
use crate::query::{Query, Refusal};

pub const PARAMETERS: [&str; 4] = ["level", "date", "player", "color"];

pub fn read(explorer: &Explorer, query: &Query) -> Result<Vec<Condition>, Refusal> {
    let level_key = if explorer.store.kind() == Kind::Chess { "elo" } else { "rank" };
    let level = read_condition(query, "level", level_key)?;
    let date = read_condition(query, "date", "date")?;
    let player = read_player(query)?.map(|player| player.following(&explorer.aliases));
    Ok([level, date, player].into_iter().flatten().collect())
}

/// The player may have either colour, unless `color` names one.
fn read_player(query: &Query) -> Result<Option<Condition>, Refusal> {
    let color: Option<Color> = query.get("color")?;
    if color.is_some() && query.text("player").is_none() {
        return Err(Refusal::bad_parameter("color", "this is the colour of a player, so name one"));
    }

    let key = match color {
        Some(Color::Black) => "black",
        Some(Color::White) => "white",
        None => "player",
    };
    let condition = query.text("player").map(|name| Condition::with_one_value(key, name));
    condition.transpose().map_err(|problem| Refusal::bad_parameter("player", problem))
}

/// A parameter's value, read as `--where` reads that of `key`.
fn read_condition(query: &Query, parameter: &str, key: &str) -> Result<Option<Condition>, Refusal> {
    let Some(value) = query.text(parameter) else { return Ok(None) };
    let condition = format!("{key}={value}").parse();
    condition.map(Some).map_err(|problem| Refusal::bad_parameter(parameter, problem))
}
