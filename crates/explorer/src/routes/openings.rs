//! `/api/openings`: what is played from a position.

use moveweave_records::{Condition, parse_line};
use moveweave_rules::{Color, GameStore, Kind, Move, Play, Position, Rank, Results, line_text};
use serde::Serialize;

use super::parts::{Headers, Place, board, move_texts};
use crate::Explorer;
use crate::continuations::Continuations;
use crate::index::{Hit, Transpositions};
use crate::opening::Opening;
use crate::paging::{self, Sort};
use crate::query::{Query, Refusal};

const PARAMETERS: [&str; 8] =
    ["moves", "transpositions", "level", "date", "player", "color", "sort", "offset"];
const MOST_CONTINUATIONS: usize = 50;

struct Request {
    played: Vec<Move>,
    transpositions: Transpositions,
    conditions: Vec<Condition>,
    sort: Sort,
    offset: usize,
}

#[derive(Serialize)]
pub struct OpeningsReply {
    moves: Vec<String>,
    /// The moves as people write them.
    line: String,
    to_move: Color,
    board: String,
    legal: Vec<String>,
    games: usize,
    periods: GamesByPeriod,
    continuations: Vec<ContinuationEntry>,
    more_continuations: usize,
    page: Vec<Place>,
}

#[derive(Serialize)]
struct GamesByPeriod {
    first_year: u16,
    years: u16,
    games: Vec<u32>,
}

#[derive(Serialize)]
struct ContinuationEntry {
    #[serde(rename = "move")]
    mv: String,
    /// The move as people write it.
    text: String,
    results: Results,
    mean_rating: Option<String>,
    games_by_period: Vec<u32>,
    first: Option<Headers>,
    reference: Option<Results>,
}

pub fn openings(explorer: &Explorer, query: &Query) -> Result<OpeningsReply, Refusal> {
    let kind = explorer.store.kind();
    let request = Request::read(kind, query)?;
    let play = Play::from_start(kind, &request.played);
    let position = Position::after(play);

    let opening = Opening::look_up(explorer, play, request.transpositions, &request.conditions);
    let next_moves = opening.continuations.moves_by_popularity(opening.reference.as_ref());
    let listed = next_moves.iter().take(MOST_CONTINUATIONS);
    let page = paging::page(&explorer.openings, &opening.hits, request.sort, request.offset);

    Ok(OpeningsReply {
        moves: move_texts(kind, play.moves),
        line: line_text(kind, play.moves),
        to_move: play.mover(play.moves.len()),
        board: board(play),
        legal: move_texts(kind, &position.legal_moves()),
        games: opening.hits.len(),
        periods: GamesByPeriod::of(&opening.continuations),
        continuations: listed
            .map(|&mv| ContinuationEntry::of(&explorer.store, &opening, &position, mv))
            .collect(),
        more_continuations: next_moves.len().saturating_sub(MOST_CONTINUATIONS),
        page: page.into_iter().map(|hit| place(explorer, hit)).collect(),
    })
}

impl Request {
    fn read(kind: Kind, query: &Query) -> Result<Self, Refusal> {
        query.allow(&PARAMETERS)?;
        let conditions = read_conditions(kind, query)?;
        let transpositions = match query.get("transpositions")? {
            Some(true) | None => Transpositions::Merged,
            Some(false) => Transpositions::Apart,
        };
        let played = parse_line(kind, query.text("moves").unwrap_or_default())
            .map_err(|refusal| Refusal::bad_parameter("moves", refusal.detail))?;
        let sort = query.get("sort")?.unwrap_or(Sort::Newest);
        let offset = query.get("offset")?.unwrap_or(0);
        Ok(Self { played, transpositions, conditions, sort, offset })
    }
}

fn read_conditions(kind: Kind, query: &Query) -> Result<Vec<Condition>, Refusal> {
    let level_key = if kind == Kind::Chess { "elo" } else { "rank" };
    let level = read_condition(query, "level", level_key)?;
    let date = read_condition(query, "date", "date")?;
    let player = read_player(query)?;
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

impl GamesByPeriod {
    fn of(continuations: &Continuations) -> Self {
        Self {
            first_year: continuations.periods.first_year,
            years: continuations.periods.years,
            games: continuations.games_by_period(),
        }
    }
}

impl ContinuationEntry {
    fn of(store: &GameStore, opening: &Opening, position: &Position, folded: Move) -> Self {
        let kind = store.kind();
        let shown = opening.unfold(folded);
        let continuation = opening.continuations.with(folded);
        let periods = opening.continuations.periods.count;

        Self {
            mv: kind.move_text(shown),
            text: position.notation(shown),
            results: continuation.results,
            mean_rating: continuation.mean_rating().map(|mean| rating_text(kind, mean)),
            games_by_period: continuation.games_by_period[..periods].to_vec(),
            first: continuation.earliest.map(|earliest| Headers::of(store, earliest.game)),
            reference: opening.reference.as_ref().map(|reference| reference.with(folded).results),
        }
    }
}

fn rating_text(kind: Kind, rating: f64) -> String {
    match kind {
        Kind::Chess => rating.to_string(),
        Kind::Go { .. } => Rank::from_steps(rating as i8).to_string(),
    }
}

fn place(explorer: &Explorer, hit: Hit) -> Place {
    let game = explorer.openings.game(hit.line);
    Place { game: Headers::of(&explorer.store, game), move_number: hit.plies }
}
