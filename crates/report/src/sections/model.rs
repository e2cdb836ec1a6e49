//! The growth model, drawn over the data.

use moveweave_tree::growth::Growth;

use super::growth::plots::{crossovers, exponents, heaps_axes, heaps_curves, innovation};
use crate::plot::Series;
use crate::words::count;
use crate::{Figure, Finding, Section};

pub fn section(data: &Growth, model: &Growth, nu: f64) -> Section {
    let gaps: Vec<f64> = data
        .heaps
        .iter()
        .zip(&model.heaps)
        .filter(|(real, _)| real.is_past_crossover())
        .filter_map(|(real, made)| Some(real.exponent()? - made.exponent()?))
        .collect();
    let gap = (gaps.iter().map(|gap| gap * gap).sum::<f64>() / gaps.len() as f64).sqrt();
    let text = format!(
        "A model in which players only copy earlier games, or rarely try something new, has the same B at ν = {nu:.2}; its Heaps exponents differ from the real ones by {gap:.2} (root mean square)."
    );
    let mut section = Section::new(
        "model",
        "The growth model",
        vec![Finding::new(text).beside("Chess innovation paper: ν = 0.85 gives B = 0.85.")],
    );
    section.text(format!(
        "At a position seen n times, a simulated game plays a new move with chance n to the power −ν, and otherwise copies a random earlier game. Only ν was tuned, to match B. The curves are the mean of {} of {} each.",
        count(model.measures.trees, "tree"), count(model.measures.games, "game"),
    ));
    let real = heaps_curves(data).map(|(style, depth, curve)| {
        Series::points(format!("Ply {depth}"), style, curve.into_iter().step_by(2))
    });
    let made = heaps_curves(model).map(|(style, depth, curve)| {
        Series::line(format!("Model at ply {depth}"), style, curve).unlisted()
    });
    let both = [("Games", data), ("Model", model)];
    let caption = "Points are the games and lines the model. The model is meant to match the slopes, not the heights. (Chess innovation paper, figure 4.)";
    section.figure(Figure::plot(
        "model-heaps",
        "Heaps' law in the model",
        caption,
        heaps_axes().with(real).with(made),
    ));
    section.figure(Figure::plot(
        "model-exponents",
        "Heaps exponents in the model",
        "One tuned number should give the whole curve. (Chess innovation paper, figure 4, inset.)",
        exponents(&both),
    ));
    section.figure(Figure::plot(
        "model-crossovers",
        "Crossovers in the model",
        "Nothing here was tuned. (Chess innovation paper, figure 4, inset.)",
        crossovers(&both),
    ));
    section.figure(Figure::plot("model-innovation", "The chance of a novelty in the model", "The model starts at certainty, so its line lies higher wherever real players repeat even a move seen once.", innovation(&both)));
    section
}
