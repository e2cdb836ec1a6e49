//! Corpora inside an archive, whose files can only be read one after another.

use std::collections::BTreeSet;
use std::path::Path;

use super::manifest::{CorpusManifest, MANIFEST};
use super::{FileCorpusMembership, missing_part};
use crate::FileDamage;

/// The corpus manifests and Parquet files that have been seen so far in one archive.
#[derive(Default)]
pub struct CorpusFilesInArchive {
    archive: String,
    /// The manifests seen so far, each after the name of its folder.
    manifests: Vec<(String, CorpusManifest)>,
    parts: BTreeSet<String>,
}

impl CorpusFilesInArchive {
    pub fn within(archive: &Path) -> Self {
        Self { archive: archive.display().to_string(), ..Self::default() }
    }

    pub fn is_manifest(&self, file: &str) -> bool {
        file != self.archive && file.rsplit_once('/').is_some_and(|(_, name)| name == MANIFEST)
    }

    pub fn add_manifest(&mut self, file: &str, text: &[u8]) {
        let folder = file.rsplit_once('/').map(|(folder, _)| folder.to_string());
        self.manifests.extend(folder.zip(CorpusManifest::parse(text)));
    }

    /// Records a Parquet file, and returns what an earlier manifest in its folder says about it.
    pub fn add_part(&mut self, file: &str) -> Option<FileCorpusMembership> {
        self.parts.insert(file.into());
        let (folder, name) = file.rsplit_once('/')?;
        let (_, manifest) = self.manifests.iter().rfind(|(known, _)| known == folder)?;
        Some(FileCorpusMembership::in_manifest(manifest, name))
    }

    /// Returns the first part that a manifest lists and the archive lacks.
    pub fn missing_part(&self) -> Option<FileDamage> {
        self.manifests.iter().find_map(|(folder, manifest)| {
            let mut names = manifest.parts.iter().map(|part| &part.name);
            let lost = names.find(|name| !self.parts.contains(&format!("{folder}/{name}")))?;
            Some(missing_part(folder, lost))
        })
    }
}
