use crate::Record;

/// Arrow cannot hold 2 GiB of text in one column, which a few games with huge headers would be.
const MOST_BYTES: usize = 64 << 20;

/// Gathers records until there are enough to turn into columns.
pub struct RecordBuffer {
    records: Vec<Record>,
    bytes: usize,
    most_games: usize,
}

impl RecordBuffer {
    pub fn of(most_games: usize) -> Self {
        Self { records: Vec::new(), bytes: 0, most_games }
    }

    /// Adds a record, and gives them all back once the batch is full.
    pub fn push(&mut self, record: Record) -> Option<Vec<Record>> {
        let game = &record.game;
        let tags = game.tags.iter().map(|(name, value)| name.len() + value.len());
        let names = game.written_names().into_iter().flatten().map(str::len);
        self.bytes += record.file.len() + tags.chain(names).sum::<usize>() + 8 * game.moves.len();
        self.records.reserve_exact(self.most_games - self.records.len());
        self.records.push(record);
        (self.records.len() == self.most_games || self.bytes >= MOST_BYTES).then(|| self.take())
    }

    pub fn take(&mut self) -> Vec<Record> {
        self.bytes = 0;
        std::mem::take(&mut self.records)
    }
}

pub struct OrderedParallelMap<'a, B, T> {
    /// Takes the games in input order, and gives the batches that are full.
    pub gather: &'a mut (dyn FnMut(Vec<Record>) -> Vec<B> + Send),
    pub work: &'a (dyn Fn(B) -> T + Sync),
    /// Takes the results in the order of their batches.
    pub receive: &'a mut (dyn FnMut(T) -> std::io::Result<()> + Send),
}

impl<B, T> OrderedParallelMap<'_, B, T> {
    /// All three steps on this thread.
    pub fn pass(&mut self, records: Vec<Record>) -> std::io::Result<()> {
        (self.gather)(records).into_iter().try_for_each(|batch| (self.receive)((self.work)(batch)))
    }
}
