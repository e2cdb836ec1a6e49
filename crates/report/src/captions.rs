//! The wording and the colours that the sections of several features share.

use moveweave_network::{NetworkDefinition, Pattern};

use crate::PageSection;

/// The fewest games for which a distribution is drawn. With fewer it is mostly noise.
pub(crate) const FEWEST_GAMES: u64 = 20;

/// Returns whether a network rests on so few games that its figures would be mostly noise. One
/// sequence can be a whole book, and a table of links has no games, so this is never said of those.
pub(crate) fn has_few_games(definition: &NetworkDefinition, games: u64) -> bool {
    games < FEWEST_GAMES && !definition.pattern.is_labelled()
}

/// Returns whether there are at least `fewest` games, and adds a note to `section` if not.
pub fn require_games(section: &mut PageSection, games: u64, fewest: u64, what: &str) -> bool {
    if games >= fewest {
        return true;
    }
    let there_are = if games == 1 { "there is" } else { "there are" };
    section.note(format!(
        "Too few games for {what}: at least {fewest} are needed, and {there_are} {games}."
    ));
    false
}

/// Returns the plot style of a kind of pattern, which has the same colour in every figure.
pub fn style_of(pattern: Pattern) -> usize {
    match pattern {
        Pattern::Square => 1,
        Pattern::Atari => 2,
        _ => 0,
    }
}

/// Returns the sentence of a caption that explains the small boards of this kind of pattern.
pub fn how_to_read(pattern: Pattern) -> &'static str {
    match pattern {
        Pattern::Move => {
            "Each move is shown from the side of the player who made it. A ring marks a capture."
        }
        Pattern::Token | Pattern::Label => "",
        Pattern::Atari => {
            "Black plays at the cross; a triangle marks a stone in atari, \
             and a thick line the edge."
        }
        _ => "Black plays at the cross; a thick line is the edge of the board.",
    }
}

/// Returns the word for a network's node in prose.
pub fn noun(pattern: Pattern) -> &'static str {
    match pattern {
        Pattern::Move => "move",
        Pattern::Token => "token",
        Pattern::Label => "node",
        _ => "pattern",
    }
}

/// Names the nodes of a network for a legend, as in `diamond patterns` or `tokens`.
pub fn nodes_name(pattern: Pattern) -> String {
    match noun(pattern) {
        "pattern" => format!("{pattern} patterns"),
        other => format!("{other}s"),
    }
}

/// Returns the word in prose for what a node stands for each time that it occurs.
pub fn occurrence_noun(pattern: Pattern) -> &'static str {
    if pattern.is_labelled() { noun(pattern) } else { "move" }
}

/// Returns whether the Go network paper has figures on this kind of pattern.
pub fn is_of_go(pattern: Pattern) -> bool {
    matches!(pattern, Pattern::Square | Pattern::Atari | Pattern::Diamond)
}

/// Cites a figure of the Go network paper. Returns nothing for any other game.
pub fn cite_go_paper(pattern: Pattern, figure: &str) -> String {
    if is_of_go(pattern) { format!(" (Go network paper, {figure}.)") } else { String::new() }
}
