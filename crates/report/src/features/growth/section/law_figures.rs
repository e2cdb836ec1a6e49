//! The figures of the laws of growth, for a real or a simulated tree.

use moveweave_numerics::Histogram;
use moveweave_numerics::fit::Gumbel;
use moveweave_numerics::tree::growth::{
    GrowthLawStandardErrors, HeapsFit, TreeExitDepths, TreeGrowthLaws, TreeGrowthMeasures,
};

use super::plots::{self, LabeledTreeGrowth, heaps_axes, heaps_curves, survival_curve};
use crate::Figure;
use crate::features::tree::section::figures::{arcsine_guide, ratio_points};
use crate::lines::heading;
use crate::plot::{Plot, PlotAxis, PlotSeries};
use crate::words::{count, estimate};

const CHOICE_BINS: usize = 20;
/// The fewest steps for which the choice among children is drawn. With fewer it is mostly noise.
const FEWEST_CHOICES: u64 = 400;

/// Draws the laws of growth in the chess innovation paper's order. `unit` is what the tree counts.
pub fn laws(growth: &TreeGrowthLaws, unit: &str) -> Vec<Figure> {
    let games = [LabeledTreeGrowth { name: &heading(unit), growth }];
    vec![
        heaps(growth, unit),
        exponents(&games, unit),
        crossovers(&games, unit),
        innovation(&games, unit),
        preference(&growth.measures, unit),
        branching_survival(&growth.measures, unit),
        length_survival(growth, unit),
    ]
}

fn heaps(growth: &TreeGrowthLaws, unit: &str) -> Figure {
    let mut plot = heaps_axes(unit);
    for curve in heaps_curves(growth) {
        let fit = growth.heaps[curve.depth - 1];
        let mut name = format!("Ply {}", curve.depth);
        if let Some(exponent) = fit.exponent() {
            name += &format!(", λ = {exponent:.2}");
        }
        plot =
            plot.with([PlotSeries::line(name, curve.style, curve.points)]).with(heaps_guide(fit));
    }
    let diagonal = PlotSeries::guide("N = t", [(1.0, 1.0), (1e12, 1e12)]).dotted();

    let caption = format!(
        "Each depth starts along the diagonal, where every {unit} is new, and then bends into a \
         power law. Dashed lines are fitted to the last factor of ten. (Chess innovation paper, \
         figure 2.)"
    );
    Figure::plot("heaps", "Heaps' law", caption, plot.with([diagonal]))
}

fn heaps_guide(fit: HeapsFit) -> Option<PlotSeries> {
    let line = fit.line?;
    let last_decade = [fit.games as f64 / 10.0, fit.games as f64];
    let ends = last_decade.map(|games| (games, (line.intercept + line.slope * games.ln()).exp()));
    Some(PlotSeries::guide(format!("Fit at ply {}", fit.depth), ends).in_legend_as("Fits"))
}

fn exponents(games: &[LabeledTreeGrowth], unit: &str) -> Figure {
    let caption = format!(
        "An exponent near 1 means that almost every {unit} brings a new opening at that depth. \
         (Chess innovation paper, figure 2, inset.)"
    );
    Figure::plot("heaps-exponents", "The Heaps exponent by depth", caption, plots::exponents(games))
}

fn crossovers(games: &[LabeledTreeGrowth], unit: &str) -> Figure {
    let caption = "A straight line means that the crossover grows exponentially with the \
                   exponent. (Chess innovation paper, equation 3.)";
    Figure::plot("crossovers", "Where Heaps' law sets in", caption, plots::crossovers(games, unit))
}

fn innovation(games: &[LabeledTreeGrowth], unit: &str) -> Figure {
    let caption = "The chance falls as a power of how often the same moves were played before. \
                   (Chess innovation paper, figure 3a.)";
    let plot = plots::innovation(games, unit);
    Figure::plot("innovation", "The chance of a new branch", caption, plot)
}

