//! The part of selection that needs no other game, and so runs on any thread.

use std::path::PathBuf;
use std::sync::Arc;

use moveweave_rules::{Game, StreamedGame};

use super::repeats::RepeatKey;
use crate::formats::table::arrow;
use crate::formats::{Origin, Settings, line_break};
use crate::limits::MAX_GAME_BYTES;
use crate::sources::Piece;
use crate::{Condition, Damage, Record, Refusal, Sieve, SkipReason, Tally};

/// One thing found in the input.
#[expect(clippy::large_enum_variant, reason = "nearly every finding is a game")]
pub enum Finding {
    Input(PathBuf),
    File(Arc<str>),
    /// `is_numbered` says that the record has its `game_index` already, from a corpus or a table.
    Match {
        record: Record,
        is_numbered: bool,
        key: RepeatKey,
    },
    /// A valid game that fails a condition.
    Mismatch {
        moves: usize,
        doubt: Option<String>,
    },
    /// `line` counts from the last `Lines`.
    Refused {
        refusal: Refusal,
        line: u64,
    },
    Lines(u64),
    OtherFile(String),
    Damage(Damage),
    EarlierReading(Arc<Tally>),
}

pub fn examine(
    piece: Piece,
    conditions: &[Condition],
    keeps_tags: bool,
    findings: &mut Vec<Finding>,
) {
    let mut sieve = Sieve::new(conditions);
    let mut judge = |file: &Arc<str>, origin: Option<Origin>, game: Game| {
        let is_numbered = origin.is_some();
        let Origin { file, game_index } =
            origin.unwrap_or_else(|| Origin { file: file.clone(), game_index: 0 });
        let view = StreamedGame { file: &file, game: &game };
        if !sieve.keeps(&view) {
            return Finding::Mismatch { moves: game.moves.len(), doubt: game.doubt };
        }
        let key = RepeatKey::of(&view);
        Finding::Match { record: Record { file, game_index, game }, is_numbered, key }
    };
    let judge_numbered = |Record { file, game_index, game }| {
        judge(&file, Some(Origin { file: file.clone(), game_index }), game)
    };
    match piece {
        Piece::Input(path) => findings.push(Finding::Input(path)),
        Piece::File(name) => findings.push(Finding::File(name)),
        Piece::OtherFile(name) => findings.push(Finding::OtherFile(name)),
        Piece::Damage(damage) => findings.push(Finding::Damage(damage)),
        Piece::EarlierReading(tally) => findings.push(Finding::EarlierReading(tally)),
        Piece::Shelved { shelf, rows } => {
            let records = rows.into_iter().map(|row| Record::of_shelved(shelf.game(row)));
            findings.extend(records.map(judge_numbered));
        }
        Piece::Rows(group) => match group.read() {
            Ok(records) => findings.extend(records.into_iter().map(judge_numbered)),
            Err(damage) => findings.push(Finding::Damage(damage)),
        },
        Piece::Table { file, rows } => {
            arrow::read(&rows, Settings { keeps_tags, charset: None }, &mut |parsed, origin| {
                findings.push(match parsed {
                    Ok(game) => judge(&file, origin, game),
                    Err(refusal) => Finding::Refused { line: refusal.offset as u64, refusal },
                });
            });
            findings.push(Finding::Lines(rows.num_rows() as u64));
        }
        Piece::Lines(lines) => findings.push(Finding::Lines(lines)),
        Piece::TooLarge { lines } => {
            let refusal = Refusal::new(
                SkipReason::TooLarge,
                0,
                format!("more than {} MiB of text", MAX_GAME_BYTES >> 20),
            );
            findings.extend([Finding::Refused { refusal, line: 0 }, Finding::Lines(lines)]);
        }
        Piece::Text { file, format, charset, text, is_cut_off } => {
            let (line_break, mut counted_to, mut line) = (line_break(&text), 0, 0);
            let mut line_at = |offset: usize| {
                let offset = offset.clamp(counted_to, text.len());
                line += memchr::memchr_iter(line_break, &text[counted_to..offset]).count() as u64;
                counted_to = offset;
                line
            };
            format.read(
                &text,
                is_cut_off,
                Settings { keeps_tags, charset },
                &mut |parsed, origin| {
                    findings.push(match parsed {
                        Ok(game) => judge(&file, origin, game),
                        Err(refusal) => Finding::Refused { line: line_at(refusal.offset), refusal },
                    });
                },
            );
            findings.push(Finding::Lines(line_at(text.len())));
        }
    }
}
