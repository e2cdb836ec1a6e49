//! Plots as SVG.

mod axis;
mod heat;
mod series;

pub use axis::Axis;
pub use heat::Heat;
use maud::{Markup, html};
use moveweave_table::Columns;
pub use series::{INK, PALETTE, Series};

use self::axis::Scale;
use self::series::Mark;

pub(crate) const FONT: &str = "Helvetica, Arial, sans-serif";
const WIDTH: f64 = 500.0;
const LEFT: f64 = 72.0;
const TOP: f64 = 10.0;
const LEGEND_ROW: f64 = 19.0;

#[derive(Debug, Clone)]
pub struct Plot {
    x: Axis,
    y: Axis,
    series: Vec<Series>,
    heat: Option<Heat>,
    size: (f64, f64),
}

impl Plot {
    pub fn new(x: Axis, y: Axis) -> Self {
        Self { x, y, series: Vec::new(), heat: None, size: (410.0, 280.0) }
    }

    #[must_use]
    pub fn square(self) -> Self {
        Self { size: (360.0, 360.0), ..self }
    }

    #[must_use]
    pub fn heat(self, heat: Heat) -> Self {
        Self { heat: Some(heat), ..self }
    }

    /// Adds series, without the points that the axes cannot show.
    #[must_use]
    pub fn with(mut self, series: impl IntoIterator<Item = Series>) -> Self {
        for mut series in series {
            series.points.retain(|&(x, y)| self.x.shows(x) && self.y.shows(y));
            self.series.extend((!series.points.is_empty()).then_some(series));
        }
        self
    }

    /// Whether there is anything but guides to draw.
    pub fn has_data(&self) -> bool {
        self.heat.is_some() || self.series.iter().any(|series| !series.is_guide)
    }

    /// What is drawn: the points, or the cells of the grid.
    pub fn table(&self) -> Columns {
        if let Some(heat) = &self.heat {
            let cells: Vec<_> =
                heat.values.iter().enumerate().filter(|&(_, &value)| value > 0.0).collect();
            let rows = Columns::of(&cells)
                .field("column", |cell| cell.0 % heat.columns + 1)
                .field("row", |cell| cell.0 / heat.columns + 1);
            return rows.field("value", |cell| *cell.1).done();
        }
        let points: Vec<_> = self
            .series
            .iter()
            .flat_map(|series| series.points.iter().map(|&(x, y)| (series.name.as_str(), x, y)))
            .collect();
        Columns::of(&points)
            .field("series", |point| point.0)
            .field("x", |point| point.1)
            .field("y", |point| point.2)
            .done()
    }

    pub fn svg(&self, title: &str) -> Markup {
        let (width, height) = self.size;
        let data = self.series.iter().filter(|series| !series.is_guide);
        let half_bar = |series: &Series| {
            if let Mark::Bars { width } = series.mark { width / 2.0 } else { 0.0 }
        };
        let xs = data.clone().flat_map(|series| {
            series
                .points
                .iter()
                .flat_map(move |point| [point.0 - half_bar(series), point.0 + half_bar(series)])
        });
        let (x, y) = (
            self.x.scale(xs, width),
            self.y.scale(data.flat_map(|series| &series.points).map(|point| point.1), height),
        );
        let legend = self.legend_places();
        let legend_top = height + 66.0 + if self.heat.is_some() { 42.0 } else { 0.0 };
        let full_height = TOP + legend_top + legend.last().map_or(-12.0, |last| last.2 + 12.0);
        html! {
            svg xmlns="http://www.w3.org/2000/svg" viewBox=(format!("0 0 {WIDTH} {full_height}")) role="img" aria-label=(title) font-family=(FONT) font-size="14" fill=(INK) {
                rect width="100%" height="100%" fill="white" {}
                g transform=(format!("translate({LEFT} {TOP})")) {
                    @if let Some(heat) = &self.heat {
                        image href=(heat.image()) width=(width) height=(height) preserveAspectRatio="none" image-rendering="pixelated" {}
                        (color_scale(heat, width, height + 56.0))
                    }
                    (self.frame(&x, &y))
                    // A nested drawing clips the guides to the frame.
                    svg width=(width) height=(height) {
                        @for series in &self.series {
                            @let pixels: Vec<_> = series.points.iter().map(|point| (x.at(point.0), height - y.at(point.1))).collect();
                            (series.draw(&pixels, x.at(2.0) - x.at(1.0), height))
                        }
                    }
                }
                @for (series, left, down) in legend {
                    g transform=(format!("translate({} {})", left + 12.0, TOP + legend_top + down)) {
                        (series.key())
                        text x="17" y="4.5" font-size="13" { (series.name.replace(" -", " −")) }
                    }
                }
            }
        }
    }

    fn frame(&self, x: &Scale<'_>, y: &Scale<'_>) -> Markup {
        let (width, height) = self.size;
        let grid = if self.heat.is_some() { "none" } else { "#e8e8e8" };
        let length = |label: &Option<Markup>| if label.is_some() { 5 } else { 3 };
        html! {
            @for (place, label) in x.ticks() {
                path d=(format!("M{place:.1} {height}v{}", length(&label))) stroke="#666" {}
                @if let Some(label) = label {
                    path d=(format!("M{place:.1} 0V{height}")) stroke=(grid) {}
                    text x=(format!("{place:.1}")) y=(height + 22.0) text-anchor="middle" { (label) }
                }
            }
            @for (place, label) in y.ticks() {
                path d=(format!("M0 {:.1}h-{}", height - place, length(&label))) stroke="#666" {}
                @if let Some(label) = label {
                    path d=(format!("M0 {:.1}H{width}", height - place)) stroke=(grid) {}
                    text x="-8" y=(format!("{:.1}", height - place + 5.0)) text-anchor="end" { (label) }
                }
            }
            rect width=(width) height=(height) fill="none" stroke="#666" {}
            text x=(width / 2.0) y=(height + 43.0) text-anchor="middle" { (self.x.label) }
            text transform=(format!("translate(-60 {}) rotate(-90)", height / 2.0)) text-anchor="middle" { (self.y.label) }
        }
    }

    /// The legend flows in rows under the plot, where it can hide no data.
    fn legend_places(&self) -> Vec<(&Series, f64, f64)> {
        const START: f64 = 14.0;
        let (mut left, mut down) = (START, 0.0);
        let place = |series: &Series| {
            let width = 50.0 + 6.3 * series.name.chars().count() as f64;
            if left > START && left + width > WIDTH {
                (left, down) = (START, down + LEGEND_ROW);
            }
            left += width;
            (left - width, down)
        };
        let listed = self.series.iter().filter(|series| series.in_legend);
        listed
            .clone()
            .zip(listed.map(place))
            .map(|(series, (left, down))| (series, left, down))
            .collect()
    }
}

fn color_scale(heat: &Heat, plot_width: f64, top: f64) -> Markup {
    const LENGTH: f64 = 190.0;
    let axis = Axis::log("").between(heat.range.0, heat.range.1);
    html! {
        g transform=(format!("translate({} {top})", plot_width - LENGTH)) font-size="13" {
            text x="-10" y="10" text-anchor="end" { (heat.label) }
            image href=(Heat::scale_image()) width=(LENGTH) height="11" preserveAspectRatio="none" {}
            rect width=(LENGTH) height="11" fill="none" stroke="#666" {}
            @for (place, label) in axis.scale(std::iter::empty(), LENGTH).ticks() {
                @if let Some(label) = label { text x=(format!("{place:.1}")) y="29" text-anchor="middle" { (label) } }
            }
        }
    }
}