fn preference(measures: &TreeGrowthMeasures, unit: &str) -> Figure {
    let x = PlotAxis::linear(format!("The move's share of earlier {unit}s, r = n / n′"))
        .between(0.0, 1.0);
    let y = PlotAxis::linear("Density").starting_at(0.0);
    let plot = Plot::new(x, y)
        .with([ratio_points("q(r), moves with n ≥ 100", 0, &measures.ratios)])
        .with([ratio_points("q(r), all known moves", 2, &measures.ratios_of_all)])
        .with(child_choice(&measures.children_taken))
        .with([arcsine_guide()]);

    let caption = format!(
        "The plot shows how popular each known move was when {unit}s chose it, from ply 5 on. A \
         rise to the right means that popular moves get more popular. (Chess innovation paper, \
         figure 3b.)"
    );
    Figure::plot("preference", "Preference for popular moves", caption, plot)
}

/// Returns the density of the chosen child's share of games, over parents of one fixed size.
fn child_choice(children_taken: &Histogram) -> Option<PlotSeries> {
    let all_steps = children_taken.total();
    if all_steps < FEWEST_CHOICES {
        return None;
    }

    let parent_games = TreeGrowthMeasures::PARENT_GAMES;
    let mut steps_by_bin = [0.0; CHOICE_BINS];
    for (child_games, steps) in children_taken.iter() {
        let bin = (child_games - 1) * CHOICE_BINS as u64 / u64::from(parent_games);
        steps_by_bin[bin as usize] += steps as f64;
    }

    let bins = CHOICE_BINS as f64;
    let points = steps_by_bin.into_iter().enumerate().map(|(bin, steps)| {
        let middle = (bin as f64 + 0.5) / bins;
        let density = bins * steps / all_steps as f64;
        (middle, density)
    });
    Some(PlotSeries::line(format!("n′ π(n | n′) at n′ = {parent_games}"), 1, points))
}

fn branching_survival(measures: &TreeGrowthMeasures, unit: &str) -> Figure {
    let plot =
        survival_plot(measures, unit, "Share still on a known path", |first| &first.branching);

    let caption = format!(
        "The more {unit}s the tree has, the later a {unit} leaves it. \
                   (Chess innovation paper, figure 3c.)"
    );
    let title = format!("How long {unit}s follow known paths");
    Figure::plot("survival-branching", title, caption, plot)
}

fn length_survival(growth: &TreeGrowthLaws, unit: &str) -> Figure {
    let plot =
        survival_plot(&growth.measures, unit, "Share that continues", |first| &first.lengths)
            .with(growth.gumbel.map(|fit| gumbel_guide(fit, &growth.errors)));

    let caption = format!(
        "If the curves coincide, {unit} length does not depend on the size of the tree. \
                   (Chess innovation paper, figure 3c, inset.)"
    );
    Figure::plot("survival-length", format!("How long {unit}s last"), caption, plot)
}

/// Plots a survival curve for the first n games, for each n that was measured.
fn survival_plot(
    measures: &TreeGrowthMeasures,
    unit: &str,
    label: &str,
    depths: fn(&TreeExitDepths) -> &Histogram,
) -> Plot {
    let curves = measures.survival.iter().enumerate().map(|(style, first)| {
        let name = format!("First {}", count(first.games, unit));
        PlotSeries::line(name, style, survival_points(depths(first)))
    });

    let x = PlotAxis::whole("Depth in plies").starting_at(0.0);
    let y = PlotAxis::linear(label).between(0.0, 1.02);
    Plot::new(x, y).with(curves)
}

/// Returns the share of games beyond each depth. The deepest 0.1% would stretch the axis.
fn survival_points(depths: &Histogram) -> Vec<(f64, f64)> {
    let deepest_drawn = depths.quantile(0.999).unwrap_or(0);
    let drawn = survival_curve(depths, 0).into_iter().filter(|&(depth, _)| depth <= deepest_drawn);
    drawn.map(|(depth, share)| (depth as f64, share)).collect()
}

fn gumbel_guide(fit: Gumbel, errors: &GrowthLawStandardErrors) -> PlotSeries {
    let location = estimate(fit.location, errors.gumbel_location);
    let scale = estimate(fit.scale, errors.gumbel_scale);

    let far_tail = fit.location + 8.0 * fit.scale;
    let lengths = (0..100).map(|step| f64::from(step) * far_tail / 100.0);
    let curve = lengths.map(|plies| (plies, fit.survival(plies)));
    PlotSeries::guide(format!("Gumbel: location {location}, scale {scale}"), curve)
}
