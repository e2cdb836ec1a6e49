//! What PGN tags mean.

use std::borrow::Cow;

use moveweave_rules::{Date, Game, Tags};

use super::tag::Tag;
use crate::charset::Decoder;
use crate::header::Venue;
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
    /// Only programs that test engines write it.
    GameDuration,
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
            b"gameduration" => Self::GameDuration,
            _ => return None,
        })
    }
}

const USUAL_START: [&str; 3] = ["rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR", "w", "KQkq"];
const USUAL_VARIANTS: [&str; 9] =
    ["", "?", "standard", "normal", "chess", "classical", "fide", "from position", "fromposition"];

/// The tags of the game being read.
#[derive(Default)]
pub struct Headers {
    tags: Vec<Tag>,
    /// Where each [`Known`] tag first stands in `tags`.
    places: [Option<u16>; 15],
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
        let Err((known, refusal)) = check_rules(|known| self.raw(text, known)) else {
            return Ok(());
        };
        Err(Refusal { offset: self.tag(known).map_or(0, |tag| tag.name.start), ..refusal })
    }

    /// Fills in the game's headers.
    pub fn describe(&self, text: &[u8], decoder: &Decoder<'_>, keeps_tags: bool, game: &mut Game) {
        let (Some(first), Some(last)) = (self.tags.first(), self.tags.last()) else { return };
        let base = first.name.start;
        let section = &text[base..last.value.end];
        // Nearly every game has nothing to decode or unescape, which one look at all its tags
        // shows.
        let is_plain = section.is_ascii() && memchr::memchr(b'\\', section).is_none();
        let plain = std::str::from_utf8(section).ok().filter(|_| is_plain);
        let decode = |range: &std::ops::Range<usize>| match plain {
            Some(plain) => Cow::Borrowed(&plain[range.start - base..range.end - base]),
            None => unescape(&decoder.decode(&text[range.clone()])).into(),
        };
        if keeps_tags {
            game.tags = Tags::with_capacity(self.tags.len(), section.len());
            for tag in &self.tags {
                game.tags.push(&decode(&tag.name), &decode(&tag.value));
            }
        }
        read_fields(game, |known| self.tag(known).map(|tag| decode(&tag.value)));
    }
}

/// Refuses a game that is not ordinary chess from the usual start, and names the tag that says so.
pub fn check_rules<'a>(value: impl Fn(Known) -> &'a [u8]) -> Result<(), (Known, Refusal)> {
    let variant = value(Known::Variant);
    if !USUAL_VARIANTS.iter().any(|usual| variant.eq_ignore_ascii_case(usual.as_bytes())) {
        let detail = format!("the variant is {}", quoted(variant));
        return Err((Known::Variant, Refusal::new(SkipReason::Variant, 0, detail)));
    }
    let fields = value(Known::Fen).split(u8::is_ascii_whitespace).filter(|field| !field.is_empty());
    if fields.zip(USUAL_START).any(|(field, usual)| field != usual.as_bytes()) {
        let detail = "the game starts from another position";
        return Err((Known::Fen, Refusal::new(SkipReason::NonStandardFen, 0, detail)));
    }
    Ok(())
}

/// Sets the fields that PGN's tags give. A winner that they do not name stays as it is.
pub fn read_fields<'a>(game: &mut Game, value: impl Fn(Known) -> Option<Cow<'a, str>>) {
    [game.black, game.white, game.event] =
        [Known::Black, Known::White, Known::Event].map(|known| header::text(&value(known)?));
    let facts = &mut game.facts;
    facts.elos = [Known::BlackElo, Known::WhiteElo].map(|known| header::elo(&value(known)?));
    facts.winner =
        value(Known::Result).and_then(|text| header::chess_winner(&text)).or(facts.winner);

    let site = || value(Known::Site).unwrap_or_default();
    let venue = || match value(Known::GameDuration) {
        Some(_) => Venue::Computer,
        None => Venue::of(&site(), game.event.as_deref().unwrap_or_default()),
    };
    facts.speed = value(Known::TimeControl).and_then(|control| header::speed(&control, venue));

    let written = value(Known::Date);
    let local = written.as_deref().and_then(header::date);
    let utc = value(Known::UtcDate).and_then(|date| header::date(&date));
    // A study stamps the day on which its chapter was made.
    let completes = |utc: &Date| {
        let fits = local.is_none_or(|date| {
            date.day().is_none() && (date.first_day()..=date.last_day()).contains(utc)
        });
        fits && !site().contains("/study/")
    };
    facts.date = utc.filter(completes).or(local);
    game.doubt = written.and_then(|text| header::date_doubt(&text, facts.date));

    let time = |known| header::time(&value(known)?);
    facts.time = time(Known::UtcTime)
        .filter(|_| utc.is_none() || utc == facts.date)
        .or_else(|| time(Known::Time));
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
