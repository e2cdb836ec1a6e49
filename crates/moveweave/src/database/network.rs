//! A network's nodes and links, and its Google matrix.

use std::fmt;
use std::sync::Arc;

use moveweave_analysis::{MatrixAnalyses, NetworkAnalyses, SpectrumPlan};
use moveweave_network::{self as counted, Distributions, Spectrum};

use crate::threads::on_threads;
use crate::{Count, Definition, Error, MatrixOptions, Progress};

/// How often each pattern was played, and followed by each other.
///
/// ```
/// use moveweave::{Database, Input, Progress};
///
/// let games = Database::open(&Input::chess_games(&[["e4", "e5"], ["e4", "e5"]])?)?;
/// let network = games.network(&Default::default(), &Progress::default())?;
/// let link = network.links().next().unwrap();
/// assert_eq!(network.node(link.source).unwrap().count, 4); // e5 is Black's e4
/// assert_eq!(link.count, 2);
/// # Ok::<(), moveweave::Error>(())
/// ```
#[derive(Clone)]
pub struct Network {
    network: Arc<NetworkAnalyses>,
    distributions: Arc<Distributions>,
    threads: Option<usize>,
}

/// A pattern of the catalogue.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Node {
    /// Its place in the catalogue, which is the same for every database.
    pub id: u32,
    /// Its text form.
    pub pattern: String,
    /// How often it was played.
    pub count: u64,
}

/// One pattern followed by another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Link {
    /// The id of the earlier.
    pub source: u32,
    /// The id of the later.
    pub target: u32,
    /// How often.
    pub count: u64,
}

impl Network {
    pub(super) fn new(network: Arc<NetworkAnalyses>, threads: Option<usize>) -> Self {
        Self { distributions: network.distributions(), network, threads }
    }

    /// What was counted.
    pub fn definition(&self) -> Definition {
        Definition::of(self.network.definition())
    }

    /// The games counted.
    pub fn games(&self) -> u64 {
        self.network.counts().games
    }

    /// The node of this id, played or not. `None` past the catalogue's end.
    pub fn node(&self, id: u32) -> Option<Node> {
        let counts = self.network.counts();
        let count = *counts.counts.get(id as usize)?;
        Some(Node { id, pattern: counts.catalogue().text(id), count })
    }

    /// The node of a pattern, written in any orientation.
    pub fn find(&self, pattern: &str) -> Option<Node> {
        self.node(self.network.counts().catalogue().find(pattern).ok()?)
    }

    /// The nodes with a count or a link, by rising id.
    pub fn nodes(&self) -> impl Iterator<Item = Node> {
        self.distributions.seen.iter().filter_map(|&id| self.node(id))
    }

    /// Every different link, by source and then target.
    pub fn links(&self) -> impl Iterator<Item = Link> {
        let links = self.network.counts().links.iter();
        links.map(|counted::Link { source, target, count }| Link { source, target, count })
    }

    /// Fails for a network without links.
    pub fn google_matrix(&self, options: &MatrixOptions) -> Result<GoogleMatrix, Error> {
        let surfer = options.checked()?.surfer(self.network.definition().pattern)?;
        let matrix = on_threads(self.threads, || Ok(self.network.matrix(&surfer)?))?;
        Ok(GoogleMatrix { matrix, threads: self.threads })
    }
}

/// The chances of a surfer who follows a [`Network`]'s links: G, and G* for the links reversed.
#[derive(Clone)]
pub struct GoogleMatrix {
    matrix: Arc<MatrixAnalyses>,
    threads: Option<usize>,
}

impl GoogleMatrix {
    /// PageRank, CheiRank, hubs and authorities.
    pub fn rankings(&self, progress: &Progress) -> Result<Rankings, Error> {
        on_threads(self.threads, || Ok(Rankings(self.matrix.rankings(progress)?)))
    }

    /// Those of G, from the largest modulus down. No residual is above 1e-8.
    pub fn eigenpairs(&self, count: Count, progress: &Progress) -> Result<Vec<Eigenpair>, Error> {
        self.solve(SpectrumPlan { dual: false, count: count.number(), components: 0 }, progress)
    }

    /// Those of G*.
    pub fn dual_eigenpairs(
        &self,
        count: Count,
        progress: &Progress,
    ) -> Result<Vec<Eigenpair>, Error> {
        self.solve(SpectrumPlan { dual: true, count: count.number(), components: 0 }, progress)
    }

    fn solve(&self, plan: SpectrumPlan, progress: &Progress) -> Result<Vec<Eigenpair>, Error> {
        let spectrum =
            on_threads(self.threads, || Ok(self.matrix.spectrum(plan, None, progress)?))?;
        let indices = 0..spectrum.pairs.len();
        Ok(indices.map(|index| Eigenpair { spectrum: spectrum.clone(), index }).collect())
    }
}

/// Four rankings. Each has a value for every id of the catalogue, and sums to 1.
#[derive(Clone)]
pub struct Rankings(Arc<counted::Rankings>);

impl Rankings {
    /// High where many sequences arrive.
    pub fn pagerank(&self) -> &[f64] {
        &self.0.pagerank
    }

    /// High where many begin.
    pub fn cheirank(&self) -> &[f64] {
        &self.0.cheirank
    }

    /// High for nodes that link to authorities.
    pub fn hub(&self) -> &[f64] {
        &self.0.hub
    }

    /// High for nodes that hubs link to.
    pub fn authority(&self) -> &[f64] {
        &self.0.authority
    }
}

/// An eigenvalue of a [`GoogleMatrix`], and its right eigenvector.
#[derive(Clone)]
pub struct Eigenpair {
    spectrum: Arc<Spectrum>,
    index: usize,
}

/// A complex number.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Complex {
    /// The real part.
    pub re: f64,
    /// The imaginary part.
    pub im: f64,
}

impl Eigenpair {
    /// The eigenvalue.
    pub fn value(&self) -> Complex {
        let value = self.spectrum.pairs[self.index].value;
        Complex { re: value.re, im: value.im }
    }

    /// The eigenvector, of length 1, with a component for every id of the catalogue.
    pub fn vector(&self) -> Vec<Complex> {
        let components = self.spectrum.components(self.index, 0..self.spectrum.nodes() as u32);
        components.into_iter().map(|x| Complex { re: x.re, im: x.im }).collect()
    }

    /// About how many nodes the vector lies on: its inverse participation ratio.
    pub fn ipr(&self) -> f64 {
        self.spectrum.pairs[self.index].ipr
    }

    /// How far the pair is from exact.
    pub fn residual(&self) -> f64 {
        self.spectrum.pairs[self.index].residual
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Network")
            .field("definition", &self.definition())
            .field("games", &self.games())
            .finish_non_exhaustive()
    }
}

impl fmt::Debug for GoogleMatrix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GoogleMatrix")
            .field("alpha", &self.matrix.surfer().alpha)
            .finish_non_exhaustive()
    }
}

impl fmt::Debug for Rankings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rankings").finish_non_exhaustive()
    }
}

impl fmt::Debug for Eigenpair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Eigenpair").field("value", &self.value()).finish_non_exhaustive()
    }
}
