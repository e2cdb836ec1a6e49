//! The lines that rose or fell from one span of time to another.
//!
//! A line is judged by the share of its last move at the station before it, so that a fashion is
//! credited to the move that makes it and not to every line below.

mod forks;
mod votes;

use moveweave_numerics::{FALSE_DISCOVERY_RATE, Proportion, q_values};
use moveweave_openings::{LineKind, LinePlan};
use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::{Move, line_text};
use moveweave_store::{GameId, Selection};
use rayon::prelude::*;

use self::forks::Forks;
use self::votes::Electors;
use crate::contrast::VotingUnit;

/// Something of the earlier span, and the same of the later.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct BeforeAfter<T> {
    pub before: T,
    pub after: T,
}

/// The games of some time.
#[derive(Debug, Clone)]
pub struct DateSpan {
    /// Its dates, as a condition writes them.
    pub name: String,
    pub games: Vec<GameId>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct LineShift {
    pub kind: LineKind,
    /// By the commonest order of moves.
    pub moves: Vec<Move>,
    /// Its last move, among the lines that had the choice.
    pub shares: BeforeAfter<Proportion>,
    /// All the lines of its kind.
    pub lines: BeforeAfter<u64>,
    /// The mean shares of the players who had the choice often enough in both spans.
    pub steady_shares: Option<BeforeAfter<f64>>,
    /// Of `shares`. It is positive for a riser.
    pub z: f64,
    /// From the test with one vote for each [`VotingUnit`].
    pub p_value: f64,
    pub q_value: f64,
}

#[derive(Debug, Clone)]
pub struct LineShifts {
    pub names: BeforeAfter<String>,
    pub games: BeforeAfter<usize>,
    pub unit: VotingUnit,
    pub tested: usize,
    /// The clearest first.
    pub risers: Vec<LineShift>,
    pub fallers: Vec<LineShift>,
}

impl<T> BeforeAfter<T> {
    pub fn map<U>(&self, convert: impl Fn(&T) -> U) -> BeforeAfter<U> {
        BeforeAfter { before: convert(&self.before), after: convert(&self.after) }
    }

    fn side_mut(&mut self, is_after: bool) -> &mut T {
        if is_after { &mut self.after } else { &mut self.before }
    }
}

impl LineShift {
    /// The condition that finds its games.
    pub fn condition(&self) -> String {
        let key = if self.kind.corner.is_some() { "corner" } else { "position" };
        format!("{key}={}", line_text(self.kind.game, &self.moves))
    }
}

impl LineShifts {
    pub fn between(
        selection: &Selection,
        spans: &BeforeAfter<DateSpan>,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        progress.step("finding what changed", 0, None)?;
        let electors = Electors::new(selection, spans);
        let plans: Vec<_> = LinePlan::every_kind(selection.kind()).collect();
        let by_kind = plans.into_par_iter().map(|plan| {
            let forks = Forks::new(selection, spans, plan, progress)?;
            Ok(electors.test_each(&forks))
        });
        let mut tested = by_kind.collect::<Result<Vec<_>, Cancelled>>()?.concat();

        // Lines of all kinds share one false discovery rate.
        tested.sort_by(|a, b| a.shift.p_value.total_cmp(&b.shift.p_value));
        let q_values = q_values(&Vec::from_iter(tested.iter().map(|test| test.shift.p_value)));
        let mut shifts = Vec::new();
        for (test, q_value) in tested.iter().zip(q_values) {
            if q_value <= FALSE_DISCOVERY_RATE && test.do_games_agree {
                shifts.push(LineShift { q_value, ..test.shift.clone() });
            }
        }

        // By the votes' own t, obscure lines would come first.
        shifts.sort_by(|a, b| b.z.abs().total_cmp(&a.z.abs()).then_with(|| a.moves.cmp(&b.moves)));
        let (risers, fallers) = shifts.into_iter().partition(|shift| shift.z > 0.0);
        Ok(Self {
            names: spans.map(|span| span.name.clone()),
            games: spans.map(|span| span.games.len()),
            unit: electors.unit,
            tested: tested.len(),
            risers,
            fallers,
        })
    }
}
