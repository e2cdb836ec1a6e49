//! Games that are read once, and the typed values that come from them.

mod hits;
mod network;
mod tree;

use std::fmt;
use std::sync::Arc;

use moveweave_analysis::Analyses;
use moveweave_formats::GameRecord;
use moveweave_formats::parse::game_from_moves;
use moveweave_openings::OpeningLinePlan;
use moveweave_report::features::reading::{self, ReadingReport};
use moveweave_report::words::{count, games_of, list, printable};
use moveweave_rules::GameKind;
use moveweave_store::scores::half_of_players;
use moveweave_store::{
    DedupAndSampling, DuplicateSearch, GameGrouping, GameGroupingValue, GameReader, GameSource,
    IndexUse, KeptDetail, ReadCounts, SampleSettings, Selection,
};

use crate::input::{ReadPurpose, parse_conditions, parse_query, require_suited_query};
use crate::memory_input::{MemoryInput, MemoryInputWithOrder};
use crate::open_database::{DatabaseOrigin, SelectionWithOrigin};
use crate::threads::on_threads;
use crate::{DefinitionOptions, Error, Game, Input, Progress, Symmetry};

pub use self::hits::{Continuation, Hit, Hits};
pub use self::network::{Complex, Eigenpair, GoogleMatrix, Network, Node, Rankings};
pub use self::tree::{OpeningTree, Vertex};

/// Games that were read into memory once, or mapped from a corpus's index, for any number of
/// queries and analyses.
///
/// Selecting, sampling and grouping copy no games, and a clone shares everything. A database holds
/// every kind of game and every repeat; an analysis takes the commonest kind and drops the repeats
/// within the selection, as the command does. The last few networks and trees are kept.
///
/// ```
/// # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).unwrap();
/// use moveweave::{Database, Input, TreeOptions};
///
/// let games = Database::open(&Input::new(["samples/stockfish.pgn.gz"]))?;
/// for (winner, part) in games.select(["opening=e4"])?.group_by("winner")? {
///     let tree = moveweave::tree(&part.input(), &TreeOptions::default().depth(4))?;
///     println!("{winner}: {} lines in {} games", tree.summary.vertices, part.len());
/// }
/// # Ok::<(), moveweave::Error>(())
/// ```
#[derive(Clone)]
pub struct Database(pub(crate) Arc<SelectionWithOrigin>);

/// The value that all games of a group from [`Database::group_by`] have in common.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GroupKey {
    /// A year, a rating, a size, a handicap or a length.
    Number(u32),
    /// Any other value, written as in a condition.
    Text(String),
}

impl Database {
    /// Reads the games that meet the input's conditions, or a sample of them if it asks for one.
    ///
    /// The input's `aliases`, `keep_repeats`, `seed` and `threads` stay with the database. An input
    /// without games is an error, but conditions that no game meets are not.
    pub fn open(input: &Input) -> Result<Self, Error> {
        let sample = input.checked_sample()?;
        let selection = input.run(|| read(input, sample))?;
        if selection.store().reading().games == 0 {
            return Err(input.no_usable_games(selection.store().reading()));
        }

        let Input { paths, mut conditions, charset, moves_column, .. } = input.as_file_input();
        conditions.extend(sample.map(sample_remark));
        let origin = DatabaseOrigin {
            inputs: paths,
            real_paths: input.real_paths(),
            partly_read: input.partly_read_paths()?,
            charset,
            moves_column,
            sequences: input.sequences.clone(),
            aliases: input.alias_file()?,
            keep_repeats: input.keep_repeats,
            seed: input.seed,
            threads: input.threads,
            advice: input.advice_to_import(selection.store().reading()),
        };
        Ok(Self(SelectionWithOrigin::new(selection, origin.into(), conditions)))
    }

