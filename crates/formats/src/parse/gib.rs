//! Parses Tygem's GIB format: `\[NAME=value\]` headers, then one move per line.

use moveweave_rules::go::HandicapConvention;
use moveweave_rules::{Color, Game, GoRank, TimeOfDay, Winner};

use super::go_record::{UnvalidatedGoGame, UnvalidatedGoMove};
use super::scan::{parse_number, records_opening_with};
use super::types::{ParseSettings, ParsedGame, RecordReceiver, RecordSpan};
use crate::charset::TextDecoder;
use crate::limits::MAX_TAGS;
use crate::skip::quoted;
use crate::{ParseFailure, header, notes};

pub const OPENING: &[u8] = b"\\HS";

pub fn starts_file(text: &[u8], is_first_line: bool) -> bool {
    text.starts_with(b"\\[GAME") || is_first_line && text.starts_with(OPENING)
}

pub fn parse(text: &[u8], settings: ParseSettings, receive: RecordReceiver<'_>) {
    for lines in records_opening_with(text, OPENING) {
        receive(parse_record(&lines, settings), RecordSpan::of_lines(&lines));
    }
}

fn parse_record(lines: &[(usize, &[u8])], settings: ParseSettings) -> ParsedGame {
    let mut record = UnvalidatedGoGame::new(lines[0].0, HandicapConvention::Korean);
    let mut headers = Vec::new();
    let mut commentary = None;
    for (index, &(offset, line)) in lines.iter().enumerate() {
        if let Some(header) = line.strip_prefix(b"\\[") {
            headers.push(header.strip_suffix(b"\\]").unwrap_or(header));
            continue;
        }
        let bad_line =
            || ParseFailure::malformed(offset, format!("{} cannot be read", quoted(line)));
        let words: Vec<_> =
            line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).take(7).collect();
        match words[..] {
            [b"INI", _, _, handicap, ..] => {
                record.declared_handicap = parse_number(handicap).ok_or_else(bad_line)?
            }
            [b"STO", _, _, color @ (b"1" | b"2"), x, y, ..] => {
                let color = if color == b"1" { Color::Black } else { Color::White };
                let point = Some(parse_number(x).zip(parse_number(y)).ok_or_else(bad_line)?);
                record.moves.push(UnvalidatedGoMove { color, point, offset });
            }
            [b"STO", ..] => return Err(bad_line().after(record.moves.len())),
            [b"SKI", ..] => {
                let first = if record.declared_handicap >= 2 { Color::White } else { Color::Black };
                let color = record.moves.last().map_or(first, |last| !last.color);
                record.moves.push(UnvalidatedGoMove { color, point: None, offset });
            }
            [b"\\GE", ..] => {
                // The lines after `\GE` are the diagrams of a commentary.
                commentary = Some(&lines[index + 1..]);
                break;
            }
            _ => {}
        }
    }
    let commentary = commentary.ok_or_else(|| ParseFailure::cut_off(lines[lines.len() - 1].0))?;
    if headers.len() > MAX_TAGS {
        return Err(ParseFailure::too_many(record.offset, MAX_TAGS, "headers"));
    }
    record.size = headers.iter().find_map(|header| board_size(header)).unwrap_or(19);
    let mut game = record.check()?;
    let is_comment = |header: &[u8]| header.starts_with(b"GAMECOMMENT");
    let [decoder, comment_decoder] = [false, true].map(|takes_comments| {
        let texts = headers.iter().copied().filter(|header| takes_comments || !is_comment(header));
        TextDecoder::of_texts(texts, settings.charset)
    });
    for header in headers {
        let decoder = if is_comment(header) { &comment_decoder } else { &decoder };
        if let Some((name, value)) = decoder.decode(header).split_once('=') {
            game.tags.push(name, value);
        }
    }
    read_headers(&mut game);
    header::complete_from_tags(&mut game);
    if commentary.first().is_some_and(|(_, line)| line.starts_with(b"\\RS")) {
        // The format of a commentary's diagrams is not published, so they are kept as text.
        let lines = commentary.iter().map(|(_, line)| *line);
        let decoder = TextDecoder::of_texts(lines.clone(), settings.charset);
        let text = Vec::from_iter(lines.map(|line| decoder.decode(line))).join("\n");
        notes::add_as_last_comment(&mut game, &text, settings.keeps_notes);
    }
    Ok(game)
}

fn board_size(header: &[u8]) -> Option<u32> {
    let mut fields = header.strip_prefix(b"GAMEINFOMAIN=")?.split(|&byte| byte == b',');
    fields.find_map(|field| parse_number(field.strip_prefix(b"LINE:")?)).filter(|&size| size > 0)
}

fn read_headers(game: &mut Game) {
    let tag = |name| game.tags.get(name).unwrap_or("");
    let field = |list, name| tag(list).split(',').find_map(|item| item.trim().strip_prefix(name));
    let player = |name, info, id, level| {
        let (name, rank) = header::split_name_and_rank(tag(name));
        let name = header::text(name).or_else(|| header::text(field(info, id)?));
        (name, rank.or_else(|| rank_of_level(field(info, level)?.parse().ok()?)))
    };
    let (black, black_rank) = player("GAMEBLACKNAME", "BUSERINFO", "BID:", "BLV:");
    let (white, white_rank) = player("GAMEWHITENAME", "WUSERINFO", "WID:", "WLV:");
    game.black = black;
    game.white = white;
    game.event =
        header::text(tag("GAMENAME")).or_else(|| header::text(field("GAMEINFOSUB", "GNAME:")?));
    let facts = &mut game.facts;
    facts.ranks = [black_rank, white_rank];
    // Some records have the date and the komi only in `GAMETAG`.
    let in_tag = field("GAMETAG", "C").map(|date_time| date_time.replace(':', "-"));
    let candidates = [field("GAMEINFOSUB", "GDATE:"), Some(tag("GAMEDATE")), in_tag.as_deref()];
    let date_time = candidates.into_iter().flatten().find(|text| header::date(text).is_some());
    let date_time = date_time.unwrap_or_default();
    facts.date = header::date(date_time);
    let parts: Option<Vec<_>> = date_time.split('-').map(|part| part.trim().parse().ok()).collect();
    if let Some(&[_, _, _, hour, minute, second]) = parts.as_deref() {
        facts.time = TimeOfDay::new(hour, minute, second);
    }
    let tenths = field("GAMEINFOMAIN", "GONGJE:").or(game.tags.get("GAMEGONGJE"));
    let tenths = tenths.or(field("GAMETAG", "G"));
    facts.komi =
        tenths.and_then(|tenths| tenths.parse::<i16>().ok()).map(|tenths| f32::from(tenths) / 10.0);
    // Each side has three result codes: a win on points, by resignation and on time.
    facts.winner = match field("GAMEINFOMAIN", "GRLT:").or(field("GAMETAG", "W")) {
        Some("0" | "3" | "7") => Some(Winner::Black),
        Some("1" | "4" | "8") => Some(Winner::White),
        _ => header::go_winner(tag("GAMERESULT")),
    };
}

/// Converts a Tygem level to a rank. Levels count upwards from 0, which is 18 kyu.
fn rank_of_level(level: u32) -> Option<GoRank> {
    match level {
        0..=17 => GoRank::kyu(18 - level),
        18..=26 => GoRank::dan(level - 17),
        _ => GoRank::professional(level - 26),
    }
}
