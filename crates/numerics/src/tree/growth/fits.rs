//! The growth laws, fitted.

use super::measures::fitted_times;
use super::{GrowthErrors, GrowthMeasures};
use crate::Line;
use crate::fit::{FallingRate, Gumbel, minimise};

/// Below this a decade of games has too few whole numbers in it.
const FEWEST_GAMES: u64 = 100;
/// Smaller vertices have not reached the power law.
const LEAST_SEEN: u64 = 10;

/// Heaps' law at one depth, over the last decade of games.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct HeapsFit {
    pub depth: usize,
    pub games: u64,
    /// The mean over the trees.
    pub vertices: f64,
    /// ln N against ln t.
    pub line: Option<Line>,
}

impl HeapsFit {
    pub fn exponent(&self) -> Option<f64> {
        self.line.map(|line| line.slope)
    }

    /// Where the fitted line meets N = t.
    pub fn crossover(&self) -> Option<f64> {
        self.line
            .filter(|line| line.slope < 1.0 - 1e-6)
            .map(|line| (line.intercept / (1.0 - line.slope)).exp())
    }

    /// Whether the depth has left the regime in which every game is new.
    pub fn is_past_crossover(&self) -> bool {
        self.line.is_some() && self.vertices <= self.games as f64 / 4.0
    }
}

/// `lambda_d = 1 - B^d`
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Saturation {
    pub b: f64,
    pub deepest: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Growth {
    pub measures: GrowthMeasures,
    pub heaps: Vec<HeapsFit>,
    pub saturation: Option<Saturation>,
    /// ln t* against lambda, over the depths that B is fitted to.
    pub crossovers: Option<Line>,
    pub innovation: Option<FallingRate>,
    /// Of the games' lengths.
    pub gumbel: Option<Gumbel>,
    pub errors: GrowthErrors,
}

impl GrowthMeasures {
    pub fn heaps_fits(&self) -> Vec<HeapsFit> {
        (1..).zip(&self.heaps).map(|(depth, curve)| self.heaps_fit(depth, curve)).collect()
    }

    fn heaps_fit(&self, depth: usize, curve: &[(u64, u64)]) -> HeapsFit {
        let trees = self.trees as f64;
        let (games, all_vertices) = curve.last().copied().unwrap_or_default();

        let log_points: Vec<_> = fitted_times(games)
            .filter_map(|wanted| curve.iter().find(|&&(time, _)| time == wanted))
            .map(|&(time, vertices)| ((time as f64).ln(), (vertices as f64 / trees).ln()))
            .collect();
        let line = Line::fit(&log_points).filter(|_| games >= FEWEST_GAMES);
        HeapsFit { depth, games, vertices: all_vertices as f64 / trees, line }
    }

    /// Fits the laws, and gives them no errors.
    pub fn fitted(self) -> Growth {
        let heaps = self.heaps_fits();
        let settled = heaps.iter().filter(|fit| fit.is_past_crossover());
        let crossovers = Line::fit(
            &settled
                .filter_map(|fit| Some((fit.exponent()?, fit.crossover()?.ln())))
                .collect::<Vec<_>>(),
        );
        let arrivals = self.innovation().filter(|&(seen, ..)| seen >= LEAST_SEEN);
        let innovation = FallingRate::fit(arrivals);
        let gumbel = self.survival.first().and_then(|all| Gumbel::fit(&all.lengths));
        Growth {
            saturation: Saturation::fit(&heaps),
            crossovers,
            innovation,
            gumbel,
            heaps,
            errors: GrowthErrors::default(),
            measures: self,
        }
    }
}

impl Saturation {
    /// Needs three depths past their crossover.
    pub fn fit(heaps: &[HeapsFit]) -> Option<Self> {
        let points: Vec<_> = heaps
            .iter()
            .filter(|fit| fit.is_past_crossover())
            .filter_map(|fit| Some((fit.depth as i32, fit.exponent()?)))
            .collect();
        let deepest = points.get(2..)?.last()?.0 as usize;
        let squares = |b: f64| {
            points
                .iter()
                .map(|&(depth, exponent)| (1.0 - b.powi(depth) - exponent).powi(2))
                .sum::<f64>()
        };
        Some(Self { b: minimise(0.0, 1.0, squares), deepest })
    }
}
