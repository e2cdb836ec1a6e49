//! Searching while reading, which keeps only the games that have a hit.

use std::collections::BTreeMap;

use moveweave_progress::{Cancelled, Progress};
use moveweave_records::{ReadError, Reader, Record, Tally};
use moveweave_rules::{GameStore, KeepTags, Kind, Shelver};
use moveweave_scores::{Pairing, ScoredGames, ScoredHits, ScoringCounts};
use moveweave_search::{Census, GamesByYear, Hits, Query};

use super::map_in_order;

/// What some consecutive games hold.
#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Finds {
    with_hits: Vec<Record>,
    searched: BTreeMap<Kind, (Census, ScoringCounts)>,
}

impl Finds {
    /// Gives `receive` those of one run of the games after another.
    pub fn read(
        reader: &Reader,
        query: &Query,
        receive: &mut (dyn FnMut(Self) + Send),
    ) -> Result<Tally, ReadError> {
        map_in_order(reader, &|records| Self::among(records, query), &mut |finds| {
            receive(finds);
            Ok(())
        })
    }

    fn among(records: Vec<Record>, query: &Query) -> Self {
        let mut finds = Self::default();
        for record in records {
            let (census, counts) = finds.searched.entry(record.game.kind).or_default();
            census.add(&record.game.facts);
            counts.add(&Pairing::of_game(&record.game, record.game_index));
            if query.occurs_in(record.game.play()) {
                finds.with_hits.push(record);
            }
        }
        finds
    }
}

/// The finds of all games so far.
pub struct Catch {
    shelver: Shelver,
    searched: BTreeMap<Kind, (Census, ScoringCounts)>,
}

impl Default for Catch {
    fn default() -> Self {
        Self { shelver: Shelver::new(KeepTags::No), searched: BTreeMap::new() }
    }
}

impl Catch {
    pub fn add(&mut self, later: Finds) {
        for Record { file, game_index, game } in &later.with_hits {
            self.shelver.push(file, *game_index, game);
        }
        for (kind, (more_games, more_counts)) in later.searched {
            let (census, counts) = self.searched.entry(kind).or_default();
            census.merge(more_games);
            counts.merge(&more_counts);
        }
    }

    /// Those of a search through all games of this kind.
    pub fn hits(
        mut self,
        kind: Kind,
        query: &Query,
        progress: &Progress,
    ) -> Result<ScoredHits, Cancelled> {
        let store = GameStore::of_kind(self.shelver.finish(), kind);
        let (census, counts) = self.searched.remove(&kind).unwrap_or_default();
        let among = GamesByYear::sifted(&store, census);
        let scored = ScoredGames::by(&store, counts.finish(kind));
        Ok(ScoredHits::new(
            Hits::find(query, &store.into(), &among, None, progress)?,
            scored.into(),
        ))
    }
}
