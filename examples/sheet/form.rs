//! Filling in the form for a new element.

use rulekeeper::view::{Form, FrameworkView};
use rulekeeper::{Command, Element, World};

use crate::print::joined;
use crate::{Result, ask};

/// Asks for every input, and creates the element.
pub fn create(world: &mut World, framework: &FrameworkView) -> Result<Element> {
    println!("New {}", framework.name);
    let mut form = world.form(&framework.id)?;

    // The inputs outside the pools come first, because one of them may choose a pool's method.
    for input in &framework.inputs {
        if !is_in_pool(framework, &input.key) {
            fill(&mut form, &input.key)?;
        }
    }
    for pool in form.rolled_pools() {
        let receipt = world.execute(&Command::roll_pool(&framework.id, &pool))?;
        let totals = joined(receipt.rolls.iter().map(|roll| roll.total));
        println!("Rolled for {pool}: {totals}");
        form.set_rolls(&pool, receipt.rolls);
    }
    for key in framework.pools.iter().flat_map(|pool| &pool.inputs) {
        fill(&mut form, key)?;
    }

    let receipt = world.execute(&form.command())?;
    receipt.created.ok_or_else(|| "nothing was created".into())
}

fn is_in_pool(framework: &FrameworkView, key: &str) -> bool {
    let mut pooled = framework.pools.iter().flat_map(|pool| &pool.inputs);
    pooled.any(|other| other == key)
}

/// Asks for one input, offering only what the earlier answers have left.
fn fill(form: &mut Form, key: &str) -> Result<()> {
    if let Some(points) = form.points_left_for(key) {
        println!("Points left: {points}");
    }
    let value = ask::value(&form.allowed(key)?)?;
    form.set(key, value);
    Ok(())
}
