//! Noticing a second format that is joined to a file, where its games would else pass for prose.
//!
//! Only SGF and PGN, and tables with one separator, are read from one file together.

use std::ops::Range;

use super::table::ColumnNames;
use super::{Format, LOOKAHEAD, Notation, Parsed, Receiver, RecordSpan, line_end, lines};
use crate::ParseFailure;

/// Passes records on, and adds a refusal wherever another format starts between or within them.
pub struct Watch<'a> {
    format: &'a Format,
    text: &'a [u8],
    names: &'a ColumnNames,
    receive: Receiver<'a>,
    end_of_last: usize,
}

impl<'a> Watch<'a> {
    pub fn new(
        format: &'a Format,
        text: &'a [u8],
        names: &'a ColumnNames,
        receive: Receiver<'a>,
    ) -> Self {
        Self { format, text, names, receive, end_of_last: 0 }
    }

    #[inline]
    pub fn pass(&mut self, mut parsed: Parsed, place: RecordSpan) {
        let span = place.span.clone();
        let mut within = None;
        match (self.format, &mut parsed) {
            (Format::Pgn | Format::Sgf, _) => {
                self.check_gap(self.end_of_last..span.start);
                // To a reader of PGN, lines of JSON are comments.
                if self.text[span.clone()].trim_ascii_end().ends_with(b"}") {
                    within = self.find_within(span.clone());
                }
            }
            // These readers pass over the lines that they do not know.
            (Format::Gib | Format::Ngf | Format::Ugf, _) => within = self.find_within(span.clone()),
            (_, Err(refusal)) => {
                let other = self.opening_at(span.start);
                *refusal = other.map_or(refusal.clone(), |it| refused(span.start, &it));
            }
            (_, Ok(_)) => {}
        }
        self.end_of_last = span.end;
        if within.as_ref().is_none_or(|(start, _)| *start > span.start) {
            (self.receive)(parsed, place);
        }
        if let Some((start, other)) = within {
            (self.receive)(
                Err(refused(start, &other)),
                RecordSpan::of(start..span.end, Notation::Other),
            );
        }
    }

    pub fn finish(mut self) {
        if matches!(self.format, Format::Pgn | Format::Sgf) {
            self.check_gap(self.end_of_last..self.text.len());
        }
    }

    #[inline]
    fn check_gap(&mut self, gap: Range<usize>) {
        let text = self.text.get(gap.clone()).unwrap_or_default();
        if text.iter().any(u8::is_ascii_alphabetic)
            && let Some((offset, other)) = Format::detect_with(text, self.names)
            && self.is_another(&other)
        {
            let place = RecordSpan::of(gap.start..gap.end, Notation::Other);
            (self.receive)(Err(refused(gap.start + offset, &other)), place);
        }
    }

    fn find_within(&self, span: Range<usize>) -> Option<(usize, Format)> {
        let may_open = |line: &[u8]| {
            matches!(line, [b'(' | b'[' | b'{' | b'\\', ..])
                || line.windows(3).any(|part| part.eq_ignore_ascii_case(b"ove") || part == b"pgn")
        };
        lines(&self.text[span.clone()]).find_map(|(offset, line)| {
            let at = span.start + offset;
            // NGF has no opening of its own, and shows only by its moves.
            match line.trim_ascii_end().strip_prefix(b"PM") {
                Some(rest) if rest.len() == 7 && rest.iter().all(u8::is_ascii_uppercase) => {
                    self.is_another(&Format::Ngf).then_some((at, Format::Ngf))
                }
                _ => Some((at, may_open(line).then(|| self.opening_at(at))??)),
            }
        })
    }

    fn opening_at(&self, at: usize) -> Option<Format> {
        let ahead = &self.text[at..self.text.len().min(at + LOOKAHEAD / 16)];
        let other = Format::opening_at(ahead, 0, 1, self.names)?;
        // A row of a table may start with moves, and a comment may quote some.
        let is_sure = other != Format::Pgn || ahead[..line_end(ahead, 0)].starts_with(b"[");
        (is_sure && self.is_another(&other)).then_some(other)
    }

    fn is_another(&self, other: &Format) -> bool {
        // Prose may have the word `moves` between commas.
        other != self.format && !matches!(other, Format::Csv(layout) if !layout.has_known_columns())
    }
}

fn refused(offset: usize, other: &Format) -> ParseFailure {
    let name = match other {
        Format::Sgf | Format::SgfLines => "SGF",
        Format::Pgn => "PGN",
        Format::Gib => "GIB",
        Format::Ngf => "NGF",
        Format::Ugf => "UGF",
        Format::Csv(_) => "a CSV table",
        Format::Json(_) => "JSON",
    };
    let problem = format!(
        "a second format, {name}, is joined to the file here; save it as a file of its own"
    );
    ParseFailure::malformed(offset, problem)
}
