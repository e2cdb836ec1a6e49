//! The patterns, replies and lines that set two groups of games apart. Start at [`Contrast::of`].
//!
//! A move belongs to the player who made it. The `ballot` says what is counted; each of the
//! `voters` gets one share of each thing, however many games they have; and `welch` compares the
//! two groups' shares.

mod ballot;
mod voters;
mod welch;

use moveweave_network::Node;
use moveweave_network::compare::{GameGroup, GroupSide};
use moveweave_numerics::{FALSE_DISCOVERY_RATE, q_values};
use moveweave_openings::LineKind;
use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::Move;
use moveweave_store::Selection;

use self::ballot::{FeatureSet, Question};
use self::voters::{Poll, Voters};

pub use moveweave_network::compare::FEWEST_PLAYERS;

pub use self::ballot::{MOST_PLIES, least_line_count};
pub use self::voters::{Electorate, LEAST_MOVES, VotingUnit};
pub use self::welch::{Shares, test_shares};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Feature {
    /// As a share of all moves.
    Pattern(Node),
    /// As a share of the links from the first node.
    Reply(Node, Node),
    /// Its last move, as a share of the times that the moves before it were on the board.
    Line(LineKind, Vec<Move>),
}

/// How much one group plays a feature.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Usage {
    pub count: u64,
    /// What the count is a part of.
    pub of: u64,
    /// The mean of the voters' own shares.
    pub share: f64,
    pub voters: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub struct FeatureDifference {
    pub feature: Feature,
    pub a: Usage,
    pub b: Usage,
    /// Welch's t. It is positive where group A has more.
    pub z: f64,
    pub p_value: f64,
    pub q_value: f64,
}

impl FeatureDifference {
    pub fn more_in(&self) -> GroupSide {
        if self.z > 0.0 { GroupSide::A } else { GroupSide::B }
    }
}

/// How many features there are of each kind.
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
                Feature::Pattern(_) => counts.patterns += 1,
                Feature::Reply(..) => counts.replies += 1,
                Feature::Line(..) => counts.lines += 1,
            }
        }
        counts
    }

    pub fn total(self) -> usize {
        self.patterns + self.replies + self.lines
    }
}

#[derive(Debug, Clone)]
pub struct Contrast {
    pub unit: VotingUnit,
    pub electorates: [Electorate; 2],
    pub tested: FeatureCounts,
    /// Those that differ, the surest first. All kinds share one false discovery rate.
    pub distinctive: Vec<FeatureDifference>,
}

impl Contrast {
    /// It uses every game of both groups, as the test needs no equal sizes.
    pub fn of(
        selection: &Selection,
        groups: &[GameGroup; 2],
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        progress.step("finding what differs", 0, None)?;
        let ballot = FeatureSet::new(selection, groups, progress)?;
        let [a, b] = groups.each_ref().map(|group| Voters::new(selection, group));
        let electorates = [a.electorate(), b.electorate()];
        let unit = VotingUnit::for_voters(electorates.map(|group| group.voters));

        let polls = [a.poll(&ballot, unit, progress)?, b.poll(&ballot, unit, progress)?];
        let questions = ballot.questions.iter().enumerate();
        let mut differences: Vec<_> =
            questions.filter_map(|(place, question)| difference(place, question, &polls)).collect();
        differences
            .sort_by(|a, b| a.p_value.total_cmp(&b.p_value).then(b.z.abs().total_cmp(&a.z.abs())));
        let p_values: Vec<_> = differences.iter().map(|difference| difference.p_value).collect();
        for (difference, q_value) in differences.iter_mut().zip(q_values(&p_values)) {
            difference.q_value = q_value;
        }

        let tested = FeatureCounts::of(&differences);
        differences.retain(|difference| difference.q_value <= FALSE_DISCOVERY_RATE);
        Ok(Self { unit, electorates, tested, distinctive: differences })
    }

    pub fn found(&self) -> FeatureCounts {
        FeatureCounts::of(&self.distinctive)
    }
}

/// `None` where too few of a group had the chance to play it.
fn difference(place: usize, question: &Question, polls: &[Poll; 2]) -> Option<FeatureDifference> {
    let shares = polls.each_ref().map(|poll| poll.shares(place, question));
    if shares.iter().any(|shares| shares.voters < FEWEST_PLAYERS) {
        return None;
    }
    let usage = |side: GroupSide| {
        let shares: &Shares = side.of(&shares);
        let poll = side.of(polls);
        let count = poll.count(question.part);
        Usage { count, of: poll.count(question.whole), share: shares.mean(), voters: shares.voters }
    };
    let [a, b] = GroupSide::BOTH.map(usage);
    let test = test_shares(&shares, [a.of, b.of])?;
    let feature = question.feature.clone();
    Some(FeatureDifference { feature, a, b, z: test.t, p_value: test.p_value, q_value: 1.0 })
}
