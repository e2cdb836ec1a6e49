//! `/api/openings`: what is played from a position.

use std::sync::Arc;

use moveweave_openings::{LinePlan, LinePly, Lines};
use moveweave_rules::{Color, Game, GameKind, Move, Position, Rank, ResultCounts, line_text};
use moveweave_store::scores::Gain;
use serde::Serialize;

use super::line;
use super::parts::{Diagrammed, Forecast, GameAtMove, Headers, OpeningName, Start, move_texts};
use super::starts::{StartEntry, other_starts};
use crate::Explorer;
use crate::atlas::{Hit, Transpositions};
use crate::continuations::{Continuations, Score};
use crate::filters::{self, Filter, FilteredGames};
use crate::paging::Paging;
use crate::query::{Query, Refusal};

const MOST_CONTINUATIONS: usize = 50;

/// A position, and the games that reach it.
pub struct Lookup<'a> {
    asked: Game,
    plan: LinePlan,
    transpositions: Transpositions,
    kept: Arc<FilteredGames>,
    has_player: bool,
    pub plays: &'a Lines,
    pub hits: Vec<Hit>,
}

#[derive(Serialize)]
pub struct OpeningsReply {
    moves: Vec<String>,
    /// The moves as people write them.
    line: String,
    start: Start,
    /// Before the first move of a game of Go, under the filter.
    starts: Vec<StartEntry>,
    opening: Option<OpeningName>,
    #[serde(flatten)]
    position: Diagrammed,
    legal: Vec<String>,
    games: usize,
    results: ResultCounts,
    reference_games: Option<u64>,
    periods: GamesByPeriod,
    continuations: Vec<ContinuationEntry>,
    more_continuations: usize,
    forecast: Option<Vec<Forecast>>,
    page: Vec<GameAtMove>,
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
    results: ResultCounts,
    /// The gain of the side that made the move.
    gain: Option<Gain>,
    mean_rating: Option<String>,
    games_by_period: Vec<u32>,
    first: Option<Headers>,
    /// That game after this move.
    first_place: Option<GameAtMove>,
    reference: Option<ResultCounts>,
    reference_gain: Option<Gain>,
    played: Option<Score>,
    faced: Option<Score>,
}

pub fn openings(explorer: &Explorer, query: &Query) -> Result<OpeningsReply, Refusal> {
    let lookup = Lookup::of(explorer, query)?;
    let Lookup { plays, hits, .. } = &lookup;
    let play = lookup.asked.play();
    let kind = play.kind;

    let player = lookup.has_player.then(|| &*lookup.kept);
    let own =
        Continuations::count(plays, &explorer.own.scored(), hits, lookup.side_to_move(), player);
    let reference = lookup.in_reference(explorer)?;
    let next_moves = own.moves_by_popularity(reference.as_ref());
    let listed = next_moves.iter().take(MOST_CONTINUATIONS);
    let page = Paging::read(query)?.page(hits, |hit| plays.facts(hit.place.line));
    // A corner lacks the rest of its board, which the predictor looks at.
    let model = explorer.model.as_deref().filter(|_| lookup.plan.corner.is_none());

    Ok(OpeningsReply {
        moves: move_texts(kind, play.moves),
        line: line_text(kind, play.moves),
        start: Start::of(play),
        starts: lookup.starts(),
        opening: OpeningName::of(kind, play.moves),
        position: Diagrammed::of(play),
        legal: move_texts(kind, &line::next_moves(play, lookup.plan)),
        games: hits.len(),
        results: own.results(),
        reference_games: reference.as_ref().map(|reference| reference.results().games),
        periods: GamesByPeriod::of(&own),
        continuations: listed.map(|&mv| lookup.entry(mv, &own, reference.as_ref())).collect(),
        more_continuations: next_moves.len().saturating_sub(MOST_CONTINUATIONS),
        forecast: Forecast::after(model, play),
        page: page.into_iter().map(|hit| place(plays, hit)).collect(),
    })
}

