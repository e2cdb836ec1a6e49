//! Groups of moves that belong together.
//!
//! [`CommunitySearch`] finds them in eigenvectors, and [`leiden`] in the links alone. [`LabelledCommunity`]
//! adds what the games say of each.

mod ancestry;
mod community;
mod label;
mod labelled;
mod partition;
mod profile;
mod search;

pub use community::{Community, Method};
pub use label::{Character, Label};
pub use labelled::{LabelledCommunity, MEMBERS_SHOWN, highlights, modularity};
pub use partition::leiden;
pub use profile::{Occurrence, TacticalProfile, TacticalProfiles};
pub(crate) use search::is_telling;
pub use search::{COMPONENTS, CommunitySearch, TOP};
