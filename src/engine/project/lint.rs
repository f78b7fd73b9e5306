//! Holds what the scripts say against the frameworks: literal names, purity and integer division.

use std::collections::BTreeSet;

use super::subject::Subject;
use super::unused::HiddenValues;
use crate::diagnostic::{Diagnostic, Findings, Place, Severity, nearest};
use crate::engine::framework::{Action, InputType, Migration};
use crate::engine::runtime::{Rulebook, derived_update, impure};
use crate::engine::script::{Access, Definition, Path, Role, Usage};
use crate::engine::state::FieldKind;

/// Keys of the values that Rhai and the engine give to scripts.
pub const BUILT_IN_KEYS: [&str; 20] = [
    "len", "is_empty", "bytes", "chars", "name", "start", "end", "floor", "ceiling", "round",
    "message", "label", "amount", "entry", "type", "status", "by", "level", "holder", "key",
];

/// `is_complete` says whether all frameworks are known, so that a name found in none is wrong.
/// `is_called` says whether a plugin calls the script with a path.
pub fn check(
    rules: &Rulebook,
    is_complete: bool,
    is_called: impl Fn(&str) -> bool,
    findings: &mut Findings,
) {
    let (floats, keys) = (float_fields(rules), all_keys(rules));
    let hidden = HiddenValues::of(rules);
    hidden.check_constructors(findings);
    for script in 0..rules.scripts.len() {
        let owners: Vec<usize> = (0..rules.blueprints.len())
            .filter(|&index| rules.blueprints[index].scripts.contains(&script))
            .collect();
        // An extension may have taken a layer's script out of use, along with the fields that it reads.
        let file = rules.scripts.file(script);
        let is_used =
            !owners.is_empty() || rules.scripts.is_imported(&file.path) || is_called(&file.path);
        if file.layer.is_some() && !is_used {
            continue;
        }
        let is_damaged = owners
            .iter()
            .any(|&index| rules.frameworks[index].lacks_names);
        let outline = rules.scripts.outline(script);
        findings.extend(outline.warnings.iter().cloned());
        for (definition, usage) in &outline.usages {
            let function = definition.map(|index| &outline.definitions[index]);
            if !findings.is_full() {
                Lint {
                    rules,
                    owners: &owners,
                    function,
                    floats: &floats,
                    keys: &keys,
                    hidden: &hidden,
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
    let fields = rules
        .blueprints
        .iter()
        .flat_map(|blueprint| blueprint.shape.fields.keys());
    let arguments = rules
        .frameworks
        .values()
        .flat_map(|framework| framework.actions.values())
        .flat_map(Action::argument_names);
    let written =
        (0..rules.scripts.len()).flat_map(|script| &rules.scripts.outline(script).written_keys);
    let decisions = rules
        .frameworks
        .values()
        .flat_map(|framework| &framework.levels)
        .flat_map(|levels| levels.decisions.argument_names());
    let columns = rules
        .catalogues
        .values()
        .flat_map(|catalogue| catalogue.columns.keys());

    fields
        .chain(arguments)
        .chain(decisions)
        .chain(columns)
        .chain(written)
        .map(String::as_str)
        .chain(BUILT_IN_KEYS)
        .collect()
}

/// Names of fields that may hold a float in some framework.
fn float_fields(rules: &Rulebook) -> BTreeSet<&str> {
    let columns = rules
        .catalogues
        .values()
        .flat_map(|catalogue| &catalogue.columns);
    let inputs = rules
        .frameworks
        .values()
        .flat_map(|framework| &framework.inputs)
        .chain(columns);
    let inputs = inputs
        .filter(|(_, input)| input.value_type == InputType::Number)
        .map(|(key, _)| key.as_str());
    let outlines = || (0..rules.scripts.len()).map(|script| rules.scripts.outline(script));
    let derived = outlines()
        .flat_map(|outline| &outline.definitions)
        .filter(|function| function.has_float);
    let stored = outlines().flat_map(|outline| &outline.float_keys);
    inputs
        .chain(
            derived
                .map(|function| &function.name)
                .chain(stored)
                .map(String::as_str),
        )
        .collect()
}

pub(super) struct Lint<'a> {
    pub rules: &'a Rulebook,
    pub owners: &'a [usize],
    hidden: &'a HiddenValues<'a>,
    function: Option<&'a Definition>,
    floats: &'a BTreeSet<&'a str>,
    keys: &'a BTreeSet<&'a str>,
    pub is_complete: bool,
    is_damaged: bool,
    pub findings: &'a mut Findings,
}

impl<'a> Lint<'a> {
    fn usage(&mut self, usage: &Usage) {
        match usage {
            Usage::Path(path, access) => {
                let Some(((key, place), _)) = path.keys.split_last() else {
                    return;
                };
                let holder = self.holder(path);
                self.key(&holder, key, place);
                if matches!(access, Access::Assign | Access::Update) {
                    self.write(&holder, key, place, *access);
                }
            }
            Usage::EntryKey { list, key, place } => _ = self.key(&self.entry_of(list), key, place),
            Usage::Call {
                name,
                place,
                arguments,
            } => self.primitive(name, place, arguments),
            Usage::Division { place, fields } => self.division(place, fields),
            Usage::Feedback(path) => {
                let Some((key, place)) = path.keys.last() else {
                    return;
                };
                let holder = self.holder(path);
                if matches!(self.kind(&holder, key), Some(FieldKind::Derived(_))) {
                    self.findings.push(
                        Diagnostic {
                            severity: Severity::Warning,
                            ..derived_update(key)
                        }
                        .at(place.clone()),
                    );
                }
            }
        }
    }

    /// What the path leads to before its last key.
    fn holder(&mut self, path: &Path) -> Subject<'a> {
        self.follow(&path.root, &path.keys[..path.keys.len().saturating_sub(1)])
    }

    /// The function that is checked, if its parameters can be told.
    pub fn known_function(&self) -> Option<&'a Definition> {
        self.function.filter(|function| {
            !self.is_damaged && (self.is_complete || function.role != Role::Helper)
        })
    }

    pub fn follow(&mut self, root: &str, keys: &[(String, Place)]) -> Subject<'a> {
        let start = self.variable(root);
        keys.iter().fold(start, |subject, (key, place)| {
            self.key(&subject, key, place)
        })
    }

    pub fn key(&mut self, subject: &Subject<'a>, key: &str, place: &Place) -> Subject<'a> {
        self.warn_of_near_miss(subject, key, place);
        self.findings
            .keep(
                subject
                    .step(key, self.rules)
                    .map_err(|finding| finding.at(place.clone())),
            )
            .unwrap_or(Subject::Unknown)
    }

    /// Where nothing certain is known, a key is suspect if it is found nowhere but close to one that is.
    fn warn_of_near_miss(&mut self, subject: &Subject<'a>, key: &str, place: &Place) {
        let is_certain = subject.has_known_keys(self.rules);
        // A migration reads keys that are gone.
        let migrations = || {
            self.rules
                .frameworks
                .values()
                .flat_map(|framework| framework.all_migrations())
                .flat_map(Migration::parts)
        };
        let migrates = || {
            self.function.is_some_and(|function| {
                migrations().any(|part| part.function.as_ref() == Some(&function.name))
            })
        };
        if is_certain
            || !self.is_complete
            || self.keys.contains(key)
            || self.findings.is_full()
            || migrates()
        {
            return;
        }
        if let Some(meant) = nearest(key, self.keys.iter().copied()).filter(|_| key.len() > 3) {
            let finding = Diagnostic::warning(
                "reference.field",
                format!("nothing in the project has a field or key `{key}`"),
            );
            self.findings.push(
                finding
                    .at(place.clone())
                    .hint(format!("did you mean `{meant}`?")),
            );
        }
    }

    /// The kind of a field, if all frameworks that the subject may be of agree.
    fn kind(&self, subject: &Subject<'a>, key: &str) -> Option<FieldKind> {
        let Subject::Element(frameworks) = subject else {
            return None;
        };
        let mut kinds = frameworks
            .iter()
            .map(|&index| &self.rules.blueprints[index])
            .filter_map(|blueprint| {
                blueprint
                    .shape
                    .fields
                    .get(key)
                    .copied()
                    .or(blueprint.is_open.then_some(FieldKind::Stored))
            });
        let first = kinds.next()?;
        kinds
            .all(|kind| std::mem::discriminant(&kind) == std::mem::discriminant(&first))
            .then_some(first)
    }

    pub fn write(&mut self, holder: &Subject<'a>, key: &str, place: &Place, access: Access) {
        let problem = match self.kind(holder, key) {
            None => None,
            Some(_) if self.pure_place().is_some() => self
                .pure_place()
                .map(|pure| impure(pure, &format!("set `{key}`"))),
            Some(FieldKind::Derived(_)) if access == Access::Update => Some(derived_update(key)),
            Some(kind) => kind.require_value(key).err(),
        };
        match (problem, holder) {
            (Some(finding), _) => self.findings.push(finding.at(place.clone())),
            (None, Subject::Element(frameworks) | Subject::Likely(frameworks)) => self
                .findings
                .extend(self.hidden.check_write(frameworks, key, place)),
            (None, _) => {}
        }
    }

    pub fn pure_place(&self) -> Option<&'static str> {
        match self.function?.role {
            Role::Ledger => Some("a ledger function"),
            Role::Constructor => Some("a constructor"),
            Role::Action | Role::Helper => None,
        }
    }

    fn division(&mut self, place: &Place, fields: &[String]) {
        let Some(function) = self
            .function
            .filter(|function| function.role == Role::Ledger)
        else {
            return;
        };
        let current = (function.parameters.len() == 2)
            .then_some(&function.name)
            .filter(|_| !function.has_float);
        if !fields
            .iter()
            .chain(current)
            .any(|key| self.floats.contains(key.as_str()))
        {
            let finding = Diagnostic::warning(
                "script.integer-division",
                "`/` on integers cuts toward zero, so -1 / 2 is 0",
            );
            self.findings.push(
                finding
                    .at(place.clone())
                    .hint("say how to round with `div_floor`, `div_ceil` or `div_round`, or divide by a float"),
            );
        }
    }
}
