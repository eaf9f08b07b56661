//! Records the commit that is being built, for `chomp --version` and for manifests.

use std::fs;
use std::path::Path;
use std::process::Command;

const HASH_DIGITS: usize = 12;

fn commit_name(hash: &str, is_changed: bool) -> String {
    let suffix = if is_changed { "-changed" } else { "" };
    format!("{hash:.HASH_DIGITS$}{suffix}")
}

fn checked_out_commit(root: &Path) -> Option<String> {
    // Otherwise git would report on whatever repository lies around this folder.
    root.join(".git").exists().then_some(())?;
    let git = |arguments: &[&str]| {
        let output = Command::new("git").current_dir(root).args(arguments).output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    };
    // The log changes with each commit and each checkout.
    let log = git(&["rev-parse", "--git-path", "logs/HEAD"]).filter(|log| root.join(log).exists());
    if let Some(log) = log {
        println!("cargo::rerun-if-changed={log}");
    }
    let changes = git(&["--no-optional-locks", "status", "--porcelain", "src", "Cargo.lock"])?;
    Some(commit_name(&git(&["rev-parse", "HEAD"])?, !changes.is_empty()))
}

/// The commit that `cargo package` noted.
fn packaged_commit(root: &Path) -> Option<String> {
    let note = fs::read(root.join(".cargo_vcs_info.json")).ok()?;
    let note: serde_json::Value = serde_json::from_slice(&note).ok()?;
    Some(commit_name(note["git"]["sha1"].as_str()?, note["git"]["dirty"] == true))
}

/// `None` if the source in `root` is neither a package nor a checkout.
pub(crate) fn commit(root: &Path) -> Option<String> {
    packaged_commit(root).or_else(|| checked_out_commit(root))
}

fn main() {
    println!("cargo::rerun-if-changed=src");
    let mut version = env!("CARGO_PKG_VERSION").to_owned();
    if let Some(commit) = commit(Path::new(".")) {
        println!("cargo::rustc-env=CHOMP_COMMIT={commit}");
        version += &format!(" (commit {commit})");
    }
    println!("cargo::rustc-env=CHOMP_VERSION={version}");
}
