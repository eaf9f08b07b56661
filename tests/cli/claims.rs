//! `check`: the catalogue and the user's own claims.

use chomp_sieve::game::Outcome;
use itertools::Itertools;

use crate::run::{lines, out, run};
use crate::tables::{TUNINGS, all_positions, position, reference};

/// The verdict, the counts and the first counterexample of the one line.
fn result(arguments: &str, status: i32) -> String {
    lines(&run(&format!("check {arguments}")).ends(status, "").out)[0][4..8].join(",")
}

#[test]
fn the_catalogue_finds_the_known_counterexamples_and_no_others() {
    let table = out("check 10x14 4x30");
    let unproved = lines(&table).into_iter().filter(|line| line[4] != "holds");
    let unproved = unproved.map(|line| format!("{} {}", line[0], line[7])).collect_vec();
    assert_eq!(unproved, ["unique-opening 6x13", "far-corner-loses 6x11"]);
    for tuning in TUNINGS {
        assert_eq!(out(&format!("check 14x6 3x20 {tuning}")), out("check 14x6 3x20"), "{tuning}");
    }
    assert_eq!(result("8x10 --only unique-opening", 1), "refuted,79,1,8x10");
    assert_eq!(result("4x4 --only five-rows-one-opening", 1), "untested,0,0,");
    assert_eq!(result("1x9 --only two-rows", 1), "untested,0,0,");
    assert_eq!(result("9x2 --only TWO_ROWS", 0), "holds,3,0,");
}

#[test]
fn claims_about_bars_and_openings() {
    assert_eq!(
        result("4x30 --over rectangles --where 'rows = 4' --claim 'winning_moves = 1'", 0),
        "holds,30,0,"
    );
    let band = "--where 'rows = 3 and move_row = 3' --claim 'abs(move_col - cols/sqrt(2)) < 3'";
    assert!(result(&format!("3x300 --over openings {band}"), 0).starts_with("holds,12"));
    assert_eq!(
        result("5x9 --over openings --claim 'move_row < 3'", 1).split(',').next_back(),
        Some("3x2 r3c2")
    );
    let listed =
        run("check 8x13 --over rectangles --claim 'winning_moves <= 1' --list").ends(1, "6x13").out;
    assert_eq!(listed, out("rectangles 8x13 --where 'winning_moves > 1'"));
}

#[test]
fn claims_about_positions_agree_with_the_reference() {
    let solved = reference(7, 7);
    let inside = |x: &Vec<u32>| x[0] <= 4 || x[3] == 0;
    let all = all_positions(7, 7).into_iter().filter(inside).map(|x| position(&x)).collect_vec();
    let smallest_first = all.iter().sorted_by_key(|x| (x.cells(), x.rows())).collect_vec();
    let several =
        smallest_first.iter().filter(|x| solved.winning_moves(x).unwrap().len() > 1).collect_vec();
    let p = smallest_first.iter().filter(|x| solved.outcome(x) == Some(Outcome::P)).collect_vec();
    let odd = p.iter().filter(|x| x.transposed().rows().get(1) == Some(&3)).collect_vec();
    for tuning in TUNINGS {
        let result = |claim: &str| result(&format!("7x4 3x7 {claim} {tuning}"), 1);
        let expected = format!("refuted,{},{},{}", all.len(), several.len(), several[0]);
        assert_eq!(result("--over positions --claim 'winning_moves < 2'"), expected);
        assert_eq!(
            result("--over positions --claim 'outcome = N'"),
            format!("refuted,{},{},1", all.len(), p.len())
        );
        assert_eq!(
            result("--over p-positions --claim 'col_2 != 3'"),
            format!("refuted,{},{},{}", p.len(), odd.len(), odd[0])
        );
    }
    let two_rows = "9x9 --over p-positions --where 'rows = 2'";
    assert_eq!(result(&format!("{two_rows} --claim 'row_1 = row_2 + 1'"), 0), "holds,8,0,");
    let listed = run(&format!("check {two_rows} --claim 'cells < 9' --list"))
        .ends(1, "counterexample is 5 4")
        .out;
    assert_eq!(listed, out("positions 9x9 --where 'rows = 2 and cols >= 5'"));
}

#[test]
fn a_mistake_is_pointed_at_and_a_bad_case_is_named() {
    run("check 22x22 --over rectangles --claim 'wining_moves = 1'")
        .ends(2, "`winning_moves`?\n  wining_moves = 1\n  ^");
    run("check 5x5 --over positions --claim 'outcome = P implies cells >= n'")
        .ends(2, "`n` is an outcome");
    run("check 9x9 --over p-positions --claim '1/(rows - 2) < 5' --tune depth=2")
        .ends(2, "divides by zero at the position 2 1;");
    run("check 9x9 --over rectangles --claim '2^positions > 0'").ends(2, "overflows");
    run("openings 5x5 --where '1/(rows - 1) = 1'").ends(2, "rows = 1, cols = 2");
}

#[test]
fn a_line_is_left_out_only_if_the_claim_comes_to_its_empty_cell() {
    let check = |claim: &str| run(&format!("check 3x130 --over three-row --claim '{claim}'"));
    check("kind = periodic and period >= 1").ends(1, "refuted");
    assert!(check("kind = finite or period >= 1").ends(0, "").out.contains(",holds,131,0,"));
    let partial = check("2/period >= 1").ends(0, "empty in 76 of the lines");
    assert!(partial.out.contains(",holds,55,0,"));
}

#[test]
fn a_near_miss_is_told_the_way_on() {
    run("check 4x4 --claim 'rows > 0'").ends(2, "--over rectangles, openings");
    run("check 4x4 --over rectangles --claim '|rows - 1| < 4'").ends(2, "abs(x)");
    run("positions 3x3 --where 'winning_moves = 2'").ends(0, "--outcome N");
    run("verify 4x5 --full").ends(2, "chomp solve");
    assert!(!run("openings 3x3 --list").ends(2, "--list").err.contains("-- --list"));
}
