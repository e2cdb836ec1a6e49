use moveweave_report::features::rank::present;

use super::player_errors::{NamedStatistics, named_statistics, player_errors};
use crate::error::require;
use crate::input::{KeepGames, LoadedNetwork};
use crate::output::{DraftOutcome, RecordedCommand};
use crate::{DefinitionOptions, Error, Input, Outcome, RankOptions, RankSummary, Slope};

/// Computes PageRank, CheiRank, hubs and authorities, in the table `ranks`. The input may be a
/// network folder.
///
/// ```
/// # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).unwrap();
/// #[derive(serde::Deserialize)]
/// struct Row {
///     pattern: String,
///     pagerank: f64,
/// }
///
/// let games = moveweave::Input::new(["samples/gnugo.tar.gz"]);
/// let ranked = moveweave::rank(&games, &Default::default())?;
/// let rows: Vec<Row> = ranked.table("ranks").unwrap().rows()?;
/// println!("{} leads", rows[0].pattern);
/// assert!(rows[0].pagerank >= rows[1].pagerank);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn rank(input: &Input, options: &RankOptions) -> Result<Outcome<RankSummary>, Error> {
    let input = &input.as_network_source(options.sequences, options.links, &options.columns)?;
    let matrix_options = options.matrix.checked()?;
    let keep_games = if options.errors.are_wanted()? { KeepGames::Yes } else { KeepGames::No };
    input.run(|| {
        let LoadedNetwork { network, reading, .. } =
            input.network(&options.definition, keep_games)?;
        require(
            keep_games == KeepGames::No || network.selection().is_some(),
            "`player_errors` needs games, but a network has none; give the games instead",
        )?;
        let surfer = matrix_options.surfer(&network.definition().catalogue())?;
        let rankings = network.matrix(&surfer)?.rankings(&input.progress)?;

        let definition = DefinitionOptions::of(network.definition());
        let used = options.clone().definition(definition).matrix(matrix_options);
        let mut draft = DraftOutcome::from(present(network.counts(), &rankings));
        if let Some(selection) = network.selection() {
            let whole = statistics(&draft.summary);
            let errors = player_errors(input, &options.errors, selection, whole, |half| {
                let network = half.uncached_network(network.definition(), &input.progress)?;
                let rankings = network.matrix(&surfer)?.rankings(&input.progress)?;
                let (summary, _) = present(network.counts(), &rankings);
                Ok(statistics(&summary))
            })?;
            draft.presentation.append(errors.presentation());
            errors.fill("pagerank_slope", &mut draft.summary.pagerank_slope);
            errors.fill("cheirank_slope", &mut draft.summary.cheirank_slope);
        }
        Ok(draft.finish(RecordedCommand::new("rank", input, &used), &reading))
    })
}

fn statistics(summary: &RankSummary) -> NamedStatistics {
    let slope = |fit: Option<Slope>| fit.map(|fit| fit.slope);
    named_statistics([
        ("pagerank_slope", slope(summary.pagerank_slope)),
        ("cheirank_slope", slope(summary.cheirank_slope)),
    ])
}
