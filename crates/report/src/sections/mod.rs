//! One module a section. Each has `findings`, which the command line prints too, and `section`.

pub mod anomalies;
pub mod communities;
pub mod compare;
pub mod corners;
pub mod growth;
pub mod info;
pub mod model;
pub mod network;
pub mod phases;
pub mod player;
pub mod predict;
pub mod rank;
pub mod search;
pub mod spectrum;
pub mod tree;
pub mod trends;

use moveweave_network::Pattern;

use crate::Section;

/// With fewer games a distribution is mostly noise, and is not drawn.
pub(crate) const FEWEST_GAMES: u64 = 20;

/// Says so in the section if there are too few games.
fn has_enough(section: &mut Section, games: u64, fewest: u64, what: &str) -> bool {
    if games >= fewest {
        return true;
    }
    let there_are = if games == 1 { "there is" } else { "there are" };
    section.note(format!(
        "Too few games for {what}: that takes at least {fewest}, and {there_are} {games}."
    ));
    false
}

/// Each pattern has one colour throughout.
fn style_of(pattern: Pattern) -> usize {
    match pattern {
        Pattern::Square => 1,
        Pattern::Atari => 2,
        _ => 0,
    }
}

/// The sentence of a caption that explains its small boards.
fn how_to_read(pattern: Pattern) -> &'static str {
    match pattern {
        Pattern::Move => "Each is shown from the mover's side; a ring marks a capture.",
        Pattern::Atari => {
            "Black plays at the cross; a triangle marks a stone in atari, \
             and a thick line the edge."
        }
        _ => "Black plays at the cross; a thick line is the edge of the board.",
    }
}

/// What a node is called in prose.
fn noun(pattern: Pattern) -> &'static str {
    if pattern == Pattern::Move { "move" } else { "pattern" }
}

/// The paper's figure, for Go only: it has no chess networks.
fn go_paper(pattern: Pattern, figure: &str) -> String {
    if pattern == Pattern::Move { String::new() } else { format!(" (Go network paper, {figure}.)") }
}
