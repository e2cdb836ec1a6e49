use std::collections::HashSet;

use moveweave_curation::Census;
use moveweave_records::Record;
use moveweave_report::results::players::{present, warning_on_unused_aliases};
use serde::Serialize;

use crate::command::{About, Command, Takes};
use crate::input::Purpose;
use crate::output::{Draft, Invocation, Reading};
use crate::{Error, Input, Outcome, PlayersOptions};

pub(super) const COMMAND: Command<PlayersOptions, PlayersSummary> = Command {
    about: About {
        name: "players",
        help: "List the players, and suggest which names are one player's",
        example: "masters.pgn.zst -o players",
        takes: Takes::Games,
    },
    run: players,
};

/// Who is there, in the tables `players` and `suggested_aliases`. It takes every kind of game.
///
/// ```
/// let pgn = r#"[White "Anand,V"] 1. e4 1-0 [White "Anand, Viswanathan"] 1. d4 1-0"#;
/// let games = moveweave::Input::from_bytes("two.pgn", pgn.as_bytes());
/// let found = moveweave::players(&games, &Default::default())?.summary;
/// assert_eq!((found.players, found.suggested_aliases), (2, 1));
/// # Ok::<(), moveweave::Error>(())
/// ```
pub fn players(input: &Input, options: &PlayersOptions) -> Result<Outcome<PlayersSummary>, Error> {
    let mut census = Census::default();
    let mut renamed = HashSet::new();
    let tally = input.run(|| {
        let games = input.supply(Purpose::Survey)?;
        Ok(games.for_each(|Record { game, .. }| {
            census.add(game);
            let names = game.written_names().into_iter().zip(&game.known_as);
            renamed.extend(
                names.filter_map(|(name, player)| player.as_ref().and(name).map(String::from)),
            );
            Ok(())
        })?)
    })?;
    for copy in &tally.copies.renamed {
        census.add_renamed(copy);
    }
    input.require_games(&tally)?;

    let players = census.players();
    let suggestions = census.suggestions();
    let summary = PlayersSummary {
        players: players.len() as u64,
        suggested_aliases: suggestions.len() as u64,
        games_without_a_name: census.unnamed,
    };
    let mut presentation = present(&players, &suggestions, census.games, census.unnamed);
    // Of a selection, most names are rightly missing.
    if let Some(file) =
        input.alias_file()?.filter(|_| tally.games == tally.matching && input.sample.is_none())
    {
        let missing = file.aliases.missing_from(renamed.iter().map(String::as_str));
        presentation.warnings.extend(warning_on_unused_aliases(&missing));
    }
    let draft = Draft::new(summary, presentation);
    Ok(draft.finish(Invocation::new("players", input, options), &Reading::of_all(&tally)))
}

/// How many players there are.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PlayersSummary {
    /// The different names, after any aliases.
    pub players: u64,
    /// The pairs of names that seem to be one player's.
    pub suggested_aliases: u64,
    /// The games that lack one name or both.
    pub games_without_a_name: u64,
}
