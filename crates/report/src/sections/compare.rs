//! Two groups of games.

use moveweave_network::compare::{
    Baseline, Comparison, Difference, FEWEST_PLAYERS, Feature, Side, Test,
};
use moveweave_network::{Node, Pattern, falling};

use super::{go_paper, how_to_read, noun};
use crate::diagram::Diagram;
use crate::plot::{Axis, Plot, Series};
use crate::words::{count, decimal, number, percent, shortened};
use crate::{Card, Figure, Finding, Grid, Section};

/// The id of the section in which a report compares its lowest and highest levels.
const LEVELS: &str = "levels";
/// The name of the real groups' series in every plot.
const OBSERVED: &str = "A against B";

pub fn section(
    id: &'static str,
    title: &str,
    pattern: Pattern,
    comparison: &Comparison,
    names: &[String; 2],
) -> Section {
    let mut finding = Finding::new(verdict(comparison, names));
    if id == LEVELS && pattern != Pattern::Move {
        finding = finding.beside("Go network paper: 1d and 9d differ, a little.");
    }

    let mut section = Section::new(id, title, vec![finding]);
    section.text(introduction(names));
    section.grid("The comparison", measures(comparison));

    let short_names = names.each_ref().map(|name| shortened(name, 26));
    let figures = Figures { id, pattern, comparison, short_names };
    section.figure(figures.nodes());
    section.figure(figures.baseline());
    section.figure(figures.tests());
    for side in Side::BOTH {
        section.figure(figures.patterns(side));
        section.figure(figures.replies(side));
    }
    section
}

fn introduction([a, b]: &[String; 2]) -> String {
    format!(
        "Group A is {a}, and group B is {b}. Any two samples of games differ a good deal by \
         chance, so what counts is the excess over shuffled groups. The groups may also differ in \
         era, handicap or speed, and the test cannot tell those causes apart."
    )
}

/// One sentence: do they differ, by how much, and how sure is that.
pub fn verdict(comparison: &Comparison, names: &[String; 2]) -> String {
    if comparison.by_games.is_significant() {
        difference_shown(comparison, names)
    } else {
        no_difference_shown(comparison, names)
    }
}

fn difference_shown(comparison: &Comparison, [a, b]: &[String; 2]) -> String {
    let size = format!(
        "by {:.3} bits a move, {} more than chance gives",
        comparison.divergence_excess(),
        percent(comparison.relative_excess())
    );
    let by_games = p_value(&comparison.by_games);
    let games = count(comparison.games_per_group, "game");

    match &comparison.by_players {
        Some(by_players) if by_players.is_significant() => format!(
            "The groups {a} and {b} play differently, {size}, and not only through a few players \
             ({} by players, {games} each).",
            p_value(by_players)
        ),
        Some(by_players) => format!(
            "These games of {a} and {b} differ {size} ({by_games}), but no more than any two sets \
             of players would ({}, {games} each).",
            p_value(by_players)
        ),
        None => format!(
            "These games of {a} and {b} differ {size} ({by_games}, {games} each); with under \
             {FEWEST_PLAYERS} players in a group, that says nothing of other such players."
        ),
    }
}

fn no_difference_shown(comparison: &Comparison, [a, b]: &[String; 2]) -> String {
    let by_games = p_value(&comparison.by_games);
    if comparison.by_games.is_bound() {
        let shuffles = comparison.by_games.null.len();
        return format!(
            "No shuffle set {a} and {b} as far apart as they are, but {shuffles} are too few to \
             tell ({by_games}); raise --permutations."
        );
    }

    let games = count(comparison.games_per_group, "game");
    let excess = comparison.divergence_excess();
    let direction = if excess < 0.0 { "closer" } else { "further apart" };
    format!(
        "No difference shows between {a} and {b} in {games} each: their moves are {:.3} bits \
         {direction} than chance gives ({by_games}).",
        excess.abs()
    )
}

fn p_value(test: &Test) -> String {
    let relation = if test.is_bound() { "≤" } else { "=" };
    format!("p {relation} {:.3}", test.p_value.max(0.001))
}

pub(crate) fn measures(comparison: &Comparison) -> Grid {
    let r = format!(
        "{:.3}, and {:.3} ± {:.3}",
        comparison.r,
        comparison.r_null_mean(),
        comparison.r_null_sd()
    );
    let divergence =
        format!("{:.4} and {:.4} bits", comparison.divergence, comparison.divergence_excess());
    let by_players = comparison.by_players.as_ref().map_or("too few players".into(), p_value);
    let correlation = format!(
        "{}; {} of the top 30 are shared",
        decimal(comparison.rank_correlation, 2),
        comparison.top_overlap
    );
    let features = format!(
        "{} of {} tested",
        number(comparison.distinctive.len()),
        number(comparison.features_tested)
    );

    let rows = [
        ("Games in each group", number(comparison.games_per_group)),
        ("Players in each group", comparison.players.map(number).join(" and ")),
        ("r, and r by chance", r),
        ("Divergence, and its excess", divergence),
        ("Shuffling games", p_value(&comparison.by_games)),
        ("Shuffling players", by_players),
        ("Correlation of the PageRanks", correlation),
        ("Patterns and replies that differ", features),
    ];
    Grid::new(&["Measure", "Value"], rows.map(|(measure, value)| [measure.into(), value]))
}

/// What the figures of one section share.
struct Figures<'a> {
    /// The section's, with which each figure's starts.
    id: &'static str,
    pattern: Pattern,
    comparison: &'a Comparison,
    short_names: [String; 2],
}

