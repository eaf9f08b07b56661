//! `chomp check`.

use itertools::Itertools;

use super::limits::Limits;
use super::source::Source;
use super::{Context, Done, Failure};
use crate::game::Board;
use crate::tables::{self, Kind, Over, OwnClaim, Verdict};

/// Test the known theorems and conjectures, or a claim of your own
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  chomp check 10x14\n  chomp check 4x30 --over rectangles --where \"rows = 4\" --claim \"winning_moves = 1\""
)]
pub struct Args {
    /// ROWSxCOLS; several give their union
    #[arg(value_name = "BOARD")]
    boards: Vec<Board>,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    source: Source,
    /// Only these entries of the catalogue
    #[arg(long, value_name = "NAME", value_delimiter = ',', conflicts_with = "claim")]
    only: Vec<String>,
    /// A statement to test, such as "row_1 = row_2 + 1"
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    claim: Option<String>,
    /// What the claim is about: rectangles, openings, p-positions, positions, three-row or families
    #[arg(long, requires = "claim")]
    over: Option<Over>,
    /// Only the cases for which this holds
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true, requires = "claim")]
    filter: Option<String>,
    /// Give up on a family when its second row is this long [default: 100000]
    #[arg(long, value_name = "Q", requires = "claim")]
    #[arg(value_parser = clap::value_parser!(u32).range(..=i64::from(Board::MAX_SIDE)))]
    up_to: Option<u32>,
    /// Print every counterexample to the claim instead
    #[arg(long, requires = "claim")]
    list: bool,
}

pub fn run(args: Args, context: &Context) -> Done {
    if args.claim.is_some() && args.over.is_none() {
        return Err(Failure::usage(
            "say what the claim is about with --over rectangles, openings, p-positions, positions, three-row or families",
        ));
    }
    let is_all_saved = args.source.is_given() && args.boards.is_empty() && !args.limits.are_given();
    let regions = &if is_all_saved { Vec::new() } else { args.limits.regions(&args.boards)? };
    let solver = &args.source.solver(context)?;
    let Some((claim, over)) = args.claim.as_deref().zip(args.over) else {
        let mut table = context.table(Verdict::schema(), None)?.with_verdict();
        let verdicts =
            tables::check(solver, regions, &args.only.iter().map(String::as_str).collect_vec())?;
        verdicts.iter().try_for_each(|verdict| table.stream(verdict))?;
        let (mut failures, is_named) = (Vec::new(), !args.only.is_empty());
        for verdict in &verdicts {
            match verdict.objection() {
                Some(objection) if is_named => failures.push(objection),
                Some(refutation) if verdict.counterexamples > 0 => {
                    failures.extend((verdict.kind == Kind::Theorem).then_some(refutation));
                }
                Some(objection) if verdict.first_undecided.is_some() => context.note(&objection),
                _ => {}
            }
        }
        return table.conclude("", failures.into_iter().reduce(|a, b| a + "\n" + &b));
    };
    let claim = OwnClaim::new(regions, over, claim, args.filter.as_deref())?.up_to(args.up_to)?;
    let schema = if args.list { claim.counterexample_schema(solver)? } else { Verdict::schema() };
    let mut table = context.table(schema, None)?.with_verdict();
    let verdict = match args.list {
        true => claim.list_counterexamples(solver, |row| table.stream(&row))?,
        false => claim.test(solver).and_then(|verdict| table.stream(&verdict).map(|()| verdict))?,
    };
    table.conclude("", verdict.objection())
}
