//! The commands.

use std::sync::Arc;
use std::time::Instant;

use moveweave_progress::Progress;
use moveweave_rules::go::{self, HandicapCustom, PASS};
use moveweave_rules::{Color, Move};

use crate::gtp::GtpError;
use crate::gtp::arguments::{color, decimal, number, seconds, word};
use crate::gtp::clock::Clock;
use crate::gtp::game::Game;
use crate::gtp::player::{Decision, Ending, EngineSettings, Player};
use crate::predict::PredictorModel;

/// A model's patterns need four lines.
const SIZES: std::ops::RangeInclusive<u32> = 4..=go::MAX_SIZE as u32;
const USUAL_KOMI: f64 = 7.5;

type Answer = Result<String, GtpError>;
type Command = fn(&mut Engine, &[&str]) -> Answer;

const COMMANDS: &[(&str, Command)] = &[
    ("protocol_version", |_, _| Ok("2".into())),
    ("name", |_, _| Ok("moveweave".into())),
    ("version", |_, _| Ok(env!("CARGO_PKG_VERSION").into())),
    ("known_command", |_, arguments| Ok(find(word(arguments, 0)?).is_some().to_string())),
    ("list_commands", |_, _| Ok(join(COMMANDS.iter().map(|(name, _)| name), "\n"))),
    ("quit", Engine::quit),
    ("boardsize", Engine::boardsize),
    ("clear_board", Engine::clear_board),
    ("komi", Engine::komi),
    ("fixed_handicap", Engine::fixed_handicap),
    ("place_free_handicap", Engine::place_free_handicap),
    ("set_free_handicap", Engine::set_free_handicap),
    ("play", Engine::play),
    ("genmove", |engine, arguments| engine.genmove(arguments, Ending::ByAgreement)),
    ("kgs-genmove_cleanup", |engine, arguments| engine.genmove(arguments, Ending::ByCapture)),
    ("reg_genmove", Engine::reg_genmove),
    ("undo", Engine::undo),
    ("time_settings", Engine::time_settings),
    ("time_left", Engine::time_left),
    ("final_score", Engine::final_score),
    ("final_status_list", Engine::final_status_list),
    ("showboard", Engine::showboard),
    ("moveweave-playouts", |engine, _| Ok(engine.player.playouts_searched().to_string())),
];

fn find(name: &str) -> Option<Command> {
    COMMANDS.iter().find(|(known, _)| *known == name).map(|&(_, command)| command)
}

/// A game, its clocks, and a player for both sides.
pub struct Engine {
    game: Game,
    /// By [`Color`].
    clocks: [Clock; 2],
    player: Player,
    has_quit: bool,
    /// The size of the board that the model learnt on.
    model_size: u8,
    warnings: Vec<String>,
}

impl Engine {
    /// `None` if the model is not for Go. The board starts with the size that the model learnt on.
    pub fn new(model: Arc<PredictorModel>, settings: EngineSettings) -> Option<Self> {
        let model_size = model.kind().size()?;
        Some(Self {
            game: Game::new(model_size, USUAL_KOMI),
            clocks: Default::default(),
            player: Player::new(model, settings),
            has_quit: false,
            model_size,
            warnings: Vec::new(),
        })
    }

    /// A search ends early once this is cancelled.
    pub fn watch(&mut self, progress: Progress) {
        self.player.progress = progress;
    }

    pub fn has_quit(&self) -> bool {
        self.has_quit
    }

