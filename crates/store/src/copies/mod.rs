//! Finding the records that are copies of one game, and which of them counts.
//!
//! `rule` is the definition, which docs/methods.md gives in words. Applying it to all pairs would
//! be too slow, so each game first becomes a [`Signature`] of 32 bytes. The `finder` sorts
//! those, and fetches only the few games whose signatures leave the answer open.

mod finder;
mod rule;
mod sets;
mod shards;
mod signature;
mod upright;

use crate::GameView;
pub use finder::{Copies, DroppedCopy, RenamedCopy};
pub(crate) use finder::{CopyFinder, possible_copies};

pub(crate) use rule::Candidate;
pub use rule::{CopyKind, SHORT_GAME_PLIES};
pub(crate) use shards::Shards;
pub use shards::find_in_shard;
pub use signature::Signature;
pub(crate) use signature::Signer;

/// Returns whether two records are copies of one game.
pub fn are_copies(one: &impl GameView, other: &impl GameView) -> bool {
    Candidate::of(one).is_copy_of(&Candidate::of(other))
}
