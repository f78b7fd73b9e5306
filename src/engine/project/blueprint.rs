//! Joining a framework to its scripts: its fields, its constructor, its actions and its handlers.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::overrides::Overrides;
use super::script_paths::OwnScripts;
use crate::diagnostic::{Diagnostic, Findings, nearest};
use crate::engine::framework::{Framework, Handler, LEVELS, OWNER, function_name};
use crate::engine::runtime::{Beneath, Blueprint, Ledger, Rule, with_role};
use crate::engine::script::{Definition, Role, Scripts};
use crate::engine::state::{FieldKind, Shape};

pub fn build(
    framework: &Framework,
    own: OwnScripts,
    scripts: &Scripts,
    findings: &mut Findings,
) -> Blueprint {
    let functions = |role| with_role(scripts, &own.scripts, role);
    let mut overrides = Overrides::new(framework, &own, scripts);
    let mut shape = declared_shape(framework, &own.scripts, scripts, findings);
    let deriving = functions(Role::Ledger)
        .filter(|(_, function)| !framework.invariants.contains(&function.name));
    let ledgers = add_ledgers(&mut shape, framework, deriving, &mut overrides, findings);
    let invariants = find_invariants(framework, &own, scripts, &mut overrides, findings);

    let report_repeat = |first: Rule, second: Rule, findings: &mut Findings| {
        let [first, second] =
            [first, second].map(|rule| &scripts.outline(rule.script).definitions[rule.function]);
        let message = format!("`{}` has two functions `{}`", framework.id, second.name);
        let finding = Diagnostic::error("script.signature", message).at(second.place.clone());
        findings.push(finding.see("the other one", first.place.clone()));
    };
    let constructors = functions(Role::Constructor).map(|(rule, _)| rule);
    let constructor = overrides.topmost(constructors, findings, report_repeat);
    if constructor.is_none() {
        findings.extend(functions(Role::Helper).find_map(|(_, helper)| almost_constructor(helper)));
    }
    let mut by_name = BTreeMap::<&str, Vec<Rule>>::new();
    for (rule, function) in functions(Role::Action) {
        by_name.entry(&function.name).or_default().push(rule);
    }
    let mut actions = HashMap::new();
    let mut handlers = HashMap::new();
    for (name, rules) in by_name {
        let Some(rule) = overrides.topmost(rules, findings, report_repeat) else {
            continue;
        };
        if let Some((id, _)) = framework.action_of(name) {
            actions.insert(id.clone(), rule);
        }
        if framework.handlers().any(|handler| handler.function == name) {
            handlers.insert(name.to_owned(), rule);
        }
    }
    overrides.link_helpers(findings);
    if own.is_read && !framework.lacks_names {
        report_missing_functions(framework, &actions, &own.scripts, scripts, findings);
        for handler in framework.handlers() {
            if !handlers.contains_key(&handler.function) {
                findings.push(missing_handler(framework, handler, &own.scripts, scripts));
            }
        }
    }

    let mut outlines = own.scripts.iter().map(|&script| scripts.outline(script));
    let is_open = outlines.any(|outline| outline.constructor_is_open);
    Blueprint {
        overridden: overrides.finish(findings),
        shape: Arc::new(shape),
        is_open: is_open || !own.is_read || framework.lacks_names,
        scripts: own.scripts,
        extensions: own.extensions,
        is_read: own.is_read,
        constructor,
        actions,
        handlers,
        invariants,
        ledgers,
    }
}

/// Reports the actions and the families that have no function.
fn report_missing_functions(
    framework: &Framework,
    actions: &HashMap<String, Rule>,
    own: &[usize],
    scripts: &Scripts,
    findings: &mut Findings,
) {
    let functions = |role| with_role(scripts, own, role).map(|(_, function)| function);
    let others: Vec<&Definition> = functions(Role::Helper)
        .chain(functions(Role::Ledger))
        .collect();
    for id in framework
        .actions
        .keys()
        .filter(|id| !actions.contains_key(*id))
    {
        findings.push(missing_action(framework, id, &others));
    }
    for name in framework.families.keys() {
        if functions(Role::Ledger).all(|function| function.name != *name) {
            let message = format!("the family `{name}` has no `fn {name}(key, self)`");
            let finding = Diagnostic::error("reference.function", message);
            let finding = finding.suggest(name, others.iter().map(|other| &other.name));
            findings.push(
                framework
                    .location
                    .key("families")
                    .key(name)
                    .mark_key(finding),
            );
        }
    }
}

