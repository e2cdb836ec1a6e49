//! Copies the source text of a PGN game. A non-standard game is rewritten, keeping its annotations.

use std::borrow::Cow;

use moveweave_rules::chess::Board;
use moveweave_rules::{Game, Move, Winner};

use super::movetext::{MovetextEnd, MovetextReader};
use super::standard::{check_standard, quality_marks};
use super::{PgnReader, boundary, tag};
use crate::charset::TextDecoder;
use crate::export::{push_wrapped, standard_tags};
use crate::parse::scan::{line_end, skip_blanks, with_line_feeds};
use crate::parse::types::{ParseSettings, PgnOrSgfText};

/// The depth past which non-standard variations become comments, which bounds the recursion.
const MAX_NESTING: usize = 50;

/// Returns the standard form of `record`, the PGN text from which `game` was parsed.
pub fn source_text(record: &[u8], game: &Game, settings: ParseSettings) -> PgnOrSgfText {
    let decoder = TextDecoder::new(record, settings.charset);
    let mut own = with_line_feeds(decoded(record, &decoder, settings).trim_ascii());
    let mut found = check_standard(&own);
    if !found.is_standard {
        own = rewritten(record, game, &decoder);
        found = check_standard(&own);
    }
    own += "\n\n";
    PgnOrSgfText { text: own, notes: found.notes, is_own: true }
}

/// Decodes the tags of `record` in the way that the parser does, and all else with `decoder`.
fn decoded<'a>(
    record: &'a [u8],
    decoder: &TextDecoder<'_>,
    settings: ParseSettings,
) -> Cow<'a, str> {
    if record.is_ascii() {
        return decoder.decode(record);
    }
    let mut reader = PgnReader::new(record, false, ParseSettings::default());
    reader.read_tags();
    let span = reader.headers.span();
    let (before, tags, after) = (&record[..span.start], &record[span.clone()], &record[span.end..]);
    let tags = TextDecoder::new(tags, settings.charset).decode(tags);
    [decoder.decode(before), tags, decoder.decode(after)].concat().into()
}

fn rewritten(record: &[u8], game: &Game, decoder: &TextDecoder<'_>) -> String {
    let mut reader = PgnReader::new(record, false, ParseSettings::default());
    reader.read_tags();
    let mut movetext = reader.movetext(None);

    let mut writer = PgnWriter { decoder, text: String::new(), width: 0, nesting: 0 };
    for (name, values) in game.tags.iter() {
        writer.text += &standard_tags(name, values);
    }
    if !writer.text.is_empty() {
        writer.text.push('\n');
    }

    writer.comments_in(&record[..reader.at]);
    let (ending, _) =
        writer.line(record, &mut movetext, BoardAtPly { board: Board::START, ply: 0 });
    writer.comments_in(&record[movetext.at..]);
    writer.word(Winner::chess_result(ending.and_then(MovetextEnd::winner).or(game.facts.winner)));
    writer.text
}

#[derive(Clone, Copy)]
struct BoardAtPly {
    board: Board,
    ply: usize,
}

struct PgnWriter<'a> {
    decoder: &'a TextDecoder<'a>,
    text: String,
    /// The number of bytes in the last line of `text`.
    width: usize,
    /// The number of variations that are open.
    nesting: usize,
}

impl PgnWriter<'_> {
    /// Writes the moves and annotations that `movetext` reads from `text`, up to their end or to
    /// the first failure. Returns how the moves ended, and the offset at which writing stopped.
    fn line(
        &mut self,
        text: &[u8],
        movetext: &mut MovetextReader<'_>,
        mut turn: BoardAtPly,
    ) -> (Option<MovetextEnd>, usize) {
        let first = movetext.at;
        let mut last_turn = None;
        let mut needs_number = true;
        loop {
            let start = movetext.at;
            let played = movetext.moves.len();
            let ending = movetext.step(first);
            if ending.is_some() || movetext.failure.is_some() {
                return (ending, start);
            }

            let written = &text[start..movetext.at];
            if let Some(&mv) = movetext.moves.get(played) {
                self.play(turn, mv, quality_marks(written), std::mem::take(&mut needs_number));
                last_turn = Some(turn);
                turn.board.replay(mv);
                turn.ply += 1;
            } else {
                needs_number |= self.note(written, last_turn);
            }
        }
    }

    fn play(&mut self, turn: BoardAtPly, mv: Move, quality_marks: &[u8], needs_number: bool) {
        let number = match turn.ply / 2 + 1 {
            number if turn.ply.is_multiple_of(2) => format!("{number}. "),
            number if needs_number => format!("{number}... "),
            _ => String::new(),
        };
        self.word(&format!("{number}{}{}", turn.board.san(mv), self.decoder.decode(quality_marks)));
    }

    /// Writes an annotation of the move made at `last_turn`. Returns `false` for mere punctuation.
    fn note(&mut self, written: &[u8], last_turn: Option<BoardAtPly>) -> bool {
        let is_filler =
            |c: char| c <= ' ' || c.is_whitespace() || "0123456789.,)…\u{feff}".contains(c);
        let note = with_line_feeds(&self.decoder.decode(written));
        match (written, last_turn) {
            _ if note.chars().all(is_filler) => return false,
            ([b'{', ..] | [b'$', _, ..], _) => self.word(&note),
            ([b'!' | b'?'] | [b'!' | b'?', b'!' | b'?'], Some(_)) if self.ends_on_move() => {
                self.text += &note;
            }
            ([b'(', .., b')'], Some(_)) if check_standard(&format!("{note} *")).is_standard => {
                self.word(&note);
            }
            ([b'(', inside @ .., b')'], Some(turn)) if self.nesting < MAX_NESTING => {
                self.variation(inside, turn);
            }
            _ => self.comment(note.trim_start_matches([';', '%'])),
        }
        true
    }

    /// Writes a variation. From its first word that is not a legal move, the rest is a comment.
    fn variation(&mut self, text: &[u8], turn: BoardAtPly) {
        self.word("(");
        self.nesting += 1;
        let (_, rest) = self.line(text, &mut MovetextReader::of_variation(text, turn.board), turn);
        self.nesting -= 1;
        if rest < text.len() {
            self.comment(&with_line_feeds(&self.decoder.decode(&text[rest..])));
        }
        self.word(")");
    }

    fn comment(&mut self, text: &str) {
        self.word(&format!("{{{}}}", text.trim().replace('{', "(").replace('}', ")")));
    }

    fn ends_on_move(&self) -> bool {
        self.text.ends_with(|c: char| c.is_alphanumeric() || "+#".contains(c))
    }

    /// Writes the comments among some tags, or after a result.
    fn comments_in(&mut self, text: &[u8]) {
        let mut at = skip_blanks(text, 0);
        while let Some(&byte) = text.get(at) {
            let end = match byte {
                b'[' if let Some(tag) = tag::read(text, at) => tag.end,
                b'{' if let Ok(close) = boundary::comment_end(text, at) => close + 1,
                b';' | b'%' => line_end(text, at),
                _ => at + 1,
            };
            if matches!(byte, b'{' | b';' | b'%') && end > at + 1 {
                self.note(&text[at..end], None);
            }
            at = skip_blanks(text, end);
        }
    }

    fn word(&mut self, word: &str) {
        push_wrapped(&mut self.text, &mut self.width, word);
    }
}
