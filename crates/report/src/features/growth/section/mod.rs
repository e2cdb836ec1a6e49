//! The findings and the page section on how an opening tree grew.

mod first_games;
mod law_figures;
pub(crate) mod plots;

use moveweave_numerics::IntervalEstimate;
use moveweave_numerics::fit::PowerLawProbability;
use moveweave_numerics::tree::growth::{HeapsExponentFit, TreeGrowthLaws};
use moveweave_openings::{Lines, TreeGrowthHistory, YearDiversity};

pub use self::law_figures::laws;
use crate::captions::require_games;
use crate::features::novelties::{listing_rule, novelty_card};
use crate::lines::{count_of, unit};
use crate::plot::{Plot, PlotAxis, PlotSeries};
use crate::words::{count, estimate, number, percent};
use crate::{Figure, PageSection, ReportFinding};

const FEWEST_GAMES_FOR_LAWS: u64 = 100;
/// The fewest games that a year needs in order to appear in a plot by year.
const FEWEST_GAMES_A_YEAR: usize = 30;
const FEWEST_YEARS: usize = 3;
const INTERVALS: &str = "The 95% confidence intervals allow for one player's games being alike.";

/// Returns the findings on the laws of growth. `unit` is what the tree counts, such as `game`.
pub fn findings(growth: &TreeGrowthLaws, unit: &str) -> Vec<ReportFinding> {
    let innovation = growth.innovation.map(|fit| innovation_finding(fit, growth.errors.nu, unit));
    let saturation = growth.saturation.map(|fit| saturation_finding(fit, growth));
    [innovation, saturation].into_iter().flatten().collect()
}

pub fn section(lines: &Lines, history: &TreeGrowthHistory, remark: &str) -> PageSection {
    let growth = &history.growth;
    let unit = unit(lines.line_kind());
    let mut section = PageSection::new("growth", "How the tree grew", findings(growth, unit));
    section.text(format!(
        "The {unit}s are added to the tree one by one. Each follows known moves for a while, and \
         then branches off. The laws below describe these new branches. {remark} {}",
        novelty_remark(lines, history)
    ));

    let games = growth.measures.games as u64;
    if !require_games(&mut section, games, FEWEST_GAMES_FOR_LAWS, "the laws of growth") {
        return section;
    }

    section.figure(first_games::figure(lines, history));
    section.add_figures(laws(growth, unit));
    if growth.innovation.is_none() || growth.saturation.is_none() {
        section.note("Too few games share their openings to fit both ν and B.");
    }

    section.figure(novelty_by_year(history, unit));
    section.figure(diversity_by_year(history));
    section.figure(novelties_gallery(lines, history));
    section
}

/// Says what a novelty is, and which games counted as earlier.
pub fn novelty_remark(lines: &Lines, history: &TreeGrowthHistory) -> String {
    let kind = lines.line_kind();
    let others = match history.other_lines {
        0 => String::new(),
        others => {
            format!(" That check also covers the {} outside the selection.", count_of(kind, others))
        }
    };
    format!(
        "A novelty is the first move of a {0}, up to ply {1}, that reaches a position which no \
         earlier {0} here has reached by any move order.{others}",
        unit(kind),
        history.depth,
    )
}

fn innovation_finding(fit: PowerLawProbability, error: Option<f64>, unit: &str) -> ReportFinding {
    let mut examples = format!("{} {unit}s after 10 earlier ones", odds(fit.at(10.0)));
    if fit.to >= 1000 {
        examples += &format!(", and {} after 1,000", odds(fit.at(1000.0)));
    }

    let nu = estimate(fit.exponent, error);
    let text = format!("New moves are rarer in well-known openings: {examples} (ν = {nu}).");
    ReportFinding::new(text).with_paper("Chess innovation paper: ν = 0.88.")
}

/// Formats a probability as odds, such as `1 in 250`.
fn odds(chance: f64) -> String {
    format!("1 in {}", number(chance.recip().round() as u64))
}

fn saturation_finding(fit: HeapsExponentFit, growth: &TreeGrowthLaws) -> ReportFinding {
    let b = estimate(fit.b, growth.errors.b);
    let deepest = fit.deepest;
    let [first, last] = [1, deepest].map(|depth| growth.heaps[depth - 1].exponent());
    let rise = if first < last { ", and faster at greater depths" } else { "" };
    let text = format!(
        "New openings keep appearing, as new words do in a text (Heaps' law){rise} (B = {b}, \
         plies 1 to {deepest})."
    );
    ReportFinding::new(text).with_paper("Chess innovation paper: B = 0.85.")
}

fn novelty_by_year(history: &TreeGrowthHistory, unit: &str) -> Figure {
    let plot = plot_by_year(&history.years, "Average ply of the novelty", |year| year.novelty_ply);

    let caption = format!(
        "The average covers the {unit}s with a novelty within {} plies. It rises as opening theory \
         deepens, but also simply because the tree grows. {INTERVALS}",
        history.depth
    );
    Figure::plot("novelty-by-year", "Depth of novelties by year", caption, plot)
}

fn diversity_by_year(history: &TreeGrowthHistory) -> Figure {
    let plot = plot_by_year(&history.years, "Effective number of openings", |year| year.diversity);

    let plies = history.diversity_depth;
    let sample = count(history.diversity_sample, "game");
    let caption = format!(
        "The effective number is how many equally popular openings of {plies} plies would give the \
         same variety as that year's, in samples of {sample}. {INTERVALS}"
    );
    Figure::plot("diversity-by-year", "Diversity of openings by year", caption, plot)
}

fn plot_by_year(
    years: &[YearDiversity],
    label: &str,
    value: fn(&YearDiversity) -> Option<IntervalEstimate>,
) -> Plot {
    let points: Vec<_> = years
        .iter()
        .filter(|year| year.games >= FEWEST_GAMES_A_YEAR)
        .filter_map(|year| Some((year.year.into(), value(year)?)))
        .collect();

    let plot = Plot::new(PlotAxis::years(), PlotAxis::linear(label).starting_at(0.0));
    if points.len() < FEWEST_YEARS {
        return plot;
    }
    plot.with([PlotSeries::estimates("Years with enough games", 0, points)])
}

fn novelties_gallery(lines: &Lines, history: &TreeGrowthHistory) -> Figure {
    let cards = history.influential.iter().map(|innovation| novelty_card(lines, innovation));

    let followed = percent(history.innovations.followed_share());
    let caption = format!(
        "These new moves, {}, were copied most often. Of all novelties, {followed} were ever \
         played again. A novelty is only known to be new within these games.",
        listing_rule(lines, history)
    );
    Figure::gallery("novelties", "The most influential novelties", caption, cards).sized(180)
}
