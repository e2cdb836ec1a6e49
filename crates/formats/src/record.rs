//! Checked games with their origin, and the batches in which they are processed.

use std::sync::Arc;

use moveweave_rules::Game;

/// The most bytes in a batch. A few games with huge headers could pass Arrow's 2 GiB per column.
const MOST_BYTES: usize = 64 << 20;

/// A checked game, with the file that it came from and its position in that file.
#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct GameRecord {
    pub file: Arc<str>,
    pub game_index: u64,
    pub game: Game,
}

/// A buffer that gathers records until there are enough to turn into columns.
pub struct RecordBuffer {
    records: Vec<GameRecord>,
    bytes: usize,
    most_games: usize,
}

impl RecordBuffer {
    pub fn of(most_games: usize) -> Self {
        Self { records: Vec::new(), bytes: 0, most_games }
    }

    /// Adds a record, and returns all the buffered records once the batch is full.
    pub fn push(&mut self, record: GameRecord) -> Option<Vec<GameRecord>> {
        let game = &record.game;
        let tags = game.tags.iter().map(|(name, value)| name.len() + value.len());
        let names = game.written_names().into_iter().flatten().map(str::len);
        self.bytes += record.file.len() + tags.chain(names).sum::<usize>() + 8 * game.moves.len();
        let movetext = game.notes.as_ref().and_then(|notes| notes.movetext.as_ref());
        self.bytes += movetext.map_or(0, String::len);
        self.records.reserve_exact(self.most_games - self.records.len());
        self.records.push(record);
        (self.records.len() == self.most_games || self.bytes >= MOST_BYTES).then(|| self.take())
    }

    pub fn take(&mut self) -> Vec<GameRecord> {
        self.bytes = 0;
        std::mem::take(&mut self.records)
    }
}

/// The three steps of a pipeline that batches records, maps batches in parallel, and keeps order.
pub struct OrderedParallelMap<'a, B, T> {
    /// The step that takes the games in input order, and returns the batches that are full.
    pub gather: &'a mut (dyn FnMut(Vec<GameRecord>) -> Vec<B> + Send),
    pub work: &'a (dyn Fn(B) -> T + Sync),
    /// The step that takes the results, in the order of their batches.
    pub receive: &'a mut (dyn FnMut(T) -> std::io::Result<()> + Send),
}

impl<B, T> OrderedParallelMap<'_, B, T> {
    /// Runs all three steps for some records on the current thread.
    pub fn pass(&mut self, records: Vec<GameRecord>) -> std::io::Result<()> {
        (self.gather)(records).into_iter().try_for_each(|batch| (self.receive)((self.work)(batch)))
    }
}
