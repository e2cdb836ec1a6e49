//! Commands by name, with their options as `summary.json` writes them.

use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::Results;
use crate::input::on_threads;
use crate::output::{Destinations, json, options_json};
use crate::*;

/// A command's options, with the games where they are lists of moves.
#[derive(Debug, Clone, Default)]
pub struct Request {
    pub options: Map<String, Value>,
    pub games: Option<Input>,
    pub progress: Progress,
}

impl Request {
    /// The options that `T` has. They are tried one at a time, so that an error can name its option.
    pub fn options<T: DeserializeOwned>(&self) -> Result<T, Error> {
        T::deserialize(&self.options).map_err(|error| {
            let fails = |(key, value): (&String, &Value)| {
                let error =
                    T::deserialize(&Map::from_iter([(key.clone(), value.clone())])).err()?;
                Some(format!("{key}={value}: {error}"))
            };
            Error::usage(self.options.iter().find_map(fails).unwrap_or(error.to_string()))
        })
    }

    pub fn input(&self) -> Result<Input, Error> {
        let mut input: Input = self.options()?;
        input.progress = self.progress.clone();
        input.result_folder = self.options::<Destination>()?.output;
        Ok(match &self.games {
            Some(games) => input.with_games_of(games),
            None => input,
        })
    }

    /// Runs `work`, and writes its results where the options `output` and `tables` say.
    pub(super) fn deliver(
        &self,
        work: impl FnOnce() -> Result<Outcome<()>, Error>,
    ) -> Result<Results, Error> {
        let (to, input) = (self.check_output()?, self.input()?);
        let mut outcome = work()?;
        self.progress.check()?;
        if let Some(folder) = &to.output {
            on_threads(input.threads, || outcome.settle_in(folder, to.tables))?;
        }
        Ok(Results::new(outcome, to.tables))
    }

    /// Refuses a result folder that could not be written.
    pub fn check_output(&self) -> Result<Destination, Error> {
        let to = self.options::<Destination>()?;
        if let Some(folder) = &to.output {
            Destinations::of_options(&self.options).result_folder(folder, &[])?;
        }
        Ok(to)
    }

    pub(super) fn required_output(&self) -> Result<PathBuf, Error> {
        self.options::<Destination>()?.output.ok_or_else(|| Error::usage("output is missing"))
    }
}

#[derive(Default, serde::Deserialize)]
#[serde(default)]
pub struct Destination {
    output: Option<PathBuf>,
    tables: TableFormat,
}

/// Defines `analyse` and `defaults` for the commands that take games and options.
macro_rules! analyses {
    ($($name:ident: $options:ty,)+) => {
        fn analyse(command: &str, input: &Input, request: &Request) -> Result<Outcome<()>, Error> {
            match command {
                $(stringify!($name) => $name(input, &request.options()?).map(Outcome::untyped),)+
                "simulate" => simulate(&request.options()?, &input.progress).map(Outcome::untyped),
                _ => Err(Error::usage(format!("there is no command '{command}'"))),
            }
        }

        /// A command's options, each at its default.
        pub fn defaults(command: &str) -> Value {
            let input = Input::default();
            match command {
                $(stringify!($name) => options_json(&input, &<$options>::default()),)+
                "games" => options_json(&input, &GamesOptions::default()),
                "explore" => options_json(&input, &ExploreOptions::default()),
                "simulate" => json(&SimulateOptions::default()),
                _ => json(&input),
            }
        }
    };
}

analyses! {
    anomalies: AnomaliesOptions,
    communities: CommunitiesOptions,
    compare: CompareOptions,
    growth: GrowthOptions,
    info: InfoOptions,
    merge: MergeOptions,
    network: NetworkOptions,
    priors: PriorsOptions,
    rank: RankOptions,
    report: ReportOptions,
    spectrum: SpectrumOptions,
    tree: TreeOptions,
}

/// Runs any command but `explore`.
pub fn run(command: &str, request: &Request) -> Result<Results, Error> {
    let input = request.input()?;
    match command {
        "import" => {
            import_games(&input, &request.options()?, request.required_output()?).map(Results::of)
        }
        "games" if request.options::<Destination>()?.output.is_none() => {
            commands::games::table(&input).map(Results::of)
        }
        "games" => export(&input, request).map(Results::of),
        _ => request.deliver(|| analyse(command, &input, request)),
    }
}

fn export(input: &Input, request: &Request) -> Result<Outcome<GamesSummary>, Error> {
    let (options, path) = (request.options::<GamesOptions>()?, request.required_output()?);
    if let Some(named) = GameFormat::by_extension(&path)
        .filter(|&named| named.extension() != options.format.extension())
    {
        let (path, format) = (path.display(), options.format);
        return Err(Error::usage(format!("{path} would hold {format}; give format='{named}'")));
    }
    // Here `output` names the file, and no folder of results.
    let mut input = input.clone();
    input.result_folder = None;
    let target = Destinations::of(&input, &options).file(&path, options.format.file_kind())?;
    target.write(|out| games(&input, &options, out).map_err(std::io::Error::other))
}
