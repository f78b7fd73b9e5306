//! `rulekeeper new`

use std::path::Path;

use indexmap::IndexMap;
use serde_json::json;

use super::save_file::SaveFile;
use super::{interview, prompt};
use crate::terminal::arguments::New;
use crate::terminal::assignments::{typed, with_picks};
use crate::terminal::console::{Console, Ending, Status};
use crate::terminal::project;
use crate::view::{Form, FrameworkView, PoolView};
use crate::workspace::{Failure, Workspace, files, plain, random_seed, save_new};
use crate::{Command, Diagnostic, Element, Error, Plan, Roll, World};

pub fn run(new: &New, workspace: &Workspace, console: &mut Console) -> Ending {
    let path = new
        .into
        .as_deref()
        .or(new.out.as_deref())
        .unwrap_or(Path::new(""));
    let project = project::load(&workspace.folder_for(path)?, workspace, console)?;
    let framework = project.framework(&new.framework)?;
    let element;
    if new.into.is_some() {
        let mut file = SaveFile::open_in(&project, path, console)?;
        if prompt::is_possible(console) {
            file.let_go();
        }
        element = create_and_build(&mut file.world, &framework, new, console)?;
        file.save()?;
    } else if path.symlink_metadata().is_ok() {
        return Err(Failure::io(
            "create",
            path,
            "it exists already; `--into` adds to it",
        ));
    } else {
        files::check_creatable(path)?;
        let mut world = World::new(&project, new.seed.unwrap_or_else(random_seed));
        element = create_and_build(&mut world, &framework, new, console)?;
        save_new(&mut world, path)?;
    }
    console.data(json!({ "element": element.id(), "file": path.to_string_lossy() }));
    console.say(
        "Saved {id} in {file}",
        &[("id", &element.id()), ("file", &path.display())],
    );
    Ok(Status::Fine)
}

fn create_and_build(
    world: &mut World,
    framework: &FrameworkView,
    new: &New,
    console: &mut Console,
) -> Result<Element, Failure> {
    // Commands name an element by its id alone, so no other framework's may have it either.
    if let Some(id) = new.id.as_ref().filter(|id| world.element(Some(id)).is_ok()) {
        return Err(Error::from(Diagnostic::error(
            "id.repeated",
            format!("the world already has an element `{id}`"),
        ))
        .into());
    }
    let is_interactive = prompt::is_possible(console);
    let mut form = world.form(&framework.id)?;
    for (key, value) in typed(&new.set, &framework.inputs)? {
        form.set(key, value);
    }
    if is_interactive {
        // What was typed wrongly comes out before any question.
        form.check_given()?;
        interview::inputs(console, framework, &mut form)?;
    }
    form.check_before_rolling()?;
    let rolled_pools = form.rolled_pools();
    let mut rolls = IndexMap::new();
    for pool in framework
        .pools
        .iter()
        .filter(|pool| rolled_pools.contains(&pool.id))
    {
        let rolled = roll(world, framework, pool, console)?;
        assign(&rolled, pool, &mut form, console)?;
        rolls.insert(&pool.id, rolled);
    }
    rolls.sort_keys();
    console.data(json!({ "rolls": rolls }));

    let inputs = form
        .given()
        .iter()
        .map(|(key, value)| (key.as_str(), value.clone()));
    let element = match &new.id {
        Some(id) => {
            world.execute(&Command::create(&framework.id, inputs).on_id(id))?;
            world.element(Some(id))?
        }
        None => world.create(&framework.id, inputs)?,
    };
    if !new.pick.is_empty() {
        world.execute(&Command::build(with_picks(Plan::new(), &new.pick)).on(&element))?;
    }
    if is_interactive {
        interview::first_build(console, world, &element)?;
    }
    Ok(element)
}

/// Rolls a pool, and in a terminal again for as long as the player wishes.
fn roll(
    world: &mut World,
    framework: &FrameworkView,
    pool: &PoolView,
    console: &mut Console,
) -> Result<Vec<Roll>, Failure> {
    loop {
        let rolls = world.roll_pool(&framework.id, &pool.id)?;
        console.line(interview::pool_heading(pool));
        for roll in &rolls {
            console.line(format!("  {roll}"));
        }
        if !prompt::is_possible(console)
            || !prompt::confirm(&console.phrases.get("Reroll all?"), false, &console.phrases)?
        {
            return Ok(rolls);
        }
    }
}

/// Gives the totals to the pool's inputs: in order, unless the player can be asked.
fn assign(
    rolls: &[Roll],
    pool: &PoolView,
    form: &mut Form,
    console: &mut Console,
) -> Result<(), Failure> {
    form.set_rolls(&pool.id, rolls.to_vec());
    let mut assigned = Vec::new();
    for (key, roll) in pool.inputs.iter().zip(rolls) {
        let value = if prompt::is_possible(console) {
            interview::pool_value(form, key, &console.phrases)?
        } else {
            roll.total.into()
        };
        assigned.push(format!("{key}={value}"));
        form.set(key, value);
    }
    let assigned = console
        .phrases
        .fill("assigned {values}", &[("values", &assigned.join(" "))]);
    console.line(plain(format!("  {assigned}")));
    Ok(())
}
