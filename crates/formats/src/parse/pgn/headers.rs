//! Reads PGN tags into the fields of a game.

use std::borrow::Cow;
use std::ops::Range;

use moveweave_rules::{Date, Game, RawGameTags};

use super::tag::PgnTagSpan;
use crate::charset::TextDecoder;
use crate::header::{self, ComputerOrBoardVenue, DayMonthYearOrders, GameIdentifyingHeader};
use crate::parse::types::{ParseSettings, ParsedGame};
use crate::skip::quoted;
use crate::{ParseFailure, SkipReason};

/// A PGN tag that is read into a game's fields.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PgnTagName {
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
    /// A tag that only programs for testing engines write.
    GameDuration,
    /// The name of a speed class such as blitz, which tables have and exports keep.
    Speed,
}

impl PgnTagName {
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

const USUAL_VARIANTS: [&str; 9] =
    ["", "?", "standard", "normal", "chess", "classical", "fide", "from position", "fromposition"];

/// The tags of the game being read.
#[derive(Default)]
pub struct PgnHeaders {
    tags: Vec<PgnTagSpan>,
    /// The index in `tags` of the first occurrence of each [`PgnTagName`].
    indexes: [Option<u16>; PgnTagName::Speed as usize + 1],
}

impl PgnHeaders {
    pub fn clear(&mut self) {
        self.tags.clear();
        self.indexes = Default::default();
    }

    pub fn len(&self) -> usize {
        self.tags.len()
    }

    pub fn has(&self, known: PgnTagName) -> bool {
        self.indexes[known as usize].is_some()
    }

    pub fn ends_at(&self, end: usize) -> bool {
        self.tags.last().is_some_and(|tag| tag.end == end)
    }

    pub fn push(&mut self, tag: PgnTagSpan, known: Option<PgnTagName>) {
        if let Some(known) = known {
            self.indexes[known as usize].get_or_insert(self.tags.len() as u16);
        }
        self.tags.push(tag);
    }

    fn tag(&self, known: PgnTagName) -> Option<&PgnTagSpan> {
        self.indexes[known as usize].map(|place| &self.tags[usize::from(place)])
    }

    pub fn raw<'a>(&self, text: &'a [u8], known: PgnTagName) -> &'a [u8] {
        self.tag(known).map_or(&[], |tag| text[tag.value.clone()].trim_ascii())
    }

    /// Returns a game without moves at the start that the tags give.
    pub fn game_at_start(&self, text: &[u8]) -> ParsedGame {
        game_at_start(|known| self.raw(text, known)).map_err(|(known, failure)| ParseFailure {
            offset: self.tag(known).map_or(0, |tag| tag.name.start),
            ..failure
        })
    }

    /// Returns the byte range from the first tag's name to the last tag's value.
    pub fn span(&self) -> Range<usize> {
        self.tags.first().zip(self.tags.last()).map_or(0..0, |(a, z)| a.name.start..z.value.end)
    }

    /// Fills in the tags, identity, names and facts of `game` from the tags in `text`.
    pub fn fill_fields(&self, game: &mut Game, text: &[u8], settings: ParseSettings) {
        let base = self.span().start;
        let section = &text[self.span()];
        let decoder = TextDecoder::new(section, settings.charset);
        // Most games have nothing to decode or unescape, which one scan of all their tags shows.
        let is_plain = section.is_ascii() && memchr::memchr(b'\\', section).is_none();
        let plain = std::str::from_utf8(section).ok().filter(|_| is_plain);
        let decode = |range: &Range<usize>| match plain {
            Some(plain) => Cow::Borrowed(&plain[range.start - base..range.end - base]),
            None => unescape(&decoder.decode(&text[range.clone()])).into(),
        };
        // Records without moves are told apart by all their headers.
        if settings.keeps_tags || game.moves.is_empty() {
            game.tags = RawGameTags::with_capacity(self.tags.len(), section.len());
            for tag in &self.tags {
                game.tags.push(&decode(&tag.name), &decode(&tag.value));
            }
            header::identify_by_tags(game);
        } else {
            let identifying = self.tags.iter().filter_map(|tag| {
                Some((GameIdentifyingHeader::named(&text[tag.name.clone()])?, decode(&tag.value)))
            });
            header::read_identity(&mut game.identity, identifying);
        }
        read_fields(game, DayMonthYearOrders::default(), |known| {
            self.tag(known).map(|tag| decode(&tag.value))
        });
    }
}

