//! `tree`, `growth` and `simulate`, from the outside. The tree crate tests them against a naive
//! tree.

use crate::support::*;

fn widths(scratch: &Scratch, options: &[&str]) -> Vec<u64> {
    scratch.ok(&[&["tree", "in", "--keep-repeats", "-o", "out"], options].concat());
    column(&scratch.table("out/depths"), "vertices")
}

#[test]
fn go_games_fold_and_setup_games_stay_out() {
    let scratch = Scratch::new();
    scratch.write(
        "in",
        "(;B[pd];W[dq])(;B[dd];W[qp])(;B[pd];W[cp])(;B[pd];W[])(;AB[pd][dp];W[dd])(;GM[1])",
    );
    assert_eq!(
        (widths(&scratch, &[]), widths(&scratch, &["--symmetry", "keep"])),
        (vec![1, 2], vec![2, 4])
    );
    let summary = scratch.summary(&["tree", "in", "--keep-repeats"]);
    assert_eq!(
        [&summary["games"], &summary["games_with_setup"], &summary["games_without_moves"]],
        [4, 1, 1]
    );
    assert!(summary["pooled_exponent"].is_null());
}

#[test]
fn transpositions_count_positions() {
    let scratch = Scratch::new();
    scratch.write("in", "1. d4 Nf6 2. c4 1-0\n1. c4 Nf6 2. d4 0-1\n1. c4 Nf6 2. d4 1/2-1/2\n");
    assert_eq!(
        (widths(&scratch, &[]), widths(&scratch, &["--transpositions"])),
        (vec![2, 2, 2], vec![2, 2, 1])
    );
    let last = scratch.table("out/openings").pop().unwrap();
    assert_eq!(
        ["line", "games", "white_wins", "draws", "black_wins"].map(|name| &last[name]),
        ["1.c4 Nf6 2.d4", "3", "1", "1", "1"]
    );
    // The third game mirrors the first, in another order.
    scratch.write("in", "(;B[pd];W[dq];B[cc])(;B[cc];W[dq];B[pd])(;B[qc];W[pq];B[dd])");
    assert_eq!(
        (
            widths(&scratch, &["--transpositions"])[2],
            widths(&scratch, &["--transpositions", "--symmetry", "keep"])[2]
        ),
        (1, 2)
    );
}

#[test]
fn novelties_follow_the_dates() {
    let scratch = Scratch::new();
    let game =
        |white, date, moves| pgn(&[("White", white), ("Black", "Oak"), ("Date", date)], moves);
    let games = [
        game("Late", "2003.01.01", "e4 c5 Nf3"),
        game("Early", "2001.01.01", "e4 e5"),
        game("Vague", "2000.??.??", "d4"),
        game("Next", "2002.01.01", "e4 c5"),
    ];
    let summary = scratch
        .write("in", games.concat())
        .summary(&["growth", "in", "--order", "date", "-o", "out"]);
    assert_eq!([&summary["games"], &summary["games_without_date"]], [3, 1]);
    let rows: Vec<_> = scratch
        .table("out/novelties")
        .iter()
        .map(|row| ["line", "player", "followers"].map(|name| row[name].clone()).join("|"))
        .collect();
    assert_eq!(rows, ["1.e4|Early|2", "1.e4 c5|Oak|1", "1.e4 c5 2.Nf3|Late|0"]);
    assert_eq!(scratch.summary(&["growth", "in"])["games"], 4);
    scratch.fails(&["growth", &chess_sample()], 1, "--order input");
}

#[test]
fn a_player_meets_a_reference() {
    let scratch = Scratch::new();
    let game =
        |moves, result| pgn(&[("White", "Ash"), ("Black", "Birch"), ("Result", result)], moves);
    scratch.write("in", game("e4 c5 a3", "0-1").repeat(5) + &game("d4 d5", "1-0").repeat(5)).write(
        "masters",
        "1. e4 c5 2. Nf3 1-0\n1. e4 c5 2. Nf3 d6 *\n1. e4 c5 2. c3 *\n1. d4 d5 *",
    );
    scratch.ok(&[
        "tree",
        "in",
        "--keep-repeats",
        "--player",
        "ash",
        "--reference",
        "masters",
        "-o",
        "out",
    ]);
    let worst = scratch.table("out/worst_lines");
    assert_eq!(
        (
            worst.len(),
            ["line", "color", "score", "points_lost"].map(|name| worst[0][name].as_str())
        ),
        (1, ["1.e4 c5 2.a3", "white", "0.0", "2.5"])
    );
    let departures = scratch.table("out/departures");
    assert_eq!(
        ["depth", "move", "reference_games", "reference_move", "other_moves"]
            .map(|name| &departures[0][name]),
        ["3", "a2a3", "3", "g1f3", "c2c3"]
    );
    assert_eq!(
        ["color", "move_text", "reference_move_text"].map(|name| &departures[0][name]),
        ["white", "a3", "Nf3"]
    );
    assert_eq!(departures[9]["move"], "");
    scratch.fails(&["tree", "in", "--player", "As"], 1, "the nearest name is 'Ash'");
    // The reference's answer comes back in the corner that the player used.
    scratch.write("in", "(;B[cp];W[jj])").write("masters", "(;B[qd];W[od])").ok(&[
        "tree",
        "in",
        "--reference",
        "masters",
        "-o",
        "out",
    ]);
    assert_eq!(scratch.table("out/departures")[0]["reference_move"], "E4");
}

