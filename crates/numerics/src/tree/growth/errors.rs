//! The standard errors of the laws of growth.

use moveweave_progress::{Cancelled, Progress};

use super::{Growth, GrowthMeasures, HeapsFit, Saturation};
use crate::standard_error;
use crate::tree::halves::scatter;
use crate::tree::{HALVES, Halves, Tree};

/// Each is `None` where no sound error can be had.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct GrowthErrors {
    pub nu: Option<f64>,
    pub prefactor: Option<f64>,
    pub b: Option<f64>,
    pub crossover_slope: Option<f64>,
    pub gumbel_location: Option<f64>,
    pub gumbel_scale: Option<f64>,
    /// The errors of the Heaps exponents by depth from 1, or none at all.
    heaps: Vec<Option<f64>>,
}

impl GrowthErrors {
    pub fn heaps_exponent(&self, depth: usize) -> Option<f64> {
        *self.heaps.get(depth - 1)?
    }

    /// Returns the errors of an ensemble, whose games are independent by the model's making.
    /// `by_tree` has each tree's own fits of Heaps' law.
    pub(super) fn of_model(growth: &Growth, by_tree: &[Vec<HeapsFit>]) -> Self {
        let [nu, prefactor] = [0, 1].map(|at| Some(growth.innovation?.binomial_errors[at]));
        let error = |figure: &dyn Fn(&[HeapsFit]) -> Option<f64>| {
            let values = Vec::from_iter(by_tree.iter().filter_map(|fits| figure(fits)));
            Some(standard_error(&values) / (values.len() as f64).sqrt()).filter(|it| it.is_finite())
        };
        let b = error(&|fits| Some(Saturation::fit(fits)?.b));
        let heaps = (0..growth.heaps.len()).map(|index| error(&|fits| fits.get(index)?.exponent()));
        Self { nu, prefactor, b, heaps: heaps.collect(), ..Self::default() }
    }
}

impl Growth {
    /// Grows the tree again from each half of its games, which arrive in this order.
    pub fn with_errors(
        self,
        tree: &Tree,
        arrivals: &[u32],
        halves: &Halves,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        if !halves.give_errors {
            return Ok(self);
        }
        let depth = self.measures.depth;
        let of_half = |half: usize| {
            let own = Vec::from_iter(arrivals.iter().copied().filter(|&it| halves.has(half, it)));
            let tree = tree.subset(|game| halves.has(half, game));
            Ok(GrowthMeasures::of_tree(&tree, &own, depth, &mut |_, _| (), progress)?.fitted())
        };

        // Two halves at a time take as much memory as the whole did.
        let mut grown = Vec::new();
        for half in (0..HALVES).step_by(2) {
            progress.step("measuring errors", half as u64, Some(HALVES as u64))?;
            let (first, second) = rayon::join(|| of_half(half), || of_half(half + 1));
            grown.extend([first?, second?]);
        }

        let error = |figure: &dyn Fn(&Self) -> Option<f64>| {
            figure(&self).and(scatter(grown.iter().map(figure)))
        };
        let heaps = (0..depth).map(|index| error(&|it| it.heaps.get(index)?.exponent()));
        let errors = GrowthErrors {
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
