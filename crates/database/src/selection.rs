//! Games that were read once, and any part of them.

use std::path::Path;
use std::sync::Arc;

use moveweave_records::{
    Choice, Chooser, Condition, GroupValue, Grouping, InputFile, ReadError, Reader, RepeatKey,
    Sample, ShelvedFile, Sieve, Source, Tally,
};
use moveweave_rules::names::{RollCall, SoughtPlayer};
use moveweave_rules::{GameStore, KeepTags, Shelf, ShelvedGame};
use moveweave_search::Index;
use rayon::prelude::*;

use crate::Games;
use crate::halves::Holdings;
use crate::memo::{Memo, Once};

/// With fewer games than this, starting another thread costs more than it saves.
pub(crate) const LEAST_GAMES_A_THREAD: usize = 20_000;

/// All that one reading gave. It never changes, and its selections share it.
struct Collection {
    shelf: Arc<Shelf>,
    index: Arc<Index>,
    /// Of each row.
    keys: Vec<RepeatKey>,
    tally: Arc<Tally>,
}

/// Some games of one reading, of any kinds. It keeps repeats, as those are judged within it.
pub struct Selection {
    collection: Arc<Collection>,
    /// Rising.
    rows: Arc<[u32]>,
    /// The repeats that were dropped before these games were drawn as a sample.
    dropped_repeats: u64,
    /// The players whom its conditions named, after the reading.
    named_players: Vec<String>,
    sought_players: Once<Vec<SoughtPlayer>>,
    chosen: Memo<Choice, Chosen, 2>,
}

/// The games that an analysis uses, and the account of all that were read.
pub struct Chosen {
    /// `None` if there are none.
    pub games: Option<Arc<Games>>,
    pub tally: Tally,
}

impl Chosen {
    /// Straight from files. It keeps only what an analysis will use, and so takes less memory than
    /// a [`Selection`].
    pub fn read(reader: &Reader, keep_tags: KeepTags) -> Result<Self, ReadError> {
        let (shelf, tally) = reader.shelve(keep_tags)?;
        let index = Arc::new(Index::new(shelf.clone()));
        let store = tally.commonest_kind().map(|kind| GameStore::of_kind(shelf, kind));
        Ok(Self { games: store.map(|store| Games::new(store, index)), tally })
    }
}

impl Selection {
    pub fn read(reader: &Reader) -> Result<Self, ReadError> {
        let (shelf, tally) = reader.shelve(KeepTags::Yes)?;
        Ok(Self::whole(shelf, tally))
    }

    /// Games that come from no file.
    pub fn of_shelf(shelf: Arc<Shelf>) -> Self {
        let rows = 0..shelf.len() as u32;
        let tally = Tally {
            files: 1,
            games: shelf.len() as u64,
            moves: rows.map(|row| shelf.game(row).play().moves.len() as u64).sum(),
            ..Tally::default()
        };
        Self::whole(shelf, tally)
    }

    fn whole(shelf: Arc<Shelf>, tally: Tally) -> Self {
        let rows: Arc<[u32]> = (0..shelf.len() as u32).collect();
        let keys = rows.par_iter().map(|&row| RepeatKey::of(&shelf.game(row))).collect();
        let index = Arc::new(Index::new(shelf.clone()));
        Self {
            rows,
            dropped_repeats: tally.dropped_repeats(),
            named_players: Vec::new(),
            collection: Arc::new(Collection { shelf, index, keys, tally: Arc::new(tally) }),
            sought_players: Once::default(),
            chosen: Memo::default(),
        }
    }

    pub fn shelf(&self) -> &Arc<Shelf> {
        &self.collection.shelf
    }

    pub fn rows(&self) -> &[u32] {
        &self.rows
    }

    /// The account of the reading that these games come from.
    pub fn tally_of_reading(&self) -> &Tally {
        &self.collection.tally
    }

    /// Whether the players whom conditions named after the reading are there.
    pub fn sought_players(&self) -> Arc<Vec<SoughtPlayer>> {
        self.sought_players.get_or_make(&(), || self.call_roll())
    }

    /// These games as an input to read beside others.
    pub fn source(&self) -> Source {
        let files = self.rows_by_file().unwrap_or_else(|| vec![(Path::new(""), self.rows())]);
        let files = files
            .into_iter()
            .map(|(path, rows)| ShelvedFile { path: path.into(), rows: rows.to_vec() });
        Source::Shelved {
            shelf: self.shelf().clone(),
            files: files.collect(),
            reading: self.collection.tally.clone(),
        }
    }

    /// The games that meet every condition.
    pub fn filter(&self, conditions: &[Condition]) -> Self {
        let Collection { shelf, index, .. } = &*self.collection;
        let share = self.rows.len().div_ceil(rayon::current_num_threads());
        let shares = self.rows.par_chunks(share.max(LEAST_GAMES_A_THREAD));
        let kept: Vec<_> = shares
            .map(|rows| Sieve::new(conditions).with_index(index).kept_rows(shelf, rows))
            .collect();
        let mut part = self.part(kept.concat());
        part.named_players.extend(conditions.iter().flat_map(Condition::players).map(String::from));
        part
    }

