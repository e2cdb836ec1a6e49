//! Formats the positions of a review, with their scores and their games.

use moveweave_openings::{LineAndPly, Lines, PlayerScoreSummary};
use moveweave_rules::{Color, GameMoves, line_text};

use crate::gains;
use crate::game_link::GameLink;
use crate::words::{count, opening_name_in, percent, text_with_start};

const GAMES_LISTED: usize = 8;
/// The most setup stones that are listed. A larger handicap nearly always lies on star points.
const STONES_NAMED: usize = 3;

/// Formats the moves up to `place`, as in `1.e4 c5` or `2 stones (Q16 D4), then R14 O17`.
pub fn line(lines: &Lines, place: LineAndPly) -> String {
    let play = lines.until(place);
    let moves = text_with_start(play);
    match (start_of(play), &moves[..]) {
        (None, "") => "the start".into(),
        (None, _) => moves,
        (Some(start), "") => start,
        (Some(start), _) => format!("{start}, then {moves}"),
    }
}

/// Describes the start of a Go game, unless it is the usual one.
fn start_of(play: GameMoves<'_>) -> Option<String> {
    if play.kind.is_chess() {
        return None;
    }
    if play.has_setup() {
        let stones = [play.setup_black, play.setup_white].concat();
        let named =
            (stones.len() <= STONES_NAMED).then(|| format!(" ({})", line_text(play.kind, &stones)));
        return Some(count(stones.len(), "stone") + &named.unwrap_or_default());
    }
    (play.first_player != play.kind.first_player()).then(|| "White first".into())
}

pub fn name(lines: &Lines, place: LineAndPly) -> Option<String> {
    opening_name_in(lines.until(place))
}

/// Formats the moves up to `place`, followed by the opening's name if it has one.
pub fn title(lines: &Lines, place: LineAndPly) -> String {
    let name = name(lines, place).map(|name| format!(" ({name})"));
    line(lines, place) + &name.unwrap_or_default()
}

/// Formats a score, as in `38% in 52 games, where 51% was expected`.
pub fn score(standing: PlayerScoreSummary) -> String {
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

/// Formats a score's gain with its interval, as in `−4.4% (−12.3% to +3.5%)`.
pub fn gain(standing: PlayerScoreSummary) -> String {
    let gain = standing.gain;
    gains::with_interval(gain.value, gain.low, gain.high)
}

/// Says how large the gain probably is, in a sentence that starts with a space. Returns `None` if
/// the gain rounds to zero.
pub fn gain_sentence(standing: PlayerScoreSummary) -> Option<String> {
    let gain = standing.gain.value;
    let noun = if gain < 0.0 { "shortfall" } else { "advantage" };
    let points = (100.0 * gain.abs()).round() as u64;
    (points > 0).then(|| {
        let points = count(points, "percentage point");
        format!(" Allowing for luck, the true {noun} is probably about {points}.")
    })
}

/// Lists the latest few games at `places`, each with its result for `side` and its file.
pub fn games(lines: &Lines, places: &[LineAndPly], side: Color) -> Vec<GameLink> {
    let mut latest = places.to_vec();
    latest.sort_by_key(|place| lines.recency(place.line));
    latest.dedup_by_key(|place| lines.game(place.line));

    let link = |&place: &LineAndPly| {
        let side = lines.played_side(place.line, side);
        GameLink::new(&lines.selection, side, lines.game_ply_at(place))
    };
    latest.iter().take(GAMES_LISTED).map(link).collect()
}
