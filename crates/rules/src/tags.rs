/// A game's headers as written, in order, packed into two allocations.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct RawGameTags {
    text: String,
    /// The offsets in `text` at which each header's name and value end.
    ends: Vec<(u32, u32)>,
    /// A one-word Bloom filter of the names, which rules out most repeats without a search.
    name_bits: u64,
}

impl RawGameTags {
    #[inline]
    pub fn with_capacity(tags: usize, bytes: usize) -> Self {
        Self { text: String::with_capacity(bytes), ends: Vec::with_capacity(tags), name_bits: 0 }
    }

    /// Adds a header. The values of a repeated name are joined by line breaks.
    pub fn push(&mut self, name: &str, value: &str) {
        let (first, last) = name.bytes().next().zip(name.bytes().last()).unwrap_or_default();
        let bit = 1 << ((usize::from(first) * 7 + usize::from(last) * 3 + name.len()) % 64);
        let find_earlier = || self.iter().position(|(known, _)| known == name);
        if let Some(earlier) = (self.name_bits & bit != 0).then(find_earlier).flatten() {
            return self.extend_value(earlier, &format!("\n{value}"));
        }
        self.name_bits |= bit;
        self.text.push_str(name);
        let name_end = self.text.len() as u32;
        self.text.push_str(value);
        self.ends.push((name_end, self.text.len() as u32));
    }

    fn extend_value(&mut self, tag: usize, more: &str) {
        let added = more.len() as u32;
        self.text.insert_str(self.ends[tag].1 as usize, more);
        self.ends[tag].1 += added;
        for (name_end, end) in &mut self.ends[tag + 1..] {
            *name_end += added;
            *end += added;
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        let mut start = 0;
        self.ends.iter().map(move |&(name_end, end)| {
            let name_end = name_end as usize;
            let end = end as usize;
            let tag = (&self.text[start..name_end], &self.text[name_end..end]);
            start = end;
            tag
        })
    }

    /// Returns the value of the header called `name`, ignoring ASCII case.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }
}
