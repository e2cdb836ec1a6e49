//! Reads how a game ended from its headers, its last position and its last comment.

use moveweave_rules::chess::{Board, Piece};
use moveweave_rules::{Color, Game, GameMoves, Position, Termination, Winner};

/// The words that show how a game ended. The first that fits counts, so that running out of time
/// against a bare king is `time`.
const WORDS: [(Termination, &[&str]); 12] = [
    (Termination::Time, &["time", "outoftime", "flag", "超时", "時間切", "时间", "시간"]),
    (Termination::Stalemate, &["stalemate"]),
    (Termination::InsufficientMaterial, &["insufficient", "mating material", "material to mate"]),
    (Termination::Checkmate, &["checkmate", "mates", "mated"]),
    (Termination::Resignation, &["resign", "中盘", "中盤", "中押", "认输", "불계"]),
    (Termination::Repetition, &["repetition", "fold", "threefold"]),
    (Termination::FiftyMoves, &["fifty", "50-move", "50 move"]),
    (Termination::Agreement, &["agree"]),
    (Termination::Adjudication, &["adjudicat", "tcec", "syzygy", "tb position"]),
    (Termination::Abandoned, &["abandon", "connect", "disconnect", "nostart", "aborted"]),
    (Termination::Forfeit, &["forfeit", "infraction", "illegal", "cheat", "不戦", "기권"]),
    (Termination::Score, &["score", "point", "目", "子", "집"]),
];

/// Returns how a game ended, if its record says so or its last position shows it.
pub fn termination_of(game: &Game) -> Option<Termination> {
    let movetext = game.notes.as_ref().and_then(|notes| notes.movetext.as_deref());
    termination(game.play(), game.facts.winner, |name| game.tags.get(name), movetext)
}

/// Does the same as [`termination_of`] for the parts of a game. `tag` ignores case.
pub fn termination<'a>(
    play: GameMoves<'_>,
    winner: Option<Winner>,
    tag: impl Fn(&str) -> Option<&'a str>,
    movetext: Option<&str>,
) -> Option<Termination> {
    let stated = tag("Termination");
    if !play.kind.is_chess() {
        return stated.and_then(termination_in_words).or_else(|| go_termination(tag));
    }

    // Lichess's `status` is `timeout` for a player who has left, and `outoftime` for the clock.
    let status = || match tag("status").or_else(|| tag("victory_status"))? {
        "timeout" => Some(Termination::Abandoned),
        "mate" => Some(Termination::Checkmate),
        other => termination_in_words(other),
    };
    // Lichess writes `Normal` for all that the rules or the players decide.
    let is_normal = stated.is_some_and(|text| text.eq_ignore_ascii_case("normal"));
    let by_words = (tag("TerminationDetails").into_iter().chain(stated.filter(|_| !is_normal)))
        .find_map(termination_in_words)
        .filter(|&it| it != Termination::Score)
        .or_else(status)
        .or_else(|| termination_in_words(closing_remark(movetext?)?));
    let by_board = || last_position_shows(Position::after(play).chess_board(), winner);

    let is_resigned = is_normal && winner.is_some_and(|winner| winner != Winner::Draw);
    by_words.or_else(by_board).or(is_resigned.then_some(Termination::Resignation))
}

/// Reads a header or a remark such as `Time forfeit`, `fifty_moves` or `White resigns`.
pub fn termination_in_words(text: &str) -> Option<Termination> {
    // Chess.com begins with the winner's name, which may contain any of the words.
    let text = text.rsplit_once(" won ").map_or(text, |(_, how)| how).to_lowercase();
    let text = text.as_bytes();
    let follows_no_letter = |&at: &usize| at == 0 || !text[at - 1].is_ascii_alphabetic();
    let starts = Vec::from_iter((0..text.len()).filter(follows_no_letter).map(|at| &text[at..]));

    let begins_a_word = |word: &&str| {
        starts.iter().any(|rest| rest[0] == word.as_bytes()[0] && rest.starts_with(word.as_bytes()))
    };
    WORDS
        .iter()
        .find(|(_, words)| words.iter().any(begins_a_word))
        .map(|&(termination, _)| termination)
}

