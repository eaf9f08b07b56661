//! `--from`: answers from the tool's own tables.

use std::fs;

use itertools::Itertools;

use crate::run::{Folder, data, lines, numbers, out};

fn folder_with(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with_data();
    files.iter().for_each(|(name, text)| fs::write(folder.path(name), text).unwrap());
    folder
}

#[test]
fn saved_tables_give_what_solving_gives() {
    let folder = Folder::with_data();
    let from = "--from data/openings.csv --from data/rectangles.csv";
    for command in [
        "openings 6x13 14x3",
        "openings 8x10 --grid --where 'winning_moves > 1'",
        "rectangles 10x8 --with moves,durfee",
        "check 9x13 --only unique-opening,square-opening,far-corner-loses,three-rows-one-opening",
        "check 9x13 --over openings --claim 'move_col / cols < 0.9' --where 'rows > 4'",
        "check 9x13 --over rectangles --claim 'winning_moves < 2' --list",
    ] {
        let [solved, read] = ["", from].map(|from| folder.run(&format!("{command} {from}")));
        assert!(!lines(&solved.out).is_empty(), "{command}");
        assert_eq!((solved.status, solved.out, solved.err), (read.status, read.out, read.err));
    }
    for (command, from) in [
        ("rectangles 7x9 --with grundy", "rectangles.csv --from data/grundy.csv"),
        ("check 7x9 --over rectangles --claim 'grundy < cells'", "grundy.csv"),
        ("three-row --up-to 500", "three_row_periods.csv"),
        ("check 3x300 --only three-row-diagonal,three-row-pairs-r", "three_row_openings.csv"),
        ("check 3x300 --over three-row --claim 'period <= 2'", "three_row_periods.csv"),
    ] {
        assert_eq!(folder.out(&format!("{command} --from data/{from}")), out(command));
    }
    assert!(folder.out(&format!("rectangles {from}")) == data("rectangles.csv"));
    assert!(
        folder.out("three-row --from data/three_row_periods.csv") == data("three_row_periods.csv")
    );
}

#[test]
fn a_table_is_read_as_other_programs_save_it() {
    let clean = out("rectangles 6x13 --with moves");
    let each_line = |change: &dyn Fn(usize, &str) -> String| {
        clean.lines().enumerate().map(|x| change(x.0, x.1)).join("\n")
    };
    let as_floats = |line: &str| {
        line.split(',').map(|x| x.parse::<u64>().map_or(x.into(), |x| format!("{x}.0"))).join(",")
    };
    let (header, body) = clean.split_once('\n').unwrap();
    for saved in [
        format!(
            "\u{FEFF}My bars;;\r\n\r\n{}\r\n;;;\r\n",
            clean.to_uppercase().replace(',', ";").replace('\n', "\r\n")
        ),
        each_line(&|at, line| {
            format!("\"{}\",{line}", if at == 0 { String::new() } else { at.to_string() })
        })
        .replace(",\n", ",NA\n"),
        each_line(&|_, line| as_floats(line)).replace("r4c12 r5c9", "\"((4, 12), (5, 9))\""),
        each_line(&|_, line| line.rsplit(',').join("\t")).replace("27132", "2.71E+04"),
        format!(
            "```\n{}```",
            clean.replace(",27132,", ",\"27,132\",").replace(",1001,", ",1.001,")
        ),
        format!("{header}\n{}\n{}", body.lines().rev().join("\n"), out("openings 13x6")),
        each_line(&|at, line| match (at, line.rsplit_once(',').unwrap()) {
            (0, _) => line.replace(',', " "),
            (_, (counts, moves)) => format!("\"{at}\" {} \"{moves}\"", counts.replace(',', " ")),
        }),
        each_line(&|_, line| as_floats(line).replace(',', ";").replace('.', ",")),
        out("rectangles 6x13 --with moves --format json"),
        out("rectangles 6x13 --with moves --format markdown"),
    ] {
        let read = folder_with(&[("t", &saved)]).out("rectangles 6x13 --with moves --from t");
        assert_eq!(read, clean, "{saved:.200}");
    }
}

#[test]
fn only_the_bars_that_are_held_are_answered_for() {
    let folder = Folder::with_data();
    folder.out("openings 6x13 8x22 10x42 --from data/openings.csv --where 'winning_moves > 1 and rows <= cols' -o several.csv");
    let run = |arguments: &str| folder.run(&format!("{arguments} --from several.csv"));
    let several = run("rectangles --with moves").ends(0, "`p_positions` is left empty");
    assert_eq!(lines(&several.out)[0], ["6", "13", "27132", "", "2", "r4c12 r5c9"]);
    assert!(numbers::<1>(&run("rectangles --column winning_moves").out).iter().all(|x| x[0] > 1));
    run("openings 6x14").ends(2, "do not have the openings of 6x14");
    let part = run("openings 13x6")
        .ends(0, "do not have 77 of the bars within 13x6, which are left out; the first is 1x1");
    assert_eq!(numbers::<4>(&part.out), [[13, 6, 9, 5], [13, 6, 12, 4]]);
    run("check 8x22 --over rectangles --claim 'rows < 8'")
        .ends(1, "within 8x22, the smallest counterexample is 8x1");
    run("check 8x22 --over rectangles --claim 'winning_moves < 3'").ends(1, "not known for 1x2");
    let unknown = run("rectangles --where 'p_positions > 0'").ends(0, "because they may match");
    assert_eq!(unknown.out, run("rectangles").out);
    run("check --over rectangles --claim 'grundy > 0'")
        .ends(1, "undecided; within the 13 bars found in several.csv and their");
    run("check --over p-positions --claim 'cells > 0'").ends(2, "and not positions");
    run("check --only at-most-two-openings")
        .ends(1, "bars found in several.csv, the smallest counterexample is 10x42");
    assert_eq!(lines(&run("check --only hook").out)[0][3..5], ["", "untested"]);
    run("plot moves 6x13 -o x.svg").ends(2, "do not have the openings of 6x6");
    folder.run("rectangles --with moves --from data/rectangles.csv").ends(2, "do not have `moves`");
    folder.run("three-row --up-to 50001 --from data/three_row_periods.csv").ends(2, "r = 50001");
}

