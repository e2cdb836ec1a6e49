//! Checks that a reading skips the Go games in which a naive board finds an illegal move.

use moveweave_test_support::naive_go::{Board, random_games, sgf};
use moveweave_test_support::reading::load_text;

#[test]
fn the_board_refuses_what_a_naive_one_does() {
    let (mut text, mut expected) = (String::new(), Vec::new());
    for game in random_games(4, 300, 2) {
        let board = game.iter().enumerate().fold(Board::new(4), |board, (index, &point)| {
            board.after(index % 2 == 0, point).unwrap()
        });
        for point in (0..16).map(|point| Some((point % 4, point / 4))) {
            expected.extend(
                board
                    .after(game.len() % 2 == 0, point)
                    .err()
                    .map(|reason| (text.lines().count(), reason.to_string())),
            );
            text += &sgf(4, &[&game[..], &[point]].concat(), true);
        }
    }
    let games = load_text(&text);
    let mut skipped = Vec::new();
    let listed = games.store().reading().skips.for_each_batch(|skips| {
        skipped.extend(
            skips.iter().map(|skip| (skip.game_index as usize, skip.reason.name().to_string())),
        );
        Ok(())
    });
    listed.unwrap();
    assert!(["ko", "suicide"].iter().all(|reason| expected.iter().any(|skip| skip.1 == *reason)));
    assert_eq!(skipped, expected);
}
