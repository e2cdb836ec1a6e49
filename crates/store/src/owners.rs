//! Assigns each game to one player, so that statistics can treat a player's games as one cluster.

use foldhash::HashMap;
use moveweave_rules::Color;

use crate::{StoredGame, StoredPlayerId};

/// Assigns each game to its owner: whichever of its two players has more games.
#[derive(Debug)]
pub struct BusierPlayerOfGame(HashMap<StoredPlayerId, PlayerGameCount>);

#[derive(Debug)]
struct PlayerGameCount {
    /// The player's index by first appearance, which breaks ties. The id of the name must not,
    /// since that depends on the other games in the store.
    number: usize,
    games: u32,
}

impl BusierPlayerOfGame {
    /// Numbers the players of `all`, and counts their games in `counted`, a subset of `all`.
    pub fn new<'a>(
        all: impl Iterator<Item = StoredGame<'a>>,
        counted: impl Iterator<Item = StoredGame<'a>>,
    ) -> Self {
        let mut players = HashMap::default();
        for name in all.flat_map(StoredGame::player_ids).flatten() {
            let number = players.len();
            players.entry(name).or_insert(PlayerGameCount { number, games: 0 });
        }
        for name in counted.flat_map(StoredGame::player_ids).flatten() {
            players.entry(name).and_modify(|player| player.games += 1);
        }
        Self(players)
    }

    /// Returns the number of the game's owner, unless the game names no player.
    pub fn of(&self, game: StoredGame<'_>) -> Option<usize> {
        self.with_side(game).map(|(number, _)| number)
    }

    /// Returns the number of the game's owner, and the owner's colour in that game.
    pub fn with_side(&self, game: StoredGame<'_>) -> Option<(usize, Color)> {
        let sides = game.player_ids().into_iter().zip(Color::ALL);
        let both = sides.filter_map(|(name, &side)| Some((&self.0[&name?], side)));
        let (owner, side) = both.max_by_key(|(player, _)| (player.games, player.number))?;
        Some((owner.number, side))
    }
}
