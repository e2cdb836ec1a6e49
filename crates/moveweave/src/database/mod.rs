//! Games that are read once, and the typed values that come from them.

mod game;
mod hits;
mod network;
mod tree;

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use moveweave_database::{Games, Selection};
use moveweave_openings::LinePlan;
use moveweave_records::{Choice, Condition, GroupValue, Grouping, Reader, Sample, game_from_moves};
use moveweave_report::results::reading;
use moveweave_report::words::{count, list, printable};
use moveweave_rules::{KeepTags, Kind, Overview, Shelver};

pub use self::game::{Game, Move, Position};
pub use self::hits::{Continuation, Hit, Hits, YearShare};
pub use self::network::{Complex, Eigenpair, GoogleMatrix, Link, Network, Node, Rankings};
pub use self::tree::{OpeningTree, Vertex};
use crate::input::{AliasFile, Held, Placed, Purpose, on_threads};
use crate::{DefinitionOptions, Error, Input, Progress, Symmetry};

/// Games that were read once, to be asked any number of questions.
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
pub struct Database {
    selection: Arc<Selection>,
    origin: Arc<Origin>,
    /// All that chose these games: conditions, and remarks where none would do.
    conditions: Vec<String>,
}

/// How a database was opened.
#[derive(Default)]
pub(crate) struct Origin {
    pub inputs: Vec<PathBuf>,
    /// As the file system knows them, so that no output lands on one.
    pub real_paths: Vec<PathBuf>,
    /// The real paths of the input, if the reading left out games, which novelties need.
    pub partly_read: Vec<PathBuf>,
    pub charset: Option<String>,
    pub moves_column: Option<String>,
    pub aliases: Option<AliasFile>,
    pub keep_repeats: bool,
    seed: u64,
    threads: Option<usize>,
}

/// What the games of a group have in common.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GroupKey {
    /// A year, a rating, a size, a handicap or a length.
    Number(u32),
    /// Anything else, as a condition writes it.
    Text(String),
}

impl Database {
    /// Reads the games that meet the input's conditions, or a sample of them if it asks for one.
    ///
    /// Its `aliases`, `keep_repeats`, `seed` and `threads` stay with the database. It fails for an
    /// input without games, but not where none meets the conditions.
    pub fn open(input: &Input) -> Result<Self, Error> {
        let listing = input.reader(Purpose::Listing)?;
        let sample = listing.choice.sample;
        let keep_repeats = sample.is_none() || input.keep_repeats;
        let reader = Reader { choice: Choice { keep_repeats, ..listing.choice }, ..listing };
        let selection = input.run(|| Ok(Selection::read(&reader)?))?;
        if selection.tally_of_reading().games == 0 {
            return Err(input.nothing_usable(selection.tally_of_reading()));
        }

        let Input { paths, mut conditions, charset, moves_column, .. } = input.spelt_out();
        conditions.extend(sample.map(sample_remark));
        let origin = Origin {
            inputs: paths,
            real_paths: input.real_paths(),
            partly_read: input.partly_read_paths()?,
            charset,
            moves_column,
            aliases: input.alias_file()?,
            keep_repeats: input.keep_repeats,
            seed: input.seed,
            threads: input.threads,
        };
        Ok(Self { selection: Arc::new(selection), origin: Arc::new(origin), conditions })
    }

    /// Such games have no headers to tell them apart, so equal ones are not taken for repeats.
    pub(crate) fn of_moves<M: AsRef<str>>(
        kind: Kind,
        games: &[impl AsRef<[M]>],
    ) -> Result<Self, Error> {
        let mut shelver = Shelver::new(KeepTags::No);
        for (index, moves) in (0..).zip(games) {
            let game = game_from_moves(kind, moves.as_ref()).map_err(|refusal| {
                Error::input(format!(
                    "game {index}, move {}: {}: {}",
                    refusal.move_number.unwrap_or(1),
                    refusal.reason,
                    refusal.detail
                ))
            })?;
            shelver.push("<moves>", index, &game);
        }
        let selection = on_threads(Some(1), || Ok(Selection::of_shelf(shelver.finish())))?;
        let origin = Origin { keep_repeats: true, ..Origin::default() };
        Ok(Self {
            selection: Arc::new(selection),
            origin: Arc::new(origin),
            conditions: Vec::new(),
        })
    }

