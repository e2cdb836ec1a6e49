//! Choosing a move, a pass or resignation.

use std::sync::Arc;
use std::time::Instant;

use moveweave_numerics::random::{Generator, generator};
use moveweave_progress::Progress;
use moveweave_rules::go::{Board, PASS};
use moveweave_rules::{Color, Move};
use rand::seq::SliceRandom;

use crate::gtp::game::Game;
use crate::gtp::playout::Playout;
use crate::gtp::search::{Guide, Search};
use crate::gtp::sense::{is_sensible, stones_put_in_atari};
use crate::gtp::survey::Survey;
use crate::predict::{FeatureState, Knowledge, MoveProbability, PredictionBuffers, PredictorModel};

/// The playouts that show an open border, that decide whether to pass, and that decide the score.
const BORDER_PLAYOUTS: u32 = 8;
const PASSING_PLAYOUTS: u32 = 100;
const SCORING_PLAYOUTS: u32 = 1000;
/// A search resigns if its best move wins less often than this, in at least so many playouts.
const HOPELESS: f32 = 0.03;
const PLAYOUTS_TO_RESIGN: u32 = 200;

#[derive(Debug, Clone, Copy)]
pub struct EngineSettings {
    /// The most for one move. With none the predictor alone chooses.
    pub playouts: u32,
    pub knowledge: Knowledge,
    pub may_resign: bool,
    pub seed: u64,
}

/// How the referee learns which stones are dead.
#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    ByAgreement,
    /// All that stays on the board is alive.
    ByCapture,
}

#[derive(Clone, Copy)]
pub enum Decision {
    Play(Move),
    Resign,
}

pub struct Player {
    model: Arc<PredictorModel>,
    settings: EngineSettings,
    scratch: PredictionBuffers,
    pub rng: Generator,
    playouts_searched: u32,
    pub progress: Progress,
}

impl Player {
    pub fn new(model: Arc<PredictorModel>, settings: EngineSettings) -> Self {
        Self {
            scratch: model.scratch(),
            model,
            settings,
            rng: generator(settings.seed, 0),
            playouts_searched: 0,
            progress: Progress::default(),
        }
    }

    /// Gives the generator that it had.
    pub fn restart_chance(&mut self) -> Generator {
        std::mem::replace(&mut self.rng, generator(self.settings.seed, 0))
    }

    /// For the last move that it chose.
    pub fn playouts_searched(&self) -> u32 {
        self.playouts_searched
    }

    /// The same for the same stones, so that the score and the list of the dead agree.
    pub fn survey(&self, game: &Game) -> Survey {
        let mut rng = generator(self.settings.seed, 1);
        Survey::of(game.board(), SCORING_PLAYOUTS, &mut rng, || false)
    }

    pub fn likeliest(&mut self, game: &Game, color: Color) -> Option<Move> {
        self.options(game, &game.scene_for(color)).first().map(|chance| chance.mv)
    }

    pub fn decide(
        &mut self,
        game: &Game,
        color: Color,
        ending: Ending,
        deadline: Option<Instant>,
    ) -> Decision {
        self.playouts_searched = 0;
        let progress = self.progress.clone();
        let is_over =
            || progress.check().is_err() || deadline.is_some_and(|end| Instant::now() >= end);
        let scene = game.scene_for(color);
        let mut options = self.options(game, &scene);

        let other_passed = game.last_move_of(!color) == Some(PASS);
        let is_late = 3 * game.empty_points() < 2 * u32::from(game.size()).pow(2);
        let is_ending = other_passed || ending == Ending::ByCapture;
        let is_alone = self.settings.playouts == 0;
        if is_ending || is_late && (is_alone || !self.has_open_border(game, color, &options)) {
            let survey = Survey::of(game.board(), PASSING_PLAYOUTS, &mut self.rng, is_over);
            let matters =
                |chance: &MoveProbability| matters(game.board(), &survey, color, chance.mv, ending);
            // While the game goes on, a search may need a threat inside settled territory.
            if is_ending || is_alone || !options.iter().any(matters) {
                options.retain(matters);
            }
        }

        match options.first() {
            None => Decision::Play(PASS),
            Some(likeliest) if is_alone => Decision::Play(likeliest.mv),
            Some(_) => {
                let (mv, wins) = self.search(game, &scene, &options, is_over);
                let is_hopeless = wins < HOPELESS && self.playouts_searched >= PLAYOUTS_TO_RESIGN;
                let resigns = self.settings.may_resign && ending == Ending::ByAgreement;
                if resigns && is_late && is_hopeless {
                    Decision::Resign
                } else {
                    Decision::Play(mv)
                }
            }
        }
    }

    /// A quick sign that the game goes on, which spares a search the whole survey.
    fn has_open_border(&mut self, game: &Game, color: Color, options: &[MoveProbability]) -> bool {
        let survey = Survey::of(game.board(), BORDER_PLAYOUTS, &mut self.rng, || false);
        let mut neutral = options.iter().filter(|chance| survey.is_neutral(chance.mv));
        neutral.any(|chance| matters(game.board(), &survey, color, chance.mv, Ending::ByAgreement))
    }

    /// The sensible moves that repeat no position: the likeliest first, and equal ones by chance.
    fn options(&mut self, game: &Game, scene: &FeatureState) -> Vec<MoveProbability> {
        let color = scene.position().to_move();
        let board = game.board_for(color);
        let mut options =
            self.model.predict(scene, self.settings.knowledge, &mut self.scratch).to_vec();
        options.retain(|chance| {
            is_sensible(&board, color, chance.mv) && !game.repeats(color, chance.mv)
        });
        options.shuffle(&mut self.rng);
        options.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        options
    }

    fn search(
        &mut self,
        game: &Game,
        root: &FeatureState,
        options: &[MoveProbability],
        is_over: impl Fn() -> bool,
    ) -> (Move, f32) {
        let color = root.position().to_move();
        let last = game.last_move_of(!color).unwrap_or(PASS);
        let start = Playout::new(game.board_for(color), color, last);
        let knowledge = self.settings.knowledge;
        let guide = Guide { model: &self.model, knowledge, scratch: &mut self.scratch, root };

        let mut search = Search::new(guide, start, game.compensation(), options);
        loop {
            search.play_once(&mut self.rng);
            self.playouts_searched += 1;
            if self.playouts_searched >= self.settings.playouts || is_over() {
                return search.best();
            }
        }
    }
}

/// Whether a move could change the count.
fn matters(board: &Board, survey: &Survey, color: Color, point: Move, ending: Ending) -> bool {
    // A neutral point that would put its stone into atari belongs to a seki.
    if survey.is_neutral(point) {
        return stones_put_in_atari(board, color, point) <= 1;
    }
    let must_be_taken = |near: Move| {
        ending == Ending::ByCapture && board.cell(near) == (!color).into() && survey.is_dead(near)
    };
    !survey.is_settled(point) || Board::neighbours(point).into_iter().any(must_be_taken)
}
