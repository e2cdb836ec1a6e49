//! `search` from the outside: its tables, its drawing, shapes in files, and its messages.

use crate::support::*;

const INVASION: &str = "#####/#..../#..../#..*./#...O";

/// The invasion by either colour in two corners, answered on either side, and once not at all.
const INVASIONS: &str = "(;DT[2018-05-01]RE[W+R];B[pd];W[qc];B[qd])
    (;DT[2018-01-01]RE[W+R];B[jj];W[dp];B[cq];W[jk];B[jl];W[dq])
    (;DT[2019];B[dd];W[cc])(;DT[2016];B[dd];W[pp])(;B[jj])";

fn cells<const N: usize>(scratch: &Scratch, table: &str, names: [&str; N]) -> Vec<String> {
    let rows = scratch.table(table).into_iter();
    rows.map(|row| names.map(|name| row[name].as_str()).join(",")).collect()
}

#[test]
fn a_shape_gives_hits_continuations_years_and_a_drawing() {
    let scratch = Scratch::new();
    let arguments = ["search", "in", "--for", &format!("shape={INVASION}"), "-o", "out"];
    let printed = scratch.write("in", INVASIONS).ok(&arguments);
    assert!(printed.contains("Found in 3 of the 5 games (60%), with 3 hits."), "{printed}");
    assert!(printed.contains("  17 # . . * A\n  16 # . . . O\n       A B C D\n"), "{printed}");
    assert!(printed.find("2018-01-01").unwrap() < printed.find("2018-05-01").unwrap());

    assert_eq!(
        cells(&scratch, "out/hits", ["game_index", "ply", "winner", "continuation"]),
        ["0,2,white,O D17", "1,3,white,O D17", "2,2,,"]
    );
    assert_eq!(
        cells(&scratch, "out/continuations", ["move", "hits", "white_wins", "score", "later"]),
        ["O D17,2,2,0.5,1"]
    );
    assert_eq!(
        cells(&scratch, "out/years", ["year", "games", "of"]),
        ["2016,0,1", "2018,2,2", "2019,1,1"]
    );
    assert!(scratch.read("out/index.html").contains("A: O D17"));
}

#[test]
fn to_find_nothing_is_an_answer() {
    let scratch = Scratch::new();
    let summary = scratch.write("in", INVASIONS).summary(&[
        "search",
        "in",
        "--for",
        "corner=T19",
        "-o",
        "out",
    ]);
    assert_eq!([&summary["games"], &summary["hits"], &summary["games_searched"]], [0, 0, 5]);
    assert!(scratch.read("out/hits.csv").starts_with("file,game_index,"));
}

#[test]
fn a_shape_in_a_file_is_the_same_shape() {
    let scratch = Scratch::new();
    let stones = "AB[cc]AW[dd][pp]";
    scratch
        .write("in", INVASIONS)
        .write(
            "typed.txt",
            "\u{feff}# # # # #\r\n# . . . .\r\n# . . . .\r\n# . . X .\r\n# . . . O\r\n\r\n",
        )
        .write("view.sgf", format!("(;GM[1]{stones}VW[aa:dd])"))
        .write("marks.sgf", format!("(;GM[1]{stones}SQ[aa]TR[dd])"))
        .write("played.sgf", "(;GM[1]MA[ss];B[cc];MA[aa][dd]W[dd])")
        .write("views.sgf", "(;GM[1]VW[aa:ss];VW[aa:dd];B[cc];W[dd])");
    let hits = |shape: &str| {
        scratch.ok(&["search", "in", "--for", &format!("shape={shape}:..2"), "-o", "out"]);
        scratch.table("out/hits")
    };

    let expected = hits(&INVASION.replace('*', "X"));
    assert_eq!(expected.len(), 2);
    for file in ["@typed.txt", "@view.sgf", "@marks.sgf", "@played.sgf", "@views.sgf"] {
        assert_eq!(hits(file), expected, "{file}");
    }
    assert_eq!(scratch.games(&["in", "--where", "shape=@view.sgf"]).len(), 3);
}

