use moveweave_numerics::random::generator;
use moveweave_rules::go::{self, GoPointState};
use moveweave_rules::{Color, GameKind, GameMoves, Move, Position};
use rand::seq::IndexedRandom;

use super::geometry::at;
use super::ladder::LadderReader;
use super::{DIAMONDS, GoFeatureCache, SQUARES};

#[test]
fn the_catalogues_have_the_sizes_that_the_classes_assume() {
    use moveweave_network::Pattern;
    let sizes = [Pattern::Diamond, Pattern::Atari].map(|pattern| pattern.catalogue().size() as u32);
    assert_eq!(sizes, [DIAMONDS, SQUARES]);
}

#[test]
fn the_cache_after_each_move_equals_a_fresh_one() {
    let mut rng = generator(1, 0);
    for size in [4, 5, 7, 9, 25] {
        let mut position = Position::start(GameKind::Go { size });
        let mut kept = GoFeatureCache::new(position.go_board());
        for _ in 0..700 {
            let mv = *position.legal_moves().choose(&mut rng).unwrap();
            kept.play(&mut position, mv);

            let board = position.go_board();
            let fresh = GoFeatureCache::new(board);
            let mut empty = kept.empty.as_slice().to_vec();
            empty.sort();
            assert_eq!(empty, fresh.empty.as_slice());
            for (point, side) in go::points(size).flat_map(|point| [(point, 0), (point, 1)]) {
                let [kept, fresh] = [&kept, &fresh].map(|cache| {
                    let patterns = cache.patterns[side][at(point)];
                    let patterns = (board.cell(point) == GoPointState::Empty).then_some((
                        patterns.diamond,
                        patterns.square,
                        patterns.tactics,
                    ));
                    let liberties = cache.chains.of(board, point).liberties;
                    (
                        patterns,
                        liberties,
                        cache.contents[side][point],
                        cache.surroundings.influence[side][point],
                    )
                });
                assert!(kept == fresh, "{} in\n{position}", go::move_text(point, size));
            }
        }
    }
}

/// Returns whether Black's atari at `*` catches the white stone at `P`, and whether a white stone
/// that ran to `+` after that atari would be caught.
fn read(diagram: &str) -> (bool, bool) {
    let rows: Vec<_> = diagram.split_whitespace().collect();
    let size = rows.len() as u8;
    let find = |symbols: &str| -> Vec<Move> {
        let symbol = |point| {
            let (x, y) = go::coordinates(point).unwrap();
            rows[usize::from(y)].as_bytes()[usize::from(x)] as char
        };
        go::points(size).filter(|&point| symbols.contains(symbol(point))).collect()
    };
    let setup_black = &find("X");
    let setup_white = &find("OP");
    let start =
        GameMoves { setup_black, setup_white, ..GameMoves::from_start(GameKind::Go { size }, &[]) };

    let mut position = Position::before(start);
    let mut cache = GoFeatureCache::new(position.go_board());
    let ladder = LadderReader { board: position.go_board(), cache: &cache };
    let catches = ladder.is_caught_by(find("P")[0], find("*")[0]);
    cache.play(&mut position, find("*")[0]);
    let ladder = LadderReader { board: position.go_board(), cache: &cache };
    (catches, ladder.catches_stone(Color::White, find("+")[0]))
}

#[test]
fn a_ladder_runs_to_the_edge_unless_a_stone_breaks_it() {
    let ladder = |far_row: &str| {
        read(&format!(
            ".........
             ..X......
             .XP*.....
             .X+......
             .........
             .........
             {far_row}
             .........
             ........."
        ))
    };
    assert_eq!(ladder("........."), (true, true));
    assert_eq!(ladder(".....O..."), (false, false));
    assert_eq!(ladder(".....X..."), (true, true));
    assert_eq!(ladder("O........"), (true, true));
}

#[test]
fn a_ladder_fails_where_the_prey_can_capture() {
    let with_weak_attacker = ".OO.... OXXO... .XP*... OX+.... .O..... ....... .......";
    assert_eq!(read(with_weak_attacker), (false, false));
}
