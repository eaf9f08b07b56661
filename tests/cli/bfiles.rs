//! A b-file holds only terms that no larger board would change.

use itertools::Itertools;

use crate::run::{Folder, out, run};

fn terms(command: &str) -> Vec<String> {
    let bfile = out(&format!("{command} --format bfile"));
    bfile.lines().filter(|line| !line.starts_with('#')).map(String::from).collect()
}

#[test]
fn a_sequence_ends_where_the_board_cuts_off_a_term() {
    let diagonal = |cols: u32| {
        terms(&format!(
            "positions 3x{cols} --where 'row_2 = row_3' --sort row_2 --column row_1 --offset 0"
        ))
    };
    let long = diagonal(500);
    // The first terms that are out of order are 89 and 88, for n = 51 and 52.
    assert_eq!(long[51..53], ["51 89", "52 88"]);
    for cols in [20, 87, 88, 89, 150, 204] {
        let fits = |term: &&String| term.split(' ').nth(1).unwrap().parse::<u32>().unwrap() <= cols;
        assert_eq!(diagonal(cols), long.iter().take_while(fits).cloned().collect_vec());
    }
}

#[test]
fn every_b_file_is_the_start_of_that_of_a_larger_board() {
    for (command, [small, large], length) in [
        ("positions B --where 'rows <= 3' --column row_2", ["3x7", "4x12"], 17),
        (
            "positions B --where 'rows <= 4' --with cells --sort cells --column row_1",
            ["4x6", "5x15"],
            19,
        ),
        ("positions B --with cells --sort cells --column row_1", ["--cells 9", "--cells 14"], 15),
        ("positions B --where 'rows <= 3' --sort row_2 --column row_1", ["3x20", "4x70"], 40),
        (
            "positions B --where 'cols <= 2' --with rows --sort rows --column row_1",
            ["9x2", "20x4"],
            9,
        ),
        ("census B --column positions", ["5x7", "12x12"], 6),
        ("census B --column p_positions", ["5x7", "12x12"], 11),
        ("census B --column positions --among 'rows <= 3'", ["3x9", "5x20"], 10),
        (
            "census B --by cells,grundy --where 'grundy < cells' --column positions --offset 1",
            ["4x6", "9x9"],
            10,
        ),
        (
            "census B --by cells,winning_moves --where 'winning_moves <= cells' --column positions --offset 0",
            ["--cells 5", "--cells 30"],
            21,
        ),
        ("census B --by shape --where 'exact_rows = 3' --column p_positions", ["4x9", "6x20"], 9),
        ("rectangles B --column p_positions --offset 1", ["3x4", "5x9"], 4),
        ("rectangles B --where 'cols <= rows' --column p_positions --offset 1", ["4x4", "7x7"], 10),
        ("openings B --where 'move_row = 3' --column cols --offset 1", ["3x30", "3x60"], 12),
        ("grundy B --where 'rows = 2 or rows = 3' --column grundy --offset 1", ["3x6", "3x9"], 6),
        (
            "three-row B --where 'kind = periodic' --sort start_q --column r",
            ["--up-to 50", "--up-to 200"],
            15,
        ),
        (
            "families B --where 'last_q >= 0 and rows <= 4' --column last_q",
            ["2x9 --up-to 18", "3x12"],
            10,
        ),
        ("sticks B --column grundy --offset 0", ["--up-to 2", "--up-to 4"], 3),
    ] {
        let [small, large] = [small, large].map(|board| terms(&command.replace('B', board)));
        assert!(large.starts_with(&small) && small.len() >= length, "{command}: {small:?}");
    }
}

