//! Telling an earlier export, which may be replaced, from a user's own games.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use moveweave_table::BYTE_ORDER_MARK;

use super::{GameFormat, GamesOptions, games};
use crate::Input;
use crate::output::{FileKind, head};

/// Other programs write the standard's export format too. This extra empty line tells ours.
pub const PGN_ENDING: &[u8] = b"\n";

impl GameFormat {
    pub(crate) fn file_kind(self) -> FileKind {
        let is_one = match self {
            Self::Jsonl => is_json_lines,
            Self::Csv | Self::Excel => is_csv,
            Self::Sgf => |path: &Path| is_its_own_export(path, Self::Sgf),
            Self::Pgn => |path: &Path| is_its_own_export(path, Self::Pgn),
        };
        FileKind { name: "export in this format", is_one }
    }
}

/// A field that somebody has added makes it their table.
fn is_json_lines(path: &Path) -> bool {
    let start = head(path, 1 << 20);
    let first = start.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let fields = super::flat_columns(&[]).into_batch().schema();
    serde_json::from_slice::<serde_json::Map<_, _>>(first)
        .is_ok_and(|game| game.keys().eq(fields.fields().iter().map(|field| field.name())))
}

fn is_csv(path: &Path) -> bool {
    let mut header = Vec::new();
    _ = moveweave_table::Table::ready("games", super::flat_columns(&[])).write_csv(&mut header);
    let start = head(path, BYTE_ORDER_MARK.len() + header.len());
    start.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&start).starts_with(&header)
}

/// Records have no place for a mark of ours. But only an export is what exporting it gives.
fn is_its_own_export(path: &Path, format: GameFormat) -> bool {
    let Ok(file) = File::open(path) else { return false };
    let mut file = SameAs(BufReader::new(file));
    let exported = games(&Input::new([path]), &GamesOptions::default().format(format), &mut file);
    exported.is_ok() && file.0.fill_buf().is_ok_and(<[u8]>::is_empty)
}

/// Fails as soon as what is written differs from the file.
struct SameAs(BufReader<File>);

impl Write for SameAs {
    fn write(&mut self, written: &[u8]) -> io::Result<usize> {
        let mut stored = vec![0; written.len()];
        self.0.read_exact(&mut stored)?;
        if stored == written { Ok(written.len()) } else { Err(io::ErrorKind::InvalidData.into()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
