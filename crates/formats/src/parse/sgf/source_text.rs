//! Copies the source text of an SGF game, correcting only its charset and what is not standard.

use std::borrow::Cow;

use moveweave_rules::{Color, Game};

use super::headers::SgfTextDecoders;
use super::tree::{self, SgfVisitor, marks_a_root, places_stones};
use super::value::without_blanks;
use super::{SgfGameReader, SgfHeaders};
use crate::charset::{TextDecoder, with_line_feeds};
use crate::parse::game_start::SgfPropertyName;
use crate::parse::types::{AnnotationCounts, ParseSettings, PgnOrSgfText};

/// Returns the standard form of `record`, the whole SGF text from which `game` was parsed.
pub fn source_text(record: &[u8], game: &Game, settings: ParseSettings) -> PgnOrSgfText {
    let headers = headers_of(record);
    let decoders = headers.decoders(record, settings);
    let writer = SgfWriter::default();
    let mut copier = SgfCopier {
        writer,
        headers: &headers,
        decoders,
        game,
        is_name_written: false,
        has_move: false,
        follows_a_move: false,
    };

    copier.writer.open_tree(false);
    tree::walk(record, 0, &mut copier);
    copier.writer.finish()
}

/// The visitor that writes a game again as it reads it.
struct SgfCopier<'a> {
    writer: SgfWriter,
    headers: &'a SgfHeaders<'a>,
    decoders: SgfTextDecoders<'a>,
    game: &'a Game,
    is_name_written: bool,
    /// Whether the current node has a move.
    has_move: bool,
    /// Whether any move has been written, after which no property describes the file.
    follows_a_move: bool,
}

impl SgfVisitor<'_> for SgfCopier<'_> {
    const READS_VARIATIONS: bool = true;

    fn open(&mut self) {
        self.has_move = false;
        self.writer.open_tree(false);
    }

    fn close(&mut self) {
        self.has_move = false;
        self.writer.close_tree();
    }

    fn blank(&mut self, byte: u8) {
        self.writer.text.push(byte.into());
    }

    fn property(&mut self) {
        self.is_name_written = false;
    }

    fn plain_move(&mut self, color: Color, x: u8, y: u8, _: usize) {
        self.writer.node();
        let letter = if color == Color::Black { b'B' } else { b'W' };
        self.writer.text.extend([letter, b'[', b'a' + x, b'a' + y, b']'].map(char::from));
        (self.has_move, self.follows_a_move) = (true, true);
    }

    fn node(&mut self) {
        self.has_move = false;
        self.writer.node();
    }

    fn value(&mut self, name: SgfPropertyName, value: &[u8], _: usize) {
        if name.as_bytes().is_empty() {
            return;
        }
        let name = match self.follows_a_move && marks_a_root(name.as_bytes()) {
            true => SgfPropertyName::read(&[name.as_bytes(), b"X"].concat()),
            false => name,
        };
        let is_move = matches!(name.as_bytes(), b"B" | b"W");
        self.follows_a_move |= is_move;
        // The reader takes a second move in one node for the next move, as strict readers do not.
        if is_move && std::mem::replace(&mut self.has_move, true) {
            self.writer.node();
            self.is_name_written = false;
        }
        if !std::mem::replace(&mut self.is_name_written, true) || !self.writer.is_in_node() {
            self.writer.property(name);
        }

        let is_header = self.headers.is_header(name);
        let decoder = if is_header { &self.decoders.headers } else { &self.decoders.notes };
        let header = standard_header(name, self.game).filter(|_| !self.follows_a_move);
        self.writer.value(&header.unwrap_or_else(|| standard_value(name, value, decoder)));
        if !self.has_move {
            self.writer.note_end_of_root();
        }
    }
}

/// Returns the headers of `record` for choosing its charset, or none if the record is ASCII.
fn headers_of(record: &[u8]) -> SgfHeaders<'_> {
    let mut reader = SgfGameReader::new(0, 0);
    if !record.is_ascii() {
        tree::walk(record, 0, &mut reader);
    }
    reader.headers
}

