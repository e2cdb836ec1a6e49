//! The tree as one game with variations, most played first.

use std::path::Path;

use moveweave_openings::{BookEntry, BookStep, Lines, Results};
use moveweave_records::Format;
use moveweave_records::export::{pgn_tag, sgf_move, sgf_property, wrap};
use moveweave_report::words::count;
use moveweave_rules::{Kind, Play, Position};
use moveweave_tree::Tree;

use super::{TreeOptions, TreeSummary};
use crate::options::require;
use crate::output::{Destinations, Draft, FileKind, head};
use crate::{Error, GameFormat, Input};

const TITLE: &str = "Opening book of ";

pub const FILE: FileKind = FileKind { name: "book", is_one: is_book };

pub fn write(
    path: &Path,
    input: &Input,
    options: &TreeOptions,
    lines: &Lines,
    tree: &Tree,
    draft: &mut Draft<TreeSummary>,
) -> Result<(), Error> {
    let (kind, name) = (lines.kind(), path.display());
    let format = if kind == Kind::Chess { GameFormat::Pgn } else { GameFormat::Sgf };
    require(
        GameFormat::by_extension(path).is_none_or(|named| named == format),
        &format!("{name}: a book of {kind} is {format}; end its name in .{format}"),
    )?;
    let target = Destinations::of(input, options).file(path, FILE)?;
    let book = text(lines, tree, options.depth, options.min_games);
    draft.named_file(path, target, |out| out.write_all(book.as_bytes()))?;
    if lines.children(tree, &tree.root()).iter().all(|(_, first)| first.games() < options.min_games)
    {
        let least = count(options.min_games, "game");
        draft.warnings.push(format!("the book is empty: no move has {least}; lower --min-games"));
    }
    Ok(())
}

/// A book looks like a file of games, and games may have been added to one.
fn is_book(path: &Path) -> bool {
    let start = head(path, 100);
    let start = String::from_utf8_lossy(&start);
    let format = if start.starts_with(&format!("[Event \"{TITLE}")) {
        Format::Pgn
    } else if start.starts_with("(;GM[1]FF[4]CA[UTF-8]") && start.contains(&format!("]GN[{TITLE}"))
    {
        Format::Sgf
    } else {
        return false;
    };
    std::fs::read(path).is_ok_and(|text| format.parse(&text, false).len() == 1)
}

fn text(lines: &Lines, tree: &Tree, depth: usize, min_games: usize) -> String {
    let title = format!("{TITLE}{}", count(lines.games.len(), "game"));
    match lines.kind() {
        Kind::Go { size } => {
            let mut text = format!("(;GM[1]FF[4]CA[UTF-8]SZ[{size}]{}", sgf_property("GN", &title));
            lines
                .book(tree, depth, min_games, false, |step| text += &sgf_step(lines.kind(), &step));
            text + ")\n"
        }
        Kind::Chess => {
            let (mut movetext, mut positions) = (String::new(), vec![Position::start(Kind::Chess)]);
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
            positions[entry.index].notation(entry.mv),
            comment(entry.results)
        )
    };
    match step {
        BookStep::Choices(entries) => written(&entries[0]),
        BookStep::Enter(entry) => {
            let text =
                if entry.place > 0 { format!("( {}", written(entry)) } else { String::new() };
            let mut next = positions[entry.index].clone();
            next.play(entry.mv);
            positions.truncate(entry.index + 1);
            positions.push(next);
            text
        }
        BookStep::Leave(entry) => if entry.place > 0 { ") " } else { "" }.into(),
    }
}
