//! Comparisons with other people's tables, which are not part of this project.
//!
//! `CHOMP_PUBLISHED=FOLDER cargo test -- --ignored` runs them; the `slow_` one takes minutes.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::path::Path;

use itertools::Itertools;

use crate::run::{Folder, board_names, data, is_inside, lines, numbers, out};

fn published_table(name: &str) -> String {
    let folder = std::env::var_os("CHOMP_PUBLISHED").expect("CHOMP_PUBLISHED names the folder");
    std::fs::read_to_string(Path::new(&folder).join(format!("{name}.csv"))).unwrap()
}

fn published<const N: usize>(name: &str) -> Vec<[u64; N]> {
    numbers(&published_table(name))
}

/// Our terms, numbered from `first`, must match the sequence as far as both go.
#[track_caller]
fn matches(sequence: &str, first: u64, terms: impl IntoIterator<Item = u64>) {
    let theirs = published::<2>(&format!("oeis_{sequence}")).into_iter().filter(|x| x[0] >= first);
    let pairs = theirs.zip((first..).zip(terms).map(<[u64; 2]>::from)).collect_vec();
    assert!(pairs.len() >= 12);
    pairs.into_iter().for_each(|(theirs, ours)| assert_eq!(theirs, ours, "{sequence}"));
}

/// The boards that Padhi searched for bars with several openings.
const SEARCHED: [[u64; 2]; 8] =
    [[19, 19], [4, 300], [5, 150], [6, 110], [7, 110], [8, 60], [9, 55], [10, 45]];

#[track_caller]
fn compare_square(openings: &[[u64; 4]], side: u64) {
    let in_square = |x: &[u64; 4]| x[0].max(x[1]) <= side;
    let theirs = published("openings_20x20").into_iter().filter(in_square).sorted();
    assert_eq!(openings.iter().copied().filter(in_square).collect_vec(), theirs.collect_vec());
}

#[track_caller]
fn compare_several(openings: &[[u64; 4]], boards: &[[u64; 2]]) {
    let counts = openings.iter().counts_by(|x| [x[0], x[1]]);
    let is_covered = |x: &[u64; 4]| x[0] <= x[1] && is_inside(x, &SEARCHED);
    let several = openings.iter().copied().filter(|x| counts[&x[..2]] > 1 && is_covered(x));
    let theirs = published("multiple_openings").into_iter().filter(|x| is_inside(x, boards));
    assert_eq!(several.collect_vec(), theirs.sorted().collect_vec());
}

#[track_caller]
fn compare_periods(fates: &str) {
    let period = |line: Vec<String>| Some([line[0].parse::<u64>().ok()?, line[2].parse().ok()?]);
    let periods = lines(fates).into_iter().filter_map(period);
    let ours = periods.filter(|&[r, period]| r <= 10_000 && period > 1);
    assert_eq!(ours.collect_vec(), published::<2>("three_row_periods"));
}

/// `table` has the boxes 3x3xn of these lengths, among others.
#[track_caller]
fn compare_boxes(table: &str, lengths: RangeInclusive<u64>) {
    let mut ours = Vec::new();
    for line in lines(table) {
        let Some(n) = line[0].strip_prefix("3x3x").filter(|n| !n.contains('x')) else { continue };
        let opening =
            |bite| format!("{n}:{bite}").split(':').map(|x| x.parse().unwrap()).collect_array();
        ours.extend(line[6].split(' ').map(|bite| opening(bite).unwrap()));
    }
    let listed = |all: Vec<[u64; 4]>| {
        all.into_iter().filter(|x| lengths.contains(&x[0]) && x[1] <= x[2]).collect_vec()
    };
    assert_eq!(listed(ours), listed(published("openings_3x3xn")));
}

#[test]
#[ignore = "needs the published tables"]
fn other_orders() {
    compare_boxes(&out("poset 3x3x18 --inside"), 1..=18);
    for line in lines(&published_table("subset_takeaway")).into_iter().filter(|x| x[0] == "6") {
        let outcome = out(&format!("poset subsets:6,{} --column outcome", line[1]));
        assert_eq!(lines(&outcome), [[&line[2][..]]]);
    }
}

/// Compares all that is published inside `boards`, of which the first is a square.
fn compare_inside(boards: &[[u64; 2]]) {
    let folder = Folder::new();
    folder.out(&format!("tables {}", board_names(boards)));
    let openings = numbers::<4>(&folder.read("results/openings.csv"));
    compare_square(&openings, boards[0][0]);
    compare_several(&openings, boards);

    let rectangles = numbers::<4>(&folder.read("results/rectangles.csv"));
    for [rows, cols, count] in published("p_counts").into_iter().filter(|x| is_inside(x, boards)) {
        assert_eq!(rectangles.iter().find(|x| x[..2] == [rows, cols]).unwrap()[3], count);
    }
    let shapes = numbers::<4>(&out(&format!("census {} --by shape", boards[0][0])));
    for [rows, cols, count] in published("p_counts_by_shape") {
        let ours = shapes.iter().find(|x| x[..2] == [rows, cols]);
        assert!(ours.map_or(boards[0][0] < 20, |ours| ours[3] == count), "{rows}x{cols}");
    }
}

