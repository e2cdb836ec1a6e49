//! The part of selection that needs no other game, and so runs on any thread.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use arrow_array::RecordBatch;
use moveweave_formats::corpus::RowGroup;
use moveweave_formats::limits::MAX_GAME_BYTES;
use moveweave_formats::parse::table::arrow;
use moveweave_formats::parse::{Format, GameOrigin, GameText, Notation, ParseSettings, line_break};
use moveweave_formats::sources::InputChunk;
use moveweave_formats::{FileDamage, NeededFields, ParseFailure, Record, SkipReason};
use moveweave_rules::Game;
use moveweave_rules::names::Aliases;
use serde_json::Value;

use crate::condition::{Condition, ConditionFilter};
use crate::copies::{Signature, Signer};
use crate::read::in_order::lock;
use crate::read::spool::Encoder;
use crate::remarks::Observer;
use crate::tally::joined_opponents;
use crate::{ConditionRemarks, CopySearch, Reader, game_digest};

/// A job of text has fewer games than this.
const USUAL_GAMES: usize = 512;
const USUAL_SPOOLED_BYTES: usize = 320;

/// One thing found in the input.
pub enum Finding {
    Input(PathBuf),
    File(Arc<str>),
    Match(Match),
    /// The next game has these two names, which aliases make one.
    JoinedOpponents([String; 2]),
    /// A valid game that fails a condition.
    Mismatch {
        moves: usize,
        doubt: Option<String>,
        origin: Option<GameOrigin>,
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
        refusal: ParseFailure,
        line: u64,
    },
    Lines(u64),
    OtherFile(String),
    Damage(FileDamage),
}

/// A valid game that meets the conditions.
pub struct Match {
    /// Whether the record has its `game_index` already, from a corpus or a table.
    pub is_numbered: bool,
    pub moves: usize,
    pub doubt: Option<String>,
    pub digest: u64,
    pub signature: Option<Signature>,
    /// Where the record starts among the job's spooled bytes, if it is there.
    pub spooled_at: Option<usize>,
    pub text: Option<Box<GameText>>,
}

/// All that one job held.
pub struct Examined {
    pub findings: Vec<Finding>,
    /// The record of each match, unless games are held back in the spool.
    pub records: Vec<Record>,
    pub spooled: Vec<u8>,
}

/// What is wanted of a record.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    Game(NeededFields),
    Text,
}

/// What all threads share.
pub struct Examiner<'a> {
    reader: &'a Reader,
    fields: NeededFields,
    spooled_fields: NeededFields,
    /// The conditions that need no moves.
    on_headers: Vec<Condition>,
    keeps_text: bool,
    /// The names of the players that the user asked for.
    players: Vec<&'a str>,
    observer: Mutex<Observer<'a>>,
    no_aliases: Aliases,
}

impl<'a> Examiner<'a> {
    pub fn new(reader: &'a Reader, wanted: Wanted) -> Self {
        let conditions = &reader.conditions;
        let named = conditions.iter().flat_map(Condition::players);
        let players: Vec<_> = named.chain(reader.sought_player.as_deref()).collect();
        let fields = if let Wanted::Game(fields) = wanted { fields } else { NeededFields::ALL };
        Self {
            reader,
            fields: fields | NeededFields::PLAY | fields_of(conditions),
            spooled_fields: if reader.holds_games_back() { fields } else { NeededFields::PLAY },
            on_headers: conditions.iter().filter(|each| !each.needs_moves()).cloned().collect(),
            keeps_text: wanted == Wanted::Text,
            observer: Observer::new(conditions, !players.is_empty()).into(),
            players,
            no_aliases: Aliases::default(),
        }
    }

    pub fn examine(&self, job: Vec<InputChunk>) -> Examined {
        let mut examination = Examination {
            examiner: self,
            filter: ConditionFilter::new(&self.reader.conditions),
            observer: self.new_observer(),
            signer: Signer::default(),
            encoder: Encoder::default(),
            findings: Vec::new(),
            records: Vec::new(),
        };
        examination.reserve(USUAL_GAMES);
        job.into_iter().for_each(|piece| examination.piece(piece));
        lock(&self.observer).merge(examination.observer);
        let Examination { findings, records, encoder, .. } = examination;
        Examined { findings, records, spooled: encoder.bytes }
    }

    pub fn remarks(self) -> ConditionRemarks {
        self.observer.into_inner().unwrap_or_else(PoisonError::into_inner).finish(&self.players)
    }

    fn new_observer(&self) -> Observer<'a> {
        Observer::new(&self.reader.conditions, !self.players.is_empty())
    }

    /// Returns whether the headers of a row group show that none of its games is of any use.
    fn rules_out(&self, group: &RowGroup) -> bool {
        if self.keeps_text || self.on_headers.is_empty() {
            return false;
        }
        let names = NeededFields { players: !self.players.is_empty(), ..NeededFields::default() };
        let mut filter = ConditionFilter::new(&self.on_headers);
        let mut observer = self.new_observer();
        let has_match = group.any(fields_of(&self.on_headers) | names, &mut |mut record| {
            self.apply_aliases(&mut record.game);
            observer.see(&record);
            filter.matches(&record)
        });
        let is_useless = has_match.is_ok_and(|has_match| !has_match);
        if is_useless {
            lock(&self.observer).merge(observer);
        }
        is_useless
    }

    #[inline]
    fn apply_aliases(&self, game: &mut Game) {
        self.reader.aliases.as_deref().unwrap_or(&self.no_aliases).apply(game);
    }
}

