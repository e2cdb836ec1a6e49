//! What PGN tags mean.

use std::borrow::Cow;

use moveweave_rules::{Game, Tags, Winner};

use super::tag::Tag;
use crate::charset::Charset;
use crate::skip::quoted;
use crate::{Refusal, SkipReason, header};

/// The tags that are read into a game's fields.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Known {
    Event,
    Site,
    Date,
    White,
    Black,
    Result,
    WhiteElo,
    BlackElo,
    UtcDate,
    UtcTime,
    Time,
    TimeControl,
    Fen,
    Variant,
}

impl Known {
    #[inline]
    pub fn named(name: &[u8]) -> Option<Self> {
        let mut buffer = [0; 12];
        for (lower, letter) in buffer.iter_mut().zip(name) {
            *lower = letter.to_ascii_lowercase();
        }
        Some(match buffer.get(..name.len())? {
            b"event" => Self::Event,
            b"site" => Self::Site,
            b"date" => Self::Date,
            b"white" => Self::White,
            b"black" => Self::Black,
            b"result" => Self::Result,
            b"whiteelo" => Self::WhiteElo,
            b"blackelo" => Self::BlackElo,
            b"utcdate" => Self::UtcDate,
            b"utctime" => Self::UtcTime,
            b"time" | b"starttime" => Self::Time,
            b"timecontrol" => Self::TimeControl,
            b"fen" => Self::Fen,
            b"variant" => Self::Variant,
            _ => return None,
        })
    }
}

const USUAL_START: [&str; 3] = ["rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR", "w", "KQkq"];
const USUAL_VARIANTS: [&str; 8] =
    ["", "?", "standard", "normal", "chess", "classical", "from position", "fromposition"];

/// The tags of the game being read.
#[derive(Default)]
pub struct Headers {
    tags: Vec<Tag>,
    /// Where each [`Known`] tag first stands in `tags`.
    places: [Option<u16>; 14],
}

impl Headers {
    pub fn clear(&mut self) {
        self.tags.clear();
        self.places = Default::default();
    }

    pub fn len(&self) -> usize {
        self.tags.len()
    }

    pub fn has(&self, known: Known) -> bool {
        self.places[known as usize].is_some()
    }

    /// Whether the last tag runs to `end`.
    pub fn ends_at(&self, end: usize) -> bool {
        self.tags.last().is_some_and(|tag| tag.end == end)
    }

    pub fn push(&mut self, tag: Tag, known: Option<Known>) {
        if let Some(known) = known {
            self.places[known as usize].get_or_insert(self.tags.len() as u16);
        }
        self.tags.push(tag);
    }

    fn tag(&self, known: Known) -> Option<&Tag> {
        self.places[known as usize].map(|place| &self.tags[usize::from(place)])
    }

    pub fn raw<'a>(&self, text: &'a [u8], known: Known) -> &'a [u8] {
        self.tag(known).map_or(&[], |tag| text[tag.value.clone()].trim_ascii())
    }

    /// Refuses a game that is not ordinary chess from the usual start.
    pub fn check_rules(&self, text: &[u8]) -> Result<(), Refusal> {
        let offset = |known| self.tag(known).map_or(0, |tag| tag.name.start);
        let variant = self.raw(text, Known::Variant);
        if !USUAL_VARIANTS.iter().any(|usual| variant.eq_ignore_ascii_case(usual.as_bytes())) {
            return Err(Refusal::new(
                SkipReason::Variant,
                offset(Known::Variant),
                format!("the variant is {}", quoted(variant)),
            ));
        }
        let fen = self.raw(text, Known::Fen);
        let fields = fen.split(u8::is_ascii_whitespace).filter(|field| !field.is_empty());
        if fields.zip(USUAL_START).any(|(field, usual)| field != usual.as_bytes()) {
            return Err(Refusal::new(
                SkipReason::NonStandardFen,
                offset(Known::Fen),
                "the game starts from another position",
            ));
        }
        Ok(())
    }

    /// Fills in the game's headers. `marker` is the result that ended its moves.
    pub fn describe(&self, text: &[u8], marker: Option<Winner>, keeps_tags: bool, game: &mut Game) {
        game.facts.winner = marker;
        let (Some(first), Some(last)) = (self.tags.first(), self.tags.last()) else { return };
        let (base, section) = (first.name.start, &text[first.name.start..last.value.end]);
        let plain =
            std::str::from_utf8(section).ok().filter(|_| memchr::memchr(b'\\', section).is_none());
        let charset = match plain {
            Some(_) => Charset::UTF8,
            None => Charset::detect(None, self.tags.iter().map(|tag| &text[tag.value.clone()])),
        };
        let decode = |range: &std::ops::Range<usize>| match plain
            .and_then(|plain| plain.get(range.start - base..range.end - base))
        {
            Some(plain) => Cow::Borrowed(plain),
            None => unescape(&charset.decode(&text[range.clone()])).into(),
        };
        if keeps_tags {
            game.tags = Tags::with_capacity(self.tags.len(), section.len());
            for tag in &self.tags {
                game.tags.push(&decode(&tag.name), &decode(&tag.value));
            }
        }
        let value = |known| self.tag(known).map(|tag| decode(&tag.value));
        [game.black, game.white, game.event] =
            [Known::Black, Known::White, Known::Event].map(|known| header::text(&value(known)?));
        let facts = &mut game.facts;
        facts.elos = [Known::BlackElo, Known::WhiteElo].map(|known| header::elo(&value(known)?));
        facts.speed = value(Known::TimeControl).and_then(|control| header::speed(&control));
        let [local, utc] = [Known::Date, Known::UtcDate].map(|known| header::date(&value(known)?));
        facts.date =
            if local.is_some_and(|date| date.day().is_some()) { local } else { utc.or(local) };
        let time = |known| header::time(&value(known)?);
        facts.time = time(Known::UtcTime)
            .filter(|_| utc.is_none() || utc == facts.date)
            .or_else(|| time(Known::Time));
        if let Some((_, Some(winner))) = header::chess_result(self.raw(text, Known::Result)) {
            facts.winner = Some(winner);
        }
    }
}

/// Only `\"` and `\\` are escapes; any other backslash is itself.
fn unescape(value: &str) -> String {
    let mut chars = value.chars().peekable();
    let mut plain = String::with_capacity(value.len());
    while let Some(c) = chars.next() {
        plain.push(chars.next_if(|next| c == '\\' && matches!(next, '"' | '\\')).unwrap_or(c));
    }
    plain
}
