//! A saved move predictor, and the position that it is asked about.

use std::fmt;
use std::fs::File;
use std::io::{BufReader, ErrorKind as IoErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use moveweave_engines::predict::{
    FeatureState, Knowledge, ModelFileError, PredictionBuffers, PredictorModel,
};
use moveweave_formats::disk::read_summary;
use moveweave_formats::parse::parse_line;
use moveweave_rules::{self as rules, GameKind, GameMoves};

use crate::error::require;
use crate::{Color, Error, ErrorKind, Move, Position};

/// The predictor's file in the result folder of `priors`.
pub(crate) const MODEL_FILE: &str = "model.bin";

/// The move predictor that [`priors`](crate::priors()) learnt. A clone shares its weights.
///
/// ```
/// # std::env::set_current_dir(env!("CARGO_MANIFEST_DIR")).unwrap();
/// let predictor = moveweave::Predictor::open("tests/fixtures/model-v1/go")?;
/// let mut root = predictor.after("Q16 D4")?;
/// let mut node = root.clone();
///
/// // As an engine would: nothing from here on allocates.
/// let (reply, _) = root.chances().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
/// node.clone_from(&root);
/// node.play(reply)?;
/// assert_eq!(node.chances().len(), 361 - 3);
/// # Ok::<(), moveweave::Error>(())
/// ```
#[derive(Clone)]
pub struct Predictor {
    pub(crate) model: Arc<PredictorModel>,
    /// The path that the model was opened from, or `None` if it was just trained.
    pub(crate) path: Option<PathBuf>,
}

impl Predictor {
    /// Opens a folder that `priors` wrote, or the file `model.bin` in it. Fails if the file is
    /// damaged or was written by a later version.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let file = if path.is_dir() { path.join(MODEL_FILE) } else { path.into() };
        let opened = File::open(&file).map_err(|error| match error.kind() {
            IoErrorKind::NotFound => no_model(path),
            _ => Error::at(&file)(error),
        })?;

        let model = PredictorModel::read(BufReader::new(opened)).map_err(|problem| {
            let remedy = match problem {
                ModelFileError::Foreign => "give a folder that `moveweave priors` wrote",
                ModelFileError::Newer(_) => "use a newer moveweave",
                ModelFileError::Damaged(_) => "copy it again, or run `moveweave priors` again",
            };
            Error::input(format!("{} cannot be used: {problem}; {remedy}", file.display()))
        })?;
        Ok(Self { model: Arc::new(model), path: Some(path.into()) })
    }

    /// Returns true for a chess predictor, and false for a Go predictor.
    pub fn is_chess(&self) -> bool {
        self.kind().is_chess()
    }

    /// Returns the size of the Go board that the predictor was trained on, or `None` in chess.
    pub fn size(&self) -> Option<u8> {
        self.kind().size()
    }

    /// Returns a cursor at the start of a game.
    pub fn start(&self) -> Cursor {
        self.cursor(GameMoves::from_start(self.kind(), &[]))
    }

    /// Returns a cursor after moves in the usual notation, such as `Q16 D4` or `1.e4 c5`.
    pub fn after(&self, moves: &str) -> Result<Cursor, Error> {
        Ok(self.cursor(GameMoves::from_start(self.kind(), &self.parse_line(moves)?)))
    }

    /// Returns a cursor at a position of a game, which may have handicap stones or be set up.
    pub fn at(&self, position: &Position) -> Result<Cursor, Error> {
        Ok(self.cursor(self.play_until(position)?))
    }

    pub(crate) fn kind(&self) -> GameKind {
        self.model.kind()
    }

    pub(crate) fn parse_line(&self, moves: &str) -> Result<Vec<rules::Move>, Error> {
        let is_fen = moves.matches('/').count() >= 7;
        require(
            !is_fen,
            "a prediction needs the moves that led to a position, so a FEN cannot be used",
        )?;
        parse_line(self.kind(), moves).map_err(|refusal| {
            let ply = refusal.move_number.unwrap_or(1);
            let kind = self.kind();
            let cause = format!("{}: {}", refusal.reason, refusal.detail);
            Error::usage(format!("the position is not a valid game of {kind}: ply {ply}: {cause}"))
        })
    }

    pub(crate) fn play_until<'a>(&self, position: &'a Position) -> Result<GameMoves<'a>, Error> {
        let play = position.play();
        if play.kind != self.kind() {
            let problem =
                format!("the model is for {}, and the game is {}", self.kind(), play.kind);
            return Err(Error::usage(problem));
        }
        Ok(play)
    }

    fn cursor(&self, play: GameMoves<'_>) -> Cursor {
        Cursor {
            model: self.model.clone(),
            state: FeatureState::after(play),
            scratch: self.model.scratch(),
        }
    }
}

