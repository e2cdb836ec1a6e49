//! Writes a review's findings as a study: one annotated game for each, in PGN or SGF.

use moveweave_formats::{export, notes};
use moveweave_rules::notes::{GameTree, Note};
use moveweave_rules::{Game, GameKind};

use super::advice::PositionAdvice;
use super::{NamedReview, habits, repertoire, worst_moves};
use crate::game_link::GameLink;
use crate::words::{joined, printable, safe_comment};

/// The most chapters of each kind. Together they stay within the 64 of a study on Lichess.
const MOST_HABITS: usize = 24;
const MOST_OTHERS: usize = 12;

/// Returns the name of the study's file, and its text.
pub fn study(NamedReview { name, review }: NamedReview<'_>) -> (&'static str, String) {
    let habits = review.habits.iter().take(MOST_HABITS).map(|it| habits::advice(review, it));
    let worst = review.worst_moves.iter().map(|it| worst_moves::advice(review, it));
    let check = review.repertoire.iter();
    let lapses =
        check.clone().flat_map(|it| &it.lapses).take(MOST_OTHERS).map(repertoire::lapse_advice);
    let gaps = check.flat_map(|it| &it.gaps).take(MOST_OTHERS).map(repertoire::gap_advice);
    let parts: [(_, Vec<_>); 4] = [
        ("Habit", habits.collect()),
        ("Costly move", worst.collect()),
        ("Lapse", lapses.collect()),
        ("Gap", gaps.collect()),
    ];

    let mut text = String::new();
    for (noun, all) in parts {
        for (number, advice) in (1..).zip(all) {
            let title = format!("{noun} {number}: {}", advice.title);
            text += &titled(chapter(&advice), title);
        }
    }
    let kind = review.selection.kind();
    if text.is_empty() {
        let kind = if kind.is_chess() { GameKind::Chess } else { kind };
        text = titled(
            Game::new(kind, Vec::new()),
            format!("The review of {name} found nothing to study"),
        );
    }
    (if kind.is_chess() { "review.pgn" } else { "review.sgf" }, text)
}

fn titled(mut game: Game, title: String) -> String {
    let title = printable(&title);
    game.tags.push(if game.kind.is_chess() { "ChapterName" } else { "GN" }, &title);
    game.event = Some(title);
    export::record(&game)
}

/// Returns the game that plays the move and its answer, with the better moves as variations.
fn chapter(advice: &PositionAdvice) -> Game {
    let mut game = advice.board.clone();
    let index = game.moves.len();
    game.moves.extend([advice.played].iter().chain(&advice.reply));
    if game.kind.is_chess() {
        game.tags.push("Orientation", advice.viewer.name());
    }

    let games = joined(advice.games.iter().map(GameLink::text), "; ");
    let comment = safe_comment(&format!("{} Games: {games}", advice.sentences.join(" ")));
    let mut tree = GameTree::of_moves(game.play());
    let on_move = &mut tree.lines[0].nodes[index].notes;
    on_move.extend(advice.mark.map(|mark| notes::judgement_mark(game.kind, mark)));
    on_move.push(Note::Comment(comment));
    for line in advice.better.iter().filter(|line| advice.is_playable(line)) {
        tree.add_variation(index, game.play().mover(index), line);
    }
    game.notes = notes::of_tree(&tree, game.play());
    game
}
