//! Asking a player for inputs, levels and picks, with only legal ones on offer.

use super::console::{Console, Failure};
use super::prompt::{self, ask, complain, menu};
use super::render::plain;
use crate::diagnostic::{Error, ErrorKind};
use crate::engine::framework::{Framework, Input, InputType, Levels, Pool};
use crate::engine::world::{Plan, World};
use crate::value::{Element, Value, Values, borrowed};

/// Asks for the inputs that are missing, but not for those that will be rolled. Defaults are only offered if something
/// has to be asked anyway.
pub fn inputs(
    console: &mut Console,
    framework: &Framework,
    given: &mut Values,
) -> Result<(), Failure> {
    let is_rolled = |key: &String, given: &Values| {
        framework.pools.values().any(|pool| {
            pool.inputs.contains(key) && pool.chosen_dice(&framework.inputs, given).is_some()
        })
    };
    let is_needed = |(key, input): (&String, &Input)| {
        input.default_value.is_none() && !given.contains_key(key) && !is_rolled(key, given)
    };
    if !framework.inputs.iter().any(is_needed) {
        return Ok(());
    }
    for (key, input) in framework.inputs.iter().filter(|(key, _)| {
        framework
            .pools
            .values()
            .all(|pool| !pool.inputs.contains(key))
    }) {
        if !given.contains_key(key) {
            given.insert(key.clone(), prompt::value(console, key, input)?);
        }
    }
    for (id, pool) in &framework.pools {
        if pool
            .inputs
            .iter()
            .any(|key| !given.contains_key(key) && !is_rolled(key, given))
        {
            console.line(plain(format!("{}:", pool.label.as_ref().unwrap_or(id))));
            given.extend(pool_values(console, framework, pool, given)?);
        }
    }
    Ok(())
}

fn pool_values(
    console: &mut Console,
    framework: &Framework,
    pool: &Pool,
    given: &Values,
) -> Result<Values, Failure> {
    let method = pool
        .method(&framework.inputs, given)
        .map_err(|problem| Error::refused(vec![problem]))?;
    let missing: Vec<&String> = pool
        .inputs
        .iter()
        .filter(|key| !given.contains_key(*key))
        .collect();
    let mut taken: Vec<i64> = pool
        .inputs
        .iter()
        .filter_map(|key| given.get(key)?.as_integer())
        .collect();
    let Some(range) = method.range() else {
        let mut left = method.listed_values().to_vec();
        taken.iter().for_each(|value| {
            _ = left
                .iter()
                .position(|other| other == value)
                .map(|position| left.remove(position))
        });
        return assign(console, framework, &missing, left);
    };
    let (budget, mut values) = (
        method.budget().and_then(|(_, budget)| budget.fixed()),
        Values::new(),
    );
    for (position, key) in missing.iter().enumerate() {
        let declared = &framework.inputs[*key];
        let min = declared
            .min
            .as_ref()
            .and_then(Value::as_integer)
            .map_or(*range.start(), |min| min.max(*range.start()));
        let max = declared
            .max
            .as_ref()
            .and_then(Value::as_integer)
            .map_or(*range.end(), |max| max.min(*range.end()));
        // The inputs after this one need their least too.
        let reserve = method.spent(&vec![*range.start(); missing.len() - position - 1]);
        let left = budget.map(|budget| budget.saturating_sub(method.spent(&taken)));
        let is_affordable = |value: &i64| {
            left.is_none_or(|left| method.spent(&[*value]).saturating_add(reserve) <= left)
        };
        let max = left.map_or(max, |_| {
            (min..=max)
                .take(2000)
                .take_while(is_affordable)
                .last()
                .unwrap_or(min)
        });
        let mut input =
            Input::of_type(InputType::Integer, Some(min.into()), Some(max.into()), None);
        input.label = left.map_or(declared.label.clone(), |left| {
            format!("{}, with {left} points left", declared.label)
        });
        input.default_value = declared
            .default_value
            .clone()
            .filter(|default| input.accept(key, default).is_ok());
        let value = prompt::value(console, key, &input)?;
        taken.extend(value.as_integer());
        values.insert((*key).clone(), value);
    }
    Ok(values)
}

/// Lets the player give each input one of the numbers. An empty answer takes the first that is left.
pub fn assign(
    console: &mut Console,
    framework: &Framework,
    keys: &[&String],
    mut left: Vec<i64>,
) -> Result<Values, Failure> {
    let mut values = Values::new();
    for key in keys {
        while let Some(first) = left.first().filter(|_| !values.contains_key(*key)) {
            let question = format!("{} from {left:?} [{first}]: ", framework.inputs[*key].label);
            let answer = if left.len() > 1 {
                ask(&question)?
            } else {
                String::new()
            };
            let position = left
                .iter()
                .position(|number| answer.is_empty() || answer == number.to_string());
            match position {
                Some(position) => drop(values.insert((*key).clone(), left.remove(position).into())),
                None => complain(console, "That is not one of these numbers."),
            }
        }
    }
    Ok(values)
}

