//! Analyses of games that stream by from files, and so need not fit in memory.
//!
//! Which kind of game is the commonest shows only at the end, so each kind is taken.

mod hits;
mod lines;
mod networks;

use std::io;

pub use hits::{Catch, Finds};
pub use lines::{gather_lines, spill_lines};
use moveweave_records::{Fields, ReadError, Reader, Record, Relay, Tally};
pub use networks::count_each_kind;

/// Turns runs of the games into values on any thread, and gives those to `receive` in input order.
fn map_in_order<T: Send>(
    reader: &Reader,
    work: &(dyn Fn(Vec<Record>) -> T + Sync),
    receive: &mut (dyn FnMut(T) -> io::Result<()> + Send),
) -> Result<Tally, ReadError> {
    reader.relay(Fields::PLAY, Relay { gather: &mut |records| vec![records], work, receive })
}
