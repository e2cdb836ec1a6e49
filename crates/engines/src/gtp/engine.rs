//! The handler of each GTP command.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use moveweave_progress::Progress;
use moveweave_rules::go::{self, HandicapConvention, PASS};
use moveweave_rules::{Color, Move};

use crate::gtp::chooser::{DeadStoneRule, GoEngineSettings, MoveChooser, MoveDecision};
use crate::gtp::clock::PlayerClock;
use crate::gtp::game::{GtpGame, read_sgf};
use crate::gtp::protocol::{
    GtpError, GtpResponse, clean_line, color, decimal, number, seconds, word,
};
use crate::predict::PredictorModel;

/// The board sizes that the engine accepts. A model's patterns need at least four lines.
const SIZES: std::ops::RangeInclusive<u32> = 4..=go::MAX_SIZE as u32;
const USUAL_KOMI: f64 = 7.5;
/// The command whose response stays open until the controller sends the next line.
const ANALYZE: &str = "lz-analyze";

type CommandResult = Result<String, GtpError>;
type CommandHandler = fn(&mut GtpEngine, &[&str]) -> CommandResult;

const COMMANDS: &[(&str, CommandHandler)] = &[
    ("protocol_version", |_, _| Ok("2".into())),
    ("name", |_, _| Ok("moveweave".into())),
    ("version", |_, _| Ok(env!("CARGO_PKG_VERSION").into())),
    ("known_command", |_, arguments| Ok(find(word(arguments, 0)?).is_some().to_string())),
    ("list_commands", |_, _| Ok(join(COMMANDS.iter().map(|(name, _)| name), "\n"))),
    ("quit", GtpEngine::quit),
    ("boardsize", GtpEngine::boardsize),
    ("clear_board", GtpEngine::clear_board),
    ("komi", GtpEngine::komi),
    ("fixed_handicap", GtpEngine::fixed_handicap),
    ("place_free_handicap", GtpEngine::place_free_handicap),
    ("set_free_handicap", GtpEngine::set_free_handicap),
    ("play", GtpEngine::play),
    ("genmove", |engine, arguments| engine.genmove(arguments, DeadStoneRule::ByAgreement)),
    ("kgs-genmove_cleanup", |engine, arguments| {
        engine.genmove(arguments, DeadStoneRule::ByCapture)
    }),
    ("reg_genmove", GtpEngine::reg_genmove),
    ("undo", GtpEngine::undo),
    ("time_settings", GtpEngine::time_settings),
    ("kgs-time_settings", GtpEngine::kgs_time_settings),
    ("time_left", GtpEngine::time_left),
    ("loadsgf", GtpEngine::loadsgf),
    (ANALYZE, GtpEngine::analyze),
    ("final_score", GtpEngine::final_score),
    ("final_status_list", GtpEngine::final_status_list),
    ("showboard", GtpEngine::showboard),
    ("moveweave-playouts", |engine, _| Ok(engine.chooser.playouts_searched.to_string())),
];

fn find(name: &str) -> Option<CommandHandler> {
    COMMANDS.iter().find(|(known, _)| *known == name).map(|&(_, command)| command)
}

/// A Go engine that answers GTP commands, and can choose moves for both sides.
pub struct GtpEngine {
    game: GtpGame,
    /// Each side's clock, indexed by [`Color`].
    clocks: [PlayerClock; 2],
    chooser: MoveChooser,
    pub(super) has_quit: bool,
    /// The size of the board that the model learnt on.
    model_size: u8,
    warnings: Vec<String>,
}

impl GtpEngine {
    /// Returns an engine on the board size of the model, or `None` if the model is not for Go.
    pub fn new(model: Arc<PredictorModel>, settings: GoEngineSettings) -> Option<Self> {
        let model_size = model.kind().size()?;
        Some(Self {
            game: GtpGame::new(model_size, USUAL_KOMI),
            clocks: Default::default(),
            chooser: MoveChooser::new(model, settings),
            has_quit: false,
            model_size,
            warnings: Vec::new(),
        })
    }

    /// Makes searches end early once `progress` is cancelled.
    pub fn watch(&mut self, progress: Progress) {
        self.chooser.progress = progress;
    }

    /// Returns the warnings that commands have raised since the last call.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    /// Runs one command. Returns `None` for a line without a command, which gets no response.
    pub fn respond(&mut self, line: &str) -> Option<GtpResponse> {
        let line = clean_line(line);
        let mut words = line.split(' ').filter(|word| !word.is_empty()).peekable();
        words.peek()?;

        let id = words.next_if(|word| word.bytes().all(|byte| byte.is_ascii_digit()));
        let name = words.next().unwrap_or_default();
        let arguments: Vec<_> = words.collect();
        let command = find(name).ok_or(GtpError::UnknownCommand);
        let result = command.and_then(|command| command(self, &arguments));
        let stays_open = name == ANALYZE && result.is_ok();
        Some(GtpResponse { id: id.unwrap_or_default().into(), result, stays_open })
    }

