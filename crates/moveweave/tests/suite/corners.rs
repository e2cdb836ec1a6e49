//! `--corners`, and the report's joseki.

use crate::support::*;

/// The same joseki thrice: begun by Black, mirrored and begun by White, and on a handicap stone.
const JOSEKI: &str = "(;PB[Ash]PW[Birch]DT[2001-01-01]RE[B+R];B[pd];W[qf];B[nc])
    (;PB[Birch]PW[Ash]DT[2002-01-01]RE[W+R];B[jj];W[dp];B[fq];W[cn];B[jk];W[jl];B[cq])
    (;PB[Cedar]PW[Ash]DT[2003-01-01]RE[W+R]AB[dd][pp][qq];W[fc];B[cf];W[cc])";

#[test]
fn players_books_and_references_follow_the_side_that_played_first() {
    let scratch = Scratch::new();
    scratch.write("in", JOSEKI).write("old", "(;B[pd];W[qf];B[pj];W[jj];B[pf])");
    let own = ["--player", "Ash", "--reference", "old", "--book", "book.sgf"];
    let summary = scratch.summary(&[&["tree", "in", "--corners", "-o", "out"], &own[..]].concat());
    assert_eq!([&summary["games"], &summary["games_with_setup"]], [3, 1]);

    let departure = &scratch.table("out/departures")[1];
    assert_eq!(
        ["move", "reference_move", "color", "corner", "ply"].map(|name| &departure[name]),
        ["O17", "Q10", "white", "lower left", "4"]
    );
    assert_eq!(scratch.moves(&["book.sgf"]), ["Q16 R14 O17 R17"]);
    assert!(scratch.read("book.sgf").contains("3 corner lines: White 1, draws 0, Black 2"));

    // A repertoire lists only lines with several games, so each game is given five times.
    let options = ["--keep-repeats", "--corners", "--player", "Ash", "-o", "out"];
    scratch.ok(&[&["tree"], &["in"; 5][..], &options].concat());
    assert_eq!(
        ["color", "line", "games", "score"]
            .map(|name| scratch.table("out/repertoire")[1][name].clone()),
        ["first", "Q16 R14 O17", "10", "1.0"]
    );

    scratch.ok(&["tree", "in", "--corners", "--symmetry", "keep", "-o", "out"]);
    assert_eq!(column::<u64>(&scratch.table("out/depths"), "vertices"), [1, 2, 2, 1]);
}

#[test]
fn a_new_move_in_a_corner_is_credited_to_its_player() {
    let scratch = Scratch::new();
    scratch.write("in", JOSEKI).ok(&["growth", "in", "--corners", "-o", "out"]);
    let novelty = &scratch.table("out/novelties")[1];
    assert_eq!(
        ["line", "player", "followers", "corner", "ply"].map(|name| &novelty[name]),
        ["Q16 R14 O17 R17", "Birch", "1", "lower left", "7"]
    );
}

#[test]
fn only_go_has_corners() {
    let scratch = Scratch::new();
    scratch.write("in", JOSEKI).write("tiny", "(;SZ[4];B[aa])").write("words", "a b\n");
    scratch.fails(&["tree", &chess_sample(), "--corners"], 1, "corner lines are for Go");
    scratch.fails(&["growth", "in", "--corner-size", "10"], 2, "from 1 to 9");
    scratch.fails(&["tree", "tiny", "--corners"], 1, "too small for corners");
    scratch.fails(&["growth", "words", "--sequences", "--corners"], 2, "needs games");

    let report = scratch.summary(&["report", "in", "--only", "corners"]);
    assert_eq!(
        report["findings"][0],
        "The most common joseki of 3 moves is Q16 R14 O17, in 3 corners (100%)."
    );
    assert_eq!(scratch.table("report/corners/growth/novelties").len(), 2);
    let chess = scratch.summary(&["report", &chess_sample(), "--only", "corners"]);
    assert!(chess["omitted"]["corners"].as_str().unwrap().contains("for Go"));
}

#[test]
fn a_pincer_belongs_to_the_corner_that_it_is_near() {
    let scratch = Scratch::new();
    // Q10 is near R14 and R6, and K16 is near no stone of a corner.
    scratch.write("in", "(;B[pd];W[qf];B[pp];W[qn];B[pj];W[jd];B[nc])");
    let lines = |options: &[&str]| {
        scratch.ok(&[&["tree", "in", "-o", "out"], options].concat());
        let rows = scratch.table("out/openings").into_iter().filter(|row| row["depth"] != "1");
        Vec::from_iter(rows.map(|row| row["line"].clone()))
    };
    assert_eq!(lines(&["--corners"]).last().unwrap(), "Q16 R14 Q10 pass O17");
    assert_eq!(lines(&["--corner-size", "8"]), ["Q16 R14", "Q16 R14 O17"]);
    assert_eq!(scratch.summary(&["search", "in", "--for", "corner=Q16 R14 Q10"])["hits"], 2);
}

#[test]
fn the_corners_of_one_game_make_no_repeated_departure() {
    let game = |name: &str, replies: [&str; 4]| {
        let corners = ["pd", "dd", "dp", "pp"].into_iter().zip(replies);
        let moves =
            String::from_iter(corners.map(|(star, reply)| format!(";B[{star}];W[{reply}]")));
        format!("(;SZ[19]PB[{name}]PW[Ash]RE[W+R]{moves})")
    };
    let scratch = Scratch::new();
    let [approaches, invasions] = [["qf", "cf", "cn", "qn"], ["qc", "cc", "cq", "qq"]];
    scratch.write("reference.sgf", game("Birch", approaches));
    for (games, listed) in [(1, 0), (3, 1)] {
        let own = (0..games).map(|number| game(&format!("Cedar{number}"), invasions));
        scratch.write("own.sgf", String::from_iter(own));
        let review = ["--corners", "--player", "Ash", "--reference", "reference.sgf"];
        scratch.ok(&[&["tree", "own.sgf", "-o", "out"][..], &review].concat());
        assert_eq!(scratch.table("out/departure_positions").len(), listed);
    }
}
