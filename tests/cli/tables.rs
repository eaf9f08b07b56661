//! `tables`, `openings`, `rectangles`, `sticks` and `breaks`.

use std::fmt::Write;

use chomp_sieve::game::{Board, Outcome, Reference, Staircase};
use itertools::{Itertools, iproduct};

use crate::run::{Folder, lines, numbers, out, run};

/// Every position of the board in lexicographic order, as rows padded with zeros.
pub fn all_positions(rows: u32, cols: u32) -> Vec<Vec<u32>> {
    let rising = (0..=cols).combinations_with_replacement(rows as usize);
    rising.map(|rows| rows.into_iter().rev().collect()).sorted().collect()
}

pub fn reference(rows: u32, cols: u32) -> Reference {
    Reference::solve(Board::new(rows, cols).unwrap()).unwrap()
}

pub fn position(rows: &[u32]) -> Staircase {
    Staircase::from_rows(rows).unwrap()
}

pub const TUNINGS: [&str; 7] = [
    "",
    "--tune way=tiles --threads 3",
    "--threads 3 --tune way=shadows,depth=1",
    "--tune way=shadows,depth=3,instruction-set=portable",
    "--tune way=lists,depth=2 --threads 1",
    "--tune block=40",
    "--tune orientation=tall",
];

#[test]
fn openings_and_counts_agree_with_the_reference_however_they_are_solved() {
    for (rows, cols) in [(1, 1), (1, 9), (9, 1), (2, 70), (3, 20), (20, 3), (6, 13), (10, 8)] {
        let solved = reference(rows, cols);
        let all = all_positions(rows, cols).into_iter().map(|x| position(&x).rows()).collect_vec();
        let is_p = |x: &&Vec<u32>| solved.outcome(&position(x)) == Some(Outcome::P);
        let p_positions = all.iter().filter(is_p).cloned().collect_vec();
        let mut openings =
            "rows,cols,move_row,move_col,bite_rows,bite_cols,winning_moves\n".to_owned();
        let mut rectangles = "rows,cols,positions,p_positions,winning_moves\n".to_owned();
        for (m, n) in iproduct!(1..=rows, 1..=cols) {
            let moves = solved.winning_moves(&position(&vec![n; m as usize])).unwrap();
            for x in &moves {
                writeln!(
                    openings,
                    "{m},{n},{},{},{},{},{}",
                    x.row,
                    x.col,
                    m + 1 - x.row,
                    n + 1 - x.col,
                    moves.len()
                )
                .unwrap();
            }
            let fits = |x: &&Vec<u32>| x.len() <= m as usize && x.first().is_none_or(|&x| x <= n);
            let [inside, p] = [&all, &p_positions].map(|x| x.iter().filter(fits).count());
            writeln!(rectangles, "{m},{n},{inside},{p},{}", moves.len()).unwrap();
        }
        for tuning in TUNINGS {
            assert_eq!(out(&format!("openings {rows}x{cols} {tuning}")), openings, "{tuning}");
            assert_eq!(out(&format!("rectangles {rows}x{cols} {tuning}")), rectangles, "{tuning}");
        }
    }
}

#[test]
fn counts_by_shape_agree_with_listing_the_positions_of_large_blocks() {
    for (board, tuning) in [("4x300", "depth=2"), ("12x13", "depth=1"), ("2x70000", "depth=1")] {
        let census =
            out(&format!("census {board} --by shape --tune {tuning} --where p_positions>0"));
        let shape = |x: &Vec<String>| {
            (
                x.iter().take_while(|&x| x != "0" && x != "P").count() as u64,
                x[0].parse::<u64>().unwrap(),
            )
        };
        let listed = lines(&out(&format!("positions {board}"))).iter().map(shape).counts();
        let counted = numbers(&census)
            .into_iter()
            .map(|[rows, cols, _, count]| ((rows, cols), count as usize));
        assert!(listed == counted.collect(), "{board}");
    }
}

#[test]
fn ten_by_forty_two_has_three_openings_either_way_round() {
    // J. S. Padhi, arXiv:2608.11290, and G. Yancey, chomp-fast.
    let folder = Folder::new();
    folder.out("tables 42x10");
    let openings = numbers::<4>(&folder.read("results/openings.csv"));
    let last = &openings[openings.len() - 3..];
    assert_eq!(last, [[42, 10, 26, 8], [42, 10, 30, 7], [42, 10, 36, 5]]);
    assert!(folder.read("results/rectangles.csv").ends_with("\n42,10,15820024220,107342199,3\n"));
}

#[test]
fn several_boards_give_each_rectangle_once() {
    let whole = out("rectangles 7x9 --where 'rows <= 2 or rows <= 4 and cols <= 5 or cols <= 3'");
    assert_eq!(out("rectangles 7X3 '2 x 9' 4×5 2 4*5"), whole);
}

#[test]
fn tables_writes_what_the_single_commands_print_and_a_manifest() {
    let folder = Folder::new();
    let ran = folder.run("tables 5x9 --out new/place --threads 2").ends(0, "r3c6");
    assert!(ran.out.is_empty());
    let manifest: serde_json::Value = folder.read("new/place/manifest.json").parse().unwrap();
    let commands = ["openings 5x9", "rectangles 5x9", "sticks", "sticks --strategy", "breaks 5x9"];
    for (name, command) in
        ["openings", "rectangles", "sticks", "sticks_strategy", "breaks"].iter().zip(commands)
    {
        let table = folder.read(&format!("new/place/{name}.csv"));
        let record = &manifest["files"][format!("{name}.csv")];
        assert!(table == out(command), "{name}");
        assert_eq!(record["blake3"], blake3::hash(table.as_bytes()).to_string());
        assert_eq!(record["lines"], table.lines().count() - 1);
    }
    assert_eq!(folder.files("").len(), 6);
    assert_eq!((&manifest["threads"], &manifest["arguments"][1]), (&2.into(), &"5x9".into()));
    assert_eq!(manifest["boards"][0]["positions"], 2002);
    assert!(folder.read("new/place/breaks.csv").ends_with("\n5,9,44,44\n"));
    assert_eq!(folder.run("tables 2 --quiet").err, "");
}

