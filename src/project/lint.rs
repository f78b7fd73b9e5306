//! Holds what the scripts say against the frameworks: literal names, purity and integer division.

use std::collections::BTreeSet;

use super::subject::Subject;
use crate::diagnostic::{Diagnostic, Error, Findings, Place, Severity, nearest};
use crate::dice::Dice;
use crate::framework::{Action, Framework, InputType};
use crate::runtime::{Parameter, Rulebook, derived_update, impure};
use crate::script::{Access, Argument, Definition, Path, Role, Usage};
use crate::state::FieldKind;
use crate::text::Supply;

/// `is_complete` says whether all frameworks are known, so that a name found in none is wrong.
pub fn check(rules: &Rulebook, is_complete: bool, findings: &mut Findings) {
    let (floats, keys) = (float_fields(rules), all_keys(rules));
    for script in 0..rules.scripts.len() {
        let owners: Vec<usize> =
            (0..rules.blueprints.len()).filter(|&index| rules.blueprints[index].script == Some(script)).collect();
        let is_damaged = owners.iter().any(|&index| rules.frameworks[index].lacks_names);
        let outline = rules.scripts.outline(script);
        for (definition, usage) in &outline.usages {
            let function = definition.map(|index| &outline.definitions[index]);
            if !findings.is_full() {
                Lint {
                    rules,
                    owners: &owners,
                    function,
                    floats: &floats,
                    keys: &keys,
                    is_complete,
                    is_damaged,
                    findings,
                }
                .usage(usage);
            }
        }
    }
}

/// Every name that may follow a dot.
fn all_keys(rules: &Rulebook) -> BTreeSet<&str> {
    const BUILT_IN: [&str; 14] = [
        "len", "is_empty", "bytes", "chars", "name", "start", "end", "floor", "ceiling", "round", "message", "label",
        "amount", "entry",
    ];
    let fields = rules.blueprints.iter().flat_map(|blueprint| blueprint.shape.fields.keys());
    let arguments =
        rules.frameworks.values().flat_map(|framework| framework.actions.values()).flat_map(Action::argument_names);
    let written = (0..rules.scripts.len()).flat_map(|script| &rules.scripts.outline(script).written_keys);
    fields.chain(arguments).chain(written).map(String::as_str).chain(BUILT_IN).collect()
}

/// Names of fields that may hold a float in some framework.
fn float_fields(rules: &Rulebook) -> BTreeSet<&str> {
    let inputs = rules.frameworks.values().flat_map(|framework| &framework.inputs);
    let inputs = inputs.filter(|(_, input)| input.value_type == InputType::Number).map(|(key, _)| key.as_str());
    let outlines = || (0..rules.scripts.len()).map(|script| rules.scripts.outline(script));
    let derived = outlines().flat_map(|outline| &outline.definitions).filter(|function| function.has_float);
    let stored = outlines().flat_map(|outline| &outline.float_keys);
    inputs.chain(derived.map(|function| &function.name).chain(stored).map(String::as_str)).collect()
}

struct Lint<'a> {
    rules: &'a Rulebook,
    owners: &'a [usize],
    function: Option<&'a Definition>,
    floats: &'a BTreeSet<&'a str>,
    keys: &'a BTreeSet<&'a str>,
    is_complete: bool,
    is_damaged: bool,
    findings: &'a mut Findings,
}

impl<'a> Lint<'a> {
    fn usage(&mut self, usage: &Usage) {
        match usage {
            Usage::Path(path, access) => {
                let Some(((key, place), _)) = path.keys.split_last() else { return };
                let holder = self.holder(path);
                self.key(&holder, key, place);
                if matches!(access, Access::Assign | Access::Update) {
                    self.write(&holder, key, place, *access);
                }
            }
            Usage::Call { name, place, arguments } => self.primitive(name, place, arguments),
            Usage::Division { place, fields } => self.division(place, fields),
            Usage::Feedback(path) => {
                let Some((key, place)) = path.keys.last() else { return };
                let holder = self.holder(path);
                if matches!(self.kind(&holder, key), Some(FieldKind::Derived(_))) {
                    self.findings
                        .push(Diagnostic { severity: Severity::Warning, ..derived_update(key) }.at(place.clone()));
                }
            }
        }
    }

