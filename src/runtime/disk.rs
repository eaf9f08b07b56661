//! Where systems differ over files: reading at an offset, locks, and waiting for the disk.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;

/// A file that threads read and write at offsets of their own. On Windows a plain file is mapped
/// anew for each such read. On Linux a `RandomAccessFile` turns off reading ahead, which a store
/// needs.
#[cfg(unix)]
pub type SharedFile = File;
#[cfg(not(unix))]
pub type SharedFile = positioned_io::RandomAccessFile;

pub fn share(file: File) -> io::Result<SharedFile> {
    #[cfg(not(unix))]
    let file = SharedFile::try_new(file)?;
    Ok(file)
}

/// Writes at an offset, since on Windows a read by another thread moves the file's position.
pub fn write_at(file: &SharedFile, offset: u64, bytes: &[u8]) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::FileExt::write_all_at(file, bytes, offset);
    #[cfg(not(unix))]
    return positioned_io::WriteAt::write_all_at(&mut { file }, offset, bytes);
}

/// Asks for some bytes to be read ahead, where the system takes such hints.
pub fn will_read(_file: &SharedFile, _offset: u64, _len: usize) {
    #[cfg(target_os = "linux")]
    rustix::fs::fadvise(
        _file,
        _offset,
        std::num::NonZero::new(_len as u64),
        rustix::fs::Advice::WillNeed,
    )
    .ok();
}

/// Whether `error` says only that the file system does not offer the operation, as Lustre does of
/// locks unless it is mounted with `flock`, and some SMB and FUSE mounts do of `fsync`.
pub fn is_unsupported(error: &io::Error) -> bool {
    // The last is ENOTSUPP, which is meant to stay inside Linux. Cray's DVS lets it out.
    #[cfg(unix)]
    if [libc::ENOTSUP, libc::ENOLCK, libc::ENOTTY, 524].map(Some).contains(&error.raw_os_error()) {
        return true;
    }
    // ERROR_INVALID_FUNCTION and ERROR_NOT_SUPPORTED, for which the standard library has no kind.
    #[cfg(windows)]
    if [1, 50].map(Some).contains(&error.raw_os_error()) {
        return true;
    }
    // `InvalidInput` is EINVAL, which is how POSIX has `fsync` say so.
    matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput)
}

/// Whether files in `folder`, which may have yet to be made, take memory: on a tmpfs or a ramfs.
#[cfg(target_os = "linux")]
pub fn is_in_memory(folder: &Path) -> bool {
    const RAMFS_MAGIC: u32 = 0x8584_58f6;
    let Ok(folder) = std::path::absolute(folder) else { return false };
    let nearest = folder.ancestors().find_map(|folder| rustix::fs::statfs(folder).ok());
    nearest.is_some_and(|x| [libc::TMPFS_MAGIC as u32, RAMFS_MAGIC].contains(&(x.f_type as u32)))
}

#[cfg(not(target_os = "linux"))]
pub fn is_in_memory(_: &Path) -> bool {
    false
}

/// Waits until `file` is on the disk. Returns false if the file system cannot be asked to.
pub fn sync(file: &File) -> io::Result<bool> {
    match file.sync_all() {
        Err(error) if is_unsupported(&error) => Ok(false),
        synced => synced.map(|()| true),
    }
}

/// The warning for a file or folder for which [`sync`] gave false.
pub fn not_synced(path: &Path) -> String {
    format!(
        "the file system of {} cannot be told to finish writing, so a power cut could lose the newest files",
        path.display()
    )
}
