//! Tables with one game a row. Each kind of file turns its rows into named cells of text, and
//! [`row`] turns those into a game.

pub mod arrow;
mod column;
pub mod csv;
pub mod csv_rows;
pub mod json;
mod json_items;
mod moves;
mod ogs;
mod row;

pub use column::ColumnNames;
