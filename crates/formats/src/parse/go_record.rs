//! What every Go format shares: from the stones and moves as recorded to a checked game.

use moveweave_rules::go::{self, Board, HandicapCustom, Illegal, PASS};
use moveweave_rules::{Color, Game, GameKind, Move};

use super::Parsed;
use super::setup::{Point, Setup};
use crate::limits::MAX_MOVES;
use crate::{ParseFailure, SkipReason};

#[derive(Debug, Clone, Copy)]
pub struct RecordedMove {
    pub color: Color,
    /// `None` is a pass.
    pub point: Option<Point>,
    pub offset: usize,
}

#[derive(Debug)]
pub struct GoRecord {
    /// Where the record starts.
    pub offset: usize,
    pub size: u32,
    pub setup: Setup,
    pub declared_handicap: u32,
    pub custom: HandicapCustom,
    /// Who is to play first, where the record says so apart from its moves.
    pub to_play: Option<Color>,
    pub moves: Vec<RecordedMove>,
}

impl GoRecord {
    pub fn new(offset: usize, custom: HandicapCustom) -> Self {
        Self {
            offset,
            size: 19,
            setup: Setup::default(),
            declared_handicap: 0,
            custom,
            to_play: None,
            moves: Vec::new(),
        }
    }

    /// Replays the record. The game has no headers yet, but for its handicap.
    pub fn check(&self) -> Parsed {
        let size = match self.size {
            0 => return Err(ParseFailure::malformed(self.offset, "the board size is 0")),
            size if size > go::MAX_SIZE.into() => {
                return Err(ParseFailure::too_many(
                    self.offset,
                    go::MAX_SIZE.into(),
                    "lines on the board",
                ));
            }
            size => size as u8,
        };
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

    /// How many opening moves are really handicap stones: two or more by Black in a row.
    fn handicap_run(&self) -> usize {
        let run = self
            .moves
            .iter()
            .take_while(|mv| mv.color == Color::Black && mv.point.is_some())
            .count();
        if run >= 2 {
            return run;
        }
        // A declared handicap may also be placed while White passes.
        let with_passes = (2 * self.declared_handicap as usize).saturating_sub(1);
        let is_placing = |(index, mv): (usize, &RecordedMove)| {
            (mv.color == Color::Black) == (index % 2 == 0) && mv.point.is_some() == (index % 2 == 0)
        };
        let placed = self
            .moves
            .get(..with_passes)
            .is_some_and(|moves| moves.iter().enumerate().all(is_placing));
        if placed && self.declared_handicap >= 2 && self.setup.is_empty() { with_passes } else { 0 }
    }

    fn place_setup(
        &self,
        game: &mut Game,
        handicap_run: &[RecordedMove],
        size: u8,
    ) -> Result<(), ParseFailure> {
        let mut setup = self.setup.clone();
        for (played, mv) in handicap_run.iter().enumerate() {
            let Some(point) = mv.point else { continue };
            if setup.has_stone(point) {
                let detail = "a handicap stone is placed on another stone";
                return Err(
                    ParseFailure::new(SkipReason::OccupiedPoint, mv.offset, detail).after(played)
                );
            }
            setup.place(point, Color::Black);
        }
        let stones = |color| {
            setup
                .stones(color)
                .map(|point| on_board(point, size, self.offset))
                .collect::<Result<_, _>>()
        };
        game.setup_black = stones(Color::Black)?;
        game.setup_white = stones(Color::White)?;
        let white_opens = self.moves.first().is_some_and(|mv| mv.color == Color::White);
        if setup.is_empty() && white_opens && self.declared_handicap >= 2 {
            game.setup_black = go::star_points(size, self.declared_handicap, self.custom)
                .ok_or_else(|| {
                    let detail = format!(
                        "a handicap of {} has no stones, and no customary places on this board",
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

#[inline]
fn on_board((x, y): Point, size: u8, offset: usize) -> Result<Move, ParseFailure> {
    if x < size && y < size {
        return Ok(go::point(x, y));
    }
    Err(ParseFailure::new(
        SkipReason::OffBoard,
        offset,
        format!("a stone lies outside the {size}x{size} board"),
    ))
}

/// Fills in the game's moves and their neighbourhoods.
fn replay(game: &mut Game, size: u8, recorded: &[RecordedMove]) -> Result<(), ParseFailure> {
    let mut board = Board::new(size);
    board.set_up(&game.play());
    let mut turn = game.first_player;
    let mut moves = Vec::with_capacity(recorded.len());
    let mut neighbourhoods = Vec::with_capacity(recorded.len());
    for &RecordedMove { color, point, offset } in recorded {
        if color != turn {
            board.replay(turn, PASS);
            moves.push(PASS);
            neighbourhoods.push(Default::default());
        }
        let mv = match point {
            Some(point) => {
                on_board(point, size, offset).map_err(|refusal| refusal.after(moves.len()))?
            }
            None => PASS,
        };
        neighbourhoods.push(board.neighbourhood(mv));
        if let Err(illegal) = board.play(color, mv) {
            let (reason, what) = match illegal {
                Illegal::Occupied => (SkipReason::OccupiedPoint, "is on a stone"),
                Illegal::Suicide => (SkipReason::Suicide, "leaves its own chain without a liberty"),
                Illegal::Ko => (SkipReason::Ko, "retakes a ko at once"),
            };
            return Err(ParseFailure::new(
                reason,
                offset,
                format!("{color} {} {what}", go::move_text(mv, size)),
            )
            .after(moves.len()));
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
