//! Monte Carlo tree search. A move's value mixes its own playouts with all those in which its side
//! played there later (RAVE), and its prior says how much it is explored (PUCT).

use std::cmp::Ordering;
use std::iter::successors;
use std::ops::Range;

use moveweave_numerics::random::RandomGenerator;
use moveweave_rules::go::PASS;
use moveweave_rules::{Color, Move};

use crate::gtp::playout::Playout;
use crate::gtp::sensible_moves::is_sensible;
use crate::predict::{FeatureState, Knowledge, MoveProbability, PredictionBuffers, PredictorModel};

/// A node of the search tree is expanded once it has had this many playouts.
const EXPAND_AFTER: f32 = 2.0;
/// The tree stops growing at this many nodes, which take about 130 MB.
const MOST_NODES: usize = 1 << 22;
/// The weight of the priors in the PUCT formula.
const EXPLORATION: f32 = 1.0;
/// At this many playouts of its own, a move's value is half their result and half its RAVE value.
const RAVE_HALF: f32 = 500.0;

/// A number of playouts and the wins among them. A draw counts as half a win.
#[derive(Clone, Copy, Default)]
struct PlayoutWinCount {
    playouts: f32,
    wins: f32,
}

impl PlayoutWinCount {
    fn add(&mut self, result: f32) {
        self.playouts += 1.0;
        self.wins += result;
    }

    fn by_playouts(&self, other: &Self) -> Ordering {
        self.playouts.total_cmp(&other.playouts).then(self.wins.total_cmp(&other.wins))
    }
}

/// One move's line, playouts and win rate after a search.
pub struct AnalysedMove {
    /// The move and the replies with the most playouts.
    pub line: Vec<Move>,
    pub visits: u32,
    /// The share of the playouts that the mover won.
    pub win_rate: f32,
    pub prior: f32,
}

/// A move in the search tree. Its wins are counted for the side that makes the move.
#[derive(Default)]
struct MonteCarloTreeNode {
    mv: Move,
    prior: f32,
    own: PlayoutWinCount,
    rave: PlayoutWinCount,
    /// The indices of the child nodes. The range is empty until the node is expanded.
    children: Range<u32>,
}

impl MonteCarloTreeNode {
    fn new(mv: Move, prior: f32) -> Self {
        Self { mv, prior, ..Self::default() }
    }

    fn of(chance: &MoveProbability) -> Self {
        Self::new(chance.mv, chance.probability)
    }

    /// Returns the move's estimated win rate. The position's value, `usual`, is its first guess.
    fn value(&self, usual: f32) -> f32 {
        let Self { own, rave, .. } = self;
        let rave_value = (rave.wins + usual) / (rave.playouts + 1.0);
        let weight = rave.playouts + 1.0;
        let share = weight / (weight + own.playouts + weight * own.playouts / RAVE_HALF);
        share * rave_value + (1.0 - share) * own.wins / own.playouts.max(1.0)
    }
}

pub struct MovePriorSource<'a> {
    pub model: &'a PredictorModel,
    pub knowledge: Knowledge,
    pub buffers: &'a mut PredictionBuffers,
    pub root: &'a FeatureState,
}

pub struct MonteCarloTreeSearch<'a> {
    priors: MovePriorSource<'a>,
    state: FeatureState,
    start: Playout,
    white_bonus: f64,
    /// The nodes of the tree. The first is the root, which stands for the last move played.
    nodes: Vec<MonteCarloTreeNode>,
    path: Vec<usize>,
}

impl<'a> MonteCarloTreeSearch<'a> {
    /// Starts a search among `moves`, which must not be empty.
    pub fn new(
        priors: MovePriorSource<'a>,
        start: Playout,
        white_bonus: f64,
        moves: &[MoveProbability],
    ) -> Self {
        let state = priors.root.clone();
        let mut nodes = vec![MonteCarloTreeNode::new(PASS, 1.0)];
        nodes.extend(moves.iter().map(MonteCarloTreeNode::of));
        let mut search = Self { priors, state, start, white_bonus, nodes, path: Vec::new() };
        search.attach_children(0, 1);
        search
    }

    /// Returns the moves that have been tried, first the one with the most playouts.
    pub fn tried_moves(&self) -> Vec<AnalysedMove> {
        let mut tried =
            Vec::from_iter(self.children_of(0).iter().filter(|it| it.own.playouts > 0.0));
        tried.sort_by(|a, b| a.own.by_playouts(&b.own));
        let describe = |node: &MonteCarloTreeNode| AnalysedMove {
            line: successors(Some(node), |node| self.main_reply(node)).map(|it| it.mv).collect(),
            visits: node.own.playouts as u32,
            win_rate: node.own.wins / node.own.playouts,
            prior: node.prior,
        };
        tried.into_iter().rev().map(describe).collect()
    }

