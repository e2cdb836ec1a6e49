//! "These games": what every analysis starts from.

use std::collections::BTreeMap;
use std::sync::Arc;

use moveweave_network::{Definition, count_store};
use moveweave_openings::{LinePlan, Lines, Plays};
use moveweave_progress::{Cancelled, Progress};
use moveweave_records::{Condition, Sieve};
use moveweave_rules::{GameStore, Kind, Level};
use moveweave_scores::{ScoredGames, ScoredHits};
use moveweave_search::{GamesByYear, Hits, Index, Query};
use moveweave_trends::{Plan, Trends};
use rayon::prelude::*;

use crate::memo::{Memo, Once};
use crate::selection::LEAST_GAMES_A_THREAD;
use crate::{MoveNetwork, OpeningTree};

/// Games of one kind, after conditions, repeats and any sample.
pub struct Games {
    store: Arc<GameStore>,
    /// That of the store's whole shelf, which other selections share.
    index: Arc<Index>,
    by_year: Once<GamesByYear>,
    scored: Once<ScoredGames>,
    /// Enough for a report's three patterns.
    networks: Memo<Definition, MoveNetwork, 3>,
    /// Enough for whole games, folded and not, and corners.
    trees: Memo<LinePlan, OpeningTree, 3>,
    trends: Memo<Plan, Trends, 1>,
}

impl Games {
    pub(crate) fn new(store: GameStore, index: Arc<Index>) -> Arc<Self> {
        Arc::new(Self {
            store: store.into(),
            index,
            by_year: Once::default(),
            scored: Once::default(),
            networks: Memo::default(),
            trees: Memo::default(),
            trends: Memo::default(),
        })
    }

    pub fn store(&self) -> &Arc<GameStore> {
        &self.store
    }

    pub fn kind(&self) -> Kind {
        self.store.kind()
    }

    /// Returns what is expected of each game, and which players' it is.
    pub fn scored(&self) -> Arc<ScoredGames> {
        self.scored.get_or_make(&(), || ScoredGames::of(&self.store))
    }

    /// Returns these of its games, which must rise, as a selection of their own.
    pub fn subset(&self, games: &[u32]) -> Arc<Self> {
        Self::new(GameStore::clone(&self.store.part(games)), self.index.clone())
    }

    pub fn network(
        &self,
        definition: &Definition,
        progress: &Progress,
    ) -> Result<Arc<MoveNetwork>, Cancelled> {
        self.networks.get_or_try(definition, || self.passing_network(definition, progress))
    }

    /// A network that is needed once, and is not kept.
    pub fn passing_network(
        &self,
        definition: &Definition,
        progress: &Progress,
    ) -> Result<MoveNetwork, Cancelled> {
        progress.step("counting patterns", 0, None)?;
        let counts = count_store(definition, &self.store, &self.store.all(), progress)?;
        Ok(MoveNetwork::new(counts, Some(self.store.clone())))
    }

    /// The tree may have no lines.
    pub fn tree(&self, plan: LinePlan) -> Arc<OpeningTree> {
        self.trees.get_or_make(&plan, || {
            OpeningTree::new(Lines::new(self.store.clone(), plan), self.scored())
        })
    }

    pub fn trends(&self, plan: &Plan, progress: &Progress) -> Result<Arc<Trends>, Cancelled> {
        self.trends.get_or_try(plan, || Trends::of(&self.store, &self.scored(), plan, progress))
    }

    /// Searches the games that meet the conditions. The first search indexes them for later ones.
    pub fn search(
        &self,
        query: &Query,
        conditions: &[Condition],
        progress: &Progress,
    ) -> Result<ScoredHits, Cancelled> {
        let store = &self.store;
        let among = if conditions.is_empty() {
            self.by_year.get_or_make(&(), || GamesByYear::new(store, store.all()))
        } else {
            GamesByYear::new(store, self.meeting(conditions)).into()
        };
        self.search_among(query, &among, progress)
    }

    pub fn search_among(
        &self,
        query: &Query,
        among: &GamesByYear,
        progress: &Progress,
    ) -> Result<ScoredHits, Cancelled> {
        let hits = Hits::find(query, &self.store, among, Some(&self.index), progress)?;
        Ok(ScoredHits::new(hits, self.scored()))
    }

    /// The games that meet every condition, rising.
    pub fn meeting(&self, conditions: &[Condition]) -> Vec<u32> {
        let games = self.store.all().into_par_iter();
        let judged = games.with_min_len(LEAST_GAMES_A_THREAD).map_init(
            || Sieve::new(conditions).with_index(&self.index),
            |sieve, game| sieve.keeps(&self.store.view(game)).then_some(game),
        );
        judged.flatten_iter().collect()
    }

    /// Its games or their corners, to follow by position.
    pub fn plays(&self, plan: LinePlan) -> Plays {
        match plan.corner {
            Some(_) => Plays::Lines(self.tree(plan).lines().clone()),
            None => Plays::EveryGame { store: self.store.clone(), fold: plan.fold },
        }
    }

    /// The games between players of one level, by that level.
    pub fn by_level(&self) -> BTreeMap<Level, Vec<u32>> {
        let mut levels = BTreeMap::<Level, Vec<u32>>::new();
        for game in self.store.all() {
            if let Some(level) = Level::of_game(self.store.view(game).facts()) {
                levels.entry(level).or_default().push(game);
            }
        }
        levels
    }
}
