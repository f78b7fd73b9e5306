//! The creation form's routes: rolling, checking while the player types, and creating.

use std::io::Write;

use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

use super::drafts::Drafts;
use super::reply::{Rejection, Reply};
use super::request::Request;
use super::view;
use super::workbench::Workbench;
use super::world_file::WorldFile;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::framework::{Framework, Pool, PoolRolls, accept_inputs};
use crate::engine::runtime::Birth;
use crate::engine::state::Origin;
use crate::engine::world::World;
use crate::terminal::{render, settings};
use crate::value::{Value, Values, borrowed};

pub fn roll(workbench: &Workbench, request: &Request) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        framework: String,
        pool: String,
        draft: Option<String>,
    }
    let Body {
        framework,
        pool,
        draft,
    } = request.body()?;
    let rolls =
        World::new(&workbench.project()?, settings::seed(None)).roll_pool(&framework, &pool)?;
    let mut drafts = workbench.drafts();
    // A player who rolls again loses nothing if the server has forgotten the earlier rolls.
    let id = draft
        .filter(|id| drafts.get(id, &framework).is_ok())
        .unwrap_or_else(|| drafts.begin(&framework));
    let shown: Vec<String> = rolls.iter().map(render::roll).collect();
    _ = writeln!(
        std::io::stderr(),
        "{}",
        render::plain(format!(
            "rolled {pool} for {framework} {id}: {}",
            shown.join("; ")
        ))
    );
    let draft = drafts.get(&id, &framework)?;
    draft.add(&pool, rolls);
    let mut answer = json!(draft);
    answer["draft"] = id.into();
    Ok(answer)
}

/// The draft's rolls for the pools that these inputs have rolled.
fn chosen_rolls(
    drafts: &mut Drafts,
    draft: Option<&str>,
    framework: &Framework,
    inputs: &Values,
) -> Result<PoolRolls> {
    let is_rolled = |id: &String| {
        framework
            .pools
            .get(id)
            .is_some_and(|pool| pool.chosen_dice(&framework.inputs, inputs).is_some())
    };
    let Some(id) = draft.filter(|_| framework.pools.keys().any(is_rolled)) else {
        return Ok(PoolRolls::new());
    };
    Ok(drafts
        .get(id, &framework.id)?
        .rolls
        .clone()
        .into_iter()
        .filter(|(id, _)| is_rolled(id))
        .collect())
}

pub fn create(file: &WorldFile<'_>, request: &Request) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        version: Option<String>,
        framework: String,
        inputs: Values,
        draft: Option<String>,
    }
    let Body {
        version,
        framework,
        inputs,
        draft,
    } = request.body()?;
    // Held throughout, so that two requests cannot both spend one draft.
    let mut drafts = file.workbench.drafts();
    let answer = file.change(version.as_deref(), |world| {
        let rolls = chosen_rolls(
            &mut drafts,
            draft.as_deref(),
            world.project.rules().framework(&framework)?.1,
            &inputs,
        )?;
        Ok(Some(
            world
                .create_with_rolls(&framework, inputs, rolls)?
                .id()
                .to_owned(),
        ))
    })?;
    draft.iter().for_each(|id| drafts.end(id));
    Ok(answer)
}

pub fn check(workbench: &Workbench, request: &Request) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        framework: Option<String>,
        draft: Option<String>,
        world: Option<String>,
        element: Option<String>,
        inputs: Values,
    }
    let (body, project): (Body, _) = (request.body()?, workbench.project()?);
    let (framework, inputs, rolls, outcome) = match (&body.world, &body.framework) {
        (Some(name), _) => {
            let (_, mut world, _) = WorldFile::named(workbench, name)?.open()?;
            let element = world.named_or_first(body.element.as_deref())?;
            let record = world.store.living(&element)?;
            let (inputs, rolls) = (
                Values::clone(&record.inputs)
                    .into_iter()
                    .chain(body.inputs.clone())
                    .collect(),
                record.rolls.clone(),
            );
            let outcome = world.edit(&element, borrowed(&body.inputs)).map(drop);
            (
                project.rules().framework(element.framework())?.1,
                inputs,
                rolls,
                outcome,
            )
        }
        (None, Some(id)) => {
            let framework = project.rules().framework(id)?.1;
            let rolls = chosen_rolls(
                &mut workbench.drafts(),
                body.draft.as_deref(),
                framework,
                &body.inputs,
            )
            .unwrap_or_default();
            let outcome = World::new(&project, 0)
                .create_with_rolls(id, body.inputs.clone(), rolls.clone())
                .map(drop);
            (framework, body.inputs, rolls, outcome)
        }
        (None, None) => {
            return Err(Rejection::new(
                StatusCode::BAD_REQUEST,
                "a check needs `framework` or `world`",
            ));
        }
    };
    let accepted = accept_inputs(framework, &inputs, &rolls);
    let describe = |key: Option<&String>, problem: &Diagnostic| json!({ "key": key, "code": problem.code, "message": problem.message });
    let problems: Json = match outcome {
        Ok(()) => json!([]),
        Err(_) if !accepted.problems.is_empty() => accepted
            .problems
            .iter()
            .map(|(key, problem)| describe(Some(key), problem))
            .collect(),
        Err(error) => error
            .diagnostics()
            .iter()
            .map(|problem| describe(None, problem))
            .collect(),
    };
    Ok(
        json!({ "problems": problems, "pools": points(World::new(&project, 0), framework, accepted.values) }),
    )
}

/// The points so far, also of a form that is half filled in or overspent.
fn points(mut scratch: World, framework: &Framework, inputs: Values) -> Map<String, Json> {
    let of_inputs = |(id, pool): (&String, &Pool)| {
        let method = pool.method(&framework.inputs, &inputs).ok();
        let values: Vec<i64> = pool
            .inputs
            .iter()
            .filter_map(|key| inputs.get(key).and_then(Value::as_integer))
            .collect();
        let (spent, budget) = (
            method.map_or(0, |method| method.spent(&values)),
            method.and_then(|method| method.budget()?.1.fixed()),
        );
        (
            id.clone(),
            json!({ "method": method.map(|method| method.name()), "spent": spent, "budget": budget }),
        )
    };
    let known = framework.pools.iter().map(of_inputs).collect();
    // A budget that comes from a field needs an element, and a replay makes one whatever the pools say.
    let birth = Birth {
        framework: framework.id.clone(),
        id: scratch.store.unused_id(&framework.id, &framework.id),
        inputs,
        rolls: PoolRolls::new(),
    };
    let element = scratch.machine().replaying().create(birth, Origin::Added);
    element
        .and_then(|element| view::pools(&mut scratch, framework, &element))
        .unwrap_or(known)
}
