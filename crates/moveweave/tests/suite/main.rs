//! The command line and the library, tested as their users meet them. One binary, to link once.

mod analyses;
mod cases;
mod clean;
mod conditions;
mod containers;
mod copies;
mod corners;
mod corpus;
mod corpus_damage;
mod database;
#[cfg(unix)]
mod destinations;
mod downloads;
mod gtp;
mod index;
#[cfg(unix)]
mod kept_work;
mod networks;
mod notes;
mod novelties;
mod openings;
#[cfg(unix)]
mod overlong;
mod players;
mod predict;
mod priors;
mod real_data;
mod real_search;
mod search;
mod search_go;
mod selection;
mod start_positions;
mod support;
mod tables;
mod trends;
mod usage;
