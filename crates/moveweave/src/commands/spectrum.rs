use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use moveweave_network::{Graph, Spectrum};
use moveweave_numerics::eigen::available_memory;
use moveweave_report::results::{self, npy};
use serde::Serialize;

use super::network::{Counted, require_links};
use crate::options::require;
use crate::output::{Draft, options_json};
use crate::{
    Definition, DefinitionOptions, Error, Input, MatrixOptions, Outcome, ParseError, Pattern, Trap,
};

/// How many eigenpairs: a number, or `all`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Count {
    /// This many, from the largest modulus down.
    Largest(usize),
    /// One for each node.
    All,
}

impl Count {
    /// Everything for the small Go networks, and 50 for the others.
    pub(crate) fn usual(pattern: Pattern) -> Self {
        if matches!(pattern, Pattern::Square | Pattern::Atari) {
            Self::All
        } else {
            Self::Largest(50)
        }
    }

    pub(crate) fn number(self) -> usize {
        if let Self::Largest(count) = self { count.max(1) } else { usize::MAX }
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Self::Largest(count) = self { count.fmt(f) } else { f.write_str("all") }
    }
}

impl FromStr for Count {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        match text.parse() {
            Ok(count @ 1..) => Ok(Self::Largest(count)),
            _ if text == "all" => Ok(Self::All),
            _ => Err(ParseError::new(format!("'{text}' is neither a number from 1 nor 'all'"))),
        }
    }
}

impl Serialize for Count {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if let Self::Largest(count) = self {
            count.serialize(serializer)
        } else {
            serializer.collect_str(self)
        }
    }
}

impl<'de> serde::Deserialize<'de> for Count {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        serde_json::Value::deserialize(deserializer)?
            .to_string()
            .trim_matches('"')
            .parse()
            .map_err(serde::de::Error::custom)
    }
}

options! {
    /// The options of [`spectrum`].
    pub struct SpectrumOptions with definition: DefinitionOptions, matrix: MatrixOptions {
        /// How many eigenpairs; by default all for square and atari, and 50 otherwise
        #[flag(short = 'k', value_name = "N|all")]
        count: Option<Count>,
        /// Take G*, the matrix of the reversed network
        dual: bool,
        /// List this many of each eigenvector's largest components
        #[flag(value_name = "N")]
        components: usize = 100,
        /// Also write the whole eigenvectors, as eigenvectors.npy
        #[flag(visible_alias = "npy")]
        vectors: bool,
        /// Refuse to start if the solver would need more; by default the free memory
        #[flag(value_name = "GB")]
        max_memory: Option<f64>,
    }
}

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

/// The bytes that a solver may take.
pub(crate) fn memory_limit(gigabytes: Option<f64>) -> u64 {
    gigabytes
        .map(|gigabytes| (gigabytes * 1e9) as u64)
        .or_else(available_memory)
        .unwrap_or(u64::MAX)
}

/// Eigenpairs of G or G*, in the tables `eigenvalues` and `eigenvectors`. The input may be a
/// network folder. It fails rather than return a pair whose residual is above 1e-8.
///
/// ```
/// # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).unwrap();
/// use moveweave::{Count, SpectrumOptions};
///
/// let games = moveweave::Input::new(["samples/stockfish.pgn.gz"]);
/// let options = SpectrumOptions::default().count(Count::Largest(10)).dual(true);
/// let spectrum = moveweave::spectrum(&games, &options)?.summary;
/// assert!(spectrum.matrix == "G*" && spectrum.max_residual < 1e-8);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn spectrum(
    input: &Input,
    options: &SpectrumOptions,
) -> Result<Outcome<SpectrumSummary>, Error> {
    let matrix = options.matrix.checked()?;
    require(
        options.max_memory.is_none_or(|gigabytes| gigabytes > 0.0),
        "--max-memory must be above 0",
    )?;
    input.run(|| {
        let Counted { network, reading, .. } = Counted::new(input, &options.definition, false)?;
        require_links(&network)?;
        let (definition, surfer) =
            (network.definition.clone(), matrix.surfer(network.definition.pattern)?);
        let graph = Graph::new(&network, &surfer.favourites);
        let games = network.games;
        drop(network);
        let count = options.count.unwrap_or(Count::usual(definition.pattern));
        let spectrum = Arc::new(graph.spectrum(
            &surfer,
            options.dual,
            count.number(),
            options.components,
            memory_limit(options.max_memory),
            &input.progress,
        )?);
        let mut draft = Draft::new(summary(&definition, &spectrum));
        draft.present(results::spectrum::present(
            definition.pattern,
            games,
            &spectrum,
            options.components,
        ));
        draft.contents.eigenvectors = Some(spectrum.clone());
        if options.vectors {
            draft.file("eigenvectors.npy", move |out| npy::write(out, &spectrum));
        }
        let options = options
            .clone()
            .definition(DefinitionOptions::of(&definition))
            .matrix(matrix)
            .count(count);
        Ok(draft.finish("spectrum", options_json(input, &options), &reading))
    })
}

pub(super) fn draft(
    definition: &moveweave_network::Definition,
    spectrum: &Spectrum,
    components: usize,
    _keeps_traps: bool,
) -> Draft<SpectrumSummary> {
    let mut draft = Draft::new(summary(definition, spectrum));
    draft.present(results::spectrum::present_in_report(definition.pattern, spectrum, components));
    draft
}

fn summary(definition: &moveweave_network::Definition, spectrum: &Spectrum) -> SpectrumSummary {
    SpectrumSummary {
        definition: Definition::of(definition),
        matrix: spectrum.matrix_name().into(),
        count: spectrum.pairs.len(),
        gap: spectrum.gap(),
        max_residual: spectrum.max_residual(),
        median_ipr: spectrum.median_ipr(),
        traps: Trap::all(&spectrum.traps, definition.pattern),
    }
}
