//! Classifies a game's speed, from bullet to correspondence, by its time control or its event.

use moveweave_rules::GameSpeed;
use moveweave_rules::names::fold;

use super::identity::BROADCAST_PATHS;
use super::values::to_half_width;

/// Parts of a `Site` or `Event` by which a server or an engine test names itself.
const SERVER_MARKERS: [&str; 12] = [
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
/// The longest period, in minutes, of a game played over the board.
const MAX_BOARD_MINUTES: f64 = 150.0;

/// The kind of place where a game was played, which decides what a bare `90+30` means.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ComputerOrBoardVenue {
    /// A server or an engine test, which writes seconds, as the standard says.
    Computer,
    /// A game over the board, whose organisers write minutes and an increment in seconds.
    Board,
    Unknown,
}

impl ComputerOrBoardVenue {
    pub fn of(site: &str, event: &str) -> Self {
        // Nearly all games with a clock are Lichess's, whose addresses end in an id of 8 letters.
        if site.strip_prefix("https://lichess.org/").is_some_and(|id| id.len() == 8) {
            return Self::Computer;
        }
        // An engine test names its computer. A town's name has lower-case letters and no digits.
        let is_place = site.contains(char::is_lowercase)
            && !site.contains(|c: char| c.is_ascii_digit())
            || site.trim().contains(' ');
        let site = site.trim().to_ascii_lowercase();
        let event = event.trim().to_ascii_lowercase();
        let has_marker = |marker: &&str| site.contains(marker) || event.starts_with(marker);
        if BROADCAST_PATHS.iter().any(|path| site.contains(path)) {
            Self::Board
        } else if SERVER_MARKERS.iter().any(has_marker) {
            Self::Computer
        } else if is_place {
            Self::Board
        } else {
            Self::Unknown
        }
    }
}

/// Classifies a PGN `TimeControl` as Lichess does, by the seconds for a game of 40 moves.
///
/// `venue` is called only if the text could mean minutes.
pub fn speed(control: &str, venue: impl FnOnce() -> ComputerOrBoardVenue) -> Option<GameSpeed> {
    let control = control.trim();
    if control == "-" || control.ends_with(char::is_alphabetic) && control.contains("day") {
        return Some(GameSpeed::Correspondence);
    }
    let period = TimeControlPeriod::first_of(control)?;
    let base = match period.base.unit {
        Some(unit) => period.base.number * unit,
        None if period.is_in_minutes(venue) => period.base.number * 60.0,
        None => period.base.number,
    };
    Some(match base * (40.0 / period.moves).max(1.0) + 40.0 * period.increment {
        0.0 => return None,
        ..30.0 => GameSpeed::UltraBullet,
        ..180.0 => GameSpeed::Bullet,
        ..480.0 => GameSpeed::Blitz,
        ..1500.0 => GameSpeed::Rapid,
        ..21_600.0 => GameSpeed::Classical,
        _ => GameSpeed::Correspondence,
    })
}

/// Parses the name of a speed, such as `blitz`, as the tables of Lichess and Chess.com write it.
pub fn speed_named(name: &str) -> Option<GameSpeed> {
    let name = to_half_width(name);
    match name.trim().trim_end_matches('.') {
        daily if daily.eq_ignore_ascii_case("daily") => Some(GameSpeed::Correspondence),
        name => name.parse().ok(),
    }
}

/// Returns the speed that an event's name states. A `Rapid & Blitz` states none for its games, and
/// Chess.com's Titled Tuesday is always blitz.
pub fn speed_of_event(event: &str) -> Option<GameSpeed> {
    if event.starts_with("Titled Tue") {
        return Some(GameSpeed::Blitz);
    }
    if !may_state_a_speed(event.as_bytes()) {
        return None;
    }
    if let Some(speed) = speed_of_named_clock(event) {
        return Some(speed);
    }
    let event = fold(event).replace("rapid city", "");
    let words = event.split(|c: char| !c.is_alphabetic());
    let mut stated = words.filter_map(|word| match word {
        "ultrabullet" => Some(GameSpeed::UltraBullet),
        "classical" => Some(GameSpeed::Classical),
        "correspondence" | "corr" => Some(GameSpeed::Correspondence),
        "rapids" => None,
        _ if word.contains("bullet") && !word.starts_with("bulletin") => Some(GameSpeed::Bullet),
        _ if word.contains("blitz") => Some(GameSpeed::Blitz),
        _ if word.contains("rapid") || word.starts_with("schnellschach") => Some(GameSpeed::Rapid),
        _ => None,
    });
    let first = stated.next()?;
    stated.all(|other| other == first).then_some(first)
}

