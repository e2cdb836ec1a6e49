//! Tests the chess rules against the move generator of `cozy-chess`.

use std::collections::{BTreeMap, HashMap};

use cozy_chess::util::{display_san_move, display_uci_move};
use moveweave_rules::PositionKey;
use moveweave_rules::chess::{Board, SanMove, SanMoveError, parse_uci, uci};
use rand::prelude::*;

fn play(position: &mut Board, text: &str) -> Result<String, SanMoveError> {
    position.play(SanMove::parse(text.as_bytes())?).map(uci)
}

fn after(line: &str) -> Board {
    let mut position = Board::START;
    for text in line.split_whitespace() {
        play(&mut position, text).unwrap();
    }
    position
}

/// Returns `san` with one character changed, added or dropped. The first stays a letter.
fn misspelt(san: &str, rng: &mut impl Rng) -> String {
    let (mut text, at) = (san.to_string(), rng.random_range(0..san.len()));
    let letters = if at == 0 { "abcdefghxNBRQKP" } else { "abcdefgh12345678x+N" };
    let letter = letters.chars().choose(rng).unwrap().to_string();
    match rng.random_range(0..3) {
        0 if at > 0 => text.replace_range(at..=at, ""),
        1 => text.insert_str(at, &letter),
        _ => text.replace_range(at..=at, &letter),
    }
    text
}

#[test]
fn random_games_have_the_generator_s_moves_and_notation() {
    let mut rng = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
    let (mut keys, mut played_quickly) = (HashMap::new(), 0);
    for _ in 0..60 {
        let (mut peer, mut ours) = (cozy_chess::Board::default(), Board::START);
        for _ in 0..200 {
            let mut legal = BTreeMap::new();
            peer.generate_moves(|moves| {
                legal.extend(
                    moves.into_iter().map(|mv| (display_uci_move(&peer, mv).to_string(), mv)),
                );
                false
            });
            let mut found: Vec<_> = ours.legal_moves().map(uci).collect();
            found.sort();
            assert_eq!(found, legal.keys().cloned().collect::<Vec<_>>(), "{peer}");
            assert!(
                keys.entry(PositionKey::of_chess(&ours))
                    .or_insert_with(|| peer.clone())
                    .same_position(&peer)
                    || peer.halfmove_clock() >= 100
            );
            let Some((text, &mv)) = legal.iter().choose(&mut rng) else { break };
            let san = display_san_move(&peer, mv).to_string();
            let packed = parse_uci(text).unwrap();
            assert_eq!(ours.san(packed).replace('#', "+"), san.replace('#', "+"), "{peer}");
            assert_eq!(&play(&mut { ours }, &san).unwrap(), text);
            // The fast path may decline a move, but what it plays must match the full parser.
            for written in [san.clone(), misspelt(&san, &mut rng), misspelt(&san, &mut rng)] {
                let (mut quick, mut full) = (ours, ours);
                let padded = format!("{written:8.8}").into_bytes().try_into().unwrap();
                if let Some(mv) = quick.play_common(padded, written.len().min(8)) {
                    assert_eq!(play(&mut full, &written), Ok(uci(mv)), "{written} in {peer}");
                    played_quickly += 1;
                }
                assert_eq!(
                    PositionKey::of_chess(&quick),
                    PositionKey::of_chess(&full),
                    "{written} in {peer}"
                );
            }
            ours.replay(packed);
            peer.play(mv);
        }
    }
    assert!(played_quickly > 11_000);
}

#[test]
fn moves_that_break_a_rule_are_refused() {
    for (line, text, error) in [
        ("e4 e5 f4 Qh4+", "Nf3", SanMoveError::Illegal),
        ("d4 d5 Nf3 Nf6", "Nd2", SanMoveError::Ambiguous),
        ("e4 b6 g3 Ba6 Bg2 e6 Nf3 Nf6", "O-O", SanMoveError::Illegal),
        ("e4 e5 Nf3 Nf6 Be2 Be7 Rg1 a6 Rh1 a5", "O-O", SanMoveError::Illegal),
        ("e4 d5", "d5", SanMoveError::Illegal),
        ("e4 a6 e5 d5 a3 a5", "exd6", SanMoveError::Illegal),
        ("", "Nxf3", SanMoveError::Illegal),
        ("e4 d5 exd5 c6 dxc6 Nf6 cxb7 Nbd7", "b8", SanMoveError::Illegal),
        ("", "Sf3", SanMoveError::Unreadable),
    ] {
        assert_eq!(play(&mut after(line), text), Err(error), "{line} {text}");
    }
}

#[test]
fn transpositions_share_a_key_unless_their_rights_differ() {
    assert_eq!(
        PositionKey::of_chess(&after("d4 Nf6 c4")),
        PositionKey::of_chess(&after("c4 Nf6 d4"))
    );
    assert_ne!(
        PositionKey::of_chess(&after("Nf3 Nf6 Rg1 Ng8 Rh1 Nf6")),
        PositionKey::of_chess(&after("Nf3 Nf6"))
    );
    assert_ne!(
        PositionKey::of_chess(&after("e4 a6 e5 d5")),
        PositionKey::of_chess(&after("e4 d5 e5 a6"))
    );
}
