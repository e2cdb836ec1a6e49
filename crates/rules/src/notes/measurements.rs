//! The clocks and evaluations of a line of moves, as numbers.

use crate::{GameKind, named_enum};

named_enum! {
    /// A number that a record can give for each move. The names are those of a corpus's columns.
    pub enum MoveMeasure {
        /// The mover's seconds left after the move.
        Clock = "clock_seconds",
        /// The seconds that the move took, where the record states them.
        Elapsed = "elapsed_seconds",
        /// The evaluation after the move in centipawns, from White's side.
        EvalCp = "eval_cp",
        /// The number of moves to mate after the move, negative if Black mates.
        EvalMate = "eval_mate",
        /// Black's chance of winning after the move, from 0 to 1.
        BlackWinRate = "black_win_rate",
        /// The points by which Black leads after the move.
        BlackLead = "black_lead",
    }
}

impl MoveMeasure {
    /// Returns whether games of this kind can have the measure.
    pub fn suits(self, kind: GameKind) -> bool {
        matches!(self, Self::Clock | Self::Elapsed) || self.is_whole() == kind.is_chess()
    }

    /// Returns whether the measure's values are whole numbers.
    pub fn is_whole(self) -> bool {
        matches!(self, Self::EvalCp | Self::EvalMate)
    }

    /// Returns how many of the steps in which values are stored make one unit.
    fn steps_per_unit(self) -> f64 {
        match self {
            Self::Clock | Self::Elapsed | Self::BlackLead => 1e3,
            Self::EvalCp | Self::EvalMate => 1.0,
            Self::BlackWinRate => 1e6,
        }
    }

    /// Converts a value to whole steps. Returns `None` for one that no record can mean.
    #[inline]
    pub fn steps_of(self, value: f64) -> Option<i64> {
        let possible = match self {
            Self::Clock | Self::Elapsed => 0.0..=1e9,
            Self::BlackWinRate => 0.0..=1.0,
            Self::EvalCp | Self::EvalMate | Self::BlackLead => -1e9..=1e9,
        };
        possible.contains(&value).then(|| (value * self.steps_per_unit()).round() as i64)
    }

    #[inline]
    pub fn value_of(self, steps: i64) -> f64 {
        steps as f64 / self.steps_per_unit()
    }
}

/// The values of every [`MoveMeasure`] for the moves of one line.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct MoveMeasurements {
    /// Each measure's values in whole steps. A list ends at its last known value.
    steps: [Vec<i64>; MoveMeasure::ALL.len()],
}

impl MoveMeasurements {
    /// The entry of [`Self::steps`] for a move without a value.
    pub const UNKNOWN: i64 = i64::MIN;

    pub fn is_empty(&self) -> bool {
        self.steps.iter().all(Vec::is_empty)
    }

    /// Returns a measure's value for the move at `index`.
    pub fn get(&self, measure: MoveMeasure, index: usize) -> Option<f64> {
        let steps = *self.steps(measure).get(index)?;
        (steps != Self::UNKNOWN).then(|| measure.value_of(steps))
    }

    /// Returns a measure's value for each of `plies` moves, or `None` if no move has one.
    pub fn list(&self, measure: MoveMeasure, plies: usize) -> Option<Vec<Option<f64>>> {
        let values = (0..plies).map(|index| self.get(measure, index));
        (!self.steps(measure).is_empty()).then(|| values.collect())
    }

    /// Gives the move at `index` a value, unless it has one already or the value is impossible.
    pub fn add(&mut self, measure: MoveMeasure, index: usize, value: f64) {
        let Some(steps) = measure.steps_of(value) else { return };
        let list = &mut self.steps[measure as usize];
        list.resize(list.len().max(index + 1), Self::UNKNOWN);
        if list[index] == Self::UNKNOWN {
            list[index] = steps;
        }
    }

    /// Returns a measure's values in whole steps, up to the last that is known.
    #[inline]
    pub fn steps(&self, measure: MoveMeasure) -> &[i64] {
        &self.steps[measure as usize]
    }

    pub fn set_steps(&mut self, measure: MoveMeasure, mut steps: Vec<i64>) {
        while steps.pop_if(|last| *last == Self::UNKNOWN).is_some() {}
        self.steps[measure as usize] = steps;
    }

    /// Appends each list as its length and its values, seven bits to a byte.
    pub(super) fn pack(&self, bytes: &mut Vec<u8>) {
        for list in &self.steps {
            // The sign goes to the lowest bit, and adding 1 turns `UNKNOWN` into 0.
            let codes = list.iter().map(|&it| (((it << 1) ^ (it >> 63)) as u64).wrapping_add(1));
            for mut code in [list.len() as u64].into_iter().chain(codes) {
                while code >= 0x80 {
                    bytes.push(code as u8 | 0x80);
                    code >>= 7;
                }
                bytes.push(code as u8);
            }
        }
    }

    pub(super) fn unpack(bytes: &[u8]) -> Option<Self> {
        let mut codes = bytes.split_inclusive(|&byte| byte < 0x80).map(|number| {
            number.iter().rev().fold(0, |code, &byte| code << 7 | u64::from(byte & 0x7f))
        });

        let mut measurements = Self::default();
        for list in &mut measurements.steps {
            let length = codes.next()? as usize;
            let zigzags = codes.by_ref().take(length).map(|code| code.wrapping_sub(1));
            list.extend(zigzags.map(|code| (code >> 1) as i64 ^ -((code & 1) as i64)));
        }
        Some(measurements)
    }
}
