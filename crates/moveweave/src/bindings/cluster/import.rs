//! Each share is imported into a corpus of its own, whose parts then join the real one in order.

use std::path::{Path, PathBuf};
use std::{fs, io};

use moveweave_formats::corpus::Importer;
use moveweave_formats::disk::StagingFolder;
use moveweave_store::{GameSource, Reader, SelectionPlan};

use super::repeats::{self, Share};
use super::{Message, Request, total};
use crate::Error;
use crate::bindings::CommandResult;
use crate::output::Destinations;
use crate::run::import::{self, add_all};

/// Folders inside the corpus that its readers pass over, one for each share. They go with this
/// value.
pub struct StagingFolders {
    staging: Option<StagingFolder>,
    /// The corpus's folder, if it was made for these.
    made: Option<PathBuf>,
    pub folders: Vec<PathBuf>,
}

impl StagingFolders {
    /// Refuses a folder that cannot become a corpus.
    pub fn new(request: &Request, shares: usize) -> Result<Self, Error> {
        let corpus = Destinations::corpus(&request.required_output()?)?;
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
        // Workers may run as other users, who have the rights that the corpus gives them.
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

impl Drop for StagingFolders {
    fn drop(&mut self) {
        self.staging = None;
        // This fails, as it should, if the import has put something there.
        _ = self.made.as_ref().map(fs::remove_dir);
    }
}

/// A second attempt finds the parts that the first finished, and adds only the rest.
///
/// The client makes `staging`, so a task that outlives a failed import has nowhere to write.
pub fn stage(request: &Request, staging: &Path, shards: usize) -> Result<Share, Error> {
    repeats::read(request, &[], shards, |reader| {
        let choice = SelectionPlan { keep_repeats: true, one_kind: false, ..reader.choice };
        let games = GameSource::Files(Reader { choice, ..reader.clone() });
        let mut importer = Importer::open_existing(staging)?;
        let tally = add_all(&games, &mut importer, staging)?;
        importer.finish().map_err(Error::at(staging))?;
        Ok((Message::new(), tally))
    })
}

/// `repeats` are those that the tallies do not know of.
pub fn finish(
    request: &Request,
    tallies: &[&[u8]],
    repeats: u64,
    staged: &[PathBuf],
) -> Result<CommandResult, Error> {
    let input = request.input()?;
    let corpus = request.required_output()?;
    let mut tally = total(request, tallies, repeats)?;
    tally.selected = tally.matching;
    let mut importer = Importer::open(&Destinations::corpus(&corpus)?)?;
    importer.hold_parts = true;
    for (done, staging) in (0..).zip(staged) {
        input.progress.step("joining the parts", done, Some(staged.len() as u64))?;
        importer.adopt(staging)?;
    }
    import::finish(&input, &request.options()?, importer, &corpus, &tally).map(CommandResult::of)
}
