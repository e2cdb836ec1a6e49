//! The typed headers of a game: ranks, ratings, date, time, speed and result.

use std::fmt;
use std::hint::select_unpredictable;
use std::str::FromStr;

use crate::{Color, named_enum, serde_as_text};

/// The headers of a game that are not free text. Each pair is in the order of [`Color`].
#[derive(Debug, Clone, Copy, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct GameHeaders {
    pub ranks: [Option<GoRank>; 2],
    pub elos: [Option<u16>; 2],
    pub date: Option<Date>,
    pub time: Option<TimeOfDay>,
    pub speed: Option<GameSpeed>,
    pub winner: Option<Winner>,
    pub komi: Option<f32>,
    pub handicap: u16,
}

/// A sort key for when a game was played. A partial date sorts after the days in it, and a missing
/// date after all others, so that neither wrongly counts as the first game.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub struct GameDateTimeSortKey(i64);

impl GameDateTimeSortKey {
    /// The number of keys in a day: one for an unknown time, one for each second, and one for the
    /// partial dates that end on that day.
    const KEYS_PER_DAY: i64 = 24 * 60 * 60 + 2;

    /// Returns the key as a number, which is larger for a later time.
    #[inline]
    pub fn number(self) -> i64 {
        self.0
    }

    /// Returns two keys between which lie those of all games with this date. Year 0 means no date.
    #[inline(always)]
    pub(crate) fn bounds_of(date: Date) -> [Self; 2] {
        let first = i64::from(date.ordinal());
        let days = select_unpredictable(date.day == 0, 13 * 32, 1);
        let key = |day: i64| {
            Self(select_unpredictable(date.year == 0, i64::MAX, day * Self::KEYS_PER_DAY))
        };
        [key(first), key(first + days)]
    }
}

impl GameHeaders {
    #[inline]
    pub fn moment(&self) -> GameDateTimeSortKey {
        let Some(date) = self.date else { return GameDateTimeSortKey(i64::MAX) };
        let (day, step) = match date.day() {
            Some(_) => (date, self.time.map_or(0, |time| 1 + i64::from(time.seconds()))),
            None => (date.last_day(), GameDateTimeSortKey::KEYS_PER_DAY - 1),
        };
        GameDateTimeSortKey(i64::from(day.ordinal()) * GameDateTimeSortKey::KEYS_PER_DAY + step)
    }

    /// Packs the headers for a store or a temporary file. The layout may change in any release.
    #[inline]
    pub fn to_bytes(&self) -> [u8; 21] {
        let [black_rank, white_rank] =
            self.ranks.map(|rank| rank.map_or(i8::MIN, GoRank::steps) as u8);
        let [[e0, e1], [e2, e3]] = self.elos.map(|elo| elo.unwrap_or(u16::MAX).to_le_bytes());
        let Date { year, month, day } = self.date.unwrap_or(Date { year: 0, month: 0, day: 0 });
        let [y0, y1] = year.to_le_bytes();
        let [hour, minute, second] = self.time.map_or([u8::MAX; 3], |time| time.0);
        let speed = self.speed.map_or(u8::MAX, |speed| speed as u8);
        let winner = self.winner.map_or(u8::MAX, |winner| winner as u8);
        let [k0, k1, k2, k3] = self.komi.unwrap_or(f32::NAN).to_le_bytes();
        let [h0, h1] = self.handicap.to_le_bytes();
        [
            black_rank, white_rank, e0, e1, e2, e3, y0, y1, month, day, hour, minute, second,
            speed, winner, k0, k1, k2, k3, h0, h1,
        ]
    }

    /// Unpacks the result of [`Self::to_bytes`]. When inlined, it decodes only the fields in use.
    #[inline(always)]
    pub fn from_bytes(bytes: [u8; 21]) -> Self {
        let pair = |at: usize| u16::from_le_bytes([bytes[at], bytes[at + 1]]);
        let [.., month, day, hour, minute, second, speed, winner, k0, k1, k2, k3, _, _] = bytes;
        Self {
            ranks: [0, 1].map(|at| Some(GoRank(bytes[at] as i8)).filter(|rank| rank.0 != i8::MIN)),
            elos: [2, 4].map(|at| Some(pair(at)).filter(|&elo| elo != u16::MAX)),
            date: Some(Date { year: pair(6), month, day }).filter(|date| date.year != 0),
            time: (hour != u8::MAX).then_some(TimeOfDay([hour, minute, second])),
            speed: GameSpeed::ALL.get(usize::from(speed)).copied(),
            winner: match winner {
                0 => Some(Winner::Black),
                1 => Some(Winner::White),
                2 => Some(Winner::Draw),
                _ => None,
            },
            komi: Some(f32::from_le_bytes([k0, k1, k2, k3])).filter(|komi| !komi.is_nan()),
            handicap: pair(19),
        }
    }
}

