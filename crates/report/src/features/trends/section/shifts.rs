//! The part of the trends page that shows the lines that rose and fell.

use moveweave_analysis::contrast::ObservationUnit;
use moveweave_analysis::trends::{LinePopularityChange, RisersAndFallers};

use crate::lines::{self, kind_name};
use crate::words::{count, number, opening_name, percent};
use crate::{Figure, PageSection, ReportFinding, TextTable};

const LINES_DRAWN: usize = 5;

/// Formats the two compared spans of time, as in `2012–2016 to 2017–2021`.
pub fn spans(between: &RisersAndFallers) -> String {
    let names = between.names.map(|dates| span(dates));
    format!("{} to {}", names.before, names.after)
}

/// Formats a range of dates. A dash would be misread beside a month, or at an open end.
fn span(dates: &str) -> String {
    match dates.split_once("..") {
        Some(("", last)) => format!("the games up to {last}"),
        Some((first, "")) => format!("the games since {first}"),
        Some((first, last)) if !dates.contains('-') => format!("{first}–{last}"),
        _ => dates.into(),
    }
}

pub fn finding(between: &RisersAndFallers) -> ReportFinding {
    let spans = format!("From {}", spans(between));
    let firsts =
        [("riser", &between.risers), ("faller", &between.fallers)].map(|(noun, shifts)| {
            let first = shifts.first()?;
            Some(format!(" The top {noun} is {}, from {}.", title(first), shares(first)))
        });
    let finding =
        ReportFinding::new(match (between.tested, between.risers.len(), between.fallers.len()) {
            (0, ..) => format!("{spans}, no line is common enough to be tested."),
            (tested, 0, 0) => {
                format!("{spans}, none of {} rose or fell.", count(tested, "common line"))
            }
            (_, risers, fallers) => format!(
                "{spans}, {} rose and {} fell.{}",
                count(risers, "line"),
                number(fallers),
                String::from_iter(firsts.into_iter().flatten())
            ),
        });
    let riser = between.risers.first().map(|it| lines::card_of_prefix(&it.line, String::new()));
    let finding = finding.with_thumbnail(riser.map(|card| card.diagram.svg()));
    finding.with_headline(between.risers.first().map(|riser| {
        format!(
            "{spans}, {} came into fashion: it rose from {} of the times that it could be played.",
            title(riser),
            shares(riser)
        )
    }))
}

/// Names a line, as in `Q16 R17 in a corner` or `1.e4 c5 (B20 Sicilian Defense)`.
fn title(shift: &LinePopularityChange) -> String {
    let line = shift.line.text.clone();
    match opening_name(shift.line.kind.game, &shift.line.moves) {
        Some(name) => format!("{line} ({name})"),
        None if shift.line.kind.corner.is_some() => format!("{line} in a corner"),
        None => line,
    }
}

fn shares(shift: &LinePopularityChange) -> String {
    let percents = shift.shares.map(|share| percent(share.value()));
    format!("{} to {}", percents.before, percents.after)
}

/// Adds the galleries of risers and fallers. `index` makes their ids unique on the page.
pub fn add_to(section: &mut PageSection, index: usize, between: &RisersAndFallers) {
    section.heading(format!("From {}", spans(between)));
    let voter = if between.unit == ObservationUnit::Players { "player" } else { "game" };
    section.text(format!(
        "The comparison is of {} with {}. Of {} that were tested, counting each {voter} once, {} \
         rose and {} fell, at a false discovery rate of 5%.",
        count(between.games.before, "game"),
        number(between.games.after),
        count(between.tested, "line"),
        number(between.risers.len()),
        number(between.fallers.len()),
    ));

    for (noun, shifts) in [("risers", &between.risers), ("fallers", &between.fallers)] {
        let drawn = shifts.iter().take(LINES_DRAWN);
        let cards = drawn.map(|shift| lines::card_of_prefix(&shift.line, shares(shift)));
        let title = format!("The top {noun} from {}", spans(between));
        let caption = "Each figure is how often the last move was played once the moves before it \
            had been made.";
        let id = format!("trends-{noun}-{index}");
        section.figure(Figure::gallery(id, title, caption, cards).sized(180));
    }
}

/// Returns a table of the first `most` risers, followed by the first `most` fallers.
pub fn text_table(between: &RisersAndFallers, most: usize) -> TextTable {
    let shifts = between.risers.iter().take(most).chain(between.fallers.iter().take(most));
    let rows = shifts.clone().map(|shift| {
        [
            shift.line.text.clone(),
            kind_name(shift.line.kind).into(),
            percent(shift.shares.before.value()),
            percent(shift.shares.after.value()),
            format!("{:+.1}", shift.z),
        ]
    });
    TextTable::new(&["Line", "Kind", "Before", "After", "z"], rows).with_column(
        "Name",
        shifts.map(|shift| opening_name(shift.line.kind.game, &shift.line.moves)),
    )
}
