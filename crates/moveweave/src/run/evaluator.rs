//! Sets up the engine and the cache that `evaluate`, `review` and `explore` use.

use std::path::PathBuf;

use etcetera::BaseStrategy;
use moveweave_engines::external::{
    EnginePool, EngineSettings, EvaluationCache, Evaluator, PositionSearcher, SearchCounts,
};
use moveweave_report::features::evaluate::forecast_text;
use moveweave_report::words::printable;
use moveweave_rules::GameKind;

use crate::error::require;
use crate::output::resolve;
use crate::{EngineOptions, Error, Input, Progress};

/// A function that starts the engines, on this machine or on a cluster.
pub(crate) type SearcherFactory<'a> =
    &'a (dyn Fn(EngineSettings, &Progress) -> Result<Box<dyn PositionSearcher>, Error> + Sync);

pub(crate) fn local_engines(
    settings: EngineSettings,
    progress: &Progress,
) -> Result<Box<dyn PositionSearcher>, Error> {
    Ok(Box::new(EnginePool::start(settings, progress)?))
}

/// Starts the engine that the options name, if they name one.
pub(crate) fn start_evaluator(
    input: &Input,
    options: &EngineOptions,
    kind: GameKind,
    start: SearcherFactory<'_>,
) -> Result<Option<Evaluator>, Error> {
    let Some(settings) = options.settings(kind) else { return Ok(None) };
    let path = cache_path(input, options)?;
    let searcher = start(settings, &input.progress)?;
    let progress = input.progress.clone();
    Ok(Some(Evaluator {
        searcher,
        cache: EvaluationCache::open(&path)?,
        progress: input.progress.clone(),
        on_forecast: Box::new(move |it| progress.notice(&printable(&forecast_text(kind, it)))),
        counts: SearchCounts::default(),
    }))
}

fn cache_path(input: &Input, options: &EngineOptions) -> Result<PathBuf, Error> {
    let usual = || {
        Some(
            etcetera::choose_base_strategy().ok()?.cache_dir().join("moveweave/evaluations.sqlite"),
        )
    };
    let path = options.cache.clone().or_else(usual);
    let path = path.ok_or_else(|| {
        Error::usage("this account has no cache folder; name a file with `cache`")
    })?;

    let real = resolve(&path).map_err(Error::at(&path))?;
    let folder = input.result_folder.as_deref().and_then(|folder| resolve(folder).ok());
    require(
        folder.is_none_or(|folder| !real.starts_with(folder)),
        "the cache would be inside the result folder, which each run replaces; name another file \
         with `cache`",
    )?;
    Ok(path)
}
