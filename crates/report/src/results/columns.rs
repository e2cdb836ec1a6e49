//! Columns that several tables share.

use moveweave_network::{Node, Pattern};
use moveweave_rules::GameStore;
use moveweave_table::{Columns, Rows};

/// A table that starts with these nodes and their patterns.
pub fn node_columns(pattern: Pattern, nodes: &[Node]) -> Rows<'_, Node> {
    Columns::of(nodes)
        .field("node", |&node| node)
        .field("pattern", |&node| pattern.catalogue().text(node))
}

/// The columns that name some games of a store.
pub fn game_columns(store: &GameStore, games: &[u32]) -> Columns {
    Columns::of(games)
        .field("file", |&game| store.file(game))
        .field("game_index", |&game| store.view(game).game_index())
        .field("black", |&game| store.players(game)[0])
        .field("white", |&game| store.players(game)[1])
        .field("date", |&game| store.view(game).facts().date.map(|date| date.to_string()))
        .done()
}
