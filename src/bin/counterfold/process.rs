//! The settings of the whole process that differ between operating systems.

pub(crate) use imp::*;

#[cfg(unix)]
mod imp {
    use std::io;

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

    /// Ignores `signal` from now on, and says whether it was ignored already.
    fn ignore(signal: libc::c_int) -> bool {
        // SAFETY: ignoring a signal installs no code that could run in a handler.
        unsafe { libc::signal(signal, libc::SIG_IGN) == libc::SIG_IGN }
    }
}

#[cfg(not(unix))]
mod imp {
    use std::io;

    pub(crate) fn prepare_for_limits() {}

    pub(crate) fn catch_stop_signals(handler: impl FnMut() + Send + 'static) -> io::Result<()> {
        ctrlc::set_handler(handler).map_err(io::Error::other)
    }
}
