//! The positions other than the empty board that games of Go start from.

use std::cmp::Reverse;

use foldhash::HashMap;
use moveweave_rules::{CanonicalPosition, GameMoves, PositionKey};
use moveweave_store::{SelectedSegment, Selection, StoredGame};
use serde::Serialize;

use super::parts::StartPosition;

const MOST_STARTS: usize = 12;

#[derive(Serialize)]
pub struct StartPositionCount {
    #[serde(flatten)]
    start: StartPosition,
    games: usize,
}

/// Returns the commonest unusual start positions, counting mirror images as one. Chess lists none,
/// since its set-up positions hardly recur and the starts of Chess960 are its first moves.
pub fn other_starts(selection: &Selection) -> Vec<StartPositionCount> {
    if selection.kind().is_chess() {
        return Vec::new();
    }
    let usual = GameMoves::from_start(selection.kind(), &[]);
    let mut as_played = HashMap::<_, usize>::default();
    for play in selection.segments().flat_map(SelectedSegment::games).map(StoredGame::start) {
        if !play.has_usual_start() {
            let start = (play.setup_black, play.setup_white, play.first_player);
            *as_played.entry(start).or_default() += 1;
        }
    }
    let mut as_played = Vec::from_iter(as_played);
    as_played.sort_by_key(|&(start, games)| (Reverse(games), start));

    let mut folded = HashMap::<PositionKey, (GameMoves<'_>, usize)>::default();
    for ((setup_black, setup_white, first_player), games) in as_played {
        let play = GameMoves { setup_black, setup_white, first_player, ..usual };
        folded.entry(CanonicalPosition::after(play, true).key).or_insert((play, 0)).1 += games;
    }
    let mut starts = Vec::from_iter(folded);
    starts.sort_by_key(|&(key, (_, games))| (Reverse(games), key));
    let commonest = starts.into_iter().take(MOST_STARTS);
    commonest
        .map(|(_, (play, games))| StartPositionCount { start: StartPosition::of(play), games })
        .collect()
}
