//! The figures of each period, for one kind of line.

mod change;
mod departure;
mod diversity;
mod draw;
mod steady;

use moveweave_numerics::Estimate;
use moveweave_numerics::random::{Generator, generator, mix};
use moveweave_openings::{FEWEST_GAMES, LineKind, LinePlan, PeriodSampling};
use moveweave_progress::{Cancelled, Progress};
use moveweave_store::Selection;
use moveweave_store::scores::ScoredGames;
use rayon::prelude::*;

use self::change::{Divergence, Entry};
use self::departure::{Positions, Reference};
use self::diversity::openings_of;
use self::draw::Draw;
use crate::trends::make_up::Attendance;
use crate::trends::{GamesByPeriod, TrendsPlan};

pub use self::draw::CORNER_PLIES;
pub use self::steady::Steady;

/// Of the games of two periods, to see what chance gives.
pub const SHUFFLES: usize = 199;
/// A reference is a sample from each of so many periods.
const REFERENCE_PERIODS: usize = 3;

/// How the openings, or the corner lines, went through the periods.
#[derive(Debug, Clone)]
pub struct PeriodSeries {
    pub kind: LineKind,
    /// A period needs so many games that have such lines.
    pub fewest_games: usize,
    /// The games of a sample.
    pub sample_size: usize,
    /// The plies whose diversity is measured.
    pub diversity_depth: usize,
    /// The periods that each give a sample to the reference.
    pub reference_periods: usize,
    /// The periods with enough games, in order.
    pub measures: Vec<Measures>,
}

#[derive(Debug, Clone)]
pub struct Measures {
    /// Its place in the calendar.
    pub period: usize,
    pub diversity: Estimate,
    /// The mean first ply whose position is not in the reference.
    pub departure_depth: Option<Estimate>,
    pub change: Option<PeriodChange>,
}

/// From one measured period to the next.
#[derive(Debug, Clone)]
pub struct PeriodChange {
    /// The earlier one's place in the calendar.
    pub since: usize,
    pub divergence: Divergence,
    pub steady: Option<Steady>,
}

/// What randomness is used for. Each use in each period has a generator of its own.
#[derive(Clone, Copy)]
enum Task {
    Draw,
    Measure,
}

/// A period with enough games.
struct Sampled<'a> {
    period: usize,
    /// In all its games, drawn or not.
    present: &'a Attendance,
    draw: Draw,
    positions: Positions,
    diversity: Estimate,
}

impl PeriodSeries {
    pub(crate) fn of(
        selection: &Selection,
        scored: &ScoredGames,
        calendar: &GamesByPeriod,
        present: &[Attendance],
        lines: LinePlan,
        plan: &TrendsPlan,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let are_corners = lines.corner.is_some();
        let rng = |task: Task, period: usize| {
            let stream = 2 * task as u64 + u64::from(are_corners);
            generator(mix(plan.seed) ^ stream, period as u64)
        };

        let diversity_depth = if are_corners { CORNER_PLIES } else { plan.diversity_depth };
        let periods = calendar.games.par_iter().enumerate();
        let periods = periods.filter(|(_, games)| games.len() >= FEWEST_GAMES);
        let openings = periods.map(|(period, games)| {
            progress.check()?;
            Ok((period, openings_of(selection, scored, games, lines, diversity_depth)))
        });
        let openings = openings.collect::<Result<Vec<_>, Cancelled>>()?;
        let sampling = PeriodSampling::of(openings.iter().map(|(_, openings)| openings.games()));
        let PeriodSampling { fewest_games, sample_size } = sampling;

        let measured = openings.into_par_iter();
        let measured = measured.filter_map(|(period, it)| Some((period, it.diversity(sampling)?)));
        let sampled = measured.map(|(period, diversity)| {
            progress.check()?;
            let games = &calendar.games[period];
            let draw = Draw::new(selection, scored, games, lines, &mut rng(Task::Draw, period));
            let positions = Positions::new(&draw, &scored.scoring, sample_size, plan.seed);
            Ok(Sampled { period, present: &present[period], draw, positions, diversity })
        });
        let sampled = sampled.collect::<Result<Vec<_>, Cancelled>>()?;
        let mut course = Self {
            kind: LineKind { game: selection.kind(), corner: lines.corner },
            fewest_games,
            sample_size,
            diversity_depth,
            // The first periods only serve as a reference, which a short course cannot afford.
            reference_periods: (sampled.len().saturating_sub(1) / 2).clamp(1, REFERENCE_PERIODS),
            measures: Vec::new(),
        };

        let measures = sampled.par_iter().enumerate().map(|(place, this)| {
            progress.check()?;
            Ok(course.measure(this, &sampled[..place], &mut rng(Task::Measure, this.period)))
        });
        course.measures = measures.collect::<Result<_, Cancelled>>()?;
        Ok(course)
    }

    fn measure(
        &self,
        this: &Sampled<'_>,
        earlier: &[Sampled<'_>],
        rng: &mut Generator,
    ) -> Measures {
        let size = self.sample_size;
        let reference = earlier.len().checked_sub(self.reference_periods).map(|first| {
            Reference(earlier[first..].iter().map(|period| &period.positions).collect())
        });
        let change = earlier.last().map(|last| PeriodChange {
            since: last.period,
            divergence: Divergence::between(
                &entries(&last.draw),
                &entries(&this.draw),
                size,
                SHUFFLES,
                rng,
            ),
            steady: Steady::between([last, this], size, rng),
        });
        Measures {
            period: this.period,
            diversity: this.diversity,
            departure_depth: reference
                .and_then(|reference| reference.departure_depth(&this.positions)),
            change,
        }
    }

    /// `None` for a period with too few games.
    pub fn in_period(&self, period: usize) -> Option<&Measures> {
        let place = self.measures.binary_search_by_key(&period, |measures| measures.period);
        Some(&self.measures[place.ok()?])
    }

    pub fn reference_size(&self) -> usize {
        self.reference_periods * self.sample_size
    }
}

fn entries(draw: &Draw) -> Vec<Entry<'_>> {
    draw.games.iter().map(|game| Entry::new(draw, game, 0)).collect()
}
