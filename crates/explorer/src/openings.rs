//! `/api/openings`: what is played from a position.

use std::cmp::Reverse;

use foldhash::HashMap;
use moveweave_openings::Results;
use moveweave_records::parse_line;
use moveweave_report::diagram::Diagram;
use moveweave_rules::go::Symmetry;
use moveweave_rules::{
    Date, Facts, Kind, Move, Play, Position, Rank, TextPattern, line_text, named_enum,
};
use serde_json::{Value, json};

use crate::game::headers;
use crate::index::{Filter, OpeningIndex};
use crate::{Explorer, Query, Refusal};

const MOST_MOVES: usize = 50;
const GAMES_A_PAGE: usize = 20;
/// Popularity by year is given in at most this many periods.
const PERIODS: u16 = 30;

/// The games that go on with one move.
#[derive(Default)]
struct Continuation {
    results: Results,
    /// The sum of the players' ratings, and their number.
    ratings: (i64, i64),
    by_period: [u32; PERIODS as usize],
    first: Option<(Date, u32)>,
}

fn ratings(facts: &Facts) -> impl Iterator<Item = i64> {
    (0..2).filter_map(|side| {
        facts.elos[side].map(i64::from).or(facts.ranks[side].map(|rank| rank.steps().into()))
    })
}

/// The years of the games at a position, in equal periods.
struct Periods {
    first: u16,
    years: u16,
    count: usize,
}

impl OpeningIndex {
    fn facts(&self, line: u32) -> &Facts {
        &self.lines.store.game(self.lines.games[line as usize]).facts
    }

    fn periods(&self, hits: &[(u32, usize)]) -> Periods {
        let years = hits
            .iter()
            .filter_map(|&(line, _)| self.facts(line).date)
            .map(|date| (date.year(), date.year()));
        let Some((first, last)) = years.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))) else {
            return Periods { first: 0, years: 1, count: 0 };
        };
        let years = (last - first) / PERIODS + 1;
        Periods { first, years, count: usize::from((last - first) / years) + 1 }
    }

    /// By next move; `None` is the end of a game.
    fn continuations(
        &self,
        hits: &[(u32, usize)],
        periods: &Periods,
    ) -> HashMap<Option<Move>, Continuation> {
        let mut found = HashMap::<_, Continuation>::default();
        for &(line, plies) in hits {
            let (facts, next) = (
                self.facts(line),
                found.entry(self.lines.moves(line).get(plies).copied()).or_default(),
            );
            next.results.add(facts.winner);
            next.ratings =
                ratings(facts).fold(next.ratings, |(sum, count), rating| (sum + rating, count + 1));
            if let Some(date) = facts.date {
                next.by_period[usize::from((date.year() - periods.first) / periods.years)] += 1;
                // A partial date counts as its last day, so that it does not claim a first unfairly.
                next.first = next
                    .first
                    .into_iter()
                    .chain([(date.last_day(), self.lines.games[line as usize])])
                    .min();
            }
        }
        found
    }
}

named_enum! {
    enum Sort {
        Newest = "newest",
        Oldest = "oldest",
        Strongest = "strongest",
    }
}

impl Explorer {
    fn filter(&self, query: &Query) -> Result<Filter, Refusal> {
        let level = if self.store.kind() == Kind::Chess { "elo" } else { "rank" };
        let condition = |(name, key)| {
            query.text(name).map(|value| {
                format!("{key}={value}")
                    .parse()
                    .map_err(|problem| Refusal::bad(format!("{name}: {problem}")))
            })
        };
        let conditions = [("level", level), ("date", "date")]
            .into_iter()
            .filter_map(condition)
            .collect::<Result<_, _>>()?;
        let (player, color) = (query.text("player").map(TextPattern::new), query.get("color")?);
        if color.is_some() && player.is_none() {
            return Err(Refusal::bad("color: this is the colour of a player, so name one"));
        }
        Ok(Filter { conditions, player, color })
    }

