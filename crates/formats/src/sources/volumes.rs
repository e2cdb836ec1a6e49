//! An archive that was split into `games.7z.001`, `games.7z.002` and so on, read as one file.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

const ARCHIVES: [&str; 8] = ["7z", "zip", "tar", "gz", "tgz", "bz2", "xz", "zst"];

/// Returns a volume's number. Other files may be numbered too, so the stem must name an archive.
pub fn number(path: &Path) -> Option<u32> {
    let digits = path.extension()?.to_str()?;
    let number = digits.parse().ok().filter(|_| digits.len() >= 3)?;
    let kind = Path::new(path.file_stem()?).extension()?;
    ARCHIVES.iter().any(|known| kind.eq_ignore_ascii_case(known)).then_some(number)
}

/// Returns the paths of the volumes that follow a first volume.
pub fn after(first: &Path) -> Vec<PathBuf> {
    if number(first) != Some(1) {
        return Vec::new();
    }
    let later = (2..).map(|number| first.with_extension(format!("{number:03}")));
    later.take_while(|path| path.is_file()).collect()
}

/// The volumes of a split archive, read as one file. Only one is open at a time, as there can be
/// more volumes than a process may open files.
pub struct SplitArchive {
    /// The path of each volume, with the offset at which it ends.
    volumes: Vec<(PathBuf, u64)>,
    open: Option<(usize, File)>,
    position: u64,
}

impl SplitArchive {
    pub fn open(first: &Path) -> io::Result<Self> {
        let mut volumes = Vec::new();
        let mut end = 0;
        for path in std::iter::once(first.to_path_buf()).chain(after(first)) {
            end += path.metadata()?.len();
            volumes.push((path, end));
        }
        Ok(Self { volumes, open: None, position: 0 })
    }

    pub fn length(&self) -> u64 {
        self.volumes.last().map_or(0, |&(_, end)| end)
    }
}

impl Read for SplitArchive {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let index = self.volumes.partition_point(|&(_, end)| end <= self.position);
        let Some((path, _)) = self.volumes.get(index) else { return Ok(0) };
        let file = match &mut self.open {
            Some((open, file)) if *open == index => file,
            other => &mut other.insert((index, File::open(path)?)).1,
        };
        let start = index.checked_sub(1).map_or(0, |before| self.volumes[before].1);
        file.seek(SeekFrom::Start(self.position - start))?;
        file.read(buffer).inspect(|&length| self.position += length as u64)
    }
}

impl Seek for SplitArchive {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::Current(ahead) => self.position.checked_add_signed(ahead),
            SeekFrom::End(ahead) => self.length().checked_add_signed(ahead),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
