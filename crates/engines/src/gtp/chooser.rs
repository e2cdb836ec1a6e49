//! The engine's choice of a move, a pass or resignation.

use std::sync::Arc;
use std::time::{Duration, Instant};

use moveweave_numerics::random::{RandomGenerator, generator};
use moveweave_progress::Progress;
use moveweave_rules::go::{Board, PASS};
use moveweave_rules::{Color, Move};
use rand::seq::SliceRandom;

use crate::gtp::game::GtpGame;
use crate::gtp::ownership::OwnershipMap;
use crate::gtp::playout::Playout;
use crate::gtp::search::{AnalysedMove, MonteCarloTreeSearch, MovePriorSource};
use crate::gtp::sensible_moves::{is_sensible, stones_put_in_atari};
use crate::predict::{FeatureState, Knowledge, MoveProbability, PredictionBuffers, PredictorModel};

/// The numbers of playouts used to find an open border, to decide on a pass, and to score.
const BORDER_PLAYOUTS: u32 = 8;
const PASSING_PLAYOUTS: u32 = 100;
const SCORING_PLAYOUTS: u32 = 1000;
/// The engine resigns below this win rate, given at least [`PLAYOUTS_TO_RESIGN`] playouts.
const RESIGN_WIN_RATE: f32 = 0.03;
const PLAYOUTS_TO_RESIGN: u32 = 200;
/// The number of playouts from which an engine that does not search takes its win rate.
const WIN_RATE_PLAYOUTS: u32 = 200;
/// An analysis ends after this time, because no other command is read meanwhile.
const LONGEST_ANALYSIS: Duration = Duration::from_secs(1);
const MOVES_ANALYSED: usize = 10;

#[derive(Debug, Clone, Copy)]
pub struct GoEngineSettings {
    /// The most playouts for one move. With 0, the predictor alone chooses.
    pub playouts: u32,
    pub knowledge: Knowledge,
    pub may_resign: bool,
    pub seed: u64,
}

/// The way in which dead stones are identified at the end of a game.
#[derive(Clone, Copy, PartialEq)]
pub enum DeadStoneRule {
    ByAgreement,
    /// Every stone that stays on the board counts as alive.
    ByCapture,
}

#[derive(Clone, Copy)]
pub enum MoveDecision {
    Play(Move),
    Resign,
}

pub struct MoveChooser {
    model: Arc<PredictorModel>,
    settings: GoEngineSettings,
    buffers: PredictionBuffers,
    pub rng: RandomGenerator,
    /// The number of playouts that went into the last move chosen.
    pub playouts_searched: u32,
    pub progress: Progress,
}

impl MoveChooser {
    pub fn new(model: Arc<PredictorModel>, settings: GoEngineSettings) -> Self {
        Self {
            buffers: model.scratch(),
            model,
            settings,
            rng: generator(settings.seed, 0),
            playouts_searched: 0,
            progress: Progress::default(),
        }
    }

    /// Resets the random generator to its seed, and returns the previous generator.
    pub fn reset_rng(&mut self) -> RandomGenerator {
        std::mem::replace(&mut self.rng, generator(self.settings.seed, 0))
    }

    /// Estimates ownership with a fixed seed, so that the score and the list of dead stones agree.
    pub fn ownership(&self, game: &GtpGame) -> OwnershipMap {
        let mut rng = generator(self.settings.seed, 1);
        OwnershipMap::of(game.board(), SCORING_PLAYOUTS, &mut rng, || false)
    }

    pub fn likeliest(&mut self, game: &GtpGame, color: Color) -> Option<Move> {
        self.options(game, &game.state_for(color)).first().map(|chance| chance.mv)
    }

    pub fn decide(
        &mut self,
        game: &GtpGame,
        color: Color,
        rule: DeadStoneRule,
        deadline: Option<Instant>,
    ) -> MoveDecision {
        self.playouts_searched = 0;
        let progress = self.progress.clone();
        let is_over =
            || progress.check().is_err() || deadline.is_some_and(|end| Instant::now() >= end);
        let state = game.state_for(color);
        let mut options = self.options(game, &state);

        let other_passed = game.last_move_of(!color) == Some(PASS);
        let is_late = 3 * game.empty_points() < 2 * u32::from(game.size()).pow(2);
        let is_ending = other_passed || rule == DeadStoneRule::ByCapture;
        let skips_search = self.settings.playouts == 0;
        if is_ending || is_late && (skips_search || !self.has_open_border(game, color, &options)) {
            let owners = OwnershipMap::of(game.board(), PASSING_PLAYOUTS, &mut self.rng, is_over);
            let matters =
                |chance: &MoveProbability| matters(game.board(), &owners, color, chance.mv, rule);
            // While the game goes on, a search may need a threat inside settled territory.
            if is_ending || skips_search || !options.iter().any(matters) {
                options.retain(matters);
            }
        }

        match options.first() {
            None => MoveDecision::Play(PASS),
            Some(likeliest) if skips_search => MoveDecision::Play(likeliest.mv),
            Some(_) => {
                let tried = self.search(game, &state, &options, self.settings.playouts, is_over);
                let (mv, wins) = (tried[0].line[0], tried[0].win_rate);
                let is_hopeless =
                    wins < RESIGN_WIN_RATE && self.playouts_searched >= PLAYOUTS_TO_RESIGN;
                let resigns = self.settings.may_resign && rule == DeadStoneRule::ByAgreement;
                if resigns && is_late && is_hopeless {
                    MoveDecision::Resign
                } else {
                    MoveDecision::Play(mv)
                }
            }
        }
    }

