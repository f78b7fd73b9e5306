//! The layout of each frame, with the sections that extensions add, held against its framework.

use std::collections::BTreeMap;

use crate::diagnostic::Findings;
use crate::engine::framework::LayoutNode;
use crate::engine::runtime::Rulebook;
use crate::json::JsonLocation;
use crate::source::FileKind;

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
