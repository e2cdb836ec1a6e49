//! Games of one player are alike. To treat them as one, each game has to belong to one player.

use foldhash::HashMap;
use moveweave_rules::Color;

use crate::{StoredGame, TextId};

/// Gives each game to the one of its players who has more games.
#[derive(Debug)]
pub struct GameOwners(HashMap<TextId, Player>);

#[derive(Debug)]
struct Player {
    /// By first appearance. It breaks ties, which a `TextId` must not do: a shelf may hold other
    /// games too.
    number: usize,
    games: u32,
}

impl GameOwners {
    /// Numbers the players of `all`, and counts their games among `counted`, a part of those.
    pub fn new<'a>(
        all: impl Iterator<Item = StoredGame<'a>>,
        counted: impl Iterator<Item = StoredGame<'a>>,
    ) -> Self {
        let mut players = HashMap::default();
        for name in all.flat_map(StoredGame::player_ids).flatten() {
            let number = players.len();
            players.entry(name).or_insert(Player { number, games: 0 });
        }
        for name in counted.flat_map(StoredGame::player_ids).flatten() {
            players.entry(name).and_modify(|player| player.games += 1);
        }
        Self(players)
    }

    /// The number of the game's owner, unless it names no player.
    pub fn of(&self, game: StoredGame<'_>) -> Option<usize> {
        self.with_side(game).map(|(number, _)| number)
    }

    /// The same, and the colour that they have in it.
    pub fn with_side(&self, game: StoredGame<'_>) -> Option<(usize, Color)> {
        let sides = game.player_ids().into_iter().zip(Color::ALL);
        let both = sides.filter_map(|(name, &side)| Some((&self.0[&name?], side)));
        let (owner, side) = both.max_by_key(|(player, _)| (player.games, player.number))?;
        Some((owner.number, side))
    }
}
