//! A damaged corpus gives an error, never another answer, and its sources repair it.

use moveweave_numerics::random::generator;
use rand::prelude::*;

use crate::support::*;

const PARTS: [&str; 3] = ["part-0000001.parquet", "part-0000002.parquet", "part-0000003.parquet"];
const SOURCES: [&str; 3] = ["a.pgn", "b.sgf", "c.pgn"];

/// A corpus with a part for each of the sources, and its games.
fn three_parts() -> (Scratch, String) {
    let scratch = Scratch::new();
    let export =
        |sample: &str, format| scratch.ok(&["games", sample, "--sample", "20", "--format", format]);
    scratch
        .write("a.pgn", export(&chess_sample(), "pgn"))
        .write("b.sgf", export(&go_sample(), "sgf"));
    scratch.write("c.pgn", numbered_games(0..20).repeat(2));
    SOURCES.iter().for_each(|source| _ = scratch.ok(&["import", source, "-o", "corpus"]));
    let games = scratch.ok(&["games", "corpus", "--strict"]);
    (scratch, games)
}

fn damage(scratch: &Scratch, rng: &mut impl Rng) -> String {
    let names = scratch.list("corpus");
    let name = names
        .iter()
        .filter(|name| !["_lock", "_index"].contains(&name.as_str()))
        .choose(rng)
        .unwrap();
    let path = scratch.path(&format!("corpus/{name}"));
    let mut bytes = std::fs::read(&path).unwrap();
    let at = rng.random_range(0..bytes.len());
    let what = ["flip", "flip", "flip", "zero", "cut", "empty", "extend", "remove", "swap", "copy"]
        .choose(rng)
        .unwrap();
    match *what {
        "flip" => bytes[at] ^= 1 << rng.random_range(0..8),
        "zero" => bytes.iter_mut().skip(at).take(512).for_each(|byte| *byte = 0),
        "cut" => bytes.truncate(at),
        "empty" => bytes.clear(),
        "extend" => bytes.push(b'\n'),
        "swap" => {
            bytes = std::fs::read(scratch.path(&format!("corpus/{}", PARTS.choose(rng).unwrap())))
                .unwrap()
        }
        "copy" => _ = scratch.write(&format!("corpus/{}", name.replace('.', " copy.")), &bytes),
        _ => {}
    }
    std::fs::write(&path, bytes).unwrap();
    if *what == "remove" {
        std::fs::remove_file(path).unwrap();
    }
    format!("{what} {name} at {at}")
}

#[test]
fn random_damage_gives_the_same_games_or_an_error_and_an_import_repairs_it() {
    let (scratch, games) = three_parts();
    let sound = scratch.snapshot("corpus");
    let mut errors = 0;
    for seed in 0..200 {
        scratch.restore("corpus", &sound);
        let what = damage(&scratch, &mut generator(seed, 0));
        let ran = scratch.run(&["games", "corpus"]);
        let is_named = ran.status == 1 && ran.stderr.contains("import its sources");
        assert!(is_named || ran.status == 0 && ran.stdout == games, "{what}: {}", ran.stderr);
        errors += usize::from(is_named);

        scratch.ok(&[&["import", "--strict", "-o", "corpus"], &SOURCES[..]].concat());
        assert!(scratch.ok(&["games", "corpus", "--strict"]) == games, "{what}");
    }
    assert!((80..200).contains(&errors), "{errors}: the lists of fingerprints are not read");
}

#[test]
fn a_part_away_from_its_corpus_is_checked_too() {
    let (scratch, _) = three_parts();
    let part = scratch.snapshot("corpus").remove(PARTS[0]).unwrap();
    let games = scratch.write("alone", &part).ok(&["games", "alone"]);
    let mut rng = generator(0, 0);
    for _ in 0..200 {
        let mut flipped = part.clone();
        // Half of the flips go to the end of the file, where its seal and its layout are.
        let reach = if rng.random() { part.len() } else { 300 };
        flipped[part.len() - 1 - rng.random_range(0..reach)] ^= 1 << rng.random_range(0..8);
        let ran = scratch.write("alone", flipped).run(&["games", "alone"]);
        assert!(ran.status == 1 || ran.stdout == games, "{}", ran.stderr);
    }
}

#[test]
fn a_corpus_stays_damaged_until_an_import_has_the_games_that_it_lost() {
    let (scratch, games) = three_parts();
    scratch.write(&format!("corpus/{}", PARTS[0]), "somebody's work");
    scratch.fails(&["import", "b.sgf", "-o", "corpus"], 1, "matches 0 of its 20 games");
    scratch.fails(&["import", "b.sgf", "--strict", "-o", "corpus"], 1, PARTS[0]);
    scratch.fails(&["info", "corpus"], 1, PARTS[0]);
    scratch.fails(&["info", &format!("corpus/{}", PARTS[0])], 1, "has changed");
    assert_eq!(scratch.games(&[&format!("corpus/{}", PARTS[1])]).len(), 20);

    scratch.write("a.pgn", scratch.read("a.pgn") + &numbered_games(50..51));
    let summary = scratch.summary(&["import", "a.pgn", "-o", "corpus"]);
    assert_eq!([&summary["added"], &summary["restored"]], [21, 20]);
    assert!(scratch.ok(&["games", "corpus"]).starts_with(&games));
    assert_eq!(scratch.read(&format!("corpus/_{}.set-aside-1", PARTS[0])), "somebody's work");
}