named_enum! {
    /// The result of a finished game.
    pub enum Winner {
        /// Black won.
        Black = "black",
        /// White won.
        White = "white",
        /// The game was a draw, which in Go is called jigo.
        Draw = "draw",
    }
}

#[doc(hidden)]
impl Winner {
    /// Returns the result with the colours swapped.
    #[must_use]
    pub fn opposite(self) -> Self {
        match self {
            Self::Black => Self::White,
            Self::White => Self::Black,
            Self::Draw => Self::Draw,
        }
    }

    pub fn color(self) -> Option<Color> {
        match self {
            Self::Black => Some(Color::Black),
            Self::White => Some(Color::White),
            Self::Draw => None,
        }
    }

    /// Returns the points that `side` scored: 1 for a win, a half for a draw, 0 for a loss.
    #[inline]
    pub fn points(self, side: Color) -> f64 {
        // A table saves a branch on the result, which cannot be predicted.
        [[1.0, 0.0], [0.0, 1.0], [0.5, 0.5]][self as usize][side as usize]
    }

    /// Returns a result as PGN writes it.
    pub fn chess_result(winner: Option<Self>) -> &'static str {
        match winner {
            Some(Self::White) => "1-0",
            Some(Self::Black) => "0-1",
            Some(Self::Draw) => "1/2-1/2",
            None => "*",
        }
    }
}

named_enum! {
    /// How a game ended.
    #[non_exhaustive]
    pub enum Termination {
        /// A king was mated.
        Checkmate = "checkmate",
        /// A player resigned.
        Resignation = "resignation",
        /// A player ran out of time.
        Time = "time",
        /// A game of Go was counted.
        Score = "score",
        /// The players agreed on a draw.
        Agreement = "agreement",
        /// The side to move had no move, and was not in check.
        Stalemate = "stalemate",
        /// A position was repeated.
        Repetition = "repetition",
        /// Fifty moves passed without a capture or a pawn's move.
        FiftyMoves = "fifty_moves",
        /// Neither side had the pieces to mate.
        InsufficientMaterial = "insufficient_material",
        /// An arbiter or a program decided the game.
        Adjudication = "adjudication",
        /// A player left, or lost the connection.
        Abandoned = "abandoned",
        /// A player did not appear, or broke a rule.
        Forfeit = "forfeit",
    }
}

named_enum! {
    /// The class of a game's time control, as Lichess defines the classes.
    pub enum GameSpeed {
        UltraBullet = "ultrabullet",
        Bullet = "bullet",
        Blitz = "blitz",
        Rapid = "rapid",
        Classical = "classical",
        Correspondence = "correspondence",
    }
}

/// A Go rank, ordered by strength: kyu, then dan, then professional dan.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GoRank(i8);

impl GoRank {
    const TOP_DAN: i8 = 10;

    pub fn kyu(grade: u32) -> Option<Self> {
        (1..=50).contains(&grade).then(|| Self(1 - grade as i8))
    }

    pub fn dan(grade: u32) -> Option<Self> {
        (1..=Self::TOP_DAN as u32).contains(&grade).then_some(Self(grade as i8))
    }

    pub fn professional(grade: u32) -> Option<Self> {
        Self::dan(grade).map(|dan| Self(dan.0 + Self::TOP_DAN))
    }

    /// Returns the rank on a scale that can be averaged: 1k is 0, 1d is 1, and 1p follows 10d.
    pub fn steps(self) -> i8 {
        self.0
    }

    /// Returns the rank at a value of [`Self::steps`], clamped to the valid ranks.
    pub fn from_steps(steps: i8) -> Self {
        Self(steps.clamp(-49, 2 * Self::TOP_DAN))
    }
}

impl fmt::Display for GoRank {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            ..=0 => write!(f, "{}k", 1 - self.0),
            1..=Self::TOP_DAN => write!(f, "{}d", self.0),
            _ => write!(f, "{}p", self.0 - Self::TOP_DAN),
        }
    }
}

impl FromStr for GoRank {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let grade = |unit| text.strip_suffix::<[char; 2]>(unit)?.parse().ok();
        (grade(['k', 'K']).and_then(Self::kyu))
            .or_else(|| grade(['d', 'D']).and_then(Self::dan))
            .or_else(|| grade(['p', 'P']).and_then(Self::professional))
            .ok_or_else(|| format!("'{text}' is not a rank such as 3k, 6d or 9p"))
    }
}

serde_as_text!(GoRank);

/// A date known to the year, the month or the day. A partial date sorts before the days in it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Date {
    year: u16,
    /// The month from 1, or 0 if it is unknown. An unknown `day` is also 0.
    month: u8,
    day: u8,
}

impl Date {
    /// Makes a date of parts that came from a date, where 0 stands for an unknown one.
    #[inline(always)]
    pub(crate) fn from_parts(year: u16, month: u8, day: u8) -> Self {
        Self { year, month, day }
    }

