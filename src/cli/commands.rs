//! The commands, each with its line of help and an example.

use super::{play, plot, query, solve, strategy, tables};
use crate::requests::{self, FromFiles};

#[derive(Debug, clap::Subcommand)]
pub(super) enum Command {
    Tables(tables::Args),
    /// The winning first moves of every rectangle
    #[command(after_help = "Example:\n  chomp openings 8x10 --where \"rows = 8\"")]
    Openings {
        #[command(flatten)]
        request: requests::Openings,
        #[command(flatten)]
        files: FromFiles,
    },
    /// The positions, P-positions and number of openings of every rectangle
    #[command(
        after_help = "Example:\n  chomp rectangles 3x20 --where \"rows = 3\" --column p_positions --format bfile"
    )]
    Rectangles {
        #[command(flatten)]
        request: requests::Rectangles,
        #[command(flatten)]
        files: FromFiles,
    },
    /// The stick game: every position, against the invariant r = s
    #[command(
        after_help = "Example:\n  chomp sticks --up-to 4 --invariant \"(k+m) mod 2 = (l+n) mod 3\""
    )]
    Sticks(requests::Sticks),
    /// The fewest and the most breaks that take every bar apart into squares
    #[command(after_help = "Example:\n  chomp breaks 5x9")]
    Breaks(requests::Breaks),
    /// The time, memory and store that a board would take, without solving it
    #[command(after_help = "Example:\n  chomp estimate 20x20 24x24 1001x1003 --threads 64")]
    Estimate(requests::Estimate),
    Solve(solve::Args),
    Query(query::Args),
    /// List the P-positions of a board or a region, or its N-positions, or all
    #[command(
        after_help = "Example:\n  chomp positions 3x20 --where \"row_2 = row_3\"\n  chomp positions --cells 9 --with remoteness"
    )]
    Positions(requests::Positions),
    /// Count positions and P-positions by cells, Grundy value or any other value
    #[command(
        after_help = "Example:\n  chomp census 12x12 --by area\n  chomp census --cells 30 --by cells --among \"winning_moves = 1\""
    )]
    Census(requests::Census),
    /// Check a board's sweep, or a store, against the rules
    #[command(
        after_help = "Example:\n  chomp verify 14x14\n  chomp solve 8x8 --store boards\n  chomp verify --store boards --full"
    )]
    Verify(requests::Verify),
    Strategy(strategy::Args),
    /// Test the known theorems and conjectures, or a claim of your own
    #[command(
        after_help = "Example:\n  chomp check 10x14\n  chomp check 4x30 --over rectangles --where \"rows = 4\" --claim \"winning_moves = 1\""
    )]
    Check {
        #[command(flatten)]
        request: requests::Check,
        #[command(flatten)]
        files: FromFiles,
    },
    /// The Grundy value of every rectangle
    #[command(after_help = "Example:\n  chomp grundy 10x10 --where \"rows = cols\"")]
    Grundy(requests::Grundy),
    /// For each length r of the third row: do its P-positions run out, or with what period do they go
    /// on?
    #[command(after_help = "Example:\n  chomp three-row --up-to 500")]
    ThreeRow {
        #[command(flatten)]
        request: requests::ThreeRow,
        #[command(flatten)]
        files: FromFiles,
    },
    /// For each staircase of rows from the third on: do its P-positions run out as the first two rows
    /// grow, or with what period do they go on?
    #[command(after_help = "Example:\n  chomp families 2x8\n  chomp families --below 5,3")]
    Families {
        #[command(flatten)]
        request: requests::Families,
        #[command(flatten)]
        files: FromFiles,
    },
    /// Chomp on other orders: boxes of any dimension, divisors, subsets, graphs, or any finite order
    #[command(
        after_help = "Example:\n  chomp poset 3x3x5 subsets:5 --with grundy\n  chomp poset divisors:1..100 --where \"winning_moves > 1\""
    )]
    Poset(requests::Posets),
    Plot(plot::Args),
    Play(play::Args),
    /// Print the licences of the program, of the font in its figures, and of the crates in it
    #[command(after_help = "Example:\n  chomp licenses")]
    Licenses,
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  chomp completions bash")]
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}