    /// Returns what the user should know of the commands since the last call.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    pub(crate) fn execute(&mut self, name: &str, arguments: &[&str]) -> Answer {
        find(name).ok_or(GtpError::UnknownCommand)?(self, arguments)
    }

    fn quit(&mut self, _: &[&str]) -> Answer {
        self.has_quit = true;
        done()
    }

    fn boardsize(&mut self, arguments: &[&str]) -> Answer {
        let size = number(arguments, 0)?;
        // Some controllers send the width and the height.
        let height = if arguments.len() > 1 { number(arguments, 1)? } else { size };
        if !SIZES.contains(&size) || height != size {
            return Err(GtpError::UnacceptableSize);
        }
        if ![self.model_size, self.game.size()].contains(&(size as u8)) {
            self.warnings.push(format!(
                "the model learnt on {0}x{0}, and plays worse on {size}x{size}",
                self.model_size
            ));
        }
        self.start_game(size as u8)
    }

    fn clear_board(&mut self, _: &[&str]) -> Answer {
        self.start_game(self.game.size())
    }

    fn start_game(&mut self, size: u8) -> Answer {
        self.game = Game::new(size, self.game.komi);
        self.clocks.iter_mut().for_each(Clock::restart);
        done()
    }

    fn komi(&mut self, arguments: &[&str]) -> Answer {
        self.game.komi = decimal(arguments, 0)?;
        done()
    }

    fn fixed_handicap(&mut self, arguments: &[&str]) -> Answer {
        let count = number(arguments, 0)?;
        self.require_empty_board()?;
        let stones = self.star_points(count).ok_or(GtpError::InvalidNumberOfStones)?;
        self.game.set_handicap(stones);
        Ok(self.vertices(self.game.handicap()))
    }

    /// The star points, and then the predictor's choices. The protocol allows fewer than were
    /// asked.
    fn place_free_handicap(&mut self, arguments: &[&str]) -> Answer {
        let count = number(arguments, 0)?;
        self.require_empty_board()?;
        let points = u32::from(self.game.size()).pow(2);
        if !(2..points).contains(&count) {
            return Err(GtpError::InvalidNumberOfStones);
        }

        let stars = (2..=count.min(9)).rev().find_map(|count| self.star_points(count));
        self.game.set_handicap(stars.unwrap_or_default());
        while self.game.handicap().len() < count as usize {
            let Some(stone) = self.player.likeliest(&self.game, Color::Black) else { break };
            self.game.set_handicap([self.game.handicap(), &[stone]].concat());
        }
        Ok(self.vertices(self.game.handicap()))
    }

    fn set_free_handicap(&mut self, arguments: &[&str]) -> Answer {
        let stones = (0..arguments.len()).map(|index| self.vertex(arguments, index));
        let stones: Vec<_> = stones.collect::<Result<_, _>>()?;
        self.require_empty_board()?;

        let mut points: Vec<_> = stones.into_iter().flatten().filter(|&mv| mv != PASS).collect();
        points.sort_unstable();
        points.dedup();
        let counts = 2..usize::from(self.game.size()).pow(2);
        if points.len() < arguments.len() || !counts.contains(&points.len()) {
            return Err(GtpError::BadVertexList);
        }
        self.game.set_handicap(points);
        done()
    }

    fn play(&mut self, arguments: &[&str]) -> Answer {
        let color = color(arguments, 0)?;
        let mv = self.vertex(arguments, 1)?.ok_or(GtpError::IllegalMove)?;
        self.game.play(color, mv)?;
        done()
    }

    fn genmove(&mut self, arguments: &[&str], ending: Ending) -> Answer {
        let color = color(arguments, 0)?;
        let start = Instant::now();
        let decision = self.decide(color, ending);
        self.clocks[color as usize].spend(start.elapsed());
        if let Decision::Play(mv) = decision {
            self.game.play(color, mv)?;
        }
        Ok(self.decision_text(decision))
    }

    /// It is for tests, so a position always gets the same answer.
    fn reg_genmove(&mut self, arguments: &[&str]) -> Answer {
        let color = color(arguments, 0)?;
        let of_the_game = self.player.restart_chance();
        let decision = self.decide(color, Ending::ByAgreement);
        self.player.rng = of_the_game;
        Ok(self.decision_text(decision))
    }

    fn decide(&mut self, color: Color, ending: Ending) -> Decision {
        let allowance = self.clocks[color as usize].allowance(self.game.empty_points());
        let deadline = allowance.map(|allowance| Instant::now() + allowance);
        self.player.decide(&self.game, color, ending, deadline)
    }

    fn undo(&mut self, _: &[&str]) -> Answer {
        self.game.undo()?;
        done()
    }

    fn time_settings(&mut self, arguments: &[&str]) -> Answer {
        let main_time = seconds(arguments, 0)?;
        self.clocks = [Clock::new(main_time, seconds(arguments, 1)?, number(arguments, 2)?); 2];
        done()
    }

    fn time_left(&mut self, arguments: &[&str]) -> Answer {
        let clock = &mut self.clocks[color(arguments, 0)? as usize];
        clock.set_left(seconds(arguments, 1)?, number(arguments, 2)?);
        done()
    }

    fn final_score(&mut self, _: &[&str]) -> Answer {
        Ok(
            match f64::from(self.player.survey(&self.game).black_lead()) - self.game.compensation()
            {
                lead if lead > 0.0 => format!("B+{lead}"),
                lead if lead < 0.0 => format!("W+{}", -lead),
                _ => "0".into(),
            },
        )
    }

    /// A chain a line. Stones in seki count as alive, which is all that area scoring needs.
    fn final_status_list(&mut self, arguments: &[&str]) -> Answer {
        let wants_dead = match word(arguments, 0)?.to_ascii_lowercase().as_str() {
            "dead" => true,
            "alive" => false,
            "seki" => return done(),
            _ => return Err(GtpError::Syntax),
        };
        let survey = self.player.survey(&self.game);
        let chains = self.game.chains().filter(|chain| survey.is_dead(chain[0]) == wants_dead);
        Ok(join(chains.map(|chain| self.vertices(&chain)), "\n"))
    }

    fn showboard(&mut self, _: &[&str]) -> Answer {
        let scene = self.game.scene_for(self.game.to_move());
        Ok(format!("\n{}", scene.position().with_coordinates(|_, _| None)))
    }

    fn require_empty_board(&self) -> Result<(), GtpError> {
        if self.game.chains().next().is_none() { Ok(()) } else { Err(GtpError::BoardNotEmpty) }
    }

    /// The protocol puts the third stone where Korean servers do.
    fn star_points(&self, count: u32) -> Option<Vec<Move>> {
        go::star_points(self.game.size(), count, HandicapCustom::Korean)
    }

    /// `None` for a point that lies beyond this board.
    fn vertex(&self, arguments: &[&str], index: usize) -> Result<Option<Move>, GtpError> {
        let text = word(arguments, index)?;
        go::parse_move(text, go::MAX_SIZE).ok_or(GtpError::Syntax)?;
        Ok(go::parse_move(text, self.game.size()))
    }

    fn vertices(&self, points: &[Move]) -> String {
        join(points.iter().map(|&point| go::move_text(point, self.game.size())), " ")
    }

    fn decision_text(&self, decision: Decision) -> String {
        match decision {
            Decision::Play(mv) => go::move_text(mv, self.game.size()),
            Decision::Resign => "resign".into(),
        }
    }
}

fn done() -> Answer {
    Ok(String::new())
}

fn join(items: impl Iterator<Item = impl ToString>, separator: &str) -> String {
    items.map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}
