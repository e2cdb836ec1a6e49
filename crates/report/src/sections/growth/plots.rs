//! The plots of a growing tree.

use crate::plot::{Axis, Plot, Series};
use crate::sections::tree::{arcsine_guide, ratio_points};
use crate::words::{count, estimate, number};
use moveweave_numerics::Histogram;
use moveweave_openings::{History, Lines};
use moveweave_tree::growth::{Growth, Measures};
use std::collections::BTreeMap;

pub(super) fn first_games(lines: &Lines, history: &History) -> Plot {
    const DEPTH: usize = 12;
    let games: Vec<_> = history
        .first_lines
        .iter()
        .map(|&line| &lines.moves(line)[..lines.moves(line).len().min(DEPTH)])
        .collect();
    let mut sorted = games.clone();
    sorted.sort_unstable();
    sorted.dedup();
    // A vertex lies midway between the outermost games through it.
    let height = |path: &[_]| {
        (sorted.partition_point(|game| *game < path)
            + sorted.partition_point(|game| *game < path || game.starts_with(path))
            + 1) as f64
            / 2.0
    };
    let (mut branches, mut novelties) = (Vec::new(), Vec::new());
    for (time, game) in games.iter().enumerate() {
        let known = games[..time]
            .iter()
            .map(|earlier| earlier.iter().zip(*game).take_while(|(a, b)| a == b).count())
            .max()
            .unwrap_or(0);
        let points: Vec<_> =
            (known..=game.len()).map(|depth| (depth as f64, height(&game[..depth]))).collect();
        novelties.extend(points.get(1));
        branches.push(Series::line(format!("Game {}", time + 1), 0, points).unlisted());
    }
    Plot::new(Axis::whole("Depth in plies"), Axis::whole("Games, sorted by their moves"))
        .with(branches)
        .with([Series::points("Novelty", 1, novelties).marker(0)])
}

pub(in crate::sections) fn heaps_axes() -> Plot {
    Plot::new(Axis::log("Games that reached the depth, t"), Axis::log("Distinct openings, N"))
}

/// The depths that the plots of Heaps' law show, each with its style and curve.
pub(in crate::sections) fn heaps_curves(
    growth: &Growth,
) -> impl Iterator<Item = (usize, usize, Vec<(f64, f64)>)> {
    let curves = [1, 2, 4, 6, 10, 20]
        .into_iter()
        .enumerate()
        .filter_map(|(style, depth)| Some((style, depth, growth.measures.heaps.get(depth - 1)?)));
    curves.map(|(style, depth, curve)| {
        (
            style,
            depth,
            curve
                .iter()
                .map(|&(time, total)| (time as f64, total as f64 / growth.measures.trees as f64))
                .collect(),
        )
    })
}

pub(super) fn heaps_series(growth: &Growth) -> impl Iterator<Item = Series> {
    let each = heaps_curves(growth).flat_map(|(style, depth, curve)| {
        let fit = growth.heaps[depth - 1];
        let name = format!(
            "Ply {depth}{}",
            fit.exponent().map(|exponent| format!(", λ = {exponent:.2}")).unwrap_or_default()
        );
        let ends = [fit.games as f64 / 10.0, fit.games as f64];
        let guide = fit.line.map(|line| {
            Series::guide(
                format!("Fit at ply {depth}"),
                ends.map(|time| (time, (line.intercept + line.slope * time.ln()).exp())),
            )
            .unlisted()
        });
        [Series::line(name, style, curve)].into_iter().chain(guide)
    });
    each.chain([Series::guide("N = t", [(1.0, 1.0), (1e12, 1e12)]).dotted()])
}

/// One plot for several trees: the points of each, and its fit. The second fit is dotted.
fn overlay(
    plot: Plot,
    trees: &[(&str, &Growth)],
    points: impl Fn(&Growth) -> Vec<(f64, f64)>,
    fit: impl Fn(&str, &Growth) -> Option<Series>,
) -> Plot {
    trees.iter().enumerate().fold(plot, |plot, (style, (name, growth))| {
        plot.with([Series::points(*name, style, points(growth))])
            .with(fit(name, growth).map(|guide| if style == 0 { guide } else { guide.dotted() }))
    })
}

pub(in crate::sections) fn exponents(trees: &[(&str, &Growth)]) -> Plot {
    let plot = Plot::new(
        Axis::whole("Depth in plies, d").starting_at(0.0),
        Axis::linear("Heaps exponent, λ").between(0.0, 1.05),
    );
    overlay(
        plot,
        trees,
        |growth| {
            growth
                .heaps
                .iter()
                .filter_map(|fit| Some((fit.depth as f64, fit.exponent()?)))
                .collect()
        },
        |name, growth| {
            let fit = growth.saturation?;
            let curve = (0..=growth.heaps.len() as i32)
                .map(|depth| (depth.into(), 1.0 - fit.b.powi(depth)));
            Some(Series::guide(
                format!(
                    "{name}: 1 − Bᵈ with B = {}, fitted to ply {}",
                    estimate(fit.b, fit.error),
                    fit.deepest
                ),
                curve,
            ))
        },
    )
}

