//! Games that were read once, and any part of them.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use moveweave_records::copies::{Copies, Signature};
use moveweave_records::{
    Choice, Chooser, Condition, CopySearch, GroupValue, Grouping, InputFile, ReadError, Reader,
    Remarks, Sample, ShelvedFile, Sieve, Source, Tally, game_digest, lacking_among, require_suited,
};
use moveweave_rules::names::{NameCounts, NameIndex};
use moveweave_rules::{GameStore, KeepTags, Kind, Shelf, ShelvedGame};
use moveweave_scores::{Pairing, ScoringCounts};
use moveweave_search::Index;
use rayon::prelude::*;

use crate::Games;
use crate::memo::{Memo, Once};

/// With fewer games than this, starting another thread costs more than it saves.
pub(crate) const LEAST_GAMES_A_THREAD: usize = 20_000;

/// All that one reading gave. It never changes, and its selections share it.
struct Collection {
    shelf: Arc<Shelf>,
    index: Arc<Index>,
    /// Of each row.
    digests: Vec<u64>,
    /// The signatures of the rows that may have a copy, by rising row.
    possible_copies: Once<Vec<Signature>>,
    names: Once<NameIndex>,
    tally: Arc<Tally>,
}

/// Conditions that were applied after the reading, and the rows that they were applied to.
struct Filtering {
    conditions: Vec<Condition>,
    rows: Arc<[u32]>,
    remarks: Once<Remarks>,
}