    pub(crate) fn opening(&self, query: &Query) -> Result<Value, Refusal> {
        query.allow(&[
            "moves",
            "transpositions",
            "level",
            "date",
            "player",
            "color",
            "sort",
            "offset",
        ])?;
        let (kind, filter, merge) =
            (self.store.kind(), self.filter(query)?, query.get("transpositions")?.unwrap_or(true));
        let played = parse_line(kind, query.text("moves").unwrap_or_default())
            .map_err(|refusal| Refusal::bad(format!("moves: {}", refusal.detail)))?;
        let folding = kind.size().map(|size| (Symmetry::fold(&played, size), size));
        let path: Vec<_> = played
            .iter()
            .map(|&mv| folding.map_or(mv, |(symmetry, size)| symmetry.apply(mv, size)))
            .collect();
        let hits = self.openings.reaching(&path, merge, &filter);
        let periods = self.openings.periods(&hits);
        let own = self.openings.continuations(&hits, &periods);
        let theirs = self.reference.as_ref().map(|reference| {
            let hits = reference.reaching(&path, merge, &Filter::default());
            reference.continuations(&hits, &reference.periods(&hits))
        });
        let results = |found: &HashMap<_, Continuation>, mv| {
            found.get(&Some(mv)).map(|next| next.results).unwrap_or_default()
        };
        let mut moves: Vec<Move> =
            own.keys().chain(theirs.iter().flat_map(HashMap::keys)).flatten().copied().collect();
        moves.sort_by_cached_key(|&mv| {
            (
                Reverse((
                    results(&own, mv).games,
                    theirs.as_ref().map(|theirs| results(theirs, mv).games),
                )),
                mv,
            )
        });
        moves.dedup();
        let (play, none) = (Play::from_start(kind, &played), Continuation::default());
        let position = Position::after(play);
        let describe = |&mv: &Move| {
            let (next, shown) = (
                own.get(&Some(mv)).unwrap_or(&none),
                folding.map_or(mv, |(symmetry, size)| symmetry.inverse().apply(mv, size)),
            );
            let mean = (next.ratings.1 > 0)
                .then(|| (next.ratings.0 as f64 / next.ratings.1 as f64).round());
            json!({
                "move": kind.move_text(shown),
                "text": position.notation(shown),
                "results": next.results,
                "mean_rating": mean.map(|mean| if kind == Kind::Chess { mean.to_string() } else { Rank::from_steps(mean as i8).to_string() }),
                "games_by_period": next.by_period[..periods.count],
                "first": next.first.map(|(_, game)| headers(&self.store, game)),
                "reference": theirs.as_ref().map(|theirs| results(theirs, mv)),
            })
        };
        let by_period =
            |period: usize| own.values().map(|next| next.by_period[period]).sum::<u32>();
        Ok(json!({
            "moves": played.iter().map(|&mv| kind.move_text(mv)).collect::<Vec<_>>(),
            "line": line_text(kind, &played),
            "to_move": play.mover(played.len()),
            "board": Diagram::of_play(play).svg().into_string(),
            "legal": position.legal_moves().into_iter().map(|mv| kind.move_text(mv)).collect::<Vec<_>>(),
            "games": hits.len(),
            "periods": { "first_year": periods.first, "years": periods.years, "games": (0..periods.count).map(by_period).collect::<Vec<_>>() },
            "continuations": moves.iter().take(MOST_MOVES).map(describe).collect::<Vec<_>>(),
            "more_continuations": moves.len().saturating_sub(MOST_MOVES),
            "page": self.page(&hits, query.get("sort")?.unwrap_or(Sort::Newest), query.get("offset")?.unwrap_or(0)),
        }))
    }

    fn page(&self, hits: &[(u32, usize)], sort: Sort, offset: usize) -> Vec<Value> {
        let key = |facts: &Facts| match sort {
            Sort::Newest => facts.date.map(|date| -i64::from(date.ordinal())),
            Sort::Oldest => facts.date.map(|date| date.ordinal().into()),
            Sort::Strongest => ratings(facts).min().map(|weaker| -weaker),
        };
        let mut order: Vec<_> = hits
            .iter()
            .map(|&(line, plies)| {
                (key(self.openings.facts(line)).unwrap_or(i64::MAX), line, plies as u32)
            })
            .collect();
        for (cut, keeps_front) in [(offset.saturating_add(GAMES_A_PAGE), true), (offset, false)] {
            if cut < order.len() {
                order.select_nth_unstable(cut);
            }
            let rest = order.split_off(cut.min(order.len()));
            order = if keeps_front { order } else { rest };
        }
        order.sort_unstable();
        order.iter().map(|&(_, line, plies)| json!({ "game": headers(&self.store, self.openings.lines.games[line as usize]), "move": plies })).collect()
    }
}
