//! `chomp query`.

use std::fmt::Display;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use super::monitor::say;
use super::{Context, Done, Failure, dialogue};
use crate::Solver;
use crate::game::{Board, Staircase};
use crate::report::{Fault, PositionFile, PositionFileError};
use crate::requests::{Asked, FromFiles, Query, QuerySticks};

/// An argument that ends with one of these goes on in the next, and one that starts so goes on from the last.
const JOINING: [char; 4] = [',', ';', '+', '⊕'];

/// The outcome and all winning moves of positions, or of sums of them
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  chomp query 5,3,2 \"60 4 3 1^50\"\n  chomp query 3,2,2 --each-move --grundy\n  chomp query \"4,3,1 + 5,2 + *3\"\n  chomp query --sticks 1,0,0,4"
)]
pub struct Args {
    /// Row lengths, poison row first: 5,3,2 or 5 3 2 or "7^3 1^12"; or a sum, such as "4,3,1 + 5,2 + *3"
    #[arg(value_name = "POSITION", required_unless_present_any = ["file", "sticks"])]
    positions: Vec<String>,
    /// A file with one position a line, a CSV or JSON; - is standard input
    #[arg(long)]
    file: Option<PathBuf>,
    /// The file's columns that hold the rows, by heading or by number from 1
    #[arg(long, value_name = "A,B,…", value_delimiter = ',', requires = "file")]
    fields: Vec<String>,
    /// Add the Grundy value
    #[arg(long)]
    grundy: bool,
    /// A line for each move instead, about the position that it leaves
    #[arg(long)]
    each_move: bool,
    #[command(flatten)]
    files: FromFiles,
    /// Solve this board first; with --file -, each line is then answered as it arrives
    #[arg(long, value_name = "BOARD")]
    within: Option<Board>,
    /// A position of the stick game: the counts of lengths 1, 2, 3 and so on, such as 1,0,0,4
    #[arg(long, value_name = "COUNTS", num_args = 1.., conflicts_with_all = ["positions", "file", "within", "each_move", "from"])]
    sticks: Vec<String>,
}

/// The positions and sums among arguments, which the shell has cut at every space.
fn written(arguments: &[String]) -> Vec<String> {
    let is_bare =
        |text: &str| text.trim_matches([',', ';']).chars().all(|c| c.is_ascii_digit() || c == '^');
    let mut texts: Vec<(String, bool)> = Vec::new();
    for argument in arguments {
        let is_open = |text: &str| {
            let unclosed = text.starts_with(['(', '[', '{']) && !text.contains([')', ']', '}']);
            unclosed
                || text.trim_end().ends_with(JOINING)
                || argument.trim_start().starts_with(JOINING)
        };
        match texts.last_mut() {
            Some((text, bare)) if is_open(text) || *bare && is_bare(argument) => {
                *bare = is_bare(argument);
                *text = format!("{text} {argument}");
            }
            _ => texts.push((argument.clone(), is_bare(argument))),
        }
    }
    texts.into_iter().map(|(text, _)| text).collect()
}

fn misspelt(text: &str, error: impl Display) -> Failure {
    Failure::usage(format!("\"{text:.60}\": {error}"))
}

/// The one position that `arguments` spell.
pub fn single(arguments: &[String]) -> Result<Staircase, Failure> {
    let parse = |text: &String| text.parse::<Staircase>().map_err(|error| misspelt(text, error));
    let positions: Vec<_> = written(arguments).iter().map(parse).collect::<Result<_, _>>()?;
    match <[_; 1]>::try_from(positions) {
        Ok([position]) if position.cells() > 0 => Ok(position),
        _ => Err(Failure::usage("give one position that is not empty, such as 5,3,2")),
    }
}

fn from_file(path: &Path, fields: &[String], solver: &Solver) -> Result<Vec<Staircase>, Failure> {
    let memory = solver.settings().reserve("reading positions", 0.0)? as u64;
    let (name, read) = if path == Path::new("-") {
        ("standard input".into(), PositionFile::read(io::stdin(), fields, memory))
    } else {
        let read = File::open(path).map_err(Into::into);
        (path.display().to_string(), read.and_then(|file| PositionFile::read(file, fields, memory)))
    };
    let file = read.map_err(|error| match error {
        PositionFileError::Io(error) => {
            Failure::Machine(format!("cannot read {name}: {error}; check the name"))
        }
        PositionFileError::TooLong => Failure::usage(format!("{name}: {error}")),
        PositionFileError::Line(_, Fault::Memory) => Failure::Memory(format!(
            "{name} needs more memory than is allowed; split it, or raise --memory"
        )),
        PositionFileError::Line(_, Fault::Columns(_)) => Failure::usage(format!(
            "{name}, {error}; to name the columns that hold the rows, give --fields with their \
             headings or their numbers, such as --fields a,b,c or --fields 2,3,4"
        )),
        PositionFileError::Line(..) => Failure::usage(format!("{name}, {error}")),
    })?;
    file.remarks.iter().for_each(|(line, remark)| say(&format!("{name}, line {line}: {remark}")));
    Ok(file.positions)
}

pub fn run(args: Args, context: &Context) -> Done {
    if !args.sticks.is_empty() {
        let sticks = args.sticks.join(" ").parse().map_err(Failure::usage)?;
        return context.print(QuerySticks { sticks, grundy: args.grundy }, &context.solver);
    }
    let mut asked = Asked::default();
    for text in written(&args.positions) {
        asked.add_written(&text).map_err(|error| misspelt(&text, error))?;
    }
    let is_dialogue = args.within.is_some()
        && args.fields.is_empty()
        && args.file.as_deref() == Some(Path::new("-"));
    if let Some(path) = args.file.as_ref().filter(|_| !is_dialogue) {
        asked.add_positions(from_file(path, &args.fields, &context.solver)?);
    }
    let query =
        Query { asked, grundy: args.grundy, within: args.within, each_move: args.each_move };
    let solver = &args.files.solver(&context.solver)?;
    match args.within {
        Some(board) => dialogue::answer(context, solver, &query, board, is_dialogue),
        None => context.print(query, solver),
    }
}