fn fields_of(conditions: &[Condition]) -> NeededFields {
    conditions.iter().fold(NeededFields::default(), |all, condition| all | condition.fields())
}

/// One thread's work on one job.
struct Examination<'e, 'a> {
    examiner: &'e Examiner<'a>,
    filter: ConditionFilter<'a>,
    observer: Observer<'a>,
    signer: Signer,
    encoder: Encoder,
    records: Vec<Record>,
    findings: Vec<Finding>,
}

impl Examination<'_, '_> {
    fn piece(&mut self, piece: InputChunk) {
        match piece {
            InputChunk::Input(path) => self.findings.push(Finding::Input(path)),
            InputChunk::File(name) => self.findings.push(Finding::File(name)),
            InputChunk::OtherFile(name) => self.findings.push(Finding::OtherFile(name)),
            InputChunk::Damage(damage) => self.findings.push(Finding::Damage(damage)),
            InputChunk::Lines(lines) => self.findings.push(Finding::Lines(lines)),
            InputChunk::Rows(group) => self.row_group(&group),
            InputChunk::Table { file, rows, date_orders } => {
                self.table(&file, &rows, ParseSettings { date_orders, ..self.settings() });
            }
            InputChunk::Excess(notation, text) => self.refused_text(notation, || text),
            InputChunk::TooLarge { lines } => {
                let detail = format!("more than {} MiB of text", MAX_GAME_BYTES >> 20);
                let refusal = ParseFailure::new(SkipReason::TooLarge, 0, detail);
                self.findings
                    .extend([Finding::Refused { refusal, line: 0 }, Finding::Lines(lines)]);
            }
            InputChunk::Text { file, format, charset, text, is_cut_off, date_orders } => {
                let settings = ParseSettings { charset, date_orders, ..self.settings() };
                self.text(&file, &format, settings, &text, is_cut_off);
            }
        }
    }

    /// Growing these lists would copy them.
    fn reserve(&mut self, games: usize) {
        self.findings.reserve(games);
        self.encoder.bytes.reserve(games * USUAL_SPOOLED_BYTES);
        if !self.examiner.reader.holds_games_back() {
            self.records.reserve(games);
        }
    }

    fn settings(&self) -> ParseSettings {
        ParseSettings { keeps_tags: self.examiner.fields.tags, ..ParseSettings::default() }
    }

    fn row_group(&mut self, group: &RowGroup) {
        if let Some(moves) = group.moves().filter(|_| self.examiner.rules_out(group)) {
            return self.findings.push(Finding::Mismatches { games: group.games(), moves });
        }
        self.reserve(group.games().min(1 << 16) as usize);
        if let Err(damage) = group.read(self.examiner.fields, &mut |record| self.numbered(record)) {
            self.findings.push(Finding::Damage(damage));
        }
    }

    fn numbered(&mut self, Record { file, game_index, game }: Record) {
        let origin = GameOrigin { file: file.clone(), game_index };
        self.game(&file, Some(origin), game, GameText::exported);
    }

    fn table(&mut self, file: &Arc<str>, rows: &RecordBatch, settings: ParseSettings) {
        arrow::read(rows, &self.examiner.reader.column_names(), settings, &mut |parsed, origin| {
            match parsed {
                Ok(game) => self.game(file, origin, game, GameText::exported),
                Err(refusal) => {
                    let row = refusal.offset;
                    let json = || Value::Object(arrow::object(rows, row)).to_string().into_bytes();
                    self.refused_text(Notation::Other, json);
                    self.findings.push(Finding::Refused { refusal, line: row as u64 });
                }
            }
        });
        self.findings.push(Finding::Lines(rows.num_rows() as u64));
    }

    fn text(
        &mut self,
        file: &Arc<str>,
        format: &Format,
        settings: ParseSettings,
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

        let names = self.examiner.reader.column_names();
        let keeps_text = self.examiner.keeps_text;
        let has_gaps = keeps_text && Notation::of_format(format) != Notation::Other;
        let mut end_of_last = 0;
        format.read(text, is_cut_off, settings, &names, &mut |parsed, place| {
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
        origin: Option<GameOrigin>,
        mut game: Game,
        text_of: impl FnOnce(&Game) -> GameText,
    ) {
        self.examiner.apply_aliases(&mut game);
        self.findings.extend(joined_opponents(&game).map(Finding::JoinedOpponents));

        let file = origin.as_ref().map_or(file, |origin| &origin.file).clone();
        let game_index = origin.as_ref().map_or(0, |origin| origin.game_index);
        let mut record = Record { file, game_index, game };
        let (moves, doubt) = (record.game.moves.len(), record.game.doubt.take());
        self.observer.see(&record);
        if !self.filter.matches(&record) {
            return self.findings.push(Finding::Mismatch { moves, doubt, origin });
        }

        let reader = self.examiner.reader;
        let needs_signature = matches!(reader.copies, CopySearch::Own | CopySearch::InShards(_));
        let signature = if needs_signature { self.signer.sign(&record) } else { None };
        let digest = if self.examiner.fields.digest { game_digest(&record) } else { 0 };
        let text = self.examiner.keeps_text.then(|| text_of(&record.game).into());

        let is_held_back = reader.holds_games_back();
        let spooled_at = (is_held_back || signature.is_some()).then(|| {
            let start = self.encoder.bytes.len();
            self.encoder.push(&record, self.examiner.spooled_fields);
            start
        });
        if !is_held_back {
            self.records.push(record);
        }
        self.findings.push(Finding::Match(Match {
            is_numbered: origin.is_some(),
            moves,
            doubt,
            digest,
            signature,
            spooled_at,
            text,
        }));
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
