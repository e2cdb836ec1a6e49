//! The repair of parts that a corpus lists but cannot read, from the games of an import.

use std::collections::BTreeMap;

use super::inspect::{CorpusPartIntegrity, InspectedCorpusPart};
use super::manifest::ManifestPartEntry;
use super::part_writer::CorpusPartWriter;

/// A lost part of a corpus that an import has not fully restored.
#[derive(Debug)]
pub struct MissingCorpusPart {
    pub name: String,
    /// The number of games in the part, which is unknown if no import has seen it undamaged.
    pub games: Option<u64>,
    /// The number of the part's games that the import found.
    pub found: u64,
}

pub struct CorpusPartRepair {
    pub lost: ManifestPartEntry,
    has_list: bool,
    /// The writer of the part's games that have been found again.
    pub writer: Option<CorpusPartWriter>,
    pub found: u64,
}

impl CorpusPartRepair {
    pub fn is_filled_by(&self, part: &ManifestPartEntry) -> bool {
        part.games == self.lost.games && part.fingerprints == self.lost.fingerprints
    }

    pub fn missing(&self) -> MissingCorpusPart {
        let games = (self.lost.games > 0).then_some(self.lost.games);
        MissingCorpusPart { name: self.lost.name.clone(), games, found: self.found }
    }

    /// Returns whether even the part's own sources may fail to match it: its fingerprint list is
    /// lost too, or it has records that format 1 read differently.
    fn is_unmatchable(&self) -> bool {
        let is_of_format_1 = self.lost.format_version == 1 || self.lost.was_format_1;
        !self.has_list || is_of_format_1 && self.found > 0
    }
}

/// The repairs in progress, keyed by the index of the lost part in the manifest.
pub type PartRepairs = BTreeMap<usize, CorpusPartRepair>;

pub fn repairs_of(parts: &[InspectedCorpusPart]) -> PartRepairs {
    let lost = parts.iter().enumerate().filter(|(_, found)| !found.state.is_intact());
    let repair = |found: &InspectedCorpusPart| CorpusPartRepair {
        lost: found.part.clone(),
        has_list: found.state == CorpusPartIntegrity::Lost,
        writer: None,
        found: 0,
    };
    lost.map(|(index, found)| (index, repair(found))).collect()
}

/// Returns the lost parts that cannot be matched game by game, if `new_games` could fill them all.
pub fn presumed_filled(repairs: &PartRepairs, new_games: u64) -> Vec<usize> {
    let unmatchable = repairs.iter().filter(|(_, repair)| repair.is_unmatchable());
    let lacking: u64 = unmatchable.clone().map(|(_, it)| it.lost.games - it.found).sum();
    unmatchable.filter(|_| new_games >= lacking.max(1)).map(|(&index, _)| index).collect()
}