fn find_invariants(
    framework: &Framework,
    own: &OwnScripts,
    scripts: &Scripts,
    overrides: &mut Overrides<'_>,
    findings: &mut Findings,
) -> Vec<Rule> {
    let functions = |role| with_role(scripts, &own.scripts, role);
    let candidates: Vec<_> = functions(Role::Ledger)
        .chain(functions(Role::Helper))
        .collect();
    let mut invariants = Vec::new();
    for (position, name) in framework.invariants.iter().enumerate() {
        let named = candidates
            .iter()
            .filter(|(_, function)| function.name == *name && function.parameters.len() == 1);
        if let Some(rule) = overrides.topmost(named.map(|(rule, _)| *rule), findings, |_, _, _| {})
        {
            invariants.push(rule);
        } else if own.is_read {
            let message = format!("no script of `{}` has `fn {name}(self)`", framework.id);
            let finding = framework
                .location
                .key("invariants")
                .index(position)
                .error("reference.function", message);
            findings
                .push(finding.suggest(name, candidates.iter().map(|(_, function)| &function.name)));
        }
    }
    invariants
}

fn declared_shape(
    framework: &Framework,
    own: &[usize],
    scripts: &Scripts,
    findings: &mut Findings,
) -> Shape {
    let mut shape = Shape::default();
    let constructed = || {
        own.iter()
            .flat_map(|&script| &scripts.outline(script).constructor_keys)
    };
    let stored = framework
        .inputs
        .keys()
        .chain(constructed().map(|(key, _)| key));
    shape
        .fields
        .extend(stored.map(|key| (key.clone(), FieldKind::Stored)));
    shape.fields.extend(
        framework
            .row_of
            .iter()
            .map(|_| (OWNER.to_owned(), FieldKind::Owner)),
    );
    shape.fields.extend(
        framework
            .lists
            .iter()
            .enumerate()
            .map(|(index, (key, list))| {
                (
                    key.clone(),
                    if list.is_derived() {
                        FieldKind::Granted(index)
                    } else {
                        FieldKind::List(index)
                    },
                )
            }),
    );
    shape.fields.extend(
        framework
            .levels
            .iter()
            .map(|_| (LEVELS.to_owned(), FieldKind::Levels)),
    );
    shape.fields.extend(
        framework
            .modifiers
            .keys()
            .enumerate()
            .map(|(index, key)| (key.clone(), FieldKind::Modifier(index))),
    );
    for (key, place) in constructed() {
        findings.extend(
            shape.fields[key]
                .require_value(key)
                .err()
                .map(|finding| finding.at(place.clone())),
        );
    }
    shape
}

fn add_ledgers<'a>(
    shape: &mut Shape,
    framework: &Framework,
    functions: impl Iterator<Item = (Rule, &'a Definition)>,
    overrides: &mut Overrides<'_>,
    findings: &mut Findings,
) -> Vec<Ledger> {
    let mut ledgers: Vec<Ledger> = Vec::new();
    for (rule, function) in functions {
        let family = framework.families.get(&function.name);
        if let Err(finding) = check_signature(function, family.is_some()) {
            findings.push(finding.at(function.place.clone()));
        }
        let fields = match family {
            Some(family) => family
                .members
                .iter()
                .map(|(name, key)| (name, Some(key.clone())))
                .collect(),
            None => vec![(&function.name, None)],
        };
        for (name, key) in fields {
            let kind = shape
                .fields
                .entry(name.clone())
                .or_insert(FieldKind::Stored);
            let problem = match *kind {
                FieldKind::Stored => {
                    *kind = FieldKind::Derived(ledgers.len());
                    ledgers.push(Ledger::new(rule, function, key));
                    continue;
                }
                FieldKind::Derived(position) => {
                    let other = &ledgers[position];
                    let beneath = Beneath {
                        rule: other.rule,
                        field: Some(name.clone()),
                        key: other.key.clone(),
                    };
                    if overrides.replace(beneath, rule, key.as_ref(), findings) {
                        let mut ledger = Ledger::new(rule, function, key);
                        ledger.may_read_stored |= other.may_read_stored;
                        ledgers[position] = ledger;
                        continue;
                    }
                    let message = format!("two functions derive the field `{name}`");
                    let other = overrides.definition(other.rule);
                    Diagnostic::error("field.repeated", message)
                        .see("the other one", other.place.clone())
                }
                _ => Diagnostic::error(
                    "field.repeated",
                    format!(
                        "`{name}` is already the name of a modifier or a list of `{}`",
                        framework.id
                    ),
                ),
            };
            findings.push(problem.at(function.place.clone()));
        }
    }
    ledgers
}

