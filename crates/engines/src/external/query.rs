//! A position that an engine is asked about, and the lines with which it answers.

use moveweave_rules::chess::BoardWithCounters;
use moveweave_rules::notes::Evaluation;
use moveweave_rules::{Color, Game, GameMoves, Move, Position, PositionKey, go};
use moveweave_store::StoredGame;
use serde::{Deserialize, Serialize};

use super::go_rules::GoRulesAndKomi;

/// The number of moves that an engine is asked to value in a position.
pub const CHESS_CANDIDATES: usize = 3;
/// The most moves of a line that are kept.
const LONGEST_LINE: usize = 8;
/// Below this many plies without a capture or a pawn move, the fifty-move rule is ignored, so that
/// positions which differ only in that count share an evaluation.
const PLIES_NEAR_THE_FIFTY_MOVE_RULE: u32 = 50;

/// A move that an engine has valued, with the play that it expects after it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct EngineLine {
    pub value: Evaluation,
    /// The move and the play after it. The list is empty only at mate or stalemate.
    pub moves: Vec<Move>,
}

impl EngineLine {
    /// Keeps the legal part of a line. Returns `None` if not even its first move is legal.
    pub(super) fn checked<'a>(
        value: Evaluation,
        position: &Position,
        moves: impl IntoIterator<Item = &'a str>,
    ) -> Option<Self> {
        let moves = moves.into_iter().map_while(|text| position.kind().parse_move(text));
        let moves = position.legal_prefix(moves.take(LONGEST_LINE));
        (!moves.is_empty()).then_some(Self { value, moves })
    }
}

/// The position after some moves of a game, with the rules that it is played under.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct EngineQuery {
    game: Game,
    pub(super) go_rules: Option<GoRulesAndKomi>,
}

impl EngineQuery {
    pub fn new(game: StoredGame<'_>, plies: usize) -> Self {
        Self::after(game.play().until(plies), Some(game))
    }

    /// Makes the query for the position after any legal moves. In Go, the rules and komi are those
    /// of `record`, or else the usual ones.
    pub fn after(play: GameMoves<'_>, record: Option<StoredGame<'_>>) -> Self {
        let go_rules = (!play.kind.is_chess())
            .then(|| record.map_or_else(|| GoRulesAndKomi::usual(play), GoRulesAndKomi::of));
        Self { game: Game::of(play), go_rules }
    }

    pub(super) fn play(&self) -> GameMoves<'_> {
        self.game.play()
    }

    /// Returns the FEN that a chess engine gets, which is the same for any order of moves.
    pub(super) fn fen(&self) -> String {
        let fen = BoardWithCounters::after(self.play()).map(|it| it.fen()).unwrap_or_default();
        let mut fields = fen.rsplitn(3, ' ').skip(1);
        let clock = fields.next().and_then(|plies| plies.parse::<u32>().ok());
        let clock = clock.filter(|&plies| plies >= PLIES_NEAR_THE_FIFTY_MOVE_RULE).unwrap_or(0);
        format!("{} {clock} 1", fields.next().unwrap_or_default())
    }

    /// Returns a text that is equal for two queries if they have the same position and rules.
    pub(super) fn identifying_text(&self) -> String {
        let play = self.play();
        let Some(GoRulesAndKomi { rules, komi }) = &self.go_rules else {
            return format!("{} {}", play.kind, self.fen());
        };

        let mut position = Position::before(play);
        let mut black_prisoners = 0;
        for &mv in play.moves {
            let sign = if position.to_move() == Color::Black { 1 } else { -1 };
            black_prisoners += sign * i32::from(position.play(mv));
        }
        let board = position.go_board();
        let passes = play.moves.iter().rev().take_while(|&&mv| mv == go::PASS).count();
        format!(
            "{} {:x} {} ko {:?} passes {passes} prisoners {black_prisoners} setup {} \
             {rules} {komi}",
            play.kind,
            PositionKey::of_stones(board).0,
            position.to_move(),
            board.ko().map(|point| point.0),
            play.setup_black.len(),
        )
    }

    /// Describes the position for an error message.
    pub(super) fn description(&self) -> String {
        match self.go_rules {
            None => format!("the position was {}", self.fen()),
            Some(_) => {
                format!("the position was after move {} of a game", self.game.moves.len())
            }
        }
    }
}
