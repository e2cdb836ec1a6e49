//! Players as small numbers.

use std::sync::Arc;

use foldhash::HashMap;

/// Numbered from 0 by first appearance.
pub type PlayerId = u32;
/// In the order of [`moveweave_rules::Color`].
pub type Pairing = [Option<PlayerId>; 2];

#[derive(Debug, Default)]
pub struct Names {
    ids: HashMap<Arc<str>, PlayerId>,
    names: Vec<Arc<str>>,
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
        self.names.push(name.clone());
        self.ids.insert(name, id);
        id
    }

    pub fn name(&self, id: PlayerId) -> &Arc<str> {
        &self.names[id as usize]
    }
}
