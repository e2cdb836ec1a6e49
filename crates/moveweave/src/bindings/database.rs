//! What Python's `Database` and `Game` need.

use moveweave_formats::Record;
use moveweave_rules::GameKind;

use crate::error::require;
use crate::{Database, Error, Game};

/// `size` is that of a Go board; without it the moves are chess.
pub fn of_moves(size: Option<u8>, games: &[Vec<String>]) -> Result<Database, Error> {
    let kind = size.map_or(Ok(GameKind::Chess), crate::database_input::go_board)?;
    Database::of_moves(kind, games)
}

/// The games at these places, which must rise: a database is always in input order.
pub fn pick(database: &Database, indices: &[usize]) -> Result<Database, Error> {
    require(indices.is_sorted_by(|a, b| a < b), "a database keeps its games in input order")?;
    require(indices.last().is_none_or(|&last| last < database.len()), "there is no such game")?;
    Ok(database.pick(indices))
}

/// Copies a game out of its database.
pub fn game_record(game: &Game) -> Record {
    game.record()
}
