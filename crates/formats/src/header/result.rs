use std::borrow::Cow;

use moveweave_rules::{Color, Game, Winner};

use super::values::to_half_width;

const DRAWS: [&str; 8] = ["draw", "jigo", "和棋", "和局", "持碁", "ジゴ", "무승부", "빅"];
const BLACK: [&str; 4] = ["black", "黑", "黒", "흑"];
const WHITE: [&str; 3] = ["white", "白", "백"];
const WINS: [&str; 6] = ["win", "won", "+", "胜", "勝", "승"];
const LOSES: [&str; 8] = ["lose", "lost", "resign", "forfeit", "负", "負", "패", "认输"];

/// Parses the winner of a Go result, which is written like `B+R` or in words.
pub fn go_winner(text: &str) -> Option<Winner> {
    let text = to_half_width(text.trim()).to_lowercase();
    let (initial, rest) = text.split_at_checked(1).unwrap_or(("", ""));
    let is_short = rest.is_empty() || rest.trim_start().starts_with('+');
    match initial {
        "b" if is_short => return Some(Winner::Black),
        "w" if is_short => return Some(Winner::White),
        "0" | "d" | "=" if rest.is_empty() => return Some(Winner::Draw),
        _ if !text.contains("withdraw") && DRAWS.iter().any(|word| text.contains(word)) => {
            return Some(Winner::Draw);
        }
        _ => {}
    }
    let first = |words: &[&str]| words.iter().filter_map(|word| text.find(word)).min();
    let color = match (first(&WINS), first(&LOSES)) {
        (Some(wins), _) => subject(&text, wins)?,
        (None, Some(loses)) => !subject(&text, loses)?,
        (None, None) => return None,
    };
    Some(if color == Color::Black { Winner::Black } else { Winner::White })
}

/// Returns the side that is named last before the offset `verb`, or else first after it.
fn subject(text: &str, verb: usize) -> Option<Color> {
    let sides = [(Color::Black, &BLACK[..]), (Color::White, &WHITE[..])];
    let mentions = sides.into_iter().flat_map(|(color, words)| {
        words.iter().flat_map(|word| text.match_indices(word)).map(move |(at, _)| (at, color))
    });
    mentions.min_by_key(|&(at, _)| (at > verb, at.abs_diff(verb))).map(|(_, color)| color)
}

/// Parses a chess result at the start of `text`. Returns its length, and the winner if it has one.
pub fn chess_result(text: &[u8]) -> Option<(usize, Option<Winner>)> {
    fn strip<'a>(text: &'a [u8], spellings: &[&[u8]]) -> Option<&'a [u8]> {
        spellings.iter().find_map(|spelling| text.strip_prefix(*spelling))
    }
    fn half_points(text: &[u8]) -> Option<(u8, &[u8])> {
        let half =
            strip(text, &[b"1/2", "½".as_bytes(), b"\xbd", b"0.5", b"0,5"]).map(|rest| (1, rest));
        half.or(text.strip_prefix(b"1").map(|rest| (2, rest)))
            .or(text.strip_prefix(b"0").map(|rest| (0, rest)))
    }
    if text.first() == Some(&b'*') {
        return Some((1, None));
    }
    let (white, rest) = half_points(text)?;
    let dashes: [&[u8]; 6] = [b"-", b":", "–".as_bytes(), "—".as_bytes(), "−".as_bytes(), b"\x96"];
    let black = strip(rest.trim_ascii_start(), &dashes)
        .and_then(|rest| half_points(rest.trim_ascii_start()));
    let (winner, rest) = match (white, black) {
        (2, Some((0, rest))) => (Some(Winner::White), rest),
        (0, Some((2, rest))) => (Some(Winner::Black), rest),
        (1, Some((1, rest))) => (Some(Winner::Draw), rest),
        (1, None) => (Some(Winner::Draw), rest),
        // An arbiter may award a half against a zero, or `0-0`, which is more often castling.
        (1, Some((0, rest))) | (0, Some((1, rest))) => (None, rest),
        _ => return None,
    };
    // `0:15` is a clock, but the next game's `1.` may touch a result.
    let goes_on = matches!(rest, [b'-' | b'0'..=b'9', ..]) && !rest.starts_with(b"1.");
    (!goes_on).then_some((text.len() - rest.len(), winner))
}

/// Returns whether a `Result` header says that both sides lost.
pub fn is_double_forfeit(result: &[u8]) -> bool {
    let has_score = result.iter().any(|byte| matches!(byte, b'1'..=b'9' | b'+'));
    let marks = result.iter().filter(|byte| matches!(byte, b'0' | b'-'));
    !has_score && marks.count() >= 2
}

/// Parses the winner of a chess `Result` header, including forfeits such as `+/-`.
pub fn chess_winner(text: &str) -> Option<Winner> {
    // An export writes control characters as spaces, and must give the same winner.
    let text: Cow<'_, str> = if text.contains(char::is_control) {
        text.replace(char::is_control, " ").into()
    } else {
        text.into()
    };
    match text.trim().as_bytes() {
        [b'+', b'/' | b':', b'-'] | b"+-" => Some(Winner::White),
        [b'-', b'/' | b':', b'+'] | b"-+" => Some(Winner::Black),
        result => chess_result(result)?.1,
    }
}

/// Returns a game's result: such as `1-0` in chess, and in Go `RE` or else just the winner.
pub fn result_text(game: &Game) -> Option<&str> {
    if game.kind.is_chess() {
        return Some(Winner::chess_result(game.facts.winner));
    }
    let written = game.tags.get("RE").filter(|written| !written.trim().is_empty());
    written.or(game.facts.winner.map(|winner| ["B+", "W+", "0"][winner as usize]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn go_results_in_words() {
        for text in [
            "b+resign",
            "B + 2.5",
            "Black wins by resignation",
            "White resigns",
            "White timed out, Black wins",
            "White withdraws, Black wins",
            "白超时黑胜",
            "White loses on time",
            "257手完, 黒中押し勝ち",
            "흑 시간승",
        ] {
            assert_eq!(go_winner(text), Some(Winner::Black), "{text}");
        }
        assert_eq!(go_winner("Jigo"), Some(Winner::Draw));
        for text in ["Void", "?", "Both lost", "WB+R", "X+", ""] {
            assert_eq!(go_winner(text), None, "{text}");
        }
    }
}
