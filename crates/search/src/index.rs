//! What one replay of a shelf's games teaches every later search.

use std::sync::{Arc, OnceLock};

use moveweave_rules::{GameStore, Kind, Move, Play, Shelf};

use crate::chess::{NamedPly, Screen, Summaries, Summary, last_named};
use crate::game_set::GameSet;
use crate::go::{Capture, list_captures};

/// Few enough that threads seldom wait for the same block, and a small selection indexes little.
pub(crate) const BLOCK_GAMES: usize = 1024;

/// Each part of it is made when a search first needs it, for a block of games at a time.
pub struct Index {
    shelf: Arc<Shelf>,
    blocks: Vec<Block>,
}

#[derive(Default)]
struct Block {
    captures: OnceLock<Lists<Capture>>,
    summaries: OnceLock<Summaries>,
    openings: OnceLock<Vec<Option<NamedPly>>>,
}

/// What an [`Index`] knows of one game.
#[derive(Clone, Copy)]
pub struct Clues<'a> {
    index: &'a Index,
    row: usize,
}

impl Index {
    pub fn new(shelf: Arc<Shelf>) -> Self {
        let blocks = (0..shelf.len().div_ceil(BLOCK_GAMES)).map(|_| Block::default()).collect();
        Self { shelf, blocks }
    }

    #[inline]
    pub fn clues(&self, row: u32) -> Clues<'_> {
        Clues { index: self, row: row as usize }
    }

    /// Those of some rising games of chess that any of the screens lets through.
    pub(crate) fn screened(
        &self,
        screens: &[&Screen],
        store: &GameStore,
        games: &[u32],
    ) -> Vec<u32> {
        let mut kept = vec![0; games.len()];
        let mut count = 0;
        let mut block = usize::MAX;
        let mut possible = GameSet::NONE;
        for &game in games {
            let clues = self.clues(store.row(game));
            if clues.row / BLOCK_GAMES != block {
                block = clues.row / BLOCK_GAMES;
                possible = GameSet::NONE;
                let summaries = clues.summaries();
                screens.iter().for_each(|screen| possible.unite(&screen.possible_games(summaries)));
            }
            // Whether a game passes cannot be predicted, so there is no branch on it.
            kept[count] = game;
            count += usize::from(possible.has(clues.place()));
        }
        kept.truncate(count);
        kept
    }
}

impl<'a> Clues<'a> {
    #[inline]
    pub(crate) fn captures(self) -> &'a [Capture] {
        let lists = self.block().captures.get_or_init(|| Lists::of(self.plays(), list_captures));
        lists.get(self.place())
    }

    #[inline]
    pub(crate) fn summary(self) -> Summary<'a> {
        self.summaries().get(self.place())
    }

    #[inline]
    fn summaries(self) -> &'a Summaries {
        self.block().summaries.get_or_init(|| Summaries::of(self.chess_moves()))
    }

    #[inline]
    pub(crate) fn opening(self) -> Option<NamedPly> {
        let block = self.block();
        block.openings.get_or_init(|| self.chess_moves().map(last_named).collect())[self.place()]
    }

    #[inline]
    fn block(self) -> &'a Block {
        &self.index.blocks[self.row / BLOCK_GAMES]
    }

    #[inline]
    fn place(self) -> usize {
        self.row % BLOCK_GAMES
    }

    /// Every game of the block.
    fn plays(self) -> impl Iterator<Item = Play<'a>> {
        let shelf = &self.index.shelf;
        let rows = (self.row - self.place()..shelf.len()).take(BLOCK_GAMES);
        rows.map(|row| shelf.game(row as u32).play())
    }

    /// A Go game in the block has none.
    fn chess_moves(self) -> impl Iterator<Item = &'a [Move]> {
        self.plays().map(|play| if play.kind == Kind::Chess { play.moves } else { &[] })
    }
}

/// A list for each game of a block, end to end.
pub(crate) struct Lists<T> {
    items: Box<[T]>,
    /// Where each list starts, and then where the last one ends.
    starts: Box<[u32]>,
}

impl<T> Lists<T> {
    pub fn of<G>(games: impl Iterator<Item = G>, mut append: impl FnMut(G, &mut Vec<T>)) -> Self {
        let mut items = Vec::new();
        let mut starts = vec![0];
        for game in games {
            append(game, &mut items);
            starts.push(items.len() as u32);
        }
        Self { items: items.into(), starts: starts.into() }
    }

    #[inline]
    pub fn get(&self, place: usize) -> &[T] {
        &self.items[self.starts[place] as usize..self.starts[place + 1] as usize]
    }
}