/// Returns the speed of a clock such as `3m+2spm`, which The Week in Chess writes in event names.
fn speed_of_named_clock(event: &str) -> Option<GameSpeed> {
    let (before, after) = event.split_at(event.bytes().position(|byte| byte == b'+')?);
    let minutes: u16 = before.rsplit(' ').next()?.strip_suffix('m')?.parse().ok()?;
    let (increment, _) = after.split_once("spm")?;
    speed(&format!("{}{increment}", 60 * u32::from(minutes)), || ComputerOrBoardVenue::Computer)
}

/// Returns whether `event` has the letters of a word that states a speed. Nearly every game of a
/// reference database is tested, and this cheap filter rules out most of them.
#[inline]
fn may_state_a_speed(event: &[u8]) -> bool {
    let letters_of = |text: &[u8]| text.iter().fold(0u32, |set, byte| set | 1 << (byte & 31));
    let letters = letters_of(event);
    let has = |word: &[u8]| letters_of(word) & !letters == 0;
    let has_corr = || event.windows(4).any(|part| part.eq_ignore_ascii_case(b"corr"));
    has(b"blitz")
        || has(b"rapid")
        || has(b"bullet")
        || has(b"classical")
        || has(b"schnell")
        || has(b"m+spm")
        || has(b"corr") && has_corr()
        || !event.is_ascii()
}

/// A length of time as written: a number, and its unit in seconds if one is given.
#[derive(Clone, Copy)]
pub struct WrittenDuration {
    pub number: f64,
    pub unit: Option<f64>,
}

impl WrittenDuration {
    /// Parses the duration at the start of `text`, and returns it with the rest of the text.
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

struct TimeControlPeriod {
    moves: f64,
    base: WrittenDuration,
    increment: f64,
}

impl TimeControlPeriod {
    fn first_of(control: &str) -> Option<Self> {
        // `G/90` is a whole game in minutes, and `*300` an hourglass.
        let whole_game = control.strip_prefix("G/");
        let text = whole_game.unwrap_or(control).trim_start_matches('*');
        let (first, rest) = WrittenDuration::read(text)?;
        let (moves, (mut base, rest)) =
            match rest.strip_prefix('/').filter(|_| first.unit.is_none()) {
                Some(rest) => (first.number, WrittenDuration::read(rest)?),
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
        let after_colon = rest.strip_prefix(':').filter(|_| is_sudden_death && text.contains('/'));
        let increment = match rest.strip_prefix(['+', '|']).or(after_colon) {
            Some(text) => WrittenDuration::read(text)?.0,
            None => WrittenDuration { number: 0.0, unit: None },
        };
        Some(Self {
            moves: if is_sudden_death { 40.0 } else { moves.max(1.0) },
            base,
            increment: increment.number * increment.unit.unwrap_or(1.0),
        })
    }

    fn is_in_minutes(&self, venue: impl FnOnce() -> ComputerOrBoardVenue) -> bool {
        let base = self.base.number;
        let has_fraction = base.fract() != 0.0 || self.increment.fract() != 0.0;
        // Games over the board never have an increment of one second, or of two on an hour.
        let is_bullet = self.increment == 1.0 || base >= 60.0 && self.increment == 2.0;
        if base > MAX_BOARD_MINUTES || has_fraction || is_bullet || self.moves < 10.0 {
            return false;
        }
        match venue() {
            ComputerOrBoardVenue::Computer => false,
            ComputerOrBoardVenue::Board => true,
            ComputerOrBoardVenue::Unknown => self.increment >= 2.0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_event_states_one_speed_or_none() {
        for (event, class) in [
            ("World Blitz 2019", Some("blitz")),
            ("Superbet RAPID", Some("rapid")),
            ("Torneo Rápido", Some("rapid")),
            ("Bullet Brawl", Some("bullet")),
            ("Rated Classical game", Some("classical")),
            ("Titled Tue 23rd Jan Late", Some("blitz")),
            ("Blitz Final 1m+1spm 2016", Some("bullet")),
            ("Speed 5m+2spm 2017", Some("blitz")),
            ("World Senior 50+ 2019", None),
            ("Elmtown Rapid & Blitz", None),
            ("Grand Rapids Open", None),
            ("Rapid City Open", None),
            ("Sinquefield Cup", None),
        ] {
            assert_eq!(speed_of_event(event).map(GameSpeed::name), class, "{event}");
        }
    }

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
            let found = speed(control, || ComputerOrBoardVenue::of(site, ""));
            assert_eq!(found.map(GameSpeed::name), Some(class), "{control} at {site}");
        }
        for control in ["?", "", "inf", "0", "0+0", "1/0", "40 moves", "1:30+30", "40/2, SD/1"] {
            assert_eq!(speed(control, || ComputerOrBoardVenue::Unknown), None, "{control}");
        }
    }
}
