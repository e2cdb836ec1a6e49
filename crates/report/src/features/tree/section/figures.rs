//! The plots of an opening tree's shape and of the popularity of its openings.

use moveweave_numerics::tree::{
    BranchRatioHistogram, BranchingStatistics, PopularityFits, PowerLawsAtDepth, TestedPowerLaw,
    arcsine_density,
};
use moveweave_openings::TreeStatistics;

use crate::Figure;
use crate::lines::heading;
use crate::plot::{Plot, PlotAxis, PlotSeries};
use crate::words::{estimate, number, percent};

pub const ZIPF_EXPONENT: f64 = 2.0;
/// The depths whose popularity is drawn on its own.
const DEPTHS_DRAWN: [usize; 5] = [2, 4, 10, 20, 40];
/// The fewest branching ratios for which a histogram is drawn. With fewer it is mostly noise.
const FEWEST_RATIOS: u64 = 200;

/// Returns all the plots of a tree. `unit` is what the tree counts, such as `game`.
pub(crate) fn all(stats: &TreeStatistics, unit: &str) -> [Figure; 7] {
    let levels = &stats.laws.depths;
    [
        widths(levels, unit),
        uniqueness(&stats.shape, unit),
        popularity_by_depth(levels, unit),
        pooled_popularity(&stats.laws, unit),
        exponents(levels),
        out_degrees(stats),
        branching_ratios(&stats.shape, unit),
    ]
}

fn widths(levels: &[PowerLawsAtDepth], unit: &str) -> Figure {
    let openings = by_depth(levels, |level| Some(level.popularity.total() as f64));
    let games = by_depth(levels, |level| Some(level.popularity.sum() as f64));
    let plot = Plot::new(depth_axis(), PlotAxis::log("Count")).with([
        PlotSeries::points("Distinct openings", 0, openings),
        PlotSeries::line(format!("{} that get this far", heading(unit)), 1, games),
    ]);

    let caption =
        format!("Where the points reach the line, nearly every {unit} has an opening of its own.");
    Figure::plot("tree-widths", "How the tree widens", caption, plot)
}

fn uniqueness(shape: &BranchingStatistics, unit: &str) -> Figure {
    let deepest_drawn = shape.uniqueness.quantile(0.995).unwrap_or(0);
    let bars = shape
        .uniqueness
        .iter()
        .filter(|&(depth, _)| depth <= deepest_drawn)
        .map(|(depth, games)| (depth as f64, games as f64));
    let series = PlotSeries::bars(
        format!("{} that become unique at this ply", heading(unit)),
        0,
        0.85,
        bars,
    );
    let plot =
        Plot::new(depth_axis(), PlotAxis::whole(heading(unit)).starting_at(0.0)).with([series]);

    let never_alone = number(shape.never_alone);
    let caption = format!(
        "A {unit} becomes unique at the first ply where no other has the same moves. The deepest \
         0.5% are not drawn, and {never_alone} never become unique. (Weiqi tree paper.)"
    );
    Figure::plot("uniqueness", "Where games become unique", caption, plot)
}

fn popularity_by_depth(levels: &[PowerLawsAtDepth], unit: &str) -> Figure {
    let drawn = levels
        .iter()
        .filter(|level| DEPTHS_DRAWN.contains(&level.depth))
        .filter(|level| level.popularity.max() > Some(1));

    let mut plot = popularity_axes(unit);
    for (style, level) in drawn.enumerate() {
        let mut name = format!("Ply {}", level.depth);
        if let Some(TestedPowerLaw { fit, .. }) = level.law {
            name += &format!(": {:.2} from {}", fit.exponent, fit.x_min);
        }
        plot = plot
            .with([PlotSeries::density(name, style, &level.popularity)])
            .with(level.law.map(|law| law_guide(law).in_legend_as("Fits")));
    }

    let caption = "The curves for greater depths fall more steeply. Dashed lines are the fits, and \
        the legend gives each fit's exponent and smallest n. (Weiqi tree paper.)";
    Figure::plot("popularity-by-depth", "Popularity of openings at single depths", caption, plot)
}

fn pooled_popularity(laws: &PopularityFits, unit: &str) -> Figure {
    let name = format!("Plies 1 to {}", laws.depths.len());
    let plot = popularity_axes(unit)
        .with([PlotSeries::density(name, 0, &laws.pooled)])
        .with(laws.pooled_law().map(law_guide));

    let caption = "A straight line with exponent 2 is Zipf's law. (Chess and Weiqi papers.)";
    Figure::plot("popularity-pooled", "Popularity of all openings together", caption, plot)
}

