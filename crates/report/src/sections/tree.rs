//! The opening tree as it stands.

use moveweave_numerics::Histogram;
use moveweave_openings::{Opening, Study};
use moveweave_rules::{Color, Kind, Play, line_text};
use moveweave_tree::{DepthLaws, Law, RatioHistogram, Shape, arcsine_density};

use super::{FEWEST_GAMES, has_enough};
use crate::diagram::Diagram;
use crate::plot::{Axis, Plot, Series};
use crate::words::{count, estimate, number, percent};
use crate::{Card, Figure, Finding, Grid, Section};

pub fn findings(study: &Study) -> Vec<Finding> {
    let mut findings = Vec::new();
    if let Some(depth) =
        study.shape.uniqueness.quantile(0.5).filter(|_| study.games as u64 >= FEWEST_GAMES)
    {
        let text = format!(
            "Half of the {} in the opening tree have left every other game's path by ply {depth} (a ply is one side's move).",
            count(study.games, "game")
        );
        findings.push(Finding::new(text).beside("Weiqi tree paper: this depth has a single peak."));
    }
    if let Some(Law { fit, .. }) = study.laws.pooled_law() {
        let verdict = if (fit.exponent - 2.0).abs() <= 0.2 { "close to" } else { "not close to" };
        let text = format!(
            "The popularity of openings down to ply {} falls with exponent {} (from {}), which is {verdict} Zipf's law.",
            study.laws.depths.len(),
            estimate(fit.exponent, fit.error),
            count(fit.x_min, "game")
        );
        findings.push(Finding::new(text).beside("Chess and Weiqi papers: 2, which is Zipf's law."));
    }
    findings
}

/// The most played lines at one depth.
pub fn lines_grid(study: &Study, kind: Kind, depth: usize, most: usize) -> Grid {
    let first = kind.first_player();
    let wins =
        |opening: &Opening, wins: u64| percent(wins as f64 / opening.results.finished() as f64);
    let rows = study.openings.iter().filter(|opening| opening.moves.len() == depth).take(most).map(
        |opening| {
            let results = opening.results;
            let share = percent(results.games as f64 / study.games as f64);
            [
                line_text(kind, &opening.moves),
                number(results.games),
                share,
                wins(opening, results.wins(first)),
                wins(opening, results.draws),
                wins(opening, results.wins(!first)),
            ]
        },
    );
    let [ahead, behind] = if first == Color::Black {
        ["Black wins", "White wins"]
    } else {
        ["White wins", "Black wins"]
    };
    Grid::new(&["Line", "Games", "Share", ahead, "Draws", behind], rows)
}

pub fn section(study: &Study, kind: Kind, remark: &str) -> Section {
    let mut section = Section::new("tree", "The opening tree", findings(study));
    section.text(format!("Every sequence of opening moves is a vertex of a tree, and its popularity is the number of games that began that way. {remark}"));
    let depth = study.laws.depths.len().min(if kind == Kind::Chess { 6 } else { 4 });
    let cards = study.openings.iter().filter(|opening| opening.moves.len() == depth).take(10).map(
        |Opening { moves, results }| {
            let score = results.score(kind.first_player()).map(|score| {
                format!(
                    "{} scores {}",
                    if kind == Kind::Chess { "White" } else { "Black" },
                    percent(score)
                )
            });
            Card::new(
                Diagram::of_play(Play::from_start(kind, moves)),
                [line_text(kind, moves), count(results.games, "game")].into_iter().chain(score),
            )
        },
    );
    section.figure(
        Figure::gallery(
            "openings",
            format!("The most played openings after {depth} plies"),
            "A draw counts as half a point.",
            cards,
        )
        .sized(180),
    );
    section.grid("The most played first two plies", lines_grid(study, kind, 2, 8));
    if has_enough(&mut section, study.games as u64, FEWEST_GAMES, "the statistics of the tree") {
        figures(study).into_iter().for_each(|figure| section.figure(figure));
        if study.laws.pooled_law().is_none() {
            section.note("Too few openings are shared by several games to fit an exponent to their popularity.");
        }
    }
    section
}

fn density(sample: &Histogram) -> impl Iterator<Item = (f64, f64)> + use<> {
    sample.doubling_bins().into_iter().map(|(_, middle, density)| (middle, density))
}

fn law_guide(law: Option<Law>) -> Option<Series> {
    let fit = law?.fit;
    let name = format!(
        "Exponent {}, from {} to {}",
        estimate(fit.exponent, fit.error),
        number(fit.x_min),
        number(fit.x_max)
    );
    Some(Series::guide(name, [fit.x_min as f64, fit.x_max as f64].map(|x| (x, fit.density(x)))))
}

pub(super) fn ratio_points(name: &str, style: usize, ratios: &RatioHistogram) -> Series {
    let bins = (0..RatioHistogram::BINS).filter(|_| ratios.split() >= 200);
    Series::points(name, style, bins.map(|bin| (RatioHistogram::middle(bin), ratios.density(bin))))
}

