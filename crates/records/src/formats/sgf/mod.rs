//! SGF, FF[1] to FF[4]: what the properties of a main line mean.

mod tree;
mod value;

use moveweave_rules::go::ThirdStone;
use moveweave_rules::{Color, Game, Tags};

pub use self::tree::opens_with_header;
use self::tree::{MainLine, Name};
use super::go_record::{GoRecord, RecordedMove};
use super::{Parsed, number, pgn};
use crate::charset::Charset;
use crate::limits::{MAX_MOVES, MAX_TAGS};
use crate::skip::quoted;
use crate::{Refusal, SkipReason, header};

/// Game information, which some programs put after the first move.
const LATE_HEADERS: [&[u8]; 9] = [b"RE", b"PB", b"PW", b"BR", b"WR", b"DT", b"KM", b"EV", b"HA"];
/// Comments after the header are kept only to tell the charset, for which a few are enough.
const COMMENTS_KEPT: usize = 20;

pub fn starts_file(text: &[u8], is_first_line: bool) -> bool {
    let line = &text[..super::line_end(text, 0).min(200)];
    tree::opens_game(text) || is_first_line && resume(line).is_some()
}

pub fn parse(text: &[u8], is_cut_off: bool, keeps_tags: bool) -> Vec<Parsed> {
    let (mut games, mut from) = (Vec::new(), 0);
    loop {
        let next = tree::next_game(text, from);
        // Joined files may have chess games between the Go games.
        let before_next = &text[..next.unwrap_or(text.len())];
        if let Some(chess) = pgn::resume(&before_next[from..]) {
            games.extend(pgn::parse_from(
                before_next,
                from + chess,
                is_cut_off && next.is_none(),
                keeps_tags,
            ));
        }
        let Some(start) = next else { return games };
        let (game, end) = read_game(text, start, keeps_tags);
        games.push(game);
        from = end;
    }
}

/// The game that opens at `start`, and where to look for the next.
pub fn read_game(text: &[u8], start: usize, keeps_tags: bool) -> (Parsed, usize) {
    let mut reading = Reading::new(start, (text.len() - start).min(3000));
    let walked = tree::walk(text, start, &mut reading);
    if !walked.main_line_is_whole {
        reading.refusal = Some(Refusal::cut_off(walked.end - 1));
    }
    (reading.finish(keeps_tags), walked.end)
}

pub fn cut(text: &[u8], limit: usize) -> Option<usize> {
    let next = |&start: &usize| tree::next_game(text, tree::walk(text, start, &mut ()).end);
    std::iter::successors(tree::next_game(text, 0), next)
        .take_while(|&start| start <= limit)
        .last()
        .filter(|&start| start > 0)
}

pub fn resume(text: &[u8]) -> Option<usize> {
    memchr::memchr_iter(b'(', text).find(|&at| tree::opens_root(&text[at..]))
}

/// One game while its main line is read.
struct Reading<'a> {
    record: GoRecord,
    headers: Vec<(Name, &'a [u8])>,
    comments: Vec<&'a [u8]>,
    /// Values that end like a move: after how many moves, whose move, and where.
    swallowed: Vec<(usize, Color, usize)>,
    refusal: Option<Refusal>,
}

impl<'a> MainLine<'a> for Reading<'a> {
    #[inline]
    fn plain_move(&mut self, color: Color, x: u8, y: u8, offset: usize) {
        self.push_move(color, Some((x, y)), offset);
    }

    fn value(&mut self, name: Name, value: &'a [u8], offset: usize) {
        if let [.., b';', color @ (b'B' | b'W'), b'[', _, _] = value {
            self.swallowed.push((
                self.record.moves.len(),
                if *color == b'B' { Color::Black } else { Color::White },
                offset,
            ));
        }
        match name.as_bytes() {
            b"B" => self.written_move(Color::Black, value, offset),
            b"W" => self.written_move(Color::White, value, offset),
            b"AB" => self.setup(Some(Color::Black), value, offset),
            b"AW" => self.setup(Some(Color::White), value, offset),
            b"AE" => self.setup(None, value, offset),
            b"" if matches!(value, [b'a'..=b'y', b'a'..=b'y']) => {
                self.refuse(Refusal::malformed(
                    offset,
                    format!("the point {} belongs to no property", quoted(value)),
                ));
            }
            b"" => {}
            other if self.record.moves.is_empty() || LATE_HEADERS.contains(&other) => {
                if self.headers.len() < MAX_TAGS {
                    self.headers.push((name, value));
                } else if self.headers.last().is_none_or(|(last, _)| *last != name) {
                    self.refuse(Refusal::too_many(offset, MAX_TAGS, "headers"));
                }
            }
            b"C" if self.comments.len() < COMMENTS_KEPT && !value.is_ascii() => {
                self.comments.push(value)
            }
            _ => {}
        }
    }

    fn stray(&mut self, text: &'a [u8], offset: usize) {
        // To go on after any of these would lose a move, or take one from a comment.
        let problem = match text {
            [b'B' | b'W'] | [b'B' | b'W', b'a'..=b'y', b'a'..=b'y'] => {
                "is a move without its value"
            }
            b"]" => "closes nothing",
            b")" => "ends the game, but moves follow it",
            _ => return,
        };
        self.refuse(Refusal::malformed(offset, format!("{} {problem}", quoted(text))));
    }
}

