//! What `trends` prints and tabulates, and its page.

mod course_tables;
mod followed_tables;

use moveweave_trends::Story;

use crate::sections::trends::{self, course, followed, leaders, shifts};
use crate::words::count;
use crate::{Page, Presentation};

const PERIODS_PRINTED: usize = 40;
const LINES_PRINTED: usize = 5;
const LEADERS_PRINTED: usize = 5;

pub fn present(story: &Story) -> Presentation {
    let trends = &story.trends;
    let mut out = Presentation::default();
    out.say("\n");
    out.say_findings(trends::findings(story));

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
            out.warn(format!("no dated game meets --follow {}", subject.condition));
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

pub fn page(story: &Story, provenance: Vec<(&'static str, String)>) -> Page {
    let store = &story.trends.store;
    let games = count(story.trends.calendar.placed(), "game");
    Page {
        title: format!("Trends in {games} of {}", store.kind()),
        sections: trends::sections(story),
        provenance,
    }
}
