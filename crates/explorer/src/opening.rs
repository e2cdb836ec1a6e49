//! One position, looked up in the games and in the reference games.

use moveweave_records::Condition;
use moveweave_rules::go::Symmetry;
use moveweave_rules::{Move, Play};

use crate::Explorer;
use crate::continuations::Continuations;
use crate::index::{Hit, Transpositions};

/// In Go the moves of the continuations are folded, as those of the index are.
pub struct Opening {
    pub hits: Vec<Hit>,
    pub continuations: Continuations,
    /// The conditions do not apply to the reference games.
    pub reference: Option<Continuations>,
    /// `None` in chess.
    folding: Option<Folding>,
}

/// What turns the user's Go board into the orientation of the index.
#[derive(Clone, Copy)]
struct Folding {
    symmetry: Symmetry,
    size: u8,
}

impl Opening {
    pub fn look_up(
        explorer: &Explorer,
        play: Play<'_>,
        transpositions: Transpositions,
        conditions: &[Condition],
    ) -> Self {
        let size = play.kind.size();
        let folding = size.map(|size| Folding { symmetry: Symmetry::fold(play.moves, size), size });
        let path = match folding {
            Some(Folding { symmetry, size }) => {
                play.moves.iter().map(|&mv| symmetry.apply(mv, size)).collect()
            }
            None => play.moves.to_vec(),
        };

        let hits = explorer.openings.reaching(&path, transpositions, conditions);
        let continuations = Continuations::count(&explorer.openings, &hits);

        let reference = explorer.reference.as_ref().map(|index| {
            let hits = index.reaching(&path, transpositions, &[]);
            Continuations::count(index, &hits)
        });
        Self { hits, continuations, reference, folding }
    }

    /// The move of a continuation as it lies on the user's board.
    pub fn unfold(&self, mv: Move) -> Move {
        match self.folding {
            Some(Folding { symmetry, size }) => symmetry.inverse().apply(mv, size),
            None => mv,
        }
    }
}
