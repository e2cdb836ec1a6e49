//! "This network": its counts, and what is derived from them.

use std::sync::Arc;

use moveweave_network::communities::{Community, LabelledCommunity, TacticalProfiles};
use moveweave_network::{Distributions, Network, NetworkDefinition, RandomSurfer};
use moveweave_progress::{Cancelled, Progress};
use moveweave_store::{Memo, Once, Selection};

use crate::{AnalysisError, MatrixAnalyses};

pub struct NetworkAnalyses {
    counts: Arc<Network>,
    /// `None` if the games streamed by, or the counts come from a folder.
    selection: Option<Selection>,
    distributions: Once<Distributions>,
    profiles: Once<TacticalProfiles>,
    matrices: Memo<RandomSurfer, MatrixAnalyses, 2>,
}

impl NetworkAnalyses {
    pub fn new(counts: Network, selection: Option<Selection>) -> Self {
        Self {
            counts: Arc::new(counts),
            selection,
            distributions: Once::default(),
            profiles: Once::default(),
            matrices: Memo::default(),
        }
    }

    pub fn counts(&self) -> &Arc<Network> {
        &self.counts
    }

    pub fn definition(&self) -> &NetworkDefinition {
        &self.counts.definition
    }

    /// The games that were counted, if they were kept.
    pub fn selection(&self) -> Option<&Selection> {
        self.selection.as_ref()
    }

    pub fn distributions(&self) -> Arc<Distributions> {
        self.distributions.get_or_make(&(), || self.counts.distributions())
    }

    /// Fails for a network that there is nothing to learn from.
    pub fn require_links(&self) -> Result<(), AnalysisError> {
        if self.counts.links.distinct() == 0 { Err(AnalysisError::NoLinks) } else { Ok(()) }
    }

    pub fn matrix(&self, surfer: &RandomSurfer) -> Result<Arc<MatrixAnalyses>, AnalysisError> {
        self.require_links()?;
        Ok(self.matrices.get_or_make(surfer, || MatrixAnalyses::new(&self.counts, surfer.clone())))
    }

    /// What each node's moves do in the games, if those were kept.
    pub fn profiles(
        &self,
        progress: &Progress,
    ) -> Result<Option<Arc<TacticalProfiles>>, Cancelled> {
        let Some(selection) = &self.selection else { return Ok(None) };
        let counted = self
            .profiles
            .get_or_try(&(), || TacticalProfiles::count(self.definition(), selection, progress));
        counted.map(Some)
    }

    /// Numbers and names some of its communities.
    pub fn labelled(
        &self,
        communities: Vec<Community>,
        progress: &Progress,
    ) -> Result<Vec<LabelledCommunity>, Cancelled> {
        let profiles = self.profiles(progress)?;
        Ok(LabelledCommunity::all(self.definition().pattern, communities, profiles.as_deref()))
    }
}