fn no_model(path: &Path) -> Error {
    let shown = path.display();
    if !path.exists() {
        let problem = format!(
            "the model {shown} does not exist; give a folder that `moveweave priors` wrote"
        );
        return Error::new(ErrorKind::NotFound, problem);
    }
    let is_of_priors = read_summary(path).is_some_and(|summary| summary["command"] == "priors");
    Error::input(match is_of_priors {
        true => format!(
            "{shown} has no {MODEL_FILE}, which earlier versions did not save; run \
             `moveweave priors` again"
        ),
        false => {
            format!("{shown} has no {MODEL_FILE}; give a folder that `moveweave priors` wrote")
        }
    })
}

impl fmt::Debug for Predictor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Predictor({})", self.kind())
    }
}

/// A game in progress, in which a [`Predictor`] gives the probabilities of the next move.
///
/// Making or cloning a cursor allocates. [`Self::chances`], [`Self::play`] and
/// [`clone_from`](Clone::clone_from) do not, so a search keeps one for each depth or each thread.
pub struct Cursor {
    model: Arc<PredictorModel>,
    state: FeatureState,
    scratch: PredictionBuffers,
}

impl Cursor {
    /// Returns each legal move except the pass, in any order, with probabilities that sum to 1.
    pub fn chances(&mut self) -> impl ExactSizeIterator<Item = (Move, f32)> {
        let kind = self.model.kind();
        let chances = self.model.predict(&self.state, Knowledge::Network, &mut self.scratch);
        chances.iter().map(move |chance| (Move::new(kind, chance.mv), chance.probability))
    }

    /// Plays a move. An illegal move is an error, and changes nothing.
    pub fn play(&mut self, mv: Move) -> Result<(), Error> {
        let position = self.state.position();
        match mv.in_game_of(position.kind()).filter(|&mv| position.is_legal(mv)) {
            Some(mv) => self.state.play(mv),
            None => return Err(Error::usage(format!("{mv} is not legal here"))),
        }
        Ok(())
    }

    /// Parses a move: `Q16` or `pass` in Go, and UCI in chess. Legality is not checked.
    pub fn parse_move(&self, text: &str) -> Result<Move, Error> {
        let kind = self.model.kind();
        let mv = kind.parse_move(text).map(|mv| Move::new(kind, mv));
        mv.ok_or_else(|| Error::usage(format!("'{text}' is not a move of {kind}")))
    }

    /// Returns the side to move.
    pub fn to_move(&self) -> Color {
        self.state.position().to_move()
    }
}

impl Clone for Cursor {
    fn clone(&self) -> Self {
        Self { model: self.model.clone(), state: self.state.clone(), scratch: self.model.scratch() }
    }

    fn clone_from(&mut self, source: &Self) {
        if Arc::ptr_eq(&self.model, &source.model) {
            self.state.clone_from(&source.state);
        } else {
            *self = source.clone();
        }
    }
}

impl fmt::Debug for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cursor").field("ply", &self.state.position().ply()).finish_non_exhaustive()
    }
}
