//! What a folder of [main tables](super::MainTables) holds already, and whether it may be replaced.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use same_file::is_same_file;
use serde_json::Value;

use super::Format;
use crate::Error;
use crate::game::{Board, Union};

pub const MANIFEST: &str = "manifest.json";
pub const TABLES: [&str; 5] = ["openings", "rectangles", "sticks", "sticks_strategy", "breaks"];
/// Far more than the manifest of any list of boards that can be typed.
const MOST_MANIFEST_BYTES: u64 = 1 << 24;

pub struct ResultsFolder {
    folder: PathBuf,
    /// `Null` unless the folder has a manifest of this program's.
    manifest: Value,
}

impl ResultsFolder {
    pub fn read(folder: &Path) -> Self {
        let path = folder.join(MANIFEST);
        let file = path.is_file().then(|| File::open(path).ok()).flatten();
        let read = |file: File| {
            serde_json::from_reader(io::BufReader::new(file.take(MOST_MANIFEST_BYTES))).ok()
        };
        let is_ours = |manifest: &Value| {
            manifest["program"] == env!("CARGO_PKG_NAME") && manifest["files"].is_object()
        };
        Self {
            folder: folder.into(),
            manifest: file.and_then(read).filter(is_ours).unwrap_or_default(),
        }
    }

    fn has(&self, name: &str) -> bool {
        self.folder.join(name).exists()
    }

    /// The tables that the manifest lists and the folder has. A manifest can name nothing else.
    fn tables(&self) -> Vec<String> {
        let endings = Format::NAMES.map(|(format, _)| format.extension());
        let names = itertools::iproduct!(TABLES, endings).map(|(stem, x)| format!("{stem}.{x}"));
        let mut names: Vec<_> = names
            .filter(|name| !self.manifest["files"][name].is_null() && self.has(name))
            .collect();
        names.dedup();
        names
    }

    /// Whether `file` is the manifest or one of its tables, under any name. Most disks of Macs and of
    /// Windows take `Openings.csv` for `openings.csv`.
    pub fn lists(&self, file: &Path) -> bool {
        let manifest = (!self.manifest.is_null()).then(|| MANIFEST.to_owned());
        let mut listed =
            self.tables().into_iter().chain(manifest).map(|name| self.folder.join(name));
        // To open a named pipe would wait for its writer.
        listed.any(|own| own == file || own.is_file() && is_same_file(own, file).unwrap_or(false))
    }

    fn is_unchanged(&self, name: &str) -> io::Result<bool> {
        let path = self.folder.join(name);
        let mut hasher = blake3::Hasher::new();
        if !path.is_file() {
            return Ok(false);
        }
        hasher.update_reader(File::open(path)?)?;
        Ok(self.manifest["files"][name]["blake3"] == hasher.finalize().to_hex().as_str())
    }

    fn boards(&self, key: &str) -> impl Iterator<Item = &Value> {
        self.manifest[key].as_array().into_iter().flatten()
    }

    /// Refuses unless tables with these `names`, for the bars of `union`, would lose nothing.
    pub fn allow(&self, names: &[String], union: &Union) -> Result<(), Error> {
        let refuse = |name: &str, why: &str| {
            Err(Error::WouldReplace(format!("{} {why}", self.folder.join(name).display())))
        };
        let mut written = names.iter().map(String::as_str).chain([MANIFEST]);
        let is_listed = |name: &str| match name {
            MANIFEST => !self.manifest.is_null(),
            _ => !self.manifest["files"][name].is_null(),
        };
        if let Some(name) = written.find(|name| self.has(name) && !is_listed(name)) {
            return refuse(name, "is there already, and no manifest of chomp lists it");
        }
        let mut boards = self.boards("boards").map(|x| x["board"].as_str().unwrap_or("?"));
        let lost =
            boards.find(|name| !name.parse().is_ok_and(|board: Board| union.contains(board)));
        for name in self.tables() {
            if let Some(board) = lost {
                return refuse(
                    &name,
                    &format!("is for {board}, and the new one would not hold all of that"),
                );
            } else if !names.contains(&name) {
                return refuse(&name, "is in another format, and a folder holds one set of tables");
            } else if !self.is_unchanged(&name)? {
                return refuse(&name, "has been changed since it was written");
            }
        }
        Ok(())
    }

    /// The records of earlier runs that have a digest or a sample which the `new` ones lack.
    pub fn records_to_keep(&self, new: &[Value]) -> Vec<Value> {
        let is_lost = |old: &Value, key: &str| {
            !old[key].is_null()
                && !new.iter().any(|x| x["board"] == old["board"] && x[key] == old[key])
        };
        let old = self.boards("earlier_boards").chain(self.boards("boards"));
        old.filter(|old| is_lost(old, "digest") || is_lost(old, "verified")).cloned().collect()
    }

    /// Removes the tables that a new manifest of these `names` has left unlisted.
    pub fn remove_all_but(&self, names: &[String]) -> io::Result<()> {
        let others = self.tables().into_iter().filter(|name| !names.contains(name));
        others.map(|name| self.folder.join(name)).try_for_each(fs::remove_file)
    }
}
