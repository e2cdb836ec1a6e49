//! Parses the many spellings of header values. A value that cannot be parsed is unknown.

mod date;
mod date_order;
mod digit_runs;
mod identity;
mod komi;
mod rank;
mod result;
mod speed;
mod termination;
mod time_control;
mod values;

pub use date::{date, date_doubt, date_in, may_be_date, time};
pub use date_order::DayMonthYearOrders;
pub use identity::{GameIdentifyingHeader, identify_by_tags, read_identity, web_address};
pub use komi::{fox_komi, komi};
pub use rank::{rank, split_name_and_rank};
pub use result::{chess_result, chess_winner, go_winner, is_double_forfeit, result_text};
pub use speed::{speed, speed_named, speed_of_event};
pub use termination::{go_margin, termination, termination_in_words, termination_of};
pub use time_control::{ComputerOrBoardVenue, TimeControlPeriod, WrittenDuration};
pub use values::{elo, names_chess960, text, to_half_width, whole_number};

/// Sets a game's identity from its tags, and a missing speed from the name of its event.
pub fn complete_from_tags(game: &mut moveweave_rules::Game) {
    identify_by_tags(game);
    game.facts.speed = game.facts.speed.or_else(|| speed_of_event(game.event.as_deref()?));
}
