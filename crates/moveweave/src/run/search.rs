use std::sync::Arc;

use moveweave_analysis::stream::{AccumulatedSearchHits, GameSearchFold};
use moveweave_report::features;
use moveweave_report::features::reading::ReadingReport;
use moveweave_store::hits::Hits;
use moveweave_store::search::SearchQuery;
use moveweave_store::{GameReader, GameSource, IndexUse, ReadCounts};

use crate::input::{ReadPurpose, parse_query, require_suited_query};
use crate::output::{DraftOutcome, RecordedCommand, provenance};
use crate::{Error, Input, Outcome, SearchOptions, SearchSummary};

/// Finds where a position, shape or line was played and what came next, in the tables `hits`,
/// `continuations` and `years` and on a page. Finding nothing is no error.
///
/// ```
/// let games = moveweave::Input::chess_games(&[["d4", "e6", "e4"], ["e4", "e6", "d4"]])?;
/// let options = moveweave::SearchOptions::default().conditions(["position=e4 e6 d4"]);
/// assert_eq!(moveweave::search(&games, &options)?.summary.games, 2);
/// # Ok::<(), moveweave::Error>(())
/// ```
pub fn search(input: &Input, options: &SearchOptions) -> Result<Outcome<SearchSummary>, Error> {
    let query = parse_query(&options.conditions, &*input.aliases_in_force()?)?;
    let (hits, reading) = input.run(|| {
        let settings = input.reader_settings(ReadPurpose::Analysis)?;
        let (games, reading) = if input.has_database() {
            input.load()?
        } else {
            let source = input.source_with(GameReader { index: IndexUse::Always, ..settings })?;
            if source.is_streamed() {
                return search_stream(input, &query, &source);
            }
            input.load_from(&source)?
        };
        require_suited_query(&query, games.kind(), &reading)?;
        Ok((games.search(&query, games.selection(), &input.progress)?, reading))
    })?;
    Ok(outcome(input, options, hits, &reading))
}

fn search_stream(
    input: &Input,
    query: &SearchQuery,
    source: &GameSource,
) -> Result<(Hits, ReadingReport), Error> {
    let mut total = AccumulatedSearchHits::default();
    let counts = source.fold(&GameSearchFold(query), &mut |part| {
        total.add(part);
        Ok(())
    })?;
    let (hits, mut reading) = streamed_hits(input, query, total, &counts)?;
    reading.warnings.extend(input.advice_to_import(&counts));
    Ok((hits, reading))
}

pub(crate) fn outcome(
    input: &Input,
    options: &SearchOptions,
    hits: Hits,
    reading: &ReadingReport,
) -> Outcome<SearchSummary> {
    let provenance = provenance("search", input, options);
    let (summary, presentation, page) = features::search::present(&Arc::new(hits), provenance);
    let mut draft = DraftOutcome::new(summary, presentation);
    draft.page(page);
    draft.finish(RecordedCommand::new("search", input, options), reading)
}

pub(crate) fn streamed_hits(
    input: &Input,
    query: &SearchQuery,
    total: AccumulatedSearchHits,
    counts: &ReadCounts,
) -> Result<(Hits, ReadingReport), Error> {
    let kind = input.commonest_kind(counts)?;
    let reading = ReadingReport::of_analysis(counts);
    require_suited_query(query, kind, &reading)?;
    Ok((total.hits(kind, query, &input.progress)?, reading))
}
