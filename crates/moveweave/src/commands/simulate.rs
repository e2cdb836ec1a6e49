use std::collections::HashMap;
use std::path::{Path, PathBuf};

use moveweave_numerics::eigen::available_memory;
use moveweave_report::results::growth as view;
use moveweave_report::words::count;
use moveweave_rules::named_enum;
use moveweave_tree::growth::{self as internal, Choice};

use super::growth::summary;
use super::tree::DEPTH;
use crate::input::on_threads;
use crate::options::require;
use crate::output::{Destinations, Draft, FileKind, Reading, head, json};
use crate::{Error, ErrorKind, GrowthSummary, Outcome, Progress};

named_enum! {
    /// How a simulated game chooses among known moves.
    #[non_exhaustive]
    pub enum Model {
        /// In proportion to their popularity.
        Linear = "linear",
        /// By the arcsine law of their share.
        Nonlinear = "nonlinear",
        /// Equally: the control, which should fail to match real games.
        Uniform = "uniform",
        /// By fixed shares, which also decide when a move is new; nu plays no part.
        Fragmentation = "fragmentation",
    }
}

options! {
    /// The options of [`simulate`].
    pub struct SimulateOptions {
        /// How a game chooses among known moves
        #[flag(value_parser = choices!(Model))]
        model: Model = Model::Linear,
        /// A position seen n times gets a new move with chance n^-nu
        #[flag(value_name = "X", allow_negative_numbers = true)]
        nu: f64 = 0.85,
        /// Games in each tree
        #[flag(value_name = "N")]
        games: u32 = 100_000,
        /// Trees in the ensemble
        #[flag(value_name = "N")]
        trees: u32 = 1,
        /// Follow the games for this many plies
        #[flag(value_name = "PLIES")]
        depth: usize = DEPTH,
        /// With this chance a known move is chosen uniformly
        #[flag(value_name = "X", allow_negative_numbers = true)]
        noise: f64 = 0.0,
        /// Let this many more games shape each tree before measuring starts
        #[flag(value_name = "N")]
        burn_in: u32 = 0,
        /// Find the nu that gives this B, and use it
        #[flag(value_name = "B", conflicts_with = "nu")]
        calibrate: Option<f64>,
        /// Write the first tree's games to this file, for --sequences
        #[flag(value_name = "FILE")]
        write_games: Option<PathBuf>,
        /// Fix all randomness
        #[flag(value_name = "N")]
        seed: u64 = 0,
        /// Use this many threads; all cores by default
        #[flag(value_name = "N")]
        threads: Option<usize>,
    }
}

/// More trees than this make the search for nu slower and no surer.
const CALIBRATION_TREES: u32 = 8;
const GAMES_FILE: FileKind = FileKind { name: "file of simulated games", is_one: is_simulated };

/// Grows trees by nested preferential growth, and measures them as [`growth`](crate::growth) does.
///
/// ```
/// use moveweave::{Progress, SimulateOptions};
///
/// let model = moveweave::simulate(&SimulateOptions::default().nu(0.9), &Progress::default())?;
/// assert!((model.summary.nu.unwrap() - 0.9).abs() < 0.02);
/// # Ok::<(), moveweave::Error>(())
/// ```
pub fn simulate(
    options: &SimulateOptions,
    progress: &Progress,
) -> Result<Outcome<GrowthSummary>, Error> {
    let mut model = options.checked_model()?;
    // A file that will be refused is refused before the work, not after it.
    if let Some(path) = &options.write_games {
        Destinations::default().file(path, GAMES_FILE)?;
    }
    on_threads(options.threads, || {
        options.require_memory()?;
        if let Some(b) = options.calibrate {
            let unreachable = || {
                Error::new(
                    ErrorKind::Numerical,
                    format!(
                        "no nu from 0.2 to 2 gives B = {b} with this model and {}",
                        count(options.games, "game")
                    ),
                )
            };
            model.nu = model
                .calibrate(b, options.trees.min(CALIBRATION_TREES), progress)?
                .ok_or_else(unreachable)?;
        }
        let growth = model.ensemble(options.trees, progress)?.fitted();
        let mut draft = Draft::new(summary(&growth));
        draft.present(view::present_simulation(&growth.into()));
        draft.summary.model_nu = (options.model != Model::Fragmentation).then_some(model.nu);
        if let Some(path) = &options.write_games {
            let tokens = model.sequences(progress)?;
            let line = |game: &[u32]| game.iter().map(u32::to_string).collect::<Vec<_>>().join(" ");
            let target = Destinations::default().file(path, GAMES_FILE)?;
            draft.named_file(path, target, |out| {
                tokens.chunks(model.depth).try_for_each(|game| writeln!(out, "{}", line(game)))
            })?;
        }
        let headline = view::simulation_headline(
            options.model.name(),
            options.trees,
            options.games,
            draft.summary.model_nu,
        );
        Ok(draft.finish("simulate", json(options), &Reading { headline, ..Reading::default() }))
    })
}