    fn main_reply(&self, node: &MonteCarloTreeNode) -> Option<&MonteCarloTreeNode> {
        let replies = &self.nodes[node.children.start as usize..node.children.end as usize];
        replies.iter().filter(|it| it.own.playouts > 0.0).max_by(|a, b| a.own.by_playouts(&b.own))
    }

    /// Walks down the tree, plays out the position there, and records the result along the path.
    pub fn play_once(&mut self, rng: &mut RandomGenerator) {
        let mut playout = self.start.clone();
        let mut node = 0;
        self.path.clear();
        self.path.push(node);
        loop {
            if self.nodes[node].children.is_empty() {
                let is_due = self.nodes[node].own.playouts >= EXPAND_AFTER;
                if !is_due || self.nodes.len() >= MOST_NODES || self.has_ended() {
                    break;
                }
                self.expand(node, &playout);
            }
            node = self.select_child(node);
            self.path.push(node);
            playout.play(self.nodes[node].mv);
        }
        playout.finish(rng);
        self.record_result(&playout);
    }

    fn has_ended(&self) -> bool {
        matches!(self.path[..], [_, .., a, b] if [a, b].map(|i| self.nodes[i].mv) == [PASS; 2])
    }

    fn children_of(&self, node: usize) -> &[MonteCarloTreeNode] {
        let Range { start, end } = self.nodes[node].children;
        &self.nodes[start as usize..end as usize]
    }

    fn select_child(&self, node: usize) -> usize {
        let PlayoutWinCount { playouts, wins } = self.nodes[node].own;
        let usual = 1.0 - (wins + 0.5) / (playouts + 1.0);
        let exploration = EXPLORATION * (playouts + 1.0).sqrt();

        let mut best = (0, f32::MIN);
        for (place, child) in self.children_of(node).iter().enumerate() {
            let score = child.value(usual) + exploration * child.prior / (child.own.playouts + 1.0);
            if score > best.1 {
                best = (place, score);
            }
        }
        self.nodes[node].children.start as usize + best.0
    }

    /// Adds the children of `node`. The current path ends at `node`, and `playout` has followed it.
    fn expand(&mut self, node: usize, playout: &Playout) {
        let first = self.nodes.len();
        let is_worth_trying = |mv| is_sensible(playout.board(), playout.to_move(), mv);
        let MovePriorSource { model, knowledge, buffers, root } = &mut self.priors;

        // Uniform priors need no feature state, and a match at equal time must not pay for one.
        if *knowledge == Knowledge::None {
            let points = playout.empty_points().iter().filter(|&&point| is_worth_trying(point));
            self.nodes.extend(points.map(|&point| MonteCarloTreeNode::new(point, 1.0)));
        } else {
            self.state.clone_from(root);
            self.path[1..].iter().for_each(|&step| self.state.play(self.nodes[step].mv));
            let chances = model.predict(&self.state, *knowledge, buffers).iter();
            let chances = chances.filter(|chance| is_worth_trying(chance.mv));
            self.nodes.extend(chances.map(MonteCarloTreeNode::of));
        }
        if self.nodes.len() == first {
            self.nodes.push(MonteCarloTreeNode::new(PASS, 1.0));
        }
        self.attach_children(node, first);
    }

    /// Makes the nodes from `first` on the children of `node`, and scales their priors to sum to 1.
    fn attach_children(&mut self, node: usize, first: usize) {
        let children = &mut self.nodes[first..];
        let total: f32 = children.iter().map(|child| child.prior).sum();
        children.iter_mut().for_each(|child| child.prior /= total.max(f32::MIN_POSITIVE));
        self.nodes[node].children = first as u32..self.nodes.len() as u32;
    }

    fn record_result(&mut self, playout: &Playout) {
        let lead = f64::from(playout.black_lead()) - self.white_bonus;
        let for_black = if lead == 0.0 { 0.5 } else { f32::from(lead > 0.0) };

        let mut to_move = self.start.to_move();
        for &node in &self.path {
            let result = if to_move == Color::Black { for_black } else { 1.0 - for_black };
            self.nodes[node].own.add(1.0 - result);
            let Range { start, end } = self.nodes[node].children;
            for child in &mut self.nodes[start as usize..end as usize] {
                if playout.first_player_at(child.mv) == Some(to_move) {
                    child.rave.add(result);
                }
            }
            to_move = !to_move;
        }
    }
}
