use std::sync::Arc;

use moveweave_records::Condition;
use moveweave_report::results;
use moveweave_search::Hits;
use serde::Serialize;

use crate::command::{About, Command, Takes};
use crate::input::Loaded;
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
    Ok(draft.finish(Invocation::new("search", input, options), &reading))
}

pub(crate) fn find(input: &Input, conditions: &[String]) -> Result<(Hits, Reading), Error> {
    let conditions = input.parse_conditions("--for", conditions)?;
    let query = Condition::query_of_all(&conditions).map_err(Error::in_option("--for"))?;

    input.run(|| {
        let Loaded { games, reading } = input.load()?;
        // The reading's warnings say what other kinds of game there are, and how to choose them.
        let unsuited =
            |problem| Error::input([vec![problem], reading.warnings.clone()].concat().join("; "));
        query.require_suited_to(games.kind()).map_err(unsuited)?;
        let hits = match input.sole_database() {
            Some(_) => games.search(&query, &[], &input.progress)?,
            None => games.passing_search(&query, &input.progress)?,
        };
        Ok((hits, reading))
    })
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