    /// Makes a database from lists of moves: of Go on a board of `size`, or else of chess. The
    /// games have no headers to tell them apart, so equal ones do not count as repeats.
    pub(crate) fn of_moves<M: AsRef<str>>(
        size: Option<u8>,
        games: &[impl AsRef<[M]>],
    ) -> Result<Self, Error> {
        let kind = size.map_or(Some(GameKind::Chess), |_| GameKind::from_parts("go", size));
        let kind = kind.ok_or_else(|| Error::usage("the board size must be from 1 to 25"))?;
        let mut records = Vec::new();
        for (index, moves) in (0..).zip(games) {
            let game = game_from_moves(kind, moves.as_ref()).map_err(|refusal| {
                Error::input(format!(
                    "game {index}, move {}: {}: {}",
                    refusal.move_number.unwrap_or(1),
                    refusal.reason,
                    refusal.detail
                ))
            })?;
            records.push(GameRecord { file: "<moves>".into(), game_index: index, game });
        }
        let origin = DatabaseOrigin { keep_repeats: true, ..DatabaseOrigin::default() };
        let selection = Selection::from_records(kind, records);
        Ok(Self(SelectionWithOrigin::new(selection, origin.into(), Vec::new())))
    }

    /// Returns these games as the input of any command, such as [`rank`](crate::rank()).
    pub fn input(&self) -> Input {
        let input =
            Input { seed: self.0.origin.seed, threads: self.0.origin.threads, ..Input::default() };
        input.with_memory_inputs(vec![MemoryInputWithOrder {
            paths_before: 0,
            held: MemoryInput::from(self),
        }])
    }

