//! The functions that scripts call. One table registers them, checks their calls and runs them.

use super::arguments::Arguments;
use super::cache::Dependency;
use super::machine::{Machine, impure};
use super::primitive::{Primitive, effectful, pure};
use super::signature::Parameter;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::dice::Dice;
use crate::engine::script::Access;
use crate::engine::state::Change;
use crate::value::{Element, Value, Values};

/// The message of a refusal that gives none.
pub const UNEXPLAINED: &str = "the rules do not allow this";

pub const PRIMITIVES: &[Primitive] = {
    use Parameter::{
        Action, BonusType, Catalogue, CatalogueKey, Class, Column, Entry, Framework, Inputs, Key,
        List, Modifier, Notation, Other, Pool, Role, RowList, Subject, Supplier, Template,
        WrittenKey,
    };
    &[
        pure("element.var", &[Subject, Key], |machine, given| {
            machine.read(given.element(0)?, given.text(1)?)
        })
        .doc(
            "e, key",
            "Reads an input, stored value, ledger field, modifier or list. Short: `e.key`.",
        ),
        pure("element.stored", &[Subject, Key], |machine, given| {
            machine.read_stored(given.element(0)?, given.text(1)?)
        })
        .doc("e, key", "Reads the stored value under a ledger field."),
        effectful("element.set", &[Subject, WrittenKey, Other], set)
            .doc("e, key, value", "Stores a value. Short: `e.key = value`."),
        pure("element.id", &[Subject], |_, given| {
            Ok(given.element(0)?.id().into())
        })
        .doc("e", "The element's id."),
        pure("element.name", &[Subject], |machine, given| {
            machine.name_of(given.element(0)?).map(Value::Text)
        })
        .doc("e", "A preset's name, else the input `name`, else the id."),
        pure("element.find", &[Framework, Other], find)
            .doc("framework, id", "A preset or living element, or `()`."),
        pure("element.all", &[Framework], |machine, given| {
            machine.all(given.text(0)?)
        })
        .doc("framework", "Its presets, and then its living elements."),
        effectful("element.create", &[Framework, Inputs], create).doc(
            "framework, inputs",
            "A new element. Bad inputs are a refusal.",
        ),
        effectful("element.delete", &[Subject], |machine, given| {
            machine.delete(given.element(0)?).map(nothing)
        })
        .doc("e", "Takes it out of every list, and out of the world."),
        effectful(
            "element.act",
            &[Subject, Action, Other],
            |machine, given| {
                machine
                    .run_action(given.element(0)?, given.text(1)?, given.map(2)?)
                    .map(|_| Value::Null)
            },
        )
        .doc(
            "e, action, args",
            "Runs an element's action as part of this one.",
        ),
        effectful("list.add", &[Subject, List, Entry], list_add).doc(
            "e, key, entry",
            "Adds an element, which may be given by its id, or refuses.",
        ),
        effectful("list.remove", &[Subject, List, Entry], list_remove)
            .doc("e, key, entry", "Takes one such entry out, or refuses."),
        pure("list.has", &[Subject, List, Entry], list_has)
            .doc("e, key, entry", "Whether the list holds the entry."),
        pure("list.items", &[Subject, List], |machine, given| {
            machine.entries(given.element(0)?, given.text(1)?)
        })
        .doc("e, key", "The list's entries."),
        pure("pool.spent", &[Subject, Pool], |machine, given| {
            Ok(machine
                .points(given.element(0)?, given.text(1)?)?
                .spent
                .into())
        })
        .doc("e, id", "The points that the pool's values cost."),
        pure("pool.remaining", &[Subject, Pool], |machine, given| {
            Ok(machine
                .points(given.element(0)?, given.text(1)?)?
                .remaining()
                .into())
        })
        .doc("e, id", "The points that are left."),
        pure("pool.method", &[Subject, Pool], |machine, given| {
            machine
                .pool_method(given.element(0)?, given.text(1)?)
                .map(Value::from)
        })
        .doc("e, id", "The name of the method that was chosen."),
        effectful("effect.add", &[Subject, Modifier, Other, Other], effect_add).doc(
            "e, modifier, amount, label",
            "Adds an effect that no list entry carries.",
        ),
        effectful(
            "effect.add",
            &[Subject, Modifier, Other, Other, BonusType],
            effect_add,
        )
        .doc(
            "e, modifier, amount, label, type",
            "The same, for a typed modifier.",
        ),
        effectful("effect.remove", &[Subject, Other], effect_remove).doc(
            "e, label",
            "Removes such effects, and says whether there were any.",
        ),
        pure("effect.sources", &[Subject, Modifier], |machine, given| {
            machine.sources(given.element(0)?, given.text(1)?)
        })
        .doc(
            "e, modifier",
            "The contributions: maps of label, amount, type, entry, status and by.",
        ),
        effectful("row.add", &[Subject, RowList, Inputs], |machine, given| {
            machine
                .add_row(given.element(0)?, given.text(1)?, given.map(2)?)
                .map(Value::from)
        })
        .doc("e, key, columns", "Adds a row, and gives it."),
        effectful(
            "row.set",
            &[Subject, WrittenKey, Other],
            |machine, given| {
                machine.require_row(given.element(0)?)?;
                set(machine, given)
            },
        )
        .doc(
            "row, column, value",
            "Changes a row. Short: `row.column = value`.",
        ),
        effectful("row.remove", &[Subject], |machine, given| {
            machine.remove_row(given.element(0)?).map(nothing)
        })
        .doc("row", "Removes a row for good."),
        pure(
            "row.find",
            &[Subject, RowList, Column, Other],
            |machine, given| {
                machine.find_row(
                    given.element(0)?,
                    given.text(1)?,
                    given.text(2)?,
                    &given.values[3],
                )
            },
        )
        .doc(
            "e, key, column, value",
            "The first row with that value, or `()`.",
        ),
        pure("catalogue.get", &[Catalogue, CatalogueKey], catalogue_get).doc(
            "id, key",
            "The row for a key, or for a number in its range.",
        ),
        pure("catalogue.has", &[Catalogue, Other], |machine, given| {
            Ok(machine
                .rules
                .catalogue(given.text(0)?)?
                .1
                .find(&given.values[1])
                .is_some()
                .into())
        })
        .doc("id, key", "Whether there is such a row."),
        pure("catalogue.rows", &[Catalogue], |machine, given| {
            Ok(machine
                .rules
                .catalogue(given.text(0)?)?
                .1
                .rows
                .clone()
                .into())
        })
        .doc("id", "All rows, as written."),
        pure("level.of", &[Subject, Class], |machine, given| {
            machine
                .levels_in(given.element(0)?, &given.values[1])
                .map(Value::from)
        })
        .doc(
            "e, class",
            "The levels in a class, which may be given by its id.",
        ),
        effectful("level.add", &[Subject, Other], |machine, given| {
            machine
                .add_level(given.element(0)?, given.map(1)?)
                .map(|_| Value::Null)
        })
        .doc("e, decisions", "Takes a level."),
        effectful("level.set", &[Subject, Other, Other], |machine, given| {
            machine
                .change_level(given.element(0)?, given.integer(1)?, given.map(2)?)
                .map(|_| Value::Null)
        })
        .doc(
            "e, number, decisions",
            "Changes these decisions of a level.",
        ),
        effectful("level.cut", &[Subject, Other], |machine, given| {
            machine
                .cut_levels(given.element(0)?, given.integer(1)?)
                .map(nothing)
        })
        .doc("e, number", "Keeps only so many levels."),
        pure("choice.picks", &[Subject, Other], |machine, given| {
            machine.picks(given.element(0)?, given.text(1)?)
        })
        .doc("e, path", "A slot's picks."),
        effectful("choice.pick", &[Subject, Other, Other], |machine, given| {
            machine
                .pick(given.element(0)?, given.text(1)?, &given.values[2], None)
                .map(nothing)
        })
        .doc("e, path, picks", "Gives a slot all its picks."),
        // These two look at the element as it was at earlier levels, which no cached value may depend on.
        effectful("choice.open", &[Subject], |machine, given| {
            machine.open_paths(given.element(0)?)
        })
        .doc("e", "The paths of the open slots."),
        effectful("choice.options", &[Subject, Other], |machine, given| {
            Ok(machine
                .options(given.element(0)?, given.text(1)?)?
                .into_iter()
                .collect())
        })
        .doc("e, path", "The presets that a slot can still take."),
        pure("combat.get", &[Subject, Role], |machine, given| {
            machine.role_value(given.element(0)?, given.text(1)?)
        })
        .doc("e, role", "The field that has a combat role, or `()`."),
        effectful("combat.damage", &[Subject, Other], |machine, given| {
            act_in_role(machine, given, "damage")
        })
        .doc("e, amount", "Runs the action that has the role `damage`."),
        effectful(
            "combat.damage",
            &[Subject, Other, Other],
            |machine, given| act_in_role(machine, given, "damage"),
        )
        .doc(
            "e, amount, details",
            "The same, with further parameters for an action that takes them.",
        ),
        effectful("combat.heal", &[Subject, Other], |machine, given| {
            act_in_role(machine, given, "heal")
        })
        .doc("e, amount", "Runs the action that has the role `heal`."),
        effectful("dice.roll", &[Notation], roll)
            .doc("notation", "The total of dice such as `2d6+1`."),
        pure("text.render", &[Template], render).doc("path", "One text of a template."),
        pure("text.render", &[Template, Supplier], render).doc(
            "path, values",
            "The same, with values from a map or an element.",
        ),
        pure("text.render", &[Template, Supplier, Supplier], render).doc(
            "path, e, values",
            "The same, with values from a map and else from an element.",
        ),
        effectful("say", &[Other], say).doc("text", "Adds a line to the journal's entry."),
        pure("refuse", &[Other], refuse)
            .doc("code", "Ends the action or creation with nothing written."),
        pure("refuse", &[Other, Other], refuse)
            .doc("code, message", "The same, with a reason for the player."),
    ]
};

