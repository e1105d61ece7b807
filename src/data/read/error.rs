//! Builds the errors for a file that cannot be read.

use std::error::Error;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::diagnostic::{ErrorCode, Fault, Location};
use crate::i18n::{describe_io_error, quote_name, truncate_middle};

/// An error from a library's reader, or a boxed `Fault`.
pub type ReadError = Box<dyn Error + Send + Sync>;

static GUARDED_READERS: AtomicUsize = AtomicUsize::new(0);

/// Whether a reader is running under `catch_read_errors`. Its panic becomes an error, so the panic
/// hook prints nothing.
pub fn panic_is_expected() -> bool {
    GUARDED_READERS.load(Ordering::Relaxed) > 0
}

/// Calls `read`, and converts its error or panic to a `Fault`. `format` completes "cannot be read
/// as".
pub fn catch_read_errors<T>(
    path: &str,
    format: &str,
    read: impl FnOnce() -> Result<T, ReadError>,
) -> Result<T, Fault> {
    GUARDED_READERS.fetch_add(1, Ordering::Relaxed);
    let result = catch_unwind(AssertUnwindSafe(read));
    GUARDED_READERS.fetch_sub(1, Ordering::Relaxed);
    let error = match result {
        Ok(Ok(value)) => return Ok(value),
        Ok(Err(error)) => error,
        Err(_) => "its contents do not fit the format".into(),
    };
    Err(error.downcast::<Fault>().map_or_else(
        |error| build_damaged_fault(path, format, &error.to_string()),
        |fault| *fault,
    ))
}

fn build_damaged_fault(path: &str, format: &str, cause: &str) -> Fault {
    let cause = truncate_middle(cause, 160).replace(|c: char| c.is_control() || c == '`', " ");
    Fault::new(
        ErrorCode::DamagedFile,
        format!("{} cannot be read as {format}: {cause}", quote_name(path)),
    )
    .with_help("it may be damaged or truncated: download or export it again, or save it as CSV")
}

pub fn build_io_fault(path: &str, error: io::Error) -> Fault {
    let kind = error.kind();
    match error.downcast::<Fault>() {
        Ok(fault) => fault,
        Err(error) if error.raw_os_error().is_none() => {
            build_damaged_fault(path, "a compressed file", &error.to_string())
        }
        Err(_) => Fault::new(
            ErrorCode::UnreadableData,
            format!(
                "cannot read {}: {}",
                quote_name(path),
                describe_io_error(kind)
            ),
        )
        .with_help(match kind {
            io::ErrorKind::NotFound => "`path` is relative to the plan's directory",
            _ => "close any program that has the file open, and check that you may read it",
        }),
    }
}

/// `problem` follows the path in the message, as in "is empty".
pub fn build_empty_fault(path: &str, problem: &str) -> Fault {
    Fault::new(
        ErrorCode::EmptyData,
        format!("{} {problem}", quote_name(path)),
    )
    .with_help("export the data again, with its rows")
}

pub fn build_password_fault(path: &str) -> Fault {
    Fault::new(
        ErrorCode::UnreadableData,
        format!("{} is locked with a password", quote_name(path)),
    )
    .with_help("open it, and save a copy with no password")
}

/// Extends the help of `fault` with the `ignore_rows` that adds `row` to the rows already
/// `ignored`.
pub fn suggest_ignoring(mut fault: Fault, row: usize, ignored: &[usize]) -> Fault {
    let rows = [ignored, &[row]].concat();
    if let Some(help) = &mut fault.help {
        *help += &format!(
            "; if the row is a note and not data, add `ignore_rows = {rows:?}` under `data`"
        );
    }
    fault
}

/// Locates `fault` at the start of `line` in the file at `path`.
pub fn locate_at_line(fault: Fault, path: &str, line: usize) -> Fault {
    fault.with_location(Location {
        file: path.to_owned(),
        line,
        column: 1,
    })
}
