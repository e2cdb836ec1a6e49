//! The headers that nearly every filter and statistic reads, in eight bytes.

use bytemuck::{Pod, Zeroable};

use crate::{Date, GameDateTimeSortKey, GameHeaders, GameSpeed, Winner};

const NO_ELO: u16 = u16::MAX;
/// The lowest bit of each field in [`PackedHeaders::bits`]. The day begins at bit 0.
const MONTH: u32 = 5;
const YEAR: u32 = 9;
const WINNER: u32 = 23;
const SPEED: u32 = 25;
const HAS_TIME: u32 = 28;
const HAS_GO_HEADERS: u32 = 29;

/// A game's date, winner, speed and ratings. A click on a first move reads these for millions of
/// games, and the accessors have no branch on what cannot be predicted.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PackedHeaders {
    bits: u32,
    elos: [u16; 2],
}

impl PackedHeaders {
    /// Splits headers into the packed ones, and the rest: the time, ranks, komi and handicap.
    pub fn split(all: &GameHeaders) -> (Self, GameHeaders) {
        let GameHeaders { ranks, elos, date, time, speed, winner, komi, handicap } = *all;
        let of_go = GameHeaders { ranks, komi, handicap, ..GameHeaders::default() };
        let date = date.map_or(0, |date| {
            let [month, day] = [date.month(), date.day()].map(|it| u32::from(it.unwrap_or(0)));
            u32::from(date.year()) << YEAR | month << MONTH | day
        });
        let bits = date
            | winner.map_or(0, |winner| 1 + winner as u32) << WINNER
            | speed.map_or(0, |speed| 1 + speed as u32) << SPEED
            | u32::from(time.is_some()) << HAS_TIME
            | u32::from(of_go != GameHeaders::default()) << HAS_GO_HEADERS;
        (Self { bits, elos: elos.map(|elo| elo.unwrap_or(NO_ELO)) }, GameHeaders { time, ..of_go })
    }

    /// Undoes [`Self::split`]. `rest` is called only if the game has any of the other headers.
    #[inline(always)]
    pub fn joined(self, rest: impl FnOnce() -> GameHeaders) -> GameHeaders {
        let rest = if self.bits >> HAS_TIME == 0 { GameHeaders::default() } else { rest() };
        let speed = (self.field(SPEED, HAS_TIME) as usize).wrapping_sub(1);
        GameHeaders {
            elos: self.elos(),
            date: Some(self.date_or_zeros()).filter(|date| date.year() != 0),
            speed: GameSpeed::ALL.get(speed).copied(),
            winner: self.winner(),
            ..rest
        }
    }

    /// Returns the year, or 0 for a game without a date.
    #[inline(always)]
    pub fn year(self) -> u16 {
        self.field(YEAR, WINNER) as u16
    }

    /// Returns a number that rises with the date, and is 0 for a game without one. A partial date
    /// comes before the days in it.
    #[inline(always)]
    pub fn date_key(self) -> u32 {
        self.field(0, WINNER)
    }

    /// Undoes [`Self::date_key`].
    pub fn date_of_key(key: u32) -> Option<Date> {
        (key > 0).then(|| Self { bits: key, elos: [NO_ELO; 2] }.date_or_zeros())
    }

    #[inline(always)]
    pub fn winner(self) -> Option<Winner> {
        static WINNERS: [Option<Winner>; 4] =
            [None, Some(Winner::Black), Some(Winner::White), Some(Winner::Draw)];
        WINNERS[self.field(WINNER, SPEED) as usize]
    }

    #[inline(always)]
    pub fn elos(self) -> [Option<u16>; 2] {
        let [black, white] = self.elos;
        [(black != NO_ELO).then_some(black), (white != NO_ELO).then_some(white)]
    }

    /// Returns whether the game has a rank, a komi or a handicap.
    #[inline(always)]
    pub fn has_go_headers(self) -> bool {
        self.bits >> HAS_GO_HEADERS != 0
    }

    /// Returns two keys between which [`GameHeaders::moment`] lies. Comparing these first saves
    /// working out the moment of nearly every game.
    #[inline(always)]
    pub fn moment_bounds(self) -> [GameDateTimeSortKey; 2] {
        GameDateTimeSortKey::bounds_of(self.date_or_zeros())
    }

    #[inline(always)]
    fn date_or_zeros(self) -> Date {
        Date::from_parts(self.year(), self.field(MONTH, YEAR) as u8, self.field(0, MONTH) as u8)
    }

    #[inline(always)]
    fn field(self, start: u32, end: u32) -> u32 {
        self.bits >> start & ((1 << (end - start)) - 1)
    }
}

#[test]
fn packing_loses_nothing_and_bounds_the_moment() {
    let dates = [(0, 0, 0), (1, 0, 0), (2001, 2, 0), (2001, 12, 31), (9999, 1, 1), (9999, 0, 0)];
    let dates = dates.map(|(year, month, day)| Date::new(year, month, day));
    for (number, date) in (0..84).zip(dates.into_iter().cycle()) {
        let headers = GameHeaders {
            ranks: [None, crate::GoRank::dan(number as u32 % 11)],
            elos: [Some(0), Some(2800).filter(|_| number % 5 == 0)],
            date,
            time: crate::TimeOfDay::new(23, 59, 59).filter(|_| number / 6 % 2 == 0),
            speed: GameSpeed::ALL.get(number % 7).copied(),
            winner: Winner::ALL.get(number % 4).copied(),
            komi: Some(6.5).filter(|_| number % 13 == 0),
            handicap: u16::from(number % 17 == 0),
        };
        let (packed, rest) = PackedHeaders::split(&headers);
        assert_eq!(packed.joined(|| rest), headers);
        assert_eq!(PackedHeaders::date_of_key(packed.date_key()), date);
        let [earliest, latest] = packed.moment_bounds();
        assert!((earliest..=latest).contains(&headers.moment()), "{headers:?}");
    }
}
