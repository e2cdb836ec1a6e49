use moveweave_network::Spectrum;
use serde::Serialize;

use crate::features::network::Definition;
use crate::features::rank::Trap;

/// The main figures of a spectrum.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SpectrumSummary {
    /// The network that was analysed.
    pub definition: Definition,
    /// `G` or `G*`.
    pub matrix: String,
    /// The eigenpairs found.
    pub count: usize,
    /// One less the second largest modulus.
    pub gap: Option<f64>,
    /// The largest true residual.
    pub max_residual: f64,
    /// The median number of nodes that an eigenvector lies on.
    pub median_ipr: Option<f64>,
    /// The matrix's traps.
    pub traps: Vec<Trap>,
}

impl SpectrumSummary {
    #[doc(hidden)]
    pub fn of(definition: &moveweave_network::NetworkDefinition, spectrum: &Spectrum) -> Self {
        Self {
            definition: Definition::of(definition),
            matrix: spectrum.matrix_name().into(),
            count: spectrum.pairs.len(),
            gap: spectrum.gap(),
            max_residual: spectrum.max_residual(),
            median_ipr: spectrum.median_ipr(),
            traps: Trap::all(&spectrum.traps, definition.pattern),
        }
    }
}
