//! The texts of a store: names, events, files and header values, each held once.

use std::hash::BuildHasher;
use std::num::NonZeroU32;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use hashbrown::HashTable;

/// The number of a text in a store. Equal texts of one store have the same id.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct InternedTextId(NonZeroU32);

impl InternedTextId {
    /// Returns the id as an index from 0.
    #[inline]
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// The distinct texts of a store, and its distinct lists of header names.
#[derive(Debug, Default)]
pub struct TextDictionary {
    texts: String,
    /// The offset at which each text starts, followed by the end of the last text.
    offsets: Vec<usize>,
    /// The distinct lists of header names, called layouts. Most games of a file share one layout.
    tag_layouts: Vec<Vec<InternedTextId>>,
}

impl TextDictionary {
    #[inline]
    pub(crate) fn text(&self, id: InternedTextId) -> &str {
        &self.texts[self.offsets[id.index()]..self.offsets[id.index() + 1]]
    }

    pub(crate) fn tag_layout(&self, number: u32) -> &[InternedTextId] {
        &self.tag_layouts[number as usize]
    }
}

pub(crate) struct TextDictionaryBuilder {
    pub dictionary: TextDictionary,
    ids: HashTable<InternedTextId>,
    hasher: RandomState,
    layout_numbers: HashMap<Vec<InternedTextId>, u32>,
}

impl TextDictionaryBuilder {
    pub fn new() -> Self {
        let dictionary =
            TextDictionary { texts: String::new(), offsets: vec![0], tag_layouts: vec![] };
        Self {
            dictionary,
            ids: HashTable::new(),
            hasher: RandomState::default(),
            layout_numbers: HashMap::default(),
        }
    }

    /// Returns the id of a text, and adds the text if it is new.
    pub fn id_of(&mut self, text: &str) -> InternedTextId {
        let Self { dictionary, ids, hasher, .. } = self;
        let hash = hasher.hash_one(text);
        if let Some(&id) = ids.find(hash, |&id| dictionary.text(id) == text) {
            return id;
        }
        let id = InternedTextId(NonZeroU32::MIN.saturating_add(ids.len() as u32));
        dictionary.texts.push_str(text);
        dictionary.offsets.push(dictionary.texts.len());
        ids.insert_unique(hash, id, |&id| hasher.hash_one(dictionary.text(id)));
        id
    }

    /// Replaces `ids` by the ids of `texts`. A text that is already in its place costs no lookup.
    pub fn update_ids<'a>(
        &mut self,
        ids: &mut Vec<InternedTextId>,
        texts: impl Iterator<Item = &'a str>,
    ) {
        let mut length = 0;
        for text in texts {
            match ids.get_mut(length) {
                Some(id) if self.dictionary.text(*id) == text => {}
                Some(id) => *id = self.id_of(text),
                None => ids.push(self.id_of(text)),
            }
            length += 1;
        }
        ids.truncate(length);
    }

    /// Returns the number of a list of header names, and adds the list if it is new.
    pub fn layout_number(&mut self, names: &[InternedTextId]) -> u32 {
        if let Some(&number) = self.layout_numbers.get(names) {
            return number;
        }
        let number = self.dictionary.tag_layouts.len() as u32;
        self.dictionary.tag_layouts.push(names.to_vec());
        self.layout_numbers.insert(names.to_vec(), number);
        number
    }
}
