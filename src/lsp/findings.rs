//! Findings as the protocol's diagnostics, and which of them the editor has.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use gen_lsp_types::{
    Code, Diagnostic as Published, DiagnosticRelatedInformation, DiagnosticSeverity, Message,
    PublishDiagnosticsParams, Uri,
};

use super::locations::Locator;
use super::projects::Projects;
use super::transport::notify;
use crate::Diagnostic;

pub fn translated(finding: &Diagnostic, locator: Locator<'_>) -> Published {
    let related = finding.related.iter().filter_map(|(reason, place)| {
        Some(DiagnosticRelatedInformation::new(
            locator.location(place)?,
            reason.clone(),
        ))
    });
    let related: Vec<_> = related.collect();
    let lines: Vec<&str> = [&finding.message]
        .into_iter()
        .chain(&finding.hints)
        .map(String::as_str)
        .collect();
    Published {
        range: finding
            .place
            .as_ref()
            .map(|place| locator.range(place))
            .unwrap_or_default(),
        severity: Some(if finding.is_error() {
            DiagnosticSeverity::Error
        } else {
            DiagnosticSeverity::Warning
        }),
        code: Some(Code::String(finding.code.clone())),
        source: Some("rulekeeper".to_owned()),
        message: Message::String(lines.join("\n")),
        related_information: (!related.is_empty()).then_some(related),
        ..Published::default()
    }
}

/// What each project has last given for each file. An add-on can find fault with a layer's file too.
#[derive(Default)]
pub struct Publisher {
    by_project: BTreeMap<PathBuf, BTreeMap<PathBuf, (Uri, Vec<Published>)>>,
}

impl Publisher {
    /// Sends the diagnostics of the project's open files, and of the others where they have changed.
    pub fn publish(&mut self, projects: &Projects, root: &Path) {
        let new = by_file(projects, root);
        let old = self
            .by_project
            .insert(root.to_owned(), new.clone())
            .unwrap_or_default();
        let mut files: BTreeMap<&PathBuf, &Uri> = BTreeMap::new();
        for (file, (uri, _)) in old.iter().chain(&new) {
            if old.get(file) != new.get(file) || projects.documents.contains_key(file) {
                files.insert(file, uri);
            }
        }
        for (file, uri) in files {
            let mut diagnostics = Vec::new();
            for (_, of_project) in self.by_project.values().filter_map(|it| it.get(file)) {
                let unseen: Vec<Published> = of_project
                    .iter()
                    .filter(|it| !diagnostics.contains(*it))
                    .cloned()
                    .collect();
                diagnostics.extend(unseen);
            }
            let version = projects.documents.get(file).map(|open| open.version);
            let parameters = PublishDiagnosticsParams::new(uri.clone(), version, diagnostics);
            notify("textDocument/publishDiagnostics", parameters);
        }
    }
}

fn by_file(projects: &Projects, root: &Path) -> BTreeMap<PathBuf, (Uri, Vec<Published>)> {
    let mut files = BTreeMap::new();
    let Some(project) = projects.open.get(root) else {
        return files;
    };
    let locator = projects.locator(root, project);
    for (file, open) in projects
        .documents
        .iter()
        .filter(|(_, open)| open.project == root)
    {
        files.insert(file.clone(), (open.uri.clone(), Vec::new()));
    }
    // What concerns no file must still be seen.
    let any_open = files.keys().next().cloned();
    for finding in project
        .findings
        .iter()
        .chain(project.failures.values().flatten())
    {
        let file = finding
            .place
            .as_ref()
            .map_or(any_open.clone(), |place| locator.path(place));
        if let Some((uri, file)) = file.and_then(|file| Some((locator.uri(&file)?, file))) {
            let (_, of_file) = files.entry(file).or_insert((uri, Vec::new()));
            let diagnostic = translated(finding, locator);
            if !of_file.contains(&diagnostic) {
                of_file.push(diagnostic);
            }
        }
    }
    files
}