/// Returns the value that a property of the root must have, whatever the record says.
fn standard_header(name: SgfPropertyName, game: &Game) -> Option<Cow<'static, str>> {
    match name.as_bytes() {
        b"CA" => Some("UTF-8".into()),
        b"GM" => Some("1".into()),
        b"SZ" => game.kind.size().map(|size| size.to_string().into()),
        _ => None,
    }
}

fn standard_value<'a>(
    name: SgfPropertyName,
    written: &'a [u8],
    decoder: &TextDecoder<'_>,
) -> Cow<'a, str> {
    if !places_stones(name) || matches!(written, [b'a'..=b'z', b'a'..=b'z']) {
        return decoder.decode(written);
    }
    let letters = without_blanks(written);
    let point = if letters.eq_ignore_ascii_case(b"pass") { &[] } else { &letters[..] };
    decoder.decode(point).into_owned().into()
}

#[derive(Default)]
struct SgfWriter {
    text: String,
    open: Vec<SgfWriterNestingLevel>,
    /// The offset in `text` at which the headers of the root node end.
    end_of_root: usize,
    names_charset: bool,
    nodes: u64,
    notes: AnnotationCounts,
}

#[derive(Default)]
struct SgfWriterNestingLevel {
    has_node: bool,
    has_branches: bool,
    /// Whether the tree was added to hold nodes that follow a variation. It closes with its parent.
    is_implied: bool,
}

impl SgfWriter {
    fn is_in_node(&self) -> bool {
        self.open.last().is_some_and(|tree| tree.has_node && !tree.has_branches)
    }

    fn open_tree(&mut self, is_implied: bool) {
        self.require_node();
        if let Some(parent) = self.open.last_mut() {
            self.notes.variations += u32::from(std::mem::replace(&mut parent.has_branches, true));
        }
        self.open.push(SgfWriterNestingLevel { is_implied, ..SgfWriterNestingLevel::default() });
        self.text.push('(');
    }

    fn close_tree(&mut self) {
        self.require_node();
        while let Some(tree) = self.open.pop() {
            self.text.push(')');
            if !tree.is_implied {
                break;
            }
        }
    }

    fn require_node(&mut self) {
        if self.open.last().is_some_and(|tree| !tree.has_node) {
            self.node();
        }
    }

    fn node(&mut self) {
        if self.open.last().is_some_and(|tree| tree.has_branches) {
            self.open_tree(true);
        }
        if let Some(tree) = self.open.last_mut() {
            tree.has_node = true;
        }
        self.text.push(';');
        self.nodes += 1;
        self.note_end_of_root();
    }

    fn property(&mut self, name: SgfPropertyName) {
        if !self.is_in_node() {
            self.node();
        }
        self.text.extend(name.as_bytes().iter().map(|&letter| char::from(letter)));
        self.notes.comments += u32::from(name.as_bytes() == b"C");
        self.names_charset |= name.as_bytes() == b"CA" && self.nodes == 1;
    }

    /// Writes a value, escaping each bare `]` and dropping a final backslash that escapes nothing.
    /// Brackets after such a `]` are escaped too, so that lenient readers do not end the value there.
    fn value(&mut self, value: &str) {
        self.text.push('[');
        let mut chars = value.chars();
        let mut follows_bracket = false;
        while let Some(c) = chars.next() {
            match c {
                '\\' => self.text.extend(chars.next().into_iter().flat_map(|next| [c, next])),
                ']' | '[' | '(' | ')' if c == ']' || follows_bracket => {
                    follows_bracket = true;
                    self.text.extend(['\\', c]);
                }
                _ => self.text.push(c),
            }
        }
        self.text.push(']');
    }

    fn note_end_of_root(&mut self) {
        if self.nodes == 1 {
            self.end_of_root = self.text.len();
        }
    }

    fn finish(mut self) -> PgnOrSgfText {
        while !self.open.is_empty() {
            self.close_tree();
        }
        // Without a `CA` property, the standard says that the text is Latin-1.
        if !self.names_charset && !self.text.is_ascii() {
            self.text.insert_str(self.end_of_root, "CA[UTF-8]");
        }
        PgnOrSgfText { text: with_line_feeds(&self.text) + "\n", notes: self.notes }
    }
}
