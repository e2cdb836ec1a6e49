//! Two groups of games.

use moveweave_network::Pattern;
use moveweave_network::compare::{Baseline, Comparison, Difference, FEWEST_PLAYERS, Feature, Test};
use moveweave_numerics::mean_and_deviation;

use super::{go_paper, how_to_read, noun};
use crate::diagram::Diagram;
use crate::plot::{Axis, Plot, Series};
use crate::words::{count, decimal, number, percent, shortened};
use crate::{Card, Figure, Finding, Grid, Section};

const SIGNIFICANT: f64 = 0.05;

/// Whether no shuffle got as far, so that p is only the least that their number can show.
fn is_bound(test: &Test) -> bool {
    test.p_value * (test.null.len() + 1) as f64 <= 1.0
}

fn p_value(test: &Test) -> String {
    format!("p {} {:.3}", if is_bound(test) { "≤" } else { "=" }, test.p_value.max(0.001))
}

/// One sentence: do they differ, by how much, and how sure is that.
pub fn verdict(comparison: &Comparison, [a, b]: &[String; 2]) -> String {
    let excess = comparison.divergence_excess();
    let size = format!(
        "by {excess:.3} bits a move, {} more than chance gives",
        percent(excess / (comparison.divergence - excess))
    );
    let (games, sample) = (
        p_value(&comparison.by_games),
        format!("{} each", count(comparison.games_per_group, "game")),
    );
    match (&comparison.by_players, comparison.by_games.p_value < SIGNIFICANT) {
        (_, false) if is_bound(&comparison.by_games) => format!(
            "No shuffle set {a} and {b} as far apart as they are, but {} are too few to tell ({games}); raise --permutations.",
            comparison.by_games.null.len()
        ),
        (_, false) => format!(
            "No difference shows between {a} and {b} in {sample}: their moves are {:.3} bits {} than chance gives ({games}).",
            excess.abs(),
            if excess < 0.0 { "closer" } else { "further apart" }
        ),
        (Some(players), true) if players.p_value < SIGNIFICANT => format!(
            "The groups {a} and {b} play differently, {size}, and not only through a few players ({} by players, {sample}).",
            p_value(players)
        ),
        (Some(players), true) => format!(
            "These games of {a} and {b} differ {size} ({games}), but no more than any two sets of players would ({}, {sample}).",
            p_value(players)
        ),
        (None, true) => format!(
            "These games of {a} and {b} differ {size} ({games}, {sample}); with under {FEWEST_PLAYERS} players in a group, that says nothing of other such players."
        ),
    }
}

pub(crate) fn measures(comparison: &Comparison) -> Grid {
    let (null, deviation) = mean_and_deviation(&comparison.r_null);
    let rows = [
        ["Games in each group".into(), number(comparison.games_per_group)],
        ["Players in each group".into(), comparison.players.map(number).join(" and ")],
        [
            "r, and r by chance".into(),
            format!("{:.3}, and {null:.3} ± {deviation:.3}", comparison.r),
        ],
        [
            "Divergence, and its excess".into(),
            format!("{:.4} and {:.4} bits", comparison.divergence, comparison.divergence_excess()),
        ],
        ["Shuffling games".into(), p_value(&comparison.by_games)],
        [
            "Shuffling players".into(),
            comparison.by_players.as_ref().map_or("too few players".into(), p_value),
        ],
        [
            "Correlation of the PageRanks".into(),
            format!(
                "{}; {} of the top 30 are shared",
                decimal(comparison.rank_correlation, 2),
                comparison.top_overlap
            ),
        ],
        [
            "Patterns and replies that differ".into(),
            format!(
                "{} of {} tested",
                number(comparison.distinctive.len()),
                number(comparison.features_tested)
            ),
        ],
    ];
    Grid::new(&["Measure", "Value"], rows)
}

