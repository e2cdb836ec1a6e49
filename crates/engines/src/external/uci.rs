//! A client for chess engines that speak the Universal Chess Interface (UCI).

use moveweave_progress::Progress;
use moveweave_rules::notes::Evaluation;
use moveweave_rules::{Color, GameKind, Position};

use super::command::EngineCommand;
use super::process::{AnswerDeadline, EngineProcess};
use super::query::CHESS_CANDIDATES;
use super::queue::{EngineClient, SearchQueue};
use super::{EngineError, EngineLine, EngineQuery, EngineSettings};

pub struct UciClient {
    process: EngineProcess,
    name: String,
}

impl UciClient {
    pub fn start(
        command: &EngineCommand,
        settings: &EngineSettings,
        progress: &Progress,
    ) -> Result<Self, EngineError> {
        let mut client =
            Self { process: EngineProcess::start(command)?, name: command.text.clone() };
        let deadline = AnswerDeadline::for_start(settings.timeout_for(0));
        let options = client.read_options(deadline, progress).map_err(|error| {
            error.with_remark("chess needs an engine that speaks UCI, such as Stockfish")
        })?;

        let has = |name: &str| options.iter().any(|own| own.eq_ignore_ascii_case(name));
        let is_chess960 = settings.kind == GameKind::Chess960;
        if is_chess960 && !has("UCI_Chess960") {
            return Err(EngineError::Usage(format!("{} does not play Chess960", client.name)));
        }
        // With one thread a search gives the same result every time.
        let wanted = [
            ("Threads", "1".into()),
            ("MultiPV", CHESS_CANDIDATES.to_string()),
            ("UCI_Chess960", is_chess960.to_string()),
        ];
        for (name, value) in wanted.iter().filter(|(name, _)| has(name)) {
            client.process.send(&format!("setoption name {name} value {value}"));
        }
        client.wait_until_ready(deadline, progress)?;
        Ok(client)
    }

    /// Greets the engine, notes its name, and returns the names of its options.
    fn read_options(
        &mut self,
        deadline: AnswerDeadline,
        progress: &Progress,
    ) -> Result<Vec<String>, EngineError> {
        self.process.send("uci");
        let mut options = Vec::new();
        loop {
            let line = self.process.answer(deadline, progress)?;
            match Vec::from_iter(line.split_whitespace())[..] {
                ["uciok"] => return Ok(options),
                ["id", "name", ref name @ ..] => self.name = name.join(" "),
                ["option", "name", name, "type", ..] => options.push(name.into()),
                _ => {}
            }
        }
    }

    fn wait_until_ready(
        &mut self,
        deadline: AnswerDeadline,
        progress: &Progress,
    ) -> Result<(), EngineError> {
        self.process.send("isready");
        while self.process.answer(deadline, progress)? != "readyok" {}
        Ok(())
    }

    fn search(
        &mut self,
        query: &EngineQuery,
        queue: &SearchQueue<'_>,
    ) -> Result<Vec<EngineLine>, EngineError> {
        let (deadline, progress) = (AnswerDeadline::for_search(queue.timeout), queue.job.progress);
        // A new game empties the engine's hash table, so that no search depends on earlier ones.
        self.process.send("ucinewgame");
        self.wait_until_ready(deadline, progress)?;
        self.process.send(&format!("position fen {}\ngo nodes {}", query.fen(), queue.job.nodes));

        let mut search = UciSearchOutput::new(Position::after(query.play()));
        loop {
            let line = self.process.answer(deadline, progress)?;
            match Vec::from_iter(line.split_whitespace())[..] {
                ["info", ref words @ ..] => search.read_info(words),
                ["bestmove", ref words @ ..] => {
                    let best = words.first().copied().unwrap_or_default();
                    return search.finish(best).map_err(|what| self.process.failure(what));
                }
                _ => {}
            }
        }
    }
}

impl EngineClient for UciClient {
    fn name(&self) -> &str {
        &self.name
    }

    fn work(&mut self, queue: &SearchQueue<'_>) -> Result<(), EngineError> {
        while let Some((index, query)) = queue.take() {
            let lines = self.search(&query, queue);
            queue.finish(index, lines.map_err(|error| error.with_remark(&query.description()))?);
        }
        Ok(())
    }
}

/// The lines that an engine has reported in one search.
struct UciSearchOutput {
    position: Position,
    /// The last line with an exact score, for each rank of candidate.
    lines: [Option<EngineLine>; CHESS_CANDIDATES],
    /// The last exact score of the first candidate that came without a line.
    bare_score: Option<Evaluation>,
}

impl UciSearchOutput {
    fn new(position: Position) -> Self {
        Self { position, lines: Default::default(), bare_score: None }
    }

    fn read_info(&mut self, words: &[&str]) {
        let words = words.split(|&word| word == "string").next().unwrap_or_default();
        let after = |key| Some(&words[words.iter().position(|&word| word == key)? + 1..]);
        let is_bound = after("lowerbound").or(after("upperbound")).is_some();
        let Some(value) = after("score").filter(|_| !is_bound).and_then(|it| self.score(it)) else {
            return;
        };
        let rank = after("multipv").map_or(Some(1), |words| words.first()?.parse::<usize>().ok());
        match (after("pv"), rank) {
            (Some(moves), Some(rank @ 1..=CHESS_CANDIDATES)) => {
                self.lines[rank - 1] =
                    EngineLine::checked(value, &self.position, moves.iter().copied());
            }
            (None, Some(1)) => self.bare_score = Some(value),
            _ => {}
        }
    }

    /// Parses a score such as `cp 35` or `mate -2`, which is that of the side to move.
    fn score(&self, words: &[&str]) -> Option<Evaluation> {
        let &[unit, number, ..] = words else { return None };
        let sign = if self.position.to_move() == Color::White { 1 } else { -1 };
        let for_white =
            number.parse::<i32>().ok().filter(|it| it.unsigned_abs() <= 1_000_000)? * sign;
        match unit {
            "cp" => Some(Evaluation::Centipawns(for_white)),
            "mate" if for_white != 0 => Some(Evaluation::mate_in(for_white)),
            _ => None,
        }
    }

    /// Returns the lines, best first, or what was wrong with the engine's answer.
    fn finish(self, best: &str) -> Result<Vec<EngineLine>, &'static str> {
        let best = self.position.kind().parse_move(best).filter(|&mv| self.position.is_legal(mv));
        let best = best.ok_or("chose a move that is not legal")?;
        let [first, others @ ..] = self.lines;
        let first = first.or(self.bare_score.map(|value| EngineLine { value, moves: vec![best] }));

        let mut lines = vec![first.ok_or("gave no score with a legal line")?];
        for line in others.into_iter().flatten() {
            // A search that ends early may leave one move at two ranks.
            if lines.iter().all(|earlier| earlier.moves[0] != line.moves[0]) {
                lines.push(line);
            }
        }
        Ok(lines)
    }
}
