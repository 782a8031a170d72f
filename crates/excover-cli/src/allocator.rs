//! The command's allocator. It asks for huge pages, and when memory runs out it exits with status 3, where Rust would abort.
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

/// Makes a failed allocation end the process from now on, and sets the system's allocator up for the command.
pub fn take_over_process() {
    OWNS_PROCESS.store(true, Relaxed);
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        share_one_arena_if_addresses_are_short();
        put_heap_on_huge_pages();
    }
}

/// Sets the first part of the heap aside at once, and asks for huge pages there. With small pages, faults take a quarter
/// of a run such as solving 300 queens. Memory is still only used once it is touched, but it counts against `ulimit -v`
/// and `ulimit -d`, so nothing is done under those.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn put_heap_on_huge_pages() {
    /// Runs that need more take so long that their faults hardly matter.
    const HEAP: libc::c_int = 64 << 20;
    /// The GNU C library's own step for growing the heap, and the largest block that it would ever put there.
    const USUAL_STEP: libc::c_int = 128 << 10;
    const LARGEST_BLOCK: libc::c_int = 32 << 20;
    const HUGE_PAGE: usize = 2 << 20;
    if limit(libc::RLIMIT_AS).min(limit(libc::RLIMIT_DATA)) != libc::RLIM_INFINITY {
        return;
    }
    // SAFETY: `mallopt` takes only numbers, the block is freed once and never used, `sbrk(0)` changes nothing, and this
    // advice changes no contents.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, LARGEST_BLOCK);
        libc::mallopt(libc::M_TRIM_THRESHOLD, HEAP + LARGEST_BLOCK);
        libc::mallopt(libc::M_TOP_PAD, HEAP);
        let old_end = libc::sbrk(0);
        // A block that is too large for what is free makes the heap grow.
        libc::free(std::hint::black_box(libc::malloc(2 * USUAL_STEP as usize)));
        libc::mallopt(libc::M_TOP_PAD, USUAL_STEP);
        let start = old_end.map_addr(|address| address.wrapping_add(HUGE_PAGE) & !(HUGE_PAGE - 1));
        libc::madvise(start, libc::sbrk(0).addr().saturating_sub(start.addr()), libc::MADV_HUGEPAGE);
    }
}

/// The process's limit on a resource.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn limit(resource: libc::__rlimit_resource_t) -> libc::rlim_t {
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: `getrlimit` writes to a valid `rlimit`.
    unsafe { libc::getrlimit(resource, &mut limit) };
    limit.rlim_cur
}

/// The GNU C library sets 64 MB of addresses aside for each thread that allocates, even one that only waits for signals.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn share_one_arena_if_addresses_are_short() {
    /// Above this, the arenas of the two waiting threads fit in the margin that the budget leaves.
    const PLENTY: libc::rlim_t = 1 << 30;
    if limit(libc::RLIMIT_AS) < PLENTY {
        // SAFETY: `mallopt` takes only numbers.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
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