/// Returns a game without moves at the start that the tags `Variant` and `FEN` give. An error names
/// the tag that is refused.
pub fn game_at_start<'a>(
    value: impl Fn(PgnTagName) -> &'a [u8],
) -> Result<Game, (PgnTagName, ParseFailure)> {
    let variant = value(PgnTagName::Variant);
    let is_usual =
        USUAL_VARIANTS.iter().any(|usual| variant.eq_ignore_ascii_case(usual.as_bytes()));
    if !is_usual && !header::names_chess960(variant) {
        let detail = format!("the variant is {}", quoted(variant));
        return Err((PgnTagName::Variant, ParseFailure::new(SkipReason::Variant, 0, detail)));
    }

    Game::from_fen(&String::from_utf8_lossy(value(PgnTagName::Fen)), !is_usual).map_err(|problem| {
        let detail = problem.replace(char::is_control, " ");
        let detail = detail.chars().take(200).collect::<String>();
        (PgnTagName::Fen, ParseFailure::new(SkipReason::NonStandardFen, 0, detail))
    })
}

/// Sets the fields of `game` from PGN tags. If the tags name no winner, the game keeps its own.
pub fn read_fields<'a>(
    game: &mut Game,
    orders: DayMonthYearOrders,
    value: impl Fn(PgnTagName) -> Option<Cow<'a, str>>,
) {
    [game.black, game.white, game.event] =
        [PgnTagName::Black, PgnTagName::White, PgnTagName::Event]
            .map(|known| header::text(&value(known)?));
    let facts = &mut game.facts;
    facts.elos =
        [PgnTagName::BlackElo, PgnTagName::WhiteElo].map(|known| header::elo(&value(known)?));
    facts.winner =
        value(PgnTagName::Result).and_then(|text| header::chess_winner(&text)).or(facts.winner);

    let site = || value(PgnTagName::Site).unwrap_or_default();
    let venue = || match value(PgnTagName::GameDuration) {
        Some(_) => ComputerOrBoardVenue::Computer,
        None => ComputerOrBoardVenue::of(&site(), game.event.as_deref().unwrap_or_default()),
    };
    facts.speed = (value(PgnTagName::Speed).and_then(|name| header::speed_named(&name)))
        .or_else(|| header::speed(&value(PgnTagName::TimeControl)?, venue))
        .or_else(|| header::speed_of_event(game.event.as_deref()?));

    let written = value(PgnTagName::Date);
    let local = written.as_deref().and_then(|date| header::date_in(date, orders));
    let written_utc = value(PgnTagName::UtcDate);
    let utc = written_utc.as_deref().and_then(|date| header::date_in(date, orders));
    // In a Lichess study, `UTCDate` is only the day on which the chapter was made.
    let completes = |utc: &Date| {
        let fits = local.is_none_or(|date| {
            date.day().is_none() && (date.first_day()..=date.last_day()).contains(utc)
        });
        fits && !site().contains("/study/")
    };
    facts.date = utc.filter(completes).or(local);
    game.header_warning =
        written.or(written_utc).and_then(|text| header::date_doubt(&text, facts.date));

    let time = |known| header::time(&value(known)?);
    facts.time = time(PgnTagName::UtcTime)
        .filter(|_| utc.is_none() || utc == facts.date)
        .or_else(|| time(PgnTagName::Time));
}

/// Removes the escapes `\"` and `\\` from a tag value. Any other backslash is kept.
fn unescape(value: &str) -> String {
    let mut chars = value.chars().peekable();
    let mut plain = String::with_capacity(value.len());
    while let Some(c) = chars.next() {
        plain.push(chars.next_if(|next| c == '\\' && matches!(next, '"' | '\\')).unwrap_or(c));
    }
    plain
}
