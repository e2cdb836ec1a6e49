use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use moveweave_formats::{FileDamage, SkipReason, SkippedGame, SkippedGameLog};
use moveweave_rules::names::fold;
use moveweave_rules::{Game, GameKind};

use crate::copies::FoundDuplicates;
use crate::{ConditionDiagnostics, Selection};

/// A file on disk, with the number and the digest of its games that met the conditions.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct InputFileSummary {
    /// The file's path, which is empty for an input in memory.
    #[serde(serialize_with = "lossy")]
    pub path: PathBuf,
    pub games: u64,
    /// The sum of the games' digests, which does not depend on how the games are packed.
    pub digest: u64,
}

impl InputFileSummary {
    pub fn is_on_disk(&self) -> bool {
        !self.path.as_os_str().is_empty()
    }

    pub fn add(&mut self, game_digest: u64) {
        self.games += 1;
        self.digest = self.digest.wrapping_add(game_digest);
    }
}

fn lossy<S: serde::Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&path.to_string_lossy())
}

/// The counts of one reading: its files, its games, and what was skipped, dropped or selected.
#[derive(Debug, Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct ReadCounts {
    /// The files of a reading. [`Self::input_files`] gives those of stored games too.
    pub(crate) inputs: Vec<InputFileSummary>,
    /// The number of files that hold game records. `other_files` counts the rest.
    pub files: u64,
    pub other_files: u64,
    /// The number of other files that have a table's extension.
    pub other_tables: u64,
    pub first_other_table: Option<String>,
    pub damaged_files: u64,
    /// The damage in the first [`Self::DAMAGE_KEPT`] damaged files.
    pub damage: Vec<FileDamage>,
    /// The number of valid games.
    pub games: u64,
    pub moves: u64,
    /// The number of valid games that met the conditions.
    pub matching: u64,
    pub repeats: u64,
    /// The number of games of each kind after conditions and duplicates, but before any sample.
    pub kinds: BTreeMap<GameKind, u64>,
    /// The number of games that the command used.
    pub selected: u64,
    pub skipped: BTreeMap<SkipReason, u64>,
    pub first_skip: Option<SkippedGame>,
    pub skips: Arc<SkippedGameLog>,
    /// The number of valid games with a header that could not be read.
    pub header_warnings: u64,
    pub first_header_warning: Option<String>,
    pub remarks: ConditionDiagnostics,
    /// The number of games in which aliases give both sides one name.
    pub self_games: u64,
    pub first_self_game: Option<[String; 2]>,
    #[serde(skip)]
    pub(crate) copies: Arc<FoundDuplicates>,
    /// The games that met the conditions, if they are stored. Few commands need their files and
    /// their copies, so those are worked out on request.
    #[serde(skip)]
    pub(crate) stored_matches: Option<Selection>,
    /// The bytes that a cluster worker sends to each shard, so that copies can be found there.
    #[serde(skip)]
    pub shards: Vec<Vec<u8>>,
}

impl ReadCounts {
    pub const DAMAGE_KEPT: usize = 100;

    /// Returns each file on disk, with the number and the digest of its matching games.
    pub fn input_files(&self) -> Vec<InputFileSummary> {
        self.stored_matches.as_ref().map_or_else(|| self.inputs.clone(), Selection::input_files)
    }

    /// Returns the copies among the games that met the conditions, which are numbered from 0.
    pub fn copies(&self) -> Arc<FoundDuplicates> {
        self.stored_matches.as_ref().map_or_else(|| self.copies.clone(), Selection::copies)
    }

    /// Works out the files of stored games, so that they reach another machine with these counts.
    pub fn keep_input_files(&mut self) {
        self.inputs = self.input_files();
    }

    /// Adds the counts of the files that follow these. Neither reading may have drawn a sample.
    pub fn append(&mut self, later: Self) -> io::Result<()> {
        self.add_files_and_faults(&later)?;
        self.inputs.extend(later.inputs);
        self.games += later.games;
        self.moves += later.moves;
        self.matching += later.matching;
        self.repeats += later.repeats;
        for (kind, games) in later.kinds {
            *self.kinds.entry(kind).or_default() += games;
        }
        self.remarks.merge(later.remarks);
        self.self_games += later.self_games;
        self.first_self_game = self.first_self_game.take().or(later.first_self_game);
        self.selected = self.commonest_kind().map_or(0, |kind| self.kinds[&kind]);
        Ok(())
    }

    /// Adds the files, damage, doubts and skips of a later reading, but not its valid games.
    pub(crate) fn add_files_and_faults(&mut self, later: &Self) -> io::Result<()> {
        self.files += later.files;
        self.other_files += later.other_files;
        self.other_tables += later.other_tables;
        self.first_other_table = self.first_other_table.take().or(later.first_other_table.clone());

        self.damaged_files += later.damaged_files;
        self.damage.extend_from_slice(&later.damage);
        self.damage.truncate(Self::DAMAGE_KEPT);

        self.header_warnings += later.header_warnings;
        self.first_header_warning =
            self.first_header_warning.take().or(later.first_header_warning.clone());

        for (&reason, games) in &later.skipped {
            *self.skipped.entry(reason).or_default() += games;
        }
        self.first_skip = self.first_skip.take().or(later.first_skip.clone());
        later.skips.for_each_batch(|skips| skips.iter().try_for_each(|skip| self.skips.push(skip)))
    }

    /// Counts a game between these two names, which aliases make one player.
    pub(crate) fn add_self_game(&mut self, names: [String; 2]) {
        self.self_games += 1;
        self.first_self_game.get_or_insert(names);
    }

    /// Returns the number of duplicates that were dropped.
    pub fn dropped_repeats(&self) -> u64 {
        self.matching - self.kinds.values().sum::<u64>()
    }

    /// Returns the kind that an analysis uses. A tie goes to chess, then to the larger board.
    pub fn commonest_kind(&self) -> Option<GameKind> {
        self.kinds.iter().max_by_key(|&(_, games)| games).map(|(&kind, _)| kind)
    }
}

/// Returns the two names of a game's players if they differ, and aliases make them one player.
pub(crate) fn aliased_opponents(game: &Game) -> Option<[String; 2]> {
    let [black, white] = game.written_names();
    let [one, other] = game.players();
    let is_joined = game.known_as != [None, None] && one == other && fold(black?) != fold(white?);
    is_joined.then_some([black?, white?]).map(|names| names.map(String::from))
}
