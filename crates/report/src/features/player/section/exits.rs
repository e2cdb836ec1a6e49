//! The positions at which games leave the reference.

use moveweave_openings::{
    DeparturePosition, FEWEST_FOR_ADVICE, Lines, MoveResults, OpeningReview, ScoreSummary,
};
use moveweave_rules::{Board, GameMoves, Move, Position};

use super::choices::BOARD_PIXELS;
use super::words;
use crate::diagram::{ChessMen, Diagram, GoPart, joseki_notes};
use crate::features::growth::section::last_move_text;
use crate::words::{count, number, percent};
use crate::{Card, Figure, Finding, PageSection, TextTable};

const DRAWN: usize = 8;
/// A letter on a smaller one cannot be read.
const WHOLE_GO_BOARD_PIXELS: usize = 300;
const MOVES_NAMED: usize = 3;

pub fn finding(review: &OpeningReview) -> Option<Finding> {
    let plays = &review.plays;
    let exit = review.exits.first()?;
    let position = words::title(plays, exit.example);
    let place = if plays.are_corners() { "in a corner " } else { "" };
    let text = match exit.standing {
        Some(standing) if standing.cost() <= 0.0 => return None,
        Some(standing) => format!(
            "Leaving the reference has cost most {place}after {position}: {}{}.",
            words::score(standing),
            caveat(standing)
        ),
        None => format!(
            "The games most often leave the reference {place}after {position}: {}.",
            count(exit.places.len(), "time")
        ),
    };
    let played = move_text(plays, exit, exit.played[0].mv);
    let advice = move_text(plays, exit, exit.advice[0].mv);
    let text = format!("{text} Most played there: {played}; in the reference: {advice}.");
    Some(Finding::new(text).leading().shown_in(id(plays)))
}

fn caveat(ScoreSummary { gain, .. }: ScoreSummary) -> &'static str {
    if (gain.low..=gain.high).contains(&0.0) { ", which may be luck" } else { "" }
}

fn id(plays: &Lines) -> &'static str {
    if plays.are_corners() { "joseki-departures" } else { "departures" }
}

pub fn add_to(section: &mut PageSection, review: &OpeningReview) {
    let Some(departures) = &review.departures else { return };
    let plays = &review.plays;

    let (title, order) = match review.record {
        Some(_) => (
            "Where the player is the first to leave the reference",
            "By the points lost, which is the gain times the games. Few games say little of the \
             move itself, but these are the places to study.",
        ),
        None => ("Where the games leave the reference", "The commonest first."),
    };
    let caption = format!("A is the reference's most played move, and B the one played. {order}");
    let cards = review.exits.iter().take(DRAWN).map(|exit| card(plays, exit));
    let is_whole_go_board = plays.kind().size().is_some() && !plays.are_corners();
    let pixels = if is_whole_go_board { WHOLE_GO_BOARD_PIXELS } else { BOARD_PIXELS };
    section.figure(Figure::gallery(id(plays), title, caption, cards).sized(pixels));

    if review.exits.is_empty() {
        section.note(format!(
            "No advice from the reference: that takes {FEWEST_FOR_ADVICE} games that leave it at \
             one position, and as many of its own with one move there."
        ));
    }
    let unknown = departures.iter().filter(|departure| departure.reference_games == 0).count();
    if unknown > 0 {
        let games = count(unknown, "game");
        section.note(format!("The reference lacks even the starting position of {games}."));
    }
}

fn card(plays: &Lines, exit: &DeparturePosition) -> Card {
    let play = plays.until(exit.example);
    let mut label = vec![
        format!("After {}", words::line(plays, exit.example)),
        format!("Played: {}", moves_text(plays, exit, &exit.played)),
        format!("Reference: {}", moves_text(plays, exit, &exit.advice)),
    ];
    if let Some(standing) = exit.standing {
        label.extend([
            words::score(standing),
            format!("Gain {}{}", words::gain(standing), caveat(standing)),
        ]);
    }
    label.extend(words::name(plays, exit.example));
    label.extend(plays.plan().corner.and_then(|_| joseki_notes(play.moves)));
    Card::new(diagram(plays, exit), label).with_games(words::games(plays, &exit.places, exit.side))
}

fn diagram(plays: &Lines, exit: &DeparturePosition) -> Diagram {
    let play = plays.until(exit.example);
    let letters = [(exit.advice[0].mv, 'A'), (exit.played[0].mv, 'B')];
    let description = words::line(plays, exit.example);

    let mut part = match (Position::after(play).board(), plays.line_kind().corner) {
        (Board::Chess(board), _) => {
            let mut men = ChessMen::of_board(board);
            letters.into_iter().for_each(|(mv, letter)| men.add_letter(mv, letter));
            return men.seen_by(exit.side).diagram(description);
        }
        (Board::Go(_), Some(corner)) => GoPart::joseki(corner, play.moves),
        (Board::Go(board), None) => GoPart::of_board(board),
    };
    letters.into_iter().for_each(|(mv, letter)| part.add_letter(mv, letter));
    part.diagram(description)
}

pub fn grid(review: &OpeningReview, most: usize) -> TextTable {
    let plays = &review.plays;
    let listed = review.exits.iter().take(most);
    let rows = listed.clone().map(|exit| {
        [
            words::line(plays, exit.example),
            moves_text(plays, exit, &exit.played),
            moves_text(plays, exit, &exit.advice),
        ]
    });
    let standings = listed.clone().map(|exit| exit.standing);
    TextTable::new(&["After", "Played", "The reference plays"], rows)
        .with_column("Score", standings.clone().map(|own| Some(percent(own?.score))))
        .with_column("Expected", standings.map(|own| Some(percent(own?.expected))))
        .with_column("Opening", listed.map(|exit| words::name(plays, exit.example)))
}

/// `5.Nf3 (120), 5.c3 (14)`
fn moves_text(plays: &Lines, exit: &DeparturePosition, moves: &[MoveResults]) -> String {
    let named = moves.iter().take(MOVES_NAMED).map(|alternative| {
        format!(
            "{} ({})",
            move_text(plays, exit, alternative.mv),
            number(alternative.results.games)
        )
    });
    let rest = (moves.len() > MOVES_NAMED).then(|| "…".into());
    Vec::from_iter(named.chain(rest)).join(", ")
}

/// In chess with its number.
fn move_text(plays: &Lines, exit: &DeparturePosition, mv: Move) -> String {
    let play = plays.until(exit.example);
    if plays.are_corners() && play.kind.is_pass(mv) {
        return "elsewhere".into();
    }
    if play.kind.size().is_some() {
        return play.kind.move_text(mv);
    }
    last_move_text(GameMoves { moves: &[play.moves, &[mv]].concat(), ..play })
}
