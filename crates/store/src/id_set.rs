//! The ids of a selection, as a sorted list and as a set of rows for each segment.
//!
//! A set is made in one form, and makes the other on first use. The list is the smaller for a few
//! games. The rows take a bit for each game, so a filter or a search of millions needs no list.

use std::sync::OnceLock;

use crate::GameId;
use crate::segment::{RowSet, SEGMENT_GAMES};

#[derive(Debug)]
pub(crate) struct GameIdSet {
    len: usize,
    sorted: OnceLock<Vec<GameId>>,
    by_segment: OnceLock<MembersBySegment>,
}

/// The members in each segment, or `None` where there is none.
type MembersBySegment = Vec<Option<Box<SegmentMembers>>>;

#[derive(Debug)]
struct SegmentMembers {
    rows: RowSet,
    ranks: [u16; SEGMENT_GAMES / 64],
    /// The indices of these members in the whole set.
    indices: std::ops::Range<usize>,
}

impl GameIdSet {
    pub fn of_sorted(sorted: Vec<GameId>) -> Self {
        debug_assert!(sorted.is_sorted_by(|a, b| a < b));
        Self { len: sorted.len(), sorted: sorted.into(), by_segment: OnceLock::new() }
    }

    /// Makes a set from the rows of some segments, whose numbers must rise.
    pub fn of_rows(segments: impl IntoIterator<Item = (usize, RowSet)>) -> Self {
        let by_segment = members_by_segment(segments);
        let len = by_segment.iter().flatten().next_back().map_or(0, |last| last.indices.end);
        Self { len, sorted: OnceLock::new(), by_segment: by_segment.into() }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn sorted(&self) -> &[GameId] {
        self.sorted.get_or_init(|| {
            let mut sorted = Vec::with_capacity(self.len);
            for (segment, rows) in self.segments() {
                rows.iter().for_each(|row| sorted.push(GameId::new(segment, row)));
            }
            sorted
        })
    }

    /// Returns the number and the rows of each segment that has a member.
    pub fn segments(&self) -> impl Iterator<Item = (usize, &RowSet)> {
        let segments = self.by_segment().iter().enumerate();
        segments.filter_map(|(number, members)| Some((number, &members.as_ref()?.rows)))
    }

    #[inline]
    pub fn rows_in(&self, segment: usize) -> &RowSet {
        self.members_in(segment).map_or(&RowSet::NONE, |members| &members.rows)
    }

    #[inline]
    pub fn contains(&self, id: GameId) -> bool {
        self.rows_in(id.segment()).has(id.row())
    }

    #[inline]
    pub fn index_of(&self, id: GameId) -> Option<usize> {
        let SegmentMembers { rows, ranks, indices } = self.members_in(id.segment())?;
        rows.has(id.row()).then(|| indices.start + rows.rank(id.row(), ranks))
    }

    pub fn get(&self, index: usize) -> Option<GameId> {
        if let Some(sorted) = self.sorted.get() {
            return sorted.get(index).copied();
        }
        self.by_segment().iter().enumerate().find_map(|(segment, members)| {
            let members = members.as_ref().filter(|members| members.indices.contains(&index))?;
            Some(GameId::new(
                segment,
                members.rows.nth(index - members.indices.start, &members.ranks)?,
            ))
        })
    }

    #[inline]
    fn members_in(&self, segment: usize) -> Option<&SegmentMembers> {
        self.by_segment().get(segment)?.as_deref()
    }

    #[inline]
    fn by_segment(&self) -> &MembersBySegment {
        self.by_segment.get_or_init(|| {
            let runs = self.sorted().chunk_by(|a, b| a.segment() == b.segment());
            members_by_segment(
                runs.map(|ids| (ids[0].segment(), ids.iter().map(|id| id.row()).collect())),
            )
        })
    }
}

fn members_by_segment(segments: impl IntoIterator<Item = (usize, RowSet)>) -> MembersBySegment {
    let mut by_segment = Vec::new();
    let mut earlier = 0;
    for (number, rows) in segments {
        let indices = earlier..earlier + rows.len();
        earlier = indices.end;
        if !indices.is_empty() {
            by_segment.resize_with(number, || None);
            by_segment.push(Some(Box::new(SegmentMembers { ranks: rows.ranks(), rows, indices })));
        }
    }
    by_segment
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_forms_agree_with_a_binary_search() {
        let members: [fn(u32) -> bool; 5] = [
            |_| false,
            |_| true,
            |id| id < 130,
            |id| id % 7 == 3,
            |id| [63, 64, 16_383, 49_152].contains(&id),
        ];
        for is_member in members {
            let sorted: Vec<_> = (0..50_000).filter(|&id| is_member(id)).map(GameId).collect();
            let listed = GameIdSet::of_sorted(sorted.clone());
            let of_rows = GameIdSet::of_rows(listed.segments().map(|(at, rows)| (at, *rows)));
            for index in 0..70_000 {
                let id = GameId(index as u32);
                assert_eq!(of_rows.index_of(id), sorted.binary_search(&id).ok());
                assert_eq!(of_rows.get(index), sorted.get(index).copied());
            }
            assert_eq!((of_rows.len(), of_rows.sorted()), (sorted.len(), &sorted[..]));
        }
    }
}
