//! Many games of one kind in memory, at about two bytes a move.

use std::sync::Arc;

use foldhash::HashMap;

use crate::{Color, Facts, Game, Kind, Move, Play};

/// A text that a [`GameStore`] holds once, however many games use it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NameId(std::num::NonZeroU32);

/// A game's headers, and where its moves lie.
#[derive(Debug, Clone, Copy)]
pub struct StoredGame {
    pub file: NameId,
    pub game_index: u64,
    /// In the order of [`Color`].
    pub players: [Option<NameId>; 2],
    pub event: Option<NameId>,
    pub facts: Facts,
    first_player: Color,
    start: usize,
    setup_lengths: [u16; 2],
    length: u16,
}

#[derive(Debug, Clone)]
pub struct GameStore {
    kind: Kind,
    games: Vec<StoredGame>,
    /// Each game's black setup, white setup and moves.
    moves: Vec<Move>,
    names: Vec<Arc<str>>,
    name_ids: HashMap<Arc<str>, NameId>,
}

impl GameStore {
    pub fn new(kind: Kind) -> Self {
        Self {
            kind,
            games: Vec::new(),
            moves: Vec::new(),
            names: Vec::new(),
            name_ids: HashMap::default(),
        }
    }

    pub fn push(&mut self, file: &str, game_index: u64, game: &Game) {
        assert_eq!(game.kind, self.kind, "a store holds one kind of game");
        let stored = StoredGame {
            file: self.intern(file),
            game_index,
            players: game.players().map(|name| name.map(|name| self.intern(name))),
            event: game.event.as_deref().map(|event| self.intern(event)),
            facts: game.facts,
            first_player: game.first_player,
            start: self.moves.len(),
            setup_lengths: [game.setup_black.len() as u16, game.setup_white.len() as u16],
            length: u16::try_from(game.moves.len()).expect("readers refuse longer games"),
        };
        self.games.push(stored);
        for part in [&game.setup_black, &game.setup_white, &game.moves] {
            self.moves.extend_from_slice(part);
        }
    }

    fn intern(&mut self, name: &str) -> NameId {
        if let Some(&id) = self.name_ids.get(name) {
            return id;
        }
        let id = NameId(std::num::NonZeroU32::MIN.saturating_add(self.names.len() as u32));
        let name: Arc<str> = name.into();
        self.names.push(name.clone());
        self.name_ids.insert(name, id);
        id
    }

    pub fn kind(&self) -> Kind {
        self.kind
    }

    pub fn len(&self) -> usize {
        self.games.len()
    }

    pub fn is_empty(&self) -> bool {
        self.games.is_empty()
    }

    /// The number of every game.
    pub fn all(&self) -> Vec<u32> {
        (0..self.len() as u32).collect()
    }

    pub fn games(&self) -> &[StoredGame] {
        &self.games
    }

    pub fn game(&self, game: u32) -> &StoredGame {
        &self.games[game as usize]
    }

    pub fn name(&self, id: NameId) -> &str {
        &self.names[id.0.get() as usize - 1]
    }

    pub fn file(&self, game: u32) -> &str {
        self.name(self.game(game).file)
    }

    pub fn players(&self, game: u32) -> [Option<&str>; 2] {
        self.game(game).players.map(|id| id.map(|id| self.name(id)))
    }

    pub fn play(&self, game: u32) -> Play<'_> {
        let stored = self.game(game);
        let (setup_black, rest) =
            self.moves[stored.start..].split_at(stored.setup_lengths[0].into());
        let (setup_white, rest) = rest.split_at(stored.setup_lengths[1].into());
        let moves = &rest[..stored.length.into()];
        Play { kind: self.kind, first_player: stored.first_player, setup_black, setup_white, moves }
    }
}
