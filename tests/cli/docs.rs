//! The examples in the README, the docs and `--help`, run as they stand.

use std::fs;
use std::path::PathBuf;

use itertools::Itertools;

use crate::run::{Folder, Ran, files_under, out, project};

fn pages() -> impl Iterator<Item = PathBuf> {
    let pages = files_under(&project("docs")).into_keys();
    let pages = pages.chain(["README.md", "data/README.md"].map(project));
    pages.filter(|path| path.extension().is_some_and(|ending| ending == "md"))
}

/// In a `console` block, what follows a command is all that it prints; `…` stands for any more lines.
/// What follows `cat > FILE` is that file.
#[test]
fn the_examples_in_the_docs_print_what_they_show() {
    let mut examples = 0;
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let folder = Folder::with_data();
        let blocks =
            text.split("```console").skip(1).map(|block| block.split("```").next().unwrap());
        for example in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
            let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
            let ran = match command.split(' ').collect_vec()[..] {
                ["chomp", ..] => folder.run(&command["chomp".len()..]),
                ["python3", script, ref rest @ ..] => {
                    Ran::of(folder.program("python3").arg(project(script)).args(rest), b"")
                }
                ["cat", ">", file] => {
                    folder.write(file, shown);
                    continue;
                }
                _ => panic!("{}: {command} cannot be run", page.display()),
            };
            let printed = ran.out + &ran.err;
            let agrees = match shown.split_once('…') {
                Some((start, end)) => {
                    printed.starts_with(start) && printed.trim_end().ends_with(end.trim())
                }
                None => printed.trim_end() == shown.trim_end(),
            };
            assert!(agrees, "{}: {command}\n{printed:.2000}", page.display());
            examples += 1;
        }
    }
    assert!(examples > 20);
}

#[test]
fn the_command_of_each_question_runs() {
    let text = fs::read_to_string(project("docs/commands.md")).unwrap();
    let commands =
        text.lines().filter_map(|line| line.split_once("? | `chomp ")?.1.split('`').next());
    let folder = Folder::with_data();
    let runs = commands.map(|command| folder.run(command).ends(0, "")).collect_vec();
    assert!(runs.len() >= 13);
}

#[test]
fn every_link_between_pages_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && c != '-', "")
    };
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        for link in text.split("](").skip(1).filter_map(|rest| rest.split(')').next()) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading = || {
                let text = fs::read_to_string(&target).unwrap();
                text.lines().any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            assert!(target.exists() && (heading.is_empty() || has_heading()), "{page:?}: {link}");
        }
    }
}

#[test]
fn every_command_has_an_example_that_runs_and_is_completed() {
    let folder = Folder::new();
    let completions = out("completions bash");
    let commands_of = |command: &str| {
        let help = out(&format!("{command} -h"));
        let list =
            help.split("Commands:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
        let names = list
            .filter(|line| !line.starts_with("   "))
            .filter_map(|line| line.split_whitespace().next());
        names
            .filter(|&name| name != "help")
            .map(|name| format!("{command} {name}"))
            .collect::<Vec<_>>()
    };
    let commands = [commands_of(""), commands_of("plot")].concat();
    assert!(commands.len() > 20);
    for command in commands {
        assert!(completions.contains(&format!("{})", command.rsplit(' ').next().unwrap())));
        let help = out(&format!("{command} --help"));
        let examples = help.split_once("Example:").unwrap().1.split("  chomp ").skip(1);
        examples.for_each(|example| drop(folder.out(example)));
    }
}
