//! One position that a review shows, as a card on the page and as a chapter of the study.

use moveweave_engines::external::GameMove;
use moveweave_numerics::Proportion;
use moveweave_openings::GameIdAndColor;
use moveweave_review::{MoveLoss, RepeatedMove};
use moveweave_rules::go::{BoardSymmetry, GoCornerRegion, PASS};
use moveweave_rules::notes::Judgement;
use moveweave_rules::{Color, Game, GameKind, GameMoves, Move};
use moveweave_store::Selection;

use crate::diagram::{ComparedMoves, joseki_notes};
use crate::features::player::section::words;
use crate::game_link::GameLink;
use crate::words::{count, last_move_text, moves_text, number};
use crate::{BoardCard, Figure};

const GAMES_LINKED: usize = 3;
const PLIES_QUOTED: usize = 5;
/// The sides of a card's board in pixels. A whole Go board needs more room for its letters.
const BOARD_PIXELS: usize = 200;
const GO_BOARD_PIXELS: usize = 320;

pub(super) struct PositionAdvice {
    pub title: String,
    /// A real game up to the position, turned as the diagram is.
    pub board: Game,
    /// The corner and its line, if the page shows the position as a joseki.
    joseki: Option<(GoCornerRegion, Vec<Move>)>,
    /// The side of the player under review.
    pub viewer: Color,
    pub played: Move,
    pub mark: Option<Judgement>,
    /// The play that the engine expects after the move.
    pub reply: Vec<Move>,
    /// The lines that are better, the best first. Each has at least one move.
    pub better: Vec<Vec<Move>>,
    pub sentences: Vec<String>,
    pub games: Vec<GameLink>,
}

impl PositionAdvice {
    /// Starts the advice on a move of one game, which is turned by `turn`.
    pub fn of_move(selection: &Selection, mv: GameMove, turn: BoardSymmetry) -> Self {
        let mut board = Game::of(selection.play(mv.game).until(mv.index + 1));
        if let Some(size) = board.kind.size() {
            [board.setup_black, board.setup_white] = turn.setup_image(board.play(), size);
            board.moves.iter_mut().for_each(|mv| *mv = turn.apply(*mv, size));
            // An engine needs the komi, the handicap and the rules to judge the position again.
            let game = selection.game(mv.game);
            (board.facts.komi, board.facts.handicap) = (game.facts().komi, game.facts().handicap);
            game.tags()
                .filter(|(name, _)| *name == "RU")
                .for_each(|(name, it)| board.tags.push(name, it));
        }
        let played = board.moves.pop().expect("the game has the move");
        let viewer = board.play().mover(mv.index);
        let link =
            GameLink::new(selection, GameIdAndColor { game: mv.game, color: viewer }, mv.index);
        Self {
            title: String::new(),
            board,
            joseki: None,
            viewer,
            played,
            mark: None,
            reply: Vec::new(),
            better: Vec::new(),
            sentences: Vec::new(),
            games: vec![link],
        }
    }

    /// Starts the advice on a repeated move, which is the player's own if `is_own`.
    pub fn of_repeated(repeated: &RepeatedMove, is_own: bool) -> Self {
        let RepeatedMove { lines, example, places, .. } = repeated;
        let side = if is_own { repeated.side() } else { !repeated.side() };
        let turn = lines.turn_from_game(example.line);
        let mut advice = Self {
            joseki: lines.plan().corner.map(|corner| (corner, repeated.before().moves.into())),
            viewer: lines.color_in_game(example.line, side),
            games: words::games(lines, &places[..GAMES_LINKED.min(places.len())], side),
            ..Self::of_move(&lines.selection, repeated.in_game(*example), turn)
        };
        let (played, line) = (advice.played_text(), words::line(lines, *example));
        advice.title = match (&advice.joseki, example.ply) {
            (Some(_), 0) => format!("{played} in an empty corner"),
            (Some(_), _) => {
                format!("{played} in the joseki {}", line.replace("pass", "(elsewhere)"))
            }
            (None, 0) if repeated.before().has_usual_start() => {
                format!("{played} as the first move")
            }
            (None, _) if advice.board.kind.is_chess() && repeated.before().has_setup() => {
                format!("{played} in a game from a set-up position")
            }
            (None, _) => format!("{played} after {line}"),
        };
        advice.sentences.extend(words::name(lines, *example).map(|name| name + "."));
        advice
    }

