//! Grids of values as small embedded images. A rectangle for each cell would take megabytes.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

/// White to dark blue, falling steadily in lightness, so that it survives grey print.
const RAMP: [[f64; 3]; 5] = [
    [255.0, 255.0, 255.0],
    [190.0, 224.0, 200.0],
    [70.0, 170.0, 190.0],
    [25.0, 95.0, 165.0],
    [10.0, 25.0, 80.0],
];

/// A grid that fills a plot. Its first row is at the bottom.
#[derive(Debug, Clone)]
pub struct Heat {
    pub label: String,
    pub columns: usize,
    pub values: Vec<f64>,
    /// The values at the ends of the colour scale, which is logarithmic.
    pub range: (f64, f64),
}

impl Heat {
    /// Counts points of the unit square in `side` by `side` cells.
    pub fn of_points(label: &str, side: usize, points: impl Iterator<Item = (f64, f64)>) -> Self {
        let mut values = vec![0.0; side * side];
        let cell = |share: f64| ((share * side as f64) as usize).min(side - 1);
        points.for_each(|(x, y)| values[cell(y) * side + cell(x)] += 1.0);
        Self {
            label: label.into(),
            columns: side,
            range: (0.4, values.iter().copied().fold(2.0, f64::max)),
            values,
        }
    }

    pub(super) fn image(&self) -> String {
        let shade = |value: &f64| {
            ((value / self.range.0).ln() / (self.range.1 / self.range.0).ln() * 255.0) as u8
        };
        data_url(
            self.columns,
            &self.values.chunks(self.columns).rev().flatten().map(shade).collect::<Vec<_>>(),
        )
    }

    pub(super) fn scale_image() -> String {
        data_url(256, &(0..=255).collect::<Vec<_>>())
    }
}

fn data_url(width: usize, shades: &[u8]) -> String {
    let color = |shade: u8| {
        let place = f64::from(shade) / 256.0 * (RAMP.len() - 1) as f64;
        let (from, to) = (RAMP[place as usize], RAMP[place as usize + 1]);
        [0, 1, 2]
            .map(|channel| (from[channel] + (to[channel] - from[channel]) * place.fract()) as u8)
    };
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width as u32, (shades.len() / width) as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette((0..=255).flat_map(color).collect::<Vec<_>>());
    encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(shades))
        .expect("a grid has whole rows");
    format!("data:image/png;base64,{}", BASE64_STANDARD.encode(file))
}
