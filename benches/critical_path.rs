//! The work and the critical path of the schedule that is planned for 64 threads.

use std::process::Command;

fn main() {
    for (board, p_positions) in [("20x20", ",451253296,"), ("10x42", ",107342199,")] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_chomp"));
        command.args(["rectangles", board, "--threads", "64", "--tune", "critical-path=yes"]);
        let output = command.output().unwrap();
        let [table, notes] = [output.stdout, output.stderr].map(|x| String::from_utf8(x).unwrap());
        assert!(table.lines().last().is_some_and(|line| line.contains(p_positions)), "{notes}");
        println!("{}", notes.lines().last().unwrap());
    }
}