impl<'a> Reading<'a> {
    fn new(offset: usize, likely_bytes: usize) -> Self {
        let mut record = GoRecord::new(offset, ThirdStone::BottomRight);
        record.moves.reserve(likely_bytes / 6);
        Self {
            record,
            headers: Vec::with_capacity(20),
            comments: Vec::new(),
            swallowed: Vec::new(),
            refusal: None,
        }
    }

    #[cold]
    fn refuse(&mut self, refusal: Refusal) {
        self.refusal.get_or_insert(refusal);
    }

    #[inline]
    fn push_move(&mut self, color: Color, point: Option<(u8, u8)>, offset: usize) {
        // Enough are kept for the check to find the game too long.
        if self.record.moves.len() <= 2 * MAX_MOVES {
            self.record.moves.push(RecordedMove { color, point, offset });
        }
    }

    fn written_move(&mut self, color: Color, value: &[u8], offset: usize) {
        let letters = without_blanks(value);
        match point(&letters) {
            None if !letters.is_empty() && !letters.eq_ignore_ascii_case(b"pass") => {
                let refusal =
                    Refusal::malformed(offset, format!("{} is not a point", quoted(value)));
                self.refuse(refusal.after(self.record.moves.len()));
            }
            point => self.push_move(color, point, offset),
        }
    }

    fn setup(&mut self, stone: Option<Color>, value: &[u8], offset: usize) {
        let letters = without_blanks(value);
        if letters.is_empty() {
            return;
        }
        if !self.record.moves.is_empty() {
            let refusal = Refusal::new(
                SkipReason::MidGameSetup,
                offset,
                "stones are added or removed during the game",
            );
            return self.refuse(refusal.after(self.record.moves.len()));
        }
        let mut corners = letters.splitn(2, |&byte| byte == b':').map(point);
        let first = corners.next().flatten();
        let Some(((x0, y0), (x1, y1))) = first.zip(corners.next().unwrap_or(first)) else {
            return self
                .refuse(Refusal::malformed(offset, format!("{} is not a point", quoted(value))));
        };
        for point in
            (x0.min(x1)..=x0.max(x1)).flat_map(|x| (y0.min(y1)..=y0.max(y1)).map(move |y| (x, y)))
        {
            match stone {
                Some(color) => self.record.setup.insert(point, color),
                None => self.record.setup.remove(&point),
            };
        }
    }

