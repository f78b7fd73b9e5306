//! What stands under each key of a scenario.

use super::part::{Entry, Object, Of, Others, Part};
use crate::engine::editor::index::Index;
use crate::engine::editor::names::{Meaning, Scope, Trust};
use crate::engine::editor::syntax::{Member, Shape};
use crate::engine::editor::types::Type;
use crate::source::FileKind;

pub fn value(object: Object<'_>, part: &Part, key: &str) -> Part {
    match part {
        Part::Step(own, others) => step(object, own, others, key),
        Part::Write(own, others) => write(object, &subject(object, own, others), key),
        _ => scenario(object, key),
    }
}

/// Also for one of its `others`.
fn scenario(object: Object<'_>, key: &str) -> Part {
    let own = object.framework_at("framework");
    let catalogue = object.text_at("catalogue");
    let catalogue = catalogue.and_then(|id| object.index.rules().catalogues.get_index_of(id));
    match (key, catalogue) {
        ("id", _) => Part::Name(Meaning::of(Scope::Scenarios).declaring()),
        ("framework", _) => Part::name(Scope::Frameworks),
        ("expectedRefusal", _) => Part::name(Scope::Refusals),
        ("catalogue", _) => Part::name(Scope::Catalogues),
        ("text", _) => Part::name(Scope::Files(FileKind::Template)),
        ("values", _) => {
            let template = object.index.document_meant(
                object.text_at("text").unwrap_or_default(),
                FileKind::Template,
            );
            let known = template.map(|it| Scope::Placeholders(it.path().to_owned()));
            Part::map(
                Meaning::any_of(Vec::from_iter(known)).at_most(Trust::Unknown),
                Part::Prose,
            )
        }
        ("expectedRows", Some(of)) => Part::map(
            Meaning::of(Scope::Rows(of)),
            Part::Values(Meaning::of(Scope::Columns(of))),
        ),
        // These have the names of an earlier version.
        ("parameters", _) if object.get("savedVersion").is_some() => Part::Prose,
        ("parameters", _) => Part::Values(Meaning::in_each(&own, Scope::Inputs)),
        ("others", _) => Part::map(Meaning::NONE, Part::Scenario),
        ("actions", _) => Part::Step(own, others(object)),
        ("poolRolls", _) => Part::map(Meaning::in_each(&own, Scope::Pools), Part::Prose),
        ("expectedValues", _) => Part::Values(Meaning::in_each(&own, Scope::Fields)),
        ("expectedLists", _) => Part::Values(Meaning::in_each(&own, Scope::Lists)),
        ("expectedModifiers", _) => Part::Values(Meaning::in_each(&own, Scope::Modifiers)),
        ("description" | "element" | "expectedError" | "expectedOutputs", _) => Part::Prose,
        _ => Part::Foreign,
    }
}

fn others(scenario: Object<'_>) -> Others {
    let Some(Shape::Object(members)) = scenario.get("others").map(|others| &others.node.shape)
    else {
        return Vec::new();
    };
    let other = |member: &Member| {
        let id = member.value.text_at("framework", scenario.text);
        (
            scenario.text[member.key.clone()].to_owned(),
            scenario.index.frameworks_named(id),
        )
    };
    members.iter().map(other).collect()
}

/// The frameworks of the element that a step or a write is about.
fn subject(object: Object<'_>, own: &Of, others: &Others) -> Of {
    match object.text_at("element") {
        _ if object.get("create").is_some() => object.framework_at("create"),
        Some(id) => element(object.index, id, others).unwrap_or_else(|| own.clone()),
        None => own.clone(),
    }
}

/// An id that the engine gives out, such as `charm-1` or `cargo-2`, starts with its framework or row list.
pub fn element(index: &Index, id: &str, others: &Others) -> Option<Of> {
    if let Some((_, frameworks)) = others.iter().find(|(other, _)| other == id) {
        return Some(frameworks.clone());
    }
    let (stem, _) = id.rsplit_once('-')?;
    Some(index.frameworks_where(|it| it.id_stem() == stem)).filter(|found| !found.is_empty())
}

