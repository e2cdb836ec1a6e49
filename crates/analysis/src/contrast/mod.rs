//! The patterns, replies and lines that set two groups of games apart. Start at
//! [`GameGroupDifferences::of`].
//!
//! A move belongs to the player who made it. `features` says what is counted. In `voters`, each
//! player is a voter who gives one share of each feature, however many games they have. `welch`
//! compares the shares of the two groups.

mod features;
mod voters;
mod welch;

use moveweave_network::compare::{ComparedGameGroup, FEWEST_PLAYERS, GroupAOrB};
use moveweave_numerics::{FALSE_DISCOVERY_RATE, q_values};
use moveweave_progress::{Cancelled, Progress};
use moveweave_store::Selection;

use self::features::{FeatureSet, FeatureShareCounters};
use self::voters::{GameGroupFeatureTotals, GameGroupPlayers};

pub use self::features::PatternReplyOrLine;
pub(crate) use self::features::{MOST_PLIES, least_line_count};
pub use self::voters::{EligiblePlayerCounts, LEAST_MOVES, ObservationUnit};
pub(crate) use self::welch::{PlayRateMoments, test_shares};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct GameGroupPlayRate {
    pub count: u64,
    /// The number of chances that the group had to play the feature.
    pub of: u64,
    /// The mean of the voters' own shares.
    pub share: f64,
    pub voters: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub struct PlayRateDifference {
    pub feature: PatternReplyOrLine,
    pub a: GameGroupPlayRate,
    pub b: GameGroupPlayRate,
    /// Welch's t statistic, which is positive if group A plays the feature more.
    pub z: f64,
    pub p_value: f64,
    pub q_value: f64,
}

impl PlayRateDifference {
    pub fn more_in(&self) -> GroupAOrB {
        if self.z > 0.0 { GroupAOrB::A } else { GroupAOrB::B }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct FeaturesPerKind {
    pub patterns: usize,
    pub replies: usize,
    pub lines: usize,
}

impl FeaturesPerKind {
    fn of(differences: &[PlayRateDifference]) -> Self {
        let mut counts = Self::default();
        for difference in differences {
            match difference.feature {
                PatternReplyOrLine::Pattern(_) => counts.patterns += 1,
                PatternReplyOrLine::Reply(..) => counts.replies += 1,
                PatternReplyOrLine::Line(..) => counts.lines += 1,
            }
        }
        counts
    }

    pub fn total(self) -> usize {
        self.patterns + self.replies + self.lines
    }
}

#[derive(Debug, Clone)]
pub struct GameGroupDifferences {
    pub unit: ObservationUnit,
    pub voter_counts: [EligiblePlayerCounts; 2],
    pub tested: FeaturesPerKind,
    /// The features that differ, by rising p-value. All kinds share one false discovery rate.
    pub distinctive: Vec<PlayRateDifference>,
}

impl GameGroupDifferences {
    /// Compares all games of both groups, as the test does not need groups of equal size.
    pub fn of(
        selection: &Selection,
        groups: &[ComparedGameGroup; 2],
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        progress.step("finding what differs", 0, None)?;
        let features = FeatureSet::new(selection, groups, progress)?;
        let [a, b] = groups.each_ref().map(|group| GameGroupPlayers::new(selection, group));
        let voter_counts = [a.voter_counts(), b.voter_counts()];
        let unit = ObservationUnit::for_voters(voter_counts.map(|group| group.voters));

        let totals = [a.totals(&features, unit, progress)?, b.totals(&features, unit, progress)?];
        let tested = features.tested.iter().enumerate();
        let mut differences: Vec<_> =
            tested.filter_map(|(index, tested)| difference(index, tested, &totals)).collect();
        differences
            .sort_by(|a, b| a.p_value.total_cmp(&b.p_value).then(b.z.abs().total_cmp(&a.z.abs())));
        let p_values: Vec<_> = differences.iter().map(|difference| difference.p_value).collect();
        for (difference, q_value) in differences.iter_mut().zip(q_values(&p_values)) {
            difference.q_value = q_value;
        }

        let tested = FeaturesPerKind::of(&differences);
        differences.retain(|difference| difference.q_value <= FALSE_DISCOVERY_RATE);
        Ok(Self { unit, voter_counts, tested, distinctive: differences })
    }

    pub fn found(&self) -> FeaturesPerKind {
        FeaturesPerKind::of(&self.distinctive)
    }
}

/// Tests one feature. Returns `None` if too few voters of a group had the chance to play it.
fn difference(
    index: usize,
    tested: &FeatureShareCounters,
    totals: &[GameGroupFeatureTotals; 2],
) -> Option<PlayRateDifference> {
    let shares = totals.each_ref().map(|totals| totals.shares(index, tested));
    if shares.iter().any(|shares| shares.voters < FEWEST_PLAYERS) {
        return None;
    }
    let usage = |side: GroupAOrB| {
        let shares: &PlayRateMoments = side.of(&shares);
        let counts = &side.of(totals).counts;
        let [count, of] = [tested.part, tested.whole].map(|counter| counts[counter as usize]);
        GameGroupPlayRate { count, of, share: shares.mean(), voters: shares.voters }
    };
    let [a, b] = GroupAOrB::BOTH.map(usage);
    let test = test_shares(&shares, [a.of, b.of])?;
    let feature = tested.feature.clone();
    Some(PlayRateDifference { feature, a, b, z: test.t, p_value: test.p_value, q_value: 1.0 })
}
