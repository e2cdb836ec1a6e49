//! The table that maps each move of each game to its node in the network.

use moveweave_formats::table::{Table, TableColumns};
use moveweave_network::{GameNodesAndLinks, NO_NODE, NetworkDefinition, Node};
use moveweave_rules::{MoveTactic, MoveTacticSet};
use moveweave_store::{GameId, Selection};

const GAMES_A_BATCH: usize = 1000;

struct PerMoveRow {
    game: GameId,
    /// The index of the move in its game, from 0.
    index: usize,
    node: Option<Node>,
    /// The number, from 1, of the later move that this move links to.
    linked_move: Option<u16>,
    is_counted: bool,
    tactics: MoveTacticSet,
}

/// Returns the table `moves`, which has a row for every move of the selected games.
pub fn table(selection: Selection, definition: NetworkDefinition) -> Table {
    Table::streamed("moves", move |sink| {
        for games in selection.ids().chunks(GAMES_A_BATCH) {
            let rows = rows(&selection, &definition, games);
            sink(columns(&selection, &rows).into_batch())?;
        }
        Ok(())
    })
}

fn rows(
    selection: &Selection,
    definition: &NetworkDefinition,
    games: &[GameId],
) -> Vec<PerMoveRow> {
    let mut trace = GameNodesAndLinks::default();
    let mut rows = Vec::new();
    for &game in games {
        trace.trace_stored(definition, selection, game);
        // `trace_stored` stops at the end of the phase, but the table needs every move.
        trace.find_nodes(definition.pattern, selection.play(game));
        trace.find_tactics(selection.play(game));
        add_rows(&mut rows, game, &trace);
    }
    rows
}

fn add_rows(rows: &mut Vec<PerMoveRow>, game: GameId, trace: &GameNodesAndLinks) {
    let first = rows.len();
    for (index, (&node, &tactics)) in trace.nodes.iter().zip(&trace.tactics).enumerate() {
        let node = (node != NO_NODE).then_some(node);
        rows.push(PerMoveRow { game, index, node, linked_move: None, is_counted: false, tactics });
    }

    let rows_of_game = &mut rows[first..];
    for &index in &trace.counted {
        rows_of_game[usize::from(index)].is_counted = true;
    }
    for &(from, to) in &trace.links {
        rows_of_game[usize::from(from)].linked_move = Some(to + 1);
    }
}

fn columns(selection: &Selection, rows: &[PerMoveRow]) -> TableColumns {
    let mut columns = TableColumns::of(rows)
        .field("file", |row| selection.game(row.game).file_name())
        .field("game_index", |row| selection.game(row.game).game_index())
        .field("move_number", |row| row.index + 1)
        .field("color", |row| selection.play(row.game).mover(row.index).name())
        .field("move", |row| selection.kind().move_text(selection.play(row.game).moves[row.index]))
        .field("node", |row| row.node)
        .field("linked_move", |row| row.linked_move)
        .field("counted", |row| row.is_counted);
    for &tactic in MoveTactic::of(selection.kind()) {
        columns = columns.field(tactic.name(), |row| row.tactics.has(tactic));
    }
    columns.done()
}
