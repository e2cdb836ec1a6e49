//! The part of a review on the clock.

use moveweave_numerics::Proportion;
use moveweave_review::{ClockAtMove, ClockUse, PlayerReview, TIME_LEFT_BANDS};

use super::NamedReview;
use super::worst_moves::threshold_text;
use crate::plot::{Plot, PlotAxis, PlotSeries, share_bars};
use crate::words::{capitalised, count, number, percent};
use crate::{Figure, PageSection, ReportFinding, TextTable};

/// A move number is shown while at least one in this many of the games with clocks reach it.
const GAMES_PER_SURVIVOR: u64 = 10;
/// Two rates of costly moves are called different from this z-score on.
const LEAST_Z: f64 = 2.0;
/// The bands of time left from this index on count as being short of time.
const FIRST_SHORT_BAND: usize = 2;

pub(super) fn section(named @ NamedReview { name, review }: NamedReview<'_>) -> PageSection {
    let clock = &review.clock;
    let mut section = PageSection::new("clock", "The clock", Vec::new());
    let on_time = on_time_text(name, clock);
    if on_time.is_none() && clock.own.is_empty() {
        return section;
    }
    let on_time_shares = [("Of losses", clock.total().losses), ("Of wins", clock.total().wins)];
    let bars = share_bars("On time", &on_time_shares.map(|(name, it)| (name, it.value())));
    section.findings.extend(
        on_time.map(|text| ReportFinding::new(text).with_own_headline().with_thumbnail(Some(bars))),
    );
    section
        .findings
        .extend(spending_text(named).map(|it| ReportFinding::new(it).shown_in("time-left")));
    section.findings.extend(pressure_finding(named));

    section.figure(time_left_figure(named));
    section.text_table_beside_figure("Games decided on time", results_table(clock));
    section.text_table_beside_figure("Costly moves in undecided positions", pressure_table(review));
    section.tables = vec!["clock", "clock_by_move", "costly_moves_by_time_left"];
    section
}

fn on_time_text(name: &str, clock: &ClockUse) -> Option<String> {
    let (losses, wins) = (clock.total().losses, clock.total().wins);
    let won = count(wins.count, "game");
    match losses.count {
        0 => {
            (wins.count > 0).then(|| format!("{name} lost no game on time, and won {won} on time."))
        }
        lost => Some(format!(
            "{name} lost {} on time ({} of all losses), and won {won} on time.",
            count(lost, "game"),
            percent(losses.value())
        )),
    }
}

/// Returns the moves that enough games reach.
fn usual_moves(all: &[ClockAtMove]) -> &[ClockAtMove] {
    let games = all.first().map_or(0, |first| first.games);
    &all[..all.iter().take_while(|it| it.games * GAMES_PER_SURVIVOR >= games.max(1)).count()]
}

/// Says in which stretch of moves most of the time goes, or else how much is left halfway.
fn spending_text(NamedReview { name, review }: NamedReview<'_>) -> Option<String> {
    let (own, opponents) = (usual_moves(&review.clock.own), &review.clock.opponents[..]);
    let is_chess = review.selection.kind().is_chess();
    // Go players count the moves of both sides.
    let (stretch, scale) = if is_chess { (10, 1) } else { (25, 2) };
    let spent =
        |moves: &[ClockAtMove]| moves.iter().filter_map(ClockAtMove::time_spent).sum::<f64>();
    let stretches = own.chunks(stretch).zip(opponents.chunks(stretch)).enumerate();
    let (index, (ours, theirs)) = stretches.max_by(|a, b| spent(a.1.0).total_cmp(&spent(b.1.0)))?;
    if spent(ours) > 0.0 {
        return Some(format!(
            "{name} thinks longest in moves {} to {}, which take {} of the starting time. \
             The opponents use {} there.",
            index * stretch * scale + 1,
            (index * stretch + ours.len()) * scale,
            percent(spent(ours)),
            percent(spent(&theirs[..ours.len().min(theirs.len())]))
        ));
    }
    let middle = own.len() / 2;
    Some(format!(
        "At move {}, {name} has {} of the starting time left, and the opponents have {}.",
        (middle + 1) * scale,
        percent(own[middle].time_left()),
        percent(opponents.get(middle)?.time_left())
    ))
}

fn pressure_finding(NamedReview { name, review }: NamedReview<'_>) -> Option<ReportFinding> {
    let (ample, short) = review.clock.costly_moves.split_at(FIRST_SHORT_BAND);
    let [ample, short] = [ample, short].map(|bands| bands.iter().copied().sum::<Proportion>());
    if ample.of == 0 || short.of == 0 {
        return None;
    }
    let z = short.z_above(ample);
    let caveat = if z.abs() >= LEAST_Z { "" } else { " That difference may be luck." };
    let text = format!(
        "With under {} of the time left, {} of {name}'s moves in undecided positions are costly, \
         compared with {} with more time.{caveat}",
        percent(TIME_LEFT_BANDS[FIRST_SHORT_BAND - 1]),
        percent(short.value()),
        percent(ample.value())
    );
    let headline = (z >= LEAST_Z).then(|| text.clone());
    let bars =
        share_bars("Costly moves", &[("Low time", short.value()), ("Otherwise", ample.value())]);
    Some(ReportFinding::new(text).with_headline(headline).with_thumbnail(Some(bars)))
}

fn time_left_figure(NamedReview { name, review }: NamedReview<'_>) -> Figure {
    let scale = if review.selection.kind().is_chess() { 1.0 } else { 2.0 };
    let series = |name: &str, style, all: &[ClockAtMove]| {
        let moves = (1..).zip(usual_moves(all));
        PlotSeries::line(
            name,
            style,
            moves.map(|(number, it)| (scale * f64::from(number), 100.0 * it.time_left())),
        )
    };
    let plot =
        Plot::new(PlotAxis::whole("Move"), PlotAxis::linear("Time left, %").starting_at(0.0)).with(
            [
                series(name, 0, &review.clock.own),
                series("Opponents", 1, &review.clock.opponents).dashed(),
            ],
        );
    let caption = "Each line is the average share of the starting time that is left, in the games \
        that reach that move.";
    Figure::plot("time-left", "Where the time goes", caption, plot)
}

fn results_table(clock: &ClockUse) -> TextTable {
    let of = |part: Proportion| format!("{} of {}", number(part.count), number(part.of));
    let without_speed = if clock.by_speed.len() == 1 { "any" } else { "unknown" };
    let has_any = clock.total().losses.count + clock.total().wins.count > 0;
    let rows = clock.by_speed.iter().filter(|_| has_any).map(|(speed, results)| {
        [
            capitalised(speed.map_or(without_speed, |it| it.name())),
            of(results.losses),
            of(results.wins),
        ]
    });
    TextTable::new(&["Speed", "Losses on time", "Wins on time"], rows)
}

fn pressure_table(review: &PlayerReview) -> TextTable {
    let bands = review.clock.costly_moves.iter().enumerate().filter(|(_, band)| band.of > 0);
    let rows = bands.map(|(index, band)| {
        let least = percent(TIME_LEFT_BANDS[index]);
        let left = match index.checked_sub(1) {
            None => format!("Over {least}"),
            Some(above) => format!("{least} to {}", percent(TIME_LEFT_BANDS[above])),
        };
        [left, number(band.of), percent(band.value())]
    });
    TextTable::new(&["Time left", "Moves", &format!("Losing {}", threshold_text(review))], rows)
}
