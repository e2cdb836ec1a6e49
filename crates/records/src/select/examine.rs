//! The part of selection that needs no other game, and so runs on any thread.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use arrow_array::RecordBatch;
use moveweave_rules::names::{RollCall, SoughtPlayer};
use moveweave_rules::{Game, StreamedGame};
use serde_json::Value;

use super::repeats::RepeatKey;
use crate::corpus::RowGroup;
use crate::formats::table::arrow;
use crate::formats::{Origin, Settings, line_break};
use crate::limits::MAX_GAME_BYTES;
use crate::sources::Piece;
use crate::{
    Charset, Condition, Damage, Fields, Format, GameText, Notation, Reader, Record, Refusal, Sieve,
    SkipReason, Tally,
};

/// Of a job of text. Findings are large, and growing their list would copy them.
const USUAL_FINDINGS: usize = 512;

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
        text: Option<Box<GameText>>,
    },
    /// A valid game that fails a condition.
    Mismatch {
        moves: usize,
        doubt: Option<String>,
        origin: Option<Origin>,
    },
    /// Valid games that all fail a condition, and whose moves were not read.
    Mismatches {
        games: u64,
        moves: u64,
    },
    /// Some bytes of the record that is refused next.
    RefusedText(Notation, Vec<u8>),
    /// What stands between the records of a PGN or SGF file.
    LooseText(Vec<u8>),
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

/// What is wanted of a record.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    Game(Fields),
    Text,
}

/// What all threads share.
pub struct Examiner<'a> {
    reader: &'a Reader,
    fields: Fields,
    /// The conditions that need no moves.
    on_headers: Vec<Condition>,
    keeps_text: bool,
    roll_call: Mutex<RollCall>,
    is_roll_call_over: AtomicBool,
}

impl<'a> Examiner<'a> {
    pub fn new(reader: &'a Reader, wanted: Wanted) -> Self {
        let conditions = &reader.conditions;
        let named = conditions.iter().flat_map(Condition::players);
        let roll_call = RollCall::new(named.chain(reader.sought_player.as_deref()));
        let fields = if let Wanted::Game(fields) = wanted { fields } else { Fields::ALL };
        Self {
            reader,
            fields: fields | Fields::PLAY | fields_of(conditions),
            on_headers: conditions.iter().filter(|each| !each.fields().moves).cloned().collect(),
            keeps_text: wanted == Wanted::Text,
            is_roll_call_over: roll_call.is_over().into(),
            roll_call: roll_call.into(),
        }
    }

    pub fn examine(&self, job: Vec<Piece>) -> Vec<Finding> {
        let sieve = Sieve::new(&self.reader.conditions);
        let mut examination =
            Examination { examiner: self, sieve, findings: Vec::with_capacity(USUAL_FINDINGS) };
        job.into_iter().for_each(|piece| examination.piece(piece));
        examination.findings
    }

    pub fn sought_players(self) -> Vec<SoughtPlayer> {
        self.roll_call.into_inner().unwrap_or_else(PoisonError::into_inner).finish()
    }

    /// Whether the headers of a row group show that none of its games is of any use.
    fn rules_out(&self, group: &RowGroup) -> bool {
        let needs_every_game = self.keeps_text || !self.is_roll_call_over.load(Ordering::Relaxed);
        if needs_every_game || self.on_headers.is_empty() {
            return false;
        }
        let mut sieve = Sieve::new(&self.on_headers);
        let has_match = group.any(fields_of(&self.on_headers), &mut |mut record| {
            self.apply_aliases(&mut record.game);
            sieve.keeps(&StreamedGame { file: &record.file, game: &record.game })
        });
        has_match.is_ok_and(|has_match| !has_match)
    }

    fn apply_aliases(&self, game: &mut Game) {
        if let Some(aliases) = &self.reader.aliases {
            aliases.apply(game);
        }
    }

    fn call_roll(&self, game: &Game) {
        if !self.is_roll_call_over.load(Ordering::Relaxed) {
            let mut roll_call = self.roll_call.lock().unwrap_or_else(PoisonError::into_inner);
            roll_call.hear(game.players());
            self.is_roll_call_over.store(roll_call.is_over(), Ordering::Relaxed);
        }
    }
}

fn fields_of(conditions: &[Condition]) -> Fields {
    conditions.iter().fold(Fields::default(), |all, condition| all | condition.fields())
}

/// One thread's work on one job.
struct Examination<'a> {
    examiner: &'a Examiner<'a>,
    sieve: Sieve<'a>,
    findings: Vec<Finding>,
}

