//! What `trends` prints and tabulates, and its page.

mod course_tables;
mod followed_tables;
pub mod section;
mod summary;

pub use summary::{FollowedSummary, LineChanges, TrendsSummary, TurningPoint};

use moveweave_analysis::trends::TrendFindings;

use crate::features::trends::section::{course, followed, leaders, shifts};
use crate::words::count;
use crate::{Page, Presentation};

const PERIODS_PRINTED: usize = 40;
const LINES_PRINTED: usize = 5;
const LEADERS_PRINTED: usize = 5;

pub fn present(story: &TrendFindings) -> Presentation {
    let trends = &story.trends;
    let mut out = Presentation::default();
    out.say("\n");
    out.say_findings(section::findings(story));

    let measured = trends.main_course().measures.len();
    let title = match measured > PERIODS_PRINTED {
        true => format!("The last {PERIODS_PRINTED} periods that were measured"),
        false => "Each period".into(),
    };
    out.say_grid(&title, &course::periods_grid(trends, PERIODS_PRINTED));

    for (_, between) in story.all_shifts() {
        let title = format!("Risers and fallers from {}", shifts::spans(between));
        out.say_grid(&title, &shifts::grid(between, LINES_PRINTED));
    }
    for subject in &story.followed {
        let title = format!("Who first made a habit of {}", followed::name(subject));
        out.say_grid(&title, &leaders::grid(trends, subject, LEADERS_PRINTED));
        if subject.curve.total().count == 0 {
            out.warn(format!("no dated game meets `follow={}`", subject.condition));
        }
    }

    out.tables = vec![
        course_tables::periods(trends),
        course_tables::turning_points(trends),
        course_tables::changes(story),
        followed_tables::followed(story),
        followed_tables::levels(story),
        followed_tables::fits(story),
        followed_tables::adopters(story),
    ];
    out
}

pub fn page(story: &TrendFindings, provenance: Vec<(&'static str, String)>) -> Page {
    let selection = &story.trends.selection;
    let games = count(story.trends.calendar.placed(), "game");
    Page {
        title: format!("Trends in {games} of {}", selection.kind()),
        sections: section::sections(story),
        provenance,
    }
}
