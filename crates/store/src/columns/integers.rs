//! A column of integers that takes only as many bytes as the range of its values needs.

use super::{Column, columns};

columns! {
    #[derive(Debug)]
    pub(crate) struct IntegerColumn {
        least: u64,
        /// The number of bytes for each value: 0 if all are equal, and otherwise 1, 2, 4 or 8.
        width: u64,
        /// The amount by which each value exceeds the least.
        excesses: Column<u8>,
    }
}

impl IntegerColumn {
    pub fn of<T: Copy + Into<u64>>(values: &[T]) -> Self {
        let values = values.iter().map(|&value| value.into());
        let least = values.clone().min().unwrap_or(0);
        let excesses = values.map(|value| value - least);
        let greatest = excesses.clone().max().unwrap_or(0);
        let width = [0, 1, 2, 4].into_iter().find(|width| greatest >> (8 * width) == 0);
        let excesses = match width {
            Some(0) => Vec::new(),
            Some(1) => excesses.map(|excess| excess as u8).collect(),
            Some(2) => excesses.flat_map(|excess| (excess as u16).to_ne_bytes()).collect(),
            Some(_) => excesses.flat_map(|excess| (excess as u32).to_ne_bytes()).collect(),
            None => excesses.flat_map(u64::to_ne_bytes).collect(),
        };
        Self { least, width: width.unwrap_or(8), excesses: excesses.into() }
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> u64 {
        self.least
            + match self.width {
                0 => 0,
                1 => self.excesses.get(index).into(),
                2 => self.excess::<u16>(index).into(),
                4 => self.excess::<u32>(index).into(),
                _ => self.excess(index),
            }
    }

    /// Returns a value that is an index into another column.
    #[inline(always)]
    pub fn index(&self, index: usize) -> usize {
        self.get(index) as usize
    }

    #[inline(always)]
    fn excess<T: bytemuck::Pod>(&self, index: usize) -> T {
        let start = index * size_of::<T>();
        bytemuck::pod_read_unaligned(self.excesses.slice(start..start + size_of::<T>()))
    }
}

#[test]
fn every_width_gives_back_its_values() {
    let spans = [(0, 0), (255, 1), (256, 2), (65_535, 2), (65_536, 4), (1 << 32, 8)];
    for (span, width) in spans {
        let values: [u64; 3] = [1000 + span, 1000, 1000 + span / 2];
        let column = IntegerColumn::of(&values);
        assert_eq!([0, 1, 2].map(|index| column.get(index)), values);
        assert_eq!(column.excesses.len(), 3 * width);
    }
}
