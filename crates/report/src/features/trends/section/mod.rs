//! When play changed, in what, and who led: the page of `trends`, and its part of the report.

pub(crate) mod course;
pub(crate) mod followed;
pub(crate) mod leaders;
mod make_up;
pub(crate) mod shifts;
mod turning;

use moveweave_analysis::trends::{
    GamesByPeriod, Period, PeriodLength, PeriodSeries, TrendFindings, Trends,
};
use moveweave_numerics::{Estimate, Proportion};

use crate::plot::{Axis, Series};
use crate::words::{number, percent};
use crate::{Finding, PageSection, TextTable};

const INTERVALS: &str = "Each period stands at its middle. Its 95% interval allows for one \
    player's games being alike, and there is none if one player has most of them.";

pub fn findings(story: &TrendFindings) -> Vec<Finding> {
    let trends = &story.trends;
    let mut findings = turning::findings(trends);
    findings.extend(story.all_shifts().map(|(_, between)| shifts::finding(between)));
    findings.extend(story.followed.iter().flat_map(|subject| followed::findings(trends, subject)));
    findings.extend(course::left_out(trends));
    findings
}

/// The whole story, in order.
pub fn sections(story: &TrendFindings) -> Vec<PageSection> {
    let trends = &story.trends;
    let mut when = PageSection::new("when", "When play changed", turning::findings(trends));
    turning::add_to(&mut when, trends);
    when.tables = vec!["turning_points"];

    let mut what = PageSection::new("what", "What changed", Vec::new());
    for (place, (_, between)) in (1..).zip(story.all_shifts()) {
        what.findings.push(shifts::finding(between));
        shifts::add_to(&mut what, place, between);
    }
    what.tables = vec!["changes"];

    let mut who = PageSection::new("who", "Who took it up", Vec::new());
    for (place, subject) in (1..).zip(&story.followed) {
        who.findings.extend(followed::findings(trends, subject));
        followed::add_to(&mut who, place, trends, subject);
    }
    who.tables = vec!["followed", "followed_levels", "logistic_fits", "adopters"];

    let mut variety = PageSection::new("variety", "Diversity and departure depth", Vec::new());
    course::add_to(&mut variety, trends);

    let mut whose = PageSection::new("whose", "Whose games these are", course::left_out(trends));
    make_up::add_to(&mut whose, trends);
    whose.tables = vec!["periods"];

    let mut sections = vec![when, what, who, variety, whose];
    sections.retain(|section| !section.is_empty());
    sections
}

/// Its core, for the report: the clearest turning point, and what rose most there.
pub fn section(story: &TrendFindings) -> PageSection {
    let trends = &story.trends;
    let clearest = trends.clearest_first().first().map(|(_, between)| between);
    let subject = story.followed.first();

    let mut findings = turning::findings(trends);
    findings.extend(clearest.map(|between| shifts::finding(between).shown_in("trends-risers-1")));
    findings.extend(subject.into_iter().flat_map(|subject| followed::findings(trends, subject)));
    let mut section = PageSection::new("trends", "When play changed", findings);

    turning::add_to(&mut section, trends);
    for finding in course::left_out(trends) {
        section.note(finding.text);
    }
    if let Some(between) = clearest {
        shifts::add_to(&mut section, 1, between);
    }
    if let Some(subject) = subject {
        followed::add_to(&mut section, 1, trends, subject);
    }
    section.tables = vec!["periods", "turning_points", "changes", "followed", "adopters"];
    section
}

/// What a period is called in prose.
fn noun(calendar: &GamesByPeriod) -> &'static str {
    match calendar.length {
        PeriodLength::Month => "month",
        PeriodLength::Years(1) => "year",
        PeriodLength::Years(10) => "decade",
        _ => "period",
    }
}

/// The period that a change is measured from, unless that is the one right before.
fn gap_before(calendar: &GamesByPeriod, course: &PeriodSeries, place: usize) -> Option<Period> {
    let since = calendar.periods[course.in_period(place)?.change.as_ref()?.since];
    (calendar.periods[place].since(since) > 1).then_some(since)
}

/// Marks the changes of these periods that cross a gap.
fn with_gaps(grid: TextTable, trends: &Trends, places: impl Iterator<Item = usize>) -> TextTable {
    let gaps = places.map(|place| gap_before(&trends.calendar, trends.main_course(), place));
    grid.with_column("Change since", gaps.map(|since| since.map(|since| since.to_string())))
}

fn time_axis(calendar: &GamesByPeriod) -> Axis {
    if calendar.length == PeriodLength::Month { Axis::months() } else { Axis::years() }
}

/// Takes each period by its place in the calendar.
fn estimates(
    name: impl Into<String>,
    style: usize,
    calendar: &GamesByPeriod,
    by_period: impl IntoIterator<Item = (usize, Estimate)>,
) -> Series {
    let by_time =
        by_period.into_iter().map(|(place, figure)| (calendar.periods[place].middle(), figure));
    Series::estimates(name, style, by_time)
}

/// `12% of 250`
fn share_of_games(share: Proportion) -> String {
    match share.of {
        0 => "no games".into(),
        games => format!("{} of {}", percent(share.value()), number(games)),
    }
}
