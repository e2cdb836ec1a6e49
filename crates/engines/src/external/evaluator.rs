//! Judges moves, with one search for each distinct position that the cache lacks.

use std::time::{Duration, Instant};

use foldhash::HashMap;
use moveweave_formats::notes::EngineVerdict;
use moveweave_progress::Progress;
use moveweave_rules::notes::{Evaluation, JudgedMove};
use moveweave_rules::{CanonicalPosition, GameMoves, Position};
use moveweave_store::{GameId, Selection};
use rayon::prelude::*;

use super::cache::EvaluationKey;
use super::{EngineError, EngineLine, EngineQuery, EvaluationCache, PositionSearcher, SearchJob};

/// The time is forecast once the engines have worked this long, or have done a tenth of the work.
const TIME_TO_FORECAST: Duration = Duration::from_secs(5);
/// A forecast needs this many results, unless they are a tenth of the work.
const RESULTS_TO_FORECAST: usize = 32;

/// A move of a game, by its index from 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GameMove {
    pub game: GameId,
    pub index: usize,
}

/// The numbers of distinct positions that were searched, and that were found in the cache.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct SearchCounts {
    pub searched: usize,
    pub cached: usize,
}

/// How long some searches are expected to take in all, by the speed of the first.
#[derive(Debug, Clone, Copy)]
pub struct SearchForecast<'a> {
    pub engine: &'a str,
    pub nodes: u64,
    pub counts: SearchCounts,
    pub duration: Duration,
}

pub struct Evaluator {
    pub searcher: Box<dyn PositionSearcher>,
    pub cache: EvaluationCache,
    pub progress: Progress,
    pub on_forecast: Box<dyn Fn(SearchForecast<'_>) + Send>,
    pub counts: SearchCounts,
}

/// A position of a game, by the number of moves before it.
type GamePosition = (GameId, usize);

impl Evaluator {
    pub fn engine_name(&self) -> &str {
        &self.searcher.identity().name
    }

    /// Returns the verdict on each move.
    pub fn judge(
        &mut self,
        games: &Selection,
        moves: &[GameMove],
        nodes: u64,
    ) -> Result<Vec<EngineVerdict>, EngineError> {
        let around = |&GameMove { game, index }| [(game, index), (game, index + 1)];
        let mut positions = Vec::from_iter(moves.iter().flat_map(around));
        positions.sort_unstable();
        positions.dedup();
        let query = |(game, plies): GamePosition| EngineQuery::new(games.game(game), plies);
        let final_value = |(game, plies): GamePosition| {
            let play = games.play(game);
            Evaluation::of_finished(&(plies == play.moves.len()).then(|| Position::after(play))?)
        };
        let (numbers, lines) = self.evaluate(&positions, query, final_value, nodes)?;

        let verdicts = moves.par_iter().map(|mv| {
            let [before, after] = around(mv).map(|position| {
                &lines[numbers[positions.partition_point(|&other| other < position)]]
            });
            verdict(games.play(mv.game), mv.index, before, &after[0])
        });
        Ok(verdicts.collect())
    }

    /// Returns the engine's lines in each position, the best first.
    pub fn lines(
        &mut self,
        queries: &[EngineQuery],
        nodes: u64,
    ) -> Result<Vec<Vec<EngineLine>>, EngineError> {
        let final_value = |it: &EngineQuery| Evaluation::of_finished(&Position::after(it.play()));
        let (numbers, lines) =
            self.evaluate(&Vec::from_iter(queries), EngineQuery::clone, final_value, nodes)?;
        Ok(numbers.into_iter().map(|number| lines[number].clone()).collect())
    }

