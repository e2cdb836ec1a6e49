//! A time control's class.

use moveweave_rules::Speed;

/// Parts of a `Site` or `Event` by which a server or an engine test names itself.
const SERVERS: [&str; 12] = [
    "http",
    ".com",
    ".org",
    ".net",
    "lichess",
    "fics",
    "freechess",
    "internet",
    "online",
    "playchess",
    "rated ",
    "casual ",
];
/// A server's pages that show games played elsewhere.
const RELAYS: [&str; 3] = ["/broadcast", "/study", "/events"];
/// No period over the board is longer.
const MOST_MINUTES: f64 = 150.0;

/// Where a game was played, which decides what a bare `90+30` means.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Venue {
    /// Servers and engine tests write seconds, as the standard says.
    Computer,
    /// Organisers write minutes, and an increment in seconds.
    Board,
    Unknown,
}

impl Venue {
    pub fn of(site: &str, event: &str) -> Self {
        // Nearly all games with a clock are Lichess's, whose addresses end in an id of 8 letters.
        if site.strip_prefix("https://lichess.org/").is_some_and(|id| id.len() == 8) {
            return Self::Computer;
        }
        // A test names the computer that it ran on, and a place has small letters and no digits.
        let is_place = site.contains(char::is_lowercase)
            && !site.contains(|c: char| c.is_ascii_digit())
            || site.trim().contains(' ');
        let site = site.trim().to_ascii_lowercase();
        let event = event.trim().to_ascii_lowercase();
        if RELAYS.iter().any(|relay| site.contains(relay)) {
            Self::Board
        } else if SERVERS.iter().any(|server| site.contains(server) || event.starts_with(server)) {
            Self::Computer
        } else if is_place {
            Self::Board
        } else {
            Self::Unknown
        }
    }
}

/// Lichess's class for a PGN `TimeControl`: by the seconds for a game of 40 moves.
///
/// `venue` is asked only where the text could mean minutes.
pub fn speed(control: &str, venue: impl FnOnce() -> Venue) -> Option<Speed> {
    let control = control.trim();
    if control == "-" || control.ends_with(char::is_alphabetic) && control.contains("day") {
        return Some(Speed::Correspondence);
    }
    let period = Period::first_of(control)?;
    let base = match period.base.unit {
        Some(unit) => period.base.number * unit,
        None if period.is_in_minutes(venue) => period.base.number * 60.0,
        None => period.base.number,
    };
    Some(match base * (40.0 / period.moves).max(1.0) + 40.0 * period.increment {
        0.0 => return None,
        ..30.0 => Speed::UltraBullet,
        ..180.0 => Speed::Bullet,
        ..480.0 => Speed::Blitz,
        ..1500.0 => Speed::Rapid,
        ..21_600.0 => Speed::Classical,
        _ => Speed::Correspondence,
    })
}

/// A number, and its unit in seconds if one is written.
#[derive(Clone, Copy)]
pub struct Duration {
    pub number: f64,
    pub unit: Option<f64>,
}

impl Duration {
    /// The duration at the start of `text`, and what follows its unit.
    pub fn read(text: &str) -> Option<(Self, &str)> {
        let text = text.trim_start();
        let digits = text.bytes().take_while(|byte| byte.is_ascii_digit() || *byte == b'.').count();
        let number = text[..digits].parse().ok()?;
        let rest = text[digits..].trim_start();
        if rest.is_empty() || rest.starts_with('+') {
            return Some((Self { number, unit: None }, rest));
        }
        let letters = rest.find(|c: char| !c.is_alphabetic() && !"'\"".contains(c));
        let (word, rest) = rest.split_at(letters.unwrap_or(rest.len()));
        let unit = match word.to_ascii_lowercase().as_str() {
            "" => None,
            "h" | "hr" | "hrs" | "hour" | "hours" | "時間" | "小时" => Some(3600.0),
            "'" | "m" | "min" | "mins" | "minute" | "minutes" | "分" => Some(60.0),
            "''" | "\"" | "s" | "sec" | "secs" | "second" | "seconds" | "秒" => Some(1.0),
            _ => return None,
        };
        Some((Self { number, unit }, rest))
    }
}

