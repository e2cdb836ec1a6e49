//! The texts of a shelf, each held once.

use std::num::NonZeroU32;
use std::sync::Arc;

use foldhash::HashMap;

/// A text that a [`Shelf`](crate::Shelf) holds once, however many games use it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NameId(NonZeroU32);

impl NameId {
    /// Its place among the shelf's texts, from 0.
    #[inline]
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

#[derive(Debug, Default)]
pub struct Texts(Vec<Arc<str>>);

impl Texts {
    #[inline]
    pub(crate) fn get(&self, id: NameId) -> &Arc<str> {
        &self.0[id.index()]
    }
}

/// Fills [`Texts`].
#[derive(Default)]
pub(crate) struct TextPool {
    texts: Texts,
    ids: HashMap<Arc<str>, NameId>,
}

impl TextPool {
    pub fn id_of(&mut self, text: &str) -> NameId {
        if let Some(&id) = self.ids.get(text) {
            return id;
        }
        let id = NameId(NonZeroU32::MIN.saturating_add(self.texts.0.len() as u32));
        let text: Arc<str> = text.into();
        self.texts.0.push(text.clone());
        self.ids.insert(text, id);
        id
    }

    /// Makes `ids` those of `texts`, and looks up only the ones that differ.
    pub fn renew<'a>(&mut self, ids: &mut Vec<NameId>, texts: impl Iterator<Item = &'a str>) {
        let mut length = 0;
        for text in texts {
            match ids.get_mut(length) {
                Some(id) if **self.texts.get(*id) == *text => {}
                Some(id) => *id = self.id_of(text),
                None => ids.push(self.id_of(text)),
            }
            length += 1;
        }
        ids.truncate(length);
    }

    pub fn finish(self) -> Texts {
        self.texts
    }
}
