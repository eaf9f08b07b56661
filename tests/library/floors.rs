//! The floors of `src/README.md`: a module may use only those that are below it.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

/// The code of one file, without its comments and its tests.
struct File {
    path: PathBuf,
    module: String,
    code: String,
}

fn source_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

fn is_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn first_name(text: &str) -> &str {
    text.trim_start().split(|letter| !is_name(letter)).next().unwrap()
}

/// The floor of each module, from the table in the README. The ground floor is 0.
fn floors() -> HashMap<String, usize> {
    let readme = fs::read_to_string(source_folder().join("README.md")).unwrap();
    let table = readme.lines().skip_while(|line| !line.starts_with("| Floor")).skip(2);
    let mut floors = HashMap::new();
    for line in table.take_while(|line| line.starts_with('|')) {
        let cells: Vec<_> = line.split('|').collect();
        let floor = cells[1].trim().parse().unwrap();
        floors.insert(first_name(cells[2].trim().trim_start_matches('`')).to_owned(), floor);
    }
    floors
}

/// Whether it is a file that stands on no floor.
fn is_outside(path: &Path) -> bool {
    ["lib.rs", "main.rs", "testing.rs"].iter().any(|name| path == source_folder().join(name))
}

fn add_files(folder: &Path, files: &mut Vec<File>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_str().unwrap();
        if path.is_dir() {
            add_files(&path, files);
        } else if name.ends_with(".rs") && name != "tests.rs" && !is_outside(&path) {
            let inside = path.strip_prefix(source_folder()).unwrap();
            let module = first_name(inside.to_str().unwrap()).to_owned();
            let text = fs::read_to_string(&path).unwrap();
            let lines =
                text.lines().take_while(|line| !line.contains("mod test") || line.ends_with(';'));
            let code = Vec::from_iter(lines.filter(|line| !line.trim_start().starts_with("//")));
            files.push(File { module, code: code.join("\n"), path });
        }
    }
}

fn files() -> Vec<File> {
    let mut files = Vec::new();
    add_files(&source_folder(), &mut files);
    files
}

/// The first name of each path in `text`, which is a path or a group of them in braces.
fn heads(text: &str) -> Vec<&str> {
    if !text.starts_with('{') {
        return vec![first_name(text)];
    }
    let mut heads = Vec::new();
    let mut depth = 0;
    for (at, sign) in text.char_indices() {
        depth += i32::from(sign == '{') - i32::from(sign == '}');
        match (depth, sign) {
            (0, _) => break,
            (1, '{' | ',') => heads.push(first_name(&text[at + 1..])),
            _ => {}
        }
    }
    heads.retain(|head| !head.is_empty());
    heads
}

/// The module of each name that `lib.rs` passes on, such as `error` for `Error`.
fn homes() -> HashMap<String, String> {
    let lib = fs::read_to_string(source_folder().join("lib.rs")).unwrap();
    let mut homes = HashMap::new();
    for path in lib.split("\npub use ").skip(1) {
        let path = path.split(';').next().unwrap();
        for name in heads(path.rsplit("::").next().unwrap()) {
            homes.insert(name.to_owned(), first_name(path).to_owned());
        }
    }
    homes
}

/// The other modules that `code` names.
fn imports<'a>(code: &'a str, homes: &'a HashMap<String, String>) -> Vec<&'a str> {
    let names = code.split("crate::").skip(1).flat_map(heads);
    names.map(|name| homes.get(name).map_or(name, String::as_str)).collect()
}

#[test]
fn reads_every_form_of_import() {
    let code =
        "use crate::{Error, game::{Bite, Board},\n choice,\n};\nlet x = crate::tables::With;";
    assert_eq!(imports(code, &homes()), ["error", "game", "choice", "tables"]);
}

#[test]
fn no_import_goes_up_or_sideways() {
    let floors = floors();
    let homes = homes();
    let mut faults = Vec::new();
    for File { path, module, code } in &files() {
        for other in imports(code, &homes) {
            if other != module && floors[other] >= floors[module] {
                faults.push(format!("{} uses {other}", path.display()));
            }
        }
        // That would reach another module without naming the crate.
        let depth = path.strip_prefix(source_folder()).unwrap().components().count();
        let to_root = "super::".repeat(depth - usize::from(path.ends_with("mod.rs")));
        if code.contains(&to_root) {
            faults.push(format!("{} has {to_root}", path.display()));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

/// Each `impl` that is of no trait, as its type and its text.
fn inherent_impls(code: &str) -> impl Iterator<Item = (&str, &str)> {
    code.split("\nimpl").skip(1).filter_map(|text| {
        let heading = text.lines().next()?;
        let named = if heading.starts_with('<') { heading.split_once("> ")?.1 } else { heading };
        (!heading.contains(" for ")).then_some((first_name(named), text.split("\n}").next()?))
    })
}

/// A method needs no import, so one that a high module adds to a low type could be called from below.
/// Only users are given such methods.
#[test]
fn no_method_hides_a_call_upward() {
    let floors = floors();
    let files = files();
    let mut faults = Vec::new();
    for file in &files {
        for (kind, text) in inherent_impls(&file.code) {
            let defines = |other: &File| {
                let mut defined =
                    ["struct ", "enum ", "trait "].iter().flat_map(|x| other.code.split(x));
                other.module == file.module && defined.any(|rest| first_name(rest) == kind)
            };
            if kind == "dyn" || files.iter().any(defines) {
                continue;
            }
            let below = files.iter().filter(|other| floors[&other.module] < floors[&file.module]);
            for line in text.lines().filter(|line| line.contains(" fn ")) {
                let name = first_name(line.split(" fn ").nth(1).unwrap());
                let calls =
                    [format!("{kind}::{name}("), format!("{}.{name}(", kind.to_lowercase())];
                let is_called =
                    below.clone().any(|x| calls.iter().any(|call| x.code.contains(call)));
                if is_called || line.contains("pub(crate)") {
                    faults.push(format!("{} adds {kind}::{name}", file.path.display()));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
