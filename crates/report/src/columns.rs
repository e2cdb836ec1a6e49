//! Columns that several tables share.

use moveweave_formats::table::{ColumnBuilder, Columns};
use moveweave_network::{Node, Pattern};
use moveweave_numerics::Estimate;
use moveweave_openings::Lines;
use moveweave_rules::{GameKind, Move};
use moveweave_store::search::chess::opening_of;
use moveweave_store::{GameId, Selection};

/// A table that starts with these nodes and their patterns.
pub fn node_columns(pattern: Pattern, nodes: &[Node]) -> ColumnBuilder<'_, Node> {
    Columns::of(nodes)
        .field("node", |&node| node)
        .field("pattern", |&node| pattern.catalogue().text(node))
}

/// The columns that name some games of a store.
pub fn game_columns(selection: &Selection, games: &[GameId]) -> Columns {
    Columns::of(games)
        .field("file", |&game| selection.game(game).file_name())
        .field("game_index", |&game| selection.game(game).game_index())
        .field("black", |&game| selection.game(game).players()[0])
        .field("white", |&game| selection.game(game).players()[1])
        .field("date", |&game| selection.game(game).facts().date.map(|date| date.to_string()))
        .done()
}

/// The names of the openings that some lines of chess have reached. Go has no such columns.
pub fn name_columns<'a>(kind: GameKind, lines: impl Iterator<Item = &'a [Move]>) -> Columns {
    if kind != GameKind::Chess {
        return Columns::default();
    }
    let openings: Vec<_> = lines.map(|moves| opening_of(kind, moves)).collect();
    Columns::of(&openings)
        .field("eco", |opening| opening.map(|opening| opening.eco))
        .field("opening_name", |opening| opening.map(|opening| opening.name))
        .done()
}

/// Where in their games some moves of corner lines are: each a line, and an index in it. Whole
/// games have no such columns.
pub fn corner_columns(lines: &Lines, moves: impl Iterator<Item = (u32, usize)>) -> Columns {
    if lines.plan().corner.is_none() {
        return Columns::default();
    }
    Columns::of(&moves.collect::<Vec<_>>())
        .field("corner", |&(line, _)| lines.corner(line).map(|corner| corner.name()))
        .field("ply", |&(line, index)| lines.ply_in_game(line, index))
        .done()
}

/// The names of the columns of a figure, and of the ends of its interval.
pub type EstimateColumns = [&'static str; 3];

pub fn with_estimate<'a, T>(
    rows: ColumnBuilder<'a, T>,
    [value, low, high]: EstimateColumns,
    estimate: impl Fn(&T) -> Option<Estimate>,
) -> ColumnBuilder<'a, T> {
    rows.field(value, |row| estimate(row).map(|estimate| estimate.value))
        .field(low, |row| estimate(row).map(|estimate| estimate.low))
        .field(high, |row| estimate(row).map(|estimate| estimate.high))
}
