//! The steps that every table takes: added columns, groups, summaries and grids.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::run::{Folder, data, lines, out, run};

const OF_POSITIONS: &[&str] = &[
    "rows",
    "cells",
    "row_1",
    "row_3",
    "col_2",
    "durfee",
    "corners",
    "self_conjugate",
    "winning_moves",
    "row_1 mod 3 - 1",
    "floor(cells / 4)",
    "if(outcome = P, cols, 0)",
    "row_1 + row_2 + row_3 + row_4 + col_1 + col_2 + cells",
];
const WITH_VALUES: &[&str] = &["grundy", "remoteness", "cells", "grundy mod 2"];
const OF_BARS: &[&str] = &["rows", "cols", "winning_moves", "cols mod 3", "rows - cols"];

/// What `--by` and the four summaries of `summed` should give, from the lines of the ungrouped table.
fn plainly(table: &str, among: &str, by: &[&str], summed: &str) -> Vec<(Vec<i64>, Vec<i64>)> {
    let with =
        by.iter().chain([&summed]).enumerate().map(|(at, x)| format!("{x} as v{at}")).join(",");
    let columns = (0..=by.len()).map(|at| format!("v{at}")).join(",");
    let mut groups = BTreeMap::<Vec<i64>, Vec<i64>>::new();
    for line in
        lines(&out(&format!("{table} --where '{among}' --with '{with}' --columns {columns}")))
    {
        let mut values = line.iter().map(|cell| cell.parse().unwrap()).collect_vec();
        let value = values.pop().unwrap();
        groups.entry(values).or_default().push(value);
    }
    groups.into_iter().collect()
}

#[test]
fn groups_and_summaries_equal_a_plain_computation() {
    let random = &mut fastrand::Rng::with_seed(1974);
    for _ in 0..300 {
        let board = format!("{}x{}", random.u32(1..9), random.u32(1..9));
        let limit = random.choice(["", "", "", "--cells 14", "--below 7,5,5,2"]).unwrap();
        let outcome = random.choice(["P", "N", "all"]).unwrap();
        let all = format!("positions {board} {limit} --outcome all");
        let of_positions = if random.u32(..4) == 0 { WITH_VALUES } else { OF_POSITIONS };
        let (table, terms) = match random.u32(..6) {
            0 => (format!("rectangles {board}"), OF_BARS),
            1 => (format!("openings {board}"), OF_BARS),
            2 | 3 => (format!("positions {board} {limit} --outcome {outcome}"), of_positions),
            _ => (format!("census {board} {limit}"), of_positions),
        };
        let count = random.usize(1..3);
        let by = random.choose_multiple(terms.iter().copied(), count);
        let summed = random.choice(terms).unwrap();
        let among = match random.u32(..4) {
            0 => "1 = 1".to_owned(),
            1 if terms != OF_BARS => {
                random.choice(["outcome = P", "winning_moves = 0"]).unwrap().into()
            }
            _ => format!(
                "{} {} 3",
                random.choice(terms).unwrap(),
                random.choice(["<", ">="]).unwrap()
            ),
        };
        let is_census = table.starts_with("census");
        let expected = plainly(if is_census { &all } else { &table }, &among, &by, summed);

        let summaries =
            ["sum", "min", "max", "mean"].map(|name| format!("{name}({summed})")).join(",");
        let by = by.join(",");
        let threads = random.u32(1..4);
        let command = format!(
            "{table} --among '{among}' --by '{by}' --summary '{summaries}' --threads {threads}"
        );
        let mut found = lines(&out(&command));
        // A census by cells also lists the numbers that do not occur.
        found.retain(|line| line[count] != "0");
        assert_eq!(found.len(), expected.len(), "{command}");
        for (mut line, (key, values)) in found.into_iter().zip(expected) {
            if is_census {
                line.remove(count + 1);
            }
            let sum: i64 = values.iter().sum();
            let (&least, &most) = values.iter().minmax().into_option().unwrap();
            let wholes = key.into_iter().chain([values.len() as i64, sum, least, most]);
            let plain = wholes.map(|x| x as f64).chain([sum as f64 / values.len() as f64]);
            assert!(
                line.iter().map(|cell| cell.parse::<f64>().unwrap()).eq(plain),
                "{command}: {line:?}"
            );
        }
    }
}

