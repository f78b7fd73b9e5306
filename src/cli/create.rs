//! `rulekeeper new`

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use indexmap::IndexMap;

use super::arguments::New;
use super::console::{Console, Ending, Failure, Status};
use super::disk::load_project;
use super::render::{self, plain};
use super::save_file::{SaveFile, save_new};
use super::settings;
use crate::dice::Roll;
use crate::framework::{Framework, Pool, PoolRolls, accept_inputs};
use crate::value::{Element, Value, Values};
use crate::world::World;

pub fn run(new: &New, project: Option<&Path>, console: &mut Console) -> Ending {
    let path = new.into.as_deref().or(new.out.as_deref()).unwrap_or(Path::new(""));
    let project = load_project(project, path, console)?;
    let (_, framework) = project.rules().framework(&new.framework)?;
    let inputs = settings::typed(&new.set, &framework.inputs)?;
    let element = if new.into.is_some() {
        let mut file = SaveFile::open(&project, path, console)?;
        let element = create(&mut file.world, framework, inputs, console)?;
        file.save().map(|()| element)?
    } else if path.symlink_metadata().is_ok() {
        return Err(Failure::io("create", path, "it exists already; `--into` adds to it"));
    } else {
        let mut world = World::new(&project, settings::seed(new.seed));
        let element = create(&mut world, framework, inputs, console)?;
        save_new(&world, path).map(|()| element)?
    };
    console.data(serde_json::json!({ "element": element.id(), "file": path.to_string_lossy() }));
    console.line(plain(format!("Saved {} in {}", element.id(), path.display())));
    Ok(Status::Fine)
}

fn create<'a>(
    world: &mut World,
    framework: &'a Framework,
    mut inputs: IndexMap<&'a str, Value>,
    console: &mut Console,
) -> Result<Element, Failure> {
    let given: Values = inputs.iter().map(|(key, value)| ((*key).to_owned(), value.clone())).collect();
    let rolled: Vec<_> =
        framework.pools.iter().filter(|(_, pool)| pool.chosen_dice(&framework.inputs, &given).is_some()).collect();

    // Every other problem comes out before a player has rolled something worth keeping.
    let mut accepted = accept_inputs(framework, &given, &PoolRolls::new());
    for (id, pool) in &rolled {
        let is_typed = pool.inputs.iter().any(|key| given.contains_key(key));
        accepted.problems.retain(|(key, _)| !pool.inputs.contains(key) && (is_typed || key != *id));
        for (_, problem) in accepted.problems.iter_mut().filter(|(key, _)| key == *id) {
            problem.hints.push("leave these inputs out: totals are rolled here, never typed".to_owned());
        }
    }
    accepted.or_refuse()?;

    let is_interactive = console.is_text() && io::stdin().is_terminal() && io::stdout().is_terminal();
    let mut all_rolls = PoolRolls::new();
    for (id, pool) in rolled {
        let rolls = loop {
            let rolls = world.roll_pool(&framework.id, id)?;
            console.line(plain(format!("{}:", pool.label.as_ref().unwrap_or(id))));
            rolls.iter().for_each(|roll| console.line(format!("  {}", render::roll(roll))));
            if !is_interactive || !ask("Reroll all? [y/N] ").starts_with(['y', 'Y']) {
                break rolls;
            }
        };
        let totals = if is_interactive {
            assign(framework, pool, &rolls)
        } else {
            rolls.iter().map(|roll| roll.total).collect()
        };
        let assigned: Vec<String> =
            pool.inputs.iter().zip(&totals).map(|(key, total)| format!("{key}={total}")).collect();
        console.line(plain(format!("  assigned {}", assigned.join(" "))));
        inputs.extend(pool.inputs.iter().map(String::as_str).zip(totals.into_iter().map(Value::from)));
        all_rolls.insert(id.clone(), rolls);
    }
    console.data(serde_json::json!({ "rolls": all_rolls }));
    Ok(world.create(&framework.id, inputs)?)
}

/// Lets the player give each input one of the totals. An empty answer takes the first that is left.
fn assign(framework: &Framework, pool: &Pool, rolls: &[Roll]) -> Vec<i64> {
    let mut left: Vec<i64> = rolls.iter().map(|roll| roll.total).collect();
    let pick = |key: &String| loop {
        let question = format!("{} from {left:?} [{}]: ", plain(&framework.inputs[key].label), left[0]);
        let answer = if left.len() > 1 { ask(&question) } else { String::new() };
        if let Some(position) = left.iter().position(|total| answer.is_empty() || answer == total.to_string()) {
            break left.remove(position);
        }
    };
    pool.inputs.iter().map(pick).collect()
}

/// At the end of the input the answer is empty, so every question has a default.
fn ask(question: &str) -> String {
    let mut answer = String::new();
    _ = write!(io::stdout(), "{question}").and_then(|()| io::stdout().flush());
    _ = io::stdin().read_line(&mut answer);
    answer.trim().to_owned()
}
