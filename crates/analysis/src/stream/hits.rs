//! A search that keeps only the games with a hit.

use std::collections::BTreeMap;

use moveweave_formats::GameRecord;
use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::GameKind;
use moveweave_store::hits::{Hits, ScoredHits};
use moveweave_store::scores::{ScoredGames, ScoringCounts, ScoringInput};
use moveweave_store::search::SearchQuery;
use moveweave_store::{
    Fold, GameStoreBuilder, GameView, KeepTags, ReadCounts, Selection, YearCounts,
};
use serde::{Deserialize, Serialize};

/// The fold that searches games as they are read.
pub struct SearchFold<'a>(pub &'a SearchQuery);

/// The games with a hit among some consecutive games, and counts of all those games by kind.
#[derive(Default, Serialize, Deserialize)]
pub struct SearchPart {
    with_hits: Vec<GameRecord>,
    searched: BTreeMap<GameKind, (YearCounts, ScoringCounts)>,
}

impl Fold for SearchFold<'_> {
    type Part = SearchPart;

    fn part(&self, games: Vec<impl GameView>) -> SearchPart {
        let mut part = SearchPart::default();
        for game in games {
            let (years, scoring) = part.searched.entry(game.play().kind).or_default();
            years.add(game.facts().date);
            scoring.add(&ScoringInput::of(&game));
            if self.0.occurs_in(game.play()) {
                part.with_hits.push(game.into_record());
            }
        }
        part
    }
}

/// The sum of all [`SearchPart`]s so far.
pub struct SearchTotal {
    with_hits: GameStoreBuilder,
    searched: BTreeMap<GameKind, (YearCounts, ScoringCounts)>,
}

impl Default for SearchTotal {
    fn default() -> Self {
        Self { with_hits: GameStoreBuilder::new(KeepTags::No), searched: BTreeMap::new() }
    }
}

impl SearchTotal {
    pub fn add(&mut self, later: SearchPart) {
        later.with_hits.iter().for_each(|record| self.with_hits.push(record));
        for (kind, (more_years, more_scoring)) in later.searched {
            let (years, scoring) = self.searched.entry(kind).or_default();
            years.merge(more_years);
            scoring.merge(&more_scoring);
        }
    }

    /// Returns the hits in the games of one kind.
    pub fn hits(
        mut self,
        kind: GameKind,
        query: &SearchQuery,
        progress: &Progress,
    ) -> Result<ScoredHits, Cancelled> {
        let selection = Selection::from(self.with_hits.finish(ReadCounts::default())).of_kind(kind);
        let (years, scoring) = self.searched.remove(&kind).unwrap_or_default();
        let hits = Hits::find(query, &selection, &years, false, progress)?;
        Ok(ScoredHits::new(hits, ScoredGames::by(&selection, scoring.finish(kind)).into()))
    }
}
