//! Expressions as columns, every move of a position, sums, and positions and families in saved tables.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::run::{Folder, data, lines, numbers, out, run};

#[test]
fn a_count_by_expressions_is_that_of_the_listed_positions() {
    let mut expected = BTreeMap::<[i64; 2], [u64; 2]>::new();
    for line in lines(&out("positions 4x13 --outcome all")) {
        let [p, q, r] = [0, 1, 2].map(|at| line[at].parse::<i64>().unwrap());
        let counts = expected.entry([p - q - r, p ^ q]).or_default();
        *counts = [counts[0] + 1, counts[1] + u64::from(line[4] == "P")];
    }
    let table = out("census 4x13 --by 'row_1 - row_2 - row_3 AS Gap, xor(row_1,row_2)'");
    let rows = expected.iter().map(|([a, b], [all, p])| format!("{a},{b},{all},{p}\n")).join("");
    assert_eq!(table, format!("Gap,\"xor(row_1,row_2)\",positions,p_positions\n{rows}"));
    let lowest = out("census 4x13 --by 'row_1-row_2-row_3 as gap' --where 'gap < -11' --sort -gap");
    assert_eq!(lowest, "gap,positions,p_positions\n-12,26,0\n-13,14,0\n");
}

#[test]
fn a_column_shows_only_digits_that_are_certain() {
    let with =
        "row_2/row_1, 1/row_3, sqrt(2)^2, log(cells), 10^20/3, -cells, winning_moves + grundy";
    let line = lines(&out(&format!("query 3,1 --with '{with}'"))).remove(0);
    assert_eq!(
        [&line[4..7], &line[8..]].concat(),
        ["0.3333333333333333", "", "2", "3.333333333333333e19", "-4", "4"]
    );
    assert!(line[7].len() > 12 && (line[7].parse::<f64>().unwrap() - 4f64.ln()).abs() < 1e-13);
}

#[test]
fn a_filter_compares_the_exact_value_under_a_heading() {
    let chosen = "--with 'rows/cols as ratio' --where 'ratio = 1/3' --column cols";
    assert_eq!(out(&format!("rectangles 3x9 {chosen}")), "cols\n3\n6\n9\n");
    assert_eq!(
        out(
            "positions 3x30 --with 'row_3/row_1 as Share' --where 'share = 1/3' --columns row_1,row_2"
        ),
        out("positions 3x30 --where '3 * row_3 = row_1' --columns row_1,row_2")
    );
}

