//! `/api/openings`: the moves that are played from a position.

use std::sync::Arc;

use moveweave_openings::OpeningLinePlan;
use moveweave_progress::Cancelled;
use moveweave_report::gains::if_representative;
use moveweave_rules::{
    CanonicalPosition, Date, Game, GameKind, GameMoves, GoRank, Move, Position, WinDrawCounts,
};
use moveweave_store::Selection;
use moveweave_store::continuations::{
    AskedPosition, ContinuationStats, ContinuationTable, FilteredGames, PlayerScore,
    PositionOccurrence,
};
use moveweave_store::scores::Gain;
use serde::Serialize;

use super::line;
use super::parts::{
    ForecastMove, GameAtMove, GameSummary, OpeningName, PositionReply, StartPosition, move_texts,
};
use super::starts::{StartPositionCount, other_starts};
use crate::ApiRequest;
use crate::filters::{self, GameFilter};
use crate::periods::PositionGamesPerPeriod;
use crate::query::{ApiError, PAGING_PARAMETERS, QueryParams};

const MOST_CONTINUATIONS: usize = 50;

/// The position and the games that the parameters of a request name.
pub struct OpeningsRequest {
    asked: Game,
    plan: OpeningLinePlan,
    merge_transpositions: bool,
    pub kept: Arc<FilteredGames>,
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
    /// The number of games, or of corners.
    games: u64,
    distinct_games: u64,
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
    games_by_period: Vec<u64>,
    first: Option<GameSummary>,
    /// The earliest game with this move, at the position after the move.
    first_place: Option<GameAtMove>,
    last_date: Option<Date>,
    in_repertoire: bool,
    reference: Option<WinDrawCounts>,
    reference_gain: Option<Gain>,
    played: Option<PlayerScoreReply>,
    faced: Option<PlayerScoreReply>,
}

#[derive(Serialize)]
struct PlayerScoreReply {
    games: u64,
    wins: u64,
    draws: u64,
    losses: u64,
    rated: u64,
    predicted_points: f64,
    gain: Option<Gain>,
}

impl PlayerScoreReply {
    fn if_any(score: &PlayerScore) -> Option<Self> {
        let PlayerScore { games, wins, draws, losses, rated, predicted_points, ref gain } = *score;
        (games > 0).then(|| Self {
            games,
            wins,
            draws,
            losses,
            rated,
            predicted_points,
            gain: gain.gain(),
        })
    }
}

pub fn openings(explorer: &ApiRequest<'_>, query: &QueryParams) -> Result<OpeningsReply, ApiError> {
    let lookup = OpeningsRequest::read(explorer, query)?;
    let (selection, asked, play) = (&explorer.selection, lookup.position(), lookup.asked.play());
    let kind = play.kind;

    let paging = query.paging()?;
    let (own, reference) = explorer.tasks.click("Counting the moves", |progress| {
        let count = |all: &Selection, kept| all.continuations(kept, &asked, paging, progress);
        // The filter does not apply to the reference.
        let reference = explorer.config.reference.as_ref().map(|it| count(it.selection(), None));
        Ok::<_, Cancelled>((count(selection, Some(&lookup.kept))?, reference.transpose()?))
    })?;
    let next_moves = own.moves_by_popularity(reference.as_deref());
    let repertoire = explorer.config.repertoire.as_ref().filter(|_| lookup.plan.corner.is_none());
    let prepared = repertoire.map(|it| named_as_listed(it.moves_after(play), play, &next_moves));
    let prepared = prepared.unwrap_or_default();
    // A move of the repertoire is listed even if it is rare or has never been played.
    let mut listed = Vec::from_iter(next_moves.iter().copied().take(MOST_CONTINUATIONS));
    listed.extend(Vec::from_iter(prepared.iter().filter(|mv| !listed.contains(mv))));
    let periods = PositionGamesPerPeriod::of(&own.games_by_year());
    let entry = |&mv| ContinuationEntry {
        in_repertoire: prepared.contains(&mv),
        ..lookup.entry(selection, mv, (&own, &periods), reference.as_deref())
    };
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
        games: own.results().games,
        distinct_games: own.distinct_games(),
        results: own.results(),
        reference_games: reference.as_ref().map(|reference| reference.results().games),
        continuations: listed.iter().map(entry).collect(),
        periods,
        more_continuations: next_moves.iter().filter(|mv| !listed.contains(mv)).count(),
        forecast: ForecastMove::after(model, play),
        page: own.page.iter().map(|&hit| game_at_hit(selection, hit)).collect(),
    })
}

