//! Presents the results of the analyses: their words, tables, figures and pages.
//!
//! Start at [`features`], which has one module for each feature. Such a module turns a typed result
//! into a summary, a [`Presentation`] and a [`PageSection`] of a [`Page`]. A [`Figure`] is a `plot` or a
//! gallery of board `diagram`s.
//!
//! All markup is built by `maud`, which escapes text.

mod captions;
pub mod columns;
pub mod diagram;
pub mod features;
mod figure;
mod finding;
pub mod gains;
mod gallery;
mod grid;
pub mod lines;
mod page;
pub mod plot;
mod presentation;
mod section;
pub mod words;

pub use figure::Figure;
pub use finding::Finding;
pub use gallery::Card;
pub use grid::TextTable;
pub use page::{Page, STYLE};
pub use presentation::{FigureFactory, Presentation};
pub use section::PageSection;
