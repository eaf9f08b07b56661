//! Real processes that are killed, interrupted, doubled or out of disk.

use std::io::Read;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Stdio};
use std::time::Duration;

use crate::run::{Folder, out};

/// Starts `arguments`, and returns once the file `sign` exists.
fn started(folder: &Folder, arguments: &str, sign: &str) -> Child {
    let mut child =
        folder.command(arguments).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    while !folder.path(sign).exists() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(1));
    }
    child
}

#[test]
fn a_killed_run_resumes_to_the_same_tables() {
    for (board, way) in [("16x17", "lists"), ("6x90", "shadows")] {
        let folder = Folder::new();
        let command =
            |threads| format!("rectangles {board} --store s --tune way={way} --threads {threads}");
        for (threads, sign) in [(2, "lock"), (1, "part-0001"), (3, "part-0003")] {
            let sign = if sign == "lock" { "s/lock".into() } else { format!("s/{board}/{sign}") };
            let mut child = started(&folder, &command(threads), &sign);
            child.kill().unwrap();
            child.wait().unwrap();
        }
        let mut kept = folder.files("s");
        kept.retain(|path, _| path.extension().is_none());
        assert_eq!(folder.out(&command(2)), out(&format!("rectangles {board}")));
        let all = folder.files("s");
        assert!(kept.len() >= 4 && kept.iter().all(|(path, bytes)| &all[path] == bytes));
        assert!(all.keys().all(|path| path.extension().is_none()));
    }
}

#[test]
fn signals_stop_a_run_and_a_second_writer_is_turned_away() {
    crate::run::let_children_hear_signals();
    for (signal, number) in [("INT", 2), ("TERM", 15), ("HUP", 1)] {
        let folder = Folder::new();
        folder.out("solve 5x5 --store s");
        let mut child = started(&folder, "tables 20x20 --store s --threads 1", "s/20x20");
        let second = folder.run("solve 6x6 --store s");
        let read_meanwhile = folder.run("openings 4x5 --store s");
        folder.shell(&format!("kill -{signal} {}", child.id())).ends(0, "");
        let mut message = String::new();
        child.stderr.take().unwrap().read_to_string(&mut message).unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(number));
        assert!(message.contains("the same command goes on") && folder.files("results").is_empty());
        second.ends(3, "another run is writing");
        assert_eq!(read_meanwhile.out, out("openings 4x5"));
        let verified = folder.run("verify --store s").ends(1, "20x20 is not whole");
        assert!(verified.out.contains("20,20,integrity,unfinished"));
        folder.run("verify --full --store s").ends(1, "20x20 is not whole");
    }
}

#[test]
fn a_full_disk_keeps_the_finished_parts() {
    let folder = Folder::new();
    folder.out("solve 8x8 --store s");
    let before = folder.files("s/8x8");
    folder.shell("ulimit -f 8; $0 solve 8x30 --store s --tune depth=3").ends(3, "is kept");
    assert!(folder.files("s/8x8") == before);
    assert_eq!(folder.out("rectangles 8x30 --store s"), out("rectangles 8x30"));
    folder.out("verify --store s");
}

#[test]
fn a_signal_that_was_ignored_stays_ignored() {
    let script = "trap '' INT HUP; $0 rectangles 17x17 --store s --threads 1 & \
        until [ -e s/17x17 ]; do sleep 0.01; done; kill -INT $!; kill -HUP $!; wait $!";
    assert_eq!(Folder::new().shell(script).ends(0, "").out, out("rectangles 17x17"));
}

/// A library that is loaded first stands in for Lustre and SMB. `cc` is what links Rust programs.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[test]
fn a_file_system_without_locks_or_syncs_gets_a_warning_and_a_failed_sync_does_not() {
    let folder = Folder::new();
    let run = |fails: &str, errno: &str, arguments: &str| {
        let source = format!("#include <errno.h>\nint {fails}() {{ errno = {errno}; return -1; }}");
        std::fs::write(folder.path("shim.c"), source).unwrap();
        folder.shell(&format!(
            "rm -rf s; cc -shared -fPIC -o shim.so shim.c && LD_PRELOAD=./shim.so $0 {arguments}"
        ))
    };
    let expected = out("openings 9x9");
    for errno in ["ENOSYS", "ENOLCK", "EOPNOTSUPP", "524"] {
        assert_eq!(
            run("flock", errno, "openings 9x9 --store s").ends(0, "has no locks").out,
            expected
        );
    }
    for errno in ["EINVAL", "EOPNOTSUPP"] {
        run("fsync", errno, "tables 9x9 --store s").ends(0, "power cut");
        assert_eq!(folder.read("results/openings.csv"), expected);
        run("fsync", errno, "openings 9x9 -o one.csv").ends(0, "power cut");
    }
    run("fsync", "EIO", "openings 9x9 -o other.csv").ends(3, "cannot write");
    assert!(folder.read("one.csv") == expected && !folder.path("other.csv").exists());
}
