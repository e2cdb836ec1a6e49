//! Which games count as earlier, and what the dates can prove.

use moveweave::{Database, Input};
use moveweave_test_support::population::Population;

use crate::support::*;

fn game(white: &str, date: &str, moves: &str) -> String {
    pgn(&[("White", white), ("Black", "Oak"), ("Date", date)], moves)
}

/// Runs `growth`, and returns these columns of each novelty.
fn novelties(scratch: &Scratch, arguments: &[&str], columns: &[&str]) -> Vec<String> {
    scratch.ok(&[&["growth", "-o", "out"], arguments].concat());
    let cells = |row: &Row| Vec::from_iter(columns.iter().map(|&name| row[name].clone())).join("|");
    scratch.table("out/novelties").iter().map(cells).collect()
}

const ALL_COLUMNS: [&str; 7] =
    ["date", "white", "line", "player", "followers", "predecessors", "is_certain"];

#[test]
fn a_selection_has_the_novelties_that_its_games_have_in_the_whole_input() {
    let scratch = Scratch::new();
    // Some games have only a year, and some come twice.
    let games = Population::new(30, 1500, 1).pgn.replace(".03.07\"", ".??.??\"");
    let repeats: String = games.split_inclusive("\n\n[").take(300).collect();
    scratch.write("in", games.clone() + repeats.trim_end_matches('['));
    let mut expected = novelties(&scratch, &["in"], &ALL_COLUMNS);
    expected.retain(|row| row.starts_with("2004"));
    assert!(expected.len() > 100);
    assert_eq!(novelties(&scratch, &["in", "--where", "date=2004"], &ALL_COLUMNS), expected);

    // A reference does the same, though it has the games themselves.
    scratch.write(
        "own.pgn",
        scratch.ok(&["games", "in", "--where", "date=2004", "--drop-repeats", "--format", "pgn"]),
    );
    let mut found = novelties(&scratch, &["own.pgn", "--reference", "in"], &ALL_COLUMNS[..2]);
    found.sort();
    let mut of_whole = Vec::from_iter(
        expected.iter().map(|row| row.splitn(3, '|').take(2).collect::<Vec<_>>().join("|")),
    );
    of_whole.sort();
    assert_eq!(found, of_whole);

    // A pipe can be read only once.
    let ran = scratch
        .run_with_input(&["growth", "-", "--where", "date=2004", "-o", "piped"], games.as_bytes());
    assert_eq!((ran.status, scratch.table("piped/novelties").len()), (0, expected.len()));

    // A database in memory knows the games that its selection leaves out.
    let file = Input::new([scratch.path("in")]);
    let selected = Database::open(&file).unwrap().select(["date=2004"]).unwrap();
    for database in [selected, Database::open(&file.condition("date=2004")).unwrap()] {
        let growth = moveweave::growth(&database.input(), &Default::default()).unwrap();
        let folder = Scratch::new();
        growth.write(folder.path("out"), Default::default()).unwrap();
        assert_eq!(folder.read("out/years.csv"), scratch.read("piped/years.csv"));
    }
}

#[test]
fn a_corner_is_new_only_if_no_game_of_the_input_had_it() {
    let scratch = Scratch::new();
    scratch.write("in", "(;DT[2001-01-01];B[pd];W[qf])(;DT[2002-01-01];B[dp];W[cn];B[fq])");
    let found = novelties(&scratch, &["in", "--corners", "--where", "date=2002"], &["line"]);
    assert_eq!(found, ["Q16 R14 O17"]);
}

#[test]
fn a_novelty_is_certain_only_if_no_other_game_can_have_been_earlier() {
    let scratch = Scratch::new();
    let games = [
        game("Sure", "2001.05.05", "e4"),
        game("Next day", "2001.05.06", "e4"),
        game("In May", "2002.05.05", "d4"),
        game("That year", "2002.??.??", "d4"),
        game("Year before", "2003.??.??", "c4"),
        game("Year after", "2004.??.??", "c4"),
        game("Morning", "2005.01.01", "g3"),
        game("Same day", "2005.01.01", "g3"),
        game("Dated", "2006.01.01", "b3"),
        game("Undated", "????.??.??", "b3"),
    ];
    scratch.write("in", games.concat());
    assert_eq!(
        novelties(&scratch, &["in"], &["line", "followers", "is_certain"]),
        ["1.e4|1|true", "1.d4|1|false", "1.c4|1|true", "1.g3|1|false", "1.b3|0|false"]
    );
}

#[test]
fn a_reference_counts_by_its_dates_and_as_earlier_without_them() {
    let scratch = Scratch::new();
    scratch.write("in", game("Ash", "2001.01.01", "e4 c5 Nf3 d6 d4"));
    let reference = [game("Book", "????.??.??", "e4 c5"), game("Later", "2002.01.01", "e4 c5 Nf3")];
    scratch.write("known", reference.concat());
    let found = novelties(&scratch, &["in", "--reference", "known"], &["line", "followers"]);
    assert_eq!(found, ["1.e4 c5 2.Nf3|1"]);
    assert!(
        novelties(&scratch, &["in", "--reference", "known", "--depth", "2"], &["line"]).is_empty()
    );
}

#[test]
fn a_players_own_games_are_no_part_of_the_reference_and_make_the_book() {
    let scratch = Scratch::new();
    let own = [game("Ash", "2001.01.01", "e4 c5 a3 g6"), game("Ash", "2002.01.01", "e4 c5 a3 e6")];
    let others = [game("Birch", "1990.01.01", "e4 c5 Nf3"), game("Cedar", "1991.01.01", "d4 d5")];
    scratch.write("all", own.concat() + &others.concat() + &game("Elm", "1992.01.01", "d4 d5"));
    let options = ["--player", "Ash", "--reference", "all", "--book", "book.pgn", "-o", "out"];
    scratch.warns(&[&["tree", "all"], &options[..]].concat(), "left out of the reference: 2 games");
    assert_eq!(column::<String>(&scratch.table("out/departures"), "move_text"), ["a3", "a3"]);
    let book = scratch.read("book.pgn");
    assert!(book.contains("Opening book of 2 games") && !book.contains("d4"), "{book}");
}
