//! Columns of plain values, which lie in memory or in a mapped file of a corpus's index.
//!
//! A [`Column`] holds values of one fixed size. [`IntegerColumn`], [`ListColumn`] and
//! [`TextColumn`] are made of such columns. The macro `columns!` declares a struct of them that a
//! [`ColumnFileWriter`] can write and a [`ColumnFileReader`] can map.

mod column;
mod file;
mod integers;
mod lists;
mod mapped;

pub(crate) use column::Column;
pub(crate) use file::{ColumnFileReader, ColumnFileWriter, Columns, columns, versioned_hash};
pub(crate) use integers::IntegerColumn;
pub use lists::TextColumn;
pub(crate) use lists::{ListColumn, ListColumnBuilder, TextColumnBuilder};
pub(crate) use mapped::RebuildFile;