    /// Returns warnings about skipped games, damaged files, and values that the conditions could
    /// not find or judge.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = reading::warnings_on_files(self.0.selection.store().reading());
        warnings.extend(reading::warnings_on_conditions(&self.0.selection.remarks()));
        warnings.extend(self.0.origin.advice.clone());
        warnings.iter().map(|text| printable(text)).collect()
    }

    /// Returns the number of games, repeats included.
    pub fn len(&self) -> usize {
        self.0.selection.len()
    }

    /// Returns whether the database has no games.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Returns the game at `index`, counted from 0 in input order.
    pub fn get(&self, index: usize) -> Option<Game> {
        self.0.selection.id_at(index).map(|id| Game::new(self.0.selection.store(), id))
    }

    /// Returns the games in input order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Game> + DoubleEndedIterator {
        self.0.selection.ids().iter().map(|&id| Game::new(self.0.selection.store(), id))
    }

    /// Returns the games that meet every condition, each written as for `--where`.
    ///
    /// A condition that cannot hold in these games, such as `corner=` in chess, is an error.
    pub fn select(
        &self,
        conditions: impl IntoIterator<Item = impl Into<String>>,
    ) -> Result<Self, Error> {
        let texts: Vec<String> = conditions.into_iter().map(Into::into).collect();
        let conditions = parse_conditions("where", &texts, &self.0.origin.aliases())?;
        let selection = self.run(|| Ok(self.0.selection.filter(&conditions)?))?;
        Ok(self.subset(selection, texts))
    }

    /// Returns a random sample of at most `size` games of any kind, drawn after dropping repeats.
    ///
    /// If all games are of one kind, the sample is the one that `--sample` draws for an analysis.
    #[must_use]
    pub fn sample(&self, size: u64, seed: u64) -> Self {
        let sample = SampleSettings { size, seed };
        let selection = self.0.selection.sample(sample, self.0.origin.keep_repeats);
        self.subset(selection, [sample_remark(sample)])
    }

    /// Returns the games of a random half of the players, after dropping repeats.
    ///
    /// Each game belongs to whichever of its players has more games. The standard deviation of a
    /// statistic over the halves of several seeds is its standard error over players.
    #[must_use]
    pub fn half_of_players(&self, seed: u64) -> Self {
        let selection = half_of_players(&self.0.selection, seed, self.0.origin.keep_repeats);
        self.subset(selection, [format!("<half of the players with seed {seed}>")])
    }

    /// Groups the games by `year`, `month`, `player`, or any key of `--where` with a single value.
    ///
    /// The groups are sorted by key. A game without a value is in no group, and by `player` a game
    /// is in the groups of both players. Names that differ only in case or accents are one name.
    pub fn group_by(&self, key: &str) -> Result<Vec<(GroupKey, Self)>, Error> {
        let grouping: GameGrouping = key.parse().map_err(Error::usage)?;
        let groups = self.0.selection.groups(&grouping).into_iter().map(|(value, selection)| {
            let chosen_by = grouping.condition(&value);
            let chosen_by = chosen_by.unwrap_or_else(|| format!("<exactly the {key} {value}>"));
            let group = self.subset(selection, [chosen_by]);
            match value {
                GameGroupingValue::Number(number) => (GroupKey::Number(number), group),
                other => (GroupKey::Text(other.to_string()), group),
            }
        });
        Ok(groups.collect())
    }

    /// Searches the games for the conditions, each written as for `search --for`.
    ///
    /// The first search of games from files indexes them, and later ones are faster.
    pub fn search(
        &self,
        conditions: impl IntoIterator<Item = impl Into<String>>,
        progress: &Progress,
    ) -> Result<Hits, Error> {
        let texts: Vec<String> = conditions.into_iter().map(Into::into).collect();
        let query = parse_query(&texts, &self.0.origin.aliases())?;
        self.run(|| {
            let (games, counts) = self.analyses()?;
            require_suited_query(&query, games.kind(), &ReadingReport::of_analysis(&counts))?;
            Ok(Hits(games.search(&query, games.selection(), progress)?))
        })
    }

    /// Returns the network of these games' moves.
    pub fn network(
        &self,
        options: &DefinitionOptions,
        progress: &Progress,
    ) -> Result<Network, Error> {
        let games = self.games()?;
        let definition =
            options.resolve(games.kind(), self.0.origin.seed, &self.0.origin.aliases())?;
        self.run(|| Ok(Network::new(games.network(&definition, progress)?, self.0.origin.threads)))
    }

    /// Returns the opening tree of the games that have moves and were not set up. In Chess960 its
    /// first level is the start position.
    pub fn tree(&self, symmetry: Symmetry) -> Result<OpeningTree, Error> {
        self.sorted_tree(&*self.games()?, symmetry.of_games())
    }

    /// Returns the joseki tree, in which each corner of each Go game is a line. A corner has a side
    /// of `corner_size`, by default 8 on 19x19. Black is the side that played there first.
    pub fn corner_tree(
        &self,
        symmetry: Symmetry,
        corner_size: Option<u8>,
    ) -> Result<OpeningTree, Error> {
        let games = self.games()?;
        self.sorted_tree(&games, symmetry.of_corners(games.kind(), corner_size)?)
    }

    fn sorted_tree(&self, games: &Analyses, plan: OpeningLinePlan) -> Result<OpeningTree, Error> {
        let tree = games.tree(plan);
        tree.require_lines()?;
        self.run(|| Ok(OpeningTree::new(&tree)))
    }

    /// Returns the games at `indices`, which must be increasing and below [`Self::len`].
    pub(crate) fn pick(&self, indices: &[usize]) -> Self {
        let all = &self.0.selection;
        let selection = all.subset(indices.iter().map(|&index| all.ids()[index]).collect());
        self.subset(selection, [format!("<a slice of {}>", count(indices.len(), "game"))])
    }

    fn subset(&self, selection: Selection, chosen_by: impl IntoIterator<Item = String>) -> Self {
        let conditions = self.0.conditions.iter().cloned().chain(chosen_by).collect();
        Self(SelectionWithOrigin::new(selection, self.0.origin.clone(), conditions))
    }

    /// Returns the analyses of the commonest kind of game, without repeats unless those are kept.
    fn analyses(&self) -> Result<(Arc<Analyses>, ReadCounts), Error> {
        let keep_repeats = self.0.origin.keep_repeats;
        let (games, counts) =
            self.0.analyses(DedupAndSampling { keep_repeats, sample: None, one_kind: true });
        self.input().require_games(&counts)?;
        Ok((games, counts))
    }

    fn games(&self) -> Result<Arc<Analyses>, Error> {
        self.run(|| Ok(self.analyses()?.0))
    }

    fn run<T: Send>(&self, work: impl FnOnce() -> Result<T, Error> + Send) -> Result<T, Error> {
        on_threads(self.0.origin.threads, work)
    }
}

