//! `/api/openings`: what is played from a position.

use moveweave_records::{Condition, parse_line};
use moveweave_rules::{Color, GameStore, Kind, Move, Play, Position, Rank, Results, line_text};
use serde::Serialize;

use super::parts::{Headers, OpeningName, Place, board, move_texts};
use crate::continuations::Continuations;
use crate::index::{Hit, Transpositions};
use crate::opening::Opening;
use crate::paging::Paging;
use crate::query::{Query, Refusal};
use crate::{Explorer, filters};

const MOST_CONTINUATIONS: usize = 50;

struct Request {
    played: Vec<Move>,
    transpositions: Transpositions,
    conditions: Vec<Condition>,
    paging: Paging,
}

#[derive(Serialize)]
pub struct OpeningsReply {
    moves: Vec<String>,
    /// The moves as people write them.
    line: String,
    opening: Option<OpeningName>,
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
    opening: Option<OpeningName>,
    results: Results,
    mean_rating: Option<String>,
    games_by_period: Vec<u32>,
    first: Option<Headers>,
    reference: Option<Results>,
}

pub fn openings(explorer: &Explorer, query: &Query) -> Result<OpeningsReply, Refusal> {
    let kind = explorer.store.kind();
    let request = Request::read(explorer, query)?;
    let play = Play::from_start(kind, &request.played);
    let position = Position::after(play);

    let opening = Opening::look_up(explorer, play, request.transpositions, &request.conditions);
    let next_moves = opening.continuations.moves_by_popularity(opening.reference.as_ref());
    let listed = next_moves.iter().take(MOST_CONTINUATIONS);
    let page = request.paging.page(&opening.hits, |hit| explorer.openings.facts(hit.line));

    Ok(OpeningsReply {
        moves: move_texts(kind, play.moves),
        line: line_text(kind, play.moves),
        opening: OpeningName::of(kind, play.moves),
        to_move: play.mover(play.moves.len()),
        board: board(play),
        legal: move_texts(kind, &position.legal_moves()),
        games: opening.hits.len(),
        periods: GamesByPeriod::of(&opening.continuations),
        continuations: listed
            .map(|&mv| ContinuationEntry::of(&explorer.store, &opening, play, mv))
            .collect(),
        more_continuations: next_moves.len().saturating_sub(MOST_CONTINUATIONS),
        page: page.into_iter().map(|hit| place(explorer, hit)).collect(),
    })
}

impl Request {
    fn read(explorer: &Explorer, query: &Query) -> Result<Self, Refusal> {
        let own = ["moves", "transpositions"];
        query.allow(&[&own[..], &filters::PARAMETERS, &Paging::PARAMETERS].concat())?;
        let conditions = filters::read(explorer, query)?;
        let transpositions = match query.get("transpositions")? {
            Some(true) | None => Transpositions::Merged,
            Some(false) => Transpositions::Apart,
        };
        let played = parse_line(explorer.store.kind(), query.text("moves").unwrap_or_default())
            .map_err(|refusal| Refusal::bad_parameter("moves", refusal.detail))?;
        Ok(Self { played, transpositions, conditions, paging: Paging::read(query)? })
    }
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
    fn of(store: &GameStore, opening: &Opening, play: Play<'_>, folded: Move) -> Self {
        let kind = store.kind();
        let shown = opening.unfold(folded);
        let continuation = opening.continuations.with(folded);
        let periods = opening.continuations.periods.count;

        Self {
            mv: kind.move_text(shown),
            text: Position::after(play).notation(shown),
            opening: OpeningName::of(kind, &[play.moves, &[shown]].concat()),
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
