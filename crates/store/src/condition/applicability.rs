//! Detects the games that a condition cannot test: those of another kind, or without its field.

use moveweave_rules::GameKind;

use crate::condition::key::{ConditionKey, IntegerConditionKey, PlayerSides, TextConditionKey};
use crate::condition::{Condition, ConditionAlternative, is_within};
use crate::search::SearchQuery;
use crate::{GameView, HeaderIndexHint};

/// Fails if a condition, or one of its alternatives, can hold in none of these kinds of game.
pub fn require_suited(conditions: &[Condition], kinds: &[GameKind]) -> Result<(), String> {
    conditions.iter().try_for_each(|condition| {
        condition.require_suited_to_any(kinds).map_err(|problem| format!("{condition}: {problem}"))
    })
}

impl Condition {
    /// Fails if the condition, or one of its alternatives, cannot hold in this kind of game.
    pub fn require_suited_to(&self, kind: GameKind) -> Result<(), String> {
        self.require_suited_to_any(&[kind])
    }

    fn require_suited_to_any(&self, kinds: &[GameKind]) -> Result<(), String> {
        for test in &self.alternatives {
            let results = kinds.iter().map(|&kind| test.require_suited_to(kind));
            results.reduce(Result::or).unwrap_or(Ok(()))?;
        }
        Ok(())
    }

    /// Returns whether the game fails the condition only because it lacks a header.
    #[inline]
    pub(crate) fn is_undecided_for(
        &self,
        game: &impl GameView,
        hint: &mut HeaderIndexHint,
    ) -> bool {
        let facts = game.facts();
        match &self.key {
            ConditionKey::Date => match facts.date {
                Some(date) if date.day().is_some() => false,
                Some(date) => {
                    let mut ranges = self.alternatives.iter().filter_map(|test| match test {
                        ConditionAlternative::Date(bounds) => Some(bounds),
                        _ => None,
                    });
                    !ranges.clone().any(|bounds| is_within(date, bounds))
                        && ranges.any(|bounds| {
                            bounds.low.is_none_or(|low| low <= date.last_day())
                                && bounds.high.is_none_or(|high| date.first_day() <= high)
                        })
                }
                None => true,
            },
            ConditionKey::Rank(sides) => lacks_any(sides, facts.ranks),
            ConditionKey::Elo(sides) => lacks_any(sides, facts.elos),
            ConditionKey::Winner => facts.winner.is_none(),
            ConditionKey::Speed => facts.speed.is_none(),
            ConditionKey::Text(key) => key.of(game, hint).iter().all(Option::is_none),
            ConditionKey::Termination => game.termination().is_none(),
            ConditionKey::Game
            | ConditionKey::Variant
            | ConditionKey::Start
            | ConditionKey::Annotated
            | ConditionKey::Count(_)
            | ConditionKey::Opening { .. }
            | ConditionKey::Tokens { .. }
            | ConditionKey::Search(_) => false,
        }
    }

    /// Returns the words for what an undecided game lacks, as in "3 games have no result".
    pub(crate) fn missing_field(&self) -> String {
        match &self.key {
            ConditionKey::Date => "no date that is precise enough".into(),
            ConditionKey::Rank([side]) => format!("no rank for {side}"),
            ConditionKey::Rank(_) => "no rank for one player or both".into(),
            ConditionKey::Elo([side]) => format!("no rating for {side}"),
            ConditionKey::Elo(_) => "no rating for one player or both".into(),
            ConditionKey::Winner => "no result".into(),
            ConditionKey::Termination => "no known termination".into(),
            ConditionKey::Speed => "no known speed".into(),
            ConditionKey::Text(TextConditionKey::Player([side])) => format!("no name for {side}"),
            ConditionKey::Text(TextConditionKey::Player(_)) => "no names".into(),
            ConditionKey::Text(TextConditionKey::Event) => "no event".into(),
            ConditionKey::Text(TextConditionKey::Tag(name)) => format!("no tag {name}"),
            _ => String::new(),
        }
    }

    /// Returns the name of the tag that the condition asks about.
    pub(crate) fn tag(&self) -> Option<&str> {
        let ConditionKey::Text(TextConditionKey::Tag(name)) = &self.key else { return None };
        Some(name)
    }
}

#[inline]
fn lacks_any<T>(sides: PlayerSides, values: [Option<T>; 2]) -> bool {
    sides.iter().any(|&side| values[side as usize].is_none())
}

impl ConditionAlternative {
    fn require_suited_to(&self, kind: GameKind) -> Result<(), String> {
        let problem = match self {
            Self::Search(_)
            | Self::Opening(_)
            | Self::Start(_)
            | Self::Variant(_)
            | Self::Game(_)
            | Self::Count(IntegerConditionKey::Size | IntegerConditionKey::Handicap, _)
                if kind == GameKind::Sequence =>
            {
                "sequences have no board; select by their tokens with starts_with or contains"
            }
            Self::Tokens(_) if kind != GameKind::Sequence => {
                "only `sequences` have tokens; for games, use opening or position"
            }
            Self::Search(sought) => {
                return SearchQuery::any_of(vec![(**sought).clone()])?.require_suited_to(kind);
            }
            Self::Opening(test) if test.line_in(kind).is_none() => {
                return Err(test.why_not_in(kind));
            }
            Self::Variant(_) if !kind.is_chess() => "games of Go have no variant",
            Self::Start(_) if !kind.is_chess() => {
                "only chess games have a start; for Go, use handicap"
            }
            _ if !kind.is_chess() => return Ok(()),
            Self::Rank(..) => "chess games have no ranks; use elo",
            Self::Count(IntegerConditionKey::Size, _) => "chess games have no board size",
            Self::Count(IntegerConditionKey::Handicap, _) => "chess games have no handicap",
            _ => return Ok(()),
        };
        Err(problem.into())
    }
}