/// Some games of one reading, of any kinds. It keeps repeats, as those are judged within it.
pub struct Selection {
    collection: Arc<Collection>,
    /// Rising.
    rows: Arc<[u32]>,
    /// The repeats that were dropped before these games were drawn as a sample.
    dropped_repeats: u64,
    filterings: Vec<Arc<Filtering>>,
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
        // Each selection finds the copies among its own games.
        let copies = if reader.choice.keep_repeats { CopySearch::Later } else { CopySearch::Own };
        let (shelf, tally) = Reader { copies, ..reader.clone() }.shelve(KeepTags::Yes)?;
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
        let digests = rows.par_iter().map(|&row| game_digest(&shelf.game(row))).collect();
        let index = Arc::new(Index::new(shelf.clone()));
        Self {
            rows,
            dropped_repeats: tally.dropped_repeats(),
            collection: Arc::new(Collection {
                shelf,
                index,
                digests,
                possible_copies: Once::default(),
                names: Once::default(),
                tally: Arc::new(tally),
            }),
            filterings: Vec::new(),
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

    /// Returns the remarks on all conditions that chose these games, in the reading and after it.
    pub fn remarks(&self) -> Remarks {
        let mut all = self.collection.tally.remarks.clone();
        for filtering in &self.filterings {
            let remarks = filtering.remarks.get_or_make(&(), || self.remarks_on(filtering));
            all.lacking.extend_from_slice(&remarks.lacking);
            all.sought_players.extend_from_slice(&remarks.sought_players);
        }
        all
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
    pub fn filter(&self, conditions: &[Condition]) -> Result<Self, ReadError> {
        let Collection { shelf, index, .. } = &*self.collection;
        self.require_suited(conditions).map_err(ReadError::Unsuited)?;
        let share = self.rows.len().div_ceil(rayon::current_num_threads());
        let shares = self.rows.par_chunks(share.max(LEAST_GAMES_A_THREAD));
        let kept: Vec<_> = shares
            .map(|rows| Sieve::new(conditions).with_index(index).kept_rows(shelf, rows))
            .collect();
        let mut part = self.part(kept.concat());
        let (conditions, rows) = (conditions.to_vec(), self.rows.clone());
        part.filterings.push(Filtering { conditions, rows, remarks: Once::default() }.into());
        Ok(part)
    }

    fn require_suited(&self, conditions: &[Condition]) -> Result<(), String> {
        let kind_of = |&row: &u32| self.shelf().game(row).kind();
        // The first game nearly always settles it.
        let first = Vec::from_iter(self.rows.first().map(kind_of));
        require_suited(conditions, &first).or_else(|_| {
            let kinds: BTreeSet<_> = self.rows.iter().map(kind_of).collect();
            require_suited(conditions, &Vec::from_iter(kinds))
        })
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
        let (mut rows, tally) = self.choose(Choice { keep_repeats, ..Choice::default() });
        let pairing = |row: &u32| Pairing::of_shelved(self.shelf().game(*row));
        let mut counts = ScoringCounts::default();
        rows.iter().for_each(|row| counts.add(&pairing(row)));
        if let Some(scoring) = tally.commonest_kind().map(|kind| counts.finish(kind)) {
            rows.retain(|row| scoring.score(&pairing(row)).is_in_half(seed));
        }
        self.part(rows)
    }

    /// Returns all games of the reading that these come from, if any other is of this kind.
    pub fn whole_reading(&self, kind: Kind) -> Option<Self> {
        let all = 0..self.shelf().len() as u32;
        let is_other = |row: u32| {
            self.shelf().game(row).kind() == kind && self.rows.binary_search(&row).is_err()
        };
        let has_others = self.rows.len() < all.len() && all.clone().any(is_other);
        has_others.then(|| Self { filterings: Vec::new(), ..self.part(all.collect()) })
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
            filterings: self.filterings.clone(),
            chosen: Memo::default(),
        }
    }

    fn choose(&self, choice: Choice) -> (Vec<u32>, Tally) {
        let Collection { shelf, tally, .. } = &*self.collection;
        let mut tally = Tally {
            inputs: self.inputs(),
            matching: self.dropped_repeats,
            repeats: self.dropped_repeats,
            kinds: Default::default(),
            remarks: self.remarks(),
            copies: self.copies().into(),
            ..Tally::clone(tally)
        };

        let copies = tally.copies.clone();
        let mut dropped = copies.dropped.iter().peekable();
        let mut chooser = Chooser::new(choice);
        let mut chosen = Vec::new();
        for &row in self.rows.iter() {
            let is_copy = dropped.next_if(|copy| copy.number == row).is_some();
            chosen.extend(chooser.offer(row, shelf.game(row).kind(), is_copy, &mut tally));
        }
        chosen.extend(chooser.finish(&mut tally));
        (chosen, tally)
    }

    /// Finds the copies among these games. Their numbers are their rows.
    fn copies(&self) -> Copies {
        let Collection { shelf, possible_copies, .. } = &*self.collection;
        let possible = possible_copies.get_or_make(&(), || Copies::possible_on(shelf));
        let mut rest = &possible[..];
        let selected = self.rows.iter().filter_map(|&row| {
            if rest.first()?.number < row {
                rest = &rest[rest.partition_point(|signature| signature.number < row)..];
            }
            rest.first().is_some_and(|next| next.number == row).then(|| rest.split_off_first())?
        });
        Copies::among(shelf, selected.copied())
    }

    fn remarks_on(&self, Filtering { conditions, rows, .. }: &Filtering) -> Remarks {
        let Collection { shelf, names, .. } = &*self.collection;
        let games = rows.iter().map(|&row| shelf.game(row));
        let mut remarks = Remarks { lacking: lacking_among(games, conditions), ..<_>::default() };
        let players: Vec<_> = conditions.iter().flat_map(Condition::players).collect();
        if !players.is_empty() {
            // As in a reading, the names of all games count.
            let all = (0..shelf.len() as u32).map(|row| shelf.game(row).players());
            remarks.sought_players =
                names.get_or_make(&(), || NameCounts::of(all).into()).seek(&players);
        }
        remarks
    }

    /// Each file on disk, with those of these games that came from it.
    fn inputs(&self) -> Vec<InputFile> {
        let Collection { digests, tally, .. } = &*self.collection;
        let Some(files) = self.rows_by_file() else { return tally.inputs.clone() };

        let mut inputs = Vec::with_capacity(files.len());
        for (path, rows) in files {
            let mut input = InputFile { path: path.into(), games: 0, digest: 0 };
            rows.iter().for_each(|&row| input.add(digests[row as usize]));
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
