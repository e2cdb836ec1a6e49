//! An axis with its range fixed: from values to pixels, and ticks at round values.

use maud::{Markup, html};

use super::axis::{Axis, Ticks};
use crate::words;

pub(super) struct Scale<'a> {
    axis: &'a Axis,
    /// The ends of the range. On a log axis they are exponents.
    low: f64,
    high: f64,
    /// In pixels.
    length: f64,
}

pub(super) struct Tick {
    /// Pixels from the low end.
    pub place: f64,
    /// Small ticks have none.
    pub label: Option<Markup>,
}

impl<'a> Scale<'a> {
    /// Fixes the range of `axis` around `values`, to be drawn `length` pixels long.
    pub fn around(axis: &'a Axis, values: impl Iterator<Item = f64>, length: f64) -> Self {
        let (least, most) = extremes(values.map(|value| axis.warp(value))).unwrap_or((0.0, 1.0));
        let given_low = axis.low.map(|low| axis.warp(low));
        let given_high = axis.high.map(|high| axis.warp(high));

        let least = given_low.unwrap_or(least);
        let margin = if most > least { 0.04 * (most - least) } else { 0.6 };

        let low = given_low.unwrap_or(least - margin);
        let high = given_high.unwrap_or(most + margin).max(low + 1e-9);
        Self { axis, low, high, length }
    }

    /// Pixels from the low end.
    pub fn at(&self, value: f64) -> f64 {
        (self.axis.warp(value) - self.low) / (self.high - self.low) * self.length
    }

    pub fn ticks(&self) -> Vec<Tick> {
        let mut ticks = match &self.axis.ticks {
            _ if self.axis.is_log => self.log_ticks(),
            Ticks::Named(names) => self.named_ticks(names),
            Ticks::Months => self.month_ticks(),
            Ticks::Any | Ticks::Whole | Ticks::Years => self.even_ticks(),
        };
        ticks.retain(|tick| (-0.01..=self.length + 0.01).contains(&tick.place));
        ticks
    }

    /// Ticks at the powers of ten, and at their multiples where there is room.
    fn log_ticks(&self) -> Vec<Tick> {
        let decades = self.high - self.low;
        let last_digit = if decades < 8.0 { 9 } else { 1 };

        let mut ticks = Vec::new();
        for power in self.low.floor() as i32..=self.high.ceil() as i32 {
            for digit in 1..=last_digit {
                ticks.push(self.log_tick(digit, power));
            }
        }
        ticks
    }

    /// The tick at `digit` times ten to the `power`. The shorter the range, the more have labels.
    fn log_tick(&self, digit: i32, power: i32) -> Tick {
        let value = f64::from(digit) * 10f64.powi(power);
        let decades = self.high - self.low;
        let decades_per_label = (decades / 7.0).ceil() as i32;
        let writes_decimals = self.low > -2.5 && self.high < 4.0;

        let is_labelled_power = digit == 1 && power % decades_per_label == 0;
        let has_room = decades < 0.8 || decades < 2.4 && matches!(digit, 2 | 5);
        let label = if writes_decimals && (is_labelled_power || has_room) {
            let decimals = (-power).max(0) as usize;
            Some(html! { (format!("{value:.decimals$}")) })
        } else if is_labelled_power {
            Some(power_of_ten(power))
        } else {
            None
        };
        Tick { place: self.at(value), label }
    }

    /// A tick for each name, and as many of the names as fit.
    fn named_ticks(&self, names: &[String]) -> Vec<Tick> {
        let most_letters = names.iter().map(|name| name.chars().count()).max().unwrap_or(1);
        let label_width = 8.0 * most_letters as f64 + 8.0;
        let stride = (names.len() as f64 * label_width / self.length).ceil().max(1.0) as usize;

        let mut ticks = Vec::new();
        for (i, name) in names.iter().enumerate() {
            let label = (i % stride == 0).then(|| html! { (name) });
            ticks.push(Tick { place: self.at(i as f64), label });
        }
        ticks
    }

    /// Ticks at every few months, or at years where too many of those would be needed.
    fn month_ticks(&self) -> Vec<Tick> {
        let months = (12.0 * self.low).ceil() as i64..=(12.0 * self.high).floor() as i64;
        let Some(step) =
            [1, 2, 3, 6].into_iter().find(|step| months.end() - months.start() < 5 * step)
        else {
            return self.even_ticks();
        };

        let ticks = months.map(|month| Tick {
            place: self.at(month as f64 / 12.0),
            label: (month % step == 0)
                .then(|| html! { (format!("{}-{:02}", month / 12, month % 12 + 1)) }),
        });
        ticks.collect()
    }

    /// Ticks at the multiples of a round step.
    fn even_ticks(&self) -> Vec<Tick> {
        let least_step = if self.axis.ticks == Ticks::Any { 0.0 } else { 1.0 };
        let step = round_step(((self.high - self.low) / 6.0).max(least_step));
        let first = (self.low / step).ceil() as i64;
        let last = (self.high / step + 1e-9).floor() as i64;

        let mut ticks = Vec::new();
        for multiple in first..=last {
            let value = multiple as f64 * step;
            let label = html! { (self.even_label(value, step)) };
            ticks.push(Tick { place: self.at(value), label: Some(label) });
        }
        ticks
    }

    fn even_label(&self, value: f64, step: f64) -> String {
        if step >= 1e6 && value > 0.0 {
            return format!("{} M", value / 1e6);
        }
        if step >= 1.0 && value >= 0.0 && !matches!(self.axis.ticks, Ticks::Years | Ticks::Months) {
            return words::number(value as u64);
        }

        let decimals = (-step.log10().floor()).max(0.0) as usize;
        // Adding zero takes the sign from a negative zero.
        format!("{:.decimals$}", value + 0.0).replace('-', "−")
    }
}

/// The least and the greatest value.
fn extremes(mut values: impl Iterator<Item = f64>) -> Option<(f64, f64)> {
    let mut least = values.next()?;
    let mut most = least;
    for value in values {
        least = least.min(value);
        most = most.max(value);
    }
    Some((least, most))
}

/// The next step from `rough` up that is 1, 2 or 5 times a power of ten.
fn round_step(rough: f64) -> f64 {
    let magnitude = 10f64.powf(rough.log10().floor());
    [1.0, 2.0, 5.0]
        .into_iter()
        .map(|digit| digit * magnitude)
        .find(|&step| step >= rough)
        .unwrap_or(10.0 * magnitude)
}

fn power_of_ten(power: i32) -> Markup {
    let exponent = power.to_string().replace('-', "−");
    html! { "10" tspan dy="-6" font-size="10.5" { (exponent) } }
}
