//! What a search of a database found.

use std::fmt;

use crate::{Gain, Game};

/// The places where a database's games have a position, a shape or a line.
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
pub struct Hits(pub(super) moveweave_store::hits::ScoredHits);

/// A game at a ply where it has what was sought.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Hit {
    /// The whole game.
    pub game: Game,
    /// The moves before it: 0 is the start.
    pub ply: usize,
    /// The [`Continuation::name`] of what followed, if anything did.
    pub continuation: Option<String>,
}

/// A move that followed some hits, in the orientation and the colours of the search.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Continuation {
    /// UCI in chess. In Go it is a point, with `X` or `O` before it after a shape, and with `pass`
    /// before it where one side plays twice running in a corner.
    pub name: String,
    /// As people write it: `Nf3`.
    pub text: String,
    /// The hits that it followed.
    pub hits: u64,
    /// Those in games that Black won.
    pub black_wins: u64,
    /// Those in games that White won.
    pub white_wins: u64,
    /// Those in drawn games.
    pub draws: u64,
    /// The points a game of the side that played it. `None` if no game has a result.
    pub score: Option<f64>,
    /// How much more that side scored than ratings and colour predict, if any game is rated.
    pub gain: Option<Gain>,
    /// Which value of `KEY=A|B` it followed, from 0.
    pub alternative: usize,
}

/// How common the hits were in one year.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct YearShare {
    /// The year.
    pub year: u16,
    /// Its games with a hit.
    pub games: u64,
    /// All its games.
    pub of: u64,
}

impl Hits {
    /// The number of hits.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether nothing was found.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The number of games that have a hit.
    pub fn games(&self) -> usize {
        self.0.games
    }

    /// In input order, and within a game by ply.
    pub fn iter(&self) -> impl Iterator<Item = Hit> {
        let selection = &self.0.selection;
        self.0.iter().map(|found| Hit {
            game: Game::new(selection.store(), found.game),
            ply: found.hit.ply.into(),
            continuation: self.0.name_after(found),
        })
    }

    /// By alternative, and then most played first.
    pub fn continuations(&self) -> Vec<Continuation> {
        let rows = self.0.continuations.iter().map(|row| Continuation {
            name: self.0.name(row),
            text: self.0.text(row),
            hits: row.results.games,
            black_wins: row.results.black_wins,
            white_wins: row.results.white_wins,
            draws: row.results.draws,
            score: row.score(),
            gain: self.0.gain(row),
            alternative: row.alternative.into(),
        });
        rows.collect()
    }

    /// Every year that has a game, rising.
    pub fn years(&self) -> Vec<YearShare> {
        let years = self.0.years.iter();
        years.map(|year| YearShare { year: year.year, games: year.games, of: year.of }).collect()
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
