//! Aliases, with which the user declares that several names belong to one player.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::fold;
use crate::Game;

/// A map from each folded name of a player who has several to the name that is shown for them.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct PlayerAliases {
    by_key: HashMap<String, Arc<str>>,
}

impl PlayerAliases {
    /// Builds aliases from pairs of a name and the name that it stands for. All connected names are
    /// one player, who is shown under the first of those names that stands for no other.
    pub fn of_pairs(pairs: &[[String; 2]]) -> Self {
        let mut neighbours = BTreeMap::<String, Vec<String>>::new();
        let mut renamed = HashSet::default();
        for pair in pairs {
            let [name, same_as] = pair.each_ref().map(|name| fold(name));
            neighbours.entry(name.clone()).or_default().push(same_as.clone());
            neighbours.entry(same_as.clone()).or_default().push(name.clone());
            if name != same_as {
                renamed.insert(name);
            }
        }

        // Names that stand for no other are tried first. A cycle of pairs has no such name.
        let mut candidates: Vec<_> = pairs.iter().map(|[_, same_as]| same_as).collect();
        candidates.sort_by_cached_key(|name| renamed.contains(&fold(name)));

        let mut by_key = HashMap::default();
        for candidate in candidates {
            let player: Arc<str> = candidate.as_str().into();
            let mut unvisited = vec![fold(candidate)];
            while let Some(name) = unvisited.pop() {
                if let Some(others) = neighbours.remove(&name) {
                    unvisited.extend(others);
                    by_key.insert(name, player.clone());
                }
            }
        }
        Self { by_key }
    }

    /// Returns the name under which a player is shown. `A|B` names two players.
    pub fn player(&self, name: &str) -> String {
        let called = |name| self.find(str::trim(name)).map(|player| &**player);
        let each = || name.split('|').map(|part| called(part).unwrap_or(part));
        called(name).map_or_else(|| each().collect::<Vec<_>>().join("|"), String::from)
    }

    /// Returns the aliases that stand for another name and are not in `names`, folded and sorted.
    pub fn missing_from<'a>(&self, names: impl Iterator<Item = &'a str>) -> Vec<&str> {
        let present: HashSet<_> = names.map(fold).collect();
        let others = self.by_key.iter().filter(|(name, player)| **name != fold(player));
        let mut missing: Vec<_> =
            others.map(|(name, _)| name.as_str()).filter(|&name| !present.contains(name)).collect();
        missing.sort_unstable();
        missing
    }

    /// Sets a game's `known_as` names, replacing any that other aliases set.
    ///
    /// A name with decomposed accents is known by its composed form (NFC), even without an alias.
    #[inline]
    pub fn apply(&self, game: &mut Game) {
        let is_plain = |name: &Option<String>| name.as_ref().is_none_or(|name| name.is_ascii());
        if self.by_key.is_empty() && is_plain(&game.black) && is_plain(&game.white) {
            game.known_as = [None, None];
            return;
        }
        game.known_as = game.written_names().map(|name| {
            let name = name?;
            match self.find(name) {
                Some(player) => (**player != *name).then(|| player.clone()),
                None if is_nfc(name) => None,
                None => Some(name.nfc().collect::<String>().into()),
            }
        });
    }

    /// Returns the name under which a player is shown, if the aliases have `name`.
    pub fn find(&self, name: &str) -> Option<&Arc<str>> {
        self.by_key.get(&fold(name))
    }
}

#[test]
fn an_accent_may_be_stored_apart_from_its_letter() {
    let aliases = PlayerAliases::of_pairs(&[["Mu\u{308}ller".into(), "Miller".into()]]);
    assert_eq!(aliases.player("MÜLLER"), "Miller");
}

#[test]
fn chains_and_circles_are_one_player() {
    let pairs = [["a", "b"], ["b", "C"], ["a", "d"], ["x", "y"], ["y", "x"], ["bob", "Bob"]];
    let aliases = PlayerAliases::of_pairs(&pairs.map(|pair| pair.map(String::from)));
    let players = ["A", "b", "c", "d", "x", "y", "BOB", "other"].map(|name| aliases.player(name));
    assert_eq!(players, ["C", "C", "C", "C", "y", "y", "Bob", "other"]);
}
