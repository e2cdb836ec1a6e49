//! Reading of plain text files, one line at a time.

use std::io::{self, BufRead, BufReader, Read};
use std::path::PathBuf;
use std::sync::atomic::AtomicU64;

use super::stream;
use super::visitor::FileVisitor;
use super::walk::FileList;
use crate::charset::TextDecoder;
use crate::corpus::FileCorpusMembership;
use crate::disk::SharedFileHandle;
use crate::error::FileError;
use crate::limits::MAX_GAME_BYTES;
use crate::{Charset, FileDamage, ReadError};

/// A function that receives a line's file name, its index in the file, and its text.
type LineReceiver<'a> = &'a mut dyn FnMut(&str, u64, &str) -> io::Result<()>;

/// Passes each line of some text files to `receive`. The files may be compressed or archived.
pub fn for_each_line(
    paths: &[PathBuf],
    charset: Option<Charset>,
    receive: LineReceiver<'_>,
) -> Result<(), ReadError> {
    let paths = Vec::from_iter(paths.iter().map(PathBuf::as_path));
    let files = FileList::find(&paths, None, false)?;
    let mut lines = TextLineFileVisitor { charset, receive };
    let mut runs = files.iter().flat_map(FileList::runs);
    runs.try_for_each(|run| run.visit(&mut lines, &AtomicU64::new(0)))
}

struct TextLineFileVisitor<'a> {
    charset: Option<Charset>,
    receive: LineReceiver<'a>,
}

impl FileVisitor for TextLineFileVisitor<'_> {
    fn file(&mut self, name: &str, bytes: &mut dyn Read) -> Result<(), FileError> {
        let (text, charset) = stream::text(bytes, self.charset);
        let mut reader = BufReader::new(text);
        let mut line = Vec::new();
        for index in 0.. {
            line.clear();
            let length =
                reader.by_ref().take(MAX_GAME_BYTES as u64).read_until(b'\n', &mut line)?;
            if length == MAX_GAME_BYTES || line.contains(&0) {
                let cause = format!("line {} is not text of a sensible length", index + 1);
                return Err(FileError::broken(cause));
            }
            if length == 0 {
                break;
            }
            let text = if line.is_ascii() {
                String::from_utf8_lossy(&line)
            } else {
                // A word must decode alike in every line, so each word gets its own charset guess.
                let words = line.split(u8::is_ascii_whitespace);
                let words = words.map(|word| TextDecoder::new(word, charset).decode(word));
                words.collect::<Vec<_>>().join(" ").into()
            };
            (self.receive)(name, index, text.trim_start_matches('\u{feff}'))
                .map_err(ReadError::Output)?;
        }
        Ok(())
    }

    fn parquet(
        &mut self,
        _: &str,
        _: SharedFileHandle,
        _: FileCorpusMembership,
    ) -> Result<(), FileError> {
        Err(FileError::unreadable("it is a Parquet file, not lines of text"))
    }

    fn damage(&mut self, damage: FileDamage) -> Result<(), ReadError> {
        Err(damage.into_io_error())
    }
}
