//! `chomp tables`, the main job.

use std::path::PathBuf;
use std::time::Instant;

use super::{Context, Done, Failure};
use crate::game::Board;
use crate::report::{Format, MainTables};

/// Write the openings, rectangles, stick and break tables, with a manifest
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  chomp tables 12x12 6x30 --out results")]
pub struct Args {
    /// ROWSxCOLS; several give their union
    #[arg(default_value = "16x16", value_name = "BOARD")]
    boards: Vec<Board>,
    /// The folder to write to [default: results]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Put a digest of each board's P-positions in the manifest
    #[arg(long)]
    digest: bool,
    /// Check a sample of each board against the rules while it is solved, as `verify` does
    #[arg(long)]
    verify: bool,
    /// Replace the tables in the folder even if they are larger, changed or someone else's
    #[arg(long)]
    force: bool,
}

pub fn run(args: Args, arguments: Vec<String>, context: &Context) -> Done {
    let flags = &context.common.output;
    let start = Instant::now();
    let format = flags.format.unwrap_or(Format::Csv);
    flags.is_not_for_a_table("`tables` writes several whole tables")?;
    if format == Format::Bfile || flags.column.is_some() {
        return Err(Failure::usage(
            "`tables` writes whole tables; take one column with `rectangles` or `openings`",
        ));
    }
    let folder = args.out.or(flags.file.clone()).unwrap_or("results".into());
    let tables = MainTables {
        format,
        digest: args.digest,
        verify: args.verify,
        force: args.force,
        arguments,
        ..MainTables::new(&args.boards, &folder)
    };
    let written = tables.write(&context.solver)?;
    let seconds = start.elapsed().as_secs_f64();
    if !written.summary.is_empty() {
        context.note(&format!("{}\nwrote {} in {seconds:.2} s", written.summary, folder.display()));
    }
    written.refutation.map_or(Ok(()), |refutation| Err(Failure::Refuted(refutation)))
}
