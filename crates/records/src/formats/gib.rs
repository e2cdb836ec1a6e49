//! Tygem's GIB: `\[NAME=value\]` headers, then a line a move.

use moveweave_rules::go::ThirdStone;
use moveweave_rules::{Color, Game, Time, Winner};

use super::go_record::{GoRecord, RecordedMove};
use super::{Parsed, number, records_opening_with};
use crate::charset::Charset;
use crate::limits::MAX_TAGS;
use crate::skip::quoted;
use crate::{Refusal, header};

pub fn starts_file(text: &[u8], is_first_line: bool) -> bool {
    text.starts_with(b"\\[GAME") || is_first_line && text.starts_with(b"\\HS")
}

pub fn parse(text: &[u8]) -> Vec<Parsed> {
    records_opening_with(text, b"\\HS").iter().map(|lines| parse_record(lines)).collect()
}

fn parse_record(lines: &[(usize, &[u8])]) -> Parsed {
    let mut record = GoRecord::new(lines[0].0, ThirdStone::TopLeft);
    let mut headers = Vec::new();
    let mut is_whole = false;
    for &(offset, line) in lines {
        if let Some(header) = line.strip_prefix(b"\\[") {
            headers.push(header.strip_suffix(b"\\]").unwrap_or(header));
            continue;
        }
        let bad_line = || Refusal::malformed(offset, format!("{} cannot be read", quoted(line)));
        let words: Vec<_> =
            line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).take(7).collect();
        match words[..] {
            [b"INI", _, _, handicap, ..] => {
                record.declared_handicap = number(handicap).ok_or_else(bad_line)?
            }
            [b"STO", _, _, color @ (b"1" | b"2"), x, y, ..] => {
                let color = if color == b"1" { Color::Black } else { Color::White };
                let point = Some(number(x).zip(number(y)).ok_or_else(bad_line)?);
                record.moves.push(RecordedMove { color, point, offset });
            }
            [b"STO", ..] => return Err(bad_line().after(record.moves.len())),
            [b"SKI", ..] => {
                let first = if record.declared_handicap >= 2 { Color::White } else { Color::Black };
                let color = record.moves.last().map_or(first, |last| !last.color);
                record.moves.push(RecordedMove { color, point: None, offset });
            }
            [b"\\GE", ..] => is_whole = true,
            _ => {}
        }
    }
    if !is_whole {
        return Err(Refusal::cut_off(lines[lines.len() - 1].0));
    }
    if headers.len() > MAX_TAGS {
        return Err(Refusal::too_many(record.offset, MAX_TAGS, "headers"));
    }
    let mut game = record.check()?;
    let charset = Charset::detect(None, headers.iter().copied());
    for header in headers {
        if let Some((name, value)) = charset.decode(header).split_once('=') {
            game.tags.push(name, value);
        }
    }
    read_headers(&mut game);
    Ok(game)
}

fn read_headers(game: &mut Game) {
    let tag = |name| game.tags.get(name).unwrap_or("");
    let field = |list, name| tag(list).split(',').find_map(|item| item.trim().strip_prefix(name));
    let players =
        ["GAMEBLACKNAME", "GAMEWHITENAME"].map(|name| header::split_name_and_rank(tag(name)));
    [game.black, game.white] = players.map(|(name, _)| header::text(name));
    game.event = header::text(tag("GAMENAME"));
    let facts = &mut game.facts;
    facts.ranks = players.map(|(_, rank)| rank);
    let moment = field("GAMEINFOSUB", "GDATE:").unwrap_or(tag("GAMEDATE"));
    facts.date = header::date(moment).or(header::date(tag("GAMEDATE")));
    if let Some(&[_, _, _, hour, minute, second]) = moment
        .split('-')
        .map(|part| part.trim().parse().ok())
        .collect::<Option<Vec<_>>>()
        .as_deref()
    {
        facts.time = Time::new(hour, minute, second);
    }
    let tenths = field("GAMEINFOMAIN", "GONGJE:").or(game.tags.get("GAMEGONGJE"));
    facts.komi =
        tenths.and_then(|tenths| tenths.parse::<i16>().ok()).map(|tenths| f32::from(tenths) / 10.0);
    // The codes are for a win on points, by resignation and on time.
    facts.winner = match field("GAMEINFOMAIN", "GRLT:").or(field("GAMETAG", "W")) {
        Some("0" | "3" | "7") => Some(Winner::Black),
        Some("1" | "4" | "8") => Some(Winner::White),
        _ => header::go_winner(tag("GAMERESULT")),
    };
}
