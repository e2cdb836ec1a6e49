//! Checks the counts and the rankings of Go networks against naive versions.

use std::collections::BTreeMap;

use moveweave_formats::NeededFields;
use moveweave_network::{
    LinkMatrices, MovesBy, Network, NetworkDefinition, Node, Pattern, SharedLinkCounts,
    SurferSettings, count_selection,
};
use moveweave_numerics::random::generator;
use moveweave_progress::Progress;
use moveweave_rules::GameKind;
use moveweave_store::GameSource;
use moveweave_test_support::assert_near;
use moveweave_test_support::naive_go::{Board, Point, collection, random_games, sgf, turned};
use moveweave_test_support::reading::{load, load_text, strict_reader};
use rand::prelude::*;

type Game = Vec<Option<Point>>;
type Counts = (BTreeMap<String, u64>, BTreeMap<(String, String), u64>);

const GO_PATTERNS: [Pattern; 3] = [Pattern::Square, Pattern::Atari, Pattern::Diamond];

fn usual(size: i32) -> NetworkDefinition {
    NetworkDefinition::usual(GameKind::Go { size: size as u8 })
}

/// Counts games as they are read, from the neighbourhoods that the reader keeps.
fn streamed(text: &str, definition: &NetworkDefinition) -> Network {
    let total = SharedLinkCounts::new(definition.clone());
    let mut counter = total.counter();
    let fields = NeededFields { neighbourhoods: true, ..NeededFields::PLAY };
    let read = GameSource::Files(strict_reader(text)).for_each(fields, |record| {
        counter.count(&record.game, &total);
        Ok(())
    });
    read.unwrap();
    total.finish(vec![counter])
}

/// Returns the counts by pattern, having checked that streamed and stored games give the same.
fn counted(text: &str, definition: &NetworkDefinition) -> Counts {
    let games = load(strict_reader(text));
    let network = count_selection(definition, &games, games.ids(), &Progress::default()).unwrap();
    assert!(network == streamed(text, definition), "{definition:?}");

    let text = |node: Node| definition.pattern.catalogue().text(node);
    let played = (0..).zip(&network.counts).filter(|&(_, &count)| count > 0);
    let nodes = Vec::from_iter(played.map(|(node, &count)| (text(node), count)));
    assert!(nodes.is_sorted(), "ids follow the order of the texts");
    let links =
        network.links.iter().map(|link| ((text(link.source), text(link.target)), link.count));
    (nodes.into_iter().collect(), links.collect())
}

fn naive_counts(
    size: i32,
    games: &[Game],
    pattern: &str,
    distance: i32,
    matches: impl Fn(usize, usize) -> (bool, bool),
) -> Counts {
    let mut counts = Counts::default();
    for game in games {
        let (mut board, mut moves) = (Board::new(size), Vec::new());
        for (index, &point) in game.iter().enumerate() {
            moves.extend(point.map(|point| {
                (matches(index, game.len()), point, board.pattern(pattern, index % 2 == 0, point))
            }));
            board = board.after(index % 2 == 0, point).unwrap();
        }
        for (index, ((in_window, by_side), (x, y), text)) in moves.iter().enumerate() {
            if *in_window && *by_side {
                *counts.0.entry(text.clone()).or_default() += 1;
            }
            let next = moves[index + 1..]
                .iter()
                .find(|(_, (u, v), _)| (x - u).abs().max((y - v).abs()) <= distance);
            if let (true, Some(((true, true), _, target))) = (in_window, next) {
                *counts.1.entry((text.clone(), target.clone())).or_default() += 1;
            }
        }
    }
    counts
}

#[test]
fn counts_agree_with_a_naive_version() {
    for (size, games, distance) in [(4, 60, 1), (7, 30, 0), (9, 20, 2), (19, 3, 4), (25, 2, 30)] {
        let games = random_games(size, games, size as u64);
        for pattern in GO_PATTERNS {
            let definition = NetworkDefinition { pattern, distance, ..usual(size) };
            assert_eq!(
                counted(&collection(size, &games), &definition),
                naive_counts(size, &games, pattern.name(), distance as i32, |_, _| (true, true)),
                "{size} {pattern}"
            );
        }
    }
}

