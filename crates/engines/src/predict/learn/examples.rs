//! The training examples that the rankers get from the positions of a game.

use std::ops::Range;

use moveweave_rules::Move;
use moveweave_store::GameId;

use crate::predict::features::{FeatureExtractorTask, MoveFeatureExtractor, MoveFeatures};
use crate::predict::model::{FirstStagePredictor, MoveShortlist, SimdTask};
use crate::predict::positions::TrainingPositions;

pub struct RankerTrainingExample {
    /// The indices of the position's candidates among all candidates of its game.
    pub candidates: Range<usize>,
    /// The index of the move that was played, or `None` if that move was not a candidate.
    pub played: Option<usize>,
    /// The total probability that the screen gives to the moves that are not candidates.
    pub rest: f32,
}

#[derive(Default)]
pub struct GameTrainingExamples {
    pub examples: Vec<RankerTrainingExample>,
    /// The screen's odds of every candidate in the game. The next two fields hold their features.
    pub odds: Vec<f32>,
    pub patterns: MoveFeatures,
    pub network: MoveFeatures,
}

impl GameTrainingExamples {
    pub fn of(
        positions: &TrainingPositions<'_>,
        game: GameId,
        screen: &FirstStagePredictor,
        communities: &[u8],
    ) -> Self {
        let mut examples = Self::default();
        let mut shortlist = MoveShortlist::new();
        positions.visit_states(game, |state, played| {
            let shortlist = &mut shortlist;
            let add =
                AddRankerExampleTask { to: &mut examples, screen, communities, shortlist, played };
            pulp::Arch::new().dispatch(SimdTask(state, add));
        });
        examples
    }
}

struct AddRankerExampleTask<'a> {
    to: &'a mut GameTrainingExamples,
    screen: &'a FirstStagePredictor,
    communities: &'a [u8],
    shortlist: &'a mut MoveShortlist,
    played: Move,
}

impl FeatureExtractorTask for AddRankerExampleTask<'_> {
    type Output = ();

    #[inline(always)]
    fn run(self, extractor: &impl MoveFeatureExtractor) {
        let GameTrainingExamples { examples, odds, patterns, network } = self.to;
        self.screen.fill(extractor, self.shortlist);

        let first = odds.len();
        let mut played = None;
        let mut rest = 1.0;
        for (mv, screened) in self.shortlist.candidates() {
            if mv == self.played {
                played = Some(odds.len());
            }
            rest -= screened.probability;
            odds.push(screened.probability);
            extractor.ranker_features(
                mv,
                screened,
                &mut (patterns.next_move(), network.next_move()),
            );
            extractor.network_features(mv, self.communities, network);
        }
        let candidates = first..odds.len();
        examples.push(RankerTrainingExample { candidates, played, rest: f32::max(rest, 0.0) });
    }
}
