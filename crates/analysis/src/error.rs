use moveweave_network::compare::FEWEST_PLAYERS;
use moveweave_numerics::SolveError;
use moveweave_openings::ExcludedOpeningCounts;
use moveweave_progress::Cancelled;

#[derive(Debug, Clone, thiserror::Error)]
pub enum AnalysisError {
    #[error(
        "the network has no links: no counted move or token is followed by one that it links to"
    )]
    NoLinks,
    #[error("no game is left to build an opening tree from")]
    NoLines(ExcludedOpeningCounts),
    #[error(
        "standard errors over players need {FEWEST_PLAYERS} players, but there are only {0} when \
         each game is assigned to its more active player"
    )]
    TooFewPlayers(usize),
    #[error("the Leiden method failed: {0}")]
    Partition(String),
    #[error(transparent)]
    Solve(#[from] SolveError),
}

impl From<Cancelled> for AnalysisError {
    fn from(cancelled: Cancelled) -> Self {
        Self::Solve(cancelled.into())
    }
}
