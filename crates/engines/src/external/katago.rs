//! A client for KataGo's analysis engine, which exchanges one JSON object a line.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, Write};

use moveweave_progress::Progress;
use moveweave_rules::notes::Evaluation;
use moveweave_rules::{Color, Move, Position, go};
use serde::Deserialize;
use serde_json::{Value, json};
use tempfile::{NamedTempFile, TempPath};

use super::command::EngineCommand;
use super::process::{AnswerDeadline, EngineProcess};
use super::queue::{EngineClient, SearchQueue};
use super::{EngineError, EngineLine, EngineQuery, EngineSettings};

/// The largest board that KataGo's usual builds accept.
const LARGEST_BOARD: u8 = 19;
/// The options that must follow the subcommand. Others may be those of a program that runs KataGo.
const KATAGO_OPTIONS: [&str; 5] =
    ["-config", "-model", "-human-model", "-override-config", "-analysis-threads"];
/// The number of queries that wait for each thread, so that no thread is ever idle. A configuration
/// for a graphics card has more threads than the machine has cores.
const QUERIES_A_THREAD: usize = 16;
/// A move's value is trusted if the move has at least the best move's visits divided by this.
const VISIT_RATIO: u64 = 8;

pub struct KataGoClient {
    process: EngineProcess,
    name: String,
    most_pending: usize,
    /// The configuration that was written for this process, which is deleted on drop.
    _configuration: Option<TempPath>,
}

/// Adds the subcommand `analysis` and the network to a command, unless it has them.
pub fn complete(command: &mut EngineCommand, settings: &EngineSettings) -> Result<(), EngineError> {
    let refuse = |problem: String| Err(EngineError::Usage(problem));
    if settings.kind.size() > Some(LARGEST_BOARD) {
        return refuse(format!(
            "KataGo takes boards of up to 19x19, and these games are {}",
            settings.kind
        ));
    }
    let arguments = &mut command.arguments;
    if has(arguments, "gtp") {
        return refuse("`engine` must be KataGo's analysis engine; leave out 'gtp'".into());
    }
    if !has(arguments, "analysis") {
        let is_option = |word: &OsString| KATAGO_OPTIONS.iter().any(|option| word == option);
        let first_option = arguments.iter().position(is_option).unwrap_or(arguments.len());
        arguments.insert(first_option, "analysis".into());
    }
    match &settings.model {
        Some(_) if has(arguments, "-model") => {
            refuse("name KataGo's network in `engine` or with `engine_model`, not both".into())
        }
        Some(model) if !model.is_file() => {
            refuse(format!("`engine_model`: there is no file {}", model.display()))
        }
        model => {
            arguments.extend(model.iter().flat_map(|path| ["-model".into(), path.into()]));
            Ok(())
        }
    }
}

fn has(arguments: &[OsString], word: &str) -> bool {
    arguments.iter().any(|argument| argument == word)
}

/// Writes a configuration that searches each position on one thread and without random choices.
fn write_configuration(threads: usize) -> io::Result<TempPath> {
    let mut file = NamedTempFile::with_suffix(".cfg")?;
    write!(
        file,
        "numAnalysisThreads = {}\nnumSearchThreadsPerAnalysisThread = 1\n\
         numEigenThreadsPerModel = {threads}\nnnMaxBatchSize = 32\nnnCacheSizePowerOfTwo = 17\n\
         nnMutexPoolSizePowerOfTwo = 12\nnnRandomize = false\nwideRootNoise = 0\n",
        2 * threads
    )?;
    Ok(file.into_temp_path())
}

impl KataGoClient {
    pub fn start(
        command: &EngineCommand,
        settings: &EngineSettings,
        progress: &Progress,
    ) -> Result<Self, EngineError> {
        let mut command = command.clone();
        let configuration = (!has(&command.arguments, "-config"))
            .then(|| write_configuration(settings.threads))
            .transpose()
            .map_err(|error| EngineError::Failed(format!("KataGo's configuration: {error}")))?;
        let options = configuration.iter().flat_map(|path| ["-config".into(), path.into()]);
        command.arguments.extend::<Vec<OsString>>(options.collect());

        let mut client = Self {
            process: EngineProcess::start(&command)?,
            name: String::new(),
            most_pending: QUERIES_A_THREAD * settings.threads,
            _configuration: configuration,
        };
        let remedy = match has(&command.arguments, "-model") {
            true => "Go needs KataGo, with a network that it can read",
            false => "Go needs KataGo, and its network as `engine_model`",
        };
        let deadline = AnswerDeadline::for_start(settings.timeout_for(0));
        client.name = client.ask_name(deadline, progress).map_err(|it| it.with_remark(remedy))?;
        Ok(client)
    }

    fn ask_name(
        &mut self,
        deadline: AnswerDeadline,
        progress: &Progress,
    ) -> Result<String, EngineError> {
        let mut ask = |action: &str| {
            self.process.send(&json!({ "id": action, "action": action }).to_string());
            let line = self.process.answer(deadline, progress)?;
            let answer = serde_json::from_str::<Value>(&line).ok().filter(Value::is_object);
            answer.ok_or_else(|| self.process.failure("did not answer as KataGo does"))
        };
        let (version, models) = (ask("query_version")?, ask("query_models")?);
        // Older versions do not name their network.
        let parts = [&version["version"], &models["models"][0]["internalName"]];
        let words = ["KataGo"].into_iter().chain(parts.into_iter().filter_map(Value::as_str));
        Ok(Vec::from_iter(words).join(" "))
    }