    /// What the path leads to before its last key.
    fn holder(&mut self, path: &Path) -> Subject<'a> {
        self.follow(&path.root, &path.keys[..path.keys.len().saturating_sub(1)])
    }

    fn follow(&mut self, root: &str, keys: &[(String, Place)]) -> Subject<'a> {
        let known =
            self.function.filter(|function| !self.is_damaged && (self.is_complete || function.role != Role::Helper));
        let start =
            known.map_or(Subject::Unknown, |function| Subject::of_variable(root, function, self.owners, self.rules));
        keys.iter().fold(start, |subject, (key, place)| self.key(&subject, key, place))
    }

    fn key(&mut self, subject: &Subject<'a>, key: &str, place: &Place) -> Subject<'a> {
        self.warn_of_near_miss(subject, key, place);
        self.findings
            .keep(subject.step(key, self.rules).map_err(|finding| finding.at(place.clone())))
            .unwrap_or(Subject::Unknown)
    }

    /// Where nothing certain is known, a key is suspect if it is found nowhere but close to one that is.
    fn warn_of_near_miss(&mut self, subject: &Subject<'a>, key: &str, place: &Place) {
        let is_certain = subject.keys(self.rules).is_some();
        if is_certain || !self.is_complete || self.keys.contains(key) || self.findings.is_full() {
            return;
        }
        if let Some(meant) = nearest(key, self.keys.iter().copied()).filter(|_| key.len() > 3) {
            let finding =
                Diagnostic::warning("reference.field", format!("nothing in the project has a field or key `{key}`"));
            self.findings.push(finding.at(place.clone()).hint(format!("did you mean `{meant}`?")));
        }
    }

    /// The kind of a field, if all frameworks that the subject may be of agree.
    fn kind(&self, subject: &Subject<'a>, key: &str) -> Option<FieldKind> {
        let Subject::Element(frameworks) = subject else { return None };
        let mut kinds = frameworks.iter().map(|&index| &self.rules.blueprints[index]).filter_map(|blueprint| {
            blueprint.shape.fields.get(key).copied().or(blueprint.is_open.then_some(FieldKind::Stored))
        });
        let first = kinds.next()?;
        kinds.all(|kind| std::mem::discriminant(&kind) == std::mem::discriminant(&first)).then_some(first)
    }

    fn write(&mut self, holder: &Subject<'a>, key: &str, place: &Place, access: Access) {
        let problem = match self.kind(holder, key) {
            None => None,
            Some(_) if self.pure_place().is_some() => {
                self.pure_place().map(|pure| impure(pure, &format!("set `{key}`")))
            }
            Some(FieldKind::Derived(_)) if access == Access::Update => Some(derived_update(key)),
            Some(kind) => kind.require_value(key).err(),
        };
        self.findings.extend(problem.map(|finding| finding.at(place.clone())));
    }

    fn pure_place(&self) -> Option<&'static str> {
        match self.function?.role {
            Role::Ledger => Some("a ledger function"),
            Role::Constructor => Some("a constructor"),
            Role::Action | Role::Helper => None,
        }
    }

    fn primitive(&mut self, name: &str, place: &Place, arguments: &[Argument]) {
        let Some(primitive) =
            self.rules.primitives.iter().find(|known| known.name == name && known.parameters.len() == arguments.len())
        else {
            return;
        };
        if let Some(pure) = self.pure_place().filter(|_| primitive.is_impure) {
            return self.findings.push(impure(pure, &format!("call `{name}`")).at(place.clone()));
        }
        let rules = self.rules;
        let mut subject = if self.is_complete { Subject::any_element(rules) } else { Subject::Unknown };
        // The framework that an earlier argument names, directly or as a list's `of`.
        let mut named: Option<&Framework> = None;
        for (parameter, argument) in primitive.parameters.iter().zip(arguments) {
            let (problem, place) = match (parameter, argument) {
                (Parameter::Subject, Argument::Path(path)) => {
                    if let known @ Subject::Element(_) = self.follow(&path.root, &path.keys) {
                        subject = known;
                    }
                    continue;
                }
                (Parameter::Key | Parameter::WrittenKey, Argument::Text(key, place)) => {
                    self.key(&subject, key, place);
                    if *parameter == Parameter::WrittenKey {
                        self.write(&subject, key, place, Access::Assign);
                    }
                    continue;
                }
                (Parameter::Inputs, Argument::Map(entries)) => {
                    let inputs = named.and_then(|named| rules.frameworks.get_index_of(&named.id));
                    let inputs = inputs.map_or(Subject::Unknown, |index| Subject::Inputs(vec![index]));
                    entries.iter().for_each(|entry| drop(self.key(&inputs, &entry.key, &entry.place)));
                    continue;
                }
                (Parameter::List, Argument::Text(id, place)) => {
                    let list = self.in_any(&subject, |framework| framework.list(id));
                    named = list
                        .as_ref()
                        .ok()
                        .and_then(|lists| rules.frameworks.get(&lists.first().filter(|_| lists.len() == 1)?.of));
                    (list.err(), place)
                }
                (Parameter::Pool, Argument::Text(id, place)) => {
                    (self.in_any(&subject, |framework| framework.pool(id)).err(), place)
                }
                (Parameter::Modifier, Argument::Text(id, place)) => {
                    (self.in_any(&subject, |framework| framework.modifier(id)).err(), place)
                }
                (Parameter::Framework, Argument::Text(id, place)) if self.is_complete => {
                    named = rules.frameworks.get(id);
                    (rules.framework(id).err(), place)
                }
                (Parameter::Entry, Argument::Text(id, place)) => {
                    (named.and_then(|content| content.check_preset(id)), place)
                }
                (Parameter::Notation, Argument::Text(notation, place)) => (Dice::parse(notation).err(), place),
                (Parameter::Template, Argument::Text(path, place)) => return self.render(path, place, &arguments[1..]),
                _ => continue,
            };
            self.findings.extend(problem.map(|finding| finding.at(place.clone())));
        }
    }

    fn render(&mut self, path: &str, place: &Place, suppliers: &[Argument]) {
        let rules = self.rules;
        let template = rules.template(path).map_err(|finding| Error::from(finding).via("rendered here", place));
        let template = match template {
            Ok(template) => template,
            Err(error) => return self.findings.extend(error.into_diagnostics()),
        };
        let mut names = Vec::new();
        for supplier in suppliers {
            match supplier {
                Argument::Map(entries) => {
                    names.extend(entries.iter().map(|entry| (entry.key.clone(), entry.literal.clone())))
                }
                Argument::Path(path) => match self.follow(&path.root, &path.keys).keys(rules) {
                    Some(keys) => names.extend(keys.into_iter().map(|key| (key.clone(), None))),
                    None => return,
                },
                Argument::Text(..) | Argument::Other => return,
            }
        }
        let missing = Supply::new("a call of `text.render`".to_owned(), names).missing_in(template);
        self.findings.extend(missing.into_iter().map(|finding| finding.see("rendered here", place.clone())));
    }

    /// What `find` gives for the subject's frameworks. It is an error only if all of them fail.
    fn in_any<T>(
        &self,
        subject: &Subject<'a>,
        find: impl Fn(&'a Framework) -> Result<T, Diagnostic>,
    ) -> Result<Vec<T>, Diagnostic> {
        let Subject::Element(frameworks) = subject else { return Ok(Vec::new()) };
        let (found, failed): (Vec<_>, Vec<_>) =
            frameworks.iter().map(|&index| find(&self.rules.frameworks[index])).partition(Result::is_ok);
        let has_suggestion = |finding: &Diagnostic| finding.hints.iter().any(|hint| hint.starts_with("did you mean"));
        let best_failure = failed
            .into_iter()
            .filter_map(Result::err)
            .max_by_key(|finding| (has_suggestion(finding), finding.hints.len()));
        best_failure.filter(|_| found.is_empty()).map_or_else(|| found.into_iter().collect(), Err)
    }

    fn division(&mut self, place: &Place, fields: &[String]) {
        let Some(function) = self.function.filter(|function| function.role == Role::Ledger) else { return };
        let current = (function.parameters.len() == 2).then_some(&function.name).filter(|_| !function.has_float);
        if !fields.iter().chain(current).any(|key| self.floats.contains(key.as_str())) {
            let finding =
                Diagnostic::warning("script.integer-division", "`/` on integers cuts toward zero, so -1 / 2 is 0");
            self.findings.push(
                finding
                    .at(place.clone())
                    .hint("say how to round with `div_floor`, `div_ceil` or `div_round`, or divide by a float"),
            );
        }
    }
}