    #[inline]
    fn raw(&self, name: &[u8]) -> Option<&'a [u8]> {
        let name = Name::read(name);
        let mut values = self.headers.iter().filter(|(known, _)| *known == name);
        values.find_map(|(_, value)| Some(value.trim_ascii()).filter(|value| !value.is_empty()))
    }

    fn size(&self) -> Result<u32, Refusal> {
        let Some(value) = self.raw(b"SZ") else { return Ok(19) };
        let sides: Option<Vec<u32>> =
            value.split(|byte| b":xX*".contains(byte)).map(number).collect();
        match sides.as_deref() {
            Some(&[side]) => Ok(side),
            Some(&[columns, rows]) if columns == rows => Ok(rows),
            Some(&[_, _]) => Err(Refusal::new(
                SkipReason::Variant,
                self.record.offset,
                format!("the board {} is not square", quoted(value)),
            )),
            _ => Err(Refusal::malformed(
                self.record.offset,
                format!("{} is not a board size", quoted(value)),
            )),
        }
    }

    fn finish(mut self, keeps_tags: bool) -> Parsed {
        if let Some(game) = self
            .raw(b"GM")
            .filter(|game| number(game) != Some(1) && !game.eq_ignore_ascii_case(b"go"))
        {
            return Err(Refusal::new(
                SkipReason::NotGo,
                self.record.offset,
                format!("GM is {}, and Go is 1", quoted(game)),
            ));
        }
        if let Some(refusal) = self.refusal {
            return Err(refusal);
        }
        // Such a value has lost its own bracket if the other side moves next.
        let is_missed = |&&(played, color, _): &&(usize, Color, usize)| {
            self.record.moves.get(played).is_some_and(|next| next.color != color)
                && self.record.moves[..played].last().is_none_or(|last| last.color != color)
        };
        if let Some(&(played, _, offset)) = self.swallowed.iter().find(is_missed) {
            return Err(Refusal::malformed(
                offset,
                "a value is not closed, and takes in the next move",
            )
            .after(played));
        }
        self.record.size = self.size()?;
        self.record.declared_handicap =
            self.raw(b"HA").or(self.raw(b"HD")).and_then(number).unwrap_or(0);
        // Older Fox files do not name their server, but have its two clock properties.
        if self.raw(b"TC").and(self.raw(b"TT")).is_some()
            || self
                .headers
                .iter()
                .any(|(name, value)| name.as_bytes() == b"AP" && *value == b"foxwq")
        {
            self.record.third_stone = ThirdStone::TopLeft;
        }
        self.record.to_play = match self.raw(b"PL") {
            Some(b"B" | b"b" | b"1") => Some(Color::Black),
            Some(b"W" | b"w" | b"2") => Some(Color::White),
            _ => None,
        };
        if self.record.size <= 19 {
            for mv in self.record.moves.iter_mut().filter(|mv| mv.point == Some((19, 19))) {
                mv.point = None;
            }
        }
        let mut game = self.record.check()?;
        self.read_headers(&mut game, keeps_tags);
        Ok(game)
    }

    fn read_headers(&self, game: &mut Game, keeps_tags: bool) {
        let texts =
            self.headers.iter().map(|(_, value)| *value).chain(self.comments.iter().copied());
        let charset = Charset::detect(self.raw(b"CA"), texts);
        if keeps_tags {
            let bytes = self.headers.iter().map(|(_, value)| value.len() + 2).sum();
            game.tags = Tags::with_capacity(self.headers.len(), bytes);
            for (name, raw) in &self.headers {
                game.tags.push(
                    &String::from_utf8_lossy(name.as_bytes()),
                    &value::unescape(charset.decode(raw)),
                );
            }
        }
        // The second names are those of Cyberoro, Sina and Nihon Ki-in.
        let text = |names: &[&[u8]]| {
            names
                .iter()
                .find_map(|name| self.raw(name))
                .map(|raw| value::unescape(charset.decode(raw)))
        };
        game.black = text(&[b"PB"]).and_then(|name| header::text(&name));
        game.white = text(&[b"PW"]).and_then(|name| header::text(&name));
        game.event = text(&[b"EV", b"TE"]).and_then(|event| header::text(&event));
        let (facts, date) = (&mut game.facts, text(&[b"DT", b"RD"]));
        facts.ranks = [b"BR", b"WR"].map(|name| text(&[name]).and_then(|rank| header::rank(&rank)));
        facts.date = date.as_deref().and_then(header::date);
        facts.time = date.into_iter().chain(text(&[b"TIME"])).find_map(|text| header::time(&text));
        facts.komi = text(&[b"KM", b"KO"]).and_then(|komi| header::komi(&komi));
        facts.winner = text(&[b"RE"]).and_then(|result| header::go_winner(&result));
    }
}

/// Mail programs wrap lines anywhere, even inside a point.
fn without_blanks(value: &[u8]) -> Vec<u8> {
    value.iter().copied().filter(|&byte| !super::is_blank(byte)).collect()
}

/// Capitals are the lines after the 26th.
fn point(letters: &[u8]) -> Option<(u8, u8)> {
    let line = |letter: u8| match letter {
        b'a'..=b'z' => Some(letter - b'a'),
        b'A'..=b'Z' => Some(letter - b'A' + 26),
        _ => None,
    };
    let &[x, y] = letters else { return None };
    line(x).zip(line(y))
}
