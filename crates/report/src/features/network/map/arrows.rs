//! Draws the links of a map as curved arrows, which go around other boards where they can.

use maud::{Markup, html};
use moveweave_network::LeadingLink;

use super::layout::MapPoint;
use crate::words::percent;

/// The bends to try, in pixels to the left of the straight line. The first is the usual one, which
/// parts two arrows that run opposite ways.
const BENDS: [f64; 7] = [26.0, 70.0, -70.0, 120.0, -120.0, 170.0, -170.0];
/// The number of steps in which a curve is followed.
const STEPS: usize = 100;
/// The room that an arrow leaves around a board, in pixels.
const GAP: f64 = 4.0;

/// The square that a board takes on the map.
#[derive(Clone, Copy)]
pub struct MapBoard {
    pub centre: MapPoint,
    pub side: f64,
}

impl MapBoard {
    fn covers(self, (x, y): MapPoint) -> bool {
        (x - self.centre.0).abs().max((y - self.centre.1).abs()) < self.side / 2.0 + GAP
    }
}

/// Draws a link in the current colour, as wide as its share, which is written on it if `is_named`.
pub fn draw(link: LeadingLink, boards: &[MapBoard], is_named: bool) -> Markup {
    let (source, target) = (boards[link.source], boards[link.target]);
    let visible = |bend| {
        let points = curve(source.centre, target.centre, bend);
        Vec::from_iter(points.filter(|&it| !source.covers(it) && !target.covers(it)))
    };
    let hidden = |points: &Vec<MapPoint>| {
        points.iter().filter(|&&it| boards.iter().any(|board| board.covers(it))).count()
    };
    let points = BENDS.into_iter().map(visible).min_by_key(hidden).unwrap_or_default();
    let [start, .., tip] = points[..] else { return html! {} };

    let width = 1.5 + 16.0 * link.share.min(0.5);
    let head = 8.0 + 1.3 * width;
    let from_tip = |it: &MapPoint| (it.0 - tip.0).hypot(it.1 - tip.1);
    let shaft = &points[..=points.iter().rposition(|it| from_tip(it) >= 0.8 * head).unwrap_or(0)];
    let (middle, end) = (shaft[shaft.len() / 2], shaft[shaft.len() - 1]);
    let control = |start, middle, end: f64| 2.0 * middle - f64::midpoint(start, end);
    let (x, y) = (control(start.0, middle.0, end.0), control(start.1, middle.1, end.1));
    let line = format!("M{:.1} {:.1}Q{x:.1} {y:.1} {:.1} {:.1}", start.0, start.1, end.0, end.1);
    let angle = (tip.1 - end.1).atan2(tip.0 - end.0).to_degrees();
    let at_tip = format!("translate({:.1} {:.1}) rotate({angle:.0})", tip.0, tip.1);
    html! {
        g .link data-source=(link.source + 1) data-target=(link.target + 1) {
            title {
                (percent(link.share)) " of the replies to " (link.source + 1) " are "
                (link.target + 1)
            }
            path d=(line) fill="none" stroke="currentColor" stroke-width=(format!("{width:.1}")) {}
            path d=(format!("M0 0l-{head:.1} {:.1}v-{head:.1}z", head / 2.0)) transform=(at_tip) {}
            @if is_named {
                text .share x=(format!("{:.0}", middle.0)) y=(format!("{:.0}", middle.1 + 6.0))
                    stroke="white" stroke-width="5" stroke-linejoin="round" paint-order="stroke"
                { (percent(link.share)) }
            }
        }
    }
}

/// Returns the points of a quadratic curve whose control point lies `bend` pixels to the left.
fn curve(from: MapPoint, to: MapPoint, bend: f64) -> impl Iterator<Item = MapPoint> {
    let (dx, dy) = (to.0 - from.0, to.1 - from.1);
    let length = (dx * dx + dy * dy).sqrt();
    (0..=STEPS).map(move |step| {
        let t = step as f64 / STEPS as f64;
        let aside = 2.0 * t * (1.0 - t) * bend / length;
        (from.0 + t * dx + aside * dy, from.1 + t * dy - aside * dx)
    })
}