#[test]
#[ignore = "needs the published tables"]
fn openings_and_counts() {
    compare_inside(&[[18, 18], [10, 42], [6, 110], [5, 150], [4, 300]]);
}

#[test]
#[ignore = "needs the published tables"]
fn slow_openings_and_counts() {
    compare_inside(&[[20, 20], [10, 45], [9, 55], [8, 60], [7, 110], [5, 150], [4, 300]]);
    let rectangles = numbers::<4>(&out("rectangles 4x1000 --where rows=4"));
    for [_, cols, count] in published("p_counts").into_iter().filter(|x| x[0] == 4) {
        assert_eq!(rectangles[cols as usize - 1][3], count);
    }
    matches("A225366", 1, numbers::<3>(&out("grundy 14 --where rows=cols")).iter().map(|x| x[2]));
}

#[test]
#[ignore = "needs the published tables"]
fn counts_by_area() {
    let column = |command, at: usize| numbers::<3>(&out(command)).into_iter().map(move |x| x[at]);
    matches("A112470", 0, column("census --cells 70", 2));
    matches("A112472", 1, column("census --cells 50 --among winning_moves=1 --where cells>0", 1));
    matches("A284687", 1, column("census --cells 60 --among grundy=1", 1));
}

#[test]
#[ignore = "needs the published tables"]
fn grundy_values() {
    matches("A225366", 1, numbers::<3>(&out("grundy 12 --where rows=cols")).iter().map(|x| x[2]));
    matches("A069001", 1, numbers::<3>(&out("grundy 3x200 --where rows=3")).iter().map(|x| x[2]));
    let ones = numbers::<3>(&out("census 13 --by area-grundy --where grundy=1"));
    matches(
        "A284687",
        1,
        (1..=13).map(|cells| ones.iter().find(|x| x[0] == cells).map_or(0, |x| x[2])),
    );
}

#[test]
#[ignore = "needs the published tables"]
fn three_rows() {
    let all = numbers::<3>(&out("positions 3x400"));
    let table = published::<3>("three_row_f");
    let last_q = table.iter().map(|x| x[0]).max().unwrap();
    let listed: BTreeSet<_> = table.iter().map(|x| [x[0], x[1]]).collect();
    let ours = all.iter().copied().filter(|x| x[1] <= last_q && listed.contains(&x[1..]));
    let theirs = table.iter().filter(|x| x[2] >= x[0]).map(|&[q, r, f]| [f, q, r]).sorted();
    assert_eq!(ours.collect_vec(), theirs.collect_vec());

    matches(
        "A029899",
        1,
        numbers::<4>(&out("rectangles 3x400 --where rows=3")).iter().map(|x| x[3]),
    );
    matches(
        "A029900",
        0,
        all.iter().filter(|x| x[1] == x[2]).sorted_by_key(|x| x[1]).map(|x| x[0]),
    );
    matches("A029901", 0, all.iter().filter(|x| x[0] == x[1]).map(|x| x[0]));
    matches("A029902", 0, all.iter().filter(|x| x[0] == x[1]).map(|x| x[2]));
    compare_periods(&out("three-row --up-to 10000"));
}

#[test]
#[ignore = "needs the published tables"]
fn the_tables_in_data() {
    compare_square(
        &numbers(&Folder::with_data().out("openings 20x20 --from data/openings.csv")),
        20,
    );
    compare_several(&numbers(&data("openings.csv")), &SEARCHED);
    let counts = numbers::<4>(&data("rectangles.csv"));
    for [rows, cols, count] in published("p_counts") {
        let ours =
            counts.iter().filter(|x| x[..2] == [rows.min(cols), rows.max(cols)]).map(|x| x[3]);
        assert_eq!(ours.collect_vec(), [count], "{rows}x{cols}");
    }
    let values = numbers::<3>(&data("grundy.csv"));
    matches("A225366", 1, values.iter().filter(|x| x[0] == x[1]).map(|x| x[2]));
    matches("A069001", 1, values.iter().filter(|x| x[0] == 3).map(|x| x[2]));
    compare_periods(&data("three_row_periods.csv"));
    compare_boxes(&data("boxes.csv"), 3..=36);

    // The opening leaves (n, q, q) or (n, n, r), and Lunnon and Irvine list both kinds.
    let openings = numbers::<4>(&data("three_row_openings.csv"));
    let in_row = |row| openings.iter().filter(move |x| x[2] == row);
    matches("A029900", 0, in_row(2).sorted_by_key(|x| x[3]).map(|x| x[1]));
    matches("A029901", 0, in_row(3).map(|x| x[1]));
    matches("A029902", 0, in_row(3).map(|x| x[3] - 1));
}

/// For n = 2 their only number is our poison.
#[test]
#[ignore = "needs the published tables"]
fn erasing_a_number_with_its_divisors() {
    let folder = Folder::new();
    let published = lines(&published_table("erase_divisors"));
    assert!(published.len() > 12);
    for line in published.iter().filter(|line| line[0] != "2") {
        folder.write("erase.csv", &crate::posets::erasing_divisors(line[0].parse().unwrap()));
        let found = folder.out("poset order:erase.csv --columns elements,moves --tune way=search");
        assert_eq!(&lines(&found)[0], line);
    }
}
