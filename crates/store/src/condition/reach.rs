//! The games that a condition cannot judge: those of another kind, and those that lack its field.

use moveweave_rules::GameKind;

use crate::condition::key::{CountKey, Key, Sides, TextKey};
use crate::condition::{Condition, Test, is_within};
use crate::{GameView, TagCursor};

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
            let verdicts = kinds.iter().map(|&kind| test.require_suited_to(kind));
            verdicts.reduce(Result::or).unwrap_or(Ok(()))?;
        }
        Ok(())
    }

    /// Returns whether the game fails the test only for want of a header.
    #[inline]
    pub(crate) fn is_undecided_for(&self, game: &impl GameView, place: &mut TagCursor) -> bool {
        let facts = game.facts();
        match &self.key {
            Key::Date => match facts.date {
                Some(date) if date.day().is_some() => false,
                Some(date) => {
                    let mut ranges = self.alternatives.iter().filter_map(|test| match test {
                        Test::Date(bounds) => Some(bounds),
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
            Key::Rank(sides) => lacks_any(sides, facts.ranks),
            Key::Elo(sides) => lacks_any(sides, facts.elos),
            Key::Winner => facts.winner.is_none(),
            Key::Speed => facts.speed.is_none(),
            Key::Text(key) => key.of(game, place).iter().all(Option::is_none),
            Key::Game | Key::Count(_) | Key::Opening { .. } | Key::Search(_) => false,
        }
    }

    /// Says what such games have, as in "3 games have no result".
    pub(crate) fn lack(&self) -> String {
        match &self.key {
            Key::Date => "no date that is exact enough".into(),
            Key::Rank([side]) => format!("no rank for {side}"),
            Key::Rank(_) => "no rank for one player or both".into(),
            Key::Elo([side]) => format!("no rating for {side}"),
            Key::Elo(_) => "no rating for one player or both".into(),
            Key::Winner => "no result".into(),
            Key::Speed => "no known speed".into(),
            Key::Text(TextKey::Player([side])) => format!("no name for {side}"),
            Key::Text(TextKey::Player(_)) => "no names".into(),
            Key::Text(TextKey::Event) => "no event".into(),
            Key::Text(TextKey::Tag(name)) => format!("no tag {name}"),
            _ => String::new(),
        }
    }

    /// Returns the name of the tag that the condition asks about.
    pub(crate) fn tag(&self) -> Option<&str> {
        if let Key::Text(TextKey::Tag(name)) = &self.key { Some(name) } else { None }
    }
}

#[inline]
fn lacks_any<T>(sides: Sides, values: [Option<T>; 2]) -> bool {
    sides.iter().any(|&side| values[side as usize].is_none())
}

impl Test {
    fn require_suited_to(&self, kind: GameKind) -> Result<(), String> {
        let problem = match self {
            Self::Search(sought) => {
                return crate::search::Query::any_of(vec![(**sought).clone()])?
                    .require_suited_to(kind);
            }
            Self::Opening(test) if test.line_in(kind).is_none() => {
                return Err(test.why_not_in(kind));
            }
            _ if kind != GameKind::Chess => return Ok(()),
            Self::Rank(..) => "chess games have no ranks; ask for elo",
            Self::Count(CountKey::Size, _) => "chess games have no board size",
            Self::Count(CountKey::Handicap, _) => "chess games have no handicap",
            _ => return Ok(()),
        };
        Err(problem.into())
    }
}