#[test]
fn chess_conditions_of_one_search_hold_in_one_position() {
    let scratch = Scratch::new();
    scratch.write("in", "1. Nf3 e5 2. Nxe5 d6 1-0\n1. Nf3 e6 2. Ng1 e5 0-1\n");
    let both = ["pieces=Nf3", "pieces=pe5"];
    assert_eq!(scratch.games(&["in", "--where", both[0], "--where", both[1]]).len(), 2);
    scratch.ok(&["search", "in", "--for", both[0], "--for", both[1], "-o", "out"]);
    assert_eq!(
        cells(&scratch, "out/continuations", ["move", "move_text", "side", "hits", "score"]),
        ["f3e5,Nf3-e5,white,1,1.0"]
    );
}

#[test]
fn openings_are_named_by_position() {
    let scratch = Scratch::new();
    scratch.write("in", "1. d4 e6 2. e4 d5 3. e5 1-0\n");
    assert!(scratch.ok(&["tree", "in", "-o", "out"]).contains("C00 French Defense"));
    assert_eq!(
        cells(&scratch, "out/openings", ["eco", "opening_name"]).pop().unwrap(),
        "C02,French Defense: Advance Variation"
    );
}

#[test]
fn a_search_may_be_typed_as_players_type() {
    let scratch = Scratch::new();
    scratch.write("in", "1. d4 Nf6 2. c4 g6 3. Nc3 d5 4. cxd5 Nxd5 1/2-1/2\n1. e4 1-0\n");
    for condition in ["position=1.d4\tNf6\r\n2. c4\u{a0}g6 1/2-1/2", "opening_name=grunfeld*"] {
        assert_eq!(scratch.games(&["in", "--where", condition]).len(), 1, "{condition}");
    }
    let ran = scratch.run(&["search", "in", "--for", "opening_name=Grünfeld Defense"]);
    assert!(
        ran.stdout.contains("Not found")
            && ran.stderr.contains("'Grünfeld Defense*' to include them")
    );
}

#[test]
fn a_bad_search_is_refused_with_its_place() {
    let scratch = Scratch::new();
    scratch.write("in", INVASIONS).write("one.sgf", "(;GM[1]SQ[aa])");
    let start = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR";
    for (condition, cause) in [
        ("shape=X./.Z", "row 2, column 2 of the shape: 'Z' is not a valid cell"),
        ("shape=X../X.", "row 2 of the shape is 2 wide"),
        ("shape=X*/*.", "row 2, column 1 of the shape: this is a second *"),
        ("shape=X../.#./...", "row 2, column 2 of the shape: # is off the board"),
        ("shape=##", "no point on the board"),
        ("shape=X:9..2", "plies after the colon"),
        ("shape=@missing.txt", "missing.txt: "),
        ("shape=@one.sgf", "only A19 is marked"),
        ("shape=one.sgf", "write shape=@one.sgf"),
        ("corner=Q16 D4", "move 2, 'D4', is in a different corner"),
        ("position=1.e4 c5 2.d5", "move 3"),
        ("position=e4 c5 Nf6", "move 3"),
        (
            "position=8/8/8/8/8/8/8 w",
            "field 1 of the FEN (the board): a board has 8 ranks, and this has 7",
        ),
        ("pawns=8/8/8/4p4/8/8/8/8", "rank 5, '4p4', has 9 squares"),
        (&format!("position={start} x"), "field 2 of the FEN (the side to move)"),
        (&format!("position={start} w KQkq e3"), "field 4 of the FEN (en passant)"),
        ("pieces=Bh7 g5", "'g5' is not a piece on a square"),
        ("material=KRP", "is not valid material"),
        ("eco=F00", "is not an ECO code"),
        ("opening_name=Najdorf", "'*Najdorf*' matches"),
        ("date=2018", "give it to --where"),
        ("shape!=X", "to --where"),
    ] {
        scratch.fails(&["search", "in", "--for", condition], 2, cause);
    }

    scratch.fails(&["search", "in"], 2, "--for");
    scratch.fails(
        &["search", "in", "--for", "corner=D4 K6"],
        1,
        "'K6', is not in a corner of 8 by 8",
    );
    scratch.fails(
        &["search", "in", "--for", "corner=D4 K3"],
        1,
        "too far from the corner's stones",
    );
    scratch.fails(&["search", "in", "--for", "shape=X", "--for", "corner=Q16"], 2, "only chess");
    scratch.fails(
        &["search", "in", "--for", "material=KvK"],
        1,
        "for chess, but the games searched are 19x19",
    );
    scratch.fails(&["search", &chess_sample(), "--for", "shape=X"], 1, "is for Go");
}
