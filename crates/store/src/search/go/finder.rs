//! Finding a shape in a game.

use std::ops::ControlFlow;
use std::sync::OnceLock;

use moveweave_rules::go::{Area, MAX_SIZE};
use moveweave_rules::{Color, GameMoves, Move};

use super::horizon::Horizon;
use super::placement::{Placement, Variant};
use super::stones::{Capture, Stones};
use super::triggers::Triggers;
use super::{Shape, ShapePoint};
use crate::search::hit::Receiver;

/// A shape, with its tables for each size of board that it has met.
#[derive(Debug)]
pub struct ShapeFinder {
    shape: Shape,
    by_size: [OnceLock<Box<Tables>>; MAX_SIZE as usize + 1],
}

#[derive(Debug)]
struct Tables {
    variants: Vec<Variant>,
    awaits_move: bool,
    has_stones: bool,
    horizon: Option<Horizon>,
    /// For a move by each [`Color`].
    played: [Triggers; 2],
    /// For the capture of a stone of each.
    captured: [Triggers; 2],
}

impl ShapeFinder {
    pub fn new(shape: Shape) -> Self {
        Self { shape, by_size: Default::default() }
    }

    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    pub(crate) fn find(
        &self,
        play: GameMoves<'_>,
        size: u8,
        captures: &[Capture],
        last_ply: usize,
        receive: impl Receiver,
    ) -> ControlFlow<()> {
        let tables =
            self.by_size[usize::from(size)].get_or_init(|| Tables::new(&self.shape, size).into());
        let stones = Stones::before(play);
        let mut scan = Scan { tables, play, stones, holding: Vec::new(), receive };
        let moves = &play.moves[..play.moves.len().min(last_ply)];
        let moves = tables.horizon.as_ref().map_or(moves, |end| end.open_moves(moves, captures));
        if tables.awaits_move {
            scan.moves::<true>(moves, captures)
        } else {
            scan.start()?;
            scan.moves::<false>(moves, captures)
        }
    }
}

impl Tables {
    fn new(shape: &Shape, size: u8) -> Self {
        let variants = Variant::all(shape, size);
        let awaits_move = shape.awaits_move();
        let colors = [Color::Black, Color::White];
        let played = colors.map(|color| {
            let trigger =
                if awaits_move { ShapePoint::MoveBy(color) } else { ShapePoint::Stone(color) };
            Triggers::of(&variants, |mark| mark == trigger)
        });
        let captured = colors.map(|color| {
            let refusals = [ShapePoint::Empty, ShapePoint::StoneOrEmpty(!color)];
            Triggers::of(&variants, |mark| !awaits_move && refusals.contains(&mark))
        });
        let has_stones =
            shape.cells().any(|(x, y)| matches!(shape.mark(x, y), ShapePoint::Stone(_)));
        Self {
            horizon: Horizon::of(&variants),
            variants,
            awaits_move,
            has_stones,
            played,
            captured,
        }
    }
}

/// One game while it is searched.
struct Scan<'a, R> {
    tables: &'a Tables,
    play: GameMoves<'a>,
    stones: Stones,
    /// The placements that have begun to hold at this ply.
    holding: Vec<Placement>,
    receive: R,
}

impl<R: Receiver> Scan<'_, R> {
    /// The hits before the first move.
    fn start(&mut self) -> ControlFlow<()> {
        let tables = self.tables;
        if tables.has_stones {
            let setups = [self.play.setup_black, self.play.setup_white];
            for (triggers, stones) in tables.played.iter().zip(setups) {
                stones.iter().for_each(|&stone| _ = self.look_at(triggers, stone));
            }
        } else {
            for (number, variant) in (0..).zip(&tables.variants) {
                let holding =
                    variant.areas().filter(|at| variant.holds(&self.stones, at.left, at.top));
                let placement = |Area { left, top, .. }| Placement { variant: number, left, top };
                self.holding.extend(holding.map(placement));
            }
        }
        self.report(0)
    }

    /// Most moves take nothing, so they go through a loop of their own from capture to capture.
    #[inline(always)]
    fn moves<const AWAITS_MOVE: bool>(
        &mut self,
        moves: &[Move],
        captures: &[Capture],
    ) -> ControlFlow<()> {
        let mut played = 0;
        for taken in captures.chunk_by(|a, b| a.ply == b.ply) {
            let index = usize::from(taken[0].ply) - 1;
            let Some(&capturing_move) = moves.get(index) else { break };
            self.quiet_moves::<AWAITS_MOVE>(&moves[..index], played)?;
            self.capture::<AWAITS_MOVE>(index, capturing_move, taken)?;
            played = index + 1;
        }
        self.quiet_moves::<AWAITS_MOVE>(moves, played)
    }

    #[inline(always)]
    fn quiet_moves<const AWAITS_MOVE: bool>(
        &mut self,
        moves: &[Move],
        first: usize,
    ) -> ControlFlow<()> {
        let tables = self.tables;
        let mut color = self.play.mover(first);
        for (index, &mv) in moves.iter().enumerate().skip(first) {
            if !AWAITS_MOVE {
                self.stones.put(mv, color);
            }
            if self.look_at(&tables.played[color as usize], mv) {
                self.report(index + 1)?;
            }
            if AWAITS_MOVE {
                self.stones.put(mv, color);
            }
            color = !color;
        }
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn capture<const AWAITS_MOVE: bool>(
        &mut self,
        index: usize,
        mv: Move,
        taken: &[Capture],
    ) -> ControlFlow<()> {
        let tables = self.tables;
        let color = self.play.mover(index);
        let mut has_hit = AWAITS_MOVE && self.look_at(&tables.played[color as usize], mv);

        self.stones.put(mv, color);
        taken.iter().for_each(|capture| self.stones.remove(capture.point));

        if !AWAITS_MOVE {
            has_hit |= self.look_at(&tables.played[color as usize], mv);
            for capture in taken {
                has_hit |= self.look_at(&tables.captured[!color as usize], capture.point);
            }
        }
        if has_hit { self.report(index + 1) } else { ControlFlow::Continue(()) }
    }

    /// Notes the placements that a change at this point completes, and says if there are any.
    #[inline(always)]
    fn look_at(&mut self, triggers: &Triggers, point: Move) -> bool {
        let groups = triggers.groups_on(point);
        if groups == 0 {
            return false;
        }
        let groups = groups & triggers.groups_around(&self.stones, point);
        if groups == 0 {
            return false;
        }
        let variants = &self.tables.variants;
        triggers.add_holding(groups, variants, &self.stones, point, &mut self.holding);
        !self.holding.is_empty()
    }

    #[inline(never)]
    fn report(&mut self, ply: usize) -> ControlFlow<()> {
        for Placement { variant, left, top } in self.holding.drain(..) {
            let variant = &self.tables.variants[usize::from(variant)];
            (self.receive)(variant.hit(self.play, ply, left, top))?;
        }
        ControlFlow::Continue(())
    }
}
