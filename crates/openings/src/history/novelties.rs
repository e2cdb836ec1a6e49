//! A player's novelty: the first move to a position that no earlier game has reached.
//!
//! No position before a line's first new sequence can be new, and the novelty mostly comes within
//! a few moves of that. So only those positions are sought, and then the rest of the lines that
//! are still open.

use moveweave_progress::{Cancelled, Progress};
use moveweave_tree::growth::Novelty;
use rayon::prelude::*;

use crate::positions::{Plays, Sighting, Sought};

/// How many more moves of each open line are sought in each pass.
const REACHES: [usize; 2] = [4, u16::MAX as usize];

/// A play whose positions up to this ply are known to have been reached before.
pub(super) struct Open {
    pub play: u32,
    pub known_plies: usize,
}

/// A novelty whose followers are still being counted.
struct Claim {
    play: u32,
    depth: u32,
    predecessors: u32,
    slot: u32,
}

/// The novelty of each of the `open` plays that has one. `order` has every play that can precede
/// or follow them, earliest first.
pub(super) fn find(
    plays: &Plays,
    order: &[u32],
    mut open: Vec<Open>,
    progress: &Progress,
) -> Result<Vec<Option<Novelty>>, Cancelled> {
    let mut novelties = vec![None; plays.numbers().len()];
    for reach in REACHES {
        if open.is_empty() {
            break;
        }
        settle(plays, order, &open, reach, progress, &mut novelties)?;

        open.iter_mut().for_each(|line| line.known_plies += reach);
        open.retain(|line| {
            let has_more = line.known_plies < plays.play(line.play).moves.len();
            has_more && novelties[line.play as usize].is_none()
        });
    }
    Ok(novelties)
}

/// Adds the novelties that come within `reach` moves of what is known.
fn settle(
    plays: &Plays,
    order: &[u32],
    open: &[Open],
    reach: usize,
    progress: &Progress,
    novelties: &mut [Option<Novelty>],
) -> Result<(), Cancelled> {
    let stations = open.par_iter().flat_map_iter(|line| {
        plays.replay(line.play).skip(line.known_plies).take(reach + 1).map(|station| station.key)
    });
    let sought = Sought::new(&stations.collect::<Vec<_>>());
    let mut known_plies = vec![None; novelties.len()];
    open.iter().for_each(|line| known_plies[line.play as usize] = Some(line.known_plies as u16));

    let mut arrivals = vec![0; sought.slots()];
    let mut claims = Vec::new();
    sought.scan(plays, order, progress, |play, sightings| {
        let new = known_plies[play as usize].map(usize::from).and_then(|known| {
            let open_plies = known + 1..=known + reach;
            let mut open = sightings.iter().filter(|seen| open_plies.contains(&seen.ply.into()));
            open.find(|seen| arrivals[seen.slot as usize] == 0)
        });
        if let Some(new) = new {
            let before = slot_before(plays, &sought, play, sightings, new.ply);
            let predecessors = before.map_or(0, |slot| arrivals[slot as usize]);
            claims.push(Claim {
                play,
                depth: u32::from(new.ply) - 1,
                predecessors,
                slot: new.slot,
            });
        }
        sightings.iter().for_each(|seen| arrivals[seen.slot as usize] += 1);
    })?;

    for Claim { play, depth, predecessors, slot } in claims {
        let followers = arrivals[slot as usize] - 1;
        novelties[play as usize] = Some(Novelty { depth, predecessors, followers });
    }
    Ok(())
}

/// That of the position before `ply`, which has no sighting there if the play is repeating it.
fn slot_before(
    plays: &Plays,
    sought: &Sought,
    play: u32,
    sightings: &[Sighting],
    ply: u16,
) -> Option<u32> {
    let sighted = sightings.iter().find(|seen| seen.ply == ply - 1).map(|seen| seen.slot);
    sighted.or_else(|| sought.slot(plays.replay(play).nth(usize::from(ply) - 1)?.key))
}
