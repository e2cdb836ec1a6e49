//! Copies across shares. Games are sent to shards by their openings, so that no machine sees all.

use moveweave_formats::NeededFields;
use moveweave_store::copies::find_in_shard;
use moveweave_store::{CopySearch, ReadCounts, Reader};

use super::{Message, Request, decode_all, encode, payload_of, with_version};
use crate::Error;
use crate::input::Purpose;

/// Reads a share for the first time, where copies are to be dropped. Returns its games by shard.
pub fn survey(request: &Request, shards: usize) -> Result<Vec<Message>, Error> {
    let (_, (), by_shard) = read(request, &[], shards, |reader| {
        Ok(((), reader.for_each(NeededFields::PLAY, &mut |_| Ok(()))?))
    })?;
    Ok(by_shard)
}

/// Takes one shard's games from each share, and gives each the numbers of its dropped copies.
pub fn find(games: &[&[u8]]) -> Result<Vec<Message>, Error> {
    let shares: Vec<_> =
        games.iter().map(|message| payload_of(message)).collect::<Result<_, _>>()?;
    find_in_shard(&shares)?.iter().map(encode).collect()
}

/// Counts the copies that [`find`] gave.
pub fn count(found: &[&[u8]]) -> Result<u64, Error> {
    Ok(decode_all::<Vec<u32>>(found)?.iter().map(|numbers| numbers.len() as u64).sum())
}

/// What reading a share gives: its tally, what was counted, and its games for each shard.
pub type Share<T = Message> = (Message, T, Vec<Message>);

/// Reads a share. Either `copies` come from [`find`], or the games are sent to `shards`.
pub(super) fn read<T: Send>(
    request: &Request,
    copies: &[&[u8]],
    shards: usize,
    count: impl FnOnce(&Reader) -> Result<(T, ReadCounts), Error> + Send,
) -> Result<Share<T>, Error> {
    let input = request.input()?;
    let mut numbers = decode_all::<Vec<u32>>(copies)?.concat();
    numbers.sort_unstable();
    let copies = if shards > 0 { CopySearch::InShards(shards) } else { CopySearch::Known(numbers) };
    let reader = Reader { copies, ..input.reader(Purpose::Analysis)? };
    let (counted, mut tally) = input.run(|| count(&reader))?;
    let by_shard = std::mem::take(&mut tally.shards).into_iter().map(with_version);
    Ok((encode(&tally)?, counted, by_shard.collect::<Result<_, _>>()?))
}
