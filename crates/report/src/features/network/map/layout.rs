//! Places patterns in the cells of a honeycomb, so that no two boards overlap, each community lies
//! together, and strongly linked patterns are near each other.

use moveweave_network::LeadingPatterns;
use moveweave_numerics::random::mix;

/// The distance between the centres of two neighbouring cells, in pixels.
pub const PITCH: f64 = 160.0;
/// The distance from a cell's centre to its corners.
pub const CELL_RADIUS: f64 = PITCH / 1.732_050_8;
/// How much more a pattern is drawn to its community than along one of its links.
const COHESION: f64 = 5.0;
const SWAPS_A_CELL: usize = 1500;

pub type MapPoint = (f64, f64);

pub struct MapLayout {
    /// The centre of each pattern's cell.
    pub centres: Vec<MapPoint>,
    pub width: f64,
    pub height: f64,
}

impl MapLayout {
    /// Lays the patterns out in rows of `columns` cells, by simulated annealing with a fixed seed.
    pub fn new(leading: &LeadingPatterns, columns: usize) -> Self {
        let patterns = leading.patterns.len();
        let columns = columns.clamp(1, patterns.max(1));
        let rows = patterns.div_ceil(columns).max(1);
        let cells = Vec::from_iter((0..rows * columns).map(|cell| {
            let (row, column) = ((cell / columns) as f64, (cell % columns) as f64);
            ((column + 0.5 + row % 2.0 / 2.0) * PITCH, (1.0 + 1.5 * row) * CELL_RADIUS)
        }));

        // The indices from `patterns` on stand for the empty cells, and attract nothing.
        let attraction = attraction(leading, cells.len());
        let mut centres = cells;
        let swaps = SWAPS_A_CELL * centres.len();
        for swap in 0..swaps {
            let bits = mix(swap as u64);
            let [a, b] = [bits, bits >> 20].map(|it| (it & 0xf_ffff) as usize % centres.len());
            let others = (0..patterns).filter(|&other| other != a && other != b);
            let rise = others.map(|other| {
                let [now, then] = [a, b].map(|it| squared_cells(centres[it], centres[other]));
                (attraction[a][other] - attraction[b][other]) * (then - now)
            });
            let temperature = 8.0 * (1.0 - swap as f64 / swaps as f64).powi(3);
            if rise.sum::<f64>() < temperature * (bits >> 40) as f64 / f64::from(1 << 24) {
                centres.swap(a, b);
            }
        }
        centres.truncate(patterns);
        let width = (columns as f64 + if rows > 1 { 0.5 } else { 0.0 }) * PITCH;
        Self { centres, width, height: (0.5 + 1.5 * rows as f64) * CELL_RADIUS }
    }
}

/// Returns, for each pair of patterns, the cost of a distance of one cell between them.
fn attraction(leading: &LeadingPatterns, cells: usize) -> Vec<Vec<f64>> {
    let mut attraction = vec![vec![0.0; cells]; cells];
    for (row, pattern) in attraction.iter_mut().zip(&leading.patterns) {
        let is_fellow = leading.patterns.iter().map(|other| other.community == pattern.community);
        let size = is_fellow.clone().filter(|&it| it).count() as f64;
        for (cost, _) in row.iter_mut().zip(is_fellow).filter(|&(_, is_fellow)| is_fellow) {
            *cost = COHESION / size;
        }
    }
    for link in leading.strongest_links() {
        attraction[link.source][link.target] += 1.0;
        attraction[link.target][link.source] += 1.0;
    }
    attraction
}

fn squared_cells(a: MapPoint, b: MapPoint) -> f64 {
    ((a.0 - b.0).powi(2) + (a.1 - b.1).powi(2)) / (PITCH * PITCH)
}
