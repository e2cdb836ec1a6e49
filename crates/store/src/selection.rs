//! Subsets of a store's games, and values that are attached to their games.

use std::cmp::Reverse;
use std::ops::{Index, Range};
use std::sync::Arc;

use foldhash::HashMap;
use moveweave_formats::{GameRecord, ReadError};
use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::{GameKind, GameMoves};
use rayon::prelude::*;

use crate::condition::{Condition, ConditionFilter, require_suited};
use crate::continuations::ContinuationTable;
use crate::diagnostics::lacking_in;
use crate::id_set::GameIdSet;
use crate::scores::GameScorer;
use crate::segment::RowSet;
use crate::surroundings::{self, MoveSurroundings, SurroundingsByGame};
use crate::totals::DefaultSelectionSums;
use crate::{
    ConditionDiagnostics, GameCountsByYear, GameGrouping, GameGroupingValue, GameId, GameStore,
    GameStoreBuilder, GameView, KeptDetail, LazyValue, ReadCounts, SelectedSegment,
    SelectionTotals, StoredGame, StoredPlayerId,
};

/// With fewer games than this, starting another thread costs more than it saves.
pub(crate) const MIN_GAMES_PER_THREAD: usize = 20_000;

/// A subset of the games of a [`GameStore`], in input order. Cloning a selection is cheap.
#[derive(Debug, Clone)]
pub struct Selection {
    store: Arc<GameStore>,
    ids: Arc<GameIdSet>,
    pub(crate) kind: GameKind,
    pub(crate) cached: Arc<CachedSums>,
    applied: Vec<Arc<AppliedConditions>>,
    /// The number of copies that were dropped before these games were drawn as a sample.
    pub(crate) dropped_repeats: u64,
    surroundings: Option<Arc<SurroundingsByGame>>,
}

/// The sums over a selection's games that have been worked out so far.
#[derive(Debug, Default)]
pub(crate) struct CachedSums {
    pub years: LazyValue<GameCountsByYear>,
    pub totals: LazyValue<SelectionTotals>,
    pub scorer: LazyValue<GameScorer>,
    pub first_moves: Option<Arc<ContinuationTable>>,
}

/// Conditions that were applied after the reading, and the games that they were applied to.
#[derive(Debug)]
struct AppliedConditions {
    conditions: Vec<Condition>,
    games: Selection,
    remarks: LazyValue<ConditionDiagnostics>,
}

impl AppliedConditions {
    fn make_remarks(&self) -> ConditionDiagnostics {
        let store = self.games.store();
        let players: Vec<_> = self.conditions.iter().flat_map(Condition::players).collect();
        let seek = || if players.is_empty() { vec![] } else { store.player_names().seek(&players) };
        let (sought_players, lacking) =
            rayon::join(seek, || lacking_in(&self.games, &self.conditions));
        ConditionDiagnostics { lacking, sought_players, ..ConditionDiagnostics::default() }
    }
}

impl From<GameStore> for Selection {
    fn from(store: GameStore) -> Self {
        Self {
            ids: Arc::new(store.ids()),
            kind: store.reading().commonest_kind().unwrap_or(GameKind::Chess),
            store: Arc::new(store),
            cached: Arc::default(),
            applied: Vec::new(),
            dropped_repeats: 0,
            surroundings: None,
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
            counts.moves += record.plies() as u64;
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

    /// Returns the ids of the games, sorted. The first call makes the list, at 4 bytes a game.
    #[inline]
    pub fn ids(&self) -> &[GameId] {
        self.ids.sorted()
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.ids.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub(crate) fn id_set(&self) -> &GameIdSet {
        &self.ids
    }

    /// Returns the id that has this index in [`Self::ids`], without making that list.
    pub fn id_at(&self, index: usize) -> Option<GameId> {
        self.ids.get(index)
    }

    /// Returns the selected games of each segment that has any, in input order.
    pub fn segments(&self) -> impl Iterator<Item = SelectedSegment<'_>> {
        self.ids.segments().map(|(number, rows)| SelectedSegment {
            store: &self.store,
            number,
            rows,
        })
    }

    pub fn par_segments(&self) -> impl IndexedParallelIterator<Item = SelectedSegment<'_>> {
        Vec::from_iter(self.segments()).into_par_iter()
    }

    /// Returns the segments in a few runs for each thread, for work that adds up large sums.
    pub fn par_segment_runs(&self) -> impl IndexedParallelIterator<Item = SelectedSegment<'_>> {
        let segments = self.par_segments();
        let run = segments.len() / (4 * rayon::current_num_threads());
        segments.with_min_len(run)
    }

    /// Returns the index of a game in [`Self::ids`], if it is selected.
    #[inline]
    pub fn index_of(&self, id: GameId) -> Option<usize> {
        self.ids.index_of(id)
    }

