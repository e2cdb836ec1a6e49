//! The summary, text and tables of the `players` command.

use moveweave_formats::table::{Table, TableColumns};
use moveweave_store::players::{
    AliasEvidence, AliasSuggestion, PlayerStatistics, PlayerStatisticsBuilder,
};
use serde::Serialize;

use crate::words::{count, joined, number, percent, shortened};
use crate::{Presentation, TextTable};

const ROWS_PRINTED: usize = 10;
const NAME_WIDTH: usize = 40;

/// The numbers of players and of suggested aliases in the selected games.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PlayersSummary {
    /// The number of distinct player names, after any aliases are applied.
    pub players: u64,
    /// The number of pairs of names that seem to belong to one player.
    pub suggested_aliases: u64,
    /// The number of games that lack the name of one player or of both.
    pub games_without_a_name: u64,
}

pub fn present(counter: &PlayerStatisticsBuilder) -> (PlayersSummary, Presentation) {
    let PlayerStatisticsBuilder { games, unnamed, .. } = *counter;
    let players = &counter.players();
    let suggestions = &counter.suggestions();
    let summary = PlayersSummary {
        players: players.len() as u64,
        suggested_aliases: suggestions.len() as u64,
        games_without_a_name: unnamed,
    };

    let mut out = Presentation::default();
    out.say(format!("{} in {}.", count(players.len(), "player"), count(games, "game")));
    if unnamed > 0 {
        out.say(format!("A name is missing in {}.", count(unnamed, "game")));
    }
    out.say_table("Most active players", &players_text_table(players));

    if !suggestions.is_empty() {
        let title =
            format!("{} may belong to another listed player", count(suggestions.len(), "name"));
        out.say_table(&title, &suggestions_text_table(suggestions));
        out.say(
            "\nThe table suggested_aliases in the result folder (-o) has all suggestions. Copy it, \
             delete the wrong rows, and pass it to --aliases.",
        );
    }

    out.table(Table::ready("players", player_columns(players)));
    out.table(Table::ready("suggested_aliases", suggestion_columns(suggestions)));
    (summary, out)
}

/// Returns a warning on aliases that match no game, since a typo there shows in no other way.
pub fn warning_on_unused_aliases(names: &[&str]) -> Option<String> {
    let first = shortened(names.first()?, NAME_WIDTH);
    Some(format!("no game has {} of `aliases`, such as '{first}'", count(names.len(), "name")))
}

fn best_level(player: &PlayerStatistics) -> Option<String> {
    player.best_rank.map(|rank| rank.to_string()).or(player.best_elo.map(|elo| elo.to_string()))
}

/// Formats the years of a player's first and last game, as in `1984-2009`.
fn years(player: &PlayerStatistics) -> Option<String> {
    let (first, last) = player.dates?;
    let (first, last) = (first.year(), last.year());
    Some(if first == last { first.to_string() } else { format!("{first}-{last}") })
}

fn evidence_text(evidence: AliasEvidence) -> String {
    let copies = match evidence.copies {
        0 => None,
        1 => Some("a copy of one game has both".to_string()),
        copies => Some(format!("{} copies of games have both", number(copies))),
    };
    let abbreviation = evidence.abbreviates.map(|thirds| match thirds {
        0 => "abbreviates it and no other".into(),
        _ => format!("abbreviates it, and {} with few games", count(thirds, "other")),
    });
    let letters = evidence.has_same_letters.then(|| "the same letters".into());
    joined([copies, letters, abbreviation].into_iter().flatten(), "; ")
}

fn players_text_table(players: &[PlayerStatistics]) -> TextTable {
    let shown = &players[..players.len().min(ROWS_PRINTED)];
    let rows =
        shown.iter().map(|player| [shortened(&player.name, NAME_WIDTH), number(player.games)]);
    TextTable::new(&["Player", "Games"], rows)
        .with_column("Score", shown.iter().map(|player| player.score().map(percent)))
        .with_column("Years", shown.iter().map(years))
        .with_column("Best rating or rank", shown.iter().map(best_level))
}

fn suggestions_text_table(suggestions: &[AliasSuggestion]) -> TextTable {
    let rows = suggestions.iter().take(ROWS_PRINTED).map(|row| {
        let [name, same_as] =
            [&row.name, &row.same_as].map(|player| shortened(&player.name, NAME_WIDTH));
        [name, same_as, evidence_text(row.evidence)]
    });
    TextTable::new(&["Name", "Same as", "Evidence"], rows)
}

fn player_columns(players: &[PlayerStatistics]) -> TableColumns {
    TableColumns::of(players)
        .field("player", |player| &*player.name)
        .field("games", |player| player.games)
        .field("score", PlayerStatistics::score)
        .field("first_date", |player| player.dates.map(|(first, _)| first.to_string()))
        .field("last_date", |player| player.dates.map(|(_, last)| last.to_string()))
        .field("best_level", best_level)
        .field("wins", |player| player.wins)
        .field("draws", |player| player.draws)
        .field("losses", |player| player.losses)
        .done()
}

fn suggestion_columns(suggestions: &[AliasSuggestion]) -> TableColumns {
    TableColumns::of(suggestions)
        .field("name", |row| &*row.name.name)
        .field("same_as", |row| &*row.same_as.name)
        .field("evidence", |row| evidence_text(row.evidence))
        .field("name_games", |row| row.name.games)
        .field("same_as_games", |row| row.same_as.games)
        .field("name_years", |row| years(&row.name))
        .field("same_as_years", |row| years(&row.same_as))
        .field("name_level", |row| best_level(&row.name))
        .field("same_as_level", |row| best_level(&row.same_as))
        .done()
}
