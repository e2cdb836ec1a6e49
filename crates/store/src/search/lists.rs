/// A list for each game of a block, end to end.
pub(crate) struct Lists<T> {
    items: Box<[T]>,
    /// Where each list starts, and then where the last one ends.
    starts: Box<[u32]>,
}

impl<T> Lists<T> {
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
    pub fn get(&self, place: usize) -> &[T] {
        &self.items[self.starts[place] as usize..self.starts[place + 1] as usize]
    }
}
