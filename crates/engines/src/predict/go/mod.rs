//! What a model knows of a point in Go. It sees the board and the earlier moves, no more, and sees
//! the same in every orientation.

/// A table of a function of a byte, where arithmetic would show in the time.
macro_rules! table {
    (|$index:ident| $value:expr) => {{
        let mut table = [0; 256];
        let mut $index = 0;
        while $index < table.len() {
            table[$index] = $value;
            $index += 1;
        }
        table
    }};
}

mod chains;
mod field;
mod fight;
mod geometry;
mod ladder;
mod memory;
mod rings;
mod sectors;
mod surroundings;
#[cfg(test)]
mod tests;

use moveweave_rules::go::{Board, PASS};
use moveweave_rules::{Color, Move, Position};

use self::fight::Fight;
use self::geometry::{OFFSET_CLASSES, Offsets, at, closeness};
use self::memory::{ILLEGAL, Look, Source};
use self::rings::Rings;
use self::sectors::Sectors;
use crate::predict::features::{
    Class, Describe, GLANCE, Standing, class, doublings, flag, nested, up_to,
};
use crate::predict::scene::View;

pub use self::memory::Memory;

const DIAMONDS: u32 = 193_995;
const SQUARES: u32 = 2051;
/// The screen's classes of the moves since a point was disturbed, and of a side's influence there.
const QUIET: [u8; 256] = table!(|moves| if moves > 64 { 7 } else { doublings(moves as u32) as u8 });
const PRESENCE: [u8; 256] =
    table!(|influence| if influence < 96 { influence as u8 / 8 } else { 11 });

/// A position as the side to move sees it.
pub struct GoView<'a> {
    board: &'a Board,
    memory: &'a Memory,
    mover: Color,
    /// From the last move, the one before, and so on.
    offsets: [Offsets; 4],
    stage: Class,
}

impl<'a> GoView<'a> {
    #[inline(always)]
    pub fn new(position: &'a Position, memory: &'a Memory) -> Self {
        let board = board_of(position);
        // By the root of the move's number as it would be on the full board.
        let on_full_board = position.ply() * 361 / usize::from(board.size()).pow(2);
        Self {
            board,
            memory,
            mover: position.to_move(),
            offsets: memory.recent.map(Offsets::from),
            stage: up_to(on_full_board.isqrt() as u32, 18),
        }
    }

    #[inline(always)]
    fn look(&self, point: Move) -> Look {
        self.memory.looks[self.mover as usize][at(point)]
    }

    /// From the move that was made `back` moves before the last.
    #[inline(always)]
    fn offset(&self, back: usize, point: Move) -> Class {
        class(self.offsets[back].to(point), OFFSET_CLASSES)
    }

    #[inline(always)]
    fn place(&self, point: Move) -> Class {
        class(self.memory.places[at(point)], geometry::PLACES)
    }

    #[inline(always)]
    fn influence(&self, side: Color, point: Move) -> u8 {
        self.memory.surroundings.influence[side as usize][point]
    }

    /// How long ago something happened, and by the lowest bit whose move it was.
    #[inline(always)]
    fn age(&self, number: u16, cases: u32) -> Class {
        let age = self.memory.moves.wrapping_sub(number);
        up_to(doublings((age / 2).into()), cases).and(flag(age % 2 == 1))
    }

    /// Where an earlier move lies from a point, whose it was, and whether it is one of the last
    /// two.
    #[inline(always)]
    fn relation(&self, source: &Source, point: Move) -> Class {
        let offset = class(Offsets::from(source.point).to(point), OFFSET_CLASSES);
        offset.and(self.age(source.number, 2))
    }
}

