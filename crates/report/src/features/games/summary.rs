/// What [`games`] wrote.
#[derive(Debug, Clone, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct GamesSummary {
    /// The selected games that the format can hold.
    pub written: u64,
}

pub fn summary(written: u64) -> GamesSummary {
    GamesSummary { written }
}
