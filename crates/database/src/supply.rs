//! Games that stream by from files, or lie in memory: one way to ask either.

use std::io;
use std::sync::Arc;

use moveweave_progress::Progress;
use moveweave_records::corpus::Importer;
use moveweave_records::{Choice, Fields, ReadError, Reader, Record, Tally};
use moveweave_rules::{KeepTags, Overview, OverviewCounter};

use crate::{Chosen, Selection};

/// Both give the same games and the same account of them.
pub enum Supply {
    Stream(Reader),
    Stored { selection: Arc<Selection>, choice: Choice, progress: Progress },
}

impl Supply {
    /// Keeps the games in memory. Stored games have their tags anyway.
    pub fn for_analysis(&self, keep_tags: KeepTags) -> Result<Arc<Chosen>, ReadError> {
        match self {
            Self::Stream(reader) => Chosen::read(reader, keep_tags).map(Arc::new),
            Self::Stored { selection, choice, .. } => Ok(selection.for_analysis(*choice)),
        }
    }

    /// Gives the games to `receive` in input order.
    pub fn for_each(
        &self,
        mut receive: impl FnMut(&Record) -> io::Result<()> + Send,
    ) -> Result<Tally, ReadError> {
        match self {
            Self::Stream(reader) => reader.for_each(Fields::ALL, &mut receive),
            Self::Stored { selection, choice, progress } => {
                let (games, tally) = selection.list(*choice);
                for game in games {
                    progress.check()?;
                    receive(&Record::of_shelved(game)).map_err(ReadError::Output)?;
                }
                Ok(tally)
            }
        }
    }

    pub fn import(&self, importer: &mut Importer) -> Result<Tally, ReadError> {
        importer.add(|mut relay| match self {
            Self::Stream(reader) => reader.relay(Fields::ALL, relay),
            Self::Stored { .. } => self.for_each(|record| relay.pass(vec![record.clone()])),
        })
    }

    pub fn overview(&self) -> Result<(Overview, Tally), ReadError> {
        match self {
            Self::Stream(reader) => {
                let (parts, tally) =
                    reader.fold(Fields::PLAY, |overview: &mut OverviewCounter, records, _| {
                        for Record { game, .. } in records {
                            overview.add(game.kind, &game.facts, game.moves.len());
                        }
                    })?;
                Ok((
                    parts
                        .into_iter()
                        .map(OverviewCounter::finish)
                        .fold(Overview::default(), Overview::merged),
                    tally,
                ))
            }
            Self::Stored { selection, choice, .. } => {
                let (games, tally) = selection.list(*choice);
                Ok((Overview::of(games), tally))
            }
        }
    }
}
