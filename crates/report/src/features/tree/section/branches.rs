//! Draws the most played branches of an opening tree as boards, with lines as wide as their share.

use std::cmp::Reverse;

use maud::{Markup, html};
use moveweave_openings::{OpeningLineKind, PopularOpening, TreeStatistics};
use moveweave_rules::{GameMoves, Position};

use crate::diagram::BoardDiagram;
use crate::plot::FONT;
use crate::words::percent;
use crate::{BoardCard, Figure};

const MOST_BRANCHES: usize = 6;
const DEEPEST: usize = 3;
/// The side of a board, and the width and height of the room that it has, in pixels.
const BOARD: usize = 92;
const COLUMN: usize = 102;
const ROW: usize = 146;
/// The height of the text below a board.
const LABEL: usize = 22;
/// The width of a line that all games follow.
const WIDEST_LINE: f64 = 30.0;

/// An opening in the drawing.
struct DrawnOpening<'a> {
    opening: &'a PopularOpening,
    /// The index of the opening that this one continues, or `None` for a first move.
    parent: Option<usize>,
    /// The horizontal centre of the board, in pixels.
    x: usize,
}

/// Returns the figure, or `None` if no opening is listed.
pub fn figure(stats: &TreeStatistics, kind: OpeningLineKind) -> Option<Figure> {
    let mut drawn = most_played(stats);
    let mut columns = 0;
    let root = place_children(&mut drawn, None, &mut columns);
    let depth = drawn.iter().map(|it| it.opening.moves.len()).max()?;
    // A narrow tree gets the width of a full one, so that its boards do not grow with the page.
    let margin = (MOST_BRANCHES - columns) * COLUMN / 2;
    let view = format!("-{margin} 0 {} {}", MOST_BRANCHES * COLUMN, depth * ROW + LABEL + 2);

    let share = |it: &DrawnOpening<'_>| it.opening.results.games as f64 / stats.games as f64;
    let cards = Vec::from_iter(drawn.iter().map(|it| {
        let play = GameMoves::from_start(kind.game, &it.opening.moves);
        let last = play.moves.len() - 1;
        let text = Position::after(play.until(last)).notation(play.moves[last]);
        BoardCard::new(BoardDiagram::of_short_opening(play), [text, percent(share(it))])
    }));
    let svg = html! {
        svg xmlns="http://www.w3.org/2000/svg" viewBox=(view) role="img"
            aria-label="The most played branches of the opening tree" font-family=(FONT)
            font-size="14" text-anchor="middle" fill="#333"
        {
            rect x=(-(margin as i64)) width="100%" height="100%" fill="white" {}
            text x=(root) y="15" { "Start" }
            @for (it, card) in drawn.iter().zip(&cards) {
                (branch(it, it.parent.map_or(root, |parent| drawn[parent].x), share(it), card))
            }
        }
    };
    let caption = "These are the most played first moves. Each board shows its last move and its \
        share of the games, and a wider line means a larger share.";
    Some(Figure::graph("opening-tree", "The opening tree", caption.into(), svg, cards))
}

/// Picks the most played openings that form a tree of at most [`MOST_BRANCHES`] branches.
fn most_played(stats: &TreeStatistics) -> Vec<DrawnOpening<'_>> {
    let mut listed = Vec::from_iter((1..=DEEPEST).flat_map(|depth| stats.openings_at(depth)));
    listed.sort_by_key(|opening| Reverse(opening.results.games));

    let (mut drawn, mut branches) = (Vec::<DrawnOpening<'_>>::new(), 0);
    for opening in listed {
        let before = &opening.moves[..opening.moves.len() - 1];
        let parent = drawn.iter().position(|it| it.opening.moves == before);
        let is_new_branch = parent.is_none() || drawn.iter().any(|it| it.parent == parent);
        if (parent.is_some() || before.is_empty()) && !(is_new_branch && branches == MOST_BRANCHES)
        {
            branches += usize::from(is_new_branch);
            drawn.push(DrawnOpening { opening, parent, x: 0 });
        }
    }
    drawn
}

/// Gives each branch below `parent` the next free column, and returns the centre of `parent`.
fn place_children(
    drawn: &mut [DrawnOpening<'_>],
    parent: Option<usize>,
    used: &mut usize,
) -> usize {
    let children = Vec::from_iter((0..drawn.len()).filter(|&it| drawn[it].parent == parent));
    for &child in &children {
        drawn[child].x = place_children(drawn, Some(child), used);
    }
    match children.first().zip(children.last()) {
        Some((&first, &last)) => drawn[first].x.midpoint(drawn[last].x),
        None => {
            *used += 1;
            *used * COLUMN - COLUMN / 2
        }
    }
}

/// Draws an opening's board, and the line that leads to it from `parent_x` in the row above.
fn branch(it: &DrawnOpening<'_>, parent_x: usize, share: f64, card: &BoardCard) -> Markup {
    let (x, start) = (it.x, (it.opening.moves.len() - 1) * ROW + LABEL);
    let top = start + ROW - BOARD - LABEL;
    let middle = start.midpoint(top);
    html! {
        path d=(format!("M{parent_x} {start}C{parent_x} {middle} {x} {middle} {x} {top}"))
            fill="none" stroke="#0072b2" stroke-opacity="0.55"
            stroke-width=(format!("{:.1}", (WIDEST_LINE * share).max(1.0))) {}
        (card.diagram.placed(x - BOARD / 2, top, BOARD))
        // The name of a start of Chess960 is too wide for the usual letters.
        text x=(x) y=(top + BOARD + 16) font-size=[(card.lines[0].len() > 7).then_some(10)] {
            tspan font-weight="bold" { (card.lines[0]) } " " (card.lines[1])
        }
    }
}
