//! The last resort when memory runs out: exit status 3, where Rust would abort.
//!
//! Searches keep within their budget. A problem that is too large for `ulimit -v` or `ulimit -d` by itself, or in its
//! few copies, can still make an allocation fail.
#![allow(unsafe_code, reason = "an allocator can't be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::failure::STOPPED;
use crate::output;

/// Whether the process is the command's. The Python module has this allocator too, and must not end its host.
static OWNS_PROCESS: AtomicBool = AtomicBool::new(false);

/// Makes a failed allocation end the process from now on.
pub fn exit_when_out_of_memory() {
    OWNS_PROCESS.store(true, Relaxed);
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    share_one_arena_if_addresses_are_short();
}

/// The GNU C library sets 64 MB of addresses aside for each thread that allocates, even one that only waits for signals.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn share_one_arena_if_addresses_are_short() {
    /// Above this, the arenas of the two waiting threads fit in the margin that the budget leaves.
    const PLENTY: libc::rlim_t = 1 << 30;
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: `getrlimit` writes to a valid `rlimit`, and `mallopt` takes only numbers.
    unsafe {
        if libc::getrlimit(libc::RLIMIT_AS, &mut limit) == 0 && limit.rlim_cur < PLENTY {
            libc::mallopt(libc::M_ARENA_MAX, 1);
        }
    }
}

struct Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

#[inline]
fn checked(pointer: *mut u8) -> *mut u8 {
    if pointer.is_null() && OWNS_PROCESS.load(Relaxed) { exit() } else { pointer }
}

/// Nothing here may wait for a lock, since the thread that ran out of memory may hold it.
#[cold]
fn exit() -> ! {
    const MESSAGE: &[u8] = b"stopped: the system refused to allocate more memory\n";
    static EXITING: AtomicBool = AtomicBool::new(false);
    // Removing a file with a long name allocates, and so can lead here again.
    let is_first = !EXITING.swap(true, Relaxed);
    // SAFETY: The pointer and the length are those of a static. `_exit` takes only a number.
    unsafe {
        if is_first {
            libc::write(libc::STDERR_FILENO, MESSAGE.as_ptr().cast(), MESSAGE.len());
            output::remove_unfinished_files_unless_busy();
        }
        libc::_exit(STOPPED.into())
    }
}

// SAFETY: Every call is passed on to the system's allocator unchanged, and none unwinds.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        checked(unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        checked(unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        checked(unsafe { System.realloc(pointer, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(pointer, layout) }
    }
}
