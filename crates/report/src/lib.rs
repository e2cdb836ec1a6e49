//! Presents the results of the analyses: their words, tables, figures and pages.
//!
//! Start at `results`, which turns the typed result of each command into a [`Presentation`].
//! `sections` does the same for the report, whose [`Page`] is a list of [`Section`]s. Both draw
//! [`Figure`]s, each of which is a `plot` or a gallery of board `diagram`s.
//!
//! All markup is built by `maud`, which escapes text.

pub mod diagram;
mod figure;
mod finding;
pub mod gains;
mod gallery;
mod grid;
pub mod lines;
mod page;
pub mod plot;
mod presentation;
pub mod results;
mod section;
pub mod sections;
pub mod words;

pub use figure::Figure;
pub use finding::Finding;
pub use gallery::Card;
pub use grid::Grid;
pub use page::{Page, STYLE};
pub use presentation::{Drawing, Presentation};
pub use section::Section;
