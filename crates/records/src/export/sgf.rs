use moveweave_rules::{Color, Game, Move, Winner, go};

use crate::header;

/// Properties that are written from the game's fields, or that would change how it is read.
const REWRITTEN: [&str; 23] = [
    "GM", "FF", "CA", "SZ", "PB", "PW", "BR", "WR", "EV", "DT", "KM", "HA", "RE", "PL", "B", "W",
    "AB", "AW", "AE", "KO", "HD", "RD", "TIME",
];

/// A Go game as FF[4] in UTF-8, with its known headers in their standard spelling.
pub fn sgf(game: &Game) -> String {
    let facts = &game.facts;
    let mut text = format!("(;GM[1]FF[4]CA[UTF-8]SZ[{}]", game.kind.size().unwrap_or(19));
    let rank = |side: Color, name| {
        facts.ranks[side as usize]
            .map(|rank| rank.to_string())
            .or(game.tags.get(name).map(first_value))
    };
    let date = facts.date.map(|date| date.to_string());
    // What is written stays where it is standard, as it can say more: the margin, or the second day.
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
    let written_result = game.tags.get("RE").map(first_value).filter(|written| {
        written.starts_with(result.unwrap_or("")) && header::go_winner(written) == facts.winner
    });
    for (name, value) in [
        ("PB", game.black.clone()),
        ("BR", rank(Color::Black, "BR")),
        ("PW", game.white.clone()),
        ("WR", rank(Color::White, "WR")),
        ("EV", game.event.clone()),
        ("DT", written_date.or(date)),
        // A standard date has no time of day, so that goes in a property of our own.
        ("TIME", facts.time.map(|time| time.to_string())),
        ("KM", facts.komi.map(|komi| komi.to_string())),
        ("HA", (facts.handicap > 0).then(|| facts.handicap.to_string())),
        ("RE", written_result.or(result.map(String::from))),
        (
            "PL",
            (game.moves.is_empty() || game.play().has_setup())
                .then(|| letter(game.first_player).to_string()),
        ),
    ] {
        text.extend(value.map(|value| sgf_property(name, &value)));
    }
    let is_property = |name: &str| {
        (1..=8).contains(&name.len()) && name.bytes().all(|byte| byte.is_ascii_uppercase())
    };
    for (name, value) in
        game.tags.iter().filter(|(name, _)| is_property(name) && !REWRITTEN.contains(name))
    {
        text += &sgf_property(name, value);
    }
    for (name, stones) in [("AB", &game.setup_black), ("AW", &game.setup_white)] {
        text += if stones.is_empty() { "" } else { name };
        text.extend(stones.iter().map(|&stone| format!("[{}]", go::sgf_text(stone))));
    }
    for (index, &mv) in game.moves.iter().enumerate() {
        text += if index % 12 == 0 { "\n" } else { "" };
        text += &sgf_move(game.play().mover(index), mv);
    }
    text + ")\n"
}

/// As it will be written, so that a check of its meaning holds for the exported text.
fn first_value(value: &str) -> String {
    plain(value.lines().next().unwrap_or("")).collect()
}

fn plain(value: &str) -> impl Iterator<Item = char> {
    value.chars().map(|c| if c.is_control() && c != '\n' { ' ' } else { c })
}

fn letter(color: Color) -> char {
    if color == Color::Black { 'B' } else { 'W' }
}

pub fn sgf_move(color: Color, mv: Move) -> String {
    format!(";{}[{}]", letter(color), go::sgf_text(mv))
}

pub fn sgf_property(name: &str, value: &str) -> String {
    // Tolerant readers judge a bracket by what is near it, so near one nothing may look like SGF.
    let special = if value.contains(['[', ']']) { "\\[]()" } else { "\\" };
    let escaped =
        plain(value).flat_map(|c| special.contains(c).then_some('\\').into_iter().chain([c]));
    format!("{name}[{}]", escaped.collect::<String>())
}
