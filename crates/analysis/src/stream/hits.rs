//! A search that keeps only the games with a hit.

use std::collections::BTreeMap;

use moveweave_formats::GameRecord;
use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::GameKind;
use moveweave_store::hits::{Hits, SearchedGames};
use moveweave_store::scores::{GamePairingAndWinner, GameScorer, ScoreModelFitCounts};
use moveweave_store::search::SearchQuery;
use moveweave_store::{
    Fold, GameCountsByYear, GameStoreBuilder, GameView, KeptDetail, ReadCounts, Selection,
};
use serde::{Deserialize, Serialize};

/// The fold that searches games as they are read.
pub struct GameSearchFold<'a>(pub &'a SearchQuery);

/// The games with a hit among some consecutive games, and counts of all those games by kind.
#[derive(Default, Serialize, Deserialize)]
pub struct PartialSearchHits {
    with_hits: Vec<GameRecord>,
    searched: BTreeMap<GameKind, (GameCountsByYear, ScoreModelFitCounts)>,
}

impl Fold for GameSearchFold<'_> {
    type Part = PartialSearchHits;

    fn part(&self, games: Vec<impl GameView>) -> PartialSearchHits {
        let mut part = PartialSearchHits::default();
        for game in games {
            let (years, scoring) = part.searched.entry(game.play().kind).or_default();
            years.add(game.facts().date.map_or(0, |date| date.year()));
            scoring.add(&GamePairingAndWinner::of(&game));
            if self.0.occurs_in(game.play()) {
                part.with_hits.push(game.into_record());
            }
        }
        part
    }
}

/// The sum of all [`PartialSearchHits`] so far.
pub struct AccumulatedSearchHits {
    with_hits: GameStoreBuilder,
    searched: BTreeMap<GameKind, (GameCountsByYear, ScoreModelFitCounts)>,
}

impl Default for AccumulatedSearchHits {
    fn default() -> Self {
        Self { with_hits: GameStoreBuilder::new(KeptDetail::Fields), searched: BTreeMap::new() }
    }
}

impl AccumulatedSearchHits {
    pub fn add(&mut self, later: PartialSearchHits) {
        later.with_hits.iter().for_each(|record| self.with_hits.push(record));
        for (kind, (more_years, more_scoring)) in later.searched {
            let (years, scoring) = self.searched.entry(kind).or_default();
            years.merge(&more_years);
            scoring.merge(&more_scoring);
        }
    }

    /// Returns the hits in the games of one kind.
    pub fn hits(
        mut self,
        kind: GameKind,
        query: &SearchQuery,
        progress: &Progress,
    ) -> Result<Hits, Cancelled> {
        let selection = Selection::from(self.with_hits.finish(ReadCounts::default())).of_kind(kind);
        let (years, scoring) = self.searched.remove(&kind).unwrap_or_default();
        let scorer = &GameScorer::new(&selection, scoring.finish(kind).into());
        let searched = SearchedGames { years: &years, scorer, uses_indexes: false };
        Hits::find(query, &selection, searched, progress)
    }
}
