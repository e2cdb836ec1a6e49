//! The file of `--aliases`: a CSV with the columns `name` and `same_as`.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use moveweave_rules::names::Aliases;

use crate::charset::Decoder;
use crate::parse::line_break;
use crate::parse::table::csv_rows::{Row, Rows, SEPARATORS, without_formula_guard};
use crate::{ReadError, header, sources};

const COLUMNS: [&str; 2] = ["name", "same_as"];
const QUOTE_COMMAS: &str = "put each name that has a comma in double quotes";

pub fn read_aliases(path: &Path) -> Result<Aliases, ReadError> {
    let mut file = File::open(path).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => ReadError::Missing { path: path.display().to_string() },
        _ => ReadError::at(path)(error),
    })?;
    let (mut stream, charset) = sources::text(&mut file, None);
    let mut text = Vec::new();
    stream.read_to_end(&mut text).map_err(ReadError::at(path))?;

    let pairs = pairs(&text, &Decoder::new(&text, charset)).map_err(|(offset, problem)| {
        let line = memchr::memchr_iter(line_break(&text), &text[..offset]).count() + 1;
        ReadError::Aliases { path: path.display().to_string(), line, problem }
    })?;
    Ok(Aliases::of_pairs(&pairs))
}

/// A problem comes with its offset.
fn pairs(text: &[u8], decoder: &Decoder<'_>) -> Result<Vec<[String; 2]>, (usize, String)> {
    let table = SEPARATORS.into_iter().find_map(|separator| {
        let mut rows = Rows { text, at: 0, separator };
        // Only a title may stand above it, as a pair there would be lost.
        let header = Header::of(&rows.find(|row| filled_cells(row) > 1)?)?;
        Some((header, rows))
    });
    let Some((header, rows)) = table else {
        return Err((0, format!("aliases need the header '{}' above them", COLUMNS.join(","))));
    };

    // Joined files repeat their header.
    let rows = rows.filter(|row| Header::of(row).is_none());
    rows.map(|row| header.pair(&row, decoder).map_err(|problem| (row.offset, problem))).collect()
}

fn filled_cells(row: &Row<'_>) -> usize {
    row.cells.iter().flatten().filter(|cell| !cell.is_empty()).count()
}

struct Header {
    /// Of each of [`COLUMNS`].
    places: [usize; 2],
    width: usize,
}

impl Header {
    fn of(row: &Row<'_>) -> Option<Self> {
        let cells = row.cells.as_ref().ok()?;
        let place = |column: &str| {
            let is_it = |cell: &[u8]| {
                String::from_utf8_lossy(cell)
                    .trim()
                    .replace([' ', '-'], "_")
                    .eq_ignore_ascii_case(column)
            };
            cells.iter().position(|cell| is_it(cell))
        };
        let width = cells.iter().rposition(|cell| !cell.is_empty())? + 1;
        Some(Self { places: [place(COLUMNS[0])?, place(COLUMNS[1])?], width })
    }

    fn pair(&self, row: &Row<'_>, decoder: &Decoder<'_>) -> Result<[String; 2], String> {
        let cells =
            row.cells.as_ref().map_err(|_| "a quote is not closed at the end of its cell")?;
        if cells.iter().skip(self.width).any(|cell| !cell.is_empty()) {
            let found = cells.len();
            let width = self.width;
            return Err(format!(
                "the header has {width} cells, and this row has {found}; {QUOTE_COMMAS}"
            ));
        }
        let name = |column: usize| {
            let cell = cells.get(self.places[column]);
            cell.and_then(|cell| header::text(&decoder.decode(without_formula_guard(cell))))
                .ok_or_else(|| {
                    format!("the row has no {}; fill it in, or delete the row", COLUMNS[column])
                })
        };
        Ok([name(0)?, name(1)?])
    }
}
