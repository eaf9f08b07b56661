//! A run that is interrupted says truly what a second run would do.

use std::io::{BufRead, BufReader, Read};
use std::process::Stdio;

use crate::run::{Folder, let_children_hear_signals};

/// Interrupts the command once it has named a stage that starts with `task`.
fn last_words(folder: &Folder, command: &str, task: &str) -> String {
    let_children_hear_signals();
    let mut command = folder.command(&format!("{command} --threads 1"));
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut err = BufReader::new(child.stderr.take().unwrap());
    err.by_ref().lines().find(|line| line.as_ref().unwrap().starts_with(task)).unwrap().unwrap();
    folder.shell(&format!("kill -INT {}", child.id())).ends(0, "");
    let words = std::io::read_to_string(err).unwrap();
    assert!(!child.wait().unwrap().success());
    words.lines().last().unwrap().into()
}

#[test]
fn a_store_is_named_only_where_it_helps() {
    std::thread::scope(|scope| {
        for (command, task, words) in [
            ("openings 23x23", "plan", "with --store DIR"),
            ("openings 23x23 --store s", "solving", "goes on from there"),
            ("openings 3x2000000", "plan", "starts over"),
            ("census 4x900 --by self_conjugate --store s", "going through", "starts over"),
            ("positions 4x500 --outcome all --with grundy --store s", "plan", "starts over"),
        ] {
            scope.spawn(move || {
                let said = last_words(&Folder::new(), command, task);
                assert!(said.contains(words), "{command}: {said}");
            });
        }
    });
}
