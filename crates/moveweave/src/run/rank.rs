use std::sync::Arc;

use moveweave_network::{Network, Rankings};
use moveweave_report::features;
use moveweave_report::features::rank::RankSummary;

use super::player_errors::{Figures, named, player_errors};
use crate::command::{About, Command, Takes};
use crate::error::require;
use crate::input::{InputNetwork, KeepGames};
use crate::output::{Draft, Invocation};
use crate::{DefinitionOptions, Error, Input, Outcome, RankOptions, Slope};

pub(super) const COMMAND: Command<RankOptions, RankSummary> = Command {
    about: About {
        name: "rank",
        help: "Rank patterns by PageRank, CheiRank, hubs and authorities",
        example: "kgs/ --pattern square --personalize '.../.*O/.XO' -o ranks",
        takes: Takes::GamesOrNetwork,
    },
    run: rank,
};

/// PageRank, CheiRank, hubs and authorities, in the table `ranks`. The input may be a network
/// folder.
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
    let matrix_options = options.matrix.checked()?;
    let keep_games = if options.errors.are_wanted()? { KeepGames::Yes } else { KeepGames::No };
    input.run(|| {
        let InputNetwork { network, reading, .. } =
            input.network(&options.definition, keep_games)?;
        require(
            keep_games == KeepGames::No || network.selection().is_some(),
            "`player_errors` needs games, and a network folder has none; give the games",
        )?;
        let surfer = matrix_options.surfer(network.definition().pattern)?;
        let rankings = network.matrix(&surfer)?.rankings(&input.progress)?;

        let used = RankOptions {
            definition: DefinitionOptions::of(network.definition()),
            matrix: matrix_options,
            errors: options.errors.clone(),
        };
        let mut draft = draft(network.counts(), &rankings);
        if let Some(selection) = network.selection() {
            let whole = figures(&draft.summary);
            let errors = player_errors(input, &options.errors, selection, whole, |half| {
                let network = half.passing_network(network.definition(), &input.progress)?;
                let rankings = network.matrix(&surfer)?.rankings(&input.progress)?;
                Ok(figures(&self::draft(network.counts(), &rankings).summary))
            })?;
            draft.presentation.append(errors.presentation());
            errors.fill("pagerank_slope", &mut draft.summary.pagerank_slope);
            errors.fill("cheirank_slope", &mut draft.summary.cheirank_slope);
        }
        Ok(draft.finish(Invocation::new("rank", input, &used), &reading))
    })
}

fn figures(summary: &RankSummary) -> Figures {
    let slope = |fit: Option<Slope>| fit.map(|fit| fit.slope);
    named([
        ("pagerank_slope", slope(summary.pagerank_slope)),
        ("cheirank_slope", slope(summary.cheirank_slope)),
    ])
}

pub(super) fn draft(network: &Arc<Network>, rankings: &Arc<Rankings>) -> Draft<RankSummary> {
    let standings = rankings.standings(network);
    let summary = features::rank::summary(network, rankings, &standings);
    Draft::new(summary, features::rank::present(network, rankings, &standings))
}
