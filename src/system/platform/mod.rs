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

    /// Readies the process for `ulimit`. A write past `-f` becomes an error, where it would end the
    /// process, and under `-v` threads share a heap, where glibc would reserve 64 MiB for each.
    pub(crate) fn prepare_for_limits() {
        ignore(libc::SIGXFSZ);
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        {
            let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: 0 };
            // SAFETY: `getrlimit` writes only to `limit`, and `mallopt` takes plain numbers.
            unsafe {
                libc::getrlimit(libc::RLIMIT_AS, &raw mut limit);
                if limit.rlim_cur != libc::RLIM_INFINITY {
                    libc::mallopt(libc::M_ARENA_MAX, 1);
                }
            }
        }
    }

    /// Calls `handler`, on a thread of its own, at each Ctrl-C, SIGTERM or hang-up, and at the
    /// signals with which schedulers warn of a limit.
    pub(crate) fn catch_stop_signals(handler: impl FnMut() + Send + 'static) -> io::Result<()> {
        extern "C" fn forward(_: libc::c_int) {
            // SAFETY: `raise` may be called in a signal handler.
            unsafe { libc::raise(libc::SIGTERM) };
        }
        let under_nohup = ignore(libc::SIGHUP);
        ctrlc::set_handler(handler).map_err(io::Error::other)?;
        if under_nohup {
            ignore(libc::SIGHUP);
        }
        for signal in [libc::SIGUSR1, libc::SIGUSR2, libc::SIGXCPU] {
            // SAFETY: the handler does nothing that is unsafe in one.
            unsafe { libc::signal(signal, forward as *const () as libc::sighandler_t) };
        }
        Ok(())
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

    /// Ignores `signal` from now on, and says whether it was ignored already.
    fn ignore(signal: libc::c_int) -> bool {
        // SAFETY: ignoring a signal installs no code that could run in a handler.
        unsafe { libc::signal(signal, libc::SIG_IGN) == libc::SIG_IGN }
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

    pub(crate) fn prepare_for_limits() {}

    pub(crate) fn standard_stream(_number: &str) -> Option<io::Result<File>> {
        None
    }

    pub(crate) fn catch_stop_signals(handler: impl FnMut() + Send + 'static) -> io::Result<()> {
        ctrlc::set_handler(handler).map_err(io::Error::other)
    }
}
