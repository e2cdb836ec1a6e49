use std::collections::HashSet;

use moveweave_formats::{NeededFields, Record};
use moveweave_report::features;
use moveweave_report::features::players::{PlayersSummary, present, warning_on_unused_aliases};
use moveweave_report::features::reading::InputReport;
use moveweave_store::players::PlayerCounter;

use crate::command::{About, Command, Takes};
use crate::input::Purpose;
use crate::output::{Draft, Invocation};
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
    let mut census = PlayerCounter::default();
    let mut renamed = HashSet::new();
    let tally = input.run(|| {
        let games = input.source(Purpose::Survey)?;
        Ok(games.for_each(NeededFields::ALL, |Record { game, .. }| {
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
    let summary = features::players::summary(&players, &suggestions, &census);
    let mut presentation = present(&players, &suggestions, census.games, census.unnamed);
    // Of a selection, most names are rightly missing.
    if let Some(file) =
        input.alias_file()?.filter(|_| tally.games == tally.matching && input.sample.is_none())
    {
        let missing = file.aliases.missing_from(renamed.iter().map(String::as_str));
        presentation.warnings.extend(warning_on_unused_aliases(&missing));
    }
    let draft = Draft::new(summary, presentation);
    Ok(draft.finish(Invocation::new("players", input, options), &InputReport::of_all(&tally)))
}
