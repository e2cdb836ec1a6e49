//! Validates the stones and moves that any Go format has recorded, and builds a game from them.

use moveweave_rules::go::{self, Board, HandicapConvention, IllegalGoMove, PASS};
use moveweave_rules::{Color, Game, GameKind, Move};

use super::setup::{RecordedPoint, SetupStones};
use super::types::ParsedGame;
use crate::limits::MAX_MOVES;
use crate::skip::quoted;
use crate::{ParseFailure, SkipReason};

#[derive(Debug, Clone, Copy)]
pub struct UnvalidatedGoMove {
    pub color: Color,
    /// The point that was played, or `None` for a pass.
    pub point: Option<RecordedPoint>,
    pub offset: usize,
}

#[derive(Debug)]
pub struct UnvalidatedGoGame {
    /// The offset of the record in the parsed text.
    pub offset: usize,
    pub size: u32,
    pub setup: SetupStones,
    pub declared_handicap: u32,
    pub convention: HandicapConvention,
    /// The side to move first, if the record states it explicitly.
    pub to_play: Option<Color>,
    pub moves: Vec<UnvalidatedGoMove>,
}

impl UnvalidatedGoGame {
    pub fn new(offset: usize, convention: HandicapConvention) -> Self {
        Self {
            offset,
            size: 19,
            setup: SetupStones::default(),
            declared_handicap: 0,
            convention,
            to_play: None,
            moves: Vec::new(),
        }
    }

    /// Adds moves written like `Q16` or `pass`, which alternate starting with `color`.
    pub fn add_moves<'a>(
        &mut self,
        words: impl Iterator<Item = &'a str>,
        mut color: Color,
    ) -> Result<(), ParseFailure> {
        for (played, word) in words.enumerate() {
            let point = go_point(word, self.size as u8).map_err(|failure| failure.after(played))?;
            self.moves.push(UnvalidatedGoMove { color, point, offset: 0 });
            color = !color;
        }
        Ok(())
    }

    /// Validates the record by replaying it. The returned game has no headers except its handicap.
    pub fn check(&self) -> ParsedGame {
        let max_size = usize::from(go::MAX_SIZE);
        if self.size == 0 {
            return Err(ParseFailure::malformed(self.offset, "the board size is 0"));
        }
        if self.size as usize > max_size {
            return Err(ParseFailure::too_many(self.offset, max_size, "lines on the board"));
        }
        let size = self.size as u8;
        let (handicap_run, recorded) = self.moves.split_at(self.handicap_run());
        let mut game = Game::new(GameKind::Go { size }, Vec::new());
        self.place_setup(&mut game, handicap_run, size)?;
        let is_handicap = game.setup_white.is_empty() && !game.setup_black.is_empty();
        let usual_first = if is_handicap { Color::White } else { Color::Black };
        game.first_player =
            recorded.first().map(|mv| mv.color).or(self.to_play).unwrap_or(usual_first);
        let stones = game.setup_black.len() as u32;
        game.facts.handicap = match self.declared_handicap {
            _ if is_handicap && game.first_player == Color::White => stones,
            declared @ 2.. if declared <= stones => declared,
            _ => 0,
        } as u16;
        replay(&mut game, size, recorded)?;
        Ok(game)
    }

    /// Counts the first moves that really place a handicap: two or more Black stones in a row.
    fn handicap_run(&self) -> usize {
        let is_black_stone =
            |mv: &&UnvalidatedGoMove| mv.color == Color::Black && mv.point.is_some();
        let run = self.moves.iter().take_while(is_black_stone).count();
        if run >= 2 {
            return run;
        }
        // A declared handicap may also be placed while White passes.
        let with_passes = (2 * self.declared_handicap as usize).saturating_sub(1);
        let is_placing = |(index, mv): (usize, &UnvalidatedGoMove)| {
            (mv.color == Color::Black) == (index % 2 == 0) && mv.point.is_some() == (index % 2 == 0)
        };
        let first_moves = self.moves.get(..with_passes);
        let placed = first_moves.is_some_and(|moves| moves.iter().enumerate().all(is_placing));
        if placed && self.declared_handicap >= 2 && self.setup.is_empty() { with_passes } else { 0 }
    }

    fn place_setup(
        &self,
        game: &mut Game,
        handicap_run: &[UnvalidatedGoMove],
        size: u8,
    ) -> Result<(), ParseFailure> {
        let mut setup = self.setup.clone();
        for (played, mv) in handicap_run.iter().enumerate() {
            let Some(point) = mv.point else { continue };
            if setup.has_stone(point) {
                let detail = "a handicap stone is placed on another stone";
                let failure = ParseFailure::new(SkipReason::OccupiedPoint, mv.offset, detail);
                return Err(failure.after(played));
            }
            setup.place(point, Color::Black);
        }
        let to_move = |point| on_board(point, size, self.offset);
        game.setup_black = setup.stones(Color::Black).map(to_move).collect::<Result<_, _>>()?;
        game.setup_white = setup.stones(Color::White).map(to_move).collect::<Result<_, _>>()?;
        let white_opens = self.moves.first().is_some_and(|mv| mv.color == Color::White);
        if setup.is_empty() && white_opens && self.declared_handicap >= 2 {
            game.setup_black = go::star_points(size, self.declared_handicap, self.convention)
                .ok_or_else(|| {
                    let detail = format!(
                        "a handicap of {} is given without stones, and this board has no standard \
                         points for it",
                        self.declared_handicap
                    );
                    ParseFailure::malformed(self.offset, detail)
                })?;
        }
        game.setup_black.sort_unstable();
        game.setup_white.sort_unstable();
        Ok(())
    }
}

