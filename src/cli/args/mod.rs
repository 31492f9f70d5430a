//! The commands and their options. The help, the man page and the completions are all made from these.

mod format;
pub mod parse;
mod shard;
mod values;

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint};

use crate::{Limits, Search, runtime};
pub use format::Format;
pub use shard::Shard;

const EXAMPLES: &str = "\
Examples:
  solve new teaser                            write a built-in puzzle to teaser.toml
  solve teaser.toml                           find a best solution
  solve teaser.toml --set hole=4 -o a.html    change a param; write a page that plays the solution
  solve count teaser.toml --each hole=cells   count the solutions from every start
  solve explore teaser.toml --winning         measure the whole space
  solve check puzzles/                        test every spec in a folder

Exit status:
  0  solved, counted, explored, check passed, or solution valid
  1  proved to have no solution, an expectation failed, or solution invalid
  2  bad spec or bad usage
  3  stopped at a limit with no verdict
  After Ctrl-C it dies by SIGINT, which a shell reports as 130.";

/// Solve a puzzle that a short TOML file describes
#[derive(Parser)]
#[command(name = "solve", version, after_help = EXAMPLES)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true, arg_required_else_help = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub solve: SolveArgs,
    /// When to use colour; auto is on a terminal, unless NO_COLOR is set
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        default_value = "auto",
        ignore_case = true,
        help_heading = "Output"
    )]
    pub color: clap::ColorChoice,
}

