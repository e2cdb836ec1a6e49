//! Draws two shares as small bars, to stand beside a finding.

use maud::{Markup, html};

use super::FONT;
use super::series::TEXT_COLOR;
use crate::words::percent;

const WIDTH: f64 = 112.0;

/// Draws each share as a part of a bar that stands for 100%. One that is not a number is left out.
pub fn share_bars(title: &str, shares: &[(impl AsRef<str>, f64); 2]) -> Markup {
    let known = shares.iter().filter(|(_, share)| share.is_finite());
    html! {
        svg viewBox=(format!("0 0 {WIDTH} 80")) role="img" aria-label=(title) font-family=(FONT)
            font-size="11" fill=(TEXT_COLOR)
        {
            text y="11" font-weight="bold" { (title) }
            @for (top, (name, share)) in [32, 62].into_iter().zip(known) {
                text y=(top - 3) { (name.as_ref()) ": " (percent(*share)) }
                rect y=(top) width=(WIDTH) height="11" fill="#e4e4e4" {}
                rect y=(top) width=(format!("{:.1}", WIDTH * share)) height="11" fill="#0072b2" {}
            }
        }
    }
}
