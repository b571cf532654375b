//! The only calls that differ between operating systems.

mod room;
pub(crate) mod storage;

pub(crate) use imp::*;
pub(crate) use room::{container_room, ulimit_room};

/// Only advice: without huge pages a table works as well, a little more slowly.
pub(crate) fn ask_for_huge_pages(_memory: &memmap2::MmapMut) {
    #[cfg(target_os = "linux")]
    let _ = _memory.advise(memmap2::Advice::HugePage);
}

/// For each core that Linux can name, whether this process may run on it. Elsewhere, nothing.
pub(crate) fn allowed_cores() -> Vec<bool> {
    #[cfg(target_os = "linux")]
    // SAFETY: zeros are an empty set, the call writes within its size, and the cores are in range.
    unsafe {
        let mut set: libc::cpu_set_t = std::mem::zeroed();
        libc::sched_getaffinity(0, size_of_val(&set), &raw mut set);
        (0..libc::CPU_SETSIZE as usize).map(|core| libc::CPU_ISSET(core, &set)).collect()
    }
    #[cfg(not(target_os = "linux"))]
    Vec::new()
}

#[cfg(unix)]
mod imp {
    use std::fs::File;
    use std::io::{self, ErrorKind};
    use std::os::fd::AsFd;
    use std::os::unix::fs::MetadataExt;
    use std::path::Path;

    /// Makes a rename in `folder` last through a loss of power, where the file system can.
    pub(crate) fn sync_folder(folder: &Path) -> io::Result<()> {
        use ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
        match File::open(folder).and_then(|folder| folder.sync_all()) {
            Err(error) if matches!(error.kind(), InvalidInput | PermissionDenied | Unsupported) => {
                Ok(())
            }
            outcome => outcome,
        }
    }

    /// Whether the open `file` has lost its name.
    pub(crate) fn is_removed(file: &File) -> io::Result<bool> {
        Ok(file.metadata()?.nlink() == 0)
    }

    /// Tidies away a lock file that the caller still holds. One left behind does no harm.
    pub(crate) fn remove_held_lock(path: &Path) {
        let _ = std::fs::remove_file(path);
    }

    /// Standard output or error, if `number` is its descriptor. Opening it afresh would give a
    /// position of its own, and what the process prints would then overwrite what is written.
    pub(crate) fn standard_stream(number: &str) -> Option<io::Result<File>> {
        let copy = match number {
            "1" => io::stdout().as_fd().try_clone_to_owned(),
            "2" => io::stderr().as_fd().try_clone_to_owned(),
            _ => return None,
        };
        Some(copy.map(File::from))
    }
}

#[cfg(not(unix))]
mod imp {
    use std::fs::File;
    use std::io;
    use std::path::Path;

    pub(crate) fn sync_folder(_folder: &Path) -> io::Result<()> {
        Ok(())
    }

    pub(crate) fn is_removed(_file: &File) -> io::Result<bool> {
        Ok(false)
    }

    /// Lock files stay, since a removed one could not be told from its successor.
    pub(crate) fn remove_held_lock(_path: &Path) {}

    pub(crate) fn standard_stream(_number: &str) -> Option<io::Result<File>> {
        None
    }
}
