//! Parses Pandanet's UGF and UGI: `Name=value` lines under `[Header]`, and moves under `[Data]`.

use moveweave_rules::go::HandicapConvention;
use moveweave_rules::{AnnotationLevel, Game};

use super::go_record::{UnvalidatedGoGame, UnvalidatedGoMove, color_of_letter};
use super::scan::{lines, parse_number, records_opening_with};
use super::types::{ParseSettings, ParsedGame, RecordReceiver, RecordSpan};
use super::ugf_review;
use crate::charset::TextDecoder;
use crate::limits::{MAX_TAGS, MAX_TREE_ITEMS};
use crate::skip::quoted;
use crate::{Charset, ParseFailure, SkipReason, header};

pub const OPENING: &[u8] = b"[Header]";

pub fn starts_file(text: &[u8], _is_first_line: bool) -> bool {
    let is_known = |(_, line): (usize, &[u8])| {
        [&b"Ver=UGF"[..], b"Hdcp=", b"PlayerB="].iter().any(|key| line.starts_with(key))
    };
    text.starts_with(OPENING) && lines(text).take(50).any(is_known)
}

pub fn parse(text: &[u8], is_cut_off: bool, settings: ParseSettings, receive: RecordReceiver<'_>) {
    let records = records_opening_with(text, OPENING);
    for (index, lines) in records.iter().enumerate() {
        let parsed = if is_cut_off && index + 1 == records.len() {
            Err(ParseFailure::cut_off(text.len()))
        } else {
            parse_record(lines, settings)
        };
        receive(parsed, RecordSpan::of_lines(lines));
    }
}

fn section<'a>(lines: &'a [(usize, &'a [u8])], title: &[u8]) -> Option<&'a [(usize, &'a [u8])]> {
    let rest = &lines[lines.iter().position(|(_, line)| line.eq_ignore_ascii_case(title))? + 1..];
    Some(&rest[..rest.iter().take_while(|(_, line)| !is_section_title(line)).count()])
}

/// Returns whether a line is a title such as `[Data]`. A line of chat may start with a bracket too.
fn is_section_title(line: &[u8]) -> bool {
    line.starts_with(b"[") && !line.contains(&b' ')
}

fn parse_record(lines: &[(usize, &[u8])], settings: ParseSettings) -> ParsedGame {
    let mut record = UnvalidatedGoGame::new(lines[0].0, HandicapConvention::Japanese);
    let (Some(headers), Some(data)) = (section(lines, OPENING), section(lines, b"[Data]")) else {
        return Err(ParseFailure::malformed(record.offset, "the record has no [Data] section"));
    };
    if headers.len() > MAX_TAGS {
        return Err(ParseFailure::too_many(record.offset, MAX_TAGS, "headers"));
    }
    let raw = |key: &[u8]| headers.iter().find_map(|(_, line)| line.strip_prefix(key));
    if let Some(size) = raw(b"Size=") {
        record.size = parse_number(size).ok_or_else(|| {
            ParseFailure::malformed(record.offset, format!("{} is not a board size", quoted(size)))
        })?;
    }
    record.declared_handicap = raw(b"Hdcp=")
        .and_then(|value| parse_number(value.split(|&byte| byte == b',').next()?))
        .unwrap_or(0);
    let rows_from_bottom =
        raw(b"CoordinateType=").is_none_or(|kind| kind.eq_ignore_ascii_case(b"IGS"));
    for &(offset, line) in data.iter().filter(|(_, line)| !line.starts_with(b"#")) {
        add_stone(&mut record, offset, line, rows_from_bottom)
            .map_err(|failure| failure.after(record.moves.len()))?;
    }
    let mut game = record.check()?;
    let declared = raw(b"Lang=").and_then(Charset::declared_as);
    let texts = headers.iter().map(|(_, line)| *line);
    let decoder = TextDecoder::of_texts(texts, settings.charset).declaring(declared);
    for (_, line) in headers {
        if let Some((name, value)) = decoder.decode(line).split_once('=') {
            game.tags.push(name, value);
        }
    }
    read_headers(&mut game);
    header::complete_from_tags(&mut game);

    let [nodes, comments] = [&b"[ReviewNode]"[..], b"[ReviewComment]"]
        .map(|title| section(lines, title).unwrap_or_default());
    if !comments.is_empty() || nodes.iter().any(|(_, line)| line.starts_with(b"VARIATION")) {
        game.identity.annotation = AnnotationLevel::Written;
        if settings.keeps_notes {
            let decoder =
                TextDecoder::of_texts(comments.iter().map(|(_, line)| *line), settings.charset);
            let size = record.size as u8;
            let review = ugf_review::tree(
                nodes,
                comments,
                &decoder.declaring(declared),
                size,
                rows_from_bottom,
            );
            ugf_review::add_to(
                &mut game,
                review.ok_or_else(|| {
                    ParseFailure::too_many(record.offset, MAX_TREE_ITEMS, "moves and annotations")
                })?,
            );
        }
    }
    Ok(game)
}

fn add_stone(
    record: &mut UnvalidatedGoGame,
    offset: usize,
    line: &[u8],
    rows_from_bottom: bool,
) -> Result<(), ParseFailure> {
    let fields: Vec<_> = line.split(|&byte| byte == b',').take(3).collect();
    let [&[x @ b'A'..=b'Z', y @ b'A'..=b'Z'], &[color @ (b'B' | b'W'), ..], move_number] =
        fields[..]
    else {
        return Err(ParseFailure::malformed(offset, format!("{} is not a move", quoted(line))));
    };
    let color = color_of_letter(color);
    let size = record.size.min(255) as u8;
    let row = if rows_from_bottom { size.wrapping_sub(y - b'A' + 1) } else { y - b'A' };
    // A pass is written in column Y, beyond the board.
    let point = (x < b'Y' || x - b'A' < size).then_some((x - b'A', row));
    match point.filter(|_| parse_number(move_number) == Some(0)) {
        None => record.moves.push(UnvalidatedGoMove { color, point, offset }),
        Some(point) if record.moves.is_empty() => record.setup.place(point, color),
        Some(_) => {
            let detail = "a stone is added during the game";
            return Err(ParseFailure::new(SkipReason::MidGameSetup, offset, detail));
        }
    }
    Ok(())
}

fn read_headers(game: &mut Game) {
    let tag = |name| game.tags.get(name).unwrap_or("");
    let field = |name, place| tag(name).split(',').nth(place).unwrap_or("");
    [game.black, game.white] = ["PlayerB", "PlayerW"].map(|name| header::text(field(name, 0)));
    game.event = header::text(field("Title", 1));
    let facts = &mut game.facts;
    facts.ranks = ["PlayerB", "PlayerW"].map(|name| header::rank(field(name, 1)));
    facts.date = header::date(field("Date", 0));
    facts.time = header::time(field("Date", 1));
    facts.komi = header::komi(field("Hdcp", 1));
    facts.winner = header::go_winner(field("Winner", 0));
}
