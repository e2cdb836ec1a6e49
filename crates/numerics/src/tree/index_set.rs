/// A set of indices that knows each member's rank. At two bits an index it stays in the cache,
/// where a table of the ranks of millions of games would not.
pub struct IndexSet {
    /// For each 32 indices, a bit for each member and the number of all earlier members.
    words: Vec<(u32, u32)>,
    members: u32,
}

impl IndexSet {
    /// Returns the set of the indices at which `flags` is true.
    pub fn of(flags: impl Iterator<Item = bool>) -> Self {
        let mut set = Self { words: Vec::new(), members: 0 };
        for (index, is_member) in flags.enumerate() {
            if index % 32 == 0 {
                set.words.push((0, set.members));
            }
            set.words[index / 32].0 |= u32::from(is_member) << (index % 32);
            set.members += u32::from(is_member);
        }
        set
    }

    pub fn len(&self) -> usize {
        self.members as usize
    }

    /// Returns the number of members before `index`, if `index` is a member.
    #[inline]
    pub fn rank(&self, index: u32) -> Option<u32> {
        let ((bits, earlier), bit) = (self.words[index as usize / 32], 1 << (index % 32));
        (bits & bit != 0).then(|| earlier + (bits & (bit - 1)).count_ones())
    }
}