    /// Returns the valid leading part of a date, so 31 February 2000 becomes February 2000.
    pub fn new(year: u32, month: u32, day: u32) -> Option<Self> {
        let year = (1..=9999).contains(&year).then_some(year as u16)?;
        let month = if month <= 12 { month as u8 } else { 0 };
        let day = if day <= u32::from(days_in(year, month)) { day as u8 } else { 0 };
        Some(Self { year, month, day })
    }

    pub fn year(self) -> u16 {
        self.year
    }

    pub fn month(self) -> Option<u8> {
        (self.month > 0).then_some(self.month)
    }

    pub fn day(self) -> Option<u8> {
        (self.day > 0).then_some(self.day)
    }

    /// Returns the date without its day, or `None` if the month is unknown.
    pub fn whole_month(self) -> Option<Self> {
        self.month().map(|_| Self { day: 0, ..self })
    }

    #[inline]
    pub fn first_day(self) -> Self {
        Self { month: self.month.max(1), day: self.day.max(1), ..self }
    }

    #[inline]
    pub fn last_day(self) -> Self {
        let month = self.month().unwrap_or(12);
        Self { month, day: self.day().unwrap_or(days_in(self.year, month)), ..self }
    }

    /// Returns whether two dates can be the same day, as `2003` and `2003-04-05` can.
    pub fn overlaps(self, other: Self) -> bool {
        self.first_day() <= other.last_day() && other.first_day() <= self.last_day()
    }

    /// Returns a number that grows with the date. The number is not a count of days.
    pub fn ordinal(self) -> u32 {
        (u32::from(self.year) * 13 + u32::from(self.month)) * 32 + u32::from(self.day)
    }
}

fn days_in(year: u16, month: u8) -> u8 {
    let leap = year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
    match month {
        0 => 0,
        2 => 28 + u8::from(leap),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04}", self.year)?;
        [self.month(), self.day()].iter().flatten().try_for_each(|part| write!(f, "-{part:02}"))
    }
}

impl FromStr for Date {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        parse_date(text)
            .ok_or_else(|| format!("'{text}' is not a date such as 2003, 2003-04 or 2003-04-05"))
    }
}

fn parse_date(text: &str) -> Option<Date> {
    let mut parts = text.split(['-', '.', '/']).map(str::parse::<u32>);
    let year = parts.next()?.ok()?;
    let month = parts.next().transpose().ok()?;
    let day = parts.next().transpose().ok()?;
    let date = Date::new(year, month.unwrap_or(0), day.unwrap_or(0))?;
    let whole = date.month().map(u32::from) == month && date.day().map(u32::from) == day;
    (whole && parts.next().is_none()).then_some(date)
}

serde_as_text!(Date);

/// A time of day, to the second.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TimeOfDay([u8; 3]);

impl TimeOfDay {
    pub fn new(hour: u32, minute: u32, second: u32) -> Option<Self> {
        let is_valid = hour < 24 && minute < 60 && second < 60;
        is_valid.then_some(Self([hour as u8, minute as u8, second as u8]))
    }

    #[inline]
    pub fn seconds(self) -> u32 {
        self.0.iter().fold(0, |total, &part| total * 60 + u32::from(part))
    }
}

impl fmt::Display for TimeOfDay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [hour, minute, second] = self.0;
        write!(f, "{hour:02}:{minute:02}:{second:02}")
    }
}

serde_as_text!(TimeOfDay);

impl FromStr for TimeOfDay {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        parse_time(text).ok_or_else(|| format!("'{text}' is not a time such as 18:30:00"))
    }
}

fn parse_time(text: &str) -> Option<TimeOfDay> {
    let mut parts = text.split(':').map(|part| part.parse().ok());
    let hour = parts.next()??;
    let minute = parts.next()??;
    let second = parts.next()??;
    TimeOfDay::new(hour, minute, second)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_run_from_kyu_to_professional() {
        let texts = ["30k", "2k", "1k", "1d", "9d", "1p", "9p"];
        let ranks = texts.map(|text| text.parse::<GoRank>().unwrap());
        assert!(ranks.is_sorted_by(|a, b| a < b));
        assert_eq!(ranks.map(|rank| rank.to_string()), texts);
        assert!("0d".parse::<GoRank>().is_err());
    }

    #[test]
    fn an_impossible_date_keeps_its_valid_start() {
        let text = |y, m, d| Date::new(y, m, d).unwrap().to_string();
        assert_eq!(text(2000, 2, 31), "2000-02");
        assert_eq!(text(2000, 2, 29), "2000-02-29");
        assert_eq!(text(1900, 2, 29), "1900-02");
        assert_eq!(text(2000, 13, 1), "2000");
        assert!("2000-02-31".parse::<Date>().is_err());
    }
}
