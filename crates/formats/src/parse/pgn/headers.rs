//! What PGN tags mean.

use std::borrow::Cow;
use std::ops::Range;

use moveweave_rules::chess::fen_fields;
use moveweave_rules::{Date, Game, Tags};

use super::tag::Tag;
use crate::charset::Decoder;
use crate::header::{DateOrders, IdentityHeader, Venue};
use crate::skip::quoted;
use crate::{Charset, ParseFailure, SkipReason, header};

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
    /// The name of a class of time control, which tables have and exports keep.
    Speed,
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
            b"speed" => Self::Speed,
            _ => return None,
        })
    }
}

const USUAL_BOARD: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR";
const USUAL_VARIANTS: [&str; 9] =
    ["", "?", "standard", "normal", "chess", "classical", "fide", "from position", "fromposition"];

/// The tags of the game being read.
#[derive(Default)]
pub struct Headers {
    tags: Vec<Tag>,
    /// Where each [`Known`] tag first stands in `tags`.
    places: [Option<u16>; Known::Speed as usize + 1],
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
    pub fn check_rules(&self, text: &[u8]) -> Result<(), ParseFailure> {
        let Err((known, refusal)) = check_rules(|known| self.raw(text, known)) else {
            return Ok(());
        };
        Err(ParseFailure { offset: self.tag(known).map_or(0, |tag| tag.name.start), ..refusal })
    }

    /// Returns the text from the first tag's name to the last one's value.
    pub fn span(&self) -> Range<usize> {
        self.tags.first().zip(self.tags.last()).map_or(0..0, |(a, z)| a.name.start..z.value.end)
    }

    /// Fills in the game's headers.
    pub fn describe(
        &self,
        text: &[u8],
        charset: Option<Charset>,
        keeps_tags: bool,
        game: &mut Game,
    ) {
        let base = self.span().start;
        let section = &text[self.span()];
        let decoder = Decoder::new(section, charset);
        // Nearly every game has nothing to decode or unescape, which one look at all its tags
        // shows.
        let is_plain = section.is_ascii() && memchr::memchr(b'\\', section).is_none();
        let plain = std::str::from_utf8(section).ok().filter(|_| is_plain);
        let decode = |range: &Range<usize>| match plain {
            Some(plain) => Cow::Borrowed(&plain[range.start - base..range.end - base]),
            None => unescape(&decoder.decode(&text[range.clone()])).into(),
        };
        // Records without moves are told apart by all their headers.
        if keeps_tags || game.moves.is_empty() {
            game.tags = Tags::with_capacity(self.tags.len(), section.len());
            for tag in &self.tags {
                game.tags.push(&decode(&tag.name), &decode(&tag.value));
            }
            header::identify_by_tags(game);
        } else {
            let telling = self.tags.iter().filter_map(|tag| {
                Some((IdentityHeader::named(&text[tag.name.clone()])?, decode(&tag.value)))
            });
            header::read_identity(&mut game.identity, telling);
        }
        read_fields(game, DateOrders::default(), |known| {
            self.tag(known).map(|tag| decode(&tag.value))
        });
    }
}

/// Refuses a game that is not ordinary chess from the usual start, and names the tag that says so.
pub fn check_rules<'a>(value: impl Fn(Known) -> &'a [u8]) -> Result<(), (Known, ParseFailure)> {
    let variant = value(Known::Variant);
    if !USUAL_VARIANTS.iter().any(|usual| variant.eq_ignore_ascii_case(usual.as_bytes())) {
        let detail = format!("the variant is {}", quoted(variant));
        return Err((Known::Variant, ParseFailure::new(SkipReason::Variant, 0, detail)));
    }
    if !is_usual_start(value(Known::Fen)) {
        let detail = "the game starts from another position";
        return Err((Known::Fen, ParseFailure::new(SkipReason::NonStandardFen, 0, detail)));
    }
    Ok(())
}

/// Fields that the FEN leaves out are taken to be the usual ones.
fn is_usual_start(fen: &[u8]) -> bool {
    if fen.is_empty() {
        return true;
    }
    let fields = fen_fields(&String::from_utf8_lossy(fen));
    fields.iter().zip([USUAL_BOARD, "w"]).all(|(field, usual)| field == usual)
        && fields
            .get(2)
            .is_none_or(|rights| rights.len() == 4 && "KQkq".chars().all(|c| rights.contains(c)))
}

/// Sets the fields that PGN's tags give. A winner that they do not name stays as it is.
pub fn read_fields<'a>(
    game: &mut Game,
    orders: DateOrders,
    value: impl Fn(Known) -> Option<Cow<'a, str>>,
) {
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
    facts.speed = (value(Known::Speed).and_then(|name| header::speed_named(&name)))
        .or_else(|| header::speed(&value(Known::TimeControl)?, venue))
        .or_else(|| header::speed_of_event(game.event.as_deref()?));

    let written = value(Known::Date);
    let local = written.as_deref().and_then(|date| header::date_in(date, orders));
    let written_utc = value(Known::UtcDate);
    let utc = written_utc.as_deref().and_then(|date| header::date_in(date, orders));
    // A study stamps the day on which its chapter was made.
    let completes = |utc: &Date| {
        let fits = local.is_none_or(|date| {
            date.day().is_none() && (date.first_day()..=date.last_day()).contains(utc)
        });
        fits && !site().contains("/study/")
    };
    facts.date = utc.filter(completes).or(local);
    game.doubt = written.or(written_utc).and_then(|text| header::date_doubt(&text, facts.date));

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
