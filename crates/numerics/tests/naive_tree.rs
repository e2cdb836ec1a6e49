//! Tests the sorted tree and its growth measures against a pointer tree grown one game at a time.

use std::collections::BTreeMap;

use moveweave_numerics::Histogram;
use moveweave_numerics::random::generator;
use moveweave_numerics::tree::growth::{
    ChildChoiceRule, TreeExitPoint, TreeGrowthMeasures, TreeGrowthModel,
};
use moveweave_numerics::tree::{
    BranchRatioHistogram, BranchingStatistics, PrefixTree, arcsine_density,
};
use moveweave_progress::Progress;
use rand::prelude::*;

#[derive(Default)]
struct Vertex {
    games: u32,
    children: BTreeMap<u8, Vertex>,
}

impl Vertex {
    fn visit(&self, depth: usize, visit: &mut impl FnMut(usize, &Self)) {
        visit(depth, self);
        self.children.values().for_each(|child| child.visit(depth + 1, visit));
    }

    fn along<'a>(&'a self, game: &'a [u8]) -> impl Iterator<Item = &'a Self> {
        game.iter().scan(self, |vertex, token| {
            vertex.children.get(token).inspect(|&child| *vertex = child)
        })
    }

    fn add(&mut self, game: &[u8]) {
        self.games += 1;
        if let Some((token, rest)) = game.split_first() {
            self.children.entry(*token).or_default().add(rest);
        }
    }
}

/// Returns games with skewed tokens, including duplicates and games that are prefixes of others.
fn random_games(seed: u64) -> Vec<Vec<u8>> {
    let (mut rng, mut games) = (generator(seed, 0), Vec::<Vec<u8>>::new());
    for _ in 0..[1, 2, 7, 60, 3000][seed as usize % 5] {
        let mut game =
            games.choose(&mut rng).filter(|_| rng.random_bool(0.3)).cloned().unwrap_or_else(|| {
                (0..14).map(|_| (rng.random::<f64>().powi(6) * 4.0) as u8).collect()
            });
        game.truncate(rng.random_range(1..20));
        games.push(game);
    }
    games
}

#[test]
fn the_finished_tree() {
    for seed in 0..40 {
        let (games, depth, mut root) =
            (random_games(seed), [3, 9, 14][seed as usize % 3], Vertex::default());
        let is_kept = |game: u32| seed % 2 == 0 || game % 3 != 1;
        let kept =
            || games.iter().zip(0..).filter(|&(_, game)| is_kept(game)).map(|(game, _)| game);
        kept().for_each(|game| root.add(game));
        let (mut popularity, mut shape) =
            (vec![Histogram::default(); 15], BranchingStatistics::default());
        root.visit(0, &mut |level, vertex| {
            popularity[level].add(vertex.games.into(), 1);
            shape.out_degree.add(
                vertex.children.len() as u64,
                u64::from(level < depth && !vertex.children.is_empty()),
            );
            for child in vertex.children.values().filter(|_| level < depth && vertex.games >= 100) {
                shape.ratios_per_edge.add(child.games.into(), vertex.games.into(), 1);
                shape.ratios_per_game.add(
                    child.games.into(),
                    vertex.games.into(),
                    child.games.into(),
                );
            }
        });
        for game in kept() {
            match root.along(game).position(|vertex| vertex.games == 1) {
                Some(index) => shape.uniqueness.add(index as u64 + 1, 1),
                None => shape.never_alone += 1,
            }
        }
        let tree =
            PrefixTree::new(&games.iter().map(Vec::as_slice).collect::<Vec<_>>()).subset(is_kept);
        assert_eq!(tree.popularity(depth), popularity[1..=depth], "seed {seed}");
        assert_eq!(BranchingStatistics::of(&tree, depth), shape, "seed {seed}");
    }
}

