//! Draws the map of a network: its leading patterns as boards, joined by their strongest links.
//! The report, its saved figures and the explorer all use this drawing.

mod arrows;
mod layout;

use maud::{Markup, html};
use moveweave_network::{LeadingLink, LeadingPatterns, Pattern};

use self::arrows::MapBoard;
use self::layout::{CELL_RADIUS, MapLayout, PITCH};
use crate::captions::{how_to_read, noun};
use crate::diagram::BoardDiagram;
use crate::plot::FONT;
use crate::words::{percent, printable};
use crate::{BoardCard, Figure, ReportFinding};

/// The number of patterns in a report's map, and the number in each of its rows.
pub const PATTERNS_IN_A_REPORT: usize = 20;
const COLUMNS_IN_A_REPORT: usize = 5;
const FIGURE_ID: &str = "network-map";

/// The colours of Okabe and Ito, which colour-blind readers can tell apart, and a grey for all
/// further communities.
const COLORS: [&str; 8] =
    ["#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#f0e442", "#0072b2", "#d55e00", "#999999"];
/// The sides of the boards with the lowest and the highest PageRank, in pixels.
const SIDES: [f64; 2] = [66.0, 106.0];
/// The most links that are drawn to a chosen pattern, and the most from it.
const LINKS_OF_THE_CHOSEN: usize = 5;
const LEGEND_ROW: f64 = 30.0;
/// The room that a letter of the legend takes at most, in pixels.
const LEGEND_LETTER: f64 = 10.5;

/// The leading patterns of a network, each with its place.
pub struct NetworkMap {
    pub leading: LeadingPatterns,
    layout: MapLayout,
}

/// What one drawing of a map shows beside the patterns.
#[derive(Default)]
pub struct MapEmphasis<'a> {
    /// The index of the pattern whose links stand out.
    pub chosen: Option<usize>,
    /// A value from -1 to 1 for each pattern, which colours its cell in place of its community.
    pub shades: Option<&'a [f64]>,
    /// The address that each pattern links to. Such a map has no legend, as its page has one.
    pub addresses: Option<&'a [String]>,
}

impl NetworkMap {
    pub fn new(leading: LeadingPatterns, columns: usize) -> Self {
        Self { layout: MapLayout::new(&leading, columns), leading }
    }

