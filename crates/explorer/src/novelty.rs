//! Finds the novelty of one game with the position index.

use moveweave_openings::{
    DatedNovelty, GameDateTime, GameSortKey, Order, PositionVisitCounts, find_novelty,
};
use moveweave_rules::{PositionKey, PositionKeyIter};
use moveweave_store::copies::are_copies;
use moveweave_store::scores::GamePairingAndWinner;
use moveweave_store::{GameId, StoredGame};

use crate::Explorer;
use crate::positions::{LinesWithPositionIndex, PositionIndexes};
use crate::query::ApiError;

/// Returns the novelty that `growth` would find with the same input and reference. An undated game,
/// which `growth` leaves out, comes after all others.
pub fn novelty(explorer: &Explorer, game: GameId) -> Result<Option<DatedNovelty>, ApiError> {
    let tasks = &explorer.tasks;
    let own = explorer.selection.game(game);
    let precedence = |game: StoredGame<'_>, if_undated| {
        game_time(game).precedence(Order::Year, explorer.config.seed).unwrap_or(if_undated)
    };
    let own_precedence = precedence(own, GameSortKey::LAST);

    let input = explorer.whole_input()?;
    let is_itself = |other: &StoredGame<'_>| {
        other.game_index() == own.game_index() && other.file_name() == own.file_name()
    };
    let own_line = input.lines.selection.iter().position(|other| is_itself(&other)).unwrap_or(0);
    let mut sources = vec![(input, input.index(tasks)?, false)];
    if let Some(PositionIndexes { games, .. }) = &explorer.reference {
        sources.push((games, games.index(tasks)?, true));
    }

    // One earlier game settles a position, so the others are not counted.
    let visitors = |key: PositionKey| {
        let mut first_minute = u32::MAX;
        for &(LinesWithPositionIndex { lines, .. }, index, is_reference) in &sources {
            for line in index.arrivals(key).map(|arrival| arrival.place.line) {
                let other = lines.selection.game(lines.game(line));
                if is_itself(&other) || are_copies(&other, &own) {
                    continue;
                }
                let is_earlier = match is_reference {
                    true => precedence(other, GameSortKey::FIRST) <= own_precedence,
                    false => {
                        (precedence(other, GameSortKey::LAST), line as usize)
                            < (own_precedence, own_line)
                    }
                };
                if is_earlier {
                    return PositionVisitCounts { earlier: 1, ..PositionVisitCounts::NONE };
                }
                first_minute = first_minute.min(game_time(other).minutes().first);
            }
        }
        PositionVisitCounts { first_minute, ..PositionVisitCounts::NONE }
    };
    let positions = PositionKeyIter::new(own.play(), true).take(explorer.config.novelty_depth + 1);
    Ok(find_novelty(0, positions.map(|position| visitors(position.key)), game_time(own).minutes()))
}

fn game_time(game: StoredGame<'_>) -> GameDateTime {
    GameDateTime::new(&game.facts(), GamePairingAndWinner::of(&game).lot)
}
