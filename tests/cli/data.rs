//! The tables in `data/`: a cheap corner of each is recomputed, and the rest must fit together.

use std::collections::BTreeSet;
use std::ops::Range;

use itertools::{Itertools, iproduct};
use num_integer::binomial;

use crate::run::{Folder, board_names, data, files_under, is_inside, lines, numbers, out, project};

/// `file` must have what `command` prints for `boards`, on the bars of which `is_listed` holds.
#[track_caller]
fn corner(file: &str, command: &str, boards: &[[u64; 2]], is_listed: impl Fn([u64; 2]) -> bool) {
    let [stored, fresh] = [data(file), out(&format!("{command} {}", board_names(boards)))];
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
    let boards = [[4, 300], [5, 100], [6, 60], [8, 30], [11, 20], [15, 15]];
    for table in ["openings", "rectangles"] {
        corner(&format!("{table}_23x23.csv"), table, &[[15, 15], [23, 8], [8, 23]], |_| true);
        corner(&format!("{table}_1e12.csv"), table, &boards, |[r, c]| 4 <= r && r <= c);
    }
    corner("openings_1e13.csv", "openings", &boards[..3], |[r, c]| 4 <= r && r <= c);
    corner("three_row_rectangles.csv", "rectangles", &[[3, 1000]], |[rows, _]| rows == 3);
    let counts = numbers::<5>(&out("rectangles 11x20 15x15"));
    let has_several = |bar: [u64; 2]| counts.iter().any(|x| x[..2] == bar && x[4] > 1);
    let is_listed = |bar: [u64; 2]| bar[0] <= bar[1] && has_several(bar);
    corner("multiple_openings.csv", "openings", &[[11, 20], [15, 15]], is_listed);
    corner("grundy_18x18.csv", "grundy", &[[11, 11], [18, 6], [6, 18]], |_| true);
    corner("three_row_openings.csv", "openings", &[[3, 4000]], |[rows, _]| rows == 3);
}

