//! Archives, compression and damage.

use std::io::{Cursor, Write};

use crate::support::*;

const GAME: &[u8] = b"(;GM[1];B[pd];W[dp])";

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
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

pub fn tar(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (name, bytes) in members {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        builder.append_data(&mut header, name, *bytes).unwrap();
    }
    builder.into_inner().unwrap()
}

pub fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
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

#[test]
fn archives_as_real_tools_make_them_give_all_their_games() {
    let scratch = Scratch::new();
    for name in ["duplicate-names.zip", "bsdtar-stdout.tar.gz", "hardlink.tar"] {
        let path = fixture(&format!("containers/{name}"));
        assert_eq!(scratch.games(&[&path, "--strict"]).len(), 3, "{name}");
        let piped =
            scratch.run_with_input(&["games", "-", "--strict"], &std::fs::read(path).unwrap());
        assert_eq!(piped.stdout.lines().count(), 3, "{name}");
    }
    let sparse = fixture("containers/sparse-in-five-formats.tar.gz");
    assert_eq!(scratch.moves(&[&sparse, "--strict"]), ["Q16 D4", "D16 Q4", "R3"].repeat(5));
    assert_eq!(scratch.games(&[&sparse, "--where", "file=*.gz/games.sgf"]).len(), 10);
}

#[test]
fn padding_after_any_compression_is_no_damage_and_other_bytes_are() {
    let scratch = Scratch::new();
    let xz = std::fs::read(fixture("containers/game.sgf.xz")).unwrap();
    for stream in [gzip(GAME), bzip2(GAME), zstd(GAME), xz] {
        let padded = [stream, vec![0; 1001]].concat();
        assert_eq!(scratch.write("in", padded.repeat(2)).games(&["in", "--strict"]).len(), 2);
        scratch.write("in", [&padded, &b"and then something else"[..]].concat());
        scratch.fails(&["info", "in", "--strict"], 1, "damaged");
    }
}

#[test]
fn a_split_archive_is_read_once_or_called_split() {
    let scratch = Scratch::new();
    scratch.copy_fixture("containers/split-7z", "in");
    let volumes = ["in/games.7z.001", "in/games.7z.002", "in/games.7z.003"];
    for input in [&["in"][..], &volumes, &volumes[..1]] {
        assert_eq!(scratch.games(&[input, &["--strict"]].concat()).len(), 3);
    }
    scratch.fails(&["info", volumes[1]], 1, "one volume of a split archive");
    std::fs::remove_file(scratch.path(volumes[2])).unwrap();
    scratch.fails(&["info", "in"], 1, "split into volumes, and in/games.7z.003 may be missing");

    let whole = zip(&[("a", GAME), ("b", GAME)]);
    scratch.write("zip/a.zip.001", &whole[..50]).write("zip/a.zip.002", &whole[50..]);
    scratch.write("zip/round.001", GAME).write("zip/round.002", GAME);
    assert_eq!(scratch.games(&["zip", "--strict"]).len(), 4);
}

#[test]
fn a_sound_archive_that_cannot_be_read_is_not_called_damaged() {
    let scratch = Scratch::new();
    scratch.write("games.rar", b"Rar!\x1a\x07\x01\0");
    for (path, cause) in [
        (fixture("containers/encrypted.zip"), "needs a password"),
        (fixture("containers/encrypted.7z"), "needs a password"),
        (fixture("containers/encrypted-names.7z"), "needs a password"),
        ("games.rar".into(), "RAR archive"),
    ] {
        let ran = scratch.run(&["info", &path]);
        assert!(
            ran.status == 1 && ran.stderr.contains(cause) && !ran.stderr.contains("damaged"),
            "{}",
            ran.stderr
        );
    }
}

#[test]
fn a_hard_link_far_from_its_target_is_read_from_a_file_and_named_in_a_stream() {
    let scratch = Scratch::new();
    let mut link = tar::Builder::new(Vec::new());
    let mut header = tar::Header::new_gnu();
    header.set_entry_type(tar::EntryType::Link);
    header.set_size(0);
    link.append_link(&mut header, "link", "a").unwrap();
    let filler = b"\x01 no game".repeat(8 << 20);
    let members = tar(&[("a", b"(;B[aa])"), ("filler", &filler), ("a", GAME)]);
    let archive = zstd(&[members, link.into_inner().unwrap(), tar(&[("a", b"(;B[bb])")])].concat());
    assert_eq!(
        scratch.write("in", &archive).moves(&["in", "--strict"]),
        ["A19", "Q16 D4", "Q16 D4", "B18"]
    );
    let piped = scratch.run_with_input(&["games", "-"], &archive);
    assert!(piped.stdout.lines().count() == 3 && piped.stderr.contains("-/link cannot be read"));
}

#[test]
#[cfg(unix)]
fn links_between_folders_count_each_game_once() {
    use std::os::unix::fs::symlink;
    let scratch = Scratch::new();
    for folder in 0..20 {
        scratch.write(&format!("all/{folder}/game"), GAME);
        for other in 0..20 {
            symlink(format!("../{other}"), scratch.path(&format!("all/{folder}/to-{other}")))
                .unwrap();
        }
        symlink("game", scratch.path(&format!("all/{folder}/alias"))).unwrap();
    }
    for input in [&["all"][..], &["all/3"], &["all/3", "all/4"]] {
        assert_eq!(scratch.games(&[input, &["--strict"]].concat()).len(), 20);
    }
    assert_eq!(scratch.games(&["all", "--where", "file=all/7/game"]).len(), 1);
}

#[test]
fn a_pattern_for_files_takes_either_slash() {
    let scratch = Scratch::new();
    scratch.write("in", zip(&[("2016\\a.sgf", GAME), ("2016/b.sgf", GAME), ("2017/c.sgf", GAME)]));
    for pattern in ["file=*/2016/*", "file=*\\2016\\*"] {
        assert_eq!(scratch.games(&["in", "--where", pattern]).len(), 2);
    }
}

#[test]
fn joined_zips_are_not_taken_for_one() {
    let scratch = Scratch::new();
    for second in [zip(&[("b", GAME)]), zip(&[("longer", GAME)])] {
        scratch.write("in", [zip(&[("a", GAME)]), second].concat());
        assert_eq!(scratch.run(&["info", "in", "--strict"]).status, 1);
    }
}
