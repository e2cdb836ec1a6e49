//! "This network": its counts, and what is derived from them.

use std::sync::Arc;

use moveweave_network::communities::{Community, LabelledCommunity, Profiles};
use moveweave_network::{Definition, Distributions, Network, Surfer};
use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::GameStore;

use crate::memo::{Memo, Once};
use crate::{AnalysisError, Matrix};

pub struct MoveNetwork {
    counts: Arc<Network>,
    /// `None` if the games streamed by, or the counts come from a folder.
    store: Option<Arc<GameStore>>,
    distributions: Once<Distributions>,
    profiles: Once<Profiles>,
    matrices: Memo<Surfer, Matrix, 2>,
}

impl MoveNetwork {
    pub fn new(counts: Network, store: Option<Arc<GameStore>>) -> Self {
        Self {
            counts: Arc::new(counts),
            store,
            distributions: Once::default(),
            profiles: Once::default(),
            matrices: Memo::default(),
        }
    }

    pub fn counts(&self) -> &Arc<Network> {
        &self.counts
    }

    pub fn definition(&self) -> &Definition {
        &self.counts.definition
    }

    /// The games that were counted, if they were kept.
    pub fn store(&self) -> Option<&Arc<GameStore>> {
        self.store.as_ref()
    }

    pub fn distributions(&self) -> Arc<Distributions> {
        self.distributions.get_or_make(&(), || self.counts.distributions())
    }

    /// Fails for a network that there is nothing to learn from.
    pub fn require_links(&self) -> Result<(), AnalysisError> {
        if self.counts.links.distinct() == 0 { Err(AnalysisError::NoLinks) } else { Ok(()) }
    }

    pub fn matrix(&self, surfer: &Surfer) -> Result<Arc<Matrix>, AnalysisError> {
        self.require_links()?;
        Ok(self.matrices.get_or_make(surfer, || Matrix::new(&self.counts, surfer.clone())))
    }

    /// What each node's moves do in the games, if those were kept.
    pub fn profiles(&self, progress: &Progress) -> Result<Option<Arc<Profiles>>, Cancelled> {
        let Some(store) = &self.store else { return Ok(None) };
        let counted =
            self.profiles.get_or_try(&(), || Profiles::count(self.definition(), store, progress));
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
