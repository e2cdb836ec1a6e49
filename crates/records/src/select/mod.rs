//! Which games count: conditions first, then copies, then the sample.

mod admission;
mod choice;
mod condition;
mod digest;
mod examine;
mod grouping;
mod key;
mod remarks;

pub use admission::Admission;
pub use choice::{Choice, Chooser, Sample};
pub use condition::{Condition, Sieve, require_suited, with_shape_files};
pub use digest::game_digest;
pub use examine::{Examined, Examiner, Finding, Wanted};
pub use grouping::{Group, GroupValue, Grouping};
pub use remarks::{Lacking, Remarks, lacking_among};