    /// Returns the number of each position among the distinct ones, and the lines of those.
    /// `final_value` gives the value of a mate or a stalemate, which no engine is asked about.
    fn evaluate<P: Copy + Sync>(
        &mut self,
        positions: &[P],
        query: impl Fn(P) -> EngineQuery + Sync,
        final_value: impl Fn(P) -> Option<Evaluation>,
        nodes: u64,
    ) -> Result<(Vec<usize>, Vec<Vec<EngineLine>>), EngineError> {
        let identity = self.searcher.identity();
        let key = |&position: &P| EvaluationKey::new(&query(position), identity, nodes);
        let all_keys: Vec<_> = positions.par_iter().map(key).collect();

        let (mut keys, mut distinct) = (Vec::new(), Vec::new());
        let mut known = HashMap::default();
        let numbers =
            Vec::from_iter(all_keys.into_iter().zip(positions).map(|(key, &position)| {
                *known.entry(key).or_insert_with(|| {
                    keys.push(key);
                    distinct.push(position);
                    keys.len() - 1
                })
            }));

        let mut lines = self.cache.get(&keys)?;
        let cached = lines.iter().flatten().count();
        for (lines, &position) in lines.iter_mut().zip(&distinct) {
            if let Some(value) = final_value(position) {
                *lines = Some(vec![EngineLine { value, moves: Vec::new() }]);
            }
        }

        let missing = Vec::from_iter((0..keys.len()).filter(|&number| lines[number].is_none()));
        let missing_keys = Vec::from_iter(missing.iter().map(|&number| keys[number]));
        let found =
            self.search(&missing_keys, &|at| query(distinct[missing[at]]), nodes, cached)?;
        missing.iter().zip(found).for_each(|(&number, found)| lines[number] = Some(found));
        Ok((numbers, lines.into_iter().flatten().collect()))
    }

    /// Searches the positions with these keys, and stores each result as soon as it comes.
    fn search(
        &mut self,
        keys: &[EvaluationKey],
        query: &(dyn Fn(usize) -> EngineQuery + Sync),
        nodes: u64,
        cached: usize,
    ) -> Result<Vec<Vec<EngineLine>>, EngineError> {
        let Self { searcher, cache, progress, on_forecast, counts } = self;
        let (total, engine) = (keys.len(), searcher.identity().name.clone());
        counts.searched += total;
        counts.cached += cached;

        let mut found = vec![Vec::new(); total];
        let (start, mut done, mut has_forecast) = (Instant::now(), 0, false);
        let job = SearchJob { positions: total, query, nodes, progress };
        let outcome = searcher.search(job, &mut |results| {
            if !results.is_empty() {
                cache.put(results.iter().map(|(at, lines)| (keys[*at], &lines[..])))?;
            }
            done += results.len();
            results.into_iter().for_each(|(at, lines)| found[at] = lines);

            let is_steady = done >= RESULTS_TO_FORECAST && start.elapsed() >= TIME_TO_FORECAST;
            if !has_forecast && done > 0 && (is_steady || 10 * done >= total) {
                has_forecast = true;
                let duration = start.elapsed().mul_f64(total as f64 / done as f64);
                let counts = SearchCounts { searched: total, cached };
                on_forecast(SearchForecast { engine: &engine, nodes, counts, duration });
            }
            // The searcher notices a cancellation itself, and then passes on its last results.
            _ = progress.step("evaluating", done as u64, Some(total as u64));
            Ok(())
        });

        let kept = "the finished positions are cached, so the next run will continue from there";
        outcome.map_err(|error| if done > 0 { error.with_remark(kept) } else { error })?;
        Ok(found)
    }
}

/// Judges the move at `index` by the lines of the position before it, if one of them starts with
/// it, and otherwise by the best line `after` it.
fn verdict(
    play: GameMoves<'_>,
    index: usize,
    before: &[EngineLine],
    after: &EngineLine,
) -> EngineVerdict {
    let (played, mut best) = (play.moves[index], before[0].clone());
    if !play.kind.is_chess() && best.moves[0] != played {
        // On a symmetric board, a mirror image of the engine's move is the engine's move.
        let symmetries = CanonicalPosition::after(play.until(index), true).to_common;
        if symmetries.common_move(play.kind, best.moves[0])
            == symmetries.common_move(play.kind, played)
        {
            best.moves = vec![played];
        }
    }
    let in_same_search = [&best].into_iter().chain(before).find(|line| line.moves[0] == played);
    let judged = JudgedMove {
        side: play.mover(index),
        best: Some(best.moves[0]),
        best_value: best.value,
        played_value: in_same_search.unwrap_or(after).value,
    };
    EngineVerdict { judged, best_line: best.moves, reply: after.moves.clone(), after: after.value }
}
