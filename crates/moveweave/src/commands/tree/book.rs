//! The tree as one game with variations, most played first.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use moveweave_openings::{BookEntry, BookStep, Lines, Results};
use moveweave_records::export::{pgn_tag, sgf_move, sgf_property, wrap};
use moveweave_report::words::count;
use moveweave_rules::chess::Position;
use moveweave_rules::{Kind, Play};
use moveweave_tree::Tree;

use super::{TreeOptions, TreeSummary};
use crate::options::require;
use crate::output::Draft;
use crate::{Error, GameFormat, Input};

const TITLE: &str = "Opening book of ";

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
    require(
        !holds_something_else(path),
        &format!("{name} is not an earlier book, and would be overwritten; choose another name"),
    )?;
    let inputs = [input.paths.as_slice(), &options.own.reference].concat();
    let book = text(lines, tree, options.depth, options.min_games);
    draft.named_file(path, &inputs, |out| out.write_all(book.as_bytes()))?;
    if lines.children(tree, &tree.root()).iter().all(|(_, first)| first.games() < options.min_games)
    {
        let least = count(options.min_games, "game");
        draft.warnings.push(format!("the book is empty: no move has {least}; lower --min-games"));
    }
    let holds_book = |folder: &&PathBuf| {
        let both = folder.canonicalize().ok().zip(path.canonicalize().ok());
        both.is_some_and(|(folder, book)| book.starts_with(folder))
    };
    draft.warnings.extend(inputs.iter().find(holds_book).map(|folder| {
        format!("{name} lies in {}, where a later run may read it as a game", folder.display())
    }));
    Ok(())
}

/// A book looks like a file of games, so a slip in its name could cost a collection.
fn holds_something_else(path: &Path) -> bool {
    let mut head = Vec::new();
    path.is_file()
        && File::open(path).and_then(|file| file.take(100).read_to_end(&mut head)).is_ok()
        && !head.is_empty()
        && !String::from_utf8_lossy(&head).contains(TITLE)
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
