//! Defines a novelty: a game's first move to a position that no earlier game has reached.
//!
//! `growth`, departures, `trends` and the explorer all use [`find_novelty`]. They differ only in
//! how they look up a position's [`PositionVisitCounts`]. A [`GameDateTime`] says which game was
//! earlier.

use moveweave_numerics::random::mix;
use moveweave_numerics::tree::growth::TreeExitPoint;
use moveweave_rules::{Date, GameHeaders, TimeOfDay, named_enum};
use serde::{Deserialize, Serialize};

const MINUTES_A_DAY: u32 = 24 * 60;
/// The minutes of a year in which every month has 31 days. Only the order of minutes matters.
const MINUTES_A_YEAR: u32 = 12 * 31 * MINUTES_A_DAY;
/// The last year whose minutes fit in 32 bits.
const LAST_YEAR: u32 = u32::MAX / MINUTES_A_YEAR - 1;

/// The rank in time of an undated line, which is neither earlier nor later than any other.
pub(crate) const UNDATED_RANK: u32 = u32::MAX - 1;

named_enum! {
    /// The order in which games are added to a growing tree.
    #[non_exhaustive]
    pub enum Order {
        /// Games go by date, then time, then input order. Games without a full date are left out.
        Date = "date",
        /// Games go by date, and a game with only a year or a month gets a random day within it.
        Year = "year",
        /// The order in which the games were read.
        Input = "input",
    }
}

/// The numbers of earlier and later games that reach one position of a given game.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PositionVisitCounts {
    pub earlier: u32,
    pub later: u32,
    /// The first minute in which any of the other games can have been played.
    pub first_minute: u32,
}

/// A novelty, and whether the dates prove that its game was the first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct DatedNovelty {
    pub novelty: TreeExitPoint,
    pub is_certain: bool,
}

/// The first and the last minute in which a game can have been played.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameTimeBounds {
    pub first: u32,
    pub last: u32,
}

#[derive(Debug, Clone, Copy)]
pub struct GameDateTime {
    pub date: Option<Date>,
    pub time: Option<TimeOfDay>,
    /// The game's own random number, which places it within a partial date.
    pub lot: u32,
}

/// A game's sort key in an [`Order`]. Games with equal keys keep their input order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct GameSortKey {
    moment: i64,
    /// A random number that shuffles the games whose day was drawn at random.
    random: u32,
}

/// Returns a game's novelty. `positions` has the visits to the game's positions from ply
/// `first_ply` to the end of the search. The game must have no novelty up to `first_ply`.
pub fn find_novelty(
    first_ply: u32,
    positions: impl IntoIterator<Item = PositionVisitCounts>,
    played: GameTimeBounds,
) -> Option<DatedNovelty> {
    let mut positions = positions.into_iter();
    let mut predecessors = positions.next()?.earlier;
    for (depth, visits) in (first_ply..).zip(positions) {
        if visits.earlier == 0 {
            let novelty = TreeExitPoint { depth, predecessors, followers: visits.later };
            return Some(DatedNovelty { novelty, is_certain: visits.first_minute > played.last });
        }
        predecessors = visits.earlier;
    }
    None
}

/// Returns how many moves a game has made before its novelty, if all games of a reference count as
/// earlier. `games` has the number of reference games at each position, from the start.
pub fn plies_in_reference(games: impl IntoIterator<Item = u32>) -> Option<usize> {
    let positions = games
        .into_iter()
        .map(|earlier| PositionVisitCounts { earlier, ..PositionVisitCounts::NONE });
    Some(find_novelty(0, positions, GameTimeBounds::ANY)?.novelty.depth as usize)
}

impl PositionVisitCounts {
    pub const NONE: Self = Self { earlier: 0, later: 0, first_minute: u32::MAX };
}

impl GameTimeBounds {
    /// The range of an undated game, which can have been played at any time.
    pub const ANY: Self = Self { first: 0, last: u32::MAX - 1 };

    pub fn year(self) -> Option<u16> {
        (self != Self::ANY).then_some((self.first / MINUTES_A_YEAR) as u16)
    }
}

impl GameSortKey {
    pub const FIRST: Self = Self { moment: i64::MIN, random: 0 };
    pub const LAST: Self = Self { moment: i64::MAX, random: 0 };
}

impl GameDateTime {
    pub fn new(headers: &GameHeaders, lot: u32) -> Self {
        Self { date: headers.date, time: headers.time, lot }
    }

    /// Returns the game's sort key, or `None` if the order needs a date and the game has none. In
    /// [`Order::Date`] a partial date comes after its last possible day.
    pub fn precedence(&self, order: Order, seed: u64) -> Option<GameSortKey> {
        let at = |date, time, random| {
            let moment = GameHeaders { date, time, ..GameHeaders::default() }.moment().number();
            Some(GameSortKey { moment, random })
        };
        match order {
            Order::Input => at(None, None, 0),
            _ if self.date?.day().is_some() => at(self.date, self.time, 0),
            Order::Date => at(self.date, self.time, 0),
            Order::Year => {
                let random = mix(mix(seed) ^ u64::from(self.lot));
                at(random_day(self.date?, random), None, mix(random) as u32)
            }
        }
    }

    /// Returns whether a tree that grows in this order includes the game.
    pub fn is_placed_by(&self, order: Order) -> bool {
        match order {
            Order::Input => true,
            Order::Year => self.date.is_some(),
            Order::Date => self.date.is_some_and(|date| date.day().is_some()),
        }
    }

    pub fn minutes(&self) -> GameTimeBounds {
        let Some(date) = self.date else { return GameTimeBounds::ANY };
        let start_of = |day: Date| {
            let [month, day_of_month] = [day.month(), day.day()].map(|it| it.unwrap_or(1) - 1);
            let days = 31 * u32::from(month) + u32::from(day_of_month);
            u32::from(day.year()).min(LAST_YEAR) * MINUTES_A_YEAR + days * MINUTES_A_DAY
        };
        let minute = self.time.filter(|_| date.day().is_some()).map(|time| time.seconds() / 60);
        GameTimeBounds {
            first: start_of(date.first_day()) + minute.unwrap_or(0),
            last: start_of(date.last_day()) + minute.unwrap_or(MINUTES_A_DAY - 1),
        }
    }
}

/// Returns a pseudo-random day within a year or a month.
fn random_day(period: Date, random: u64) -> Option<Date> {
    let year = period.year().into();
    let month = period.month().map_or(1 + (random % 12) as u32, u32::from);

    let days_in_month = Date::new(year, month, 0)?.last_day().day()?;
    let day = 1 + ((random >> 32) % u64::from(days_in_month)) as u32;
    Date::new(year, month, day)
}
