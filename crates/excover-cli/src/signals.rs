//! The signals that ask the command to stop: Ctrl-C, SIGTERM and SIGHUP.

use std::io;

/// Calls `handler` on another thread at the first signal. A signal that the command's parent has set to be ignored stays
/// ignored: `nohup` does that with SIGHUP, and a shell with SIGINT for a job in the background.
#[cfg(unix)]
pub fn on_signal(handler: fn()) -> io::Result<()> {
    let heeded = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP].into_iter().filter(|&signal| !is_ignored(signal));
    let mut signals = signal_hook::iterator::Signals::new(heeded)?;
    std::thread::Builder::new().spawn(move || signals.forever().for_each(|_| handler()))?;
    Ok(())
}

/// Neither the standard library nor the crates for signals have a safe way to ask this.
#[cfg(unix)]
#[allow(unsafe_code)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: All zeros is a valid `sigaction`. With a null new action, the call only writes the current one there.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Calls `handler` on another thread at Ctrl-C, or when the console is closed.
#[cfg(not(unix))]
pub fn on_signal(handler: fn()) -> io::Result<()> {
    ctrlc::set_handler(handler).map_err(io::Error::other)
}
