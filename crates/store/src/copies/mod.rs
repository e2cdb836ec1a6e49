//! Finds the records that are copies of one game, and chooses which of them is kept.
//!
//! The module `rule` defines a copy, as docs/methods.md does in words. Applying the rule to all
//! pairs would be too slow, so each game first becomes a `CopySignature` of 32 bytes. The `finder`
//! sorts the signatures, and fetches only the few games that they leave undecided.

mod finder;
mod oriented;
mod rule;
mod sets;
mod shards;
mod signature;

pub(crate) use finder::{CopyFinder, possible_copies};
pub use finder::{DroppedCopy, FoundCopies, RenamedCopy};
pub use rule::CopyKind;
pub(crate) use rule::{CopyCandidate, SHORT_GAME_PLIES};
pub(crate) use shards::ShardBuffers;
pub use shards::find_in_shard;
pub(crate) use signature::{CopySignature, SignatureHasher};

use crate::GameView;

/// Returns whether two records are copies of one game.
pub fn are_copies(one: &impl GameView, other: &impl GameView) -> bool {
    CopyCandidate::of(one).is_copy_of(&CopyCandidate::of(other))
}
