//! Network folders: what `network` and `merge` write, and the other commands read back.

use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use moveweave_network::{Links, Network, Node};
use moveweave_records::disk::open_regular;
use moveweave_report::results::network::links_table;
use moveweave_report::words::count;
use moveweave_table::read_counts;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Counted, Definition, DefinitionOptions, NetworkSummary};
use crate::options::require;
use crate::output::{Draft, FORMAT_VERSION, Reading, json, read_summary};
use crate::{Error, Input, TableFormat};

const SOURCES: &str = "sources.json";

/// A file that a network counted.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceFile {
    pub path: String,
    pub bytes: Option<u64>,
    pub games: u64,
    pub digest: String,
}

pub fn sources(reading: &Reading) -> impl Fn() -> Vec<SourceFile> + Send + Sync + use<> {
    let inputs: Vec<_> = reading
        .tallies
        .iter()
        .flat_map(|tally| &tally.inputs)
        .filter(|file| file.games > 0)
        .cloned()
        .collect();
    move || {
        let describe = |file: &moveweave_records::InputFile| SourceFile {
            path: file
                .path
                .canonicalize()
                .unwrap_or_else(|_| file.path.clone())
                .to_string_lossy()
                .into(),
            bytes: file
                .path
                .metadata()
                .ok()
                .filter(|metadata| metadata.is_file())
                .map(|metadata| metadata.len()),
            games: file.games,
            digest: format!("{:016x}", file.digest),
        };
        inputs.iter().map(describe).collect()
    }
}

/// Completes a draft into a folder that can be read back.
pub fn add_links_and_sources(
    draft: &mut Draft<NetworkSummary>,
    network: &Arc<Network>,
    sources: impl Fn() -> Vec<SourceFile> + Send + Sync + 'static,
) {
    draft.table(links_table(network.clone()));
    draft.file(SOURCES, move |out| Ok(serde_json::to_writer_pretty(out, &sources())?));
}

/// A network folder whose tables have not been read yet.
pub struct SavedNetwork {
    pub folder: PathBuf,
    pub definition: moveweave_network::Definition,
    summary: Value,
}

impl SavedNetwork {
    /// `None` if the path is no result folder.
    pub fn open(folder: &Path) -> Result<Option<Self>, Error> {
        let Some(summary) = read_summary(folder) else { return Ok(None) };
        let refuse = |problem: String| Error::input(format!("{}: {problem}", folder.display()));
        if let Some(version) =
            summary["format_version"].as_u64().filter(|&version| version > FORMAT_VERSION)
        {
            return Err(refuse(format!(
                "this result has format version {version}, and this moveweave reads up to version {FORMAT_VERSION}; upgrade moveweave"
            )));
        }
        let definition =
            Definition::deserialize(&summary["definition"]).ok().and_then(Definition::internal);
        match (summary["command"].as_str().unwrap_or_default(), definition) {
            ("network" | "merge", Some(definition)) => {
                let known = json(&Definition::of(&definition));
                let mut stored = summary["definition"].as_object().into_iter().flatten();
                if let Some((key, _)) =
                    stored.find(|(key, value)| known.get(key).is_none() && is_set(value))
                {
                    return Err(refuse(format!(
                        "it was counted with '{key}', which this moveweave does not know; upgrade moveweave"
                    )));
                }
                Ok(Some(Self { folder: folder.into(), definition, summary }))
            }
            ("network" | "merge", None) => {
                Err(refuse("the definition in summary.json cannot be read".into()))
            }
            (command, _) => Err(refuse(format!(
                "this is a result of `{command}`; give games, or a folder that `network` or `merge` wrote"
            ))),
        }
    }

    pub fn input(&self) -> crate::InputSummary {
        Deserialize::deserialize(&self.summary["input"]).unwrap_or_default()
    }

    pub fn sources(&self) -> Result<Vec<SourceFile>, Error> {
        let path = self.folder.join(SOURCES);
        if !path.exists() {
            return Err(self.lacks(SOURCES));
        }
        open_regular(&path)
            .and_then(|file| Ok(serde_json::from_reader(BufReader::new(file))?))
            .map_err(Error::at(&path))
    }

