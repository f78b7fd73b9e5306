//! What stands under each key of a framework, an extension and a layout.

use super::part::{Entry, Object, Of, Part};
use crate::engine::editor::index::Index;
use crate::engine::editor::names::{Meaning, Scope};
use crate::engine::framework::Combat;
use crate::source::FileKind;

pub fn value(object: Object<'_>, part: &Part, key: &str) -> Part {
    let index = object.index;
    match (part, key) {
        (Part::Framework(own), _) => framework(index, own, key),
        (Part::Preset(own), _) => preset(index, own, key),
        (Part::Effect { own, holders }, _) => effect(object, own, holders, key),
        (Part::Action(own, id), _) => action(own, id.as_deref(), key),
        (Part::Choice(holders), _) => choice(object, holders, key),
        (Part::Input(declared, name), _) => input(index, declared, name, key),
        (Part::List { owner, held }, _) => list(owner, held, key),
        (Part::Pool(own), _) => pool(object, own, key),
        (Part::Catalogue(catalogue), _) => table(*catalogue, key),
        (Part::Layout(own), _) => layout(object, own, key),
        (Part::Operand(_, holders), "field") => Part::name_in(holders, Scope::Fields),
        (Part::Operand(..), _) | (Part::Migration(_), "rows" | "levels") => part.clone(),
        (Part::Modifier(own), "appliesTo") => Part::name_in(own, Scope::Fields),
        (Part::Modifier(_) | Part::Family, "over") => Part::Name(Meaning {
            scopes: vec![Scope::Frameworks, Scope::Catalogues],
            ..Meaning::UNKNOWN
        }),
        (Part::Handler(_), "run") | (Part::Source(_), "source") => Part::Name(part.meaning()),
        (Part::Roles(own), _) if Combat::FIELD_ROLES.contains(&key) => {
            Part::name_in(own, Scope::Fields)
        }
        (Part::Roles(own), _) => Part::name_in(own, Scope::Actions),
        (Part::Change(own), "at") => Part::ChangePath(own.clone()),
        (Part::Migration(own), "function") => Part::name_in(own, Scope::FunctionsOf),
        _ => Part::Prose,
    }
}

fn framework(index: &Index, own: &Of, key: &str) -> Part {
    let declared = |scope: fn(usize) -> Scope| Meaning::in_each(own, scope).declaring();
    let file = |kind| Part::Source(Meaning::of(Scope::Files(kind)));
    match key {
        "id" => Part::Name(Meaning::of(Scope::Frameworks).declaring()),
        "extends" => Part::name(Scope::Frameworks),
        "constructor" | "scripts" => file(FileKind::Script),
        "frames" | "sections" => file(FileKind::Layout),
        "contentFrom" => file(FileKind::Catalogue),
        "inputs" | "columns" => Part::Entries(declared(Scope::Inputs), Entry::Input),
        "pools" => Part::map(declared(Scope::Pools), Part::Pool(own.clone())),
        "modifiers" => Part::map(declared(Scope::Modifiers), Part::Modifier(own.clone())),
        "lists" => Part::Entries(declared(Scope::Lists), Entry::List(own.clone())),
        "rows" => Part::Entries(declared(Scope::Lists), Entry::RowList),
        "actions" => Part::Entries(declared(Scope::Actions), Entry::Action(own.clone())),
        "catalogues" => Part::Entries(Meaning::of(Scope::Catalogues).declaring(), Entry::Catalogue),
        "families" => Part::map(Meaning::in_each(own, Scope::FunctionsOf), Part::Family),
        "invariants" | "overrides" => Part::name_in(own, Scope::FunctionsOf),
        "levels" => Part::Action(own.clone(), None),
        "combat" => Part::Roles(own.clone()),
        "content" => Part::Preset(own.clone()),
        "choices" => Part::map(Meaning::NONE, Part::Choice(own.clone())),
        "effects" | "grants" | "on" => preset(index, own, key),
        "change" => Part::Change(own.clone()),
        "migrations" => Part::map(Meaning::NONE, Part::Migration(own.clone())),
        // Only a locale's keys have this step.
        "fields" => Part::map(Meaning::in_each(own, Scope::Fields), Part::Prose),
        // A row list is a framework and a list at once.
        _ => list(&holders_of(index, own), own, key),
    }
}

fn holders_of(index: &Index, own: &Of) -> Of {
    let of_one = |&own: &usize| match &index.framework(own).row_of {
        Some((owner, _)) => index.frameworks_named(Some(owner)),
        None => index.framework(own).holders.clone(),
    };
    own.iter().flat_map(of_one).collect()
}

fn conditions(subjects: &Of, holders: &Of) -> Part {
    Part::Conditions {
        subjects: subjects.clone(),
        holders: holders.clone(),
    }
}

fn preset(index: &Index, own: &Of, key: &str) -> Part {
    let holders = holders_of(index, own);
    match key {
        "id" => Part::Name(Meaning::in_each(own, Scope::Presets).declaring()),
        "parameters" => Part::Values(Meaning::in_each(own, Scope::Inputs)),
        "effects" => Part::Effect {
            own: own.clone(),
            holders,
        },
        "grants" => Part::Entries(Meaning::of(Scope::Frameworks), Entry::Presets),
        "choices" => Part::map(Meaning::NONE, Part::Choice(holders)),
        "levels" => Part::map(Meaning::NONE, Part::Preset(own.clone())),
        "requires" => conditions(&holders, &holders),
        "on" => Part::map(
            Meaning::of(Scope::Events).declaring(),
            Part::Handler(own.clone()),
        ),
        _ => Part::Prose,
    }
}

