//! A condition chooses the games that the user means, or says why it cannot.

use moveweave::{Database, ErrorKind, Input};

use crate::support::*;

fn club() -> Scratch {
    let scratch = Scratch::new();
    let games = [
        [("White", "Kramnik,V"), ("Event", "Elmtown Blitz"), ("Date", "2001.??.??")],
        [("White", "Kramnik, Vladimir"), ("Event", "Elmtown Open"), ("Date", "2002.05.05")],
        [("White", "Kramnik, Vladimir"), ("Event", "Elmtown Rapid"), ("Date", "2002.05.06")],
        [("White", "Ash"), ("Event", "Elmtown Blitz"), ("TimeControl", "5400+30")],
    ];
    let with_black = |tags: [_; 3]| pgn(&[&tags[..], &[("Black", "Birch")]].concat(), "1. e4 e5");
    scratch.write("club.pgn", games.map(with_black).concat());
    scratch.ok(&["import", "club.pgn", "-o", "corpus"]);
    scratch
}

#[test]
fn a_condition_that_cannot_hold_is_an_error_everywhere() {
    let scratch = club();
    scratch.write("go.sgf", "(;SZ[9];B[cc];W[gg])");
    for (input, condition, cause) in [
        ("club.pgn", "corner=Q16 R17", "is for Go"),
        ("corpus", "shape!=XO/OX", "is for Go"),
        ("club.pgn", "opening=e4 e5|d4 D5", "'d4 D5' is not an opening of chess"),
        ("club.pgn", "position=e4|Q16", "is for Go"),
        ("corpus", "rank!=1d..", "have no ranks"),
        ("club.pgn", "handicap=0", "no handicap"),
        ("go.sgf", "material=KvK", "is for chess"),
        ("go.sgf", "opening=Q16", "not an opening of 9x9 Go"),
    ] {
        for command in ["games", "tree", "clean"] {
            scratch.fails(&[command, input, "--where", condition], 2, cause);
        }
        scratch.fails(&["compare", input, "--a", condition], 2, cause);
        let database = Database::open(&Input::new([scratch.path(input)])).unwrap();
        assert_eq!(database.select([condition]).unwrap_err().kind(), ErrorKind::Usage);
    }
    assert_eq!(scratch.games(&["club.pgn", "go.sgf", "--where", "opening=e4|C7"]).len(), 5);
}

#[test]
fn an_events_name_gives_the_speed_where_no_clock_does() {
    let scratch = club();
    for input in ["club.pgn", "corpus"] {
        let speeds: Vec<_> =
            scratch.games(&[input]).iter().map(|it| it["speed"].to_string()).collect();
        assert_eq!(speeds.join(" "), r#""blitz" null "rapid" "classical""#);
    }
}

#[test]
fn games_that_lack_a_field_are_counted_and_a_misspelt_tag_gets_the_nearest() {
    let scratch = club();
    let database = Database::open(&Input::new([scratch.path("club.pgn")])).unwrap();
    for (conditions, warning) in [
        (&["speed!=blitz"][..], "'speed!=blitz' keeps 1 game with no known speed"),
        (&["elo=2000.."], "leaves out 4 games with no rating"),
        (&["white=Kramnik*", "elo!=2000.."], "keeps 3 games with no rating"),
        (&["date=2001-05"], "leaves out 2 games with no date that is precise enough"),
        (&["tag.TimeControl=60"], "leaves out 3 games with no tag TimeControl"),
        (&["tag.Evnt!=x"], "no game has the tag 'Evnt'; the nearest name is 'Event'"),
    ] {
        for input in ["club.pgn", "corpus"] {
            let flags = conditions.iter().flat_map(|condition| ["--where", condition]);
            scratch.warns(&["games", input].into_iter().chain(flags).collect::<Vec<_>>(), warning);
        }
        let warnings = database.select(conditions.iter().copied()).unwrap().warnings();
        assert!(warnings.concat().contains(warning), "{warnings:?}");
    }
    scratch.fails(&["tree", "club.pgn", "--where", "tag.Evnt=x"], 1, "'Event'");
    assert_eq!(scratch.run(&["games", "club.pgn", "--where", "event=*Blitz"]).stderr, "");
}

#[test]
fn names_match_whatever_their_accents_and_unicode_form() {
    let scratch = Scratch::new();
    let file = fixture("edits/names-accents-and-case.pgn");
    for name in ["Érable, Zoé", "E\u{301}rable, Zoe\u{301}", "erable, zoe", "ÉRA*"] {
        assert_eq!(scratch.games(&[&file, "--where", &format!("player={name}")]).len(), 3);
        let mover = format!("player={name}");
        scratch.ok(&["network", &file, "--moves-by", &mover, "-o", "out"]);
        assert_eq!(column::<u64>(&scratch.table("out/nodes"), "count").iter().sum::<u64>(), 6);
    }
    scratch.ok(&["players", &file, "-o", "players"]);
    let players = scratch.table("players/players");
    assert_eq!([&players[1]["player"], &players[1]["games"]], ["Érable, Zoé", "2"]);
}

#[test]
fn another_spelling_is_named_with_its_games_and_both_can_be_given() {
    let scratch = club();
    for (command, option, prefix) in [
        ("games", "--where", "player="),
        ("tree", "--player", ""),
        ("network", "--moves-by", "player="),
    ] {
        let one = format!("{prefix}Kramnik,V");
        scratch.warns(&[command, "corpus", option, &one], "2 games of 'Kramnik, Vladimir'");
        let ran = scratch.run(&[command, "corpus", option, &format!("{one}|Kramnik, Vladimir")]);
        assert!(ran.status == 0 && !ran.stderr.contains("Kramnik"), "{}", ran.stderr);
    }
    let both = ["--player", "Kramnik,V|Kramnik, Vladimir", "--book", "book.pgn"];
    scratch.ok(&[&["tree", "corpus"], &both[..]].concat());
    assert!(scratch.read("book.pgn").contains("3 games"));
}

#[test]
fn an_alias_that_joins_two_opponents_gets_a_warning() {
    let scratch = club();
    scratch.write("same.csv", "name,same_as\nAsh,Birch\n");
    let warning = "one name in 1 game; the first is between 'Ash' and 'Birch'";
    scratch.warns(&["info", "club.pgn", "--aliases", "same.csv"], warning);
}

#[test]
fn a_position_may_be_written_in_any_usual_way() {
    let scratch = club();
    let board = "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR";
    for fen in [
        format!("{board} w HAha - 0 2"),
        format!("{board} w KQkq - bm Nf3; id \"open game\";"),
        format!("{board}_w_KQkq_-_0_2"),
        format!("[FEN \"{board} w KQkq - 0 2\"]"),
    ] {
        scratch.ok(&["search", "club.pgn", "--for", &format!("position={fen}"), "-o", "out"]);
        assert_eq!(column::<u32>(&scratch.table("out/hits"), "ply"), [2; 4], "{fen}");
    }
    let with_moves = format!("position=[FEN \"{board} w KQkq -\"] Nf3");
    scratch.fails(&["search", "club.pgn", "--for", &with_moves], 2, "of the FEN");
}
