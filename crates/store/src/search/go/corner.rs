//! Finds the corners of Go games whose lines begin with given moves.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use moveweave_rules::go::{self, BoardSymmetry, GoCornerRegion, MAX_SIZE, PASS};
use moveweave_rules::{Color, GameMoves, Move, line_words};

use crate::search::hit::HitReceiver;
use crate::search::{MoveAfterHit, QueryHit, QueryOrientation, QueryOrientedNextMove};

/// The board size that an error message assumes if the line suits no size.
const USUAL_SIZE: u8 = 19;

/// The first moves in one corner, as the user wrote them. The first stone counts as Black's.
#[derive(Debug)]
pub struct CornerMoveSequence {
    pub size: u8,
    pub corner: GoCornerRegion,
    pub moves: Vec<Move>,
    images: Vec<OrientedCornerSequence>,
}

/// A corner line as it would lie in one corner, on one side of the diagonal.
#[derive(Debug)]
struct OrientedCornerSequence {
    corner: GoCornerRegion,
    symmetry: BoardSymmetry,
    moves: Vec<Move>,
}

impl CornerMoveSequence {
    /// Parses a line such as `Q16 R17 pass R16` for each board size that has it in one corner. The
    /// moves are not checked against the rules, since a ko's threats lie outside the corner.
    pub fn on_each_board(text: &str) -> Result<Vec<Self>, String> {
        let words: Vec<_> = line_words(text).collect();
        let lines: Vec<_> =
            (1..=MAX_SIZE).filter_map(|size| Self::read(&words, size).ok()).collect();
        if lines.is_empty() {
            Self::read(&words, USUAL_SIZE).map(|line| vec![line])
        } else {
            Ok(lines)
        }
    }

    /// Returns the line with the points of the same names on a board of another size.
    pub(crate) fn on_board(&self, size: u8) -> Result<Self, String> {
        let words: Vec<_> = self.moves.iter().map(|&mv| go::move_text(mv, self.size)).collect();
        Self::read(&Vec::from_iter(words.iter().map(String::as_str)), size)
    }

    fn read(words: &[&str], size: u8) -> Result<Self, String> {
        let lines = GoCornerRegion::usual_lines(size);
        let corners = GoCornerRegion::usual(size).ok_or("the board is too small for corners")?;
        let mut moves = Vec::<Move>::new();
        let mut home = None;
        for (number, word) in (1..).zip(words) {
            let refuse = |problem: &str| format!("move {number}, '{word}', {problem}");
            let mv = go::parse_move(word, size)
                .ok_or_else(|| refuse("is neither a point of the board nor a pass"))?;
            if mv == PASS && moves.last().is_none_or(|&last| last == PASS) {
                return Err(refuse(
                    "does not follow a stone; a pass must come between two stones of one side",
                ));
            }
            if mv != PASS && !home.is_some_and(|home: GoCornerRegion| home.takes(mv, &moves)) {
                let corner = corners.into_iter().find(|corner| corner.contains(mv));
                match (home, corner) {
                    (None, Some(_)) => home = corner,
                    (Some(_), Some(_)) => {
                        return Err(refuse("is in a different corner from the first move"));
                    }
                    (Some(home), None) if home.may_take(mv) => {
                        return Err(refuse("is too far from the corner's stones for a pincer"));
                    }
                    (_, None) => {
                        let cause = format!("is not in a corner of {lines} by {lines}");
                        let beyond = ", and is too far out for a pincer or an extension";
                        let has_sides = home.is_some_and(|home| home.reach() > lines);
                        return Err(refuse(&(cause + if has_sides { beyond } else { "" })));
                    }
                }
            }
            moves.push(mv);
        }

        let corner = home.ok_or("a corner line needs a move, as in Q16 R17")?;
        let images = BoardSymmetry::ALL.map(|symmetry| {
            let moves: Vec<_> = moves.iter().map(|&mv| symmetry.apply(mv, size)).collect();
            let corner = corners.into_iter().find(|corner| corner.contains(moves[0]));
            let corner = corner.expect("a corner's image is a corner");
            OrientedCornerSequence { corner, symmetry, moves }
        });
        Ok(Self { size, corner, moves, images: images.into() })
    }

    /// Returns the side whose turn it is after the line.
    pub fn to_move(&self) -> Color {
        if self.moves.len().is_multiple_of(2) { Color::Black } else { Color::White }
    }

    pub(crate) fn find(
        &self,
        play: GameMoves<'_>,
        mut receive: impl HitReceiver,
    ) -> ControlFlow<()> {
        for corner in self.corner.all() {
            let images = self.images.iter().filter(|image| image.corner == corner);
            // After a line on the diagonal, equal moves take the name furthest right, then highest.
            let hit = images.filter_map(|image| self.hit(image, play)).min_by_key(|hit| {
                let point = hit.next.and_then(|next| go::coordinates(next.continuation.mv));
                point.map(|(x, y)| (Reverse(x), y))
            });
            if let Some(hit) = hit {
                receive(hit)?;
            }
        }
        ControlFlow::Continue(())
    }

    fn hit(&self, image: &OrientedCornerSequence, play: GameMoves<'_>) -> Option<QueryHit> {
        let mut line = GoCornerRegion::line(image.corner.moves(play)?);
        let first = line.next().filter(|played| played.point == image.moves[0])?;
        let mut ply = first.ply;
        for &wanted in &image.moves[1..] {
            let played = line.next().filter(|played| played.point == wanted)?;
            if wanted != PASS {
                ply = played.ply;
            }
        }

        let symmetry = image.symmetry;
        let orientation = QueryOrientation { symmetry, swaps_colors: first.color == Color::White };
        let next = line.find(|played| played.point != PASS).map(|played| {
            let point = symmetry.inverse().apply(played.point, self.size);
            let continuation = QueryOrientedNextMove::stone(orientation.color(played.color), point);
            MoveAfterHit::new(played.ply - 1, continuation)
        });
        Some(QueryHit::new(ply, orientation, next))
    }
}