    /// Adds the sentence on how often a move is made, and how often the reference makes it.
    pub fn add_frequency(&mut self, mut sentence: String, repeated: &RepeatedMove) {
        if let Some(Proportion { count: same, of }) = repeated.reference.map(|it| it.same_move) {
            let unit = if repeated.lines.are_corners() { "corner" } else { "game" };
            sentence +=
                &format!(" The reference plays it in {} of {}.", number(same), count(of, unit));
        }
        self.sentences.push(sentence);
    }

    /// Shows a joseki on its real board if the better move lies outside the corner.
    pub fn show_whole_board_for(&mut self, better: Move) {
        self.joseki.take_if(|(corner, _)| better != PASS && !corner.may_take(better));
    }

    pub fn played_text(&self) -> String {
        let is_pass = self.board.kind.is_pass(self.played);
        if is_pass { "a pass".into() } else { self.line_text(&[], &[self.played]) }
    }

    /// Formats a line that starts `after` some moves from the position. A joseki's line ends where
    /// it leaves the corner.
    pub fn line_text(&self, after: &[Move], line: &[Move]) -> String {
        let line = &line[..line.len().min(PLIES_QUOTED)];
        if let Some((corner, _)) = &self.joseki {
            let inside = line.iter().copied().take_while(|&mv| corner.may_take(mv));
            let text = moves_text(self.board.kind, inside);
            return if text.is_empty() { "playing elsewhere".into() } else { text };
        }
        continuation_text(
            GameMoves { moves: &[&self.board.moves, after].concat(), ..self.board.play() },
            line,
        )
    }

    /// Adds a better line and the engine's reply to the move, with a sentence for each that exists.
    pub fn add_lines(&mut self, introduction: &str, better: Vec<Move>, reply: &[Move]) {
        if !better.is_empty() {
            self.sentences.push(format!("{introduction} {}.", self.line_text(&[], &better)));
            self.better.push(better);
        }
        self.reply = reply.into();
        let is_shown = |&mv: &Move| self.joseki.as_ref().is_none_or(|(it, _)| it.may_take(mv));
        if reply.first().is_some_and(is_shown) {
            let (played, line) = (self.played_text(), self.line_text(&[self.played], reply));
            self.sentences.push(format!("The best answer to {played} is {line}."));
        }
    }

    fn card(&self) -> BoardCard {
        let better = self.better.first().map(|line| line[0]);
        let moves = ComparedMoves { better, played: Some(self.played) };
        let mut lines = [std::slice::from_ref(&self.title), &self.sentences].concat();
        let diagram = match &self.joseki {
            Some((corner, line)) => {
                lines.extend(joseki_notes(line).map(|notes| format!("In the diagram: {notes}.")));
                moves.in_corner(*corner, line, self.title.clone())
            }
            None => moves.on_board(self.board.play(), self.viewer, self.title.clone()),
        };
        BoardCard::new(diagram, lines).with_games(self.games.clone())
    }

    /// Returns whether a line starts with a move of the game, and not with a joseki's "elsewhere".
    pub fn is_playable(&self, line: &[Move]) -> bool {
        self.joseki.is_none() || line[0] != PASS
    }
}

/// Formats the moves that follow `play`, as in `2...dxe4 3.Ng5` or `R14 Q14`.
pub(super) fn continuation_text(play: GameMoves<'_>, line: &[Move]) -> String {
    if !play.kind.is_chess() || line.is_empty() {
        return moves_text(play.kind, line.iter().copied());
    }
    let whole = GameMoves { moves: &[play.moves, line].concat(), ..play };
    let (first, text) = (last_move_text(whole.until(play.moves.len() + 1)), whole.text());
    Vec::from_iter([&*first].into_iter().chain(text.split(' ').skip(play.moves.len() + 1)))
        .join(" ")
}

/// Formats a loss, as in `13 points of winning chance`, or in Go `2.4 points`.
pub(super) fn loss_text(loss: MoveLoss) -> String {
    match loss.points {
        Some(points) => format!("{} points", (10.0 * points).round() / 10.0),
        None => format!("{:.0} percentage points of winning chance", loss.size()),
    }
}

pub(super) fn gallery(
    kind: GameKind,
    [id, title, caption]: [&str; 3],
    advice: &[PositionAdvice],
) -> Figure {
    let has_whole_go_board = !kind.is_chess() && advice.iter().any(|it| it.joseki.is_none());
    let last_move = if has_whole_go_board { " A triangle marks the last move." } else { "" };
    let pixels = if has_whole_go_board { GO_BOARD_PIXELS } else { BOARD_PIXELS };
    let cards = advice.iter().map(PositionAdvice::card);
    Figure::gallery(id, title, format!("{caption}{last_move}"), cards)
        .sized(pixels)
        .with_text_beside()
}
