//! `rulekeeper time`, `pin`, `unpin` and `remove`

use serde_json::json;

use super::save_file::SaveFile;
use crate::terminal::arguments::{Pin, Remove, Time, Unpin};
use crate::terminal::assignments::typed;
use crate::terminal::console::{Console, Ending, Status};
use crate::view::InputView;
use crate::workspace::Workspace;
use crate::{Command, InputType, Value};

pub fn time(time: &Time, workspace: &Workspace, console: &mut Console) -> Ending {
    let mut file = SaveFile::open(&time.file, workspace, console)?;
    if let Some(amount) = time.amount {
        file.play(Command::pass_time(amount), &time.table, console)?;
    }
    file.let_go();
    let now = file.world.time();
    console.data(json!({ "time": now }));
    if time.amount.is_none() {
        console.say("The clock shows {time}.", &[("time", &now)]);
    }
    Ok(Status::Fine)
}

pub fn pin(pin: &Pin, workspace: &Workspace, console: &mut Console) -> Ending {
    let (mut file, element) = SaveFile::open_element(&pin.saved, workspace, console)?;
    let mut values = typed(&pin.values, &[])?;
    for (name, value) in &mut values {
        let (subject, key) = file.field(&element, name);
        let now = file.world.get(&subject, key).unwrap_or_default();
        *value = read_like(&now, &value.to_string());
    }
    file.execute(&Command::pin(values).on(&element), console)?;
    Ok(Status::Fine)
}

/// What was typed for a field, in the type that the field has now.
fn read_like(now: &Value, typed: &str) -> Value {
    let as_type = |value_type| InputView::new("", value_type).parse(typed);
    match now {
        Value::Text(_) | Value::Element(_) => typed.into(),
        Value::Boolean(_) => as_type(InputType::Boolean),
        Value::Integer(_) | Value::Number(_) => as_type(InputType::Number),
        Value::List(_) if !typed.trim_start().starts_with('[') => as_type(InputType::Tags),
        _ => serde_json::from_str(typed).unwrap_or_else(|_| typed.into()),
    }
}

pub fn unpin(unpin: &Unpin, workspace: &Workspace, console: &mut Console) -> Ending {
    let (mut file, element) = SaveFile::open_element(&unpin.saved, workspace, console)?;
    let fields = unpin.fields.iter().map(String::as_str);
    file.execute(&Command::unpin(fields).on(&element), console)?;
    Ok(Status::Fine)
}

pub fn remove(remove: &Remove, workspace: &Workspace, console: &mut Console) -> Ending {
    let mut file = SaveFile::open(&remove.file, workspace, console)?;
    file.play(Command::remove(&remove.element), &remove.table, console)?;
    Ok(Status::Fine)
}