#[test]
fn a_census_counts_the_p_positions_that_a_list_of_them_has() {
    for (board, tuning) in
        [("9x9", "way=lists,symmetry=yes,columns=2"), ("20x7", "way=tiles"), ("3x90", "")]
    {
        let tuning = if tuning.is_empty() { String::new() } else { format!("--tune {tuning}") };
        for by in ["durfee,col_2", "corners,cells", "rows", "row_1,row_2,row_3,col_1,cells"] {
            let counts = out(&format!(
                "census {board} --by {by} --where 'p_positions > 0' --columns {by},p_positions {tuning}"
            ));
            // No census can group by the empty lists of moves, so these are grouped line by line.
            let listed = out(&format!("positions {board} --by {by},moves --columns {by},lines"));
            assert_eq!(lines(&counts), lines(&listed), "{board} {by}");
        }
    }
}

#[test]
fn saved_tables_are_grouped_too() {
    let folder = Folder::with_data();
    let ratios = folder.out(
        "openings --from data/openings.csv --among 'rows = 4 and 2000 < cols <= 3900' --by move_row \
         --summary 'mean(move_col/cols) as ratio' --with 'floor(1000 * ratio) as thousandths' --column thousandths",
    );
    assert_eq!(ratios, "thousandths\n438\n583\n882\n");
    let several = data("openings.csv")
        .lines()
        .filter(|line| line.starts_with("6,") && line.ends_with(",2"))
        .count();
    let groups = folder.out("rectangles --from data/openings.csv --by rows,winning_moves");
    assert!(several > 0 && groups.contains(&format!("\n6,2,{}\n", several / 2)), "{groups}");
}

#[test]
fn a_column_is_added_before_the_groups_only_if_they_use_it() {
    let table =
        out("rectangles 2x4 --with 'cols mod 2 as odd, lines/8 as share' --by odd --sort -odd");
    assert_eq!(table, "odd,lines,share\n1,4,0.5\n0,4,0.5\n");
    let census =
        out("census 2x2 --with 'cols mod 2 as odd, p_positions/positions as share' --by odd");
    assert_eq!(census, "odd,positions,p_positions,share\n0,4,1,0.25\n1,2,1,0.5\n");
    let mixed =
        out("rectangles 1x2 --with 'grundy + positions as a, moves, 2*a as b' --where 'cells = 2'");
    assert_eq!(
        mixed,
        "rows,cols,positions,p_positions,winning_moves,a,moves,b\n1,2,3,1,1,4,r1c2,8\n"
    );
}

#[test]
fn a_blank_entry_is_passed_over_and_an_unknown_one_is_not() {
    let blank = "--with '1/row_2 as x' --among 'x > 0 or rows = 1' --summary 'mean(x)'";
    assert_eq!(out(&format!("positions 2x3 {blank}")), "lines,mean(x)\n3,0.75\n");
    assert_eq!(
        out("openings 3x4 --among 'rows > 9' --summary 'sum(cols),max(cols)'"),
        "lines,sum(cols),max(cols)\n0,0,\n"
    );

    let unsettled = "families 2x8 --up-to 20";
    let longest =
        run(&format!("{unsettled} --summary 'max(period),max(row_3)'")).ends(0, "not known");
    assert_eq!(longest.out, "lines,max(period),max(row_3)\n45,,8\n");
    let periods = run(&format!("{unsettled} --by period")).ends(0, "`period` is not known for 7");
    assert!(periods.out.ends_with("\n,26\n,7\n"), "{}", periods.out);
    run(&format!("{unsettled} --among 'period > 4' --by kind")).ends(0, "they may match");
    let lacking = Folder::with_data()
        .run("rectangles 1x2 --from data/openings.csv --summary 'sum(p_positions)'");
    assert_eq!(lacking.ends(0, "not known").out, "lines,sum(p_positions)\n2,\n");
}

