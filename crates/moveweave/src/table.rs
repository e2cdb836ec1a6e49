//! The tables of a result, and their file formats.

use std::io::Write;

use moveweave_rules::named_enum;

use crate::Error;

named_enum! {
    /// The format of a result folder's tables.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum TableFormat {
        /// UTF-8 text with a header row.
        #[default]
        Csv = "csv",
        /// Parquet with zstd compression.
        Parquet = "parquet",
        /// CSV with a byte-order mark, which tells Excel that the text is UTF-8.
        Excel = "excel",
    }
}

impl TableFormat {
    pub(crate) fn file_name(self, table: &str) -> String {
        format!("{table}.{}", self.extension())
    }

    pub(crate) fn extension(self) -> &'static str {
        if self == Self::Parquet { "parquet" } else { "csv" }
    }

    /// Returns the bytes that precede the header of each CSV file in a result folder.
    pub(crate) fn csv_start(self) -> &'static [u8] {
        if self == Self::Excel { moveweave_formats::table::BYTE_ORDER_MARK } else { b"" }
    }
}

/// A table in a command's result, whose rows are computed on demand.
#[derive(Clone)]
pub struct Table(pub(crate) moveweave_formats::table::Table);

impl Table {
    /// Returns the name of the table's file, without the extension.
    pub fn name(&self) -> &str {
        self.0.name
    }

    /// Writes the table as CSV.
    pub fn write_csv(&self, out: impl Write) -> Result<(), Error> {
        Ok(self.0.write_csv(out)?)
    }

    /// Returns the rows as any type that serde can read from the columns' names and values.
    ///
    /// ```
    /// #[derive(serde::Deserialize)]
    /// struct Width {
    ///     depth: u32,
    ///     vertices: u64,
    /// }
    ///
    /// let games = moveweave::Input::chess_games(&[["e4", "c5"], ["e4", "e5"]])?;
    /// let tree = moveweave::tree(&games, &Default::default())?;
    /// let widths: Vec<Width> = tree.table("depths").unwrap().rows()?;
    /// assert_eq!((widths[1].depth, widths[1].vertices), (2, 2));
    /// # Ok::<(), moveweave::Error>(())
    /// ```
    pub fn rows<Row: serde::de::DeserializeOwned>(&self) -> Result<Vec<Row>, Error> {
        let read = |row| {
            serde_json::from_value(serde_json::Value::Object(row)).map_err(|error| {
                Error::usage(format!("a row of '{}' does not fit the type: {error}", self.name()))
            })
        };
        self.0.batches()?.iter().flat_map(moveweave_formats::table::json_rows).map(read).collect()
    }
}

impl std::fmt::Debug for Table {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Table").field(&self.name()).finish()
    }
}
