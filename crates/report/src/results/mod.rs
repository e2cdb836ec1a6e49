//! What each command prints and tabulates: one module a result, whose `present` makes its
//! [`Presentation`](crate::Presentation).

pub mod columns;
