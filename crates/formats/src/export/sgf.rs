use moveweave_rules::{Color, Game, Move, Termination, Winner, go};

use super::differs_from_standard;
use super::property::fit_to_property;
use crate::limits::MAX_NAME_LETTERS;
use crate::notes::sgf_escapes::{escaped, printable};
use crate::{header, notes};

/// The properties that are written from the game's fields, or that would change how it is read.
const REWRITTEN: [&str; 22] = [
    "GM", "FF", "CA", "SZ", "PB", "PW", "BR", "WR", "EV", "DT", "KM", "HA", "RE", "PL", "B", "W",
    "AB", "AW", "AE", "HD", "RD", "TIME",
];

/// The rewritten properties whose text may say more than the field that is read from it.
const DESCRIPTIVE: [&str; 8] = ["PB", "PW", "BR", "WR", "EV", "DT", "KM", "RE"];

/// Returns a Go game as SGF `FF[4]` in UTF-8, with its known headers in their standard spelling.
pub fn sgf(game: &Game) -> String {
    let facts = &game.facts;
    let size = game.kind.size().unwrap_or(19);
    let mut text = format!("(;GM[1]FF[4]CA[UTF-8]SZ[{size}]");
    let rank = |side: Color, name| {
        facts.ranks[side as usize]
            .map(|rank| rank.to_string())
            .or(game.tags.get(name).map(first_value))
            .or(facts.elos[side as usize].map(|elo| elo.to_string()))
    };
    let date = facts.date.map(|date| date.to_string());
    // A standard date or result is kept as written, since it may add a second day or the margin.
    let written_date = game.tags.get("DT").map(first_value).filter(|written| {
        facts.date.is_none_or(|date| written.starts_with(&date.to_string()))
            && header::date(written) == facts.date
            && !written.contains(':')
    });
    let result = facts.winner.map(|winner| match winner {
        Winner::Black => "B+",
        Winner::White => "W+",
        Winner::Draw => "0",
    });
    let mut written_result = game.tags.get("RE").map(first_value).filter(|written| {
        written.starts_with(result.unwrap_or("")) && header::go_winner(written) == facts.winner
    });
    // Readers go by a result's first letter, and would make Black the winner of `Both lost`.
    let misleading_result = written_result
        .take_if(|written| result.is_none() && written.starts_with(['B', 'W', 'b', 'w']));
    let result = result.or(misleading_result.as_ref().map(|_| "?"));
    let names_first_player = game.moves.is_empty() || game.play().has_setup();
    let standard_headers = [
        ("PB", game.black.clone()),
        ("BR", rank(Color::Black, "BR")),
        ("PW", game.white.clone()),
        ("WR", rank(Color::White, "WR")),
        ("EV", game.event.clone()),
        ("DT", written_date.or(date)),
        // A standard date has no time of day, so that goes in a property of our own.
        ("TIME", facts.time.map(|time| time.to_string())),
        ("KM", facts.komi.map(|komi| komi.to_string())),
        // With `HA[1]`, the single setup stone would be read back as Black's first move.
        ("HA", (facts.handicap > 1).then(|| facts.handicap.to_string())),
        ("RE", written_result.or(result.map(|result| format!("{result}{}", way_of_winning(game))))),
        ("PL", names_first_player.then(|| letter(game.first_player).to_string())),
    ];
    for (name, value) in &standard_headers {
        text.extend(value.iter().map(|value| sgf_property(name, value)));
    }
    for (name, standard) in standard_headers.iter().filter(|(name, _)| DESCRIPTIVE.contains(name)) {
        let private = format!("{name}X");
        let standard = standard.as_deref().unwrap_or_default();
        let header = game.tags.get(name).filter(|header| differs_from_standard(header, standard));
        if let (Some(header), None) = (header, game.tags.get(&private)) {
            text += &sgf_property(&private, header);
        }
    }
    text += &other_headers(game, size);
    for (name, stones) in [("AB", &game.setup_black), ("AW", &game.setup_white)] {
        text += if stones.is_empty() { "" } else { name };
        text.extend(stones.iter().map(|&stone| format!("[{}]", go::sgf_text(stone))));
    }
    if let Some(nodes) = notes::movetext(game) {
        let after_root = nodes.strip_prefix(';').filter(|rest| rest.starts_with('('));
        return text + &broken_into_lines(after_root.unwrap_or(&nodes)) + ")\n";
    }
    for (index, &mv) in game.moves.iter().enumerate() {
        text += if index % 12 == 0 { "\n" } else { "" };
        text += &sgf_move(game.play().mover(index), mv);
    }
    text + ")\n"
}

/// Returns what follows the `+` of a result: a letter or the margin, as far as it is known.
fn way_of_winning(game: &Game) -> String {
    let has_winner = game.facts.winner.and_then(Winner::color).is_some();
    let margin = header::go_margin(|name| game.tags.get(name)).filter(|&points| points > 0.0);
    match (header::termination_of(game).filter(|_| has_winner), margin) {
        (Some(Termination::Resignation), _) => "R".into(),
        (Some(Termination::Time), _) => "T".into(),
        (Some(Termination::Forfeit), _) => "F".into(),
        (Some(Termination::Score), Some(points)) => points.to_string(),
        _ => String::new(),
    }
}

/// Starts a line before the first of some standard nodes, and before any that follows a full line.
fn broken_into_lines(nodes: &str) -> String {
    const LINE_WIDTH: usize = 72;
    let mut text = String::with_capacity(nodes.len() + nodes.len() / 50);
    let mut line_start = None;
    let (mut is_in_value, mut is_escaped) = (false, false);

    for c in nodes.chars() {
        let starts_node = !is_in_value && (c == '(' || c == ';' && !text.ends_with('('));
        if starts_node && line_start.is_none_or(|start| text.len() - start >= LINE_WIDTH) {
            text.push('\n');
            line_start = Some(text.len());
        }
        text.push(c);
        is_in_value = c == '[' || is_in_value && (c != ']' || is_escaped);
        is_escaped = c == '\\' && !is_escaped;
    }
    text
}

/// Writes the remaining headers. One that does not fit its property's type, such as `TM[3h]`, is
/// also kept whole under its name plus `X`.
fn other_headers(game: &Game, size: u8) -> String {
    let is_property = |name: &str| {
        (1..=MAX_NAME_LETTERS).contains(&name.len())
            && name.bytes().all(|byte| byte.is_ascii_uppercase())
            && !REWRITTEN.contains(&name)
    };
    let mut text = String::new();
    let mut write = |name: &str, values: Vec<String>| {
        if !values.is_empty() {
            text += &format!("{name}[{}]", values.join("]["));
        }
    };
    for (name, value) in game.tags.iter().filter(|(name, _)| is_property(name)) {
        let value: String = printable(value).collect();
        let fitted = fit_to_property(name, &value, size);
        write(name, fitted.values);
        let private = format!("{name}X");
        if fitted.is_partial && game.tags.get(&private).is_none() {
            write(&private, fit_to_property(&private, &value, size).values);
        }
    }
    text
}

/// Returns a header's first value as it will be written, so that checks of it hold for the export.
fn first_value(value: &str) -> String {
    printable(value.lines().next().unwrap_or("")).collect()
}

fn letter(color: Color) -> char {
    if color == Color::Black { 'B' } else { 'W' }
}

pub fn sgf_move(color: Color, mv: Move) -> String {
    format!(";{}[{}]", letter(color), go::sgf_text(mv))
}

pub fn sgf_property(name: &str, value: &str) -> String {
    format!("{name}[{}]", escaped(value))
}
