//! Columns whose values differ in length: lists, and texts.

use std::hash::BuildHasher;
use std::io;

use bytemuck::Pod;
use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::{Column, ColumnFileReader, ColumnFileWriter, Columns, IntegerColumn, columns};

/// Lists that are stored end to end.
pub(crate) struct ListColumn<T> {
    len: u64,
    /// The offset at which each list starts, followed by the end of the last list.
    starts: IntegerColumn,
    items: Column<T>,
}

impl<T: Pod + Send> ListColumn<T> {
    /// Makes a list for each of `sources`, whose items `append` adds.
    pub fn of<S>(sources: impl Iterator<Item = S>, mut append: impl FnMut(S, &mut Vec<T>)) -> Self {
        let mut builder = ListColumnBuilder::default();
        sources.for_each(|source| builder.push_with(|items| append(source, items)));
        builder.finish()
    }

    /// Returns the number of lists.
    pub fn len(&self) -> usize {
        self.len as usize
    }

    #[inline]
    pub fn get(&self, index: usize) -> &[T] {
        self.items.slice(self.starts.index(index)..self.starts.index(index + 1))
    }
}

impl<T: Pod> Columns for ListColumn<T> {
    fn write(&self, writer: &mut ColumnFileWriter<'_>) -> io::Result<()> {
        self.len.write(writer)?;
        self.starts.write(writer)?;
        self.items.write(writer)
    }

    fn read(reader: &mut ColumnFileReader) -> Option<Self> {
        let (len, starts) = (Columns::read(reader)?, Columns::read(reader)?);
        Some(Self { len, starts, items: Columns::read(reader)? })
    }
}

pub(crate) struct ListColumnBuilder<T> {
    starts: Vec<u64>,
    items: Vec<T>,
}

impl<T> Default for ListColumnBuilder<T> {
    fn default() -> Self {
        Self { starts: vec![0], items: Vec::new() }
    }
}

impl<T: Pod + Send> ListColumnBuilder<T> {
    /// Adds a list of the items that `append` adds.
    pub fn push_with(&mut self, append: impl FnOnce(&mut Vec<T>)) {
        append(&mut self.items);
        self.starts.push(self.items.len() as u64);
    }

    fn get(&self, index: usize) -> &[T] {
        &self.items[self.starts[index] as usize..self.starts[index + 1] as usize]
    }

    pub fn finish(self) -> ListColumn<T> {
        let len = self.starts.len() as u64 - 1;
        ListColumn { len, starts: IntegerColumn::of(&self.starts), items: self.items.into() }
    }
}

columns! {
    /// Distinct texts, numbered from 0 in the order in which they first came.
    pub struct TextColumn {
        texts: ListColumn<u8>,
    }
}

impl TextColumn {
    pub(crate) fn len(&self) -> usize {
        self.texts.len()
    }

    #[inline]
    pub(crate) fn get(&self, number: usize) -> &str {
        str::from_utf8(self.texts.get(number)).expect("only text is put into the column")
    }
}

impl std::fmt::Debug for TextColumn {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "TextColumn of {} texts", self.len())
    }
}

#[derive(Default)]
pub(crate) struct TextColumnBuilder {
    texts: ListColumnBuilder<u8>,
    numbers: HashTable<u32>,
    hasher: RandomState,
}

impl TextColumnBuilder {
    /// Returns the number of a text, and adds the text if it is new.
    pub fn number_of(&mut self, text: &str) -> u32 {
        let Self { texts, numbers, hasher } = self;
        let (text, new_number) = (text.as_bytes(), numbers.len() as u32);
        let hash = hasher.hash_one(text);
        if let Some(&number) = numbers.find(hash, |&number| texts.get(number as usize) == text) {
            return number;
        }
        texts.push_with(|bytes| bytes.extend_from_slice(text));
        numbers
            .insert_unique(hash, new_number, |&known| hasher.hash_one(texts.get(known as usize)));
        new_number
    }

    /// Replaces `numbers` by those of `texts`. A text that is already in its place costs no lookup.
    pub fn update_numbers<'a>(
        &mut self,
        numbers: &mut Vec<u32>,
        texts: impl Iterator<Item = &'a str>,
    ) {
        let mut length = 0;
        for text in texts {
            match numbers.get_mut(length) {
                Some(number) if self.texts.get(*number as usize) == text.as_bytes() => {}
                Some(number) => *number = self.number_of(text),
                None => numbers.push(self.number_of(text)),
            }
            length += 1;
        }
        numbers.truncate(length);
    }

    pub fn finish(self) -> TextColumn {
        TextColumn { texts: self.texts.finish() }
    }
}
