//! The tests of networks, against naive versions and planted groups.

mod communities;
mod naive;
