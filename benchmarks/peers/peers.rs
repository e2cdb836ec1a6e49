//! `peers sgf FILE.tar...` parses with `sgf-parse`, and `peers pgn FILE` checks every move with
//! `pgn-reader` and `shakmaty`. Both print the numbers of games and moves as JSON.

use std::error::Error;
use std::fs::File;
use std::io::{BufReader, Read};
use std::ops::ControlFlow;

use pgn_reader::{RawTag, Reader, SanPlus, Visitor};
use shakmaty::{Chess, Position};

/// A PGN visitor that counts a game's moves, or returns `None` if moveweave would skip the game.
struct MoveCounter;

impl Visitor for MoveCounter {
    type Tags = ();
    type Movetext = (Chess, u64);
    type Output = Option<u64>;

    fn begin_tags(&mut self) -> ControlFlow<Self::Output> {
        ControlFlow::Continue(())
    }

    fn tag(&mut self, (): &mut (), name: &[u8], value: RawTag<'_>) -> ControlFlow<Self::Output> {
        let is_other_game = match name {
            b"Variant" => !matches!(value.as_bytes(), b"Standard" | b"From Position"),
            b"FEN" => {
                !value.as_bytes().starts_with(b"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq")
            }
            _ => false,
        };
        if is_other_game { ControlFlow::Break(None) } else { ControlFlow::Continue(()) }
    }

    fn begin_movetext(&mut self, (): ()) -> ControlFlow<Self::Output, Self::Movetext> {
        ControlFlow::Continue((Chess::default(), 0))
    }

    fn san(
        &mut self,
        (position, moves): &mut Self::Movetext,
        written: SanPlus,
    ) -> ControlFlow<Self::Output> {
        let Ok(mv) = written.san.to_move(position) else { return ControlFlow::Break(None) };
        position.play_unchecked(mv);
        *moves += 1;
        ControlFlow::Continue(())
    }

    fn end_game(&mut self, (_, moves): Self::Movetext) -> Self::Output {
        Some(moves)
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (format, paths) = arguments.split_first().ok_or("usage: peers sgf|pgn FILE...")?;
    let (mut games, mut moves) = (0, 0);
    for path in paths {
        if format == "pgn" {
            let mut reader = Reader::new(File::open(path)?);
            while let Some(game) = reader.read_game(&mut MoveCounter)? {
                // Stray bytes between games come out as games without moves.
                games += u64::from(game.is_some());
                moves += game.unwrap_or(0);
            }
            continue;
        }
        for entry in tar::Archive::new(BufReader::new(File::open(path)?)).entries()? {
            let mut bytes = Vec::new();
            entry?.read_to_end(&mut bytes)?;
            for game in sgf_parse::go::parse(&String::from_utf8_lossy(&bytes)).unwrap_or_default() {
                games += 1;
                moves +=
                    game.main_variation().filter(|node| node.get_move().is_some()).count() as u64;
            }
        }
    }
    println!(r#"{{"games": {games}, "moves": {moves}}}"#);
    Ok(())
}
