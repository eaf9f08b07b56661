//! The tables in `data/`: a cheap corner of each is recomputed, and the rest must fit together.

use std::collections::BTreeSet;

use itertools::{Itertools, iproduct};
use num_integer::binomial;

use crate::run::{Folder, board_names, data, files_under, is_inside, lines, numbers, out, project};

/// Whether a bar that was solved belongs in `openings.csv` and `rectangles.csv`.
fn is_listed([rows, cols]: [u64; 2]) -> bool {
    rows <= cols
}

/// Each run of `tables`, with its board.
fn manifests() -> Vec<([u64; 2], serde_json::Value)> {
    let files = files_under(&project("data/manifests")).into_values();
    let manifests = files.map(|bytes| serde_json::from_slice::<serde_json::Value>(&bytes).unwrap());
    let with_board = |manifest: serde_json::Value| {
        let sides = manifest["boards"][0]["board"].as_str()?.split('x');
        Some((sides.map(|side| side.parse().unwrap()).collect_array()?, manifest))
    };
    manifests.filter_map(with_board).collect()
}

/// `file` must have what `command` prints for `boards`, on the bars of which `is_listed` holds.
#[track_caller]
fn corner(file: &str, command: &str, boards: &[[u64; 2]], is_listed: impl Fn([u64; 2]) -> bool) {
    let stored = data(file);
    let fresh = out(&format!("{command} {}", board_names(boards)));
    assert_eq!(stored.lines().next(), fresh.lines().next());
    let select = |table: &str, keep: &dyn Fn([u64; 2]) -> bool| {
        let bar = |line: &[String]| [0, 1].map(|at| line[at].parse().unwrap());
        lines(table).into_iter().filter(|line| keep(bar(line))).collect_vec()
    };
    let inside = |bar: [u64; 2]| is_inside(&bar, boards);
    let expected = select(&fresh, &is_listed);
    assert!(expected.len() >= 10 && select(&stored, &inside) == expected, "{file}");
}

#[test]
fn the_corners_of_the_tables_of_bars_are_what_the_solver_finds() {
    let boards = [[3, 10000], [4, 300], [5, 100], [6, 60], [8, 30], [11, 20], [15, 15]];
    for table in ["openings", "rectangles"] {
        corner(&format!("{table}.csv"), table, &boards, is_listed);
    }
    corner("three_row_rectangles.csv", "rectangles", &[[3, 1000]], |[rows, _]| rows == 3);
    let boards = [[11, 11], [18, 6], [3, 500], [4, 100], [5, 50], [6, 30]];
    corner("grundy.csv", "grundy", &boards, |_| true);
    corner("three_row_openings.csv", "openings", &[[3, 4000]], |[rows, _]| rows == 3);
}

#[test]
fn the_other_tables_begin_as_the_solver_s_do() {
    assert!(data("three_row_periods.csv").starts_with(&out("three-row --up-to 2100")));
    let long_periods = "three-row --from data/three_row_periods.csv --where 'period > 1'";
    assert!(data("three_row_long_periods.csv").starts_with(&Folder::with_data().out(long_periods)));
    assert!(data("sticks.csv") == out("sticks"));
    assert_eq!(data("sticks_strategy.csv"), out("sticks --strategy"));

    let stored = data("catalogue.csv");
    let fresh = out("check 3x300 10x13");
    assert_eq!(stored.lines().next(), fresh.lines().next());
    for (stored, fresh) in lines(&stored).into_iter().zip_eq(lines(&fresh)) {
        let name = 0;
        let kind = 1;
        let statement = 2;
        let verdict = 4;
        let first_counterexample = 7;
        assert!([name, kind, statement].iter().all(|&at| stored[at] == fresh[at]), "{fresh:?}");
        let expected = match &stored[name][..] {
            // Beyond this corner: J. S. Padhi, arXiv:2608.11290.
            "at-most-two-openings" => ["refuted", "10x42"],
            _ => [&fresh[verdict][..], &fresh[first_counterexample]],
        };
        assert_eq!([&stored[verdict], &stored[first_counterexample]], expected);
    }
}

