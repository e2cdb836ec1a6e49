//! Keeps evaluations in an SQLite file, which several runs may use at once.

use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, OpenFlags, OptionalExtension, TransactionBehavior};
use xxhash_rust::xxh3::xxh3_128;

use super::{EngineError, EngineIdentity, EngineLine, EngineQuery};

/// The number that marks an SQLite file as this cache. It spells `mvwv`.
const APPLICATION_ID: i32 = 0x6d76_7776;
/// The version of the keys and values. Raise it when a query would get another answer than before.
const CACHE_VERSION: u32 = 1;
/// The longest wait for another run to finish reading or writing.
const BUSY_TIMEOUT: Duration = Duration::from_secs(120);
/// The number of keys that are looked up at once. Other runs cannot write meanwhile.
const KEYS_A_TRANSACTION: usize = 10_000;

/// A hash of a position, its rules, the engine and the budget.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct EvaluationKey([u8; 16]);

impl EvaluationKey {
    pub fn new(query: &EngineQuery, engine: &EngineIdentity, nodes: u64) -> Self {
        let position = query.identifying_text();
        let text = format!("{CACHE_VERSION} {:x} {nodes} {position}", engine.fingerprint);
        Self(xxh3_128(text.as_bytes()).to_be_bytes())
    }
}

pub struct EvaluationCache {
    path: PathBuf,
    connection: Connection,
}

impl EvaluationCache {
    /// Opens a cache, or creates it. A file that is anything else is refused and left untouched.
    pub fn open(path: &Path) -> Result<Self, EngineError> {
        let fail = |problem: String| EngineError::Cache { path: path.into(), problem };
        let absolute = std::path::absolute(path).map_err(|error| fail(error.to_string()))?;
        let folder = absolute.parent().unwrap_or(&absolute);
        std::fs::create_dir_all(folder).map_err(|error| fail(error.to_string()))?;
        // SQLite would take a file of one byte for an empty database.
        let is_tiny = absolute.metadata().is_ok_and(|file| file.len() == 1);
        match (!is_tiny).then(|| connect(&absolute)).transpose().map(Option::flatten) {
            Ok(Some(connection)) => Ok(Self { path: path.into(), connection }),
            Ok(None) => Err(fail("the file holds other data".into())),
            Err(error) => Err(fail(error.to_string())),
        }
    }

    /// Returns the lines that are stored for each key.
    pub(super) fn get(
        &mut self,
        keys: &[EvaluationKey],
    ) -> Result<Vec<Option<Vec<EngineLine>>>, EngineError> {
        let mut found = Vec::with_capacity(keys.len());
        for keys in keys.chunks(KEYS_A_TRANSACTION) {
            self.in_transaction(TransactionBehavior::Deferred, |connection| {
                let mut select =
                    connection.prepare("SELECT lines FROM evaluations WHERE key = ?")?;
                for key in keys {
                    let bytes =
                        select.query_row([key.0], |row| row.get::<_, Vec<u8>>(0)).optional()?;
                    let lines = bytes.and_then(|bytes| postcard::from_bytes::<Vec<_>>(&bytes).ok());
                    found.push(lines.filter(|lines| !lines.is_empty()));
                }
                Ok(())
            })?;
        }
        Ok(found)
    }

    pub(super) fn put<'a>(
        &mut self,
        entries: impl Iterator<Item = (EvaluationKey, &'a [EngineLine])>,
    ) -> Result<(), EngineError> {
        self.in_transaction(TransactionBehavior::Immediate, |connection| {
            let mut insert =
                connection.prepare("INSERT OR REPLACE INTO evaluations VALUES (?, ?)")?;
            for (key, lines) in entries {
                let bytes = postcard::to_stdvec(lines).expect("lines can be serialised");
                insert.execute((key.0, bytes))?;
            }
            Ok(())
        })
    }

    fn in_transaction(
        &mut self,
        behavior: TransactionBehavior,
        work: impl FnOnce(&Connection) -> rusqlite::Result<()>,
    ) -> Result<(), EngineError> {
        let transaction = self.connection.transaction_with_behavior(behavior);
        let done = transaction.and_then(|it| work(&it).and_then(|()| it.commit()));
        done.map_err(|error| EngineError::Cache {
            path: self.path.clone(),
            problem: error.to_string(),
        })
    }
}

/// Opens the database and gives an empty one its table. Returns `None` for another program's.
fn connect(path: &Path) -> rusqlite::Result<Option<Connection>> {
    let flags = OpenFlags::default().difference(OpenFlags::SQLITE_OPEN_URI);
    let mut connection = Connection::open_with_flags(path, flags)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;

    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let number = |sql| transaction.query_row(sql, [], |row| row.get::<_, i32>(0));
    match (number("PRAGMA application_id")?, number("SELECT count(*) FROM sqlite_schema")?) {
        (APPLICATION_ID, _) => {}
        (0, 0) => transaction.execute_batch(&format!(
            "PRAGMA application_id = {APPLICATION_ID};
             CREATE TABLE evaluations (key BLOB PRIMARY KEY, lines BLOB NOT NULL) WITHOUT ROWID;"
        ))?,
        _ => return Ok(None),
    }
    transaction.commit()?;
    Ok(Some(connection))
}
