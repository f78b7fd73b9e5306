//! The project as the browser needs to know it.

use std::collections::BTreeMap;

use axum::http::StatusCode;
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

use super::reply::{Rejection, Reply, with_excerpts};
use super::request::Request;
use super::workbench::Workbench;
use crate::diagnostic::Findings;
use crate::dice::Dice;
use crate::engine::framework::{
    Combat, Framework, Input, LayoutNode, List, ListKind, Method, Pool, load_layouts,
};
use crate::engine::runtime::Rulebook;
use crate::source::FileKind;

pub fn project(workbench: &Workbench, _: &Request) -> Reply {
    let (revision, loaded) = (workbench.revision(), workbench.loaded());
    let rules = loaded.project.rules();
    let layouts = load_layouts(&rules.sources, &rules.limits, &mut Findings::default());
    // The elements of QVS come from a game, and never from a form.
    let is_offered = |framework: &&Framework| {
        loaded.errors.is_empty() && framework.row_of.is_none() && !crate::qvs::owns(framework)
    };
    let frameworks = rules
        .frameworks
        .values()
        .filter(is_offered)
        .map(|declared| framework(declared, rules, &layouts));
    Ok(json!({
        "name": workbench.name,
        "revision": revision,
        "loads": loaded.errors.is_empty(),
        "diagnostics": with_excerpts(&loaded.findings),
        "frameworks": frameworks.collect::<Json>(),
        "templates": rules.templates.keys().collect::<Vec<_>>(),
        "hasGame": workbench.game.is_some(),
    }))
}

/// It comes from what has been loaded, so no path can lead anywhere else.
pub fn source(workbench: &Workbench, request: &Request) -> Reply {
    #[derive(Deserialize)]
    struct Query {
        path: String,
    }
    let (Query { path }, loaded) = (request.query()?, workbench.loaded());
    let rules = loaded.project.rules();
    let file = rules
        .sources
        .read_one(&path, &rules.limits, &mut Findings::default());
    let file = file.ok_or_else(|| {
        Rejection::new(
            StatusCode::NOT_FOUND,
            format!("the project has no readable file `{path}`"),
        )
    })?;
    Ok(json!({ "path": path, "text": file.text }))
}

fn framework(
    framework: &Framework,
    rules: &Rulebook,
    layouts: &BTreeMap<String, LayoutNode>,
) -> Json {
    let actions = framework.actions.iter().map(|(id, action)| {
        let (parameters, choices) = (inputs(&action.parameters), action.choose.keys().collect::<Vec<_>>());
        json!({ "id": id, "label": action.label, "description": action.description, "parameters": parameters, "choices": choices })
    });
    let frames = framework.frames.iter().map(|frame| {
        let layout = rules
            .sources
            .resolve(&frame.source, FileKind::Layout)
            .ok()
            .and_then(|path| layouts.get(&path));
        json!({ "id": frame.id, "default": frame.default, "layout": layout })
    });
    let levels = framework.levels.as_ref().map(|levels| {
        json!({ "max": levels.max, "class": levels.class().map(|(key, _)| key), "parameters": inputs(&levels.decisions.parameters) })
    });
    let roles = |combat: &Combat| {
        let roles = Combat::FIELD_ROLES.into_iter().chain(Combat::ACTION_ROLES);
        roles
            .map(|role| (role.to_owned(), json!(combat.named(role))))
            .collect::<Map<_, _>>()
    };
    let modifiers = framework
        .modifiers
        .iter()
        .map(|(key, modifier)| json!({ "key": key, "label": modifier.label }));
    json!({
        "id": framework.id,
        "name": framework.name,
        "description": framework.description,
        "elementType": framework.element_type,
        "inputs": inputs(&framework.inputs),
        "pools": framework.pools.iter().map(pool).collect::<Json>(),
        "modifiers": modifiers.collect::<Json>(),
        "lists": framework.lists.iter().map(|(key, declared)| list(key, declared, rules)).collect::<Json>(),
        "actions": actions.collect::<Json>(),
        "frames": frames.collect::<Json>(),
        "levels": levels,
        "combat": framework.combat.as_ref().map(roles),
        "presets": framework.content.len(),
    })
}

fn inputs(inputs: &IndexMap<String, Input>) -> Json {
    let describe = |(
        key,
        Input {
            label,
            value_type,
            min,
            max,
            options,
            default_value,
            ..
        },
    ): (&String, &Input)| json!({ "key": key, "label": label, "type": value_type, "min": min, "max": max, "options": options, "default": default_value });
    inputs.iter().map(describe).collect()
}

fn pool((id, pool): (&String, &Pool)) -> Json {
    let method = |method: Method<'_>| {
        let (min, max) = method.range().map(|range| range.into_inner()).unzip();
        let values = Some(method.listed_values()).filter(|values| !values.is_empty());
        let dice = pool.dice().filter(|_| matches!(method, Method::Roll(_)));
        let dice = dice.as_ref().map(Dice::notation);
        json!({ "name": method.name(), "min": min, "max": max, "values": values, "costs": method.costs(), "dice": dice })
    };
    json!({
        "id": id,
        "label": pool.label,
        "inputs": pool.inputs,
        "rows": pool.rows,
        "column": pool.column,
        "methodInput": pool.method_input,
        "methods": pool.methods.iter().map(method).collect::<Json>(),
    })
}

fn list(key: &str, list: &List, rules: &Rulebook) -> Json {
    let (kind, editable) = match list.kind {
        ListKind::Added => ("added", None),
        ListKind::Rows { editable } => ("rows", Some(editable)),
        ListKind::Granted => ("granted", None),
        ListKind::Picked => ("picked", None),
    };
    let columns = editable
        .and(rules.frameworks.get(&list.of))
        .map(|rows| inputs(&rows.inputs));
    let fixed = editable.map(|_| &list.fixed);
    json!({ "key": key, "label": list.label, "kind": kind, "max": list.max, "editable": editable, "fixed": fixed, "columns": columns })
}