fn nothing((): ()) -> Value {
    Value::Null
}

fn set(machine: &mut Machine<'_>, given: Arguments<'_>) -> Result<Value> {
    machine
        .set_field(
            given.element(0)?,
            given.text(1)?,
            given.values[2].clone(),
            Access::Assign,
        )
        .map(nothing)
}

fn find(machine: &mut Machine<'_>, given: Arguments<'_>) -> Result<Value> {
    let id = given.get(1, "an id", |id| {
        matches!(id, Value::Text(_) | Value::Integer(_)).then(|| id.to_string())
    })?;
    Ok(machine
        .find(given.text(0)?, &id)?
        .map_or(Value::Null, Value::from))
}

fn create(machine: &mut Machine<'_>, given: Arguments<'_>) -> Result<Value> {
    machine
        .create_for_script(given.text(0)?, given.map(1)?.clone())
        .map(Value::from)
}

fn list_arguments<'a>(
    machine: &mut Machine<'_>,
    given: Arguments<'a>,
) -> Result<(&'a Element, &'a str, Element)> {
    let (holder, key) = (given.element(0)?, given.text(1)?);
    Ok((holder, key, machine.entry(holder, key, &given.values[2])?))
}

fn list_add(machine: &mut Machine<'_>, given: Arguments<'_>) -> Result<Value> {
    let (holder, key, entry) = list_arguments(machine, given)?;
    machine.add_entry(holder, key, entry).map(nothing)
}

