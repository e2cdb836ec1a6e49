//! Encodes the file, players and date of each line's game, with which its novelty is listed.

use moveweave_rules::{Date, GameHeaders, TimeOfDay};
use serde::{Deserialize, Serialize};

use crate::message::{WorkerError, WorkerMessage, append, take};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct GameCitation<'a> {
    /// The game's file. In an encoded message, `None` repeats the file of the previous game.
    pub file: Option<&'a str>,
    pub game_index: u64,
    pub players: [Option<&'a str>; 2],
    /// The year, month and day, with 0 for an unknown part.
    date: [u16; 3],
    seconds: Option<u32>,
}

impl<'a> GameCitation<'a> {
    pub fn new(
        file: &'a str,
        game_index: u64,
        players: [Option<&'a str>; 2],
        headers: &GameHeaders,
    ) -> Self {
        let parts = |date: Date| {
            [date.year(), date.month().unwrap_or(0).into(), date.day().unwrap_or(0).into()]
        };
        let date = headers.date.map_or([0; 3], parts);
        let seconds = headers.time.map(TimeOfDay::seconds);
        Self { file: Some(file), game_index, players, date, seconds }
    }

    /// Decodes all citations of a message, and fills in their files.
    pub fn all(mut message: &'a [u8]) -> impl Iterator<Item = Result<Self, WorkerError>> {
        let mut file = None;
        std::iter::from_fn(move || {
            let citation = (!message.is_empty()).then(|| take::<Self>(&mut message))?;
            Some(citation.map(|citation| {
                file = citation.file.or(file);
                Self { file, ..citation }
            }))
        })
    }

    pub fn date(&self) -> Option<Date> {
        let [year, month, day] = self.date.map(u32::from);
        Date::new(year, month, day)
    }

    pub fn time(&self) -> Option<TimeOfDay> {
        let seconds = self.seconds?;
        TimeOfDay::new(seconds / 3600, seconds / 60 % 60, seconds % 60)
    }
}

/// An encoder that appends citations to a message, and omits repeated file names.
#[derive(Default)]
pub struct GameCitationEncoder {
    pub message: WorkerMessage,
    last_file: Option<String>,
}

impl GameCitationEncoder {
    pub fn add(&mut self, citation: GameCitation<'_>) {
        let is_new_file = self.last_file.as_deref() != citation.file;
        if is_new_file {
            self.last_file = citation.file.map(String::from);
        }
        let file = citation.file.filter(|_| is_new_file);
        self.message =
            append(&GameCitation { file, ..citation }, std::mem::take(&mut self.message));
    }

    pub fn append(&mut self, later: &Self) {
        self.message.extend_from_slice(&later.message);
        self.last_file = None;
    }
}
