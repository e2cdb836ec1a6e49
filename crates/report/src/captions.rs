//! The wording and the colours that the sections of several features share.

use moveweave_network::Pattern;

use crate::PageSection;

/// With fewer games a distribution is mostly noise, and is not drawn.
pub(crate) const FEWEST_GAMES: u64 = 20;

/// Says so in the section if there are too few games.
pub fn has_enough(section: &mut PageSection, games: u64, fewest: u64, what: &str) -> bool {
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
pub fn style_of(pattern: Pattern) -> usize {
    match pattern {
        Pattern::Square => 1,
        Pattern::Atari => 2,
        _ => 0,
    }
}

/// The sentence of a caption that explains its small boards.
pub fn how_to_read(pattern: Pattern) -> &'static str {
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
pub fn noun(pattern: Pattern) -> &'static str {
    if pattern == Pattern::Move { "move" } else { "pattern" }
}

/// The paper's figure, for Go only: it has no chess networks.
pub fn go_paper(pattern: Pattern, figure: &str) -> String {
    if pattern == Pattern::Move { String::new() } else { format!(" (Go network paper, {figure}.)") }
}
