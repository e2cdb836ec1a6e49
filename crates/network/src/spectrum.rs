//! The eigenpairs of a network, in terms of its nodes.

use std::cmp::Ordering;
use std::sync::Arc;

use moveweave_numerics::SolveError;
use moveweave_numerics::eigen::{self, Complex, Eigenpairs};
use moveweave_progress::Progress;
use rayon::prelude::*;

use crate::google::matrix_name;
use crate::{LinkMatrices, Node, RandomSurferTrap, SurferSettings, falling};

const ZERO: Complex = Complex::new(0.0, 0.0);
/// The squared modulus below which an eigenvector's component is only rounding error.
const LEAST_SQUARE: f32 = 1e-24;
/// The largest modulus of an eigenvalue that counts as 0.
const ZERO_MODULUS: f64 = 1e-6;

/// An eigenvalue of a Google matrix, with a summary of its eigenvector.
#[derive(Debug, Clone, PartialEq)]
pub struct Eigenpair {
    pub value: Complex,
    pub residual: f64,
    /// The inverse participation ratio: roughly the number of nodes that the vector lies on.
    pub ipr: f64,
    /// The eigenvector's largest components, largest first.
    pub largest: Vec<(Node, Complex)>,
}

/// The eigenpairs of largest modulus of a Google matrix.
#[derive(Clone)]
pub struct Spectrum {
    /// Whether the spectrum is that of G*, the Google matrix of the reversed network.
    pub dual: bool,
    /// The eigenpairs, sorted by falling modulus.
    pub pairs: Vec<Eigenpair>,
    pub traps: Vec<RandomSurferTrap>,
    /// The solver's whole vectors, over states. Any further pairs are complete in their `largest`.
    vectors: Arc<Eigenpairs>,
    /// The state of each node in the Markov chain.
    states: Vec<u32>,
}

impl LinkMatrices {
    /// Returns the `count` largest eigenpairs of G, or with `dual` of G*, and lists the largest
    /// `components` of each vector. The solver may use `memory` bytes.
    pub fn spectrum(
        &self,
        surfer: &SurferSettings,
        dual: bool,
        count: usize,
        components: usize,
        memory: u64,
        progress: &Progress,
    ) -> Result<Spectrum, SolveError> {
        let google = self.google(surfer, dual);
        let count = count.min(self.states.len());
        let vectors = eigen::largest(&google.chain, count, memory, progress)?;

        let solved = (0..vectors.values.len()).into_par_iter().map(|index| {
            let vector = vectors.vector(index);
            let states = vector.iter().zip(google.chain.nodes());
            let fourth_powers: f64 = states.map(|(x, nodes)| x.norm_sqr().powi(2) * nodes).sum();
            Eigenpair {
                value: vectors.values[index],
                residual: vectors.residuals[index],
                ipr: fourth_powers.recip(),
                largest: self.largest_components(&vector, components),
            }
        });
        let mut pairs: Vec<_> = solved.collect();
        pairs.extend(self.null_pairs(count - pairs.len()));

        Ok(Spectrum {
            dual,
            pairs,
            traps: google.traps,
            vectors: Arc::new(vectors),
            states: self.states.clone(),
        })
    }

    /// Returns a spectrum of these matrices with another number of components listed per vector.
    pub fn with_components(&self, spectrum: &Spectrum, components: usize) -> Spectrum {
        let mut with_components = spectrum.clone();
        let solved = with_components.pairs.par_iter_mut().take(spectrum.vectors.values.len());
        solved.enumerate().for_each(|(index, pair)| {
            pair.largest = self.largest_components(&spectrum.vectors.vector(index), components);
        });
        with_components
    }

