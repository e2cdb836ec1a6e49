//! Reads the header properties of an SGF record into the fields of a game.

use moveweave_rules::go::HandicapConvention;
use moveweave_rules::{Color, Game, RawGameTags};

use crate::Charset;
use crate::charset::TextDecoder;
use crate::header::{self, GameIdentifyingHeader};
use crate::limits::MAX_TAGS;
use crate::notes::sgf_escapes::unescape;
use crate::parse::game_start::SgfPropertyName;
use crate::parse::scan::{leading_digits, parse_number};
use crate::parse::types::ParseSettings;

/// The lowest number in a rank property that is read as a rating. CGOS writes ratings there.
const MIN_RATING: u16 = 100;

pub struct SgfHeaders<'a>(Vec<(SgfPropertyName, &'a [u8])>);

pub struct SgfTextDecoders<'r> {
    pub headers: TextDecoder<'r>,
    pub notes: TextDecoder<'r>,
}

fn is_comment(name: SgfPropertyName) -> bool {
    matches!(name.as_bytes(), b"C" | b"GC")
}

impl<'a> SgfHeaders<'a> {
    pub fn new() -> Self {
        Self(Vec::with_capacity(20))
    }

    /// Adds a header value, or returns `false` at the limit. A list that passes the limit is only
    /// shortened, and returns `true`.
    pub fn push(&mut self, name: SgfPropertyName, value: &'a [u8]) -> bool {
        if self.0.len() == MAX_TAGS {
            return self.0.last().is_some_and(|(last, _)| *last == name);
        }
        self.0.push((name, value));
        true
    }

    #[inline]
    pub fn raw(&self, name: &[u8]) -> Option<&'a [u8]> {
        let name = SgfPropertyName::read(name);
        let mut values = self.0.iter().filter(|(known, _)| *known == name);
        values.find_map(|(_, value)| Some(value.trim_ascii()).filter(|value| !value.is_empty()))
    }

    pub fn handicap(&self) -> u32 {
        let value = self.raw(b"HA").or_else(|| self.raw(b"HD")).unwrap_or_default();
        // A unit or a decimal point may follow the number.
        let digits = leading_digits(value);
        parse_number(&value[..digits]).unwrap_or(0)
    }

    pub fn handicap_convention(&self) -> HandicapConvention {
        if self.names_fox() {
            HandicapConvention::Korean
        } else if self.has_fox_clock() {
            HandicapConvention::EarlyFox
        } else {
            HandicapConvention::Japanese
        }
    }

    pub fn to_play(&self) -> Option<Color> {
        match self.raw(b"PL")? {
            b"B" | b"b" | b"1" => Some(Color::Black),
            b"W" | b"w" | b"2" => Some(Color::White),
            _ => None,
        }
    }

    fn names_fox(&self) -> bool {
        self.0.iter().any(|(name, value)| name.as_bytes() == b"AP" && value.starts_with(b"foxwq"))
    }

    /// Returns whether the record has Fox's two clock properties. Early ones do not name Fox.
    fn has_fox_clock(&self) -> bool {
        self.raw(b"TC").is_some() && self.raw(b"TT").is_some()
    }

    fn is_from_fox(&self) -> bool {
        self.names_fox() || self.has_fox_clock()
    }

    /// Returns the decoders for headers and comments. `record` is the whole text of the game.
    pub fn decoders<'r>(&self, record: &'r [u8], settings: ParseSettings) -> SgfTextDecoders<'r> {
        // Fox writes UTF-8, and damages many names, which would mislead a guess. Another `CA`
        // shows that an editor has saved the record since.
        let label = self.raw(b"CA");
        let is_utf8 =
            self.is_from_fox() && label.is_none_or(|name| name.eq_ignore_ascii_case(b"utf-8"));
        let known = settings.charset.or(is_utf8.then_some(Charset::UTF8));
        let declared = label.filter(|_| !record.is_ascii()).and_then(Charset::declared_as);
        let values = self.0.iter().filter(|(name, _)| !is_comment(*name)).map(|(_, value)| *value);
        SgfTextDecoders {
            headers: TextDecoder::of_texts(values, known).declaring(declared),
            notes: TextDecoder::new(record, known).declaring(declared),
        }
    }

    /// Returns whether `name` is one of these headers, and is not a comment.
    pub fn is_header(&self, name: SgfPropertyName) -> bool {
        !is_comment(name) && self.0.iter().any(|(known, _)| *known == name)
    }

    /// Fills in the tags, identity, names and facts of `game` from the headers.
    pub fn fill_fields(&self, game: &mut Game, record: &[u8], settings: ParseSettings) {
        let decoders = self.decoders(record, settings);
        let decoder = &decoders.headers;
        // Records without moves are told apart by all their headers.
        if settings.keeps_tags || game.moves.is_empty() {
            game.tags = self.tags(&decoders);
            header::identify_by_tags(game);
        } else {
            let identifying = self.0.iter().filter_map(|(name, raw)| {
                let header = GameIdentifyingHeader::named(name.as_bytes())?;
                Some((header, unescape(decoder.decode(raw))))
            });
            header::read_identity(&mut game.identity, identifying);
        }

        // Where two properties are tried, the second is used by Cyberoro, Sina or Nihon Ki-in.
        let text = |names: &[&[u8]]| {
            let raw = names.iter().find_map(|name| self.raw(name))?;
            Some(unescape(decoder.decode(raw)))
        };
        game.black = text(&[b"PB"]).and_then(|name| header::text(&name));
        game.white = text(&[b"PW"]).and_then(|name| header::text(&name));
        game.event = text(&[b"EV", b"TE"]).and_then(|event| header::text(&event));

        let facts = &mut game.facts;
        for (side, name) in [b"BR", b"WR"].into_iter().enumerate() {
            let Some(level) = text(&[name]) else { continue };
            facts.ranks[side] = header::rank(&level);
            if facts.ranks[side].is_none() && !level.contains(char::is_alphabetic) {
                facts.elos[side] = header::elo(&level).filter(|&elo| elo >= MIN_RATING);
            }
        }
        let date = text(&[b"DT", b"RD"]);
        facts.date = date.as_deref().and_then(header::date);
        game.header_warning = date.as_deref().and_then(|date| header::date_doubt(date, facts.date));
        facts.time = date.into_iter().chain(text(&[b"TIME"])).find_map(|text| header::time(&text));
        let komi = if self.is_from_fox() { header::fox_komi } else { header::komi };
        facts.komi = text(&[b"KM", b"KO"]).and_then(|text| komi(&text));
        facts.speed = game.event.as_deref().and_then(header::speed_of_event);
        facts.winner = text(&[b"RE"]).and_then(|result| header::go_winner(&result));
    }

    fn tags(&self, decoders: &SgfTextDecoders<'_>) -> RawGameTags {
        let bytes = self.0.iter().map(|(_, value)| value.len() + 2).sum();
        let mut tags = RawGameTags::with_capacity(self.0.len(), bytes);
        for (name, raw) in &self.0 {
            let decoder = if is_comment(*name) { &decoders.notes } else { &decoders.headers };
            let name = String::from_utf8_lossy(name.as_bytes());
            let mut text = decoder.decode(raw);
            // In `AP`, only the escape distinguishes a colon in the name from the separator.
            if name == "AP" && text.contains("\\:") {
                text = text.replace("\\:", "\\\\:").into();
            }
            tags.push(&name, &unescape(text));
        }
        tags
    }
}
