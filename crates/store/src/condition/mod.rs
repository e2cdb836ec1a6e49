//! The conditions of `--where`, which test a streamed game and a stored one by the same code.

mod author;
mod batch;
mod bounds;
mod filter;
pub(crate) mod key;
mod opening;
mod reach;
mod search;
mod shape_file;
mod text;

use std::fmt;
use std::str::FromStr;

use moveweave_formats::NeededFields;
use moveweave_rules::names::Aliases;
use moveweave_rules::{Date, GameKind, Rank, Speed, TextPattern, Winner, serde_as_text};

use self::batch::Batch;
use self::bounds::Bounds;
use self::opening::OpeningTest;
use self::text::{TextTest, TextVerdicts};
use crate::GameView;
use crate::condition::key::{CountKey, Key, SearchKey, Sides, TextKey};
use crate::search::{Query, QueryAlternative};

pub use self::filter::ConditionFilter;
pub use self::reach::require_suited;
pub use self::shape_file::with_shape_files;

/// `KEY=VALUE`, `KEY=LOW..HIGH` or `KEY=A|B`, or with `!=` its exact negation.
#[derive(Debug, Clone, PartialEq)]
pub struct Condition {
    written: String,
    key: Key,
    is_negated: bool,
    alternatives: Vec<Test>,
}

#[derive(Debug, Clone, PartialEq)]
enum Test {
    Game(Vec<&'static str>),
    Kind(GameKind),
    Date(Bounds<Date>),
    Rank(Sides, Bounds<Rank>),
    Elo(Sides, Bounds<u32>),
    Winner(Vec<Winner>),
    Speed(Vec<Speed>),
    Count(CountKey, Bounds<u32>),
    Text(TextTest),
    Opening(OpeningTest),
    Search(Box<QueryAlternative>),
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
            Key::Search(key) => Self::Search(search::parse(key, value)?.into()),
        })
    }

    /// A game that lacks the field fails.
    #[inline]
    fn judge(
        &self,
        mut batch: Batch<'_, impl GameView>,
        verdicts: &mut TextVerdicts,
        uses_prefilter: bool,
    ) {
        match self {
            Self::Game(names) => batch.pass_if(|game| names.contains(&game.play().kind.game())),
            Self::Kind(kind) => batch.pass_if(|game| game.play().kind == *kind),
            Self::Date(bounds) => {
                batch.pass_if(|game| game.facts().date.is_some_and(|date| is_within(date, bounds)));
            }
            Self::Rank(sides, bounds) => {
                batch.pass_if(|game| bounds.contains_each(sides, game.facts().ranks));
            }
            Self::Elo(sides, bounds) => {
                batch.pass_if(|game| bounds.contains_each(sides, game.facts().elos));
            }
            Self::Winner(winners) => batch.pass_if(|game| is_among(game.facts().winner, winners)),
            Self::Speed(speeds) => batch.pass_if(|game| is_among(game.facts().speed, speeds)),
            Self::Count(key, bounds) => {
                batch.pass_if(|game| key.of(game).is_some_and(|count| bounds.contains(&count)));
            }
            Self::Text(test) => test.judge(batch, verdicts),
            Self::Opening(test) => batch.pass_if(|game| test.passes(game.play())),
            Self::Search(sought) => batch.pass_if(|game| {
                sought.occurs_in(game.play(), game.prefilter().filter(|_| uses_prefilter))
            }),
        }
    }
}

/// All of a partial date must be.
#[inline]
fn is_within(date: Date, bounds: &Bounds<Date>) -> bool {
    bounds.low.is_none_or(|low| low.ordinal() <= date.first_day().ordinal())
        && bounds.high.is_none_or(|high| date.last_day().ordinal() <= high.ordinal())
}

#[inline]
fn is_among<T: PartialEq>(value: Option<T>, wanted: &[T]) -> bool {
    value.is_some_and(|value| wanted.contains(&value))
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
            key: key.parse()?,
            is_negated: false,
            alternatives: vec![Test::parse(key.parse()?, value)?],
        })
    }

    /// What a search for all of these in one position looks for.
    pub fn query_of_all(conditions: &[Self]) -> Result<Query, String> {
        let (first, others) =
            conditions.split_first().ok_or("name something to find, such as 'position=e4 c5'")?;
        others.iter().try_fold(first.query()?, |query, other| query.and(&other.query()?))
    }

    /// Makes the condition that a game is of this kind.
    pub fn of_kind(kind: GameKind) -> Self {
        let alternatives = vec![Test::Kind(kind)];
        Self { written: kind.condition(), key: Key::Game, is_negated: false, alternatives }
    }

    /// Whether it keeps either all games of a kind or none of them.
    pub fn is_of_kind(&self) -> bool {
        matches!(self.key, Key::Game | Key::Count(CountKey::Size))
    }

    pub(crate) fn is_negated(&self) -> bool {
        self.is_negated
    }

    /// What a search for it looks for.
    pub fn query(&self) -> Result<Query, String> {
        if !self.is_search() {
            let keys: Vec<_> = SearchKey::ALL.iter().map(|key| key.name()).collect();
            return Err(format!(
                "'{self}' selects games, so give it to `where`; a search is for one of: {}",
                keys.join(", ")
            ));
        }
        if self.is_negated {
            return Err(format!("what a game lacks has no ply, so give '{self}' to `where`"));
        }
        self.sought()
    }

    fn sought(&self) -> Result<Query, String> {
        let sought = self.alternatives.iter().filter_map(|test| match test {
            Test::Search(sought) => Some(QueryAlternative::clone(sought)),
            _ => None,
        });
        Query::any_of(sought.collect())
    }

    /// Whether it replays the games.
    fn is_search(&self) -> bool {
        matches!(self.alternatives[..], [Test::Search(_), ..])
    }

    /// The names of the players that it asks for.
    pub fn players(&self) -> impl Iterator<Item = &str> {
        self.alternatives.iter().filter_map(|test| match test {
            Test::Text(text) => text.player(),
            _ => None,
        })
    }

    /// Makes each of a player's names stand for all their games.
    #[must_use]
    pub fn following(mut self, aliases: &Aliases) -> Self {
        for test in &mut self.alternatives {
            if let Test::Text(text) = test {
                text.follow(aliases);
            }
        }
        self
    }

    /// Returns whether the condition looks at more than the headers.
    pub(crate) fn needs_moves(&self) -> bool {
        matches!(self.key, Key::Count(CountKey::Moves) | Key::Opening { .. } | Key::Search(_))
    }

    /// Returns the parts of a game that the condition looks at.
    pub fn fields(&self) -> NeededFields {
        NeededFields {
            moves: self.needs_moves(),
            players: matches!(self.key, Key::Text(TextKey::Player(_))),
            event: matches!(self.key, Key::Text(TextKey::Event)),
            tags: self.tag().is_some(),
            ..NeededFields::default()
        }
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
        Ok(Self { written: written.into(), key: key.parse()?, is_negated, alternatives })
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