    /// Waits for the answer to one of the `pending` queries, and takes that query from them.
    fn receive(
        &mut self,
        pending: &mut BTreeMap<usize, EngineQuery>,
        queue: &SearchQueue<'_>,
    ) -> Result<(usize, Vec<EngineLine>), EngineError> {
        let deadline = AnswerDeadline::for_search(queue.timeout);
        let answer = loop {
            let line = self.process.answer(deadline, queue.job.progress)?;
            let answer: KataGoAnswer = serde_json::from_str(&line)
                .map_err(|_| self.process.failure("gave an answer that is not KataGo's"))?;
            if answer.warning.is_none() && !answer.is_during_search {
                break answer;
            }
        };

        let asked = answer.id.parse().ok().and_then(|index| pending.remove_entry(&index));
        let lines = match (&answer.error, &asked) {
            (Some(_), _) => Err("refused a position"),
            (None, None) => Err("answered a query that it was not sent"),
            (None, Some((index, query))) => match answer.lines(&Position::after(query.play())) {
                Some(lines) => Ok((*index, lines)),
                None => Err("gave no evaluation with a legal move"),
            },
        };
        lines.map_err(|what| {
            let place = asked.iter().map(|(_, query)| query.description());
            place.fold(self.process.failure(what), |error, place| error.with_remark(&place))
        })
    }
}

impl EngineClient for KataGoClient {
    fn name(&self) -> &str {
        &self.name
    }

    fn work(&mut self, queue: &SearchQueue<'_>) -> Result<(), EngineError> {
        let mut pending = BTreeMap::new();
        loop {
            while pending.len() < self.most_pending
                && let Some((index, query)) = queue.take()
            {
                self.process.send(&request(index, &query, queue.job.nodes).to_string());
                pending.insert(index, query);
            }
            if pending.is_empty() {
                return Ok(());
            }
            let (index, lines) = self.receive(&mut pending, queue)?;
            queue.finish(index, lines);
        }
    }
}

fn request(index: usize, query: &EngineQuery, visits: u64) -> Value {
    let play = query.play();
    let letter = |side| if side == Color::Black { "B" } else { "W" };
    let stone = |side, &point: &Move| json!([letter(side), play.kind.move_text(point)]);
    let black = play.setup_black.iter().map(|point| stone(Color::Black, point));
    let white = play.setup_white.iter().map(|point| stone(Color::White, point));
    let moves = play.moves.iter().enumerate().map(|(index, mv)| stone(play.mover(index), mv));
    json!({
        "id": index.to_string(),
        "boardXSize": play.kind.size(),
        "boardYSize": play.kind.size(),
        "rules": query.go_rules.as_ref().map(|it| &it.rules),
        "komi": query.go_rules.as_ref().map(|it| it.komi),
        "initialStones": Vec::from_iter(black.chain(white)),
        "initialPlayer": letter(play.first_player),
        "moves": Vec::from_iter(moves),
        "maxVisits": visits,
        // One visit tries no move, so the network's first choice must come from its policy.
        "includePolicy": visits == 1,
        "overrideSettings": { "reportAnalysisWinratesAs": "BLACK" },
    })
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct KataGoAnswer {
    id: String,
    error: Option<String>,
    warning: Option<String>,
    is_during_search: bool,
    root_info: Option<KataGoMoveInfo>,
    move_infos: Vec<KataGoMoveInfo>,
    /// The network's probability of each point, row by row from the top, and last that of a pass.
    policy: Vec<f64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct KataGoMoveInfo {
    winrate: f64,
    score_lead: f64,
    visits: u64,
    #[serde(default)]
    order: usize,
    #[serde(default)]
    pv: Vec<String>,
}

impl KataGoMoveInfo {
    fn value(&self) -> Option<Evaluation> {
        // Rounding errors can put a sure result just beyond 0 or 1.
        let is_possible = (-0.01..=1.01).contains(&self.winrate) && self.score_lead.abs() < 1e4;
        is_possible.then_some(Evaluation::Go {
            black_win_rate: Some(self.winrate.clamp(0.0, 1.0)),
            black_lead: Some(self.score_lead),
        })
    }
}

impl KataGoAnswer {
    /// Returns the lines whose values can be trusted, best first, or `None` if any is nonsense.
    fn lines(&self, position: &Position) -> Option<Vec<EngineLine>> {
        let mut infos = Vec::from_iter(&self.move_infos);
        infos.sort_by_key(|info| info.order);
        let Some(best) = infos.first() else {
            return self.first_choice(position).map(|it| vec![it]);
        };

        let line = |info: &KataGoMoveInfo| {
            EngineLine::checked(info.value()?, position, info.pv.iter().map(String::as_str))
        };
        let others =
            infos[1..].iter().filter(|info| info.visits.saturating_mul(VISIT_RATIO) >= best.visits);
        // Under some rules KataGo considers suicides, which no record here may have.
        Some([line(best)?].into_iter().chain(others.filter_map(|info| line(info))).collect())
    }

    fn first_choice(&self, position: &Position) -> Option<EngineLine> {
        let size = position.kind().size()?;
        let points = (0..size).flat_map(|y| (0..size).map(move |x| go::point(x, y)));
        let moves = points.chain([go::PASS]).zip(&self.policy);
        let (best, _) =
            moves.filter(|&(mv, _)| position.is_legal(mv)).max_by(|a, b| a.1.total_cmp(b.1))?;
        Some(EngineLine { value: self.root_info.as_ref()?.value()?, moves: vec![best] })
    }
}
