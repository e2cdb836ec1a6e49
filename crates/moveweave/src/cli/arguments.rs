use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

use crate::*;

/// Move networks and opening trees from databases of Go and chess games
#[derive(Parser)]
#[command(
    name = "moveweave",
    version,
    max_term_width = 110,
    after_help = "Start with:\n  moveweave report my-games/ -o report"
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Show no progress and no warnings
    #[arg(short, long, global = true, display_order = 900)]
    pub quiet: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct Destination {
    /// Write the results to this folder
    #[arg(short, long, value_name = "DIR")]
    pub output: Option<PathBuf>,
    /// The format of its tables; excel is CSV in which Excel shows every name right
    #[arg(long, value_name = "FORMAT", default_value_t, value_parser = choices!(TableFormat))]
    pub tables: TableFormat,
    /// Print summary.json in place of the summary for people
    #[arg(long)]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run every analysis that suits the games, and write one page (to ./report without -o)
    #[command(after_help = "Example:\n  moveweave report kgs/ --where rank=6d..9d -o report")]
    Report {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        options: ReportOptions,
        #[command(flatten)]
        to: Destination,
    },
    /// Read and check everything, and say what is there
    #[command(after_help = "Example:\n  moveweave info downloads/")]
    Info {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        to: Destination,
    },
    /// List or export the selected games
    #[command(
        after_help = "Example:\n  moveweave games masters.pgn.zst --where 'opening=e4 c5' --format pgn > sicilian.pgn"
    )]
    Games {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        options: GamesOptions,
    },
    /// Make, extend or repair a corpus: checked games as Parquet, which every command reads
    #[command(after_help = "Example:\n  moveweave import downloads/*.zip -o corpus")]
    Import {
        #[command(flatten)]
        input: Input,
        /// The corpus folder
        #[arg(short, long, value_name = "DIR")]
        output: PathBuf,
        /// Print the summary as JSON
        #[arg(long)]
        json: bool,
    },
    /// Count patterns and the links between them
    #[command(
        after_help = "Example:\n  moveweave network kgs/ --pattern atari --phase first:50 -o opening"
    )]
    Network {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        options: NetworkOptions,
        #[command(flatten)]
        to: Destination,
    },
    /// Rank patterns by PageRank, CheiRank, hubs and authorities
    #[command(
        after_help = "Example:\n  moveweave rank kgs/ --pattern square --personalize '.../.*O/.XO' -o ranks"
    )]
    Rank {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        options: RankOptions,
        #[command(flatten)]
        to: Destination,
    },
    /// Find the eigenvalues and eigenvectors of the Google matrix
    #[command(after_help = "Example:\n  moveweave spectrum kgs/ -k 200 --dual -o spectrum")]
    Spectrum {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        options: SpectrumOptions,
        #[command(flatten)]
        to: Destination,
    },
    /// Find and name groups of moves that belong together
    #[command(
        after_help = "Example:\n  moveweave communities kgs/ --method ancestry -o communities"
    )]
    Communities {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        options: CommunitiesOptions,
        #[command(flatten)]
        to: Destination,
    },
    /// Rank games by how unreal they look
    #[command(after_help = "Example:\n  moveweave anomalies kgs/ -o anomalies")]
    Anomalies {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        options: AnomaliesOptions,
        #[command(flatten)]
        to: Destination,
    },
    /// Test whether two groups of games play differently
    #[command(after_help = "Example:\n  moveweave compare kgs/ --a rank=6d --b rank=9d -o levels")]
    Compare {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        options: CompareOptions,
        #[command(flatten)]
        to: Destination,
    },
    /// Fit Go move priors, and measure how well they predict
    #[command(after_help = "Example:\n  moveweave priors train/ --test test/ -o priors")]
    Priors {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        options: PriorsOptions,
        #[command(flatten)]
        to: Destination,
    },
    /// Measure the opening tree: widths, popularity, branching, most played lines
    #[command(
        after_help = "Example:\n  moveweave tree my-games.pgn --player 'Ash*' --reference masters.pgn.zst -o tree"
    )]
    Tree {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        options: TreeOptions,
        #[command(flatten)]
        to: Destination,
    },
    /// Measure how the opening tree grew, and who played what first
    #[command(
        after_help = "Example:\n  moveweave growth masters.pgn.zst --where date=1998..2007 -o growth"
    )]
    Growth {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        options: GrowthOptions,
        #[command(flatten)]
        to: Destination,
    },
    /// Grow trees by the model of nested preferential growth
    #[command(
        after_help = "Example:\n  moveweave simulate --model linear --nu 0.85 --games 1000000 --trees 8"
    )]
    Simulate {
        #[command(flatten)]
        options: SimulateOptions,
        #[command(flatten)]
        to: Destination,
    },
    /// Browse openings, patterns, the spectrum and games in a local web page
    #[command(
        after_help = "Example:\n  moveweave explore my-games.pgn --player 'Ash*' --reference masters.pgn.zst"
    )]
    Explore {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        options: ExploreOptions,
    },
    /// Add up the network folders of different files
    #[command(after_help = "Example:\n  moveweave merge parts/* -o network")]
    Merge {
        /// Folders that `network` or `merge` wrote
        #[arg(value_name = "DIR", required = true)]
        folders: Vec<PathBuf>,
        /// Use this many threads; all cores by default
        #[arg(long, value_name = "N")]
        threads: Option<usize>,
        #[command(flatten)]
        to: Destination,
    },
    /// Print a script that completes commands and options in a shell
    #[command(
        after_help = "Example:\n  moveweave completions bash > ~/.local/share/bash-completion/completions/moveweave"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the manual page, or write one for each command
    #[command(
        after_help = "Example:\n  moveweave man | man -l -\n  moveweave man -o ~/.local/share/man/man1"
    )]
    Man {
        /// Write moveweave.1, and a page such as moveweave-rank.1 for each command, to this folder
        #[arg(short, long, value_name = "DIR")]
        output: Option<PathBuf>,
    },
}
