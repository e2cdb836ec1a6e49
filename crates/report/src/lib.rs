//! Presents the results of the analyses as text, tables, figures and pages.
//!
//! Start at [`features`], which has one module for each feature. Such a module turns a typed result
//! into a summary, a [`Presentation`] and a [`PageSection`] of a [`ReportPage`]. A [`Figure`] is a
//! [`plot`] or a gallery of board [`diagram`]s.
//!
//! All markup is built by `maud`, which escapes text.

mod captions;
mod columns;
pub mod diagram;
pub mod features;
mod figure;
mod finding;
pub mod gains;
mod gallery;
mod game_link;
mod lines;
mod page;
pub mod plot;
mod presentation;
mod section;
mod text_table;
pub mod words;

pub use figure::Figure;
pub use finding::ReportFinding;
pub use gallery::BoardCard;
pub use page::{ReportPage, STYLE};
pub use presentation::{FigureFactory, Presentation};
pub use section::PageSection;
pub use text_table::TextTable;
