//! The creation form's routes: rolling, checking while the player types, and creating.

use std::io::{self, Write};

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};

use super::drafts::{Draft, Drafts};
use super::extract::{Body, Query};
use super::reply::{Rejection, Reply};
use super::state::{Language, Shared};
use super::world_file::{WorldAnswer, WorldFile};
use crate::value::Values;
use crate::view::{Form, FormView};
use crate::workspace::{plain, random_seed};
use crate::{Result, Roll, Session, World};

#[derive(Deserialize)]
pub struct RollRequest {
    framework: String,
    pool: String,
    draft: Option<String>,
}

pub async fn roll(
    State(workbench): Shared,
    language: Language,
    Body(request): Body<RollRequest>,
) -> Reply<Draft> {
    let RollRequest {
        framework,
        pool,
        draft,
    } = request;
    let rolls =
        World::new(&workbench.project(&language)?, random_seed()).roll_pool(&framework, &pool)?;
    // Whoever runs the server sees every attempt.
    let shown: Vec<String> = rolls.iter().map(Roll::to_string).collect();
    let mut drafts = workbench.drafts();
    let draft = drafts.add_attempt(draft.as_deref(), &framework, &pool, rolls)?;
    let line = format!(
        "rolled {pool} for {framework} {}: {}",
        draft.id,
        shown.join("; ")
    );
    _ = writeln!(io::stderr(), "{}", plain(line));
    Ok(Json(draft))
}

#[derive(Deserialize)]
pub struct KeptQuery {
    framework: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct KeptAnswer {
    kept: Option<Draft>,
}

pub async fn kept(State(workbench): Shared, Query(query): Query<KeptQuery>) -> Reply<KeptAnswer> {
    let kept = workbench.drafts().latest(&query.framework)?;
    Ok(Json(KeptAnswer { kept }))
}

#[derive(Deserialize)]
pub struct CheckRequest {
    framework: Option<String>,
    draft: Option<String>,
    world: Option<String>,
    element: Option<String>,
    inputs: Values,
}

pub async fn check(
    State(workbench): Shared,
    language: Language,
    Body(request): Body<CheckRequest>,
) -> Reply<FormView> {
    let project = workbench.project(&language)?;
    if let Some(name) = &request.world {
        let mut session =
            Session::new(WorldFile::named(&workbench, name, &language)?.open()?.world);
        return Ok(Json(session.check(
            None,
            request.element.as_deref(),
            request.inputs,
        )?));
    }
    let Some(framework) = &request.framework else {
        let message = "a check needs `framework` or `world`";
        return Err(Rejection::new(StatusCode::BAD_REQUEST, message));
    };
    let mut form = filled_form(&World::new(&project, 0), framework, &request.inputs)?;
    // Rolls that the server has forgotten come out as one of the form's problems.
    if let Some(id) = &request.draft
        && let Ok(draft) = workbench.drafts().get(id, framework)
    {
        enter_rolls(&mut form, &draft);
    }
    Ok(Json(form.view()))
}

#[derive(Deserialize)]
pub struct CreateRequest {
    /// Without one, the world is new.
    version: Option<String>,
    framework: String,
    inputs: Values,
    draft: Option<String>,
}

pub async fn create(file: WorldFile, Body(request): Body<CreateRequest>) -> Reply<WorldAnswer> {
    // Held throughout, so that two requests cannot both spend one draft.
    let mut drafts = file.workbench.drafts();
    let answer = if let Some(version) = &request.version {
        let mut open = file.open_version(version)?;
        let id = add_element(&mut open.world, &request, &drafts)?;
        file.save_and_show(open, Some(&id))?
    } else {
        let mut world = file.begin()?;
        let id = add_element(&mut world, &request, &drafts)?;
        file.save_new_and_show(world, &id)?
    };
    // The element is saved by now, so the request has succeeded whatever becomes of its draft.
    if let Some(id) = &request.draft
        && let Err(failed) = drafts.end(id)
    {
        _ = writeln!(io::stderr(), "{}", plain(failed.error.to_string()));
    }
    Ok(answer)
}

/// Gives its id.
fn add_element(
    world: &mut World,
    request: &CreateRequest,
    drafts: &Drafts,
) -> Result<String, Rejection> {
    let mut form = filled_form(world, &request.framework, &request.inputs)?;
    if let Some(id) = &request.draft
        && !form.rolled_pools().is_empty()
    {
        enter_rolls(&mut form, &drafts.get(id, &request.framework)?);
    }
    let created = world.execute(&form.command())?.created;
    Ok(created
        .map(|element| element.id().to_owned())
        .unwrap_or_default())
}

fn filled_form(world: &World, framework: &str, inputs: &Values) -> Result<Form> {
    let mut form = world.form(framework)?;
    for (key, value) in inputs {
        form.set(key, value.clone());
    }
    Ok(form)
}

fn enter_rolls(form: &mut Form, draft: &Draft) {
    for (pool, rolls) in &draft.rolls {
        form.set_rolls(pool, rolls.clone());
    }
}
