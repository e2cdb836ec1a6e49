//! Dividing games by the value of a key.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use foldhash::HashMap;
use moveweave_rules::names::fold;
use moveweave_rules::{Date, Rank};

use crate::condition::key::{Key, Sides, TextKey};
use crate::{GameId, GameView, StoredGame, TagCursor};

/// What games are grouped by: `year`, `month`, or a key of `--where` that is no line.
#[derive(Debug, Clone, PartialEq)]
pub struct Grouping {
    by: GroupedBy,
    /// The key of the condition that selects a group.
    key_name: String,
}

#[derive(Debug, Clone, PartialEq)]
enum GroupedBy {
    Year,
    Month,
    Key(Key),
}

/// What the games of a group have in common.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum GroupValue {
    Number(u32),
    Date(Date),
    Rank(Rank),
    Name(&'static str),
    Text(String),
}

impl Grouping {
    /// The groups of some games of a shelf, by rising value. A game without a value is in none.
    pub(crate) fn divide<'a>(
        &self,
        games: impl Iterator<Item = StoredGame<'a>>,
    ) -> Vec<(GroupValue, Vec<GameId>)> {
        if let GroupedBy::Key(Key::Text(key)) = &self.by {
            return divide_by_text(key, games);
        }
        let mut groups = BTreeMap::<GroupValue, Vec<GameId>>::new();
        for game in games {
            if let Some(value) = self.value_of(&game) {
                groups.entry(value).or_default().push(game.id());
            }
        }
        groups.into_iter().collect()
    }

    /// A group as `--where` would write it, unless that would take in other games too.
    pub fn condition(&self, value: &GroupValue) -> Option<String> {
        let is_wider = match (&self.by, value) {
            (GroupedBy::Key(_), GroupValue::Date(date)) => date.first_day() != date.last_day(),
            (_, GroupValue::Text(text)) => text.contains(['*', '|']) || text.contains(".."),
            _ => false,
        };
        (!is_wider).then(|| format!("{}={value}", self.key_name))
    }

    fn value_of(&self, game: &impl GameView) -> Option<GroupValue> {
        let facts = game.facts();
        Some(match &self.by {
            GroupedBy::Year => GroupValue::Number(facts.date?.year().into()),
            GroupedBy::Month => GroupValue::Date(facts.date?.whole_month()?),
            GroupedBy::Key(key) => match key {
                Key::Game => GroupValue::Name(game.play().kind.game()),
                Key::Date => GroupValue::Date(facts.date?),
                Key::Rank(sides) => GroupValue::Rank(shared(facts.ranks, sides)?),
                Key::Elo(sides) => GroupValue::Number(shared(facts.elos, sides)?.into()),
                Key::Winner => GroupValue::Name(facts.winner?.name()),
                Key::Speed => GroupValue::Name(facts.speed?.name()),
                Key::Count(key) => GroupValue::Number(key.of(game)?),
                Key::Text(_) | Key::Opening { .. } | Key::Search(_) => return None,
            },
        })
    }
}

/// The value that these sides have, if they have the same.
fn shared<T: Copy + PartialEq>(values: [Option<T>; 2], sides: Sides) -> Option<T> {
    let first = values[sides[0] as usize];
    first.filter(|_| sides.iter().all(|&side| values[side as usize] == first))
}

/// Groups games by a text, whatever its case and accents. A group has its first game's spelling.
fn divide_by_text<'a>(
    key: &TextKey,
    games: impl Iterator<Item = StoredGame<'a>>,
) -> Vec<(GroupValue, Vec<GameId>)> {
    let mut groups = Vec::<(GroupValue, Vec<GameId>)>::new();
    let mut place_of_folded = BTreeMap::<String, usize>::new();
    let mut place_of_id = HashMap::default();
    let mut tag_place = TagCursor::default();
    for game in games {
        for text in key.of(&game, &mut tag_place).into_iter().flatten() {
            let spelling = text.value().trim();
            if spelling.is_empty() {
                continue;
            }
            let place = *place_of_id
                .entry(text.id())
                .or_insert_with(|| *place_of_folded.entry(fold(spelling)).or_insert(groups.len()));
            if place == groups.len() {
                groups.push((GroupValue::Text(spelling.into()), Vec::new()));
            }
            // Somebody may play both sides.
            if groups[place].1.last() != Some(&game.id()) {
                groups[place].1.push(game.id());
            }
        }
    }
    groups.sort_by_cached_key(|(value, _)| value.to_string().to_lowercase());
    groups
}

impl FromStr for Grouping {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        let name = written.trim();
        let (by, key_name) = match name.to_ascii_lowercase().as_str() {
            "year" => (GroupedBy::Year, "date"),
            "month" => (GroupedBy::Month, "date"),
            _ => match name.parse() {
                Ok(Key::Opening { .. } | Key::Search(_)) | Err(_) => {
                    return Err(format!(
                        "games cannot be grouped by '{name}'; use year, month, date, game, size, \
                         player, black, white, rank, elo, black_rank, white_rank, black_elo, \
                         white_elo, winner, handicap, moves, speed, event, file or tag.NAME"
                    ));
                }
                Ok(key) => (GroupedBy::Key(key), name),
            },
        };
        Ok(Self { by, key_name: key_name.into() })
    }
}

impl fmt::Display for GroupValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Date(date) => date.fmt(f),
            Self::Rank(rank) => rank.fmt(f),
            Self::Name(name) => name.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}