fn check_signature(
    Definition {
        name, parameters, ..
    }: &Definition,
    is_family: bool,
) -> Result<(), Diagnostic> {
    let error = |message| Diagnostic::error("script.signature", message);
    match parameters.len() {
        2 => Ok(()),
        _ if is_family => Err(error(format!(
            "`{name}` derives a family, so it takes `(key, self)`"
        ))),
        1 => Ok(()),
        _ => {
            let message = format!(
                "`{name}` ends in `self`, so it is a ledger function, and takes `(self)` or `(current, self)`"
            );
            Err(error(message).hint("make a helper `private`"))
        }
    }
}

/// A script needs no `create`, so one that is slightly wrong would be passed over in silence.
fn almost_constructor(helper: &Definition) -> Option<Diagnostic> {
    let takes_input = matches!(&helper.parameters[..], [only] if only.starts_with("input"));
    let is_close =
        helper.name == "create" || (takes_input && nearest(&helper.name, ["create"]).is_some());
    let finding = Diagnostic::error(
        "script.signature",
        "the constructor is written `fn create(input)`",
    );
    is_close.then(|| finding.at(helper.place.clone()))
}

fn missing_action(framework: &Framework, id: &str, others: &[&Definition]) -> Diagnostic {
    let location = framework.location.key("actions").key(id);
    let extension = framework.extension_with(&location);
    let mut scripts = framework.scripts();
    let message = match scripts.find(|(_, named)| framework.extension_with(named) == extension) {
        None if extension.is_some() => {
            format!("the action `{id}` has no function, because this file names no `scripts`")
        }
        Some((path, _)) => format!("the action `{id}` has no function in `{path}`"),
        None => format!(
            "the action `{id}` has no function, because the framework names no `constructor`"
        ),
    };
    let finding = location.error("action.function", message);
    let finding = finding.hint(format!(
        "write `fn {}(self, args) {{ ... }}`",
        function_name(id)
    ));
    let candidates = others.iter();
    let meant = nearest(
        id,
        candidates.clone().map(|function| function.name.as_str()),
    );
    match candidates
        .into_iter()
        .find(|function| function.name == id || Some(function.name.as_str()) == meant)
    {
        Some(function) if function.name == id => finding.see(
            "this one is private or has other parameters",
            function.place.clone(),
        ),
        Some(function) => finding.hint(format!("did you mean `{}`?", function.name)),
        None => finding,
    }
}

fn missing_handler(
    framework: &Framework,
    handler: &Handler,
    own: &[usize],
    scripts: &Scripts,
) -> Diagnostic {
    let name = &handler.function;
    let message = format!(
        "no script of `{}` has `fn {name}(self, event)`",
        framework.id
    );
    let finding = handler.location.error("reference.function", message);
    let functions = own
        .iter()
        .flat_map(|&script| &scripts.outline(script).definitions);
    match functions.clone().find(|function| function.name == *name) {
        Some(function) => finding.see(
            "this one is private or has other parameters",
            function.place.clone(),
        ),
        None if own.is_empty() => finding.hint("name a script under `constructor` or `scripts`"),
        None => finding.suggest(name, functions.map(|function| &function.name)),
    }
}
