//! The games that count when novelties are judged, though they are not selected.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};
use moveweave_rules::{Date, GameMoves, Move};

use super::archive::KeptShare;
use crate::LineShard;
use crate::partition::Credit;
use crate::workers::WorkerError;

/// The lines of the reference and of the whole input, read together and so without copies. Each
/// selected game is among them, or else the copy of it that counts there.
pub struct OtherGames {
    /// The lines, with their credits.
    pub shares: Vec<LineShard>,
    undated_in_reference: HashSet<u64>,
}

/// What finds a selected line again among the others, from the surest sign to the least sure: the
/// record, the moves and the date, the moves, and the first moves and the year.
struct Signs {
    hashes: [u64; 4],
    first_moves: u64,
}

impl OtherGames {
    /// `undated_in_reference` has the file and the index of each such game.
    pub fn new<'a>(
        shares: Vec<LineShard>,
        undated_in_reference: impl Iterator<Item = (&'a str, u64)>,
    ) -> Self {
        let records = undated_in_reference.map(|(file, game_index)| hash((file, game_index)));
        Self { shares, undated_in_reference: records.collect() }
    }

    pub(super) fn is_undated_in_reference(&self, credit: &Credit<'_>) -> bool {
        credit.date().is_none() && self.undated_in_reference.contains(&record_of(credit))
    }
}

/// Returns, for each selected line, the number of the other line that is the same game's.
pub(super) fn counterparts(
    selected: &[KeptShare],
    others: &[KeptShare],
) -> Result<Vec<Option<u32>>, WorkerError> {
    let mut signs = Vec::new();
    for share in selected {
        share
            .visit(|lines| signs.extend(lines.iter().map(|it| Signs::of(it.moves, &it.credit))))?;
    }
    let first_moves = HashSet::from_iter(signs.iter().map(|own| own.first_moves));

    let mut candidates = Vec::new();
    for share in others {
        share.visit(|lines| {
            for (line, number) in lines.iter().zip(share.first_line as u32..) {
                if first_moves.contains(&hash_of_first_moves(line.moves)) {
                    candidates.push((number, Signs::of(line.moves, &line.credit)));
                }
            }
        })?;
    }

    let mut found = vec![None; signs.len()];
    for sign in 0..4 {
        // A repeat that is kept has no counterpart, and must not take a merely similar game.
        let paired = signs.iter().zip(&found).filter(|(_, other)| sign == 3 && other.is_some());
        let paired = HashSet::from_iter(paired.map(|(own, _)| own.hashes[2]));
        let mut waiting = HashMap::<u64, Vec<usize>>::default();
        for (line, own) in signs.iter().enumerate().rev() {
            if found[line].is_none() && !paired.contains(&own.hashes[2]) {
                waiting.entry(own.hashes[sign]).or_default().push(line);
            }
        }
        candidates.retain(|(number, other)| {
            let line = waiting.get_mut(&other.hashes[sign]).and_then(Vec::pop);
            line.inspect(|&line| found[line] = Some(*number)).is_none()
        });
    }
    Ok(found)
}

impl Signs {
    fn of(moves: &[Move], credit: &Credit<'_>) -> Self {
        let all_moves = hash(moves);
        let first_moves = hash_of_first_moves(moves);
        let hashes = [
            hash((record_of(credit), all_moves)),
            hash((all_moves, credit.date().map(Date::ordinal))),
            all_moves,
            hash((first_moves, credit.date().map(Date::year))),
        ];
        Self { hashes, first_moves }
    }
}

fn record_of(credit: &Credit<'_>) -> u64 {
    hash((credit.file.unwrap_or_default(), credit.game_index))
}

fn hash_of_first_moves(moves: &[Move]) -> u64 {
    hash(&moves[..moves.len().min(GameMoves::PLIES_OF_COPIES)])
}

fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}