fn step(object: Object<'_>, own: &Of, others: &Others, key: &str) -> Part {
    let subject = subject(object, own, others);
    let of_subject = |scope: fn(usize) -> Scope| Meaning::in_each(&subject, scope);
    let decisions = || Part::Values(of_subject(|of| Scope::Arguments(of, None)));
    match key {
        "action" => Part::Name(of_subject(Scope::Actions)),
        "create" => Part::name(Scope::Frameworks),
        "expectedRefusal" => Part::name(Scope::Refusals),
        "parameters" | "choose" => Part::Values(given_to_request(object, &subject, others)),
        "edit" => Part::Values(of_subject(Scope::Inputs)),
        "levelUp" => decisions(),
        "rebuild" => Part::map(Meaning::NONE, decisions()),
        "addRow" => Part::Name(of_subject(Scope::RowLists)),
        "unpin" => Part::Name(of_subject(Scope::Fields)),
        "expectedValuesAfter" | "pin" => Part::Values(of_subject(Scope::Fields)),
        "expectedRows" => Part::Entries(of_subject(Scope::RowLists), Entry::Rows),
        "expectedEffects" => Part::map(of_subject(Scope::Modifiers), Part::Prose),
        "expectedWrites" => Part::Write(own.clone(), others.clone()),
        "picks" | "expectedOptions" | "expectedOpenChoices" => Part::Path,
        "expectedOdds" => Part::Odds(subject, others.clone()),
        "poolRolls" => Part::map(of_subject(Scope::Pools), Part::Prose),
        "answers" | "remove" | "rollPool" => Part::Unknown,
        _ => Part::Prose,
    }
}

/// What the keys of a step's `parameters` are.
fn given_to_request(step: Object<'_>, subject: &Of, others: &Others) -> Meaning {
    let index = step.index;
    if let Some(id) = step.text_at("action") {
        return Meaning::in_each(subject, |of| Scope::Arguments(of, Some(id.to_owned())));
    }
    let frameworks = match (step.text_at("addRow"), step.text_at("setRow")) {
        (Some(list), _) => index.held_by_any(&Meaning::in_each(subject, Scope::Lists), list),
        (_, Some(row)) => element(index, row, others).unwrap_or_default(),
        _ => subject.clone(),
    };
    Meaning::in_each(&frameworks, Scope::Inputs)
}

fn write(object: Object<'_>, subject: &Of, key: &str) -> Part {
    let fields = Meaning::in_each(subject, Scope::Fields);
    let written = object.text_at("key").unwrap_or_default();
    match (key, object.text_at("op").unwrap_or_default()) {
        ("key", "create" | "delete") => Part::name(Scope::Frameworks),
        ("key", "choice.pick") => Part::Path,
        ("key", _) => Part::Name(fields),
        ("value", "choice.pick") => Part::Name(object.index.any_preset()),
        ("value", "level.set") => {
            Part::Values(Meaning::in_each(subject, |of| Scope::Arguments(of, None)))
        }
        ("value", "row.add" | "row.set") => Part::Values(Meaning::in_each(
            &object.index.held_by_any(&fields, written),
            Scope::Fields,
        )),
        ("value", _) => Part::Name(object.index.values_of(&fields, written)),
        _ => Part::Prose,
    }
}

/// A plugin's scenario is read by its words alone: what stands under `ships` or `expectedShips` is
/// likely to have the fields of the framework `ship`.
pub fn foreign(index: &Index, key: &str) -> (Meaning, Part) {
    let (words, is_by_id) = key
        .strip_prefix("expected")
        .map_or((key, false), |rest| (rest, true));
    let mut name = String::new();
    for character in words.chars() {
        if character.is_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.extend(character.to_lowercase());
    }
    let part = match index.type_named(&name) {
        Type::Keyed(fields) if is_by_id => Part::Values(fields),
        Type::List(item) => match *item {
            Type::Keyed(fields) if is_by_id => Part::map(Meaning::NONE, Part::Values(fields)),
            Type::Keyed(fields) => Part::Values(fields),
            _ => Part::Foreign,
        },
        _ => Part::Foreign,
    };
    (Meaning::UNKNOWN, part)
}
