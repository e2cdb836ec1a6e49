//! Writes an opening tree as one game with variations, most played first, as SGF or as PGN.

use moveweave_formats::export::{pgn_tag, sgf_move, sgf_property, wrap};
use moveweave_numerics::tree::PrefixTree;
use moveweave_openings::{
    BookEntry, BookTraversalEvent, Lines, MainLineFirstOrLast, OpeningLineKind,
};
use moveweave_rules::{GameKind, GameMoves, Position, WinDrawCounts};

use crate::lines::count_of;
use crate::words::count;

/// The start of a book's title, which tells a book from a file of games.
const TITLE: &str = "Opening book of ";

const SGF_START: &str = "(;GM[1]FF[4]CA[UTF-8]";

/// Returns the book of the lines that at least `min_games` games share, down to `depth`.
pub fn text(lines: &Lines, tree: &PrefixTree, depth: usize, min_games: usize) -> String {
    let title = format!("{TITLE}{}", count_of(lines.line_kind(), lines.games.len()));
    match lines.kind() {
        GameKind::Go { size } => {
            let mut sgf = format!("{SGF_START}SZ[{size}]{}", sgf_property("GN", &title));
            lines.book(tree, depth, min_games, MainLineFirstOrLast::First, |step| {
                add_sgf_step(&mut sgf, lines.line_kind(), &step)
            });
            sgf + ")\n"
        }
        GameKind::Chess | GameKind::Chess960 => {
            let positions = vec![Position::start(GameKind::Chess)];
            let mut movetext = BookMovetext { text: String::new(), positions };
            lines.book(tree, depth, min_games, MainLineFirstOrLast::Last, |step| {
                movetext.add(&step)
            });
            format!("{}\n{}\n", pgn_tags(&title), wrap(&(movetext.text + "*")))
        }
    }
}

pub fn is_empty(lines: &Lines, tree: &PrefixTree, min_games: usize) -> bool {
    lines.children(tree, &tree.root()).iter().all(|(_, branch)| branch.games() < min_games)
}

pub fn emptiness_warning(min_games: usize) -> String {
    format!("the book is empty: no move has {}; lower `min_games`", count(min_games, "game"))
}

fn comment(kind: OpeningLineKind, results: WinDrawCounts) -> String {
    let WinDrawCounts { games, white_wins, draws, black_wins } = results;
    format!("{}: White {white_wins}, draws {draws}, Black {black_wins}", count_of(kind, games))
}

/// Appends a step. Where there is a choice, SGF puts every move in brackets, the main one too.
fn add_sgf_step(sgf: &mut String, kind: OpeningLineKind, step: &BookTraversalEvent) {
    match step {
        BookTraversalEvent::Enter(entry) => {
            sgf.push('\n');
            if entry.siblings > 1 {
                sgf.push('(');
            }
            let mover = GameMoves::from_start(kind.game, &[]).mover(entry.index);
            *sgf += &sgf_move(mover, entry.mv);
            *sgf += &sgf_property("C", &comment(kind, entry.results));
        }
        BookTraversalEvent::Leave(entry) if entry.siblings > 1 => sgf.push(')'),
        BookTraversalEvent::Leave(_) | BookTraversalEvent::Choices(_) => {}
    }
}

fn pgn_tags(title: &str) -> String {
    let roster = [
        ("Event", title),
        ("Site", "?"),
        ("Date", "????.??.??"),
        ("Round", "?"),
        ("White", "?"),
        ("Black", "?"),
        ("Result", "*"),
    ];
    roster.map(|(name, value)| pgn_tag(name, value)).concat()
}

struct BookMovetext {
    text: String,
    /// The position before each ply of the current line.
    positions: Vec<Position>,
}

impl BookMovetext {
    /// Appends a step. PGN has the main move, the side lines in brackets, then the main line.
    fn add(&mut self, step: &BookTraversalEvent) {
        match step {
            BookTraversalEvent::Choices(entries) => self.write_move(&entries[0]),
            BookTraversalEvent::Enter(entry) => {
                if entry.place > 0 {
                    self.text += "( ";
                    self.write_move(entry);
                }
                self.play(entry);
            }
            BookTraversalEvent::Leave(entry) if entry.place > 0 => self.text += ") ",
            BookTraversalEvent::Leave(_) => {}
        }
    }

    fn write_move(&mut self, entry: &BookEntry) {
        let move_number = entry.index / 2 + 1;
        let dots = if entry.index.is_multiple_of(2) { "." } else { "..." };
        let notation = self.positions[entry.index].notation(entry.mv);
        let comment =
            comment(OpeningLineKind { game: GameKind::Chess, corner: None }, entry.results);
        self.text += &format!("{move_number}{dots} {notation} {{{comment}}} ");
    }

    fn play(&mut self, entry: &BookEntry) {
        let mut next = self.positions[entry.index].clone();
        next.play(entry.mv);
        self.positions.truncate(entry.index + 1);
        self.positions.push(next);
    }
}
