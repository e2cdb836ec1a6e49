//! Files of plain text, a line at a time.

use std::io::{self, BufRead, BufReader, Read};
use std::path::PathBuf;
use std::sync::atomic::AtomicU64;

use super::{FileList, Stop, Visitor, stream};
use crate::charset::Decoder;
use crate::corpus::Membership;
use crate::disk::SharedFile;
use crate::limits::MAX_GAME_BYTES;
use crate::{Charset, FileDamage, ReadError};

/// Takes a line's file, its index there, and its text.
type LineReceiver<'a> = &'a mut dyn FnMut(&str, u64, &str) -> io::Result<()>;

/// Gives `receive` each line of text files, which may be packed like game records.
pub fn for_each_line(
    paths: &[PathBuf],
    charset: Option<Charset>,
    receive: LineReceiver<'_>,
) -> Result<(), ReadError> {
    let files =
        FileList::find(&paths.iter().map(PathBuf::as_path).collect::<Vec<_>>(), None, false)?;
    let mut lines = Lines { charset, receive };
    files
        .iter()
        .flat_map(FileList::runs)
        .try_for_each(|run| run.visit(&mut lines, &AtomicU64::new(0)))
}

struct Lines<'a> {
    charset: Option<Charset>,
    receive: LineReceiver<'a>,
}

impl Visitor for Lines<'_> {
    fn file(&mut self, name: &str, bytes: &mut dyn Read) -> Result<(), Stop> {
        let (text, charset) = stream::text(bytes, self.charset);
        let mut reader = BufReader::new(text);
        let mut line = Vec::new();
        for index in 0.. {
            line.clear();
            let length =
                reader.by_ref().take(MAX_GAME_BYTES as u64).read_until(b'\n', &mut line)?;
            if length == MAX_GAME_BYTES || line.contains(&0) {
                return Err(Stop::broken(format!(
                    "line {} is not text of a sensible length",
                    index + 1
                )));
            }
            if length == 0 {
                break;
            }
            let text = if line.is_ascii() {
                String::from_utf8_lossy(&line)
            } else {
                // A token must read the same in every line, so each is a record of its own.
                let words = line.split(u8::is_ascii_whitespace);
                let words = words.map(|word| Decoder::new(word, charset).decode(word));
                words.collect::<Vec<_>>().join(" ").into()
            };
            (self.receive)(name, index, text.trim_start_matches('\u{feff}'))
                .map_err(ReadError::Output)?;
        }
        Ok(())
    }

    fn parquet(&mut self, _: &str, _: SharedFile, _: Membership) -> Result<(), Stop> {
        Err(Stop::unreadable("it is a Parquet file, not lines of text"))
    }

    fn damage(&mut self, FileDamage { file, cause, .. }: FileDamage) -> Result<(), ReadError> {
        Err(ReadError::Io { path: file, source: io::Error::other(cause) })
    }
}