    /// The games at these places, which rise.
    pub fn pick(&self, places: impl IntoIterator<Item = usize>) -> Self {
        self.part(places.into_iter().map(|place| self.rows[place]).collect())
    }

    /// Drawn from all kinds of game, after repeats are dropped unless they are kept.
    pub fn sample(&self, sample: Sample, keep_repeats: bool) -> Self {
        let (rows, tally) =
            self.choose(Choice { keep_repeats, sample: Some(sample), one_kind: false });
        Self { dropped_repeats: tally.dropped_repeats(), ..self.part(rows) }
    }

    /// The games of a random half of the players, after repeats are dropped unless they are kept.
    pub fn half_of_players(&self, seed: u64, keep_repeats: bool) -> Self {
        let (rows, _) = self.choose(Choice { keep_repeats, ..Choice::default() });
        self.part(Holdings::new(self.shelf(), &rows).half(seed))
    }

    pub fn groups(&self, grouping: &Grouping) -> Vec<(GroupValue, Self)> {
        let groups = grouping.divide(self.shelf(), &self.rows);
        groups.into_iter().map(|group| (group.value, self.part(group.rows))).collect()
    }

    /// The games of the commonest kind that `choice` leaves, with all that was derived from them.
    pub fn for_analysis(&self, choice: Choice) -> Arc<Chosen> {
        self.chosen.get_or_make(&choice, || {
            let (rows, tally) = self.choose(choice);
            let shelf = self.shelf().clone();
            let store = tally.commonest_kind().map(|kind| GameStore::new(shelf, kind, rows));
            let index = self.collection.index.clone();
            Chosen { games: store.map(|store| Games::new(store, index)), tally }
        })
    }

    /// The games that `choice` leaves, and the account that reading them from their files gives.
    pub fn list(&self, choice: Choice) -> (impl Iterator<Item = ShelvedGame<'_>>, Tally) {
        let (rows, tally) = self.choose(choice);
        (rows.into_iter().map(|row| self.shelf().game(row)), tally)
    }

    fn part(&self, rows: Vec<u32>) -> Self {
        Self {
            collection: self.collection.clone(),
            rows: rows.into(),
            dropped_repeats: 0,
            named_players: self.named_players.clone(),
            sought_players: Once::default(),
            chosen: Memo::default(),
        }
    }

    fn choose(&self, choice: Choice) -> (Vec<u32>, Tally) {
        let Collection { shelf, keys, tally, .. } = &*self.collection;
        let mut tally = Tally {
            inputs: self.inputs(),
            matching: self.dropped_repeats,
            repeats: self.dropped_repeats,
            kinds: Default::default(),
            ..Tally::clone(tally)
        };

        tally.sought_players.extend_from_slice(&self.sought_players());

        let mut chooser = Chooser::new(choice, &[]);
        let mut chosen = Vec::new();
        let are_repeats = chooser.are_repeats(self.rows.iter().map(|&row| keys[row as usize]));
        for (&row, is_repeat) in self.rows.iter().zip(are_repeats) {
            chosen.extend(chooser.offer(row, shelf.game(row).kind(), is_repeat, &mut tally));
        }
        chosen.extend(chooser.finish(&mut tally));
        (chosen, tally)
    }

    /// As in a reading, any game counts. The selected ones mostly end the search at once.
    fn call_roll(&self) -> Vec<SoughtPlayer> {
        let shelf = self.shelf();
        let others = (0..shelf.len() as u32).filter(|row| self.rows.binary_search(row).is_err());
        let games = self.rows.iter().copied().chain(others).map(|row| shelf.game(row).players());
        RollCall::new(self.named_players.iter().map(String::as_str)).among(games)
    }

    /// Each file on disk, with those of these games that came from it.
    fn inputs(&self) -> Vec<InputFile> {
        let Collection { keys, tally, .. } = &*self.collection;
        let Some(files) = self.rows_by_file() else { return tally.inputs.clone() };

        let mut inputs = Vec::with_capacity(files.len());
        for (path, rows) in files {
            let mut input = InputFile { path: path.into(), games: 0, digest: 0 };
            rows.iter().for_each(|&row| input.add(keys[row as usize]));
            inputs.push(input);
        }
        inputs
    }

    /// `None` if nothing says which rows each file gave, as for a sample drawn while reading.
    fn rows_by_file(&self) -> Option<Vec<(&Path, &[u32])>> {
        let Collection { shelf, tally, .. } = &*self.collection;
        if tally.matching != shelf.len() as u64 {
            return None;
        }

        let mut files = Vec::with_capacity(tally.inputs.len());
        let mut rest = self.rows();
        let mut end_of_file = 0;
        for file in &tally.inputs {
            end_of_file += file.games;
            let in_file = rest.partition_point(|&row| u64::from(row) < end_of_file);
            files.push((file.path.as_path(), &rest[..in_file]));
            rest = &rest[in_file..];
        }
        Some(files)
    }
}
