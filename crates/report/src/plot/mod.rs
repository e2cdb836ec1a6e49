//! Draws plots as SVG, with their axes and legends. All lengths are in pixels.

mod axis;
mod heat_map;
mod scale;
mod series;

use maud::{Markup, html};
use moveweave_formats::table::TableColumns;

pub use self::axis::PlotAxis;
pub use self::heat_map::HeatMap;
use self::scale::{AxisTick, AxisToPixels, FRAME_COLOR};
pub use self::series::PlotSeries;
use self::series::TEXT_COLOR;

pub(crate) const FONT: &str = "Helvetica, Arial, sans-serif";

/// The width of a whole plot, including its axis labels.
const WIDTH: f64 = 500.0;
/// The distance from the left of a plot to its frame.
const LEFT: f64 = 72.0;
const TOP: f64 = 10.0;
/// The extra room on the left for the tall letters of the y axis's label.
const LEFT_OVERHANG: f64 = 6.0;

const LEGEND_INDENT: f64 = 14.0;
const LEGEND_ROW: f64 = 19.0;

#[derive(Debug, Clone)]
pub struct Plot {
    x: PlotAxis,
    y: PlotAxis,
    series: Vec<PlotSeries>,
    heat_map: Option<HeatMap>,
    /// The width of the frame around the data.
    width: f64,
    height: f64,
}

struct PlotDataRow<'a> {
    series: &'a str,
    x: f64,
    y: f64,
    interval: Option<(f64, f64)>,
}

struct LegendEntry<'a> {
    series: &'a PlotSeries,
    left: f64,
    /// The vertical distance of the entry from the first row of the legend.
    top: f64,
}

impl Plot {
    pub fn new(x: PlotAxis, y: PlotAxis) -> Self {
        Self { x, y, series: Vec::new(), heat_map: None, width: 410.0, height: 280.0 }
    }

    #[must_use]
    pub fn square(self) -> Self {
        Self { width: 360.0, height: 360.0, ..self }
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

        let color_scale_height = if self.heat_map.is_some() { 42.0 } else { 0.0 };
        let legend = self.legend();
        let legend_top = TOP + self.height + 66.0 + color_scale_height;
        let bottom = match legend.last() {
            Some(last) => legend_top + last.top + 12.0,
            None => legend_top - 12.0,
        };

        let view = format!("-{LEFT_OVERHANG} 0 {} {bottom}", WIDTH + LEFT_OVERHANG);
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
                @for entry in &legend {
                    (entry.draw(legend_top))
                }
            }
        }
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

    /// Lays out the legend in rows under the plot, where it can hide no data.
    fn legend(&self) -> Vec<LegendEntry<'_>> {
        let mut entries = Vec::new();
        let mut right = LEGEND_INDENT;
        let mut top = 0.0;
        for series in self.series.iter().filter(|series| series.in_legend) {
            let width = 50.0 + 6.3 * series.name.chars().count() as f64;
            if right > LEGEND_INDENT && right + width > WIDTH {
                right = LEGEND_INDENT;
                top += LEGEND_ROW;
            }

            right += width;
            entries.push(LegendEntry { series, left: right - width, top });
        }
        entries
    }
}

impl LegendEntry<'_> {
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
