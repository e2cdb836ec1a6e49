//! The table from each move to its node.

use std::sync::Arc;

use moveweave_network::{Definition, NO_NODE, Node, Trace};
use moveweave_rules::{GameStore, Tactic, Tactics};
use moveweave_table::{Columns, Table};

const GAMES_A_BATCH: usize = 1000;

struct MoveRow {
    game: u32,
    /// The move's place in its game, from 0.
    index: usize,
    node: Option<Node>,
    /// The number, from 1, of the move that it links to.
    linked_move: Option<u16>,
    is_counted: bool,
    tactics: Tactics,
}

/// The table `moves`.
pub fn table(store: Arc<GameStore>, definition: Definition) -> Table {
    Table::streamed("moves", move |sink| {
        for games in store.all().chunks(GAMES_A_BATCH) {
            let batch = columns(&store, &rows(&store, &definition, games)).into_batch();
            sink(batch)?;
        }
        Ok(())
    })
}

fn rows(store: &GameStore, definition: &Definition, games: &[u32]) -> Vec<MoveRow> {
    let mut trace = Trace::default();
    let mut rows = Vec::new();
    for &game in games {
        trace.follow_stored(definition, store, game);
        // Following stops at the end of the phase, and the table has every move.
        trace.find_nodes(definition.pattern, store.play(game));
        trace.find_tactics(store.play(game));
        add_rows(&mut rows, game, &trace);
    }
    rows
}

fn add_rows(rows: &mut Vec<MoveRow>, game: u32, trace: &Trace) {
    let first = rows.len();
    for (index, (&node, &tactics)) in trace.nodes.iter().zip(&trace.tactics).enumerate() {
        let node = (node != NO_NODE).then_some(node);
        rows.push(MoveRow { game, index, node, linked_move: None, is_counted: false, tactics });
    }

    let rows_of_game = &mut rows[first..];
    for &index in &trace.counted {
        rows_of_game[usize::from(index)].is_counted = true;
    }
    for &(from, to) in &trace.links {
        rows_of_game[usize::from(from)].linked_move = Some(to + 1);
    }
}

fn columns(store: &GameStore, rows: &[MoveRow]) -> Columns {
    let mut columns = Columns::of(rows)
        .field("file", |row| store.file(row.game))
        .field("game_index", |row| store.view(row.game).game_index())
        .field("move_number", |row| row.index + 1)
        .field("color", |row| store.play(row.game).mover(row.index).name())
        .field("move", |row| store.kind().move_text(store.play(row.game).moves[row.index]))
        .field("node", |row| row.node)
        .field("linked_move", |row| row.linked_move)
        .field("counted", |row| row.is_counted);
    for &tactic in Tactic::of(store.kind()) {
        columns = columns.field(tactic.name(), |row| row.tactics.has(tactic));
    }
    columns.done()
}
