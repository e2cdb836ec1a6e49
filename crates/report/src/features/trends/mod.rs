//! The text, tables and page of the `trends` command.

mod followed_tables;
mod period_tables;
pub mod section;
mod summary;

pub use summary::{FollowedSummary, LineChanges, TrendsSummary, TurningPoint};

use moveweave_analysis::trends::TrendFindings;

use self::section::{diversity, followed, leaders, losses, shifts};
use crate::words::games_of;
use crate::{Presentation, ReportPage};

const PERIODS_PRINTED: usize = 40;
const LINES_PRINTED: usize = 5;
const LEADERS_PRINTED: usize = 5;

pub fn present(result: &TrendFindings) -> (TrendsSummary, Presentation) {
    let trends = &result.trends;
    let mut out = Presentation::default();
    out.say("\n");
    out.say_findings(section::findings(result));

    let measured = trends.main_series().measures.len();
    let title = match measured > PERIODS_PRINTED {
        true => format!("The last {PERIODS_PRINTED} periods that were measured"),
        false => "Each period".into(),
    };
    out.say_table(&title, &diversity::periods_text_table(trends, PERIODS_PRINTED));
    out.say_table(losses::TITLE, &losses::text_table(trends));

    for (_, between) in result.all_shifts() {
        let title = format!("Lines that rose and fell from {}", shifts::spans(between));
        out.say_table(&title, &shifts::text_table(between, LINES_PRINTED));
    }
    for subject in &result.followed {
        let title = format!("The first regular users of {}", followed::name(subject));
        out.say_table(&title, &leaders::text_table(trends, subject, LEADERS_PRINTED));
        if subject.curve.total().count == 0 {
            out.warn(format!("no dated game meets `follow={}`", subject.condition));
        }
    }

    out.tables = vec![
        period_tables::periods(trends),
        period_tables::turning_points(trends),
        period_tables::changes(result),
        followed_tables::followed(result),
        followed_tables::levels(result),
        followed_tables::fits(result),
        followed_tables::adopters(result),
    ];
    (TrendsSummary::of(result), out)
}

pub fn page(result: &TrendFindings, provenance: Vec<(&'static str, String)>) -> ReportPage {
    let selection = &result.trends.selection;
    let games = result.trends.calendar.placed();
    ReportPage {
        title: format!("Trends in {}", games_of(games, selection.kind())),
        sections: section::sections(result),
        provenance,
    }
}
