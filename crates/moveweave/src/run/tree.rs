use std::sync::Arc;

use moveweave_analysis::AnalysisError;
use moveweave_numerics::tree::TestedPowerLaw;
use moveweave_openings::{
    ExcludedLines, LineKind, PartitionedLines, ShardPlan, StatisticsPlan, TreeStatistics,
};
use moveweave_report::features;
use moveweave_report::features::reading::InputReport;
use moveweave_report::features::tree::TreeSummary;

use super::book::Book;
use super::player_errors::{Figures, named, player_errors};
use crate::command::{About, Command, Takes};
use crate::error::require;
use crate::output::{Destinations, Draft, Invocation};
use crate::run::review::Reviewer;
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
    input.run_with_second(|| {
        if options.sequences {
            of_sequences(input, options, &plan)
        } else if needs_games(input, options)
            || options.errors.are_wanted()?
            || input.has_database()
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

pub(crate) fn gathering(options: &TreeOptions) -> ShardPlan {
    ShardPlan { plan: options.symmetry.of_games(), credits: false }
}

pub(super) fn require_lines(partition: &PartitionedLines<'_>) -> Result<(), AnalysisError> {
    if partition.lines() == 0 { Err(AnalysisError::NoLines(partition.left_out())) } else { Ok(()) }
}

pub(crate) fn of_partition(
    input: &Input,
    options: &TreeOptions,
    partition: &PartitionedLines<'_>,
    reading: &InputReport,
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
    plan: &StatisticsPlan,
) -> Result<Outcome<TreeSummary>, Error> {
    let (games, mut reading) = input.load()?;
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
    let errors =
        player_errors(input, &options.errors, games.selection(), figures(&study), |half| {
            Ok(figures(
                &*half
                    .tree(lines)
                    .study(&StatisticsPlan { bootstrap: 0, ..*plan }, &input.progress)?,
            ))
        });
    draft.presentation.append(errors?.presentation());

    draft.presentation.append(reviewed.presentation);
    if let Some(book) = book {
        book.write(input, options, &reviewer.own_games(&games).tree(lines), &mut draft)?;
    }
    Ok(draft.finish(Invocation::new("tree", input, options), &reading))
}

fn figures(study: &TreeStatistics) -> Figures {
    let exponent = |law: Option<TestedPowerLaw>| law.map(|law| law.fit.exponent);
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
    plan: &StatisticsPlan,
) -> Result<Outcome<TreeSummary>, Error> {
    require(
        !needs_games(input, options),
        "`transpositions`, `corners`, `book`, `player` and `reference` need games, not `sequences`",
    )?;

    let (sequences, reading) = input.read_sequences()?;
    let tree = sequences.tree();
    let study =
        TreeStatistics::of_tree(&tree, &sequences.halves(plan.seed), plan, &input.progress)?;
    let openings = sequences.openings(&tree, study.depth(), options.top);

    let summary = TreeSummary::of(&study, ExcludedLines::default());
    let draft = Draft::new(summary, features::tree::present_sequences(&study, &openings));
    Ok(draft.finish(Invocation::new("tree", input, options), &reading))
}

pub(super) fn draft(
    kind: LineKind,
    left_out: ExcludedLines,
    study: &Arc<TreeStatistics>,
) -> Draft<TreeSummary> {
    Draft::new(TreeSummary::of(study, left_out), features::tree::present(study, kind, left_out))
}
