//! The command line's grammar.

use std::path::PathBuf;

use clap::{Args, Subcommand};

use crate::command::AnalysisCommand;
use crate::output::OutputOptions;
use crate::run::ANALYSES;
use crate::{
    ExploreOptions, GamesOptions, GtpOptions, ImportOptions, Input, MovesOptions, PredictOptions,
    SimulateOptions,
};

/// Returns the definition of the whole command line.
pub(crate) fn grammar() -> clap::Command {
    let quiet = clap::Arg::new("quiet")
        .short('q')
        .long("quiet")
        .action(clap::ArgAction::SetTrue)
        .global(true)
        .display_order(900)
        .help("Hide progress and warnings");
    let analyses = clap::Command::new("moveweave").subcommands(ANALYSES.iter().map(analysis));
    OtherCommand::augment_subcommands(analyses)
        .about("Move networks and opening trees from databases of Go and chess games")
        .long_about(None)
        .version(crate::VERSION)
        .after_help("Start with:\n  moveweave report my-games/ -o report")
        .max_term_width(110)
        .subcommand_required(true)
        .arg_required_else_help(true)
        .arg(quiet)
}

fn analysis(command: &AnalysisCommand) -> clap::Command {
    let grammar = Input::augment_args(clap::Command::new(command.name));
    ForceFlag::augment_args(OutputFlags::augment_args(command.function.add_flags(grammar)))
        .about(command.help)
        .after_help(examples(&[&format!("{} {}", command.name, command.example)]))
}

fn examples(arguments: &[&str]) -> String {
    let lines: String = arguments.iter().map(|line| format!("\n  moveweave {line}")).collect();
    format!("Example:{lines}")
}

#[derive(Args)]
pub(super) struct OutputFlags {
    #[command(flatten)]
    pub delivery: OutputOptions,
    /// Print summary.json instead of the text summary
    #[arg(long, help_heading = "Output")]
    pub json: bool,
}

#[derive(Args)]
#[command(about = None, long_about = None)]
pub(super) struct ForceFlag {
    /// Overwrite existing output, even if it was edited; inputs are never overwritten
    #[arg(long, help_heading = "Output")]
    pub force: bool,
}

/// The commands whose input or output is not that of [`ANALYSES`].
#[derive(Subcommand)]
pub(super) enum OtherCommand {
    /// List or export the selected games
    #[command(after_help = examples(&[
        "games masters.pgn.zst --where 'opening=e4 c5' --format pgn > sicilian.pgn",
    ]))]
    Games {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        options: GamesOptions,
    },
    /// Make a table with a row for each move: its player, position, clock, evaluation and more
    #[command(after_help = examples(&[
        "moves my-games.pgn --columns player,elo,fen,move_text,time_spent > moves.csv",
        "moves kgs/ --columns position_key,earlier_games --plies 1..30 --tables parquet -o moves",
    ]))]
    Moves {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        options: MovesOptions,
        #[command(flatten)]
        to: OutputFlags,
        #[command(flatten)]
        force: ForceFlag,
    },
    /// Create, extend or repair a corpus: a folder of checked games in Parquet that opens quickly
    #[command(after_help = examples(&[
        "import downloads/*.zip -o corpus",
    ]))]
    Import {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        options: ImportOptions,
        /// The corpus folder
        #[arg(short, long, value_name = "DIR")]
        output: PathBuf,
        /// Print the summary as JSON
        #[arg(long)]
        json: bool,
        /// Create the corpus even if the folder holds another command's results
        #[arg(long)]
        force: bool,
    },
    /// Predict the next move in a position, or show how expected each move of a game was
    #[command(mut_arg("paths", |games| games.required(false)), after_help = examples(&[
        "predict model --position 'Q16 D4 R4'",
        "predict model lesson.sgf --moves-by black -o review",
    ]))]
    Predict {
        /// A folder that `priors` wrote
        model: PathBuf,
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        options: PredictOptions,
        #[command(flatten)]
        to: OutputFlags,
        #[command(flatten)]
        force: ForceFlag,
    },
    /// Play Go over the Go Text Protocol, as an engine for Sabaki or GoGui
    #[command(after_help = examples(&[
        "gtp model --playouts 5000",
    ]))]
    Gtp {
        /// A folder that `priors` wrote
        model: PathBuf,
        #[command(flatten)]
        options: GtpOptions,
    },
    /// Simulate opening trees with the model of nested preferential growth
    #[command(after_help = examples(&[
        "simulate --model linear --nu 0.85 --games 1000000 --trees 8",
    ]))]
    Simulate {
        #[command(flatten)]
        options: SimulateOptions,
        #[command(flatten)]
        to: OutputFlags,
    },
    /// Browse openings, patterns, the spectrum and games in a local web page
    #[command(after_help = examples(&[
        "explore my-games.pgn --player 'Ash*' --reference masters.pgn.zst",
        "explore my-games.pgn --engine stockfish --repertoire white.pgn",
    ]))]
    Explore {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        options: Box<ExploreOptions>,
        /// Only print the address, and do not open it in a browser
        #[arg(long)]
        no_browser: bool,
    },
    /// Combine networks that were counted from different files
    #[command(after_help = examples(&[
        "merge parts/* -o network",
    ]))]
    Merge {
        /// Folders that `network` or `merge` wrote
        #[arg(value_name = "DIR", required = true)]
        folders: Vec<PathBuf>,
        /// Use this many threads; all cores by default
        #[arg(long, value_name = "N")]
        threads: Option<usize>,
        #[command(flatten)]
        to: OutputFlags,
        #[command(flatten)]
        force: ForceFlag,
    },
    /// Print a shell script for tab completion of commands and options
    #[command(after_help = examples(&[
        "completions bash > ~/.local/share/bash-completion/completions/moveweave",
    ]))]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the manual page, or write one for each command
    #[command(after_help = examples(&[
        "man | man -l -",
        "man -o ~/.local/share/man/man1",
    ]))]
    Man {
        /// Write moveweave.1, and a page such as moveweave-rank.1 for each command, to this folder
        #[arg(short, long, value_name = "DIR")]
        output: Option<PathBuf>,
        /// Overwrite existing pages, such as those of another release
        #[arg(long)]
        force: bool,
    },
}