impl SimulateOptions {
    fn require_memory(&self) -> Result<(), Error> {
        /// The measured peak of a growing tree.
        const BYTES_A_GAME: u64 = 48;
        let trees_at_once = u64::from(self.trees).min(rayon::current_num_threads() as u64);
        let tokens = if self.write_games.is_some() { self.depth as u64 } else { 0 };
        let needed = u64::from(self.games + self.burn_in) * BYTES_A_GAME * trees_at_once
            + u64::from(self.games) * tokens * size_of::<u32>() as u64;
        let Some(available) = available_memory().filter(|&available| available < needed) else {
            return Ok(());
        };
        let [needed, available] = [needed, available].map(|bytes| bytes as f64 / 1e9);
        Err(Error::new(
            ErrorKind::Numerical,
            format!(
                "the simulation needs about {needed:.1} GB of memory, and {available:.1} GB is free; use fewer --games"
            ),
        ))
    }

    pub(super) fn checked_model(&self) -> Result<internal::Model, Error> {
        require(self.games > 0 && self.trees > 0, "--games and --trees must be at least 1")?;
        require(
            self.games.checked_add(self.burn_in).is_some_and(|games| games <= 1_000_000_000),
            "--games and --burn-in together must be at most 1,000,000,000",
        )?;
        require((1..=10_000).contains(&self.depth), "--depth must be from 1 to 10,000")?;
        require(self.nu >= 0.0 && self.nu.is_finite(), "--nu must be 0 or more")?;
        require((0.0..=1.0).contains(&self.noise), "--noise must be from 0 to 1")?;
        require(
            self.calibrate.is_none_or(|b| b > 0.0 && b < 1.0),
            "--calibrate takes a B between 0 and 1",
        )?;
        require(
            self.calibrate.is_none() || self.model != Model::Fragmentation,
            "the fragmentation model has no nu to calibrate",
        )?;
        let choice = match self.model {
            Model::Linear => Choice::Linear,
            Model::Nonlinear => Choice::Nonlinear,
            Model::Uniform => Choice::Uniform,
            Model::Fragmentation => Choice::Fragmentation,
        };
        Ok(internal::Model {
            choice,
            nu: self.nu,
            noise: self.noise,
            burn_in: self.burn_in,
            games: self.games,
            depth: self.depth,
            seed: self.seed,
        })
    }
}

/// Simulated games are equally long, and number the moves of each position from 0 as they appear.
/// A user's own sequences, even of numbers, do not.
fn is_simulated(path: &Path) -> bool {
    let start = head(path, 1 << 20);
    let start = String::from_utf8_lossy(&start);
    let Some((whole_lines, _)) = start.rsplit_once('\n') else { return false };
    let mut children = HashMap::<usize, Vec<usize>>::new();
    let mut vertices = 0;
    let mut depth = None;
    for line in whole_lines.split('\n') {
        let mut vertex = 0;
        for token in line.split(' ') {
            let known = children.entry(vertex).or_default();
            let Ok(child) = token.parse::<usize>() else { return false };
            if child == known.len() {
                vertices += 1;
                known.push(vertices);
            }
            let Some(&next) = known.get(child) else { return false };
            vertex = next;
        }
        let length = line.split(' ').count();
        if *depth.get_or_insert(length) != length {
            return false;
        }
    }
    // A list that counts from 0 would pass for games of one move.
    let games = whole_lines.split('\n').count();
    depth != Some(1) || vertices < games
}
