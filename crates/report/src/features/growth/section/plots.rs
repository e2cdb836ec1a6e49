//! The plots of growth that show real games, either alone or with a model drawn over them.

use std::collections::BTreeMap;

use moveweave_numerics::Histogram;
use moveweave_numerics::tree::growth::TreeGrowthLaws;

use crate::lines::heading;
use crate::plot::{Plot, PlotAxis, PlotSeries};
use crate::words::{estimate, number};

/// The depths that the plots of Heaps' law show.
const HEAPS_DEPTHS: [usize; 6] = [1, 2, 4, 6, 10, 20];

#[derive(Clone, Copy)]
pub struct LabeledTreeGrowth<'a> {
    pub name: &'a str,
    pub growth: &'a TreeGrowthLaws,
}

/// The number of vertices at one depth, against the games that have reached it.
pub struct HeapsLawCurve {
    pub depth: usize,
    /// The plot style, which is the same for one depth in every plot.
    pub style: usize,
    pub points: Vec<(f64, f64)>,
}

pub fn heaps_axes(unit: &str) -> Plot {
    let x = PlotAxis::log(format!("{} that reached the depth, t", heading(unit)));
    Plot::new(x, PlotAxis::log("Distinct openings, N"))
}

pub fn heaps_curves(growth: &TreeGrowthLaws) -> Vec<HeapsLawCurve> {
    let trees = growth.measures.trees as f64;

    let mut curves = Vec::new();
    for (style, depth) in HEAPS_DEPTHS.into_iter().enumerate() {
        let Some(counts) = growth.measures.heaps.get(depth - 1) else { break };
        let means = counts.iter().map(|&(games, vertices)| (games as f64, vertices as f64 / trees));
        curves.push(HeapsLawCurve { depth, style, points: means.collect() });
    }
    curves
}

pub fn exponents(trees: &[LabeledTreeGrowth]) -> Plot {
    let x = PlotAxis::whole("Depth in plies, d").starting_at(0.0);
    let y = PlotAxis::linear("Heaps exponent, λ").between(0.0, 1.05);
    overlay(Plot::new(x, y), trees, exponent_points, saturation_guide)
}

/// Plots the crossover, where Heaps' law sets in, against the Heaps exponent.
pub fn crossovers(trees: &[LabeledTreeGrowth], unit: &str) -> Plot {
    let x = PlotAxis::linear("Heaps exponent, λ");
    let y = PlotAxis::log(format!("Crossover in {unit}s, t*"));
    overlay(Plot::new(x, y), trees, crossover_points, crossover_guide)
}

/// Plots the chance of a new move against how often the position had been seen.
pub fn innovation(trees: &[LabeledTreeGrowth], unit: &str) -> Plot {
    let x = PlotAxis::log(format!("Earlier {unit}s with the same moves, n"));
    let y = PlotAxis::log("Chance of a new move, p(n)");
    overlay(Plot::new(x, y), trees, innovation_points, innovation_guide)
}

/// Adds the points and the fit of each tree to one plot. Fits after the first are dotted.
fn overlay(
    mut plot: Plot,
    trees: &[LabeledTreeGrowth],
    points: fn(&TreeGrowthLaws) -> Vec<(f64, f64)>,
    guide: fn(LabeledTreeGrowth) -> Option<PlotSeries>,
) -> Plot {
    for (style, &tree) in trees.iter().enumerate() {
        plot = plot.with([PlotSeries::points(tree.name, style, points(tree.growth))]);
        plot = plot.with(guide(tree).map(|guide| if style == 0 { guide } else { guide.dotted() }));
    }
    plot
}

fn exponent_points(growth: &TreeGrowthLaws) -> Vec<(f64, f64)> {
    growth.heaps.iter().filter_map(|fit| Some((fit.depth as f64, fit.exponent()?))).collect()
}

fn saturation_guide(LabeledTreeGrowth { name, growth }: LabeledTreeGrowth) -> Option<PlotSeries> {
    let fit = growth.saturation?;
    let depths = 0..=growth.heaps.len() as i32;
    let curve = depths.map(|depth| (depth.into(), 1.0 - fit.b.powi(depth)));

    let b = estimate(fit.b, growth.errors.b);
    let label = format!("{name}: 1 − Bᵈ with B = {b}, fitted to ply {}", fit.deepest);
    Some(PlotSeries::guide(label, curve))
}

fn crossover_points(growth: &TreeGrowthLaws) -> Vec<(f64, f64)> {
    let fits = growth.heaps.iter().filter(|fit| fit.is_past_crossover());
    fits.filter_map(|fit| fit.exponent().zip(fit.crossover())).collect()
}

fn crossover_guide(LabeledTreeGrowth { name, growth }: LabeledTreeGrowth) -> Option<PlotSeries> {
    let line = growth.crossovers?;
    let ends = [0.0, 1.0].map(|x| (x, (line.intercept + line.slope * x).exp()));

    let label =
        format!("{name}: ln t* has slope {}", estimate(line.slope, growth.errors.crossover_slope));
    Some(PlotSeries::guide(label, ends))
}

/// The counts of games that left vertices which had been seen about equally often.
#[derive(Default)]
struct NewBranchRateBin {
    games: f64,
    new_branches: f64,
    /// The sum over the games of the logarithm of how often their vertex had been seen.
    sum_of_logs: f64,
}

/// Returns the chance of a new move for each doubling of times seen, at their geometric mean.
fn innovation_points(growth: &TreeGrowthLaws) -> Vec<(f64, f64)> {
    let mut bins = BTreeMap::<u32, NewBranchRateBin>::new();
    for (seen, games, new_branches) in growth.measures.innovation() {
        let bin = bins.entry(seen.ilog2()).or_default();
        bin.games += games as f64;
        bin.new_branches += new_branches as f64;
        bin.sum_of_logs += games as f64 * (seen as f64).ln();
    }

    let points = bins.into_values().map(|bin| {
        let mean_seen = (bin.sum_of_logs / bin.games).exp();
        let chance = bin.new_branches / bin.games;
        (mean_seen, chance)
    });
    points.collect()
}

fn innovation_guide(LabeledTreeGrowth { name, growth }: LabeledTreeGrowth) -> Option<PlotSeries> {
    let fit = growth.innovation?;
    let ends = [fit.from as f64, fit.to as f64].map(|seen| (seen, fit.at(seen)));

    let nu = estimate(fit.exponent, growth.errors.nu);
    let label = format!("{name}: ν = {nu}, from {} to {}", fit.from, number(fit.to));
    Some(PlotSeries::guide(label, ends))
}

/// Returns each depth with the share of games that go deeper. `beyond` more games never stop.
pub fn survival_curve(depths: &Histogram, beyond: u64) -> Vec<(u64, f64)> {
    let total = depths.total() + beyond;
    let mut left = total;
    let mut curve = Vec::new();
    for (depth, games) in depths.iter() {
        left -= games;
        curve.push((depth, left as f64 / total as f64));
    }
    curve
}
