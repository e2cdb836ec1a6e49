//! WBaduk's NGF: twelve header lines known by their place, then a line a move.

use moveweave_rules::go::HandicapCustom;
use moveweave_rules::{Color, Game};

use super::go_record::{GoRecord, RecordedMove};
use super::{BOM, Notation, ParseSettings, Parsed, RecordSpan, line_break, lines, number};
use crate::charset::Decoder;
use crate::skip::quoted;
use crate::{ParseFailure, header};

const LAYOUT: [&str; 12] = [
    "Title", "Size", "White", "Black", "Place", "Handicap", "Rules", "Komi", "Date", "Clock",
    "Result", "Moves",
];
/// Older files start each header line with `GI`, and order them differently.
const OLD_LAYOUT: [&str; 11] = [
    "Title", "White", "Black", "Place", "Note", "Date", "Size", "Handicap", "Rules", "Komi",
    "Moves",
];

const MOVE_LETTERS: usize = 9;

fn is_move(line: &[u8]) -> bool {
    matches!(line, [b'P', b'M', _, _, b'B' | b'W', b'A'..=b'Z', b'A'..=b'Z', ..])
}

/// Whether this line, the `number`th that is not blank, marks `text` as NGF.
pub fn shows_format(text: &[u8], number: usize, line: &[u8]) -> bool {
    let is_empty_game = || {
        let numbers =
            lines(text).map(|(_, line)| super::number::<u32>(line)).take(13).collect::<Vec<_>>();
        matches!(
            numbers[..],
            [
                None,
                Some(9 | 13 | 19),
                None,
                None,
                None,
                Some(_),
                Some(_),
                Some(_),
                _,
                Some(_),
                None,
                Some(0)
            ]
        )
    };
    (4..=14).contains(&number) && line.len() == MOVE_LETTERS && is_move(line)
        || number == 11 && is_empty_game()
}

/// Joined files have nothing between their records, but the numbers of the moves start again.
pub fn parse(text: &[u8], settings: ParseSettings) -> Vec<(Parsed, RecordSpan)> {
    let mut starts = vec![0];
    let mut end_of_moves = None;
    for (offset, line) in lines(text).filter(|(_, line)| is_move(line)) {
        let follows_header =
            |&end: &usize| lines(&text[end..offset]).nth(LAYOUT.len() / 2).is_some();
        starts.extend(end_of_moves.filter(|end| line.starts_with(b"PMAB") && follows_header(end)));
        end_of_moves = Some(offset + line.len().min(MOVE_LETTERS));
    }
    starts.push(text.len());
    let read = |bounds: &[usize]| {
        let placed =
            |refusal: ParseFailure| ParseFailure { offset: bounds[0] + refusal.offset, ..refusal };
        let place = RecordSpan::of(bounds[0]..bounds[1], Notation::Other);
        (parse_record(&text[place.span.clone()], settings).map_err(placed), place)
    };
    starts.windows(2).map(read).collect()
}

fn parse_record(text: &[u8], settings: ParseSettings) -> Parsed {
    let mut record = GoRecord::new(0, HandicapCustom::Korean);
    let mut old_result = None;
    for (offset, line) in lines(text) {
        if is_move(line) {
            let color = if line[4] == b'B' { Color::Black } else { Color::White };
            // `B` is the first line, and `AA` a pass.
            let point = (line[5..7] != *b"AA")
                .then(|| (line[5].wrapping_sub(b'B'), line[6].wrapping_sub(b'B')));
            record.moves.push(RecordedMove { color, point, offset });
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
        OLD_LAYOUT.into_iter().zip(head_lines.map(|line| &line[2..])).collect()
    } else {
        let blank_lines = head_lines.clone().count().saturating_sub(LAYOUT.len());
        let leading =
            head_lines.clone().take(blank_lines).take_while(|line| line.is_empty()).count();
        LAYOUT.into_iter().zip(head_lines.skip(leading)).collect()
    };
    headers.extend(old_result.filter(|_| is_old).map(|line| ("Result", line)));
    let whole_number = |name| {
        headers.iter().find(|(known, _)| *known == name).and_then(|(_, value)| number::<u32>(value))
    };
    let missing =
        |what| ParseFailure::malformed(0, format!("the header has no {what} on its usual line"));
    record.size = whole_number("Size").ok_or_else(|| missing("board size"))?;
    record.declared_handicap = whole_number("Handicap").ok_or_else(|| missing("handicap"))?;
    if whole_number("Moves").is_some_and(|declared| declared as usize > record.moves.len()) {
        return Err(ParseFailure::malformed(
            text.len(),
            "there are fewer moves than the header says: the record is cut off",
        ));
    }
    let mut game = record.check()?;
    let decoder = Decoder::of_texts(headers.iter().map(|(_, value)| *value), settings.charset);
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
