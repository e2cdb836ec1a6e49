//! The part of the trends page on who first played something, and who first made it a habit.

use moveweave_analysis::trends::{AdoptionDateInterval, FollowedTrend, Trends};
use moveweave_numerics::Proportion;

use crate::words::{game_date, joined, list, number, percent, shortened};
use crate::{PageSection, TextTable};

const NAMED: usize = 3;
const LISTED: usize = 12;
const LONGEST_NAME: usize = 40;

pub fn sentences(trends: &Trends, subject: &FollowedTrend) -> Option<String> {
    let sentences = [first_uses(trends, subject), first_habits(trends, subject)];
    Some(joined(sentences.into_iter().flatten(), " ")).filter(|it| !it.is_empty())
}

fn first_uses(trends: &Trends, subject: &FollowedTrend) -> Option<String> {
    let selection = &trends.selection;
    let uses = subject.first_uses.iter().take(NAMED).map(|first| {
        let name = shortened(selection.store().player_name(first.player), LONGEST_NAME);
        format!("{name} ({})", game_date(selection, first.game))
    });
    let uses = Some(Vec::from_iter(uses)).filter(|uses| !uses.is_empty())?;
    Some(format!("The first to play it during its rise were {}.", list(&uses)))
}

fn first_habits(trends: &Trends, subject: &FollowedTrend) -> Option<String> {
    let leaders = subject.leaders();
    let ((_, first), others) = leaders.split_first()?;
    let named = leaders.iter().take(NAMED).map(|&(leader, habit)| {
        let name = shortened(trends.selection.store().player_name(leader.player), LONGEST_NAME);
        format!("{name} ({})", start(habit))
    });
    let named = list(&Vec::from_iter(named));
    let users = if others.is_empty() { "user" } else { "users" };
    let title = match subject.rose_since {
        Some(year) => {
            format!("Apart from players who had stopped by {year}, the first regular {users}")
        }
        None => format!("In these games, the first regular {users}"),
    };
    let rivals = others.iter().filter(|(_, habit)| !first.precedes(*habit)).count();
    Some(match rivals {
        _ if others.is_empty() => format!("{title} was {named}."),
        0 => format!("{title} were {named}. The first of them clearly came before the others."),
        1 => format!("{title} were {named}. Either of two players could have been first."),
        _ => format!(
            "{title} were {named}. Their order is uncertain: any of {} players could have been \
             first.",
            rivals + 1
        ),
    })
}

/// Formats the start of a habit, as in `between 2017-01-02 and 2017-04-08`.
fn start(AdoptionDateInterval { earliest, latest }: AdoptionDateInterval) -> String {
    if earliest == latest { latest.to_string() } else { format!("between {earliest} and {latest}") }
}

pub fn add_to(section: &mut PageSection, trends: &Trends, subject: &FollowedTrend) {
    let leaders = text_table(trends, subject, LISTED);
    if leaders.is_empty() {
        return;
    }
    section.text_table("The first regular users", leaders);
    section.text(format!(
        "Regular use begins when a player's share becomes clearly higher than both their own \
         earlier share and that of other players. The two dates are the 95% confidence interval of \
         that moment. {} Regular use is detected soonest in the most active players, so a player \
         with few games here may have been earlier.",
        match subject.is_a_move {
            true => "A game counts for the player whose move completed it.",
            false => "A game counts for both its players.",
        }
    ));
}

pub fn text_table(trends: &Trends, subject: &FollowedTrend, most: usize) -> TextTable {
    let selection = &trends.selection;
    let mut leaders = subject.leaders();
    leaders.truncate(most);
    let rows = leaders.iter().map(|(leader, habit)| {
        [
            shortened(selection.store().player_name(leader.player), LONGEST_NAME),
            habit.earliest.to_string(),
            habit.latest.to_string(),
            share_of_games(leader.shares.before),
            share_of_games(leader.shares.after),
            game_date(selection, leader.first_game),
        ]
    });
    let levels = leaders.iter().map(|(leader, _)| leader.level.map(|level| level.to_string()));
    TextTable::new(
        &["Player", "Earliest start", "Latest start", "Before", "After", "First use"],
        rows,
    )
    .with_column("Rating or rank", levels)
}

/// Formats a share with its number of games, as in `12% of 250`.
pub fn share_of_games(share: Proportion) -> String {
    match share.of {
        0 => "no games".into(),
        games => format!("{} of {}", percent(share.value()), number(games)),
    }
}
