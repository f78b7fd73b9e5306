//! Joining a framework to its script: its fields, its constructor and its actions.

use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Findings, nearest};
use crate::framework::{Framework, function_name};
use crate::runtime::Blueprint;
use crate::script::{Definition, Outline, Role, Scripts};
use crate::state::{FieldKind, Shape};

/// `script` is `None` if the framework has none, or if it cannot be parsed.
pub fn build(framework: &Framework, script: Option<usize>, scripts: &Scripts, findings: &mut Findings) -> Blueprint {
    let no_script = Outline::default();
    let outline = script.map_or(&no_script, |script| scripts.outline(script));
    let is_unread = framework.constructor.is_some() && script.is_none();
    let with_role = |role| outline.definitions.iter().enumerate().filter(move |(_, function)| function.role == role);
    let blueprint = Blueprint {
        shape: Arc::new(shape(framework, outline, findings)),
        is_open: outline.constructor_is_open || is_unread || framework.lacks_names,
        script,
        constructor: with_role(Role::Constructor).next().map(|(index, _)| index),
        actions: with_role(Role::Action)
            .filter_map(|(index, function)| Some((framework.action_of(&function.name)?.0.clone(), index)))
            .collect(),
    };
    if blueprint.constructor.is_none() {
        findings.extend(with_role(Role::Helper).find_map(|(_, helper)| almost_constructor(helper)));
    }
    if !is_unread && !framework.lacks_names {
        let missing = framework.actions.keys().filter(|id| !blueprint.actions.contains_key(*id));
        findings.extend(missing.map(|id| missing_action(framework, id, outline)));
    }
    blueprint
}

fn shape(framework: &Framework, outline: &Outline, findings: &mut Findings) -> Shape {
    let mut shape = Shape::default();
    let stored = framework.inputs.keys().chain(outline.constructor_keys.iter().map(|(key, _)| key));
    shape.fields.extend(stored.map(|key| (key.clone(), FieldKind::Stored)));
    shape.fields.extend(framework.lists.keys().enumerate().map(|(index, key)| (key.clone(), FieldKind::List(index))));
    shape
        .fields
        .extend(framework.modifiers.keys().enumerate().map(|(index, key)| (key.clone(), FieldKind::Modifier(index))));
    for (key, place) in &outline.constructor_keys {
        findings.extend(shape.fields[key].require_value(key).err().map(|finding| finding.at(place.clone())));
    }
    for (index, function) in
        outline.definitions.iter().enumerate().filter(|(_, function)| function.role == Role::Ledger)
    {
        let name = &function.name;
        let kind = shape.fields.entry(name.clone()).or_insert(FieldKind::Stored);
        let problem = match *kind {
            FieldKind::Derived(other) => {
                Diagnostic::error("field.repeated", format!("two functions derive the field `{name}`"))
                    .see("the other one", outline.definitions[other].place.clone())
            }
            FieldKind::Modifier(_) | FieldKind::List(_) => Diagnostic::error(
                "field.repeated",
                format!("`{name}` is already the name of a modifier or a list of `{}`", framework.id),
            ),
            FieldKind::Stored if function.parameters.len() > 2 => {
                let message = format!(
                    "`{name}` ends in `self`, so it is a ledger function, and takes `(self)` or `(current, self)`"
                );
                Diagnostic::error("script.signature", message).hint("make a helper `private`")
            }
            FieldKind::Stored => {
                *kind = FieldKind::Derived(index);
                continue;
            }
        };
        findings.push(problem.at(function.place.clone()));
    }
    shape
}

/// A script needs no `create`, so one that is slightly wrong would be passed over in silence.
fn almost_constructor(helper: &Definition) -> Option<Diagnostic> {
    let takes_input = matches!(&helper.parameters[..], [only] if only.starts_with("input"));
    let is_close = helper.name == "create" || (takes_input && nearest(&helper.name, ["create"]).is_some());
    let finding = Diagnostic::error("script.signature", "the constructor is written `fn create(input)`");
    is_close.then(|| finding.at(helper.place.clone()))
}

fn missing_action(framework: &Framework, id: &str, outline: &Outline) -> Diagnostic {
    let message = match &framework.constructor {
        Some(path) => format!("the action `{id}` has no function in `{path}`"),
        None => format!("the action `{id}` has no function, because the framework names no `constructor`"),
    };
    let finding = framework.spot.key("actions").key(id).error("action.function", message);
    let finding = finding.hint(format!("write `fn {}(self, args) {{ ... }}`", function_name(id)));
    let candidates = outline.definitions.iter().filter(|function| function.role != Role::Action);
    let meant = nearest(id, candidates.clone().map(|function| function.name.as_str()));
    match candidates.into_iter().find(|function| function.name == id || Some(function.name.as_str()) == meant) {
        Some(function) if function.name == id => {
            finding.see("this one is private or has other parameters", function.place.clone())
        }
        Some(function) => finding.hint(format!("did you mean `{}`?", function.name)),
        None => finding,
    }
}
