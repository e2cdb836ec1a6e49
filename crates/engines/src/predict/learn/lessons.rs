//! A game's positions as the rankers learn from them.

use std::ops::Range;

use moveweave_rules::Move;
use moveweave_store::GameId;

use crate::predict::features::Descriptions;
use crate::predict::model::{Screen, Shortlist, Vectorised};
use crate::predict::positions::Positions;
use crate::predict::scene::{View, WithView};

/// One position.
pub struct Lesson {
    /// Among those of its game.
    pub candidates: Range<usize>,
    /// `None` if the move was no candidate.
    pub played: Option<usize>,
    /// The odds of all other moves together.
    pub rest: f32,
}

#[derive(Default)]
pub struct GameLessons {
    pub lessons: Vec<Lesson>,
    /// Of all their candidates: the screen's odds, and what each ranker sees.
    pub odds: Vec<f32>,
    pub patterns: Descriptions,
    pub network: Descriptions,
}

impl GameLessons {
    pub fn of(
        positions: &Positions<'_>,
        game: GameId,
        screen: &Screen,
        communities: &[u8],
    ) -> Self {
        let mut lessons = Self::default();
        let mut shortlist = Shortlist::new();
        positions.scenes(game, |scene, played| {
            let shortlist = &mut shortlist;
            let add = AddLesson { to: &mut lessons, screen, communities, shortlist, played };
            pulp::Arch::new().dispatch(Vectorised(scene, add));
        });
        lessons
    }
}

struct AddLesson<'a> {
    to: &'a mut GameLessons,
    screen: &'a Screen,
    communities: &'a [u8],
    shortlist: &'a mut Shortlist,
    played: Move,
}

impl WithView for AddLesson<'_> {
    type Output = ();

    #[inline(always)]
    fn with_view(self, view: &impl View) {
        let GameLessons { lessons, odds, patterns, network } = self.to;
        self.screen.fill(view, self.shortlist);

        let first = odds.len();
        let mut played = None;
        let mut rest = 1.0;
        for (mv, standing) in self.shortlist.candidates() {
            if mv == self.played {
                played = Some(odds.len());
            }
            rest -= standing.probability;
            odds.push(standing.probability);
            view.study(mv, standing, &mut (patterns.next_move(), network.next_move()));
            view.links(mv, self.communities, network);
        }
        let candidates = first..odds.len();
        lessons.push(Lesson { candidates, played, rest: f32::max(rest, 0.0) });
    }
}
