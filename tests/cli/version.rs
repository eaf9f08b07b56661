//! The commit in `chomp --version`, which papers cite.

use crate::run::Folder;

#[expect(dead_code, reason = "only cargo calls its `main`")]
#[path = "../../build.rs"]
mod build_script;

#[test]
fn a_package_has_the_commit_that_cargo_noted() {
    let folder = Folder::new();
    let commit = || build_script::commit(&folder.path(""));
    assert_eq!(commit(), None);
    for (dirty, expected) in [("", "0123456789ab"), (r#", "dirty": true"#, "0123456789ab-changed")]
    {
        let hash = "0123456789abcdef0123456789abcdef01234567";
        let note = format!(r#"{{"git": {{"sha1": "{hash}"{dirty}}}, "path_in_vcs": ""}}"#);
        folder.write(".cargo_vcs_info.json", &note);
        assert_eq!(commit().unwrap(), expected);
    }
}
