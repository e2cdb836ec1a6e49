//! `/api/openings`: the moves that are played from a position.

use std::sync::Arc;

use moveweave_openings::{Lines, OpeningLinePlan};
use moveweave_rules::{Color, Game, GameKind, GameMoves, GoRank, Move, Position, WinDrawCounts};
use moveweave_store::scores::Gain;
use serde::Serialize;

use super::line;
use super::parts::{
    ForecastMove, GameAtMove, GameSummary, OpeningName, PositionReply, StartPosition, move_texts,
};
use super::starts::{StartPositionCount, other_starts};
use crate::Explorer;
use crate::continuations::{ContinuationTable, PlayerScore, PositionGamesPerPeriod};
use crate::filters::{self, FilteredGames, GameFilter};
use crate::paging::Paging;
use crate::positions::PositionOccurrence;
use crate::query::{ApiError, QueryParams};

const MOST_CONTINUATIONS: usize = 50;

pub struct GamesReachingPosition<'a> {
    asked: Game,
    plan: OpeningLinePlan,
    merge_transpositions: bool,
    kept: Arc<FilteredGames>,
    pub lines: &'a Lines,
    pub hits: Vec<PositionOccurrence>,
}

#[derive(Serialize)]
pub struct OpeningsReply {
    moves: Vec<String>,
    /// The moves as people write them.
    line: String,
    start: StartPosition,
    /// The other start positions of the filtered games, listed before the first move in Go.
    starts: Vec<StartPositionCount>,
    opening: Option<OpeningName>,
    #[serde(flatten)]
    position: PositionReply,
    legal: Vec<String>,
    games: usize,
    results: WinDrawCounts,
    reference_games: Option<u64>,
    periods: PositionGamesPerPeriod,
    continuations: Vec<ContinuationEntry>,
    more_continuations: usize,
    forecast: Option<Vec<ForecastMove>>,
    page: Vec<GameAtMove>,
}

#[derive(Serialize)]
struct ContinuationEntry {
    #[serde(rename = "move")]
    mv: String,
    /// The move as people write it.
    text: String,
    opening: Option<OpeningName>,
    results: WinDrawCounts,
    /// The gain of the side that made the move.
    gain: Option<Gain>,
    mean_rating: Option<String>,
    games_by_period: Vec<u32>,
    first: Option<GameSummary>,
    /// The earliest game with this move, at the position after the move.
    first_place: Option<GameAtMove>,
    reference: Option<WinDrawCounts>,
    reference_gain: Option<Gain>,
    played: Option<PlayerScore>,
    faced: Option<PlayerScore>,
}

pub fn openings(explorer: &Explorer, query: &QueryParams) -> Result<OpeningsReply, ApiError> {
    let lookup = GamesReachingPosition::of(explorer, query)?;
    let GamesReachingPosition { lines, hits, .. } = &lookup;
    let play = lookup.asked.play();
    let kind = play.kind;

    // A start of Chess960 is neither the player's move nor the opponent's.
    let has_own_score = lookup.kept.has_player() && !lookup.awaits_its_start();
    let player = has_own_score.then(|| &*lookup.kept);
    let scored = explorer.config.games.scored();
    let own = ContinuationTable::count(lines, &scored, hits, lookup.side_to_move(), player);
    let reference = lookup.in_reference(explorer)?;
    let next_moves = own.moves_by_popularity(reference.as_ref());
    let listed = next_moves.iter().take(MOST_CONTINUATIONS);
    let page = Paging::read(query)?.page(hits, |hit| lines.facts(hit.at.line));
    // A corner lacks the rest of its board, which the predictor looks at.
    let model = explorer.config.model.as_deref().filter(|_| lookup.plan.corner.is_none());

    Ok(OpeningsReply {
        moves: move_texts(kind, play.moves),
        line: play.text(),
        start: StartPosition::of(play),
        starts: lookup.starts(),
        opening: OpeningName::of(play),
        position: PositionReply::of(play),
        legal: move_texts(kind, &line::next_moves(play, lookup.plan)),
        games: hits.len(),
        results: own.results(),
        reference_games: reference.as_ref().map(|reference| reference.results().games),
        continuations: listed.map(|&mv| lookup.entry(mv, &own, reference.as_ref())).collect(),
        periods: own.periods,
        more_continuations: next_moves.len().saturating_sub(MOST_CONTINUATIONS),
        forecast: ForecastMove::after(model, play),
        page: page.into_iter().map(|hit| game_at_hit(lines, hit)).collect(),
    })
}

