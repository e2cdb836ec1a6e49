//! The cached analyses of one selection.

use std::collections::BTreeMap;
use std::sync::Arc;

use moveweave_network::{NetworkDefinition, count_selection};
use moveweave_openings::{Lines, OpeningLinePlan};
use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::GameKind;
use moveweave_store::hits::{Hits, SearchedGames};
use moveweave_store::scores::ScoredGames;
use moveweave_store::search::SearchQuery;
use moveweave_store::{GameId, LazyValue, LruCache, Selection, StrengthLevel};

use crate::trends::{TrendSettings, Trends};
use crate::{NetworkAnalyses, OpeningTreeAnalyses};

/// The analyses of a selection of one kind of game. Each is computed on first use and cached.
pub struct Analyses {
    selection: Selection,
    scored: LazyValue<ScoredGames>,
    /// The cache has room for the three kinds of pattern in a report.
    networks: LruCache<NetworkDefinition, NetworkAnalyses, 3>,
    /// The cache has room for the trees of folded games, unfolded games and corners.
    trees: LruCache<OpeningLinePlan, OpeningTreeAnalyses, 3>,
    trends: LruCache<TrendSettings, Trends, 1>,
}

impl Analyses {
    pub fn new(selection: Selection) -> Arc<Self> {
        debug_assert!(selection.iter().all(|game| game.kind() == selection.kind()));
        Arc::new(Self {
            selection,
            scored: LazyValue::default(),
            networks: LruCache::default(),
            trees: LruCache::default(),
            trends: LruCache::default(),
        })
    }

    pub fn selection(&self) -> &Selection {
        &self.selection
    }

    pub fn kind(&self) -> GameKind {
        self.selection.kind()
    }

    /// Returns the games with their expected scores and the clusters of their players.
    pub fn scored(&self) -> Arc<ScoredGames> {
        self.scored.get_or_make(&(), || ScoredGames::of(&self.selection))
    }

    pub fn network(
        &self,
        definition: &NetworkDefinition,
        progress: &Progress,
    ) -> Result<Arc<NetworkAnalyses>, Cancelled> {
        self.networks.get_or_try(definition, || self.uncached_network(definition, progress))
    }

    /// Counts a network that is needed only once, without caching it.
    pub fn uncached_network(
        &self,
        definition: &NetworkDefinition,
        progress: &Progress,
    ) -> Result<NetworkAnalyses, Cancelled> {
        progress.step("counting patterns", 0, None)?;
        let counts = count_selection(definition, &self.selection, self.selection.ids(), progress)?;
        Ok(NetworkAnalyses::new(counts, Some(self.selection.clone())))
    }

    /// Returns the opening tree for `plan`, which may have no lines.
    pub fn tree(&self, plan: OpeningLinePlan) -> Arc<OpeningTreeAnalyses> {
        self.trees.get_or_make(&plan, || {
            OpeningTreeAnalyses::new(Lines::new(self.selection.clone(), plan), self.scored())
        })
    }

    pub fn trends(
        &self,
        settings: &TrendSettings,
        progress: &Progress,
    ) -> Result<Arc<Trends>, Cancelled> {
        let make = || Trends::of(&self.selection, &self.scored(), settings, progress);
        self.trends.get_or_try(settings, make)
    }

    /// Searches `among`, which is this selection or a subset of it. Unless the games come from a
    /// corpus's index, the first search builds what speeds up later ones.
    pub fn search(
        &self,
        query: &SearchQuery,
        among: &Selection,
        progress: &Progress,
    ) -> Result<Hits, Cancelled> {
        let (years, scorer) = (&among.year_counts(), &self.selection.scorer());
        Hits::find(query, among, SearchedGames { years, scorer, uses_indexes: true }, progress)
    }

    /// Returns the lines to look up by position: all games as played, or their corners.
    pub fn played_lines(&self, plan: OpeningLinePlan) -> Arc<Lines> {
        match plan.corner {
            Some(_) => self.tree(plan).lines().clone(),
            None => Lines::of_every_game(self.selection.clone(), plan.fold).into(),
        }
    }

    /// Groups by strength level the games whose two players have the same level.
    pub fn by_level(&self) -> BTreeMap<StrengthLevel, Vec<GameId>> {
        let mut levels = BTreeMap::<StrengthLevel, Vec<GameId>>::new();
        for &game in self.selection.ids() {
            if let Some(level) = StrengthLevel::of_game(&self.selection.game(game).facts()) {
                levels.entry(level).or_default().push(game);
            }
        }
        levels
    }
}
