//! The file of `--aliases`: a CSV with the columns `name` and `same_as`.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use moveweave_rules::names::PlayerAliases;

use crate::charset::TextDecoder;
use crate::parse::line_break;
use crate::parse::table::csv_rows::{CsvRow, CsvRows, SEPARATORS, without_formula_guard};
use crate::{ReadError, header, sources};

const COLUMNS: [&str; 2] = ["name", "same_as"];
const QUOTE_COMMAS: &str = "put each name that has a comma in double quotes";

pub fn read_aliases(path: &Path) -> Result<PlayerAliases, ReadError> {
    let mut file = File::open(path).map_err(ReadError::opening(path))?;
    let (mut stream, charset) = sources::text(&mut file, None);
    let mut text = Vec::new();
    stream.read_to_end(&mut text).map_err(ReadError::at(path))?;

    let pairs = pairs(&text, &TextDecoder::new(&text, charset)).map_err(|(offset, problem)| {
        let line = memchr::memchr_iter(line_break(&text), &text[..offset]).count() + 1;
        ReadError::Aliases { path: path.display().to_string(), line, problem }
    })?;
    Ok(PlayerAliases::of_pairs(&pairs))
}

/// Parses the pairs of names. An error comes with the byte offset of its row.
fn pairs(text: &[u8], decoder: &TextDecoder<'_>) -> Result<Vec<[String; 2]>, (usize, String)> {
    let table = SEPARATORS.into_iter().find_map(|separator| {
        let mut rows = CsvRows { text, at: 0, separator };
        // Only a one-cell title may stand above the header, as a pair of names there would be lost.
        let header = AliasFileHeader::of(&rows.find(|row| filled_cells(row) > 1)?)?;
        Some((header, rows))
    });
    let Some((header, rows)) = table else {
        return Err((
            0,
            format!("the aliases need the header '{}' on the first line", COLUMNS.join(",")),
        ));
    };

    // Files that were concatenated repeat their header.
    let rows = rows.filter(|row| AliasFileHeader::of(row).is_none());
    rows.map(|row| header.pair(&row, decoder).map_err(|problem| (row.offset, problem))).collect()
}

fn filled_cells(row: &CsvRow<'_>) -> usize {
    row.cells.iter().flatten().filter(|cell| !cell.is_empty()).count()
}

struct AliasFileHeader {
    /// The index in the row of each of [`COLUMNS`].
    places: [usize; 2],
    width: usize,
}

impl AliasFileHeader {
    fn of(row: &CsvRow<'_>) -> Option<Self> {
        let cells = row.cells.as_ref().ok()?;
        let name = |cell: &[u8]| String::from_utf8_lossy(cell).trim().replace([' ', '-'], "_");
        let place = |column| cells.iter().position(|cell| name(cell).eq_ignore_ascii_case(column));
        let width = cells.iter().rposition(|cell| !cell.is_empty())? + 1;
        Some(Self { places: [place(COLUMNS[0])?, place(COLUMNS[1])?], width })
    }

    fn pair(&self, row: &CsvRow<'_>, decoder: &TextDecoder<'_>) -> Result<[String; 2], String> {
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
            let missing =
                || format!("the row has no {}; fill it in, or delete the row", COLUMNS[column]);
            let cell = cells.get(self.places[column]).ok_or_else(missing)?;
            header::text(&decoder.decode(without_formula_guard(cell))).ok_or_else(missing)
        };
        Ok([name(0)?, name(1)?])
    }
}
