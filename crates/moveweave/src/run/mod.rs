//! One module for each command. A command checks its options, gets its games, runs the analysis,
//! and has the feature's module in `moveweave_report::features` describe the result.

mod anomalies;
mod book;
mod clean;
mod communities;
mod compare;
pub(crate) mod evaluate;
mod evaluator;
mod explore;
pub(crate) mod games;
pub(crate) mod growth;
mod gtp;
pub(crate) mod import;
mod info;
mod merge;
pub(crate) mod moves;
pub(crate) mod network;
mod opening_reviewer;
mod player_errors;
mod players;
pub(crate) mod predict;
mod priors;
mod rank;
mod repertoire;
mod report;
mod review;
pub(crate) mod search;
mod simulate;
mod spectrum;
pub(crate) mod tree;
mod trends;

pub use anomalies::anomalies;
pub use clean::clean;
pub use communities::communities;
pub use compare::compare;
pub use evaluate::evaluate;
pub(crate) use explore::open_in_browser;
pub use explore::{Explorer, explore};
pub use games::games;
pub use growth::growth;
pub use gtp::{Engine, gtp};
pub use import::import_games;
pub use info::info;
pub use merge::merge;
pub use moves::moves;
pub use network::network;
pub use players::players;
pub use predict::predict;
pub use priors::priors;
pub use rank::rank;
pub use report::{ReportSummary, report};
pub use review::review;
pub use search::search;
pub use simulate::simulate;
pub use spectrum::spectrum;
pub use tree::tree;
pub use trends::trends;

use crate::command::{AcceptedInputKinds, AnalysisCommand, CommandFunction};

/// The commands that read games and write a result folder. The command line and Python offer every
/// command in this list.
pub(crate) const ANALYSES: &[AnalysisCommand] = &[
    AnalysisCommand {
        name: "report",
        help: "Run every analysis that suits the games, and write one web page (to ./report \
            without -o)",
        example: "kgs/ --where rank=6d..9d -o report",
        takes: AcceptedInputKinds::Games,
        function: &CommandFunction(report),
    },
    AnalysisCommand {
        name: "info",
        help: "Check every game, and summarise the database",
        example: "downloads/",
        takes: AcceptedInputKinds::Games,
        function: &CommandFunction(info),
    },
    AnalysisCommand {
        name: "players",
        help: "List the players, and suggest names that may belong to the same player",
        example: "masters.pgn.zst -o players",
        takes: AcceptedInputKinds::Games,
        function: &CommandFunction(players),
    },
    AnalysisCommand {
        name: "clean",
        help: "Remove duplicate games, and keep all comments and variations",
        example: "downloads/ -o clean",
        takes: AcceptedInputKinds::Games,
        function: &CommandFunction(clean),
    },
    AnalysisCommand {
        name: "search",
        help: "Find a position, shape or joseki: where it was played, and what came next",
        example: "masters.pgn.zst --for 'position=e4 c5 Nf3 d6' -o sicilian",
        takes: AcceptedInputKinds::Games,
        function: &CommandFunction(search),
    },
    AnalysisCommand {
        name: "review",
        help: "Find what one player should work on: habits, repertoire and use of time (to \
            ./review without -o)",
        example: "my-games.pgn --engine stockfish --repertoire black.pgn -o review",
        takes: AcceptedInputKinds::Games,
        function: &CommandFunction(review),
    },
    AnalysisCommand {
        name: "evaluate",
        help: "Evaluate every move with an engine, and write the games with their evaluations",
        example: "games.pgn --engine stockfish --plies 1..40 -o evaluated",
        takes: AcceptedInputKinds::Games,
        function: &CommandFunction(evaluate),
    },
    AnalysisCommand {
        name: "trends",
        help: "Find when play changed, which lines changed, and who adopted them first",
        example: "professional.tar.zst --where date=1990.. --follow 'corner=Q16 R17' -o trends",
        takes: AcceptedInputKinds::Games,
        function: &CommandFunction(trends),
    },
    AnalysisCommand {
        name: "network",
        help: "Build the network of moves: count the patterns and the links between them",
        example: "kgs/ --pattern atari --phase first:50 -o opening",
        takes: AcceptedInputKinds::Games,
        function: &CommandFunction(network),
    },
    AnalysisCommand {
        name: "rank",
        help: "Rank patterns by PageRank, CheiRank, hubs and authorities",
        example: "kgs/ --pattern square --personalize '.../.*O/.XO' -o ranks",
        takes: AcceptedInputKinds::GamesOrNetwork,
        function: &CommandFunction(rank),
    },
    AnalysisCommand {
        name: "spectrum",
        help: "Find the eigenvalues and eigenvectors of the Google matrix",
        example: "kgs/ -k 200 --dual -o spectrum",
        takes: AcceptedInputKinds::GamesOrNetwork,
        function: &CommandFunction(spectrum),
    },
    AnalysisCommand {
        name: "communities",
        help: "Find and name groups of moves that belong together",
        example: "kgs/ --method ancestry -o communities",
        takes: AcceptedInputKinds::GamesOrNetwork,
        function: &CommandFunction(communities),
    },
    AnalysisCommand {
        name: "anomalies",
        help: "Find unusual games, which may be fake or garbled",
        example: "kgs/ -o anomalies",
        takes: AcceptedInputKinds::Games,
        function: &CommandFunction(anomalies),
    },
    AnalysisCommand {
        name: "compare",
        help: "Test whether two groups of games play differently",
        example: "kgs/ --a rank=6d --b rank=9d -o levels",
        takes: AcceptedInputKinds::Games,
        function: &CommandFunction(compare),
    },
    AnalysisCommand {
        name: "priors",
        help: "Train a move predictor, and measure its accuracy",
        example: "train/ --test test/ -o model",
        takes: AcceptedInputKinds::Games,
        function: &CommandFunction(priors),
    },
    AnalysisCommand {
        name: "tree",
        help: "Measure the opening tree: widths, popularity, branching, most played lines",
        example: "my-games.pgn --player 'Ash*' --reference masters.pgn.zst -o tree",
        takes: AcceptedInputKinds::Games,
        function: &CommandFunction(tree),
    },
    AnalysisCommand {
        name: "growth",
        help: "Measure how the opening tree grew over time, and find who played each novelty",
        example: "masters.pgn.zst --where date=1998..2007 -o growth",
        takes: AcceptedInputKinds::Games,
        function: &CommandFunction(growth),
    },
];
