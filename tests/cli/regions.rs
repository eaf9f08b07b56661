//! Regions, the values of a position, and families.

use itertools::Itertools;

use crate::run::{lines, numbers, out, run};

/// Any forced depth sends a region to the sieve, and any other tuning leaves the choice open.
#[test]
fn regions_agree_with_the_sieve() {
    for region in [
        "--cells 12",
        "7x11 --cells 30",
        "--below '4 4 3 2 1^9'",
        "6x12 --below 20,9,9,5 --cells 25",
    ] {
        for command in [
            "census",
            "census --by shape",
            "census --by outcome,winning_moves,row_2 --among 'corners > 1'",
            "positions --with cells,durfee",
            "positions --outcome N --where 'winning_moves = 3'",
            "check --only transpose,hook,two-rows,last-row-unique,first-row-bound,square-opening",
            "check --over positions --claim 'winning_moves < 3 or cols > 9'",
        ] {
            let [own, sieve] =
                ["tile=1", "depth=2"].map(|x| run(&format!("{command} {region} --tune {x}")));
            assert!(
                own.status < 2 && !lines(&own.out).is_empty(),
                "{command} {region}: {}",
                own.err
            );
            assert_eq!(own.out, sieve.out, "{command} {region}");
        }
    }
    // The warnings tell which engine has done the work.
    run("census --cells 30 --tune tile=1")
        .ends(0, "a region that is solved without its bounding box");
    run("census 14x14 --cells 150 --tune tile=1").ends(0, "this sweep of");
    let in_board = out("census 14x14 --where 'cells <= 28' --column p_positions");
    assert_eq!(out("census --cells 28 --column p_positions"), in_board);
}

#[test]
fn grundy_values_of_regions_and_boards_agree() {
    let by_lines = out("census 7x9 --by cells,grundy --among 'cells > 0'");
    assert_eq!(by_lines, out("census 7x9 --by cells,grundy"));
    assert_eq!(numbers::<3>(&by_lines), numbers::<3>(&out("census 7x9 --by area-grundy")));
    let values = numbers::<3>(&out("grundy 5x7")).iter().map(|x| x[2]).collect_vec();
    assert_eq!(
        values,
        numbers::<6>(&out("rectangles 5x7 --with grundy")).iter().map(|x| x[5]).collect_vec()
    );
    run("check 5x7 --over rectangles --claim 'grundy = cells - 2' --where 'min(rows, cols) > 1'")
        .ends(1, "is 2x4");
}

#[test]
fn lists_and_queries_give_the_same_values() {
    let with = "--with winning_moves,moves,grundy,remoteness,durfee,corners,self_conjugate,col_2";
    let listed = lines(&out(&format!("positions --below '3 3 2 1^6' --outcome all {with}")));
    let positions = listed.iter().map(|line| line[..9].join(",")).join(" ");
    let asked = lines(&out(&format!("query {positions} {with}")));
    assert_eq!(
        listed.iter().map(|x| &x[9..]).collect_vec(),
        asked.iter().map(|x| &x[1..]).collect_vec()
    );
    // The empty board has no Grundy value, so the list starts with the lone poison.
    assert_eq!(asked[0], ["1", "P", "0", "", "0", "0", "1", "1", "1", "0"]);
    assert_eq!(
        lines(&out("query 4,2,1,1 5,3,3 --with durfee,corners,self_conjugate"))
            .iter()
            .map(|x| x[4..].join(" "))
            .collect_vec(),
        ["2 3 1", "3 2 0"]
    );
}

#[test]
fn known_values() {
    let lengths = out("query 2x2 2x3 3x3 3x4 3x8 4x7 --with remoteness --column remoteness");
    assert_eq!(numbers::<1>(&lengths).concat(), [3, 5, 5, 7, 15, 17]);
    let bars = out(
        "rectangles 3x8 7x4 --with remoteness --where 'rows * cols >= 24 and rows != 6' --column remoteness",
    );
    assert_eq!(numbers::<1>(&bars).concat(), [15, 17]);
    run("check --cells 29 --over positions --claim 'winning_moves < 5'")
        .ends(1, "6 4 4 4 3 2 1 1 1 1 1 1");
    run("check --cells 28 --over positions --claim 'winning_moves < 5'").ends(0, "");
    assert_eq!(
        out("census --cells 4 --among grundy=1 --column positions --format bfile"),
        "# Only the positions where grundy=1 are counted.\n1 0\n2 2\n3 0\n4 0\n"
    );
}

#[test]
fn families_have_the_periods_of_suns_table() {
    let table = lines(&out("families 2x8"));
    let period =
        |lower| table.iter().find(|line| line[0] == lower).map(|line| &line[2][..]).unwrap();
    assert_eq!(
        ["2 2", "3 2", "4 2", "5 3", "6 3", "8 3"].map(period),
        ["", "1", "2", "4", "8", "16"]
    );
    assert!(table.len() == 45 && table.iter().all(|line| line[6] == "proved"));
    assert!(out("families --below 8,3 --up-to 30").ends_with("8 3,unsettled,,,,,\n"));
    for flag in ["", "--up-to 9000"] {
        assert_eq!(
            lines(&out(&format!("families 1x130 {flag}"))),
            lines(&out("three-row --up-to 130"))
        );
    }
    run("check 2x8 --over families --claim 'period <= 4' --where 'row_4 = 3'")
        .ends(1, "lower rows in 2x8, the smallest counterexample is 6 3");
    run("check 3x200 --over three-row --claim 'period = 1'")
        .ends(1, "third rows up to 200, the smallest counterexample is r = 120");
}

#[test]
fn long_rows_are_answered_from_a_pattern() {
    let answers =
        lines(&out("query 1000000,999998,2 2x1000000 1000000x2 1000001,999998,2 --memory 200MB"));
    let answers = answers.iter().map(|line| format!("{} {}", line[1], line[3])).collect_vec();
    assert_eq!(answers, ["P ", "N r2c1000000", "N r1000000c2", "N r1c1000001"]);
}

#[test]
fn bad_regions_get_one_line() {
    for (command, status, words) in [
        ("census --cells 0", 2, "from 1 to"),
        ("census --cells -3", 2, "from 1 to"),
        ("census --cells 99999999999999999999999", 2, "from 1 to"),
        ("positions --cells 5000000", 3, "2^64 positions"),
        ("census --cells 400", 3, "it fits with at most"),
        ("census --below 3,4", 2, "longer than the row above"),
        ("census --below 0", 2, "nothing is below"),
        ("census --cells 9 --by grundi", 2, "did you mean `grundy`"),
        ("positions 3x3 --with move", 2, "did you mean `moves`"),
        ("check", 2, "--cells N"),
        ("families 40x40", 3, "2^64"),
    ] {
        assert_eq!(run(command).ends(status, words).err.lines().count(), 1, "{command}");
    }
}

#[test]
fn a_second_opinion_on_a_region_does_not_solve_its_bounding_box() {
    let second =
        run("census --cells 23 --tune columns=0,symmetry=no").ends(0, "columns=0 does not apply");
    assert_eq!(second.out, out("census --cells 23"));
}

#[test]
fn a_census_is_the_same_however_it_is_phrased() {
    for (one, other) in [
        ("2x4 --by rows,shape", "2x4 --by shape,rows"),
        ("2x4 --by shape,cols", "2x4 --by shape"),
        ("3x4 --by grundy", "--below 3x4 --by grundy"),
        ("3x4 --by area-grundy", "--below 3x4 --by cells,grundy"),
    ] {
        assert_eq!(out(&format!("census {one}")), out(&format!("census {other}")), "{one}");
    }
}
