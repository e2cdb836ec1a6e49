//! Fits the laws of a tree's growth, and estimates their standard errors.

use moveweave_progress::{Cancelled, Progress};

use super::measures::{TreeGrowthMeasures, fitted_times};
use crate::fit::{Gumbel, PowerLawProbability, minimise};
use crate::tree::halves::error_from_halves;
use crate::tree::index_set::IndexSet;
use crate::tree::{HALVES, PrefixTree, RandomGameHalves};
use crate::{RegressionLine, standard_error};

/// Heaps' law needs this many games, or the last factor of ten has too few distinct game counts.
const FEWEST_GAMES: u64 = 100;
/// Vertices with fewer earlier games do not follow the power law of innovation, and are left out.
const LEAST_SEEN: u64 = 10;

/// A fit of Heaps' law at one depth, over the last factor of ten in the number of games.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct HeapsFit {
    pub depth: usize,
    pub games: u64,
    /// The number of vertices at this depth, averaged over the trees.
    pub vertices: f64,
    /// The fitted line of ln N against ln t, for N vertices after t games.
    pub line: Option<RegressionLine>,
}

impl HeapsFit {
    pub fn exponent(&self) -> Option<f64> {
        self.line.map(|line| line.slope)
    }

    /// Returns the number of games t at which the fitted line meets N = t.
    pub fn crossover(&self) -> Option<f64> {
        let line = self.line.filter(|line| line.slope < 1.0 - 1e-6)?;
        Some((line.intercept / (1.0 - line.slope)).exp())
    }

    /// Returns whether this depth has left the early regime in which every game adds a vertex.
    pub fn is_past_crossover(&self) -> bool {
        self.line.is_some() && self.vertices <= self.games as f64 / 4.0
    }
}

/// A fit of `lambda_d = 1 - B^d`, which is how the Heaps exponent approaches 1 with the depth d.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct HeapsExponentFit {
    pub b: f64,
    pub deepest: usize,
}

/// The growth laws of a tree, with the counts that they were fitted to and their errors.
#[derive(Debug, Clone, PartialEq)]
pub struct TreeGrowthLaws {
    pub measures: TreeGrowthMeasures,
    pub heaps: Vec<HeapsFit>,
    pub saturation: Option<HeapsExponentFit>,
    /// The fitted line of ln crossover against Heaps exponent, over the depths that B is fitted to.
    pub crossovers: Option<RegressionLine>,
    pub innovation: Option<PowerLawProbability>,
    /// The Gumbel distribution fitted to the games' lengths.
    pub gumbel: Option<Gumbel>,
    pub errors: GrowthLawStandardErrors,
}

impl TreeGrowthMeasures {
    pub(super) fn heaps_fits(&self) -> Vec<HeapsFit> {
        (1..).zip(&self.heaps).map(|(depth, curve)| self.heaps_fit(depth, curve)).collect()
    }

    fn heaps_fit(&self, depth: usize, curve: &[(u64, u64)]) -> HeapsFit {
        let trees = self.trees as f64;
        let (games, all_vertices) = curve.last().copied().unwrap_or_default();

        let log_points: Vec<_> = fitted_times(games)
            .filter_map(|wanted| curve.iter().find(|&&(time, _)| time == wanted))
            .map(|&(time, vertices)| ((time as f64).ln(), (vertices as f64 / trees).ln()))
            .collect();
        let line = RegressionLine::fit(&log_points).filter(|_| games >= FEWEST_GAMES);
        HeapsFit { depth, games, vertices: all_vertices as f64 / trees, line }
    }

    /// Fits the growth laws, without standard errors.
    pub fn fitted(self) -> TreeGrowthLaws {
        let heaps = self.heaps_fits();
        let settled = heaps.iter().filter(|fit| fit.is_past_crossover());
        let points = settled.filter_map(|fit| Some((fit.exponent()?, fit.crossover()?.ln())));
        let crossovers = RegressionLine::fit(&Vec::from_iter(points));
        let arrivals = self.innovation().filter(|&(seen, ..)| seen >= LEAST_SEEN);
        let innovation = PowerLawProbability::fit(arrivals);
        let gumbel = self.survival.first().and_then(|all| Gumbel::fit(&all.lengths));
        TreeGrowthLaws {
            saturation: HeapsExponentFit::fit(&heaps),
            crossovers,
            innovation,
            gumbel,
            heaps,
            errors: GrowthLawStandardErrors::default(),
            measures: self,
        }
    }
}

