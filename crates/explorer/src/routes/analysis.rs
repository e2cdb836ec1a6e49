//! `/api/analysis`: what the engine thinks of a position, or of a few positions near it.

use moveweave_engines::external::{EngineLine, EngineQuery};
use moveweave_rules::chess::{Chess960Start, ChessStart};
use moveweave_rules::{Game, GameKind, GameMoves, Position, line_words};
use serde::Serialize;

use super::game::chosen_game;
use super::line;
use super::parts::{EvaluationReply, move_texts};
use crate::ApiRequest;
use crate::query::{ApiError, QueryParams};

/// The most positions of one request, since other requests wait for the engine meanwhile.
const MOST_POSITIONS: usize = 8;
const MOST_EFFORT: u64 = 100;
const MOST_LINES: usize = 3;

#[derive(Serialize)]
pub struct AnalysisReply {
    /// The nodes or visits of each search.
    nodes: u64,
    positions: Vec<AnalysedPosition>,
}

#[derive(Serialize)]
struct AnalysedPosition {
    /// The engine's lines, the best first. At mate or stalemate there is one, without moves.
    lines: Vec<EngineLineEntry>,
}

#[derive(Serialize)]
struct EngineLineEntry {
    evaluation: EvaluationReply,
    moves: Vec<String>,
}

pub fn analysis(explorer: &ApiRequest<'_>, query: &QueryParams) -> Result<AnalysisReply, ApiError> {
    query.allow(&[&line::PARAMETERS[..], &["next", "last", "id", "effort"]].concat())?;
    let problem = "no engine is running; start the explorer with --engine";
    let engine = explorer.config.engine.as_ref().ok_or_else(|| ApiError::not_found(problem))?;
    let effort = query.get("effort")?.unwrap_or(1);
    if !(1..=MOST_EFFORT).contains(&effort) {
        return Err(ApiError::bad_parameter(
            "effort",
            format!("it must be from 1 to {MOST_EFFORT}"),
        ));
    }

    let (selection, kind) = (&explorer.selection, explorer.selection.kind());
    let plan = line::read_plan(kind, query)?;
    let asked = with_own_start(line::read(kind, plan, query)?);
    if plan.corner.is_some() || Position::after(asked.play()).awaits_its_start() {
        return Err(ApiError::bad("an engine needs a whole position"));
    }
    let record = query.text("id").map(|_| chosen_game(selection, query)).transpose()?;
    let record = record.map(|id| selection.game(id));
    let queries = positions(asked.play(), query, |play| EngineQuery::after(play, record))?;

    let entry = |line: &EngineLine| EngineLineEntry {
        evaluation: EvaluationReply::of(line.value),
        moves: move_texts(kind, &line.moves),
    };
    let found = engine.lines(&queries, effort, explorer.tasks.progress())?;
    let positions = found.iter().map(|lines| AnalysedPosition {
        lines: lines.iter().take(MOST_LINES).map(entry).collect(),
    });
    Ok(AnalysisReply { nodes: engine.nodes * effort, positions: positions.collect() })
}

/// Turns a line of Chess960, whose first move is its start, into a game from that start.
fn with_own_start(mut line: Game) -> Game {
    let first = line.moves.first().filter(|_| line.kind == GameKind::Chess960);
    if let Some(start) = first.and_then(|&mv| Chess960Start::of_move(mv)) {
        line.chess_start = Some(ChessStart::of_chess960(start).into());
        line.moves.remove(0);
    }
    line
}

/// Returns a query for the position after each of the moves `next`, or else for the `last` few
/// positions of `play`.
fn positions(
    play: GameMoves<'_>,
    query: &QueryParams,
    make: impl Fn(GameMoves<'_>) -> EngineQuery,
) -> Result<Vec<EngineQuery>, ApiError> {
    let next = Vec::from_iter(line_words(query.text("next").unwrap_or_default()));
    let last: usize = query.get("last")?.unwrap_or(1);
    if next.len().max(last) > MOST_POSITIONS {
        return Err(ApiError::bad(format!("ask for at most {MOST_POSITIONS} positions at once")));
    }
    if next.is_empty() {
        let plies = (play.moves.len() + 1).saturating_sub(last)..=play.moves.len();
        return Ok(plies.map(|plies| make(play.until(plies))).collect());
    }

    let position = Position::after(play);
    let queries = next.into_iter().map(|word| {
        let mv = play.kind.parse_move(word).filter(|&mv| position.is_legal(mv));
        let mv =
            mv.ok_or_else(|| ApiError::bad_parameter("next", format!("{word} is not legal")))?;
        Ok(make(GameMoves { moves: &[play.moves, &[mv]].concat(), ..play }))
    });
    queries.collect()
}
