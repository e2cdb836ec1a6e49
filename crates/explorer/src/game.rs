//! `/api/game`: one game, at one move.

use moveweave_network::anomalies::Judge;
use moveweave_network::{NO_NODE, Trace};
use moveweave_report::diagram::Diagram;
use moveweave_report::words::{plain, shortened};
use moveweave_rules::{GameStore, Play, line_text};
use serde_json::{Value, json};

use crate::{Explorer, Query, Refusal};

const SURPRISES: usize = 5;

/// A game in brief. Its texts are cut short, as a file can make them any length.
pub fn headers(store: &GameStore, game: u32) -> Value {
    let (stored, brief) = (store.game(game), |text: &str| plain(&shortened(text, 200)));
    let level = |side: usize| {
        stored.facts.ranks[side]
            .map(|rank| rank.to_string())
            .or(stored.facts.elos[side].map(|elo| elo.to_string()))
    };
    let [black, white] = store.players(game).map(|name| name.map(brief));
    json!({
        "id": game, "black": black, "white": white, "black_level": level(0), "white_level": level(1), "date": stored.facts.date,
        "winner": stored.facts.winner, "event": stored.event.map(|event| brief(store.name(event))), "file": brief(store.file(game)), "game_index": stored.game_index,
    })
}

impl Explorer {
    pub(crate) fn game(&self, query: &Query) -> Result<Value, Refusal> {
        query.allow(&["id", "move"])?;
        let game: u32 =
            query.get("id")?.ok_or_else(|| Refusal::bad("id: name a game by its number"))?;
        if game as usize >= self.store.len() {
            return Err(Refusal::not_found(format!(
                "the games are numbered from 0 to {}",
                self.store.len() - 1
            )));
        }
        let (play, shown) = (self.store.play(game), query.get("move")?.unwrap_or(0usize));
        let played = play.moves.get(..shown).ok_or_else(|| {
            Refusal::bad(format!("move: this game has {} moves", play.moves.len()))
        })?;
        let (mut trace, mut surprises) = (Trace::default(), Vec::new());
        if let Some(views) = &self.network {
            trace.follow_stored(&views.network.definition, &self.store, game);
            let judged = Judge::new(&views.network, &views.totals).surprises(&trace);
            surprises
                .extend(judged.iter().map(|link| (link.index + 1, link.rarity + link.disorder)));
            // Several links can end on one move, and it is as surprising as its likeliest.
            surprises.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
            surprises.dedup_by_key(|surprise| surprise.0);
            surprises.sort_by(|a, b| b.1.total_cmp(&a.1));
        }
        Ok(json!({
            "game": headers(&self.store, game),
            "moves": play.moves.iter().map(|&mv| play.kind.move_text(mv)).collect::<Vec<_>>(),
            "texts": line_text(play.kind, play.moves).split_whitespace().collect::<Vec<_>>(),
            "move": shown,
            "board": Diagram::of_play(Play { moves: played, ..play }).svg().into_string(),
            "node": shown.checked_sub(1).and_then(|last| trace.nodes.get(last)).filter(|&&node| node != NO_NODE),
            "from_start": !play.has_setup() && play.first_player == play.kind.first_player(),
            "novelty": self.novelties[game as usize].map(|shared| shared + 1),
            "surprises": surprises.iter().take(SURPRISES).map(|(number, bits)| json!({ "move": number, "bits": bits })).collect::<Vec<_>>(),
        }))
    }
}
