//! The games at a position, a page at a time.

use moveweave_rules::{Facts, named_enum};

use crate::continuations::ratings;
use crate::index::{Hit, OpeningIndex};

const GAMES_A_PAGE: usize = 20;

named_enum! {
    pub enum Sort {
        Newest = "newest",
        Oldest = "oldest",
        Strongest = "strongest",
    }
}

impl Sort {
    /// Games that lack what is sorted by come last.
    fn key(self, facts: &Facts) -> i64 {
        let key = match self {
            Self::Newest => facts.date.map(|date| -i64::from(date.ordinal())),
            Self::Oldest => facts.date.map(|date| i64::from(date.ordinal())),
            Self::Strongest => ratings(facts).min().map(|weaker| -weaker),
        };
        key.unwrap_or(i64::MAX)
    }
}

/// The page of `hits` that starts at `offset`.
pub fn page(index: &OpeningIndex, hits: &[Hit], sort: Sort, offset: usize) -> Vec<Hit> {
    if offset >= hits.len() {
        return Vec::new();
    }
    let mut keyed: Vec<(i64, Hit)> =
        hits.iter().map(|&hit| (sort.key(index.facts(hit.line)), hit)).collect();

    // There may be a million hits, so the page is selected first, and only it is sorted.
    let end = offset + GAMES_A_PAGE;
    if end < keyed.len() {
        keyed.select_nth_unstable(end);
        keyed.truncate(end);
    }
    keyed.select_nth_unstable(offset);

    let page = &mut keyed[offset..];
    page.sort_unstable();
    page.iter().map(|&(_, hit)| hit).collect()
}
