//! Words and cards for novelties, which the sections on growth and on joseki share.

use moveweave_openings::{Lines, OpeningNovelty, TreeGrowthHistory};
use moveweave_rules::GameMoves;

use crate::BoardCard;
use crate::lines::{card, count_of};
use crate::words::{game_date, game_players, last_move_text, number};

/// Says which novelties are listed as the most followed.
pub fn listing_rule(lines: &Lines, history: &TreeGrowthHistory) -> String {
    let predecessors = count_of(lines.line_kind(), history.fewest_predecessors);
    format!("in positions that at least {predecessors} had reached before")
}

/// Returns a novelty's line as the tree has it, ending with the new move.
pub fn novelty_play<'a>(lines: &'a Lines, innovation: &OpeningNovelty) -> GameMoves<'a> {
    let moves = &lines.moves(innovation.line)[..=innovation.novelty.depth as usize];
    GameMoves::from_start(lines.kind(), moves)
}

pub fn novelty_card(lines: &Lines, innovation: &OpeningNovelty) -> BoardCard {
    let play = novelty_play(lines, innovation);
    let game = lines.game(innovation.line);
    let followers = number(innovation.novelty.followers);

    let label = [
        format!("{}, copied by {followers}", last_move_text(play)),
        game_players(&lines.selection, game),
        game_date(&lines.selection, game),
    ];
    let header_warning =
        (!innovation.is_certain).then(|| "The dates do not show whether it was first".into());
    card(lines.line_kind(), play.moves, label.into_iter().chain(header_warning))
}
