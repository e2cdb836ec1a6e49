//! A repertoire: every position and move of a file, variations included, merged by position.

use foldhash::HashMap;
use moveweave_formats::parse::{game_tree, is_unplayable_line};
use moveweave_rules::notes::{GameTree, Note};
use moveweave_rules::{CanonicalPosition, Color, Game, GameMoves, Move, Position, PositionKey};
use moveweave_store::Selection;

/// Go positions that mirror each other are the same in a repertoire, as they are in a review.
const FOLD: bool = true;

pub struct PreparedRepertoire {
    positions: HashMap<PositionKey, PreparedPosition>,
    /// The lines that are cut short, each up to the move that cannot be played in turn.
    pub broken_lines: Vec<Game>,
}

struct PreparedPosition {
    /// The first line of the file that reaches the position.
    line: Game,
    /// The moves in canonical orientation, in the order of the file.
    moves: Vec<Move>,
}

impl PreparedPosition {
    fn to_move(&self) -> Color {
        self.line.play().mover(self.line.moves.len())
    }
}

impl PreparedRepertoire {
    /// Merges the games of a selection, which must have their notes.
    pub fn of(games: &Selection) -> Self {
        let mut repertoire = Self { positions: HashMap::default(), broken_lines: Vec::new() };
        for game in games.iter().map(|game| game.to_game()) {
            let tree = game_tree(&game).unwrap_or_else(|_| GameTree::of_moves(game.play()));
            repertoire.add_tree(&tree, game.play());
        }
        repertoire
    }

    fn add_tree(&mut self, tree: &GameTree, start: GameMoves<'_>) {
        // Each entry is a line of the tree, and the moves before it.
        let mut pending = std::collections::VecDeque::from([(0, Vec::new())]);
        while let Some((line, mut moves)) = pending.pop_front() {
            let mut position = Position::after(GameMoves { moves: &moves, ..start });
            for node in &tree.lines[line].nodes {
                pending.extend(node.variations().map(|variation| (variation, moves.clone())));
                // The reader has made a comment in brackets of a variation without a legal move.
                let in_brackets = node.notes.iter().filter_map(Note::as_comment);
                for comment in in_brackets.filter(|text| text.starts_with('(')) {
                    self.note_unplayable(comment, &position, GameMoves { moves: &moves, ..start });
                }
                let is_legal = |(side, mv)| side == position.to_move() && position.is_legal(mv);
                if !node.played.is_none_or(is_legal) || node.notes.iter().any(Note::sets_up_stones)
                {
                    self.broken_lines.push(Game::of(GameMoves { moves: &moves, ..start }));
                    break;
                }
                let Some((_, mv)) = node.played else { continue };
                self.add_position(GameMoves { moves: &moves, ..start }, Some(mv));
                moves.push(mv);
                position.play(mv);
            }
            let play = GameMoves { moves: &moves, ..start };
            self.add_position(play, None);
            let last_note = tree.lines[line].nodes.last().and_then(|node| node.notes.last());
            let rest = last_note.and_then(Note::as_comment).filter(|text| !text.starts_with('('));
            if let Some(rest) = rest.filter(|_| line > 0) {
                self.note_unplayable(rest, &position, play);
            }
        }
    }

    /// Counts the line `play` as broken if a comment has moves that cannot follow it.
    fn note_unplayable(&mut self, comment: &str, position: &Position, play: GameMoves<'_>) {
        if play.kind.is_chess() && is_unplayable_line(comment, *position.chess_board()) {
            self.broken_lines.push(Game::of(play));
        }
    }

    fn add_position(&mut self, play: GameMoves<'_>, next: Option<Move>) {
        let position = CanonicalPosition::after(play, FOLD);
        let new = || PreparedPosition { line: Game::of(play), moves: Vec::new() };
        let moves = &mut self.positions.entry(position.key).or_insert_with(new).moves;
        let common = next.map(|mv| position.to_common.common_move(play.kind, mv));
        moves.extend(common.filter(|mv| !moves.contains(mv)));
    }

    pub fn keys(&self) -> impl ExactSizeIterator<Item = PositionKey> {
        self.positions.keys().copied()
    }

    /// Returns the moves from a position in canonical orientation, the main one first.
    pub(crate) fn moves_at(&self, key: PositionKey) -> &[Move] {
        self.positions.get(&key).map_or(&[], |position| &position.moves)
    }

    /// Returns the moves from the position after `play`, as they lie on its board.
    pub fn moves_after(&self, play: GameMoves<'_>) -> Vec<Move> {
        let position = CanonicalPosition::after(play, FOLD);
        let common = self.moves_at(position.key).iter();
        common.map(|&mv| position.to_common.own_move(play.kind, mv)).collect()
    }

    /// Returns the position that a legal move in canonical orientation leads to, if the repertoire
    /// has both positions.
    pub(crate) fn after(&self, key: PositionKey, common_move: Move) -> Option<PositionKey> {
        let play = self.positions.get(&key)?.line.play();
        let mv = CanonicalPosition::after(play, FOLD).to_common.own_move(play.kind, common_move);
        let moves = &[play.moves, &[mv]].concat();
        let next = CanonicalPosition::after(GameMoves { moves, ..play }, FOLD).key;
        self.positions.contains_key(&next).then_some(next)
    }

    /// Returns the side that has several moves in fewer of its positions, if there is one.
    pub fn side(&self) -> Option<Color> {
        let choices = |side| {
            self.positions.values().filter(|it| it.to_move() == side && it.moves.len() > 1).count()
        };
        let [black, white] = [Color::Black, Color::White].map(choices);
        (black != white).then_some(if black < white { Color::Black } else { Color::White })
    }

    /// Returns the side that makes the last move of more lines, as a repertoire's side tends to.
    pub fn side_that_ends_lines(&self) -> Color {
        let ends = self.positions.values().filter(|position| position.moves.is_empty());
        let by_black = ends.clone().filter(|end| end.to_move() == Color::White).count();
        if 2 * by_black > ends.count() { Color::Black } else { Color::White }
    }
}
