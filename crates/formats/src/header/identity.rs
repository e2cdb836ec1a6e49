//! Reads a record's round and its address on a game server from headers of any format.

use std::borrow::Cow;

use moveweave_rules::names::fold;
use moveweave_rules::{DuplicateEvidence, Game, GameUrlHash, TournamentRound};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

const LICHESS: &str = "lichess.org";
/// The length of a Lichess game id. A player's own link has four more letters.
const LICHESS_ID_LETTERS: usize = 8;
/// The URL paths of pages that broadcast games played elsewhere. Several can show the same game.
pub(super) const BROADCAST_PATHS: [&str; 3] = ["/broadcast", "/study", "/events"];

/// A kind of header that contributes to a record's [`DuplicateEvidence`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GameIdentifyingHeader {
    Round,
    Address,
    /// An `id` is a game's address only in Lichess's tables, which also have `createdAt`.
    Id,
    CreatedAt,
}

impl GameIdentifyingHeader {
    #[inline(always)]
    pub fn named(name: &[u8]) -> Option<Self> {
        // This function runs for every tag of every game, and the first letter rules out most tags.
        if !matches!(name.first()? | 0x20, b'r' | b's' | b'l' | b'u' | b'g' | b'p' | b'i' | b'c') {
            return None;
        }
        let is = |known: &str| name.eq_ignore_ascii_case(known.as_bytes());
        match name.len() {
            2 if is("ro") => Some(Self::Round),
            2 if is("pc") => Some(Self::Address),
            2 if is("id") => Some(Self::Id),
            3 if is("url") => Some(Self::Address),
            4 if is("site") || is("link") => Some(Self::Address),
            5 if is("round") => Some(Self::Round),
            7 | 8 if is("gameurl") || is("game_url") => Some(Self::Address),
            9 | 10 if is("createdat") || is("created_at") => Some(Self::CreatedAt),
            _ => None,
        }
    }
}

/// Sets the round and the server address of `identity` from `headers`.
pub fn read_identity(
    identity: &mut DuplicateEvidence,
    headers: impl Iterator<Item = (GameIdentifyingHeader, impl AsRef<str>)>,
) {
    let mut lichess_game = None;
    let mut is_lichess_table = false;
    let mut found = None;
    for (header, value) in headers {
        let value = value.as_ref();
        match header {
            GameIdentifyingHeader::Round => {
                identity.round = plain_round(value).unwrap_or_else(|| round(value))
            }
            GameIdentifyingHeader::Address => found = found.or_else(|| address(value)),
            GameIdentifyingHeader::Id => lichess_game = Some(address_on(LICHESS, value)),
            GameIdentifyingHeader::CreatedAt => is_lichess_table = true,
        }
    }
    identity.address = found.or(lichess_game.filter(|_| is_lichess_table)).unwrap_or_default();
}

/// Sets the parts of a game's identity that come from its tags.
pub fn identify_by_tags(game: &mut Game) {
    let tags = game.tags.iter();
    let known = tags
        .filter_map(|(name, value)| Some((GameIdentifyingHeader::named(name.as_ref())?, value)));
    read_identity(&mut game.identity, known);
    if game.moves.is_empty() {
        // The hashes are summed, so that the order of the headers does not matter.
        let hashes = game.tags.iter().map(|(name, value)| {
            xxh3_64_with_seed(value.trim().as_bytes(), xxh3_64(name.as_bytes())) as u32
        });
        game.identity.headers = hashes.fold(0, u32::wrapping_add);
    }
}

/// Reads `7`, `7.2`, `?` and `-`, which are nearly all rounds, faster than [`round`] does.
#[inline]
fn plain_round(text: &str) -> Option<TournamentRound> {
    let code = |digits: &str| digits.parse::<u8>().ok().map(|number| u16::from(number) + 1);
    Some(TournamentRound(match text.bytes().position(|byte| byte == b'.') {
        None if matches!(text, "" | "?" | "-") => [0; 3],
        None => [code(text)?, 0, 0],
        Some(dot) => [code(&text[..dot])?, code(&text[dot + 1..])?, 0],
    }))
}

