//! Asking a player for inputs, levels and picks, with only legal ones on offer.

use std::collections::BTreeMap;

use super::prompt::{self, Choice};
use crate::terminal::console::Console;
use crate::terminal::phrases::Phrases;
use crate::terminal::render::{BAD, styled};
use crate::view::{Form, FrameworkView, InputView, Named, PoolView};
use crate::workspace::{Failure, plain};
use crate::{Command, Element, ErrorKind, Plan, Slot, Value, World};

/// The decisions of one level.
type Decisions = BTreeMap<String, Value>;

/// Asks for the inputs that are missing, but not for those that will be rolled. Defaults are only
/// offered if something has to be asked anyway.
pub fn inputs(
    console: &mut Console,
    framework: &FrameworkView,
    form: &mut Form,
) -> Result<(), Failure> {
    let pool_of = |key: &String| {
        framework
            .pools
            .iter()
            .find(|pool| pool.inputs.contains(key))
    };
    let is_open = |key: &String, form: &Form| {
        let is_rolled = pool_of(key).is_some_and(|pool| form.rolled_pools().contains(&pool.id));
        !is_rolled && !form.given().contains_key(key)
    };
    let mut inputs = framework.inputs.iter();
    if !inputs.any(|input| input.default.is_none() && is_open(&input.key, form)) {
        return Ok(());
    }
    for input in &framework.inputs {
        if pool_of(&input.key).is_none() && is_open(&input.key, form) {
            form.set(&input.key, prompt::value(input, &console.phrases)?);
        }
    }
    for pool in &framework.pools {
        let open: Vec<&String> = pool
            .inputs
            .iter()
            .filter(|key| is_open(key, form))
            .collect();
        if !open.is_empty() {
            console.line(pool_heading(pool));
        }
        for key in open {
            let value = pool_value(form, key, &console.phrases)?;
            form.set(key, value);
        }
    }
    Ok(())
}

pub fn pool_heading(pool: &PoolView) -> String {
    plain(format!("{}:", pool.label.as_ref().unwrap_or(&pool.id)))
}

/// Asks for one input of a pool, within what the others leave.
pub fn pool_value(form: &Form, key: &str, phrases: &Phrases) -> Result<Value, Failure> {
    let mut input = form.allowed(key)?;
    if let Some(left) = form.points_left_for(key) {
        input.label = phrases.fill(
            "{label}, with {points} points left",
            &[("label", &input.label), ("points", &left)],
        );
    }
    match input.options.as_deref() {
        Some([only]) => return Ok(only.clone()),
        Some([first, ..]) => input.default = Some(first.clone()),
        _ => {}
    }
    prompt::value(&input, phrases)
}

/// Asks for the next level's decisions, and then for the picks that it opens.
pub fn next_level(
    console: &mut Console,
    world: &mut World,
    element: &Element,
) -> Result<Plan, Failure> {
    let decisions = decisions(world, element, &console.phrases)?;
    let plan = Plan::level_up(
        decisions
            .iter()
            .map(|(key, value)| (key.as_str(), value.clone())),
    );
    picks(console, world, element, plan, Slots::OfNewLevel)
}

/// Asks for each decision among those that the earlier ones still allow.
fn decisions(
    world: &mut World,
    element: &Element,
    phrases: &Phrases,
) -> Result<Decisions, Failure> {
    let mut given = Decisions::new();
    // Without levels, or without any legal way, trying gives the reason.
    let Some(levels) = world.project().framework(element.framework())?.levels else {
        return Ok(given);
    };
    let ways = world.level_options(element)?.into_iter();
    let mut ways: Vec<Decisions> = ways.map(Decisions::from_iter).collect();
    if let Some(key) = &levels.class {
        let classes = world.view(Some(element))?.sheet.map(|sheet| sheet.classes);
        let class = class(
            levels.class_label.as_ref().unwrap_or(key),
            &values_of(key, &ways),
            &classes.unwrap_or_default(),
        )?;
        ways.retain(|way| way.get(key) == class.as_ref());
        given.extend(class.map(|class| (key.clone(), class)));
    }
    for parameter in levels.parameters {
        let key = parameter.key.clone();
        if parameter.options.is_none() {
            given.insert(key, prompt::value(&parameter, phrases)?);
        } else if let Some(value) = among(parameter, values_of(&key, &ways), phrases)? {
            ways.retain(|way| way.get(&key) == Some(&value));
            given.insert(key, value);
        }
    }
    Ok(given)
}

