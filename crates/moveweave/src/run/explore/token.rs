//! The secret in the explorer's address, which hides the games from other users of the computer.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use rand::TryRng;
use rand::rngs::SysRng;

use crate::error::require;
use crate::{Error, ErrorKind};

const RANDOM_BYTES: usize = 16;

/// Returns the token that the user chose, or else a random one that is saved for this user.
pub fn chosen_or_saved(chosen: Option<&str>) -> Result<String, Error> {
    if let Some(token) = chosen {
        require(is_plain(token), "`token` takes only ASCII letters, digits, - and _")?;
        return Ok(token.into());
    }
    let file = file();
    if let Some(token) = file.as_deref().and_then(read) {
        return Ok(token);
    }
    let token = random(RANDOM_BYTES)?;
    // Without a folder to keep it in, the token lasts for this run.
    _ = file.map(|file| save_privately(&file, &token));
    Ok(token)
}

/// Returns a token for one run, which is short enough to type on a phone. The saved one is never
/// sent over a network, where others could read it.
pub fn for_one_run() -> Result<String, Error> {
    random(RANDOM_BYTES / 2)
}

fn random(length: usize) -> Result<String, Error> {
    let mut bytes = [0; RANDOM_BYTES];
    SysRng.try_fill_bytes(&mut bytes).map_err(|error| {
        Error::new(
            ErrorKind::Io,
            format!("a random token could not be generated: {error}; give `token`"),
        )
    })?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes))[..2 * length].into())
}

fn is_plain(token: &str) -> bool {
    token.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
}

fn file() -> Option<PathBuf> {
    Some(etcetera::choose_base_strategy().ok()?.config_dir().join("moveweave/explorer-token"))
}

/// Reads the saved token, unless other users could read it or it is too short to be a secret.
fn read(file: &Path) -> Option<String> {
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::mode(&file.metadata().ok()?) & 0o077 != 0 {
        return None;
    }
    let token = io::read_to_string(moveweave_formats::disk::open_regular(file).ok()?).ok()?;
    Some(token.trim().to_string()).filter(|token| token.len() >= RANDOM_BYTES && is_plain(token))
}

/// Writes a line of text to a file that only its owner can read.
pub fn save_privately(file: &Path, text: &str) -> io::Result<()> {
    let folder = file.parent().unwrap_or(file);
    std::fs::create_dir_all(folder)?;
    // A temporary file is readable only by its owner.
    let mut new = tempfile::NamedTempFile::new_in(folder)?;
    writeln!(new, "{text}")?;
    Ok(new.persist(file).map(drop)?)
}