/// Asks for the decisions that `given` lacks, each among those that the earlier ones still allow.
pub fn decisions(
    console: &mut Console,
    world: &mut World,
    element: &Element,
    levels: &Levels,
    mut given: Values,
) -> Result<Values, Failure> {
    let mut ways: Vec<Values> = world
        .level_options(element)?
        .into_iter()
        .map(Values::from_iter)
        .collect();
    for key in levels
        .decisions
        .choose
        .keys()
        .chain(levels.decisions.parameters.keys())
    {
        let parameter = levels.decisions.parameters.get(key);
        if let Some(parameter) = parameter.filter(|parameter| parameter.options.is_none()) {
            if !given.contains_key(key) {
                given.insert(key.clone(), prompt::value(console, key, parameter)?);
            }
            continue;
        }
        let mut options: Vec<Value> = Vec::new();
        for way in &ways {
            options.extend(
                way.get(key)
                    .filter(|value| !options.contains(value))
                    .cloned(),
            );
        }
        // Without any legal way, trying gives the reason.
        if !given.contains_key(key) && !options.is_empty() {
            let class = |id: &Value| {
                world
                    .find(levels.class()?.1, id.as_text()?)
                    .filter(|_| parameter.is_none())
                    .map(|class| name_of(world, class))
            };
            let entries: Vec<_> = options
                .iter()
                .map(|option| {
                    (
                        option.to_string(),
                        class(option).unwrap_or_else(|| option.to_string()),
                    )
                })
                .collect();
            let default = parameter
                .and_then(|parameter| parameter.default_value.as_ref())
                .filter(|default| options.contains(default));
            let question = parameter.map_or(key, |parameter| &parameter.label);
            let chosen = if options.len() == 1 {
                Some(0)
            } else {
                menu(
                    console,
                    question,
                    &entries,
                    default.map(Value::to_string).as_deref(),
                )?
            };
            given.extend(
                chosen
                    .map(|position| &options[position])
                    .or(default)
                    .map(|value| (key.clone(), value.clone())),
            );
        }
        ways.retain(|way| way.get(key) == given.get(key));
    }
    Ok(given)
}

/// Asks for each open slot from a level on, those that the picks open included. Gives `plan` with the picks.
pub fn picks(
    console: &mut Console,
    world: &World,
    element: &Element,
    mut plan: Plan,
    from: usize,
) -> Result<Plan, Failure> {
    // A draft, so that the real journal gets one entry for it all.
    let mut draft = world.clone();
    draft.build(element, &plan)?;
    let mut asked = Vec::new();
    while let Some(mut slot) = draft.slots(element)?.into_iter().find(|slot| {
        slot.lacking > 0
            && slot.level.is_none_or(|level| level >= from)
            && !asked.contains(&slot.path)
    }) {
        for lacking in (1..=slot.lacking).rev() {
            let options = draft.options(element, &slot.path)?;
            let entries: Vec<_> = options
                .iter()
                .map(|option| (option.id().to_owned(), name_of(world, option)))
                .collect();
            let question = format!("{} ({}), {lacking} to pick", slot.label, slot.path);
            let chosen = if options.is_empty() {
                None
            } else {
                menu(console, &question, &entries, Some("later"))?
            };
            let Some(position) = chosen else { break };
            slot.picks.push(options[position].clone());
            match draft.build(element, &Plan::new().pick(&slot.path, slot.picks.clone())) {
                Err(error) if error.kind() == ErrorKind::Refused => {
                    slot.picks.pop();
                    complain(console, &error.to_string());
                }
                other => drop(other?),
            }
        }
        plan = plan.pick(&slot.path, slot.picks);
        asked.push(slot.path);
    }
    Ok(plan)
}

/// Takes a new element through its first choices and its first level.
pub fn first_build(
    console: &mut Console,
    world: &mut World,
    framework: &Framework,
    element: &Element,
) -> Result<(), Failure> {
    let plan = picks(console, world, element, Plan::new(), 0)?;
    if !world.clone().build(element, &plan)?.writes.is_empty() {
        world.build(element, &plan)?;
    }
    if let Some(levels) = framework.levels.as_ref()
        && !world.level_options(element)?.is_empty()
    {
        let plan = Plan::level_up(borrowed(&decisions(
            console,
            world,
            element,
            levels,
            Values::new(),
        )?));
        world.build(element, &picks(console, world, element, plan, 1)?)?;
    }
    Ok(())
}

fn name_of(world: &World, element: &Element) -> String {
    world
        .store
        .resolve(element)
        .map_or(element.id(), |record| &record.name)
        .to_owned()
}