/// The different values that a decision has in these ways.
fn values_of(key: &str, ways: &[Decisions]) -> Vec<Value> {
    let mut values = Vec::new();
    for value in ways.iter().filter_map(|way| way.get(key)) {
        if !values.contains(value) {
            values.push(value.clone());
        }
    }
    values
}

fn class(question: &str, legal: &[Value], classes: &[Named]) -> Result<Option<Value>, Failure> {
    if legal.len() < 2 {
        return Ok(legal.first().cloned());
    }
    let mut choices = Vec::new();
    for id in legal.iter().map(Value::to_string) {
        let named = classes.iter().find(|class| class.id.id() == id);
        let name = named.map_or(&id, |class| &class.name).clone();
        choices.push(Choice { id, name });
    }
    Ok(Some(legal[prompt::menu(question, choices, 0)?].clone()))
}

/// Asks for a parameter with only the legal ones of its options.
fn among(
    mut parameter: InputView,
    legal: Vec<Value>,
    phrases: &Phrases,
) -> Result<Option<Value>, Failure> {
    if legal.len() < 2 {
        return Ok(legal.into_iter().next());
    }
    parameter.default = parameter.default.filter(|default| legal.contains(default));
    parameter.options = Some(legal);
    prompt::value(&parameter, phrases).map(Some)
}

/// Which open slots are asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Slots {
    All,
    /// Not those that an earlier level has left open.
    OfNewLevel,
}

/// Asks for open slots, those that the picks open included. Gives `plan` with the picks.
pub fn picks(
    console: &mut Console,
    world: &World,
    element: &Element,
    mut plan: Plan,
    slots: Slots,
) -> Result<Plan, Failure> {
    // A draft, so that the real journal gets one entry for it all.
    let mut draft = world.draft();
    let mut passed = Vec::new();
    if slots == Slots::OfNewLevel {
        let earlier = draft
            .slots(element)?
            .into_iter()
            .filter(|slot| slot.level.is_some());
        passed.extend(earlier.map(|slot| slot.path));
    }
    draft.build(element, &plan)?;
    loop {
        let mut slots = draft.slots(element)?.into_iter();
        let Some(mut slot) = slots.find(|slot| slot.lacking > 0 && !passed.contains(&slot.path))
        else {
            return Ok(plan);
        };
        fill(console, &mut draft, element, &mut slot)?;
        plan = plan.pick(&slot.path, slot.picks);
        passed.push(slot.path);
    }
}

/// Adds picks to a slot until it is full, or the player leaves the rest for later.
fn fill(
    console: &mut Console,
    draft: &mut World,
    element: &Element,
    slot: &mut Slot,
) -> Result<(), Failure> {
    for lacking in (1..=slot.lacking).rev() {
        let options = draft.options(element, &slot.path)?;
        if options.is_empty() {
            break;
        }
        let mut choices: Vec<Choice> = options
            .iter()
            .map(|option| Choice {
                id: option.id().to_owned(),
                name: draft.name(option),
            })
            .collect();
        let question = console.phrases.fill(
            "{label} ({slot}), {count} to pick",
            &[
                ("label", &slot.label),
                ("slot", &slot.path),
                ("count", &lacking),
            ],
        );
        choices.push(Choice {
            id: "later".to_owned(),
            name: console.phrases.get("(leave it for later)"),
        });
        let Some(option) = options.get(prompt::menu(&question, choices, 0)?) else {
            break;
        };
        slot.picks.push(option.clone());
        if let Err(error) = draft.build(element, &Plan::new().pick(&slot.path, slot.picks.clone()))
        {
            if error.kind() != ErrorKind::Refused {
                return Err(error.into());
            }
            slot.picks.pop();
            console.line(styled(BAD, error));
        }
    }
    Ok(())
}

/// Takes a new element through its first choices and its first level.
pub fn first_build(
    console: &mut Console,
    world: &mut World,
    element: &Element,
) -> Result<(), Failure> {
    let plan = picks(console, world, element, Plan::new(), Slots::All)?;
    world.execute(&Command::build(plan).on(element))?;
    if !world.level_options(element)?.is_empty() {
        let plan = next_level(console, world, element)?;
        world.execute(&Command::build(plan).on(element))?;
    }
    Ok(())
}
