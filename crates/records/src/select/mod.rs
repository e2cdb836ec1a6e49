//! Which games count: conditions first, then repeats, then the sample.

mod admission;
mod choice;
mod condition;
mod examine;
mod grouping;
mod key;
mod repeats;

pub use admission::Admission;
pub use choice::{Choice, Chooser, Sample};
pub use condition::{Condition, Sieve, with_shape_files};
pub use examine::{Examiner, Finding, Wanted};
pub use grouping::{Group, GroupValue, Grouping};
pub use repeats::{RepeatKey, SeenGames};