#[test]
fn a_book_s_main_line_is_the_most_played() {
    let scratch = Scratch::new();
    scratch.write("in", "1. d4 d5 *\n1. d4 Nf6 *\n1. e4 e5 *\n1. e4 c5 1-0\n1. e4 c5 2. Nf3 0-1\n");
    scratch.ok(&["tree", "in", "--book", "book.pgn"]);
    let expected = "1. e4 {3 games: White 1, draws 0, Black 1. \
                    Played in 60% of the games. White scores 50%.} \
                    ( 1. d4 {2 games: White 0, draws 0, Black 0. Played in 40% of the games. \
                    Model game: ? – ?, undated (in #1).} ) \
                    1... c5 {2 games: White 1, draws 0, Black 1. \
                    Played in 67% of the games. Black scores 50%. \
                    Model game: ? – ?, undated (in #4).} *";
    assert!(scratch.read("book.pgn").replace('\n', " ").contains(expected));
    scratch.fails(&["tree", "in", "--book", "in"], 2, "would be overwritten");
}

#[test]
fn a_book_overwrites_no_other_file_and_may_lie_in_the_result_folder() {
    let scratch = Scratch::new();
    scratch.write("games/in", "1. e4 e5 *\n1. e4 c5 *\n").write("precious.pgn", "1. d4 *\n");
    scratch.fails(&["tree", "games", "--book", "precious.pgn"], 2, "exists with other content");
    scratch.fails(&["tree", "games", "--book", "book.sgf"], 2, "end its name in .pgn");
    scratch.fails(&["tree", "games", "--book", "-"], 2, "cannot be used as an output file");
    assert_eq!(scratch.list(""), ["games", "precious.pgn"]);
    assert_eq!(scratch.read("precious.pgn"), "1. d4 *\n");
    for _ in 0..2 {
        let printed =
            scratch.ok(&["tree", "games", "--book", "out/book.pgn", "-o", "out", "--json"]);
        assert!(printed == scratch.read("out/summary.json") && printed.contains("\"book.pgn\""));
        assert!(scratch.read("out/book.pgn").contains("1. e4 {2 games"));
    }
    scratch.fails(&["network", "games", "--graph", "net/links.csv", "-o", "net"], 2, "also a file");
    let warned = scratch.run(&["tree", "games", "--book", "book", "--min-games", "3"]).stderr;
    assert!(warned.contains("the book is empty"));
}

#[test]
fn a_name_that_fits_several_players_and_games_read_as_sequences_are_pointed_out() {
    let scratch = Scratch::new();
    scratch.write("in", pgn(&[("White", "Ash, T"), ("Black", "Ashley, K")], "1. e4 e5"));
    let warned = |options: &[&str]| scratch.run(&[&["tree", "in"], options].concat()).stderr;
    assert!(
        warned(&["--player", "Ash*"]).contains("2 names, whose games are combined: 'Ash, T' and")
    );
    assert_eq!(warned(&["--player", "Ash,*"]), "");
    assert!(warned(&["--sequences"]).contains("in looks like game records"));
}

#[test]
fn written_games_are_measured_as_the_simulation_was() {
    let scratch = Scratch::new();
    for options in [
        &["--model", "linear"][..],
        &["--model", "nonlinear", "--noise", "0.1"],
        &["--model", "uniform"],
        &["--model", "fragmentation"],
        &["--burn-in", "9000"],
    ] {
        let simulated = scratch.summary(
            &[
                &["simulate", "--games=20000", "--write-games=games.txt", "-o=a", "--force"],
                options,
            ]
            .concat(),
        );
        let measured = scratch.summary(&["growth", "games.txt", "--sequences", "-o", "b"]);
        assert!(
            simulated["b"].is_f64()
                && simulated["b"] == measured["b"]
                && simulated["nu"] == measured["nu"],
            "{options:?}"
        );
        for table in ["heaps", "innovation", "preference"] {
            assert_eq!(
                scratch.read(&format!("a/{table}.csv")),
                scratch.read(&format!("b/{table}.csv")),
                "{options:?} {table}"
            );
        }
    }
}

#[test]
fn novelties_of_sampled_sequences_name_their_place_in_their_file() {
    let scratch = Scratch::new();
    for file in ["a", "b"] {
        scratch
            .write(file, (0..50).map(|index| format!("{file}{index} x\n\n")).collect::<String>());
    }
    scratch.ok(&["growth", "--sequences", "a", "b", "--sample", "20", "-o", "out"]);
    let rows = scratch.table("out/novelties");
    assert_eq!(rows.len(), 20);
    for row in rows {
        assert_eq!(row["line"], format!("{}{}", row["file"], row["game_index"]));
    }
}