pub(super) fn arcsine_guide() -> Series {
    Series::guide(
        "Arcsine law, 2 / (π √(1 − r²))",
        (0..=199).map(|i| f64::from(i) / 200.0).map(|ratio| (ratio, arcsine_density(ratio))),
    )
}

fn figures(study: &Study) -> Vec<Figure> {
    let (depths, shape) = (&study.laws.depths, &study.shape);
    let by_depth = |value: &dyn Fn(&DepthLaws) -> Option<f64>| {
        depths
            .iter()
            .filter_map(|level| Some((level.depth as f64, value(level)?)))
            .collect::<Vec<_>>()
    };
    let plies = || Axis::whole("Depth in plies").starting_at(0.0);
    let widths = Plot::new(plies(), Axis::log("Count")).with([
        Series::points(
            "Distinct openings",
            0,
            by_depth(&|level| Some(level.popularity.total() as f64)),
        ),
        Series::line(
            "Games that get this far",
            1,
            by_depth(&|level| Some(level.popularity.sum() as f64)),
        ),
    ]);
    let popularity = || {
        Plot::new(Axis::log("Games through an opening, n"), Axis::log("Density of openings, P(n)"))
    };
    let shown = depths.iter().filter(|level| {
        [2, 4, 10, 20, 40].contains(&level.depth) && level.popularity.max() > Some(1)
    });
    let at_depths = shown.enumerate().fold(popularity(), |plot, (style, level)| {
        let fit = level
            .law
            .map(|law| format!(": {:.2} from {}", law.fit.exponent, law.fit.x_min))
            .unwrap_or_default();
        plot.with([Series::points(
            format!("Ply {}{fit}", level.depth),
            style,
            density(&level.popularity),
        )])
        .with(law_guide(level.law).map(Series::unlisted))
    });
    let pooled = popularity()
        .with([Series::points(
            format!("Plies 1 to {}", depths.len()),
            0,
            density(&study.laws.pooled),
        )])
        .with(law_guide(study.laws.pooled_law()));
    let exponents = Plot::new(plies(), Axis::linear("Exponent of P(n)")).with([
        Series::points("At this depth", 0, by_depth(&|level| Some(level.law?.fit.exponent))),
        Series::points(
            "Pooled down to this depth",
            1,
            by_depth(&|level| Some(level.pooled?.fit.exponent)),
        ),
        Series::guide("Zipf's law", [(0.0, 2.0), (2.0 * depths.len() as f64, 2.0)]),
    ]);
    let degrees = Plot::new(
        Axis::log("Different moves tried in an opening"),
        Axis::log("Density of openings"),
    )
    .with([Series::points("Openings that go on", 0, density(&shape.out_degree))])
    .with(law_guide(study.out_degree_law));
    let ratios = Plot::new(
        Axis::linear("Share of the games that take a move, r").between(0.0, 1.0),
        Axis::log("Density"),
    )
    .with([
        ratio_points("Each move once", 0, &shape.ratios_per_edge),
        ratio_points("Once for each game", 1, &shape.ratios_per_game),
        arcsine_guide(),
    ]);
    let last = shape.uniqueness.quantile(0.995).unwrap_or(0);
    let alone = shape
        .uniqueness
        .iter()
        .filter(|&(depth, _)| depth <= last)
        .map(|(depth, games)| (depth as f64, games as f64));
    let uniqueness = Plot::new(plies(), Axis::whole("Games").starting_at(0.0))
        .with([Series::bars("Games first alone at this ply", 0, 0.85, alone)]);
    let whole = percent(shape.ratios_per_edge.whole_share().unwrap_or(0.0));
    vec![
        Figure::plot(
            "tree-widths",
            "How the tree widens",
            "Where the points reach the line, nearly every game has an opening of its own.",
            widths,
        ),
        Figure::plot(
            "uniqueness",
            "Where games become unique",
            format!(
                "The ply at which a game is first alone on its path; the deepest 0.5% are not drawn. {} never are. (Weiqi tree paper.)",
                number(shape.never_alone)
            ),
            uniqueness,
        ),
        Figure::plot(
            "popularity-by-depth",
            "Popularity of openings at single depths",
            "Deeper levels fall more steeply. Dashed lines are the fits, whose exponent and least n are in the legend. (Weiqi tree paper.)",
            at_depths,
        ),
        Figure::plot(
            "popularity-pooled",
            "Popularity of all openings together",
            "A straight line with exponent 2 is Zipf's law. (Chess and Weiqi papers.)",
            pooled,
        ),
        Figure::plot(
            "popularity-exponents",
            "Exponents by depth",
            "The papers find that the exponent rises with depth, while the pooled one nears 2. (Weiqi tree paper.)",
            exponents,
        ),
        Figure::plot(
            "out-degrees",
            "Number of continuations",
            "Most openings have one known continuation, and a few have very many. (Weiqi tree paper.)",
            degrees,
        ),
        Figure::plot(
            "branching-ratios",
            "Branching ratios",
            format!(
                "How openings of at least {} games divide them among their continuations. The {whole} of moves that take all the games are left out. (Weiqi tree paper.)",
                Shape::LEAST_PARENT
            ),
            ratios,
        ),
    ]
}
