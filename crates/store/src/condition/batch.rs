//! Tests games in batches, so that the kind of test is matched once and not for each game.

pub struct GamesWithPassFlags<'a, G> {
    pub games: &'a [G],
    pub has_passed: &'a mut [bool],
}

impl<G> GamesWithPassFlags<'_, G> {
    #[inline]
    pub fn pass_if(&mut self, mut passes: impl FnMut(&G) -> bool) {
        for (game, has_passed) in self.games.iter().zip(&mut *self.has_passed) {
            *has_passed = *has_passed || passes(game);
        }
    }
}
