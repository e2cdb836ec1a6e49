//! An axis: its range, and ticks at round values.

use maud::{Markup, html};

use crate::words;

#[derive(Debug, Clone)]
pub struct Axis {
    pub(super) label: String,
    is_log: bool,
    low: Option<f64>,
    high: Option<f64>,
    ticks: Ticks,
}

#[derive(Debug, Clone, PartialEq)]
enum Ticks {
    Any,
    Whole,
    Years,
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

    pub(super) fn shows(&self, value: f64) -> bool {
        value.is_finite() && (!self.is_log || value > 0.0)
    }

    fn warp(&self, value: f64) -> f64 {
        if self.is_log { value.log10() } else { value }
    }

    /// Fixes the range around `values`, to be drawn `length` pixels long.
    pub(super) fn scale(&self, values: impl Iterator<Item = f64>, length: f64) -> Scale<'_> {
        let extremes = values
            .map(|value| self.warp(value))
            .map(|value| (value, value))
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (least, most) = extremes.unwrap_or((0.0, 1.0));
        let least = self.low.map_or(least, |low| self.warp(low));
        let margin = if most > least { 0.04 * (most - least) } else { 0.6 };
        let low = if self.low.is_some() { least } else { least - margin };
        let high = self.high.map_or(most + margin, |high| self.warp(high));
        Scale { axis: self, low, high: high.max(low + 1e-9), length }
    }
}

pub(super) struct Scale<'a> {
    axis: &'a Axis,
    low: f64,
    high: f64,
    length: f64,
}

impl Scale<'_> {
    /// Pixels from the low end.
    pub fn at(&self, value: f64) -> f64 {
        (self.axis.warp(value) - self.low) / (self.high - self.low) * self.length
    }

    /// Places with their labels. The small ticks of a log axis have none.
    pub fn ticks(&self) -> Vec<(f64, Option<Markup>)> {
        let ticks = if self.axis.is_log { self.log_ticks() } else { self.even_ticks() };
        let placed = ticks.into_iter().map(|(value, label)| (self.at(value), label));
        placed.filter(|(place, _)| (-0.01..=self.length + 0.01).contains(place)).collect()
    }

    fn log_ticks(&self) -> Vec<(f64, Option<Markup>)> {
        let decades = self.high - self.low;
        let (stride, is_plain) =
            ((decades / 7.0).ceil() as i32, self.low > -2.5 && self.high < 4.0);
        let tick = |power: i32, digit: i32| {
            let value = f64::from(digit) * 10f64.powi(power);
            let is_named = digit == 1 && power % stride == 0
                || is_plain && (decades < 0.8 || decades < 2.4 && matches!(digit, 2 | 5));
            let label = || match is_plain {
                true => html! { (format!("{value:.0$}", (-power).max(0) as usize)) },
                false => {
                    html! { "10" tspan dy="-6" font-size="10.5" { (power.to_string().replace('-', "−")) } }
                }
            };
            (value, is_named.then(label))
        };
        let digits = 1..if decades < 8.0 { 10 } else { 2 };
        (self.low.floor() as i32..=self.high.ceil() as i32)
            .flat_map(|power| digits.clone().map(move |digit| tick(power, digit)))
            .collect()
    }

    fn even_ticks(&self) -> Vec<(f64, Option<Markup>)> {
        if let Ticks::Named(names) = &self.axis.ticks {
            let widest = names.iter().map(|name| name.chars().count()).max().unwrap_or(1);
            let stride = (names.len() as f64 * (8.0 * widest as f64 + 8.0) / self.length)
                .ceil()
                .max(1.0) as usize;
            return names
                .iter()
                .enumerate()
                .map(|(i, name)| (i as f64, (i % stride == 0).then(|| html! { (name) })))
                .collect();
        }
        let rough = ((self.high - self.low) / 6.0).max(if self.axis.ticks == Ticks::Any {
            0.0
        } else {
            1.0
        });
        let magnitude = 10f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0]
            .into_iter()
            .map(|digit| digit * magnitude)
            .find(|&step| step >= rough)
            .unwrap_or(10.0 * magnitude);
        let label = |value: f64| match () {
            () if step >= 1e6 && value > 0.0 => format!("{} M", value / 1e6),
            () if step >= 1.0 && value >= 0.0 && self.axis.ticks != Ticks::Years => {
                words::number(value as u64)
            }
            () => format!("{:.*}", (-step.log10().floor()).max(0.0) as usize, value + 0.0)
                .replace('-', "−"),
        };
        let multiples = (self.low / step).ceil() as i64..=(self.high / step + 1e-9).floor() as i64;
        multiples
            .map(|multiple| multiple as f64 * step)
            .map(|value| (value, Some(html! { (label(value)) })))
            .collect()
    }
}