    fn largest_components(&self, vector: &[Complex], most: usize) -> Vec<(Node, Complex)> {
        // The most linked nodes come first, and give a threshold that few other nodes reach.
        let busiest = self.nodes.len().min(most.saturating_mul(20));
        let mut squares = Vec::from_iter(vector.iter().take(busiest).map(rounded_square));
        let mut threshold = LEAST_SQUARE;
        if most < squares.len() {
            threshold =
                threshold.max(*squares.select_nth_unstable_by(most, |a, b| b.total_cmp(a)).1);
        }

        let components = self.nodes.iter().copied().zip(vector.iter().copied());
        let mut largest =
            Vec::from_iter(components.filter(|(_, x)| rounded_square(x) >= threshold));
        if largest.len() > most {
            largest.select_nth_unstable_by(most, larger_first);
            // A copy, unlike truncating, gives the spare memory back.
            largest = largest[..most].to_vec();
        }
        largest.sort_unstable_by(larger_first);
        largest
    }

    /// Returns eigenpairs with eigenvalue 0. The unlinked nodes have equal columns in G, so the
    /// difference of any two of them is an eigenvector.
    fn null_pairs(&self, most: usize) -> Vec<Eigenpair> {
        let all_nodes = 0..self.states.len() as Node;
        let unlinked: Vec<Node> = all_nodes.filter(|&node| !self.has_own_state(node)).collect();

        let component = Complex::new(0.5f64.sqrt(), 0.0);
        let pairs = unlinked.windows(2).take(most).map(|two| Eigenpair {
            value: ZERO,
            residual: 0.0,
            ipr: 2.0,
            largest: vec![(two[0], component), (two[1], -component)],
        });
        pairs.collect()
    }
}

/// Orders components by falling modulus, and breaks ties by node.
fn larger_first((a_node, a): &(Node, Complex), (b_node, b): &(Node, Complex)) -> Ordering {
    rounded_square(b).total_cmp(&rounded_square(a)).then(a_node.cmp(b_node))
}

/// Returns a component's squared modulus in single precision. Many components are equal but for
/// rounding errors, which differ between processors and should not decide their order.
fn rounded_square(component: &Complex) -> f32 {
    component.norm_sqr() as f32
}

impl Eigenpair {
    /// Returns whether the eigenvector with this number, from 1, can show a group of nodes. The
    /// first eigenvector is the ranking itself, and a complex conjugate repeats its partner.
    pub(crate) fn can_show_group(&self, number: usize) -> bool {
        number > 1 && self.value.im >= 0.0 && self.value.norm() > ZERO_MODULUS
    }
}

impl Spectrum {
    pub fn matrix_name(&self) -> &'static str {
        matrix_name(self.dual)
    }

    /// Returns the spectrum with only its first `count` pairs.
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

    /// Returns the components of the eigenvector at `index` on these nodes.
    pub fn components(&self, index: usize, nodes: impl Iterator<Item = Node>) -> Vec<Complex> {
        if index < self.vectors.values.len() {
            let vector = self.vectors.vector(index);
            return nodes.map(|node| vector[self.states[node as usize] as usize]).collect();
        }
        let listed = |node| self.pairs[index].largest.iter().find(|&&(other, _)| other == node);
        nodes.map(|node| listed(node).map_or(ZERO, |&(_, x)| x)).collect()
    }

    /// Returns the spectral gap: 1 minus the modulus of the second eigenvalue.
    pub fn gap(&self) -> Option<f64> {
        self.pairs.get(1).map(|second| 1.0 - second.value.norm())
    }

    pub fn max_residual(&self) -> f64 {
        self.pairs.iter().map(|pair| pair.residual).fold(0.0, f64::max)
    }

    /// Returns the pairs after the first with a non-zero eigenvalue, up to a fifth of the nodes as
    /// in the published analysis of Go networks.
    pub fn informative_pairs(&self) -> impl Iterator<Item = &Eigenpair> {
        let leading = self.pairs.iter().skip(1).take((self.nodes() / 5).max(1));
        leading.filter(|pair| pair.value.norm() > ZERO_MODULUS)
    }

    pub fn median_ipr(&self) -> Option<f64> {
        let iprs: Vec<f64> = self.informative_pairs().map(|pair| pair.ipr).collect();
        falling(&iprs).get(iprs.len() / 2).copied()
    }
}
