//! The games that count when novelties are judged, though they are not selected.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};
use moveweave_rules::{Date, GameMoves, Move};

use super::line_store::{LocalOpeningLineShard, OpeningLineWithGameInfo};
use crate::message::WorkerError;
use crate::partition::GameCitation;
use crate::{LineId, OpeningLineShard};

/// The lines of the reference and of the whole input, read together to drop duplicates. Each
/// selected game is among these lines, or else the duplicate that was kept in its place.
pub struct ReferenceAndInputLines {
    /// The shards of the lines, which must have citations.
    pub(super) shards: Vec<OpeningLineShard>,
    undated_in_reference: HashSet<u64>,
}

/// The hashes that match a selected line to the same game among the other games. From the surest to
/// the least sure, they cover: record and moves, moves and date, moves, first moves and year.
struct SameGameHashes {
    by_level: [u64; 4],
    first_moves: u64,
}

impl ReferenceAndInputLines {
    /// Wraps the shards. `undated_in_reference` has each undated reference game's file and index.
    pub fn new<'a>(
        shards: Vec<OpeningLineShard>,
        undated_in_reference: impl Iterator<Item = (&'a str, u64)>,
    ) -> Self {
        let records = undated_in_reference.map(|(file, game_index)| hash((file, game_index)));
        Self { shards, undated_in_reference: records.collect() }
    }

    pub(super) fn is_undated_in_reference(&self, citation: &GameCitation<'_>) -> bool {
        citation.date().is_none() && self.undated_in_reference.contains(&record_of(citation))
    }
}

/// Returns for each selected line the other line that comes from the same game, if there is one.
pub(super) fn counterparts(
    selected: &[LocalOpeningLineShard],
    others: &[LocalOpeningLineShard],
) -> Result<Vec<Option<LineId>>, WorkerError> {
    let mut hashes = Vec::new();
    for shard in selected {
        shard.visit(|lines| hashes.extend(lines.iter().map(SameGameHashes::of)))?;
    }
    let first_moves = HashSet::from_iter(hashes.iter().map(|own| own.first_moves));

    let mut candidates = Vec::new();
    for shard in others {
        shard.visit(|lines| {
            for (line, number) in lines.iter().zip(shard.first_line as LineId..) {
                if first_moves.contains(&hash_of_first_moves(line.moves)) {
                    candidates.push((number, SameGameHashes::of(line)));
                }
            }
        })?;
    }

    let mut found = vec![None; hashes.len()];
    for level in 0..4 {
        // A duplicate that was kept has no counterpart, and must not match a merely similar game.
        let paired = hashes.iter().zip(&found).filter(|(_, other)| level == 3 && other.is_some());
        let paired = HashSet::from_iter(paired.map(|(own, _)| own.by_level[2]));
        let mut waiting = HashMap::<u64, Vec<usize>>::default();
        for (line, own) in hashes.iter().enumerate().rev() {
            if found[line].is_none() && !paired.contains(&own.by_level[2]) {
                waiting.entry(own.by_level[level]).or_default().push(line);
            }
        }
        candidates.retain(|(number, other)| {
            let line = waiting.get_mut(&other.by_level[level]).and_then(Vec::pop);
            line.inspect(|&line| found[line] = Some(*number)).is_none()
        });
    }
    Ok(found)
}

impl SameGameHashes {
    fn of(line: &OpeningLineWithGameInfo<'_>) -> Self {
        let OpeningLineWithGameInfo { moves, citation, .. } = line;
        let all_moves = hash(moves);
        let first_moves = hash_of_first_moves(moves);
        let by_level = [
            hash((record_of(citation), all_moves)),
            hash((all_moves, citation.date().map(Date::ordinal))),
            all_moves,
            hash((first_moves, citation.date().map(Date::year))),
        ];
        Self { by_level, first_moves }
    }
}

fn record_of(citation: &GameCitation<'_>) -> u64 {
    hash((citation.file.unwrap_or_default(), citation.game_index))
}

fn hash_of_first_moves(moves: &[Move]) -> u64 {
    hash(&moves[..moves.len().min(GameMoves::DUPLICATE_PREFIX_PLIES)])
}

fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}
