//! Parses a FEN, or any number of its leading fields.

use std::str::FromStr;

use super::{BitBoard, ColoredPiece, File, Piece, PieceSquares, Rank, Square, fen_fields};
use crate::Color;

/// The fields of a FEN. A field that was left out is `None`.
#[derive(Debug)]
pub struct PartialFen {
    pub layout: PieceSquares,
    pub to_move: Option<Color>,
    pub castling_rooks: Option<BitBoard>,
    /// The square that a pawn has just skipped, whether or not the pawn can be taken.
    pub en_passant: Option<Option<Square>>,
}

impl FromStr for PartialFen {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let fields = fen_fields(text);
        let layout = field(&fields, 0, "the board", layout)?.ok_or("the FEN is empty")?;
        let to_move = field(&fields, 1, "the side to move", side)?;
        let castling_rooks = field(&fields, 2, "castling", |text| castling_rooks(text, &layout))?;
        let en_passant =
            field(&fields, 3, "en passant", |text| en_passant_square(text, to_move, &layout))?;
        field(&fields, 4, "the halfmove clock", counter)?;
        field(&fields, 5, "the move number", counter)?;
        field(&fields, 6, "after the last", |_| Err::<(), _>("a FEN has six fields".into()))?;
        Ok(Self { layout, to_move, castling_rooks, en_passant })
    }
}

impl PartialFen {
    /// Parses the FEN that a game starts from. Board editors leave castling rights and en passant
    /// squares behind that the position does not allow, and those are dropped.
    pub(super) fn of_game(fields: &[String]) -> Result<Self, String> {
        let layout = field(fields, 0, "the board", layout)?.ok_or("the FEN is empty")?;
        let to_move = field(fields, 1, "the side to move", side)?.or(Some(Color::White));

        let letters = fields.get(2).map_or("KQkq", String::as_str).chars();
        let rooks = letters.filter_map(|letter| castling_rook(letter, &layout).ok());
        let skipped = fields.get(3).and_then(|it| en_passant_square(it, to_move, &layout).ok());
        Ok(Self { layout, to_move, castling_rooks: Some(rooks.collect()), en_passant: skipped })
    }

    /// Returns the rooks whose right to castle exists only in Chess960.
    pub fn chess960_rooks(&self) -> BitBoard {
        let is_ordinary = |rook: Square| {
            let color = if rook.rank() == Rank::First { Color::White } else { Color::Black };
            let king = self.layout[ColoredPiece { color, piece: Piece::King }.index()];
            matches!(rook.file(), File::A | File::H) && king.is_subset(File::E.bitboard())
        };
        self.castling_rooks.into_iter().flatten().filter(|&rook| !is_ordinary(rook)).collect()
    }

    /// Fails unless each side has one king, which a whole position needs but a pawn structure not.
    pub fn require_kings(&self) -> Result<(), String> {
        for &color in Color::ALL {
            let kings = self.layout[ColoredPiece { color, piece: Piece::King }.index()].len();
            if kings != 1 {
                return Err(format!("field 1 of the FEN (the board): {color} has {kings} kings"));
            }
        }
        Ok(())
    }
}

fn field<T>(
    fields: &[String],
    index: usize,
    name: &str,
    read: impl FnOnce(&str) -> Result<T, String>,
) -> Result<Option<T>, String> {
    let value = fields.get(index).map(|text| read(text)).transpose();
    value.map_err(|problem| format!("field {} of the FEN ({name}): {problem}", index + 1))
}

fn layout(text: &str) -> Result<PieceSquares, String> {
    let ranks: Vec<_> = text.split('/').collect();
    if ranks.len() != Rank::NUM {
        return Err(format!("a board has 8 ranks, and this has {}", ranks.len()));
    }

    let mut layout = [BitBoard::EMPTY; ColoredPiece::COUNT];
    for (rank, symbols) in Rank::ALL.into_iter().rev().zip(ranks) {
        let mut squares = 0;
        for symbol in symbols.chars() {
            if let Some(empty @ 1..=8) = symbol.to_digit(10) {
                squares += empty as usize;
                continue;
            }
            let colored = ColoredPiece::from_letter(symbol).ok_or_else(|| {
                format!("'{}' in rank {rank} is neither a piece nor a count", symbol.escape_debug())
            })?;
            if colored.piece == Piece::Pawn && matches!(rank, Rank::First | Rank::Eighth) {
                return Err(format!("rank {rank} has a pawn"));
            }
            if let Some(file) = File::try_index(squares) {
                layout[colored.index()] |= Square::new(file, rank).bitboard();
            }
            squares += 1;
        }
        if squares != File::NUM {
            return Err(format!("rank {rank}, '{symbols}', has {squares} squares and not 8"));
        }
    }
    Ok(layout)
}

fn side(text: &str) -> Result<Color, String> {
    match text {
        "w" | "W" => Ok(Color::White),
        "b" | "B" => Ok(Color::Black),
        _ => Err(format!("'{text}' is neither w nor b")),
    }
}

fn castling_rooks(text: &str, layout: &PieceSquares) -> Result<BitBoard, String> {
    text.chars().filter(|_| text != "-").map(|letter| castling_rook(letter, layout)).collect()
}

/// Returns the rook that a letter of the castling field names. `K` and `Q` mean the outermost rook
/// on that side of the king, as in X-FEN, and any other letter is a file, as in Shredder-FEN.
fn castling_rook(letter: char, layout: &PieceSquares) -> Result<Square, String> {
    let is_white = letter.is_ascii_uppercase();
    let (color, rank) =
        if is_white { (Color::White, Rank::First) } else { (Color::Black, Rank::Eighth) };
    let at_home = |piece| layout[ColoredPiece { color, piece }.index()] & rank.bitboard();
    let king = at_home(Piece::King).next_square();
    let mut rooks = at_home(Piece::Rook).into_iter();

    let (rook, place) = match letter.to_ascii_lowercase() {
        'k' => (rooks.last().filter(|&rook| Some(rook) > king), "towards the h-file".into()),
        'q' => (rooks.next().filter(|&rook| Some(rook) < king), "towards the a-file".into()),
        file @ 'a'..='h' => {
            (rooks.find(|rook| char::from(rook.file()) == file), format!("on the {file}-file"))
        }
        _ => return Err(format!("'{letter}' is neither - nor one of KQkq, nor a rook's file")),
    };
    rook.filter(|_| king.is_some()).ok_or_else(|| {
        format!("{letter} needs a {color} king on rank {rank}, and a rook there {place}")
    })
}

fn en_passant_square(
    text: &str,
    to_move: Option<Color>,
    layout: &PieceSquares,
) -> Result<Option<Square>, String> {
    if text == "-" {
        return Ok(None);
    }
    let square: Square = text.parse().map_err(|_| format!("'{text}' is neither - nor a square"))?;
    let (color, skipped_rank, landing_rank) = match to_move {
        Some(Color::White) => (Color::Black, Rank::Sixth, Rank::Fifth),
        _ => (Color::White, Rank::Third, Rank::Fourth),
    };
    let pawns = layout[ColoredPiece { color, piece: Piece::Pawn }.index()];
    if square.rank() != skipped_rank || !pawns.has(Square::new(square.file(), landing_rank)) {
        return Err(format!("no {color} pawn can have just passed {square}"));
    }
    Ok(Some(square))
}

fn counter(text: &str) -> Result<u32, String> {
    text.parse().map_err(|_| format!("'{text}' is not a whole number"))
}
