//! What a plot draws, and in which ink.

use std::collections::HashSet;
use std::fmt::Write;

use maud::{Markup, html};
use moveweave_numerics::{Estimate, Slope, log_spaced};

use super::scale::Scale;
use crate::words;

/// Okabe and Ito's colours, which stay apart under every kind of colour blindness.
pub const PALETTE: [&str; 7] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555"];
pub const INK: &str = "#222222";

/// Outlines around a point, so that series differ in print too.
const MARKERS: [&str; 5] = [
    "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
    "m-3-3l6 6m0-6l-6 6",
    "m0-3.6l3.4 6h-6.8z",
    "m-2.7-2.7h5.4v5.4h-5.4z",
    "m0-3.8l3.8 3.8l-3.8 3.8l-3.8-3.8z",
];

#[derive(Debug, Clone, Copy, PartialEq)]
enum Mark {
    Line { dashes: &'static str },
    Points { marker: usize },
    Bars { width: f64 },
}

#[derive(Debug, Clone)]
pub struct Series {
    pub(super) name: String,
    pub(super) points: Vec<(f64, f64)>,
    /// The low and the high end of each point's interval, if they have any.
    pub(super) intervals: Vec<(f64, f64)>,
    mark: Mark,
    /// A guide does not stretch the axes.
    pub(super) is_guide: bool,
    pub(super) in_legend: bool,
    color: &'static str,
    /// For each point, where it leads and what it is called.
    links: Vec<(String, String)>,
}

impl Series {
    fn new(
        name: impl Into<String>,
        style: usize,
        mark: Mark,
        points: impl IntoIterator<Item = (f64, f64)>,
    ) -> Self {
        Self {
            name: words::printable(&name.into()),
            points: points.into_iter().collect(),
            intervals: Vec::new(),
            mark,
            is_guide: false,
            in_legend: true,
            color: PALETTE[style % PALETTE.len()],
            links: Vec::new(),
        }
    }

    pub fn line(
        name: impl Into<String>,
        style: usize,
        points: impl IntoIterator<Item = (f64, f64)>,
    ) -> Self {
        Self::new(name, style, Mark::Line { dashes: "none" }, points)
    }

    pub fn points(
        name: impl Into<String>,
        style: usize,
        points: impl IntoIterator<Item = (f64, f64)>,
    ) -> Self {
        Self::new(name, style, Mark::Points { marker: style }, points)
    }

    /// Points with their intervals.
    pub fn estimates(
        name: impl Into<String>,
        style: usize,
        estimates: impl IntoIterator<Item = (f64, Estimate)>,
    ) -> Self {
        let parts = estimates.into_iter().map(|(x, y)| ((x, y.value), (y.low, y.high)));
        let (points, intervals): (Vec<_>, _) = parts.unzip();
        Self { intervals, ..Self::points(name, style, points) }
    }

    pub fn bars(
        name: impl Into<String>,
        style: usize,
        width: f64,
        points: impl IntoIterator<Item = (f64, f64)>,
    ) -> Self {
        Self::new(name, style, Mark::Bars { width }, points)
    }

    /// A fit or a law, in dashed black.
    pub fn guide(name: impl Into<String>, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self { color: INK, is_guide: true, ..Self::line(name, 0, points).dashed() }
    }

    /// Falling values against their rank, at enough ranks for a log axis.
    pub fn by_rank(name: impl Into<String>, style: usize, falling: &[f64]) -> Self {
        let ranks = log_spaced(falling.len(), 250);
        let points = ranks.into_iter().map(|rank| (rank as f64, falling[rank - 1]));
        Self::line(name, style, points)
    }

    /// A fitted slope over its range.
    pub fn slope(what: &str, fit: &Slope, factor: f64) -> Self {
        let name = format!("{what}: {}", words::slope(fit));
        let ends = [fit.from as f64, fit.to as f64].map(|x| (x, factor * fit.at(x)));
        Self::guide(name, ends)
    }

    #[must_use]
    pub fn dashed(self) -> Self {
        Self { mark: Mark::Line { dashes: "6 4" }, ..self }
    }

    #[must_use]
    pub fn dotted(self) -> Self {
        Self { mark: Mark::Line { dashes: "1.5 3" }, ..self }
    }

    #[must_use]
    pub fn marker(self, marker: usize) -> Self {
        Self { mark: Mark::Points { marker }, ..self }
    }

    #[must_use]
    pub fn unlisted(self) -> Self {
        Self { in_legend: false, ..self }
    }

    #[must_use]
    pub fn linked(self, links: Vec<(String, String)>) -> Self {
        Self { links, ..self }
    }

    /// The values that the x axis has to show: a bar reaches to both sides of its point.
    pub(super) fn x_extents(&self) -> impl Iterator<Item = f64> {
        let reach = match self.mark {
            Mark::Bars { width } => width / 2.0,
            Mark::Line { .. } | Mark::Points { .. } => 0.0,
        };
        self.points.iter().flat_map(move |&(x, _)| [x - reach, x + reach])
    }

