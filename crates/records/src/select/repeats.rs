//! Finding games that the input holds more than once.

use foldhash::HashSet;
use moveweave_rules::go::Symmetry;
use moveweave_rules::names::stem;
use moveweave_rules::{Color, Facts, GameView, Kind, Move, Play, Text};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

/// Different people do play the same short game, so under this length the headers count too.
const SHORT_GAME: usize = 50;

/// 72 bits of a hash: among a billion games, a false repeat has a chance of 1 in 10,000.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct RepeatKey {
    shard: u8,
    rest: u64,
}

impl RepeatKey {
    /// Network folders store sums of these, so they must not change.
    pub fn bits(self) -> u64 {
        self.rest
    }

    #[inline]
    pub fn of(game: &impl GameView) -> Self {
        let play = game.play();
        let mut bytes = Vec::with_capacity(2 * play.moves.len() + 64);
        push_play(&mut bytes, play);
        if play.moves.len() < SHORT_GAME {
            let names = [Color::Black, Color::White].map(|side| game.player(side));
            push_headers(&mut bytes, game.facts(), names.map(|name| name.map(Text::value)));
        }
        let hash = xxh3_128(&bytes);
        Self { shard: (hash >> 64) as u8, rest: hash as u64 }
    }
}

fn push_play(bytes: &mut Vec<u8>, play: Play<'_>) {
    bytes.extend([play.kind.size().unwrap_or(0), play.first_player as u8]);
    bytes.extend((play.moves.len() as u32).to_le_bytes());
    let Kind::Go { size } = play.kind else {
        return push_moves(bytes, play.moves.iter().copied());
    };

    // Where several symmetries fold the moves alike, the setup stones choose among them.
    let foldings = Symmetry::folding(play.moves.iter().copied(), size);
    let images = foldings.map(|symmetry| (symmetry.setup_image(play, size), symmetry));
    if let Some((setup, symmetry)) = images.min_by(|(a, _), (b, _)| a.cmp(b)) {
        push_moves(bytes, play.moves.iter().map(|&mv| symmetry.apply(mv, size)));
        for stones in setup {
            push_moves(bytes, stones.into_iter());
            bytes.extend([0xff; 2]);
        }
    }
}

fn push_headers(bytes: &mut Vec<u8>, facts: &Facts, names: [Option<&str>; 2]) {
    bytes.extend(facts.date.map_or(0, |date| date.ordinal()).to_le_bytes());
    bytes.extend(facts.time.map_or(u32::MAX, |time| time.seconds()).to_le_bytes());
    for name in names {
        let letters = stem(name.unwrap_or("")).chain(['|']);
        bytes.extend(letters.flat_map(|c| u32::from(c).to_le_bytes()));
    }
}

fn push_moves(bytes: &mut Vec<u8>, moves: impl ExactSizeIterator<Item = Move>) {
    let start = bytes.len();
    bytes.resize(start + 2 * moves.len(), 0);
    for (pair, mv) in bytes[start..].chunks_exact_mut(2).zip(moves) {
        pair.copy_from_slice(&mv.0.to_le_bytes());
    }
}

/// At most 21 bytes a game. The shards grow one at a time, so growing never doubles that.
pub struct SeenGames(Vec<HashSet<u64>>);

impl Default for SeenGames {
    fn default() -> Self {
        Self(vec![HashSet::default(); 256])
    }
}

impl SeenGames {
    pub fn keys(&self) -> impl Iterator<Item = RepeatKey> {
        let shards = (0..=u8::MAX).zip(&self.0);
        shards.flat_map(|(shard, keys)| keys.iter().map(move |&rest| RepeatKey { shard, rest }))
    }

    /// Adds these games, and says of each whether it had been seen. A loop that does nothing else
    /// waits for the memory of several at once.
    pub fn are_repeats(&mut self, keys: &[RepeatKey]) -> Vec<bool> {
        keys.iter().map(|key| !self.0[usize::from(key.shard)].insert(key.rest)).collect()
    }
}
