//! `clean` keeps exactly the right records, in their own text, and accounts for all others.

use crate::support::{Row, Scratch, chess_sample, fixture, go_sample, sgf_of};

/// The moves of sample games with at least 60 plies.
fn long_games(scratch: &Scratch, sample: &str, games: &str) -> Vec<Vec<String>> {
    let moves = scratch.moves(&[sample, "--where", "moves=60..", "--sample", games]);
    moves.iter().map(|game| game.split(' ').map(String::from).collect()).collect()
}

/// `header` is White, Black, the date, the round and the result.
fn chess(header: &str, moves: &[String]) -> String {
    let tags = ["White", "Black", "Date", "Round", "Result"].into_iter().zip(header.split('|'));
    let tags: String = tags.map(|(name, value)| format!("[{name} \"{value}\"]\n")).collect();
    format!("{tags}\n{} {}\n\n", moves.join(" "), header.rsplit('|').next().unwrap())
}

fn cells(rows: &[Row], columns: &[&str]) -> Vec<String> {
    let text = |row: &Row| columns.iter().map(|&name| &*row[name]).collect::<Vec<_>>().join(" ");
    rows.iter().map(|row| text(row).trim().to_string()).collect()
}

fn dropped(scratch: &Scratch) -> Vec<String> {
    cells(&scratch.table("out/dropped"), &["game_index", "reason", "kept_game_index"])
}

fn conflicts(scratch: &Scratch) -> Vec<String> {
    cells(&scratch.table("out/conflicts"), &["conflict", "reason", "game_index", "kept"])
}

#[test]
fn planted_chess_copies_go_and_other_games_stay() {
    let scratch = Scratch::new();
    let [one, two, three] = &long_games(&scratch, &chess_sample(), "3")[..] else { panic!() };
    let mut annotated = one.clone();
    annotated[3] += " {a fine move}";
    let records = [
        chess("Ash, A|Birch, B|2001.02.03|1|1-0", one),
        chess("Ash,A|Birch,B|2001.??.??|1|1-0", &annotated),
        chess("Ash, A|Birch, B|2001.02.03|?|*", &one[..30]),
        // Too short, another round, and another day.
        chess("Ash, A|Birch, B|2001.02.03|1|*", &one[..19]),
        chess("Ash, A|Birch, B|2001.02.03|2|*", &one[..31]),
        chess("Ash, A|Birch, B|2002.02.03|1|*", &one[..32]),
        chess("Cedar|Damson|1999.01.01|1|1/2-1/2", two),
        chess("Elm|Fir|1999.01.01|1|1/2-1/2", two),
        // The same player, with the same forced draw against somebody else.
        chess("Cedar|Gorse|2005.01.01|1|1/2-1/2", two),
        chess("Hazel|Ivy|1990.01.01|1|1-0", three),
        chess("Hazel|Ivy|1990.01.01|1|0-1", three),
        chess("Hazel|Evy|1990.01.01|1|*", three),
        chess("Juniper|Larch|1980.01.01|1|1-0", &["e4".into(), "e4".into()]),
    ];
    scratch.write("all.pgn", records.concat());

    let summary = scratch.summary(&["clean", "all.pgn", "-o", "out"]);
    assert_eq!(
        ["kept", "dropped", "conflicts"].map(|key| summary[key].as_u64().unwrap()),
        [8, 5, 2]
    );
    assert_eq!(
        dropped(&scratch),
        ["0 copy 1", "2 cut-short 1", "10 copy 9", "11 copy 9", "12 illegal-san"]
    );
    assert_eq!(
        conflicts(&scratch),
        ["1 players 6 true", "1 players 7 true", "1 players 8 true"]
            .into_iter()
            .chain(["2 winner 9 true", "2 winner 10 false", "2 winner 11 false"])
            .collect::<Vec<_>>()
    );
    assert_eq!(scratch.read("out/unreadable.pgn"), records[12]);
    assert!(scratch.read("out/games.pgn").contains("{a fine move}"));

    let again = scratch.summary(&["clean", "out", "-o", "again"]);
    assert_eq!(again["dropped"], 0);
    assert_eq!(scratch.read("again/games.pgn"), scratch.read("out/games.pgn"));
}