#[test]
fn a_b_file_with_no_certain_term_is_refused_and_the_advice_works() {
    for (command, bound) in [
        ("positions 3x9 --sort -row_1 --column row_2", "--where 'rows <= 3 and cols <= 9'"),
        (
            "positions --cells 9 --outcome all --sort -row_2 --with cells --column cells",
            "--where 'cells <= 9'",
        ),
        ("census 6x6 --by grundy --column positions", "--among 'rows <= 6 and cols <= 6'"),
        (
            "openings 3x20 --sort move_col --column cols --offset 1",
            "--where 'rows = 3 and cols <= 20'",
        ),
    ] {
        let folder = Folder::new();
        let refusal = folder.run(&format!("{command} --format bfile -o b.txt"));
        if refusal.status == 0 {
            assert!(refusal.err.contains("the b-file ends after 1 of"), "{command}");
        } else {
            refusal.ends(2, "could change the first term");
            assert!(folder.files("").is_empty());
        }
        let whole =
            out(&format!("{command} {bound}").replace("--offset 1", "")).lines().count() - 1;
        assert!(terms(&format!("{command} {bound}")).len() >= whole, "{command}");
    }
}

#[test]
fn a_gap_in_saved_tables_ends_a_numbered_sequence() {
    let folder = Folder::new();
    folder.out("openings 3x30 --where 'cols != 12' -o gap.csv");
    let sequence =
        "openings --where 'rows = 3 and move_row = 3' --column cols --offset 1 --format bfile";
    assert_eq!(folder.out(&format!("{sequence} --from gap.csv")), out(&format!("{sequence} 3x11")));
}

#[test]
fn a_count_that_is_always_zero_is_a_sequence_too() {
    let zeros = (1..=7).map(|cells| format!("{cells} 0")).collect_vec();
    for grundy in [7, 40] {
        let census = "census --cells 7 --column positions";
        assert_eq!(terms(&format!("{census} --by cells,grundy --where grundy={grundy}")), zeros);
        assert_eq!(terms(&format!("{census} --by grundy,cells --where grundy={grundy}")), zeros);
        assert_eq!(terms(&format!("{census} --by cells --among grundy={grundy}")), zeros);
    }
    run("census 3x4 --column positions --format bfile").ends(0, "ends after 4 of the 13 lines");
}

#[test]
fn a_sequence_ends_where_more_rows_could_change_it() {
    let census = "--among 'rows <= cols' --column p_positions";
    for by in ["cols", "row_1"] {
        let small = terms(&format!("census 4x8 --by {by} {census}"));
        let large = terms(&format!("census 8x8 --by {by} {census}"));
        assert_eq!(small, large[..5]);
        assert_eq!(large[5..], ["5 7", "6 13", "7 41", "8 97"]);
    }
    let listing = "--where 'rows <= cols' --sort row_1 --column row_1";
    let large = terms(&format!("positions 8x8 {listing}"));
    assert_eq!(terms(&format!("positions 4x8 {listing}")), large[..13]);
    assert_eq!(large[13], "14 5");
}

#[test]
fn a_range_of_numbers_is_indexed_by_them() {
    assert_eq!(terms("poset divisors:70..72 --column elements"), ["70 8", "71 2", "72 12"]);
    assert_eq!(
        terms("poset divisors:7..8 divisors:9..9 divisors:12..13 --column elements --offset 7")
            .len(),
        3
    );
    // Only 1 and the primes are sure of their places.
    assert_eq!(
        terms("poset divisors:1..20 --sort elements --column p_positions --offset 1").len(),
        9
    );
    assert_eq!(
        terms("poset divisors:1..20 --where 'number <= 20' --sort -elements --column elements")
            .len(),
        20
    );
    assert_eq!(terms("poset 2x3 --inside --column elements"), ["1 1", "2 2", "3 3"]);
}

#[test]
fn one_line_has_the_index_that_it_has_among_more() {
    for (small, large) in
        [("1x7 --where cols=2", "3x7 --where cols=2"), ("3x1 --where rows=3", "3x4 --where rows=3")]
    {
        let [small, large] = [small, large].map(|x| terms(&format!("grundy {x} --column grundy")));
        assert_eq!(small, large[..1]);
    }
    run("grundy 1x2 --where 'cols = 2 * rows' --column grundy --format bfile").ends(2, "--offset");
}

#[test]
fn a_table_whose_lines_all_change_has_no_b_file() {
    for command in [
        "check 3x3 --column checked",
        "sticks --strategy --column wins",
        "strategy 2x3 --column move_row",
    ] {
        run(&format!("{command} --format bfile")).ends(2, "it has no b-file");
    }
}
