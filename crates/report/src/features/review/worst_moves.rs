//! The part of a review on the single moves that lost most.

use moveweave_review::{CostlyMove, MoveLoss, PlayerReview};
use moveweave_rules::go::BoardSymmetry;

use super::NamedReview;
use super::advice::{PositionAdvice, gallery, loss_text};
use crate::words::{color_title, count, game_title, number_or_none};
use crate::{PageSection, ReportFinding};

const SHOWN: usize = 2;

/// Formats the least loss of a costly move in these games.
pub(super) fn threshold_text(review: &PlayerReview) -> String {
    loss_text(review.threshold(MoveLoss::OF_A_COSTLY_MOVE))
}

pub(super) fn section(NamedReview { name, review }: NamedReview<'_>) -> PageSection {
    let mut section = PageSection::new("costly-moves", "Costly moves", Vec::new());
    if review.judged.moves() == 0 {
        return section;
    }
    let (moves, games) =
        (count(review.judged.moves(), "move"), count(review.judged.games(), "game"));
    let (costly, least) = (number_or_none(review.judged.costly().len()), threshold_text(review));
    let text = format!("Of {moves} that {name} made in {games}, {costly} lost {least} or more.");
    section.findings.push(ReportFinding::new(text).with_own_headline().shown_in("costly-moves"));

    let advice = Vec::from_iter(review.worst_moves.iter().take(SHOWN).map(|it| advice(review, it)));
    let caption = "Each move is from a different game, and none is a habit. B was played, and A is \
        better.";
    section.figure(gallery(
        review.selection.kind(),
        ["costly-moves", "The costliest single moves", caption],
        &advice,
    ));
    section.tables = vec!["costly_moves"];
    section
}

pub(super) fn advice(review: &PlayerReview, costly: &CostlyMove) -> PositionAdvice {
    let CostlyMove { mv, judged, best_line, reply } = costly;
    let mut advice = PositionAdvice::of_move(&review.selection, *mv, BoardSymmetry::default());
    let number = if advice.board.kind.is_chess() {
        String::new()
    } else {
        format!(" at move {}", mv.index + 1)
    };
    advice.title =
        format!("{}{number} in {}", advice.played_text(), game_title(&review.selection, mv.game));
    advice.mark = judged.judgement();
    advice.sentences.push(format!(
        "This move by {} loses {}.",
        color_title(judged.side),
        loss_text(MoveLoss::of(judged))
    ));
    advice.add_lines("A better move is", best_line.clone(), reply);
    advice
}
