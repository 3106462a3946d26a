//! Removes unfinished output when a signal ends the process.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::{io, thread};

static UNFINISHED: Mutex<Option<PathBuf>> = Mutex::new(None);
/// Set by the signal's handler itself, sooner than any thread could.
static SIGNALLED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// The hidden file or directory to remove. While this is held signals wait, so hold it to create
/// that path or to rename it.
///
/// After a signal this never returns. Ctrl-C also ends the program that pipes us our input, and
/// that must not be mistaken for the end of the data.
pub fn unfinished() -> MutexGuard<'static, Option<PathBuf>> {
    while SIGNALLED.load(Ordering::SeqCst) {
        thread::park();
    }
    lock()
}

fn lock() -> MutexGuard<'static, Option<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(unix)]
pub fn watch() -> io::Result<()> {
    use std::fs;

    use signal_hook::consts::{
        SIGALRM, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ,
    };
    use signal_hook::{flag, iterator::Signals, low_level};

    // Once this is caught, a write past the limit on file size fails like any other.
    flag::register(SIGXFSZ, Arc::default())?;

    let others = [SIGHUP, SIGQUIT, SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU];
    let ignored = ignored_signals();
    // A handler for a signal that is ignored would undo `nohup`.
    let others = others
        .into_iter()
        .filter(|signal| ignored >> (signal - 1) & 1 == 0);
    let fatal = [SIGINT, SIGTERM].into_iter().chain(others);
    let mut signals = Signals::new(fatal.clone())?;
    for signal in fatal {
        flag::register(signal, SIGNALLED.clone())?;
    }
    let wait = move || {
        for signal in signals.forever() {
            // Before the lock, which is held for all of a directory's upload.
            writable_io::fs::abandon_remote_outputs();
            let unfinished = lock();
            if let Some(path) = &*unfinished {
                // The main thread may start one more part while a folder is being emptied.
                let remove = || fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
                let _ = (0..100).find(|_| remove().is_ok() || !path.exists());
            }
            crate::progress::clear();
            // Dying of the signal itself tells a shell to stop its script too.
            let _ = low_level::emulate_default_handler(signal);
        }
    };
    thread::Builder::new().spawn(wait).map(drop)
}

/// A bit for each signal that this process was started to ignore, the lowest for signal 1.
#[cfg(unix)]
fn ignored_signals() -> u64 {
    use std::io::IsTerminal;

    // `sigaction` would tell, but calling it is unsafe.
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let mask = mask.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok());
    // Without /proc: `nohup` leaves no terminal on either output.
    mask.unwrap_or_else(|| u64::from(!io::stdout().is_terminal() && !io::stderr().is_terminal()))
}

#[cfg(not(unix))]
pub fn watch() -> io::Result<()> {
    Ok(())
}
