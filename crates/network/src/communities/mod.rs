//! Communities: groups of nodes that belong together.
//!
//! [`CommunitySearch`] finds communities in eigenvectors, and [`leiden()`] in the links alone.
//! [`LabelledCommunity`] adds what a community's moves do in the games.

mod ancestry;
mod community;
mod label;
mod labelled;
mod leiden;
mod profile;
mod search;

pub use community::{Community, Method};
pub use label::{CommunityLabel, MoveTheme};
pub use labelled::{LabelledCommunity, MEMBERS_SHOWN, highlights, modularity};
pub use leiden::leiden;
pub(crate) use leiden::membership;
pub use profile::{MoveOccurrence, MoveTacticsSums, TacticsSumsPerNode};
pub use search::{COMPONENTS, CommunitySearch, TOP};
