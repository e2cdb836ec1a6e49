//! The page of `trends` and its section in a report: when play changed, in what, and who led.

mod composition;
pub(crate) mod diversity;
pub(crate) mod followed;
pub(crate) mod leaders;
pub(crate) mod losses;
mod periods;
pub(crate) mod shifts;
mod turning_points;

use moveweave_analysis::trends::TrendFindings;

use crate::{PageSection, ReportFinding};

pub fn findings(result: &TrendFindings) -> Vec<ReportFinding> {
    let trends = &result.trends;
    let mut findings = turning_points::findings(trends);
    findings.extend(result.all_shifts().map(|(_, between)| shifts::finding(between)));
    findings.extend(result.followed.iter().flat_map(|subject| followed::findings(trends, subject)));
    findings.extend(diversity::left_out(trends));
    findings
}

/// Returns all the sections of the trends page, in order.
pub fn sections(result: &TrendFindings) -> Vec<PageSection> {
    let trends = &result.trends;
    let mut when = PageSection::new("when", "When play changed", turning_points::findings(trends));
    turning_points::add_to(&mut when, trends);
    when.tables = vec!["turning_points"];

    let mut what = PageSection::new("what", "What changed", Vec::new());
    for (index, (_, between)) in (1..).zip(result.all_shifts()) {
        what.findings.push(shifts::finding(between));
        shifts::add_to(&mut what, index, between);
    }
    what.tables = vec!["changes"];

    let mut who = PageSection::new("who", "Who adopted it", Vec::new());
    for (index, subject) in (1..).zip(&result.followed) {
        who.findings.extend(followed::findings(trends, subject));
        followed::add_to(&mut who, index, trends, subject);
    }
    who.tables = vec!["followed", "followed_levels", "logistic_fits", "adopters"];

    let mut variety = PageSection::new("variety", "Diversity and departure depth", Vec::new());
    diversity::add_to(&mut variety, trends);

    let mut quality = PageSection::new("quality", losses::TITLE, Vec::new());
    losses::add_to(&mut quality, trends);

    let mut whose =
        PageSection::new("whose", "Who played these games", diversity::left_out(trends));
    composition::add_to(&mut whose, trends);
    whose.tables = vec!["periods"];

    let mut sections = vec![when, what, who, variety, quality, whose];
    sections.retain(|section| !section.is_empty());
    sections
}

/// Returns the short section for a report: the clearest turning point, and what rose most there.
pub fn section(result: &TrendFindings) -> PageSection {
    let trends = &result.trends;
    let clearest = trends.clearest_first().first().map(|(_, between)| between);
    let subject = result.followed.first();

    let mut findings = turning_points::findings(trends);
    findings.extend(clearest.map(|between| shifts::finding(between).shown_in("trends-risers-1")));
    findings.extend(subject.into_iter().flat_map(|subject| followed::findings(trends, subject)));
    let mut section = PageSection::new("trends", "When play changed", findings);

    turning_points::add_to(&mut section, trends);
    for finding in diversity::left_out(trends) {
        section.note(finding.text);
    }
    if let Some(between) = clearest {
        shifts::add_to(&mut section, 1, between);
    }
    if let Some(subject) = subject {
        followed::add_to(&mut section, 1, trends, subject);
    }
    losses::add_to(&mut section, trends);
    section.tables = vec!["periods", "turning_points", "changes", "followed", "adopters"];
    section
}