impl<'a> Lookup<'a> {
    pub fn of(explorer: &'a Explorer, query: &Query) -> Result<Self, Refusal> {
        let own = ["transpositions"];
        query.allow(
            &[&line::PARAMETERS[..], &own, &filters::PARAMETERS, &Paging::PARAMETERS].concat(),
        )?;
        let filter = Filter::read(explorer, query)?;
        let transpositions = match query.get("transpositions")? {
            Some(true) | None => Transpositions::Merged,
            Some(false) => Transpositions::Apart,
        };
        let plan = line::read_plan(explorer.selection.kind(), query)?;
        let asked = line::read(explorer.selection.kind(), plan, query)?;

        let kept = filter.kept(explorer)?;
        let atlas = explorer.own.of(plan, &explorer.workshop)?;
        let hits = atlas.reaching(asked.play(), transpositions, Some(&kept), &explorer.workshop)?;
        let has_player = filter.has_player();
        Ok(Self { asked, plan, transpositions, kept, has_player, plays: &atlas.plays, hits })
    }

    fn side_to_move(&self) -> Color {
        self.asked.play().mover(self.asked.moves.len())
    }

    fn starts(&self) -> Vec<StartEntry> {
        let has_choice = self.asked.kind != GameKind::Chess && self.plan.corner.is_none();
        if !has_choice || !self.asked.moves.is_empty() {
            return Vec::new();
        }
        other_starts(&self.plays.selection, |game| self.kept.has(game))
    }

    /// The filter does not apply there.
    fn in_reference(&self, explorer: &Explorer) -> Result<Option<Continuations>, Refusal> {
        let Some(reference) = &explorer.reference else { return Ok(None) };
        let atlas = reference.of(self.plan, &explorer.workshop)?;
        let hits =
            atlas.reaching(self.asked.play(), self.transpositions, None, &explorer.workshop)?;
        Ok(Some(Continuations::count(
            &atlas.plays,
            &reference.scored(),
            &hits,
            self.side_to_move(),
            None,
        )))
    }

    fn entry(
        &self,
        mv: Move,
        own: &Continuations,
        reference: Option<&Continuations>,
    ) -> ContinuationEntry {
        let play = self.asked.play();
        let kind = play.kind;
        let continuation = own.with(mv);
        let first = continuation
            .earliest
            .map(|(_, hit)| Hit { place: LinePly { ply: hit.place.ply + 1, ..hit.place }, ..hit });
        let in_reference = reference.map(|reference| reference.with(mv));
        let if_any = |score: Score| (score.games > 0).then_some(score);

        ContinuationEntry {
            mv: kind.move_text(mv),
            text: Position::after(play).notation(mv),
            opening: OpeningName::of(kind, &[play.moves, &[mv]].concat()),
            results: continuation.results,
            gain: continuation.gain(),
            mean_rating: continuation.mean_rating().map(|mean| rating_text(kind, mean)),
            games_by_period: continuation.games_by_period[..own.periods.count].to_vec(),
            first: first.map(|hit| place(self.plays, hit).game),
            first_place: first.map(|hit| place(self.plays, hit)),
            reference: in_reference.as_ref().map(|it| it.results),
            reference_gain: in_reference.and_then(|it| it.gain()),
            played: if_any(continuation.played),
            faced: if_any(continuation.faced),
        }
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

fn rating_text(kind: GameKind, rating: f64) -> String {
    match kind {
        GameKind::Chess => rating.to_string(),
        GameKind::Go { .. } => Rank::from_steps(rating as i8).to_string(),
    }
}

fn place(plays: &Lines, Hit { place, turn, .. }: Hit) -> GameAtMove {
    GameAtMove {
        game: Headers::of(&plays.selection, plays.game(place.line)),
        move_number: plays.game_ply_at(place) as u32,
        turn: plays.turn_from_game(place.line).then(turn).number(),
        swapped: plays.color_in_game(place.line, Color::Black) == Color::White,
    }
}
