//! The eigenpairs of a network, in terms of its nodes.

use std::sync::Arc;

use moveweave_numerics::SolveError;
use moveweave_numerics::eigen::{self, Complex, Eigenpairs};
use moveweave_progress::Progress;
use rayon::prelude::*;

use crate::{Graph, Node, Surfer, Trap};

#[derive(Debug, Clone, PartialEq)]
pub struct Eigenpair {
    pub value: Complex,
    pub residual: f64,
    /// About how many nodes the vector lies on.
    pub ipr: f64,
    /// Its largest components, largest first.
    pub largest: Vec<(Node, Complex)>,
}

#[derive(Clone)]
pub struct Spectrum {
    pub dual: bool,
    pub pairs: Vec<Eigenpair>,
    pub traps: Vec<Trap>,
    vectors: Arc<Eigenpairs>,
    states: Vec<u32>,
}

impl Graph {
    /// The `count` largest eigenpairs of G, or with `dual` of G*, each with its `components` largest.
    pub fn spectrum(
        &self,
        surfer: &Surfer,
        dual: bool,
        count: usize,
        components: usize,
        memory: u64,
        progress: &Progress,
    ) -> Result<Spectrum, SolveError> {
        let (google, count) = (self.google(surfer, dual), count.min(self.states.len()));
        let vectors = eigen::largest(&google.chain, count, memory, progress)?;
        let describe = |index: usize| {
            let vector = vectors.vector(index);
            let fourth_powers: f64 = vector
                .iter()
                .zip(google.chain.nodes())
                .map(|(x, nodes)| x.norm_sqr().powi(2) * nodes)
                .sum();
            // The busiest nodes come first, and their components set a bar that few others pass.
            let busiest = vector.iter().take(self.nodes.len().min(components.saturating_mul(20)));
            let sizes = crate::falling(&busiest.map(Complex::norm_sqr).collect::<Vec<_>>());
            let bar = sizes.get(components).map_or(1e-24, |size| size.max(1e-24));
            let mut largest: Vec<_> = self
                .nodes
                .iter()
                .copied()
                .zip(vector)
                .filter(|(_, x)| x.norm_sqr() >= bar)
                .collect();
            let by_size = |a: &(Node, Complex), b: &(Node, Complex)| {
                b.1.norm_sqr().total_cmp(&a.1.norm_sqr()).then(a.0.cmp(&b.0))
            };
            if largest.len() > components {
                largest.select_nth_unstable_by(components, by_size);
                largest = largest[..components].to_vec();
            }
            largest.sort_unstable_by(by_size);
            Eigenpair {
                value: vectors.values[index],
                residual: vectors.residuals[index],
                ipr: fourth_powers.recip(),
                largest,
            }
        };
        let mut pairs: Vec<_> = (0..vectors.values.len()).into_par_iter().map(describe).collect();
        // G has equal columns for the nodes without links, so it sends their differences to 0.
        let unlinked: Vec<Node> = (0..self.states.len() as Node)
            .filter(|&node| self.state(node) == self.nodes.len())
            .collect();
        let half = Complex::new(0.5f64.sqrt(), 0.0);
        let zeros = unlinked.windows(2).map(|two| Eigenpair {
            value: Complex::new(0.0, 0.0),
            residual: 0.0,
            ipr: 2.0,
            largest: vec![(two[0], half), (two[1], -half)],
        });
        pairs.extend(zeros.take(count - vectors.values.len()));
        Ok(Spectrum {
            dual,
            pairs,
            traps: google.traps,
            vectors: Arc::new(vectors),
            states: self.states.clone(),
        })
    }
}

impl Spectrum {
    pub fn matrix_name(&self) -> &'static str {
        if self.dual { "G*" } else { "G" }
    }

    /// The same spectrum with only its first pairs.
    #[must_use]
    pub fn leading(&self, count: usize) -> Self {
        let pairs = self.pairs.iter().take(count).cloned().collect();
        Self {
            dual: self.dual,
            pairs,
            traps: self.traps.clone(),
            vectors: self.vectors.clone(),
            states: self.states.clone(),
        }
    }

    pub fn nodes(&self) -> usize {
        self.states.len()
    }

    /// An eigenvector's components on these nodes.
    pub fn components(&self, index: usize, nodes: impl Iterator<Item = Node>) -> Vec<Complex> {
        if index < self.vectors.values.len() {
            let vector = self.vectors.vector(index);
            return nodes.map(|node| vector[self.states[node as usize] as usize]).collect();
        }
        let own = &self.pairs[index].largest;
        nodes
            .map(|node| {
                own.iter()
                    .find(|component| component.0 == node)
                    .map_or(Complex::new(0.0, 0.0), |component| component.1)
            })
            .collect()
    }

    /// One less the second modulus.
    pub fn gap(&self) -> Option<f64> {
        self.pairs.get(1).map(|second| 1.0 - second.value.norm())
    }

    pub fn max_residual(&self) -> f64 {
        self.pairs.iter().map(|pair| pair.residual).fold(0.0, f64::max)
    }

    /// The pairs after the first, within the leading fifth as in the paper, whose eigenvalue is not 0.
    pub fn telling(&self) -> impl Iterator<Item = &Eigenpair> {
        self.pairs.iter().skip(1).take(self.nodes() / 5).filter(|pair| pair.value.norm() > 1e-6)
    }

    pub fn median_ipr(&self) -> Option<f64> {
        let iprs = crate::falling(&self.telling().map(|pair| pair.ipr).collect::<Vec<_>>());
        iprs.get(iprs.len() / 2).copied()
    }
}
