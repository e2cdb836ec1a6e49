//! Figures, board diagrams and pages. All markup is built by `maud`, which escapes text.

pub mod diagram;
mod figure;
mod page;
pub mod plot;
mod presentation;
pub mod results;
mod section;
pub mod sections;
pub mod words;

pub use figure::{Card, Figure};
pub use page::{Page, STYLE};
pub use presentation::{Drawing, Presentation};
pub use section::{Finding, Grid, Section};
