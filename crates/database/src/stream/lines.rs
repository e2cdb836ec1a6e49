//! Games as the lines of a tree that is made in parts.

use std::collections::BTreeMap;
use std::io;

use moveweave_openings::{Gathering, Portion, Share, ShareWriter};
use moveweave_records::{ReadError, Reader, Record, Tally};
use moveweave_rules::Kind;

use super::map_in_order;

/// The lines of the commonest kind of game, in temporary files if they are many.
pub fn spill_lines(
    reader: &Reader,
    gathering: Gathering,
) -> Result<(Vec<Share>, Tally), ReadError> {
    let mut writers = BTreeMap::<Kind, ShareWriter>::new();
    let tally = for_each_portion(reader, gathering, &mut |kind, portion| {
        writers.entry(kind).or_default().append(portion).map_err(io::Error::other)
    })?;

    let writer = tally.commonest_kind().and_then(|kind| writers.remove(&kind));
    let shares = writer.unwrap_or_default().finish();
    Ok((shares.map_err(|failure| ReadError::Output(io::Error::other(failure)))?, tally))
}

/// The lines of each kind as one share.
pub fn gather_lines(
    reader: &Reader,
    gathering: Gathering,
) -> Result<(BTreeMap<Kind, Portion>, Tally), ReadError> {
    let mut portions = BTreeMap::<Kind, Portion>::new();
    let tally = for_each_portion(reader, gathering, &mut |kind, portion| {
        portions.entry(kind).or_default().append(portion);
        Ok(())
    })?;
    Ok((portions, tally))
}

fn for_each_portion(
    reader: &Reader,
    gathering: Gathering,
    receive: &mut (dyn FnMut(Kind, &Portion) -> io::Result<()> + Send),
) -> Result<Tally, ReadError> {
    let by_kind = |records: Vec<Record>| {
        let mut portions = BTreeMap::<Kind, Portion>::new();
        for Record { file, game_index, game } in &records {
            portions.entry(game.kind).or_default().add(file, *game_index, game, gathering);
        }
        portions
    };
    map_in_order(reader, &by_kind, &mut |portions| {
        portions.iter().try_for_each(|(&kind, portion)| receive(kind, portion))
    })
}
