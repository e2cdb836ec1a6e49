//! Writes an opening tree as one game with variations, most played first, as SGF or as PGN. A book
//! of Chess960 has one such game for each start position.

use moveweave_formats::export::{pgn_tag, sgf_move, sgf_property, wrap};
use moveweave_numerics::tree::PrefixTree;
use moveweave_openings::{BookEntry, BookTraversalEvent, Lines, MainLineFirstOrLast, scoring_side};
use moveweave_rules::{Color, GameKind, GameMoves, Position, WinDrawCounts};

use crate::lines::{count_of, unit};
use crate::words::{color_title, count, game_source, game_title, joined, percent, safe_comment};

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
                add_sgf_step(&mut sgf, lines, &step)
            });
            sgf + ")\n"
        }
        GameKind::Chess => {
            let mut movetext = BookMovetext::new(lines);
            lines.book(tree, depth, min_games, MainLineFirstOrLast::Last, |step| {
                movetext.add(&step)
            });
            format!("{}\n{}\n", pgn_tags(&title), wrap(&(movetext.text + "*")))
        }
        GameKind::Chess960 => chess960_games(lines, tree, depth, min_games),
        GameKind::Sequence => String::new(),
    }
}

/// Returns a game for each start that has a move in the book, the most played start first.
fn chess960_games(lines: &Lines, tree: &PrefixTree, depth: usize, min_games: usize) -> String {
    let mut games = Vec::new();
    let mut movetext = BookMovetext::new(lines);
    // The book follows the games for `depth` plies after their start.
    let depth = depth.saturating_add(1);
    lines.book(tree, depth, min_games, MainLineFirstOrLast::Last, |step| match step {
        BookTraversalEvent::Choices(starts) if starts[0].index == 0 => {}
        BookTraversalEvent::Enter(start) if start.index == 0 => movetext.play(&start),
        BookTraversalEvent::Leave(start) if start.index == 0 => {
            let moves = std::mem::take(&mut movetext.text);
            if !moves.is_empty() {
                let tags = chess960_tags(&start, &movetext.positions[1]);
                games.push((start.place, format!("{tags}\n{}\n", wrap(&(moves + "*")))));
            }
        }
        _ => movetext.add(&step),
    });
    games.sort_unstable();
    joined(games.into_iter().map(|(_, game)| game), "\n")
}

fn chess960_tags(start: &BookEntry, position: &Position) -> String {
    let back_rank = GameKind::Chess960.move_text(start.mv);
    let title = format!("{TITLE}{} from {back_rank}", count(start.results.games, "game"));
    let fen = format!("{} 0 1", position.chess_board().fen());
    let more = [("Variant", "Chess960"), ("SetUp", "1"), ("FEN", &fen)];
    pgn_tags(&title) + &more.map(|(name, value)| pgn_tag(name, value)).concat()
}

/// Returns whether no first move has `min_games` games.
pub fn is_empty(lines: &Lines, tree: &PrefixTree, min_games: usize) -> bool {
    let mut has_a_move = false;
    let start_depth = lines.kind().start_depth();
    lines.book(tree, start_depth + 1, min_games, MainLineFirstOrLast::First, |step| {
        has_a_move |= matches!(step, BookTraversalEvent::Enter(it) if it.index == start_depth);
    });
    !has_a_move
}

pub fn emptiness_warning(min_games: usize) -> String {
    format!("the book is empty: no move has {}; lower `min_games`", count(min_games, "game"))
}

/// Describes a move's games, and names a model game at the end of a line.
fn comment(lines: &Lines, entry: &BookEntry) -> String {
    let WinDrawCounts { games, white_wins, draws, black_wins } = entry.results;
    let games = count_of(lines.line_kind(), games);
    let mut text = format!("{games}: White {white_wins}, draws {draws}, Black {black_wins}.");
    text += &format!(" Played in {} of the {}s", percent(entry.share), unit(lines.line_kind()));
    text += &match entry.years {
        Some([first, last]) if first < last => format!(", from {first} to {last}."),
        Some([year, _]) => format!(", in {year}."),
        None => ".".into(),
    };
    let side = scoring_side(lines.kind(), entry.index + 1);
    if let Some(score) = entry.results.score(side) {
        text += &format!(" {} scores {}.", color_title(side), percent(score));
    }
    if let Some(line) = entry.model_game {
        let (selection, game) = (&lines.selection, lines.game(line));
        let (title, source) = (game_title(selection, game), game_source(selection, game));
        text += &format!(" Model game: {title} ({source}).");
    }
    safe_comment(&text)
}

/// Appends a step. Where there is a choice, SGF puts every move in brackets, the main one too.
fn add_sgf_step(sgf: &mut String, lines: &Lines, step: &BookTraversalEvent) {
    match step {
        BookTraversalEvent::Enter(entry) => {
            sgf.push('\n');
            if entry.siblings > 1 {
                sgf.push('(');
            }
            let mover = GameMoves::from_start(lines.kind(), &[]).mover(entry.index);
            *sgf += &sgf_move(mover, entry.mv);
            *sgf += &sgf_property("C", &comment(lines, entry));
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

struct BookMovetext<'a> {
    lines: &'a Lines,
    text: String,
    /// The position before each ply of the current line.
    positions: Vec<Position>,
}

impl<'a> BookMovetext<'a> {
    fn new(lines: &'a Lines) -> Self {
        Self { lines, text: String::new(), positions: vec![Position::start(lines.kind())] }
    }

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
        let position = &self.positions[entry.index];
        let move_number = GameMoves::from_start(self.lines.kind(), &[]).move_number(entry.index);
        let dots = if position.to_move() == Color::White { "." } else { "..." };
        let notation = position.notation(entry.mv);
        let comment = comment(self.lines, entry);
        self.text += &format!("{move_number}{dots} {notation} {{{comment}}} ");
    }

    fn play(&mut self, entry: &BookEntry) {
        let mut next = self.positions[entry.index].clone();
        next.play(entry.mv);
        self.positions.truncate(entry.index + 1);
        self.positions.push(next);
    }
}