fn exponents(levels: &[PowerLawsAtDepth]) -> Figure {
    let single = by_depth(levels, |level| Some(level.law?.fit.exponent));
    let pooled = by_depth(levels, |level| Some(level.pooled?.fit.exponent));
    let beyond_the_edge = 2.0 * levels.len() as f64;
    let plot = Plot::new(depth_axis(), PlotAxis::linear("Exponent of P(n)")).with([
        PlotSeries::points("At this depth", 0, single),
        PlotSeries::points("Pooled down to this depth", 1, pooled),
        PlotSeries::guide("Zipf's law", [(0.0, ZIPF_EXPONENT), (beyond_the_edge, ZIPF_EXPONENT)]),
    ]);

    let caption = "The papers find that the exponent rises with depth, while the pooled one nears \
                   2. (Weiqi tree paper.)";
    Figure::plot("popularity-exponents", "Exponents by depth", caption, plot)
}

fn out_degrees(stats: &TreeStatistics) -> Figure {
    let x = PlotAxis::log("Different moves tried in an opening");
    let y = PlotAxis::log("Density of openings");
    let plot = Plot::new(x, y)
        .with([PlotSeries::density("Openings that continue", 0, &stats.shape.out_degree)])
        .with(stats.out_degree_law.map(law_guide));

    let caption =
        "Most openings have one known continuation, and a few have very many. (Weiqi tree paper.)";
    Figure::plot("out-degrees", "Number of continuations", caption, plot)
}

fn branching_ratios(shape: &BranchingStatistics, unit: &str) -> Figure {
    let x = PlotAxis::linear(format!("Share of the {unit}s that take a move, r")).between(0.0, 1.0);
    let plot = Plot::new(x, PlotAxis::log("Density")).with([
        ratio_points("Each move once", 0, &shape.ratios_per_edge),
        ratio_points(&format!("Once for each {unit}"), 1, &shape.ratios_per_game),
        arcsine_guide(),
    ]);

    let least = BranchingStatistics::LEAST_PARENT;
    let whole = percent(shape.ratios_per_edge.whole_share().unwrap_or(0.0));
    let caption = format!(
        "The plot shows how openings with at least {least} {unit}s divide them among their \
         continuations. The {whole} of moves that take all the {unit}s are left out. (Weiqi tree \
         paper.)"
    );
    Figure::plot("branching-ratios", "Branching ratios", caption, plot)
}

/// Returns points for the density of some ratios, or no points if there are too few ratios.
pub fn ratio_points(name: &str, style: usize, ratios: &BranchRatioHistogram) -> PlotSeries {
    let bins = if ratios.split() >= FEWEST_RATIOS { BranchRatioHistogram::BINS } else { 0 };
    let points = (0..bins).map(|bin| (BranchRatioHistogram::middle(bin), ratios.density(bin)));
    PlotSeries::points(name, style, points)
}

pub fn arcsine_guide() -> PlotSeries {
    // The density is infinite at 1, so the curve stops a step short.
    let ratios = (0..200).map(|step| f64::from(step) / 200.0);
    let curve = ratios.map(|ratio| (ratio, arcsine_density(ratio)));
    PlotSeries::guide("Arcsine law, 2 / (π √(1 − r²))", curve)
}

fn depth_axis() -> PlotAxis {
    PlotAxis::whole("Depth in plies").starting_at(0.0)
}

fn popularity_axes(unit: &str) -> Plot {
    Plot::new(
        PlotAxis::log(format!("{} through an opening, n", heading(unit))),
        PlotAxis::log("Density of openings, P(n)"),
    )
}

/// Returns a point for each depth that has the value.
fn by_depth(
    levels: &[PowerLawsAtDepth],
    value: fn(&PowerLawsAtDepth) -> Option<f64>,
) -> Vec<(f64, f64)> {
    levels.iter().filter_map(|level| Some((level.depth as f64, value(level)?))).collect()
}

fn law_guide(law: TestedPowerLaw) -> PlotSeries {
    let fit = law.fit;
    let exponent = estimate(fit.exponent, law.error);
    let name = format!("Exponent {exponent}, from {} to {}", number(fit.x_min), number(fit.x_max));

    let ends = [fit.x_min as f64, fit.x_max as f64];
    PlotSeries::guide(name, ends.map(|x| (x, fit.density(x))))
}