fn list_remove(machine: &mut Machine<'_>, given: Arguments<'_>) -> Result<Value> {
    let (holder, key, entry) = list_arguments(machine, given)?;
    machine.remove_entry(holder, key, entry).map(nothing)
}

fn list_has(machine: &mut Machine<'_>, given: Arguments<'_>) -> Result<Value> {
    machine
        .has_named(given.element(0)?, given.text(1)?, &given.values[2])
        .map(Value::from)
}

fn catalogue_get(machine: &mut Machine<'_>, given: Arguments<'_>) -> Result<Value> {
    let (position, catalogue) = machine.rules.catalogue(given.text(0)?)?;
    let row = catalogue.require(given.text(0)?, &given.values[1])?;
    machine.note_in_trace(Dependency::CatalogueRow {
        catalogue: position,
        row,
    });
    Ok(catalogue.rows[row].clone())
}

fn act_in_role(machine: &mut Machine<'_>, given: Arguments<'_>, role: &str) -> Result<Value> {
    let details = (given.values.len() > 2).then(|| given.map(2)).transpose()?;
    let (action, arguments) =
        machine.role_action(given.element(0)?, role, given.integer(1)?, details)?;
    machine
        .run_action(given.element(0)?, action, &arguments)
        .map(|_| Value::Null)
}