    #[inline]
    pub fn contains(&self, id: GameId) -> bool {
        self.ids.contains(id)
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

    /// Returns the same games of Go, with the surroundings of their moves at four bytes a move.
    /// Networks of the result, and of its subsets, are then counted without a replay.
    pub fn with_surroundings(&self, progress: &Progress) -> Result<Self, Cancelled> {
        let surroundings = Some(surroundings::replay(self, progress)?.into());
        Ok(Self { surroundings, ..self.clone() })
    }

    /// Returns the surroundings of a game's moves, if [`Self::with_surroundings`] has kept them.
    #[inline]
    pub fn surroundings(&self, id: GameId) -> Option<&[MoveSurroundings]> {
        let known = self.surroundings.as_ref()?;
        Some(&known.values[known.ids.index_of(id)?])
    }

    /// Returns the subset that contains `ids`, which must be sorted.
    pub fn subset(&self, ids: Vec<GameId>) -> Self {
        self.with_ids(GameIdSet::of_sorted(ids))
    }

    pub(crate) fn with_ids(&self, ids: GameIdSet) -> Self {
        Self { ids: ids.into(), cached: Arc::default(), dropped_repeats: 0, ..self.clone() }
    }

    /// Returns the subset with the rows that `rows_of` gives for each segment, on all threads.
    fn with_rows(&self, rows_of: impl Fn(SelectedSegment<'_>) -> RowSet + Sync) -> Self {
        let rows = self.par_segments().map(|segment| (segment.number, rows_of(segment)));
        self.with_ids(GameIdSet::of_rows(rows.collect::<Vec<_>>()))
    }

    pub(crate) fn set_sums(
        &mut self,
        DefaultSelectionSums { totals, first_moves }: DefaultSelectionSums,
    ) {
        self.cached = Arc::new(CachedSums {
            years: Arc::new(totals.years.clone()).into(),
            totals: totals.into(),
            scorer: LazyValue::default(),
            first_moves: Some(first_moves),
        });
    }

    /// Returns the games whose indices in [`Self::ids`] are in a range.
    pub fn slice(&self, indices: Range<usize>) -> Self {
        let bounds =
            [indices.start, indices.end].map(|at| self.id_at(at).map_or(u32::MAX, |id| id.0));
        self.par_retain(|game| (bounds[0]..bounds[1]).contains(&game.id().0))
    }

    /// Returns the games that either selection has. Both must be of one store.
    pub fn union(&self, other: &Self) -> Self {
        self.with_ids(GameIdSet::of_rows((0..self.store.segments.len()).map(|number| {
            let mut rows = *self.ids.rows_in(number);
            rows.unite(other.ids.rows_in(number));
            (number, rows)
        })))
    }

    /// Does the same as [`Self::retain`] on all threads.
    pub fn par_retain(&self, keep: impl Fn(StoredGame<'_>) -> bool + Sync) -> Self {
        self.with_rows(|segment| {
            let mut rows = *segment.rows;
            rows.retain(|row| keep(segment.game(row)));
            rows
        })
    }

    /// Returns the subset of the games that `keep` accepts.
    pub fn retain(&self, mut keep: impl FnMut(StoredGame<'_>) -> bool) -> Self {
        self.subset(self.iter().filter(|&game| keep(game)).map(StoredGame::id).collect())
    }

    /// Returns the games of one kind, as every analysis needs them.
    pub fn of_kind(&self, kind: GameKind) -> Self {
        let segments = self.segments().filter_map(|segment| {
            let (_, mut rows) = segment.segment().moves.kinds().find(|(own, _)| *own == kind)?;
            rows.intersect(segment.rows);
            Some((segment.number, rows))
        });
        Self { kind, ..self.with_ids(GameIdSet::of_rows(segments)) }
    }

    /// Returns all games of the store.
    pub fn whole_store(&self) -> Self {
        Self { applied: Vec::new(), ..self.with_ids(self.store.ids()) }
    }

    /// Returns the games that meet every condition. A condition that suits none of the kinds of
    /// game here is an error.
    pub fn filter(&self, conditions: &[Condition]) -> Result<Self, ReadError> {
        if conditions.is_empty() {
            return Ok(self.clone());
        }
        let kinds = Vec::from_iter(self.games_by_kind().into_keys());
        require_suited(conditions, &kinds).map_err(ReadError::Unsuited)?;

        let mut subset = self.matching(conditions);
        let (conditions, games) = (conditions.to_vec(), self.clone());
        let applied = AppliedConditions { conditions, games, remarks: LazyValue::default() };
        subset.applied.push(applied.into());
        Ok(subset)
    }

    /// Returns the games that meet every condition, with no check and no remarks on the conditions.
    pub fn matching(&self, conditions: &[Condition]) -> Self {
        let matching = self.matching_unless_cancelled(conditions, &Progress::default());
        matching.expect("nobody can cancel the work")
    }

    /// Does the same as [`Self::matching`], which takes long if a condition replays the games.
    pub fn matching_unless_cancelled(
        &self,
        conditions: &[Condition],
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        if conditions.is_empty() {
            return Ok(self.clone());
        }
        // A filter tests each player's name once, so each thread keeps one for all its segments.
        let segments = Vec::from_iter(self.segments());
        let run = segments.len().div_ceil(rayon::current_num_threads()).max(1);
        let rows = segments.par_chunks(run).flat_map_iter(|segments| {
            let mut filter = ConditionFilter::new(conditions);
            segments.iter().map(move |&segment| {
                progress.check().map(|()| (segment.number, filter.matching_rows(segment)))
            })
        });
        Ok(self.with_ids(GameIdSet::of_rows(rows.collect::<Result<Vec<_>, _>>()?)))
    }

    pub fn groups(&self, grouping: &GameGrouping) -> Vec<(GameGroupingValue, Self)> {
        let groups = grouping.divide(self.iter()).into_iter();
        groups.map(|(value, ids)| (value, self.subset(ids))).collect()
    }

    /// Returns the remarks on all conditions that chose these games, in the reading and after it.
    pub fn remarks(&self) -> ConditionDiagnostics {
        let mut all = self.store.reading().remarks.clone();
        for applied in &self.applied {
            let remarks = applied.remarks.get_or_make(&(), || applied.make_remarks());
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

    /// Returns each player's name and number of games, most games first, and then in input order.
    pub fn games_by_player(&self) -> Vec<(&str, u64)> {
        let mut indices = HashMap::<StoredPlayerId, usize>::default();
        let mut players = Vec::new();
        for player in self.iter().flat_map(StoredGame::player_ids).flatten() {
            let index = *indices.entry(player).or_insert(players.len());
            if index == players.len() {
                players.push((self.store.player_name(player), 0));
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