impl Figures<'_> {
    fn baseline_name(&self) -> String {
        match self.comparison.baseline {
            Baseline::Within(side) => format!("Two samples of {}", side.of(&self.short_names)),
            Baseline::Shuffled => "Shuffled groups".into(),
        }
    }

    fn nodes(&self) -> Figure {
        let nodes = &self.comparison.nodes;
        let observed = Series::points(OBSERVED, 0, numbered(nodes.iter().map(|node| node.r)));
        let by_chance = numbered(nodes.iter().map(|node| node.r_null));
        let by_chance = Series::points(self.baseline_name(), 1, by_chance);

        let rank = Axis::whole("Node, by PageRank");
        let difference = Axis::log("Difference in outgoing links, r");
        let plot = Plot::new(rank, difference).with([observed, by_chance]);

        let caption = format!(
            "Both rise to the right, where nodes are rarer and chance is larger.{}",
            go_paper(self.pattern, "figure 18")
        );
        Figure::plot(format!("{}-nodes", self.id), "The difference at each node", caption, plot)
    }

    fn baseline(&self) -> Figure {
        let comparison = self.comparison;
        let draws = numbered(comparison.r_null.iter().copied().map(Some));
        let mean = comparison.r_null_mean();
        let deviation = comparison.r_null_sd();
        let plot = Plot::new(Axis::whole("Sample"), Axis::linear("Mean difference, r")).with([
            Series::points(OBSERVED, 0, [(0.0, comparison.r)]).marker(3),
            Series::points(self.baseline_name(), 1, draws),
            level_line("Their mean", mean),
            level_line("One deviation", mean + deviation).dotted(),
            level_line("One deviation", mean - deviation).dotted().unlisted(),
        ]);

        let title = "The mean difference beside chance";
        let caption = format!(
            "The groups differ if the square lies well outside the band.{}",
            go_paper(self.pattern, "figure 19")
        );
        Figure::plot(format!("{}-baseline", self.id), title, caption, plot)
    }

    fn tests(&self) -> Figure {
        let Comparison { divergence, by_games, by_players, .. } = self.comparison;
        let mut series = vec![
            Series::line("Games shuffled", 1, shares_as_far(by_games)),
            Series::line(OBSERVED, 0, [(*divergence, 0.0), (*divergence, 1.0)]).dashed(),
        ];
        if let Some(by_players) = by_players {
            series.push(Series::line("Players shuffled", 2, shares_as_far(by_players)));
        }

        let bits = Axis::linear("Divergence in bits");
        let share = Axis::linear("Share of shuffles as far apart").between(0.0, 1.02);
        Figure::plot(
            format!("{}-tests", self.id),
            "The permutation tests",
            "The height at which the dashed line meets a curve is that test's p-value.",
            Plot::new(bits, share).with(series),
        )
    }

    fn commoner_in(&self, side: Side) -> impl Iterator<Item = &Difference> {
        self.comparison.distinctive.iter().filter(move |difference| difference.more_in() == side)
    }

    fn patterns(&self, side: Side) -> Figure {
        let cards = self.commoner_in(side).filter_map(|difference| {
            let Feature::Pattern(node) = difference.feature else { return None };
            Some(Card::of_node(self.pattern, node, [shares(difference)]))
        });

        let id = format!("{}-patterns-{}", self.id, side.name());
        let group = side.of(&self.short_names);
        let title = format!("The {}s that {group} plays more", noun(self.pattern));
        let caption = format!(
            "With their share of each group's moves; the surest first, at a false discovery rate \
             of 5%. {}",
            how_to_read(self.pattern)
        );
        Figure::gallery(id, title, caption, cards.take(8)).sized(110)
    }

    fn replies(&self, side: Side) -> Figure {
        let cards = self.commoner_in(side).filter_map(|difference| {
            let Feature::Reply(source, target) = difference.feature else { return None };
            Some(reply_card(self.pattern, source, target, shares(difference)))
        });

        let id = format!("{}-replies-{}", self.id, side.name());
        let title = format!("The replies that {} prefers", side.of(&self.short_names));
        let caption = "A move, the next one nearby, and how often the one leads to the other in \
                       each group. Each is drawn from its own mover's side.";
        Figure::gallery(id, title, caption, cards.take(4)).sized(220)
    }
}

/// The values that there are, against their places from 1.
fn numbered(values: impl Iterator<Item = Option<f64>>) -> impl Iterator<Item = (f64, f64)> {
    (1..).zip(values).filter_map(|(place, value)| Some((f64::from(place), value?)))
}

/// A guide across the whole plot of the baseline.
fn level_line(name: &str, r: f64) -> Series {
    Series::guide(name, [(-5.0, r), (100.0, r)])
}

/// Each shuffle's divergence, with the share of shuffles that got as far.
fn shares_as_far(test: &Test) -> impl Iterator<Item = (f64, f64)> {
    let shuffles = test.null.len() as f64;
    let ranked = (1..).zip(falling(&test.null));
    ranked.map(move |(place, divergence)| (divergence, f64::from(place) / shuffles))
}

fn shares(difference: &Difference) -> String {
    format!("A {}, B {}", percent(difference.share_a), percent(difference.share_b))
}

/// Chess moves are named as well, as a small board does not show its squares.
fn reply_card(pattern: Pattern, source: Node, target: Node, shares: String) -> Card {
    let diagram = Diagram::of_node(pattern, source).then(&Diagram::of_node(pattern, target));
    let mut lines = Vec::new();
    if pattern == Pattern::Move {
        lines.push(diagram.description.clone());
    }
    lines.push(shares);
    Card::new(diagram, lines)
}
