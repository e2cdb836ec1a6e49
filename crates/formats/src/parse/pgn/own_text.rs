//! A PGN game's own text. One that strays from the standard is written again, around its notes.

use std::borrow::Cow;

use moveweave_rules::chess::Board;
use moveweave_rules::{Game, Move, Winner};

use super::headers::Known;
use super::movetext::{Ending, Movetext};
use super::standard::{judgement, survey};
use super::{Reader, boundary, tag};
use crate::charset::Decoder;
use crate::export::{PGN_LINE_WIDTH, standard_tags};
use crate::header;
use crate::parse::own_text::with_line_feeds;
use crate::parse::{GameText, ParseSettings, line_end, skip_blanks};

/// Deeper variations that stray become comments, which bounds the recursion.
const MOST_NESTING: usize = 50;

/// `game` was read from `record`.
pub fn own_text(record: &[u8], game: &Game, settings: ParseSettings) -> GameText {
    let decoder = Decoder::new(record, settings.charset);
    let mut own = with_line_feeds(decoded(record, &decoder, settings).trim_ascii());
    let mut found = survey(&own);
    if !found.is_standard {
        own = restated(record, game, &decoder);
        found = survey(&own);
    }
    own += "\n\n";
    GameText { text: own, notes: found.notes, is_own: true }
}

/// The tags are decoded as the reader decodes them, and all else by `decoder`.
fn decoded<'a>(record: &'a [u8], decoder: &Decoder<'_>, settings: ParseSettings) -> Cow<'a, str> {
    if record.is_ascii() {
        return decoder.decode(record);
    }
    let mut reader = Reader::new(record, false, ParseSettings::default());
    reader.read_tags();
    let span = reader.headers.span();
    let (before, tags, after) = (&record[..span.start], &record[span.clone()], &record[span.end..]);
    let tags = Decoder::new(tags, settings.charset).decode(tags);
    [decoder.decode(before), tags, decoder.decode(after)].concat().into()
}

/// Comments that follow a result belong to its game: one after `;` on its line, and those in
/// braces with no empty line between.
pub fn end_of_afterword(text: &[u8], mut end: usize) -> usize {
    loop {
        let next = skip_blanks(text, end);
        let count = |byte| memchr::memchr_iter(byte, &text[end..next]).count();
        end = match (text.get(next), count(b'\n').max(count(b'\r'))) {
            (Some(b';'), 0) => line_end(text, next),
            (Some(b'{'), 0 | 1) if let Ok(close) = boundary::comment_end(text, next) => close + 1,
            _ => return end,
        };
    }
}

fn restated(record: &[u8], game: &Game, decoder: &Decoder<'_>) -> String {
    let mut reader = Reader::new(record, false, ParseSettings::default());
    reader.read_tags();
    let has_tags = reader.headers.len() > 0;
    let mut movetext = Movetext::new(record, reader.at, has_tags, None);
    movetext.is_double_forfeit =
        header::is_double_forfeit(reader.headers.raw(record, Known::Result));

    let mut writer = Writer { decoder, text: String::new(), width: 0, nesting: 0 };
    for (name, values) in game.tags.iter() {
        writer.text += &standard_tags(name, values);
    }
    if !writer.text.is_empty() {
        writer.text.push('\n');
    }

    writer.comments_in(&record[..reader.at]);
    let (ending, _) = writer.line(record, &mut movetext, Turn { board: Board::START, ply: 0 });
    writer.comments_in(&record[movetext.at..]);
    writer.word(Winner::chess_result(ending.and_then(Ending::winner).or(game.facts.winner)));
    writer.text
}

/// A position, and the plies that led to it.
#[derive(Clone, Copy)]
struct Turn {
    board: Board,
    ply: usize,
}

struct Writer<'a> {
    decoder: &'a Decoder<'a>,
    text: String,
    /// Of the last line.
    width: usize,
    /// The variations that are open.
    nesting: usize,
}

impl Writer<'_> {
    /// Writes the moves and notes that `movetext` reads from `text`, up to its ending or to what it
    /// refuses. Returns also where that starts.
    fn line(
        &mut self,
        text: &[u8],
        movetext: &mut Movetext<'_>,
        mut turn: Turn,
    ) -> (Option<Ending>, usize) {
        let first = movetext.at;
        let mut last_turn = None;
        let mut needs_number = true;
        loop {
            let start = movetext.at;
            let played = movetext.moves.len();
            let ending = movetext.step(first);
            if ending.is_some() || movetext.refusal.is_some() {
                return (ending, start);
            }

            let written = &text[start..movetext.at];
            if let Some(&mv) = movetext.moves.get(played) {
                self.play(turn, mv, judgement(written), std::mem::take(&mut needs_number));
                last_turn = Some(turn);
                turn.board.replay(mv);
                turn.ply += 1;
            } else {
                needs_number |= self.note(written, last_turn);
            }
        }
    }

    fn play(&mut self, turn: Turn, mv: Move, judgement: &[u8], needs_number: bool) {
        let number = match turn.ply / 2 + 1 {
            number if turn.ply.is_multiple_of(2) => format!("{number}. "),
            number if needs_number => format!("{number}... "),
            _ => String::new(),
        };
        self.word(&format!("{number}{}{}", turn.board.san(mv), self.decoder.decode(judgement)));
    }

    /// Writes what follows the move made at `last_turn`, and says whether that was anything but
    /// punctuation.
    fn note(&mut self, written: &[u8], last_turn: Option<Turn>) -> bool {
        let is_filler =
            |c: char| c <= ' ' || c.is_whitespace() || "0123456789.,)…\u{feff}".contains(c);
        let note = with_line_feeds(&self.decoder.decode(written));
        match (written, last_turn) {
            _ if note.chars().all(is_filler) => return false,
            ([b'{', ..] | [b'$', _, ..], _) => self.word(&note),
            ([b'!' | b'?'] | [b'!' | b'?', b'!' | b'?'], Some(_)) if self.ends_on_move() => {
                self.text += &note;
            }
            ([b'(', .., b')'], Some(_)) if survey(&format!("{note} *")).is_standard => {
                self.word(&note);
            }
            ([b'(', inside @ .., b')'], Some(turn)) if self.nesting < MOST_NESTING => {
                self.variation(inside, turn);
            }
            _ => self.comment(note.trim_start_matches([';', '%'])),
        }
        true
    }

    /// From the first word that is no move there, it becomes a comment.
    fn variation(&mut self, text: &[u8], turn: Turn) {
        self.word("(");
        self.nesting += 1;
        let (_, rest) = self.line(text, &mut Movetext::of_variation(text, turn.board), turn);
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
        if self.width > 0 {
            let fits = self.width + 1 + word.len() <= PGN_LINE_WIDTH;
            self.text.push(if fits { ' ' } else { '\n' });
            self.width = if fits { self.width + 1 } else { 0 };
        }
        self.text += word;
        self.width += word.len();
    }
}