#[test]
fn the_tables_have_the_bars_of_the_runs_with_as_many_openings_as_they_count() {
    let boards = manifests().into_iter().map(|x| x.0).collect_vec();
    let bars = iproduct!(1..=24, 1..=10_001).map(<[u64; 2]>::from).filter(|&bar| is_listed(bar));
    let (bars, beyond): (Vec<_>, Vec<_>) = bars.partition(|bar| is_inside(bar, &boards));
    let openings = numbers::<7>(&data("openings.csv"));
    let counts = openings.iter().counts_by(|x| [x[0], x[1]]);
    for (line, bar) in numbers::<5>(&data("rectangles.csv")).into_iter().zip_eq(bars) {
        let count = counts.get(&bar).map_or(0, |&count| count as u64);
        let positions = binomial(bar[0] + bar[1], bar[0]);
        assert_eq!([line[0], line[1], line[2], line[4]], [bar[0], bar[1], positions, count]);
        assert_eq!(count == 0, bar == [1, 1]);
    }
    // The README's headline.
    for &[rows, cols] in beyond.iter().filter(|bar| bar[0] >= 4).unique_by(|bar| bar[0]) {
        assert!(binomial(rows + cols, rows) > 10u64.pow(13));
    }
    let most = openings.iter().filter(|x| x[6] > 2).map(|x| [x[0], x[1], x[6]]).dedup();
    assert_eq!(most.collect_vec(), [[10, 42, 3], [11, 64, 3]]);
    assert!(openings.iter().all(|x| x[0] > 5 || x[6] == 1));
    assert!(counts.contains_key(&[4, 10_000]) && counts.contains_key(&[5, 1500]));
}

/// The sieve knows nothing of this symmetry: it finds the two halves in different blocks.
#[test]
fn the_grundy_values_are_of_the_stated_bars_and_symmetric() {
    let table = numbers::<3>(&data("grundy.csv"));
    let boards = [[18, 18], [3, 5000], [4, 1012], [5, 300], [6, 120]];
    let bars = iproduct!(1..=18, 1..=5000).map(<[u64; 2]>::from);
    assert!(table.iter().map(|x| [x[0], x[1]]).eq(bars.filter(|bar| is_inside(bar, &boards))));
    let square = BTreeSet::from_iter(table.into_iter().filter(|x| x[1] <= 18));
    assert!(square.iter().all(|&[rows, cols, value]| square.contains(&[cols, rows, value])));
}

/// The hash of what a run on `board` wrote, if it wrote the first `columns` of `lines`.
fn hash(header: &str, lines: &BTreeSet<Vec<u64>>, board: [u64; 2], columns: usize) -> String {
    let header = header.split(',').take(columns).join(",");
    let inside = lines.iter().filter(|line| is_inside(line, &[board]));
    let text = [header].into_iter().chain(inside.map(|line| line[..columns].iter().join(",")));
    blake3::hash(text.map(|line| line + "\n").join("").as_bytes()).to_hex().to_string()
}

#[test]
fn every_run_wrote_what_the_tables_have() {
    let manifests = manifests();
    for (table, pairs) in [("openings", 3), ("rectangles", 1)] {
        let stored = data(&format!("{table}.csv"));
        let mut all = BTreeSet::new();
        for line in lines(&stored) {
            let cell = |at: usize| line[at].parse::<u64>().unwrap();
            all.insert((0..line.len()).map(cell).collect_vec());
            all.insert((0..line.len()).map(|at| cell(at ^ usize::from(at < 2 * pairs))).collect());
        }
        for (board, manifest) in &manifests {
            // Runs of the first releases wrote their openings without the last column.
            let is_older = manifest.get("commit").is_none() && table == "openings";
            let columns = all.first().unwrap().len() - usize::from(is_older);
            let expected = hash(stored.lines().next().unwrap(), &all, *board, columns);
            assert_eq!(manifest["files"][format!("{table}.csv")]["blake3"], expected, "{board:?}");
        }
    }
    let sticks = blake3::hash(data("sticks.csv").as_bytes()).to_hex();
    assert!(manifests.iter().all(|x| x.1["files"]["sticks.csv"]["blake3"] == sticks.as_str()));
}

#[test]
fn the_published_digest_is_that_of_each_run() {
    let manifests = manifests();
    let digests =
        manifests.iter().filter_map(|x| x.1["boards"][0]["digest"].as_str()).collect_vec();
    assert!(!digests.is_empty() && digests.iter().all(|digest| data("README.md").contains(digest)));
}

