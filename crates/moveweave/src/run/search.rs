use std::sync::Arc;

use moveweave_database::stream::{Catch, Finds};
use moveweave_records::{Condition, Tally};
use moveweave_report::results;
use moveweave_rules::Kind;
use moveweave_scores::ScoredHits;
use moveweave_search::Query;
use serde::Serialize;

use crate::command::{About, Command, Takes};
use crate::input::{Loaded, Purpose};
use crate::output::{Draft, Invocation, Reading, provenance};
use crate::{Error, Input, Outcome, SearchOptions};

pub(super) const COMMAND: Command<SearchOptions, SearchSummary> = Command {
    about: About {
        name: "search",
        help: "Find a position, shape or joseki: where it was played, and what came next",
        example: "masters.pgn.zst --for 'position=e4 c5 Nf3 d6' -o sicilian",
        takes: Takes::Games,
    },
    run: search,
};

/// Where something was played and what came next, in the tables `hits`, `continuations` and `years`
/// and on a page. To find nothing is no error.
///
/// ```
/// let games = moveweave::Input::chess_games(&[["d4", "e6", "e4"], ["e4", "e6", "d4"]])?;
/// let options = moveweave::SearchOptions::default().conditions(["position=e4 e6 d4"]);
/// assert_eq!(moveweave::search(&games, &options)?.summary.games, 2);
/// # Ok::<(), moveweave::Error>(())
/// ```
pub fn search(input: &Input, options: &SearchOptions) -> Result<Outcome<SearchSummary>, Error> {
    let (hits, reading) = find(input, &options.conditions)?;
    Ok(outcome(input, options, hits, &reading))
}

pub(crate) fn outcome(
    input: &Input,
    options: &SearchOptions,
    hits: ScoredHits,
    reading: &Reading,
) -> Outcome<SearchSummary> {
    let summary = SearchSummary {
        games: hits.games as u64,
        hits: hits.len() as u64,
        games_searched: hits.games_searched as u64,
        hits_without_continuation: hits.without_continuation(),
    };

    let provenance = provenance("search", input, options);
    let (presentation, page) = results::search::present(&Arc::new(hits), provenance);
    let mut draft = Draft::new(summary, presentation);
    draft.page(page);
    draft.finish(Invocation::new("search", input, options), reading)
}

pub(crate) fn query(input: &Input, conditions: &[String]) -> Result<Query, Error> {
    let conditions = input.parse_conditions("--for", conditions)?;
    Condition::query_of_all(&conditions).map_err(Error::in_option("--for"))
}

pub(crate) fn find(input: &Input, conditions: &[String]) -> Result<(ScoredHits, Reading), Error> {
    let query = query(input, conditions)?;
    input.run(|| {
        if input.sole_database().is_none() {
            let mut catch = Catch::default();
            let reader = input.reader(Purpose::Analysis)?;
            let tally = Finds::read(&reader, &query, &mut |finds| catch.add(finds))?;
            return hits_of_catch(input, &query, catch, &tally);
        }
        let Loaded { games, reading } = input.load()?;
        require_suited(&query, games.kind(), &reading)?;
        Ok((games.search(&query, &[], &input.progress)?, reading))
    })
}

pub(crate) fn hits_of_catch(
    input: &Input,
    query: &Query,
    catch: Catch,
    tally: &Tally,
) -> Result<(ScoredHits, Reading), Error> {
    let kind = input.commonest_kind(tally)?;
    let reading = Reading::of_analysis(tally);
    require_suited(query, kind, &reading)?;
    Ok((catch.hits(kind, query, &input.progress)?, reading))
}

/// The reading's warnings say what other kinds of game there are, and how to choose them.
fn require_suited(query: &Query, kind: Kind, reading: &Reading) -> Result<(), Error> {
    let error =
        |problem| Error::input([vec![problem], reading.warnings.clone()].concat().join("; "));
    query.require_suited_to(kind).map_err(error)
}

/// How often something was found.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SearchSummary {
    /// The games that have a hit.
    pub games: u64,
    /// Each is a game and a ply, and for a shape a place on the board.
    pub hits: u64,
    /// With a hit or without.
    pub games_searched: u64,
    /// The game ended, or never came back to the shape or the corner.
    pub hits_without_continuation: u64,
}
