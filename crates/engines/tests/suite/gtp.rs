//! Checks the Go engine as a controller meets it.

use std::fs::File;
use std::io::BufReader;

use moveweave_engines::gtp::{GoEngineSettings, GtpEngine, GtpError, serve};
use moveweave_engines::predict::{Knowledge, PredictorModel};
use moveweave_test_support::fixture;
use moveweave_test_support::naive_go::{Board, Point, vertex};

/// The command `gtp` uses these settings by default.
const USUAL: GoEngineSettings =
    GoEngineSettings { playouts: 0, knowledge: Knowledge::Network, may_resign: true, seed: 0 };

fn searching(playouts: u32) -> GoEngineSettings {
    GoEngineSettings { playouts, ..USUAL }
}

struct Engine(GtpEngine);

impl Engine {
    fn send(&mut self, command: &str) -> Result<String, GtpError> {
        self.0.respond(command).unwrap().result
    }
}

fn engine(settings: &GoEngineSettings) -> Engine {
    let file = File::open(fixture("model-v1/go/model.bin")).unwrap();
    let model = PredictorModel::read(BufReader::new(file)).unwrap();
    Engine(GtpEngine::new(model.into(), *settings).unwrap())
}

/// Returns an engine with the stones of a diagram, whose rows are separated by `/`.
fn engine_at(diagram: &str, settings: &GoEngineSettings) -> Engine {
    let mut engine = engine(settings);
    let size = diagram.split('/').count() as i32;
    engine.send(&format!("boardsize {size}")).unwrap();
    for (y, row) in (0..).zip(diagram.split('/')) {
        for (x, stone) in (0..).zip(row.trim().chars()).filter(|&(_, stone)| stone != '.') {
            let color = if stone == 'X' { "black" } else { "white" };
            engine.send(&format!("play {color} {}", vertex(size, (x, y)))).unwrap();
        }
    }
    engine
}

/// Sends each command, and expects its answer, or its refusal after `?`.
#[track_caller]
fn converse(engine: &mut Engine, dialogue: &[(&str, &str)]) {
    for &(command, expected) in dialogue {
        let answer = engine.send(command).unwrap_or_else(|error| format!("?{error}"));
        assert_eq!(answer, expected, "{command}");
    }
}

fn both_ways() -> [GoEngineSettings; 2] {
    [USUAL, GoEngineSettings { may_resign: false, ..searching(300) }]
}

#[test]
fn every_listed_command_is_known_and_survives_any_arguments() {
    let mut engine = engine(&searching(2));
    let commands = engine.send("list_commands").unwrap();
    let required = "protocol_version name version known_command list_commands quit boardsize \
                    clear_board komi play genmove";
    assert!(required.split(' ').all(|command| commands.lines().any(|known| known == command)));

    let words = ["", "b", "4", "0", "-1", "1e308", "nan", "4294967295", "A1", "pass", "é", "dead"];
    for command in commands.lines() {
        assert_eq!(engine.send(&format!("known_command {command}")).unwrap(), "true");
        engine.send("boardsize 4").unwrap();
        for [first, second] in words.iter().flat_map(|first| words.map(|second| [first, second])) {
            let answer = engine.send(&format!("{command} {first} {second} {first}"));
            assert!(!answer.unwrap_or_default().contains("\n\n"), "an empty line would end it");
        }
    }
}

#[test]
fn bad_commands_get_the_protocols_words_and_change_nothing() {
    let mut engine = engine_at(".XO../XO.O./.XO../...../.....", &USUAL);
    converse(&mut engine, &[("play b C4", "")]);
    let before = engine.send("showboard").unwrap();
    converse(
        &mut engine,
        &[
            ("play w B4", "?illegal move"),
            ("play w A5", "?illegal move"),
            ("play w C4", "?illegal move"),
            ("play w F1", "?illegal move"),
            ("play w I1", "?syntax error"),
            ("play red A1", "?syntax error"),
            ("genmove", "?syntax error"),
            ("boardsize 26", "?unacceptable size"),
            ("boardsize nine", "?syntax error"),
            ("komi inf", "?syntax error"),
            ("fixed_handicap 2", "?board not empty"),
            ("final_status_list asleep", "?syntax error"),
            ("showboard", &before),
            // A ko binds only the other side, and only for a move.
            ("play B b4", ""),
            ("undo", ""),
            ("showboard", &before),
            ("play w B4", "?illegal move"),
            ("play w E1", ""),
            ("play b pass", ""),
            ("play WHITE B4", ""),
        ],
    );
}