struct Period {
    moves: f64,
    base: Duration,
    increment: f64,
}

impl Period {
    fn first_of(control: &str) -> Option<Self> {
        // `G/90` is a whole game in minutes, and `*300` an hourglass.
        let whole_game = control.strip_prefix("G/");
        let text = whole_game.unwrap_or(control).trim_start_matches('*');
        let (first, rest) = Duration::read(text)?;
        let (moves, (mut base, rest)) =
            match rest.strip_prefix('/').filter(|_| first.unit.is_none()) {
                Some(rest) => (first.number, Duration::read(rest)?),
                None => (0.0, (first, rest)),
            };
        // `1:30` may be hours or minutes, and the `2` of `40/2` hours or seconds.
        let is_clock_face = !text.contains('/') && rest.starts_with(':') && base.number < 10.0;
        if base.unit.is_none()
            && (is_clock_face || moves >= 10.0 && base.number < 3.0 && rest.starts_with(','))
        {
            return None;
        }
        if whole_game.is_some() {
            base.unit.get_or_insert(60.0);
        }
        // Banksia writes `0/240:0.2`: no count of moves, and the increment after a colon.
        let is_sudden_death = moves == 0.0;
        let rest = rest.trim_start();
        let increment = match rest.strip_prefix(['+', '|']) {
            Some(increment) => Some(increment),
            None => rest.strip_prefix(':').filter(|_| is_sudden_death && text.contains('/')),
        };
        let increment = match increment {
            Some(text) => Duration::read(text)?.0,
            None => Duration { number: 0.0, unit: None },
        };
        Some(Self {
            moves: if is_sudden_death { 40.0 } else { moves.max(1.0) },
            base,
            increment: increment.number * increment.unit.unwrap_or(1.0),
        })
    }

    fn is_in_minutes(&self, venue: impl FnOnce() -> Venue) -> bool {
        let base = self.base.number;
        let has_fraction = base.fract() != 0.0 || self.increment.fract() != 0.0;
        // Nobody at a board adds one second a move, or two to an hour.
        let is_bullet = self.increment == 1.0 || base >= 60.0 && self.increment == 2.0;
        if base > MOST_MINUTES || has_fraction || is_bullet || self.moves < 10.0 {
            return false;
        }
        match venue() {
            Venue::Computer => false,
            Venue::Board => true,
            Venue::Unknown => self.increment >= 2.0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_controls_have_their_class() {
        for (control, site, class) in [
            ("15+0", "", "ultrabullet"),
            ("120+1", "?", "bullet"),
            ("10+0.1", "LAB-PC", "ultrabullet"),
            ("180", "", "blitz"),
            ("240+6", "", "rapid"),
            ("180+2", "Elmtown", "blitz"),
            ("60+1", "Elmtown", "bullet"),
            ("45+45", "https://lichess.org/abcdefgh", "classical"),
            ("30+2", "https://lichess.org/abcdefgh", "bullet"),
            ("90+30", "", "classical"),
            ("25+10", "https://lichess.org/broadcast/elm/1/abcdefgh", "classical"),
            ("60+0", "ICC", "bullet"),
            ("60+0", "chess24.com", "bullet"),
            ("120", "DESKTOP-4F2K", "bullet"),
            ("10+1", "Elmtown", "bullet"),
            ("5+0", "Elmtown", "blitz"),
            ("40/120:20/60:15+30", "Elmtown", "classical"),
            ("40/7200:3600", "", "classical"),
            ("90 min + 30 sec/move", "", "classical"),
            ("3'+2''", "", "blitz"),
            ("G/15;d5", "", "rapid"),
            ("1/86400", "", "correspondence"),
            ("3 days per move", "", "correspondence"),
            ("-", "", "correspondence"),
        ] {
            let found = speed(control, || Venue::of(site, ""));
            assert_eq!(found.map(Speed::name), Some(class), "{control} at {site}");
        }
        for control in ["?", "", "inf", "0", "0+0", "1/0", "40 moves", "1:30+30", "40/2, SD/1"] {
            assert_eq!(speed(control, || Venue::Unknown), None, "{control}");
        }
    }
}
