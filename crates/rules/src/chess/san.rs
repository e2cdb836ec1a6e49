use cozy_chess::{BitBoard, File, Piece, Rank, Square};

/// A chess move as written, before a position resolves it to one legal move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SanMove {
    Step {
        /// The moving piece, or `None` if the text gives the full origin and names no piece.
        piece: Option<Piece>,
        /// The squares that the text allows the piece to come from.
        origins: BitBoard,
        to: Square,
        promotion: Option<Piece>,
        captures: bool,
    },
    Castle {
        king_side: bool,
    },
    Null,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SanMoveError {
    Unreadable,
    Illegal,
    Ambiguous,
    Null,
}

/// The piece that each capital letter names.
static PIECES: [Option<Piece>; 256] = {
    let mut pieces = [None; 256];
    let mut i = 0;
    while i < 6 {
        pieces[super::PIECE_LETTERS[i] as usize] = Some(Piece::ALL[i]);
        i += 1;
    }
    pieces
};

fn file(letter: u8) -> Option<File> {
    File::try_index(letter.wrapping_sub(b'a').into())
}

fn rank(digit: u8) -> Option<Rank> {
    Rank::try_index(digit.wrapping_sub(b'1').into())
}

impl SanMove {
    /// Parses standard, long or UCI notation, and ignores check marks and annotations after it.
    pub fn parse(text: &[u8]) -> Result<Self, SanMoveError> {
        if matches!(text, b"--" | b"Z0" | b"0000" | b"@@@@" | b"null" | b"<>") {
            return Ok(Self::Null);
        }
        let end =
            text.iter().rposition(|byte| byte.is_ascii_alphanumeric()).map_or(0, |last| last + 1);
        let text = &text[..end];
        let suffixes: [&[u8]; 6] = [b"e.p", b"ep", b"mate", b"ch", b"!N", b""];
        let text = suffixes.iter().find_map(|suffix| text.strip_suffix(*suffix)).unwrap_or(text);
        Self::parse_castling(text)
            .or_else(|| Self::parse_step(text))
            .ok_or(SanMoveError::Unreadable)
    }

    fn parse_castling(text: &[u8]) -> Option<Self> {
        let letters = text.iter().filter(|byte| b"Oo0".contains(byte)).count();
        let dashes = text.iter().filter(|&&byte| byte == b'-').count();
        (letters + dashes == text.len() && matches!(letters, 2 | 3))
            .then_some(Self::Castle { king_side: letters == 2 })
    }

    fn parse_step(text: &[u8]) -> Option<Self> {
        let named = PIECES[usize::from(*text.first()?)];
        let text = &text[usize::from(named.is_some())..];
        let last_digit = text.iter().rposition(u8::is_ascii_digit)?;
        let (body, tail) = text.split_at(last_digit + 1);
        let [hint @ .., to_file, to_rank] = body else { return None };
        let to = Square::new(file(*to_file)?, rank(*to_rank)?);
        let promotion = match tail {
            [] => None,
            [letter] | [b'=' | b'(' | b'/', letter] => {
                let piece = PIECES[usize::from(letter.to_ascii_uppercase())];
                Some(piece.filter(|piece| !matches!(piece, Piece::Pawn | Piece::King))?)
            }
            _ => return None,
        };
        let (hint, captures) = match hint {
            [hint @ .., b'x' | b'X' | b':'] => (hint, true),
            [hint @ .., b'-'] => (hint, false),
            _ => (hint, false),
        };
        let origins = match *hint {
            [] => BitBoard::FULL,
            [one] => file(one).map(File::bitboard).or(named.and(rank(one)).map(Rank::bitboard))?,
            [from_file, from_rank] => Square::new(file(from_file)?, rank(from_rank)?).bitboard(),
            _ => return None,
        };
        let piece = named.or((hint.len() < 2).then_some(Piece::Pawn));
        Some(Self::Step { piece, origins, to, promotion, captures })
    }
}
