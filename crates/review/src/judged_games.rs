//! The player's moves that have been judged, and the costliest among them.

use std::collections::BTreeMap;

use foldhash::HashSet;
use moveweave_engines::external::GameMove;
use moveweave_formats::notes::{judged_moves, recorded_best_line};
use moveweave_openings::GameIdAndColor;
use moveweave_rules::Move;
use moveweave_rules::notes::JudgedMove;
use moveweave_store::{GameView, Selection};
use rayon::prelude::*;

use crate::MoveLoss;

/// The player's moves that the records or the engine have judged.
#[derive(Debug, Clone, Default)]
pub struct JudgedGames(BTreeMap<GameMove, JudgedMove>);

/// A single move that lost much.
#[derive(Debug, Clone)]
pub struct CostlyMove {
    pub mv: GameMove,
    pub judged: JudgedMove,
    /// The better move with its line, if that is known.
    pub best_line: Vec<Move>,
    /// The play that the engine expects after the move.
    pub reply: Vec<Move>,
}

/// Returns the moves of one side of a game.
pub(crate) fn moves_of(
    selection: &Selection,
    side: GameIdAndColor,
) -> impl Iterator<Item = GameMove> + Clone {
    let play = selection.play(side.game);
    let indices = (0..play.moves.len()).filter(move |&index| play.mover(index) == side.color);
    indices.map(move |index| GameMove { game: side.game, index })
}

impl JudgedGames {
    pub(crate) fn of_records(selection: &Selection, sides: &[GameIdAndColor]) -> Self {
        let of_side = |&side: &GameIdAndColor| {
            let game = selection.game(side.game);
            let all =
                game.notes().map(|notes| judged_moves(game.play(), &notes)).unwrap_or_default();
            moves_of(selection, side).filter_map(move |mv| Some((mv, (*all.get(mv.index)?)?)))
        };
        Self(sides.par_iter().flat_map_iter(of_side).collect())
    }

    pub(crate) fn has_points(&self) -> bool {
        self.0.values().any(|judged| judged.loss_in_points().is_some())
    }

    /// Drops the moves without a loss in points, so that all others can be compared in that unit.
    pub(crate) fn keep_only_points(&mut self) {
        self.0.retain(|_, judged| judged.loss_in_points().is_some());
    }

    pub fn get(&self, mv: GameMove) -> Option<&JudgedMove> {
        self.0.get(&mv)
    }

    pub(crate) fn insert(&mut self, mv: GameMove, judged: JudgedMove) {
        self.0.insert(mv, judged);
    }

    pub fn moves(&self) -> usize {
        self.0.len()
    }

    pub fn games(&self) -> usize {
        HashSet::from_iter(self.0.keys().map(|mv| mv.game)).len()
    }

    /// Returns the costly moves, the costliest first.
    pub fn costly(&self) -> Vec<(GameMove, JudgedMove)> {
        let all = self.0.iter().map(|(&mv, &judged)| (mv, judged));
        let mut costly = Vec::from_iter(all.filter(|(_, judged)| MoveLoss::of(judged).is_costly()));
        costly.sort_by(|(_, a), (_, b)| MoveLoss::of(b).size().total_cmp(&MoveLoss::of(a).size()));
        costly
    }

    /// Returns the costliest move of each of `most` games, apart from the moves in `left_out`.
    pub(crate) fn worst_moves(
        &self,
        selection: &Selection,
        left_out: &HashSet<GameMove>,
        most: usize,
    ) -> Vec<CostlyMove> {
        let mut games = HashSet::default();
        let costly = self.costly().into_iter();
        let worst = costly.filter(|(mv, _)| !left_out.contains(mv) && games.insert(mv.game));
        let describe = |(mv, judged): (GameMove, JudgedMove)| {
            let best_line =
                recorded_best_line(&selection.game(mv.game).to_game(), mv.index, judged.best);
            CostlyMove { mv, judged, best_line, reply: Vec::new() }
        };
        worst.take(most).map(describe).collect()
    }
}