#[test]
fn handicaps_are_placed_and_cannot_be_undone() {
    let mut engine = engine(&USUAL);
    converse(
        &mut engine,
        &[
            ("fixed_handicap 10", "?invalid number of stones"),
            ("fixed_handicap 3", "Q16 D4 D16"),
            ("undo", "?cannot undo"),
            ("play w D16", "?illegal move"),
            ("clear_board", ""),
            ("set_free_handicap C3", "?bad vertex list"),
            ("set_free_handicap C3 C3", "?bad vertex list"),
            ("set_free_handicap C3 pass", "?bad vertex list"),
            ("set_free_handicap C3 Z25", "?bad vertex list"),
            ("set_free_handicap C3 K10", ""),
            ("play w K10", "?illegal move"),
            ("boardsize 5", ""),
            ("komi 0.5", ""),
            ("set_free_handicap C3 B2 B3 B4 D2 D3 D4 C2 C4", ""),
            ("final_score", "B+15.5"),
            ("boardsize 19", ""),
            ("clear_board", ""),
            ("place_free_handicap 361", "?invalid number of stones"),
        ],
    );
    let stones = engine.send("place_free_handicap 13").unwrap();
    assert_eq!(stones.split(' ').count(), 13);
    assert_eq!(engine.send("showboard").unwrap().matches('X').count(), 13);
}

/// Black has 28 points, with a dead white stone among them, and White 21.
const FINISHED: &str = "...XO../...XO../XXXXOOO/.O.XO../...XO../XXXXOOO/...XO..";

#[test]
fn a_finished_game_is_passed_and_counted_without_its_dead() {
    for settings in both_ways() {
        let dialogue = [
            ("komi 6.5", ""),
            ("genmove b", "pass"),
            ("genmove w", "pass"),
            ("final_status_list dead", "B4"),
            ("final_score", "B+0.5"),
            ("komi 7", ""),
            ("final_score", "0"),
            ("komi 9", ""),
            ("final_score", "W+2"),
        ];
        converse(&mut engine_at(FINISHED, &settings), &dialogue);
    }
}

#[test]
fn cleaning_up_takes_the_dead_off_the_board() {
    let mut engine = engine_at(FINISHED, &USUAL);
    let moves = (0..9).take_while(|_| engine.send("kgs-genmove_cleanup b").unwrap() != "pass");
    assert_eq!(moves.count(), 3);
    converse(&mut engine, &[("final_status_list dead", "")]);
}

#[test]
fn a_pass_is_not_answered_while_a_point_is_open() {
    for settings in both_ways() {
        let diagram = "..X.O../..XXO../XXXXOOO/...XO../...XO../XXXXOOO/...XO..";
        converse(&mut engine_at(diagram, &settings), &[("play w pass", ""), ("genmove b", "D7")]);
    }
}

#[test]
fn a_seki_is_left_standing() {
    // The three black stones at the top and the white ones around them share two liberties.
    let seki =
        ".XXX.OX../OOOOOOX../XXXXXXXXX/.X.X.X.X./XXXXXXXXX/OOOOOOOOO/.O.O.O.O./OOOOOOOOO/.O.O.O.O.";
    for settings in both_ways() {
        let dialogue =
            [("genmove w", "pass"), ("genmove b", "pass"), ("final_status_list dead", "")];
        converse(&mut engine_at(seki, &settings), &dialogue);
    }
}

#[test]
fn small_eye_spaces_live_and_die_as_the_textbook_says() {
    let rest = "OOOOOOOOO/.O.O.O.O./OOOOOOOOO/XXXXXXXXX/.X.X.X.X./XXXXXXXXX";
    for (corner, lives) in [
        ("..XO.O.O./..XOOOOOO/XXXOOOOOO", false),
        (".OO.XO.O./XXXXXOOOO/OOOOOOOOO", false),
        (".O.XO.O.O/XXXXOOOOO/OOOOOOOOO", false),
        ("....XO.O./XXXXXOOOO/OOOOOOOOO", true),
        (".OX.XO.O./XXXXXOOOO/OOOOOOOOO", true),
        (".....XO../XXXXXXOOO/OOOOOOOOO", true),
    ] {
        let mut engine = engine_at(&format!("{corner}/{rest}"), &USUAL);
        let living = engine.send("final_status_list alive").unwrap();
        assert_eq!(living.contains("C8"), lives, "{corner}");
    }
}