#[test]
fn a_b_file_of_groups_has_only_those_that_no_larger_board_changes() {
    let sums = "--by rows --summary 'sum(cols) as all' --column all --format bfile";
    assert_eq!(out(&format!("rectangles 3x9 --among 'cols <= rows' {sums}")), "1 1\n2 3\n3 6\n");
    run(&format!("rectangles 3x9 {sums}")).ends(2, "a larger board");
    run(&format!("rectangles 9x3 --among 'cols <= 4' {sums}")).ends(2, "a larger board");
}

#[test]
fn any_table_of_bars_makes_a_grid() {
    let values = "rows,cols_1,cols_2,cols_3\n1,0,1,2\n2,1,2,\n";
    assert_eq!(out("grundy 1x3 2x2 --grid"), values);
    assert_eq!(out("rectangles 1x3 2x2 --grid --column grundy"), values);
    assert!(
        out("breaks 2x2 --grid --column max_breaks --format md").starts_with("| rows | 1 | 2 |\n")
    );
    let rows = out("openings 8x10 --grid --column move_row --where 'rows = 8 and cols > 8'");
    assert!(rows.ends_with("\n8,,,,,,,,,6,4 5\n"), "{rows}");
}

#[test]
fn every_table_takes_the_steps() {
    for (command, column, expected) in [
        ("query 5,3,2 4,4 2,1", "outcome", "N,1\nP,2"),
        ("query 2,2 --each-move", "grundy", "0,1\n1,2"),
        ("query --sticks 1,0,0,4", "grundy", "0,1"),
        ("strategy 2x2", "move_row", "1,1\n2,2"),
        ("three-row --up-to 1", "kind", "finite,1\nperiodic,1"),
        ("sticks --up-to 1 --max-length 1", "outcome", "N,1\nP,1"),
        ("poset divisors:1..9", "winning_moves", "0,1\n1,8"),
        ("poset 2x2", "grundy", "2,1"),
        ("verify 3x3", "verdict", "ok,1"),
        ("estimate 2x2 2x3 --among 'seconds < 9'", "rows", "2,2"),
        ("check 4x4 --among 'kind = theorem'", "verdict", "holds,8"),
        ("check 3x3 --over p-positions --claim 'cells < 4' --list", "cells", "5,3"),
    ] {
        let ran = run(&format!("{command} --by '{column}' -q"));
        assert_eq!(ran.out, format!("{column},lines\n{expected}\n"), "{command}: {}", ran.err);
    }
}

#[test]
fn a_bad_step_is_refused_in_one_line_before_any_solving() {
    for (command, words) in [
        ("openings 23x23 --by colz", "did you mean `cols`"),
        ("rectangles 23x23 --summary 'sum(grundi)'", "did you mean `grundy`"),
        ("positions 21x21 --summary 'sum(outcome)'", "is text"),
        ("census 23x23 --summary 'avg(cells)'", "unknown summary `avg`"),
        ("census 23x23 --summary 'max(rows, cols)'", "one argument"),
        ("openings 23x23 --summary cols", "a summary is"),
        ("openings 23x23 --with 'sin(cols)'", "unknown function"),
        ("openings 23x23 --by rows --summary 'sum(cols) as lines'", "two columns"),
        ("openings 23x23 --with 'cols as grundy'", "has a meaning"),
        ("openings 23x23 --by rows --grid", "table of bars"),
        ("positions 21x21 --grid", "table of bars"),
        ("rectangles 23x23 --grid", "choose one column"),
        ("tables 23x23 --by rows", "leave out --by"),
    ] {
        let refusal = run(&format!("{command} --memory 1000GB")).ends(2, words).err;
        assert_eq!(refusal.lines().count(), 1, "{refusal}");
    }
}

#[test]
fn too_many_groups_are_refused_within_the_memory() {
    let key = "'1000000 * row_1 + 1000 * row_2 + row_3'";
    run(&format!("census 4x300 --by {key} --among 'outcome = P' --memory 40MB"))
        .ends(3, "groups are too many");
    run("breaks 1000x1000 --by rows,cols --memory 40MB").ends(3, "groups are too many");
}

#[test]
fn the_help_of_a_command_has_only_its_own_flags() {
    assert!(out("grundy --help").contains("--grid") && !out("positions --help").contains("--grid"));
    for command in ["solve", "play", "tables", "licenses", "plot openings"] {
        assert!(!out(&format!("{command} --help")).contains("--sort"), "{command}");
    }
}
