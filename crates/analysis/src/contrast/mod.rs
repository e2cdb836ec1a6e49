//! The patterns, replies and lines that set two groups of games apart. Start at [`GroupContrast::of`].
//!
//! A move belongs to the player who made it. `features` says what is counted. In `voters`, each
//! player is a voter who gives one share of each feature, however many games they have. `welch`
//! compares the shares of the two groups.

mod features;
mod voters;
mod welch;

use moveweave_network::compare::{FEWEST_PLAYERS, GameGroup, GroupSide};
use moveweave_numerics::{FALSE_DISCOVERY_RATE, q_values};
use moveweave_progress::{Cancelled, Progress};
use moveweave_store::Selection;

use self::features::{FeatureSet, TestedFeature};
use self::voters::{GroupTotals, GroupVoters};

pub use self::features::ComparedFeature;
pub(crate) use self::features::{MOST_PLIES, least_line_count};
pub use self::voters::{LEAST_MOVES, VoterCounts, VotingUnit};
pub(crate) use self::welch::{ShareSums, test_shares};

/// How much one group plays a feature.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct FeatureUsage {
    pub count: u64,
    /// The number of chances that the group had to play the feature.
    pub of: u64,
    /// The mean of the voters' own shares.
    pub share: f64,
    pub voters: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub struct FeatureDifference {
    pub feature: ComparedFeature,
    pub a: FeatureUsage,
    pub b: FeatureUsage,
    /// Welch's t statistic, which is positive if group A plays the feature more.
    pub z: f64,
    pub p_value: f64,
    pub q_value: f64,
}

impl FeatureDifference {
    pub fn more_in(&self) -> GroupSide {
        if self.z > 0.0 { GroupSide::A } else { GroupSide::B }
    }
}

/// The number of features of each kind.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct FeatureCounts {
    pub patterns: usize,
    pub replies: usize,
    pub lines: usize,
}

impl FeatureCounts {
    fn of(differences: &[FeatureDifference]) -> Self {
        let mut counts = Self::default();
        for difference in differences {
            match difference.feature {
                ComparedFeature::Pattern(_) => counts.patterns += 1,
                ComparedFeature::Reply(..) => counts.replies += 1,
                ComparedFeature::Line(..) => counts.lines += 1,
            }
        }
        counts
    }

    pub fn total(self) -> usize {
        self.patterns + self.replies + self.lines
    }
}

#[derive(Debug, Clone)]
pub struct GroupContrast {
    pub unit: VotingUnit,
    pub voter_counts: [VoterCounts; 2],
    pub tested: FeatureCounts,
    /// The features that differ, by rising p-value. All kinds share one false discovery rate.
    pub distinctive: Vec<FeatureDifference>,
}

impl GroupContrast {
    /// Compares all games of both groups, as the test does not need groups of equal size.
    pub fn of(
        selection: &Selection,
        groups: &[GameGroup; 2],
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        progress.step("finding what differs", 0, None)?;
        let features = FeatureSet::new(selection, groups, progress)?;
        let [a, b] = groups.each_ref().map(|group| GroupVoters::new(selection, group));
        let voter_counts = [a.voter_counts(), b.voter_counts()];
        let unit = VotingUnit::for_voters(voter_counts.map(|group| group.voters));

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

        let tested = FeatureCounts::of(&differences);
        differences.retain(|difference| difference.q_value <= FALSE_DISCOVERY_RATE);
        Ok(Self { unit, voter_counts, tested, distinctive: differences })
    }

    pub fn found(&self) -> FeatureCounts {
        FeatureCounts::of(&self.distinctive)
    }
}

/// Tests one feature. Returns `None` if too few voters of a group had the chance to play it.
fn difference(
    index: usize,
    tested: &TestedFeature,
    totals: &[GroupTotals; 2],
) -> Option<FeatureDifference> {
    let shares = totals.each_ref().map(|totals| totals.shares(index, tested));
    if shares.iter().any(|shares| shares.voters < FEWEST_PLAYERS) {
        return None;
    }
    let usage = |side: GroupSide| {
        let shares: &ShareSums = side.of(&shares);
        let counts = &side.of(totals).counts;
        let [count, of] = [tested.part, tested.whole].map(|counter| counts[counter as usize]);
        FeatureUsage { count, of, share: shares.mean(), voters: shares.voters }
    };
    let [a, b] = GroupSide::BOTH.map(usage);
    let test = test_shares(&shares, [a.of, b.of])?;
    let feature = tested.feature.clone();
    Some(FeatureDifference { feature, a, b, z: test.t, p_value: test.p_value, q_value: 1.0 })
}
