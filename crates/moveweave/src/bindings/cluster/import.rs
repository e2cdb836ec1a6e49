//! `import` on a cluster. Each worker imports its share of the files into a corpus of its own, and
//! the parts of those corpora are then added to the real corpus in order.

use std::path::{Path, PathBuf};
use std::{fs, io};

use moveweave_formats::corpus::CorpusImporter;
use moveweave_formats::disk::StagingFolder;
use moveweave_store::{DedupAndSampling, GameReader, GameSource};

use super::repeats::{self, ShareResult};
use super::{ClusterMessage, Request, total_counts};
use crate::Error;
use crate::bindings::CommandResult;
use crate::output::OverwriteGuard;
use crate::run::import::{self, add_all};

/// One temporary folder for each share of the input, inside the corpus but ignored by its readers.
/// Dropping this value removes the folders.
pub struct ImportStagingFolders {
    staging: Option<StagingFolder>,
    /// The corpus's folder, if it had to be created to hold the staging folders.
    made: Option<PathBuf>,
    /// The staging folder of each share, in input order.
    pub folders: Vec<PathBuf>,
}

impl ImportStagingFolders {
    /// Creates the staging folders. Fails if the output folder cannot become a corpus.
    pub fn new(request: &Request, shares: usize) -> Result<Self, Error> {
        let corpus = OverwriteGuard::corpus(&request.required_output()?)?;
        let mut all = Self {
            staging: None,
            made: (!corpus.exists()).then(|| corpus.clone()),
            folders: Vec::new(),
        };
        all.make(&corpus, shares).map_err(Error::at(&corpus))?;
        Ok(all)
    }

    fn make(&mut self, corpus: &Path, shares: usize) -> io::Result<()> {
        fs::create_dir_all(corpus)?;
        let staging = self.staging.insert(StagingFolder::new(corpus)?);
        let parent = staging.new_path();
        self.folders = (0..shares).map(|share| parent.join(share.to_string())).collect();
        // Workers may run as other users, so the folders get the permissions of the corpus.
        let rights = corpus.metadata()?.permissions();
        for folder in
            [staging.path(), &parent].into_iter().chain(self.folders.iter().map(PathBuf::as_path))
        {
            fs::create_dir_all(folder)?;
            _ = fs::set_permissions(folder, rights.clone());
        }
        Ok(())
    }
}

impl Drop for ImportStagingFolders {
    fn drop(&mut self) {
        self.staging = None;
        // Removal fails, as it should, if the import has put something in the corpus's folder.
        _ = self.made.as_ref().map(fs::remove_dir);
    }
}

/// Imports one share of the input into `staging`. A retry keeps the parts that are finished.
///
/// The client makes `staging`, so a task that outlives a failed import has nowhere to write.
pub fn stage(request: &Request, staging: &Path, shards: usize) -> Result<ShareResult, Error> {
    repeats::read(request, &[], shards, |mut games| {
        if let GameSource::Files(GameReader { choice, .. }) = &mut games {
            *choice = DedupAndSampling { keep_repeats: true, one_kind: false, ..*choice };
        }
        let mut importer = CorpusImporter::open_existing(staging)?;
        let counts = add_all(&games, &mut importer, staging)?;
        importer.finish(&Default::default())?;
        Ok((ClusterMessage::new(), counts))
    })
}

/// Moves the staged parts into the corpus. `repeats` counts the duplicates found across shares.
pub fn finish(
    request: &Request,
    read_counts: &[&[u8]],
    repeats: u64,
    staged: &[PathBuf],
) -> Result<CommandResult, Error> {
    let input = request.input()?;
    let corpus = request.required_output()?;
    let mut counts = total_counts(request, read_counts, repeats)?;
    counts.selected = counts.matching;
    let importer = input.run(|| {
        let mut importer = CorpusImporter::open(&OverwriteGuard::corpus(&corpus)?)?;
        importer.hold_parts = true;
        for (done, staging) in (0..).zip(staged) {
            input.progress.step("joining the parts", done, Some(staged.len() as u64))?;
            importer.adopt(staging)?;
        }
        Ok(importer)
    })?;
    import::finish(&input, &request.options()?, importer, &corpus, &counts).map(CommandResult::of)
}