#[test]
fn a_search_finds_the_vital_point_without_any_priors() {
    // White's three points at the top live or die at the middle one, and with them the game.
    let diagram = "O...OX./OOOOOX./XXXXXXX/.X.X.X./XXXXXXX/OOOOOOO/.O.O.O.";
    let settings = GoEngineSettings { knowledge: Knowledge::None, ..searching(500) };
    for color in ["b", "w"] {
        let genmove = format!("genmove {color}");
        converse(&mut engine_at(diagram, &settings), &[("komi 10.5", ""), (&genmove, "C7")]);
    }
}

#[test]
fn a_lost_game_is_resigned_unless_that_is_forbidden() {
    let diagram = "..X.O../..XXO../XXXXOOO/...XO../...XO../XXXXOOO/...XO..";
    let settings = searching(300);
    converse(&mut engine_at(diagram, &settings), &[("komi 30", ""), ("genmove b", "resign")]);
    let mut stubborn = engine_at(diagram, &GoEngineSettings { may_resign: false, ..settings });
    converse(&mut stubborn, &[("komi 30", ""), ("play w pass", ""), ("genmove b", "D7")]);
}

#[test]
fn the_clock_cuts_a_search_short() {
    let mut engine = engine(&searching(40));
    let mut playouts_after = |command: &str| {
        engine.send(command).unwrap();
        engine.send("reg_genmove b").unwrap();
        engine.send("moveweave-playouts").unwrap()
    };
    assert_eq!(playouts_after("time_settings 1000000 0 0"), "40");
    assert_eq!(playouts_after("time_left b 0 0"), "1");
    assert_eq!(playouts_after("time_settings 0 1 0"), "40");
}

fn is_eye(board: &Board, is_black: bool, (x, y): Point) -> bool {
    let on_board = |points: [Point; 4]| points.into_iter().filter(|&point| board.has(point));
    let mut sides = on_board([(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]);
    let corners = on_board([(x - 1, y - 1), (x + 1, y - 1), (x - 1, y + 1), (x + 1, y + 1)]);
    let foes = corners.clone().filter(|&point| board.stone(point) == Some(!is_black)).count();
    sides.all(|point| board.stone(point) == Some(is_black)) && foes < 1 + corners.count() / 4
}

/// Plays a game to two passes, holds each move to the rules, and says whether Black won.
fn referee(size: i32, engines: &mut [Engine; 2]) -> bool {
    engines.iter_mut().for_each(|engine| converse(engine, &[(&format!("boardsize {size}"), "")]));
    let points: Vec<_> = (0..size * size).map(|i| (i % size, i / size)).collect();
    let mut board = Board::new(size);
    let mut seen = Vec::new();
    let mut passes = 0;
    for turn in 0..3 * points.len() {
        let is_black = turn % 2 == 0;
        let color = if is_black { "b" } else { "w" };
        let answer = engines[turn % 2].send(&format!("genmove {color}")).unwrap();
        engines[1 - turn % 2].send(&format!("play {color} {answer}")).unwrap();

        let point = points.iter().copied().find(|&point| vertex(size, point) == answer);
        assert!(
            point.map_or(answer == "pass", |point| !is_eye(&board, is_black, point)),
            "{answer}"
        );
        board = board.after(is_black, point).unwrap();
        let stones: Vec<_> = points.iter().map(|&point| board.stone(point)).collect();
        assert!(point.is_none() || !seen.contains(&stones), "{answer} repeats a position");
        seen.push(stones);

        passes = if point.is_none() { passes + 1 } else { 0 };
        if passes == 2 {
            return engines[0].send("final_score").unwrap().starts_with('B');
        }
    }
    panic!("the game did not end");
}

#[test]
fn games_end_by_the_rules_and_fill_no_eye() {
    let random = GoEngineSettings { knowledge: Knowledge::None, ..USUAL };
    let mut engines = [engine(&USUAL), engine(&random)];
    for size in [4, 4, 4, 5, 5, 5, 6, 7, 9, 13] {
        referee(size, &mut engines);
        engines.swap(0, 1);
    }
}

#[test]
fn a_search_beats_its_predictor() {
    let [alone, search] = both_ways();
    let mut engines = [engine(&alone), engine(&search)];
    let wins = (0..6).filter(|_| !referee(7, &mut engines)).count();
    assert!(wins >= 5, "{wins} of 6");
}

#[test]
fn a_position_that_is_set_up_through_a_handicap_costs_black_nothing() {
    let mut engine = engine(&searching(300));
    assert!(engine.send("boardsize 13 9").is_err());
    converse(&mut engine, &[("boardsize 7 7", ""), ("komi 0.5", "")]);
    assert_eq!(engine.0.take_warnings().len(), 1);

    // Black has four of the seven columns.
    let column = |letter| (1..=7).map(move |row| format!("{letter}{row}"));
    let stones = Vec::from_iter(column('D').chain(column('B')));
    engine.send(&format!("set_free_handicap {}", stones.join(" "))).unwrap();
    column('E').for_each(|stone| _ = engine.send(&format!("play white {stone}")).unwrap());
    assert_eq!(engine.send("final_score").unwrap(), "B+6.5");
    assert_ne!(engine.send("genmove black").unwrap(), "resign");
}

#[test]
fn loadsgf_sets_up_a_record_before_any_move() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.sgf");
    std::fs::write(&path, "(;SZ[9]KM[2.5]AB[cc][gg]AW[cg];W[ee](;B[dd];W[ff])(;B[aa]))").unwrap();
    let board_after = |commands: &[&str]| {
        let mut engine = engine(&USUAL);
        commands.iter().for_each(|command| _ = engine.send(command).unwrap());
        engine.send("showboard").unwrap()
    };

    let load = format!("loadsgf {}", path.display());
    let stones = ["boardsize 9", "play b C7", "play b G3", "play w C3", "play w E5", "play b D6"];
    assert_eq!(board_after(&[&format!("{load} 1")]), board_after(&stones[..4]));
    assert_eq!(board_after(&[&format!("{load} 3")]), board_after(&stones));
    assert_eq!(board_after(&[&load, "undo"]), board_after(&stones));

    let mut engine = engine(&USUAL);
    engine.send("play b A1").unwrap();
    let before = engine.send("showboard").unwrap();
    std::fs::write(&path, "(;B[aa];W[aa])").unwrap();
    let refused = "?cannot load file";
    converse(
        &mut engine,
        &[(&load, refused), ("loadsgf missing", refused), ("showboard", &before)],
    );
}

