//! `players`, `--aliases`, the nearest names, and errors over players.

use std::collections::BTreeSet;

use moveweave::{Color, Database, Input};

use crate::support::{Scratch, assert_near, chess_sample, number, pgn};

const ALIASES: &str = "name,same_as\n\"Anand,V\",\"Anand, Viswanathan\"\n";

fn game(white: &str, black: &str, more: &[(&str, &str)], moves: &str) -> String {
    pgn(&[&[("White", white), ("Black", black)], more].concat(), moves)
}

fn with_two_spellings() -> Scratch {
    let scratch = Scratch::new();
    let first = [("Date", "1995.09.25"), ("Result", "1-0"), ("WhiteElo", "2725")];
    let second = [("Date", "2010.??.??"), ("Result", "1/2-1/2"), ("BlackElo", "2803")];
    let games = [
        game("Anand, Viswanathan", "Ash", &first, "1. e4 c5"),
        game("Anand, Viswanathan", "Ash", &first, "1. e4 c5"),
        game("Birch", "Anand,V", &second, "1. d4 d5 2. c4"),
        game("Ash", "Birch", &[], "1. c4 e5"),
    ];
    scratch.write("games.pgn", games.concat()).write("aliases.csv", ALIASES);
    scratch
}

fn suggestions(scratch: &Scratch, games: &[String]) -> BTreeSet<String> {
    scratch.write("games.pgn", games.concat()).ok(&["players", "games.pgn", "-o", "out"]);
    let rows = scratch.table("out/suggested_aliases");
    rows.iter()
        .map(|row| format!("{} = {}: {}", row["name"], row["same_as"], row["evidence"]))
        .collect()
}

#[test]
fn a_player_is_counted_once_under_all_their_names() {
    let scratch = with_two_spellings();
    assert_eq!(scratch.summary(&["players", "games.pgn", "-o", "found"])["players"], 4);
    let aliases = "found/suggested_aliases.csv";
    scratch.ok(&["players", "games.pgn", "--aliases", aliases, "-o", "out"]);
    assert_eq!(
        scratch.read("out/players.csv"),
        "player,games,score,first_date,last_date,best_level,wins,draws,losses\n\
         \"Anand, Viswanathan\",2,0.75,1995-09-25,2010,2803,1,1,0\n\
         Ash,2,0.0,1995-09-25,1995-09-25,,0,0,1\n\
         Birch,2,0.5,2010,2010,,0,1,0\n"
    );
    let with_repeats = scratch.summary(&["players", "games.pgn", "--keep-repeats"]);
    assert_eq!(with_repeats["input"]["selected"], 4);
    scratch.fails(
        &["players", "games.pgn", "--aliases", aliases, "-o", "found"],
        1,
        "holds the input",
    );
}

#[test]
fn names_are_suggested_with_their_evidence_and_never_for_opponents() {
    let scratch = Scratch::new();
    let long = scratch.moves(&[&chess_sample(), "--where", "moves=60..", "--sample", "2"]);
    let pairs = [
        ("Ash,A", "Birch, Bo"),
        ("Ash, Ann", "BIRCH,BO"),
        // Short for two.
        ("Cedar,C", "Cedar, Cy"),
        ("Cedar, Cal", "Fir,F"),
        // They played each other.
        ("Elm,E", "Elm, Eve"),
        ("Fir, Flo", "Fir, Fay"),
    ];
    let mut openings = ["e4", "d4", "c4", "b3", "g3", "f4"].into_iter();
    let mut games =
        Vec::from(pairs.map(|(white, black)| game(white, black, &[], openings.next().unwrap())));
    games.extend([
        game("Korchnoi", "Gorse", &[], &long[0]),
        game("Kortschnoj", "Gorse", &[], &long[0]),
        // The colours are the wrong way round, and then the players are others.
        game("Hazel", "Ivy", &[], &long[1]),
        game("Ivy", "Hazel", &[], &long[1]),
        game("Juniper", "Larch", &[], &long[1]),
    ]);
    let expected = [
        "Ash,A = Ash, Ann: abbreviates it and no other",
        "BIRCH,BO = Birch, Bo: the same letters",
        "Kortschnoj = Korchnoi: a copy of one game has both",
    ];
    assert_eq!(suggestions(&scratch, &games), expected.map(String::from).into());
}

#[test]
fn a_namesake_with_one_game_does_not_hide_a_master() {
    let scratch = Scratch::new();
    let with_games = |games: usize| {
        let names = ["Anand,V", "Anand,Vignesh"].into_iter().chain(["Anand, Viswanathan"; 100]);
        let years = names.take(games).zip(1900..);
        let games =
            years.map(|(name, year)| game(name, "?", &[("Date", &year.to_string())], "1. e4"));
        suggestions(&scratch, &games.collect::<Vec<_>>()).len()
    };
    assert_eq!([with_games(50), with_games(102)], [0, 1]);
}

#[test]
fn any_spelling_names_the_player_and_records_keep_their_own() {
    let scratch = with_two_spellings();
    for name in ["anand,v", "Anand, Viswanathan"] {
        let input = ["games.pgn", "--aliases", "aliases.csv"];
        let player = format!("player={name}");
        let games = scratch.games(&[&input[..], &["--where", &player]].concat());
        assert_eq!((games.len(), &games[2]["black"]), (3, &"Anand,V".into()));

        let run = |command, more: &[&str]| {
            scratch.ok(&[&[command], &input[..], more, &["-o", "out", "--force"]].concat())
        };
        run("network", &["--moves-by", &player]);
        assert_eq!(
            scratch.table("out/nodes").iter().map(|row| number(row, "count")).sum::<f64>(),
            2.0
        );
        let printed = run("tree", &["--player", name]);
        assert!(printed.contains("as White (1 game) and 50% as Black (1 game)"), "{printed}");
    }

    scratch.ok(&["import", "games.pgn", "--aliases", "aliases.csv", "-o", "corpus"]);
    assert_eq!(scratch.games(&["corpus", "--where", "player=Anand,V"]).len(), 1);
}

