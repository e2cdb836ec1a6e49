//! What the moves of a node do in real games.

use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::{GameStore, Kind, Tactic, chess, go};
use rayon::prelude::*;

use crate::{Definition, Node, Trace};

const TACTICS: usize = Tactic::ALL.len();

/// A move of a game in a store.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Occurrence {
    pub game: u32,
    pub index: u16,
}

/// Sums over the occurrences of some nodes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Profile {
    pub moves: u64,
    tactics: [u64; TACTICS],
    lines: u64,
    move_numbers: u64,
}

impl Profile {
    fn add(&mut self, other: &Self) {
        self.moves += other.moves;
        self.lines += other.lines;
        self.move_numbers += other.move_numbers;
        self.tactics.iter_mut().zip(other.tactics).for_each(|(count, more)| *count += more);
    }

    pub fn share(&self, tactic: Tactic) -> f64 {
        self.tactics[tactic as usize] as f64 / self.moves as f64
    }

    /// In Go the line from the edge; in chess the rank reached, from the mover's side.
    pub fn mean_line(&self) -> f64 {
        self.lines as f64 / self.moves as f64
    }

    pub fn mean_move_number(&self) -> f64 {
        self.move_numbers as f64 / self.moves as f64
    }
}

pub struct Profiles {
    pub kind: Kind,
    nodes: Vec<(Profile, Option<Occurrence>)>,
    pub overall: Profile,
}

impl Profiles {
    pub fn count(
        definition: &Definition,
        store: &GameStore,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        progress.step("reading tactics", 0, None)?;
        let none = || vec![(Profile::default(), None); definition.pattern.catalogue().size()];
        let count = |games: &[u32]| {
            let (mut nodes, mut trace) = (none(), Trace::default());
            for &game in games {
                progress.check()?;
                let play = store.play(game);
                trace.follow_stored(definition, store, game);
                trace.find_tactics(play);
                for &index in &trace.counted {
                    let (mv, did) =
                        (play.moves[usize::from(index)], trace.tactics[usize::from(index)]);
                    let line = match play.kind {
                        Kind::Go { size } => {
                            go::coordinates(mv).map_or(0, |(x, y)| go::line(x, y, size))
                        }
                        Kind::Chess if index % 2 == 0 => 1 + chess::destination(mv).rank() as u8,
                        Kind::Chess => 8 - chess::destination(mv).rank() as u8,
                    };
                    let (profile, first) = &mut nodes[trace.nodes[usize::from(index)] as usize];
                    let tactics = std::array::from_fn(|tactic| did.has(Tactic::ALL[tactic]).into());
                    profile.add(&Profile {
                        moves: 1,
                        tactics,
                        lines: line.into(),
                        move_numbers: u64::from(index) + 1,
                    });
                    first.get_or_insert(Occurrence { game, index });
                }
            }
            Ok(nodes)
        };
        let join = |mut earlier: Vec<(Profile, Option<Occurrence>)>,
                    later: Vec<(Profile, Option<Occurrence>)>| {
            for ((profile, first), (more, other)) in earlier.iter_mut().zip(later) {
                profile.add(&more);
                *first = first.or(other);
            }
            Ok(earlier)
        };
        let share = store.len().div_ceil(rayon::current_num_threads().min(8)).max(1);
        let nodes = store
            .all()
            .par_chunks(share)
            .map(count)
            .try_reduce_with(join)
            .unwrap_or_else(|| Ok(none()))?;
        let mut overall = Profile::default();
        nodes.iter().for_each(|(profile, _)| overall.add(profile));
        Ok(Self { kind: store.kind(), nodes, overall })
    }

    pub fn of(&self, members: &[Node]) -> Profile {
        let mut profile = Profile::default();
        members.iter().for_each(|&node| profile.add(&self.nodes[node as usize].0));
        profile
    }

    /// Where the leading members first occur, in up to `most` different games.
    pub fn examples(&self, members: &[Node], most: usize) -> Vec<(Node, Occurrence)> {
        let mut examples: Vec<(Node, Occurrence)> = Vec::new();
        for (node, first) in
            members.iter().filter_map(|&node| Some((node, self.nodes[node as usize].1?)))
        {
            if examples.len() < most && examples.iter().all(|known| known.1.game != first.game) {
                examples.push((node, first));
            }
        }
        examples
    }
}
