//! The games that a model learnt from, so that its score on them is not mistaken for a test.

use moveweave_numerics::random::mix;
use moveweave_rules::GameMoves;
use moveweave_store::{GameId, Selection};

/// The sorted fingerprints of a model's training games. The hash is part of the file format.
#[derive(Debug, Clone)]
pub struct TrainingGameHashes(pub(super) Vec<u64>);

impl TrainingGameHashes {
    pub fn of(selection: &Selection, games: &[GameId]) -> Self {
        let mut fingerprints =
            Vec::from_iter(games.iter().map(|&it| fingerprint(selection.play(it))));
        fingerprints.sort_unstable();
        fingerprints.dedup();
        Self(fingerprints)
    }

    /// Returns whether a training game has the same moves as `play`, in any orientation.
    pub fn contains(&self, play: GameMoves<'_>) -> bool {
        self.0.binary_search(&fingerprint(play)).is_ok()
    }
}

fn fingerprint(play: GameMoves<'_>) -> u64 {
    play.folded_moves(usize::MAX).iter().fold(0, |hash, mv| mix(hash ^ u64::from(mv.0)))
}
