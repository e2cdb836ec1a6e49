//! An engine's process, with which lines are exchanged without ever blocking for long.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use moveweave_progress::Progress;

use super::EngineError;
use super::command::EngineCommand;

/// The most bytes that are read as one line. KataGo's longest answers have about 200 kB.
const LONGEST_LINE: u64 = 4 << 20;
const LINES_BUFFERED: usize = 64;
const LOG_LINES_QUOTED: usize = 2;
const CHARACTERS_QUOTED: usize = 200;
/// The time between checks for cancellation, and the time that an engine gets to quit.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// An engine that writes to its log while it starts, as KataGo does when it tunes itself for a
/// graphics card, gets up to this many timeouts.
const TIMEOUTS_TO_START: u32 = 20;

enum EngineOutput {
    Answer(String),
    Log(String),
}

/// The moment by which an engine must have answered.
#[derive(Clone, Copy)]
pub struct AnswerDeadline {
    since: Instant,
    timeout: Duration,
    is_for_start: bool,
}

impl AnswerDeadline {
    pub fn for_search(timeout: Duration) -> Self {
        Self { since: Instant::now(), timeout, is_for_start: false }
    }

    pub fn for_start(timeout: Duration) -> Self {
        Self { is_for_start: true, ..Self::for_search(timeout) }
    }

    fn has_passed(&self, last_log: Instant) -> bool {
        let waited = self.since.elapsed();
        let is_busy_starting = self.is_for_start
            && last_log.elapsed() < self.timeout
            && waited / TIMEOUTS_TO_START < self.timeout;
        waited >= self.timeout && !is_busy_starting
    }
}

/// A running engine. Dropping it ends the engine and every process that the engine has started.
pub struct EngineProcess {
    /// The command as the user gave it.
    command: String,
    child: Child,
    input: Option<Sender<String>>,
    output: Receiver<EngineOutput>,
    /// An error quotes the last lines of both outputs. They are kept apart, since late answers
    /// would otherwise displace the line of the log that says why the engine stopped.
    last_answer: Option<String>,
    last_log_lines: VecDeque<String>,
    last_log: Instant,
}

impl EngineProcess {
    pub fn start(command: &EngineCommand) -> Result<Self, EngineError> {
        let mut process = Command::new(&command.program);
        process.args(&command.arguments);
        process.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        // In a group of its own, an engine that a script starts can be ended with the script.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut process, 0);
        let mut child = process.spawn().map_err(|error| {
            EngineError::Failed(format!("the engine '{}' cannot be started: {error}", command.text))
        })?;

        let (input, to_write) = mpsc::channel::<String>();
        let (read, output) = mpsc::sync_channel(LINES_BUFFERED);
        let mut stdin = child.stdin.take().expect("the input is a pipe");
        thread::spawn(move || {
            to_write.iter().try_for_each(|text| stdin.write_all(text.as_bytes()))
        });
        forward(child.stdout.take(), read.clone(), EngineOutput::Answer);
        forward(child.stderr.take(), read, EngineOutput::Log);
        Ok(Self {
            command: command.text.clone(),
            child,
            input: Some(input),
            output,
            last_answer: None,
            last_log_lines: VecDeque::new(),
            last_log: Instant::now(),
        })
    }

    /// Sends one or more lines. If the engine has stopped, the next [`Self::answer`] says so.
    pub fn send(&self, lines: &str) {
        self.input.iter().for_each(|input| _ = input.send(format!("{lines}\n")));
    }

    /// Waits for the next line of the engine's standard output.
    pub fn answer(
        &mut self,
        deadline: AnswerDeadline,
        progress: &Progress,
    ) -> Result<String, EngineError> {
        let mut has_exited = false;
        loop {
            progress.check()?;
            if deadline.has_passed(self.last_log) {
                let seconds = deadline.timeout.as_secs_f64();
                let failure = self.failure(&format!("did not answer within {seconds} seconds"));
                return Err(failure.with_remark("if it is only slow, raise `engine_timeout`"));
            }
            match self.output.recv_timeout(POLL_INTERVAL) {
                Ok(EngineOutput::Answer(line)) => {
                    self.last_answer = quotation(&line).or(self.last_answer.take());
                    return Ok(line);
                }
                Ok(EngineOutput::Log(line)) => {
                    self.last_log_lines.extend(quotation(&line));
                    let older = self.last_log_lines.len().saturating_sub(LOG_LINES_QUOTED);
                    self.last_log_lines.drain(..older);
                    self.last_log = Instant::now();
                }
                // A process that the engine started may keep its output open.
                Err(RecvTimeoutError::Timeout) if !has_exited => has_exited = self.has_exited(),
                Err(_) => return Err(self.stopped()),
            }
        }
    }

    /// Returns an error which says that the engine did something, and quotes its last output.
    pub fn failure(&self, what: &str) -> EngineError {
        let quoted = Vec::from_iter(self.last_answer.iter().chain(&self.last_log_lines).cloned());
        let output = match &quoted[..] {
            [] => String::new(),
            lines => format!("; its last output was {}", lines.join(" and ")),
        };
        EngineError::Failed(format!("the engine '{}' {what}{output}", self.command))
    }

    fn has_exited(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }

    fn wait_briefly(&mut self) {
        let start = Instant::now();
        while !self.has_exited() && start.elapsed() < POLL_INTERVAL {
            thread::sleep(Duration::from_millis(1));
        }
    }

    fn stopped(&mut self) -> EngineError {
        self.wait_briefly();
        match self.child.try_wait() {
            Ok(Some(status)) => self.failure(&format!("stopped ({status})")),
            _ => self.failure("closed its output"),
        }
    }
}

impl Drop for EngineProcess {
    fn drop(&mut self) {
        // Engines quit at the end of their input.
        self.input = None;
        self.wait_briefly();
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        }
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// Returns the start of a line in quotation marks, unless the line is empty.
fn quotation(line: &str) -> Option<String> {
    (!line.is_empty()).then(|| format!("\"{line:.CHARACTERS_QUOTED$}\""))
}

/// Starts a thread that passes on the lines of a pipe, until it ends or nobody listens.
fn forward(
    pipe: Option<impl Read + Send + 'static>,
    lines: SyncSender<EngineOutput>,
    wrap: fn(String) -> EngineOutput,
) {
    let mut pipe = BufReader::new(pipe.expect("the output is a pipe"));
    thread::spawn(move || {
        let mut line = Vec::new();
        while pipe.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).is_ok_and(|n| n > 0)
            && lines.send(wrap(String::from_utf8_lossy(&line).trim().into())).is_ok()
        {
            line.clear();
        }
    });
}
