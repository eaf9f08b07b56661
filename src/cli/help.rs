//! The help of each command, with only the flags that it takes.
//!
//! The common flags are known to every command, so that they can also stand before its name.

use clap::{Command, CommandFactory};

use super::Cli;

const STEPS: &str = "with among by summary filter grid sort columns column caption label offset";
const SOLVING: &str = "store scratch tune";

/// The common flags that a command has no use for.
fn not_taken(command: &str) -> String {
    match command {
        "openings" | "rectangles" | "check" => String::new(),
        "grundy" => "store scratch".into(),
        "breaks" => SOLVING.into(),
        "sticks" | "poset" => format!("grid {SOLVING}"),
        "three-row" | "families" => "grid store scratch".into(),
        "tables" => format!("{STEPS} output"),
        "plot" => format!("{STEPS} format"),
        "solve" | "play" => format!("{STEPS} format output"),
        "licenses" | "completions" => {
            format!("{STEPS} {SOLVING} format threads memory quiet alone")
        }
        _ => "grid".into(),
    }
}

/// Where a flag means more than it does for any table.
fn own_help(command: &str, flag: &str) -> Option<&'static str> {
    Some(match (command, flag) {
        ("rectangles" | "positions" | "query", "with") => {
            "Add columns, such as grundy, remoteness, moves or \"cols/rows as ratio\""
        }
        ("poset", "with") => "Add columns, such as grundy or \"p_positions/positions as share\"",
        ("census", "by") => {
            "What to count by: area, shape, values such as cells or grundy, or expressions such as \
             \"row_1 mod 7\" [default: area]"
        }
        ("census", "among") => "Count only the positions for which this holds",
        ("check", "filter") => "Only the cases of the claim for which this holds",
        ("openings", "grid") => "Lay the moves out as a matrix of rows by columns",
        _ => return None,
    })
}

pub(super) fn command() -> Command {
    let mut chomp = Cli::command();
    // This hands the common flags down.
    chomp.build();
    chomp.mut_subcommands(|command| {
        let name = command.get_name().to_owned();
        fitted(command, &name)
    })
}

fn fitted(command: Command, name: &str) -> Command {
    let hidden = not_taken(name);
    let command = command.mut_args(|flag| match own_help(name, flag.get_id().as_str()) {
        Some(help) => flag.help(help),
        None if flag.is_global_set() && hidden.split(' ').any(|id| flag.get_id() == id) => {
            flag.hide(true)
        }
        None => flag,
    });
    command.mut_subcommands(|inner| fitted(inner, name))
}