    fn table<const N: usize>(
        &self,
        name: &str,
        columns: [&str; N],
    ) -> Result<Vec<[u64; N]>, Error> {
        let path = TableFormat::ALL
            .iter()
            .map(|format| self.folder.join(format.file_name(name)))
            .find(|path| path.exists());
        let path = path.ok_or_else(|| self.lacks(&format!("table '{name}'")))?;
        open_regular(&path)
            .and_then(|file| read_counts(&path, file, columns))
            .map_err(Error::at(&path))
    }

    fn lacks(&self, part: &str) -> Error {
        Error::input(format!(
            "{} has no {part}; run `moveweave network` with -o to make a whole network folder",
            self.folder.display()
        ))
    }

    pub fn read(&self) -> Result<Network, Error> {
        let mut network = Network::empty(self.definition.clone());
        let size = network.counts.len();
        let changed = || {
            Error::input(format!(
                "{}: its tables do not agree with its summary; they were changed or cut off",
                self.folder.display()
            ))
        };
        let node = |id: u64| Some(id as Node).filter(|_| id < size as u64).ok_or_else(changed);
        let nodes = self.table("nodes", ["node", "count"])?;
        for &[id, count] in &nodes {
            network.counts[node(id)? as usize] = count;
        }
        let links = self.table("links", ["source", "target", "count"])?;
        let total = links
            .iter()
            .try_fold(0u64, |total, link| total.checked_add(link[2]).filter(|_| link[2] > 0));
        if total.is_none()
            || total != self.summary["links"].as_u64()
            || self.summary["nodes_seen"] != nodes.len()
        {
            return Err(changed());
        }
        let links = links
            .into_iter()
            .map(|[source, target, count]| Ok((node(source)?, node(target)?, count)));
        network.links = Links::from_counts(size, links.collect::<Result<_, Error>>()?);
        network.games = self.summary["games"].as_u64().ok_or_else(changed)?;
        Ok(network)
    }
}

fn is_set(option: &Value) -> bool {
    !option.is_null() && *option != false
}

/// The network that the input names, if it is a network folder.
pub fn open(input: &Input, options: &DefinitionOptions) -> Result<Option<Counted>, Error> {
    let opened = input.paths.iter().filter_map(|path| SavedNetwork::open(path).transpose()).next();
    let Some(saved) = opened.transpose()? else { return Ok(None) };
    require(
        input.paths.len() == 1,
        "a network folder must be the only input; add networks up with `moveweave merge`",
    )?;
    require(
        input.conditions.is_empty() && input.sample.is_none(),
        "--where and --sample choose games, and a network folder has none; give the games",
    )?;
    let (asked, stored) = (json(options), json(&DefinitionOptions::of(&saved.definition)));
    for (key, value) in asked.as_object().into_iter().flatten().filter(|(_, value)| is_set(value)) {
        let problem = format!(
            "{} was counted with {key} {}, not {value}; give the games to count again",
            saved.folder.display(),
            stored[key]
        );
        require(*value == stored[key], &problem)?;
    }
    let recount = |how: String| {
        Err(Error::usage(format!(
            "{} was {how}; give the games to count again",
            saved.folder.display()
        )))
    };
    if let Some(seed) =
        saved.definition.shuffle.filter(|&seed| options.shuffle && seed != input.seed)
    {
        return recount(format!("shuffled with seed {seed}, not {}", input.seed));
    }
    let dropped_repeats =
        saved.summary["options"]["keep_repeats"] == false && saved.input().repeats > 0;
    if input.keep_repeats && dropped_repeats {
        return recount("counted without its repeats".into());
    }
    let network = saved.read()?;
    let headline = format!(
        "Using the network of {} of {}.\n",
        count(network.games, "game"),
        network.definition.kind
    );
    Ok(Some(Counted {
        network: Arc::new(network),
        reading: Reading { summary: saved.input(), headline, ..Reading::default() },
        store: None,
    }))
}
