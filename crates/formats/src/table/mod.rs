//! One table type for CSV, Parquet and Arrow.

mod cell;
mod csv_file;
mod parquet_file;

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use arrow_array::ArrayRef;
pub use arrow_array::RecordBatch;
pub use cell::{Cell, json_rows};
pub use csv_file::{BYTE_ORDER_MARK, CsvWriter};

/// Rows under construction, column by column.
#[derive(Debug, Clone, Default)]
pub struct Columns(Vec<(String, ArrayRef)>);

impl Columns {
    /// Starts a table with a row for each item.
    pub fn of<T>(items: &[T]) -> ColumnBuilder<'_, T> {
        ColumnBuilder { items, columns: Self::default() }
    }

    #[must_use]
    pub fn with<C: Cell>(mut self, name: &str, values: impl IntoIterator<Item = C>) -> Self {
        self.0.push((name.into(), C::column(&mut values.into_iter().map(Some))));
        self
    }

    /// Adds the columns of `other`, which has the same rows.
    #[must_use]
    pub fn beside(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    pub fn into_batch(self) -> RecordBatch {
        let columns = self.0.into_iter().map(|(name, column)| (name, column, true));
        RecordBatch::try_from_iter_with_nullable(columns)
            .expect("a table has columns of one length")
    }
}

/// Builds columns as fields of some items.
pub struct ColumnBuilder<'a, T> {
    items: &'a [T],
    columns: Columns,
}

impl<'a, T> ColumnBuilder<'a, T> {
    #[must_use]
    pub fn field<C: Cell>(self, name: &str, mut field: impl FnMut(&'a T) -> C) -> Self {
        self.dynamic_field(name, &mut field)
    }

    /// The fields of one type share this code.
    fn dynamic_field<C: Cell>(self, name: &str, field: &mut dyn FnMut(&'a T) -> C) -> Self {
        Self { columns: self.columns.with(name, self.items.iter().map(field)), ..self }
    }

    pub fn done(self) -> Columns {
        self.columns
    }
}

/// Takes a table's rows, a batch at a time.
pub type Sink<'a> = &'a mut dyn FnMut(RecordBatch) -> io::Result<()>;
type Producer = dyn Fn(Sink<'_>) -> io::Result<()> + Send + Sync;

/// A named table. Its rows are made only when they are asked for, so an unwritten table is free.
#[derive(Clone)]
pub struct Table {
    pub name: &'static str,
    produce: Arc<Producer>,
}

impl Table {
    pub fn ready(name: &'static str, columns: Columns) -> Self {
        Self::lazy(name, move || columns.clone())
    }

    pub fn lazy(name: &'static str, make: impl Fn() -> Columns + Send + Sync + 'static) -> Self {
        Self::streamed(name, move |sink| sink(make().into_batch()))
    }

    /// `produce` gives at least one batch, which may be empty.
    pub fn streamed(
        name: &'static str,
        produce: impl Fn(Sink<'_>) -> io::Result<()> + Send + Sync + 'static,
    ) -> Self {
        Self { name, produce: Arc::new(produce) }
    }

    pub fn batches(&self) -> io::Result<Vec<RecordBatch>> {
        let mut batches = Vec::new();
        (self.produce)(&mut |batch| {
            batches.push(batch);
            Ok(())
        })?;
        Ok(batches)
    }

    pub fn write_csv(&self, out: impl Write) -> io::Result<()> {
        let mut writer = CsvWriter::new(out);
        (self.produce)(&mut |batch| writer.write(&batch))?;
        writer.flush()
    }

    pub fn write_parquet(&self, file: File) -> io::Result<()> {
        parquet_file::write(file, &*self.produce)
    }
}

fn is_parquet(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "parquet")
}

/// Reads columns of counts back from a table that was written as Parquet or CSV, as its name says.
pub fn read_counts<const N: usize>(
    path: &Path,
    file: File,
    names: [&str; N],
) -> io::Result<Vec<[u64; N]>> {
    if is_parquet(path) {
        parquet_file::read_counts(file, names)
    } else {
        csv_file::read_counts(file, names)
    }
}

fn invalid(message: String) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, message)
}
