//! How a position of a review, its results and its games are put.

use std::cmp::Reverse;

use moveweave_openings::{LinePly, Lines, ScoreSummary};
use moveweave_rules::{Color, GameMoves, line_text};

use crate::gains;
use crate::words::{count, game_source, game_title, opening_name, percent};

const GAMES_LISTED: usize = 8;
/// A larger handicap nearly always lies on the star points.
const STONES_NAMED: usize = 3;

/// `1.e4 c5`, or `2 stones (Q16 D4), then R14 O17`
pub fn line(plays: &Lines, place: LinePly) -> String {
    let play = plays.until(place);
    let moves = line_text(play.kind, play.moves);
    match (start_of(play), &moves[..]) {
        (None, "") => "the start".into(),
        (None, _) => moves,
        (Some(start), "") => start,
        (Some(start), _) => format!("{start}, then {moves}"),
    }
}

fn start_of(play: GameMoves<'_>) -> Option<String> {
    if play.has_setup() {
        let stones = [play.setup_black, play.setup_white].concat();
        let named =
            (stones.len() <= STONES_NAMED).then(|| format!(" ({})", line_text(play.kind, &stones)));
        return Some(count(stones.len(), "stone") + &named.unwrap_or_default());
    }
    (play.first_player != play.kind.first_player()).then(|| "White first".into())
}

pub fn name(plays: &Lines, place: LinePly) -> Option<String> {
    opening_name(plays.kind(), plays.until(place).moves)
}

/// The line with its name, if it has one.
pub fn title(plays: &Lines, place: LinePly) -> String {
    let name = name(plays, place).map(|name| format!(" ({name})"));
    line(plays, place) + &name.unwrap_or_default()
}

/// `38% in 52 games, where 51% was expected`
pub fn score(standing: ScoreSummary) -> String {
    if standing.finished == 0 {
        return format!("{} without a result", count(standing.games, "game"));
    }
    let games = count(standing.finished, "game");
    format!(
        "{} in {games}, where {} was expected",
        percent(standing.score),
        percent(standing.expected)
    )
}

/// `−4.4% (−12.3% to +3.5%)`
pub fn gain(standing: ScoreSummary) -> String {
    let gain = standing.gain;
    gains::with_interval(gain.value, gain.low, gain.high)
}

/// The latest few, each with how it went for `side` and where it is.
pub fn games(plays: &Lines, places: &[LinePly], side: Color) -> Vec<String> {
    let mut latest: Vec<_> = places.iter().map(|place| place.line).collect();
    latest.sort_by_key(|&play| (plays.facts(play).date.is_none(), Reverse(plays.precedence(play))));
    latest.dedup_by_key(|play| plays.game(*play));

    let listed = latest.into_iter().take(GAMES_LISTED).map(|play| {
        let outcome = match plays.winner(play).map(|winner| winner.color()) {
            None => "no result",
            Some(None) => "drawn",
            Some(Some(winner)) if winner == side => "won",
            Some(Some(_)) => "lost",
        };
        let selection = &plays.selection;
        let game = plays.game(play);
        format!("{}: {outcome} ({})", game_title(selection, game), game_source(selection, game))
    });
    listed.collect()
}
