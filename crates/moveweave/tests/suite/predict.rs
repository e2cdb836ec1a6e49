//! Asking a predictor, through the command and through a cursor.

use std::collections::{BTreeMap, BTreeSet};

use moveweave::{Cursor, Database, Input, Predictor};
use moveweave_numerics::random::generator;
use moveweave_test_support::naive_go::{Board, Point, random_game, turned, vertex};

use crate::support::*;

fn go_predictor() -> Predictor {
    Predictor::open(fixture("model-v1/go")).unwrap()
}

fn play(cursor: &mut Cursor, point: Option<Point>) {
    let text = point.map_or("pass".into(), |point| vertex(19, point));
    cursor.play(cursor.parse_move(&text).unwrap()).unwrap();
}

fn chances(cursor: &mut Cursor) -> BTreeMap<Point, f32> {
    let by_point = cursor.chances().map(|(mv, chance)| (mv.point().unwrap(), chance));
    by_point.map(|((x, y), chance)| ((x.into(), y.into()), chance)).collect()
}

#[test]
fn exactly_the_legal_points_have_chances_and_these_add_up_to_one() {
    // A small random game in a corner of the large board is full of captures, kos and suicides.
    let mut rng = generator(1, 0);
    let mut refused = 0;
    for _ in 0..12 {
        let mut cursor = go_predictor().start();
        let mut board = Board::new(19);
        let mut is_black = true;
        for point in random_game(6, 150, &mut rng) {
            let Ok(next) = board.after(is_black, point) else { continue };
            play(&mut cursor, point);
            board = next;
            is_black = !is_black;

            let chances = chances(&mut cursor);
            let corner = (0..49).map(|i| (i % 7, i / 7));
            let illegal: BTreeSet<_> = corner
                .clone()
                .filter(|&point| board.after(is_black, Some(point)).is_err())
                .collect();
            assert!(
                corner
                    .clone()
                    .all(|point| chances.contains_key(&point) != illegal.contains(&point))
            );
            assert_eq!(chances.len(), 361 - illegal.len());
            assert!(chances.values().all(|&chance| chance > 0.0));
            assert_near(chances.values().map(|&chance| f64::from(chance)).sum(), 1.0, 1e-5);

            for &point in illegal.iter().filter(|&&point| board.stone(point).is_none()) {
                assert!(cursor.play(cursor.parse_move(&vertex(19, point)).unwrap()).is_err());
                refused += 1;
            }
        }
    }
    assert!(refused > 100, "{refused}");
}

#[test]
fn a_turned_game_has_the_same_chances() {
    let predictor = go_predictor();
    let games = Database::open(&Input::new([go_sample()])).unwrap();
    for symmetry in 1..8 {
        let turn = |(x, y): Point| {
            let (x, y) = turned((x - 9, y - 9), symmetry);
            (x + 9, y + 9)
        };
        let mut plain = predictor.start();
        let mut image = predictor.start();
        for mv in games.get(symmetry).unwrap().moves() {
            let theirs = chances(&mut image);
            for (point, chance) in chances(&mut plain) {
                assert_near((theirs[&turn(point)] / chance).into(), 1.0, 1e-5);
            }
            plain.play(mv).unwrap();
            play(&mut image, mv.point().map(|(x, y)| turn((x.into(), y.into()))));
        }
    }
}

#[test]
fn a_cursor_allocates_nothing() {
    for (model, sample) in [("model-v1/go", go_sample()), ("model-v1/chess", chess_sample())] {
        let predictor = Predictor::open(fixture(model)).unwrap();
        let games = Database::open(&Input::new([sample])).unwrap();
        let root = predictor.start();
        let mut node = root.clone();

        let mut moves = 0;
        let used = allocation_counter::measure(|| {
            for game in (0..20).filter_map(|index| games.get(index)) {
                node.clone_from(&root);
                for mv in game.moves() {
                    moves += node.chances().len();
                    node.play(mv).unwrap();
                }
            }
        });
        assert!(moves > 10_000);
        assert_eq!(used.count_total, 0, "{model}");
    }
}