#[test]
fn kgs_s_kinds_of_clock_limit_a_search() {
    let mut engine = engine(&searching(300));
    for (settings, is_limited) in [
        ("byoyomi 0 0.001 3", true),
        ("none", false),
        ("canadian 0 0.001 5", true),
        ("absolute 0.001", true),
    ] {
        engine.send(&format!("kgs-time_settings {settings}")).unwrap();
        engine.send("reg_genmove b").unwrap();
        assert_eq!(engine.send("moveweave-playouts").unwrap() != "300", is_limited, "{settings}");
    }
    converse(&mut engine, &[("kgs-time_settings hourglass 60", "?syntax error")]);
}

#[test]
fn an_analysis_has_leela_zero_s_form_and_ends_with_the_next_command() {
    for settings in both_ways() {
        let commands =
            "boardsize 9\nplay b E5\n7 lz-analyze w 50\nreg_genmove w\nlz-analyze avoid b C3 1\n";
        let mut output = Vec::new();
        serve(&mut engine(&settings).0, commands.as_bytes(), &mut output).unwrap();
        let output = String::from_utf8(output).unwrap();
        let [_, _, analysis, chosen, refusal, ""] = Vec::from_iter(output.split("\n\n"))[..] else {
            panic!("{output}");
        };
        assert_eq!(refusal, "? syntax error");

        let infos = Vec::from_iter(analysis.strip_prefix("=7 \n").unwrap().split("info ").skip(1));
        assert!(infos.len() > 1);
        for (index, info) in infos.iter().enumerate() {
            let words = Vec::from_iter(info.split_whitespace());
            let [
                "move",
                mv,
                "visits",
                _,
                "winrate",
                wins,
                "prior",
                _,
                "order",
                order,
                "pv",
                first,
                ..,
            ] = words[..]
            else {
                panic!("{info}");
            };
            assert!(
                mv == first && order == index.to_string() && wins.parse::<u16>().unwrap() <= 10_000
            );
            assert!(index > 0 || settings.playouts > 0 || chosen == format!("= {mv}"));
        }
    }
}
