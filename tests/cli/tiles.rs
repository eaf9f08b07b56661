//! All that the tiles serve, against the other engines.

use crate::run::{Folder, lines, out};

#[test]
fn every_command_gives_what_it_gives_without_tiles() {
    for command in [
        "openings 7x30 20x5",
        "rectangles 24x6",
        "census 8x20",
        "census 20x8 --by shape",
        "census --below '30 30 22 9 9 4'",
        "census --below '6^9 4^5 1^7' --by corners,winning_moves",
        "census 9x12 --cells 40",
        "positions 16x5",
        "positions --below '5^11 2^4' --outcome all",
        "check 7x20 --over p-positions --claim 'row_1 < 2 * row_2 + 9'",
        "check 8x16 --only transpose,hook,two-rows,first-row-bound",
        "verify 9x18",
        "query '30^4 7^4' '8^7 4^23' '29 28 20 20 7 3 3 1'",
    ] {
        let by_tiles = Folder::new().run(&format!("{command} --tune way=tiles"));
        assert!(!by_tiles.err.contains("ignored"), "{command}: {}", by_tiles.err);
        assert_eq!(
            by_tiles.out,
            Folder::new().run(&format!("{command} --tune way=lists")).out,
            "{command}"
        );
        assert!(by_tiles.out.lines().count() > 1, "{command}");
    }
}

#[test]
fn the_digest_is_the_sieve_s_and_the_manifest_names_the_method() {
    let folder = Folder::new();
    let [by_tiles, by_lists] = ["top=3", "way=lists"].map(|tuning| {
        folder.out(&format!("tables 7x26 --digest --verify --tune {tuning} --out r"));
        let manifest: serde_json::Value =
            serde_json::from_str(&folder.read("r/manifest.json")).unwrap();
        manifest["boards"][0].clone()
    });
    assert!(by_tiles["digest"].is_string() && by_tiles["digest"] == by_lists["digest"]);
    assert!(by_tiles["way"] == "tiles" && by_tiles["top_rows"][0] == 3);
}

#[test]
fn what_does_not_fit_waits_in_the_scratch_folder() {
    let folder = Folder::new();
    let command = "rectangles 8x56 --tune way=tiles --threads 2 --memory 95MB";
    // Without a folder only the sieve fits, and that is said.
    assert!(folder.run(command).ends(0, "way=tiles does not apply").out.contains("8,56,"));
    let ran = folder.run(&format!("{command} --scratch {}", env!("CARGO_TARGET_TMPDIR")));
    assert!(!ran.err.contains("does not apply"), "{}", ran.err);
    assert!(ran.out == out("rectangles 8x56 --tune way=lists"));
}

#[test]
fn the_estimate_of_a_region_is_not_that_of_the_board_around_it() {
    let bytes = |what: &str| {
        let table = out(&format!("estimate {what} --tune way=tiles --threads 2"));
        lines(&table)[0][4].parse::<f64>().unwrap()
    };
    assert!(bytes("--below '40^6 8^5'") < bytes("11x40") / 2.0);
}

#[test]
fn an_estimate_warns_of_a_setting_exactly_when_the_run_does() {
    for (command, what, is_ignored) in [
        ("openings", "8x56 --tune way=tiles --threads 2 --memory 95MB", true),
        ("openings", "6x13 --tune way=tiles --store s", true),
        ("openings", "6x13 --tune way=tiles,top=2", false),
        ("openings", "6x13 --tune way=tiles,depth=2", true),
        ("openings", "9x9 --tune way=lists,columns=1,symmetry=yes", false),
        ("openings", "6x13 --tune way=lists --store s", false),
        ("openings", "3x50 --tune tile=4", false),
        ("openings", "5x9 --tune tile=4", true),
        ("census", "--cells 23 --tune symmetry=no", false),
        ("census", "--cells 23 --tune columns=0", true),
        ("census --by grundy", "6x6 --tune block=100", false),
        ("census --by grundy", "6x6 --tune way=shadows", true),
    ] {
        let estimate = if command.ends_with("grundy") { "estimate --grundy" } else { "estimate" };
        for command in [command, estimate] {
            let ran = Folder::new().run(&format!("{command} {what}")).ends(0, "");
            assert_eq!(ran.err.contains("does not apply"), is_ignored, "{command} {what}");
        }
    }
    let too_large =
        |way| Folder::new().run(&format!("estimate 11x68 --memory 1GB --tune way={way}"));
    too_large("tiles").ends(0, "way=tiles does not apply to the estimate for 11x68");
    assert!(!too_large("lists").ends(0, "too large").err.contains("does not apply"));
}

#[test]
fn a_store_stays_with_the_sieve() {
    Folder::new()
        .run("openings 6x13 --store s --tune way=tiles")
        .ends(0, "way=tiles does not apply");
}
