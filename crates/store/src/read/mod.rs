//! Reads files on all threads, and selects their games as they arrive.

mod admission;
mod examine;
pub(crate) mod in_order;
mod pipeline;
mod reader;
pub(crate) mod spool;
mod visitor;

pub use pipeline::Worker;
pub use reader::{CopySearch, FileSource, Reader};
pub use visitor::RecordVisitor;
