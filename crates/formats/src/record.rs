use std::sync::Arc;

use moveweave_rules::Game;

/// A checked game, with the file that it came from and its position in that file.
#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Record {
    pub file: Arc<str>,
    pub game_index: u64,
    pub game: Game,
}
