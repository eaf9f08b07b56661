//! `chomp sticks`.

use super::{Context, Done, Failure};
use crate::Error;
use crate::puzzles::sticks::Sticks;
use crate::puzzles::sticks::invariant::default_up_to;
use crate::tables::{self, MoveRecord, StickPosition};

/// The stick game: every position, against the invariant r = s
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  chomp sticks --up-to 4 --invariant \"(k+m) mod 2 = (l+n) mod 3\""
)]
pub struct Args {
    /// The highest count of each length [default: 12, less for longer sticks]
    #[arg(long, value_name = "COUNT")]
    up_to: Option<u64>,
    /// The longest stick
    #[arg(long, value_name = "L", default_value_t = 4, value_parser = clap::value_parser!(u8).range(1..=Sticks::MAX_LENGTH as i64))]
    max_length: u8,
    /// Predict P where this holds, instead of r = s
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    invariant: Option<String>,
    /// Only the lines for which this holds
    #[arg(
        long = "where",
        value_name = "EXPR",
        allow_hyphen_values = true,
        conflicts_with = "strategy"
    )]
    filter: Option<String>,
    /// Check the published strategy, move by move
    #[arg(long, conflicts_with = "invariant")]
    strategy: bool,
}

pub fn run(args: Args, context: &Context) -> Done {
    context.cannot_resume();
    let (solver, max_length) = (&context.solver, usize::from(args.max_length));
    let advise = |error| match error {
        Error::PastLimit(cause) => {
            Failure::Machine(format!("{cause}; try --up-to {}", default_up_to(max_length)))
        }
        other => other.into(),
    };
    if !args.strategy {
        let mut table = context
            .table(StickPosition::schema_up_to(max_length, args.up_to), args.filter.as_deref())?
            .with_verdict();
        let check =
            tables::sticks(solver, max_length, args.up_to, args.invariant.as_deref(), |row| {
                table.stream(&row)
            });
        let check = check.map_err(advise)?;
        return table.conclude(&check.summary, check.refutation);
    } else if max_length != 4 {
        return Err(Failure::usage(
            "the published strategy is for lengths 1 to 4; leave out --max-length",
        ));
    }
    let table = context.table(MoveRecord::schema(), None)?;
    let records = tables::stick_strategy(solver, args.up_to).map_err(advise)?;
    table.print(records.iter().copied())?;
    context.note(&tables::strategy_findings(&records));
    context.note(&tables::corrected_strategy());
    Ok(())
}