    fn quit(&mut self, _: &[&str]) -> CommandResult {
        self.has_quit = true;
        done()
    }

    fn boardsize(&mut self, arguments: &[&str]) -> CommandResult {
        let size = number(arguments, 0)?;
        // Some controllers send the width and the height.
        let height = if arguments.len() > 1 { number(arguments, 1)? } else { size };
        if !SIZES.contains(&size) || height != size {
            return Err(GtpError::UnacceptableSize);
        }
        if ![self.model_size, self.game.size()].contains(&(size as u8)) {
            self.warnings.push(format!(
                "the model was trained on {0}x{0}, and plays worse on {size}x{size}",
                self.model_size
            ));
        }
        self.start_game(size as u8)
    }

    fn clear_board(&mut self, _: &[&str]) -> CommandResult {
        self.start_game(self.game.size())
    }

    fn start_game(&mut self, size: u8) -> CommandResult {
        self.game = GtpGame::new(size, self.game.komi);
        self.clocks.iter_mut().for_each(PlayerClock::restart);
        done()
    }

    fn komi(&mut self, arguments: &[&str]) -> CommandResult {
        self.game.komi = decimal(arguments, 0)?;
        done()
    }

    fn fixed_handicap(&mut self, arguments: &[&str]) -> CommandResult {
        let count = number(arguments, 0)?;
        self.require_empty_board()?;
        let stones = self.star_points(count).ok_or(GtpError::InvalidNumberOfStones)?;
        self.game.set_handicap(stones);
        Ok(self.vertices(self.game.handicap()))
    }

    /// Places stones on the star points, then where the predictor likes. GTP allows placing fewer.
    fn place_free_handicap(&mut self, arguments: &[&str]) -> CommandResult {
        let count = number(arguments, 0)?;
        self.require_empty_board()?;
        let points = u32::from(self.game.size()).pow(2);
        if !(2..points).contains(&count) {
            return Err(GtpError::InvalidNumberOfStones);
        }

        let stars = (2..=count.min(9)).rev().find_map(|count| self.star_points(count));
        self.game.set_handicap(stars.unwrap_or_default());
        while self.game.handicap().len() < count as usize {
            let Some(stone) = self.chooser.likeliest(&self.game, Color::Black) else { break };
            self.game.set_handicap([self.game.handicap(), &[stone]].concat());
        }
        Ok(self.vertices(self.game.handicap()))
    }