    pub(super) fn y_values(&self) -> impl Iterator<Item = f64> {
        let ends = self.intervals.iter().flat_map(|&(low, high)| [low, high]);
        let ends = ends.filter(|end| !end.is_nan());
        self.points.iter().map(|&(_, y)| y).chain(ends)
    }

    /// Keeps the points that are shown, with their intervals.
    pub(super) fn retain(&mut self, is_shown: impl Fn(f64, f64) -> bool) {
        let mut points = self.points.iter();
        self.intervals.retain(|_| points.next().is_some_and(|&(x, y)| is_shown(x, y)));
        self.points.retain(|&(x, y)| is_shown(x, y));
    }

    /// Draws the series in a frame that is `height` pixels high.
    pub(super) fn draw(&self, x_scale: &Scale<'_>, y_scale: &Scale<'_>, height: f64) -> Markup {
        let pixels: Vec<_> =
            self.points.iter().map(|&(x, y)| (x_scale.at(x), height - y_scale.at(y))).collect();

        let marks = match self.mark {
            Mark::Line { dashes } => self.draw_line(&pixels, dashes),
            Mark::Points { marker } => self.draw_points(&pixels, marker),
            Mark::Bars { width } => {
                let pixels_per_unit = x_scale.at(2.0) - x_scale.at(1.0);
                self.draw_bars(&pixels, width * pixels_per_unit, height)
            }
        };
        let intervals = self.draw_intervals(&pixels, |y| height - y_scale.at(y));
        html! { (intervals) (marks) (self.draw_links(&pixels)) }
    }

    fn draw_intervals(&self, pixels: &[(f64, f64)], pixel_of: impl Fn(f64) -> f64) -> Markup {
        let mut path = String::new();
        for ((x, _), &(low, high)) in
            pixels.iter().zip(&self.intervals).filter(|(_, ends)| !ends.0.is_nan())
        {
            _ = write!(path, "M{x:.1} {:.1}V{:.1}", pixel_of(low), pixel_of(high));
        }

        html! {
            @if !path.is_empty() {
                path d=(path) stroke=(self.color) stroke-width="1.2" stroke-opacity="0.55" {}
            }
        }
    }

    /// The sample of this series in a legend, centred on the origin.
    pub(super) fn key(&self) -> Markup {
        match self.mark {
            Mark::Line { dashes } => self.draw_line(&[(-11.0, 0.0), (11.0, 0.0)], dashes),
            Mark::Points { marker } => self.draw_points(&[(0.0, 0.0)], marker),
            Mark::Bars { .. } => self.draw_bars(&[(0.0, -5.0)], 12.0, 5.0),
        }
    }

    fn draw_line(&self, pixels: &[(f64, f64)], dashes: &str) -> Markup {
        let mut path = String::new();
        for (x, y) in pixels {
            let command = if path.is_empty() { 'M' } else { 'L' };
            _ = write!(path, "{command}{x:.1} {y:.1}");
        }

        let thickness = if self.is_guide { 1.4 } else { 2.0 };
        html! {
            path d=(path) fill="none" stroke=(self.color) stroke-width=(thickness)
                stroke-dasharray=(dashes) stroke-linejoin="round" {}
        }
    }

    /// Points that fall on one spot are drawn once, which bounds the size of a dense plot.
    fn draw_points(&self, pixels: &[(f64, f64)], marker: usize) -> Markup {
        let outline = MARKERS[marker % MARKERS.len()];
        let mut path = String::new();
        let mut taken = HashSet::new();
        for (x, y) in pixels {
            let spot = ((x / 2.0) as i32, (y / 2.0) as i32);
            if taken.insert(spot) {
                _ = write!(path, "M{x:.1} {y:.1}{outline}");
            }
        }

        html! { path d=(path) fill="none" stroke=(self.color) stroke-width="1.3" {} }
    }

    /// Bars of `width` pixels, which stand on `floor`.
    fn draw_bars(&self, pixels: &[(f64, f64)], width: f64, floor: f64) -> Markup {
        let width = width.clamp(1.0, 60.0);
        let mut path = String::new();
        for (x, top) in pixels {
            let left = x - width / 2.0;
            _ = write!(path, "M{left:.1} {floor:.1}V{top:.1}h{width:.1}V{floor:.1}z");
        }

        html! { path d=(path) fill=(self.color) {} }
    }

    /// An invisible disc to click on each point, the first on top. If the axes have dropped a
    /// point, the links no longer match the points, and none is drawn.
    fn draw_links(&self, pixels: &[(f64, f64)]) -> Markup {
        if pixels.len() != self.links.len() {
            return html! {};
        }

        html! {
            @for ((x, y), (target, title)) in pixels.iter().zip(&self.links).rev() {
                a href=(target) aria-label=(title) {
                    circle cx=(format!("{x:.1}")) cy=(format!("{y:.1}")) r="5" fill="transparent" {
                        title { (title) }
                    }
                }
            }
        }
    }
}
