//! What scripts send out: messages and records for the players, and commands for PHost.

use super::arguments::{Keys, bad_argument, number_of, player};
use super::{records, slots};
use crate::plugin::Arguments;
use crate::qvs::elements::context::{Outcome, Transaction};
use crate::qvs::phost::{Link, Stage, Table};
use crate::qvs::report::{Event, HostCommand};
use crate::{Diagnostic, Result, Value};

/// What a byte of output costs, so that a script's budget ends before the files are huge.
const OPERATIONS_PER_BYTE: usize = 10;

pub fn tell(transaction: &mut Transaction<'_, '_>, given: Arguments<'_>) -> Result<Value> {
    let context = transaction.data().context()?;
    let (receiver, values) = (player(given, 0)?, given.map(2)?);
    let mut event = context.message(transaction, receiver, given.text(1)?, values)?;
    transaction.charge(100 + event.text.len())?;
    if let Some(ship) = values.get("ship").and_then(Value::as_element) {
        let id = slots::ship_id(transaction, ship);
        event.ship = Some(id);
        let fields = transaction.stored(ship);
        if ship.framework() == "ship" && fields.is_ok_and(|it| it.integer("owner") == receiver) {
            event.link = Link::to(Table::Ship, id);
        }
    }
    context.report(transaction, Outcome::Told(event));
    Ok(Value::Null)
}

pub fn message(transaction: &mut Transaction<'_, '_>, given: Arguments<'_>) -> Result<Value> {
    let context = transaction.data().context()?;
    let mut keys = Keys::new("qvs.message", given.map(1)?, &["title", "about", "lines"])?;
    keys.default("title", "QVS");
    let lines = keys.get("lines", "a list of texts", |lines| {
        let lines = lines.one_or_many().iter();
        Some(lines.map(Value::to_string).collect::<Vec<_>>())
    })?;
    let mut event = Event::told(player(given, 0)?, "message", lines.join("\n"));
    event.title = Some(keys.get("title", "a text", Value::as_text)?.to_owned());
    if keys.has("about") {
        let wanted = "a ship, planet, base, minefield, ion storm or Ufo";
        event.link = Some(keys.get("about", wanted, |about| {
            let element = about.as_element()?;
            Link::to(Table::named(element.framework())?, number_of(element))
        })?);
    }
    transaction.charge(100 + OPERATIONS_PER_BYTE * event.in_full().len())?;
    context.report(transaction, Outcome::Told(event));
    Ok(Value::Null)
}

pub fn report(transaction: &mut Transaction<'_, '_>, given: Arguments<'_>) -> Result<Value> {
    let context = transaction.data().context()?;
    let record = records::make(
        transaction,
        player(given, 0)?,
        given.text(1)?,
        given.map(2)?,
    )?;
    let bytes: usize = record.encoded.iter().map(|record| record.size()).sum();
    transaction.charge(100 + OPERATIONS_PER_BYTE * bytes)?;
    context.report(transaction, Outcome::Reported(record));
    Ok(Value::Null)
}

pub fn command(transaction: &mut Transaction<'_, '_>, given: Arguments<'_>) -> Result<Value> {
    let context = transaction.data().context()?;
    let (player, text) = (player(given, 0)?, given.text(1)?.trim());
    if text.is_empty() || text.contains(char::is_control) {
        return Err(bad_argument("a command for PHost is one line of text").into());
    }
    if context.stage != Some(Stage::FIRST) {
        let message = "PHost takes commands from an add-on only at the stage `Auxhost1`";
        let hint = r#"call this in `at_stage`, with `stages: ["Auxhost1"]` in `HOOK`"#;
        return Err(Diagnostic::error("qvs.stage", message).hint(hint).into());
    }
    if context.game.is_version_3() {
        return Err(
            Diagnostic::error("qvs.stage", "PHost 3 takes no commands from an add-on").into(),
        );
    }
    transaction.charge(100 + OPERATIONS_PER_BYTE * text.len())?;
    let text = text.to_owned();
    context.report(
        transaction,
        Outcome::Commanded(HostCommand { player, text }),
    );
    Ok(Value::Null)
}