fn effect_add(machine: &mut Machine<'_>, given: Arguments<'_>) -> Result<Value> {
    let (key, label) = (given.text(1)?.to_owned(), given.text(3)?.to_owned());
    let (amount, bonus_type) = (
        given.integer(2)?,
        (given.values.len() > 4)
            .then(|| given.text(4))
            .transpose()?,
    );
    machine
        .write(
            given.element(0)?,
            Change::EffectAdd {
                key,
                amount,
                label,
                bonus_type: bonus_type.map(str::to_owned),
            },
        )
        .map(nothing)
}

fn effect_remove(machine: &mut Machine<'_>, given: Arguments<'_>) -> Result<Value> {
    let (element, label) = (given.element(0)?, given.text(1)?);
    let effects = &machine.store.changeable(element)?.effects;
    machine.meter.charge(effects.len() / 16)?;
    let was_there = effects.iter().any(|effect| effect.label == label);
    if was_there {
        machine.write(
            element,
            Change::EffectRemove {
                label: label.to_owned(),
            },
        )?;
    }
    Ok(was_there.into())
}

fn roll(machine: &mut Machine<'_>, given: Arguments<'_>) -> Result<Value> {
    let dice = Dice::parse(given.text(0)?)?;
    machine.meter.charge(10 + dice.count() as usize)?;
    Ok(machine.transaction.roll(&dice)?.total.into())
}

fn render(machine: &mut Machine<'_>, given: Arguments<'_>) -> Result<Value> {
    let none = Values::new();
    let (element, values) = match given.values {
        [_] => (None, &none),
        [_, Value::Element(element)] => (Some(element), &none),
        [_, _] => (None, given.map(1)?),
        _ => (Some(given.element(1)?), given.map(2)?),
    };
    machine
        .render(given.text(0)?, element, values)
        .map(Value::from)
}

fn say(machine: &mut Machine<'_>, given: Arguments<'_>) -> Result<Value> {
    machine.meter.charge(10)?;
    machine.transaction.said.push(given.text(0)?.to_owned());
    Ok(Value::Null)
}

fn refuse(machine: &mut Machine<'_>, given: Arguments<'_>) -> Result<Value> {
    if !machine.cache.evaluating().is_empty() {
        return Err(impure("a ledger function", "refuse").into());
    }
    if machine.is_replaying {
        return Ok(Value::Null);
    }
    let message = if given.values.len() > 1 {
        given.text(1)?
    } else {
        UNEXPLAINED
    };
    Err(Error::refused(vec![Diagnostic::error(
        given.text(0)?,
        message,
    )]))
}
