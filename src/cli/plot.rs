//! `chomp plot`.

use super::{Context, Done, Failure, query};
use crate::game::Board;
use crate::report::{Figure, Picture, Width};
use crate::requests::FromFiles;

/// Draw a figure, as PDF, SVG or PNG by the ending of -o FILE
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  chomp plot openings 14x14 -o openings.svg")]
pub struct Args {
    #[command(subcommand)]
    kind: Kind,
    /// A title in place of the usual one; "" for none
    #[arg(long, global = true, allow_hyphen_values = true)]
    title: Option<String>,
    /// The width on the page, such as 8cm or 3.2in [default: 8cm, and twice that for SVG]
    #[arg(long, global = true, value_name = "LENGTH")]
    width: Option<Width>,
}

#[derive(Debug, clap::Subcommand)]
enum Kind {
    /// A position with its winning bites, and what each eats
    #[command(
        after_help = "Example:\n  chomp plot position 9,9,7,4,4 --poison bottom-left -o position.png"
    )]
    Position {
        /// Row lengths, poison row first
        #[arg(required = true)]
        position: Vec<String>,
        /// The corner in which the poison is drawn
        #[arg(long, ignore_case = true, default_value = "top-left")]
        poison: Corner,
        #[command(flatten)]
        files: FromFiles,
    },
    /// The number of winning openings of each rectangle
    #[command(after_help = "Example:\n  chomp plot openings 14x14 -o openings.svg")]
    Openings {
        /// ROWSxCOLS; several give their union
        #[arg(required_unless_present = "from", value_name = "BOARD")]
        boards: Vec<Board>,
        #[command(flatten)]
        files: FromFiles,
    },
    /// Where the opening falls as the board's long side grows
    #[command(after_help = "Example:\n  chomp plot moves 3x200 -o moves.svg")]
    Moves {
        /// ROWSxCOLS
        board: Board,
        /// Show the place of the bite as a fraction of the long side
        #[arg(long)]
        fraction: bool,
        #[command(flatten)]
        files: FromFiles,
    },
    /// The three-row P-positions (p, q, r) for one r
    #[command(after_help = "Example:\n  chomp plot sheet 120 -o sheet.svg")]
    Sheet {
        /// The length of the third row
        #[arg(value_parser = clap::value_parser!(u32).range(..=1_000_000))]
        r: u32,
        /// The longest second row [default: 2r + 20]
        #[arg(long, value_name = "Q", value_parser = clap::value_parser!(u32).range(1..=3_000_000))]
        up_to: Option<u32>,
        #[command(flatten)]
        files: FromFiles,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Corner {
    TopLeft,
    BottomLeft,
}

pub fn run(args: Args, context: &Context) -> Done {
    let flags = &context.common.output;
    flags.is_not_for_a_table("a figure is no table")?;
    let picture = flags.file.as_deref().and_then(Picture::of_file).ok_or_else(|| {
        Failure::usage("name the figure's file, ending in .pdf, .svg or .png, with -o FILE")
    })?;
    picture.check_title(args.title.as_deref().unwrap_or(""))?;
    let destination = context.destination()?;
    let solver = &context.solver;
    let mut figure = match args.kind {
        Kind::Position { position, poison, files } => Figure::position(
            &files.solver(&context.solver)?,
            &query::single(&position)?,
            poison == Corner::TopLeft,
        )?,
        Kind::Openings { boards, files } => {
            Figure::openings(&files.solver(&context.solver)?, &boards)?
        }
        Kind::Moves { board, fraction, files } => {
            Figure::moves(&files.solver(&context.solver)?, board, fraction)?
        }
        Kind::Sheet { r, up_to: Some(last_q), .. } if last_q < r => {
            return Err(Failure::usage(format!(
                "the second row is never shorter than the third; give --up-to {r} or more"
            )));
        }
        Kind::Sheet { r, up_to, files } => {
            Figure::sheet(&files.solver(&context.solver)?, r, up_to)?
        }
    };
    figure.title = args.title.unwrap_or(figure.title);
    context.saved(destination.save(&figure.render(solver, picture, args.width)?)?);
    Ok(())
}
