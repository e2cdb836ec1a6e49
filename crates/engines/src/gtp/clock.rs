//! One side's clock: main time, and then periods of Canadian or Japanese byo-yomi.

use std::time::Duration;

/// The share of a move's time that is used. The rest allows for the delay to the controller.
const SAFE_SHARE: f64 = 0.9;
/// Main time is spread over at least this many more moves.
const FEWEST_MOVES: u32 = 10;

/// One side's time settings and remaining time. The default clock has no limit.
#[derive(Debug, Clone, Copy, Default)]
pub struct PlayerClock {
    main_time: Duration,
    period: Duration,
    period_stones: u32,
    /// Whether each period is for one move, and the controller counts periods in place of stones.
    is_japanese: bool,
    /// The time left in the period, or of the main time if `stones_left` is 0. `None` is unlimited.
    left: Option<Duration>,
    stones_left: u32,
}

impl PlayerClock {
    pub fn new(main_time: Duration, period: Duration, period_stones: u32) -> Self {
        let mut clock = Self { main_time, period, period_stones, ..Self::default() };
        clock.restart();
        clock
    }

    /// Returns a clock with Japanese byo-yomi. The engine always moves within one period, so the
    /// clock does not count the periods.
    pub fn with_byo_yomi(main_time: Duration, period: Duration, periods: u32) -> Self {
        let period = if periods == 0 { Duration::ZERO } else { period };
        Self { is_japanese: true, ..Self::new(main_time, period, 1) }
    }

    pub fn restart(&mut self) {
        // A period without stones is the protocol's way to say that there is no limit.
        let is_unlimited =
            if self.period.is_zero() { self.main_time.is_zero() } else { self.period_stones == 0 };
        self.left = (!is_unlimited).then_some(self.main_time);
        self.stones_left = 0;
        self.start_period_if_due();
    }

    pub fn set_left(&mut self, left: Duration, stones: u32) {
        if self.left.is_some() || self.period.is_zero() && !left.is_zero() {
            self.left = Some(left);
            self.stones_left = if self.is_japanese { stones.min(1) } else { stones };
            self.start_period_if_due();
        }
    }

    /// Returns the time that the next move may take, or `None` if there is no limit.
    pub fn allowance(&self, empty_points: u32) -> Option<Duration> {
        let left = self.left?;
        let share = left.checked_div(self.stones_left).unwrap_or_else(|| {
            let in_a_period = self.period.checked_div(self.period_stones).unwrap_or_default();
            in_a_period.max(left / (empty_points / 2).max(FEWEST_MOVES))
        });
        Some(share.mul_f64(SAFE_SHARE))
    }

    /// Deducts the time of one move. A controller that sends `time_left` corrects the result.
    pub fn spend(&mut self, time: Duration) {
        self.left = self.left.map(|left| left.saturating_sub(time));
        if self.stones_left == 1 {
            self.left = Some(Duration::ZERO);
        }
        self.stones_left = self.stones_left.saturating_sub(1);
        self.start_period_if_due();
    }

    fn start_period_if_due(&mut self) {
        if self.left == Some(Duration::ZERO) && self.stones_left == 0 && !self.period.is_zero() {
            self.left = Some(self.period);
            self.stones_left = self.period_stones;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clock(main_time: u64, period: u64, stones: u32) -> PlayerClock {
        PlayerClock::new(Duration::from_secs(main_time), Duration::from_secs(period), stones)
    }

    /// Returns the time that each move of a game takes, if it uses its whole allowance.
    fn use_up(mut clock: PlayerClock, moves: u32) -> Vec<Duration> {
        let spend = |done: u32| {
            let time = clock.allowance(361u32.saturating_sub(2 * done)).unwrap();
            clock.spend(time);
            time
        };
        (0..moves).map(spend).collect()
    }

    #[test]
    fn a_period_without_stones_is_no_limit() {
        assert_eq!(PlayerClock::default().allowance(361), None);
        let mut unlimited = clock(0, 1, 0);
        unlimited.set_left(Duration::ZERO, 0);
        assert_eq!(unlimited.allowance(361), None);
    }

    #[test]
    fn main_time_is_used_and_never_runs_out() {
        let total: Duration = use_up(clock(600, 0, 0), 250).iter().sum();
        assert!((570..600).contains(&total.as_secs()), "{total:?}");
    }

    #[test]
    fn each_period_is_used_and_kept() {
        for period in use_up(clock(0, 30, 5), 20).chunks(5) {
            let total: Duration = period.iter().sum();
            assert!((27..30).contains(&total.as_secs()), "{total:?}");
        }
    }

    #[test]
    fn japanese_periods_are_not_taken_for_stones() {
        let mut clock = PlayerClock::with_byo_yomi(Duration::ZERO, Duration::from_secs(30), 5);
        clock.set_left(Duration::from_secs(30), 5);
        assert_eq!(use_up(clock, 3), [Duration::from_secs(27); 3]);
    }

    #[test]
    fn the_controller_has_the_last_word() {
        let mut clock = clock(600, 30, 5);
        clock.set_left(Duration::from_secs(2), 2);
        assert_eq!(clock.allowance(361), Some(Duration::from_millis(900)));
    }
}