pub(in crate::sections) fn crossovers(trees: &[(&str, &Growth)]) -> Plot {
    let points = |growth: &Growth| {
        growth
            .heaps
            .iter()
            .filter(|fit| fit.is_past_crossover())
            .filter_map(|fit| fit.exponent().zip(fit.crossover()))
            .collect()
    };
    overlay(
        Plot::new(Axis::linear("Heaps exponent, λ"), Axis::log("Crossover in games, t*")),
        trees,
        points,
        |name, growth| {
            let line = growth.crossovers?;
            Some(Series::guide(
                format!("{name}: ln t* has slope {}", estimate(line.slope, line.error)),
                [0.0, 1.0].map(|x| (x, (line.intercept + line.slope * x).exp())),
            ))
        },
    )
}

pub(in crate::sections) fn innovation(trees: &[(&str, &Growth)]) -> Plot {
    let points = |growth: &Growth| {
        let mut bins = BTreeMap::<u32, [f64; 3]>::new();
        for (seen, games, opened) in growth.measures.innovation() {
            let bin = bins.entry(seen.ilog2()).or_default();
            *bin = [
                bin[0] + games as f64 * (seen as f64).ln(),
                bin[1] + games as f64,
                bin[2] + opened as f64,
            ];
        }
        bins.into_values()
            .map(|[log_sum, games, opened]| ((log_sum / games).exp(), opened / games))
            .collect()
    };
    overlay(
        Plot::new(
            Axis::log("Earlier games in the position, n"),
            Axis::log("Chance of a new move, p(n)"),
        ),
        trees,
        points,
        |name, growth| {
            let fit = growth.innovation?;
            let name = format!(
                "{name}: ν = {}, from {} to {}",
                estimate(fit.exponent, fit.error),
                fit.from,
                number(fit.to)
            );
            Some(Series::guide(
                name,
                [fit.from as f64, fit.to as f64].map(|seen| (seen, fit.at(seen))),
            ))
        },
    )
}

pub(super) fn preference(measures: &Measures) -> Plot {
    let (taken, parent) = (&measures.children_taken, f64::from(Measures::PARENT_GAMES));
    let mut bins = [0.0; 20];
    taken.iter().for_each(|(child, games)| {
        bins[((child - 1) * 20 / u64::from(Measures::PARENT_GAMES)) as usize] += games as f64
    });
    let scaled = (0..)
        .zip(bins)
        .map(|(bin, games)| ((f64::from(bin) + 0.5) / 20.0, 20.0 * games / taken.total() as f64));
    let at_hundred = (taken.total() >= 400)
        .then(|| Series::line(format!("n′ π(n | n′) at n′ = {parent}"), 1, scaled));
    let plot = Plot::new(
        Axis::linear("The move's share of earlier games, r = n / n′").between(0.0, 1.0),
        Axis::linear("Density").starting_at(0.0),
    );
    plot.with([ratio_points("q(r), moves with n ≥ 100", 0, &measures.ratios)])
        .with(at_hundred)
        .with([arcsine_guide()])
}

pub(super) fn survival(growth: &Growth, of_lengths: bool) -> Plot {
    let curve = |sample: &Histogram| {
        let (total, last) = (sample.total() as f64, sample.quantile(0.999).unwrap_or(0));
        let left = sample.iter().scan(total, |left, (depth, games)| {
            *left -= games as f64;
            Some((depth as f64, *left / total))
        });
        left.filter(|&(depth, _)| depth <= last as f64).collect::<Vec<_>>()
    };
    let curves = growth.measures.survival.iter().enumerate().map(|(style, first)| {
        Series::line(
            format!("First {}", count(first.games, "game")),
            style,
            curve(if of_lengths { &first.lengths } else { &first.branching }),
        )
    });
    let gumbel = growth.gumbel.filter(|_| of_lengths).map(|fit| {
        let name = format!(
            "Gumbel: location {}, scale {}",
            estimate(fit.location, fit.location_error),
            estimate(fit.scale, fit.scale_error)
        );
        Series::guide(
            name,
            (0..100)
                .map(|i| f64::from(i) * (fit.location + 8.0 * fit.scale) / 100.0)
                .map(|plies| (plies, fit.survival(plies))),
        )
    });
    let share = Axis::linear(if of_lengths {
        "Share of games that go on"
    } else {
        "Share still on a known path"
    })
    .between(0.0, 1.02);
    Plot::new(Axis::whole("Depth in plies").starting_at(0.0), share).with(curves).with(gumbel)
}
