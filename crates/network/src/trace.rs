//! Turns one game into nodes and links. Every counted move goes through these loops.

use moveweave_numerics::random;
use moveweave_rules::go::PASS;
use moveweave_rules::{AnyBoard, Game, GameKind, GameMoves, Move, MoveTacticSet, Position};
use moveweave_store::{GameId, MoveSurroundings, Selection, StoredGame};
use rand::seq::SliceRandom;

use crate::catalogue::NO_SLOT;
use crate::replies::ReplyDelayFinder;
use crate::{NO_NODE, NetworkDefinition, Node, NodeLabels, Pattern, PatternCatalogue};

/// The nodes and links of one game. Tracing the next game reuses the buffers.
#[derive(Debug, Clone, Default)]
pub struct GameNodesAndLinks {
    /// The node of each move.
    pub nodes: Vec<Node>,
    /// The tactics of each move, once [`Self::find_tactics`] has been called.
    pub tactics: Vec<MoveTacticSet>,
    /// The indices of the moves that are in the phase, by a counted side, and not passes.
    pub counted: Vec<u32>,
    /// The counted links, as the indices of their two moves, sorted by the first.
    pub links: Vec<(u32, u32)>,
    replies: ReplyDelayFinder,
}

impl GameNodesAndLinks {
    /// Traces a game by replaying it. `sides` comes from [`NetworkDefinition::sides`].
    fn follow(&mut self, definition: &NetworkDefinition, play: GameMoves<'_>, sides: [bool; 2]) {
        let window = definition.window(play.moves.len());
        self.find_nodes(definition.pattern, play.until(window.end));
        self.find_links(definition, play, sides);
    }

    /// Traces a game, without a replay if the reader has recorded its neighbourhoods.
    pub fn follow_game(&mut self, definition: &NetworkDefinition, game: &Game) {
        let play = game.play();
        let sides = definition.sides(&game.facts, game.players());
        if game.neighbourhoods.is_empty() || definition.pattern == Pattern::Atari {
            return self.follow(definition, play, sides);
        }

        let catalogue = definition.pattern.catalogue().go();
        let moves = play.moves.iter().zip(&game.neighbourhoods).enumerate();
        self.nodes.clear();
        self.nodes.extend(moves.map(|(index, (&mv, around))| {
            if mv == PASS { NO_SLOT } else { catalogue.slot(around.seen_by(play.mover(index)), 0) }
        }));
        catalogue.replace_slots_by_nodes(&mut self.nodes);

        self.find_links(definition, play, sides);
    }

    pub fn trace_stored(
        &mut self,
        definition: &NetworkDefinition,
        selection: &Selection,
        game: GameId,
    ) {
        let (surroundings, game) = (selection.surroundings(game), selection.game(game));
        let sides = definition.sides(&game.facts(), game.players());
        match (&definition.labels, surroundings) {
            (Some(labels), _) => self.follow_tokens(definition, labels, game, sides),
            (None, Some(around)) => {
                self.follow_surroundings(definition, game.play(), around, sides)
            }
            (None, None) => self.follow(definition, game.play(), sides),
        }
    }

    /// Traces a Go game whose moves' surroundings are known, without a replay.
    fn follow_surroundings(
        &mut self,
        definition: &NetworkDefinition,
        play: GameMoves<'_>,
        surroundings: &[MoveSurroundings],
        sides: [bool; 2],
    ) {
        let catalogue = definition.pattern.catalogue().go();
        let window = definition.window(play.moves.len());
        let moves = play.moves[..window.end].iter().zip(surroundings);
        self.nodes.clear();
        self.nodes.extend(moves.map(
            |(&mv, &around)| {
                if mv == PASS { NO_SLOT } else { catalogue.slot_in(around) }
            },
        ));
        catalogue.replace_slots_by_nodes(&mut self.nodes);
        self.find_links(definition, play, sides);
    }

    /// Traces a sequence, in which each token links to the next. The sides take turns.
    fn follow_tokens(
        &mut self,
        definition: &NetworkDefinition,
        labels: &NodeLabels,
        sequence: StoredGame<'_>,
        sides: [bool; 2],
    ) {
        let node =
            |token| labels.node(token).expect("the labels are the tokens of these sequences");
        self.nodes.clear();
        self.nodes.extend(sequence.tokens().iter().map(node));

        let (window, play) = (definition.window(self.nodes.len()), sequence.play());
        let counted = window.clone().filter(|&index| sides[play.mover(index) as usize]);
        self.counted.clear();
        self.counted.extend(counted.map(|index| index as u32));
        let targets = self.counted.iter().filter(|&&index| index as usize > window.start);
        self.links.clear();
        self.links.extend(targets.map(|&index| (index - 1, index)));
        if let Some(seed) = definition.shuffle {
            self.shuffle_targets(seed, self.nodes.len(), window.end);
        }
    }

