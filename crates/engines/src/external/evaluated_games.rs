//! Games whose moves have been judged, by an engine or by the evaluations in their records.

use std::ops::Range;

use foldhash::HashMap;
use moveweave_formats::notes::{EarlierEvaluations, add_verdicts, judged_moves};
use moveweave_formats::parse::merge_notes;
use moveweave_rules::notes::JudgedMove;
use moveweave_rules::{Color, Game};
use moveweave_store::{GameView, Selection};
use rayon::prelude::*;

use super::{EngineError, Evaluator, GameMove};

/// The games of a selection, with the verdicts among their notes.
pub struct EvaluatedGames {
    pub selection: Selection,
    /// The games with all their notes, in the order of the selection.
    pub games: Vec<Game>,
    /// The indices, from 0, of the moves that count in each game.
    indices: Range<usize>,
    /// The number of moves that the engine has judged.
    pub judged_by_engine: usize,
}

impl EvaluatedGames {
    /// Takes the games as they are. The selection must have their notes.
    pub fn of_records(selection: Selection, indices: Range<usize>) -> Self {
        let games = selection.ids().par_iter().map(|&id| selection.game(id).to_game()).collect();
        Self { selection, games, indices, judged_by_engine: 0 }
    }

    /// Gives each game the notes of its dropped copies, which are among `all` the records.
    pub fn merge_notes_of_copies(&mut self, all: &Selection) {
        let places = self.selection.iter().enumerate().map(|(at, game)| (game.record_hash(), at));
        let places = HashMap::from_iter(places);
        for copy in &all.copies().dropped {
            let [copy, kept] = [copy.number, copy.kept].map(|at| all.game(all.ids()[at as usize]));
            if let Some(&at) =
                places.get(&kept.record_hash()).filter(|_| copy.identity().annotation.has_notes())
            {
                // Stored notes are in standard form, so they can always be read.
                _ = merge_notes(&mut self.games[at], &copy.to_game());
            }
        }
    }

    /// Has the engine judge the moves that the records do not judge, or all moves if earlier
    /// evaluations are superseded. `description` names the engine in the games' headers.
    pub fn add_verdicts(
        &mut self,
        evaluator: &mut Evaluator,
        nodes: u64,
        earlier: EarlierEvaluations,
        description: &str,
    ) -> Result<(), EngineError> {
        let ids = self.selection.ids();
        let wanted = |(at, &game): (usize, &_)| {
            let judged = self.judged_moves(at).filter(|_| earlier == EarlierEvaluations::Count);
            let judged = Vec::from_iter(judged.map(|(index, _)| index));
            let open =
                self.indices_of(at).filter(move |index| judged.binary_search(index).is_err());
            open.map(move |index| GameMove { game, index })
        };
        let moves: Vec<_> = ids.par_iter().enumerate().flat_map_iter(wanted).collect();
        let mut verdicts = evaluator.judge(&self.selection, &moves, nodes)?.into_iter();
        self.judged_by_engine = moves.len();

        for of_game in moves.chunk_by(|a, b| a.game == b.game) {
            let stored = self.selection.game(of_game[0].game);
            let game = &mut self.games[ids.partition_point(|&id| id < stored.id())];
            let own = Vec::from_iter(of_game.iter().map(|mv| mv.index).zip(verdicts.by_ref()));
            add_verdicts(game, &own, description, earlier).map_err(|_| {
                let (file, index) = (stored.file_name(), stored.game_index());
                EngineError::Failed(format!(
                    "{file}, game_index {index}: its annotations are damaged"
                ))
            })?;
        }
        Ok(())
    }

    /// Returns the indices of the moves that count in the game at `at`.
    pub fn indices_of(&self, at: usize) -> Range<usize> {
        self.indices.start..self.indices.end.min(self.games[at].moves.len())
    }

    /// Returns the moves that count and are judged in the game at `at`, each with its index.
    pub fn judged_moves(&self, at: usize) -> impl Iterator<Item = (usize, JudgedMove)> + use<> {
        let game = &self.games[at];
        let all = game.notes.as_ref().map(|notes| judged_moves(game.play(), notes));
        let all = all.unwrap_or_default();
        self.indices_of(at).filter_map(move |index| Some((index, (*all.get(index)?)?)))
    }

    pub fn accuracy(&self, at: usize, side: Color) -> Option<f64> {
        let game = &self.games[at];
        let first = self.judged_moves(at).next().filter(|&(index, _)| index == self.indices.start);
        let start = first.map(|(_, judged)| judged.best_value);
        game.notes.as_ref()?.measurements.accuracy(game.play(), self.indices_of(at), start, side)
    }
}
