//! Records the commit that is being built, for `chomp --version` and for manifests.

use std::path::Path;
use std::process::Command;

fn git(arguments: &[&str]) -> Option<String> {
    let output = Command::new("git").args(arguments).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().into())
}

/// `None` outside a checkout of this project, as in a package.
fn commit() -> Option<String> {
    Path::new(".git").exists().then_some(())?;
    // The log changes with each commit and each checkout.
    let log = git(&["rev-parse", "--git-path", "logs/HEAD"]).filter(|log| Path::new(log).exists());
    log.inspect(|log| println!("cargo::rerun-if-changed={log}"));
    let is_changed =
        !git(&["--no-optional-locks", "status", "--porcelain", "src", "Cargo.lock"])?.is_empty();
    Some(git(&["rev-parse", "--short=12", "HEAD"])? + if is_changed { "-changed" } else { "" })
}

fn main() {
    println!("cargo::rerun-if-changed=src");
    let mut version = env!("CARGO_PKG_VERSION").to_owned();
    if let Some(commit) = commit() {
        println!("cargo::rustc-env=CHOMP_COMMIT={commit}");
        version += &format!(" (commit {commit})");
    }
    println!("cargo::rustc-env=CHOMP_VERSION={version}");
}
