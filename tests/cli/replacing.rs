//! No command destroys its own input, someone else's file, or larger results.

use itertools::Itertools;

use crate::run::Folder;

/// The command must be refused and change nothing.
#[track_caller]
fn refused(folder: &Folder, command: &str, words: &str) {
    let before = folder.files("");
    folder.run(command).ends(2, words);
    assert!(folder.files("") == before, "{command}");
}

fn manifest(folder: &Folder) -> serde_json::Value {
    folder.read("results/manifest.json").parse().unwrap()
}

#[test]
fn tables_are_replaced_only_by_tables_that_hold_all_that_they_held() {
    let folder = Folder::new();
    folder.out("tables 4x7 5x5 --digest");
    let digest = manifest(&folder)["boards"][0]["digest"].clone();
    for boards in ["3x3", "7x5", "4x7", "21x6"] {
        refused(&folder, &format!("tables {boards}"), "would not hold all of that");
    }
    folder.out("tables 4x7 5x5");
    folder.out("tables 5x8");
    assert!(digest.is_string() && manifest(&folder)["earlier_boards"][0]["digest"] == digest);
    folder.out("tables 2x2 --force");
    assert_eq!(folder.read("results/openings.csv"), folder.out("openings 2x2"));
}

#[test]
fn a_file_that_the_manifest_does_not_vouch_for_is_kept() {
    for name in ["manifest.json", "openings.csv", "breaks.csv"] {
        let folder = Folder::new();
        folder.write(name, "{\"files\": {}}");
        refused(&folder, "tables 2x2 --out .", "no manifest of chomp lists it");
    }
    let folder = Folder::new();
    folder.out("tables 2x2");
    folder.write("results/notes.txt", "mine");
    folder.write("results/rectangles.csv", &(folder.read("results/rectangles.csv") + "# checked"));
    refused(&folder, "tables 3x3", "rectangles.csv has been changed");
    folder.out("tables 3x3 --force");
    assert_eq!(folder.read("results/notes.txt"), "mine");
}

#[test]
fn a_folder_and_its_manifest_always_agree() {
    let folder = Folder::new();
    folder.out("tables 3x3");
    refused(&folder, "tables 4x4 --format markdown", "another format");
    refused(&folder, "openings 2x2 -o results/openings.csv", "the manifest in its folder");
    refused(&folder, "grundy 2x2 -o results/manifest.json", "the manifest in its folder");
    folder.out("tables 4x4 --format markdown --force");
    let manifest = manifest(&folder);
    let listed =
        manifest["files"].as_object().unwrap().keys().map(|x| &x[..]).chain(["manifest.json"]);
    let listed = listed.sorted().map(|name| folder.path("results").join(name));
    assert!(folder.files("results").into_keys().eq(listed));
}

#[cfg(unix)]
#[test]
fn an_input_is_not_replaced_under_any_name() {
    let folder = Folder::new();
    folder.write("mine.txt", "4,2\n");
    folder.out("openings 3x3 -o bars.svg");
    folder.shell("ln -s mine.txt soft; ln mine.txt hard; mkdir below").ends(0, "");
    for [input, output] in
        [["mine.txt"; 2], ["mine.txt", "soft"], ["soft", "below/../mine.txt"], ["hard", "mine.txt"]]
    {
        refused(&folder, &format!("query --file {input} -o {output}"), "also the input");
    }
    for command in ["check", "openings", "rectangles", "plot openings"] {
        refused(&folder, &format!("{command} --from bars.svg -o ./bars.svg"), "also the input");
    }
    folder.shell("$0 query --file - -o mine.txt < mine.txt").ends(2, "also the input");
    folder.out("query --file mine.txt -o bars.svg");
}

#[test]
fn a_store_s_files_and_a_stranger_s_lock_are_kept() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("s")).unwrap();
    folder.write("s/lock", "mine");
    folder.out("solve 4x4 --store s");
    assert_eq!(folder.read("s/lock"), "mine");
    for file in ["FORMAT", "4x4/part-0000", "4x4/finished"] {
        refused(&folder, &format!("openings 4x4 --store s -o s/{file}"), "a part of a store");
    }
    (0..2).for_each(|_| drop(folder.out("openings 4x4 --store s -o s/openings.csv")));
}

/// A second link stands for a name in another case, on a disk that ignores case.
#[test]
fn a_listed_table_is_kept_under_any_name() {
    let folder = Folder::new();
    folder.out("tables 3x3");
    for name in ["openings.csv", "manifest.json"] {
        let other = format!("results/other_{name}");
        std::fs::hard_link(folder.path("results").join(name), folder.path(&other)).unwrap();
        refused(&folder, &format!("grundy 2x2 -o {other}"), "the manifest in its folder");
    }
}