#[test]
fn go_copies_are_found_in_any_orientation_and_under_any_name() {
    let scratch = Scratch::new();
    let [one, two] = &long_games(&scratch, &go_sample(), "2")[..] else { panic!() };
    let records = [
        sgf_of("PB[Lee Sedol]PW[Gu Li]DT[2014-01-26]", &one[..40], true),
        sgf_of("PB[Yi Se-tol]PW[Ku Li]DT[2014-01-26]RE[B+R]", one, true),
        sgf_of("PB[Lee Sedol]PW[Gu Li]DT[2014-01-27]RE[B+R]C[With a comment]", one, false),
        sgf_of("PB[Ash]PW[Birch]", two, false),
        sgf_of("PB[Ash]PW[Cedar]", &two[..40], false),
        sgf_of("PB[Ash]PW[Birch]", &two[..20], true),
    ];
    scratch.write("all.sgf", records.concat()).ok(&["clean", "all.sgf", "-o", "out"]);

    assert_eq!(dropped(&scratch), ["1 copy 2", "5 cut-short 3"]);
    assert_eq!(conflicts(&scratch), ["1 date 1 false", "1 date 2 true"]);
    let kept = [0, 2, 3, 4].map(|record| &*records[record]);
    assert_eq!(scratch.read("out/games.sgf"), kept.concat());
}

#[test]
fn what_strays_from_the_standard_is_mended_around_its_notes() {
    let scratch = Scratch::new();
    let pgn = b"[White \"J\xf6rg \"Ace\" M\xfcller\"]\r\n{before}\r\n1) e2-e4! ; sharp }\r\n\r\n\
                e7e5 (1... c5 {Sicilian}) 2. Ng1f3 +- [2. f4] $1 1:0 {resigned}\r\n";
    let sgf = b"(GaMe[1]SZ[9:9]CA[GBK]PB[\xb9\xc5\xc1\xa6]C[Ash [3d] says \
                \xc4\xe3\xba\xc3\xa3\xac\xd5\xe2\xca\xc7\xd2\xbb\xc5\xcc\xba\xc3\xc6\xe5]\r\n\
                ;B[c c](;W[pass])(;W[dd]C[or]";
    scratch.write("in/a.pgn", pgn).write("in/b.sgf", sgf).ok(&["clean", "in", "-o", "out"]);

    assert_eq!(
        scratch.read("out/games.pgn"),
        "[White \"Jörg \\\"Ace\\\" Müller\"]\n\n{before} 1. e4 $1 ; sharp }\n1... e5 \
         (1... c5 {Sicilian}) 2. Nf3 $18 { [2. f4] } $1 {resigned} 1-0\n\n"
    );
    assert_eq!(
        scratch.read("out/games.sgf"),
        "(;GM[1]SZ[9]CA[UTF-8]PB[古力]C[Ash [3d\\] says 你好，这是一盘好棋]\n\
         ;B[cc](;W[])(;W[dd]C[or]))\n"
    );
}

#[test]
fn every_case_is_the_same_game_after_cleaning() {
    let scratch = Scratch::new();
    let cases = fixture("cases");
    let summary = scratch.summary(&["clean", &cases, "--keep-repeats", "-o", "out"]);
    let fields = ["game", "black", "white", "date", "winner", "size", "setup_black", "moves"];
    let described = |input: &str| {
        let mut games: Vec<_> = scratch
            .games(&[input])
            .iter()
            .map(|game| fields.map(|field| game[field].clone()))
            .collect();
        games.sort_by_key(|game| game[0].to_string());
        games
    };
    let before = described(&cases);
    let after = described("out");
    assert_eq!(before.len(), after.len());
    before.iter().zip(&after).for_each(|(before, after)| assert_eq!(before, after));

    let skipped = scratch.table("out/skipped");
    assert!(!skipped.is_empty() && summary["dropped"] == skipped.len());
    let place = ["file", "game_index", "reason"];
    assert_eq!(cells(&scratch.table("out/dropped"), &place), cells(&skipped, &place));
}