#[test]
fn the_growing_tree() {
    for seed in 0..25 {
        let (games, depth, mut root) = (random_games(seed), 9, Vertex::default());
        let (mut arrivals, mut ratios, mut widths, mut branchings) =
            (BTreeMap::new(), BranchRatioHistogram::default(), vec![vec![0]; depth], Vec::new());
        let mut ratios_of_all = BranchRatioHistogram::default();
        for game in &games {
            let path: Vec<u32> =
                std::iter::once(&root).chain(root.along(game)).map(|vertex| vertex.games).collect();
            let known = path.len() - 1;
            for (level, &seen) in
                path.iter().enumerate().take(depth.min(game.len())).filter(|&(_, &seen)| seen > 0)
            {
                let row = arrivals.entry(u64::from(seen)).or_insert((0, 0));
                *row = (row.0 + 1, row.1 + u64::from(level == known));
                path.get(level + 1)
                    .into_iter()
                    .filter(|&&child| child >= 100 && level + 1 >= 5)
                    .for_each(|&child| ratios.add(child.into(), seen.into(), 1));
                path.get(level + 1)
                    .into_iter()
                    .filter(|&&child| child > 0 && seen >= 100 && level + 1 >= 5)
                    .for_each(|&child| ratios_of_all.add(child.into(), seen.into(), 1));
            }
            widths.iter_mut().take(game.len()).enumerate().for_each(|(level, curve)| {
                curve.push(curve[curve.len() - 1] + u64::from(level >= known))
            });
            branchings.push((known < game.len()).then(|| (known, path[known])));
            root.add(game);
        }
        let tree = PrefixTree::new(&games.iter().map(Vec::as_slice).collect::<Vec<_>>());
        let order = Vec::from_iter(0..games.len() as u32);
        let mut novelties = vec![None; games.len()];
        let note = &mut |game: u32, novelty| novelties[game as usize] = Some(novelty);
        let measures =
            TreeGrowthMeasures::of_tree(&tree, &order, depth, note, &Progress::default()).unwrap();
        let novelty = |game: &[u8], (known, predecessors): (usize, u32)| TreeExitPoint {
            depth: known as u32,
            predecessors,
            followers: root.along(game).nth(known).unwrap().games - 1,
        };
        assert_eq!(
            novelties,
            games
                .iter()
                .zip(branchings)
                .map(|(game, branching)| Some(novelty(game, branching?)))
                .collect::<Vec<_>>()
        );
        assert_eq!(
            measures.innovation().collect::<Vec<_>>(),
            arrivals
                .into_iter()
                .map(|(seen, (games, opened))| (seen, games, opened))
                .collect::<Vec<_>>()
        );
        assert_eq!(measures.ratios, ratios);
        assert_eq!(measures.ratios_of_all, ratios_of_all);
        for (curve, naive) in measures.heaps.iter().zip(&widths) {
            assert!(
                curve.iter().all(|&(time, vertices)| naive[time as usize] == vertices)
                    && curve.last().unwrap().0 as usize == naive.len() - 1
            );
        }
    }
}

/// Compares how a simulated root splits its games with a direct implementation of the model.
#[test]
fn the_model_s_shortcuts_keep_its_distribution() {
    const TREES: u64 = 4000;
    const GAMES: u32 = 60;
    let mut rng = generator(0, 0);
    for choice in [ChildChoiceRule::Linear, ChildChoiceRule::Nonlinear, ChildChoiceRule::Uniform] {
        let (mut naive, mut fast) = (0.0, 0.0);
        for seed in 0..TREES {
            let mut counts: Vec<f64> = Vec::new();
            for seen in (0..GAMES).map(f64::from) {
                let weight = |&child: &usize| match choice {
                    ChildChoiceRule::Linear => counts[child],
                    ChildChoiceRule::Nonlinear => arcsine_density(counts[child] / seen),
                    _ => 1.0,
                };
                if rng.random::<f64>() < seen.powf(-1.2) {
                    counts.push(1.0);
                } else {
                    let child = *(0..counts.len())
                        .collect::<Vec<_>>()
                        .choose_weighted(&mut rng, weight)
                        .unwrap();
                    counts[child] += 1.0;
                }
            }
            naive += counts.iter().map(|count| count * count).sum::<f64>();
            let tokens = TreeGrowthModel {
                choice,
                nu: 1.2,
                noise: 0.0,
                burn_in: 0,
                games: GAMES,
                depth: 1,
                seed,
            }
            .sequences(&Progress::default())
            .unwrap();
            fast += tokens
                .iter()
                .map(|&token| u64::from(token))
                .collect::<Histogram>()
                .iter()
                .map(|(_, count)| (count * count) as f64)
                .sum::<f64>();
        }
        assert!((fast / naive - 1.0).abs() < 0.025, "{choice:?}: {fast} against {naive}");
    }
}
