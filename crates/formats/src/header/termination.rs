//! Reads how a game ended from its headers, its last position and its last comment.

use moveweave_rules::chess::{Board, Piece};
use moveweave_rules::{Color, Game, GameMoves, Position, Termination, Winner};

/// The words that show how a game ended. The first that fits counts, so that running out of time
/// against a bare king is `time`.
const WORDS: [(Termination, &[&str]); 12] = [
    (Termination::Time, &["time", "flag", "超时", "時間切", "时间", "시간"]),
    (Termination::Stalemate, &["stalemate"]),
    (Termination::InsufficientMaterial, &["insufficient", "mating material"]),
    (Termination::Checkmate, &["checkmate", "mates", "mated"]),
    (Termination::Resignation, &["resign", "中盘", "中盤", "中押", "认输", "불계"]),
    (Termination::Repetition, &["repetition", "fold"]),
    (Termination::FiftyMoves, &["fifty", "50-move", "50 move"]),
    (Termination::Agreement, &["agree"]),
    (Termination::Adjudication, &["adjudicat", "tcec", "syzygy", "tb position"]),
    (Termination::Abandoned, &["abandon", "connect", "nostart", "aborted"]),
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
    let by_words = (tag("TerminationDetails").into_iter().chain(stated))
        .find_map(termination_in_words)
        .or_else(status)
        .or_else(|| termination_in_words(closing_remark(movetext?)?));
    let by_board = || last_position_shows(Position::after(play).chess_board(), winner);

    // Lichess writes `Normal` for a resignation too.
    let is_normal = stated.is_some_and(|text| text.eq_ignore_ascii_case("normal"));
    let is_resigned = is_normal && winner.is_some_and(|winner| winner != Winner::Draw);
    by_words.or_else(by_board).or(is_resigned.then_some(Termination::Resignation))
}

/// Reads a header or a remark such as `Time forfeit`, `fifty_moves` or `White resigns`.
pub fn termination_in_words(text: &str) -> Option<Termination> {
    // Chess.com begins with the winner's name, which may contain any of the words.
    let text = text.rsplit_once(" won ").map_or(text, |(_, how)| how).to_lowercase();
    let fits = |(_, words): &&(_, &[&str])| words.iter().any(|word| text.contains(word));
    WORDS.iter().find(fits).map(|&(termination, _)| termination)
}

/// Returns the last comment of a game if a server wrote it, as in `{Black forfeits on time}`.
fn closing_remark(movetext: &str) -> Option<&str> {
    const ENDINGS: [&str; 9] = [
        "resigns",
        "checkmated",
        "forfeits ",
        "wins ",
        "loses ",
        "disconnects",
        "ran out ",
        "drawn by ",
        "by ",
    ];
    let (_, comment) = movetext.strip_suffix('}')?.rsplit_once('{')?;
    let (subject, rest) = comment.rsplit(", ").next()?.split_once(' ')?;
    let is_from_server = matches!(subject, "White" | "Black" | "Game" | "Draw")
        && ENDINGS.iter().any(|ending| rest.starts_with(ending))
        && rest.split(' ').count() <= 4;
    is_from_server.then_some(rest)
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
    // Tygem has three codes for each side's win: on points, by resignation and on time.
    let gib_code = || tag("GAMEINFOMAIN")?.split(',').find_map(|it| it.strip_prefix("GRLT:"));
    let result = match tag("REX")
        .or_else(|| tag("RE"))
        .or_else(|| tag("Result"))
        .or_else(|| tag("Winner"))
    {
        Some(result) => result.trim(),
        None => {
            return match gib_code()? {
                "0" | "1" => Some(Termination::Score),
                "3" | "4" => Some(Termination::Resignation),
                "7" | "8" => Some(Termination::Time),
                _ => None,
            };
        }
    };

    // SGF writes `B+R`, UGF `B,C`, and NGF `Black wins by 0.5!`.
    let margin = result.rsplit(['+', ',', ' ']).next()?.trim_end_matches(['!', '.']);
    let has_winner = margin.len() < result.len();
    match margin {
        "R" | "r" | "C" if has_winner => Some(Termination::Resignation),
        "T" | "t" if has_winner => Some(Termination::Time),
        "F" | "f" if has_winner => Some(Termination::Forfeit),
        _ if has_winner && margin.parse::<f32>().is_ok_and(f32::is_finite) => {
            termination_in_words(result).or(Some(Termination::Score))
        }
        _ => termination_in_words(result),
    }
}
