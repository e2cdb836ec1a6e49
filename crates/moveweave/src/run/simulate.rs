use std::io::{self, Write};

use moveweave_analysis::{TreeGrowthCalibration, TreeGrowthSimulation};
use moveweave_numerics::eigen::available_memory;
use moveweave_report::features::growth::{present_simulation, simulation_headline};
use moveweave_report::features::reading::ReadingReport;
use moveweave_report::words::count;

use crate::output::{DraftOutcome, OverwriteGuard, RecordedCommand};
use crate::summary_file::json;
use crate::threads::on_threads;
use crate::{Error, ErrorKind, GrowthSummary, Model, Outcome, Progress, SimulateOptions};

/// The most trees that calibration uses; more make the search for nu slower and no more accurate.
const CALIBRATION_TREES: u32 = 8;
/// The measured peak memory of a growing tree, in bytes per game.
const BYTES_PER_GAME: u64 = 48;

/// Grows trees by nested preferential growth, and measures them as
/// [`growth`](crate::growth()) does.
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
    let model = options.checked_model()?;
    // An output path that would be refused is refused before the work, not after it.
    if let Some(path) = &options.write_games {
        OverwriteGuard::default().forced(options.force).file(path)?;
    }
    on_threads(options.threads, || {
        require_memory(options)?;
        let calibration = options
            .calibrate
            .map(|b| TreeGrowthCalibration { b, trees: options.trees.min(CALIBRATION_TREES) });
        let simulation = TreeGrowthSimulation::run(model, options.trees, calibration, progress)?;
        let TreeGrowthSimulation { model, growth } =
            simulation.ok_or_else(|| out_of_reach(options))?;

        let nu = (options.model != Model::Fragmentation).then_some(model.nu);
        let mut draft = DraftOutcome::from(present_simulation(growth, nu));
        if let Some(path) = &options.write_games {
            let tokens = model.sequences(progress)?;
            let target = OverwriteGuard::default().forced(options.force).file(path)?;
            draft.named_file(path, target, |out| write_games(out, &tokens, model.depth))?;
        }

        let headline = simulation_headline(options.model.name(), options.trees, options.games, nu);
        let reading = ReadingReport { headline, ..ReadingReport::default() };
        Ok(draft.finish(RecordedCommand::bare("simulate", json(options)), &reading))
    })
}

fn write_games(out: &mut dyn Write, tokens: &[u32], depth: usize) -> io::Result<()> {
    for game in tokens.chunks(depth) {
        let words: Vec<_> = game.iter().map(u32::to_string).collect();
        writeln!(out, "{}", words.join(" "))?;
    }
    Ok(())
}

fn out_of_reach(options: &SimulateOptions) -> Error {
    let b = options.calibrate.unwrap_or_default();
    let games = count(options.games, "game");
    let message = format!("no nu from 0.2 to 2 gives B = {b} with this model and {games}");
    Error::new(ErrorKind::Numerical, message)
}

fn require_memory(options: &SimulateOptions) -> Result<(), Error> {
    let trees_at_once = u64::from(options.trees).min(rayon::current_num_threads() as u64);
    let mut needed = u64::from(options.games + options.burn_in) * BYTES_PER_GAME * trees_at_once;
    if options.write_games.is_some() {
        needed += u64::from(options.games) * (options.depth * size_of::<u32>()) as u64;
    }
    let Some(available) = available_memory().filter(|&available| available < needed) else {
        return Ok(());
    };
    let [needed, available] = [needed, available].map(|bytes| bytes as f64 / 1e9);
    let message = format!(
        "the simulation needs about {needed:.1} GB of memory, and {available:.1} GB is free; use \
         fewer `games`"
    );
    Err(Error::new(ErrorKind::Numerical, message))
}
