//! The counts of one network, and the cached results that are derived from them.

use std::sync::Arc;

use moveweave_network::communities::{Community, LabelledCommunity, TacticsSumsPerNode};
use moveweave_network::{
    LeadingPatterns, Network, NetworkDefinition, NetworkDistributions, SurferSettings,
};
use moveweave_progress::{Cancelled, Progress};
use moveweave_store::{LazyValue, LruCache, Selection};

use crate::{AnalysisError, MatrixAnalyses};

/// The most games that are replayed to label the communities of the leading patterns. Those
/// patterns are common, so more games would hardly change a label.
const GAMES_FOR_LABELS: usize = 1000;

pub struct NetworkAnalyses {
    counts: Arc<Network>,
    /// The counted games, or `None` if they were streamed or the counts were read from a folder.
    selection: Option<Selection>,
    distributions: LazyValue<NetworkDistributions>,
    profiles: LazyValue<TacticsSumsPerNode>,
    matrices: LruCache<SurferSettings, MatrixAnalyses, 2>,
}

impl NetworkAnalyses {
    pub fn new(counts: Network, selection: Option<Selection>) -> Self {
        Self {
            counts: Arc::new(counts),
            selection,
            distributions: LazyValue::default(),
            profiles: LazyValue::default(),
            matrices: LruCache::default(),
        }
    }

    pub fn counts(&self) -> &Arc<Network> {
        &self.counts
    }

    pub fn definition(&self) -> &NetworkDefinition {
        &self.counts.definition
    }

    /// Returns the games that were counted, if they were kept.
    pub fn selection(&self) -> Option<&Selection> {
        self.selection.as_ref()
    }

    pub fn distributions(&self) -> Arc<NetworkDistributions> {
        self.distributions.get_or_make(&(), || self.counts.distributions())
    }

    /// Returns the Google matrix for `surfer`. A network without links is an error.
    pub fn matrix(&self, surfer: &SurferSettings) -> Result<Arc<MatrixAnalyses>, AnalysisError> {
        if self.counts.links.distinct() == 0 {
            return Err(AnalysisError::NoLinks);
        }
        Ok(self.matrices.get_or_make(surfer, || MatrixAnalyses::new(&self.counts, surfer.clone())))
    }

    /// Returns what each node's moves do in the games, or `None` if the games were not kept.
    pub fn profiles(
        &self,
        progress: &Progress,
    ) -> Result<Option<Arc<TacticsSumsPerNode>>, Cancelled> {
        let Some(selection) = &self.selection else { return Ok(None) };
        let counted = self
            .profiles
            .get_or_try(&(), || TacticsSumsPerNode::count(self.definition(), selection, progress));
        counted.map(Some)
    }

    /// Returns the `most` patterns with the highest PageRank, for a map of the network.
    pub fn leading_patterns(
        &self,
        surfer: &SurferSettings,
        most: usize,
        seed: u64,
        progress: &Progress,
    ) -> Result<LeadingPatterns, AnalysisError> {
        let pagerank = &self.matrix(surfer)?.rankings(progress)?.pagerank;
        let profiles = self.selection.as_ref().map(|games| {
            let step = games.len().div_ceil(GAMES_FOR_LABELS).max(1);
            let sample = games.subset(games.ids().iter().copied().step_by(step).collect());
            TacticsSumsPerNode::count(self.definition(), &sample, progress)
        });
        Ok(LeadingPatterns::of(&self.counts, pagerank, most, profiles.transpose()?.as_ref(), seed))
    }

    /// Numbers and names some communities of this network.
    pub fn labelled(
        &self,
        communities: Vec<Community>,
        progress: &Progress,
    ) -> Result<Vec<LabelledCommunity>, Cancelled> {
        let profiles = self.profiles(progress)?;
        Ok(LabelledCommunity::all(&self.counts.catalogue(), communities, profiles.as_deref()))
    }
}
