//! The positions other than the usual one that games start from.

use std::cmp::Reverse;

use foldhash::HashMap;
use moveweave_openings::Station;
use moveweave_rules::{GameStore, Play};
use serde::Serialize;

use super::parts::Start;

const MOST_STARTS: usize = 12;

#[derive(Serialize)]
pub struct StartEntry {
    #[serde(flatten)]
    start: Start,
    games: usize,
}

/// The commonest, with mirror images as one.
pub fn other_starts(store: &GameStore, is_kept: impl Fn(u32) -> bool) -> Vec<StartEntry> {
    let usual = Play::from_start(store.kind(), &[]);
    let mut as_played = HashMap::<_, usize>::default();
    for game in (0..store.len() as u32).filter(|&game| is_kept(game)) {
        let play = store.play(game);
        if !play.has_usual_start() {
            let start = (play.setup_black, play.setup_white, play.first_player);
            *as_played.entry(start).or_default() += 1;
        }
    }
    let mut as_played = Vec::from_iter(as_played);
    as_played.sort_by_key(|&(start, games)| (Reverse(games), start));

    let mut folded = HashMap::<u64, (Play<'_>, usize)>::default();
    for ((setup_black, setup_white, first_player), games) in as_played {
        let play = Play { setup_black, setup_white, first_player, ..usual };
        folded.entry(Station::after(play, true).key).or_insert((play, 0)).1 += games;
    }
    let mut starts = Vec::from_iter(folded);
    starts.sort_by_key(|&(key, (_, games))| (Reverse(games), key));
    starts.truncate(MOST_STARTS);
    starts
        .into_iter()
        .map(|(_, (play, games))| StartEntry { start: Start::of(play), games })
        .collect()
}