impl Examination<'_> {
    fn piece(&mut self, piece: Piece) {
        match piece {
            Piece::Input(path) => self.findings.push(Finding::Input(path)),
            Piece::File(name) => self.findings.push(Finding::File(name)),
            Piece::OtherFile(name) => self.findings.push(Finding::OtherFile(name)),
            Piece::Damage(damage) => self.findings.push(Finding::Damage(damage)),
            Piece::EarlierReading(tally) => self.findings.push(Finding::EarlierReading(tally)),
            Piece::Lines(lines) => self.findings.push(Finding::Lines(lines)),
            Piece::Shelved { shelf, rows } => {
                rows.into_iter().for_each(|row| self.numbered(Record::of_shelved(shelf.game(row))));
            }
            Piece::Rows(group) => self.row_group(&group),
            Piece::Table { file, rows } => self.table(&file, &rows),
            Piece::Excess(notation, text) => self.refused_text(notation, || text),
            Piece::TooLarge { lines } => {
                let detail = format!("more than {} MiB of text", MAX_GAME_BYTES >> 20);
                let refusal = Refusal::new(SkipReason::TooLarge, 0, detail);
                self.findings
                    .extend([Finding::Refused { refusal, line: 0 }, Finding::Lines(lines)]);
            }
            Piece::Text { file, format, charset, text, is_cut_off } => {
                self.text(&file, &format, charset, &text, is_cut_off);
            }
        }
    }

    fn row_group(&mut self, group: &RowGroup) {
        if let Some(moves) = group.moves().filter(|_| self.examiner.rules_out(group)) {
            return self.findings.push(Finding::Mismatches { games: group.games(), moves });
        }
        self.findings.reserve(group.games().min(1 << 16) as usize);
        if let Err(damage) = group.read(self.examiner.fields, &mut |record| self.numbered(record)) {
            self.findings.push(Finding::Damage(damage));
        }
    }

    fn numbered(&mut self, Record { file, game_index, game }: Record) {
        let origin = Origin { file: file.clone(), game_index };
        self.game(&file, Some(origin), game, GameText::exported);
    }

    fn table(&mut self, file: &Arc<str>, rows: &RecordBatch) {
        let settings = Settings { keeps_tags: self.examiner.fields.tags, charset: None };
        arrow::read(rows, settings, &mut |parsed, origin| match parsed {
            Ok(game) => self.game(file, origin, game, GameText::exported),
            Err(refusal) => {
                let row = refusal.offset;
                let json = || Value::Object(arrow::object(rows, row)).to_string().into_bytes();
                self.refused_text(Notation::Other, json);
                self.findings.push(Finding::Refused { refusal, line: row as u64 });
            }
        });
        self.findings.push(Finding::Lines(rows.num_rows() as u64));
    }

    fn text(
        &mut self,
        file: &Arc<str>,
        format: &Format,
        charset: Option<Charset>,
        text: &[u8],
        is_cut_off: bool,
    ) {
        let line_break = line_break(text);
        let mut counted_to = 0;
        let mut line = 0;
        let mut line_at = |offset: usize| {
            let offset = offset.clamp(counted_to, text.len());
            line += memchr::memchr_iter(line_break, &text[counted_to..offset]).count() as u64;
            counted_to = offset;
            line
        };

        let settings = Settings { keeps_tags: self.examiner.fields.tags, charset };
        let keeps_text = self.examiner.keeps_text;
        let has_gaps = keeps_text && Notation::of_format(format) != Notation::Other;
        let mut end_of_last = 0;
        format.read(text, is_cut_off, settings, &mut |parsed, place| {
            let span = if keeps_text { place.whole_span(text) } else { place.span };
            if has_gaps {
                self.loose_text(text.get(end_of_last..span.start).unwrap_or_default());
                end_of_last = span.end;
            }
            match parsed {
                Ok(game) => self.game(file, place.origin, game, |game| {
                    GameText::of_record(&text[span], place.notation, game, settings)
                }),
                Err(refusal) => {
                    self.refused_text(place.notation, || text[span].to_vec());
                    self.findings.push(Finding::Refused { line: line_at(refusal.offset), refusal });
                }
            }
        });
        if has_gaps {
            self.loose_text(&text[end_of_last..]);
        }
        self.findings.push(Finding::Lines(line_at(text.len())));
    }

    fn game(
        &mut self,
        file: &Arc<str>,
        origin: Option<Origin>,
        mut game: Game,
        text_of: impl FnOnce(&Game) -> GameText,
    ) {
        self.examiner.apply_aliases(&mut game);
        self.examiner.call_roll(&game);

        let file = origin.as_ref().map_or(file, |origin| &origin.file);
        let view = StreamedGame { file, game: &game };
        if !self.sieve.keeps(&view) {
            let moves = game.moves.len();
            return self.findings.push(Finding::Mismatch { moves, doubt: game.doubt, origin });
        }

        let game_index = origin.as_ref().map_or(0, |origin| origin.game_index);
        self.findings.push(Finding::Match {
            is_numbered: origin.is_some(),
            key: RepeatKey::of(&view),
            text: self.examiner.keeps_text.then(|| text_of(&game).into()),
            record: Record { file: file.clone(), game_index, game },
        });
    }

    fn loose_text(&mut self, gap: &[u8]) {
        let is_writing = |c: char| c.is_alphanumeric() || c == char::REPLACEMENT_CHARACTER;
        if String::from_utf8_lossy(gap).contains(is_writing) {
            self.findings.push(Finding::LooseText(gap.trim_ascii().to_vec()));
        }
    }

    fn refused_text(&mut self, notation: Notation, text: impl FnOnce() -> Vec<u8>) {
        if self.examiner.keeps_text {
            self.findings.push(Finding::RefusedText(notation, text()));
        }
    }
}
