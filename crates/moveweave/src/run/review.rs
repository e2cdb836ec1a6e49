use std::sync::Arc;

use moveweave_analysis::Analyses;
use moveweave_openings::players_matching;
use moveweave_report::features::reading::{ReadingReport, look_up_player};
use moveweave_report::features::review::{NamedReview, study};
use moveweave_report::words::{color_title, count, list};
use moveweave_review::{EngineBudget, PlayerReview, PreparedRepertoire, ReviewSources};
use moveweave_rules::WildcardPattern;
use moveweave_store::{KeptDetail, Selection};

use super::evaluator::{local_engines, start_evaluator};
use super::opening_reviewer::OpeningReviewer;
use super::repertoire::read_repertoire;
use crate::output::{DraftOutcome, RecordedCommand, provenance};
use crate::{Color, Error, Input, Outcome, PlayerOptions, ReviewOptions, ReviewSummary};

const PLAYERS_NAMED: usize = 3;

/// Finds what one player should work on, and makes a page and an annotated study of it. The main
/// tables are `habits`, `costly_moves` and `clock`, and with a repertoire `lapses` and `gaps`.
///
/// ```
/// let game = |opponent| {
///     let moves = "1. e4 {[%eval 0.3]} d5 {[%eval 0.6]} 2. Nf3 {[%eval -0.9]}";
///     format!("[White \"Ash\"]\n[Black \"{opponent}\"]\n\n{moves} *\n\n")
/// };
/// let pgn = ["Birch", "Cedar", "Elm"].map(game).concat();
/// let games = moveweave::Input::from_bytes("ash.pgn", pgn.into_bytes());
///
/// let summary = moveweave::review(&games, &Default::default())?.summary;
/// assert_eq!((summary.player.as_str(), summary.habits), ("Ash", 1));
/// # Ok::<(), moveweave::Error>(())
/// ```
pub fn review(input: &Input, options: &ReviewOptions) -> Result<Outcome<ReviewSummary>, Error> {
    options.check()?;
    input.run_with_second(|| {
        let (games, mut reading) = input.load_with(KeptDetail::Notes)?;
        let kind = games.kind();
        let name = options.player.clone().map_or_else(|| main_player(games.selection()), Ok)?;
        let games = match options.side {
            Some(side) => games_with_side(&games, &input.player_named(&name)?, side)?,
            None => games,
        };
        let own = PlayerOptions::default().player(&name).reference(&options.reference);
        let reviewer = OpeningReviewer::new(input, &own, &games)?;
        let repertoire =
            options.repertoire.as_deref().map(|it| read_repertoire(input, it, kind, &mut reading));
        let repertoire = repertoire.transpose()?.map(|repertoire| {
            let side = side_of(&repertoire, options.side, &mut reading);
            (repertoire, side)
        });
        if let Some((_, side)) = repertoire {
            let subject = format!(
                "the repertoire is assumed to be {}'s; pass `side` to change that",
                color_title(side)
            );
            games_with_side(&games, &input.player_named(&name)?, side)
                .map_err(|it| it.after(&subject))?;
        }
        let mut evaluator = start_evaluator(input, &options.engine, kind, &local_engines)?;

        let reference = reviewer.reference_for_departures(&games, &mut reading)?;
        let sources = ReviewSources {
            games: &games,
            openings: reviewer.review_every_kind(
                &games,
                reference.as_deref(),
                true,
                options.depth,
            )?,
            side: options.side,
            depth: options.depth,
            reference: reference.as_deref(),
            repertoire: repertoire.as_ref().map(|(repertoire, side)| (repertoire, *side)),
            progress: &input.progress,
        };
        let (nodes, positions) = (options.engine.nodes_for(kind), options.budget_for(kind));
        let engine =
            evaluator.as_mut().map(|evaluator| EngineBudget { evaluator, nodes, positions });
        let review = PlayerReview::of(sources, engine)?;

        let names = players_matching(games.selection(), &WildcardPattern::new(&name));
        let name = names.first().filter(|_| names.len() == 1).copied().unwrap_or(&name);
        let named = NamedReview { name, review: &review };
        let mut draft = draft(named);
        draft.page(named.page(provenance("review", input, options)));
        Ok(draft.finish(RecordedCommand::new("review", input, options), &reading))
    })
}

/// Returns a review's summary, text and tables, with its study.
pub(super) fn draft(review: NamedReview<'_>) -> DraftOutcome<ReviewSummary> {
    let mut draft = DraftOutcome::from(review.present());
    let (file, text) = study(review);
    draft.file(file, move |out| out.write_all(text.as_bytes()));
    draft
}

/// Returns the one player who is in more than half of the games.
fn main_player(games: &Selection) -> Result<String, Error> {
    let players = games.games_by_player();
    let is_in_most = |&(_, own): &(&str, u64)| 2 * own > games.len() as u64;
    let problem = match players[..] {
        [] => return Err(Error::input("the games name no players, so nobody can be reviewed")),
        [first, second, ..] if is_in_most(&first) && first.1 == second.1 => {
            "two players have the same number of games"
        }
        [first, ..] if is_in_most(&first) => return Ok(first.0.into()),
        _ => "no player is in most of the games",
    };
    let busiest = players.iter().take(PLAYERS_NAMED);
    let busiest = Vec::from_iter(
        busiest.map(|&(name, games)| format!("'{name}' ({})", count(games, "game"))),
    );
    Err(Error::usage(format!(
        "{problem}; name one with `player`. The most active players are {}",
        list(&busiest)
    )))
}

fn games_with_side(games: &Analyses, name: &str, side: Color) -> Result<Arc<Analyses>, Error> {
    look_up_player(games.selection(), name).map_err(Error::input)?;
    let player = WildcardPattern::new(name);
    let own = games
        .selection()
        .retain(|game| game.players()[side as usize].is_some_and(|it| player.matches(it)));
    if own.is_empty() {
        return Err(Error::input(format!("'{name}' has no game as {}", color_title(side))));
    }
    Ok(Analyses::new(own))
}

/// Returns the side that a repertoire is for, and warns if that is in doubt.
fn side_of(
    repertoire: &PreparedRepertoire,
    side: Option<Color>,
    reading: &mut ReadingReport,
) -> Color {
    let chosen = side.or(repertoire.side()).unwrap_or_else(|| repertoire.side_that_ends_lines());
    let title = color_title(chosen);
    reading.warnings.extend(match (side, repertoire.side()) {
        (None, None) => Some(format!(
            "neither side has more choices in the repertoire, so it is assumed to be {title}'s; \
             pass `side` to change that"
        )),
        (Some(given), Some(found)) if given != found => Some(format!(
            "the repertoire looks like {}'s, but is used as {title}'s",
            color_title(found)
        )),
        _ => None,
    });
    chosen
}
