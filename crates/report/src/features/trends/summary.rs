use moveweave_analysis::trends::{
    FollowedTrend, LineShift, LineShifts, PeriodLength, TrendFindings, Trends,
};
use moveweave_rules::line_text;
use serde::Serialize;

use crate::lines::kind_name;

/// So many lines and players are named. The tables have all.
const NAMED: usize = 10;

/// How play changed.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TrendsSummary {
    /// The games that lie in a period.
    pub games: usize,
    /// Those that were left out for having no date.
    pub undated: usize,
    /// Those that were left out for having no month, where periods are months.
    pub too_coarse: usize,
    /// The length of a period.
    pub period: PeriodLength,
    /// The periods that have a game.
    pub periods: usize,
    /// Those with enough games for their change to be measured.
    pub periods_measured: usize,
    /// The games on which each period's diversity of openings was measured; 0 if none was.
    pub sample_size: usize,
    /// The earlier games against which its departure depth was.
    pub reference_size: usize,
    /// The median change from one period to the next, in bits.
    pub median_change: Option<f64>,
    /// In order of time.
    pub turning_points: Vec<TurningPoint>,
    /// What rose and fell from the dates `before` to those `after`, if they were given.
    pub between_spans: Option<LineChanges>,
    /// Each condition that was followed.
    pub followed: Vec<FollowedSummary>,
    /// The answer in words.
    pub findings: Vec<String>,
}

/// A period in which the games changed far more than they usually do.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TurningPoint {
    /// `2017`, `2017-03` or `2010..2019`.
    pub period: String,
    /// The lines that show it most clearly: `opening` or `corner`.
    pub kind: String,
    /// In bits.
    pub change: f64,
    /// The chance that games with shuffled dates show so clear a change in any period.
    pub p_value: f64,
    /// Whether the players who are in it and in the period before changed too. `None` if too few
    /// are.
    pub holds: Option<bool>,
    /// Whether the interval of its change reaches below the bar for a turning point.
    pub is_marginal: bool,
    /// What rose and fell there.
    pub lines: LineChanges,
}

/// The lines that rose and fell from one span of time to another.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LineChanges {
    /// The earlier dates, such as `2012..2016`.
    pub before: String,
    /// The later ones.
    pub after: String,
    /// The lines that were common enough to test.
    pub tested: usize,
    /// How many rose.
    pub riser_count: usize,
    /// How many fell.
    pub faller_count: usize,
    /// The ten that rose most clearly.
    pub first_risers: Vec<String>,
    /// The ten that fell most clearly.
    pub first_fallers: Vec<String>,
}

/// The course of one condition.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FollowedSummary {
    /// As `--where` writes it.
    pub condition: String,
    /// The games in a period that meet it.
    pub games: u64,
    /// When its share was halfway, in years, if that rose or fell along a logistic curve.
    pub midpoint: Option<f64>,
    /// The points a game of the side that played it, or where no one side does, of the side that
    /// opens.
    pub score: Option<f64>,
    /// That of the same colours in the same periods' other games.
    pub usual_score: Option<f64>,
    /// How much more that side scored than ratings and colour predict, if any game is rated.
    pub gain: Option<f64>,
    /// The lower end of its 95% interval.
    pub gain_low: Option<f64>,
    /// The upper end.
    pub gain_high: Option<f64>,
    /// The players who ever played it.
    pub adopters: usize,
    /// The first ten who made a habit of it.
    pub leaders: Vec<String>,
    /// The first ten who played it in its rise, if it was rare before that.
    pub first_users: Vec<String>,
}

impl TrendsSummary {
    #[doc(hidden)]
    pub fn of(story: &TrendFindings) -> Self {
        let trends = &story.trends;
        let calendar = &trends.calendar;
        let turning_points = trends.turning_points.iter().map(|(point, shifts)| TurningPoint {
            period: calendar.periods[point.period].to_string(),
            kind: kind_name(point.kind).into(),
            change: point.change.value,
            p_value: point.p_value,
            holds: point.holds(),
            is_marginal: point.is_marginal(),
            lines: LineChanges::of(shifts),
        });
        let followed = story.followed.iter().map(|subject| FollowedSummary::of(trends, subject));
        let findings = super::section::findings(story).into_iter();
        Self {
            games: calendar.placed(),
            undated: calendar.undated,
            too_coarse: calendar.too_coarse,
            period: calendar.length,
            periods: calendar.periods.len(),
            periods_measured: trends.main_course().measures.len(),
            sample_size: trends.openings().sample_size,
            reference_size: trends.openings().reference_size(),
            median_change: trends.main_course().median_change(calendar),
            turning_points: turning_points.collect(),
            between_spans: story.between_spans.as_ref().map(LineChanges::of),
            followed: followed.collect(),
            findings: findings.map(|finding| finding.text).collect(),
        }
    }
}

impl LineChanges {
    fn of(shifts: &LineShifts) -> Self {
        Self {
            before: shifts.names.before.clone(),
            after: shifts.names.after.clone(),
            tested: shifts.tested,
            riser_count: shifts.risers.len(),
            faller_count: shifts.fallers.len(),
            first_risers: first_lines(&shifts.risers),
            first_fallers: first_lines(&shifts.fallers),
        }
    }
}

fn first_lines(shifts: &[LineShift]) -> Vec<String> {
    shifts.iter().take(NAMED).map(|shift| line_text(shift.kind.game, &shift.moves)).collect()
}

impl FollowedSummary {
    fn of(trends: &Trends, subject: &FollowedTrend) -> Self {
        let score = subject.score;
        let name = |player| trends.selection.store().text(player).to_string();
        let leaders = subject.leaders().into_iter().take(NAMED);
        Self {
            condition: subject.condition.clone(),
            games: subject.curve.total().count,
            midpoint: subject.curve.fit.ok().map(|fit| fit.midpoint.value),
            score: score.points.map(|score| score.value),
            usual_score: score.usual,
            gain: score.gain.map(|gain| gain.value),
            gain_low: score.gain.and_then(|gain| gain.low),
            gain_high: score.gain.and_then(|gain| gain.high),
            adopters: subject.adopters.len(),
            leaders: leaders.map(|(leader, _)| name(leader.player)).collect(),
            first_users: subject.first_uses.iter().map(|first| name(first.player)).collect(),
        }
    }
}