pub fn section(
    id: &'static str,
    title: &str,
    pattern: Pattern,
    comparison: &Comparison,
    names: &[String; 2],
) -> Section {
    let finding = Finding::new(verdict(comparison, names));
    let finding = if id == "levels" && pattern != Pattern::Move {
        finding.beside("Go network paper: 1d and 9d differ, a little.")
    } else {
        finding
    };
    let mut section = Section::new(id, title, vec![finding]);
    let [a, b] = names.each_ref().map(|name| shortened(name, 26));
    section.text(format!("Group A is {}, and group B is {}. Any two samples of games differ a good deal by chance, so what counts is the excess over shuffled groups. The groups may also differ in era, handicap or speed, and the test cannot tell those causes apart.", names[0], names[1]));
    section.grid("The comparison", measures(comparison));
    let baseline = match comparison.baseline {
        Baseline::Within(side) => format!("Two samples of {}", side.of(&[&a, &b])),
        Baseline::Shuffled => "Shuffled groups".into(),
    };
    let by_rank = |name: &str, style, is_null: bool| {
        Series::points(
            name,
            style,
            comparison.nodes.iter().enumerate().filter_map(|(place, node)| {
                Some((place as f64 + 1.0, if is_null { node.r_null } else { node.r }?))
            }),
        )
    };
    let plot =
        Plot::new(Axis::whole("Node, by PageRank"), Axis::log("Difference in outgoing links, r"))
            .with([by_rank("A against B", 0, false), by_rank(&baseline, 1, true)]);
    section.figure(Figure::plot(
        format!("{id}-nodes"),
        "The difference at each node",
        format!(
            "Both rise to the right, where nodes are rarer and chance is larger.{}",
            go_paper(pattern, "figure 18")
        ),
        plot,
    ));
    let (null, deviation) = mean_and_deviation(&comparison.r_null);
    let level = |name: &str, r: f64| Series::guide(name, [(-5.0, r), (100.0, r)]);
    let plot = Plot::new(Axis::whole("Sample"), Axis::linear("Mean difference, r"))
        .with([
            Series::points("A against B", 0, [(0.0, comparison.r)]).marker(3),
            Series::points(
                baseline,
                1,
                (1..).map(f64::from).zip(comparison.r_null.iter().copied()),
            ),
        ])
        .with([
            level("Their mean", null),
            level("One deviation", null + deviation).dotted(),
            level("One deviation", null - deviation).dotted().unlisted(),
        ]);
    section.figure(Figure::plot(
        format!("{id}-baseline"),
        "The mean difference beside chance",
        format!(
            "The groups differ if the square lies well outside the band.{}",
            go_paper(pattern, "figure 19")
        ),
        plot,
    ));
    let curve = |name, style, test: &Test| {
        let falling = moveweave_network::falling(&test.null);
        Series::line(
            name,
            style,
            falling.iter().enumerate().map(|(place, &divergence)| {
                (divergence, (place + 1) as f64 / falling.len() as f64)
            }),
        )
    };
    let plot = Plot::new(
        Axis::linear("Divergence in bits"),
        Axis::linear("Share of shuffles as far apart").between(0.0, 1.02),
    )
    .with([
        curve("Games shuffled", 1, &comparison.by_games),
        Series::line(
            "A against B",
            0,
            [(comparison.divergence, 0.0), (comparison.divergence, 1.0)],
        )
        .dashed(),
    ])
    .with(comparison.by_players.as_ref().map(|test| curve("Players shuffled", 2, test)));
    section.figure(Figure::plot(
        format!("{id}-tests"),
        "The permutation tests",
        "The height at which the dashed line meets a curve is that test's p-value.",
        plot,
    ));
    let shares = |difference: &Difference| {
        format!("A {}, B {}", percent(difference.share_a), percent(difference.share_b))
    };
    for (side, name) in [&a, &b].into_iter().enumerate() {
        let own = || {
            comparison
                .distinctive
                .iter()
                .filter(move |difference| (difference.z > 0.0) == (side == 0))
        };
        let patterns = own().filter_map(|difference| {
            if let Feature::Pattern(node) = difference.feature {
                Some(Card::of_node(pattern, node, [shares(difference)]))
            } else {
                None
            }
        });
        let caption = format!(
            "With their share of each group's moves; the surest first, at a false discovery rate of 5%. {}",
            how_to_read(pattern)
        );
        section.figure(
            Figure::gallery(
                format!("{id}-patterns-{}", ["a", "b"][side]),
                format!("The {}s that {name} plays more", noun(pattern)),
                caption,
                patterns.take(8),
            )
            .sized(110),
        );
        let replies = own().filter_map(|difference| match difference.feature {
            Feature::Reply(source, target) => {
                let diagram =
                    Diagram::of_node(pattern, source).then(&Diagram::of_node(pattern, target));
                let name = (pattern == Pattern::Move).then(|| diagram.description.clone());
                Some(Card::new(diagram, name.into_iter().chain([shares(difference)])))
            }
            Feature::Pattern(_) => None,
        });
        let caption = "A move, the next one nearby, and how often the one leads to the other in each group. Each is drawn from its own mover's side.";
        section.figure(
            Figure::gallery(
                format!("{id}-replies-{}", ["a", "b"][side]),
                format!("The replies that {name} prefers"),
                caption,
                replies.take(4),
            )
            .sized(220),
        );
    }
    section
}
