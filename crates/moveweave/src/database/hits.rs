//! The results of searching a database.

use std::fmt;

use moveweave_store::hits::YearShare;

use crate::{Gain, Game};

/// The result of a search: each point in a database's games where a position, shape or line occurs.
///
/// ```
/// use moveweave::{Database, Input, Progress};
///
/// let games = Input::chess_games(&[["d4", "e6", "e4", "d5"], ["e4", "e6", "d4", "d5"]])?;
/// let hits = Database::open(&games)?.search(["position=e4 e6 d4"], &Progress::default())?;
/// assert!(hits.iter().all(|hit| hit.ply == 3));
/// let commonest = &hits.continuations()[0];
/// assert_eq!((commonest.text.as_str(), commonest.hits), ("d5", 2));
/// # Ok::<(), moveweave::Error>(())
/// ```
pub struct Hits(pub(super) moveweave_store::hits::Hits);

/// One match of a search: a game, and the ply at which it matches.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Hit {
    /// The game that matches.
    pub game: Game,
    /// The number of moves played before the match; 0 is the starting position.
    pub ply: usize,
    /// The [`Continuation::name`] of the move that followed, if there is one.
    pub continuation: Option<String>,
}

/// A move that followed some hits, in the orientation and the colours of the search.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Continuation {
    /// The move's name, which is UCI in chess. In Go it is a point, preceded by `X` or `O` after a
    /// shape, and by `pass` where one side plays twice in a row in a corner.
    pub name: String,
    /// The move in the usual notation, such as `Nf3`.
    pub text: String,
    /// The number of hits that this move followed.
    pub hits: u64,
    /// The number of hits with this move in games that Black won.
    pub black_wins: u64,
    /// The number of hits with this move in games that White won.
    pub white_wins: u64,
    /// The number of hits with this move in drawn games.
    pub draws: u64,
    /// The points per game of the side that played the move, or `None` if no game has a result.
    pub score: Option<f64>,
    /// The mover's score beyond what ratings and colour predict, if any game is rated.
    pub gain: Option<Gain>,
    /// The index, from 0, of the alternative in a query `KEY=A|B` that this move followed.
    pub alternative: usize,
}

impl Hits {
    /// Returns the number of hits.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Returns whether the search found nothing.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns the number of games that have a hit.
    pub fn games(&self) -> usize {
        self.0.games
    }

    /// Returns the hits in input order, and by ply within a game.
    pub fn iter(&self) -> impl Iterator<Item = Hit> {
        let selection = &self.0.selection;
        self.0.iter().map(|found| Hit {
            game: Game::new(selection.store(), found.game),
            ply: found.hit.ply.into(),
            continuation: self.0.name_after(found),
        })
    }

    /// Returns the moves that followed the hits, sorted by alternative and then most played first.
    pub fn continuations(&self) -> Vec<Continuation> {
        let rows = self.0.continuations.iter().map(|row| Continuation {
            name: self.0.name(row),
            text: self.0.text(row),
            hits: row.results.games,
            black_wins: row.results.black_wins,
            white_wins: row.results.white_wins,
            draws: row.results.draws,
            score: row.score(),
            gain: row.gain,
            alternative: row.alternative.into(),
        });
        rows.collect()
    }

    /// Returns the share of games with a hit in every year that has a game, earliest first.
    pub fn years(&self) -> Vec<YearShare> {
        self.0.years.clone()
    }
}

impl fmt::Debug for Hits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hits")
            .field("games", &self.games())
            .field("hits", &self.len())
            .finish_non_exhaustive()
    }
}
