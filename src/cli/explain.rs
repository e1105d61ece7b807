//! The `explain` command, which prints entries of docs/messages/.

use super::{Status, terminal};
use crate::diagnostic::{ErrorCode, Fault, suggest_closest};
use crate::i18n::quote_name;

const PAGES: &[&str] = &[
    include_str!("../../docs/messages/plan.md"),
    include_str!("../../docs/messages/commands.md"),
    include_str!("../../docs/messages/init.md"),
    include_str!("../../docs/messages/reading.md"),
    include_str!("../../docs/messages/data.md"),
    include_str!("../../docs/messages/analysis.md"),
    include_str!("../../docs/messages/geometric.md"),
    include_str!("../../docs/messages/cfa.md"),
    include_str!("../../docs/messages/results.md"),
    include_str!("../../docs/messages/models.md"),
];

/// Returns each code with its explanation. A code can have entries on several pages.
fn list_entries() -> impl Iterator<Item = (&'static str, &'static str)> {
    let sections = PAGES.iter().flat_map(|page| page.split("\n## ").skip(1));
    sections.filter_map(|section| {
        let (heading, text) = section.split_once('\n')?;
        Some((
            heading.trim().strip_prefix('`')?.strip_suffix('`')?,
            text.trim(),
        ))
    })
}

pub fn run_command(code: Option<&str>) -> Status {
    let mut codes: Vec<&str> = list_entries().map(|(code, _)| code).collect();
    codes.sort_unstable();
    codes.dedup();
    let Some(argument) = code else {
        terminal::print_result(&(codes.join("\n") + "\n"));
        return Status::Success;
    };
    // Accepts a pasted message prefix, such as `error[ragged_row]:`.
    let code = argument
        .rsplit('[')
        .next()
        .unwrap_or(argument)
        .trim_matches([']', ':', '`'])
        .to_lowercase()
        .replace('-', "_");
    let explanations: Vec<&str> = list_entries()
        .filter(|(entry_code, _)| *entry_code == code)
        .map(|(_, text)| text)
        .collect();
    if explanations.is_empty() {
        let help = suggest_closest(&code, codes)
            .unwrap_or_else(|| "`factorplan explain` alone lists the codes".to_owned());
        let fault = Fault::new(
            ErrorCode::UnknownCode,
            format!("no message has the code {}", quote_name(argument)),
        );
        return terminal::report_errors(&[fault.with_help(help)], None);
    }
    terminal::print_result(&format!("{code}\n\n{}\n", explanations.join("\n\n")));
    Status::Success
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::list_entries;
    use crate::diagnostic::{ErrorCode, WarningCode};

    #[test]
    fn explains_exactly_the_defined_codes() {
        let error_codes = ErrorCode::ALL.iter().map(|code| code.as_str());
        let warning_codes = WarningCode::ALL.iter().map(|code| code.as_str());
        let expected: BTreeSet<&str> = error_codes.chain(warning_codes).collect();
        let actual: BTreeSet<&str> = list_entries().map(|(code, _)| code).collect();
        assert_eq!(
            Vec::from_iter(expected.symmetric_difference(&actual)),
            Vec::<&&str>::new()
        );
    }
}
