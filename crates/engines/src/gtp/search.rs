//! Monte Carlo tree search. A move's value mixes its own playouts with all those in which its side
//! played there later (RAVE), and its prior says how much it is explored (PUCT).

use std::ops::Range;

use moveweave_numerics::random::Generator;
use moveweave_rules::go::PASS;
use moveweave_rules::{Color, Move};

use crate::gtp::playout::Playout;
use crate::gtp::sense::is_sensible;
use crate::predict::{FeatureState, Knowledge, MoveProbability, PredictionBuffers, PredictorModel};

/// A position gets its own moves once it has been played out this often.
const EXPAND_AFTER: f32 = 2.0;
/// The tree stops growing at this many moves, which take about 130 MB.
const MOST_MOVES: usize = 1 << 22;
/// The weight of the priors.
const EXPLORATION: f32 = 1.0;
/// With this many playouts of its own, a move's value owes half to them.
const RAVE_HALF: f32 = 500.0;

/// Playouts and the wins among them, a draw being half of one.
#[derive(Clone, Copy, Default)]
struct Record {
    playouts: f32,
    wins: f32,
}

impl Record {
    fn add(&mut self, result: f32) {
        self.playouts += 1.0;
        self.wins += result;
    }
}

/// A move of the tree. Its records are from the view of its side.
struct Branch {
    mv: Move,
    prior: f32,
    own: Record,
    later: Record,
    /// Empty until it is expanded.
    replies: Range<u32>,
}

impl Branch {
    fn new(mv: Move, prior: f32) -> Self {
        Self { mv, prior, own: Record::default(), later: Record::default(), replies: 0..0 }
    }

    /// `usual` is the value of its position, and stands in for what is not known.
    fn value(&self, usual: f32) -> f32 {
        let Self { own, later, .. } = self;
        let by_later = (later.wins + usual) / (later.playouts + 1.0);
        let weight = later.playouts + 1.0;
        let share = weight / (weight + own.playouts + weight * own.playouts / RAVE_HALF);
        share * by_later + (1.0 - share) * own.wins / own.playouts.max(1.0)
    }
}

/// Gives the moves of a position their priors.
pub struct Guide<'a> {
    pub model: &'a PredictorModel,
    pub knowledge: Knowledge,
    pub scratch: &'a mut PredictionBuffers,
    pub root: &'a FeatureState,
}

pub struct Search<'a> {
    guide: Guide<'a>,
    scene: FeatureState,
    start: Playout,
    compensation: f64,
    /// The first stands for the last move before the search.
    branches: Vec<Branch>,
    path: Vec<usize>,
}

impl<'a> Search<'a> {
    /// Among these moves, of which there is at least one.
    pub fn new(
        guide: Guide<'a>,
        start: Playout,
        compensation: f64,
        moves: &[MoveProbability],
    ) -> Self {
        let scene = guide.root.clone();
        let branches = vec![Branch::new(PASS, 1.0)];
        let mut search = Self { guide, scene, start, compensation, branches, path: Vec::new() };
        search
            .branches
            .extend(moves.iter().map(|chance| Branch::new(chance.mv, chance.probability)));
        search.adopt(0, 1);
        search
    }

    /// The move with the most playouts, and the share of them that it won.
    pub fn best(&self) -> (Move, f32) {
        let most = |a: &&Branch, b: &&Branch| {
            a.own.playouts.total_cmp(&b.own.playouts).then(a.own.wins.total_cmp(&b.own.wins))
        };
        let best = self.replies_to(0).iter().max_by(most).expect("a search has a move");
        (best.mv, best.own.wins / best.own.playouts.max(1.0))
    }

    /// Walks down the tree, plays out the position there, and notes the result along the way.
    pub fn play_once(&mut self, rng: &mut Generator) {
        let mut playout = self.start.clone();
        let mut branch = 0;
        self.path.clear();
        self.path.push(branch);
        loop {
            if self.branches[branch].replies.is_empty() {
                let is_ripe = self.branches[branch].own.playouts >= EXPAND_AFTER;
                if !is_ripe || self.branches.len() >= MOST_MOVES || self.has_ended() {
                    break;
                }
                self.expand(branch, &playout);
            }
            branch = self.most_urgent_reply(branch);
            self.path.push(branch);
            playout.play(self.branches[branch].mv);
        }
        playout.finish(rng);
        self.note_result(&playout);
    }

    fn has_ended(&self) -> bool {
        matches!(self.path[..], [_, .., a, b] if [a, b].map(|i| self.branches[i].mv) == [PASS; 2])
    }

    fn replies_to(&self, branch: usize) -> &[Branch] {
        let Range { start, end } = self.branches[branch].replies;
        &self.branches[start as usize..end as usize]
    }

    fn most_urgent_reply(&self, branch: usize) -> usize {
        let Record { playouts, wins } = self.branches[branch].own;
        let usual = 1.0 - (wins + 0.5) / (playouts + 1.0);
        let exploration = EXPLORATION * (playouts + 1.0).sqrt();

        let mut best = (0, f32::MIN);
        for (place, reply) in self.replies_to(branch).iter().enumerate() {
            let urgency =
                reply.value(usual) + exploration * reply.prior / (reply.own.playouts + 1.0);
            if urgency > best.1 {
                best = (place, urgency);
            }
        }
        self.branches[branch].replies.start as usize + best.0
    }

    /// The path leads to `branch`, and `playout` has come along it.
    fn expand(&mut self, branch: usize, playout: &Playout) {
        let first = self.branches.len();
        let is_worth_trying = |mv| is_sensible(playout.board(), playout.to_move(), mv);
        let Guide { model, knowledge, scratch, root } = &mut self.guide;

        // Without knowledge no scene is needed, and equal time must not charge for one.
        if *knowledge == Knowledge::None {
            let points = playout.empty_points().iter().filter(|&&point| is_worth_trying(point));
            self.branches.extend(points.map(|&point| Branch::new(point, 1.0)));
        } else {
            self.scene.clone_from(root);
            self.path[1..].iter().for_each(|&step| self.scene.play(self.branches[step].mv));
            let chances = model.predict(&self.scene, *knowledge, scratch).iter();
            let chances = chances.filter(|chance| is_worth_trying(chance.mv));
            self.branches.extend(chances.map(|chance| Branch::new(chance.mv, chance.probability)));
        }
        if self.branches.len() == first {
            self.branches.push(Branch::new(PASS, 1.0));
        }
        self.adopt(branch, first);
    }

    /// Makes the branches from `first` on the replies to `branch`, with priors that add up to 1.
    fn adopt(&mut self, branch: usize, first: usize) {
        let replies = &mut self.branches[first..];
        let total: f32 = replies.iter().map(|reply| reply.prior).sum();
        replies.iter_mut().for_each(|reply| reply.prior /= total.max(f32::MIN_POSITIVE));
        self.branches[branch].replies = first as u32..self.branches.len() as u32;
    }

    fn note_result(&mut self, playout: &Playout) {
        let lead = f64::from(playout.black_lead()) - self.compensation;
        let for_black = if lead == 0.0 { 0.5 } else { f32::from(lead > 0.0) };

        let mut to_move = self.start.to_move();
        for &branch in &self.path {
            let result = if to_move == Color::Black { for_black } else { 1.0 - for_black };
            self.branches[branch].own.add(1.0 - result);
            let Range { start, end } = self.branches[branch].replies;
            for reply in &mut self.branches[start as usize..end as usize] {
                if playout.first_player_at(reply.mv) == Some(to_move) {
                    reply.later.add(result);
                }
            }
            to_move = !to_move;
        }
    }
}
