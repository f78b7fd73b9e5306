//! Checks the field names in a framework's JSON and layouts, which needs the scripts.

use std::collections::BTreeMap;

use crate::diagnostic::{Diagnostic, Findings, Severity};
use crate::framework::{Filter, Framework, LayoutNode};
use crate::json::Spot;
use crate::runtime::{Blueprint, Rulebook};
use crate::source::FileKind;
use crate::state::FieldKind;

pub fn check(rules: &Rulebook, index: usize, layouts: &BTreeMap<String, LayoutNode>, findings: &mut Findings) {
    let (framework, blueprint) = (&rules.frameworks[index], &rules.blueprints[index]);
    for (id, modifier) in &framework.modifiers {
        for (position, key) in modifier.applies_to.iter().enumerate() {
            let unknown = blueprint
                .check_field(&framework.id, key)
                .map(|finding| Diagnostic { severity: Severity::Warning, ..finding });
            findings.extend(
                unknown.map(|finding| {
                    framework.spot.key("modifiers").key(id).key("appliesTo").index(position).mark(finding)
                }),
            );
        }
    }
    for (id, list) in &framework.lists {
        let Ok((held, content)) = rules.framework(&list.of) else { continue };
        let (spot, held) = (framework.spot.key("lists").key(id), &rules.blueprints[held]);
        let unknown = list.distinct_by.as_ref().and_then(|key| held.check_field(&list.of, key));
        findings.extend(unknown.map(|finding| spot.key("distinctBy").mark(finding)));
        for (position, cap) in list.caps.iter().enumerate() {
            check_filter(&cap.filter, content, held, &spot.key("caps").index(position).key("where"), findings);
        }
    }
    for (position, frame) in framework.frames.iter().enumerate() {
        match rules.sources.resolve(&frame.source, FileKind::Layout) {
            Ok(path) => {
                layouts.get(&path).into_iter().for_each(|layout| check_layout(layout, framework, blueprint, findings))
            }
            Err(finding) => findings.push(framework.spot.key("frames").index(position).key("source").mark(finding)),
        }
    }
}

fn check_filter(filter: &Filter, content: &Framework, blueprint: &Blueprint, spot: &Spot, findings: &mut Findings) {
    for (key, condition) in &filter.0 {
        findings.extend(blueprint.check_field(&content.id, key).map(|finding| spot.key(key).mark(finding)));
        let is_plain = blueprint.shape.fields.get(key) == Some(&FieldKind::Stored);
        let Some(input) = content.inputs.get(key).filter(|_| is_plain) else { continue };
        for (operator, value) in condition.operands() {
            let is_comparable = input.value_type.convert(value).is_some()
                || (value.as_number().is_some() && input.value_type.convert(&0.into()).is_some());
            let problem = match operator {
                _ if !is_comparable => Some(Diagnostic::error(
                    "list.condition",
                    format!("`{key}` is {}, and {} is not", input.value_type.noun(), value.quoted()),
                )),
                "eq" | "ne" | "in" => input.check_option(key, value).err(),
                _ => None,
            };
            // The constructor may give the field other values than its input has, so this is not certain.
            findings.extend(problem.map(|finding| {
                spot.key(key).key(operator).mark(Diagnostic { severity: Severity::Warning, ..finding })
            }));
        }
    }
}

fn check_layout(node: &LayoutNode, framework: &Framework, blueprint: &Blueprint, findings: &mut Findings) {
    let unknown = node.key.as_ref().and_then(|key| match node.node_type.as_str() {
        "field" => blueprint.check_field(&framework.id, key),
        "list" => framework.list(key).err(),
        "action" => framework.action(key).err(),
        _ => None,
    });
    findings.extend(unknown.map(|finding| node.spot.key("key").mark(finding)));
    node.children.iter().for_each(|child| check_layout(child, framework, blueprint, findings));
}
