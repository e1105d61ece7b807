//! Rejects invalid values and conflicting keys in the `[data]` section.

use super::{Data, Layout};
use crate::config::corrections::parse_number_list;
use crate::config::spanned::Literals;
use crate::config::syntax::Syntax;
use crate::diagnostic::{ErrorCode, Fault, Faults};
use crate::i18n::quote_name;

impl Data {
    /// Appends an error to `faults` for each invalid value and each conflict between keys.
    pub fn validate(&self, faults: &mut Faults) {
        faults.absorb_result(validate_codes("missing_codes", &self.missing_codes));
        faults.absorb_result(validate_codes("not_missing", &self.not_missing));
        if let Some(encoding) = self
            .encoding
            .as_ref()
            .filter(|_| self.resolve_encoding().is_none())
        {
            let fault = Fault::new(
                ErrorCode::InvalidValue,
                format!("`encoding` cannot be {}", quote_name(encoding)),
            )
            .with_span(encoding.span);
            faults.push(fault.with_help(
                "it takes a standard name, such as `utf-8`, `utf-16le`, `windows-1252` or \
                 `shift_jis`",
            ));
        }
        if let Some(row) = self.ignore_rows.iter().find(|row| {
            self.header_row
                .as_ref()
                .is_some_and(|header| header.0 == row.0)
        }) {
            let fault = Fault::new(
                ErrorCode::Conflict,
                format!(
                    "row {} is both the `header_row` and in `ignore_rows`",
                    row.0
                ),
            );
            faults.push(
                fault
                    .with_span(row.span)
                    .with_help("rows count from the top of the file, and not from the header"),
            );
        }
        let mut seen_names = foldhash::HashSet::default();
        if let Some(duplicate) = self
            .column_names
            .iter()
            .find(|column| !seen_names.insert(column.trim()))
        {
            let fault = Fault::new(
                ErrorCode::Conflict,
                format!("{} is in `column_names` twice", quote_name(duplicate)),
            );
            faults.push(
                fault
                    .with_span(duplicate.span)
                    .with_help("give each column its own name"),
            );
        }
        if let Some(choice) = self.repeated_ids.as_ref().filter(|_| self.id.is_none()) {
            let fault = Fault::new(
                ErrorCode::UnusedKey,
                "`repeated_ids` has no effect without `id`",
            )
            .with_span(choice.span);
            faults.push(fault.with_help("name the column of ids with `id`, or remove it"));
        }
        if !self.drop_straight_lines.is_empty() && *self.layout != Layout::Rows {
            let fault = Fault::new(
                ErrorCode::UnusedKey,
                "`drop_straight_lines` needs data with a row for each person",
            );
            faults.push(
                fault
                    .with_span(self.drop_straight_lines.span)
                    .with_help("remove it, or remove `layout`"),
            );
        }
        if let Some(n) = self.n.as_ref().filter(|_| !self.layout.is_matrix()) {
            let help = "remove it, or add `layout = \"correlation\"` or `layout = \"covariance\"`";
            faults.push(
                Fault::new(ErrorCode::UnusedKey, "`n` is only for a matrix")
                    .with_span(n.span)
                    .with_help(help),
            );
        }
        for (role, column) in self.iter_roles() {
            if *self.layout != Layout::Rows {
                let message = format!("{} needs data with a row for each person", quote_name(role));
                faults.push(
                    Fault::new(ErrorCode::UnusedKey, message)
                        .with_span(column.span)
                        .with_help("remove it, or remove `layout`"),
                );
            }
            if let Some((first, _)) = self
                .iter_roles()
                .find(|(_, other)| other.value == column.value)
                .filter(|(first, _)| *first != role)
            {
                let message = format!(
                    "{} is both the {} and the {}",
                    quote_name(column),
                    quote_name(first),
                    quote_name(role)
                );
                faults.push(
                    Fault::new(ErrorCode::Conflict, message)
                        .with_span(column.span)
                        .with_help("give each role its own column"),
                );
            }
        }
        for code in self.not_missing.iter().filter(|code| {
            self.missing_codes
                .iter()
                .any(|other| other.value == code.value)
        }) {
            let message = format!(
                "{} is in both `missing_codes` and `not_missing`",
                quote_name(&code.0)
            );
            faults.push(
                Fault::new(ErrorCode::Conflict, message)
                    .with_span(code.span)
                    .with_help("keep it in one of the two"),
            );
        }
    }
}

/// Rejects a string that holds several codes, such as `"99, -9"`, which would match no cell.
fn validate_codes(key: &str, codes: &Literals) -> Result<(), Fault> {
    let Some(joined) = codes
        .iter()
        .find(|code| parse_number_list(&code.0).is_some())
    else {
        return Ok(());
    };
    let split_codes = codes
        .iter()
        .flat_map(|code| parse_number_list(&code.0).unwrap_or(vec![serde_json::json!(code)]));
    let mut help = format!(
        "write a list: `{}`",
        Syntax::Toml.format_entry(key, &split_codes.collect())
    );
    let decimal = joined.0.replace(',', ".");
    if decimal.parse::<f64>().is_ok() {
        help += &format!(
            "; if it is one number, write it with a decimal point: {}",
            quote_name(decimal)
        );
    }
    let message = format!(
        "{} has several codes in one string, {}",
        quote_name(key),
        quote_name(&joined.0)
    );
    Err(Fault::new(ErrorCode::InvalidValue, message)
        .with_span(joined.span)
        .with_help(help))
}
