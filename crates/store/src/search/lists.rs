/// One list for each game of a block, stored end to end.
pub(crate) struct PerGameLists<T> {
    items: Box<[T]>,
    /// The offset at which each list starts, followed by the end of the last list.
    starts: Box<[u32]>,
}

impl<T> PerGameLists<T> {
    pub fn of<G>(games: impl Iterator<Item = G>, mut append: impl FnMut(G, &mut Vec<T>)) -> Self {
        let mut items = Vec::new();
        let mut starts = vec![0];
        for game in games {
            append(game, &mut items);
            starts.push(items.len() as u32);
        }
        Self { items: items.into(), starts: starts.into() }
    }

    #[inline]
    pub fn get(&self, index: usize) -> &[T] {
        &self.items[self.starts[index] as usize..self.starts[index + 1] as usize]
    }
}
