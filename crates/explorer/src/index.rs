//! Which games reach a position, and which of them a filter keeps.

use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;
use moveweave_openings::{Lines, position_keys};
use moveweave_records::Condition;
use moveweave_rules::{Color, Kind, Move, TextPattern};
use moveweave_tree::Tree;
use rayon::prelude::*;

/// Chess transpositions are merged within this many plies.
const POSITION_PLIES: usize = 40;
/// The low bits of an indexed key hold the plies that led to the position.
const PLY_MASK: u64 = 63;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Filter {
    pub conditions: Vec<Condition>,
    pub player: Option<TextPattern>,
    /// The player's colour; either by default.
    pub color: Option<Color>,
}

pub struct OpeningIndex {
    pub lines: Arc<Lines>,
    tree: Tree,
    /// For chess: each line's positions, sorted, as the two halves of a key and the line.
    positions: Vec<[u32; 3]>,
    /// The last filter and the lines that it keeps, since most clicks leave it as it is.
    last_kept: Mutex<(Filter, Arc<Vec<bool>>)>,
}

fn entry(key: u64, line: u32) -> [u32; 3] {
    [(key >> 32) as u32, key as u32, line]
}

impl OpeningIndex {
    pub fn new(lines: Arc<Lines>) -> Self {
        let reached = |line: u32| {
            let moves = lines.moves(line);
            let keys =
                position_keys(lines.kind(), &moves[..moves.len().min(POSITION_PLIES)], false);
            // A game that repeats a position counts there once.
            let firsts = (0..keys.len()).filter(|&ply| !keys[..ply].contains(&keys[ply]));
            firsts
                .map(|ply| entry(keys[ply] & !PLY_MASK | (ply as u64 + 1), line))
                .collect::<Vec<_>>()
        };
        let indexed = if lines.kind() == Kind::Chess { lines.games.len() as u32 } else { 0 };
        let mut positions: Vec<_> = (0..indexed).flat_map(reached).collect();
        positions.par_sort_unstable();
        let last_kept = Mutex::new((Filter::default(), Arc::new(vec![true; lines.games.len()])));
        Self { tree: lines.tree(), positions, last_kept, lines }
    }

    /// The kept lines that reach the end of `path`, each with the plies that it took. In Go the path is folded.
    pub fn reaching(
        &self,
        path: &[Move],
        transpositions: bool,
        filter: &Filter,
    ) -> Vec<(u32, usize)> {
        let kept = self.kept(filter);
        if transpositions
            && !self.positions.is_empty()
            && (1..=POSITION_PLIES).contains(&path.len())
        {
            let key = position_keys(Kind::Chess, path, false)[path.len() - 1];
            let [start, end] = [key & !PLY_MASK, key | PLY_MASK]
                .map(|bound| self.positions.partition_point(|known| *known < entry(bound, 0)));
            let found = self.positions[start..end].iter().filter(|found| kept[found[2] as usize]);
            return found
                .map(|found| (found[2], (u64::from(found[1]) & PLY_MASK) as usize))
                .collect();
        }
        let token = |line, depth| self.lines.moves(line).get(depth).copied();
        let branch = path.iter().try_fold(self.tree.root(), |branch, mv| {
            self.tree.children(&branch, token).find(|child| child.0 == *mv).map(|child| child.1)
        });
        let mut lines: Vec<u32> = branch
            .iter()
            .flat_map(|branch| self.tree.games_of(branch))
            .copied()
            .filter(|&line| kept[line as usize])
            .collect();
        // In the order of the store, the games' headers are read from the cache.
        lines.sort_unstable();
        lines.into_iter().map(|line| (line, path.len())).collect()
    }

    fn kept(&self, filter: &Filter) -> Arc<Vec<bool>> {
        let mut last = self.last_kept.lock().unwrap_or_else(PoisonError::into_inner);
        if last.0 != *filter {
            let (store, mut is_player) = (&self.lines.store, HashMap::default());
            let keeps = |&game: &u32| {
                let stored = store.game(game);
                let sides = Color::ALL
                    .iter()
                    .filter(|&&side| filter.color.is_none_or(|color| color == side));
                let mut names = sides.filter_map(|&side| stored.players[side as usize]);
                filter.player.as_ref().is_none_or(|player| {
                    names.any(|name| {
                        *is_player.entry(name).or_insert_with(|| player.matches(store.name(name)))
                    })
                }) && filter.conditions.iter().all(|condition| condition.holds(&store.view(game)))
            };
            *last = (filter.clone(), Arc::new(self.lines.games.iter().map(keeps).collect()));
        }
        last.1.clone()
    }
}