    /// Returns the counted links as pairs of nodes.
    pub fn node_links(&self) -> impl ExactSizeIterator<Item = (Node, Node)> {
        self.links.iter().map(|&(from, to)| (self.nodes[from as usize], self.nodes[to as usize]))
    }

    pub fn counted_nodes(&self) -> impl Iterator<Item = Node> {
        self.counted.iter().map(|&index| self.nodes[index as usize])
    }

    pub fn find_nodes(&mut self, pattern: Pattern, play: GameMoves<'_>) {
        self.nodes.clear();
        self.nodes.resize(play.moves.len(), NO_SLOT);
        let nodes = self.nodes.as_mut_slice();
        match pattern.catalogue() {
            PatternCatalogue::Go(catalogue) => {
                Position::replay(play, |position, mv| {
                    if let AnyBoard::Go(board) = position.board()
                        && mv != PASS
                    {
                        nodes[position.ply()] = catalogue.slot_on(board, position.to_move(), mv);
                    }
                });
                catalogue.replace_slots_by_nodes(nodes);
            }
            PatternCatalogue::Chess(catalogue) => {
                Position::replay(play, |position, mv| {
                    if let AnyBoard::Chess(board) = position.board() {
                        nodes[position.ply()] = catalogue.node_on(board, position.to_move(), mv);
                    }
                });
            }
        }
    }

    pub fn find_tactics(&mut self, play: GameMoves<'_>) {
        let mut position = Position::before(play);
        self.tactics.clear();
        self.tactics.extend(play.moves.iter().map(|&mv| position.play_with_tactics(mv)));
    }

    /// Finds the counted moves and links. `nodes` must be filled up to the end of the window.
    pub fn find_links(
        &mut self,
        definition: &NetworkDefinition,
        play: GameMoves<'_>,
        sides: [bool; 2],
    ) {
        let window = definition.window(play.moves.len());
        let ordinary = (play.kind == GameKind::Chess960).then(|| with_ordinary_castling(play));
        let moves = &ordinary.as_deref().unwrap_or(play.moves)[window.clone()];
        self.replies.find(play.kind, moves, definition.distance);
        let counts_by_parity = [0, 1].map(|index| sides[play.mover(index) as usize]);

        // A branch would often be mispredicted, so every entry is written, and then overwritten
        // unless it counts.
        self.counted.resize(moves.len(), 0);
        self.links.resize(moves.len(), (0, 0));
        let counted = self.counted.as_mut_slice();
        let links = self.links.as_mut_slice();
        let mut moves_kept = 0;
        let mut links_kept = 0;
        let nodes = (window.start..).zip(&self.nodes[window.clone()]);
        for ((index, &node), gap) in nodes.zip(self.replies.gaps()) {
            let next = index + usize::from(*gap);
            let is_move = node != NO_NODE;
            counted[moves_kept] = index as u32;
            links[links_kept] = (index as u32, next as u32);
            moves_kept += usize::from(is_move & counts_by_parity[index % 2]);
            links_kept += usize::from(is_move & (next > index) & counts_by_parity[next % 2]);
        }
        self.counted.truncate(moves_kept);
        self.links.truncate(links_kept);

        if let Some(seed) = definition.shuffle {
            self.shuffle_targets(seed, play.moves.len(), window.end);
        }
    }

    /// Permutes the targets of the links. The permutation does not depend on the game's position in
    /// the input, on the thread, or on whether the nodes after the window are known.
    fn shuffle_targets(&mut self, seed: u64, moves: usize, window_end: usize) {
        let mut hash_of_game = moves as u64;
        for &node in &self.nodes[..window_end] {
            hash_of_game = random::mix(hash_of_game ^ u64::from(node));
        }

        let mut targets: Vec<_> = self.links.iter().map(|&(_, target)| target).collect();
        targets.shuffle(&mut random::generator(seed, hash_of_game));
        for ((_, target), shuffled) in self.links.iter_mut().zip(targets) {
            *target = shuffled;
        }
    }
}

/// Returns the moves of a chess game, with castling as a move to the square where the king lands.
fn with_ordinary_castling(play: GameMoves<'_>) -> Vec<Move> {
    let mut moves = Vec::with_capacity(play.moves.len());
    Position::replay(play, |position, mv| moves.push(position.chess_board().as_ordinary_move(mv)));
    moves
}