fn effect(object: Object<'_>, own: &Of, holders: &Of, key: &str) -> Part {
    let own_modifiers = Meaning::in_each(own, Scope::Modifiers);
    let modifier = object.text_at("modifier").unwrap_or_default();
    let acts_on_itself =
        holders.is_empty() || !object.index.resolve(&own_modifiers, modifier).is_empty();
    let holders = if acts_on_itself { own } else { holders };
    match key {
        "modifier" => Part::name_in(holders, Scope::Modifiers),
        "amount" => Part::Operand(Meaning::in_each(own, Scope::Fields), holders.clone()),
        "target" => Part::name_in(own, Scope::Inputs),
        "when" => conditions(holders, holders),
        "where" => conditions(own, holders),
        "for" => conditions(&Of::new(), holders),
        _ => Part::Prose,
    }
}

fn action(own: &Of, id: Option<&str>, key: &str) -> Part {
    let arguments =
        Meaning::in_each(own, |own| Scope::Arguments(own, id.map(str::to_owned))).declaring();
    match key {
        "parameters" => Part::Entries(arguments, Entry::Input),
        "choose" => Part::map(arguments, Part::Choice(own.clone())),
        "requires" => conditions(own, own),
        "take" | "check" => Part::name_in(own, Scope::FunctionsOf),
        _ => Part::Prose,
    }
}

fn choice(object: Object<'_>, holders: &Of, key: &str) -> Part {
    let index = object.index;
    let lists = Meaning::in_each(holders, Scope::Lists);
    let offered = || match object.text_at("from") {
        Some(list) => index.held_by_any(&lists, list),
        None if object.get("combatant").is_some() => {
            index.frameworks_where(|it| it.combat.is_some())
        }
        None => object.framework_at("of"),
    };
    match key {
        "of" => Part::name(Scope::Frameworks),
        "from" | "into" => Part::Name(lists),
        // A change reaches the options without the `of` beside them.
        "options" if offered().is_empty() => Part::Name(index.any_preset()),
        "options" => Part::name_in(&offered(), Scope::Presets),
        "where" => conditions(&offered(), holders),
        "count" => Part::Operand(Meaning::NONE, holders.clone()),
        _ => Part::Prose,
    }
}

fn input(index: &Index, declared: &Meaning, name: &str, key: &str) -> Part {
    let owners = declared.scopes.iter().filter_map(|scope| match scope {
        Scope::Arguments(owner, _) => Some(*owner),
        _ => None,
    });
    match key {
        "options" | "defaultValue" => Part::Name(index.values_of(declared, name)),
        "optionsFrom" => Part::Operand(
            Meaning::any_of(vec![Scope::Frameworks, Scope::Catalogues]),
            owners.collect(),
        ),
        "type" => Part::name(Scope::words(&[
            "text", "integer", "number", "boolean", "tags",
        ])),
        _ => Part::Prose,
    }
}

/// Also for a list's caps.
fn list(owner: &Of, held: &Of, key: &str) -> Part {
    match key {
        "of" => Part::name(Scope::Frameworks),
        "distinctBy" | "fixed" => Part::name_in(held, Scope::Fields),
        "caps" => Part::List {
            owner: owner.clone(),
            held: held.clone(),
        },
        "where" => conditions(held, owner),
        _ => Part::Prose,
    }
}

fn pool(object: Object<'_>, own: &Of, key: &str) -> Part {
    let lists = Meaning::in_each(own, Scope::RowLists);
    match key {
        "inputs" | "methodInput" => Part::name_in(own, Scope::Inputs),
        "rows" => Part::Name(lists),
        "column" => {
            let rows = object
                .index
                .held_by_any(&lists, object.text_at("rows").unwrap_or_default());
            Part::name_in(&rows, Scope::Inputs)
        }
        "methods" => Part::Operand(Meaning::NONE, own.clone()),
        _ => Part::Prose,
    }
}

fn table(catalogue: Option<usize>, key: &str) -> Part {
    match (catalogue, key) {
        (_, "source") => Part::name(Scope::Files(FileKind::Catalogue)),
        (Some(of), "columns") => {
            Part::Entries(Meaning::of(Scope::Columns(of)).declaring(), Entry::Input)
        }
        (Some(of), "key" | "range") => Part::name(Scope::Columns(of)),
        (Some(of), "rows") => Part::TableRow(Scope::Rows(of)),
        _ => Part::Prose,
    }
}

fn layout(object: Object<'_>, own: &Of, key: &str) -> Part {
    let lists = Meaning::in_each(own, Scope::Lists);
    let held = |list: &str| {
        object
            .index
            .held_by_any(&lists, object.text_at(list).unwrap_or_default())
    };
    match (key, object.text_at("type")) {
        ("children", _) => Part::Layout(own.clone()),
        ("type", _) => {
            const TYPES: [&str; 9] = [
                "stack", "row", "section", "field", "list", "track", "clock", "action", "text",
            ];
            Part::name(Scope::words(&TYPES))
        }
        ("action", _) | ("key", Some("action")) => Part::name_in(own, Scope::Actions),
        ("list", _) | ("key", Some("list")) => Part::Name(lists.clone()),
        ("key" | "max", _) if object.get("list").is_some() => {
            Part::name_in(&held("list"), Scope::Fields)
        }
        ("key" | "max", _) => Part::name_in(own, Scope::Fields),
        ("columns" | "groupBy", _) => Part::name_in(&held("key"), Scope::Fields),
        _ => Part::Prose,
    }
}