#[test]
fn other_formats_pipes_and_selections_are_accounted_for() {
    let scratch = Scratch::new();
    let table = "white,black,moves\nAsh,Elm,e4 e5\nBirch,,e4 Ke7\n\
                 Cedar,,d4 d5\nDamson,,c4\nAsh,Elm,e4 e5\n";
    let arguments = ["clean", "-", "--where", "player!=Cedar", "-o", "out"];
    let ran = scratch.run_with_input(&arguments, table.as_bytes());
    assert_eq!(ran.status, 0);
    assert_eq!(dropped(&scratch), ["1 illegal-san", "2 not-selected", "4 copy 0"]);
    assert_eq!(scratch.read("out/unreadable.txt"), "Birch,,e4 Ke7\n\n");
    assert_eq!(scratch.moves(&["out/games.pgn"]), ["e2e4 e7e5", "c2c4"]);

    let sampled = scratch.summary(&["clean", &chess_sample(), "--sample", "7", "-o", "out"]);
    assert_eq!((&sampled["kept"], &sampled["dropped"]), (&7.into(), &1993.into()));
    scratch.fails(&["clean", "out/games.pgn", "-o", "out"], 1, "holds the input");
}

#[test]
fn aliases_make_copies_and_the_names_stay_as_written() {
    let scratch = Scratch::new();
    let moves = ["e4".into(), "e5".into()];
    let records = ["Kortschnoj|Ash|1980.01.01|1|*", "Viktor Korchnoi|Ash|1980.01.01|1|*"];
    scratch.write("two.pgn", records.map(|header| chess(header, &moves)).concat());
    scratch.write("same.csv", "name,same_as\nKortschnoj,Viktor Korchnoi\n");

    assert_eq!(scratch.summary(&["clean", "two.pgn"])["kept"], 2);
    scratch.ok(&["clean", "two.pgn", "--aliases", "same.csv", "-o", "out"]);
    assert_eq!(scratch.read("out/games.pgn"), chess(records[0], &moves));
}

#[test]
fn no_comment_is_lost_without_a_word() {
    let scratch = Scratch::new();
    let pgn = "Club games\n\n1. e4 e5 (1... ♘f6 2. e4-e5 and so on) 1-0 ; on time\n\n\
               {A quiet one}\n\n\
               1. d4 {[%clk 0:03:00]} d5 {[%clk 0:03:00]} *\n\n1. d4 {solid} d5 *\n";
    scratch.write("club.pgn", pgn).ok(&["clean", "club.pgn", "-o", "out"]);
    assert_eq!(
        scratch.read("out/games.pgn"),
        "1. e4 e5 (1... Nf6 2. e5 {and so on}) {on time} 1-0\n\n\
         1. d4 {[%clk 0:03:00]} d5 {[%clk 0:03:00]} *\n\n1. d4 {solid} d5 *\n\n"
    );
    assert_eq!(scratch.read("out/between_games.txt"), "Club games\n\n{A quiet one}\n\n");

    scratch.write("broken.sgf", b"(;PB[Ash\xff];B[aa])");
    let ran = scratch.run(&["clean", "broken.sgf", "--charset", "utf-8"]);
    assert!(ran.stderr.contains("some bytes in 1 game could not be decoded"), "{}", ran.stderr);
}

#[test]
fn an_undated_record_does_not_join_games_of_two_days() {
    let scratch = Scratch::new();
    let moves = long_games(&scratch, &chess_sample(), "1").remove(0);
    let records = [("2020.01.01", 24), ("?", 30), ("2021.01.01", 40)]
        .map(|(date, plies)| chess(&format!("Ash|Birch|{date}|?|*"), &moves[..plies]));
    scratch.write("chain.pgn", records.concat()).ok(&["clean", "chain.pgn", "-o", "out"]);
    assert_eq!(dropped(&scratch), ["1 cut-short 2"]);
}
