//! What is common enough to be tested, and the counters that a player's moves add to.

use foldhash::HashMap;
use moveweave_network::compare::GameGroup;
use moveweave_network::{GameTrace, Network, Node, count_selection};
use moveweave_openings::{LinePlan, Lines};
use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::go::PASS;
use moveweave_rules::{Color, GameKind, GameMoves};
use moveweave_store::{GameId, Selection};

use crate::contrast::Feature;

/// The number of a counter.
pub type Counter = u32;
pub const ALL_MOVES: Counter = 0;

/// No longer line is tested.
pub const MOST_PLIES: usize = 30;

/// A feature is tested if it is one in so many moves, or lines.
const RAREST_PATTERN: u64 = 5000;
const RAREST_LINE: u64 = 500;

/// Rarer features could not stand out, and would only add to the number of tests.
fn least_count(all: u64, one_in: u64) -> u64 {
    (all / one_in).clamp(20, 200)
}

/// How often a line must occur among so many to be tested.
pub fn least_line_count(lines: u64) -> u64 {
    least_count(lines, RAREST_LINE)
}

pub struct Question {
    pub feature: Feature,
    pub part: Counter,
    pub whole: Counter,
}

/// One side of one game.
pub type Seat = (GameId, Color);

#[derive(Default)]
pub struct FeatureSet {
    pub questions: Vec<Question>,
    /// For each counter, the question whose part it is.
    pub asked_by: Vec<Option<usize>>,
    patterns: HashMap<Node, Counter>,
    links_from: HashMap<Node, Counter>,
    replies: HashMap<(Node, Node), Counter>,
    lines: HashMap<Seat, Vec<Counter>>,
}

impl FeatureSet {
    pub fn new(
        selection: &Selection,
        [a, b]: &[GameGroup; 2],
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let mut ballot = Self::default();
        let all_moves = ballot.whole();
        debug_assert_eq!(all_moves, ALL_MOVES);

        let mut both = count_selection(&a.definition, selection, &a.games, progress)?;
        let of_b = count_selection(&b.definition, selection, &b.games, progress)?;
        both.add(Network { definition: a.definition.clone(), ..of_b });
        ballot.ask_about_network(&both);

        // Lines start with the game, so they say nothing of how two phases differ.
        if a.definition.phase == b.definition.phase {
            let mut games = [&a.games[..], &b.games].concat();
            games.sort_unstable();
            games.dedup();
            let of_groups = selection.subset(games);
            for plan in LinePlan::every_kind(selection.kind()) {
                progress.check()?;
                ballot.ask_about_lines(&Lines::new(of_groups.clone(), plan));
            }
        }
        Ok(ballot)
    }

    fn whole(&mut self) -> Counter {
        self.asked_by.push(None);
        self.asked_by.len() as Counter - 1
    }

    fn ask(&mut self, feature: Feature, whole: Counter) -> Counter {
        let part = self.asked_by.len() as Counter;
        self.asked_by.push(Some(self.questions.len()));
        self.questions.push(Question { feature, part, whole });
        part
    }

    fn ask_about_network(&mut self, network: &Network) {
        let least = least_count(network.counted_moves(), RAREST_PATTERN);
        for (node, &count) in (0..).zip(&network.counts) {
            if count >= least {
                let part = self.ask(Feature::Pattern(node), ALL_MOVES);
                self.patterns.insert(node, part);
            }

            let mut replies =
                network.links.from(node).filter(|&(_, count)| count >= least).peekable();
            if replies.peek().is_some() {
                let whole = self.whole();
                self.links_from.insert(node, whole);
                for (reply, _) in replies {
                    let part = self.ask(Feature::Reply(node, reply), whole);
                    self.replies.insert((node, reply), part);
                }
            }
        }
    }

    fn ask_about_lines(&mut self, lines: &Lines) {
        let least = least_line_count(lines.games.len() as u64) as usize;
        let tree = lines.tree();
        let mut unvisited = vec![tree.root()];
        while let Some(vertex) = unvisited.pop() {
            let mut children = lines.children(&tree, &vertex);
            children.retain(|(_, child)| child.games() >= least && child.depth <= MOST_PLIES);
            if children.is_empty() {
                continue;
            }

            let credit = |ballot: &mut Self, members: &[u32], counter| {
                for &line in members.iter().filter(|&&it| !lines.is_setup_stone(it, vertex.depth)) {
                    let seat = (lines.game(line), lines.mover(line, vertex.depth));
                    ballot.lines.entry(seat).or_default().push(counter);
                }
            };
            let whole = self.whole();
            credit(self, tree.games_of(&vertex), whole);
            for (mv, child) in children {
                // In a corner, a pass only says that the other side came back first.
                if lines.kind() == GameKind::Chess || mv != PASS {
                    let line = Feature::Line(lines.line_kind(), lines.path(&tree, &child).to_vec());
                    let part = self.ask(line, whole);
                    credit(self, tree.games_of(&child), part);
                }
                unvisited.push(child);
            }
        }
    }

    /// Calls `count` for all that one side did in the game that `trace` has followed.
    pub fn mark(
        &self,
        seat: Seat,
        play: GameMoves<'_>,
        trace: &GameTrace,
        mut count: impl FnMut(Counter),
    ) {
        let is_own = |index: u16| play.mover(index.into()) == seat.1;
        let node = |index: u16| trace.nodes[usize::from(index)];
        for &index in trace.counted.iter().filter(|&&index| is_own(index)) {
            count(ALL_MOVES);
            if let Some(&part) = self.patterns.get(&node(index)) {
                count(part);
            }
        }
        for &(from, to) in trace.links.iter().filter(|&&(_, to)| is_own(to)) {
            if let Some(&whole) = self.links_from.get(&node(from)) {
                count(whole);
                if let Some(&part) = self.replies.get(&(node(from), node(to))) {
                    count(part);
                }
            }
        }
        self.lines.get(&seat).into_iter().flatten().copied().for_each(count);
    }
}
