//! From what a user asks of a database's trends to the answers.

use moveweave_progress::{Cancelled, Progress};
use moveweave_store::Selection;
use moveweave_store::condition::{Condition, ConditionFilter};
use rayon::prelude::*;

use crate::Analyses;
use crate::trends::{
    BeforeAfter, DateSpan, FollowedTrend, LineShifts, Subject, TrendFindings, TrendsPlan, Use,
};

/// A thread's task, after which it hears of a cancellation.
const GAMES_A_TASK: usize = 2048;
/// Unasked, the first riser of so many turning points is followed.
const MOST_FOLLOWED: usize = 3;

#[derive(Debug, Clone, Default)]
pub struct TrendQuery {
    pub spans: Option<BeforeAfter<DateSpan>>,
    /// With none, what rose most is followed.
    pub follow: Vec<Condition>,
}

impl TrendQuery {
    pub fn answer(
        &self,
        games: &Analyses,
        plan: &TrendsPlan,
        progress: &Progress,
    ) -> Result<TrendFindings, Cancelled> {
        let selection = games.selection();
        let trends = games.trends(plan, progress)?;
        let between =
            self.spans.as_ref().map(|spans| LineShifts::between(selection, spans, progress));
        let mut story =
            TrendFindings { trends, between_spans: between.transpose()?, followed: Vec::new() };

        progress.step("following", 0, None)?;
        let sought = match &self.follow[..] {
            [] => first_risers(&story),
            asked => asked.to_vec(),
        };
        let scored = games.scored();
        let followed = sought.par_iter().map(|condition| {
            let subject = subject(condition, selection, progress)?;
            Ok(FollowedTrend::new(selection, &scored, &story.trends.calendar, subject))
        });
        story.followed = followed.collect::<Result<_, Cancelled>>()?;
        Ok(story)
    }
}

/// That of the spans asked for, or else those of the clearest turning points.
fn first_risers(story: &TrendFindings) -> Vec<Condition> {
    let all_shifts = match &story.between_spans {
        Some(shifts) => vec![shifts],
        None => story.trends.clearest_first().into_iter().map(|(_, shifts)| shifts).collect(),
    };

    let mut risers = Vec::new();
    for shifts in all_shifts {
        if let Some(Ok(condition)) = shifts.risers.first().map(|riser| riser.condition().parse())
            && !risers.contains(&condition)
        {
            risers.push(condition);
        }
    }
    risers.truncate(MOST_FOLLOWED);
    risers
}

fn subject(
    condition: &Condition,
    selection: &Selection,
    progress: &Progress,
) -> Result<Subject, Cancelled> {
    let is_a_move = condition.is_a_move();
    let tasks = selection.ids().par_chunks(GAMES_A_TASK).map(|games| {
        progress.check()?;
        let mut filter = ConditionFilter::new(std::slice::from_ref(condition));
        let uses = games.iter().map(|&game| match filter.matches(&selection.game(game)) {
            true if is_a_move => {
                Use { is_met: true, by: condition.completed_by(selection.play(game)) }
            }
            is_met => Use { is_met, by: [is_met; 2] },
        });
        Ok(uses.collect::<Vec<_>>())
    });

    let uses = selection.per_game(tasks.collect::<Result<Vec<_>, Cancelled>>()?.concat());
    Ok(Subject { condition: condition.to_string(), query: condition.query().ok(), is_a_move, uses })
}
