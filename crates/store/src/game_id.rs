/// The number of a game in its [`GameStore`](crate::GameStore), counted from 0 in input order.
///
/// A game has the same id in every selection of that store.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GameId(pub(crate) u32);

impl GameId {
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}