#[test]
fn phases_and_sides_agree_with_a_naive_version() {
    let games = random_games(9, 25, 1);
    for (phase, halves) in [("first:31", 0), ("middle:31", 1), ("last:31", 2)] {
        let matches = |index: usize, length: usize| {
            let start = length.saturating_sub(31) * halves / 2;
            ((start..start + 31).contains(&index), index % 2 == 1)
        };
        let definition = NetworkDefinition {
            phase: Some(phase.parse().unwrap()),
            moves_by: Some(MovesBy::White),
            ..usual(9)
        };
        assert_eq!(
            counted(&collection(9, &games), &definition),
            naive_counts(9, &games, "diamond", 4, matches),
            "{phase}"
        );
    }
}

#[test]
fn turning_mirroring_and_swapping_colours_change_nothing() {
    let (games, mut rng) = (random_games(9, 40, 3), generator(4, 0));
    let transform = |game: &Game| {
        let symmetry = rng.random_range(0..8);
        let image = game.iter().map(|point| {
            point.map(|(x, y)| turned((x - 4, y - 4), symmetry)).map(|(x, y)| (x + 4, y + 4))
        });
        sgf(9, &image.collect::<Vec<_>>(), rng.random())
    };
    let (original, transformed) =
        (collection(9, &games), String::from_iter(games.iter().map(transform)));
    for pattern in GO_PATTERNS {
        let definition = NetworkDefinition { pattern, ..usual(9) };
        assert_eq!(counted(&original, &definition), counted(&transformed, &definition));
    }
}

/// Returns the long-run average of the walk on the square catalogue, by lazy, dense steps.
fn naive_pagerank(
    links: &[[usize; 3]],
    alpha: f64,
    favourite: Option<usize>,
    emptied: &[usize],
) -> Vec<f64> {
    const N: usize = 1107;
    let links: Vec<_> = links.iter().filter(|link| !emptied.contains(&link[0])).collect();
    let out: Vec<f64> = (0..N)
        .map(|node| links.iter().filter(|link| link[0] == node).map(|link| link[2] as f64).sum())
        .collect();
    (0..30_000).fold(vec![1.0 / N as f64; N], |x, _| {
        let spread = alpha
            * (0..N).filter(|&node| out[node] == 0.0).map(|node| x[node]).sum::<f64>()
            / N as f64;
        let mut next: Vec<_> = (0..N)
            .map(|node| {
                spread
                    + (1.0 - alpha)
                        * favourite.map_or(1.0 / N as f64, |favourite| f64::from(node == favourite))
            })
            .collect();
        links
            .iter()
            .for_each(|&&[from, to, count]| next[to] += alpha * x[from] * count as f64 / out[from]);
        x.iter().zip(next).map(|(x, next)| 0.1 * x + 0.9 * next).collect()
    })
}

#[test]
fn rankings_agree_with_a_naive_walk() {
    let progress = Progress::default();
    let inputs = [
        collection(7, &random_games(7, 3, 7)),
        "(;SZ[19];B[dd];W[dg];B[dj])".into(),
        collection(19, &random_games(19, 1, 8)),
    ];
    for text in inputs {
        let games = load_text(&text);
        let definition = NetworkDefinition {
            pattern: Pattern::Square,
            ..NetworkDefinition::usual(games.kind())
        };
        let network = count_selection(&definition, &games, games.ids(), &progress).unwrap();
        let links = network
            .links
            .iter()
            .map(|link| [link.source as usize, link.target as usize, link.count as usize]);
        let links = Vec::from_iter(links);
        let reversed = Vec::from_iter(links.iter().map(|&[from, to, count]| [to, from, count]));

        for (alpha, favourite) in [(1.0, None), (0.5, None), (0.85, Some(links[0][0]))] {
            let jump_targets = Vec::from_iter(favourite.map(|node| node as Node));
            let graph = LinkMatrices::new(&network, &jump_targets);
            let surfer = SurferSettings { alpha, keep_traps: false, jump_targets };
            let rankings = graph.rankings(&surfer, &progress).unwrap();
            for (found, dual, links) in
                [(&rankings.pagerank, false, &links), (&rankings.cheirank, true, &reversed)]
            {
                let traps = rankings.traps.iter().filter(|trap| trap.dual == dual);
                let trapped = traps.flat_map(|trap| &trap.nodes).map(|&node| node as usize);
                let expected = naive_pagerank(links, alpha, favourite, &Vec::from_iter(trapped));
                assert_eq!(found.len(), expected.len());
                for (&found, expected) in found.iter().zip(expected) {
                    assert_near(found, expected, 1e-7);
                }
            }
        }
    }
}
