//! Players as small numbers, and what their names say of two records being one game.

use std::sync::Arc;

use foldhash::HashMap;
use moveweave_rules::names::stem;
use moveweave_rules::{Date, Kind};

/// Numbered from 0 by first appearance.
pub type PlayerId = u32;
/// In the order of [`moveweave_rules::Color`].
pub type Pairing = [Option<PlayerId>; 2];

/// Who played a game, and when.
#[derive(Debug, Clone, Copy)]
pub struct Occasion {
    pub players: Pairing,
    pub date: Option<Date>,
}

impl Occasion {
    pub fn may_share_its_day(self, other: Self) -> bool {
        self.date.zip(other.date).is_none_or(|(one, other)| one.overlaps(other))
    }
}

#[derive(Debug, Default)]
pub struct Names {
    ids: HashMap<Arc<str>, PlayerId>,
    names: Vec<Arc<str>>,
    stems: Vec<Box<str>>,
}

impl Names {
    pub fn pairing(&mut self, players: [Option<&str>; 2]) -> Pairing {
        players.map(|name| name.map(|name| self.id_of(name)))
    }

    fn id_of(&mut self, name: &str) -> PlayerId {
        if let Some(&id) = self.ids.get(name) {
            return id;
        }
        let id = self.names.len() as PlayerId;
        let name: Arc<str> = name.into();
        self.stems.push(stem(&name).collect());
        self.names.push(name.clone());
        self.ids.insert(name, id);
        id
    }

    pub fn name(&self, id: PlayerId) -> &Arc<str> {
        &self.names[id as usize]
    }

    /// Empty for a player without a name.
    pub fn stems(&self, pairing: Pairing) -> [&str; 2] {
        pairing.map(|id| id.map_or("", |id| &self.stems[id as usize]))
    }

    /// Whether two repeats are copies. Different chess players do play the same forced draw, and so
    /// does one player against different opponents.
    pub fn are_copies(&self, kind: Kind, one: Occasion, other: Occasion) -> bool {
        let ours = self.stems(one.players);
        let theirs = self.stems(other.players);
        let has_both_stems = ours == theirs || ours == [theirs[1], theirs[0]];
        let has_one_stem = ours.iter().any(|stem| !stem.is_empty() && theirs.contains(stem));
        kind != Kind::Chess || has_both_stems || has_one_stem && one.may_share_its_day(other)
    }
}
