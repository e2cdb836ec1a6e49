//! Repeats across shares. Keys are sent to shards by their value, so that no machine sees them all.

use moveweave_records::{Reader, RepeatKey, SeenGames, Tally};

use super::{Message, Request, decode, decode_all, encode};
use crate::Error;
use crate::input::Purpose;

/// The first reading of a share, where repeats are to be dropped: only its keys, for each shard.
pub fn survey(request: &Request, shards: usize) -> Result<Vec<Message>, Error> {
    let input = request.input()?;
    let reader = Reader { lists_keys: true, ..input.reader(Purpose::Analysis)? };
    let tally = input.run(|| Ok(reader.count()?))?;
    by_shard(&tally.keys, shards)
}

fn by_shard(keys: &[RepeatKey], shards: usize) -> Result<Vec<Message>, Error> {
    let mut lists = vec![Vec::new(); shards];
    for &key in keys.iter().filter(|_| shards > 0) {
        lists[(key.bits() % shards as u64) as usize].push(key);
    }
    lists.iter().map(encode).collect()
}

/// Takes one shard's keys from each share, and gives each those that an earlier share has too.
pub fn find(keys: &[&[u8]]) -> Result<Vec<Message>, Error> {
    let mut seen = SeenGames::default();
    let repeated = |message: &&[u8]| {
        let mut keys: Vec<RepeatKey> = decode(message)?;
        let mut are_repeats = seen.are_repeats(&keys).into_iter();
        keys.retain(|_| are_repeats.next() == Some(true));
        encode(&keys)
    };
    keys.iter().map(repeated).collect()
}

/// How many keys [`find`] gave.
pub fn count(found: &[&[u8]]) -> Result<u64, Error> {
    Ok(decode_all::<Vec<RepeatKey>>(found)?.iter().map(|keys| keys.len() as u64).sum())
}

/// What reading a share gives: its tally, what was counted, and its keys for each shard.
pub type Share<T = Message> = (Message, T, Vec<Message>);

/// Reads a share. `earlier` comes from [`find`]. Without a survey, the keys are asked for here.
pub(super) fn read<T: Send>(
    request: &Request,
    earlier: &[&[u8]],
    shards: usize,
    count: impl FnOnce(&Reader) -> Result<(T, Tally), Error> + Send,
) -> Result<Share<T>, Error> {
    let input = request.input()?;
    let earlier_keys = decode_all::<Vec<_>>(earlier)?.concat();
    let reader =
        Reader { earlier_keys, lists_keys: shards > 0, ..input.reader(Purpose::Analysis)? };
    let (counted, tally) = input.run(|| count(&reader))?;
    Ok((encode(&tally)?, counted, by_shard(&tally.keys, shards)?))
}