    /// Returns the leading moves of a short search, without changing what the engine plays later.
    ///
    /// An engine that does not search returns the predictor's likeliest moves. Their `visits` are
    /// then their probabilities in percent, and all have the win rate of a short search.
    pub fn analyze(&mut self, game: &GtpGame, color: Color) -> Vec<AnalysedMove> {
        let game_rng = self.reset_rng();
        let state = game.state_for(color);
        let mut options = self.options(game, &state);
        if options.is_empty() {
            options.push(MoveProbability { mv: PASS, probability: 1.0 });
        }

        let (progress, start) = (self.progress.clone(), Instant::now());
        let is_over = || progress.check().is_err() || start.elapsed() >= LONGEST_ANALYSIS;
        let playouts = Some(self.settings.playouts).filter(|&playouts| playouts > 0);
        self.playouts_searched = 0;
        let mut moves =
            self.search(game, &state, &options, playouts.unwrap_or(WIN_RATE_PLAYOUTS), is_over);
        self.rng = game_rng;
        if playouts.is_none() {
            let wins: f32 = moves.iter().map(|it| it.win_rate * it.visits as f32).sum();
            moves = Vec::from_iter(options.iter().map(|chance| AnalysedMove {
                line: vec![chance.mv],
                visits: (100.0 * chance.probability).round().max(1.0) as u32,
                win_rate: wins / self.playouts_searched as f32,
                prior: chance.probability,
            }));
        }
        moves.truncate(MOVES_ANALYSED);
        moves
    }

    /// Checks with a few playouts whether the game goes on, which spares a full ownership estimate.
    fn has_open_border(
        &mut self,
        game: &GtpGame,
        color: Color,
        options: &[MoveProbability],
    ) -> bool {
        let owners = OwnershipMap::of(game.board(), BORDER_PLAYOUTS, &mut self.rng, || false);
        let mut neutral = options.iter().map(|it| it.mv).filter(|&mv| owners.is_neutral(mv));
        neutral.any(|mv| matters(game.board(), &owners, color, mv, DeadStoneRule::ByAgreement))
    }

    /// Returns the sensible moves that repeat no position, likeliest first, with ties shuffled.
    fn options(&mut self, game: &GtpGame, state: &FeatureState) -> Vec<MoveProbability> {
        let color = state.position().to_move();
        let board = game.board_for(color);
        let mut options =
            self.model.predict(state, self.settings.knowledge, &mut self.buffers).to_vec();
        options.retain(|chance| {
            is_sensible(&board, color, chance.mv) && !game.repeats(color, chance.mv)
        });
        options.shuffle(&mut self.rng);
        options.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        options
    }

    fn search(
        &mut self,
        game: &GtpGame,
        root: &FeatureState,
        options: &[MoveProbability],
        playouts: u32,
        is_over: impl Fn() -> bool,
    ) -> Vec<AnalysedMove> {
        let color = root.position().to_move();
        let last = game.last_move_of(!color).unwrap_or(PASS);
        let start = Playout::new(game.board_for(color), color, last);
        let knowledge = self.settings.knowledge;
        let priors =
            MovePriorSource { model: &self.model, knowledge, buffers: &mut self.buffers, root };

        let mut search = MonteCarloTreeSearch::new(priors, start, game.white_bonus(), options);
        loop {
            search.play_once(&mut self.rng);
            self.playouts_searched += 1;
            if self.playouts_searched >= playouts || is_over() {
                return search.tried_moves();
            }
        }
    }
}

/// Returns whether a move at `point` could change the score.
fn matters(
    board: &Board,
    owners: &OwnershipMap,
    color: Color,
    point: Move,
    rule: DeadStoneRule,
) -> bool {
    // A neutral point where a move would put several of its own stones in atari is part of a seki.
    if owners.is_neutral(point) {
        return stones_put_in_atari(board, color, point) <= 1;
    }
    let is_dead_enemy = |near: Move| board.cell(near) == (!color).into() && owners.is_dead(near);
    let must_be_taken = |near: Move| rule == DeadStoneRule::ByCapture && is_dead_enemy(near);
    !owners.is_settled(point) || Board::neighbours(point).into_iter().any(must_be_taken)
}
