//! Turns an allocation failure that the memory estimates did not predict into an error message,
//! where Rust would abort.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::Write;

use super::message::MessageFormat;
use super::{Status, terminal};

/// The system allocator, except that a failure ends the process with the error `out_of_memory`.
pub struct ReportingAllocator;

// SAFETY: Each method passes its arguments to `System` unchanged, and returns its pointer or does
// not return.
unsafe impl GlobalAlloc for ReportingAllocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        require_allocated(unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        require_allocated(unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        require_allocated(unsafe { System.realloc(pointer, layout, new_size) })
    }

    #[inline]
    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[inline]
fn require_allocated(pointer: *mut u8) -> *mut u8 {
    if pointer.is_null() {
        exit_out_of_memory()
    } else {
        pointer
    }
}

/// Allocates nothing. Standard error stays locked, so that only the first thread to fail reports
/// it.
#[cold]
fn exit_out_of_memory() -> ! {
    const MESSAGE: &str = "the system has no more memory for this command";
    const HELP: &str = "use fewer rows, columns or `--threads`, or a computer with more memory";
    let mut stderr = std::io::stderr().lock();
    _ = match terminal::get_message_format() {
        MessageFormat::Human => {
            writeln!(stderr, "error[out_of_memory]: {MESSAGE}\n  = help: {HELP}")
        }
        MessageFormat::Github => writeln!(
            stderr,
            "::error title=out_of_memory::{MESSAGE}%0Ahelp: {HELP}"
        ),
        MessageFormat::Json => {
            writeln!(
                stderr,
                r#"{{"level":"error","code":"out_of_memory","message":"{MESSAGE}","help":"{HELP}"}}"#
            )
        }
    };
    std::process::exit(Status::Error as i32)
}
