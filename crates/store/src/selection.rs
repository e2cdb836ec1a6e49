//! Subsets of a store's games, and values that are attached to their games.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Index;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use moveweave_formats::{GameRecord, ReadError};
use moveweave_rules::{GameKind, GameMoves};
use rayon::prelude::*;

use crate::condition::{Condition, ConditionFilter, require_suited};
use crate::id_set::GameIdSet;
use crate::{
    ConditionDiagnostics, GameCountsByYear, GameGrouping, GameGroupingValue, GameId, GameStore,
    GameStoreBuilder, GameView, InternedTextId, KeptDetail, LazyValue, ReadCounts, StoredGame,
    lacking_among,
};

/// With fewer games than this, starting another thread costs more than it saves.
pub(crate) const MIN_GAMES_PER_THREAD: usize = 20_000;

/// A subset of the games of a [`GameStore`], in input order. Cloning a selection is cheap.
#[derive(Debug, Clone)]
pub struct Selection {
    store: Arc<GameStore>,
    ids: Arc<GameIdSet>,
    pub(crate) kind: GameKind,
    year_counts: Arc<OnceLock<GameCountsByYear>>,
    applied: Vec<Arc<AppliedConditions>>,
    /// The number of copies that were dropped before these games were drawn as a sample.
    pub(crate) dropped_repeats: u64,
}

/// Conditions that were applied after the reading, and the games that they were applied to.
#[derive(Debug)]
struct AppliedConditions {
    conditions: Vec<Condition>,
    games: Arc<GameIdSet>,
    remarks: LazyValue<ConditionDiagnostics>,
}

impl AppliedConditions {
    fn make_remarks(&self, store: &GameStore) -> ConditionDiagnostics {
        let games = self.games.sorted().iter().map(|&id| store.game(id));
        let lacking = lacking_among(games, &self.conditions);
        let players: Vec<_> = self.conditions.iter().flat_map(Condition::players).collect();
        let sought_players = if players.is_empty() { vec![] } else { store.names().seek(&players) };
        ConditionDiagnostics { lacking, sought_players, ..ConditionDiagnostics::default() }
    }
}

impl From<GameStore> for Selection {
    fn from(store: GameStore) -> Self {
        Self {
            ids: Arc::new(GameIdSet::new(store.ids().collect())),
            kind: store.reading().commonest_kind().unwrap_or(GameKind::Chess),
            store: Arc::new(store),
            year_counts: Arc::default(),
            applied: Vec::new(),
            dropped_repeats: 0,
        }
    }
}

impl Selection {
    /// Puts games into a new store without their tags, and selects those of this kind.
    pub fn from_records(kind: GameKind, records: impl IntoIterator<Item = GameRecord>) -> Self {
        let mut builder = GameStoreBuilder::new(KeptDetail::Fields);
        let mut counts = ReadCounts { files: 1, ..ReadCounts::default() };
        for record in records {
            builder.push(&record);
            counts.games += 1;
            counts.moves += record.game.moves.len() as u64;
        }
        Self::from(builder.finish(counts)).of_kind(kind)
    }

    /// Copies these games and then the `later` ones into a new store, where they have new ids.
    pub fn followed_by(&self, later: &Self) -> Self {
        Self::from_records(self.kind, self.iter().chain(later.iter()).map(GameView::into_record))
    }

    pub fn store(&self) -> &Arc<GameStore> {
        &self.store
    }

    /// Returns the kind of game that an analysis takes. After [`Self::of_kind`] all games have it.
    #[inline]
    pub fn kind(&self) -> GameKind {
        self.kind
    }

    /// Returns the ids of the games, sorted.
    #[inline]
    pub fn ids(&self) -> &[GameId] {
        self.ids.sorted()
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.ids().len()
    }

    pub fn is_empty(&self) -> bool {
        self.ids().is_empty()
    }

    /// Returns the index of a game in [`Self::ids`], if it is selected.
    #[inline]
    pub fn index_of(&self, id: GameId) -> Option<usize> {
        self.ids.index_of(id)
    }

    #[inline]
    pub fn contains(&self, id: GameId) -> bool {
        self.index_of(id).is_some()
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = StoredGame<'_>> + Clone {
        self.ids().iter().map(|&id| self.game(id))
    }

