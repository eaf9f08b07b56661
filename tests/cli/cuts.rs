//! Heads with columns and mirrored squares, against the plain sweep of the whole board.

use std::fs;

use crate::run::{Folder, out, run};

const PLAIN: &str = "--tune columns=0,symmetry=no";

#[test]
fn every_command_gives_what_the_plain_sweep_gives() {
    for (board, tuning) in [
        ("2x2", "symmetry=yes,way=lists"),
        ("3x3", "symmetry=yes,columns=1"),
        ("8x8", "symmetry=yes,columns=0"),
        ("9x9", "symmetry=yes,columns=3,block=50"),
        ("12x12", "columns=2,block=3000"),
        ("6x17", "columns=5,block=200"),
        ("13x7", "columns=1,block=9,orientation=tall"),
        ("4x40", "columns=3"),
    ] {
        for command in [
            "openings",
            "rectangles",
            "census",
            "census --by shape",
            "positions",
            "strategy",
            "query",
        ] {
            let ran = run(&format!("{command} {board} --tune {tuning}")).ends(0, "");
            assert!(ran.out == out(&format!("{command} {board} {PLAIN}")), "{command} {board}");
            assert!(command == "query" || !ran.err.contains("warning"), "{}", ran.err);
        }
    }
}

#[test]
fn a_large_square_is_mirrored_unasked_but_never_for_a_check() {
    let folder = Folder::new();
    let record = |flags| {
        folder.out(&format!("tables 15x15 --digest {flags}"));
        folder.read("results/manifest.json").parse::<serde_json::Value>().unwrap()["boards"][0]
            .clone()
    };
    let [usual, plain] = ["", PLAIN].map(record);
    assert!(
        usual["swept_as"] == "14x15" && plain["swept_as"] == "15x15" && plain["head_columns"] == 0
    );
    assert_eq!(usual["digest"], plain["digest"]);
    for check in [
        "",
        "--only transpose",
        "--over p-positions --claim cells>0",
        "--over openings --claim rows>0 --list",
    ] {
        folder
            .run(&format!("check 12x12 {check} --tune symmetry=yes"))
            .ends(0, "symmetry=yes does not apply");
    }
}

#[test]
fn every_position_of_a_mirrored_square_is_looked_up_right() {
    let folder = Folder::new();
    folder.out("positions 7x7 --outcome all -o all.csv");
    let answers = |flags| folder.run(&format!("query --file all.csv 11x11 {flags}")).ends(0, "");
    let mirrored = answers("--tune symmetry=yes,columns=2");
    assert!(mirrored.out == answers(PLAIN).out && !mirrored.err.contains("warning"));
}

#[test]
fn a_store_with_head_columns_is_widened_resumed_and_repaired() {
    let folder = Folder::new();
    folder.out("solve 6x5 --store s --tune columns=3,block=30,orientation=tall");
    folder.run("solve 6x9 --store s --tune block=100").ends(0, "widening");
    folder.run("solve 6x14 --store s").ends(0, "widening");
    let is_right = || {
        for command in [
            "positions 6x14",
            "rectangles 12x5",
            "census 4x4",
            "openings 6x13",
            "check 6x14",
            "query 14,9,9,3,1 5,3,2 2,1",
        ] {
            assert!(folder.out(&format!("{command} --store s")) == out(command), "{command}");
        }
        folder.out("verify --full --store s");
    };
    is_right();
    for file in ["6x14/finished", "6x14/part-0002", "6x14/part-0004"] {
        fs::remove_file(folder.path("s").join(file)).unwrap();
    }
    is_right();
    // The narrower boards are lost. One may meanwhile have been solved again, with other heads.
    for meanwhile in ["2x2", "6x9 --tune columns=1"] {
        ["s/6x5", "s/6x9"]
            .iter()
            .for_each(|lost| fs::remove_dir_all(folder.path(lost)).unwrap_or(()));
        fs::rename(folder.path("s/6x14"), folder.path("aside")).unwrap();
        folder.out(&format!("solve {meanwhile} --store s"));
        fs::rename(folder.path("aside"), folder.path("s/6x14")).unwrap();
        folder.out("solve 6x14 --store s");
        is_right();
    }
}

#[test]
fn lists_wait_in_a_scratch_folder_and_a_full_one_ends_the_run() {
    let folder = Folder::new();
    let job = "rectangles 17x19 --memory 32MB --threads 2";
    folder.run(job).ends(3, "--scratch DIR");
    assert_eq!(folder.out(&format!("{job} --scratch new/folder")), out("rectangles 17x19"));
    assert!(folder.files("new").is_empty());
    fs::write(folder.path("file"), "").unwrap();
    folder.run(&format!("{job} --scratch file")).ends(3, "cannot work in file");
    #[cfg(unix)]
    folder
        .shell(&format!("ulimit -f 100; $0 {job} --scratch new"))
        .ends(3, "cannot keep lists in new");
}

#[test]
fn a_board_is_verified_without_a_store() {
    let table = out("verify 13x13 200x4 3x500 2x6000 1x1");
    assert_eq!(table.matches("correctness,ok,every rectangle and a sample of").count(), 5);
    run("verify").ends(2, "name a board");
    run("verify 5x5 --full").ends(2, "--full");
}
