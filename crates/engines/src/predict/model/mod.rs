//! The predictor, in two stages. The screen gives odds to every legal move from a glance. Those
//! with some chance are candidates, and a ranker multiplies their odds after a close study. There
//! are two rankers, alike but that one also sees the network.

mod factors;
mod file;
mod ranker;
mod screen;
mod shapes;
mod training_games;

use moveweave_network::NetworkDefinition;
use moveweave_rules::{GameKind, GameMoves, Move, named_enum};

use crate::predict::FeatureState;
use crate::predict::features::{Describe, Descriptions, Layout, Standing};
use crate::predict::scene::{View, WithView};

pub(crate) use self::factors::{Row, SavedRow, WIDTH};
pub use self::file::{MODEL_FORMAT, ModelFileError};
pub(crate) use self::ranker::{Candidate, Ranker};
pub(crate) use self::screen::{Screen, Shortlist};
pub(crate) use self::shapes::{Finding, Findings, ShapeTable};
pub(crate) use self::training_games::TrainingGames;

named_enum! {
    /// How much of a model is used.
    #[non_exhaustive]
    pub enum Knowledge {
        /// Nothing: all legal moves are equally likely.
        None = "none",
        /// Patterns, tactics and distances.
        Patterns = "patterns",
        /// Those, and the network's links and communities.
        Network = "network",
    }
}

/// A legal move, and how likely it is.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct MoveProbability {
    pub mv: Move,
    pub probability: f32,
}

impl MoveProbability {
    /// The order in which moves are listed. Ties go by their place on the board.
    pub fn likeliest_first(&self, other: &Self) -> std::cmp::Ordering {
        other.probability.total_cmp(&self.probability).then(self.mv.cmp(&other.mv))
    }
}

/// A trained predictor for one kind of game.
pub struct PredictorModel {
    pub(crate) kind: GameKind,
    pub(crate) screen: Screen,
    pub(crate) patterns: Ranker,
    pub(crate) network: Ranker,
    /// Each node's community, below 64.
    pub(crate) communities: Vec<u8>,
    /// A model of format 1 does not remember them.
    pub(crate) training_games: Option<TrainingGames>,
}

/// The room that a prediction needs, so that it allocates nothing.
pub struct PredictionBuffers {
    shortlist: Shortlist,
    descriptions: Descriptions,
    findings: Findings,
    chances: Vec<MoveProbability>,
}

impl PredictorModel {
    pub fn kind(&self) -> GameKind {
        self.kind
    }

    /// Whether the model learnt from a game with these moves. `None` if it does not remember.
    pub fn was_trained_on(&self, play: GameMoves<'_>) -> Option<bool> {
        Some(self.training_games.as_ref()?.contains(play))
    }

    pub fn scratch(&self) -> PredictionBuffers {
        let most = screen::MOST_CANDIDATES;
        let layout = &self.network.layout;
        PredictionBuffers {
            shortlist: Shortlist::new(),
            descriptions: Descriptions::with_room(most, layout),
            findings: Findings::with_room(most * layout.shapes),
            chances: Vec::with_capacity(screen::MOST_MOVES),
        }
    }

    /// Every legal move but the pass, in no set order. The scene must be of this model's kind.
    pub fn predict<'a>(
        &self,
        scene: &FeatureState,
        knowledge: Knowledge,
        scratch: &'a mut PredictionBuffers,
    ) -> &'a [MoveProbability] {
        let prediction = Predict { model: self, knowledge, scratch };
        pulp::Arch::new().dispatch(Vectorised(scene, prediction));
        scratch.chances.clear();
        scratch.chances.extend(scratch.shortlist.chances());
        &scratch.chances
    }
}

/// Work on a scene, compiled for each set of vector instructions. None of them rounds differently.
pub(crate) struct Vectorised<'a, W>(pub &'a FeatureState, pub W);

impl<W: WithView> pulp::WithSimd for Vectorised<'_, W> {
    type Output = W::Output;

    #[inline(always)]
    fn with_simd<S: pulp::Simd>(self, _: S) -> W::Output {
        self.0.view(self.1)
    }
}

struct Predict<'a> {
    model: &'a PredictorModel,
    knowledge: Knowledge,
    scratch: &'a mut PredictionBuffers,
}

impl WithView for Predict<'_> {
    type Output = ();

    #[inline(always)]
    fn with_view(self, view: &impl View) {
        let Self { model, knowledge, scratch } = self;
        let PredictionBuffers { shortlist, descriptions, findings, .. } = scratch;
        let ranker = match knowledge {
            Knowledge::None => return shortlist.fill_evenly(view),
            Knowledge::Patterns => &model.patterns,
            Knowledge::Network => &model.network,
        };
        model.screen.fill(view, shortlist);

        // All are described before any is scored, while their shapes are on the way from memory.
        descriptions.clear();
        for (mv, standing) in shortlist.candidates() {
            view.study(mv, standing, descriptions.next_move());
            if knowledge == Knowledge::Network {
                view.links(mv, &model.communities, descriptions);
            }
            ranker.prefetch(descriptions);
        }

        ranker.shapes.find(&descriptions.shapes, findings);
        shortlist.rescore(
            #[inline(always)]
            |index| ranker.score(descriptions, findings, index),
        );
    }
}

/// The forms in which the screen and the two rankers see a game's moves.
pub(crate) struct Layouts {
    pub screen: Layout,
    pub patterns: Layout,
    pub network: Layout,
}

impl Layouts {
    pub fn of(kind: GameKind) -> Self {
        FeatureState::start(kind).view(Measure { communities: vec![0; nodes(kind)] })
    }
}

/// The number of nodes of the network whose communities a model knows.
pub(crate) fn nodes(kind: GameKind) -> usize {
    NetworkDefinition::usual(kind).pattern.catalogue().size()
}

struct Measure {
    communities: Vec<u8>,
}

impl WithView for Measure {
    type Output = Layouts;

    fn with_view(self, view: &impl View) -> Layouts {
        let mut any_move = None;
        view.glance(|mv, classes| any_move = Some((mv, classes)));
        let (mv, classes) = any_move.expect("a game has a first move");

        let mut screen = Layout::default();
        screen.describe(classes, []);
        let mut patterns = Layout::default();
        view.study(mv, Standing { probability: 1.0, best: 1.0 }, &mut patterns);
        let mut network = patterns.clone();
        view.links(mv, &self.communities, &mut network);
        Layouts { screen, patterns, network }
    }
}