#[test]
fn a_part_that_is_lost_with_its_list_is_known_when_it_comes_again() {
    let (scratch, games) = three_parts();
    for name in [PARTS[1], "_part-0000002.fingerprints"] {
        std::fs::remove_file(scratch.path(&format!("corpus/{name}"))).unwrap();
    }
    assert_eq!(scratch.summary(&["import", "b.sgf", "-o", "corpus"])["restored"], 20);
    assert_eq!(scratch.ok(&["games", "corpus"]), games);
}

#[test]
fn copies_of_a_game_in_several_parts_each_go_back_to_their_own() {
    let scratch = Scratch::new();
    // A part holds 131,072 games, so the second starts among the copies.
    scratch.write("in.pgn", numbered_games(0..100_000) + &numbered_games(0..40_000));
    scratch.ok(&["import", "in.pgn", "--no-index", "-o", "corpus"]);
    let sound = scratch.snapshot("corpus");
    for part in &PARTS[..2] {
        std::fs::remove_file(scratch.path(&format!("corpus/{part}"))).unwrap();
        scratch.ok(&["import", "in.pgn", "--no-index", "-o", "corpus"]);
        assert!(scratch.snapshot("corpus") == sound, "{part}");
    }
}

#[test]
fn an_emptied_part_of_the_first_format_is_noticed_and_imported_again() {
    let scratch = Scratch::new();
    scratch.copy_fixture("corpus-v1", "corpus");
    scratch.write("corpus/part-0000001.parquet", "").fails(&["info", "corpus"], 1, "is damaged");
    let source = fixture("corpus-v1");
    scratch.fails(&["import", &source, "--strict", "-o", "corpus"], 1, "no record of which games");
    assert!(
        scratch
            .run(&["import", &source, "-o", "corpus"])
            .stderr
            .contains("assumed to replace the rest")
    );
    assert_eq!(scratch.games(&["corpus"]), scratch.games(&[&fixture("corpus-v1")]));
}

#[test]
fn a_hole_in_the_numbers_of_the_first_format_is_noticed() {
    let scratch = Scratch::new();
    scratch.copy_fixture("corpus-v1", "corpus");
    std::fs::rename(
        scratch.path(&format!("corpus/{}", PARTS[0])),
        scratch.path(&format!("corpus/{}", PARTS[1])),
    )
    .unwrap();
    scratch.fails(&["info", "corpus", "--strict"], 1, "has no part-0000001.parquet");
    assert!(
        scratch
            .run(&["import", &fixture("corpus-v1"), "-o", "corpus"])
            .stderr
            .contains("has no part")
    );
}

#[test]
fn sources_repair_a_part_of_the_first_format_though_a_record_now_reads_differently() {
    let scratch = Scratch::new();
    scratch.copy_fixture("corpus-v1", "corpus");
    let mut games = scratch.games(&["corpus"]);
    games[0]["tags"]["C"] = "read in another way".into();
    scratch.write("sources", games.iter().map(|game| format!("{game}\n")).collect::<String>());
    scratch.ok(&["import", "corpus", "-o", "corpus"]);
    scratch.write(&format!("corpus/{}", PARTS[0]), "");
    assert!(
        scratch
            .run(&["import", "sources", "-o", "corpus"])
            .stderr
            .contains("matches 10 of its 11 games")
    );
    games.rotate_left(1);
    assert_eq!(scratch.games(&["corpus", "--strict"]), games);
}

#[test]
fn parts_that_are_lost_with_their_lists_are_repaired_by_enough_new_games() {
    let (scratch, games) = three_parts();
    for name in
        scratch.list("corpus").iter().filter(|name| name.contains("0001") || name.contains("0002"))
    {
        std::fs::remove_file(scratch.path(&format!("corpus/{name}"))).unwrap();
    }
    scratch.fails(&["import", "c.pgn", "-o", "corpus"], 1, "damaged or missing");
    scratch.ok(&[&["import", "-o", "corpus"], &SOURCES[..]].concat());
    let repaired = scratch.ok(&["games", "corpus", "--strict"]);
    let sorted =
        |games: &str| games.lines().map(String::from).collect::<std::collections::BTreeSet<_>>();
    assert_eq!(sorted(&repaired), sorted(&games));
}

#[test]
fn other_games_in_a_corpus_are_left_out_with_a_word() {
    let (scratch, games) = three_parts();
    scratch.write("corpus/README", "Our club's games.\n").ok(&["info", "corpus", "--strict"]);
    scratch.write("corpus/copy.bak", &scratch.snapshot("corpus")[PARTS[0]]);
    let ran = scratch.write("corpus/export.jsonl", &games).run(&["games", "corpus"]);
    assert!(ran.stdout == games && ran.stderr.matches("is not part of it").count() == 2);
}
