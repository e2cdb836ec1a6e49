//! Spends an engine's time on the commonest habits and the latest games, and checks the worst
//! findings again.

use foldhash::HashSet;
use moveweave_engines::external::{EngineError, Evaluator, GameMove};
use moveweave_formats::notes::EngineVerdict;
use moveweave_openings::GameIdAndColor;
use moveweave_store::Selection;

use crate::judged_games::moves_of;
use crate::{CostlyMove, Habit, JudgedGames, MoveLoss};

/// The numbers of real boards on which a joseki is judged at first, and when it is checked.
const BOARDS_AT_FIRST: usize = 3;
const BOARDS_TO_CHECK: usize = 5;
/// A habit is checked if its first loss is at least this share of the least that is listed.
const SEVERITY_TO_CHECK: f64 = 0.8;

/// An engine, and how much it may search for one review.
pub struct EngineBudget<'a> {
    pub evaluator: &'a mut Evaluator,
    pub nodes: u64,
    /// The most positions of the first pass.
    pub positions: usize,
}

impl EngineBudget<'_> {
    /// Judges the commonest habits with half of the positions, and the latest games with the rest.
    /// If either needs less, the other gets more. `habits` has the commonest first.
    pub(crate) fn judge(
        &mut self,
        selection: &Selection,
        habits: &mut [Habit],
        latest_games: &[GameIdAndColor],
        judged: &mut JudgedGames,
    ) -> Result<(), EngineError> {
        let open_moves = |&side: &GameIdAndColor| {
            Vec::from_iter(moves_of(selection, side).filter(|&mv| judged.get(mv).is_none()))
        };
        let games_within = |mut positions: usize| {
            let fits = |moves: &Vec<_>| {
                positions.checked_sub(2 * moves.len()).map(|left| positions = left).is_some()
            };
            latest_games.iter().map(open_moves).take_while(fits).flatten().collect::<Vec<_>>()
        };
        let for_habits = self.positions - 2 * games_within(self.positions / 2).len();
        let (affordable, used) = habits_within(habits, for_habits);
        let moves = games_within(self.positions - used);

        let mut habits = Vec::from_iter(&mut habits[..affordable]);
        let verdicts =
            self.judge_together(selection, &mut habits, BOARDS_AT_FIRST, &moves, self.nodes)?;
        moves.into_iter().zip(verdicts).for_each(|(mv, verdict)| judged.insert(mv, verdict.judged));
        Ok(())
    }

    /// Judges the costliest habits and the `worst` moves again with a deeper search, and drops the
    /// moves that are then no longer costly.
    pub(crate) fn check(
        &mut self,
        selection: &Selection,
        habits: &mut [Habit],
        worst: &mut Vec<CostlyMove>,
        judged: &mut JudgedGames,
    ) -> Result<(), EngineError> {
        // A search in Go costs far more, and a joseki needs several.
        let (factor, most_habits) = if selection.kind().is_chess() { (10, 30) } else { (4, 12) };
        let mut suspects =
            Vec::from_iter(habits.iter_mut().filter(|it| it.severity() >= SEVERITY_TO_CHECK));
        suspects.sort_by(|a, b| b.cost().unwrap_or(0.0).total_cmp(&a.cost().unwrap_or(0.0)));
        suspects.truncate(most_habits);

        let (moves, nodes) =
            (Vec::from_iter(worst.iter().map(|it| it.mv)), self.nodes.saturating_mul(factor));
        let verdicts =
            self.judge_together(selection, &mut suspects, BOARDS_TO_CHECK, &moves, nodes)?;
        for (costly, verdict) in worst.iter_mut().zip(verdicts) {
            let EngineVerdict { judged: checked, best_line, reply, .. } = verdict;
            *costly = CostlyMove { mv: costly.mv, judged: checked, best_line, reply };
            judged.insert(costly.mv, checked);
        }
        worst.retain(|it| MoveLoss::of(&it.judged).is_costly());
        worst.sort_by(|a, b| {
            MoveLoss::of(&b.judged).size().total_cmp(&MoveLoss::of(&a.judged).size())
        });
        Ok(())
    }

    /// Judges habits and single moves as one job, and returns the verdicts on the single moves.
    fn judge_together(
        &mut self,
        selection: &Selection,
        habits: &mut [&mut Habit],
        boards: usize,
        single_moves: &[GameMove],
        nodes: u64,
    ) -> Result<Vec<EngineVerdict>, EngineError> {
        let of_habits = habits.iter().flat_map(|habit| habit.moves_on(boards));
        let moves = Vec::from_iter(of_habits.chain(single_moves.iter().copied()));
        let mut verdicts = self.evaluator.judge(selection, &moves, nodes)?.into_iter();
        for habit in habits {
            let own = Vec::from_iter(verdicts.by_ref().take(habit.boards(boards).len()));
            habit.judge_by_engine(&own, nodes);
        }
        Ok(verdicts.collect())
    }
}

/// Returns how many of the first habits fit into `positions`, and the positions that they take.
fn habits_within(habits: &[Habit], positions: usize) -> (usize, usize) {
    let (mut used, mut seen) = (0, HashSet::default());
    let fits = |habit: &&Habit| {
        // The habits of one whole position share its search.
        let is_shared = !habit.is_joseki() && !seen.insert(habit.repeated.key);
        let needed = 2 * habit.boards(BOARDS_AT_FIRST).len() - usize::from(is_shared);
        let fits = used + needed <= positions;
        used += if fits { needed } else { 0 };
        fits
    };
    (habits.iter().take_while(fits).count(), used)
}
