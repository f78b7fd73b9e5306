//! Loading a project's templates, and holding them against their contexts.

use std::collections::BTreeMap;

use crate::diagnostic::{Diagnostic, Findings, Severity};
use crate::limits::Limits;
use crate::source::{FileKind, Sources};
use crate::text::{self, Context, Template};
use crate::value::Values;

pub fn load(
    sources: &Sources,
    limits: &Limits,
    findings: &mut Findings,
) -> BTreeMap<String, Result<Template, Diagnostic>> {
    let mut templates = BTreeMap::new();
    for file in sources.read(FileKind::Template, limits, findings) {
        let template = Template::of(&file, limits);
        text::check(&file, template.as_ref().ok(), findings);
        match (&template, Context::of_path(&file.path)) {
            (Ok(template), Some(context)) => {
                findings.extend(context.supply(&Values::new()).missing_in(template))
            }
            (Ok(_), None) => {}
            // A scenario may expect this very error. It is one again where a script names the file,
            // and in a suite that does not expect it.
            (Err(error), _) => findings.push(Diagnostic {
                severity: Severity::Warning,
                ..error.clone()
            }),
        }
        templates.insert(file.path.clone(), template);
    }
    templates
}
