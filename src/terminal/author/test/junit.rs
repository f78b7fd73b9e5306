//! The results as JUnit XML, with one suite for each file.

use quick_junit::{NonSuccessKind, SerializeError, TestCase, TestCaseStatus, TestSuite};

use crate::workspace::plain;
use crate::{Diagnostic, Outcome, Report};

pub fn xml(report: &Report) -> Result<String, SerializeError> {
    let mut junit = quick_junit::Report::new("rulekeeper");
    for outcomes in report
        .outcomes
        .chunk_by(|a, b| a.place.file() == b.place.file())
    {
        let mut suite = TestSuite::new(text(outcomes[0].place.layer_and_file()));
        suite.add_test_cases(outcomes.iter().map(case));
        junit.add_test_suite(suite);
    }
    // Without this, a run that could not start would look like a success.
    let errors: Vec<Diagnostic> = report
        .diagnostics
        .iter()
        .filter(|finding| finding.is_error())
        .cloned()
        .collect();
    if !errors.is_empty() {
        let mut suite = TestSuite::new("project");
        suite.add_test_case(TestCase::new("check", status(&errors)));
        junit.add_test_suite(suite);
    }
    junit.to_string()
}

fn case(outcome: &Outcome) -> TestCase {
    let mut case = TestCase::new(text(&outcome.id), status(&outcome.failures));
    case.set_classname(text(outcome.place.layer_and_file()));
    case.extra
        .insert("file".into(), text(outcome.place.file()).into());
    case.extra
        .insert("line".into(), outcome.place.line().to_string().into());
    case
}

fn status(failures: &[Diagnostic]) -> TestCaseStatus {
    let Some(first) = failures.first() else {
        return TestCaseStatus::success();
    };
    let only_differs = failures
        .iter()
        .all(|failure| failure.code == "scenario.mismatch");
    let mut status = TestCaseStatus::non_success(if only_differs {
        NonSuccessKind::Failure
    } else {
        NonSuccessKind::Error
    });
    let lines: Vec<String> = failures.iter().map(text).collect();
    status
        .set_type(text(&first.code))
        .set_message(text(&first.message))
        .set_description(lines.join("\n"));
    status
}

/// XML cannot hold control characters, nor these two.
fn text(text: impl std::fmt::Display) -> String {
    plain(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
