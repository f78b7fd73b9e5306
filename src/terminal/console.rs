//! What a command prints, and how it ends.

use std::io::{self, Write};

use serde::Serialize;

use super::arguments::Format;
use super::phrases::Phrases;
use super::render;
use crate::Diagnostic;
use crate::workspace::{Failure, plain};

/// How a command that ran has ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Fine = 0,
    Findings = 1,
    CouldNotRun = 2,
}

impl Status {
    pub fn fine_if(is_fine: bool) -> Self {
        if is_fine { Self::Fine } else { Self::Findings }
    }
}

pub type Ending = Result<Status, Failure>;

/// Prints text at once, or gathers the one JSON object for the end.
pub struct Console {
    format: Format,
    object: serde_json::Map<String, serde_json::Value>,
    diagnostics: Vec<Diagnostic>,
    /// What leads from the working directory to the project, so that paths can be clicked.
    pub project_prefix: String,
    pub phrases: Phrases,
    write_error: Option<io::Error>,
    has_lost_reader: bool,
}

impl Console {
    pub fn new(format: Format) -> Self {
        Self {
            format,
            object: serde_json::Map::new(),
            diagnostics: Vec::new(),
            project_prefix: String::new(),
            phrases: Phrases::default(),
            write_error: None,
            has_lost_reader: false,
        }
    }

    /// Whether the reader of the output has gone.
    pub fn is_unheard(&self) -> bool {
        self.has_lost_reader
    }

    pub fn is_text(&self) -> bool {
        self.format == Format::Text
    }

    /// Prints a line of the text format. Users' text in it must have been through `plain`.
    pub fn line(&mut self, line: impl std::fmt::Display) {
        if self.is_text() {
            self.write(anstream::stdout(), line);
        }
    }

    /// Prints one of the command's own phrases.
    pub fn say(&mut self, english: &str, values: &[(&str, &dyn std::fmt::Display)]) {
        self.line(plain(self.phrases.fill(english, values)));
    }

    /// Adds an object's keys to the JSON format.
    pub fn data(&mut self, data: impl Serialize) {
        if let Some(Ok(serde_json::Value::Object(keys))) =
            (!self.is_text()).then(|| serde_json::to_value(data))
        {
            self.object.extend(keys);
        }
    }

    /// Reports findings beside the result: on standard error, or as `diagnostics`.
    pub fn report(&mut self, findings: &[Diagnostic]) {
        for finding in findings {
            match self.format {
                Format::Text => {
                    _ = writeln!(
                        anstream::stderr(),
                        "{}\n",
                        render::diagnostic(finding, &self.project_prefix)
                    )
                }
                Format::Json => self.diagnostics.push(finding.clone()),
            }
        }
    }

    fn write(&mut self, mut stream: impl Write, line: impl std::fmt::Display) {
        // A reader that has seen enough, such as `head`, is no failure.
        match writeln!(stream, "{line}") {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => self.has_lost_reader = true,
            result => self.write_error = result.err().or(self.write_error.take()),
        }
    }

    /// For a command that keeps running: prints the JSON object so far on one line, and starts a new one.
    pub fn flush(&mut self) {
        self.print_object(serde_json::to_string);
    }

    fn print_object(
        &mut self,
        write: fn(&serde_json::Map<String, serde_json::Value>) -> serde_json::Result<String>,
    ) {
        if !self.is_text() {
            let mut object = std::mem::take(&mut self.object);
            object
                .entry("diagnostics")
                .or_insert(serde_json::json!(std::mem::take(&mut self.diagnostics)));
            self.write(io::stdout(), write(&object).unwrap_or_default());
        }
    }

    pub fn finish(mut self, ending: Ending) -> Status {
        let status = ending.unwrap_or_else(|failure| self.fail(failure));
        self.print_object(serde_json::to_string_pretty);
        // The process ends now, and taking a large project apart would only keep it waiting.
        std::mem::forget(self.phrases);
        let Some(error) = self.write_error else {
            return status;
        };
        _ = writeln!(io::stderr(), "error: cannot write the output: {error}");
        Status::CouldNotRun
    }

    pub fn fail(&mut self, failure: Failure) -> Status {
        match failure {
            Failure::CouldNotRun(finding) => {
                self.report(&[*finding]);
                Status::CouldNotRun
            }
            Failure::Rules(error) => {
                match error.refusal() {
                    Some(_) if self.is_text() => {
                        _ = write!(
                            anstream::stderr(),
                            "{}",
                            render::refusal(
                                &error,
                                &self.phrases.get("refused"),
                                &self.project_prefix
                            )
                        )
                    }
                    Some(code) => {
                        self.data(serde_json::json!({ "refusal": code }));
                        if let Some(question) = error.question() {
                            self.data(serde_json::json!({ "question": question }));
                        }
                        self.report(error.diagnostics());
                    }
                    None => self.report(error.diagnostics()),
                }
                Status::Findings
            }
        }
    }
}