#[test]
fn a_heading_stays_text_in_every_format() {
    let table = |format: &str| {
        out(&format!(r"query 2 --with 'cells as =é_|\x%' --column '=é_|\x%' --format {format}"))
    };
    assert_eq!(table("csv"), "'=é_|\\x%\n2\n");
    assert!(table("json").contains(r#""=é_|\\x%": 2"#));
    assert!(table("markdown").starts_with(r"| =é\_\|\\x% |"));
    for format in ["latex", "tabular"] {
        assert!(table(format).contains(r"=é\_$|$\textbackslash{}x\% \\"), "{format}");
    }
    assert!(out("census 2x2 --by -row_1").starts_with("'-row_1,"));
}

#[test]
fn each_move_has_the_answers_for_what_it_leaves() {
    let table = lines(&out("query 3,2,2 --each-move --with grundy"));
    let winning = table.iter().filter(|line| line[3] == "P").map(|line| &line[1]).collect_vec();
    assert_eq!(winning, ["r2c2", "r3c1"]);
    assert_eq!(table[1], ["3 2 2", "r1c3", "2 2 2", "N", "4"]);
    for with in ["durfee", "remoteness", "grundy,remoteness", "winning_moves,moves,grundy"] {
        let asked = format!("--with {with} --columns outcome,{with}");
        let moves = out(&format!("query 7,5,5,2 1 3^6,1 --each-move {asked}"));
        let leaves = out("query 7,5,5,2 1 3^6,1 --each-move --column leaves");
        assert_eq!(leaves.lines().count(), 1 + 18 + 18);
        assert_eq!(
            Folder::new().feed(&format!("query --file - {asked}"), leaves.as_bytes()).out,
            moves
        );
    }
}

#[test]
fn a_sum_is_answered_in_its_turn() {
    let sum = "4 3 1 + 5 2,N,4,1:r1c4 1:r2c1 2:r1c5 2:r2c1,7";
    let table = out("query 2,1 '4,3,1 + 5,2' 2,1 + '*1' '*0' 2,2 --grundy");
    // Both bites in 2,1 raise its value from 0 to 1.
    let raised = "2 1 + *1,N,3,1:r1c2 1:r2c1 2:*0,1";
    let expected = ["2 1,P,0,,0", sum, raised, "*0,P,0,,0", "2 2,N,1,r2c2,2"];
    assert_eq!(table.lines().skip(1).collect_vec(), expected);
    assert_eq!(out("query 4 3 1 + 5 2 --grundy").lines().nth(1), Some(sum));
    assert_eq!(
        out("query '2 + *2' --each-move --grundy --columns move,leaves,outcome,grundy"),
        "move,leaves,outcome,grundy\n1:r1c2,1 + *2,N,2\n2:*0,2 + *0,N,1\n2:*1,2 + *1,P,0\n"
    );
}

#[test]
fn saved_tables_answer_for_bars_and_say_that_they_did() {
    let folder = Folder::with_data();
    let from = "--from data/openings.csv";
    let ran = folder.run(&format!("query 11x64 64x11 '64^6 13^5' {from} --columns outcome,moves"));
    let ran = ran.ends(0, "looked up in openings.csv, and not solved");
    assert_eq!(ran.out, "outcome,moves\nN,r3c37 r5c27 r7c14\nN,r14c7 r27c5 r37c3\nP,\n");
    for asked in ["6x13 13x6 --each-move", "8x10 --grundy"] {
        let saved = format!("query {asked} {from} --from data/grundy.csv");
        assert_eq!(folder.run(&saved).out, out(&format!("query {asked}")));
    }
    for lacking in ["11x69", "'64^6 14^5'", "5,3,2", "11x64 --grundy"] {
        folder.run(&format!("query {lacking} {from}")).ends(2, "the files do not have");
    }
}

#[test]
fn saved_families_are_read_back_and_tested() {
    let folder = Folder::with_data();
    let from = "--from data/four_row_families.csv";
    let columns = "--columns lower,kind,period,start_q,last_q,evidence";
    assert!(folder.run(&format!("families {from} {columns}")).out == data("four_row_families.csv"));
    assert_eq!(
        folder.run(&format!("families 2x9 {from} {columns}")).out,
        out(&format!("families 2x9 {columns}"))
    );
    folder.run(&format!("families 2x261 {from}")).ends(2, "do not have the family 261");
    let check =
        |claim: &str| folder.run(&format!("check {from} --over families --claim '{claim}'"));
    assert!(
        check("period <= 27648")
            .ends(0, "")
            .out
            .contains("families found in four_row_families.csv")
    );
    check("row_3 <= 152 implies period <= 4608").ends(1, "152 129");
    check("kind = finite or pattern = \"1\"").ends(1, "undecided");

    for format in ["csv", "json", "md"] {
        let whole = folder.out("families 3x5 --up-to 12");
        folder.out(&format!("families 3x5 --up-to 12 -o few.{format}"));
        assert!(
            whole.contains("unsettled")
                && folder.run(&format!("families --from few.{format}")).out == whole
        );
    }
    folder.out("families 2x5 -o full.csv");
    assert_eq!(
        folder.run(&format!("families 2x5 {from} --from few.csv --from full.csv")).out,
        folder.read("full.csv")
    );
    let periods =
        numbers::<1>(&folder.run(&format!("three-row {from} --where 'period > 1' --column r")).out);
    assert_eq!(periods, [[120]]);
}

#[test]
fn a_third_row_that_a_table_of_families_leaves_unsettled_is_not_passed_over() {
    let folder = Folder::new();
    folder.out("families 1x12 --up-to 10 -o few.csv");
    for command in ["three-row --up-to 12", "check 3x12 --over three-row --claim 'r < 9'"] {
        folder.run(&format!("{command} --from few.csv")).ends(2, "do not have the third row");
    }
}

#[test]
fn bad_input_gets_one_line_at_once() {
    for (arguments, words) in [
        ("census 9x60 --by 'row_1 mod sevn'", "unknown name `sevn`"),
        ("census 9x60 --by row_1/2", "is not a whole number"),
        ("census 9x60 --by 'floor(row_2/row_1)'", "--among"),
        ("positions 9x60 --with 'row_1 +'", "ends too early"),
        ("positions 9x60 --with 'row_1 > 2'", "a number is needed"),
        ("positions 9x60 --with 'row_1 as'", "give a heading"),
        ("positions 9x60 --with 'row_1 + 1 as grundy'", "another heading"),
        ("positions 9x60 --with 'rows as x, cols as X'", "two columns"),
        ("query 3,2 --with 'cells^99'", "overflows"),
        ("query '4,3 + '", "part 2 of the sum is empty"),
        ("query '4,3 + + 2'", "part 2 of the sum is empty"),
        ("query '0 + 2'", "part 1 of the sum is empty"),
        ("query '2 + 3,4'", "part 2 of the sum: row 2 is longer"),
        ("query '2 + *99999999999999999999999'", "up to 1000000000"),
        ("query '2 + 2' --with remoteness", "not known for a sum"),
        ("query '2 + 2' --within 3x3", "leave it out"),
        ("strategy --position '2 + 2'", "this is a sum"),
    ] {
        let ran = run(arguments);
        assert!(ran.out.is_empty() && ran.err.lines().count() == 1, "{arguments}: {ran:?}");
        ran.ends(2, words);
    }
    run("query '3000x3000 + 2'").ends(3, "");
}
