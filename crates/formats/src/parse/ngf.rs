//! Parses WBaduk's NGF format: twelve header lines in a fixed order, then one move per line.

use moveweave_rules::Game;
use moveweave_rules::go::HandicapConvention;

use super::go_record::{UnvalidatedGoGame, UnvalidatedGoMove, color_of_letter};
use super::scan::{BOM, line_break, lines, parse_number};
use super::types::{ParseSettings, ParsedGame, RecordNotation, RecordReceiver, RecordSpan};
use crate::charset::TextDecoder;
use crate::skip::quoted;
use crate::{ParseFailure, header};

const HEADER_NAMES: [&str; 12] = [
    "Title", "Size", "White", "Black", "Place", "Handicap", "Rules", "Komi", "Date", "Clock",
    "Result", "Moves",
];
/// The order of the header lines in older files, where each of them starts with `GI`.
const OLD_HEADER_NAMES: [&str; 11] = [
    "Title", "White", "Black", "Place", "Note", "Date", "Size", "Handicap", "Rules", "Komi",
    "Moves",
];

const MOVE_LINE_LENGTH: usize = 9;

fn is_move(line: &[u8]) -> bool {
    matches!(line, [b'P', b'M', _, _, b'B' | b'W', b'A'..=b'Z', b'A'..=b'Z', ..])
}

/// Returns whether `line`, which follows `number` non-blank lines, shows that `text` is NGF.
pub fn shows_format(text: &[u8], number: usize, line: &[u8]) -> bool {
    let is_empty_game = || {
        let values: Vec<_> =
            lines(text).map(|(_, line)| parse_number::<u32>(line)).take(13).collect();
        let [title, size, white, black, place, handicap, rules, komi, _, clock, result, moves] =
            values[..]
        else {
            return false;
        };
        [title, white, black, place, result] == [None; 5]
            && ![handicap, rules, komi, clock].contains(&None)
            && matches!((size, moves), (Some(9 | 13 | 19), Some(0)))
    };
    (4..=14).contains(&number) && line.len() == MOVE_LINE_LENGTH && is_move(line)
        || number == 11 && is_empty_game()
}

/// Parses NGF records. In a joined file, a new record starts where the move numbers start again.
pub fn parse(text: &[u8], is_cut_off: bool, settings: ParseSettings, receive: RecordReceiver<'_>) {
    if is_cut_off {
        let span = RecordSpan::of(0..text.len(), RecordNotation::Other);
        return receive(Err(ParseFailure::cut_off(text.len())), span);
    }
    let mut starts = vec![0];
    let mut end_of_moves = None;
    for (offset, line) in lines(text).filter(|(_, line)| is_move(line)) {
        let follows_header =
            |&end: &usize| lines(&text[end..offset]).nth(HEADER_NAMES.len() / 2).is_some();
        starts.extend(end_of_moves.filter(|end| line.starts_with(b"PMAB") && follows_header(end)));
        end_of_moves = Some(offset + line.len().min(MOVE_LINE_LENGTH));
    }
    starts.push(text.len());
    for &[start, end] in starts.array_windows() {
        let parsed = parse_record(&text[start..end], settings)
            .map_err(|failure| ParseFailure { offset: start + failure.offset, ..failure });
        receive(parsed, RecordSpan::of(start..end, RecordNotation::Other));
    }
}

fn parse_record(text: &[u8], settings: ParseSettings) -> ParsedGame {
    let mut record = UnvalidatedGoGame::new(0, HandicapConvention::Korean);
    let mut old_result = None;
    for (offset, line) in lines(text) {
        if is_move(line) {
            let color = color_of_letter(line[4]);
            // The letter `B` is the first row or column, and `AA` is a pass.
            let point = (line[5..7] != *b"AA")
                .then(|| (line[5].wrapping_sub(b'B'), line[6].wrapping_sub(b'B')));
            record.moves.push(UnvalidatedGoMove { color, point, offset });
        } else if line.starts_with(b"PM") && !record.moves.is_empty() {
            return Err(ParseFailure::malformed(offset, format!("{} is not a move", quoted(line)))
                .after(record.moves.len()));
        } else if line.starts_with(b"ID") && !record.moves.is_empty() {
            old_result = Some(line);
        }
    }
    let head = &text[..record.moves.first().map_or(text.len(), |first| first.offset)];
    let head = head.strip_prefix(BOM).unwrap_or(head).trim_ascii_end();
    let head_lines = head
        .split(|&byte| byte == line_break(&head[..head.len().min(200)]))
        .map(<[u8]>::trim_ascii);
    let is_old = head_lines.clone().all(|line| line.starts_with(b"GI"));
    let mut headers: Vec<(&str, &[u8])> = if is_old {
        OLD_HEADER_NAMES.into_iter().zip(head_lines.map(|line| &line[2..])).collect()
    } else {
        let blank_lines = head_lines.clone().count().saturating_sub(HEADER_NAMES.len());
        let leading =
            head_lines.clone().take(blank_lines).take_while(|line| line.is_empty()).count();
        HEADER_NAMES.into_iter().zip(head_lines.skip(leading)).collect()
    };
    headers.extend(old_result.filter(|_| is_old).map(|line| ("Result", line)));
    let whole_number = |name| {
        let (_, value) = headers.iter().find(|(known, _)| *known == name)?;
        parse_number::<u32>(value)
    };
    let missing =
        |what| ParseFailure::malformed(0, format!("the header has no {what} on its usual line"));
    record.size = whole_number("Size").ok_or_else(|| missing("board size"))?;
    record.declared_handicap = whole_number("Handicap").ok_or_else(|| missing("handicap"))?;
    if whole_number("Moves").is_some_and(|declared| declared as usize > record.moves.len()) {
        let problem = "there are fewer moves than the header says: the record is cut off";
        return Err(ParseFailure::malformed(text.len(), problem));
    }
    let mut game = record.check()?;
    let decoder = TextDecoder::of_texts(headers.iter().map(|(_, value)| *value), settings.charset);
    for (name, value) in headers {
        game.tags.push(name, &decoder.decode(value));
    }
    read_headers(&mut game);
    header::complete_from_tags(&mut game);
    Ok(game)
}

fn read_headers(game: &mut Game) {
    let tag = |name| game.tags.get(name).unwrap_or("");
    let players = ["Black", "White"].map(|name| header::split_name_and_rank(tag(name)));
    [game.black, game.white] = players.map(|(name, _)| header::text(name));
    game.event = header::text(tag("Title"));
    let facts = &mut game.facts;
    facts.ranks = players.map(|(_, rank)| rank);
    facts.date = header::date(tag("Date"));
    facts.time = header::time(tag("Date"));
    // An even game's komi is written without its half point.
    let lacks_half = |komi: f32| facts.handicap == 0 && komi.fract() == 0.0;
    facts.komi =
        header::komi(tag("Komi")).map(|komi| if lacks_half(komi) { komi + 0.5 } else { komi });
    facts.winner = header::go_winner(tag("Result"));
}
