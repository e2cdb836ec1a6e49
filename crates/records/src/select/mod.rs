//! Which games count: conditions first, then repeats, then the sample.

mod admission;
mod condition;
mod examine;
mod repeats;

pub use admission::Admission;
pub use condition::Condition;
pub use examine::{Finding, examine};
pub use repeats::RepeatKey;
