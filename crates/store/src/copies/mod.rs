//! Finds the records that are copies of one game, and chooses which of them is kept.
//!
//! The module `rule` defines a copy, as the manual does in words. Applying the rule to all
//! pairs would be too slow, so each game first becomes a `DuplicateSignature` of 32 bytes. The
//! `finder` sorts the signatures, and fetches only the few games that they leave undecided.

mod finder;
mod oriented;
mod rule;
mod sets;
mod shards;
mod signature;
mod stored;

pub(crate) use finder::DuplicateFinder;
pub use finder::{DroppedDuplicate, DuplicateNameMismatch, FoundDuplicates};
pub use rule::DuplicateKind;
pub(crate) use rule::{DuplicateCandidate, SHORT_GAME_PLIES};
pub(crate) use shards::add_to_shard;
pub use shards::find_in_shard;
pub(crate) use signature::{DuplicateSignature, DuplicateSignatureHasher};
pub(crate) use stored::{StoredCopies, StoredSignature};

use crate::GameView;

/// Returns whether two records are copies of one game.
pub fn are_copies(one: &impl GameView, other: &impl GameView) -> bool {
    DuplicateCandidate::of(one).is_copy_of(&DuplicateCandidate::of(other))
}
