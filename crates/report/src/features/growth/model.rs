//! The page section that draws a simulated growth model over the real data.

use moveweave_numerics::tree::growth::TreeGrowthLaws;

use super::section::plots::{self, LabeledTreeGrowth, heaps_axes, heaps_curves};
use crate::plot::PlotSeries;
use crate::words::count;
use crate::{Figure, PageSection, ReportFinding};

/// Returns the section on `model`, which was grown with the `nu` that gives it the B of `data`.
pub fn section(data: &TreeGrowthLaws, model: &TreeGrowthLaws, nu: f64) -> PageSection {
    let mut section = PageSection::new("model", "The growth model", vec![finding(data, model, nu)]);

    let trees = count(model.measures.trees, "tree");
    let games = count(model.measures.games, "game");
    section.text(format!(
        "At a position seen n times, a simulated game plays a new move with chance n to the power \
         −ν, and otherwise copies a random earlier game. Only ν was tuned, to match B. The curves \
         are the mean of {trees} of {games} each."
    ));

    let both = [
        LabeledTreeGrowth { name: "Games", growth: data },
        LabeledTreeGrowth { name: "Model", growth: model },
    ];
    section.figure(heaps(data, model));
    section.add_figures([exponents(&both), crossovers(&both), innovation(&both)]);
    section
}

fn finding(data: &TreeGrowthLaws, model: &TreeGrowthLaws, nu: f64) -> ReportFinding {
    let gap = exponent_gap(data, model);
    let text = format!(
        "A simple model, in which players copy earlier games and rarely try a new move, matches \
         the real B at ν = {nu:.2}. Its Heaps exponents differ from the real ones by {gap:.2} \
         (root mean square)."
    );
    ReportFinding::new(text).with_paper("Chess innovation paper: ν = 0.85 gives B = 0.85.")
}

/// Returns the root mean square difference in Heaps exponents, over depths where the law holds.
fn exponent_gap(data: &TreeGrowthLaws, model: &TreeGrowthLaws) -> f64 {
    let gaps: Vec<f64> = data
        .heaps
        .iter()
        .zip(&model.heaps)
        .filter(|(real, _)| real.is_past_crossover())
        .filter_map(|(real, simulated)| Some(real.exponent()? - simulated.exponent()?))
        .collect();

    let sum_of_squares: f64 = gaps.iter().map(|gap| gap * gap).sum();
    (sum_of_squares / gaps.len() as f64).sqrt()
}

fn heaps(data: &TreeGrowthLaws, model: &TreeGrowthLaws) -> Figure {
    let real = heaps_curves(data).into_iter().map(|curve| {
        let every_other = curve.points.into_iter().step_by(2);
        PlotSeries::points(format!("Ply {}", curve.depth), curve.style, every_other)
    });
    let simulated = heaps_curves(model).into_iter().map(|curve| {
        PlotSeries::line(format!("Model at ply {}", curve.depth), curve.style, curve.points)
            .in_legend_as("The model")
    });
    let plot = heaps_axes("game").with(real).with(simulated);

    let caption = "Points show the real games, and lines show the model. The model is meant to \
        match the slopes, not the heights. (Chess innovation paper, figure 4.)";
    Figure::plot("model-heaps", "Heaps' law in the model", caption, plot)
}

fn exponents(both: &[LabeledTreeGrowth]) -> Figure {
    let title = "Heaps exponents in the model";
    let caption = "Only ν was tuned, and it should reproduce the whole curve. (Chess innovation \
        paper, figure 4, inset.)";
    Figure::plot("model-exponents", title, caption, plots::exponents(both))
}

fn crossovers(both: &[LabeledTreeGrowth]) -> Figure {
    let title = "Crossovers in the model";
    let caption = "The model was not tuned to match the crossovers. (Chess innovation paper, \
        figure 4, inset.)";
    Figure::plot("model-crossovers", title, caption, plots::crossovers(both, "game"))
}

fn innovation(both: &[LabeledTreeGrowth]) -> Figure {
    let title = "The chance of a new branch in the model";
    let caption = "In the model, a position seen only once always gets a new move. Its line is \
        therefore higher wherever real players repeat a move that was seen just once.";
    Figure::plot("model-innovation", title, caption, plots::innovation(both, "game"))
}
