//! Signals for tests that send them.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Once};

/// Makes the commands that are started from now on heed signals, even if the tests run under `nohup` or in a shell's
/// background. A child inherits that a signal is ignored, but gets the default action for one that has a handler.
pub fn heed_signals() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
            signal_hook::flag::register_conditional_default(signal, Arc::new(AtomicBool::new(true))).unwrap();
        }
    });
}
