//! What a plot draws, and in which ink.

use std::collections::HashSet;
use std::fmt::Write;

use maud::{Markup, html};
use moveweave_numerics::{Slope, log_spaced};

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
pub(super) enum Mark {
    Line { dashes: &'static str },
    Points { marker: usize },
    Bars { width: f64 },
}

#[derive(Debug, Clone)]
pub struct Series {
    pub(super) name: String,
    pub(super) points: Vec<(f64, f64)>,
    pub(super) mark: Mark,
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
        let (name, color) = (words::plain(&name.into()), PALETTE[style % PALETTE.len()]);
        Self {
            name,
            points: points.into_iter().collect(),
            mark,
            is_guide: false,
            in_legend: true,
            color,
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
        Self::line(
            name,
            style,
            log_spaced(falling.len(), 250).into_iter().map(|rank| (rank as f64, falling[rank - 1])),
        )
    }

    /// A fitted slope over its range.
    pub fn slope(what: &str, fit: &Slope, factor: f64) -> Self {
        Self::guide(
            format!("{what}: {}", words::slope(fit)),
            [fit.from as f64, fit.to as f64].map(|x| (x, factor * fit.at(x))),
        )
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

    /// Draws the series at these pixels. A bar is `unit` wide for each step of x, and ends at `floor`.
    pub(super) fn draw(&self, pixels: &[(f64, f64)], unit: f64, floor: f64) -> Markup {
        let mut path = String::new();
        // Points that fall on one spot are drawn once, which bounds the size of a dense plot.
        let mut taken = HashSet::new();
        for (i, &(x, y)) in pixels.iter().enumerate() {
            _ = match self.mark {
                Mark::Line { .. } => {
                    write!(path, "{}{x:.1} {y:.1}", if i == 0 { 'M' } else { 'L' })
                }
                Mark::Points { marker } if taken.insert(((x / 2.0) as i32, (y / 2.0) as i32)) => {
                    write!(path, "M{x:.1} {y:.1}{}", MARKERS[marker % MARKERS.len()])
                }
                Mark::Points { .. } => Ok(()),
                Mark::Bars { width } => {
                    let width = (width * unit).clamp(1.0, 60.0);
                    write!(path, "M{:.1} {floor:.1}V{y:.1}h{width:.1}V{floor:.1}z", x - width / 2.0)
                }
            };
        }
        html! {
            @match self.mark {
                Mark::Line { dashes } => path d=(path) fill="none" stroke=(self.color) stroke-width=(if self.is_guide { 1.4 } else { 2.0 }) stroke-dasharray=(dashes) stroke-linejoin="round" {},
                Mark::Points { .. } => path d=(path) fill="none" stroke=(self.color) stroke-width="1.3" {},
                Mark::Bars { .. } => path d=(path) fill=(self.color) {},
            }
            @for ((x, y), (target, title)) in pixels.iter().zip(&self.links).rev().filter(|_| pixels.len() == self.links.len()) {
                a href=(target) aria-label=(title) { circle cx=(format!("{x:.1}")) cy=(format!("{y:.1}")) r="5" fill="transparent" { title { (title) } } }
            }
        }
    }

    /// The sample of this series in a legend, centred on the origin.
    pub(super) fn key(&self) -> Markup {
        let sample = Self { links: Vec::new(), points: Vec::new(), name: String::new(), ..*self };
        match self.mark {
            Mark::Line { .. } => sample.draw(&[(-11.0, 0.0), (11.0, 0.0)], 0.0, 0.0),
            Mark::Points { .. } => sample.draw(&[(0.0, 0.0)], 0.0, 0.0),
            Mark::Bars { width } => sample.draw(&[(0.0, -5.0)], 12.0 / width, 5.0),
        }
    }
}