#[test]
fn the_tables_of_other_orders_begin_as_the_solver_s_do() {
    assert!(data("divisors.csv").starts_with(&out("poset divisors:1..3000 --with grundy")));
    let stored = lines(&data("boxes.csv"));
    let sides =
        |line: &[String]| line[0].split('x').map(|x| x.parse().unwrap()).collect::<Vec<u32>>();
    let is_small = |line: &&Vec<String>| line[2].len() <= 6;
    let small = stored.iter().filter(is_small).cloned().collect_vec();
    assert!(
        small.len() > 30
            && lines(&out(&format!("poset {}", small.iter().map(|x| &x[0]).join(" ")))) == small
    );

    // MacMahon's formula counts the positions in three dimensions.
    let positions = |sides: &[u32]| {
        let cells = iproduct!(1..=sides[0], 1..=sides[1]).map(|(i, j)| f64::from(i + j - 1));
        cells.map(|hook| 1.0 + f64::from(sides[2]) / hook).product::<f64>().round()
    };
    let expected = (2..=8).combinations_with_replacement(3).filter(|x| positions(x) <= 1e10);
    let expected = expected.chain((9..=40).map(|n| vec![3, 3, n])).sorted();
    for (line, expected) in stored.iter().filter(|x| sides(x).len() == 3).zip_eq(expected) {
        assert_eq!((line[2].parse(), sides(line)), (Ok(positions(&expected)), expected));
    }
}

/// Grundy value 0, no winning move and the outcome P are found in three different ways.
#[test]
fn the_tables_by_cells_begin_as_the_solver_s_do_and_agree() {
    let outcomes = numbers::<3>(&data("cells_135.csv"));
    assert!(data("cells_135.csv").starts_with(&out("census --cells 60")) && outcomes.len() == 136);
    for value in ["grundy", "winning_moves"] {
        let table = data(&format!("cells_{value}_90.csv"));
        assert!(table.starts_with(&out(&format!("census --cells 45 --by cells,{value}"))));
        let table = numbers::<3>(&table);
        for &[cells, positions, p_positions] in &outcomes[1..=90] {
            let level = table.iter().filter(|line| line[0] == cells);
            assert_eq!(level.clone().map(|line| line[2]).sum::<u64>(), positions);
            assert_eq!(
                level.filter(|line| line[1] == 0).map(|line| line[2]).sum::<u64>(),
                p_positions
            );
        }
    }
}

#[test]
fn the_self_conjugate_positions_are_a_part_of_the_others_which_come_in_pairs() {
    let table = data("cells_self_conjugate_90.csv");
    assert!(table.starts_with(&out("census --cells 40 --by cells,grundy,self_conjugate")));
    let table = numbers::<4>(&table);
    assert!(
        table.iter().all(|&[_, _, self_conjugate, count]| self_conjugate == 1 || count % 2 == 0)
    );
    let sums = table.chunk_by(|a, b| a[..2] == b[..2]);
    let sums = sums.map(|same| [same[0][0], same[0][1], same.iter().map(|line| line[3]).sum()]);
    assert_eq!(sums.collect_vec(), numbers::<3>(&data("cells_grundy_90.csv")));
}

/// A family that ends at (n, n, r, r) or (n, n, n, r) gives the opening of 4×n, which the sieve found.
#[test]
fn the_four_row_families_begin_as_the_solver_s_do_and_end_where_the_openings_say() {
    let table = data("four_row_families.csv");
    assert!(
        table
            .starts_with(&out("families 2x50 --columns lower,kind,period,start_q,last_q,evidence"))
    );
    let families = lines(&table);
    let mut ends = BTreeSet::new();
    assert!(
        families.len() as u64 == binomial(260 + 2, 2) && families.iter().all(|x| x[5] == "proved")
    );
    for line in families.iter().filter(|line| !line[4].is_empty()) {
        let lower = line[0].split(' ').chain(["0"]).map(|x| x.parse::<u64>().unwrap());
        let (third, fourth) = lower.take(2).collect_tuple().unwrap();
        let cols = line[4].parse().unwrap();
        if fourth < cols && (third == cols || third == fourth) {
            ends.insert([4, cols, if third == cols { 4 } else { 3 }, fourth + 1]);
        }
    }
    let openings =
        numbers::<4>(&(data("openings.csv") + out("openings 4x3").split_once('\n').unwrap().1));
    let third_row = |&[_, cols, row, col]: &[u64; 4]| if row == 4 { cols } else { col - 1 };
    let expected = openings.into_iter().filter(|x| x[0] == 4 && x[2] >= 3 && third_row(x) <= 260);
    assert!(ends.len() > 100 && ends == expected.collect());
}