/// Returns the games that meet the input's conditions. Duplicates stay in unless a sample is drawn,
/// since each later selection finds the duplicates among its own games.
fn read(input: &Input, sample: Option<SampleSettings>) -> Result<Selection, Error> {
    let settings =
        GameReader { index: IndexUse::Always, ..input.reader_settings(ReadPurpose::Listing)? };
    Ok(match (GameSource::new(input.game_items()?, settings, KeptDetail::Notes)?, sample) {
        (GameSource::Files(mut reader), _) => {
            reader.choice.keep_repeats = sample.is_none() || input.keep_repeats;
            if reader.choice.keep_repeats {
                reader.copies = DuplicateSearch::Later;
            }
            GameSource::Files(reader).load(KeptDetail::Notes)?.0
        }
        (GameSource::Memory { matching, .. }, Some(sample)) => {
            matching.sample(sample, input.keep_repeats)
        }
        (GameSource::Memory { matching, .. }, None) => matching,
    })
}

/// Describes a sample. The text is no valid condition, so that a command line that quotes it fails
/// instead of selecting other games.
fn sample_remark(SampleSettings { size, seed }: SampleSettings) -> String {
    format!("<a sample of {size} with seed {seed}>")
}

impl Input {
    /// Makes an input of chess games, each a list of moves in SAN or UCI.
    ///
    /// ```
    /// let games = moveweave::Input::chess_games(&[vec!["e4", "c5"], vec!["e2e4", "e7e5"]])?;
    /// assert_eq!(moveweave::info(&games, &Default::default())?.input.moves, 4);
    /// # Ok::<(), moveweave::Error>(())
    /// ```
    pub fn chess_games<M: AsRef<str>>(games: &[impl AsRef<[M]>]) -> Result<Self, Error> {
        Ok(Database::of_moves(None, games)?.input())
    }

    /// Makes an input of Go games on an empty board, each a list of moves such as `Q16` or `pass`.
    pub fn go_games<M: AsRef<str>>(size: u8, games: &[impl AsRef<[M]>]) -> Result<Self, Error> {
        Ok(Database::of_moves(Some(size), games)?.input())
    }

    /// Adds a database to the second input of a command that has one: the `vs` of `compare`, the
    /// `test` of `priors`, or a `reference`. Any other command refuses such an input.
    #[must_use]
    pub fn beside(mut self, database: &Database) -> Self {
        let held = MemoryInput::from(database);
        self.second_in_memory.push(MemoryInputWithOrder { paths_before: usize::MAX, held });
        self
    }
}

impl From<&Database> for MemoryInput {
    fn from(database: &Database) -> Self {
        Self::Games(database.0.clone())
    }
}

/// Writes a one-line description, such as `1,500 games of chess`.
impl fmt::Display for Database {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kinds = self.0.selection.games_by_kind();
        let parts = Vec::from_iter(kinds.iter().map(|(&kind, &games)| games_of(games, kind)));
        if parts.is_empty() { f.write_str("no games") } else { f.write_str(&list(&parts)) }
    }
}

impl fmt::Debug for Database {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Database")
            .field("inputs", &self.0.origin.inputs)
            .field("conditions", &self.0.conditions)
            .field("games", &self.len())
            .finish_non_exhaustive()
    }
}

impl fmt::Display for GroupKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}
