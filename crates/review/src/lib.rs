//! Finds what one player should work on.
//!
//! Start at [`PlayerReview::of`]. It finds the player's [`Habit`]s, has them and the latest games
//! judged, compares the games with a [`PreparedRepertoire`], and measures the [`ClockUse`].

mod budget;
mod clock;
mod habits;
mod judged_games;
mod loss;
mod player_lines;
mod prepared;
mod repertoire_check;
mod review;

pub use budget::EngineBudget;
pub use clock::{ClockAtMove, ClockUse, ResultsOnTime, TIME_LEFT_BANDS};
pub use habits::{FEWEST_GAMES_OF_A_HABIT, Habit, HabitVerdict, RAREST_USUAL_SHARE};
pub use judged_games::{CostlyMove, JudgedGames};
pub use loss::MoveLoss;
pub use player_lines::{ReferenceChoice, RepeatedMove};
pub use prepared::PreparedRepertoire;
pub use repertoire_check::{Lapse, RepertoireCheck};
pub use review::{PlayerReview, ReviewSources};