    pub fn community_color(community: usize) -> &'static str {
        COLORS[community.min(COLORS.len() - 1)]
    }

    pub fn svg(&self, emphasis: &MapEmphasis<'_>) -> Markup {
        let is_linked = emphasis.addresses.is_some();
        let (legend, legend_height) = if is_linked { (html! {}, 0.0) } else { self.legend() };
        let view =
            format!("0 0 {:.0} {:.0}", self.layout.width, self.layout.height + legend_height);
        let boards = self.boards();
        let of_chosen = emphasis.chosen.map_or_else(Vec::new, |chosen| self.links_of(chosen));
        let mut others = self.leading.strongest_links();
        others.retain(|link| !of_chosen.contains(link));

        html! {
            svg xmlns="http://www.w3.org/2000/svg" viewBox=(view)
                role=(if is_linked { "group" } else { "img" }) aria-label="The map of the network"
                font-family=(FONT) font-size="17" text-anchor="middle" color="#333"
                fill="currentColor"
            {
                @if !is_linked { rect width="100%" height="100%" fill="white" {} }
                @for index in 0..boards.len() { (self.cell(index, emphasis)) }
                g opacity=(if emphasis.chosen.is_some() { "0.16" } else { "0.72" }) {
                    @for link in others { (arrows::draw(link, &boards, false)) }
                }
                @for (index, &board) in boards.iter().enumerate() {
                    (self.pattern(index, board, emphasis))
                }
                g .of-chosen font-weight="bold" {
                    @for link in of_chosen {
                        (arrows::draw(link, &boards, emphasis.chosen == Some(link.source)))
                    }
                }
                (legend)
            }
        }
    }

    /// Returns each pattern's square, whose side grows with the square root of its PageRank.
    fn boards(&self) -> Vec<MapBoard> {
        let roots = Vec::from_iter(self.leading.patterns.iter().map(|it| it.pagerank.sqrt()));
        let boards = roots.iter().zip(&self.layout.centres).map(|(root, &centre)| {
            let (highest, lowest) = (roots[0], roots[roots.len() - 1]);
            let part = if highest > lowest { (root - lowest) / (highest - lowest) } else { 1.0 };
            MapBoard { centre, side: SIDES[0] + part * (SIDES[1] - SIDES[0]) }
        });
        boards.collect()
    }

    fn links_of(&self, chosen: usize) -> Vec<LeadingLink> {
        let all = self.leading.links.iter().copied();
        let leaving = all.clone().filter(|link| link.source == chosen).take(LINKS_OF_THE_CHOSEN);
        leaving.chain(all.filter(|link| link.target == chosen).take(LINKS_OF_THE_CHOSEN)).collect()
    }

    fn cell(&self, index: usize, emphasis: &MapEmphasis<'_>) -> Markup {
        let (color, opacity) = match emphasis.shades.map(|shades| shades[index]) {
            Some(shade) => (COLORS[usize::from(shade < 0.0)], 0.85 * shade.abs().sqrt()),
            None => (Self::community_color(self.leading.patterns[index].community), 0.33),
        };
        let ((x, y), across, up) = (self.layout.centres[index], PITCH / 2.0, CELL_RADIUS / 2.0);
        let outline = format!(
            "M{x:.0} {:.1}l{across} {up:.1}v{CELL_RADIUS:.1}l-{across} {up:.1}l-{across}-{up:.1}\
             v-{CELL_RADIUS:.1}z",
            y - CELL_RADIUS
        );
        html! { path .cell d=(outline) fill=(color) fill-opacity=(format!("{opacity:.2}")) {} }
    }

    /// Draws a pattern's board with its place in the ranking, and in chess with its name.
    fn pattern(&self, index: usize, board: MapBoard, emphasis: &MapEmphasis<'_>) -> Markup {
        let diagram = self.diagram(index);
        let side = board.side as usize;
        let [left, top] = [board.centre.0, board.centre.1].map(|it| it as usize - side / 2);
        let drawing = html! {
            rect x=(left - 3) y=(top - 3) width=(side + 6) height=(side + 6) rx="6" fill="white"
                stroke="#888" {}
            (diagram.placed(left, top, side))
            circle cx=(left) cy=(top) r="14" fill="#333" {}
            text x=(left) y=(top + 6) fill="white" { (index + 1) }
            @if self.leading.catalogue.pattern == Pattern::Move {
                (move_name(&diagram.description, left + side / 2, top, side))
            }
        };
        let name = format!("Pattern {}: {}", index + 1, diagram.description);
        let is_chosen = (emphasis.chosen == Some(index)).then_some("true");
        html! {
            @if let Some(addresses) = emphasis.addresses {
                a href=(addresses[index]) aria-current=[is_chosen] { title { (name) } (drawing) }
            } @else {
                g { (drawing) }
            }
        }
    }

    fn diagram(&self, index: usize) -> BoardDiagram {
        BoardDiagram::of_node(&self.leading.catalogue, self.leading.patterns[index].node)
    }

    /// Draws the communities' colours and labels below the map, and returns their height too.
    fn legend(&self) -> (Markup, f64) {
        let (mut left, mut top) = (0.0, self.layout.height + 8.0);
        let mut entries = Vec::new();
        for (community, label) in self.leading.communities.iter().enumerate() {
            let width = 46.0 + LEGEND_LETTER * label.chars().count() as f64;
            if left > 0.0 && left + width > self.layout.width {
                (left, top) = (0.0, top + LEGEND_ROW);
            }
            entries.push(html! {
                g transform=(format!("translate({left:.0} {top:.0})")) {
                    rect width="22" height="22" rx="4" fill=(Self::community_color(community))
                        fill-opacity="0.5" {}
                    text x="28" y="18" font-size="20" text-anchor="start" { (printable(label)) }
                }
            });
            left += width;
        }
        (html! { @for entry in entries { (entry) } }, top + LEGEND_ROW - self.layout.height)
    }

    /// Returns the map as the figure of a report, with the finding on its widest arrow.
    pub(crate) fn in_report(leading: LeadingPatterns) -> (Figure, Option<ReportFinding>) {
        let map = Self::new(leading, COLUMNS_IN_A_REPORT);
        let LeadingPatterns { catalogue, patterns, links, communities } = &map.leading;
        let cards = patterns.iter().enumerate().map(|(index, pattern)| {
            let label = &communities[pattern.community];
            let answer = links.iter().find(|link| link.source == index).map(|link| {
                format!("{} of its replies are pattern {}", percent(link.share), link.target + 1)
            });
            let lines = [
                format!("Pattern {}, with PageRank {:.5}", index + 1, pattern.pagerank),
                format!("Community {}: {label}", pattern.community + 1),
            ];
            BoardCard::new(map.diagram(index), lines.into_iter().chain(answer))
        });
        let noun = noun(catalogue.pattern);
        let caption = format!(
            "The map shows the {noun}s that play leads to most often, numbered and sized by \
             PageRank. An arrow points to a common reply, and {noun}s of one colour mostly follow \
             each other. {}",
            how_to_read(catalogue.pattern)
        );
        let svg = map.svg(&MapEmphasis::default());
        let figure =
            Figure::graph(FIGURE_ID, "The network of moves", caption, svg, cards.collect());
        let drawn = map.leading.strongest_links().into_iter();
        let widest = drawn.max_by(|a, b| a.share.total_cmp(&b.share));
        (figure, widest.map(|link| map.finding(link)))
    }

    fn finding(&self, link: LeadingLink) -> ReportFinding {
        let [source, target] =
            [link.source, link.target].map(|index| match self.leading.catalogue.pattern {
                Pattern::Move => self.diagram(index).description,
                other => format!("{} {}", noun(other), index + 1),
            });
        let is_chess = self.leading.catalogue.pattern == Pattern::Move;
        let text = format!(
            "The widest arrow on the network's map shows that {} of the nearby replies to {source} \
             are {target}{}.",
            percent(link.share),
            if is_chess { ", with each move seen from its player's side" } else { "" },
        );
        let boards = self.diagram(link.source).then(&self.diagram(link.target)).svg();
        ReportFinding::new(text)
            .with_own_headline()
            .shown_in(FIGURE_ID)
            .with_thumbnail(Some(boards))
    }
}

/// Writes a chess move's name on its board, in the half that the piece does not start from.
fn move_name(name: &str, centre: usize, top: usize, side: usize) -> Markup {
    let starts_high = name.chars().find(char::is_ascii_digit).is_some_and(|rank| rank > '4');
    let baseline = if starts_high { top + side - 4 } else { top + 26 };
    html! { text x=(centre) y=(baseline) font-weight="bold" fill="#222" { (name) } }
}