#[test]
fn the_other_tables_begin_as_the_solver_s_do() {
    assert!(data("three_row_periods.csv").starts_with(&out("three-row --up-to 2100")));
    assert!(data("sticks.csv") == out("sticks"));
    assert_eq!(data("sticks_strategy.csv"), out("sticks --strategy"));

    let [stored, fresh] = [data("catalogue.csv"), out("check 3x300 10x13")];
    assert_eq!(stored.lines().next(), fresh.lines().next());
    for (stored, fresh) in lines(&stored).into_iter().zip_eq(lines(&fresh)) {
        let [name, kind, statement, verdict, first_counterexample] = [0, 1, 2, 4, 7];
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
fn every_bar_in_range_is_there_with_as_many_openings_as_it_counts() {
    let positions = |[rows, cols]: [u64; 2]| binomial(rows + cols, rows);
    let square = |side| iproduct!(1..=side, 1..=side).map(<[u64; 2]>::from).collect_vec();
    let from_square = |rows| (rows..).map(move |cols| [rows, cols]);
    let in_range = |rows: Range<u64>, power| {
        let of_rows =
            |rows| from_square(rows).take_while(|&bar| positions(bar) <= 10u64.pow(power));
        rows.flat_map(of_rows).collect_vec()
    };
    let mut several = BTreeSet::<[u64; 6]>::new();
    for (range, bars) in [
        ("23x23", square(23)),
        ("24x24", square(24)),
        ("1e12", in_range(4..24, 12)),
        ("1e13", in_range(4..13, 13)),
    ] {
        let rectangles = numbers::<5>(&data(&format!("rectangles_{range}.csv")));
        let openings = numbers::<6>(&data(&format!("openings_{range}.csv")));
        let counts = openings.iter().counts_by(|x| [x[0], x[1]]);
        for (line, bar) in rectangles.into_iter().zip_eq(bars) {
            let count = counts.get(&bar).map_or(0, |&count| count as u64);
            assert_eq!(
                [line[0], line[1], line[2], line[4]],
                [bar[0], bar[1], positions(bar), count]
            );
            assert_eq!(count == 0, bar == [1, 1]);
        }
        several.extend(openings.iter().filter(|x| x[0] <= x[1] && counts[&x[..2]] > 1));
    }
    assert_eq!(numbers::<6>(&data("multiple_openings.csv")), Vec::from_iter(several));
    assert_eq!(numbers::<2>(&data("grundy_18x18.csv")), square(18));
}

/// The sieve knows nothing of this symmetry: it finds the two halves in different blocks.
#[test]
fn the_square_tables_are_symmetric() {
    fn is_symmetric<const N: usize>(file: &str, pairs: usize) -> bool {
        let table = BTreeSet::from_iter(numbers::<N>(&data(file)));
        table.iter().all(|line| {
            table.contains(&std::array::from_fn(|at| line[at ^ usize::from(at < 2 * pairs)]))
        })
    }
    assert!(is_symmetric::<6>("openings_23x23.csv", 3));
    assert!(is_symmetric::<5>("rectangles_23x23.csv", 1));
    assert!(is_symmetric::<3>("grundy_18x18.csv", 1));
}

#[test]
fn the_manifests_show_each_board_solved_in_two_ways_with_one_result() {
    let read = |name: &str| -> serde_json::Value {
        data(&format!("manifests/{name}.json")).parse().unwrap()
    };
    let files = files_under(&project("data/manifests")).into_keys().collect_vec();
    let later = files.iter().filter_map(|x| x.file_stem()?.to_str()?.split_once('_')).collect_vec();
    assert_eq!(later.iter().counts_by(|x| x.1), [("again", 24), ("verified", 7)].into());
    for (board, run) in later {
        let [first, second] = [read(board), read(&format!("{board}_{run}"))];
        let differs = |key| first["boards"][0][key] != second["boards"][0][key];
        assert!(first["files"] == second["files"], "{board}");
        match run {
            "again" => assert!(differs("way") || differs("least_head_lengths"), "{board}"),
            _ => assert!(!second["boards"][0]["verified"].is_null(), "{board}"),
        }
    }
    for (manifest, made, kept) in [
        ("23x23", "openings.csv", "openings_23x23.csv"),
        ("23x23", "rectangles.csv", "rectangles_23x23.csv"),
        ("24x24", "openings.csv", "openings_24x24.csv"),
        ("24x24", "rectangles.csv", "rectangles_24x24.csv"),
        ("sticks", "sticks.csv", "sticks.csv"),
    ] {
        // These runs wrote their openings without the last column.
        let as_written = |line: &str| match made {
            "openings.csv" => format!("{}\n", line.rsplit_once(',').unwrap().0),
            _ => format!("{line}\n"),
        };
        let hash = blake3::hash(data(kept).lines().map(as_written).join("").as_bytes());
        assert_eq!(read(manifest)["files"][made]["blake3"], hash.to_hex().as_str());
    }
}

/// `--from` refuses files that disagree on any bar, in either orientation.
#[test]
fn all_tables_of_bars_agree_with_each_other() {
    let ranges = ["23x23", "24x24", "1e12", "1e13"];
    let files = iproduct!(["openings", "rectangles"], ranges)
        .map(|(x, range)| format!("--from data/{x}_{range}.csv"));
    let all = Folder::with_data().out(&format!("rectangles 24x24 {}", files.format(" ")));
    assert!(all == data("rectangles_24x24.csv") && lines(&all).len() == 24 * 24);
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
    let (families, mut ends) = (lines(&table), BTreeSet::new());
    assert!(
        families.len() as u64 == binomial(260 + 2, 2) && families.iter().all(|x| x[5] == "proved")
    );
    for line in families.iter().filter(|line| !line[4].is_empty()) {
        let lower = line[0].split(' ').chain(["0"]).map(|x| x.parse::<u64>().unwrap());
        let ((third, fourth), cols) =
            (lower.take(2).collect_tuple().unwrap(), line[4].parse().unwrap());
        if fourth < cols && (third == cols || third == fourth) {
            ends.insert([4, cols, if third == cols { 4 } else { 3 }, fourth + 1]);
        }
    }
    let openings = numbers::<4>(
        &(data("openings_1e13.csv") + out("openings 4x3").split_once('\n').unwrap().1),
    );
    let third_row = |&[_, cols, row, col]: &[u64; 4]| if row == 4 { cols } else { col - 1 };
    let expected = openings.into_iter().filter(|x| x[0] == 4 && x[2] >= 3 && third_row(x) <= 260);
    assert!(ends.len() > 100 && ends == expected.collect());
}