    #[inline]
    pub fn game(&self, id: GameId) -> StoredGame<'_> {
        self.store.game(id)
    }

    #[inline(always)]
    pub fn play(&self, id: GameId) -> GameMoves<'_> {
        self.game(id).play()
    }

    /// Returns the subset that contains `ids`, which must be sorted.
    pub fn subset(&self, ids: Vec<GameId>) -> Self {
        let ids = Arc::new(GameIdSet::new(ids));
        Self { ids, year_counts: Arc::default(), dropped_repeats: 0, ..self.clone() }
    }

    /// Returns the subset of the games that `keep` accepts.
    pub fn retain(&self, mut keep: impl FnMut(StoredGame<'_>) -> bool) -> Self {
        self.subset(self.iter().filter(|&game| keep(game)).map(StoredGame::id).collect())
    }

    /// Returns the games of one kind, as every analysis needs them.
    pub fn of_kind(&self, kind: GameKind) -> Self {
        Self { kind, ..self.retain(|game| game.kind() == kind) }
    }

    /// Returns all games of the store, if this selection lacks some that are of this kind.
    pub fn whole_store(&self, kind: GameKind) -> Option<Self> {
        let is_missing = |id| !self.contains(id) && self.game(id).kind() == kind;
        let lacks_some = self.len() < self.store.len() && self.store.ids().any(is_missing);
        lacks_some.then(|| Self { applied: Vec::new(), ..self.subset(self.store.ids().collect()) })
    }

    /// Returns the games that meet every condition. A condition that suits none of the kinds of
    /// game here is an error.
    pub fn filter(&self, conditions: &[Condition]) -> Result<Self, ReadError> {
        if conditions.is_empty() {
            return Ok(self.clone());
        }
        // The kind of the first game nearly always settles whether the conditions suit.
        let first = Vec::from_iter(self.iter().take(1).map(StoredGame::kind));
        let suited = require_suited(conditions, &first).or_else(|_| {
            let kinds: BTreeSet<_> = self.iter().map(StoredGame::kind).collect();
            require_suited(conditions, &Vec::from_iter(kinds))
        });
        suited.map_err(ReadError::Unsuited)?;

        let mut subset = self.matching(conditions);
        let (conditions, games) = (conditions.to_vec(), self.ids.clone());
        let applied = AppliedConditions { conditions, games, remarks: LazyValue::default() };
        subset.applied.push(applied.into());
        Ok(subset)
    }

    /// Returns the games that meet every condition, with no check and no remarks on the conditions.
    pub fn matching(&self, conditions: &[Condition]) -> Self {
        let chunk = self.len().div_ceil(rayon::current_num_threads()).max(MIN_GAMES_PER_THREAD);
        let matching = self.ids().par_chunks(chunk).map(|ids| {
            ConditionFilter::new(conditions).with_prefilter().matching_ids(ids, |id| self.game(id))
        });
        self.subset(
            matching.reduce_with(|earlier, later| [earlier, later].concat()).unwrap_or_default(),
        )
    }

    pub fn groups(&self, grouping: &GameGrouping) -> Vec<(GameGroupingValue, Self)> {
        let groups = grouping.divide(self.iter()).into_iter();
        groups.map(|(value, ids)| (value, self.subset(ids))).collect()
    }

    /// Returns the remarks on all conditions that chose these games, in the reading and after it.
    pub fn remarks(&self) -> ConditionDiagnostics {
        let mut all = self.store.reading().remarks.clone();
        for applied in &self.applied {
            let remarks = applied.remarks.get_or_make(&(), || applied.make_remarks(&self.store));
            all.lacking.extend_from_slice(&remarks.lacking);
            all.sought_players.extend_from_slice(&remarks.sought_players);
        }
        all
    }

    pub fn shares_store_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.store, &other.store)
    }

    /// Returns whether both selections are of one store and have no game in common.
    pub fn is_disjoint_from(&self, other: &Self) -> bool {
        self.shares_store_with(other) && !self.ids().iter().any(|&id| other.contains(id))
    }

    pub fn year_counts(&self) -> &GameCountsByYear {
        self.year_counts.get_or_init(|| {
            let mut counts = GameCountsByYear::default();
            self.iter().for_each(|game| counts.add(game.facts().date));
            counts
        })
    }

    /// Returns each player's name and number of games, most games first, and then in input order.
    pub fn games_by_player(&self) -> Vec<(&str, u64)> {
        let mut indices = HashMap::<InternedTextId, usize>::default();
        let mut players = Vec::new();
        for player in self.iter().flat_map(StoredGame::player_ids).flatten() {
            let index = *indices.entry(player).or_insert(players.len());
            if index == players.len() {
                players.push((self.store.text(player), 0));
            }
            players[index].1 += 1;
        }
        players.sort_by_key(|&(_, games)| Reverse(games));
        players
    }

    /// Attaches a value to each game. `values` must be in the order of [`Self::ids`].
    pub fn per_game<T>(&self, values: Vec<T>) -> ValuesByGame<T> {
        assert_eq!(values.len(), self.len());
        ValuesByGame { ids: self.ids.clone(), values }
    }
}

/// A value for each game of a selection, looked up by [`GameId`].
#[derive(Debug, Clone)]
pub struct ValuesByGame<T> {
    ids: Arc<GameIdSet>,
    values: Vec<T>,
}

impl<T> ValuesByGame<T> {
    /// Returns each game with its value, in input order.
    pub fn iter(&self) -> impl Iterator<Item = (GameId, &T)> {
        self.ids.sorted().iter().copied().zip(&self.values)
    }
}

impl<T> Index<GameId> for ValuesByGame<T> {
    type Output = T;

    #[inline]
    fn index(&self, id: GameId) -> &T {
        &self.values[self.ids.index_of(id).expect("the game is in the selection")]
    }
}
