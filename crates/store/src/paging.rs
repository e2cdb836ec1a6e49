//! Sorts a list of games and picks one page of it.

use moveweave_rules::{GameDateTimeSortKey, GameHeaders, PackedHeaders, named_enum};

use crate::StoredGame;
use crate::continuations::ratings;

const GAMES_A_PAGE: usize = 20;

named_enum! {
    pub enum GameSortOrder {
        Newest = "newest",
        Oldest = "oldest",
        Strongest = "strongest",
    }
}

impl GameSortOrder {
    /// Returns a game's sort key. Games that lack the date or rating to sort by come last.
    #[inline]
    fn key(self, facts: &GameHeaders) -> i64 {
        let moment = facts.date.map(|_| facts.moment().number());
        let key = match self {
            Self::Newest => moment.map(|moment| -moment),
            Self::Oldest => moment,
            // A master's game against an unrated player, as in a simultaneous display, is weak.
            Self::Strongest => ratings(facts).min().map(|weaker| match ratings(facts).count() {
                2 => -weaker,
                _ => i64::MAX / 2 - weaker,
            }),
        };
        key.unwrap_or(i64::MAX)
    }

    /// Returns a number that a game's key is not below, which is faster to work out than the key.
    #[inline(always)]
    fn least_key(self, headers: PackedHeaders) -> i64 {
        let [earliest, latest] = headers.moment_bounds().map(GameDateTimeSortKey::number);
        match (self, headers.elos()) {
            (Self::Newest, _) if headers.year() == 0 => i64::MAX,
            (Self::Newest, _) => -latest,
            (Self::Oldest, _) => earliest,
            (Self::Strongest, _) if headers.has_go_headers() => i64::MIN,
            (Self::Strongest, [Some(black), Some(white)]) => -i64::from(black.min(white)),
            (Self::Strongest, _) => 0,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Paging {
    pub sort: GameSortOrder,
    pub offset: usize,
}

impl Default for Paging {
    fn default() -> Self {
        Self { sort: GameSortOrder::Newest, offset: 0 }
    }
}

impl Paging {
    pub fn collector<T>(self) -> PageCollector<T> {
        let Self { sort, offset } = self;
        PageCollector { sort, offset, best: Vec::new(), last_key: None }
    }
}

/// Picks a page from hits that come in input order. There may be millions, so it keeps only those
/// that can still be on the page or before it.
pub struct PageCollector<T> {
    sort: GameSortOrder,
    offset: usize,
    /// The hits with their keys. Hits with equal keys are in input order.
    best: Vec<(i64, T)>,
    /// The key of the last hit on the page, once the page is full.
    last_key: Option<i64>,
}

impl<T: Copy> PageCollector<T> {
    #[inline(always)]
    pub fn offer(&mut self, game: StoredGame<'_>, hit: &T) {
        if self.last_key.is_none_or(|last| self.sort.least_key(game.packed_headers()) < last) {
            self.offer_by_key(game, *hit);
        }
    }

    #[inline(never)]
    fn offer_by_key(&mut self, game: StoredGame<'_>, hit: T) {
        let key = self.sort.key(&game.facts());
        if self.last_key.is_none_or(|last| key < last) {
            self.best.push((key, hit));
            if self.best.len() / 2 > self.end() {
                self.drop_later_pages();
            }
        }
    }

    #[must_use]
    pub fn followed_by(mut self, later: Self) -> Self {
        self.best.extend(later.best);
        self.drop_later_pages();
        self
    }

    pub fn finish(mut self) -> Vec<T> {
        self.drop_later_pages();
        self.best.into_iter().skip(self.offset).map(|(_, hit)| hit).collect()
    }

    fn end(&self) -> usize {
        self.offset.saturating_add(GAMES_A_PAGE)
    }

    fn drop_later_pages(&mut self) {
        self.best.sort_by_key(|&(key, _)| key);
        self.best.truncate(self.end());
        self.last_key = self.best.get(self.end() - 1).map(|&(key, _)| key);
    }
}
