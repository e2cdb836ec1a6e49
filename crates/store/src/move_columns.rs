use moveweave_rules::chess::ChessStart;
use moveweave_rules::{Color, GameKind, GameMoves, Move};

/// The boards, setup stones and moves of one segment's games: all that a replay needs.
#[derive(Debug, Default)]
pub(crate) struct StoredMoveColumns {
    games: Vec<GameReplayLayout>,
    /// Each game's black setup stones, white setup stones and moves, one game after another.
    moves: Vec<Move>,
    chess_starts: Vec<ChessStart>,
}

/// A game's board, and where its setup stones and moves are in [`StoredMoveColumns::moves`].
#[derive(Debug, Clone, Copy)]
#[repr(C)]
struct GameReplayLayout {
    start: u32,
    black_stones: u16,
    white_stones: u16,
    length: u16,
    /// The index in [`StoredMoveColumns::chess_starts`], or an index past its end.
    chess_start: u16,
    /// The [`GameKind::code`].
    kind: u8,
    white_starts: u8,
}

impl StoredMoveColumns {
    pub fn len(&self) -> usize {
        self.games.len()
    }

    #[inline]
    pub fn kind(&self, row: usize) -> GameKind {
        GameKind::from_code(self.games[row].kind)
    }

    #[inline(always)]
    pub fn play(&self, row: usize) -> GameMoves<'_> {
        let game = self.games[row];
        let moves = &self.moves[game.start as usize..];
        let (setup_black, moves) = moves.split_at(game.black_stones.into());
        let (setup_white, moves) = moves.split_at(game.white_stones.into());
        GameMoves {
            kind: self.kind(row),
            first_player: if game.white_starts == 1 { Color::White } else { Color::Black },
            setup_black,
            setup_white,
            chess_start: self.chess_starts.get(usize::from(game.chess_start)),
            moves: &moves[..game.length.into()],
        }
    }

    pub fn push(&mut self, play: GameMoves<'_>) {
        self.games.push(GameReplayLayout {
            start: self.moves.len() as u32,
            black_stones: play.setup_black.len() as u16,
            white_stones: play.setup_white.len() as u16,
            length: u16::try_from(play.moves.len()).expect("readers refuse longer games"),
            chess_start: play.chess_start.map_or(u16::MAX, |_| self.chess_starts.len() as u16),
            kind: play.kind.code(),
            white_starts: u8::from(play.first_player == Color::White),
        });
        self.chess_starts.extend(play.chess_start);
        for part in [play.setup_black, play.setup_white, play.moves] {
            self.moves.extend_from_slice(part);
        }
    }
}
