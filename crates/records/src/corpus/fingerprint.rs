use moveweave_rules::Game;
use xxhash_rust::xxh3::xxh3_128;

pub type Fingerprint = [u8; 16];

/// A hash of a record's moves and headers, wherever it stands. Corpora store it, so it must not change.
pub fn fingerprint(game: &Game) -> Fingerprint {
    let mut bytes = Vec::with_capacity(1024);
    bytes.extend([game.kind.size().unwrap_or(0), game.first_player as u8]);
    for moves in [&game.setup_black, &game.setup_white, &game.moves] {
        bytes.extend((moves.len() as u32).to_le_bytes());
        bytes.extend(moves.iter().flat_map(|mv| mv.0.to_le_bytes()));
    }
    for text in game.tags.iter().flat_map(|(name, value)| [name, value]) {
        bytes.extend(text.as_bytes());
        bytes.push(0xff);
    }
    // Without tags, the marker after the moves is all that says who won.
    bytes.push(game.facts.winner.map_or(0, |winner| 1 + winner as u8));
    xxh3_128(&bytes).to_be_bytes()
}