impl<'a> GamesReachingPosition<'a> {
    pub fn of(explorer: &'a Explorer, query: &QueryParams) -> Result<Self, ApiError> {
        let own = ["transpositions"];
        query.allow(
            &[&line::PARAMETERS[..], &own, &filters::PARAMETERS, &Paging::PARAMETERS].concat(),
        )?;
        let filter = GameFilter::read(&explorer.config, query)?;
        let merge_transpositions = query.get("transpositions")?.unwrap_or(true);
        let plan = line::read_plan(explorer.selection.kind(), query)?;
        let asked = line::read(explorer.selection.kind(), plan, query)?;

        let kept = explorer.filtered_games(&filter)?;
        let tasks = &explorer.tasks;
        let indexed = explorer.own.of(plan, tasks)?;
        let hits =
            indexed.reaching(asked.play(), merge_transpositions, Some(&kept.games), tasks)?;
        Ok(Self { asked, plan, merge_transpositions, kept, lines: &indexed.lines, hits })
    }

    /// Returns the side whose gain the next moves show. For the starts of Chess960 that is White.
    fn side_to_move(&self) -> Color {
        if self.awaits_its_start() {
            return Color::White;
        }
        self.asked.play().mover(self.asked.moves.len())
    }

    fn awaits_its_start(&self) -> bool {
        self.asked.play() == GameMoves::from_start(GameKind::Chess960, &[])
    }

    fn starts(&self) -> Vec<StartPositionCount> {
        let has_choice = !self.asked.kind.is_chess() && self.plan.corner.is_none();
        if !has_choice || !self.asked.moves.is_empty() {
            return Vec::new();
        }
        other_starts(&self.lines.selection, |game| self.kept.games.contains(game))
    }

    /// Counts the continuations in the reference games, to which the filter does not apply.
    fn in_reference(&self, explorer: &Explorer) -> Result<Option<ContinuationTable>, ApiError> {
        let Some(reference) = &explorer.reference else { return Ok(None) };
        let tasks = &explorer.tasks;
        let indexed = reference.of(self.plan, tasks)?;
        let hits = indexed.reaching(self.asked.play(), self.merge_transpositions, None, tasks)?;
        let scored = reference.analyses.scored();
        let to_move = self.side_to_move();
        Ok(Some(ContinuationTable::count(&indexed.lines, &scored, &hits, to_move, None)))
    }

    fn entry(
        &self,
        mv: Move,
        own: &ContinuationTable,
        reference: Option<&ContinuationTable>,
    ) -> ContinuationEntry {
        let play = self.asked.play();
        let kind = play.kind;
        let continuation = own.with(mv);
        let first = continuation.earliest.map(|(_, mut hit)| {
            hit.at.ply += u16::from(!self.awaits_its_start());
            hit
        });
        let in_reference = reference.map(|reference| reference.with(mv));
        let if_any = |score: PlayerScore| (score.games > 0).then_some(score);

        ContinuationEntry {
            mv: kind.move_text(mv),
            text: Position::after(play).notation(mv),
            opening: OpeningName::of(GameMoves { moves: &[play.moves, &[mv]].concat(), ..play }),
            results: continuation.results,
            gain: continuation.gain(),
            mean_rating: continuation.mean_rating().map(|mean| rating_text(kind, mean)),
            games_by_period: continuation.games_by_period[..own.periods.games.len()].to_vec(),
            first: first.map(|hit| game_at_hit(self.lines, hit).game),
            first_place: first.map(|hit| game_at_hit(self.lines, hit)),
            reference: in_reference.as_ref().map(|it| it.results),
            reference_gain: in_reference.and_then(|it| it.gain()),
            played: if_any(continuation.played),
            faced: if_any(continuation.faced),
        }
    }
}

fn rating_text(kind: GameKind, rating: f64) -> String {
    match kind {
        GameKind::Chess | GameKind::Chess960 => rating.to_string(),
        GameKind::Go { .. } => GoRank::from_steps(rating as i8).to_string(),
    }
}

fn game_at_hit(lines: &Lines, hit: PositionOccurrence) -> GameAtMove {
    let PositionOccurrence { at, turn, .. } = hit;
    GameAtMove {
        turn: lines.turn_from_game(at.line).then(turn).number(),
        swapped: lines.color_in_game(at.line, Color::Black) == Color::White,
        ..GameAtMove::new(&lines.selection, lines.game(at.line), lines.game_ply_at(at))
    }
}
