//! Applies aliases to a store that was indexed without them.

use std::sync::Arc;

use moveweave_rules::names::PlayerAliases;

use crate::read_counts::aliased_opponents;
use crate::{GameStore, Selection, StoredGame};

impl GameStore {
    /// Returns the same games with their players joined. Only the players' table is made anew, and
    /// only the renamed games are searched for copies again.
    pub(crate) fn with_aliases(self, aliases: &PlayerAliases) -> Self {
        let Some((players, is_renamed)) = self.players.with_aliases(aliases) else { return self };
        let mut store = Self::new(self.segments.clone(), players.into(), self.reading.clone());
        let copies = self.copies();
        let has_renamed = |game: StoredGame<'_>| {
            game.player_ids().into_iter().flatten().any(|player| is_renamed[player.index()])
        };
        let renamed = Selection::from(self).par_retain(has_renamed);

        for &id in renamed.ids() {
            let [black, white] = store.game(id).player_ids();
            if let Some(names) =
                (black == white).then(|| aliased_opponents(&store.game(id).to_game())).flatten()
            {
                store.reading.add_self_game(names);
            }
        }
        store.copies = Arc::new(copies.updated(&store, renamed.id_set())).into();
        store
    }
}
