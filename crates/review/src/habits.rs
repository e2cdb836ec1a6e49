//! A player's habits, their losses, and the choice of those that a review lists.

use foldhash::HashSet;
use moveweave_engines::external::GameMove;
use moveweave_formats::notes::{EngineVerdict, recorded_best_line};
use moveweave_numerics::fisher_p_above;
use moveweave_openings::LineAndPly;
use moveweave_rules::Move;
use moveweave_rules::go::PASS;

use crate::{JudgedGames, MoveLoss, RepeatedMove};

pub const FEWEST_GAMES_OF_A_HABIT: usize = 3;
/// A move is rare if the reference plays it in less than this share of its games.
pub const RAREST_USUAL_SHARE: f64 = 0.05;
/// A rare move is listed if chance would make the player's games differ that much this seldom.
const LARGEST_P_VALUE: f64 = 0.01;

/// A move that the player has made in one position in several games.
#[derive(Debug, Clone)]
pub struct Habit {
    pub repeated: RepeatedMove,
    pub verdict: Option<HabitVerdict>,
}

#[derive(Debug, Clone)]
pub struct HabitVerdict {
    /// The median loss over the boards.
    pub loss: MoveLoss,
    pub boards: usize,
    /// The better move with its line, turned as the example's line is. It may be unknown.
    pub best_line: Vec<Move>,
    /// The play that the engine expects after the habit, turned in the same way.
    pub reply: Vec<Move>,
    /// The engine's budget, or `None` if the verdict comes from the evaluations in the records.
    pub nodes: Option<u64>,
}

impl Habit {
    pub fn is_joseki(&self) -> bool {
        self.repeated.lines.are_corners()
    }

    /// Returns the games times the loss.
    pub fn cost(&self) -> Option<f64> {
        Some(self.repeated.games() as f64 * self.verdict.as_ref()?.loss.size())
    }

    /// Returns the loss as a multiple of the least that is listed, or 0 without a verdict.
    pub(crate) fn severity(&self) -> f64 {
        self.verdict.as_ref().map_or(0.0, |it| it.loss.relative_to(MoveLoss::OF_A_BAD_HABIT))
    }

    /// Returns how often the habit is played beyond what the reference's share predicts.
    fn excess_over_reference(&self) -> Option<f64> {
        let (own, usual) = (self.repeated.share_of_lines, self.repeated.reference?.same_move);
        Some(own.count as f64 - usual.value() * own.of as f64)
    }

    fn is_rare_in_reference(&self) -> bool {
        let own = self.repeated.share_of_lines;
        self.repeated.reference.is_some_and(|it| {
            it.same_move.value() < RAREST_USUAL_SHARE
                && fisher_p_above(own, it.same_move) <= LARGEST_P_VALUE
        })
    }

    /// Returns the better move with its line: the verdict's, or else the reference's main move.
    pub fn better_line(&self) -> Vec<Move> {
        let of_verdict = self.verdict.as_ref().map(|it| it.best_line.clone());
        of_verdict.filter(|line| !line.is_empty()).unwrap_or_else(|| {
            let main = self.repeated.reference.map(|it| it.main_move.0);
            let other = main.filter(|&main| main != self.repeated.common_move);
            Vec::from_iter(other.map(|main| self.repeated.as_shown(main)))
        })
    }

    /// Returns the places whose boards an engine judges. A whole position needs only one, and a
    /// joseki gets those of its latest games, up to `most`.
    pub(crate) fn boards(&self, most: usize) -> &[LineAndPly] {
        let RepeatedMove { places, example, .. } = &self.repeated;
        if self.is_joseki() {
            &places[..most.min(places.len())]
        } else {
            std::slice::from_ref(example)
        }
    }

    pub(crate) fn moves_on(&self, boards: usize) -> impl Iterator<Item = GameMove> {
        self.boards(boards).iter().map(|&place| self.repeated.in_game(place))
    }

    /// Takes the engine's verdicts on [`Self::boards`]. The example becomes a board on which the
    /// engine chooses the move that it chooses most often.
    pub(crate) fn judge_by_engine(&mut self, verdicts: &[EngineVerdict], nodes: u64) {
        let (repeated, boards) = (&self.repeated, self.boards(verdicts.len()));
        let choices = Vec::from_iter(boards.iter().zip(verdicts).map(|(&place, verdict)| {
            let best = repeated.turned_from_game(place, &verdict.best_line)[0];
            let is_elsewhere = repeated.lines.plan().corner.is_some_and(|it| !it.may_take(best));
            let best = if is_elsewhere { PASS } else { best };
            repeated.position_at(place).to_common.common_move(repeated.lines.kind(), best)
        }));
        let votes = |&at: &usize| {
            let same = choices.iter().filter(|&&other| other == choices[at]).count();
            (choices[at] != repeated.common_move, same)
        };
        let shown = (0..choices.len()).rev().max_by_key(votes).expect("a habit has a board");

        let (example, losses) = (boards[shown], verdicts.iter().map(|it| MoveLoss::of(&it.judged)));
        self.verdict = Some(HabitVerdict {
            loss: MoveLoss::median(&Vec::from_iter(losses)),
            boards: boards.len(),
            best_line: repeated.turned_from_game(example, &verdicts[shown].best_line),
            reply: repeated.turned_from_game(example, &verdicts[shown].reply),
            nodes: Some(nodes),
        });
        self.repeated.example = example;
    }

