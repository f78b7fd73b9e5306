//! From a project's findings to their causes. One missing file would otherwise give an error for
//! each place that needs it.

use std::collections::{BTreeSet, HashMap};

use super::loaded::Project;
use crate::diagnostic::{Diagnostic, Place, Severity, counted};
use crate::source::FileKind;

const MISSING_FRAMEWORK: &str = "reference.framework";

impl Project {
    /// Reports each missing framework once, and each script that never runs in place of the names
    /// that it does not find.
    pub(in crate::engine) fn causes_of(&self, mut findings: Vec<Diagnostic>) -> Vec<Diagnostic> {
        let lacks_framework = findings
            .iter()
            .any(|finding| finding.code == MISSING_FRAMEWORK);
        for path in self.scripts_that_never_run() {
            let is_echo = |finding: &mut Diagnostic| {
                finding.code.starts_with("reference.")
                    && finding.code != MISSING_FRAMEWORK
                    && finding.place.as_ref().map(Place::file) == Some(path)
            };
            let echoes: Vec<Diagnostic> = findings.extract_if(.., is_echo).collect();
            // The missing framework may well be the one that named the script.
            if !lacks_framework {
                findings.extend(self.never_runs(path, &echoes));
            }
        }
        if lacks_framework {
            self.drop_echoes_in_content(&mut findings);
        }
        once_for_each_missing_framework(findings)
    }

    /// Content with effects finds no modifier, if the missing framework is the one that held it.
    fn drop_echoes_in_content(&self, findings: &mut Vec<Diagnostic>) {
        for framework in self.rules().frameworks.values() {
            if !framework.holders.is_empty() || framework.held_effects().next().is_none() {
                continue;
            }
            let place = framework.location.place();
            findings.retain(|finding| {
                let is_in_its_file =
                    finding.place.as_ref().map(Place::file) == place.as_ref().map(Place::file);
                !(is_in_its_file && matches!(&*finding.code, "input.option" | "reference.modifier"))
            });
        }
    }

    fn scripts_that_never_run(&self) -> BTreeSet<&str> {
        // What a broken framework or another program's plugin would have used is not known.
        let files_of = |kind| {
            self.sources()
                .iter()
                .filter(move |(path, _)| FileKind::of(path) == Some(kind))
                .count()
        };
        // A script that cannot be parsed may import any other.
        let is_unread = self.scripts().count() < files_of(FileKind::Script);
        if !self.0.is_complete || is_unread || files_of(FileKind::Plugin) > 0 {
            return BTreeSet::new();
        }
        let is_called = |path| {
            self.0
                .extensions
                .iter()
                .any(|plugin| plugin.hooks.calls(path))
        };
        let unnamed = self.scripts().filter(|script| !script.is_referred_to());
        unnamed
            .map(|script| script.path())
            .filter(|path| !is_called(*path) && self.sources().layer_of(path).is_none())
            .collect()
    }

    fn never_runs(&self, path: &str, echoes: &[Diagnostic]) -> Option<Diagnostic> {
        let start = self.script(path)?.place(0..0);
        let mut finding = Diagnostic::warning("file.ignored", "this script never runs")
            .at(start)
            .hint("name it as a framework's `constructor` or among its `scripts`, or import it");
        if let Some(first) = echoes.iter().find(|echo| echo.is_error()) {
            finding.severity = Severity::Error;
            finding = finding.see(&first.message, first.place.clone());
        }
        Some(finding)
    }
}

fn once_for_each_missing_framework(findings: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut counts = HashMap::<String, usize>::new();
    for finding in findings
        .iter()
        .filter(|finding| finding.code == MISSING_FRAMEWORK)
    {
        *counts.entry(finding.message.clone()).or_default() += 1;
    }
    let first_only = |finding: Diagnostic| {
        if finding.code != MISSING_FRAMEWORK {
            return Some(finding);
        }
        Some(match counts.remove(&finding.message)? {
            1 => finding,
            count => finding.hint(format!("it is named in {}", counted(count, "place"))),
        })
    };
    findings.into_iter().filter_map(first_only).collect()
}