#[test]
fn a_database_keeps_its_aliases_and_a_call_may_bring_others() {
    let scratch = with_two_spellings();
    let plain = Input::new([scratch.path("games.pgn")]);
    let with_aliases = |mut input: Input| {
        input.aliases = Some(scratch.path("aliases.csv"));
        input
    };
    let players =
        |input: Input| moveweave::players(&input, &Default::default()).unwrap().summary.players;

    let joined = Database::open(&with_aliases(plain.clone())).unwrap();
    let his = joined.select(["player=Anand,V"]).unwrap();
    assert_eq!((his.len(), his.get(2).unwrap().player(Color::Black)), (3, Some("Anand,V")));
    assert_eq!(joined.group_by("player").unwrap().len(), 3);
    assert_eq!(players(joined.input()), 3);

    let apart = Database::open(&plain).unwrap();
    assert_eq!([players(apart.input()), players(with_aliases(apart.input()))], [4, 3]);
}

#[test]
fn a_wrong_file_of_aliases_is_refused_with_its_place() {
    let scratch = with_two_spellings();
    for (text, cause) in [
        ("name,same_as\nAsh,Birch\nAnand,V,Anand\n", "bad.csv, line 3: the header has 2 cells"),
        ("name,same_as\nAsh,\n", "line 2: the row has no same_as"),
        ("name,same_as\n\"Ash,Birch\n", "line 2: a quote is not closed"),
        ("Ash,Birch\nname,same_as\n", "need the header 'name,same_as'"),
    ] {
        scratch.write("bad.csv", text).fails(
            &["info", "games.pgn", "--aliases", "bad.csv"],
            1,
            cause,
        );
    }
    scratch.fails(&["info", "games.pgn", "--aliases", "none.csv"], 1, "none.csv: no such file");

    scratch.write("slip.csv", "name,same_as\nBirtch,Ash\n");
    let ran = scratch.run(&["players", "games.pgn", "--aliases", "slip.csv"]);
    assert!(ran.stderr.contains("no game has 1 name of --aliases, such as 'birtch'"));

    scratch.write("excel.csv", "\u{feff}Same as;Name\r\nAnand, Viswanathan; Anand,V \r\n;\r\n");
    assert_eq!(scratch.summary(&["players", "games.pgn", "--aliases", "excel.csv"])["players"], 3);
}

#[test]
fn a_player_whom_no_game_has_gets_the_nearest_names() {
    let scratch = with_two_spellings();
    let hint = "'Birtch'; the nearest name is 'Birch'";
    for (command, option, value) in [
        ("info", "--where", "player=Birtch"),
        ("tree", "--where", "black=Birtch"),
        ("tree", "--player", "Birtch"),
        ("rank", "--moves-by", "player=Birtch"),
        ("anomalies", "--moves-by", "player=Birtch"),
        ("compare", "--a", "player=Birtch"),
    ] {
        scratch.fails(&[command, "games.pgn", option, value], 1, hint);
    }
    for condition in ["player=Ash|Birtch", "player!=Birtch"] {
        let ran = scratch.run(&["games", "games.pgn", "--where", condition]);
        assert!(ran.status == 0 && ran.stderr.contains(hint), "{}", ran.stderr);
    }
    let found =
        scratch.run(&["games", "games.pgn", "--where", "player=Birch", "--where", "date=1800"]);
    assert!(!found.stderr.contains("Birch"), "{}", found.stderr);

    let games = Database::open(&Input::new([scratch.path("games.pgn")])).unwrap();
    let nobody = games.select(["player=Birtch"]).unwrap().input();
    assert!(moveweave::tree(&nobody, &Default::default()).unwrap_err().to_string().contains(hint));
}

/// 40 games, each played 40 times: always by the same one of 40 players, or once by each.
fn games_of_players(scratch: &Scratch, are_alike: bool) -> String {
    let games = scratch.moves(&[&chess_sample(), "--sample", "40"]);
    let records = (0..1600).map(|place| {
        let player = if are_alike { place % 40 } else { place / 40 };
        game(&format!("P{player}"), "?", &[], &games[place % 40])
    });
    records.collect()
}

#[test]
fn errors_over_players_are_large_only_where_a_players_games_are_alike() {
    let scratch = Scratch::new();
    let error = |are_alike| {
        scratch.write("games.pgn", games_of_players(&scratch, are_alike));
        let command =
            ["network", "games.pgn", "--keep-repeats", "--player-errors", "30", "-o", "out"];
        let slope = scratch.summary(&command)["frequency_slope"]["slope"].as_f64().unwrap();
        let row = scratch.table("out/player_errors").remove(0);
        assert_near(number(&row, "value"), slope, 1e-12);
        number(&row, "error")
    };
    let [of_alike, of_mixed] = [true, false].map(error);
    assert!(of_alike > 0.005 && of_mixed < 1e-9, "{of_alike} {of_mixed}");

    scratch.fails(&["tree", &chess_sample(), "--player-errors", "5"], 1, "need 10 players");
    scratch.fails(&["growth", "games.pgn", "--player-errors", "1"], 2, "at least 2");
}
