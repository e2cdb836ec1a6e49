//! One game as nodes and links.

use moveweave_numerics::random;
use moveweave_rules::chess::{self, Position};
use moveweave_rules::go::{self, Board, PASS};
use moveweave_rules::{GameStore, Kind, Play, Tactics};
use rand::seq::SliceRandom;

use crate::{Catalogue, Definition, Node, Pattern};

/// The node of a pass.
pub const NO_NODE: Node = Node::MAX;

/// Further from every point than any distance, and small enough for the byte arithmetic below.
const NOWHERE: u8 = 100;
const EACH_BYTE: u64 = u64::from_ne_bytes([1; 8]);

/// The last game traced. Its buffers are used again, so tracing allocates nothing.
#[derive(Debug, Clone, Default)]
pub struct Trace {
    /// Each move's node.
    pub nodes: Vec<Node>,
    /// Each move's tactics, after [`Self::find_tactics`].
    pub tactics: Vec<Tactics>,
    /// The moves that count, by index: in the window, by the side, and no pass.
    pub counted: Vec<u16>,
    /// The links that count, as the indices of their two moves, by source.
    pub links: Vec<(u16, u16)>,
    columns: Vec<u8>,
    rows: Vec<u8>,
}

impl Trace {
    /// `sides` comes from [`Definition::sides`].
    pub fn follow(&mut self, definition: &Definition, play: Play<'_>, sides: [bool; 2]) {
        let window = definition.window(play.moves.len());
        self.find_nodes(definition.pattern, Play { moves: &play.moves[..window.end], ..play });
        self.find_links(definition, play, sides);
    }

    pub fn follow_stored(&mut self, definition: &Definition, store: &GameStore, game: u32) {
        self.follow(
            definition,
            store.play(game),
            definition.sides(&store.game(game).facts, store.players(game)),
        );
    }

    /// The links as pairs of nodes.
    pub fn node_links(&self) -> impl ExactSizeIterator<Item = (Node, Node)> {
        self.links
            .iter()
            .map(|&(from, to)| (self.nodes[usize::from(from)], self.nodes[usize::from(to)]))
    }

    pub fn counted_nodes(&self) -> impl Iterator<Item = Node> {
        self.counted.iter().map(|&index| self.nodes[usize::from(index)])
    }

    pub fn find_nodes(&mut self, pattern: Pattern, play: Play<'_>) {
        self.nodes.clear();
        let moves = play.moves.iter().enumerate().map(|(index, &mv)| (play.mover(index), mv));
        match (pattern.catalogue(), play.kind) {
            (Catalogue::Go(catalogue), Kind::Go { size }) => {
                let mut board = Board::at_start(&play, size);
                self.nodes.extend(moves.map(|(mover, mv)| {
                    let slot = if mv == PASS { 0 } else { catalogue.slot_on(&board, mover, mv) };
                    board.replay(mover, mv);
                    slot
                }));
                self.nodes.iter_mut().for_each(|slot| *slot = catalogue.node_in(*slot));
            }
            (Catalogue::Chess(catalogue), Kind::Chess) => {
                let mut position = Position::START;
                self.nodes.extend(moves.map(|(mover, mv)| {
                    let node = catalogue.node_on(&position, mover, mv);
                    position.replay(mv);
                    node
                }));
            }
            _ => unreachable!("a definition's pattern suits its game"),
        }
    }

    pub fn find_tactics(&mut self, play: Play<'_>) {
        self.tactics.clear();
        if let Kind::Go { size } = play.kind {
            let mut board = Board::at_start(&play, size);
            self.tactics.extend(
                play.moves
                    .iter()
                    .enumerate()
                    .map(|(index, &mv)| board.replay_with_tactics(play.mover(index), mv)),
            );
        } else {
            let (mut position, mut previous) = (Position::START, None);
            self.tactics.extend(
                play.moves
                    .iter()
                    .map(|&mv| previous.insert((mv, position.replay_with_tactics(mv, previous))).1),
            );
        }
    }

    /// Needs the nodes up to the end of the window.
    pub fn find_links(&mut self, definition: &Definition, play: Play<'_>, sides: [bool; 2]) {
        let window = definition.window(play.moves.len());
        let points = play.moves[..window.end].iter().map(|&mv| match play.kind {
            Kind::Go { .. } => go::coordinates(mv).unwrap_or((NOWHERE, NOWHERE)),
            Kind::Chess => {
                (chess::destination(mv).file() as u8, chess::destination(mv).rank() as u8)
            }
        });
        self.columns.clear();
        self.rows.clear();
        self.columns.extend(points.clone().map(|point| point.0).chain([NOWHERE; 8]));
        self.rows.extend(points.map(|point| point.1).chain([NOWHERE; 8]));
        self.counted.clear();
        self.links.clear();
        let distance = definition.distance.min(go::MAX_SIZE.into()) as u8;
        let by_parity = [0, 1].map(|index| sides[play.mover(index) as usize]);
        for index in window.clone() {
            if self.nodes[index] == NO_NODE {
                continue;
            }
            if by_parity[index % 2] {
                self.counted.push(index as u16);
            }
            if let Some(next) =
                self.next_near(index, window.end, distance).filter(|next| by_parity[next % 2])
            {
                self.links.push((index as u16, next as u16));
            }
        }
        if let Some(seed) = definition.shuffle {
            self.shuffle_targets(seed, play);
        }
    }

    /// The first move after `index` within `distance` of it. Eight moves are tested at once.
    #[inline]
    fn next_near(&self, index: usize, end: usize, distance: u8) -> Option<usize> {
        // A byte keeps its top bit where a subtraction from 128 more does not borrow.
        let within = |line: &[u8], from: usize| {
            let others = line[from..].first_chunk().map_or(0, |&bytes| u64::from_le_bytes(bytes));
            let not_below = others + EACH_BYTE * u64::from(128 + distance - line[index]);
            let not_above = EACH_BYTE * u64::from(128 + distance + line[index]) - others;
            not_below & not_above & (EACH_BYTE << 7)
        };
        (index + 1..end).step_by(8).find_map(|from| {
            let near = within(&self.columns, from) & within(&self.rows, from);
            (near != 0).then(|| from + near.trailing_zeros() as usize / 8)
        })
    }

    /// The order depends on the game alone, not on its place in the input or on the thread.
    fn shuffle_targets(&mut self, seed: u64, play: Play<'_>) {
        let game = self
            .nodes
            .iter()
            .fold(play.moves.len() as u64, |hash, &node| random::mix(hash ^ u64::from(node)));
        let mut targets: Vec<_> = self.links.iter().map(|link| link.1).collect();
        targets.shuffle(&mut random::generator(seed, game));
        self.links.iter_mut().zip(targets).for_each(|(link, target)| link.1 = target);
    }
}
