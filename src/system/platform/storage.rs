//! Reading and writing at an offset, and keeping large files out of the page cache, which counts
//! against a container's memory.

use std::fs::File;
use std::io;
use std::ops::Range;

pub(crate) use cache::*;

/// Fills `bytes` from `offset` on. Threads may call this together on one file.
pub(crate) fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::FileExt::read_exact_at(file, bytes, offset);
    #[cfg(not(unix))]
    at_offset(file, offset, |mut file| io::Read::read_exact(&mut file, bytes))
}

/// Writes `bytes` from `offset` on. Threads may call this together on one file.
pub(crate) fn write_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::FileExt::write_all_at(file, bytes, offset);
    #[cfg(not(unix))]
    at_offset(file, offset, |mut file| io::Write::write_all(&mut file, bytes))
}

#[cfg(not(unix))]
fn at_offset(
    mut file: &File,
    offset: u64,
    transfer: impl FnOnce(&File) -> io::Result<()>,
) -> io::Result<()> {
    static CURSOR: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _held = CURSOR.lock();
    io::Seek::seek(&mut file, io::SeekFrom::Start(offset))?;
    transfer(file)
}

#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
mod cache {
    use std::os::fd::AsRawFd;

    use super::{File, Range, io};

    /// Turns direct transfers on or off, and says whether the file system agreed. They need whole
    /// pages, aligned in memory and in the file.
    pub(crate) fn set_direct(file: &File, is_direct: bool) -> bool {
        let flags = if is_direct { libc::O_DIRECT } else { 0 };
        // SAFETY: the call takes an open descriptor and plain numbers.
        unsafe { libc::fcntl(file.as_raw_fd(), libc::F_SETFL, flags) == 0 }
    }

    /// Starts taking what was written in `range` to the disk, without waiting.
    pub(crate) fn start_flush(file: &File, range: &Range<u64>) -> io::Result<()> {
        flush(file, range, libc::SYNC_FILE_RANGE_WRITE)
    }

    /// Waits until what was written in `range` has left for the disk.
    pub(crate) fn finish_flush(file: &File, range: &Range<u64>) -> io::Result<()> {
        use libc::{SYNC_FILE_RANGE_WAIT_AFTER, SYNC_FILE_RANGE_WAIT_BEFORE};
        let wait = SYNC_FILE_RANGE_WAIT_BEFORE | SYNC_FILE_RANGE_WAIT_AFTER;
        flush(file, range, wait | libc::SYNC_FILE_RANGE_WRITE)
    }

    /// Drops the cached pages that lie wholly in `range` and need no writing.
    pub(crate) fn forget(file: &File, range: &Range<u64>) {
        advise(file, range, libc::POSIX_FADV_DONTNEED);
    }

    /// Stops the system from reading, and caching, more than is asked for.
    pub(crate) fn stop_read_ahead(file: &File) {
        advise(file, &(0..0), libc::POSIX_FADV_RANDOM);
    }

    /// A failed write is reported only once, so it must be passed on from here.
    fn flush(file: &File, range: &Range<u64>, flags: libc::c_uint) -> io::Result<()> {
        let (start, length) = (range.start as i64, (range.end - range.start) as i64);
        // SAFETY: the call takes an open descriptor and plain numbers.
        if unsafe { libc::sync_file_range(file.as_raw_fd(), start, length, flags) } == 0 {
            return Ok(());
        }
        let error = io::Error::last_os_error();
        match error.raw_os_error() {
            Some(libc::ENOSYS | libc::EOPNOTSUPP | libc::EINVAL | libc::EPERM) => Ok(()),
            _ => Err(error),
        }
    }

    fn advise(file: &File, range: &Range<u64>, advice: libc::c_int) {
        let (start, length) = (range.start as i64, (range.end - range.start) as i64);
        // SAFETY: the call takes an open descriptor and plain numbers.
        unsafe { libc::posix_fadvise(file.as_raw_fd(), start, length, advice) };
    }
}

/// Elsewhere the cache is left to the system.
#[cfg(not(all(target_os = "linux", target_pointer_width = "64")))]
mod cache {
    use super::{File, Range, io};

    pub(crate) fn set_direct(_file: &File, _is_direct: bool) -> bool {
        false
    }

    pub(crate) fn start_flush(_file: &File, _range: &Range<u64>) -> io::Result<()> {
        Ok(())
    }

    pub(crate) fn finish_flush(_file: &File, _range: &Range<u64>) -> io::Result<()> {
        Ok(())
    }

    pub(crate) fn forget(_file: &File, _range: &Range<u64>) {}

    pub(crate) fn stop_read_ahead(_file: &File) {}
}
