//! The parts that a corpus lists and cannot read, while an import fills them.

use std::collections::BTreeMap;

use super::manifest::Part;
use super::part_writer::PartWriter;
use super::survey::{State, Surveyed};

/// A lost part that an import has not made whole.
#[derive(Debug)]
pub struct MissingPart {
    pub name: String,
    /// Unknown for a part of format 1 that no import has seen sound.
    pub games: Option<u64>,
    /// How many of them the import had.
    pub found: u64,
}

pub struct Gap {
    pub lost: Part,
    has_list: bool,
    /// Of the games that have come again.
    pub writer: Option<PartWriter>,
    pub found: u64,
}

impl Gap {
    pub fn is_filled_by(&self, part: &Part) -> bool {
        part.games == self.lost.games && part.fingerprints == self.lost.fingerprints
    }

    pub fn missing(&self) -> MissingPart {
        let games = (self.lost.games > 0).then_some(self.lost.games);
        MissingPart { name: self.lost.name.clone(), games, found: self.found }
    }

    /// Whether the part's own sources may fail to match it: its list is gone too, or it has records
    /// that format 1 read in another way.
    fn is_vague(&self) -> bool {
        !self.has_list || self.lost.format_version == 1 && self.found > 0
    }
}

/// By the index of their parts.
pub type Gaps = BTreeMap<usize, Gap>;

pub fn gaps_of(parts: &[Surveyed]) -> Gaps {
    let lost = parts.iter().enumerate().filter(|(_, found)| !found.state.is_sound());
    let gap = |found: &Surveyed| Gap {
        lost: found.part.clone(),
        has_list: found.state == State::Lost,
        writer: None,
        found: 0,
    };
    lost.map(|(index, found)| (index, gap(found))).collect()
}

/// The gaps that cannot be matched game by game, if an import's new games are enough to be theirs.
pub fn presumed_filled(gaps: &Gaps, new_games: u64) -> Vec<usize> {
    let vague = gaps.iter().filter(|(_, gap)| gap.is_vague());
    let lacking: u64 = vague.clone().map(|(_, gap)| gap.lost.games - gap.found).sum();
    if new_games >= lacking.max(1) { vague.map(|(&index, _)| index).collect() } else { Vec::new() }
}
