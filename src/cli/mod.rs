//! The command line: it fills in a request from the flags, and prints the table.
//!
//! This is public only for the `chomp` binary and the Python package's copy of it, and is no part of the library's interface.

mod allocator;
mod commands;
mod context;
mod dialogue;
mod display;
mod ending;
mod failure;
mod given;
mod help;
mod licenses;
mod monitor;
mod output;
mod play;
mod plot;
mod printer;
mod processes;
mod query;
mod solve;
mod strategy;
mod system;
mod tables;

pub use allocator::Allocator;

use std::ffi::OsString;

use clap::error::{ContextKind, ErrorKind};
use clap::{CommandFactory, FromArgMatches, Parser};
use itertools::Itertools;

use self::commands::Command;
use self::context::{Common, Context};
use self::failure::{Done, Failure};
use self::given::Given;
use crate::Solver;
use crate::runtime::Launch;

/// Exhaustive analysis of the game Chomp.
///
/// A BOARD is ROWSxCOLS, and stands for every rectangle and position that fits in it. The poison
/// is at row 1, column 1, and a position is its row lengths, poison row first.
#[derive(Debug, Parser)]
#[command(name = "chomp", version = env!("CHOMP_VERSION"), after_help = "Example:\n  chomp tables 12x12")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
    #[arg(skip)]
    typed: Vec<String>,
    #[arg(skip)]
    given: Given,
}

/// Runs the command that `arguments` name, of which the first is the program. Returns the exit status.
pub fn main(arguments: Vec<OsString>) -> u8 {
    allocator::take_over();
    system::spare_address_space();
    let typed = arguments.iter().skip(1).map(|x| x.to_string_lossy().into_owned()).collect_vec();
    let parsed = Cli::command().try_get_matches_from(&arguments).and_then(|matches| {
        Ok(Cli { given: Given::of(&matches), ..Cli::from_arg_matches(&matches)? })
    });
    let cli = match parsed {
        Ok(cli) => Cli { typed, ..cli },
        // Fitting the help to each command takes time, so it waits until it is asked for.
        Err(error) if !error.use_stderr() => {
            let fitted = help::command().try_get_matches_from(&arguments).err();
            return processes::show(&fitted.unwrap_or(error));
        }
        Err(error) if error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            return processes::show(&error);
        }
        Err(error) => return processes::refuse(Failure::Usage(in_one_line(&error, &typed))),
    };
    match Launch::detect() {
        Some(launch) => processes::run(cli, launch),
        None => report(execute(cli, Solver::new())),
    }
}

fn execute(cli: Cli, solver: Solver) -> Done {
    let context = Context::new(cli.common, cli.given.inputs.clone(), solver)?;
    let done = run(cli.command, cli.typed, &context);
    context.monitor.end();
    done.map_err(|failure| match failure {
        Failure::Memory(message) => Failure::Memory(message + &context.common.memory_remark()),
        Failure::Case(cause) => Failure::Usage(cli.given.with_advice(&cause)),
        other => other,
    })
}

fn report(done: Done) -> u8 {
    let (status, message) = done.map_or_else(Failure::report, |()| (0, None));
    if let Some(message) = message {
        monitor::say(&message);
    }
    status
}

fn run(command: Command, typed: Vec<String>, context: &Context) -> Done {
    let solver = &context.solver;
    match command {
        Command::Tables(args) => tables::run(args, typed, context),
        Command::Openings { request, files } => context.print(request, &files.solver(solver)?),
        Command::Rectangles { request, files } => context.print(request, &files.solver(solver)?),
        Command::ThreeRow { request, files } => context.print(request, &files.solver(solver)?),
        Command::Check { request, files } => context.print(request, &files.solver(solver)?),
        Command::Sticks(request) => context.print(request, solver),
        Command::Breaks(request) => context.print(request, solver),
        Command::Positions(request) => context.print(request, solver),
        Command::Census(request) => context.print(request, solver),
        Command::Verify(request) => context.print(request, solver),
        Command::Poset(request) => context.print(request, solver),
        Command::Grundy(request) => context.print(request, solver),
        Command::Families { request, files } => context.print(request, &files.solver(solver)?),
        Command::Estimate(request) => {
            // The memory is that of the run in question, which may be on another machine.
            context.monitor.lift_memory_limit();
            context.print(request, solver)
        }
        Command::Solve(args) => solve::run(args, context),
        Command::Query(args) => query::run(args, context),
        Command::Strategy(args) => context.print(args.request()?, solver),
        Command::Plot(args) => plot::run(args, context),
        Command::Play(args) => play::run(args, context),
        Command::Licenses => licenses::run(context),
        Command::Completions { shell } => {
            // The generator panics if its writer fails.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "chomp", &mut script);
            context.saved(context.destination()?.save(&script)?);
            Ok(())
        }
    }
}

/// clap's message and tips, without the usage block.
fn in_one_line(error: &clap::Error, typed: &[String]) -> String {
    let flag = error.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
    if flag.strip_prefix('-').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit())) {
        let typed = typed.iter().find(|x| x.starts_with(&flag));
        return format!(
            "'{}' is negative; sizes and counts are positive, as in 5x9",
            typed.unwrap_or(&flag)
        );
    }
    let text = error.render().to_string();
    let paragraphs = text.trim_start_matches("error: ").split("\n\n");
    // No value of ours starts with two dashes, so clap's tip on how to pass one would mislead.
    let skipped = ["Usage:", "For more information", "tip: to pass"];
    let kept =
        paragraphs.filter(|x| !skipped.iter().any(|start| x.trim_start().starts_with(start)));
    let line = kept.map(|paragraph| paragraph.split_whitespace().join(" ")).join("; ");
    if error.kind() == ErrorKind::ValueValidation { line } else { line + "; see --help" }
}
