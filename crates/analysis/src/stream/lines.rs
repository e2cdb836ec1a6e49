//! Games as the lines of a tree that is made in parts.

use std::collections::BTreeMap;
use std::io;

use moveweave_formats::ReadError;
use moveweave_openings::{LineShard, ShardBuilder, ShardPlan, ShardWriter};
use moveweave_rules::GameKind;
use moveweave_store::{Fold, GameSource, GameView, ReadCounts};

/// The lines of the commonest kind of game, in temporary files if they are many.
pub fn spill_lines(
    source: &GameSource,
    gathering: ShardPlan,
) -> Result<(Vec<LineShard>, ReadCounts), ReadError> {
    let mut writers = BTreeMap::<GameKind, ShardWriter>::new();
    let tally = for_each_portion(source, gathering, &mut |kind, portion| {
        writers.entry(kind).or_default().append(portion).map_err(io::Error::other)
    })?;

    let writer = tally.commonest_kind().and_then(|kind| writers.remove(&kind));
    let shares = writer.unwrap_or_default().finish();
    Ok((shares.map_err(|failure| ReadError::Output(io::Error::other(failure)))?, tally))
}

/// The lines of each kind as one share.
pub fn gather_lines(
    source: &GameSource,
    gathering: ShardPlan,
) -> Result<(BTreeMap<GameKind, ShardBuilder>, ReadCounts), ReadError> {
    let mut portions = BTreeMap::<GameKind, ShardBuilder>::new();
    let tally = for_each_portion(source, gathering, &mut |kind, portion| {
        portions.entry(kind).or_default().append(portion);
        Ok(())
    })?;
    Ok((portions, tally))
}

fn for_each_portion(
    source: &GameSource,
    gathering: ShardPlan,
    receive: &mut (dyn FnMut(GameKind, &ShardBuilder) -> io::Result<()> + Send),
) -> Result<ReadCounts, ReadError> {
    source.fold(&LinesFold(gathering), &mut |portions| {
        portions.iter().try_for_each(|(&kind, portion)| receive(kind, portion))
    })
}

struct LinesFold(ShardPlan);

impl Fold for LinesFold {
    type Part = BTreeMap<GameKind, ShardBuilder>;

    fn part(&self, games: Vec<impl GameView>) -> Self::Part {
        let mut portions = Self::Part::new();
        games
            .iter()
            .for_each(|game| portions.entry(game.play().kind).or_default().add(game, self.0));
        portions
    }
}