impl HeapsExponentFit {
    /// Fits B by least squares. Returns `None` unless three depths are past their crossover.
    pub fn fit(heaps: &[HeapsFit]) -> Option<Self> {
        let settled = heaps.iter().filter(|fit| fit.is_past_crossover());
        let points =
            Vec::from_iter(settled.filter_map(|it| Some((it.depth as i32, it.exponent()?))));
        let deepest = points.get(2..)?.last()?.0 as usize;
        let squares = |b: f64| {
            points.iter().map(|&(depth, exponent)| (1.0 - b.powi(depth) - exponent).powi(2)).sum()
        };
        Some(Self { b: minimise(0.0, 1.0, squares), deepest })
    }
}

/// The standard errors of the fitted growth laws. An error is `None` if it cannot be estimated.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct GrowthLawStandardErrors {
    pub nu: Option<f64>,
    pub prefactor: Option<f64>,
    pub b: Option<f64>,
    pub crossover_slope: Option<f64>,
    pub gumbel_location: Option<f64>,
    pub gumbel_scale: Option<f64>,
    /// The error of the Heaps exponent at each depth from 1. The list may be empty.
    heaps: Vec<Option<f64>>,
}

impl GrowthLawStandardErrors {
    pub fn heaps_exponent(&self, depth: usize) -> Option<f64> {
        *self.heaps.get(depth - 1)?
    }

    /// Returns the errors for an ensemble of simulated trees, whose games are independent.
    /// `by_tree` holds each tree's own fits of Heaps' law.
    pub(super) fn of_model(growth: &TreeGrowthLaws, by_tree: &[Vec<HeapsFit>]) -> Self {
        let [nu, prefactor] = [0, 1].map(|at| Some(growth.innovation?.binomial_errors[at]));
        let error = |figure: &dyn Fn(&[HeapsFit]) -> Option<f64>| {
            let values = Vec::from_iter(by_tree.iter().filter_map(|fits| figure(fits)));
            Some(standard_error(&values) / (values.len() as f64).sqrt()).filter(|it| it.is_finite())
        };
        let b = error(&|fits| Some(HeapsExponentFit::fit(fits)?.b));
        let heaps = (0..growth.heaps.len()).map(|index| error(&|fits| fits.get(index)?.exponent()));
        Self { nu, prefactor, b, heaps: heaps.collect(), ..Self::default() }
    }
}

impl TreeGrowthLaws {
    /// Adds standard errors by regrowing the tree from each half of its games, in arrival order.
    pub fn with_errors(
        self,
        tree: &PrefixTree,
        arrivals: &[u32],
        halves: RandomGameHalves,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        if !halves.give_errors {
            return Ok(self);
        }
        let TreeGrowthMeasures { depth, start_depth, .. } = self.measures;
        let arrivals = tree.sorted_indices(arrivals);
        let halves = halves.in_order(&tree.order);
        let of_half = |half: usize| {
            let kept = IndexSet::of((0..arrivals.len() as u32).map(|at| halves.has(half, at)));
            let own = &|| {
                let mut own = Vec::with_capacity(kept.len());
                own.extend(arrivals.iter().filter_map(|&index| kept.rank(index)));
                own
            };
            // A half needs only the shape of its tree, and not the ids of its games.
            let (mut tree, ignore) = (tree.subset_at(&kept), &mut |_, _| ());
            tree.order = Vec::new();
            let measures = TreeGrowthMeasures::of_sorted_arrivals(
                start_depth,
                &tree,
                own,
                depth,
                ignore,
                progress,
            );
            drop(tree);
            measures.map(TreeGrowthMeasures::fitted)
        };

        // Growing two halves at a time takes as much memory as growing the whole tree did.
        let mut grown = Vec::new();
        for half in (0..HALVES).step_by(2) {
            progress.step("measuring errors", half as u64, Some(HALVES as u64))?;
            let (first, second) = rayon::join(|| of_half(half), || of_half(half + 1));
            grown.extend([first?, second?]);
        }

        let error = |figure: &dyn Fn(&Self) -> Option<f64>| {
            figure(&self).and(error_from_halves(grown.iter().map(figure)))
        };
        let heaps = (0..depth).map(|index| error(&|it| it.heaps.get(index)?.exponent()));
        let errors = GrowthLawStandardErrors {
            nu: error(&|it| Some(it.innovation?.exponent)),
            prefactor: error(&|it| Some(it.innovation?.prefactor)),
            b: error(&|it| Some(it.saturation?.b)),
            crossover_slope: error(&|it| Some(it.crossovers?.slope)),
            gumbel_location: error(&|it| Some(it.gumbel?.location)),
            gumbel_scale: error(&|it| Some(it.gumbel?.scale)),
            heaps: heaps.collect(),
        };
        Ok(Self { errors, ..self })
    }
}