/// Returns Black for the letter `B`, and White for any other.
#[inline]
pub fn color_of_letter(letter: u8) -> Color {
    if letter == b'B' { Color::Black } else { Color::White }
}

/// Parses a Go point such as `Q16`. Returns `None` for `pass`.
pub fn go_point(word: &str, size: u8) -> Result<Option<RecordedPoint>, ParseFailure> {
    go::parse_move(word, size).map(go::coordinates).ok_or_else(|| {
        let word = quoted(word.as_bytes());
        let detail = format!("{word} is not a point of the {size}x{size} board");
        ParseFailure::new(SkipReason::OffBoard, 0, detail)
    })
}

#[inline]
fn on_board((x, y): RecordedPoint, size: u8, offset: usize) -> Result<Move, ParseFailure> {
    if x < size && y < size {
        return Ok(go::point(x, y));
    }
    let detail = format!("a stone lies outside the {size}x{size} board");
    Err(ParseFailure::new(SkipReason::OffBoard, offset, detail))
}

/// Replays the recorded moves, and stores them and their neighbourhoods in `game`.
fn replay(game: &mut Game, size: u8, recorded: &[UnvalidatedGoMove]) -> Result<(), ParseFailure> {
    let mut board = Board::new(size);
    board.set_up(&game.play());
    let mut turn = game.first_player;
    let mut moves = Vec::with_capacity(recorded.len());
    let mut neighbourhoods = Vec::with_capacity(recorded.len());
    for &UnvalidatedGoMove { color, point, offset } in recorded {
        if color != turn {
            board.replay(turn, PASS);
            moves.push(PASS);
            neighbourhoods.push(Default::default());
        }
        let mv = match point {
            Some(point) => on_board(point, size, offset).map_err(|it| it.after(moves.len()))?,
            None => PASS,
        };
        neighbourhoods.push(board.neighbourhood(mv));
        if let Err(illegal) = board.play(color, mv) {
            let (reason, what) = match illegal {
                IllegalGoMove::Occupied => (SkipReason::OccupiedPoint, "is on an occupied point"),
                IllegalGoMove::Suicide => {
                    (SkipReason::Suicide, "is suicide: it leaves its own chain without a liberty")
                }
                IllegalGoMove::Ko => (SkipReason::Ko, "retakes a ko at once"),
            };
            let detail = format!("{color} {} {what}", go::move_text(mv, size));
            return Err(ParseFailure::new(reason, offset, detail).after(moves.len()));
        }
        moves.push(mv);
        turn = !color;
        if moves.len() > MAX_MOVES {
            return Err(ParseFailure::too_many(offset, MAX_MOVES, "moves"));
        }
    }
    (game.moves, game.neighbourhoods) = (moves, neighbourhoods);
    Ok(())
}
