//! The folder of a store: its version, its lock and its list of boards.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::part::Part;
use super::{FORMAT, StoreError};
use crate::game::Board;
use crate::runtime::{Progress, disk};

const MARKER: &str = "FORMAT";
const MARKER_TEXT: &str = "chomp-sieve store, format ";
/// What a folder may hold and still count as empty.
const IGNORED: [&str; 6] =
    ["lock", "FORMAT.partial", "lost+found", ".DS_Store", "desktop.ini", "Thumbs.db"];

#[derive(Debug)]
pub(crate) struct Store {
    pub(super) folder: PathBuf,
    /// The newest that a board in it can have.
    format: u32,
    /// The system releases it however the process ends.
    _lock: Option<File>,
}

impl Store {
    /// Opens a store for reading, which needs no lock: files appear whole and never change.
    pub fn open(folder: &Path) -> Result<Self, StoreError> {
        let names = names_in(folder)?;
        let path = folder.join(MARKER);
        let text = match fs::read(&path) {
            Ok(bytes) => String::from_utf8_lossy(&bytes).into_owned(),
            Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
            Err(error) => return Err(StoreError::at(&path)(error)),
        };
        let holds_board = |name: &String| {
            let files = board_named(name).and_then(|_| names_in(&folder.join(name)).ok());
            let is_part = |file: &String| Part::has_magic(&folder.join(name).join(file));
            files.is_some_and(|files| files.iter().any(is_part))
        };
        // Such as one that was made for the output of the same run.
        let is_empty_folder = |name: &String| {
            names_in(&folder.join(name)).is_ok_and(|x| x.is_empty()) && folder.join(name).is_dir()
        };
        match text.strip_prefix(MARKER_TEXT).and_then(|rest| rest.trim().parse().ok()) {
            Some(format @ 1..=FORMAT) => Ok(Self { folder: folder.into(), format, _lock: None }),
            Some(format) if format > FORMAT => Err(StoreError::Newer { path, format }),
            _ if names.iter().all(is_empty_folder) => Err(StoreError::Missing(folder.into())),
            _ if names.iter().any(holds_board) => {
                Err(StoreError::Damaged { path, fault: "is missing or altered", board: None })
            }
            _ => Err(StoreError::Foreign(folder.into())),
        }
    }

    /// Whether `file` is one of a store's own.
    pub fn owns(file: &Path) -> bool {
        let is_store =
            |folder: &Path| matches!(Self::open(folder), Ok(_) | Err(StoreError::Newer { .. }));
        // Most disks of Macs and of Windows ignore the case of a name.
        let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let mut folders = file.ancestors().skip(1);
        match &name[..] {
            "format" | "lock" => folders.next().is_some_and(is_store),
            "finished" => folders.nth(1).is_some_and(is_store),
            _ => name.starts_with("part-") && folders.nth(1).is_some_and(is_store),
        }
    }

    /// Opens a store as its one writer, and makes it if the folder is new or empty. With `repair`
    /// a damaged version file is written again.
    pub fn open_to_write(
        folder: &Path,
        repair: bool,
        progress: &Progress,
    ) -> Result<Self, StoreError> {
        let format = match Self::open(folder) {
            Ok(store) => Some(store.format),
            Err(StoreError::Missing(_)) => None,
            Err(StoreError::Damaged { .. }) if repair => None,
            Err(error) => return Err(error),
        };
        // A file of that name may be someone else's, so it is not emptied. Windows cannot lock one that
        // is open only to append.
        let mut options = File::options();
        options.read(true).write(true).create(true).truncate(false);
        let lock = fs::create_dir_all(folder).and_then(|()| options.open(folder.join("lock")));
        let lock = lock.map_err(StoreError::at(folder))?;
        match lock.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Err(StoreError::Busy(folder.into())),
            Err(TryLockError::Error(error)) if disk::is_unsupported(&error) => progress.warn(format!(
                "the file system of {} has no locks, so make sure that no other run writes there", folder.display()
            )),
            Err(TryLockError::Error(error)) => return Err(StoreError::at(folder)(error)),
        }
        if !disk::sync(&lock).map_err(StoreError::at(folder))? {
            progress.warn(disk::not_synced(folder));
        }
        let store =
            Self { folder: folder.into(), format: format.unwrap_or(FORMAT), _lock: Some(lock) };
        if format.is_none() {
            store.write_marker()?;
        }
        Ok(store)
    }

    /// Comes before a new board is begun, so that an older release knows to leave the store alone.
    pub(super) fn mark_as_current(&self) -> Result<(), StoreError> {
        if self.format == FORMAT { Ok(()) } else { self.write_marker() }
    }

    fn write_marker(&self) -> Result<(), StoreError> {
        let path = self.folder.join(MARKER);
        let partial = self.folder.join("FORMAT.partial");
        let written = File::create(&partial).and_then(|mut file| {
            writeln!(file, "{MARKER_TEXT}{FORMAT}")?;
            disk::sync(&file)?;
            fs::rename(&partial, &path)
        });
        written.map_err(StoreError::at(&path))
    }

    /// The boards that have a folder, finished or not, with the fewest positions first.
    pub fn boards(&self) -> Result<Vec<Board>, StoreError> {
        let mut boards: Vec<_> =
            names_in(&self.folder)?.iter().filter_map(|x| board_named(x)).collect();
        boards.sort_by_key(|&board| (board.positions(), board));
        Ok(boards)
    }
}

fn board_named(name: &str) -> Option<Board> {
    name.parse()
        .ok()
        .filter(|board: &Board| board.to_string() == name && board.positions().is_some())
}

/// Nothing, if the folder does not exist.
pub(super) fn names_in(folder: &Path) -> Result<Vec<String>, StoreError> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.map_err(StoreError::at(folder))?,
    };
    let names = entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
    let mut names: Vec<_> = names.collect::<io::Result<_>>().map_err(StoreError::at(folder))?;
    // A Mac keeps the attributes of `x` in `._x`, on a disk that has no room for them.
    names.retain(|name| !IGNORED.contains(&name.as_str()) && !name.starts_with("._"));
    names.sort();
    Ok(names)
}