#[test]
fn a_cursor_at_a_handicap_game_agrees_with_the_command() {
    let scratch = Scratch::new();
    scratch.write("in", "(;SZ[19]HA[2]AB[pd][dp];W[pp];B[];W[dd];B[qn])");
    scratch.ok(&["predict", &fixture("model-v1/go"), "in", "-o", "out"]);
    let plies = scratch.table("out/plies");
    assert_eq!(column::<u32>(&plies, "ply"), [1, 3, 4], "a pass has no row");
    assert_eq!(column::<String>(&plies, "side"), ["white", "white", "black"]);

    let game = Database::open(&Input::new([scratch.path("in")])).unwrap().get(0).unwrap();
    let chances = chances(&mut go_predictor().at(&game.position(3).unwrap()).unwrap());
    let played = chances[&(16, 13)];
    assert_eq!(number(&plies[2], "probability"), f64::from(played));
    let likelier = chances.values().filter(|&&chance| chance > played).count();
    assert_eq!(number(&plies[2], "rank"), likelier as f64 + 1.0);
    let tail: f32 = chances.values().filter(|&&chance| chance <= played).sum();
    assert_near(number(&plies[2], "tail"), tail.into(), 1e-5);

    scratch.ok(&["predict", &fixture("model-v1/go"), "in", "--ply", "3", "-o", "out"]);
    let moves = scratch.table("out/moves");
    assert_eq!(moves[likelier]["probability"], plies[2]["probability"]);
    scratch.fails(&["predict", &fixture("model-v1/go"), "in", "--ply", "5"], 2, "of 4 moves");
}

#[test]
fn a_position_lists_its_moves_likeliest_first_and_marks_them_on_a_board() {
    let scratch = Scratch::new();
    let model = fixture("model-v1/go");
    let printed = scratch.ok(&["predict", &model, "--position", "1. q16, 2. D4", "-o", "out"]);
    let moves = scratch.table("out/moves");
    assert_eq!(moves.len(), 359);
    assert!(column::<f64>(&moves, "probability").is_sorted_by(|a, b| a >= b));

    let (letter, row) = moves[0]["move"].split_at(1);
    let line =
        printed.lines().find(|line| line.trim_start().starts_with(&format!("{row} "))).unwrap();
    let column = "ABCDEFGHJKLMNOPQRST".find(letter).unwrap();
    assert_eq!(line.split_whitespace().nth(1 + column), Some("a"), "{printed}");

    let chess = fixture("model-v1/chess");
    assert!(scratch.summary(&["predict", &chess])["likeliest"].is_string());
    let mated = scratch.ok(&["predict", &chess, "--position", "1.f3 e5 2.g4 Qh4#", "-o", "out"]);
    assert!(mated.contains("White has no move") && scratch.table("out/moves").is_empty());
}

#[test]
fn a_pupils_odd_move_is_the_first_departure() {
    let scratch = Scratch::new();
    let model = fixture("model-v1/go");
    scratch.write("in", "(;SZ[19]PB[Pupil]PW[<b>Teacher];B[pd];W[dp];B[aa];W[pp];B[dd])");
    let summary =
        scratch.summary(&["predict", &model, "in", "--moves-by", "player=pupil", "-o", "out"]);
    assert_eq!([&summary["moves"], &summary["departures"]], [3, 1]);
    assert_eq!(column::<bool>(&scratch.table("out/plies"), "departure"), [false, true, false]);
    assert_eq!(scratch.table("out/games")[0]["first_departure"], "3");

    let page = scratch.read("out/index.html");
    assert!(page.contains("Black played 3. A19") && page.contains("&lt;b&gt;Teacher"));
    scratch.fails(&["predict", &model, "in", "--moves-by", "player=Pupul"], 1, "Pupil");
}

#[test]
fn what_does_not_suit_the_model_is_named() {
    let scratch = Scratch::new();
    scratch.copy_fixture("model-v1/go", "model");
    scratch.write("small", "(;SZ[9];B[ee])(;SZ[9];B[dd])").write("large", "(;SZ[19];B[pd])");
    scratch.fails(&["predict", "model", "small"], 1, "none that is 19x19 Go like the model");
    let mixed = scratch.run(&["predict", "model", "small", "large"]);
    assert!(mixed.status == 0 && mixed.stderr.contains("left out 2 games"), "{}", mixed.stderr);

    scratch.fails(&["predict", "model", "--position", "Q16 Q16"], 2, "ply 2: occupied-point");
    scratch.fails(
        &["predict", "model", "--position", "8/8/8/8/8/8/8/K6k w"],
        2,
        "a FEN cannot be used",
    );
    scratch.fails(&["predict", "model", "--moves-by", "black"], 2, "need games");
    scratch.fails(&["predict", "model", "Q16 D4"], 2, "moves go after --position");
}

#[test]
fn a_result_never_replaces_its_model() {
    let scratch = Scratch::new();
    scratch.ok(&["priors", &chess_sample(), "--sample", "30", "-o", "model"]);
    let before = scratch.snapshot("model");
    scratch.fails(&["predict", "model", "-o", "./model"], 1, "holds the input");
    scratch.fails(&["predict", "model/model.bin", "-o", "model"], 1, "holds the input");
    assert!(scratch.snapshot("model") == before);
}
