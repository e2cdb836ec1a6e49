//! The rules and komi under which KataGo judges a game.

use moveweave_rules::GameMoves;
use moveweave_store::StoredGame;
use serde::{Deserialize, Serialize};

/// The starts of the names that records give their rules, each with KataGo's name for them.
const RULES_BY_PREFIX: [(&str, &str); 14] = [
    ("j", "japanese"),
    ("日", "japanese"),
    ("k", "japanese"),
    ("ch", "chinese"),
    ("cn", "chinese"),
    ("中", "chinese"),
    ("ing", "chinese"),
    ("goe", "chinese"),
    ("aga", "aga"),
    ("bga", "aga"),
    ("french", "aga"),
    ("nz", "new-zealand"),
    ("new", "new-zealand"),
    ("tromp", "tromp-taylor"),
];
/// The largest komi that KataGo accepts.
const MOST_KOMI: f32 = 150.0;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct GoRulesAndKomi {
    /// KataGo's name for the rules.
    pub rules: String,
    /// The komi, in whole or half points.
    pub komi: f32,
}

impl GoRulesAndKomi {
    /// Returns the rules and komi of a record. Where it gives only one of them, that decides the
    /// other: 7.5 goes with Chinese rules, and 6.5 with Japanese rules.
    pub fn of(game: StoredGame<'_>) -> Self {
        let written = game.tags().find(|(name, _)| *name == "RU").map(|(_, rules)| rules);
        Self::complete(written.unwrap_or_default(), game.facts().komi, game.start())
    }

    /// Returns the rules and komi for a start position that belongs to no record.
    pub fn usual(start: GameMoves<'_>) -> Self {
        Self::complete("", None, start)
    }

    fn complete(written: &str, komi: Option<f32>, start: GameMoves<'_>) -> Self {
        let written = written.trim().to_lowercase();
        let named = RULES_BY_PREFIX.iter().find(|(prefix, _)| written.starts_with(prefix));
        let by_komi = if komi == Some(7.5) { "chinese" } else { "japanese" };
        let rules = named.map_or(by_komi, |(_, rules)| rules);
        let usual_komi = match rules {
            _ if start.has_setup() => 0.5,
            "japanese" => 6.5,
            _ => 7.5,
        };
        let komi = komi.unwrap_or(usual_komi).clamp(-MOST_KOMI, MOST_KOMI);
        Self { rules: rules.into(), komi: (2.0 * komi).round() / 2.0 }
    }
}
