//! The routes that look at a saved world, or play in it.

use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::reply::{Rejection, Reply, with_excerpts};
use super::request::Request;
use super::view;
use super::workbench::Workbench;
use super::world_file::{WorldFile, check_name, require_inside};
use crate::engine::scenario::{Step, record};
use crate::engine::world::Plan;
use crate::json::pretty;
use crate::terminal::init;

pub fn list(workbench: &Workbench, _: &Request) -> Reply {
    let files = std::fs::read_dir(&workbench.saves)
        .into_iter()
        .flatten()
        .flatten();
    let mut names: Vec<String> = files
        .filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(".json")?.to_owned()))
        .collect();
    names.retain(|name| check_name(name).is_ok());
    names.sort();
    let describe = |name: &String| match WorldFile::named(workbench, name)
        .and_then(|file| file.open())
    {
        Ok((_, mut world, _)) => {
            json!({ "name": name, "elements": view::elements(&mut world), "diagnostics": [] })
        }
        Err(Rejection { error, .. }) => {
            json!({ "name": name, "elements": [], "diagnostics": with_excerpts(error.diagnostics()) })
        }
    };
    Ok(json!({ "worlds": names.iter().map(describe).collect::<Json>() }))
}

pub fn show(file: &WorldFile<'_>, request: &Request) -> Reply {
    #[derive(Deserialize)]
    struct Query {
        element: Option<String>,
    }
    file.show(request.query::<Query>()?.element.as_deref())
}

pub fn explain(file: &WorldFile<'_>, request: &Request) -> Reply {
    #[derive(Deserialize)]
    struct Query {
        element: Option<String>,
        row: Option<String>,
        field: String,
    }
    let (
        Query {
            element,
            row,
            field,
        },
        (_, mut world, _),
    ) = (request.query()?, file.open()?);
    let element = world.named_or_first(element.as_deref())?;
    let row = row
        .map(|id| world.machine().row_named(&element, &id))
        .transpose()?;
    Ok(json!(world.explain(&row.unwrap_or(element), &field)?))
}

pub fn options(file: &WorldFile<'_>, request: &Request) -> Reply {
    #[derive(Deserialize)]
    struct Query {
        element: Option<String>,
        slot: String,
    }
    let (Query { element, slot }, (_, mut world, _)) = (request.query()?, file.open()?);
    let element = world.named_or_first(element.as_deref())?;
    world.build(&element, &Plan::new().pick(&slot, [""; 0]).drop_invalid())?;
    let options = world.options(&element, &slot)?;
    Ok(json!({ "options": view::named(&mut world, &options) }))
}

pub fn step(file: &WorldFile<'_>, request: &Request) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        version: String,
        step: Step,
    }
    let Body { version, step } =
        request.checked_body(|Body { step, .. }, location, findings| {
            match step.is_plain_request() {
                true => step.check_form(&location.key("step"), findings),
                false => findings.push(location.key("step").error(
                    "serve.request",
                    "a step that is played has no `rolls`, `times` or expectations",
                )),
            }
        })?;
    file.change(Some(&version), |world| {
        step.ask(world, &world.named_or_first(step.element.as_deref())?)?;
        Ok(step.element.clone())
    })
}

pub fn combat(file: &WorldFile<'_>, request: &Request) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        version: String,
        deed: Deed,
        element: Option<String>,
        amount: Option<i64>,
    }
    #[derive(Deserialize)]
    #[serde(rename_all = "lowercase")]
    enum Deed {
        Start,
        Damage,
        Heal,
    }
    let Body {
        version,
        deed,
        element,
        amount,
    } = request.body()?;
    let blow = element.as_deref().zip(amount);
    if blow.is_none() && !matches!(deed, Deed::Start) {
        return Err(Rejection::new(
            StatusCode::BAD_REQUEST,
            "`damage` and `heal` need `element` and `amount`",
        ));
    }
    file.change(Some(&version), |world| {
        match (deed, blow) {
            (Deed::Damage, Some((id, amount))) => {
                world.damage(&world.element_named(id)?, amount)?;
            }
            (Deed::Heal, Some((id, amount))) => {
                world.heal(&world.element_named(id)?, amount)?;
            }
            _ => drop(world.start_combat()?),
        }
        Ok(element.clone())
    })
}

pub fn undo(file: &WorldFile<'_>, request: &Request) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        version: String,
        element: Option<String>,
    }
    let Body { version, element } = request.body()?;
    file.change(Some(&version), |world| world.undo().map(|_| element))
}

pub fn scenario(file: &WorldFile<'_>, request: &Request) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        version: String,
        id: String,
    }
    let Body { version, id } = request.body()?;
    check_name(&id)?;
    let (name, root) = (format!("scenarios/played/{id}.json"), &file.workbench.root);
    let path = root.join(&name);
    require_inside(root, &path)?;
    let scenario = record(&file.open_version(&version)?.1, &id)?;
    if path.exists() || file.workbench.loaded().suite.has(&id) {
        return Err(Rejection::new(
            StatusCode::CONFLICT,
            format!("there already is a scenario `{id}`"),
        ));
    }
    init::create(&path, pretty(&scenario).as_bytes())?;
    Ok(json!({ "file": name }))
}
