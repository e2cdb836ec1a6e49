//! Gives each player's name a small number.

use std::sync::Arc;

use foldhash::HashMap;

/// The number of a player, counted from 0 in order of first appearance.
pub type PlayerId = u32;
/// The ids of a game's two players, Black first.
pub type PlayersByColor = [Option<PlayerId>; 2];

#[derive(Debug, Default)]
pub struct PlayerNameInterner {
    ids: HashMap<Arc<str>, PlayerId>,
    names: Vec<Arc<str>>,
}

impl PlayerNameInterner {
    pub fn ids_of(&mut self, players: [Option<&str>; 2]) -> PlayersByColor {
        players.map(|name| name.map(|name| self.id_of(name)))
    }

    fn id_of(&mut self, name: &str) -> PlayerId {
        if let Some(&id) = self.ids.get(name) {
            return id;
        }
        let id = self.names.len() as PlayerId;
        let name: Arc<str> = name.into();
        self.names.push(name.clone());
        self.ids.insert(name, id);
        id
    }

    pub fn name(&self, id: PlayerId) -> &Arc<str> {
        &self.names[id as usize]
    }
}
