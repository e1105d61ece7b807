//! The localised labels that every format adds to the document's text.

use crate::diagnostic::Severity;
use crate::i18n::tr;

pub struct Labels {
    pub contents: &'static str,
    pub findings: &'static str,
    pub attention: &'static str,
    pub table: &'static str,
    pub figure: &'static str,
    pub note: &'static str,
    pub show_table: &'static str,
    pub written_by: String,
}

impl Labels {
    pub fn for_current_locale() -> Self {
        Self {
            contents: tr!("Contents"),
            findings: tr!("opening|Findings"),
            attention: tr!("What needs attention"),
            table: tr!("caption|Table"),
            figure: tr!("caption|Figure"),
            note: tr!("Note."),
            show_table: tr!("Show the table"),
            written_by: tr!("Written by factorplan {}.", env!("CARGO_PKG_VERSION")),
        }
    }
}

pub fn get_severity_label(severity: Severity) -> &'static str {
    match severity {
        Severity::Grave => tr!("gravity|Serious"),
        Severity::Caution => tr!("gravity|Caution"),
        Severity::Note => tr!("gravity|Note"),
    }
}
