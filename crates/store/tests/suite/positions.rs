//! Checks the lookup of the start position, which needs no index, against the index.

use moveweave_rules::GameMoves;
use moveweave_store::positions::{PositionLookup, PositionVisit};
use moveweave_test_support::reading::load_text;

#[test]
fn the_start_is_found_at_the_same_plies_with_and_without_the_index() {
    let go = "(;SZ[9];B[cc];W[gg]) (;SZ[9];W[];B[dd]) (;SZ[9]AB[cc][gg];W[ee];B[]) (;SZ[9];W[cd])";
    let chess = "[White \"A\"]\n\n1. Nf3 Nf6 2. Ng1 Ng8 3. e4 *\n\n\
                 [FEN \"rnbqkb1r/pppppppp/5n2/8/8/8/PPPPPPPP/RNBQKBNR b KQkq - 3 2\"]\n\n\
                 2... Ng8 3. d4 *\n\n\
                 [FEN \"4k3/8/8/8/8/8/4P3/4K3 w - - 0 1\"]\n\n1. e4 *\n";
    for text in [go, chess] {
        let games = load_text(text);
        let start = PositionLookup::after(GameMoves::from_start(games.kind(), &[]), false);
        let segment = games.segments().next().unwrap();
        let first_visits = || {
            let facts = |it: PositionVisit| (it.game(segment).id(), it.ply(), it.next());
            Vec::from_iter(segment.first_visits(&start).into_iter().map(facts))
        };

        let without_index = first_visits();
        assert_eq!(Vec::from_iter(without_index.iter().map(|visit| visit.1)), [0, 1], "{text}");
        // A lookup of all visits builds the index.
        segment.visits(&start);
        assert_eq!(first_visits(), without_index);
    }
}