    /// Judges the habit by the evaluations in its games' records, if enough of them have any.
    pub(crate) fn judge_by_records(&mut self, records: &JudgedGames) {
        let repeated = &self.repeated;
        let with_loss = |&place| Some((place, MoveLoss::of(records.get(repeated.in_game(place))?)));
        let (places, losses): (Vec<_>, Vec<_>) =
            repeated.places.iter().filter_map(with_loss).unzip();
        if losses.len() < if self.is_joseki() { FEWEST_GAMES_OF_A_HABIT } else { 1 } {
            return;
        }

        let loss = MoveLoss::median(&losses);
        let advice = |&place| {
            let mv = repeated.in_game(place);
            let game = repeated.lines.selection.game(mv.game).to_game();
            let line = recorded_best_line(&game, mv.index, records.get(mv)?.best);
            let is_other = *line.first()? != game.moves[mv.index];
            is_other.then(|| (place, repeated.turned_from_game(place, &line)))
        };
        let is_bad = loss.relative_to(MoveLoss::OF_A_BAD_HABIT) >= 1.0;
        let advice = is_bad.then(|| places.iter().find_map(advice)).flatten();
        let (example, best_line) = advice.unwrap_or((repeated.example, Vec::new()));
        self.repeated.example = example;
        self.verdict = Some(HabitVerdict {
            loss,
            boards: losses.len(),
            best_line,
            reply: Vec::new(),
            nodes: None,
        });
    }
}

/// Returns the habits that lose enough, by their cost. Without an engine, the habits without a
/// verdict that the reference rarely plays follow, by their excess.
pub(crate) fn listed(habits: &[Habit], has_engine: bool) -> Vec<Habit> {
    let rank = |habit: &Habit| match habit.cost() {
        Some(cost) => (habit.severity() >= 1.0).then_some((0, cost)),
        None => Some((1, habit.excess_over_reference()?))
            .filter(|_| !has_engine && habit.is_rare_in_reference()),
    };
    let mut ranked = Vec::from_iter(habits.iter().filter_map(|habit| Some((rank(habit)?, habit))));
    ranked.sort_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));

    // A move early in a game of Go can be a habit both on the whole board and in its corner.
    let mut seen = HashSet::default();
    let is_new = |habit: &&Habit| {
        let moves = habit.repeated.places.iter().map(|&place| habit.repeated.in_game(place));
        let unseen = moves.clone().filter(|mv| !seen.contains(mv)).count();
        let is_new = 2 * unseen > habit.repeated.games();
        seen.extend(moves.filter(|_| is_new));
        is_new
    };
    ranked.into_iter().map(|(_, habit)| habit).filter(is_new).cloned().collect()
}

/// Returns up to `most` habits that mark the player, without their verdicts. These are the habits
/// with the greatest excess over a reference, or else long and frequent ones. No two share a line.
pub(crate) fn typical(habits: &[Habit], has_reference: bool, most: usize) -> Vec<Habit> {
    let weight = |habit: &Habit| match has_reference {
        true if habit.better_line().is_empty() => 0.0,
        true => habit.excess_over_reference().unwrap_or(0.0),
        false => habit.repeated.games() as f64 * f64::from(habit.repeated.example.ply + 1).powi(2),
    };
    let habits = Vec::from_iter(
        habits.iter().map(|it| Habit { repeated: it.repeated.clone(), verdict: None }),
    );
    let mut ranked = Vec::from_iter(habits.iter().filter(|habit| weight(habit) > 0.0));
    ranked.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
    let mut seen = HashSet::default();
    let is_new = |habit: &&Habit| {
        let lines = habit.repeated.places.iter().map(|place| (habit.is_joseki(), place.line));
        let is_new = !lines.clone().any(|line| seen.contains(&line));
        seen.extend(lines.filter(|_| is_new));
        is_new
    };
    ranked.into_iter().filter(is_new).take(most).cloned().collect()
}
