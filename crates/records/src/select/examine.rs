//! The part of selection that needs no other game, and so runs on any thread.

use std::path::PathBuf;
use std::sync::Arc;

use moveweave_rules::Game;

use super::repeats::RepeatKey;
use crate::formats::line_break;
use crate::limits::MAX_GAME_BYTES;
use crate::sources::Piece;
use crate::{Condition, Damage, Record, Refusal, SkipReason};

/// One thing found in the input.
#[expect(clippy::large_enum_variant, reason = "nearly every finding is a game")]
pub enum Finding {
    Input(PathBuf),
    File(Arc<str>),
    /// `is_numbered` says that the record has its `game_index` already, from a corpus.
    Match {
        record: Record,
        is_numbered: bool,
        key: RepeatKey,
    },
    /// A valid game that fails a condition.
    Mismatch {
        moves: usize,
    },
    /// `line` counts from the last `Lines`.
    Refused {
        refusal: Refusal,
        line: u64,
    },
    Lines(u64),
    OtherFile(String),
    Damage(Damage),
}

pub fn examine(
    piece: Piece,
    conditions: &[Condition],
    keeps_tags: bool,
    findings: &mut Vec<Finding>,
) {
    let judge = |file: &Arc<str>, game_index: Option<u64>, game: Game| {
        if !conditions.iter().all(|condition| condition.holds(file, &game)) {
            return Finding::Mismatch { moves: game.moves.len() };
        }
        let key = RepeatKey::of(&game);
        let record = Record { file: file.clone(), game_index: game_index.unwrap_or(0), game };
        Finding::Match { record, is_numbered: game_index.is_some(), key }
    };
    match piece {
        Piece::Input(path) => findings.push(Finding::Input(path)),
        Piece::File(name) => findings.push(Finding::File(name)),
        Piece::OtherFile(name) => findings.push(Finding::OtherFile(name)),
        Piece::Damage(damage) => findings.push(Finding::Damage(damage)),
        Piece::Games { file, games } => {
            findings.extend(games.into_iter().map(|game| judge(&file, None, game)))
        }
        Piece::Rows(group) => match group.read() {
            Ok(records) => findings.extend(
                records
                    .into_iter()
                    .map(|record| judge(&record.file, Some(record.game_index), record.game)),
            ),
            Err(damage) => findings.push(Finding::Damage(damage)),
        },
        Piece::TooLarge { lines } => {
            let refusal = Refusal::new(
                SkipReason::TooLarge,
                0,
                format!("more than {} MiB of text", MAX_GAME_BYTES >> 20),
            );
            findings.extend([Finding::Refused { refusal, line: 0 }, Finding::Lines(lines)]);
        }
        Piece::Text { file, format, text, is_cut_off } => {
            let (line_break, mut counted_to, mut line) = (line_break(&text), 0, 0);
            let mut line_at = |offset: usize| {
                let offset = offset.clamp(counted_to, text.len());
                line += memchr::memchr_iter(line_break, &text[counted_to..offset]).count() as u64;
                counted_to = offset;
                line
            };
            findings.extend(format.parse_keeping(&text, is_cut_off, keeps_tags).into_iter().map(
                |parsed| match parsed {
                    Ok(game) => judge(&file, None, game),
                    Err(refusal) => Finding::Refused { line: line_at(refusal.offset), refusal },
                },
            ));
            findings.push(Finding::Lines(line_at(text.len())));
        }
    }
}
