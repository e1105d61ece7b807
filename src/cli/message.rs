//! Machine-readable messages: a line of JSON, or a GitHub Actions workflow command.

use serde::Serialize;

use crate::diagnostic::{Fault, Location, Span, Warning};
use crate::plan::PlanFile;

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum MessageFormat {
    /// Human-readable, with the line of the plan that has the error
    #[default]
    Human,
    /// One JSON object per line
    Json,
    /// Annotations that GitHub Actions shows on the lines of a pull request
    Github,
}

/// The object that `--message-format json` prints. Users' scripts depend on its keys, so no type
/// from another module may be serialised as part of it.
#[derive(Serialize)]
pub struct Message {
    level: &'static str,
    code: String,
    message: String,
    pub help: Option<String>,
    /// Respondent-level detail. It is omitted from annotations, because GitHub stores those.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    plan: Option<String>,
    analysis: Option<String>,
    subjects: Vec<String>,
    #[serde(rename = "place")]
    plan_location: Option<MessageLocation>,
    #[serde(rename = "data_place")]
    data_location: Option<MessageLocation>,
}

/// `line` and `column` start at 1.
#[derive(Serialize)]
struct MessageLocation {
    file: String,
    line: usize,
    column: usize,
}

impl Message {
    fn new(
        level: &'static str,
        code: &str,
        message: &str,
        plan: Option<&PlanFile>,
        analysis: Option<&str>,
    ) -> Self {
        Self {
            level,
            code: code.to_owned(),
            message: message.to_owned(),
            help: None,
            detail: None,
            plan: plan.map(|plan| plan.path.to_string_lossy().into_owned()),
            analysis: analysis.map(str::to_owned),
            subjects: Vec::new(),
            plan_location: None,
            data_location: None,
        }
    }

    pub fn from_status(label: &str, text: &str) -> Self {
        Self::new("status", &label.to_lowercase(), text, None, None)
    }

    pub fn from_error(fault: &Fault, plan: Option<&PlanFile>, analysis: Option<&str>) -> Self {
        Self {
            help: fault
                .help
                .as_ref()
                .map(|help| plan.map_or_else(|| help.clone(), |plan| plan.adapt_help(help))),
            plan_location: plan
                .zip(fault.span)
                .and_then(|(plan, span)| MessageLocation::from_span(plan, span)),
            data_location: fault
                .location
                .as_deref()
                .map(MessageLocation::from_data_location),
            ..Self::new("error", fault.code, &fault.message, plan, analysis)
        }
    }

    pub fn from_warning(
        warning: &Warning,
        plan: Option<&PlanFile>,
        analysis: Option<&str>,
    ) -> Self {
        let help = match &warning.paste {
            Some(lines) => format!("{}\n{lines}", warning.advice),
            None => warning.advice.clone(),
        };
        Self {
            help: Some(help),
            detail: warning.terminal_detail.clone(),
            subjects: warning.subjects.clone(),
            ..Self::new("warning", &warning.code, &warning.message, plan, analysis)
        }
    }

    pub fn to_json(&self) -> String {
        serde_json::json!(self).to_string()
    }

    pub fn to_workflow_command(&self) -> String {
        let mut properties = Vec::new();
        if let Some(MessageLocation { file, line, column }) =
            self.plan_location.as_ref().or(self.data_location.as_ref())
        {
            properties.push(format!(
                "file={},line={line},col={column}",
                escape_property(file)
            ));
        } else if let Some(plan) = &self.plan {
            properties.push(format!("file={}", escape_property(plan)));
        }
        let title = match &self.analysis {
            Some(analysis) => format!("{} in {analysis}", self.code),
            None => self.code.clone(),
        };
        properties.push(format!("title={}", escape_property(&title)));

        let mut text = self.message.clone();
        if let Some(MessageLocation { file, line, column }) = &self.data_location {
            text += &format!("\ndata: {file}:{line}:{column}");
        }
        if let Some(help) = &self.help {
            text += &format!("\nhelp: {help}");
        }
        format!(
            "::{} {}::{}",
            self.level,
            properties.join(","),
            escape_data(&text)
        )
    }
}

impl MessageLocation {
    fn from_span(plan: &PlanFile, span: Span) -> Option<Self> {
        let preceding_text = plan.text.get(..span.start)?;
        Some(Self {
            file: plan.path.to_string_lossy().into_owned(),
            line: preceding_text.matches('\n').count() + 1,
            column: preceding_text.rsplit('\n').next()?.chars().count() + 1,
        })
    }

    fn from_data_location(location: &Location) -> Self {
        Self {
            file: location.file.clone(),
            line: location.line,
            column: location.column,
        }
    }
}

/// Escapes the text of a workflow command.
fn escape_data(text: &str) -> String {
    text.replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A")
}

/// Escapes the value of a workflow command's property.
fn escape_property(value: &str) -> String {
    escape_data(value).replace(':', "%3A").replace(',', "%2C")
}

#[cfg(test)]
mod tests {
    use super::{Message, MessageLocation};

    #[test]
    fn json_has_exactly_the_documented_keys() {
        let message = Message {
            detail: Some("row 2".to_owned()),
            data_location: Some(MessageLocation {
                file: "a.csv".to_owned(),
                line: 2,
                column: 3,
            }),
            ..Message::new("warning", "heywood", "text", None, Some("traits"))
        };
        let expected = concat!(
            r#"{"level":"warning","code":"heywood","message":"text","help":null,"detail":"row 2","plan":null,"#,
            r#""analysis":"traits","subjects":[],"place":null,"data_place":{"file":"a.csv","line":2,"column":3}}"#,
        );
        assert_eq!(message.to_json(), expected);
    }
}
