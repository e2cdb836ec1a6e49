use std::borrow::Cow;

use moveweave_rules::chess::{Chess960Start, ChessStart};
use moveweave_rules::notes::GameTree;
use moveweave_rules::{Date, Game, GameKind, Winner};

use super::differs_from_standard;
use crate::{header, notes};

const PGN_LINE_WIDTH: usize = 79;
/// The names for Chess960 that other programs know.
const CHESS960_NAMES: [&str; 3] = ["chess960", "fischerandom", "fischerrandom"];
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
    let roster = Vec::from_iter(ROSTER.into_iter().zip(roster.map(|value| value.unwrap_or("?"))));
    let mut text = String::from_iter(roster.iter().map(|(name, value)| pgn_tag(name, value)));
    for (name, value) in standard_tags(game) {
        match roster.iter().find(|(required, _)| required.eq_ignore_ascii_case(&name)) {
            None => text += &pgn_tag(&name, &value),
            Some((required, standard)) if differs_from_standard(&value, standard) => {
                text += &pgn_tag(&format!("{required}X"), &value);
            }
            Some(_) => {}
        }
    }
    // A table keeps ratings and times under names that no PGN reader knows.
    let lacks = |names: &[&str]| names.iter().all(|name| game.tags.get(name).is_none());
    for (name, elo) in ["BlackElo", "WhiteElo"].into_iter().zip(game.facts.elos) {
        text.extend(elo.filter(|_| lacks(&[name])).map(|elo| pgn_tag(name, &elo.to_string())));
    }
    let time = game.facts.time.filter(|_| lacks(&["Time", "UTCTime", "StartTime"]));
    text.extend(time.map(|time| pgn_tag("Time", &time.to_string())));
    format!("{text}\n{}\n\n", pgn_moves(game))
}

/// Returns a game's moves with their notes and the result, in lines of the standard's length.
pub(crate) fn pgn_moves(game: &Game) -> String {
    let bare = || notes::write(&GameTree::of_moves(game.play()), game.play()).into();
    let movetext = notes::movetext(game).unwrap_or_else(bare);
    wrap_around_comments(&format!("{movetext} {}", Winner::chess_result(game.facts.winner)))
}

pub(crate) fn pgn_date(date: Date) -> String {
    let part = |part: Option<u8>| part.map_or("??".into(), |part| format!("{part:02}"));
    format!("{:04}.{}.{}", date.year(), part(date.month()), part(date.day()))
}

/// Returns a game's tags so that strict readers take them, and find the game's own start in them.
pub(crate) fn standard_tags(game: &Game) -> impl Iterator<Item = (String, Cow<'_, str>)> {
    let own = game.tags.iter().flat_map(move |(name, values)| {
        // A repeated tag's values are joined by line breaks, which a tag cannot hold.
        let lines = unwrapped_name(game, name, values).unwrap_or(values).split('\n').enumerate();
        lines.map(move |(index, value)| match corrected_start_tag(game, name, value) {
            Some((name, value)) => (name.into(), value.into()),
            // A second `Event` would start another game.
            None if index > 0 && name.eq_ignore_ascii_case("Event") => {
                ("EventX".into(), value.into())
            }
            None => (tag_name(name), value.into()),
        })
    });
    own.chain(missing_start_tags(game).map(|(name, value)| (name.into(), value.into())))
}

/// Returns the name of the event or player on one line, if its tag was wrapped onto several.
fn unwrapped_name<'a>(game: &'a Game, tag: &str, value: &str) -> Option<&'a str> {
    if !value.contains('\n') {
        return None;
    }
    let fields = [("Event", &game.event), ("White", &game.white), ("Black", &game.black)];
    let name = fields.iter().find(|(own, _)| own.eq_ignore_ascii_case(tag))?.1.as_deref()?;
    name.split_whitespace().eq(value.split_whitespace()).then_some(name)
}

/// Returns whether other programs find a game's start in its tags as they are.
pub(crate) fn has_standard_start_tags(game: &Game) -> bool {
    game.tags.iter().all(|(name, value)| corrected_start_tag(game, name, value).is_none())
        && missing_start_tags(game).all(|(name, _)| name == "SetUp")
}

/// Returns the tag to write in place of a `FEN` or `Variant` that other programs would misread.
fn corrected_start_tag(game: &Game, name: &str, value: &str) -> Option<(&'static str, String)> {
    if name.eq_ignore_ascii_case("FEN") {
        let fen = start_fen(game);
        let position = fen.rsplitn(3, ' ').last().unwrap_or_default();
        let counters =
            value.strip_prefix(position).and_then(|it| it.strip_prefix(' ')?.split_once(' '));
        let has_counters =
            counters.is_some_and(|(a, b)| [a, b].iter().all(|n| n.parse::<u16>().is_ok()));
        // The usual start may have any move counters.
        let is_right = value == fen || has_counters && game.play().fen().is_none();
        return (name != "FEN" || !is_right).then_some(("FEN", fen));
    }
    if !name.eq_ignore_ascii_case("Variant") {
        return None;
    }

    let is_known = CHESS960_NAMES.iter().any(|known| known.eq_ignore_ascii_case(value));
    match game.kind {
        GameKind::Chess960 => {
            (name != "Variant" || !is_known).then(|| ("Variant", "Chess960".into()))
        }
        _ => header::names_chess960(value.as_bytes()).then(|| ("Variant", "Standard".into())),
    }
}

fn missing_start_tags(game: &Game) -> impl Iterator<Item = (&'static str, String)> {
    let variant = (game.kind == GameKind::Chess960).then(|| ("Variant", "Chess960".into()));
    let position =
        game.chess_start.as_ref().map(|start| [("SetUp", "1".into()), ("FEN", start.fen())]);
    let needed = variant.into_iter().chain(position.into_iter().flatten());
    needed.filter(|(name, _)| game.tags.get(name).is_none())
}

fn start_fen(game: &Game) -> String {
    game.play().fen().unwrap_or_else(|| ChessStart::of_chess960(Chess960Start::USUAL).fen())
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

/// Breaks movetext into lines, but never inside a comment, whose text would change.
fn wrap_around_comments(movetext: &str) -> String {
    let (mut wrapped, mut width) = (String::with_capacity(movetext.len()), 0);
    let mut rest = movetext.trim_start();
    while !rest.is_empty() {
        let first = rest.find([' ', '{', ';']).unwrap_or(rest.len());
        let end_after =
            |from: usize, end| rest[from..].find(end).map_or(rest.len(), |at| from + at);
        let length = match rest.as_bytes().get(first) {
            Some(b'{') => end_after(end_after(first, '}'), ' '),
            Some(b';') => rest.len().min(end_after(first, '\n') + 1),
            _ => first,
        };
        let (word, after) = rest.split_at(length);
        push_wrapped(&mut wrapped, &mut width, word);
        width = word.rfind('\n').map_or(width, |end| word.len() - end - 1);
        rest = after.trim_start();
    }
    wrapped
}

/// Appends `word` to `text`, on a new line if needed. `width` tracks the length of the last line.
#[inline]
fn push_wrapped(text: &mut String, width: &mut usize, word: &str) {
    if *width > 0 {
        let fits = *width + 1 + word.len() <= PGN_LINE_WIDTH;
        text.push(if fits { ' ' } else { '\n' });
        *width = if fits { *width + 1 } else { 0 };
    }
    text.push_str(word);
    *width += word.len();
}
