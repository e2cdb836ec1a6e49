//! Draws plots as SVG, with their axes and legends. All lengths are in pixels.

mod axis;
mod heat_map;
mod scale;
mod series;
mod share_bars;

use maud::{Markup, html};
use moveweave_formats::table::TableColumns;
use serde::Serialize;

pub use self::axis::PlotAxis;
pub use self::heat_map::HeatMap;
use self::scale::{AxisTick, AxisToPixels, FRAME_COLOR};
pub use self::series::PlotSeries;
use self::series::TEXT_COLOR;
pub(crate) use self::share_bars::share_bars;

pub(crate) const FONT: &str = "Helvetica, Arial, sans-serif";

/// The usual width of a whole plot, including its axis labels.
const WIDTH: f64 = 500.0;
/// The least width and height of the frame around the data.
const LEAST_FRAME: f64 = 80.0;
/// The distance from the left of a plot to its frame.
const LEFT: f64 = 72.0;
const RIGHT: f64 = 18.0;
const TOP: f64 = 10.0;
/// The extra room on the left for the tall letters of the y axis's label.
const LEFT_OVERHANG: f64 = 6.0;

const LEGEND_INDENT: f64 = 14.0;
const LEGEND_ROW: f64 = 19.0;

#[derive(Debug, Clone, Serialize)]
pub struct Plot {
    x: PlotAxis,
    y: PlotAxis,
    series: Vec<PlotSeries>,
    heat_map: Option<HeatMap>,
    /// The width of the frame around the data.
    width: f64,
    height: f64,
    /// Whether both axes must be equally long.
    is_square: bool,
    /// The width of the whole plot, including its axis labels.
    outer_width: f64,
}

struct PlotDataRow<'a> {
    series: &'a str,
    x: f64,
    y: f64,
    interval: Option<(f64, f64)>,
}

struct LegendEntry {
    series: PlotSeries,
    left: f64,
    /// The vertical distance of the entry from the first row of the legend.
    top: f64,
}

impl Plot {
    pub fn new(x: PlotAxis, y: PlotAxis) -> Self {
        let (width, height, outer_width) = (410.0, 280.0, WIDTH);
        Self {
            x,
            y,
            series: Vec::new(),
            heat_map: None,
            width,
            height,
            is_square: false,
            outer_width,
        }
    }

    #[must_use]
    pub fn square(self) -> Self {
        Self { width: 360.0, height: 360.0, is_square: true, ..self }
    }

    /// Returns the plot with a frame that makes the whole of it this large, if there is room for
    /// one.
    pub fn resized(&self, width: f64, height: f64) -> Option<Self> {
        let mut plot = Self { outer_width: width - LEFT_OVERHANG, ..self.clone() };
        plot.width = plot.outer_width - LEFT - RIGHT;
        plot.height += height - plot.outer_height();
        let side = plot.width.min(plot.height);
        if plot.is_square {
            (plot.width, plot.height) = (side, side);
        }
        (side >= LEAST_FRAME).then_some(plot)
    }

    #[must_use]
    pub fn heat_map(self, heat_map: HeatMap) -> Self {
        Self { heat_map: Some(heat_map), ..self }
    }

    /// Adds series, without the points that the axes cannot show.
    #[must_use]
    pub fn with(mut self, series: impl IntoIterator<Item = PlotSeries>) -> Self {
        for mut series in series {
            series.retain(|x, y| self.x.shows(x) && self.y.shows(y));
            if !series.points.is_empty() {
                self.series.push(series);
            }
        }
        self
    }

    /// Returns whether the plot has anything to draw besides guides.
    pub fn has_data(&self) -> bool {
        self.heat_map.is_some() || self.data().next().is_some()
    }

    /// Returns the series that are not guides.
    fn data(&self) -> impl Iterator<Item = &PlotSeries> {
        self.series.iter().filter(|series| !series.is_guide)
    }

