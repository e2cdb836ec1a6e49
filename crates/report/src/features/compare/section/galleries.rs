//! Draws the lines, patterns and replies that set two groups apart, as galleries of boards.

use moveweave_analysis::contrast::{
    GameGroupDifferences, ObservationUnit, PatternReplyOrLine, PlayRateDifference,
};
use moveweave_network::compare::GroupAOrB;
use moveweave_network::{Node, NodeCatalogue, Pattern};
use moveweave_openings::LinePrefix;

use super::figures::ComparisonFigureData;
use crate::captions::{how_to_read, noun};
use crate::diagram::BoardDiagram;
use crate::words::{opening_name, percent};
use crate::{BoardCard, Figure, TextTable, lines};

const LINES_DRAWN: usize = 4;

/// A line that one group plays more often than the other.
struct OpeningFrequencyGap<'a> {
    prefix: &'a LinePrefix,
    difference: &'a PlayRateDifference,
}

/// Sorts the differing lines by how many moves they affect. The most significant are often rare.
fn weightiest_lines(contrast: &GameGroupDifferences) -> Vec<OpeningFrequencyGap<'_>> {
    let lines = contrast.distinctive.iter().filter_map(|difference| match &difference.feature {
        PatternReplyOrLine::Line(prefix) => Some(OpeningFrequencyGap { prefix, difference }),
        _ => None,
    });
    let weight = |line: &OpeningFrequencyGap<'_>| {
        let PlayRateDifference { a, b, .. } = line.difference;
        (a.share - b.share).abs() * (a.of + b.of) as f64
    };
    let mut lines: Vec<_> = lines.collect();
    lines.sort_by(|one, other| weight(other).total_cmp(&weight(one)));
    lines
}

pub fn lines_text_table(contrast: &GameGroupDifferences, most: usize) -> TextTable {
    let mut lines = weightiest_lines(contrast);
    lines.truncate(most);
    let rows = lines.iter().map(|line| {
        let PlayRateDifference { a, b, .. } = line.difference;
        [
            line.prefix.text.clone(),
            lines::kind_name(line.prefix.kind).into(),
            percent(a.share),
            percent(b.share),
        ]
    });
    TextTable::new(&["Line", "Kind", "In A", "In B"], rows).with_column(
        "Name",
        lines.iter().map(|line| opening_name(line.prefix.kind.game, &line.prefix.moves)),
    )
}

impl ComparisonFigureData<'_> {
    fn commoner_in(&self, side: GroupAOrB) -> impl Iterator<Item = &PlayRateDifference> {
        self.contrast.distinctive.iter().filter(move |difference| difference.more_in() == side)
    }

    fn voter(&self) -> &'static str {
        if self.contrast.unit == ObservationUnit::Players { "player" } else { "game" }
    }

    pub fn lines(&self, side: GroupAOrB, takes_corners: bool) -> Figure {
        let mut lines = weightiest_lines(self.contrast);
        lines.retain(|line| {
            line.difference.more_in() == side && line.prefix.kind.corner.is_some() == takes_corners
        });
        let drawn = lines.iter().take(LINES_DRAWN);
        let cards = drawn.map(|line| lines::card_of_prefix(line.prefix, shares(line.difference)));

        let what = if takes_corners { "joseki" } else { "openings" };
        let id = format!("{}-{what}-{}", self.id, side.name());
        let title = format!("The {what} that {} plays more", side.of(self.short_names));
        let caption = format!(
            "Each figure is how often the average {} of a group has the last move, once the moves \
             before it are on the board.",
            self.voter()
        );
        Figure::gallery(id, title, caption, cards).sized(180)
    }

    pub fn patterns(&self, side: GroupAOrB) -> Figure {
        let cards = self.commoner_in(side).filter_map(|difference| {
            let PatternReplyOrLine::Pattern(node) = difference.feature else { return None };
            Some(BoardCard::of_node(self.catalogue, node, [shares(difference)]))
        });

        let id = format!("{}-patterns-{}", self.id, side.name());
        let group = side.of(self.short_names);
        let title = format!("The {}s that {group} plays more", noun(self.catalogue.pattern));
        let caption = format!(
            "Each figure is the share of the average {}'s moves in a group. The most significant \
             come first. {}",
            self.voter(),
            how_to_read(self.catalogue.pattern)
        );
        Figure::gallery(id, title, caption, cards.take(8)).sized(110)
    }

    pub fn replies(&self, side: GroupAOrB) -> Figure {
        let cards = self.commoner_in(side).filter_map(|difference| {
            let PatternReplyOrLine::Reply(source, target) = difference.feature else { return None };
            Some(reply_card(self.catalogue, source, target, shares(difference)))
        });

        let id = format!("{}-replies-{}", self.id, side.name());
        let title = format!("The replies that {} prefers", side.of(self.short_names));
        let caption = match self.catalogue.pattern.is_labelled() {
            true => {
                "Each pair is a token and the next one, with how often the first leads to the \
                 second in each group."
            }
            false => {
                "Each pair is a move and the next one nearby, with how often the first leads to \
                 the second in each group. Each move is drawn from its own player's side."
            }
        };
        Figure::gallery(id, title, caption, cards.take(4)).sized(220)
    }
}

fn shares(difference: &PlayRateDifference) -> String {
    format!("A {}, B {}", percent(difference.a.share), percent(difference.b.share))
}

/// Returns a card of a move and its reply. Chess moves are named too, as the boards are small.
fn reply_card(catalogue: &NodeCatalogue, source: Node, target: Node, shares: String) -> BoardCard {
    let diagram =
        BoardDiagram::of_node(catalogue, source).then(&BoardDiagram::of_node(catalogue, target));
    let name = (catalogue.pattern == Pattern::Move).then(|| diagram.description.clone());
    BoardCard::new(diagram, name.into_iter().chain([shares]))
}
