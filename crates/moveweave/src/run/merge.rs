use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use moveweave_analysis::NetworkAnalyses;
use moveweave_network::{Network, NetworkDefinition, NodeLabels};
use moveweave_report::features::network::{MERGE_WARNING, merge_headline, present};
use moveweave_report::features::reading::ReadingReport;

use super::network::make_usable_as_input;
use crate::error::require;
use crate::input::PrecountedNetwork;
use crate::memory_input::InMemoryNetwork;
use crate::network_folder::NetworkSourceFile;
use crate::options::refuse_ignored;
use crate::output::{DraftOutcome, RecordedCommand};
use crate::summary_file::json;
use crate::{
    Definition, Error, Input, InputSummary, MergeOptions, NetworkSummary, Outcome, Pattern,
};

/// Adds up the input's folders, which [`network`](crate::network()) wrote for different files.
///
/// A game that is in two folders counts twice: repeats are found only within one run.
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
    let unused = ["where", "sample", "keep_repeats", "charset", "moves_column", "aliases"];
    refuse_ignored(input, &unused, "on network folders, which have no games")?;
    input.run(|| {
        let parts = input.precounted_networks()?;
        let first = parts.first().ok_or_else(|| Error::usage("no folder was given"))?;
        for part in &parts {
            require_same_definition(first, part)?;
        }
        let sources = distinct_sources(&parts)?;

        require(
            first.definition().pattern != Pattern::Label,
            "networks made from links cannot be merged; give all their tables to one run with \
             `links`",
        )?;
        // Each network of tokens has only its own as nodes.
        let tokens = parts.iter().filter_map(|part| part.definition().labels.as_deref());
        let labels = first
            .definition()
            .labels
            .as_ref()
            .map(|_| NodeLabels::new(tokens.flat_map(NodeLabels::iter)));
        let mut total = Network::empty(NetworkDefinition {
            labels: labels.clone(),
            ..first.definition().clone()
        });
        for (done, part) in (0..).zip(&parts) {
            input.progress.step("merging", done, Some(parts.len() as u64))?;
            let counts = part.load()?.counts().clone();
            total.add(match &labels {
                Some(labels) => counts.with_labels(labels),
                None => Arc::unwrap_or_clone(counts),
            });
        }
        let reading = ReadingReport {
            summary: total_input(&parts),
            headline: merge_headline(parts.len(), &total),
            ..ReadingReport::default()
        };

        let network = Arc::new(NetworkAnalyses::new(total, None));
        let mut draft = DraftOutcome::from(present(network.counts(), &network.distributions()));
        draft.presentation.warn(MERGE_WARNING);
        let kept = InMemoryNetwork {
            network,
            input: reading.summary.clone(),
            drops_repeats: false,
            files_read: Vec::new(),
            files_of_parts: sources,
        };
        make_usable_as_input(&mut draft, kept);

        // Only the paths are recorded, as the input's other options select games and do not apply.
        let mut invocation = RecordedCommand::new("merge", input, options);
        invocation.options = serde_json::json!({ "inputs": invocation.options["inputs"] });
        Ok(draft.finish(invocation, &reading))
    })
}

/// Adds up the input summaries. A database counts once, however many networks are selections of it.
fn total_input(parts: &[PrecountedNetwork]) -> InputSummary {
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

fn require_same_definition(
    first: &PrecountedNetwork,
    other: &PrecountedNetwork,
) -> Result<(), Error> {
    let ours = json(&Definition::of(first.definition()));
    let theirs = json(&Definition::of(other.definition()));
    // Only a network of Chess960 has the key `variant`, so the keys of both are compared.
    for (key, _) in [&ours, &theirs].into_iter().filter_map(|it| it.as_object()).flatten() {
        let value = &ours[key];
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

/// A way to recognise a game file in two networks: by its path and size, or by its games.
#[derive(PartialEq, Eq, Hash)]
enum FileIdentity {
    Path { path: String, bytes: u64 },
    Games { digest: String, games: u64 },
}

fn identities_of(file: &NetworkSourceFile) -> impl Iterator<Item = FileIdentity> {
    let path = file.bytes.map(|bytes| FileIdentity::Path { path: file.path.clone(), bytes });
    // A file with a single game may be a mere repeat, so its digest does not identify it.
    let games = (file.games > 1)
        .then(|| FileIdentity::Games { digest: file.digest.clone(), games: file.games });
    path.into_iter().chain(games)
}

/// Returns the files of all networks. Two may share a file only if they are known to share no game.
fn distinct_sources(parts: &[PrecountedNetwork]) -> Result<Vec<NetworkSourceFile>, Error> {
    let mut sources = Vec::new();
    let mut parts_with = HashMap::<FileIdentity, Vec<usize>>::new();
    for (number, part) in parts.iter().enumerate() {
        let mut sharing = BTreeMap::<usize, String>::new();
        for file in part.sources()? {
            for identity in identities_of(&file) {
                let owners = parts_with.entry(identity).or_default();
                for &earlier in owners.iter().filter(|&&owner| owner != number) {
                    sharing.entry(earlier).or_insert_with(|| file.path.clone());
                }
                owners.push(number);
            }
            sources.push(file);
        }
        for (earlier, path) in sharing {
            if !part.is_disjoint_from(&parts[earlier]) {
                return Err(counted_twice(parts, [earlier, number], &path));
            }
        }
    }
    Ok(sources)
}

fn counted_twice(parts: &[PrecountedNetwork], indices: [usize; 2], path: &str) -> Error {
    let [first, other] = indices.map(|index| &parts[index]);
    if first.shares_database_with(other) {
        let [first, other] = indices.map(|index| index + 1);
        return Error::input(format!(
            "networks {first} and {other} both counted some games of one database; merge only \
             selections that share no game"
        ));
    }
    Error::input(format!(
        "{} and {} both counted the same file, {path}; give each file to one part only, and \
         choose its games with one condition",
        first.name(),
        other.name()
    ))
}