// Deferred, so that a run builds the options of its own command only.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Count the solutions exactly, without listing them
    #[command(after_help = "Examples:\n  solve count teaser.toml\n  solve count teaser.toml --each hole=0..14 --json")]
    Count(QuestionArgs),
    /// Visit every position: how many at each depth, the goals, the dead ends, a farthest one
    #[command(after_help = "Examples:\n  solve explore teaser.toml --winning\n  solve explore jugs.toml -o jugs.dot")]
    Explore(ExploreArgs),
    /// Rate every level: its length, its solutions, its traps and its spare pieces
    #[command(
        after_help = "Examples:\n  solve rate pack.toml --sort moves\n  solve rate pack.toml --where 'solutions == 1 and moves >= 20'"
    )]
    Rate(RateArgs),
    /// Deal a level's pieces anew, and print the levels that meet a condition as [[cases]]
    #[command(
        after_help = "Examples:\n  solve generate pack.toml --shuffle box,man --where 'solutions == 1 and moves >= 20' >> pack.toml\n  solve generate rush-hour.toml --shuffle blocks --best moves --seed 7"
    )]
    Generate(GenerateArgs),
    /// Show the rules, the labelled board, the start and the goal
    #[command(after_help = "Examples:\n  solve show teaser.toml --table\n  solve show teaser.toml -o board.svg")]
    Show(ShowArgs),
    /// Validate the specs in these files and folders, and test each [expect] and case
    #[command(
        after_help = "Examples:\n  solve check puzzles/ --deny-warnings\n  solve check . --format github --shard 2/4"
    )]
    Check(CheckArgs),
    /// Play in the terminal, or write a page on which anyone can play
    #[command(after_help = "Examples:\n  solve play teaser.toml\n  solve play pack.toml -o game.html --hints")]
    Play(PlayArgs),
    /// Replay a solution, and point at the first illegal move
    #[command(
        after_help = "Examples:\n  solve verify jugs.toml moves.txt --best\n  solve jugs.toml | solve verify jugs.toml -"
    )]
    Verify(VerifyArgs),
    /// List the built-in puzzles, or write one to NAME.toml to start from
    New {
        /// The puzzle to write. An existing file is never overwritten
        name: Option<String>,
        /// List the built-in puzzles, as giving no name does
        #[arg(long, conflicts_with = "name")]
        list: bool,
    },
    /// Serve an editor with errors as you type, completion and answers, by the Language Server Protocol
    Lsp {
        /// Some editors pass this. It talks on standard input and output either way
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print the JSON Schema of a spec, for editors
    Schema,
    /// Print the completion script for a shell
    Completions {
        /// The shell that will read it
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
    /// Print the man page; read it with `solve man | man -l -`
    Man,
}

// The structs below have no doc comments, since clap would take those for their command's description.

#[derive(Args)]
pub struct SpecArgs {
    /// The puzzle's TOML file; `-` is standard input
    #[arg(value_name = "FILE", required = true, value_hint = ValueHint::FilePath)]
    pub file: Option<PathBuf>,
    /// Overlay the spec. KEY is a param (hole=4) or a dotted path (goal.peg=12); VALUE is TOML, or else a string
    #[arg(long, value_name = "KEY=VALUE", help_heading = "Variants")]
    pub set: Vec<String>,
    /// Make a case of each level in this text file, in place of the spec's own puzzles
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Variants")]
    pub levels: Option<PathBuf>,
    /// Pick one of the file's cases. Without it a template runs every case
    #[arg(long, value_name = "NAME", help_heading = "Variants")]
    pub case: Option<String>,
    /// Explain the puzzle, then ask for its start and goal on standard input
    #[arg(long, help_heading = "Variants")]
    pub ask: bool,
}

// What `solve`, `count`, `explore` and `rate` have in common.
#[derive(Args)]
pub struct QuestionArgs {
    #[command(flatten)]
    pub spec: SpecArgs,
    /// Further specs. Any may be a folder to search for them, and then all make one table
    #[arg(value_name = "MORE", value_hint = ValueHint::AnyPath)]
    pub more: Vec<PathBuf>,
    /// Run once for each value (hole=0..14, hole=cells) and print one table; may be repeated
    #[arg(long, value_name = "KEY=LIST", help_heading = "Variants")]
    pub each: Vec<String>,
    /// Run only the Kth of N equal shares of the cases
    #[arg(long, value_name = "K/N", value_parser = Shard::parse, help_heading = "Variants")]
    pub shard: Option<Shard>,
    #[command(flatten)]
    pub output: OutputArgs,
    #[command(flatten)]
    pub limits: LimitArgs,
}

#[derive(Args)]
pub struct OutputArgs {
    /// What to write; moves is a solution on one line, dot is for explore, and github and junit for check [default: from the extension of -o, or else text]
    #[arg(long, ignore_case = true, help_heading = "Output")]
    pub format: Option<Format>,
    /// Short for --format json
    #[arg(long, conflicts_with = "format", help_heading = "Output")]
    pub json: bool,
    /// Write to this file, all or nothing
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Output")]
    pub output: Option<PathBuf>,
}

#[derive(Args)]
pub struct LimitArgs {
    /// Give each puzzle or case this long, compiling included, such as 30s or 5min [default: none; for check 60s; for
    /// play 20s a position, or with -o 1s a case; for rate 10s a figure; for generate 60s in all]
    #[arg(long, value_name = "TIME", value_parser = values::time, help_heading = "Limits")]
    pub time_limit: Option<Duration>,
    /// Use no more memory than this, such as 2G or 512MiB [default: three quarters of what is available]
    #[arg(long, value_name = "SIZE", value_parser = values::size, help_heading = "Limits")]
    pub memory_limit: Option<u64>,
    /// Stop each search after expanding this many positions
    #[arg(long, value_name = "N", help_heading = "Limits")]
    pub node_limit: Option<u64>,
    /// Use this many threads [default: every core]
    #[arg(long, value_name = "N", value_parser = values::threads, help_heading = "Limits")]
    pub threads: Option<NonZeroUsize>,
}

impl LimitArgs {
    /// The limits for each search. The limit on memory also holds for the whole process from now on.
    pub fn limits(&self) -> Limits {
        runtime::guard_process(self.memory_limit);
        let threads = self.threads.map(Into::into);
        Limits {
            time: self.time_limit,
            memory: self.memory_limit,
            nodes: self.node_limit,
            threads,
            ..Limits::default()
        }
    }
}

#[derive(Args)]
pub struct SolveArgs {
    /// The search to use; several, as in bfs,astar,greedy, are compared in one table
    #[arg(long, default_value = "auto", value_delimiter = ',', ignore_case = true, help_heading = "Search")]
    pub search: Vec<SearchName>,
    /// With any search but auto and ida: print the open and closed lists for the first N steps [default N: 100]
    #[arg(long, value_name = "N", num_args = 0..=1, require_equals = true, default_missing_value = "100")]
    #[arg(help_heading = "Search")]
    pub trace: Option<usize>,
    /// Accept any solution, not only a best one
    #[arg(long, help_heading = "Search")]
    pub any: bool,
    /// List every best solution; with --max-moves, every one within it that repeats no position
    #[arg(long, conflicts_with_all = ["any", "trace"], help_heading = "Search")]
    pub all: bool,
    /// With --all: stop after N solutions
    #[arg(long, value_name = "N", requires = "all", help_heading = "Search")]
    pub limit: Option<NonZeroU64>,
    /// Look at no line of play longer than N moves
    #[arg(long, value_name = "N", help_heading = "Search")]
    pub max_moves: Option<u64>,
    #[command(flatten)]
    pub question: QuestionArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum SearchName {
    Auto,
    Dfs,
    Bfs,
    Iddfs,
    Ucs,
    Greedy,
    Astar,
    Ida,
}

impl From<SearchName> for Search {
    fn from(name: SearchName) -> Self {
        match name {
            SearchName::Auto => Self::Auto,
            SearchName::Dfs => Self::Dfs,
            SearchName::Bfs => Self::Bfs,
            SearchName::Iddfs => Self::Iddfs,
            SearchName::Ucs => Self::Ucs,
            SearchName::Greedy => Self::Greedy,
            SearchName::Astar => Self::Astar,
            SearchName::Ida => Self::Ida,
        }
    }
}

#[derive(Args)]
pub struct ExploreArgs {
    /// Also count the positions that can still be solved
    #[arg(long)]
    pub winning: bool,
    /// Also find the position farthest from a goal
    #[arg(long)]
    pub hardest: bool,
    /// Count positions up to the puzzle's symmetries
    #[arg(long)]
    pub symmetry: bool,
    /// Test whether [search] estimate is admissible and consistent
    #[arg(long, conflicts_with = "max_moves")]
    pub estimate: bool,
    /// Count the positions within N moves, and stop there
    #[arg(long, value_name = "N")]
    pub max_moves: Option<u64>,
    #[command(flatten)]
    pub question: QuestionArgs,
}

#[derive(Args)]
pub struct RateArgs {
    /// Order the rows by these columns; -moves puts the greatest first
    #[arg(long, value_name = "COLUMN", value_delimiter = ',', allow_hyphen_values = true)]
    pub sort: Vec<String>,
    /// Keep the rows whose moves, cost, solutions, positions, lost, first_trap, spare and luck meet this condition
    #[arg(long = "where", value_name = "CONDITION")]
    pub condition: Option<String>,
    #[command(flatten)]
    pub question: QuestionArgs,
}

#[derive(Args)]
pub struct GenerateArgs {
    /// What to deal anew: pieces, a family, `blocks` or their letters, regions, layers or their values
    #[arg(long, value_name = "NAMES", value_delimiter = ',', required = true)]
    pub shuffle: Vec<String>,
    /// Keep the levels whose moves, cost, solutions, positions, lost, first_trap, spare and luck meet this condition
    #[arg(long = "where", value_name = "CONDITION")]
    pub condition: Option<String>,
    /// Keep the levels for which this is highest; -solutions keeps those with the fewest
    #[arg(long, value_name = "COLUMN", allow_hyphen_values = true)]
    pub best: Option<String>,
    /// How many levels to print [default: 10; with --best, 1]
    #[arg(long, value_name = "N")]
    pub limit: Option<NonZeroUsize>,
    /// Another number gives other levels
    #[arg(long, value_name = "N", default_value = "0")]
    pub seed: u64,
    /// Give up after rating this many levels one by one [default: 4000, and 400 for each level of --limit]
    #[arg(long, value_name = "N")]
    pub tries: Option<NonZeroUsize>,
    /// Print only the Kth of N shares of the levels
    #[arg(long, value_name = "K/N", default_value = "1/1", value_parser = Shard::parse, help_heading = "Variants")]
    pub shard: Shard,
    #[command(flatten)]
    pub spec: SpecArgs,
    #[command(flatten)]
    pub output: OutputArgs,
    #[command(flatten)]
    pub limits: LimitArgs,
}

#[derive(Args)]
pub struct ShowArgs {
    /// Add the bit layout, the rows, and what the compiler found out
    #[arg(long)]
    pub table: bool,
    /// Run only the Kth of N equal shares of the cases
    #[arg(long, value_name = "K/N", value_parser = Shard::parse, help_heading = "Variants")]
    pub shard: Option<Shard>,
    #[command(flatten)]
    pub spec: SpecArgs,
    #[command(flatten)]
    pub output: OutputArgs,
    #[command(flatten)]
    pub limits: LimitArgs,
}

#[derive(Args)]
pub struct CheckArgs {
    /// Specs, and folders to search for them
    #[arg(value_name = "PATH", default_value = ".", value_hint = ValueHint::AnyPath)]
    pub paths: Vec<PathBuf>,
    /// Check each level in this text file, in place of the specs' own puzzles
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub levels: Option<PathBuf>,
    /// Say how the level file is read, as in levels.line='{moves} {map}'
    #[arg(long, value_name = "KEY=VALUE", requires = "levels")]
    pub set: Vec<String>,
    /// Validate only
    #[arg(long)]
    pub no_solve: bool,
    /// Write the figures found into each [expect] that is wrong or missing
    #[arg(long, conflicts_with_all = ["no_solve", "levels"])]
    pub update: bool,
    /// Treat a spec with a warning as invalid
    #[arg(long)]
    pub deny_warnings: bool,
    /// Leave out the files and folders that match, such as 'drafts/' or '*-old.toml'; may be repeated
    #[arg(long, value_name = "GLOB")]
    pub exclude: Vec<String>,
    /// Print only what does not pass, and the summary
    #[arg(short, long)]
    pub quiet: bool,
    /// Run only the Kth of N equal shares of the cases
    #[arg(long, value_name = "K/N", default_value = "1/1", value_parser = Shard::parse)]
    pub shard: Shard,
    #[command(flatten)]
    pub output: OutputArgs,
    #[command(flatten)]
    pub limits: LimitArgs,
}

#[derive(Args)]
pub struct PlayArgs {
    /// Write every case to this HTML file, as a game that needs no network
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Output")]
    pub output: Option<PathBuf>,
    /// Put a solution of each case in the page, for its Hint button
    #[arg(long, requires = "output", help_heading = "Output")]
    pub hints: bool,
    #[command(flatten)]
    pub spec: SpecArgs,
    #[command(flatten)]
    pub limits: LimitArgs,
}

#[derive(Args)]
pub struct VerifyArgs {
    /// Also fail a solution that can be beaten
    #[arg(long)]
    pub best: bool,
    /// Judge only the Kth of N equal shares of the solutions
    #[arg(long, value_name = "K/N", default_value = "1/1", value_parser = Shard::parse)]
    pub shard: Shard,
    #[command(flatten)]
    pub spec: SpecArgs,
    /// Files or folders of solutions: as `solve` prints them, or typed, such as LURD, R U F' or 3-0; `-` is standard input
    #[arg(required = true, value_hint = ValueHint::AnyPath)]
    pub moves: Vec<PathBuf>,
    #[command(flatten)]
    pub output: OutputArgs,
    #[command(flatten)]
    pub limits: LimitArgs,
}