/// Returns the last comment of a game if a server wrote it, as in `{Black forfeits on time}`.
fn closing_remark(movetext: &str) -> Option<&str> {
    const ENDINGS: [&str; 14] = [
        " resigns",
        " mates",
        " checkmated",
        " on time",
        " disconnects",
        " by disconnection",
        " by adjudication",
        " by checkmate",
        " by resignation",
        " stalemate",
        " repetition",
        " agreement",
        " rule",
        " material to mate",
    ];
    let (_, comment) = movetext.strip_suffix('}')?.rsplit_once('{')?;
    // The remark may follow an engine's score and time, or the result.
    let remark = comment.rsplit("s, ").next()?.trim_start_matches(|c: char| !c.is_alphabetic());
    let remark = remark.trim_end_matches(['.', ' ']);

    let (subject, _) = remark.split_once(' ')?;
    let is_from_server = matches!(subject, "White" | "Black" | "Game" | "Draw" | "Neither")
        && ENDINGS.iter().any(|ending| remark.ends_with(ending))
        && !remark.contains([',', '.', ';'])
        && (remark.split(' ').count() <= 7 || remark.contains("ran out of time"));
    is_from_server.then_some(remark)
}

/// Returns the ending that a position forces, if the result does not contradict it.
fn last_position_shows(board: &Board, winner: Option<Winner>) -> Option<Termination> {
    let cannot_move = || board.legal_moves().next().is_none();
    if board.is_check() && cannot_move() {
        return Some(Termination::Checkmate);
    }
    if winner.is_some_and(|winner| winner != Winner::Draw) {
        return None;
    }

    let count = |piece| Color::ALL.iter().map(|&it| board.squares_of(it, piece).len()).sum::<u32>();
    let minor_pieces = count(Piece::Knight) + count(Piece::Bishop);
    if minor_pieces <= 1 && board.occupied().len() == 2 + minor_pieces {
        return Some(Termination::InsufficientMaterial);
    }
    cannot_move().then_some(Termination::Stalemate)
}

fn go_termination<'a>(tag: impl Fn(&str) -> Option<&'a str>) -> Option<Termination> {
    let Some(result) = go_result(&tag) else {
        // Tygem has three codes for each side's win: on points, by resignation and on time.
        return match gib_field(&tag, "GRLT:")? {
            "0" | "1" => Some(Termination::Score),
            "3" | "4" => Some(Termination::Resignation),
            "7" | "8" => Some(Termination::Time),
            _ => None,
        };
    };

    match last_word(result) {
        Some("R" | "r" | "Res" | "C") => Some(Termination::Resignation),
        Some("T" | "t") => Some(Termination::Time),
        Some("F" | "f") => Some(Termination::Forfeit),
        _ => termination_in_words(result).or(go_margin(tag).map(|_| Termination::Score)),
    }
}

/// Returns the points by which a game of Go was won, if its result gives them as a number.
pub fn go_margin<'a>(tag: impl Fn(&str) -> Option<&'a str>) -> Option<f32> {
    let margin: f32 = match go_result(&tag) {
        Some(result) => last_word(result)?.parse().ok()?,
        None => gib_field(&tag, "ZIPSU:")?.parse::<f32>().ok()? / 10.0,
    };
    margin.is_finite().then_some(margin)
}

/// Returns the result as SGF, NGF or UGF has it. An export that could give `RE` only the winner has
/// the words in `REX`.
fn go_result<'a>(tag: &impl Fn(&str) -> Option<&'a str>) -> Option<&'a str> {
    let result = ["RE", "Result", "Winner"].into_iter().find_map(tag)?.trim();
    Some(tag("REX").filter(|_| matches!(result, "B+" | "W+" | "?")).unwrap_or(result))
}

/// Returns what follows the winner in `B+R`, in `B,C` and in `Black wins by 0.5!`.
fn last_word(result: &str) -> Option<&str> {
    Some(result.rsplit_once(['+', ',', ' '])?.1.trim_end_matches(['!', '.']))
}

fn gib_field<'a>(tag: &impl Fn(&str) -> Option<&'a str>, name: &str) -> Option<&'a str> {
    tag("GAMEINFOMAIN")?.split(',').find_map(|field| field.strip_prefix(name))
}
