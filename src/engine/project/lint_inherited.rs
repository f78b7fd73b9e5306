//! Checks the calls of `inherited`.

use crate::diagnostic::{Diagnostic, Findings};
use crate::engine::runtime::{Blueprint, Rule, Rulebook};
use crate::engine::script::{Definition, Role};

/// Checks that each `inherited(…)` has a function beneath it, and gives that what it takes.
pub fn check(rules: &Rulebook, findings: &mut Findings) {
    // A `create` that overrides by accident has been reported already.
    if findings.errors() == 0 {
        for blueprint in &rules.blueprints {
            findings.extend(forgetful_constructor(rules, blueprint));
        }
    }
    for script in 0..rules.scripts.len() {
        let owners = || {
            (0..rules.blueprints.len())
                .filter(|&index| rules.blueprints[index].scripts.contains(&script))
        };
        if owners().any(|index| !rules.blueprints[index].is_read) {
            continue;
        }
        for (function, place, given) in rules.scripts.outline(script).inherited_calls() {
            let rule = Rule { script, function };
            let mut problems: Vec<_> = owners()
                .map(|owner| call_problem(rules, owner, rule, given))
                .collect();
            if problems.is_empty() {
                problems.push(Some(overrides_nothing(rules.definition(rule))));
            }
            findings.extend(
                problems
                    .into_iter()
                    .flatten()
                    .map(|problem| problem.at(place.clone())),
            );
        }
    }
}

/// The warning for a `create` that leaves out a value which the game's rules count on.
fn forgetful_constructor(rules: &Rulebook, blueprint: &Blueprint) -> Option<Diagnostic> {
    let rule = blueprint.constructor?;
    let beneath = blueprint.overridden.all_beneath(rule).next()?.rule;
    let [own, other] = [rule, beneath].map(|rule| rules.scripts.outline(rule.script));
    let mut calls = own.inherited_calls();
    if own.constructor_is_open || calls.any(|(function, ..)| function == rule.function) {
        return None;
    }
    let is_given = |key: &String| own.constructor_keys.iter().any(|(given, _)| given == key);
    let (key, place) = other
        .constructor_keys
        .iter()
        .find(|(key, _)| !is_given(key))?;
    let message = format!("this `create` gives no `{key}`, as the one beneath does");
    let finding = Diagnostic::warning("reference.inherited", message);
    Some(
        finding
            .at(rules.definition(rule).place.clone())
            .see("the one beneath", place.clone())
            .hint("add to what that gives: `inherited(input) + #{ … }`"),
    )
}

fn call_problem(
    rules: &Rulebook,
    framework: usize,
    rule: Rule,
    given: usize,
) -> Option<Diagnostic> {
    let own = rules.definition(rule);
    let Some(beneath) = rules.blueprints[framework]
        .overridden
        .all_beneath(rule)
        .next()
    else {
        // An entry of `overrides` that overrides nothing has been reported already.
        let mut listed = rules.frameworks[framework]
            .extensions
            .iter()
            .flat_map(|it| &it.overrides);
        let is_reported = own.role != Role::Helper && listed.any(|name| *name == own.name);
        return (!is_reported).then(|| overrides_nothing(own));
    };
    let other = rules.definition(beneath.rule);
    let wanted = if own.role == Role::Ledger || own.parameters.len() >= other.parameters.len() {
        own
    } else {
        other
    };
    let takes_the_same = beneath.key.is_none() && !rules.is_family(framework, rule);
    if given == wanted.parameters.len() || (takes_the_same && given == other.parameters.len()) {
        return None;
    }
    let parameters = wanted.parameters.join(", ");
    let message = format!("here `inherited` takes `({parameters})`");
    Some(
        Diagnostic::error("script.arguments", message)
            .see("the function beneath", other.place.clone()),
    )
}

fn overrides_nothing(function: &Definition) -> Diagnostic {
    let message = format!(
        "`inherited` has nothing to call, since `{}` overrides no function",
        function.name
    );
    Diagnostic::error("reference.inherited", message).hint(
        "it belongs in a function that the extension's `overrides` lists, and not in a helper",
    )
}