#[test]
fn a_wrong_or_disagreeing_file_is_named_with_its_line() {
    let openings = out("openings 2x3");
    let counts = out("rectangles 2x3");
    for (text, words) in [
        (out("sticks --up-to 1"), "b, line 1: this is not the header"),
        (out("openings 2x3 --grid"), "b, line 1: this is not the header"),
        (
            format!("Periods\n{}", out("three-row --up-to 3")),
            "b, line 2: this is a table of third rows",
        ),
        (
            "rows,cols,move_row,move_col,winning_moves\n6,13,4,12,2".into(),
            "b, line 2: the number of openings of 6x13 is not",
        ),
        (r#"{"rows":{"0":2},"cols":{"0":2},"winning_moves":{"0":1}}"#.into(), "orient=\"records\""),
        (String::new(), "b, line 1: the file has no table"),
        (
            openings.replace("2,3,2,3,1,1,1", "\n\n3,2,2,2,2,1,1"),
            "b, line 8: this disagrees with a, line 6, about the openings of 3x2",
        ),
        (counts.replace("2,2,6,2,1", "2,2,6,2,2"), "b, line 6: this disagrees with a, line 5"),
        (counts.replace("2,2,6,", "2,2,7,"), "b, line 6: `positions` is 7"),
        (counts.clone() + "20,20,1.37847E+11,4.51253E+08,1", "b, line 8: `p_positions` is rounded"),
        (openings.replace("2,3,2,3,1,1", "2,3,2,4,1,0"), "b, line 6: r2c4 is no opening of 2x3"),
        (openings.replace("2,3,2,3,1,1", "2,3,2,2,1,1"), "b, line 6: `bite_cols` is 1"),
        (
            openings.replace("2,3,2,3,1,1,1\n", "2,3,2"),
            "b, line 6: the line ends before `winning_moves`",
        ),
    ] {
        let ran = folder_with(&[("a", &openings), ("b", &text)]).run("openings --from a --from b");
        assert!(ran.ends(2, words).out.is_empty());
    }
    let folder = folder_with(&[("a", &openings), ("b", &counts)]);
    folder.run("openings --from b").ends(2, "b, line 1: this is a table of rectangles");
    folder.run("three-row --from a").ends(2, "a, line 1: this is a table of openings");
    folder.run("openings --from c").ends(3, "cannot read c");
}

#[test]
fn a_round_thousand_is_told_from_three_decimals_by_the_rest_of_its_line() {
    let read = |table: &str| folder_with(&[("t", table)]).run("rectangles --from t");
    let header = "rows;cols;positions;p_positions;winning_moves\n";
    for (line, expected) in [
        ("10;8;43.758;1.000;2", "10,8,43758,1000,2"),
        ("2;1,000;501,501;1,000;1", "2,1000,501501,1000,1"),
        ("1;1.000;1.001;1;1", "1,1000,1001,1,1"),
        ("1,000;5,000;6,000;1,000;1,000", "1,5,6,1,1"),
    ] {
        assert_eq!(read(&format!("{header}{line}")).ends(0, "").out.lines().nth(1), Some(expected));
    }
    read("rows;cols;winning_moves\n2;3,000;1").ends(2, "3,000 can be read in two ways");
}

#[test]
fn a_table_of_another_grundy_value_is_not_taken_for_p_positions() {
    let folder = Folder::new();
    let plain = "kind,period,start_q,pattern,last_q,evidence";
    for (command, key) in
        [("three-row --up-to 40 --where r>5", "r"), ("families 2x4 --where row_4>1", "lower")]
    {
        let made = format!("{command} --grundy 2 -o g.csv");
        let name = command.split(' ').next().unwrap();
        folder.out(&made);
        assert!(folder.read("g.csv").starts_with(&format!("{key},{plain},grundy\n")));
        folder.run(&format!("{name} --from g.csv")).ends(2, "not about P-positions");
        folder.out(&format!("{made} --columns {key},{plain}"));
        folder.run(&format!("{name} --from g.csv")).ends(2, "not about P-positions");
    }
}

#[test]
fn a_table_of_positions_is_not_taken_for_one_of_bars() {
    let folder = Folder::new();
    for command in ["positions 3x3 --where cells=5", "query 3,2"] {
        folder.out(&format!("{command} --with rows,cols,grundy -o p.csv"));
        folder.run("rectangles --from p.csv --with grundy").ends(2, "not the header of a table");
    }
}

#[test]
fn the_published_tables_have_the_thin_bars_within_their_ranges() {
    let folder = Folder::with_data();
    assert_eq!(folder.out("query 3x25 --from data/openings.csv"), folder.out("query 3x25"));
    let claim = "check 4x10000 --over rectangles --claim 'winning_moves <= 1' --column verdict";
    assert_eq!(folder.out(&format!("{claim} --from data/openings.csv")), "verdict\nholds\n");
}
