//! Prints results, messages and progress. Colour and progress bars appear only on a terminal.

use std::io;
use std::io::{IsTerminal, Write};
use std::sync::OnceLock;
use std::time::Duration;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use indexmap::IndexMap;
use indicatif::{ProgressBar, ProgressStyle};

use super::Status;
use super::message::{Message, MessageFormat};
use crate::diagnostic::{ErrorCode, Fault, Warning};
use crate::i18n::{describe_io_error, format_count, quote_name};
use crate::plan::PlanFile;
use crate::progress::{Progress, Silent};

const MAX_PRINTED_ERRORS: usize = 50;

static MESSAGE_FORMAT: OnceLock<MessageFormat> = OnceLock::new();

/// The first error from writing to standard output.
static STDOUT_ERROR: OnceLock<io::ErrorKind> = OnceLock::new();

/// Prints a command's result to standard output.
pub fn print_result(text: &str) {
    record_stdout_result(io::stdout().write_all(text.as_bytes()));
}

/// Records a failed write for `check_stdout`. A broken pipe, as from `head`, is not an error.
pub fn record_stdout_result(result: io::Result<()>) {
    if let Err(error) = result.and_then(|()| io::stdout().flush())
        && error.kind() != io::ErrorKind::BrokenPipe
    {
        _ = STDOUT_ERROR.set(error.kind());
    }
}

/// Reports the first failed write to standard output, if any.
pub fn check_stdout() -> Status {
    let Some(&cause) = STDOUT_ERROR.get() else {
        return Status::Success;
    };
    let fault = Fault::new(
        ErrorCode::UnwritableOutput,
        format!(
            "cannot write to standard output: {}",
            describe_io_error(cause)
        ),
    );
    report_errors(
        &[fault
            .with_help("check the free space and the permissions where the output is redirected")],
        None,
    )
}

pub fn set_message_format(format: MessageFormat) {
    _ = MESSAGE_FORMAT.set(format);
}

pub fn get_message_format() -> MessageFormat {
    MESSAGE_FORMAT.get().copied().unwrap_or_default()
}

/// Prints a progress line that starts with a highlighted `label`.
pub fn print_status(label: &str, text: &str) {
    let style = clap::builder::styling::AnsiColor::Green.on_default().bold();
    _ = match get_message_format() {
        MessageFormat::Json => writeln!(
            io::stderr(),
            "{}",
            Message::from_status(label, text).to_json()
        ),
        _ => writeln!(anstream::stderr(), "{style}{label}{style:#} {text}"),
    };
}

/// Prints `group` in the human-readable format, and `message` in the others.
fn print_message(message: &Message, group: Group) {
    _ = match get_message_format() {
        MessageFormat::Human => writeln!(
            anstream::stderr(),
            "{}\n",
            Renderer::styled().render(&[group])
        ),
        MessageFormat::Json => writeln!(io::stderr(), "{}", message.to_json()),
        MessageFormat::Github => writeln!(io::stderr(), "{}", message.to_workflow_command()),
    };
}

fn format_title(analysis: Option<&str>, message: &str) -> String {
    analysis.map_or_else(
        || message.to_owned(),
        |analysis| format!("in {}: {message}", quote_name(analysis)),
    )
}

pub fn print_warning(plan: Option<&PlanFile>, analysis: Option<&str>, warning: &Warning) {
    let message = Message::from_warning(warning, plan, analysis);
    let title = format_title(analysis, &warning.message);
    let group = Group::with_title(Level::WARNING.primary_title(title).id(&warning.code));
    let group = group.elements(message.help.iter().map(|help| Level::HELP.message(help)));
    print_message(
        &message,
        group.elements(
            message
                .detail
                .iter()
                .map(|detail| Level::NOTE.message(detail)),
        ),
    );
}

