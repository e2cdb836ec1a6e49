//! `/api/info`: what there is to browse.

use std::cmp::Reverse;

use foldhash::HashMap;
use moveweave_network::Pattern;
use moveweave_openings::{LinePlan, Station};
use moveweave_rules::{GameStore, Play, Speed};
use serde::Serialize;

use super::parts::Start;
use crate::Explorer;
use crate::query::{Query, Refusal};

const MOST_STARTS: usize = 12;

#[derive(Serialize)]
pub struct InfoReply {
    game: &'static str,
    size: Option<u8>,
    games: usize,
    opening_games: usize,
    reference_games: Option<usize>,
    player: Option<String>,
    pattern: Option<Pattern>,
    /// The side of a corner, if the board has joseki.
    corner_size: Option<u8>,
    speeds: Vec<Speed>,
    starts: Vec<StartEntry>,
}

/// A position that games start from, other than the usual one.
#[derive(Serialize)]
struct StartEntry {
    #[serde(flatten)]
    start: Start,
    games: usize,
}

pub fn info(explorer: &Explorer, query: &Query) -> Result<InfoReply, Refusal> {
    query.allow(&[])?;

    let store = &explorer.store;
    let kind = store.kind();
    let mut has_speed = [false; Speed::ALL.len()];
    store.iter().filter_map(|game| game.facts().speed).for_each(|it| has_speed[it as usize] = true);
    Ok(InfoReply {
        game: kind.game(),
        size: kind.size(),
        games: store.len(),
        opening_games: opening_games(store),
        reference_games: explorer
            .reference
            .as_ref()
            .map(|it| opening_games(it.games.plays.store())),
        player: explorer.player.clone(),
        pattern: explorer.network.as_ref().map(|views| views.definition.pattern),
        corner_size: LinePlan::every_kind(kind).find_map(|plan| Some(plan.corner?.lines())),
        speeds: Speed::ALL.iter().copied().filter(|&speed| has_speed[speed as usize]).collect(),
        starts: other_starts(store),
    })
}

/// Those of an opening tree.
fn opening_games(store: &GameStore) -> usize {
    let plays = store.iter().map(|game| game.play());
    plays.filter(|play| !play.moves.is_empty() && !play.has_setup()).count()
}

/// The commonest, with mirror images as one.
fn other_starts(store: &GameStore) -> Vec<StartEntry> {
    let usual = Play::from_start(store.kind(), &[]);
    let mut as_played = HashMap::<_, usize>::default();
    for play in store.iter().map(|game| Play { moves: &[], ..game.play() }) {
        if play != usual {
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
    starts.sort_by_key(|(_, (play, _))| play.setup_black.len() + play.setup_white.len());
    starts
        .into_iter()
        .map(|(_, (play, games))| StartEntry { start: Start::of(play), games })
        .collect()
}
