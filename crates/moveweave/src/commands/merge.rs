use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use moveweave_network::Network;
use moveweave_report::results::network::{MERGE_WARNING, merge_headline};

use super::network::saved::{self, SavedNetwork, SourceFile};
use super::network::{self, Definition};
use crate::options::require;
use crate::output::{Reading, json};
use crate::{Error, ErrorKind, Input, NetworkSummary, Outcome, Progress};

options! {
    /// The options of [`merge`]. It has none beyond its [`Input`].
    pub struct MergeOptions {}
}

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
pub fn merge(input: &Input, _options: &MergeOptions) -> Result<Outcome<NetworkSummary>, Error> {
    require(
        input.conditions.is_empty() && input.sample.is_none(),
        "conditions and samples choose games, and network folders have none",
    )?;
    input.run(|| add_up(&input.paths, &input.progress))
}

fn add_up(folders: &[PathBuf], progress: &Progress) -> Result<Outcome<NetworkSummary>, Error> {
    let open = |folder: &PathBuf| match SavedNetwork::open(folder)? {
        Some(saved) => Ok(saved),
        None if folder.exists() => Err(Error::input(format!(
            "{} is not a folder that `network` or `merge` wrote",
            folder.display()
        ))),
        None => Err(Error::new(
            ErrorKind::NotFound,
            format!("{}: no such folder; check the path", folder.display()),
        )),
    };
    let parts = folders.iter().map(open).collect::<Result<Vec<_>, _>>()?;
    let first = parts.first().ok_or_else(|| Error::usage("no folder was given"))?;
    parts.iter().try_for_each(|part| require_same_definition(first, part))?;
    let sources = distinct_sources(&parts)?;
    let (mut total, mut reading) = (Network::empty(first.definition.clone()), Reading::default());
    for (done, part) in (0..).zip(&parts) {
        progress.step("merging", done, Some(parts.len() as u64))?;
        total.add(part.read()?);
        reading.summary.add(&part.input());
    }
    reading.headline = merge_headline(parts.len(), total.games);
    let total = Arc::new(total);
    let mut draft = network::draft(&total, &Arc::new(total.distributions()));
    draft.warnings.push(MERGE_WARNING.into());
    saved::add_links_and_sources(&mut draft, &total, move || sources.clone());
    let inputs: Vec<_> = folders.iter().map(|folder| folder.to_string_lossy()).collect();
    Ok(draft.finish("merge", serde_json::json!({ "inputs": inputs }), &reading))
}

fn require_same_definition(first: &SavedNetwork, other: &SavedNetwork) -> Result<(), Error> {
    let [ours, theirs] = [first, other].map(|part| json(&Definition::of(&part.definition)));
    let Some((key, value)) =
        ours.as_object().into_iter().flatten().find(|&(key, value)| theirs[key] != *value)
    else {
        return Ok(());
    };
    let (first, other) = (first.folder.display(), other.folder.display());
    Err(Error::input(format!(
        "the definitions differ: {key} is {value} in {first} and {} in {other}; count both in the same way",
        theirs[key]
    )))
}

/// A file is known again by its path and size, or by its games. One game alone may be a mere repeat.
fn distinct_sources(parts: &[SavedNetwork]) -> Result<Vec<SourceFile>, Error> {
    let (mut sources, mut owners) = (Vec::new(), HashMap::new());
    for (number, part) in parts.iter().enumerate() {
        for file in part.sources()? {
            let by_path = file.bytes.map(|bytes| (file.path.clone(), bytes));
            for key in by_path
                .into_iter()
                .chain((file.games > 1).then(|| (file.digest.clone(), file.games)))
            {
                let owner: usize = *owners.entry(key).or_insert(number);
                if owner != number {
                    let (first, other) = (parts[owner].folder.display(), part.folder.display());
                    return Err(Error::input(format!(
                        "{first} and {other} both counted the same file, {}; give each file to one part only, and choose its games with one --where",
                        file.path
                    )));
                }
            }
            sources.push(file);
        }
    }
    Ok(sources)
}
