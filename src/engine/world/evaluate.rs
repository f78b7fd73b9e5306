//! Evaluating an expression that is in no script.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::elements::World;
use crate::diagnostic::{Diagnostic, Error, Findings, Place, Result, SourceFile};
use crate::engine::runtime::Rulebook;
use crate::engine::script::{Environment, RuleFiles, Scripts};
use crate::source::{FileKind, Sources};
use crate::value::{Element, Value};

/// The expression becomes the body of a script's only function.
const PATH: &str = "rules/(expression).rhai";
const HEAD: &str = "fn expression(self) {";

impl World {
    /// The value of a Rhai expression such as `self.guard + 1`, or of statements that end in one.
    /// Like a ledger function it can neither write nor roll. It can use the imports of the
    /// element's scripts. Its own mistakes are placed in a file called `expression`.
    pub fn evaluate(&mut self, element: Option<&Element>, expression: &str) -> Result<Value> {
        let project = self.project.clone();
        let rules = project.rules();
        let framework = element.map(|it| self.store().living(it)).transpose()?;
        let imports = imports_used(rules, framework.map(|record| record.framework), expression);
        let typed = SourceFile::new("expression", expression);
        let sources = as_script(rules, &typed.text, &imports);
        let environment = Environment {
            only_interprets: true,
            ..project.0.environment.clone()
        };
        let subject = element.cloned().map_or(Value::Null, Value::from);
        let value = compile(&sources, &environment).and_then(|(scripts, index)| {
            scripts.interpret(&mut self.reader(), index, 0, &[subject])
        });
        value.map_err(|error| placed_in(&typed, error))
    }
}

/// The expression as a script. The project's scripts come along only if it can name one.
fn as_script(rules: &Rulebook, expression: &str, imports: &str) -> Sources {
    let names_module = expression.contains("::");
    let is_needed = |path: &str, _| names_module && FileKind::of(path) == Some(FileKind::Script);
    let mut sources = rules.sources.only(is_needed);
    sources.insert(PATH, format!("{HEAD}{expression}\n}}\n{imports}"));
    sources
}

/// Moves an error from the script around the expression into the expression as it was typed.
fn placed_in(typed: &Arc<SourceFile>, error: Error) -> Error {
    let is_past_the_end =
        |place: &Place| place.file() == PATH && place.bytes().start > HEAD.len() + typed.text.len();
    // The parser would otherwise blame a closing brace that nobody has typed.
    if let [only] = error.diagnostics()
        && only.code == "script.syntax"
        && only.place.as_ref().is_some_and(is_past_the_end)
    {
        let end = typed.text.trim_end().len();
        let finding = Diagnostic::error(&only.code, "the expression ends before it is complete");
        return finding.at(typed.place(end..end)).into();
    }
    error.with_places(|place| {
        if place.file() != PATH {
            return place;
        }
        let Range { start, end } = place.bytes();
        typed.place(start.saturating_sub(HEAD.len())..end.saturating_sub(HEAD.len()))
    })
}

/// The `import` statements for the names that stand before a `::`.
fn imports_used(rules: &Rulebook, framework: Option<usize>, expression: &str) -> String {
    let scripts = framework
        .into_iter()
        .flat_map(|index| &rules.blueprints[index].scripts);
    let imports: BTreeMap<_, _> = scripts
        .flat_map(|&script| &rules.scripts.outline(script).imports)
        .collect();
    let used = imports
        .into_iter()
        .filter(|(alias, _)| expression.contains(&format!("{alias}::")));
    used.map(|(alias, path)| format!("import {path:?} as {alias};\n"))
        .collect()
}

fn compile(sources: &Sources, environment: &Environment) -> Result<(Scripts, usize)> {
    let mut findings = Findings::default();
    let scripts = Scripts::load(sources, &RuleFiles::new(), environment, &mut findings);
    // Without their frameworks, other scripts have mistakes that matter only if they are imported.
    let (own, others): (Vec<Diagnostic>, _) = findings
        .sorted()
        .into_iter()
        .filter(Diagnostic::is_error)
        .partition(|finding| {
            finding
                .place
                .as_ref()
                .is_none_or(|place| place.file() == PATH)
        });
    match scripts
        .index_of(PATH)
        .filter(|&index| scripts.can_run(index))
    {
        _ if !own.is_empty() => Err(Error::invalid(own)),
        Some(index) => Ok((scripts, index)),
        None => Err(Error::invalid(others)),
    }
}
