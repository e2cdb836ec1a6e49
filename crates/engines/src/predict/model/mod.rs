//! The move predictor, which has two stages. The screen gives odds to every legal move from a few
//! cheap features. The likelier moves become candidates, and a ranker multiplies their odds by a
//! factor from many more features. Of the two rankers, only one sees the network's features.

mod factors;
mod file;
mod ranker;
mod screen;
mod shapes;
mod training_games;

use moveweave_network::NetworkDefinition;
use moveweave_rules::{GameKind, GameMoves, named_enum};

use crate::predict::FeatureState;
use crate::predict::features::{
    FeatureExtractorTask, FirstStageChance, MoveFeatureExtractor, MoveFeatureLayout,
    MoveFeatureSink, MoveFeatures,
};

pub(crate) use self::factors::{FeatureWeightRow, QuantizedWeightRow, WIDTH};
pub use self::file::{MODEL_FORMAT, ModelFileError};
pub(crate) use self::ranker::{CandidateMoveFeatures, MoveRanker};
pub use self::screen::MoveProbability;
pub(crate) use self::screen::{FirstStagePredictor, MoveShortlist};
pub(crate) use self::shapes::{ShapeWeightLookup, ShapeWeightLookups, ShapeWeightTable};
pub(crate) use self::training_games::TrainingGameHashes;

named_enum! {
    /// The set of a model's features that a prediction uses.
    #[non_exhaustive]
    pub enum Knowledge {
        /// No features: all legal moves are equally likely.
        None = "none",
        /// The features for patterns, tactics and distances.
        Patterns = "patterns",
        /// The features of `Patterns`, and also the network's links and communities.
        Network = "network",
    }
}

/// A trained move predictor for one kind of game.
pub struct PredictorModel {
    pub(crate) kind: GameKind,
    pub(crate) screen: FirstStagePredictor,
    pub(crate) patterns: MoveRanker,
    pub(crate) network: MoveRanker,
    /// The community number of each node of the network, which is below 64.
    pub(crate) communities: Vec<u8>,
    /// The games that the model learnt from. A model file of format 1 does not list them.
    pub(crate) training_games: Option<TrainingGameHashes>,
}

/// The reusable buffers of a prediction, so that predicting allocates nothing.
pub struct PredictionBuffers {
    shortlist: MoveShortlist,
    features: MoveFeatures,
    lookups: ShapeWeightLookups,
    chances: Vec<MoveProbability>,
}

impl PredictorModel {
    pub fn kind(&self) -> GameKind {
        self.kind
    }

    /// Returns whether the model learnt from a game with these moves, or `None` if that is unknown.
    pub fn was_trained_on(&self, play: GameMoves<'_>) -> Option<bool> {
        Some(self.training_games.as_ref()?.contains(play))
    }

    pub fn scratch(&self) -> PredictionBuffers {
        let most = screen::MOST_CANDIDATES;
        let layout = &self.network.layout;
        PredictionBuffers {
            shortlist: MoveShortlist::new(),
            features: MoveFeatures::with_capacity(most, layout),
            lookups: ShapeWeightLookups::with_capacity(most * layout.shapes),
            chances: Vec::with_capacity(screen::MOST_MOVES),
        }
    }

    /// Returns the probability of every legal move except the pass, in no set order. The state must
    /// be of this model's kind of game.
    pub fn predict<'a>(
        &self,
        state: &FeatureState,
        knowledge: Knowledge,
        buffers: &'a mut PredictionBuffers,
    ) -> &'a [MoveProbability] {
        let prediction = MovePredictionTask { model: self, knowledge, buffers };
        pulp::Arch::new().dispatch(SimdTask(state, prediction));
        buffers.chances.clear();
        buffers.chances.extend(buffers.shortlist.chances());
        &buffers.chances
    }

    /// Returns the probability of each legal move after `play` except the pass, likeliest first.
    pub fn forecast(&self, play: GameMoves<'_>) -> Vec<MoveProbability> {
        let state = FeatureState::after(play);
        let mut chances = self.predict(&state, Knowledge::Network, &mut self.scratch()).to_vec();
        chances.sort_by(MoveProbability::likeliest_first);
        chances
    }
}

/// A task on a feature state, compiled for each set of vector instructions. All sets round alike.
pub(crate) struct SimdTask<'a, W>(pub &'a FeatureState, pub W);

impl<W: FeatureExtractorTask> pulp::WithSimd for SimdTask<'_, W> {
    type Output = W::Output;

    #[inline(always)]
    fn with_simd<S: pulp::Simd>(self, _: S) -> W::Output {
        self.0.run(self.1)
    }
}

struct MovePredictionTask<'a> {
    model: &'a PredictorModel,
    knowledge: Knowledge,
    buffers: &'a mut PredictionBuffers,
}

impl FeatureExtractorTask for MovePredictionTask<'_> {
    type Output = ();

    #[inline(always)]
    fn run(self, extractor: &impl MoveFeatureExtractor) {
        let Self { model, knowledge, buffers } = self;
        let PredictionBuffers { shortlist, features, lookups, .. } = buffers;
        let ranker = match knowledge {
            Knowledge::None => return shortlist.fill_evenly(extractor),
            Knowledge::Patterns => &model.patterns,
            Knowledge::Network => &model.network,
        };
        model.screen.fill(extractor, shortlist);

        // All candidates are described before any is scored, which gives the prefetches time.
        features.clear();
        for (mv, screened) in shortlist.candidates() {
            extractor.ranker_features(mv, screened, features.next_move());
            if knowledge == Knowledge::Network {
                extractor.network_features(mv, &model.communities, features);
            }
            ranker.prefetch(features);
        }

        ranker.shapes.find(&features.shapes, lookups);
        shortlist.rescore(
            #[inline(always)]
            |index| ranker.score(features, lookups, index),
        );
    }
}

pub(crate) struct PredictorFeatureLayouts {
    pub screen: MoveFeatureLayout,
    pub patterns: MoveFeatureLayout,
    pub network: MoveFeatureLayout,
}

impl PredictorFeatureLayouts {
    pub fn of(kind: GameKind) -> Self {
        let start = FeatureState::before(GameMoves::from_start(kind, &[]));
        start.run(MeasureFeatureLayoutsTask { communities: vec![0; nodes(kind)] })
    }
}

/// Returns whether a model can be trained for this kind of game.
pub(crate) fn is_supported(kind: GameKind) -> bool {
    matches!(kind, GameKind::Go { size: 4.. } | GameKind::Chess)
}

/// Returns the number of nodes in the network whose communities a model uses.
pub(crate) fn nodes(kind: GameKind) -> usize {
    NetworkDefinition::usual(kind).pattern.catalogue().size()
}

struct MeasureFeatureLayoutsTask {
    communities: Vec<u8>,
}

impl FeatureExtractorTask for MeasureFeatureLayoutsTask {
    type Output = PredictorFeatureLayouts;

    fn run(self, extractor: &impl MoveFeatureExtractor) -> PredictorFeatureLayouts {
        let mut any_move = None;
        extractor.screen_features(|mv, classes| any_move = Some((mv, classes)));
        let (mv, classes) = any_move.expect("a game has a first move");

        let mut screen = MoveFeatureLayout::default();
        screen.describe(classes, []);
        let mut patterns = MoveFeatureLayout::default();
        extractor.ranker_features(
            mv,
            FirstStageChance { probability: 1.0, best: 1.0 },
            &mut patterns,
        );
        let mut network = patterns.clone();
        extractor.network_features(mv, &self.communities, &mut network);
        PredictorFeatureLayouts { screen, patterns, network }
    }
}
