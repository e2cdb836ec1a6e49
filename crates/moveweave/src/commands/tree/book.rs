//! The tree as one game with variations, most played first.

use moveweave_openings::{BookEntry, BookStep, Lines, Results};
use moveweave_records::export::{pgn_tag, sgf_move, sgf_property, wrap};
use moveweave_report::words::count;
use moveweave_rules::chess::Position;
use moveweave_rules::{Kind, Play};
use moveweave_tree::Tree;

pub fn text(lines: &Lines, tree: &Tree, depth: usize, min_games: usize) -> String {
    let title = format!("Opening book of {}", count(lines.games.len(), "game"));
    match lines.kind() {
        Kind::Go { size } => {
            let mut text = format!("(;GM[1]FF[4]CA[UTF-8]SZ[{size}]{}", sgf_property("GN", &title));
            lines
                .book(tree, depth, min_games, false, |step| text += &sgf_step(lines.kind(), &step));
            text + ")\n"
        }
        Kind::Chess => {
            let (mut movetext, mut positions) = (String::new(), vec![Position::START]);
            lines.book(tree, depth, min_games, true, |step| {
                movetext += &pgn_step(&mut positions, &step)
            });
            let roster = [
                ("Event", title.as_str()),
                ("Site", "?"),
                ("Date", "????.??.??"),
                ("Round", "?"),
                ("White", "?"),
                ("Black", "?"),
                ("Result", "*"),
            ];
            format!(
                "{}\n{}\n",
                roster.map(|(name, value)| pgn_tag(name, value)).concat(),
                wrap(&(movetext + "*"))
            )
        }
    }
}

fn comment(results: Results) -> String {
    format!(
        "{}: White {}, draws {}, Black {}",
        count(results.games, "game"),
        results.white_wins,
        results.draws,
        results.black_wins
    )
}

fn sgf_step(kind: Kind, step: &BookStep) -> String {
    match step {
        BookStep::Enter(entry) => {
            let (open, mover) = (
                if entry.siblings > 1 { "(" } else { "" },
                Play::from_start(kind, &[]).mover(entry.index),
            );
            format!(
                "\n{open}{}{}",
                sgf_move(mover, entry.mv),
                sgf_property("C", &comment(entry.results))
            )
        }
        BookStep::Leave(entry) if entry.siblings > 1 => ")".into(),
        _ => String::new(),
    }
}

/// `positions` has the position before each ply of the current line.
fn pgn_step(positions: &mut Vec<Position>, step: &BookStep) -> String {
    let written = |entry: &BookEntry| {
        let dots = if entry.index.is_multiple_of(2) { "." } else { "..." };
        format!(
            "{}{dots} {} {{{}}} ",
            entry.index / 2 + 1,
            positions[entry.index].san(entry.mv),
            comment(entry.results)
        )
    };
    match step {
        BookStep::Choices(entries) => written(&entries[0]),
        BookStep::Enter(entry) => {
            let text =
                if entry.place > 0 { format!("( {}", written(entry)) } else { String::new() };
            let mut next = positions[entry.index];
            next.replay(entry.mv);
            positions.truncate(entry.index + 1);
            positions.push(next);
            text
        }
        BookStep::Leave(entry) => if entry.place > 0 { ") " } else { "" }.into(),
    }
}
