//! Archives, compression and damage.

use std::io::{Cursor, Write};

use crate::support::*;

const GAME: &[u8] = b"(;GM[1];B[pd];W[dp])";

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn bzip2(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zstd(bytes: &[u8]) -> Vec<u8> {
    zstd::encode_all(bytes, 1).unwrap()
}

fn tar(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (name, bytes) in members {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        builder.append_data(&mut header, name, *bytes).unwrap();
    }
    builder.into_inner().unwrap()
}

fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

#[test]
fn joined_streams_are_read_whole_from_files_and_standard_input() {
    let scratch = Scratch::new();
    let xz = std::fs::read(fixture("containers/game.sgf.xz")).unwrap();
    for stream in
        [gzip(GAME), bzip2(GAME), zstd(GAME), xz, tar(&[("a", GAME)]), gzip(&tar(&[("a", GAME)]))]
    {
        let twice = stream.repeat(2);
        assert_eq!(
            scratch.write("misnamed.pgn", &twice).games(&["misnamed.pgn", "--strict"]).len(),
            2
        );
        assert_eq!(scratch.run_with_input(&["games", "-"], &twice).stdout.lines().count(), 2);
    }
}

#[test]
fn archives_nest_and_name_their_members() {
    let scratch = Scratch::new();
    let seven = std::fs::read(fixture("containers/games.7z")).unwrap();
    let inner = zip(&[
        ("z.sgf", GAME),
        ("a.7z", &seven),
        ("__MACOSX/._z.sgf", b"\0\x05\x16\x07\0\x02\0\0"),
    ]);
    scratch.write("in/b.tgz", gzip(&tar(&[("inner.zip", &inner)]))).write("in/a/x", GAME);
    scratch
        .write("in/README", "1. Download the games.\n2. A record starts with `(;GM[1]`.")
        .write("in/logo.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\n(;B[aa])");
    let files: Vec<_> = scratch
        .games(&["in"])
        .iter()
        .map(|game| game["file"].as_str().unwrap().to_string())
        .collect();
    assert_eq!(
        files,
        [
            "in/a/x",
            "in/b.tgz/inner.zip/z.sgf",
            "in/b.tgz/inner.zip/a.7z/one.sgf",
            "in/b.tgz/inner.zip/a.7z/two.sgf"
        ]
    );
    assert_eq!(scratch.summary(&["info", "in", "--strict"])["input"]["other_files"], 3);
}

#[test]
fn nesting_stops_at_four() {
    let scratch = Scratch::new();
    let nested = |depth| (0..depth).fold(GAME.to_vec(), |inner, _| gzip(&tar(&[("x", &inner)])));
    assert_eq!(scratch.write("four", nested(4)).games(&["four"]).len(), 1);
    scratch.write("five", nested(5)).fails(&["info", "five"], 1, "nested more than 4 deep");
}

#[test]
fn a_cut_file_gives_its_whole_games_and_a_warning() {
    let scratch = Scratch::new();
    let text = scratch.ok(&["games", &chess_sample(), "--format", "pgn"]);
    let whole = scratch.games(&[&chess_sample()]);
    let member = [("games.pgn", text.as_bytes())];
    for packed in [
        gzip(text.as_bytes()),
        zstd(text.as_bytes()),
        tar(&member),
        gzip(&tar(&member)),
        zip(&member),
    ] {
        scratch.write("cut", &packed[..packed.len() * 2 / 3]);
        let games = scratch.games(&["cut"]);
        assert!(
            games.len() > whole.len() / 2
                && games.iter().zip(&whole).all(|(cut, whole)| cut["moves"] == whole["moves"])
        );
        assert!(scratch.run(&["info", "cut"]).stderr.contains("is damaged or cut off"));
        assert_eq!(scratch.summary(&["info", "cut"])["input"]["damaged_files"], 1);
        scratch.fails(&["info", "cut", "--strict"], 1, "cut");
    }
}
