use std::sync::Arc;

use moveweave_database::AnalysisError;
use moveweave_openings::{Gathering, LeftOut, LineKind, Partition, Study, StudyPlan};
use moveweave_report::results;
use moveweave_tree::Law;
use serde::Serialize;

use super::book::Book;
use super::player_errors::{Figures, named, player_errors};
use crate::command::{About, Command, Takes};
use crate::input::{Loaded, Reviewer};
use crate::options::require;
use crate::output::{Destinations, Draft, Invocation, Reading};
use crate::{Error, Input, Outcome, TreeOptions};

pub(super) const COMMAND: Command<TreeOptions, TreeSummary> = Command {
    about: About {
        name: "tree",
        help: "Measure the opening tree: widths, popularity, branching, most played lines",
        example: "my-games.pgn --player 'Ash*' --reference masters.pgn.zst -o tree",
        takes: Takes::Games,
    },
    run: tree,
};

/// Opening tree statistics, in the tables `depths`, `popularity`, `out_degree`, `branching`,
/// `uniqueness`, `fits` and `openings`.
///
/// ```
/// let games = moveweave::Input::chess_games(&[["e4", "c5"], ["e4", "e5"]])?;
/// assert_eq!(moveweave::tree(&games, &Default::default())?.summary.vertices, 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn tree(input: &Input, options: &TreeOptions) -> Result<Outcome<TreeSummary>, Error> {
    let plan = options.plan(input.seed)?;
    // A place where no file may go is refused before the work, not after it.
    if let Some(path) = &options.book {
        Destinations::of(input, options).file(path)?;
    }
    input.run(|| {
        if options.sequences {
            of_sequences(input, options, &plan)
        } else if needs_games(input, options)
            || options.errors.are_wanted()?
            || input.sole_database().is_some()
        {
            of_games(input, options, &plan)
        } else {
            input.with_partition(gathering(options), |lines, reading| {
                of_partition(input, options, lines, reading)
            })
        }
    })
}

/// Whether the options ask for more than the moves and results of whole games.
fn needs_games(input: &Input, options: &TreeOptions) -> bool {
    options.transpositions
        || options.lines().takes_corners
        || options.book.is_some()
        || options.own.player.is_some()
        || input.has_second(&options.own.reference)
}

pub(crate) fn gathering(options: &TreeOptions) -> Gathering {
    Gathering { plan: options.symmetry.of_games(), credits: false }
}

pub(super) fn require_lines(partition: &Partition<'_>) -> Result<(), AnalysisError> {
    if partition.lines() == 0 { Err(AnalysisError::NoLines(partition.left_out())) } else { Ok(()) }
}

pub(crate) fn of_partition(
    input: &Input,
    options: &TreeOptions,
    partition: &Partition<'_>,
    reading: &Reading,
) -> Result<Outcome<TreeSummary>, Error> {
    require_lines(partition)?;
    let study = partition.study(&options.plan(input.seed)?, &input.progress)?;
    let kind = LineKind { game: partition.kind, corner: None };
    let draft = draft(kind, partition.left_out(), &study.into());
    Ok(draft.finish(Invocation::new("tree", input, options), reading))
}

fn of_games(
    input: &Input,
    options: &TreeOptions,
    plan: &StudyPlan,
) -> Result<Outcome<TreeSummary>, Error> {
    let Loaded { games, mut reading } = input.load()?;
    let lines = options.lines().plan(games.kind())?;
    let tree = games.tree(lines);
    // A review follows handicap games too, so it has something to say without a tree.
    if options.own.player.is_none() || lines.corner.is_some() {
        tree.require_lines()?;
    }
    let book = options.book.as_deref().map(|path| Book::at(path, games.kind())).transpose()?;
    let reviewer = Reviewer::new(input, &options.own, &games)?;
    let reference = reviewer.reference_for_departures(&games)?;
    reading.add_second_input(reference.reading);
    let reviewed = reviewer.review(&games, reference.games.as_deref(), lines, options.depth)?;
    let study = tree.study(plan, &input.progress)?;

    let mut draft = draft(tree.lines().line_kind(), tree.lines().left_out, &study);
    let errors = player_errors(input, &options.errors, games.store(), figures(&study), |half| {
        Ok(figures(
            &*half.tree(lines).study(&StudyPlan { bootstrap: 0, ..*plan }, &input.progress)?,
        ))
    });
    draft.presentation.append(errors?.presentation());

    draft.presentation.append(reviewed.presentation);
    if let Some(book) = book {
        book.write(input, options, &reviewer.own_games(&games).tree(lines), &mut draft)?;
    }
    Ok(draft.finish(Invocation::new("tree", input, options), &reading))
}

fn figures(study: &Study) -> Figures {
    let exponent = |law: Option<Law>| law.map(|law| law.fit.exponent);
    let mut figures = named([
        ("pooled_exponent", exponent(study.laws.pooled_law())),
        ("out_degree_exponent", exponent(study.out_degree_law)),
    ]);
    let depths = study.laws.depths.iter();
    figures.extend(depths.clone().map(|at| (format!("exponent_{}", at.depth), exponent(at.law))));
    figures.extend(depths.map(|at| (format!("pooled_exponent_{}", at.depth), exponent(at.pooled))));
    figures
}

fn of_sequences(
    input: &Input,
    options: &TreeOptions,
    plan: &StudyPlan,
) -> Result<Outcome<TreeSummary>, Error> {
    require(
        !needs_games(input, options),
        "--transpositions, --corners, --book, --player and --reference need games, not --sequences",
    )?;

    let (sequences, reading) = input.read_sequences()?;
    let tree = sequences.tree();
    let study = Study::of_tree(&tree, &sequences.halves(plan.seed), plan, &input.progress)?;
    let openings = sequences.openings(&tree, study.depth(), options.top);

    let summary = TreeSummary::of(&study, LeftOut::default());
    let draft = Draft::new(summary, results::tree::present_sequences(&study, &openings));
    Ok(draft.finish(Invocation::new("tree", input, options), &reading))
}

pub(super) fn draft(kind: LineKind, left_out: LeftOut, study: &Arc<Study>) -> Draft<TreeSummary> {
    Draft::new(TreeSummary::of(study, left_out), results::tree::present(study, kind, left_out))
}

/// The main figures of an opening tree. In a tree of corner lines, each corner counts as a game.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TreeSummary {
    /// The games in the tree.
    pub games: u64,
    /// Games left out for having no moves.
    pub games_without_moves: u64,
    /// Games left out for having setup stones, or corners for having several.
    pub games_with_setup: u64,
    /// The vertices down to the depth limit.
    pub vertices: u64,
    /// The exponent of popularity over all depths; Zipf's law is 2.
    pub pooled_exponent: Option<f64>,
    /// The pooled exponent's standard error, from halves of the players if those are enough.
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

impl TreeSummary {
    fn of(study: &Study, left_out: LeftOut) -> Self {
        let pooled = study.laws.pooled_law().map(|law| law.fit);
        Self {
            games: study.games as u64,
            games_without_moves: left_out.without_moves,
            games_with_setup: left_out.with_setup,
            vertices: study.laws.pooled.total(),
            pooled_exponent: pooled.map(|fit| fit.exponent),
            pooled_exponent_error: study.laws.pooled_law().and_then(|law| law.error),
            pooled_x_min: pooled.map(|fit| fit.x_min),
            out_degree_exponent: study.out_degree_law.map(|law| law.fit.exponent),
            median_uniqueness: study.median_uniqueness(),
            never_unique: study.shape.never_alone,
        }
    }
}