impl OpeningsRequest {
    pub fn read(explorer: &ApiRequest<'_>, query: &QueryParams) -> Result<Self, ApiError> {
        let own = ["transpositions"];
        query.allow(
            &[&line::PARAMETERS[..], &own, &filters::PARAMETERS, &PAGING_PARAMETERS].concat(),
        )?;
        let filter = GameFilter::read(&explorer.config, query)?;
        let merge_transpositions = query.get("transpositions")?.unwrap_or(true);
        let plan = line::read_plan(explorer.selection.kind(), query)?;
        let asked = line::read(explorer.selection.kind(), plan, query)?;
        let filter = if plan.corner.is_some() { filter.for_corners() } else { filter };

        Ok(Self { asked, plan, merge_transpositions, kept: explorer.filtered_games(&filter)? })
    }

    pub fn position(&self) -> AskedPosition<'_> {
        AskedPosition::new(self.asked.play(), self.plan.corner.is_some(), self.merge_transpositions)
    }

    fn starts(&self) -> Vec<StartPositionCount> {
        let has_choice = !self.asked.kind.is_chess() && self.plan.corner.is_none();
        if !has_choice || !self.asked.moves.is_empty() {
            return Vec::new();
        }
        other_starts(&self.kept.games)
    }

    fn entry(
        &self,
        selection: &Selection,
        mv: Move,
        (own, periods): (&ContinuationTable, &PositionGamesPerPeriod),
        reference: Option<&ContinuationTable>,
    ) -> ContinuationEntry {
        let play = self.asked.play();
        let kind = play.kind;
        let continuation = own.with(mv);
        let first = continuation.earliest.map(|(_, mut hit)| {
            hit.ply += u16::from(!self.position().awaits_its_start());
            game_at_hit(selection, hit)
        });
        let in_reference = reference.map(|reference| reference.with(mv));
        let gain =
            |it: &ContinuationStats| if_representative(it.movers.gain(), it.results.finished());

        ContinuationEntry {
            mv: kind.move_text(mv),
            text: Position::after(play).notation(mv),
            opening: OpeningName::of(GameMoves { moves: &[play.moves, &[mv]].concat(), ..play }),
            results: continuation.results,
            gain: gain(&continuation),
            mean_rating: continuation.mean_rating().map(|mean| rating_text(kind, mean)),
            games_by_period: periods.count(&continuation.games_by_year),
            first: first.as_ref().map(|place| place.game.clone()),
            first_place: first,
            last_date: continuation.latest_date(),
            in_repertoire: false,
            reference: in_reference.as_ref().map(|it| it.results),
            reference_gain: in_reference.as_ref().and_then(gain),
            played: PlayerScoreReply::if_any(&continuation.played),
            faced: PlayerScoreReply::if_any(&continuation.faced),
        }
    }
}

/// Replaces each move by the `listed` one that is its mirror image on a symmetric board, if any is.
fn named_as_listed(moves: Vec<Move>, play: GameMoves<'_>, listed: &[Move]) -> Vec<Move> {
    let symmetries = CanonicalPosition::after(play, true).to_common;
    let common = |mv| symmetries.common_move(play.kind, mv);
    let named = |mv| listed.iter().copied().find(|&it| common(it) == common(mv)).unwrap_or(mv);
    moves.into_iter().map(named).collect()
}

fn rating_text(kind: GameKind, rating: f64) -> String {
    match kind {
        GameKind::Go { .. } => GoRank::from_steps(rating as i8).to_string(),
        _ => rating.to_string(),
    }
}

fn game_at_hit(selection: &Selection, hit: PositionOccurrence) -> GameAtMove {
    let (ply, turn) = hit.ply_and_turn_in(selection.game(hit.game));
    let place = GameAtMove::new(selection, hit.game, ply);
    GameAtMove { turn: turn.number(), swapped: hit.swaps_colors, ..place }
}
