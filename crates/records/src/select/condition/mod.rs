//! The conditions of `--where`, which test a streamed game and a stored one by the same code.

mod bounds;
mod opening;
mod text;

use std::fmt;
use std::str::FromStr;

use moveweave_rules::{Date, GameView, Rank, Speed, TextPattern, Winner, serde_as_text};

use self::bounds::Bounds;
use self::opening::OpeningTest;
use self::text::{TextTest, TextVerdicts};
use super::key::{CountKey, Key, Sides, TextKey};

/// `KEY=VALUE`, `KEY=LOW..HIGH` or `KEY=A|B`, or with `!=` its exact negation.
#[derive(Debug, Clone, PartialEq)]
pub struct Condition {
    written: String,
    is_negated: bool,
    alternatives: Vec<Test>,
}

#[derive(Debug, Clone, PartialEq)]
enum Test {
    Game(Vec<&'static str>),
    Date(Bounds<Date>),
    Rank(Sides, Bounds<Rank>),
    Elo(Sides, Bounds<u32>),
    Winner(Vec<Winner>),
    Speed(Vec<Speed>),
    Count(CountKey, Bounds<u32>),
    Text(TextTest),
    Opening(OpeningTest),
}

impl Test {
    fn parse(key: Key, value: &str) -> Result<Self, String> {
        Ok(match key {
            Key::Game => Self::Game(named(value, &["go", "chess"])?),
            Key::Date => Self::Date(days(value)?),
            Key::Rank(sides) => {
                Self::Rank(sides, Bounds::parse(value, str::parse)?.ordered(value)?)
            }
            Key::Elo(sides) => Self::Elo(sides, numbers(value)?),
            Key::Winner => Self::Winner(named(value, Winner::ALL)?),
            Key::Speed => Self::Speed(named(value, Speed::ALL)?),
            Key::Count(key) => Self::Count(key, numbers(value)?),
            Key::Text(key) => Self::Text(TextTest::parse(key, value)?),
            Key::Opening { is_folded } => Self::Opening(OpeningTest::parse(value, is_folded)?),
        })
    }

    /// A game that lacks the field fails.
    #[inline]
    fn passes(&self, game: &impl GameView, verdicts: &mut TextVerdicts) -> bool {
        let facts = game.facts();
        match self {
            Self::Game(names) => names.contains(&game.play().kind.game()),
            Self::Date(bounds) => facts.date.is_some_and(|date| {
                bounds.contains(&date.first_day()) && bounds.contains(&date.last_day())
            }),
            Self::Rank(sides, bounds) => sides
                .iter()
                .all(|&side| facts.ranks[side as usize].is_some_and(|rank| bounds.contains(&rank))),
            Self::Elo(sides, bounds) => sides.iter().all(|&side| {
                facts.elos[side as usize].is_some_and(|elo| bounds.contains(&elo.into()))
            }),
            Self::Winner(winners) => facts.winner.is_some_and(|winner| winners.contains(&winner)),
            Self::Speed(speeds) => facts.speed.is_some_and(|speed| speeds.contains(&speed)),
            Self::Count(key, bounds) => key.of(game).is_some_and(|count| bounds.contains(&count)),
            Self::Text(test) => test.passes(game, verdicts),
            Self::Opening(test) => test.passes(game.play()),
        }
    }
}

/// Those of the `known` values whose names fit `pattern`.
fn named<T: Copy + fmt::Display>(pattern: &str, known: &[T]) -> Result<Vec<T>, String> {
    let matcher = TextPattern::new(pattern);
    let fitting: Vec<T> =
        known.iter().copied().filter(|value| matcher.matches(&value.to_string())).collect();
    if fitting.is_empty() {
        let names: Vec<_> = known.iter().map(T::to_string).collect();
        return Err(format!("'{pattern}' is not one of: {}", names.join(", ")));
    }
    Ok(fitting)
}

fn days(text: &str) -> Result<Bounds<Date>, String> {
    let Bounds { low, high } = Bounds::<Date>::parse(text, str::parse)?;
    Bounds { low: low.map(Date::first_day), high: high.map(Date::last_day) }.ordered(text)
}

fn numbers(text: &str) -> Result<Bounds<u32>, String> {
    Bounds::parse(text, |end| end.parse().map_err(|_| format!("'{end}' is not a whole number")))?
        .ordered(text)
}

impl Condition {
    /// `KEY=VALUE`, where a `|` in the value is part of it, as it may be of a name.
    pub fn with_one_value(key: &str, value: &str) -> Result<Self, String> {
        Ok(Self {
            written: format!("{key}={value}"),
            is_negated: false,
            alternatives: vec![Test::parse(key.parse()?, value)?],
        })
    }

    pub fn reads_tags(&self) -> bool {
        self.alternatives
            .iter()
            .any(|test| matches!(test, Test::Text(text) if matches!(text.key, TextKey::Tag(_))))
    }

    /// For one game. [`Sieve`] is faster for many.
    pub fn holds(&self, game: &impl GameView) -> bool {
        Sieve::new(std::slice::from_ref(self)).keeps(game)
    }
}

/// Tests many games against some conditions. It judges each text of a shelf once, so it must not
/// be shown the games of two shelves.
pub struct Sieve<'a> {
    /// With each condition, the verdicts of each of its alternatives.
    conditions: Vec<(&'a Condition, Vec<TextVerdicts>)>,
}

impl<'a> Sieve<'a> {
    pub fn new(conditions: &'a [Condition]) -> Self {
        let conditions = conditions.iter().map(|condition| {
            (condition, vec![TextVerdicts::default(); condition.alternatives.len()])
        });
        Self { conditions: conditions.collect() }
    }

    /// Whether the game meets every condition.
    #[inline]
    pub fn keeps(&mut self, game: &impl GameView) -> bool {
        self.conditions.iter_mut().all(|(condition, verdicts)| {
            let mut tests = condition.alternatives.iter().zip(verdicts);
            tests.any(|(test, verdicts)| test.passes(game, verdicts)) != condition.is_negated
        })
    }
}

impl FromStr for Condition {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        let sides = written.split_once('=').filter(|(key, _)| !key.ends_with(['<', '>']));
        let (key, values) = sides.ok_or_else(|| not_a_condition(written))?;
        let is_negated = key.ends_with('!');
        let key = key.strip_suffix('!').unwrap_or(key).trim();

        let mut alternatives = Vec::new();
        for value in values.split('|').map(str::trim) {
            if value.is_empty() {
                return Err(not_a_condition(written));
            }
            alternatives.push(Test::parse(key.parse()?, value)?);
        }
        Ok(Self { written: written.into(), is_negated, alternatives })
    }
}

fn not_a_condition(written: &str) -> String {
    format!("'{written}' is not a condition; write KEY=VALUE, KEY=LOW..HIGH, KEY=A|B or KEY!=VALUE")
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.written)
    }
}

serde_as_text!(Condition);