    /// These games as the input of any command, such as [`rank`](crate::rank()).
    pub fn input(&self) -> Input {
        let input =
            Input { seed: self.origin.seed, threads: self.origin.threads, ..Input::default() };
        input.holding(vec![Placed { paths_before: 0, held: Held::Games(self.clone()) }])
    }

    /// What the user should know: skipped games, damaged files, and what the conditions
    /// could not find or judge.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = reading::warnings_on_files(self.selection.tally_of_reading());
        warnings.extend(reading::warnings_on_conditions(&self.selection.remarks()));
        warnings.iter().map(|text| printable(text)).collect()
    }

    /// The number of games, repeats included.
    pub fn len(&self) -> usize {
        self.selection.rows().len()
    }

    /// Whether there is no game.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The game at this place, counted from 0 in input order.
    pub fn get(&self, index: usize) -> Option<Game> {
        self.selection.rows().get(index).map(|&row| Game::new(self.selection.shelf(), row))
    }

    /// The games in input order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Game> + DoubleEndedIterator {
        self.selection.rows().iter().map(|&row| Game::new(self.selection.shelf(), row))
    }

    /// The games that meet every condition, each written as for `--where`.
    ///
    /// A condition that cannot hold in these games, such as `corner=` in chess, is an error.
    pub fn select(
        &self,
        conditions: impl IntoIterator<Item = impl Into<String>>,
    ) -> Result<Self, Error> {
        let texts: Vec<String> = conditions.into_iter().map(Into::into).collect();
        let conditions = self.input().parse_conditions("--where", &texts)?;
        let selection = self.run(|| self.selection_meeting(&conditions))?;
        Ok(self.part(selection, texts))
    }

    /// A random sample of `size` games at most, drawn from every kind after dropping repeats.
    ///
    /// For an analysis of games of one kind, it is the sample that `--sample` draws.
    #[must_use]
    pub fn sample(&self, size: u64, seed: u64) -> Self {
        let sample = Sample { size, seed };
        let selection = self.selection.sample(sample, self.origin.keep_repeats);
        self.part(Arc::new(selection), [sample_remark(sample)])
    }

    /// The games of a random half of the players, after dropping repeats.
    ///
    /// Each game belongs to its busier player. The standard deviation of a figure over the halves
    /// of several seeds is its error over players.
    #[must_use]
    pub fn half_of_players(&self, seed: u64) -> Self {
        let selection = self.selection.half_of_players(seed, self.origin.keep_repeats);
        self.part(Arc::new(selection), [format!("<half of the players with seed {seed}>")])
    }

    /// The games by `year`, `month`, `player`, or any key of `--where` that has one value a game.
    ///
    /// The groups rise by their key. A game without a value is in none, and one is in the groups
    /// of both its players. Names that differ only in case or accents are one.
    pub fn group_by(&self, key: &str) -> Result<Vec<(GroupKey, Self)>, Error> {
        let grouping: Grouping = key.parse().map_err(Error::usage)?;
        let groups = self.selection.groups(&grouping).into_iter().map(|(value, selection)| {
            let chosen_by = grouping.condition(&value);
            let chosen_by = chosen_by.unwrap_or_else(|| format!("<exactly the {key} {value}>"));
            let group = self.part(Arc::new(selection), [chosen_by]);
            match value {
                GroupValue::Number(number) => (GroupKey::Number(number), group),
                other => (GroupKey::Text(other.to_string()), group),
            }
        });
        Ok(groups.collect())
    }

    /// Finds what the conditions describe, each written as for `search --for`.
    ///
    /// The first search indexes the games, and later ones are faster.
    pub fn search(
        &self,
        conditions: impl IntoIterator<Item = impl Into<String>>,
        progress: &Progress,
    ) -> Result<Hits, Error> {
        let texts: Vec<String> = conditions.into_iter().map(Into::into).collect();
        let input = Input { progress: progress.clone(), ..self.input() };
        crate::run::search::find(&input, &texts).map(|(hits, _)| Hits(hits))
    }

    /// The network of these games' moves.
    pub fn network(
        &self,
        options: &DefinitionOptions,
        progress: &Progress,
    ) -> Result<Network, Error> {
        let games = self.games()?;
        let definition = self.input().definition(options, games.kind())?;
        self.run(|| Ok(Network::new(games.network(&definition, progress)?, self.origin.threads)))
    }

    /// The opening tree of those games that have moves and no setup stones.
    pub fn tree(&self, symmetry: Symmetry) -> Result<OpeningTree, Error> {
        self.sorted_tree(&*self.games()?, symmetry.of_games())
    }

    /// The tree of joseki, in which each corner of each Go game is a line. A corner's side is
    /// `corner_size`, or else 8 on 19x19. Black is the side that played there first.
    pub fn corner_tree(
        &self,
        symmetry: Symmetry,
        corner_size: Option<u8>,
    ) -> Result<OpeningTree, Error> {
        let games = self.games()?;
        self.sorted_tree(&games, symmetry.of_corners(games.kind(), corner_size)?)
    }

    fn sorted_tree(&self, games: &Games, plan: LinePlan) -> Result<OpeningTree, Error> {
        let tree = games.tree(plan);
        tree.require_lines()?;
        self.run(|| Ok(OpeningTree::new(&tree)))
    }

    /// The games at these places, which rise and are below [`Self::len`].
    pub(crate) fn pick(&self, places: &[usize]) -> Self {
        let selection = self.selection.pick(places.iter().copied());
        self.part(Arc::new(selection), [format!("<a slice of {}>", count(places.len(), "game"))])
    }

    pub(crate) fn origin(&self) -> &Origin {
        &self.origin
    }

    pub(crate) fn conditions(&self) -> &[String] {
        &self.conditions
    }

    pub(crate) fn selection(&self) -> &Selection {
        &self.selection
    }

    /// Returns all games that were read with these, if any other is of this kind.
    pub(crate) fn whole_reading(&self, kind: Kind) -> Option<Self> {
        let selection = Arc::new(self.selection.whole_reading(kind)?);
        Some(Self { selection, ..self.clone() })
    }

    /// Without conditions it is the same selection, with all that it has derived.
    pub(crate) fn selection_meeting(
        &self,
        conditions: &[Condition],
    ) -> Result<Arc<Selection>, Error> {
        Ok(match conditions {
            [] => self.selection.clone(),
            _ => Arc::new(self.selection.filter(conditions)?),
        })
    }

    fn part(&self, selection: Arc<Selection>, chosen_by: impl IntoIterator<Item = String>) -> Self {
        let conditions = self.conditions.iter().cloned().chain(chosen_by).collect();
        Self { selection, origin: self.origin.clone(), conditions }
    }

    fn games(&self) -> Result<Arc<Games>, Error> {
        let input = self.input();
        input.run(|| Ok(input.load()?.games))
    }

    fn run<T: Send>(&self, work: impl FnOnce() -> Result<T, Error> + Send) -> Result<T, Error> {
        on_threads(self.origin.threads, work)
    }
}

/// It is no condition, so a command line that quotes it fails, and does not give other games.
fn sample_remark(Sample { size, seed }: Sample) -> String {
    format!("<a sample of {size} with seed {seed}>")
}

/// One line, such as `1,500 games of chess`.
impl fmt::Display for Database {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shelf = self.selection.shelf();
        let kinds = Overview::of(self.selection.rows().iter().map(|&row| shelf.game(row))).kinds;
        let parts: Vec<_> = kinds
            .iter()
            .map(|(kind, &games)| format!("{} of {kind}", count(games, "game")))
            .collect();
        if parts.is_empty() { f.write_str("no games") } else { f.write_str(&list(&parts)) }
    }
}

impl fmt::Debug for Database {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Database")
            .field("inputs", &self.origin.inputs)
            .field("conditions", &self.conditions)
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
