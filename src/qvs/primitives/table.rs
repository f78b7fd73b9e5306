//! The list of the primitives, with what `rulekeeper api` says of each.

use super::arguments::element_of;
use super::{looking, nearby, ships, slots, space, telling};
use crate::plugin::{Arguments, Primitive};
use crate::qvs::elements::context::{Data, Transaction};
use crate::qvs::phost::Table;
use crate::{Result, Value};

pub fn all() -> Vec<Primitive<Data>> {
    vec![
        Primitive::pure("setting", &["name"], looking::setting)
            .describe("A value from `qvs.json`, or its default."),
        Primitive::pure("config", &["key", "player"], looking::config)
            .describe("A value from `pconfig.src`, its default, or `()`."),
        Primitive::pure("config", &["key"], looking::whole_config)
            .describe("The same without a player: its value, or the list of all its values."),
        Primitive::pure("allied", &["a", "b"], looking::allied)
            .describe("Whether two players have offered each other an alliance."),
        Primitive::pure("grants", &["a", "b", "level"], looking::grants)
            .describe("Whether the first player grants the second that level of an alliance."),
        Primitive::pure("planet_at", &["x", "y"], nearby::planet_at)
            .describe("The planet there, or `()`."),
        Primitive::pure("distance", &["a", "b"], nearby::distance)
            .describe("Between two elements or points, across the map's edge if it wraps."),
        Primitive::pure("sorted", &["elements", "field"], looking::sorted)
            .describe("By rising value. Equal ones keep their order."),
        // These three change nothing, but a cached field could not follow all that they look at.
        Primitive::impure("ships_at", &["x", "y"], nearby::ships_at)
            .describe("The ships there, by id."),
        Primitive::impure("within", &["kind", "x", "y", "distance"], nearby::within)
            .describe("The elements of a kind that are at most so far away, by id."),
        Primitive::impure("free_slots", &[], |transaction, _| {
            Ok((slots::count_free(transaction)? as i64).into())
        })
        .describe("The number of ship slots that are free."),
        Primitive::impure("remove", &["element"], remove)
            .describe("Destroys a ship, minefield, ion storm, wormhole or Ufo."),
        Primitive::impure("swap_out", &["ship"], |transaction, given| {
            slots::swap_out(transaction, element_of(given, 0, "ship")?).map(Value::from)
        })
        .describe("Stores a ship, which frees its slot."),
        Primitive::impure("swap_in", &["stored"], |transaction, given| {
            slots::swap_in(transaction, element_of(given, 0, "stored_ship")?).map(Value::from)
        })
        .describe("Brings a stored ship back."),
        Primitive::impure("grant", &["build"], |transaction, given| {
            slots::grant(transaction, element_of(given, 0, "build")?)?;
            Ok(Value::Null)
        })
        .describe("Gives a build order a free slot."),
        Primitive::impure("create_ship", &["fields"], ships::create)
            .describe("Makes a ship in a free slot, or refuses with `NO_SLOT`."),
        Primitive::impure("give", &["ship", "player"], ships::give)
            .describe("Gives a ship a new owner."),
        Primitive::impure("lay_minefield", &["fields"], space::lay_minefield)
            .describe("Makes a minefield with the lowest free id, or refuses with `NO_SLOT`."),
        Primitive::impure("create_wormhole", &["fields"], space::create_wormhole)
            .describe("Makes a wormhole, or refuses with `NO_SLOT`."),
        Primitive::impure("create_ufo", &["fields"], space::create_ufo)
            .describe("Makes a Ufo in a free slot, or refuses with `NO_SLOT`."),
        Primitive::impure("tell", &["player", "name", "values"], telling::tell)
            .describe("Sends a message in the player's language."),
        Primitive::impure("message", &["player", "message"], telling::message).describe(
            "Sends `lines` as they are, with a `title` and a link to what it is `about`.",
        ),
        Primitive::impure("report", &["player", "kind", "fields"], telling::report)
            .describe("Sends a record that the player's client draws."),
        Primitive::impure("command", &["player", "text"], telling::command)
            .describe("Has PHost carry out a command in a player's name, at the stage `Auxhost1`."),
    ]
}

fn remove(transaction: &mut Transaction<'_, '_>, given: Arguments<'_>) -> Result<Value> {
    let space = &transaction.data().context()?.space;
    let wanted = "a ship, minefield, ion storm, wormhole or Ufo";
    let (table, element) = given.get(0, wanted, |value| {
        let element = value.as_element()?;
        let table = Table::named(element.framework())?;
        (table == Table::Ship || space.contains(&table)).then_some((table, element))
    })?;
    if table == Table::Ship {
        slots::remove(transaction, element)?;
    } else {
        transaction.delete(element)?;
    }
    Ok(Value::Null)
}
