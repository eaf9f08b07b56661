//! Reading, widening and damaging a store.

use std::fs;

use itertools::Itertools;

use crate::run::{Folder, out};

pub fn digest(folder: &Folder, arguments: &str) -> String {
    folder.out(&format!("tables --digest --force --out digest {arguments}"));
    let manifest: serde_json::Value = folder.read("digest/manifest.json").parse().unwrap();
    manifest["boards"][0]["digest"].as_str().unwrap().into()
}

#[test]
fn boards_inside_a_stored_one_are_read_either_way_round() {
    for tuning in ["", "--tune depth=2", "--tune block=300", "--tune orientation=tall,depth=6"] {
        let folder = Folder::new();
        folder.out(&format!("solve 7x12 --store s {tuning}"));
        let before = folder.files("s");
        for board in ["7x12", "12x7", "5x6", "9x3", "1x1"] {
            for command in ["rectangles", "openings", "positions", "census", "check"] {
                let stored = folder.out(&format!("{command} {board} --store s"));
                assert_eq!(
                    stored,
                    out(&format!("{command} {board}")),
                    "{command} {board} {tuning}"
                );
            }
        }
        assert!(folder.files("s") == before);
    }
}

#[test]
fn widening_stores_only_the_new_columns() {
    let ways = ["", "--tune way=shadows,depth=2", "--tune way=lists,depth=3", "--tune block=500"];
    for (first, second) in ways.iter().cartesian_product(ways) {
        let folder = Folder::new();
        folder.out(&format!("solve 6x20 --store s {first}"));
        let narrow = folder.files("s/6x20");
        let widened =
            folder.run(&format!("rectangles 21x6 --store s {second}")).ends(0, "widening");
        assert_eq!(widened.out, out("rectangles 21x6"));
        assert!(folder.files("s/6x20") == narrow);
        assert_eq!(folder.out("positions 6x25 --store s"), out("positions 6x25"));
        assert_eq!(folder.out("openings 8x8 --store s"), out("openings 8x8"));
        let verified = folder.out("verify --store s");
        assert_eq!(verified.matches("correctness,ok,in full").count(), 4, "{verified}");
        assert!(verified.contains(&digest(&folder, "25x6")));
    }
}

#[test]
fn lists_that_exceed_the_memory_wait_on_disk() {
    let folder = Folder::new();
    folder.run("rectangles 18x18 --memory 28MB --threads 2 --tune symmetry=no").ends(3, "--store");
    let table = folder.out("rectangles 18x18 --memory 28MB --threads 2 --store s");
    // G. Yancey, chomp-fast.
    assert!(table.ends_with("\n18,18,9075135300,37993832,1\n"));
    let bytes: usize = folder.files("s").values().map(Vec::len).sum();
    assert!(8 * bytes <= 12 * 37_993_832);
}

#[test]
fn every_flipped_byte_and_truncation_is_found_and_never_answers() {
    let folder = Folder::new();
    let expected = out("positions 4x6");
    folder.out("solve 4x6 --store s --tune depth=1");
    let (path, good) = folder.files("s/4x6").pop_last().unwrap();
    for at in 0..good.len() {
        let mut flipped = good.clone();
        flipped[at] ^= 1 << (at % 8);
        for damaged in [&flipped, &good[..at]] {
            fs::write(&path, damaged).unwrap();
            assert_eq!(folder.run("positions 4x6 --store s").ends(3, "`chomp solve 4x6").out, "");
        }
    }
    folder.run("verify --store s").ends(3, "damaged");
    folder.run("query 4x6 --store s").ends(3, "damaged");
    folder.run("solve 4x6 --store s").ends(0, "solving again");
    assert_eq!(folder.out("positions 4x6 --store s"), expected);
}

#[test]
fn solve_recomputes_only_what_is_lost() {
    for way in ["lists", "shadows"] {
        let folder = Folder::new();
        folder.out(&format!("solve 7x10 7x14 --store s --tune depth=2,way={way} --threads 1"));
        let whole = folder.files("s");
        let expected = out("rectangles 7x14");
        for lost in ["7x10/part-0000", "7x10/part-0003", "7x14/part-0002", "FORMAT"] {
            fs::remove_file(folder.path("s").join(lost)).unwrap();
            folder.run("rectangles 7x14 --store s").ends(3, "missing");
            folder.run("verify --store s").ends(3, "missing");
            // The stored depth wins over the one asked for.
            folder.out(&format!("solve 7x14 --store s --tune depth=4,way={way} --threads 1"));
            assert!(folder.files("s") == whole, "{lost}");
        }
        fs::copy(folder.path("s/7x14/part-0001"), folder.path("s/7x14/part-0002")).unwrap();
        folder.run("rectangles 7x14 --store s").ends(3, "belongs elsewhere");
        fs::remove_dir_all(folder.path("s/7x10")).unwrap();
        folder.run("rectangles 7x14 --store s").ends(3, "missing");
        folder.out("solve 7x14 --store s");
        assert_eq!(folder.out("rectangles 7x14 --store s"), expected);
    }
}

#[test]
fn a_newer_store_and_another_folder_are_left_alone() {
    let folder = Folder::new();
    folder.out("solve 4x4 --store newer");
    fs::write(folder.path("newer/FORMAT"), "chomp-sieve store, format 3\n").unwrap();
    fs::create_dir_all(folder.path("thesis/4x4")).unwrap();
    fs::write(folder.path("thesis/4x4/part-0000"), "mine").unwrap();
    let before = folder.files("");
    for command in ["solve 5x5", "openings 4x4", "query 3,1", "verify"] {
        folder.run(&format!("{command} --store newer")).ends(3, "format 3");
        folder.run(&format!("{command} --store thesis")).ends(3, "not a store");
    }
    assert!(folder.files("") == before);
}

#[test]
fn a_part_with_anything_after_its_end_is_damaged() {
    let folder = Folder::new();
    folder.out("solve 5x6 --store s");
    let (path, good) = folder.files("s/5x6").pop_last().unwrap();
    for more in [&good[..], &good[good.len() - 24..], &[0]] {
        fs::write(&path, [&good[..], more].concat()).unwrap();
        folder.run("verify --store s").ends(3, "altered");
        folder.run("query 5x6 --store s").ends(3, "altered");
    }
}

#[test]
fn output_can_go_into_a_new_store() {
    let folder = Folder::new();
    fs::create_dir_all(folder.path("c/empty")).unwrap();
    for (command, store) in [
        ("tables 5x5 --out a/results", "a"),
        ("grundy 3x3 -o b/g.csv", "b"),
        ("tables 4x4 -o c", "./c"),
    ] {
        folder.out(&format!("{command} --store {store}"));
        assert_eq!(folder.out(&format!("openings 6x6 --store {store}")), out("openings 6x6"));
    }
}
