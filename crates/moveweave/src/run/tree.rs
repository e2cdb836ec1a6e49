use moveweave_analysis::{Analyses, AnalysisError};
use moveweave_numerics::tree::TestedPowerLaw;
use moveweave_openings::{
    Lines, OpeningLineKind, OpeningLinePlan, OpeningShardOptions, ShardedOpeningLines,
    TreeStatistics, TreeStatisticsOptions,
};
use moveweave_report::features;
use moveweave_report::features::reading::ReadingReport;
use moveweave_report::features::tree::{present, present_sequences};

use super::book::OpeningBookFile;
use super::player_errors::{NamedStatistics, named_statistics, player_errors};
use crate::error::require;
use crate::output::{DraftOutcome, OverwriteGuard, RecordedCommand};
use crate::run::opening_reviewer::OpeningReviewer;
use crate::{Error, Input, Outcome, TreeOptions, TreeSummary};

/// Measures the opening tree, in the tables `depths`, `popularity`, `out_degree`, `branching`,
/// `uniqueness`, `fits` and `openings`.
///
/// ```
/// let games = moveweave::Input::chess_games(&[["e4", "c5"], ["e4", "e5"]])?;
/// assert_eq!(moveweave::tree(&games, &Default::default())?.summary.vertices, 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn tree(input: &Input, options: &TreeOptions) -> Result<Outcome<TreeSummary>, Error> {
    let input = &input.as_sequences_if(options.sequences, &options.columns)?;
    let plan = options.plan(input.seed)?;
    // An output path that would be refused is refused before the work, not after it.
    if let Some(path) = &options.book {
        OverwriteGuard::of(input, options).file(path)?;
    }
    input.run_with_second(|| {
        if options.sequences {
            run_on_sequences(input, options, &plan)
        } else if needs_games(input, options)
            || options.errors.are_wanted()?
            || input.has_database()
        {
            run_on_games(input, options, &plan)
        } else {
            input.with_sharded_lines(shard_options(options), |lines, reading| {
                run_on_shards(input, options, lines, reading)
            })
        }
    })
}

/// Returns whether the options ask for more than the moves and results of whole games.
fn needs_games(input: &Input, options: &TreeOptions) -> bool {
    options.transpositions
        || options.lines().takes_corners
        || options.book.is_some()
        || options.own.player.is_some()
        || input.has_second(&options.own.reference)
}

pub(crate) fn shard_options(options: &TreeOptions) -> OpeningShardOptions {
    OpeningShardOptions { plan: options.symmetry.of_games(), citations: false }
}

pub(super) fn require_lines(shards: &ShardedOpeningLines<'_>) -> Result<(), AnalysisError> {
    if shards.lines() == 0 { Err(AnalysisError::NoLines(shards.left_out())) } else { Ok(()) }
}

pub(crate) fn run_on_shards(
    input: &Input,
    options: &TreeOptions,
    shards: &ShardedOpeningLines<'_>,
    reading: &ReadingReport,
) -> Result<Outcome<TreeSummary>, Error> {
    require_lines(shards)?;
    let stats = shards.study(&options.plan(input.seed)?, &input.progress)?;
    let kind = OpeningLineKind { game: shards.kind, corner: None };
    let draft = DraftOutcome::from(present(&stats.into(), kind, shards.left_out()));
    Ok(draft.finish(RecordedCommand::new("tree", input, options), reading))
}

fn run_on_games(
    input: &Input,
    options: &TreeOptions,
    plan: &TreeStatisticsOptions,
) -> Result<Outcome<TreeSummary>, Error> {
    let (games, mut reading) = input.load()?;
    let lines = options.lines().plan(games.kind())?;
    let tree = games.tree(lines);
    // A player's review covers handicap games too, so it has results even if the tree is empty.
    if options.own.player.is_none() || lines.corner.is_some() {
        tree.require_lines()?;
    }
    let book =
        options.book.as_deref().map(|path| OpeningBookFile::at(path, games.kind())).transpose()?;
    let reviewer = OpeningReviewer::new(input, &options.own, &games)?;
    let reference = reviewer.reference_for_departures(&games, &mut reading)?;
    let review = reviewer.review(&games, reference.as_deref(), lines, options.depth)?;
    let stats = tree.study(plan, &input.progress)?;

    let mut draft =
        DraftOutcome::from(present(&stats, tree.lines().line_kind(), tree.lines().left_out));
    let half_plan = TreeStatisticsOptions { bootstrap: 0, ..*plan };
    let of_half =
        |half: &Analyses| Ok(statistics(&*half.tree(lines).study(&half_plan, &input.progress)?));
    let errors =
        player_errors(input, &options.errors, games.selection(), statistics(&stats), of_half);
    draft.presentation.append(errors?.presentation());

    draft.presentation.append(features::player::present(options.own.player.as_deref(), &review));
    if let Some(book) = book {
        book.write(input, options, &reviewer.own_games(&games).tree(lines), &mut draft)?;
    }
    Ok(draft.finish(RecordedCommand::new("tree", input, options), &reading))
}

fn statistics(stats: &TreeStatistics) -> NamedStatistics {
    let exponent = |law: Option<TestedPowerLaw>| law.map(|law| law.fit.exponent);
    let mut statistics = named_statistics([
        ("pooled_exponent", exponent(stats.laws.pooled_law())),
        ("out_degree_exponent", exponent(stats.out_degree_law)),
    ]);
    let depths = stats.laws.depths.iter();
    statistics
        .extend(depths.clone().map(|at| (format!("exponent_{}", at.depth), exponent(at.law))));
    statistics
        .extend(depths.map(|at| (format!("pooled_exponent_{}", at.depth), exponent(at.pooled))));
    statistics
}

fn run_on_sequences(
    input: &Input,
    options: &TreeOptions,
    plan: &TreeStatisticsOptions,
) -> Result<Outcome<TreeSummary>, Error> {
    require(
        !needs_games(input, options),
        "`transpositions`, `corners`, `book`, `player` and `reference` need games, not `sequences`",
    )?;

    let (sequences, reading) = input.load()?;
    let lines = Lines::new(sequences.selection().clone(), OpeningLinePlan::whole_games(false));
    let (tree, halves) = (lines.tree(), lines.sequence_halves(&sequences.scored(), plan.seed));
    let stats = TreeStatistics::of_tree(&tree, &halves, plan, &input.progress)?;
    let openings = lines.shared_prefixes(&tree, stats.depth(), options.top);

    let draft = DraftOutcome::from(present_sequences(&stats.into(), &openings));
    Ok(draft.finish(RecordedCommand::new("tree", input, options), &reading))
}
