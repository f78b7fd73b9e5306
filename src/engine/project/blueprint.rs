//! Joining a framework to its scripts: its fields, its constructor and its actions.

use std::collections::HashMap;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Findings, nearest};
use crate::engine::framework::{Framework, LEVELS, OWNER, function_name};
use crate::engine::runtime::{Blueprint, Ledger, Rule, with_role};
use crate::engine::script::{Definition, Role, Scripts};
use crate::engine::state::{FieldKind, Shape};

/// `own` are those of the framework's scripts that could be parsed.
pub fn build(
    framework: &Framework,
    own: Vec<usize>,
    is_read: bool,
    scripts: &Scripts,
    findings: &mut Findings,
) -> Blueprint {
    let functions = |role| with_role(scripts, &own, role);
    let mut shape = declared_shape(framework, &own, scripts, findings);
    let deriving = functions(Role::Ledger)
        .filter(|(_, function)| !framework.invariants.contains(&function.name));
    let ledgers = add_ledgers(&mut shape, framework, deriving, scripts, findings);
    let candidates: Vec<_> = functions(Role::Ledger)
        .chain(functions(Role::Helper))
        .collect();
    let invariants = (0..framework.invariants.len())
        .map(|position| find_invariant(framework, position, &candidates));
    let invariants = invariants
        .filter(|found| is_read || found.is_ok())
        .filter_map(|found| findings.keep(found))
        .collect();
    let constructor = functions(Role::Constructor).next().map(|(rule, _)| rule);
    let actions = functions(Role::Action).filter_map(|(rule, function)| {
        Some((framework.action_of(&function.name)?.0.clone(), rule))
    });
    let actions: HashMap<String, Rule> = actions.collect();
    let mut seen = HashMap::new();
    for (_, function) in functions(Role::Constructor).chain(functions(Role::Action)) {
        if let Some(other) = seen.insert((function.role == Role::Action, &function.name), function)
        {
            let finding = Diagnostic::error(
                "script.signature",
                format!("`{}` has two functions `{}`", framework.id, function.name),
            );
            findings.push(
                finding
                    .at(function.place.clone())
                    .see("the other one", other.place.clone()),
            );
        }
    }
    if constructor.is_none() {
        findings.extend(functions(Role::Helper).find_map(|(_, helper)| almost_constructor(helper)));
    }
    if is_read && !framework.lacks_names {
        let others: Vec<&Definition> = functions(Role::Helper)
            .chain(functions(Role::Ledger))
            .map(|(_, function)| function)
            .collect();
        let missing = framework
            .actions
            .keys()
            .filter(|id| !actions.contains_key(*id));
        findings.extend(missing.map(|id| missing_action(framework, id, &others)));
        for name in framework
            .families
            .keys()
            .filter(|name| functions(Role::Ledger).all(|(_, function)| function.name != **name))
        {
            let finding = Diagnostic::error(
                "reference.function",
                format!("the family `{name}` has no `fn {name}(key, self)`"),
            );
            findings.push(
                framework
                    .location
                    .key("families")
                    .key(name)
                    .mark_key(finding.suggest(name, others.iter().map(|other| &other.name))),
            );
        }
    }
    let is_open = own
        .iter()
        .any(|&script| scripts.outline(script).constructor_is_open)
        || !is_read
        || framework.lacks_names;
    Blueprint {
        shape: Arc::new(shape),
        is_open,
        scripts: own,
        is_read,
        constructor,
        actions,
        invariants,
        ledgers,
    }
}

fn find_invariant(
    framework: &Framework,
    position: usize,
    candidates: &[(Rule, &Definition)],
) -> Result<Rule, Diagnostic> {
    let name = &framework.invariants[position];
    let found = candidates
        .iter()
        .find(|(_, function)| function.name == *name && function.parameters.len() == 1);
    found.map(|(rule, _)| *rule).ok_or_else(|| {
        let message = format!("no script of `{}` has `fn {name}(self)`", framework.id);
        let finding = framework
            .location
            .key("invariants")
            .index(position)
            .error("reference.function", message);
        finding.suggest(name, candidates.iter().map(|(_, function)| &function.name))
    })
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
    scripts: &Scripts,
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
                FieldKind::Derived(other) => {
                    let Rule {
                        script,
                        function: other,
                    } = ledgers[other].rule;
                    Diagnostic::error(
                        "field.repeated",
                        format!("two functions derive the field `{name}`"),
                    )
                    .see(
                        "the other one",
                        scripts.outline(script).definitions[other].place.clone(),
                    )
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
    let message = match framework.scripts().next() {
        Some((path, _)) => format!("the action `{id}` has no function in `{path}`"),
        None => format!(
            "the action `{id}` has no function, because the framework names no `constructor`"
        ),
    };
    let finding = framework
        .location
        .key("actions")
        .key(id)
        .error("action.function", message);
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
