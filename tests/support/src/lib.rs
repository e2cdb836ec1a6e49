//! The helpers that the tests of several crates share: paths, made-up games and naive versions.

pub mod naive_go;
pub mod naive_search;
pub mod population;
pub mod reading;

fn root(path: &str) -> String {
    format!("{}/../../{path}", env!("CARGO_MANIFEST_DIR"))
}

pub fn fixture(path: &str) -> String {
    root(&format!("crates/moveweave/tests/fixtures/{path}"))
}

pub fn go_sample() -> String {
    root("samples/gnugo.tar.gz")
}

pub fn chess_sample() -> String {
    root("samples/stockfish.pgn.gz")
}

#[track_caller]
pub fn assert_near(value: f64, expected: f64, tolerance: f64) {
    assert!(
        (value - expected).abs() <= tolerance,
        "{value} is not within {tolerance} of {expected}"
    );
}

/// A PGN game with these tags and moves.
pub fn pgn(tags: &[(&str, &str)], moves: &str) -> String {
    tags.iter().map(|(name, value)| format!("[{name} \"{value}\"]\n")).collect::<String>()
        + "\n"
        + moves
        + " *\n\n"
}

#[cfg(unix)]
pub fn make_pipe(path: &std::path::Path) {
    assert!(std::process::Command::new("mkfifo").arg(path).status().unwrap().success());
}

/// Writes a game of 19x19 Go as SGF, mirrored from left to right if asked.
pub fn sgf_of(header: &str, moves: &[String], mirrors: bool) -> String {
    let nodes = moves.iter().zip(["B", "W"].into_iter().cycle()).map(|(mv, color)| {
        let Some(x) = "ABCDEFGHJKLMNOPQRST".find(&mv[..1]) else { return format!(";{color}[]") };
        let y = 19 - mv[1..].parse::<u8>().unwrap();
        let x = if mirrors { 18 - x as u8 } else { x as u8 };
        format!(";{color}[{}{}]", char::from(b'a' + x), char::from(b'a' + y))
    });
    format!("(;GM[1]{header}{})\n", nodes.collect::<String>())
}

/// Writes a chess game as PGN. `tags` are written as `White=Ash;Round=1`, and add to or replace
/// those of one club game.
pub fn club_game(tags: &str, moves: &[String]) -> String {
    let mut all = vec![("Event", "Club"), ("White", "Ashby, Tom"), ("Black", "Birch, Una")];
    for (name, value) in tags.split(';').filter_map(|tag| tag.split_once('=')) {
        all.retain(|(known, _)| *known != name);
        all.push((name, value));
    }
    pgn(&all, &moves.join(" "))
}

/// Runs `work` on a pool of this many threads.
pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}
