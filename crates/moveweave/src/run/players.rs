use std::collections::HashSet;

use moveweave_formats::{GameRecord, NeededFields};
use moveweave_report::features::players::{PlayersSummary, present, warning_on_unused_aliases};
use moveweave_report::features::reading::ReadingReport;
use moveweave_store::players::PlayerStatisticsBuilder;

use crate::input::ReadPurpose;
use crate::output::{DraftOutcome, RecordedCommand};
use crate::{Error, Input, Outcome, PlayersOptions};

/// Lists the players of every kind of game, in the tables `players` and `suggested_aliases`.
///
/// ```
/// let pgn = r#"[White "Anand,V"] 1. e4 1-0 [White "Anand, Viswanathan"] 1. d4 1-0"#;
/// let games = moveweave::Input::from_bytes("two.pgn", pgn.as_bytes());
/// let found = moveweave::players(&games, &Default::default())?.summary;
/// assert_eq!((found.players, found.suggested_aliases), (2, 1));
/// # Ok::<(), moveweave::Error>(())
/// ```
pub fn players(input: &Input, options: &PlayersOptions) -> Result<Outcome<PlayersSummary>, Error> {
    let mut counter = PlayerStatisticsBuilder::default();
    let mut renamed = HashSet::new();
    let counts = input.run(|| {
        let games = input.source(ReadPurpose::AllKinds)?;
        Ok(games.for_each(NeededFields::HEADERS, |GameRecord { game, .. }| {
            counter.add(game);
            let names = game.written_names().into_iter().zip(&game.known_as);
            renamed.extend(
                names.filter_map(|(name, player)| player.as_ref().and(name).map(String::from)),
            );
            Ok(())
        })?)
    })?;
    for copy in &counts.copies().renamed {
        counter.add_renamed(copy);
    }
    input.require_games(&counts)?;

    let mut draft = DraftOutcome::from(present(&counter));
    // A selection rightly lacks most names, so unused aliases are reported only for a whole input.
    if let Some(file) =
        input.alias_file()?.filter(|_| counts.games == counts.matching && input.sample.is_none())
    {
        let missing = file.aliases.missing_from(renamed.iter().map(String::as_str));
        draft.presentation.warnings.extend(warning_on_unused_aliases(&missing));
    }
    Ok(draft
        .finish(RecordedCommand::new("players", input, options), &ReadingReport::of_all(&counts)))
}
