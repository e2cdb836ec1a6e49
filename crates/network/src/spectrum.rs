//! The eigenpairs of a network, in terms of its nodes.

use std::cmp::Ordering;
use std::sync::Arc;

use moveweave_numerics::SolveError;
use moveweave_numerics::eigen::{self, Complex, Eigenpairs};
use moveweave_progress::Progress;
use rayon::prelude::*;

use crate::google::matrix_name;
use crate::{LinkGraph, Node, RandomSurfer, Trap, falling};

const ZERO: Complex = Complex::new(0.0, 0.0);
/// A component whose squared size is below this is only rounding.
const LEAST_SQUARE: f64 = 1e-24;
/// An eigenvalue up to this modulus counts as 0.
const ZERO_MODULUS: f64 = 1e-6;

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
    /// Whether it is of G*.
    pub dual: bool,
    /// By falling modulus.
    pub pairs: Vec<Eigenpair>,
    pub traps: Vec<Trap>,
    /// The whole vectors, over states. The pairs beyond these have all of theirs in `largest`.
    vectors: Arc<Eigenpairs>,
    /// The state of each node.
    states: Vec<u32>,
}

impl LinkGraph {
    /// The `count` largest eigenpairs of G, or with `dual` of G*, each with its `components`
    /// largest. The solver may take `memory` bytes.
    pub fn spectrum(
        &self,
        surfer: &RandomSurfer,
        dual: bool,
        count: usize,
        components: usize,
        memory: u64,
        progress: &Progress,
    ) -> Result<Spectrum, SolveError> {
        let google = self.google(surfer, dual);
        let count = count.min(self.states.len());
        let vectors = eigen::largest(&google.chain, count, memory, progress)?;

        let mut pairs: Vec<_> = (0..vectors.values.len())
            .into_par_iter()
            .map(|index| self.eigenpair(&vectors, index, google.chain.nodes(), components))
            .collect();
        pairs.extend(self.null_pairs(count - pairs.len()));

        Ok(Spectrum {
            dual,
            pairs,
            traps: google.traps,
            vectors: Arc::new(vectors),
            states: self.states.clone(),
        })
    }

    /// One of its spectra, with another number of each vector's largest components.
    pub fn relisted(&self, spectrum: &Spectrum, components: usize) -> Spectrum {
        let mut relisted = spectrum.leading(spectrum.pairs.len());
        let solved = relisted.pairs.par_iter_mut().take(spectrum.vectors.values.len());
        solved.enumerate().for_each(|(index, pair)| {
            pair.largest = self.largest_components(&spectrum.vectors.vector(index), components);
        });
        relisted
    }

    fn eigenpair(
        &self,
        vectors: &Eigenpairs,
        index: usize,
        nodes_by_state: &[f64],
        components: usize,
    ) -> Eigenpair {
        let vector = vectors.vector(index);
        let fourth_powers: f64 =
            vector.iter().zip(nodes_by_state).map(|(x, nodes)| x.norm_sqr().powi(2) * nodes).sum();
        Eigenpair {
            value: vectors.values[index],
            residual: vectors.residuals[index],
            ipr: fourth_powers.recip(),
            largest: self.largest_components(&vector, components),
        }
    }

    fn largest_components(&self, vector: &[Complex], most: usize) -> Vec<(Node, Complex)> {
        // The busiest nodes come first, and their components set a bar that few others pass.
        let busiest = self.nodes.len().min(most.saturating_mul(20));
        let mut squares: Vec<f64> = vector.iter().take(busiest).map(Complex::norm_sqr).collect();
        let mut bar = LEAST_SQUARE;
        if most < squares.len() {
            bar = bar.max(*squares.select_nth_unstable_by(most, |a, b| b.total_cmp(a)).1);
        }

        let components = self.nodes.iter().copied().zip(vector.iter().copied());
        let mut largest: Vec<_> = components.filter(|(_, x)| x.norm_sqr() >= bar).collect();
        if largest.len() > most {
            largest.select_nth_unstable_by(most, larger_first);
            // A copy, unlike truncating, gives the spare memory back.
            largest = largest[..most].to_vec();
        }
        largest.sort_unstable_by(larger_first);
        largest
    }

    /// G has equal columns for the nodes without links, so it sends their differences to 0.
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

/// Components of one size go by their nodes.
fn larger_first((a_node, a): &(Node, Complex), (b_node, b): &(Node, Complex)) -> Ordering {
    b.norm_sqr().total_cmp(&a.norm_sqr()).then(a_node.cmp(b_node))
}

impl Eigenpair {
    /// 0 for a node that is not among the largest.
    fn listed_component(&self, node: Node) -> Complex {
        self.largest.iter().find(|&&(listed, _)| listed == node).map_or(ZERO, |&(_, x)| x)
    }
}

impl Spectrum {
    pub fn matrix_name(&self) -> &'static str {
        matrix_name(self.dual)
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
        nodes.map(|node| self.pairs[index].listed_component(node)).collect()
    }

    /// One less the second modulus.
    pub fn gap(&self) -> Option<f64> {
        self.pairs.get(1).map(|second| 1.0 - second.value.norm())
    }

    pub fn max_residual(&self) -> f64 {
        self.pairs.iter().map(|pair| pair.residual).fold(0.0, f64::max)
    }

    /// The pairs after the first, within the leading fifth as in the paper, whose eigenvalue is
    /// not 0.
    pub fn telling(&self) -> impl Iterator<Item = &Eigenpair> {
        let leading = self.pairs.iter().skip(1).take(self.nodes() / 5);
        leading.filter(|pair| pair.value.norm() > ZERO_MODULUS)
    }

    pub fn median_ipr(&self) -> Option<f64> {
        let iprs: Vec<f64> = self.telling().map(|pair| pair.ipr).collect();
        falling(&iprs).get(iprs.len() / 2).copied()
    }
}
