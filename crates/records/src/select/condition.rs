//! The conditions of `--where`.

use std::fmt;
use std::str::FromStr;

use moveweave_rules::go::{self, Symmetry};
use moveweave_rules::{
    Color, Date, Facts, Game, Kind, Move, Rank, Speed, TextPattern, Winner, serde_as_text,
};

use crate::parse_line;

const KEYS: &str = "game, size, date, rank, elo, black_rank, white_rank, black_elo, white_elo, player, black, white, \
                    winner, handicap, moves, speed, event, opening, folded_opening, file and tag.NAME";
const BOTH: &[Color] = Color::ALL;

/// `KEY=VALUE`, `KEY=LOW..HIGH` or `KEY=A|B`, or with `!=` its exact negation.
#[derive(Debug, Clone, PartialEq)]
pub struct Condition {
    written: String,
    is_negated: bool,
    alternatives: Vec<Test>,
}

#[derive(Debug, Clone, PartialEq)]
enum Test {
    Date(Bounds<Date>),
    Rank(&'static [Color], Bounds<Rank>),
    Elo(&'static [Color], Bounds<u32>),
    Size(Bounds<u32>),
    Handicap(Bounds<u32>),
    Moves(Bounds<u32>),
    Player(&'static [Color], TextPattern),
    Game(TextPattern),
    Winner(TextPattern),
    Speed(TextPattern),
    Event(TextPattern),
    File(TextPattern),
    Tag(String, TextPattern, Option<Bounds<String>>),
    /// The line as each kind of game reads it.
    Opening {
        lines: Vec<(Kind, Vec<Move>)>,
        is_folded: bool,
    },
}

/// An inclusive range, either end of which may be open.
#[derive(Debug, Clone, PartialEq)]
struct Bounds<T> {
    low: Option<T>,
    high: Option<T>,
}

impl<T: PartialOrd> Bounds<T> {
    fn parse(text: &str, read: impl Fn(&str) -> Result<T, String>) -> Result<Self, String> {
        let (low, high) = text.split_once("..").unwrap_or((text, text));
        let end =
            |text: &str| Some(text.trim()).filter(|text| !text.is_empty()).map(&read).transpose();
        Ok(Self { low: end(low)?, high: end(high)? })
    }

    fn ordered(self, text: &str) -> Result<Self, String> {
        let is_backwards =
            self.low.as_ref().zip(self.high.as_ref()).is_some_and(|(low, high)| low > high);
        if is_backwards {
            Err(format!("the range '{text}' is empty; put the lower end first"))
        } else {
            Ok(self)
        }
    }

    fn contains(&self, value: &T) -> bool {
        self.low.as_ref().is_none_or(|low| low <= value)
            && self.high.as_ref().is_none_or(|high| value <= high)
    }
}

impl Test {
    fn parse(key: &str, value: &str) -> Result<Self, String> {
        let numbers = || {
            Bounds::parse(value, |text| {
                text.parse().map_err(|_| format!("'{text}' is not a whole number"))
            })?
            .ordered(value)
        };
        let ranks = || Bounds::parse(value, str::parse)?.ordered(value);
        let text = || TextPattern::new(value);
        let one_of = |names: Vec<&str>| match names.iter().any(|name| text().matches(name)) {
            true => Ok(text()),
            false => Err(format!("'{value}' is not one of: {}", names.join(", "))),
        };
        Ok(match key.to_ascii_lowercase().as_str() {
            "date" => {
                let Bounds { low, high } = Bounds::<Date>::parse(value, str::parse)?;
                Self::Date(
                    Bounds { low: low.map(Date::first_day), high: high.map(Date::last_day) }
                        .ordered(value)?,
                )
            }
            "rank" => Self::Rank(BOTH, ranks()?),
            "black_rank" => Self::Rank(&[Color::Black], ranks()?),
            "white_rank" => Self::Rank(&[Color::White], ranks()?),
            "elo" => Self::Elo(BOTH, numbers()?),
            "black_elo" => Self::Elo(&[Color::Black], numbers()?),
            "white_elo" => Self::Elo(&[Color::White], numbers()?),
            "size" => Self::Size(numbers()?),
            "handicap" => Self::Handicap(numbers()?),
            "moves" => Self::Moves(numbers()?),
            "player" => Self::Player(BOTH, text()),
            "black" => Self::Player(&[Color::Black], text()),
            "white" => Self::Player(&[Color::White], text()),
            "game" => Self::Game(one_of(vec!["go", "chess"])?),
            "winner" => {
                Self::Winner(one_of(Winner::ALL.iter().map(|winner| winner.name()).collect())?)
            }
            "speed" => Self::Speed(one_of(Speed::ALL.iter().map(|speed| speed.name()).collect())?),
            "event" => Self::Event(text()),
            "file" => Self::File(TextPattern::new(&with_slashes(value))),
            "opening" => Self::Opening { lines: opening_lines(value)?, is_folded: false },
            "folded_opening" => Self::Opening { lines: opening_lines(value)?, is_folded: true },
            lower if lower.len() > 4 && lower.starts_with("tag.") => {
                let range = Bounds::parse(value, |text| Ok(text.to_lowercase()))
                    .ok()
                    .filter(|_| value.contains(".."));
                Self::Tag(key[4..].into(), text(), range)
            }
            _ => return Err(format!("'{key}' is not a key; the keys are {KEYS}")),
        })
    }

    /// The verdict of a test that needs only the headers that a store keeps.
    fn holds_for_headers(&self, facts: &Facts, players: [Option<&str>; 2]) -> Option<bool> {
        Some(match self {
            Self::Date(bounds) => facts.date.is_some_and(|date| {
                bounds.contains(&date.first_day()) && bounds.contains(&date.last_day())
            }),
            Self::Rank(sides, bounds) => sides
                .iter()
                .all(|&side| facts.ranks[side as usize].is_some_and(|rank| bounds.contains(&rank))),
            Self::Elo(sides, bounds) => sides.iter().all(|&side| {
                facts.elos[side as usize].is_some_and(|elo| bounds.contains(&elo.into()))
            }),
            Self::Player(sides, name) => sides
                .iter()
                .any(|&side| players[side as usize].is_some_and(|player| name.matches(player))),
            Self::Winner(name) => facts.winner.is_some_and(|winner| name.matches(winner.name())),
            Self::Speed(name) => facts.speed.is_some_and(|speed| name.matches(speed.name())),
            _ => return None,
        })
    }

    fn holds(&self, file: &str, game: &Game) -> bool {
        match self {
            Self::Size(bounds) => {
                game.kind.size().is_some_and(|size| bounds.contains(&size.into()))
            }
            Self::Handicap(bounds) => {
                game.kind != Kind::Chess && bounds.contains(&game.facts.handicap.into())
            }
            Self::Moves(bounds) => bounds.contains(&(game.moves.len() as u32)),
            Self::Game(name) => name.matches(game.kind.game()),
            Self::Event(name) => game.event.as_deref().is_some_and(|event| name.matches(event)),
            Self::File(name) => name.matches(&with_slashes(file)),
            Self::Tag(name, text, range) => {
                game.tags.get(name).map(str::trim).is_some_and(|value| {
                    text.matches(value)
                        || range.as_ref().is_some_and(|range| tag_in_range(value, range))
                })
            }
            Self::Opening { lines, is_folded } => lines
                .iter()
                .any(|(kind, line)| *kind == game.kind && opens_with(game, line, *is_folded)),
            _ => self.holds_for_headers(&game.facts, game.players()) == Some(true),
        }
    }
}

/// Windows parts folders with backslashes, also in what it stores in a corpus or a zip.
fn with_slashes(path: &str) -> String {
    path.replace('\\', "/")
}

/// Ends that are numbers compare as numbers; others, like ECO codes, as text.
fn tag_in_range(value: &str, range: &Bounds<String>) -> bool {
    let number = |end: &Option<String>| end.as_deref().map(str::parse::<f64>).transpose();
    match (number(&range.low), number(&range.high)) {
        (Ok(low), Ok(high)) => {
            value.parse().is_ok_and(|value| Bounds { low, high }.contains(&value))
        }
        _ => range.contains(&value.to_lowercase()),
    }
}

fn opening_lines(text: &str) -> Result<Vec<(Kind, Vec<Move>)>, String> {
    let kinds = (1..=go::MAX_SIZE).map(|size| Kind::Go { size }).chain([Kind::Chess]);
    // A line in small letters that starts on a square is chess, and a slip in it must not pass as Go.
    let first = text.split_whitespace().next().unwrap_or_default();
    let could_be_go = text.contains(|c: char| c.is_ascii_uppercase())
        || text.contains("pass")
        || !matches!(first.as_bytes(), [b'a'..=b'h', b'1'..=b'8']);
    let lines: Vec<_> =
        kinds.filter_map(|kind| Some((kind, parse_line(kind, text).ok()?))).collect();
    match parse_line(Kind::Chess, text) {
        Err(refusal) if lines.is_empty() || !could_be_go => Err(format!(
            "'{text}' is not an opening such as 'e4 c5' or 'Q16 D4': {}",
            refusal.detail
        )),
        _ => Ok(lines),
    }
}

fn opens_with(game: &Game, line: &[Move], is_folded: bool) -> bool {
    let Some(start) = game.moves.get(..line.len()) else { return false };
    match game.kind {
        Kind::Go { size } if is_folded => Symmetry::ALL.iter().any(|symmetry| {
            start.iter().map(|&mv| symmetry.apply(mv, size)).eq(line.iter().copied())
        }),
        _ => start == line,
    }
}

impl Condition {
    pub(crate) fn reads_tags(&self) -> bool {
        self.alternatives.iter().any(|test| matches!(test, Test::Tag(..)))
    }

    pub fn holds(&self, file: &str, game: &Game) -> bool {
        self.alternatives.iter().any(|test| test.holds(file, game)) != self.is_negated
    }

    /// The verdict, if dates, levels, names, speed and winner are enough for it.
    pub fn holds_for_headers(&self, facts: &Facts, players: [Option<&str>; 2]) -> Option<bool> {
        let any = self
            .alternatives
            .iter()
            .try_fold(false, |any, test| Some(any | test.holds_for_headers(facts, players)?));
        any.map(|any| any != self.is_negated)
    }
}

impl FromStr for Condition {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        let usage = || {
            format!(
                "'{written}' is not a condition; write KEY=VALUE, KEY=LOW..HIGH, KEY=A|B or KEY!=VALUE"
            )
        };
        let (key, values) = written
            .split_once('=')
            .filter(|(key, _)| !key.ends_with(['<', '>']))
            .ok_or_else(usage)?;
        let (key, is_negated) = key.strip_suffix('!').map_or((key, false), |key| (key, true));
        let test = |value: &str| {
            if value.trim().is_empty() {
                Err(usage())
            } else {
                Test::parse(key.trim(), value.trim())
            }
        };
        Ok(Self {
            written: written.into(),
            is_negated,
            alternatives: values.split('|').map(test).collect::<Result<_, _>>()?,
        })
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.written)
    }
}

serde_as_text!(Condition);