/// Encodes the numbers and words of a round up to any `?`, so that `TournamentRound 01` equals `1`.
fn round(text: &str) -> TournamentRound {
    const FILLERS: [&str; 5] = ["round", "rd", "r", "game", "board"];
    let text =
        if text.bytes().all(|byte| byte < b'@') { text.into() } else { Cow::from(fold(text)) };
    let mut rest = text.split('?').next().unwrap_or_default();
    let has_digits = rest.contains(|c: char| c.is_ascii_digit());
    let mut parts = [0; 3];
    let mut filled = 0;
    while let Some(start) = rest.find(char::is_alphanumeric) {
        let is_number = rest.as_bytes()[start].is_ascii_digit();
        let ends = |c: char| !c.is_alphanumeric() || c.is_ascii_digit() != is_number;
        let part;
        (part, rest) =
            rest[start..].split_at(rest[start..].find(ends).unwrap_or(rest.len() - start));
        // Other scripts also put words like `round` around a number, so those are skipped.
        let code = match part.parse::<u16>() {
            Ok(number) if number < TournamentRound::FIRST_WORD - 1 => number + 1,
            _ if is_number => xxh3_64(part.as_bytes()) as u16 >> 1 | 1,
            _ if FILLERS.contains(&part) || has_digits && !part.is_ascii() => continue,
            _ => xxh3_64(part.as_bytes()) as u16 | TournamentRound::FIRST_WORD,
        };
        // The parts of a round after the third are hashed into the third.
        let place = &mut parts[filled.min(2)];
        *place = if *place == 0 {
            code
        } else {
            place.rotate_left(5) ^ code | TournamentRound::FIRST_WORD
        };
        filled += 1;
    }
    TournamentRound(parts)
}

/// Returns the web address of the game itself, if one of its tags has it.
pub fn web_address<'a>(tags: impl Iterator<Item = (&'a str, &'a str)>) -> Option<&'a str> {
    let has_address =
        |name: &str| ["Site", "Link", "PC"].iter().any(|it| it.eq_ignore_ascii_case(name));
    let mut words =
        tags.filter(|(name, _)| has_address(name)).flat_map(|(_, it)| it.split_whitespace());
    words.find(|word| {
        (word.starts_with("https://") || word.starts_with("http://")) && address(word).is_some()
    })
}

/// Finds a game's address in a header such as `OGS: https://online-go.com/game/123`.
fn address(text: &str) -> Option<GameUrlHash> {
    let (_, link) = text.split_at(memchr::memchr(b'/', text.as_bytes())?);
    let link = link.strip_prefix("//")?.trim_start_matches("www.");
    if let Some(id) = link.strip_prefix("lichess.org/").filter(|id| id.len() == LICHESS_ID_LETTERS)
    {
        return Some(address_on(LICHESS, id));
    }
    if BROADCAST_PATHS.iter().any(|path| link.contains(path)) {
        return None;
    }
    let (server, path) = link.split(['#', ' ', '\n']).next()?.split_once('/')?;
    let (page, query) = path.split_once('?').unwrap_or((path, ""));
    let mut parts = page.split('/');
    // Chess.com has several paths to one game, and all of them have its number.
    let id = match server {
        LICHESS => parts.next()?.get(..LICHESS_ID_LETTERS)?,
        _ => parts.rfind(|part| part.contains(char::is_numeric)).unwrap_or(query),
    };
    (!id.is_empty()).then(|| address_on(server, id))
}

fn address_on(server: &str, id: &str) -> GameUrlHash {
    let [server, game] = [server, id].map(|text| xxh3_64(text.as_bytes()));
    GameUrlHash { server: server as u16 | 1, game: game as u32 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounds_differ_unless_one_is_a_more_exact_form_of_the_other() {
        let differ = |one, other| round(one).differs_from(round(other));
        for (one, other) in [("1", "2"), ("1.2", "1.3"), ("1", "11"), ("Final", "Semi-final")] {
            assert!(differ(one, other), "{one} {other}");
        }
        for text in ["7", "07.12", "?", "-", ""] {
            assert_eq!(plain_round(text), Some(round(text)));
        }
        assert!(!differ("League", "League, game 5") && differ("100001", "100002"));
        for other in ["1.3", "01", "Round 1", "1.?", "?", "-", "", "第１局", "Quarter-final"] {
            assert!(!differ("1", other), "{other}");
        }
    }

    #[test]
    fn addresses_differ_only_for_two_games_on_one_server() {
        let read = |text| address(text).unwrap_or_default();
        let differ = |one, other| read(one).differs_from(read(other));
        let game = "https://lichess.org/abcdefgh";
        assert!(differ(game, "https://lichess.org/abcdefgX"));
        assert!(differ("OGS: https://online-go.com/game/1", "https://online-go.com/game/2"));
        for same in [
            "https://lichess.org/abcdefgh/black#12",
            "http://lichess.org/abcdefghijkl",
            "https://lichess.org/study/12345678/abcdefgX",
            "https://www.chess.com/game/live/7",
            "Elmtown",
        ] {
            assert!(!differ(game, same), "{same}");
        }
        assert!(!differ("https://www.chess.com/game/live/7", "https://chess.com/live/game/7?a=b"));
    }
}
