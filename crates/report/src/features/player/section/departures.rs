//! The part of a review that shows the positions at which games leave the reference.

use moveweave_openings::{
    FEWEST_FOR_ADVICE, Lines, MoveAndResults, OpeningReview, PlayerScoreSummary,
    SharedDeparturePosition,
};
use moveweave_rules::{AnyBoard, GameMoves, Move, Position};

use super::repertoire::BOARD_PIXELS;
use super::words;
use crate::diagram::{BoardDiagram, PartialChessBoard, PartialGoBoard, joseki_notes};
use crate::words::{count, joined, last_move_text, number, percent};
use crate::{BoardCard, Figure, PageSection, ReportFinding, TextTable};

const DRAWN: usize = 8;
/// The side of a whole Go board, in pixels. Letters on a smaller board cannot be read.
const WHOLE_GO_BOARD_PIXELS: usize = 300;
const MOVES_NAMED: usize = 3;

pub fn finding(review: &OpeningReview) -> Option<ReportFinding> {
    let lines = &review.played_lines;
    let exit = review.departure_positions.first()?;
    let position = words::title(lines, exit.example);
    let place = if lines.are_corners() { "in a corner " } else { "" };
    let text = match exit.standing {
        Some(standing) if standing.cost() <= 0.0 => return None,
        Some(standing) => format!(
            "Leaving the reference was most costly {place}after {position}. The player scores \
             {}{}.",
            words::score(standing),
            caveat(standing)
        ),
        None => format!(
            "The games most often leave the reference {place}after {position}: {}.",
            count(exit.places.len(), "time")
        ),
    };
    let played = move_text(lines, exit, exit.played[0].mv);
    let advice = move_text(lines, exit, exit.advice[0].mv);
    let text =
        format!("{text} The usual move there was {played}, and the reference plays {advice}.");
    let headline = exit.standing.is_none_or(|it| caveat(it).is_empty()).then(|| text.clone());
    Some(ReportFinding::new(text).with_headline(headline).shown_in(id(lines)))
}

fn caveat(PlayerScoreSummary { gain, .. }: PlayerScoreSummary) -> &'static str {
    if (gain.low..=gain.high).contains(&0.0) { ", which may be luck" } else { "" }
}

fn id(lines: &Lines) -> &'static str {
    if lines.are_corners() { "joseki-departures" } else { "departures" }
}

pub fn add_to(section: &mut PageSection, review: &OpeningReview) {
    let Some(departures) = &review.departures else { return };
    let lines = &review.played_lines;

    let (title, order) = match review.record {
        Some(_) => (
            "Where the player is the first to leave the reference",
            "The positions are sorted by points lost, which is the gain times the number of games. \
             A few games say little about the move itself, but these are the places to study.",
        ),
        None => ("Where the games leave the reference", "The most common come first."),
    };
    let caption = format!("A is the reference's most played move, and B the one played. {order}");
    let cards = review.departure_positions.iter().take(DRAWN).map(|exit| card(lines, exit));
    let is_whole_go_board = lines.kind().size().is_some() && !lines.are_corners();
    let pixels = if is_whole_go_board { WHOLE_GO_BOARD_PIXELS } else { BOARD_PIXELS };
    section.figure(Figure::gallery(id(lines), title, caption, cards).sized(pixels));

    if review.departure_positions.is_empty() {
        section.note(format!(
            "The reference gives no advice. That needs a position where {FEWEST_FOR_ADVICE} games \
             leave it, and where it plays one move at least as often."
        ));
    }
    let unknown = departures.iter().filter(|departure| departure.reference_games == 0).count();
    if unknown > 0 {
        let games = count(unknown, "game");
        section.note(format!("The reference does not have the starting position of {games}."));
    }
}

fn card(lines: &Lines, exit: &SharedDeparturePosition) -> BoardCard {
    let play = lines.until(exit.example);
    let mut label = vec![
        format!("After {}", words::line(lines, exit.example)),
        format!("Played: {}", moves_text(lines, exit, &exit.played)),
        format!("Reference: {}", moves_text(lines, exit, &exit.advice)),
    ];
    if let Some(standing) = exit.standing {
        label.extend([
            words::score(standing),
            format!("Estimated gain {}{}", words::gain(standing), caveat(standing)),
        ]);
    }
    label.extend(words::name(lines, exit.example));
    label.extend(lines.plan().corner.and_then(|_| joseki_notes(play.moves)));
    let games = words::games(lines, &exit.places, exit.side);
    BoardCard::new(diagram(lines, exit), label).with_games(games)
}

fn diagram(lines: &Lines, exit: &SharedDeparturePosition) -> BoardDiagram {
    let play = lines.until(exit.example);
    let letters = [(exit.advice[0].mv, 'A'), (exit.played[0].mv, 'B')];
    let description = words::line(lines, exit.example);

    let mut part = match (Position::after(play).board(), lines.line_kind().corner) {
        (AnyBoard::Chess(board), _) => {
            let mut pieces = PartialChessBoard::of_board(board);
            letters.into_iter().for_each(|(mv, letter)| pieces.add_letter(mv, letter));
            return pieces.seen_by(exit.side).diagram(description);
        }
        (AnyBoard::Go(_), Some(corner)) => PartialGoBoard::joseki(corner, play.moves),
        (AnyBoard::Go(board), None) => PartialGoBoard::of_board(board),
    };
    letters.into_iter().for_each(|(mv, letter)| part.add_letter(mv, letter));
    part.diagram(description)
}

pub fn text_table(review: &OpeningReview, most: usize) -> TextTable {
    let lines = &review.played_lines;
    let listed = review.departure_positions.iter().take(most);
    let rows = listed.clone().map(|exit| {
        [
            words::line(lines, exit.example),
            moves_text(lines, exit, &exit.played),
            moves_text(lines, exit, &exit.advice),
        ]
    });
    let standings = listed.clone().map(|exit| exit.standing);
    TextTable::new(&["After", "Played", "The reference plays"], rows)
        .with_column("Score", standings.clone().map(|own| Some(percent(own?.score))))
        .with_column("Expected", standings.map(|own| Some(percent(own?.expected))))
        .with_column("Opening", listed.map(|exit| words::name(lines, exit.example)))
}

/// Lists moves with their numbers of games, as in `5.Nf3 (120), 5.c3 (14)`.
fn moves_text(lines: &Lines, exit: &SharedDeparturePosition, moves: &[MoveAndResults]) -> String {
    let named = moves.iter().take(MOVES_NAMED).map(|MoveAndResults { mv, results, .. }| {
        format!("{} ({})", move_text(lines, exit, *mv), number(results.games))
    });
    let rest = (moves.len() > MOVES_NAMED).then(|| "…".into());
    joined(named.chain(rest), ", ")
}

/// Formats a move from the position of `exit`. A chess move gets its move number.
fn move_text(lines: &Lines, exit: &SharedDeparturePosition, mv: Move) -> String {
    let play = lines.until(exit.example);
    if lines.are_corners() && play.kind.is_pass(mv) {
        return "elsewhere".into();
    }
    if play.kind.size().is_some() {
        return play.kind.move_text(mv);
    }
    last_move_text(GameMoves { moves: &[play.moves, &[mv]].concat(), ..play })
}
