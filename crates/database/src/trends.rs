//! From what a user asks of a database's trends to the answers.

use moveweave_progress::{Cancelled, Progress};
use moveweave_records::{Condition, Sieve};
use moveweave_rules::GameStore;
use moveweave_trends::{Followed, Plan, Shifts, Span, Spans, Story, Subject, Use};
use rayon::prelude::*;

use crate::Games;

/// A thread's task, after which it hears of a cancellation.
const GAMES_A_TASK: usize = 2048;
/// Unasked, the first riser of so many turning points is followed.
const MOST_FOLLOWED: usize = 3;

#[derive(Debug, Clone, Default)]
pub struct Questions {
    pub spans: Option<Spans<Span>>,
    /// With none, what rose most is followed.
    pub follow: Vec<Condition>,
}

impl Questions {
    pub fn answer(
        &self,
        games: &Games,
        plan: &Plan,
        progress: &Progress,
    ) -> Result<Story, Cancelled> {
        let store = games.store();
        let trends = games.trends(plan, progress)?;
        let between = self.spans.as_ref().map(|spans| Shifts::between(store, spans, progress));
        let mut story = Story { trends, between_spans: between.transpose()?, followed: Vec::new() };

        progress.step("following", 0, None)?;
        let sought = match &self.follow[..] {
            [] => first_risers(&story),
            asked => asked.to_vec(),
        };
        let scored = games.scored();
        let followed = sought.par_iter().map(|condition| {
            let subject = subject(condition, store, progress)?;
            Ok(Followed::new(store, &scored, &story.trends.calendar, subject))
        });
        story.followed = followed.collect::<Result<_, Cancelled>>()?;
        Ok(story)
    }
}

/// That of the spans asked for, or else those of the clearest turning points.
fn first_risers(story: &Story) -> Vec<Condition> {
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
    store: &GameStore,
    progress: &Progress,
) -> Result<Subject, Cancelled> {
    let is_a_move = condition.is_a_move();
    let games = store.all();
    let tasks = games.par_chunks(GAMES_A_TASK).map(|games| {
        progress.check()?;
        let mut sieve = Sieve::new(std::slice::from_ref(condition));
        let uses = games.iter().map(|&game| match sieve.keeps(&store.view(game)) {
            true if is_a_move => Use { is_met: true, by: condition.completed_by(store.play(game)) },
            is_met => Use { is_met, by: [is_met; 2] },
        });
        Ok(uses.collect::<Vec<_>>())
    });

    let uses = tasks.collect::<Result<Vec<_>, Cancelled>>()?.concat();
    Ok(Subject { condition: condition.to_string(), query: condition.query().ok(), is_a_move, uses })
}
