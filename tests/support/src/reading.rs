//! Reads the games of a test into a store.

use moveweave_store::{
    DedupAndSampling, FileSource, GameReader, GameSource, KeptDetail, Selection,
};

/// Returns a file in memory that holds `text`.
pub fn text_file(text: &str) -> FileSource {
    FileSource::Bytes { name: "games".into(), bytes: text.as_bytes().into() }
}

/// Returns a reader that takes one kind of game and drops copies, as an analysis does.
pub fn reader_of(source: FileSource) -> GameReader {
    let choice = DedupAndSampling { one_kind: true, ..DedupAndSampling::default() };
    GameReader { sources: vec![source], choice, ..GameReader::default() }
}

/// Returns a reader that keeps the copies in `text`, and fails on any game that it would skip.
pub fn strict_reader(text: &str) -> GameReader {
    let mut reader = reader_of(text_file(text));
    (reader.choice.keep_repeats, reader.strict) = (true, true);
    reader
}

/// Stores the games that `reader` chooses, with their tags.
pub fn load(reader: GameReader) -> Selection {
    GameSource::Files(reader).load(KeptDetail::Notes).unwrap().0
}

/// Stores the games of `text` without their copies.
pub fn load_text(text: &str) -> Selection {
    load(reader_of(text_file(text)))
}

/// Stores the games of the file at `path` without their copies.
pub fn load_path(path: &str) -> Selection {
    load(reader_of(FileSource::Path(path.into())))
}
