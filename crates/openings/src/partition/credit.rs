//! Who played the game of a line, and when: what a novelty is listed with.

use moveweave_rules::{Date, GameHeaders, Time};
use serde::{Deserialize, Serialize};

use crate::workers::{Message, WorkerError, append, take};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Credit<'a> {
    /// In a message, `None` stands for that of the credit before.
    pub file: Option<&'a str>,
    pub game_index: u64,
    pub players: [Option<&'a str>; 2],
    /// Year, month and day, with 0 for what is unknown.
    date: [u16; 3],
    seconds: Option<u32>,
}

impl<'a> Credit<'a> {
    pub fn new(
        file: &'a str,
        game_index: u64,
        players: [Option<&'a str>; 2],
        facts: &GameHeaders,
    ) -> Self {
        let parts = |date: Date| {
            [date.year(), date.month().unwrap_or(0).into(), date.day().unwrap_or(0).into()]
        };
        let date = facts.date.map_or([0; 3], parts);
        Self { file: Some(file), game_index, players, date, seconds: facts.time.map(Time::seconds) }
    }

    /// Each of a message, with its file.
    pub fn all(mut message: &'a [u8]) -> impl Iterator<Item = Result<Self, WorkerError>> {
        let mut file = None;
        std::iter::from_fn(move || {
            let credit = (!message.is_empty()).then(|| take::<Self>(&mut message))?;
            Some(credit.map(|credit| {
                file = credit.file.or(file);
                Self { file, ..credit }
            }))
        })
    }

    pub fn date(&self) -> Option<Date> {
        let [year, month, day] = self.date.map(u32::from);
        Date::new(year, month, day)
    }

    pub fn time(&self) -> Option<Time> {
        self.seconds.and_then(|seconds| Time::new(seconds / 3600, seconds / 60 % 60, seconds % 60))
    }
}

/// A message of credits in the making.
#[derive(Default)]
pub struct Credits {
    message: Message,
    last_file: Option<String>,
}

impl Credits {
    pub fn add(&mut self, credit: Credit<'_>) {
        let is_new_file = self.last_file.as_deref() != credit.file;
        if is_new_file {
            self.last_file = credit.file.map(String::from);
        }
        let credit = Credit { file: credit.file.filter(|_| is_new_file), ..credit };
        self.message = append(&credit, std::mem::take(&mut self.message));
    }

    pub fn append(&mut self, later: &Self) {
        self.message.extend_from_slice(&later.message);
        self.last_file = None;
    }

    pub fn into_message(self) -> Message {
        self.message
    }
}
