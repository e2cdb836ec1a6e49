//! Sorts a list of games and picks one page of it.

use moveweave_rules::{GameHeaders, named_enum};

use crate::continuations::ratings;
use crate::query::{ApiError, QueryParams};

const GAMES_A_PAGE: usize = 20;

named_enum! {
    enum GameSortOrder {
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
}

pub struct Paging {
    sort: GameSortOrder,
    offset: usize,
}

impl Paging {
    pub const PARAMETERS: [&str; 2] = ["sort", "offset"];

    pub fn read(query: &QueryParams) -> Result<Self, ApiError> {
        let sort = query.get("sort")?.unwrap_or(GameSortOrder::Newest);
        Ok(Self { sort, offset: query.get("offset")?.unwrap_or(0) })
    }

    /// Returns the hits on the requested page. Hits with equal keys keep their order.
    pub fn page<T: Copy>(&self, hits: &[T], facts: impl Fn(T) -> GameHeaders) -> Vec<T> {
        let Self { sort, offset } = *self;
        if offset >= hits.len() {
            return Vec::new();
        }
        let keys = hits.iter().map(|&hit| sort.key(&facts(hit)));
        let mut keyed: Vec<_> = keys.zip(0..hits.len()).collect();

        // There may be a million hits, so the page is selected first, and only it is sorted.
        let end = offset + GAMES_A_PAGE;
        if end < keyed.len() {
            keyed.select_nth_unstable(end);
            keyed.truncate(end);
        }
        keyed.select_nth_unstable(offset);

        let page = &mut keyed[offset..];
        page.sort_unstable();
        page.iter().map(|&(_, index)| hits[index]).collect()
    }
}
