//! The table from each move to its node.

use std::sync::Arc;

use moveweave_network::{Definition, NO_NODE, Node, Trace};
use moveweave_rules::{GameStore, Tactic, Tactics};
use moveweave_table::{Columns, Table};

struct Row {
    game: u32,
    index: usize,
    node: Option<Node>,
    linked: Option<u16>,
    is_counted: bool,
    tactics: Tactics,
}

pub fn table(store: Arc<GameStore>, definition: Definition) -> Table {
    Table::streamed("moves", move |sink| {
        store
            .all()
            .chunks(1000)
            .try_for_each(|games| sink(columns(&store, &definition, games).into_batch()))
    })
}

fn columns(store: &GameStore, definition: &Definition, games: &[u32]) -> Columns {
    let (mut trace, mut rows) = (Trace::default(), Vec::new());
    for &game in games {
        let first = rows.len();
        trace.follow_stored(definition, store, game);
        trace.find_nodes(definition.pattern, store.play(game));
        trace.find_tactics(store.play(game));
        let moves = trace.nodes.iter().zip(&trace.tactics).enumerate();
        rows.extend(moves.map(|(index, (&node, &tactics))| Row {
            game,
            index,
            node: (node != NO_NODE).then_some(node),
            linked: None,
            is_counted: false,
            tactics,
        }));
        trace.counted.iter().for_each(|&index| rows[first + usize::from(index)].is_counted = true);
        trace
            .links
            .iter()
            .for_each(|&(from, to)| rows[first + usize::from(from)].linked = Some(to + 1));
    }
    let columns = Columns::of(&rows)
        .field("file", |row| store.file(row.game))
        .field("game_index", |row| store.game(row.game).game_index)
        .field("move_number", |row| row.index + 1)
        .field("color", |row| store.play(row.game).mover(row.index).name())
        .field("move", |row| store.kind().move_text(store.play(row.game).moves[row.index]))
        .field("node", |row| row.node)
        .field("linked_move", |row| row.linked)
        .field("counted", |row| row.is_counted);
    Tactic::of(store.kind())
        .iter()
        .fold(columns, |columns, &tactic| {
            columns.field(tactic.name(), |row| row.tactics.has(tactic))
        })
        .done()
}
