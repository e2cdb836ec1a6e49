//! The parameters that say which position is on the user's board.

use moveweave_formats::parse::parse_line;
use moveweave_openings::OpeningLinePlan;
use moveweave_rules::chess::SanMove;
use moveweave_rules::go::{self, GoCornerRegion, GoPointState, PASS};
use moveweave_rules::{AnyBoard, Color, Game, GameKind, GameMoves, Move, Position, line_words};

use crate::query::{ApiError, QueryParams};

pub const PARAMETERS: [&str; 6] =
    ["moves", "corners", "setup_black", "setup_white", "first_player", "fen"];

/// Reads whether whole games or their corners are requested.
pub fn read_plan(kind: GameKind, query: &QueryParams) -> Result<OpeningLinePlan, ApiError> {
    let wants_corners = query.get("corners")?.unwrap_or(false);
    let plan =
        OpeningLinePlan::every_kind(kind).find(|plan| plan.corner.is_some() == wants_corners);
    plan.ok_or_else(|| ApiError::bad_parameter("corners", format!("{kind} has no joseki")))
}

/// Reads the start position and the moves that follow it. The error for an illegal move has the
/// moves before it.
pub fn read(kind: GameKind, plan: OpeningLinePlan, query: &QueryParams) -> Result<Game, ApiError> {
    let mut game = read_start(kind, plan, query)?;
    let parse = |text: &str| match (kind, plan.corner) {
        (_, Some(corner)) => corner_moves(corner, text),
        _ if game.play().has_usual_start() => {
            parse_line(kind, text).map_err(|refusal| refusal.detail)
        }
        _ if kind.is_chess() => moves_after_fen(game.play(), text),
        _ => moves_after_setup(game.play(), text),
    };
    let text = query.text("moves").unwrap_or_default();
    game.moves = parse(text).map_err(|problem| {
        let words = Vec::from_iter(line_words(text));
        let lengths = Vec::from_iter(1..=words.len());
        let legal = lengths.partition_point(|&length| parse(&words[..length].join(",")).is_ok());
        ApiError::bad_parameter("moves", problem).with_usable(vec![words[..legal].join(",")])
    })?;
    Ok(game)
}

/// Returns the moves that may follow. In a corner a ko may be retaken, as its threats lie outside.
pub fn next_moves(play: GameMoves<'_>, plan: OpeningLinePlan) -> Vec<Move> {
    let position = Position::after(play);
    let (Some(corner), AnyBoard::Go(board)) = (plan.corner, position.board()) else {
        return position.legal_moves();
    };
    let is_open = |&point: &Move| {
        let is_playable = board.is_legal(position.to_move(), point) || board.ko() == Some(point);
        corner.takes(point, play.moves) && board.cell(point) == GoPointState::Empty && is_playable
    };
    let may_pass = play.moves.last().is_some_and(|&last| last != PASS);
    go::points(board.size()).filter(is_open).chain(may_pass.then_some(PASS)).collect()
}

fn read_start(
    kind: GameKind,
    plan: OpeningLinePlan,
    query: &QueryParams,
) -> Result<Game, ApiError> {
    if let Some(fen) = query.text("fen") {
        return read_fen(kind, query, fen).map_err(|why| ApiError::bad_parameter("fen", why));
    }
    let setup_black = read_stones(kind, query, "setup_black")?;
    let setup_white = read_stones(kind, query, "setup_white")?;
    if setup_white.iter().any(|stone| setup_black.contains(stone)) {
        return Err(ApiError::bad_parameter("setup_white", "a point can hold only one stone"));
    }
    let usual = Game::new(kind, Vec::new());
    let usual_first = if setup_black.is_empty() { usual.first_player } else { Color::White };
    let first_player = query.get("first_player")?.unwrap_or(usual_first);

    let game = Game { first_player, setup_black, setup_white, ..usual };
    let may_differ = !kind.is_chess() && plan.corner.is_none();
    if !may_differ && !game.play().has_usual_start() {
        return Err(ApiError::bad(
            "setup stones and a first player apply only to whole games of Go; in chess, give a \
             `fen`",
        ));
    }
    Ok(game)
}

/// Returns a game of chess, still without moves, that starts from a FEN.
fn read_fen(kind: GameKind, query: &QueryParams, fen: &str) -> Result<Game, String> {
    let of_go = ["setup_black", "setup_white", "first_player"];
    if !kind.is_chess() || of_go.iter().any(|name| query.text(name).is_some()) {
        return Err("a FEN cannot be combined with another start".into());
    }
    let game = Game::from_fen(fen, kind == GameKind::Chess960)?;
    if game.kind != kind {
        return Err("these castling rights are possible only in Chess960".into());
    }
    Ok(game)
}

/// Parses the moves, in SAN or UCI, that follow the FEN of a game.
fn moves_after_fen(start: GameMoves<'_>, text: &str) -> Result<Vec<Move>, String> {
    let mut board = *Position::before(start).chess_board();
    let moves = (1..).zip(line_words(text)).map(|(number, word)| {
        let played = SanMove::parse(word.as_bytes()).and_then(|san| board.play(san));
        played.map_err(|_| format!("move {number}, {word}, is not legal"))
    });
    moves.collect()
}

fn read_stones(
    kind: GameKind,
    query: &QueryParams,
    parameter: &str,
) -> Result<Vec<Move>, ApiError> {
    let mut stones = Vec::new();
    for word in line_words(query.text(parameter).unwrap_or_default()) {
        let point = kind.parse_move(word).filter(|&point| point != PASS);
        stones.push(point.ok_or_else(|| ApiError::bad_parameter(parameter, no_point(word)))?);
    }
    stones.sort_unstable();
    stones.dedup();
    Ok(stones)
}

fn moves_after_setup(start: GameMoves<'_>, text: &str) -> Result<Vec<Move>, String> {
    let mut position = Position::before(start);
    let mut moves = Vec::new();
    for (number, word) in (1..).zip(line_words(text)) {
        let mv = start.kind.parse_move(word).ok_or_else(|| no_point(word))?;
        if !position.is_legal(mv) {
            return Err(format!("move {number}, {word}, is not legal"));
        }
        position.play(mv);
        moves.push(mv);
    }
    Ok(moves)
}

/// Parses moves that are written in any corner, and maps them to the corner where lines are drawn.
fn corner_moves(drawn: GoCornerRegion, text: &str) -> Result<Vec<Move>, String> {
    let size = drawn.board_size();
    let words: Vec<_> = line_words(text).collect();
    let moves = words.iter().map(|word| go::parse_move(word, size).ok_or_else(|| no_point(word)));
    let moves: Vec<_> = moves.collect::<Result<_, _>>()?;
    let Some(&first) = moves.first() else { return Ok(moves) };

    let home = drawn.all().into_iter().find(|corner| corner.contains(first));
    let home = home.ok_or_else(|| format!("move 1, {}, is not in a corner", words[0]))?;
    // Other orders of moves can lead to two passes in a row, or to a point whose stone was captured
    // from outside. Only the last stone is surely still there.
    for (index, &mv) in moves.iter().enumerate().skip(1).filter(|&(_, &mv)| mv != PASS) {
        if !home.may_take(mv) || mv == moves[index - 1] {
            let (number, word) = (index + 1, words[index]);
            return Err(format!("move {number}, {word}, is not an empty point of this corner"));
        }
    }
    Ok(moves.into_iter().map(|mv| home.to_upper_right().apply(mv, size)).collect())
}

fn no_point(word: &str) -> String {
    format!("'{word}' is not a point of the board")
}
