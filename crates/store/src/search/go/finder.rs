//! Finds a Go shape in a game.

use std::ops::ControlFlow;
use std::sync::OnceLock;

use moveweave_rules::go::{BoardRectangle, MAX_SIZE};
use moveweave_rules::{Color, GameMoves, Move};

use super::cutoff::GoShapeSearchCutoff;
use super::placement::{GoShapePlacement, OrientedGoShape};
use super::stones::{CapturedStone, PackedGoBoard};
use super::triggers::ShapeCompletionTable;
use super::{GoShape, GoShapeCell};
use crate::search::hit::HitReceiver;

/// Searches games for one shape, with lookup tables that are built once for each board size.
#[derive(Debug)]
pub struct GoShapeFinder {
    shape: GoShape,
    by_size: [OnceLock<Box<GoShapeLookupTables>>; MAX_SIZE as usize + 1],
}

#[derive(Debug)]
struct GoShapeLookupTables {
    variants: Vec<OrientedGoShape>,
    awaits_move: bool,
    has_stones: bool,
    cutoff: Option<GoShapeSearchCutoff>,
    /// The triggers for a move by each [`Color`].
    played: [ShapeCompletionTable; 2],
    /// The triggers for the capture of a stone of each [`Color`].
    captured: [ShapeCompletionTable; 2],
}

impl GoShapeFinder {
    pub fn new(shape: GoShape) -> Self {
        Self { shape, by_size: Default::default() }
    }

    pub fn shape(&self) -> &GoShape {
        &self.shape
    }

    pub(crate) fn find(
        &self,
        play: GameMoves<'_>,
        size: u8,
        captures: &[CapturedStone],
        last_ply: usize,
        receive: impl HitReceiver,
    ) -> ControlFlow<()> {
        let tables = self.by_size[usize::from(size)]
            .get_or_init(|| GoShapeLookupTables::new(&self.shape, size).into());
        let stones = PackedGoBoard::before(play);
        let mut search = GoShapeSearchState { tables, play, stones, holding: Vec::new(), receive };
        let moves = &play.moves[..play.moves.len().min(last_ply)];
        let moves = tables.cutoff.as_ref().map_or(moves, |end| end.open_moves(moves, captures));
        if tables.awaits_move {
            search.moves::<true>(moves, captures)
        } else {
            search.start()?;
            search.moves::<false>(moves, captures)
        }
    }
}

impl GoShapeLookupTables {
    fn new(shape: &GoShape, size: u8) -> Self {
        let variants = OrientedGoShape::all(shape, size);
        let awaits_move = shape.awaits_move();
        let colors = [Color::Black, Color::White];
        let played = colors.map(|color| {
            let trigger =
                if awaits_move { GoShapeCell::MoveBy(color) } else { GoShapeCell::Stone(color) };
            ShapeCompletionTable::of(&variants, |mark| mark == trigger)
        });
        let captured = colors.map(|color| {
            let excluding = [GoShapeCell::Empty, GoShapeCell::StoneOrEmpty(!color)];
            ShapeCompletionTable::of(&variants, |mark| !awaits_move && excluding.contains(&mark))
        });
        let has_stones =
            shape.cells().any(|(x, y)| matches!(shape.mark(x, y), GoShapeCell::Stone(_)));
        Self {
            cutoff: GoShapeSearchCutoff::of(&variants),
            variants,
            awaits_move,
            has_stones,
            played,
            captured,
        }
    }
}

struct GoShapeSearchState<'a, R> {
    tables: &'a GoShapeLookupTables,
    play: GameMoves<'a>,
    stones: PackedGoBoard,
    /// The placements that have begun to hold at this ply.
    holding: Vec<GoShapePlacement>,
    receive: R,
}

impl<R: HitReceiver> GoShapeSearchState<'_, R> {
    /// Reports the hits before the first move.
    fn start(&mut self) -> ControlFlow<()> {
        let tables = self.tables;
        if tables.has_stones {
            let setups = [self.play.setup_black, self.play.setup_white];
            for (triggers, stones) in tables.played.iter().zip(setups) {
                stones.iter().for_each(|&stone| _ = self.check_point(triggers, stone));
            }
        } else {
            for (number, variant) in (0..).zip(&tables.variants) {
                let holding =
                    variant.areas().filter(|at| variant.holds(&self.stones, at.left, at.top));
                let placement = |BoardRectangle { left, top, .. }| GoShapePlacement {
                    variant: number,
                    left,
                    top,
                };
                self.holding.extend(holding.map(placement));
            }
        }
        self.report(0)
    }

    /// Scans the moves. Most capture nothing, so those between captures have a loop of their own.
    #[inline(always)]
    fn moves<const AWAITS_MOVE: bool>(
        &mut self,
        moves: &[Move],
        captures: &[CapturedStone],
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
            if self.check_point(&tables.played[color as usize], mv) {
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
        taken: &[CapturedStone],
    ) -> ControlFlow<()> {
        let tables = self.tables;
        let color = self.play.mover(index);
        let mut has_hit = AWAITS_MOVE && self.check_point(&tables.played[color as usize], mv);

        self.stones.put(mv, color);
        taken.iter().for_each(|capture| self.stones.remove(capture.point));

        if !AWAITS_MOVE {
            has_hit |= self.check_point(&tables.played[color as usize], mv);
            for capture in taken {
                has_hit |= self.check_point(&tables.captured[!color as usize], capture.point);
            }
        }
        if has_hit { self.report(index + 1) } else { ControlFlow::Continue(()) }
    }

    /// Notes the placements that a change at this point completes, and returns whether any hold.
    #[inline(always)]
    fn check_point(&mut self, triggers: &ShapeCompletionTable, point: Move) -> bool {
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
        for GoShapePlacement { variant, left, top } in self.holding.drain(..) {
            let variant = &self.tables.variants[usize::from(variant)];
            (self.receive)(variant.hit(self.play, ply, left, top))?;
        }
        ControlFlow::Continue(())
    }
}
