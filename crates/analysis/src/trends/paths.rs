//! Lines as the stations that they pass, each known by a key.

use foldhash::HashSet;
use moveweave_numerics::random::mix;
use moveweave_openings::{LinePlan, Lines};
use moveweave_rules::{Move, position_keys};

pub type Key = u64;
/// Where every line starts.
pub const START: Key = 0;

/// When two lines have come to the same station.
#[derive(Debug, Clone, Copy)]
pub enum Sameness {
    /// By any order of moves, and in Go in any orientation.
    Position,
    Moves,
}

impl Sameness {
    /// Openings transpose. A joseki is known by its order of moves.
    pub fn of(plan: LinePlan) -> Self {
        if plan.corner.is_some() { Self::Moves } else { Self::Position }
    }

    /// For each line, the key after each of its first `plies` moves.
    pub fn paths(self, lines: &Lines, plies: usize) -> Vec<Vec<Key>> {
        let starts = lines.sequences().into_iter().map(|moves| &moves[..moves.len().min(plies)]);
        let paths = starts.map(|moves| match self {
            Self::Position => {
                position_keys(lines.kind(), moves, true).iter().map(|key| key.0).collect()
            }
            Self::Moves => keys_of_moves(moves),
        });
        paths.collect()
    }
}

fn keys_of_moves(moves: &[Move]) -> Vec<Key> {
    let mut key = START;
    let keys = moves.iter().map(|mv| {
        key = mix(key ^ u64::from(mv.0));
        key
    });
    keys.collect()
}

/// Those that the paths pass at least `least` times.
pub fn common_keys<'a>(paths: impl Iterator<Item = &'a Vec<Key>>, least: usize) -> HashSet<Key> {
    let mut keys = Vec::new();
    paths.for_each(|path| keys.extend_from_slice(path));
    keys.sort_unstable();
    keys.chunk_by(|a, b| a == b).filter(|run| run.len() >= least).map(|run| run[0]).collect()
}
