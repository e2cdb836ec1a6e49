//! An axis as a figure asks for it, before the data fix its range.

#[derive(Debug, Clone)]
pub struct Axis {
    pub(super) label: String,
    pub(super) is_log: bool,
    /// An end that is not given follows the data.
    pub(super) low: Option<f64>,
    pub(super) high: Option<f64>,
    pub(super) ticks: Ticks,
}

/// Which values of a linear axis may have a tick.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Ticks {
    Any,
    Whole,
    Years,
    /// The starts of months, on a scale of years.
    Months,
    /// The names of 0, 1, 2 and so on.
    Named(Vec<String>),
}

impl Axis {
    pub fn linear(label: impl Into<String>) -> Self {
        Self { label: label.into(), is_log: false, low: None, high: None, ticks: Ticks::Any }
    }

    pub fn log(label: impl Into<String>) -> Self {
        Self { is_log: true, ..Self::linear(label) }
    }

    pub fn whole(label: impl Into<String>) -> Self {
        Self { ticks: Ticks::Whole, ..Self::linear(label) }
    }

    pub fn years() -> Self {
        Self { ticks: Ticks::Years, ..Self::linear("Year") }
    }

    pub fn months() -> Self {
        Self { ticks: Ticks::Months, ..Self::linear("Date") }
    }

    pub fn named(label: impl Into<String>, names: Vec<String>) -> Self {
        Self {
            low: Some(-0.6),
            high: Some(names.len() as f64 - 0.4),
            ticks: Ticks::Named(names),
            ..Self::linear(label)
        }
    }

    #[must_use]
    pub fn starting_at(self, low: f64) -> Self {
        Self { low: Some(low), ..self }
    }

    #[must_use]
    pub fn between(self, low: f64, high: f64) -> Self {
        Self { low: Some(low), high: Some(high), ..self }
    }

    pub(super) fn has_names(&self) -> bool {
        matches!(self.ticks, Ticks::Named(_))
    }

    /// That of the nearest level of a named axis.
    pub(super) fn name_at(&self, value: f64) -> Option<&str> {
        let Ticks::Named(names) = &self.ticks else { return None };
        names.get(value.round() as usize).map(String::as_str)
    }

    /// The value in the middle of one of so many equal cells, counted from 1, if the ends are set.
    pub(super) fn middle_of(&self, cell: usize, cells: usize) -> Option<f64> {
        let low = self.warp(self.low?);
        let high = self.warp(self.high?);
        let middle = low + (high - low) * (cell as f64 - 0.5) / cells as f64;
        Some(if self.is_log { 10f64.powf(middle) } else { middle })
    }

    pub(super) fn shows(&self, value: f64) -> bool {
        value.is_finite() && (!self.is_log || value > 0.0)
    }

    /// The value in the units in which the axis is even.
    pub(super) fn warp(&self, value: f64) -> f64 {
        if self.is_log { value.log10() } else { value }
    }
}
