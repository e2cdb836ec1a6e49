//! The plots of the tests that compare two groups over all their moves.

use moveweave_analysis::contrast::GameGroupDifferences;
use moveweave_network::compare::{GameGroupComparison, NullSamplingMethod, PermutationTest};
use moveweave_network::{NodeCatalogue, falling};

use crate::Figure;
use crate::captions::cite_go_paper;
use crate::plot::{Plot, PlotAxis, PlotSeries};

/// The legend name of the series that shows the real groups, and not shuffled ones.
const OBSERVED: &str = "A against B";

pub struct ComparisonFigureData<'a> {
    /// The id of the section, which is the prefix of each figure's id.
    pub id: &'static str,
    pub catalogue: &'a NodeCatalogue,
    pub comparison: &'a GameGroupComparison,
    pub contrast: &'a GameGroupDifferences,
    pub short_names: &'a [String; 2],
}

impl ComparisonFigureData<'_> {
    fn baseline_name(&self) -> String {
        match self.comparison.baseline {
            NullSamplingMethod::Within(side) => {
                format!("Two samples of {}", side.of(self.short_names))
            }
            NullSamplingMethod::Shuffled => "Shuffled groups".into(),
        }
    }

    pub fn nodes(&self) -> Figure {
        let nodes = &self.comparison.nodes;
        let observed = PlotSeries::points(OBSERVED, 0, numbered(nodes.iter().map(|node| node.r)));
        let by_chance = numbered(nodes.iter().map(|node| node.r_null));
        let by_chance = PlotSeries::points(self.baseline_name(), 1, by_chance);

        let rank = PlotAxis::whole("Node, by PageRank");
        let difference = PlotAxis::log("Difference in outgoing links, r");
        let plot = Plot::new(rank, difference).with([observed, by_chance]);

        let caption = format!(
            "Both rise to the right, where nodes are rarer and random variation is larger.{}",
            cite_go_paper(self.catalogue.pattern, "figure 18")
        );
        Figure::plot(format!("{}-nodes", self.id), "The difference at each node", caption, plot)
    }

    pub fn baseline(&self) -> Figure {
        let comparison = self.comparison;
        let draws = numbered(comparison.r_null.iter().copied().map(Some));
        let mean = comparison.r_null_mean();
        let deviation = comparison.r_null_sd();
        let plot = Plot::new(PlotAxis::whole("Sample"), PlotAxis::linear("Mean difference, r"))
            .with([
                PlotSeries::points(OBSERVED, 0, [(0.0, comparison.r)]).marker(3),
                PlotSeries::points(self.baseline_name(), 1, draws),
                level_line("Their mean", mean),
                level_line("One standard deviation", mean + deviation).dotted(),
                level_line("One standard deviation", mean - deviation).dotted(),
            ]);

        let title = "The mean difference compared with chance";
        let caption = format!(
            "The paper treats a square well outside the band as a real difference. The verdict \
             here does not use r, which is mostly noise.{}",
            cite_go_paper(self.catalogue.pattern, "figure 19")
        );
        Figure::plot(format!("{}-baseline", self.id), title, caption, plot)
    }

    pub fn tests(&self) -> Figure {
        let GameGroupComparison { divergence, by_games, by_players, .. } = self.comparison;
        let mut series = vec![
            PlotSeries::line("Games shuffled", 1, shares_as_far(by_games)),
            PlotSeries::line(OBSERVED, 0, [(*divergence, 0.0), (*divergence, 1.0)]).dashed(),
        ];
        if let Some(by_players) = by_players {
            series.push(PlotSeries::line("Players shuffled", 2, shares_as_far(by_players)));
        }

        let bits = PlotAxis::linear("Divergence in bits");
        let share =
            PlotAxis::linear("Share of shuffles at least this far apart").between(0.0, 1.02);
        Figure::plot(
            format!("{}-tests", self.id),
            "The permutation tests",
            "The height at which the dashed line meets a curve is that test's p-value.",
            Plot::new(bits, share).with(series),
        )
    }
}

/// Returns a point for each value that is present, with its position from 1 as x.
fn numbered(values: impl Iterator<Item = Option<f64>>) -> impl Iterator<Item = (f64, f64)> {
    (1..).zip(values).filter_map(|(index, value)| Some((f64::from(index), value?)))
}

/// Returns a horizontal guide at `r` across the whole plot of the baseline.
fn level_line(name: &str, r: f64) -> PlotSeries {
    PlotSeries::guide(name, [(-5.0, r), (100.0, r)])
}

/// Returns each shuffle's divergence, with the share of shuffles that diverged at least as much.
fn shares_as_far(test: &PermutationTest) -> impl Iterator<Item = (f64, f64)> {
    let shuffles = test.null.len() as f64;
    let ranked = (1..).zip(falling(&test.null));
    ranked.map(move |(index, divergence)| (divergence, f64::from(index) / shuffles))
}
