//! Each year's novelties, and the diversity of its openings.

use std::collections::BTreeMap;

use moveweave_numerics::{ClusteredMean, IntervalEstimate, ObservationClusterId};
use moveweave_rules::GameKind;
use rayon::prelude::*;

use super::OpeningNovelty;
use super::chronology::GameChronology;
use crate::{DiversitySampleSizes, GameTimeBounds, LineId, PeriodOpenings};

const READS_AT_ONCE: usize = 4096;

/// One year's numbers of games and novelties, and the diversity of its openings.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct YearDiversity {
    pub year: u16,
    /// The number of the year's lines in the tree, which are games or corner lines.
    pub games: usize,
    /// The number of the year's lines that have a novelty.
    pub novelties: u64,
    /// The mean ply of the novelties.
    pub novelty_ply: Option<IntervalEstimate>,
    pub diversity: Option<IntervalEstimate>,
}

/// Returns the diversity of each year that has enough games, and the size of the samples.
pub(super) fn diversities(
    openings: BTreeMap<u16, PeriodOpenings>,
) -> (BTreeMap<u16, IntervalEstimate>, usize) {
    let sampling = DiversitySampleSizes::of(openings.values().map(PeriodOpenings::games));
    let years = openings.into_par_iter();
    let measured = years.filter_map(|(year, openings)| Some((year, openings.diversity(sampling)?)));
    (measured.collect(), sampling.sample_size)
}

/// Returns the summary of each year. `clusters` has the clusters of each selected line's players.
pub(super) fn years(
    kind: GameKind,
    chronology: &GameChronology,
    novelties: &[OpeningNovelty],
    clusters: &[[ObservationClusterId; 2]],
    diversities: &BTreeMap<u16, IntervalEstimate>,
) -> Vec<YearDiversity> {
    let mut sums = BTreeMap::<u16, (usize, ClusteredMean)>::new();
    // Doing the scattered reads in loops of their own lets the cache misses overlap.
    for lines in chronology.placed.chunks(READS_AT_ONCE) {
        let minutes = Vec::from_iter(lines.iter().map(|&line| chronology.minutes(line)));
        for year in minutes.into_iter().filter_map(GameTimeBounds::year) {
            sums.entry(year).or_default().0 += 1;
        }
    }
    for novelties in novelties.chunks(READS_AT_ONCE) {
        let of_line = |line: LineId| (chronology.minutes(line), clusters[line as usize]);
        let games = Vec::from_iter(novelties.iter().map(|novelty| of_line(novelty.line)));
        for (novelty, (minutes, clusters)) in novelties.iter().zip(games) {
            if let Some(year) = minutes.year() {
                sums.entry(year).or_default().1.add_sum(novelty.ply(kind).into(), 1, clusters);
            }
        }
    }

    let years = sums.into_iter().map(|(year, (games, plies))| YearDiversity {
        year,
        games,
        novelties: plies.count(),
        novelty_ply: plies.estimate(0.0).map(|it| it.map(|ply| ply.clamp(1.0, f64::INFINITY))),
        diversity: diversities.get(&year).copied(),
    });
    years.collect()
}
