//! The summary, text and tables of the `evaluate` command.

mod tables;

use std::sync::Arc;
use std::time::Duration;

use moveweave_analysis::MeanLosses;
use moveweave_engines::external::{EvaluatedGames, SearchCounts, SearchForecast};
use moveweave_network::NetworkDefinition;
use moveweave_rules::notes::Judgement;
use moveweave_rules::{Color, GameKind};
use moveweave_store::scores::ScoredGames;
use serde::Serialize;

use crate::words::{color_title, count, decimal, game_title, number, percent};
use crate::{Presentation, TextTable};

const GAMES_PRINTED: usize = 10;

/// How good the moves of some games were.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct EvaluateSummary {
    /// The name that the engine gives itself, if one was used.
    pub engine: Option<String>,
    /// The number of distinct positions that the engine searched in this run.
    pub positions_searched: usize,
    /// The number of distinct positions that were found in the cache.
    pub positions_cached: usize,
    /// The number of games.
    pub games: usize,
    /// The number of judged moves.
    pub moves: u64,
    /// The number of those moves that were judged by evaluations which their records had already.
    pub moves_from_records: u64,
    /// The mean loss of a move, in percentage points of winning chance.
    pub mean_loss: Option<f64>,
    /// The mean loss of a Go move, in points.
    pub mean_loss_points: Option<f64>,
    /// The share of the moves that are the engine's, among those for which that is known.
    pub agreement: Option<f64>,
    /// The number of moves that are inaccuracies by Lichess's thresholds.
    pub inaccuracies: u64,
    /// The number of moves that are mistakes.
    pub mistakes: u64,
    /// The number of moves that are blunders.
    pub blunders: u64,
}

/// The judged moves of one side of a game, or of all games.
#[derive(Default)]
struct JudgedMoveSums {
    losses: MeanLosses,
    judgements: [u64; Judgement::ALL.len()],
}

impl JudgedMoveSums {
    /// Adds the moves of the game at `at`: those of `side`, or else all.
    fn add_game(
        &mut self,
        games: &EvaluatedGames,
        scored: &ScoredGames,
        at: usize,
        side: Option<Color>,
    ) {
        let players = scored[games.selection.ids()[at]].clusters;
        for (index, judged) in
            games.judged_moves(at).filter(|(_, it)| side.is_none_or(|side| side == it.side))
        {
            self.losses.add(&judged, games.games[at].moves[index], players[judged.side as usize]);
            judged.judgement().into_iter().for_each(|it| self.judgements[it as usize] += 1);
        }
    }
}

/// Presents the games. `engine` is the engine's name with what it did, if one was used.
pub fn present(
    games: &Arc<EvaluatedGames>,
    scored: &Arc<ScoredGames>,
    network: NetworkDefinition,
    engine: Option<(&str, SearchCounts)>,
) -> (EvaluateSummary, Presentation) {
    let mut sums = JudgedMoveSums::default();
    (0..games.games.len()).for_each(|at| sums.add_game(games, scored, at, None));
    let JudgedMoveSums { losses, judgements: [inaccuracies, mistakes, blunders] } = sums;
    let counts = engine.map(|(_, counts)| counts).unwrap_or_default();
    let summary = EvaluateSummary {
        engine: engine.map(|(name, _)| name.into()),
        positions_searched: counts.searched,
        positions_cached: counts.cached,
        games: games.games.len(),
        moves: losses.moves(),
        moves_from_records: losses.moves().saturating_sub(games.judged_by_engine as u64),
        mean_loss: losses.loss().map(|mean| mean.value),
        mean_loss_points: losses.loss_in_points().map(|mean| mean.value),
        agreement: losses.agreement().map(|share| share.value),
        inaccuracies,
        mistakes,
        blunders,
    };

    let mut out = Presentation::default();
    out.say(format!("\n{}", sentences(&summary).join("\n")));
    let title =
        if summary.games > GAMES_PRINTED { "Accuracy in the first games" } else { "Accuracy" };
    out.say_table(title, &accuracy_table(games));
    out.tables = tables::all(games, scored, network).into();
    (summary, out)
}

fn sentences(summary: &EvaluateSummary) -> Vec<String> {
    let mut sentences = Vec::new();
    let by_engine = summary.moves - summary.moves_from_records;
    if let Some(engine) = summary.engine.as_ref().filter(|_| by_engine > 0) {
        sentences.push(format!(
            "{engine} evaluated {}. Positions searched: {}. Positions found in the cache: {}.",
            count(by_engine, "move"),
            number(summary.positions_searched),
            number(summary.positions_cached),
        ));
    }
    if summary.moves_from_records > 0 {
        let moves = count(summary.moves_from_records, "move");
        sentences.push(format!("Evaluations already in the records were used for {moves}."));
    }
    if let Some(loss) = summary.mean_loss {
        let points = summary.mean_loss_points.map(|it| format!(", and {it:.2} points of score"));
        let points = points.unwrap_or_default();
        sentences.push(format!(
            "On average, a move loses {loss:.2} percentage points of winning chance{points}."
        ));
    }
    sentences.extend(
        summary
            .agreement
            .map(|it| format!("{} of the moves are the engine's choice.", percent(it))),
    );
    let [inaccuracies, mistakes, blunders] =
        [summary.inaccuracies, summary.mistakes, summary.blunders].map(number);
    sentences
        .push(format!("Inaccuracies: {inaccuracies}. Mistakes: {mistakes}. Blunders: {blunders}."));
    sentences
}

fn accuracy_table(games: &EvaluatedGames) -> TextTable {
    let first = games.selection.kind().first_player();
    let rows = games.selection.ids().iter().enumerate().filter_map(|(at, &game)| {
        let [own, other] = [first, !first].map(|side| games.accuracy(at, side));
        own.or(other)
            .map(|_| [game_title(&games.selection, game), decimal(own, 1), decimal(other, 1)])
    });
    TextTable::new(&["Game", color_title(first), color_title(!first)], rows.take(GAMES_PRINTED))
}

/// Formats a search's budget, as in `50,000 nodes` or `25 visits`.
pub fn budget_text(kind: GameKind, nodes: u64) -> String {
    count(nodes, if kind.is_chess() { "node" } else { "visit" })
}

/// Returns the sentence that tells a waiting user how long the engine will take.
pub fn forecast_text(kind: GameKind, forecast: SearchForecast<'_>) -> String {
    let SearchForecast { engine, nodes, counts, duration } = forecast;
    let cached = match counts.cached {
        0 => String::new(),
        cached => format!(", and the cache has {} more", number(cached)),
    };
    format!(
        "{engine} is searching {} at {} each{cached}. That should take about {}.",
        count(counts.searched, "position"),
        budget_text(kind, nodes),
        duration_text(duration)
    )
}

fn duration_text(duration: Duration) -> String {
    let seconds = duration.as_secs_f64().max(1.0);
    let units = [("day", 86_400.0), ("hour", 3600.0), ("minute", 60.0)];
    let (unit, length) =
        units.into_iter().find(|(_, it)| seconds >= 2.0 * it).unwrap_or(("second", 1.0));
    count((seconds / length).round() as u64, unit)
}
