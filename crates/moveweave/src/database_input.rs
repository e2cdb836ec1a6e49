//! The ways in which games in memory become part of an [`Input`].

use moveweave_rules::GameKind;

use crate::held::{MemoryInput, OrderedInput};
use crate::{Database, Error, Input};

impl Input {
    /// Chess games, each a list of moves in SAN or UCI.
    ///
    /// ```
    /// let games = moveweave::Input::chess_games(&[vec!["e4", "c5"], vec!["e2e4", "e7e5"]])?;
    /// assert_eq!(moveweave::info(&games, &Default::default())?.input.moves, 4);
    /// # Ok::<(), moveweave::Error>(())
    /// ```
    pub fn chess_games<M: AsRef<str>>(games: &[impl AsRef<[M]>]) -> Result<Self, Error> {
        Ok(Database::of_moves(GameKind::Chess, games)?.input())
    }

    /// Go games from the empty board, each a list of moves such as `Q16` and `pass`.
    pub fn go_games<M: AsRef<str>>(size: u8, games: &[impl AsRef<[M]>]) -> Result<Self, Error> {
        Ok(Database::of_moves(go_board(size)?, games)?.input())
    }

    /// Adds a database to the second input of a command that has one: the `vs` of `compare`, the
    /// `test` of `priors`, or a `reference`. Any other command refuses such an input.
    #[must_use]
    pub fn beside(mut self, database: &Database) -> Self {
        let held = MemoryInput::Games(database.0.clone());
        self.held_beside.push(OrderedInput { paths_before: usize::MAX, held });
        self
    }
}

pub(crate) fn go_board(size: u8) -> Result<GameKind, Error> {
    GameKind::from_parts("go", Some(size)).ok_or_else(|| Error::usage("a board has 1 to 25 lines"))
}