    /// Returns the plotted data as a table: the points, or the cells of the heat map.
    pub fn table(&self) -> TableColumns {
        if let Some(heat_map) = &self.heat_map {
            return heat_map.table(&self.x, &self.y);
        }

        let mut rows = Vec::new();
        for series in &self.series {
            for (index, &(x, y)) in series.points.iter().enumerate() {
                let interval = series.intervals.get(index).copied();
                rows.push(PlotDataRow { series: &series.name, x, y, interval });
            }
        }

        let mut columns = TableColumns::of(&rows)
            .field("series", |row| row.series)
            .field("x", |row| row.x)
            .field("y", |row| row.y);
        if rows.iter().any(|row| row.interval.is_some()) {
            columns = columns
                .field("low", |row| row.interval.map(|(low, _)| low))
                .field("high", |row| row.interval.map(|(_, high)| high));
        }
        if self.x.has_names() {
            columns = columns.field("x_name", |row| self.x.name_at(row.x));
        }
        columns.field("x_axis", |_| &*self.x.label).field("y_axis", |_| &*self.y.label).done()
    }

    pub fn svg(&self, title: &str) -> Markup {
        let x =
            AxisToPixels::around(&self.x, self.data().flat_map(PlotSeries::x_extents), self.width);
        let y =
            AxisToPixels::around(&self.y, self.data().flat_map(PlotSeries::y_values), self.height);

        let view = format!(
            "-{LEFT_OVERHANG} 0 {} {}",
            self.outer_width + LEFT_OVERHANG,
            self.outer_height()
        );
        html! {
            svg xmlns="http://www.w3.org/2000/svg" viewBox=(view)
                role="img" aria-label=(title) font-family=(FONT) font-size="14" fill=(TEXT_COLOR)
            {
                rect x=(-LEFT_OVERHANG) width="100%" height="100%" fill="white" {}
                g transform=(format!("translate({LEFT} {TOP})")) {
                    @if let Some(heat_map) = &self.heat_map {
                        (heat_map.image(self.width, self.height))
                        (heat_map.color_scale(self.width, self.height + 56.0))
                    }
                    (self.frame(&x, &y))
                    // A nested drawing clips the guides to the frame.
                    svg width=(self.width) height=(self.height) {
                        @for series in &self.series {
                            (series.draw(&x, &y, self.height))
                        }
                    }
                }
                @for entry in self.legend() {
                    (entry.draw(self.legend_top()))
                }
            }
        }
    }

    /// Draws the plot small, with no legend, and with labels only at the ends of its x axis.
    pub(crate) fn thumbnail(&self, title: &str) -> Markup {
        let (width, height) = (200.0, 140.0);
        let x = AxisToPixels::around(&self.x, self.data().flat_map(PlotSeries::x_extents), width);
        let y = AxisToPixels::around(&self.y, self.data().flat_map(PlotSeries::y_values), height);
        let ticks = Vec::from_iter(x.ticks().into_iter().filter(|tick| tick.label.is_some()));
        let ends = ticks.first().into_iter().chain(ticks.iter().skip(1).last());
        html! {
            svg viewBox="-25 -5 250 185" role="img" aria-label=(title) font-family=(FONT)
                font-size="22" fill=(TEXT_COLOR)
            {
                svg width=(width) height=(height) {
                    @for series in &self.series { (series.draw(&x, &y, height)) }
                }
                path d=(format!("M0 0V{height}H{width}")) fill="none" stroke=(FRAME_COLOR) {}
                @for AxisTick { offset, label } in ends {
                    path d=(format!("M{offset:.1} {height}v7")) stroke=(FRAME_COLOR) {}
                    text x=(format!("{offset:.1}")) y=(height + 29.0) text-anchor="middle" {
                        @if let Some(label) = label { (label) }
                    }
                }
            }
        }
    }

    fn legend_top(&self) -> f64 {
        let color_scale_height = if self.heat_map.is_some() { 42.0 } else { 0.0 };
        TOP + self.height + 66.0 + color_scale_height
    }

