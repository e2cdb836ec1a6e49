//! The conditions of `--where`, which test a streamed game and a stored one by the same code.

mod applicability;
mod batch;
mod filter;
pub(crate) mod key;
mod mover;
mod opening;
mod range;
mod search;
mod shape_file;
pub(crate) mod start;
mod text;
mod tokens;

use std::fmt;
use std::str::FromStr;

use moveweave_formats::NeededFields;
use moveweave_rules::names::PlayerAliases;
use moveweave_rules::{
    Date, GameKind, GameSpeed, GoRank, Termination, WildcardPattern, Winner, serde_as_text,
};

use self::batch::GameBatch;
use self::key::{
    BoardConditionKey, ConditionKey, IntegerConditionKey, PlayerSides, TextConditionKey,
};
use self::opening::OpeningMovesCondition;
use self::range::{ValueRange, days};
use self::start::StartCondition;
use self::text::{TextCondition, TextConditionCache};
use self::tokens::TokenRunCondition;
use crate::GameView;
use crate::search::{QueryAlternative, SearchQuery};

pub use self::applicability::require_suited;
pub use self::filter::ConditionFilter;
pub use self::range::numbers;
pub use self::shape_file::with_shape_files;

/// A test of a game: `KEY=VALUE`, `KEY=LOW..HIGH` or `KEY=A|B`, or with `!=` the exact negation.
#[derive(Debug, Clone, PartialEq)]
pub struct Condition {
    written: String,
    key: ConditionKey,
    pub(crate) is_negated: bool,
    alternatives: Vec<ConditionAlternative>,
}