#[test]
fn the_stick_invariant_is_proved_and_the_two_wrong_entries_are_found() {
    let table =
        run("sticks").ends(0, "proved for all counts").ends(0, "the second player wins").out;
    assert_eq!(table.lines().count(), 1 + 13usize.pow(4));
    assert!(table.starts_with(
        "sticks_1,sticks_2,sticks_3,sticks_4,r,s,outcome,predicted,grundy,winning_moves,moves\n"
    ));
    assert!(
        table.contains("\n0,0,0,1,0,1,N,N,1,1,break_1+3\n")
            && table.contains("\n1,0,0,4,1,1,P,P,0,0,\n")
    );

    let ran = run("sticks --strategy")
        .ends(0, "break_2+2 loses, first at 0 0 0 1; break_1+3 always wins");
    let wrong = lines(&ran.out).into_iter().filter(|x| x[2] == "yes" && x[5] != "always");
    let wrong = wrong.map(|x| [0, 1, 5, 6].map(|at| &x[at]).iter().join(",")).collect_vec();
    assert_eq!(wrong, ["1,break_2+2,never,0 0 0 1", "2,break_1+3,never,0 1 0 1"]);
}

#[test]
fn other_invariants_and_lengths_are_put_to_the_test() {
    assert_eq!(
        out("sticks --up-to 5 --invariant '(k+m) mod 2 = (l+n) mod 3'"),
        out("sticks --up-to 5")
    );
    run("sticks --up-to 5 --invariant '(k+m) mod 2 = (l+n) mod 2'")
        .ends(1, "counterexample is 0 2 0 0");
    run("sticks --max-length 5 --up-to 5").ends(0, "proved for all counts of lengths up to 5");
    run("sticks --max-length 7 --up-to 1").ends(0, "first breaks at 0 0 0 0 0 6 0");
    run("sticks --max-length 6").ends(1, "counterexample is 0 0 0 0 0 6");
}

#[test]
fn a_filter_compares_text_and_knows_the_names_of_the_counts() {
    let sticks = |flags: &str| lines(&run(&format!("sticks --up-to 3 {flags}")).out);
    let other = "--invariant 'k = l'";
    let wrong = sticks(other).into_iter().filter(|line| line[6] != line[7]).collect_vec();
    assert!(
        !wrong.is_empty() && sticks(&format!("{other} --where 'outcome != predicted'")) == wrong
    );
    let chosen =
        sticks("").into_iter().filter(|x| x[0] == "1" && x[3] == "2" && x[6] == "N").collect_vec();
    assert_eq!(sticks("--where 'k = 1 and n = 2 and outcome = N'"), chosen);
    assert_eq!(sticks("--max-length 2 --where 'm = 0'").len(), 16);
    assert_eq!(
        out("three-row --up-to 30 --where 'kind = finite'"),
        out("three-row --up-to 30 --where 'last_q > 0'")
    );
}

#[cfg(unix)]
#[test]
fn a_verdict_stands_when_the_reader_goes_away() {
    let folder = Folder::new();
    for command in [
        "sticks --invariant l=0",
        "check 9x9 --over positions --claim 'cols < 9 and rows < 8' --list",
    ] {
        let whole = folder.run(command).ends(1, "counterexample");
        let cut = folder.shell(&format!("{{ $0 {command}; echo $? >&2; }} | head -n 1"));
        assert_eq!(cut.err, format!("{}\n1\n", whole.err.lines().last().unwrap()));
    }
}

#[test]
fn long_thin_boards_are_solved_either_way_round() {
    let folder = Folder::new();
    folder.run("tables 1x700000").ends(0, "r1c2");
    assert!(folder.read("results/breaks.csv").ends_with("\n1,700000,699999,699999\n"));
    assert_eq!(lines(&out("query 900000,900000"))[0][3], "r2c900000");
    for command in [
        "positions 2x6000",
        "census 6000x2",
        "rectangles 2x6000",
        "check 6000x2",
        "census 2x6000 --by shape",
    ] {
        assert!(out(command) == out(&format!("{command} --tune way=shadows")), "{command}");
    }
    out("check 9000x2 --only hook --memory 30MB");
    out("check 14x15 --memory 30MB --threads 2 --tune orientation=tall");
}

#[test]
fn a_verified_run_writes_the_same_tables_and_records_the_sample_of_each_board() {
    let folder = Folder::new();
    folder.out("tables 9x9 20x5 3x40 --out plain");
    folder.out("tables 9x9 20x5 3x40 --out verified --verify");
    let [plain, verified] = ["plain", "verified"]
        .map(|x| folder.read(&format!("{x}/manifest.json")).parse::<serde_json::Value>().unwrap());
    assert_eq!(plain["files"], verified["files"]);
    for at in 0..3 {
        let record = &verified["boards"][at];
        let alone = lines(&out(&format!("verify {}", record["board"])));
        assert_eq!(record["verified"], alone[0][4]);
        assert!(plain["boards"][at]["verified"].is_null());
    }
}
