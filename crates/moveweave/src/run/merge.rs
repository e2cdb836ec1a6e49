use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use moveweave_analysis::NetworkAnalyses;
use moveweave_network::Network;
use moveweave_report::features::network::{MERGE_WARNING, merge_headline};
use moveweave_report::features::reading::InputReport;

use super::network::{draft, make_readable_again};
use crate::error::require;
use crate::held::KeptNetwork;
use crate::input::FinishedNetwork;
use crate::network_folder::SourceFile;
use crate::output::Invocation;
use crate::summary_file::json;
use crate::{Definition, Error, Input, InputSummary, MergeOptions, NetworkSummary, Outcome};

/// Adds up the input's folders, which [`network`](crate::network) wrote for different files.
///
/// A game that is in two of them counts twice: repeats are found only within one run.
///
/// ```
/// use moveweave::{Input, TableFormat};
///
/// # let scratch = tempfile::tempdir()?;
/// # let folders = [scratch.path().join("a"), scratch.path().join("b")];
/// for (moves, folder) in [["e4", "e5"], ["d4", "d5"]].iter().zip(&folders) {
///     let part = moveweave::network(&Input::chess_games(&[moves])?, &Default::default())?;
///     part.write(folder, TableFormat::Parquet)?;
/// }
/// assert_eq!(moveweave::merge(&Input::new(folders), &Default::default())?.summary.games, 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn merge(input: &Input, options: &MergeOptions) -> Result<Outcome<NetworkSummary>, Error> {
    require(
        input.conditions.is_empty() && input.sample.is_none(),
        "conditions and samples choose games, and network folders have none",
    )?;
    input.run(|| {
        let parts = input.finished_networks()?;
        let first = parts.first().ok_or_else(|| Error::usage("no folder was given"))?;
        for part in &parts {
            require_same_definition(first, part)?;
        }
        let sources = distinct_sources(&parts)?;

        let mut total = Network::empty(first.definition().clone());
        for (done, part) in (0..).zip(&parts) {
            input.progress.step("merging", done, Some(parts.len() as u64))?;
            let counts = part.load()?.counts().clone();
            total.add(Arc::unwrap_or_clone(counts));
        }
        let reading = InputReport {
            summary: total_input(&parts),
            headline: merge_headline(parts.len(), total.games),
            ..InputReport::default()
        };

        let network = Arc::new(NetworkAnalyses::new(total, None));
        let mut draft = draft(&network);
        draft.presentation.warn(MERGE_WARNING);
        let kept = KeptNetwork {
            network,
            input: reading.summary.clone(),
            drops_repeats: false,
            files_read: Vec::new(),
            files_of_parts: sources,
        };
        make_readable_again(&mut draft, kept);

        // The other options of an input choose games.
        let mut invocation = Invocation::new("merge", input, options);
        invocation.options = serde_json::json!({ "inputs": invocation.options["inputs"] });
        Ok(draft.finish(invocation, &reading))
    })
}

/// A database was read once, however many of the parts are selections of it.
fn total_input(parts: &[FinishedNetwork]) -> InputSummary {
    let mut total = InputSummary::default();
    for (number, part) in parts.iter().enumerate() {
        let input = part.input();
        if parts[..number].iter().any(|earlier| part.shares_database_with(earlier)) {
            total.selected += input.selected;
            total.repeats += input.repeats;
        } else {
            total.add(&input);
        }
    }
    total
}

fn require_same_definition(first: &FinishedNetwork, other: &FinishedNetwork) -> Result<(), Error> {
    let ours = json(&Definition::of(first.definition()));
    let theirs = json(&Definition::of(other.definition()));
    for (key, value) in ours.as_object().into_iter().flatten() {
        if theirs[key] != *value {
            return Err(Error::input(format!(
                "the definitions differ: {key} is {value} in {} and {} in {}; count both in the \
                 same way",
                first.name(),
                theirs[key],
                other.name()
            )));
        }
    }
    Ok(())
}

/// How a file is known again.
#[derive(PartialEq, Eq, Hash)]
enum Mark {
    Place { path: String, bytes: u64 },
    Games { digest: String, games: u64 },
}

fn marks_of(file: &SourceFile) -> impl Iterator<Item = Mark> {
    let place = file.bytes.map(|bytes| Mark::Place { path: file.path.clone(), bytes });
    // One game alone may be a mere repeat.
    let games =
        (file.games > 1).then(|| Mark::Games { digest: file.digest.clone(), games: file.games });
    place.into_iter().chain(games)
}

/// The files of all parts. Two parts may share one only if they are known to share no game.
fn distinct_sources(parts: &[FinishedNetwork]) -> Result<Vec<SourceFile>, Error> {
    let mut sources = Vec::new();
    let mut parts_with = HashMap::<Mark, Vec<usize>>::new();
    for (number, part) in parts.iter().enumerate() {
        let mut sharing = BTreeMap::<usize, String>::new();
        for file in part.sources()? {
            for mark in marks_of(&file) {
                let owners = parts_with.entry(mark).or_default();
                for &earlier in owners.iter().filter(|&&owner| owner != number) {
                    sharing.entry(earlier).or_insert_with(|| file.path.clone());
                }
                owners.push(number);
            }
            sources.push(file);
        }
        for (earlier, path) in sharing {
            if !part.is_apart_from(&parts[earlier]) {
                return Err(counted_twice(parts, [earlier, number], &path));
            }
        }
    }
    Ok(sources)
}

fn counted_twice(parts: &[FinishedNetwork], places: [usize; 2], path: &str) -> Error {
    let [first, other] = places.map(|place| &parts[place]);
    if first.shares_database_with(other) {
        let [first, other] = places.map(|place| place + 1);
        return Error::input(format!(
            "networks {first} and {other} both counted some games of one database; merge only \
             selections that share no game"
        ));
    }
    Error::input(format!(
        "{} and {} both counted the same file, {path}; give each file to one part only, and \
         choose its games with one `where`",
        first.name(),
        other.name()
    ))
}
