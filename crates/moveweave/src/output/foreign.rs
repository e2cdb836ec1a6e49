//! Whether a folder holds anything but a result.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use moveweave_records::disk::{SUMMARY, Staging, is_litter, read_summary};
use serde_json::Value;

/// The first file under `top` that no summary lists, and that is not among those just `written`.
pub fn foreign_file(top: &Path, written: &[PathBuf]) -> io::Result<Option<PathBuf>> {
    let mut outputs = Outputs { files: written.to_vec(), folders: Vec::new() };
    let mut unvisited = vec![top.to_path_buf()];
    while let Some(folder) = unvisited.pop() {
        let entries = fs::read_dir(&folder)?
            .map(|entry| Ok(entry?.path()))
            .collect::<io::Result<Vec<_>>>()?;
        let (stagings, entries): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|path| Staging::is_one(path));
        // A run that was killed while it moved files has their summaries in its staging folder.
        let staged = stagings.iter().flat_map(|staging| Staging::outputs_in(staging));
        for summary in staged.chain([folder.clone()]).filter_map(|place| read_summary(&place)) {
            outputs.add(&folder, &summary);
        }

        for path in entries.into_iter().filter(|path| !is_litter(path)) {
            let kind = path.symlink_metadata()?.file_type();
            if kind.is_dir() && outputs.has_folder(&path) {
                unvisited.push(path);
            } else if !kind.is_file() || !outputs.files.contains(&path) {
                return Ok(Some(path));
            }
        }
    }
    Ok(None)
}

/// What the summaries so far say was written.
struct Outputs {
    files: Vec<PathBuf>,
    folders: Vec<PathBuf>,
}

impl Outputs {
    fn add(&mut self, folder: &Path, summary: &Value) {
        let listed = summary["outputs"].as_array().into_iter().flatten().filter_map(Value::as_str);
        for output in listed.chain([SUMMARY]) {
            let list = if output.ends_with('/') { &mut self.folders } else { &mut self.files };
            list.push(folder.join(output));
        }
    }

    fn has_folder(&self, path: &Path) -> bool {
        self.folders.iter().any(|folder| folder == path)
            || self.files.iter().any(|file| file != path && file.starts_with(path))
    }
}