/// One alternative of a condition: a test of one field against one value or range.
#[derive(Debug, Clone, PartialEq)]
enum ConditionAlternative {
    Game(Vec<&'static str>),
    Variant(Vec<&'static str>),
    Kind(GameKind),
    Start(StartCondition),
    Annotated(Vec<bool>),
    Termination(Vec<Termination>),
    Date(ValueRange<Date>),
    Rank(PlayerSides, ValueRange<GoRank>),
    Elo(PlayerSides, ValueRange<u32>),
    Winner(Vec<Winner>),
    Speed(Vec<GameSpeed>),
    Count(IntegerConditionKey, ValueRange<u32>),
    Text(TextCondition),
    Opening(OpeningMovesCondition),
    Tokens(TokenRunCondition),
    Search(Box<QueryAlternative>),
}

impl ConditionAlternative {
    fn parse(key: ConditionKey, value: &str) -> Result<Self, String> {
        Ok(match key {
            ConditionKey::Game => Self::Game(named(value, &["go", "chess"])?),
            ConditionKey::Variant => Self::Variant(named(value, &["standard", "chess960"])?),
            ConditionKey::Start => Self::Start(StartCondition::parse(value)?),
            ConditionKey::Annotated => Self::Annotated(named(value, &[true, false])?),
            ConditionKey::Termination => Self::Termination(named(value, Termination::ALL)?),
            ConditionKey::Date => Self::Date(days(value)?),
            ConditionKey::Rank(sides) => {
                Self::Rank(sides, ValueRange::parse(value, str::parse)?.ordered(value)?)
            }
            ConditionKey::Elo(sides) => Self::Elo(sides, numbers(value)?),
            ConditionKey::Winner => Self::Winner(named(value, Winner::ALL)?),
            ConditionKey::Speed => Self::Speed(named(value, GameSpeed::ALL)?),
            ConditionKey::Count(key) => Self::Count(key, numbers(value)?),
            ConditionKey::Text(key) => Self::Text(TextCondition::parse(key, value)?),
            ConditionKey::Opening { is_folded } => {
                Self::Opening(OpeningMovesCondition::parse(value, is_folded)?)
            }
            ConditionKey::Tokens { is_at_start } => {
                Self::Tokens(TokenRunCondition::parse(value, is_at_start))
            }
            ConditionKey::Search(key) => Self::Search(search::parse(key, value)?.into()),
        })
    }

    /// Marks the games of the batch that pass this test. A game that lacks the field fails.
    #[inline]
    fn mark_passing(&self, batch: &mut impl GameBatch, cache: &mut TextConditionCache) {
        match self {
            Self::Game(names) => batch.pass_if(|game| names.contains(&game.kind().game())),
            Self::Variant(names) => batch.pass_if(|game| is_among(game.kind().variant(), names)),
            Self::Start(test) => batch.pass_if(|game| test.passes(game.play())),
            Self::Annotated(wanted) => {
                batch.pass_if(|game| wanted.contains(&game.identity().annotation.has_notes()))
            }
            Self::Termination(wanted) => batch.pass_if(|game| is_among(game.termination(), wanted)),
            Self::Kind(kind) => batch.pass_if(|game| game.kind() == *kind),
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
            Self::Text(test) => test.mark_passing(batch, cache),
            Self::Opening(test) => batch.pass_if(|game| test.passes(game.play())),
            Self::Tokens(test) => batch.pass_if(|game| test.passes(game.tokens())),
            Self::Search(sought) => batch.pass_if(|game| sought.occurs_in(game.play(), None)),
        }
    }
}

/// Returns whether a date lies in the range. Every day of a partial date must lie in it.
#[inline]
fn is_within(date: Date, bounds: &ValueRange<Date>) -> bool {
    bounds.low.is_none_or(|low| low.ordinal() <= date.first_day().ordinal())
        && bounds.high.is_none_or(|high| date.last_day().ordinal() <= high.ordinal())
}

#[inline]
fn is_among<T: PartialEq>(value: Option<T>, wanted: &[T]) -> bool {
    value.is_some_and(|value| wanted.contains(&value))
}

/// Returns the `known` values whose names match `pattern`.
fn named<T: Copy + fmt::Display>(pattern: &str, known: &[T]) -> Result<Vec<T>, String> {
    let matcher = WildcardPattern::new(pattern);
    let fitting: Vec<T> =
        known.iter().copied().filter(|value| matcher.matches(&value.to_string())).collect();
    if fitting.is_empty() {
        let names: Vec<_> = known.iter().map(T::to_string).collect();
        return Err(format!("'{pattern}' is not one of: {}", names.join(", ")));
    }
    Ok(fitting)
}

impl Condition {
    /// Makes `KEY=VALUE` without splitting the value at `|`, which a name may contain.
    pub fn with_one_value(key: &str, value: &str) -> Result<Self, String> {
        Ok(Self {
            written: format!("{key}={value}"),
            key: key.parse()?,
            is_negated: false,
            alternatives: vec![ConditionAlternative::parse(key.parse()?, value)?],
        })
    }

    /// Returns the query for a position that meets all of these conditions at once.
    pub fn query_of_all(conditions: &[Self]) -> Result<SearchQuery, String> {
        let (first, others) =
            conditions.split_first().ok_or("name something to find, such as 'position=e4 c5'")?;
        others.iter().try_fold(first.query()?, |query, other| query.and(&other.query()?))
    }

    /// Makes the condition that a game is of this kind.
    pub fn of_kind(kind: GameKind) -> Self {
        let alternatives = vec![ConditionAlternative::Kind(kind)];
        Self { written: kind.condition(), key: ConditionKey::Game, is_negated: false, alternatives }
    }

    /// Returns whether the condition keeps either all games of a kind or none of them.
    pub fn is_of_kind(&self) -> bool {
        matches!(
            self.key,
            ConditionKey::Game
                | ConditionKey::Variant
                | ConditionKey::Count(IntegerConditionKey::Size)
        )
    }

    /// Returns the query that finds where in a game this condition holds.
    pub fn query(&self) -> Result<SearchQuery, String> {
        if !self.is_search() {
            let keys: Vec<_> = BoardConditionKey::ALL.iter().map(|key| key.name()).collect();
            return Err(format!(
                "'{self}' selects games, so give it to `where`; a search takes one of: {}",
                keys.join(", ")
            ));
        }
        if self.is_negated {
            return Err(format!(
                "a search cannot find what a game lacks; give '{self}' to `where`"
            ));
        }
        let sought = self.alternatives.iter().filter_map(|test| match test {
            ConditionAlternative::Search(sought) => Some(QueryAlternative::clone(sought)),
            _ => None,
        });
        SearchQuery::any_of(sought.collect())
    }

    /// Returns whether testing the condition replays the games.
    fn is_search(&self) -> bool {
        matches!(self.alternatives[..], [ConditionAlternative::Search(_), ..])
    }

    /// Returns the names of the players that the condition asks for.
    pub fn players(&self) -> impl Iterator<Item = &str> {
        self.alternatives.iter().filter_map(|test| match test {
            ConditionAlternative::Text(text) => text.player(),
            _ => None,
        })
    }

    /// Applies aliases, so that any of a player's names selects all that player's games.
    #[must_use]
    pub fn following(mut self, aliases: &PlayerAliases) -> Self {
        for test in &mut self.alternatives {
            if let ConditionAlternative::Text(text) = test {
                text.follow(aliases);
            }
        }
        self
    }

    /// Returns whether the condition looks at more than the headers.
    pub fn needs_moves(&self) -> bool {
        matches!(
            self.key,
            ConditionKey::Count(IntegerConditionKey::Moves)
                | ConditionKey::Termination
                | ConditionKey::Opening { .. }
                | ConditionKey::Search(_)
        )
    }

    /// Returns the parts of a game that the condition looks at.
    pub fn fields(&self) -> NeededFields {
        NeededFields {
            moves: self.needs_moves(),
            players: matches!(self.key, ConditionKey::Text(TextConditionKey::Player(_))),
            event: matches!(self.key, ConditionKey::Text(TextConditionKey::Event)),
            tags: self.tag().is_some() || self.key == ConditionKey::Termination,
            notes: self.key == ConditionKey::Termination,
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
            alternatives.push(ConditionAlternative::parse(key.parse()?, value)?);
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
