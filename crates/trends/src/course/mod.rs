//! The figures of each period, for one kind of line.

mod change;
mod diversity;
mod draw;
mod novelty;
mod steady;

use moveweave_numerics::Estimate;
use moveweave_numerics::random::{Generator, generator, mix};
use moveweave_openings::{LineKind, LinePlan};
use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::GameStore;
use rayon::prelude::*;

use self::change::{Divergence, Entry};
use self::diversity::diversity;
pub use self::draw::CORNER_PLIES;
use self::draw::Draw;
use self::novelty::{Positions, Reference};
pub use self::steady::Steady;
use crate::make_up::Attendance;
use crate::{Calendar, Plan};

/// No period with fewer games is measured.
pub const FEWEST_GAMES: usize = 30;
/// Of the games of two periods, to see what chance gives.
pub const SHUFFLES: usize = 199;
/// The largest common size of samples.
const MOST_SAMPLED: usize = 1000;
/// The smallest period sets that size, so it must have one in so many of a typical period's games.
const SPARSEST: usize = 4;
/// A reference is a sample from each of so many periods.
const REFERENCE_PERIODS: usize = 3;

/// How the openings, or the corner lines, went through the periods.
#[derive(Debug, Clone)]
pub struct Course {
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
    pub novelty_depth: Option<Estimate>,
    pub change: Option<Change>,
}

/// From one measured period to the next.
#[derive(Debug, Clone)]
pub struct Change {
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
    Halve,
}

/// A period with enough games.
struct Sampled<'a> {
    period: usize,
    /// In all its games, drawn or not.
    present: &'a Attendance,
    draw: Draw,
    positions: Positions,
}

impl Course {
    pub(crate) fn of(
        store: &GameStore,
        calendar: &Calendar,
        present: &[Attendance],
        lines: LinePlan,
        plan: &Plan,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let are_corners = lines.corner.is_some();
        let rng = |task: Task, period: usize| {
            let stream = 2 * task as u64 + u64::from(are_corners);
            generator(mix(plan.seed) ^ stream, period as u64)
        };

        let periods = calendar.games.par_iter().enumerate();
        let draws =
            periods.filter(|(_, games)| games.len() >= FEWEST_GAMES).map(|(period, games)| {
                progress.check()?;
                Ok((period, Draw::new(store, games, lines, &mut rng(Task::Draw, period))))
            });
        let mut draws = draws.collect::<Result<Vec<_>, Cancelled>>()?;

        let sizes: Vec<_> = draws.iter().map(|(_, draw)| draw.games.len()).collect();
        let fewest_games = (typical(&sizes).min(MOST_SAMPLED) / SPARSEST).max(FEWEST_GAMES);
        draws.retain(|(_, draw)| draw.games.len() >= fewest_games);
        let smallest = sizes.into_iter().filter(|&size| size >= fewest_games).min();
        let sample_size = smallest.unwrap_or(0).min(MOST_SAMPLED);

        let sampled = draws.into_par_iter().map(|(period, draw)| {
            progress.check()?;
            let positions = Positions::new(&draw, sample_size, &mut rng(Task::Halve, period));
            Ok(Sampled { period, present: &present[period], draw, positions })
        });
        let sampled = sampled.collect::<Result<Vec<_>, Cancelled>>()?;
        let mut course = Self {
            kind: LineKind { game: store.kind(), corner: lines.corner },
            fewest_games,
            sample_size,
            diversity_depth: if are_corners { CORNER_PLIES } else { plan.diversity_depth },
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
        let change = earlier.last().map(|last| Change {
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
            diversity: diversity(&this.draw, self.diversity_depth, size, rng),
            novelty_depth: reference.and_then(|reference| reference.novelty_depth(&this.positions)),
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
    draw.games.iter().map(|game| Entry { paths: draw.paths_of(game), stratum: 0 }).collect()
}

/// The size of the period that the median game is in.
fn typical(sizes: &[usize]) -> usize {
    let mut sizes = sizes.to_vec();
    sizes.sort_unstable();
    let half = sizes.iter().sum::<usize>().div_ceil(2);

    let mut games = 0;
    let median = sizes.into_iter().find(|size| {
        games += size;
        games >= half
    });
    median.unwrap_or(0)
}
