//! `rulekeeper new`

use std::path::Path;

use super::arguments::New;
use super::console::{Console, Ending, Failure, Status};
use super::disk::load_project;
use super::render::{self, plain};
use super::save_file::{SaveFile, save_new};
use super::{interview, prompt, settings};
use crate::engine::framework::{Framework, PoolRolls, accept_inputs};
use crate::engine::world::{Plan, World};
use crate::value::{Element, Values, borrowed, named};

pub fn run(new: &New, project: Option<&Path>, console: &mut Console) -> Ending {
    let path = new
        .into
        .as_deref()
        .or(new.out.as_deref())
        .unwrap_or(Path::new(""));
    let project = load_project(project, path, console)?;
    let (_, framework) = project.rules().framework(&new.framework)?;
    let element = if new.into.is_some() {
        let mut file = SaveFile::open(&project, path, console)?;
        let element = create_and_build(&mut file.world, framework, new, console)?;
        file.save().map(|()| element)?
    } else if path.symlink_metadata().is_ok() {
        return Err(Failure::io(
            "create",
            path,
            "it exists already; `--into` adds to it",
        ));
    } else {
        let mut world = World::new(&project, settings::seed(new.seed));
        let element = create_and_build(&mut world, framework, new, console)?;
        save_new(&mut world, path).map(|_| element)?
    };
    console.data(serde_json::json!({ "element": element.id(), "file": path.to_string_lossy() }));
    console.line(plain(format!(
        "Saved {} in {}",
        element.id(),
        path.display()
    )));
    Ok(Status::Fine)
}

fn create_and_build(
    world: &mut World,
    framework: &Framework,
    new: &New,
    console: &mut Console,
) -> Result<Element, Failure> {
    let mut given = named(settings::typed(&new.set, &framework.inputs)?);
    if prompt::is_possible(console) {
        // What was typed wrongly comes out before any question.
        let mut typed = accept_inputs(framework, &given, &PoolRolls::new());
        typed.problems.retain(|(key, _)| given.contains_key(key));
        typed.or_refuse()?;
        interview::inputs(console, framework, &mut given)?;
    }
    let element = create(world, framework, given, console)?;
    if !new.pick.is_empty() {
        world.build(&element, &settings::with_picks(Plan::new(), &new.pick))?;
    }
    if prompt::is_possible(console) {
        interview::first_build(console, world, framework, &element)?;
    }
    Ok(element)
}

fn create(
    world: &mut World,
    framework: &Framework,
    mut given: Values,
    console: &mut Console,
) -> Result<Element, Failure> {
    let rolled: Vec<_> = framework
        .pools
        .iter()
        .filter(|(_, pool)| pool.chosen_dice(&framework.inputs, &given).is_some())
        .collect();

    // Every other problem comes out before a player has rolled something worth keeping.
    let mut accepted = accept_inputs(framework, &given, &PoolRolls::new());
    for (id, pool) in &rolled {
        let is_typed = pool.inputs.iter().any(|key| given.contains_key(key));
        accepted
            .problems
            .retain(|(key, _)| !pool.inputs.contains(key) && (is_typed || key != *id));
        for (_, problem) in accepted.problems.iter_mut().filter(|(key, _)| key == *id) {
            problem
                .hints
                .push("leave these inputs out: totals are rolled here, never typed".to_owned());
        }
    }
    accepted.or_refuse()?;

    let is_interactive = prompt::is_possible(console);
    let mut all_rolls = PoolRolls::new();
    for (id, pool) in rolled {
        let rolls = loop {
            let rolls = world.roll_pool(&framework.id, id)?;
            console.line(plain(format!("{}:", pool.label.as_ref().unwrap_or(id))));
            rolls
                .iter()
                .for_each(|roll| console.line(format!("  {}", render::roll(roll))));
            if !is_interactive || !prompt::ask("Reroll all? [y/N] ")?.starts_with(['y', 'Y']) {
                break rolls;
            }
        };
        let totals = rolls.iter().map(|roll| roll.total);
        given.extend(match is_interactive {
            true => interview::assign(
                console,
                framework,
                &pool.inputs.iter().collect::<Vec<_>>(),
                totals.collect(),
            )?,
            false => pool
                .inputs
                .iter()
                .cloned()
                .zip(totals.map(Into::into))
                .collect(),
        });
        let assigned: Vec<String> = pool
            .inputs
            .iter()
            .filter_map(|key| Some(format!("{key}={}", given.get(key)?)))
            .collect();
        console.line(plain(format!("  assigned {}", assigned.join(" "))));
        all_rolls.insert(id.clone(), rolls);
    }
    console.data(serde_json::json!({ "rolls": all_rolls }));
    Ok(world.create(&framework.id, borrowed(&given))?)
}
