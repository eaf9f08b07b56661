//! Refusals, limits, and runs that are cut short.

use std::fs;

use crate::run::{Folder, lines, out, run};

#[test]
fn each_refusal_is_one_line_and_leaves_earlier_results_alone() {
    let folder = Folder::new();
    folder.out("tables 4x4");
    fs::write(folder.path("file"), "mine").unwrap();
    let before = folder.files("");
    for (arguments, status, words) in [
        ("tables 0x5", 2, "at least 1 row"),
        ("tables 5x", 2, "side is missing"),
        ("tables -3x4", 2, "negative"),
        ("tables 99999999999999999999x2", 2, "limit"),
        ("tables 1001x1003 --memory 400MB --threads 2", 3, "that fits is 20x20"),
        ("tables 4x4 1000000000x1000000000", 3, "memory"),
        ("tables 20x20 --out file", 3, "cannot write file"),
        ("tables 20x20 --out file/below", 3, "cannot write file"),
        ("openings 20x20 -o missing/openings.csv", 3, "cannot write missing"),
        ("openings 20x20 -o results", 3, "cannot write results"),
        ("openings 21x21 --memory 300MB", 3, "--store"),
        ("openings 3x1000000000 --memory 20GB", 3, "that fits is 3x"),
        ("openings 5x651 --tune depth=4 --memory 10GB", 3, "GB of memory"),
        ("openings 5 --threads 0", 2, "from 1 to"),
        ("openings 5 --memory lots", 2, "300MB"),
        ("openings 9x9 --memory 2000", 3, "2000 bytes, so for megabytes write 2000MB"),
        ("openings 5 --tune way=sideways", 2, "way takes lists, shadows"),
        ("openings 5 --fromat json", 2, "--format"),
        ("openings", 2, "BOARD"),
        ("positions 1000000000x3", 3, "memory"),
        ("sticks --up-to 1000000", 3, "--up-to 12"),
        ("sticks --up-to 99999999999999999999999", 2, "too large"),
        ("sticks --up-to -1", 2, "negative"),
        ("sticks --max-length 99", 2, "1..=12"),
        ("breaks 1000000x1000000", 3, "smaller board"),
        ("grundy 30x30", 3, "that fits is"),
        ("grundy 1x70000", 3, "65535 cells"),
        ("check 3x3000000 --memory 300MB", 3, "that fits is 3x"),
        ("three-row --up-to 1000000000", 3, "memory"),
        ("query 2,3,5", 2, "row 2 is longer"),
        ("query 5, 3 2", 2, "mixed"),
        ("query 5 3, 2", 2, "mixed"),
        ("query 100^100", 3, "memory"),
        ("query 100^100 --grundy", 3, "memory"),
        ("query --file missing.txt", 3, "cannot read missing.txt"),
        ("strategy 1x1", 2, "loses"),
        ("solve 5x5", 2, "--store"),
        ("solve 40x40 --store new", 3, "memory"),
        ("verify --store new", 3, "no store"),
        ("plot openings 5 -o figure.eps", 2, ".svg or .png"),
        ("check 5 --only unique-openings", 2, "`unique-opening`"),
        ("positions 2x2 --with 'when(rows = 1, 1, 2)'", 2, "unknown function `when`"),
        ("positions 2x2 --with 'random()'", 2, "unknown function `random`"),
        ("poset 6x6x6 --memory 12MB", 3, "needs more than the 12.0 MB"),
    ] {
        let ran = folder.run(arguments);
        assert!(ran.out.is_empty() && ran.err.lines().count() == 1, "{arguments}: {ran:?}");
        ran.ends(status, words);
    }
    assert!(folder.files("") == before && !folder.path("new").exists());
}

#[test]
fn a_tuning_that_is_not_followed_gets_a_warning() {
    assert_eq!(run("openings 5x9 --tune leaf=3").ends(0, "warning").out, out("openings 5x9"));
    let folder = Folder::new();
    folder.out("solve 6x6 --store s");
    for (command, ignored) in [
        ("tables 6x6 --tune way=shadows,depth=0", "way=shadows"),
        ("openings 6x6 --tune depth=9", "depth=9"),
        ("openings 9x9 --tune way=shadows,block=50", "block=50"),
        ("openings 6x6 --tune tile=8", "tile=8"),
        ("openings 3x99 --tune tile=17", "tile=17"),
        ("three-row --up-to 9 --tune tile=0", "tile=0"),
        ("openings 5x5 --store s --tune way=lists", "way=lists"),
        ("grundy 6x6 --tune way=shadows,block=9", "way=shadows"),
        ("three-row --up-to 9 --tune depth=1", "depth=1"),
        ("query '90 1^80' --tune orientation=tall", "orientation=tall"),
        ("sticks --tune instruction-set=portable", "instruction-set=portable"),
    ] {
        folder
            .run(&format!("{command} --quiet"))
            .ends(0, &format!("warning: the tuning {ignored} does not"));
    }
    for command in [
        "openings 7x9 --tune way=shadows,depth=2,orientation=tall",
        "grundy 5 --tune block=9",
        "openings 3x99 --tune tile=8",
    ] {
        assert_eq!(folder.run(command).err, "");
    }
}

#[test]
fn estimates_any_board_and_keeps_to_a_leaner_plan() {
    let estimates = lines(&out("estimate 1001x1003 20x20 1000000000 1x1"));
    assert_eq!([&estimates[1][2], &estimates[2][2]], ["137846528820", "3.3e601"]);
    let memory = |flags| {
        lines(&out(&format!("estimate 6x150 --threads 2 {flags}")))[0][4].parse::<u64>().unwrap()
    };
    assert!(memory("--memory 80MB") <= 80_000_000 && memory("") > 80_000_000);
    // A run that passed its limit would end with status 3.
    assert_eq!(out("openings 6x110 --memory 32MB --threads 2"), out("openings 6x110"));
}

#[cfg(target_os = "linux")]
#[test]
fn running_out_of_memory_is_a_message_and_status_three() {
    let folder = Folder::new();
    folder.shell("ulimit -v 200000; $0 openings 22x22").ends(3, "that fits is");
    folder.shell("ulimit -v 200000; $0 query --file /dev/zero").ends(3, "memory");
    folder.run("query --file /dev/zero --memory 50MB").ends(3, "split it, or raise --memory");
    assert_eq!(
        folder.shell("ulimit -v 900000; $0 openings 15x16 --threads 40").ends(0, "").out,
        out("openings 15x16")
    );
    // No estimate knows of a limit on the heap.
    folder.shell("ulimit -d 30000; $0 query --file /dev/zero").ends(3, "out of memory");
}

#[cfg(unix)]
#[test]
fn a_closed_pipe_is_quiet_and_a_full_disk_leaves_no_file() {
    let folder = Folder::new();
    let ran = folder.shell("{ $0 positions 12x12 --outcome all; echo $? >&2; } | head -n 1");
    assert_eq!(ran.err, "0\n");
    folder.out("tables 3x3");
    let before = folder.files("");
    folder.shell("ulimit -f 40; $0 tables 9x9").ends(3, "cannot write");
    assert!(folder.files("") == before);
}