    fn outer_height(&self) -> f64 {
        self.legend_top() + self.legend().last().map_or(-12.0, |last| last.top + 12.0)
    }

    /// Draws the box around the data, with the ticks and the labels of both axes.
    fn frame(&self, x: &AxisToPixels<'_>, y: &AxisToPixels<'_>) -> Markup {
        let upright = format!("translate(-60 {}) rotate(-90)", self.height / 2.0);
        html! {
            @for tick in x.ticks() {
                (self.x_tick(&tick))
            }
            @for tick in y.ticks() {
                (self.y_tick(&tick))
            }
            rect width=(self.width) height=(self.height) fill="none" stroke=(FRAME_COLOR) {}
            text x=(self.width / 2.0) y=(self.height + 43.0) text-anchor="middle" { (self.x.label) }
            text transform=(upright) text-anchor="middle" { (self.y.label) }
        }
    }

    fn x_tick(&self, tick: &AxisTick) -> Markup {
        let x = tick.offset;
        let bottom = self.height;
        html! {
            path d=(format!("M{x:.1} {bottom}v{}", tick_length(tick))) stroke=(FRAME_COLOR) {}
            @if let Some(label) = &tick.label {
                path d=(format!("M{x:.1} 0V{bottom}")) stroke=(self.grid_color()) {}
                text x=(format!("{x:.1}")) y=(bottom + 22.0) text-anchor="middle" { (label) }
            }
        }
    }

    fn y_tick(&self, tick: &AxisTick) -> Markup {
        let y = self.height - tick.offset;
        html! {
            path d=(format!("M0 {y:.1}h-{}", tick_length(tick))) stroke=(FRAME_COLOR) {}
            @if let Some(label) = &tick.label {
                path d=(format!("M0 {y:.1}H{}", self.width)) stroke=(self.grid_color()) {}
                text x="-8" y=(format!("{:.1}", y + 5.0)) text-anchor="end" { (label) }
            }
        }
    }

    fn grid_color(&self) -> &'static str {
        if self.heat_map.is_some() { "none" } else { "#e8e8e8" }
    }

    /// Returns a sample for each name in the legend. One that stands for several colours is black,
    /// and shared names come last.
    pub fn legend_samples(&self) -> Vec<PlotSeries> {
        let mut samples = Vec::<(bool, PlotSeries)>::new();
        for series in &self.series {
            match samples.iter_mut().find(|(_, sample)| sample.name == series.legend_name) {
                Some((is_shared, sample)) => {
                    *is_shared = true;
                    if sample.color != series.color {
                        sample.color = TEXT_COLOR;
                    }
                }
                None => samples.push((false, series.sample())),
            }
        }
        samples.sort_by_key(|&(is_shared, _)| is_shared);
        samples.into_iter().map(|(_, sample)| sample).collect()
    }

    /// Lays out the legend in rows under the plot, where it can hide no data.
    fn legend(&self) -> Vec<LegendEntry> {
        let mut entries = Vec::new();
        let mut right = LEGEND_INDENT;
        let mut top = 0.0;
        for series in self.legend_samples() {
            let width = 50.0 + 6.3 * series.name.chars().count() as f64;
            if right > LEGEND_INDENT && right + width > self.outer_width {
                right = LEGEND_INDENT;
                top += LEGEND_ROW;
            }

            right += width;
            entries.push(LegendEntry { series, left: right - width, top });
        }
        entries
    }
}

impl LegendEntry {
    fn draw(&self, legend_top: f64) -> Markup {
        let name_with_minus_signs = self.series.name.replace(" -", " −");
        html! {
            g transform=(format!("translate({} {})", self.left + 12.0, legend_top + self.top)) {
                (self.series.legend_key())
                text x="17" y="4.5" font-size="13" { (name_with_minus_signs) }
            }
        }
    }
}

fn tick_length(tick: &AxisTick) -> u32 {
    if tick.label.is_some() { 5 } else { 3 }
}