    fn set_free_handicap(&mut self, arguments: &[&str]) -> CommandResult {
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

    fn play(&mut self, arguments: &[&str]) -> CommandResult {
        let color = color(arguments, 0)?;
        let mv = self.vertex(arguments, 1)?.ok_or(GtpError::IllegalMove)?;
        self.game.play(color, mv)?;
        done()
    }

    fn genmove(&mut self, arguments: &[&str], rule: DeadStoneRule) -> CommandResult {
        let color = color(arguments, 0)?;
        let start = Instant::now();
        let decision = self.decide(color, rule);
        self.clocks[color as usize].spend(start.elapsed());
        if let MoveDecision::Play(mv) = decision {
            self.game.play(color, mv)?;
        }
        Ok(self.decision_text(decision))
    }

    /// Chooses a move without playing it. Regression tests need the same answer every time.
    fn reg_genmove(&mut self, arguments: &[&str]) -> CommandResult {
        let color = color(arguments, 0)?;
        let game_rng = self.chooser.reset_rng();
        let decision = self.decide(color, DeadStoneRule::ByAgreement);
        self.chooser.rng = game_rng;
        Ok(self.decision_text(decision))
    }

    fn decide(&mut self, color: Color, rule: DeadStoneRule) -> MoveDecision {
        let allowance = self.clocks[color as usize].allowance(self.game.empty_points());
        let deadline = allowance.map(|allowance| Instant::now() + allowance);
        self.chooser.decide(&self.game, color, rule, deadline)
    }

    fn undo(&mut self, _: &[&str]) -> CommandResult {
        self.game.undo()?;
        done()
    }

    fn time_settings(&mut self, arguments: &[&str]) -> CommandResult {
        let main_time = seconds(arguments, 0)?;
        self.clocks =
            [PlayerClock::new(main_time, seconds(arguments, 1)?, number(arguments, 2)?); 2];
        done()
    }

    fn kgs_time_settings(&mut self, arguments: &[&str]) -> CommandResult {
        let time = |index| seconds(arguments, index);
        let clock = match word(arguments, 0)?.to_ascii_lowercase().as_str() {
            "none" => PlayerClock::default(),
            "absolute" => PlayerClock::new(time(1)?, Duration::ZERO, 0),
            "canadian" => PlayerClock::new(time(1)?, time(2)?, number(arguments, 3)?),
            "byoyomi" => PlayerClock::with_byo_yomi(time(1)?, time(2)?, number(arguments, 3)?),
            _ => return Err(GtpError::Syntax),
        };
        self.clocks = [clock; 2];
        done()
    }

    /// Sets up the main line of a file's first game, up to just before a move if one is named.
    fn loadsgf(&mut self, arguments: &[&str]) -> CommandResult {
        let before = arguments.get(1).map(|_| number(arguments, 1)).transpose()?;
        let record = read_sgf(Path::new(word(arguments, 0)?)).ok_or(GtpError::CannotLoadFile)?;
        let size = record.kind.size().filter(|&size| SIZES.contains(&size.into()));
        self.boardsize(&[&size.ok_or(GtpError::CannotLoadFile)?.to_string()])?;

        let plies = before.map_or(usize::MAX, |number| number.saturating_sub(1) as usize);
        let komi = record.facts.komi.map_or(self.game.komi, f64::from);
        self.game = GtpGame::of_record(record.play().until(plies), komi);
        done()
    }

    /// Answers `lz-analyze` with a single line of moves, and so ignores the interval between lines.
    fn analyze(&mut self, arguments: &[&str]) -> CommandResult {
        let named = color(arguments, 0).ok();
        let is_interval = |word: &&str| *word == "interval" || word.parse::<u32>().is_ok();
        if !arguments[usize::from(named.is_some())..].iter().all(is_interval) {
            return Err(GtpError::Syntax);
        }
        let moves = self.chooser.analyze(&self.game, named.unwrap_or(self.game.to_move()));
        let infos = moves.iter().enumerate().map(|(order, it)| {
            let line = self.vertices(&it.line);
            let [wins, prior] = [it.win_rate, it.prior].map(|share| (1e4 * share).round());
            let (mv, visits) = (self.vertices(&it.line[..1]), it.visits);
            format!(
                "info move {mv} visits {visits} winrate {wins} prior {prior} order {order} \
                 pv {line}"
            )
        });
        Ok(join(infos, " "))
    }

    fn time_left(&mut self, arguments: &[&str]) -> CommandResult {
        let clock = &mut self.clocks[color(arguments, 0)? as usize];
        clock.set_left(seconds(arguments, 1)?, number(arguments, 2)?);
        done()
    }

    fn final_score(&mut self, _: &[&str]) -> CommandResult {
        let area_lead = f64::from(self.chooser.ownership(&self.game).black_lead());
        Ok(match area_lead - self.game.white_bonus() {
            lead if lead > 0.0 => format!("B+{lead}"),
            lead if lead < 0.0 => format!("W+{}", -lead),
            _ => "0".into(),
        })
    }

    /// Lists one chain per line. Stones in seki count as alive, which suffices for area scoring.
    fn final_status_list(&mut self, arguments: &[&str]) -> CommandResult {
        let wants_dead = match word(arguments, 0)?.to_ascii_lowercase().as_str() {
            "dead" => true,
            "alive" => false,
            "seki" => return done(),
            _ => return Err(GtpError::Syntax),
        };
        let owners = self.chooser.ownership(&self.game);
        let chains = self.game.chains().filter(|chain| owners.is_dead(chain[0]) == wants_dead);
        Ok(join(chains.map(|chain| self.vertices(&chain)), "\n"))
    }

    fn showboard(&mut self, _: &[&str]) -> CommandResult {
        let state = self.game.state_for(self.game.to_move());
        Ok(format!("\n{}", state.position().with_coordinates(|_, _| None)))
    }

    fn require_empty_board(&self) -> Result<(), GtpError> {
        if self.game.chains().next().is_none() { Ok(()) } else { Err(GtpError::BoardNotEmpty) }
    }

    /// Returns the fixed handicap points. GTP puts the third stone where Korean servers do.
    fn star_points(&self, count: u32) -> Option<Vec<Move>> {
        go::star_points(self.game.size(), count, HandicapConvention::Korean)
    }

    /// Parses a vertex argument. Returns `None` for a point that lies beyond this board.
    fn vertex(&self, arguments: &[&str], index: usize) -> Result<Option<Move>, GtpError> {
        let text = word(arguments, index)?;
        go::parse_move(text, go::MAX_SIZE).ok_or(GtpError::Syntax)?;
        Ok(go::parse_move(text, self.game.size()))
    }

    fn vertices(&self, points: &[Move]) -> String {
        join(points.iter().map(|&point| go::move_text(point, self.game.size())), " ")
    }

    fn decision_text(&self, decision: MoveDecision) -> String {
        match decision {
            MoveDecision::Play(mv) => go::move_text(mv, self.game.size()),
            MoveDecision::Resign => "resign".into(),
        }
    }
}

fn done() -> CommandResult {
    Ok(String::new())
}

fn join(items: impl Iterator<Item = impl ToString>, separator: &str) -> String {
    items.map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}
