//! `rulekeeper test`

use std::path::Path;

use super::arguments::Test;
use super::console::{Console, Ending, Status};
use super::disk::{find_root, loader, read_project};
use super::render::{self, BAD, GOOD, plain, styled};
use crate::diagnostic::Diagnostic;
use crate::scenario::{Report, RunOptions, Suite};

pub fn run(test: &Test, project: Option<&Path>, console: &mut Console) -> Ending {
    let given = test.dir.as_deref().or(project);
    let sources = read_project(&find_root(given, None)?, console)?;
    let project = loader().analyse(&sources);
    let suite = Suite::load(&project);
    let report = if project.warnings().iter().any(Diagnostic::is_error) {
        Report { diagnostics: suite.check(), ..Report::default() }
    } else {
        suite.run(&RunOptions {
            filter: test.filter.clone().unwrap_or_default(),
            seed: test.seed.unwrap_or(0),
            jobs: test.jobs,
        })
    };
    console.data(&report);
    console.report(&report.diagnostics);
    if console.is_text() {
        let folder = given.map(|folder| format!(" {}", shell_word(&folder.to_string_lossy()))).unwrap_or_default();
        let seed = test.seed.map(|seed| format!(" --seed {seed}")).unwrap_or_default();
        print(&report, &format!("rulekeeper test{folder}{seed}"), console);
    }
    Ok(Status::fine_if(report.is_success()))
}

fn print(report: &Report, command: &str, console: &mut Console) {
    let prefix = console.project_prefix.clone();
    for outcome in report.outcomes.iter().filter(|outcome| !outcome.failures.is_empty()) {
        console.line(format!(
            "{} {} ({})",
            styled(BAD, "FAILED"),
            plain(&outcome.id),
            render::location(&outcome.place, &prefix)
        ));
        for failure in &outcome.failures {
            console.line(render::diagnostic(failure, &prefix));
        }
        console.line(plain(format!("rerun: {command} --filter {}\n", shell_word(&outcome.id))));
    }
    let style = if report.is_success() { GOOD } else { BAD };
    console.line(styled(style, format!("{} passed, {} failed", report.passed(), report.failed())));
}

fn shell_word(text: &str) -> String {
    let is_safe = !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "-_./:".contains(c));
    if is_safe { text.to_owned() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
