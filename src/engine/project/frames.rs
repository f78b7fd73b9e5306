//! The layout of each frame, with the sections that extensions add, held against its framework.

use std::collections::BTreeMap;

use crate::diagnostic::{Diagnostic, Findings};
use crate::engine::framework::LayoutNode;
use crate::engine::runtime::Rulebook;
use crate::json::JsonLocation;
use crate::source::FileKind;
use crate::value::Value;

/// By the id of each frame whose file can be read: its layout. `files` are the layouts by path.
pub fn layouts_of(
    rules: &Rulebook,
    index: usize,
    files: &BTreeMap<String, LayoutNode>,
    findings: &mut Findings,
) -> BTreeMap<String, LayoutNode> {
    let framework = &rules.frameworks[index];
    let read = |source: &str, owner: &JsonLocation, findings: &mut Findings| {
        let path = rules.sources.resolve(source, FileKind::Layout);
        let path = findings.keep(path.map_err(|finding| owner.key("source").mark(finding)))?;
        files.get(&path).cloned()
    };
    let mut layouts = BTreeMap::new();
    for (position, frame) in framework.frames.iter().enumerate() {
        let location = framework.location.key("frames").index(position);
        if let Some(layout) = read(&frame.source, &location, findings) {
            layouts.insert(frame.id.clone(), layout);
        }
    }
    let ids = || framework.frames.iter().map(|frame| &frame.id);
    for section in framework
        .extensions
        .iter()
        .flat_map(|extension| &extension.sections)
    {
        if ids().all(|id| *id != section.frame) {
            let message = format!("`{}` has no frame `{}`", framework.id, section.frame);
            let finding = section
                .location
                .key("frame")
                .error("reference.frame", message);
            findings.push(finding.suggest(&section.frame, ids()));
        }
        if let Some(added) = read(&section.source, &section.location, findings)
            && let Some(layout) = layouts.get_mut(&section.frame)
        {
            findings.keep(layout.add(section, added));
        }
    }
    let removed: Vec<&String> = framework.removed().collect();
    for layout in layouts.values_mut() {
        layout.leave_out(&removed);
        check_layout(layout, rules, index, findings);
    }
    layouts
}

fn check_layout(node: &LayoutNode, rules: &Rulebook, index: usize, findings: &mut Findings) {
    let (framework, blueprint) = (&rules.frameworks[index], &rules.blueprints[index]);
    let entries = node
        .key
        .as_ref()
        .and_then(|key| rules.frameworks.get_full(&framework.lists.get(key)?.of));
    for (position, column) in node.columns.iter().enumerate() {
        let unknown =
            entries.and_then(|(entries, id, _)| rules.blueprints[entries].check_field(id, column));
        findings.extend(
            unknown.map(|finding| node.location.key("columns").index(position).mark(finding)),
        );
    }
    if let (Some(field), Some((entries, id, _))) = (&node.group_by, entries) {
        let unknown = rules.blueprints[entries].check_field(id, field);
        findings.extend(unknown.map(|finding| node.location.key("groupBy").mark(finding)));
    }
    if node.is_gauge() {
        check_gauge(node, rules, index, findings);
    }
    let unknown = node
        .key
        .as_ref()
        .and_then(|key| match node.node_type.as_str() {
            "field" => blueprint.check_field(&framework.id, key),
            "list" => framework.list(key).err(),
            "action" => framework.action(key).err(),
            _ => None,
        });
    findings.extend(unknown.map(|finding| node.location.key("key").mark(finding)));
    node.children
        .iter()
        .for_each(|child| check_layout(child, rules, index, findings));
}

fn check_gauge(node: &LayoutNode, rules: &Rulebook, index: usize, findings: &mut Findings) {
    let framework = &rules.frameworks[index];
    let mut report = |key, problem: Option<Diagnostic>| {
        findings.extend(problem.map(|finding| node.location.key(key).mark(finding)));
    };
    let subject = match node.list.as_ref().map(|key| framework.row_list(key)) {
        None => Some(index),
        Some(Ok(list)) => rules.frameworks.get_index_of(&list.of),
        Some(Err(unknown)) => return report("list", Some(unknown)),
    };
    for (key, field) in [
        ("key", node.key.as_deref()),
        ("max", node.max.as_ref().and_then(Value::as_text)),
    ] {
        if let (Some(subject), Some(field)) = (subject, field) {
            report(
                key,
                rules.blueprints[subject].check_field(&rules.frameworks[subject].id, field),
            );
        }
    }
    let Some(id) = &node.action else { return };
    let problem = match framework.action(id) {
        Ok(action)
            if action.parameters.is_empty()
                || (node.list.is_some() && action.choose.is_empty()) =>
        {
            let message = format!(
                "`{id}` must take the new value as its first parameter, and a row as its first choice if there is a `list`"
            );
            Some(Diagnostic::error("reference.action", message))
        }
        other => other.err(),
    };
    report("action", problem);
}