fn print_error(fault: &Fault, plan: Option<&PlanFile>, analysis: Option<&str>) {
    let message = Message::from_error(fault, plan, analysis);
    let title = format_title(analysis, &fault.message);
    let mut lines = title.lines();
    let mut group = Group::with_title(
        Level::ERROR
            .primary_title(lines.next().unwrap_or_default())
            .id(fault.code),
    );
    let source = fault
        .span
        .zip(plan)
        .filter(|(span, plan)| plan.text.get(span.start..span.end).is_some());
    if let Some((span, plan)) = source {
        let snippet = Snippet::source(&plan.text).path(plan.path.to_string_lossy());
        group =
            group.element(snippet.annotation(AnnotationKind::Primary.span(span.start..span.end)));
    }
    group = match (&fault.location, source) {
        (Some(location), Some(_)) => {
            group.element(Level::NOTE.message(format!("the location in the data is {location}")))
        }
        (Some(location), None) => group.element(
            Origin::path(&location.file)
                .line(location.line)
                .char_column(location.column),
        ),
        (None, _) => group,
    };
    group = group.elements(lines.map(|line| Level::NOTE.message(line)));
    print_message(
        &message,
        group.elements(message.help.iter().map(|help| Level::HELP.message(help))),
    );
}

pub fn print_errors(faults: &[Fault], plan: Option<&PlanFile>) {
    if get_message_format() == MessageFormat::Json {
        for fault in faults {
            print_error(fault, plan, None);
        }
        return;
    }
    for fault in merge_repeated_faults(&faults[..faults.len().min(MAX_PRINTED_ERRORS)]) {
        print_error(&fault, plan, None);
    }
}

/// Errors with one code, span and remedy have one cause, so the later messages become notes under
/// the first.
fn merge_repeated_faults(faults: &[Fault]) -> Vec<Fault> {
    const MAX_NOTES: usize = 4;
    let mut causes = IndexMap::<_, Vec<&Fault>>::new();
    for fault in faults {
        causes
            .entry((fault.code, fault.span.map(|span| span.start), &fault.help))
            .or_default()
            .push(fault);
    }
    let merge_group = |faults: Vec<&Fault>| {
        let mut merged = faults[0].clone();
        for fault in faults[1..].iter().take(MAX_NOTES) {
            let location = fault
                .location
                .as_ref()
                .map(|location| format!(" ({location})"))
                .unwrap_or_default();
            merged.message += &format!("\nlikewise, {}{location}", fault.message);
        }
        if faults.len() > MAX_NOTES + 1 {
            merged.message += &format!("\nand {} more of this kind", faults.len() - MAX_NOTES - 1);
        }
        merged
    };
    causes.into_values().map(merge_group).collect()
}

/// Prints a failed expectation or comparison of a plan that ran.
pub fn report_failure(fault: &Fault, plan: &PlanFile, analysis: Option<&str>) -> Status {
    print_error(fault, Some(plan), analysis);
    Status::Failure
}

/// Prints `faults`, and then a summary if they belong to `plan`.
pub fn report_errors(faults: &[Fault], plan: Option<&PlanFile>) -> Status {
    print_errors(faults, plan);
    if let Some(plan) = plan.filter(|_| get_message_format() != MessageFormat::Json) {
        let truncation_note = if faults.len() > MAX_PRINTED_ERRORS {
            format!(", of which the first {MAX_PRINTED_ERRORS} are shown")
        } else {
            String::new()
        };
        _ = writeln!(
            anstream::stderr(),
            "{} was refused for {}{truncation_note}. Nothing was written. For more, type: \
             factorplan explain {}",
            plan.path.display(),
            format_count(faults.len(), "fault"),
            faults.first().map_or("", |fault| fault.code)
        );
    }
    Status::Error
}

/// Runs `operation` with a progress bar, and clears the bar afterwards.
pub fn with_progress<T>(operation: impl FnOnce(&dyn Progress) -> T) -> T {
    if !io::stderr().is_terminal() || get_message_format() != MessageFormat::Human {
        return operation(&Silent);
    }
    let bar = ProgressBar::new(0);
    bar.enable_steady_tick(Duration::from_millis(100));
    let result = operation(&bar);
    bar.finish_and_clear();
    result
}

impl Progress for ProgressBar {
    fn begin(&self, step: &str, total: u64) {
        let template = if total > 0 {
            "{spinner} {msg} [{bar:30}] {percent}%, {eta} left"
        } else {
            "{spinner} {msg}"
        };
        self.set_style(
            ProgressStyle::with_template(template)
                .expect("the template is fixed")
                .progress_chars("=> "),
        );
        self.set_message(step.to_owned());
        self.set_length(total);
        self.reset();
    }

    fn advance(&self, units: u64) {
        self.inc(units);
    }
}
