//! Telling a file that we wrote earlier, which may be replaced, from a user's own.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use moveweave_openings::polyglot;
use moveweave_report::results::games::flat_columns;
use moveweave_report::results::{book, graphml};
use moveweave_table::BYTE_ORDER_MARK;

use super::{FileKind, head};
use crate::{GameFormat, GamesOptions, Input, games};

impl FileKind {
    pub const GRAPH: Self = Self { name: "graph", is_one: is_graph };
    pub const BOOK: Self = Self { name: "book", is_one: is_book };
    pub const SIMULATED_GAMES: Self =
        Self { name: "file of simulated games", is_one: is_simulated };
}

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
    let fields = flat_columns(&[]).into_batch().schema();
    serde_json::from_slice::<serde_json::Map<_, _>>(first)
        .is_ok_and(|game| game.keys().eq(fields.fields().iter().map(|field| field.name())))
}

fn is_csv(path: &Path) -> bool {
    let mut header = Vec::new();
    _ = moveweave_table::Table::ready("games", flat_columns(&[])).write_csv(&mut header);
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

fn is_graph(path: &Path) -> bool {
    head(path, graphml::HEAD.len()) == graphml::HEAD.as_bytes()
}

/// A book looks like a file of games, and games may have been added to one.
fn is_book(path: &Path) -> bool {
    let start = head(path, 100);
    if polyglot::is_book(&start) {
        return true;
    }
    let Some(format) = book::format_of(&String::from_utf8_lossy(&start)) else { return false };
    std::fs::read(path).is_ok_and(|text| format.parse(&text, false).len() == 1)
}

/// Simulated games are equally long, and number the moves of each position from 0 as they appear.
/// A user's own sequences, even of numbers, do not.
fn is_simulated(path: &Path) -> bool {
    let start = head(path, 1 << 20);
    let start = String::from_utf8_lossy(&start);
    let Some((whole_lines, _)) = start.rsplit_once('\n') else { return false };
    let mut children = HashMap::<usize, Vec<usize>>::new();
    let mut vertices = 0;
    let mut depth = None;
    for line in whole_lines.split('\n') {
        let mut vertex = 0;
        for token in line.split(' ') {
            let known = children.entry(vertex).or_default();
            let Ok(child) = token.parse::<usize>() else { return false };
            if child == known.len() {
                vertices += 1;
                known.push(vertices);
            }
            let Some(&next) = known.get(child) else { return false };
            vertex = next;
        }
        let length = line.split(' ').count();
        if *depth.get_or_insert(length) != length {
            return false;
        }
    }
    // A list that counts from 0 would pass for games of one move.
    let games = whole_lines.split('\n').count();
    depth != Some(1) || vertices < games
}
