use moveweave_rules::{Date, Game, Winner, line_text};

const PGN_LINE_WIDTH: usize = 79;
const START_FEN: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
const ROSTER: [&str; 7] = ["Event", "Site", "Date", "Round", "White", "Black", "Result"];

/// Returns a chess game in PGN's export format: the seven required tags, the others, and the moves.
pub fn pgn(game: &Game) -> String {
    let result = Winner::chess_result(game.facts.winner);
    let date = game.facts.date.map_or("????.??.??".into(), pgn_date);
    let first = |name| game.tags.get(name).and_then(|value| value.lines().next());
    let roster = [
        game.event.as_deref(),
        first("Site"),
        Some(&date),
        first("Round"),
        game.white.as_deref(),
        game.black.as_deref(),
        Some(result),
    ];
    let roster = ROSTER.iter().zip(roster).map(|(name, value)| pgn_tag(name, value.unwrap_or("?")));
    let mut text: String = roster.collect();
    let is_in_roster = |name: &str| ROSTER.iter().any(|known| known.eq_ignore_ascii_case(name));
    for (name, value) in game.tags.iter().filter(|(name, _)| !is_in_roster(name)) {
        text += &standard_tags(name, value);
    }
    // A table keeps ratings and times under names that no PGN reader knows.
    let lacks = |names: &[&str]| names.iter().all(|name| game.tags.get(name).is_none());
    for (name, elo) in ["BlackElo", "WhiteElo"].into_iter().zip(game.facts.elos) {
        text.extend(elo.filter(|_| lacks(&[name])).map(|elo| pgn_tag(name, &elo.to_string())));
    }
    let time = game.facts.time.filter(|_| lacks(&["Time", "UTCTime", "StartTime"]));
    text.extend(time.map(|time| pgn_tag("Time", &time.to_string())));
    let moves = format!("{} {result}", line_text(game.kind, &game.moves).replace('.', ". "));
    format!("{text}\n{}\n\n", wrap(&moves))
}

pub(crate) fn pgn_date(date: Date) -> String {
    let part = |part: Option<u8>| part.map_or("??".into(), |part| format!("{part:02}"));
    format!("{:04}.{}.{}", date.year(), part(date.month()), part(date.day()))
}

/// Writes one of a game's tags so that strict readers take it.
pub(crate) fn standard_tags(name: &str, values: &str) -> String {
    let name = tag_name(name);
    // A repeated tag's values are joined by line breaks, which a tag cannot hold.
    let values = values.split('\n');
    let values =
        values.map(|it| if name == "FEN" && !is_standard_start(it) { START_FEN } else { it });
    values.map(|value| pgn_tag(&name, value)).collect()
}

/// Returns whether `fen` is the starting position in its standard spelling, with any move counters.
pub(crate) fn is_standard_start(fen: &str) -> bool {
    let counters =
        fen.strip_prefix(START_FEN.trim_end_matches("0 1")).and_then(|it| it.split_once(' '));
    counters.is_some_and(|(plies, number)| [plies, number].iter().all(|n| n.parse::<u16>().is_ok()))
}

/// Converts any column name to a PGN tag name, which may have only letters, digits and `_`.
fn tag_name(name: &str) -> String {
    let joined = name.replace([' ', '_'], "");
    if joined.eq_ignore_ascii_case("TimeControl") && joined != name {
        return "TimeControl".into();
    }
    let start = if name.starts_with(|c: char| c.is_ascii_alphabetic()) { "" } else { "Tag" };
    let allowed = |c: char| if c.is_ascii_alphanumeric() { c } else { '_' };
    start.chars().chain(name.chars().map(allowed)).take(255).collect()
}

pub fn pgn_tag(name: &str, value: &str) -> String {
    let value = value.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ");
    format!("[{name} \"{value}\"]\n")
}

/// Breaks movetext into lines of the standard's length.
pub fn wrap(movetext: &str) -> String {
    let (mut wrapped, mut width) = (String::with_capacity(movetext.len()), 0);
    for word in movetext.split_whitespace() {
        push_wrapped(&mut wrapped, &mut width, word);
    }
    wrapped
}

/// Appends `word` to `text`, on a new line if needed. `width` tracks the length of the last line.
#[inline]
pub(crate) fn push_wrapped(text: &mut String, width: &mut usize, word: &str) {
    if *width > 0 {
        let fits = *width + 1 + word.len() <= PGN_LINE_WIDTH;
        text.push(if fits { ' ' } else { '\n' });
        *width = if fits { *width + 1 } else { 0 };
    }
    text.push_str(word);
    *width += word.len();
}
