mod book;
pub(super) mod player;

use std::path::PathBuf;
use std::sync::Arc;

use moveweave_openings::{LeftOut, Lines, Study, StudyPlan};
use moveweave_report::results::tree as view;
pub(super) use moveweave_report::results::tree::left_out;
use moveweave_rules::{GameStore, Kind, named_enum};
pub use player::PlayerOptions;
use serde::Serialize;

use super::sequences;
use crate::options::require;
use crate::output::{Destinations, Draft, Reading, options_json};
use crate::{Error, Input, Outcome};

named_enum! {
    /// Whether Go games that mirror each other are one line.
    #[non_exhaustive]
    pub enum Symmetry {
        /// They are.
        Fold = "fold",
        /// Each stays as it was played.
        Keep = "keep",
    }
}

pub(super) const DEPTH: usize = 40;

options! {
    /// The options of [`tree`].
    pub struct TreeOptions with own: PlayerOptions {
        /// Follow the games for this many plies
        #[flag(value_name = "PLIES")]
        depth: usize = DEPTH,
        /// Whether Go games that mirror each other are one line
        #[flag(value_parser = choices!(Symmetry))]
        symmetry: Symmetry = Symmetry::Fold,
        /// Count positions in place of sequences, for the widths, popularity and openings
        transpositions: bool,
        /// List this many lines at each depth
        #[flag(value_name = "N")]
        top: usize = 20,
        /// Test each power law with this many bootstrap samples
        #[flag(value_name = "N")]
        bootstrap: u32 = 0,
        /// Write the tree to this file as one PGN or SGF game with variations
        #[flag(value_name = "FILE")]
        book: Option<PathBuf>,
        /// Leave lines with fewer games out of the book
        #[flag(value_name = "N")]
        min_games: usize = 2,
        /// Read plain token sequences, one a line, in place of games
        sequences: bool,
    }
}

/// The main figures of an opening tree.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TreeSummary {
    /// The games in the tree.
    pub games: u64,
    /// Games left out for having no moves.
    pub games_without_moves: u64,
    /// Games left out for having setup stones.
    pub games_with_setup: u64,
    /// The vertices down to the depth limit.
    pub vertices: u64,
    /// The exponent of popularity over all depths; Zipf's law is 2.
    pub pooled_exponent: Option<f64>,
    /// Its standard error, from half-samples of the games.
    pub pooled_exponent_error: Option<f64>,
    /// The least popularity that it was fitted to.
    pub pooled_x_min: Option<u64>,
    /// The exponent of the number of children.
    pub out_degree_exponent: Option<f64>,
    /// The median depth at which a game is first alone.
    pub median_uniqueness: Option<u64>,
    /// The games that never are.
    pub never_unique: u64,
}

/// Opening tree statistics, in the tables `depths`, `popularity`, `out_degree`, `branching`,
/// `uniqueness`, `fits` and `openings`.
///
/// ```
/// let games = moveweave::Input::chess_games(&[["e4", "c5"], ["e4", "e5"]])?;
/// assert_eq!(moveweave::tree(&games, &Default::default())?.summary.vertices, 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn tree(input: &Input, options: &TreeOptions) -> Result<Outcome<TreeSummary>, Error> {
    require(options.depth > 0, "--depth must be at least 1")?;
    // A file that will be refused is refused before the work, not after it.
    if let Some(path) = &options.book {
        Destinations::of(input, options).file(path, book::FILE)?;
    }
    input.run(|| {
        if options.sequences {
            return of_sequences(input, options);
        }
        let loaded = input.load()?;
        let lines = lines_of(loaded.store, options.symmetry)?;
        let tree = lines.tree();
        let own = player::Own::study(input, &options.own, &lines, &tree, options.depth)?;
        let study = Study::of_games(&lines, &tree, &options.plan(input.seed), &input.progress)?;
        let mut draft = draft(lines.kind(), lines.left_out, study);
        own.add_to(&mut draft, &lines);
        if let Some(path) = &options.book {
            book::write(path, input, options, &lines, &tree, &mut draft)?;
        }
        Ok(draft.finish(
            "tree",
            options_json(input, options),
            &Reading::of_analysis(&loaded.tally).with_side_input(own.reading),
        ))
    })
}

impl TreeOptions {
    pub(crate) fn plan(&self, seed: u64) -> StudyPlan {
        StudyPlan {
            depth: self.depth,
            top: self.top,
            transpositions: self.transpositions,
            bootstrap: self.bootstrap,
            seed,
        }
    }
}

pub(crate) fn lines_of(store: Arc<GameStore>, symmetry: Symmetry) -> Result<Arc<Lines>, Error> {
    let lines = Lines::new(store, symmetry == Symmetry::Fold);
    match lines.games.len() {
        0 => Err(no_lines(lines.left_out)),
        _ => Ok(Arc::new(lines)),
    }
}

pub(crate) fn no_lines(games: LeftOut) -> Error {
    Error::input(format!("no game is left for an opening tree. {}", left_out(games)))
}

fn of_sequences(input: &Input, options: &TreeOptions) -> Result<Outcome<TreeSummary>, Error> {
    let needs_games = options.transpositions
        || options.book.is_some()
        || options.own.player.is_some()
        || !options.own.reference.is_empty();
    require(
        !needs_games,
        "--transpositions, --book, --player and --reference need games, not --sequences",
    )?;
    let (sequences, reading) = sequences::read(input)?;
    let tree = sequences.tree();
    let study = Study::of_tree(&tree, &options.plan(input.seed), &input.progress)?;
    let openings = sequences.openings(&tree, study.depth(), options.top);
    let mut draft = Draft::new(summary(&study, LeftOut::default()));
    draft.present(view::present_sequences(&study, &openings));
    Ok(draft.finish("tree", options_json(input, options), &reading))
}

pub(crate) fn draft(kind: Kind, unused: LeftOut, study: Study) -> Draft<TreeSummary> {
    let mut draft = Draft::new(summary(&study, unused));
    draft.present(view::present(&Arc::new(study), kind, unused));
    draft
}

fn summary(study: &Study, unused: LeftOut) -> TreeSummary {
    let pooled = study.laws.pooled_law().map(|law| law.fit);
    TreeSummary {
        games: study.games as u64,
        games_without_moves: unused.without_moves,
        games_with_setup: unused.with_setup,
        vertices: study.laws.pooled.total(),
        pooled_exponent: pooled.map(|fit| fit.exponent),
        pooled_exponent_error: pooled.map(|fit| fit.error),
        pooled_x_min: pooled.map(|fit| fit.x_min),
        out_degree_exponent: study.out_degree_law.map(|law| law.fit.exponent),
        median_uniqueness: study.median_uniqueness(),
        never_unique: study.shape.never_alone,
    }
}
