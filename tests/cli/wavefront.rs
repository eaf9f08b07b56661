//! All that the wavefront serves, against the other engines.

use crate::run::{Folder, out, run};

#[track_caller]
fn agrees(command: &str, other: &str) {
    let own = run(&format!("{command} --tune way=wavefront"));
    assert!(!own.err.contains("ignored"), "{command}: {}", own.err);
    assert!(own.out.lines().count() > 1, "{command}: {}", own.err);
    assert!(own.out == run(&format!("{command} --tune {other}")).out, "{command}");
}

#[test]
fn outcomes_are_the_sieve_s() {
    for command in [
        "openings 4x300 130x5 6x40 7x20",
        "rectangles 129x4",
        "rectangles 5x70 --threads 3",
        "census 5x65",
        "census 70x4 --by shape",
        "census 4x100 --by row_4 --among 'outcome = P'",
        "census --below '130 70 22 9 4'",
        "census --below '5^9 4^5 1^57' --by corners,winning_moves",
        "positions 66x4",
        "positions 4x30 --outcome all --with moves",
        "positions --below '5^11 2^4' --outcome all",
        "check 5x40 --over p-positions --claim 'row_1 < 2 * row_2 + 9'",
        "check 5x30 --only transpose,hook,two-rows,first-row-bound",
        "verify 4x70",
        "strategy 4x40",
        "query '130^4' '5^7 4^63' '99 78 20 20 7'",
    ] {
        agrees(command, "way=lists");
    }
}

#[test]
fn random_regions_have_the_sieve_s_p_positions() {
    let mut random = fastrand::Rng::with_seed(1974);
    for _ in 0..20 {
        // The sieve solves the whole board around the region.
        let (height, most_cols) = random.choice([(4, 140), (5, 140), (6, 70), (7, 40)]).unwrap();
        let mut rows = vec![random.u32(8..most_cols)];
        for _ in 1..height {
            rows.push(random.u32(1..=rows[rows.len() - 1]));
        }
        let below = rows.iter().map(u32::to_string).collect::<Vec<_>>().join(",");
        agrees(&format!("positions --below {below} --threads {}", random.usize(1..5)), "way=lists");
    }
}

/// Only these are wide enough that many open lines lie in quiet slots.
#[test]
fn wide_boards_are_solved_as_by_the_other_engines() {
    agrees("census 4x600 --by row_4 --among 'outcome = P' --threads 3", "way=shadows");
    agrees("rectangles 5x230", "way=shadows");
    agrees("census --below '700 400 390 150' --by row_2 --among 'outcome = P'", "way=lists");
    agrees("census 3x260 --by grundy", "block=100000");
    agrees("census 4x90 --by grundy", "block=100000");
}

#[test]
fn grundy_values_are_those_of_the_blocks() {
    for command in [
        "grundy 3x130 66x4 5x25 6x15 2x200 1x70",
        "census 3x70 --by grundy",
        "census 30x4 --by cells,grundy",
    ] {
        agrees(command, "block=1000");
    }
}

/// Remoteness is found only line by line, and the Grundy value then comes along.
#[test]
fn grundy_values_of_regions_are_those_found_line_by_line() {
    for command in [
        "positions --below '70 40 9' --outcome all",
        "positions --below '4^9 2^30' --outcome all",
        "query '90 50 20' '3^20 2^30 1^40' '20 9 9 4 1'",
    ] {
        let columns = "--column grundy";
        let line_by_line = out(&format!("{command} --where 'remoteness >= 0' {columns}"));
        assert!(out(&format!("{command} {columns} --tune way=wavefront")) == line_by_line);
    }
}

#[test]
fn the_digest_is_the_sieve_s_and_the_manifest_names_the_method() {
    let folder = Folder::new();
    let [own, by_lists] = ["wavefront", "lists"].map(|way| {
        folder.out(&format!("tables 5x70 --digest --verify --tune way={way} --out r"));
        let manifest: serde_json::Value =
            serde_json::from_str(&folder.read("r/manifest.json")).unwrap();
        manifest["boards"][0].clone()
    });
    assert!(own["digest"].is_string() && own["digest"] == by_lists["digest"]);
    assert_eq!(own["way"], "wavefront");
}

#[test]
fn it_reports_its_critical_path() {
    run("openings 4x300 --tune way=wavefront,critical-path=yes").ends(0, "the wavefront: ");
}

#[test]
fn the_largest_boards_of_interest_fit_in_twenty_gigabytes() {
    for what in ["4x10000", "5x1500", "--grundy 3x5000", "--grundy 4x1012"] {
        let ran = run(&format!("estimate {what} --threads 2 --memory 20GB")).ends(0, "");
        assert!(!ran.err.contains("too large"), "{what}: {}", ran.err);
    }
}