impl View for GoView<'_> {
    #[inline(always)]
    fn glance(&self, mut visit: impl FnMut(Move, [Class; GLANCE])) {
        let ko = self.board.ko().unwrap_or(PASS);
        let surroundings = &self.memory.surroundings;
        for &point in self.memory.empty.as_slice() {
            let Look { diamond, square, tactics } = self.look(point);
            if (tactics == ILLEGAL) | (point == ko) {
                continue;
            }
            let last = self.offset(0, point);
            let near = class(closeness(last.case() as u8), 4);
            let quiet = self.memory.moves.wrapping_sub(surroundings.disturbed[point]);
            let quiet = class(QUIET[usize::from(quiet.min(255))], 8);
            let ours = class(PRESENCE[usize::from(self.influence(self.mover, point))], 12);
            let theirs = class(PRESENCE[usize::from(self.influence(!self.mover, point))], 12);
            visit(
                point,
                [
                    class(diamond, DIAMONDS),
                    class(square, SQUARES).and(near),
                    class(tactics, chains::TACTICS).and(near),
                    last.and(self.offset(1, point)),
                    self.stage.and(self.place(point)),
                    quiet.and(ours).and(theirs),
                ],
            );
        }
    }

    #[inline(always)]
    fn study(&self, point: Move, standing: Standing, out: &mut impl Describe) {
        let Self { board, memory, mover, .. } = *self;
        let look = self.look(point);
        let ours = Fight::at(point, mover, board, memory);
        let theirs = Fight::at(point, !mover, board, memory);
        let rings = Rings::around(point, &memory.marks[mover as usize], memory.recent);
        let our_influence = self.influence(mover, point);
        let their_influence = self.influence(!mover, point);
        let sectors = Sectors::around(point, mover, memory);
        let horizons = sectors.horizons();

        let classes = [
            sectors.quarter(1, 1).like_next(),
            sectors.quarter(1, -1).like_next(),
            sectors.quarter(-1, 1).like_next(),
            sectors.quarter(-1, -1),
            sectors.ray(1, 0).like_next(),
            sectors.ray(-1, 0).like_next(),
            sectors.ray(0, 1).like_next(),
            sectors.ray(0, -1),
            horizons[0].like_next(),
            horizons[1].like_next(),
            horizons[2].like_next(),
            horizons[3],
            class(look.square, SQUARES),
            standing.own_class(),
            standing.best_class(),
            self.stage.and(flag(mover == Color::Black)),
            self.place(point),
            self.offset(0, point),
            self.offset(1, point),
            self.offset(2, point),
            self.offset(3, point),
            self.age(memory.surroundings.disturbed[point], 8),
            self.age(memory.emptied[at(point)], 5),
            up_to(our_influence / 6, 20),
            up_to(their_influence / 6, 20),
            memory.last_effect.and(flag(board.ko().is_some())),
            ours.outcome(),
            theirs.outcome(),
            ours.weakest.class(),
            theirs.weakest.class(),
            ours.next_weakest.class(),
            theirs.next_weakest.class(),
            ours.weakest_foe.class(),
            theirs.weakest_foe.class(),
            self.age(ours.changed, 4),
            self.age(theirs.changed, 4),
            ours.attack.and(theirs.attack),
            ours.diagonal.and(theirs.diagonal),
        ];
        out.describe(classes, [rings.stones, rings.replies]);
    }

    #[inline(always)]
    fn links(&self, point: Move, communities: &[u8], out: &mut impl Describe) {
        let look = self.look(point);
        let [latest, earlier] = self.memory.links_to(point);
        let to_latest = self.relation(latest, point);
        let to_earlier = self.relation(earlier, point);
        let community = |diamond: u32| class(communities[diamond as usize], 64);

        let classes = [
            class(look.square, SQUARES),
            class(latest.square, SQUARES),
            class(earlier.square, SQUARES),
            to_latest,
            to_earlier,
            self.age(latest.number, 8),
            community(look.diamond),
            community(latest.diamond),
        ];
        let link = |source: &Source, relation: Class| {
            u64::from(relation.case()) << 32
                | u64::from(source.square) << 16
                | u64::from(look.square)
        };
        let latest_link = link(latest, to_latest);
        let earlier_link = link(earlier, to_earlier);
        let [diamond, latest_diamond, earlier_diamond] =
            [look.diamond, latest.diamond, earlier.diamond].map(u64::from);
        let from_latest = [latest_link, diamond, latest_diamond, earlier_link, earlier_diamond];
        let from_earlier = [earlier_link, latest_link, diamond, earlier_diamond, latest_diamond];
        out.describe(classes, [nested(1, from_latest), nested(2, from_earlier)]);
    }
}

#[inline(always)]
fn board_of(position: &Position) -> &Board {
    match position.board() {
        moveweave_rules::Board::Go(board) => board,
        moveweave_rules::Board::Chess(_) => unreachable!("a scene has the memory of its own game"),
    }
}
