//! The standard functions that rules use most, and the rounding divisions. Each gives `None`
//! wherever it might differ from the one that the interpreter calls.

use super::code::{Code, all};
use super::frame::Outcome;
use super::operators::{LONG_TEXT, display, equal, finite, floats, item, length, of_one, of_two};
use super::texts;
use crate::engine::script::maths;
use crate::value::Value::{self, Boolean, Integer, List, Map, Number, Text};
use crate::value::Values;

pub fn built_in(name: &str, mut arguments: Vec<Code>) -> Option<Code> {
    match arguments.len() {
        1 => Some(of_one(arguments.pop()?, function_of_one(name)?)),
        2 => {
            let [a, b] = arguments.try_into().ok()?;
            function_of_two(name, a, b)
        }
        3 if name == "sub_string" => Some(Code::new(move |frame| {
            let given = all(&arguments, frame)?;
            texts::sub_string(&given[0], &given[1], Some(&given[2]))
        })),
        3 if name == "clamp" => Some(Code::new(move |frame| {
            maths::clamp(&all(&arguments, frame)?).ok()
        })),
        _ => None,
    }
}

fn function_of_one(name: &str) -> Option<fn(&Value) -> Option<Value>> {
    Some(match name {
        "len" => |value| length(value).map(Integer),
        "is_empty" => |value| Some(Boolean(length(value)? == 0)),
        "abs" => abs,
        "sign" => |value| Some(Integer(value.as_number()?.partial_cmp(&0.0)? as i64)),
        "to_float" => |value| finite(value.as_number()?),
        "to_int" => to_int,
        "floor" => |value| finite(float(value)?.floor()),
        "ceiling" => |value| finite(float(value)?.ceil()),
        "round" => |value| finite(float(value)?.round()),
        "sqrt" => |value| finite(float(value)?.sqrt()),
        "split" => texts::words,
        "to_string" => to_string,
        "type_of" => |value| Some(type_of(value).into()),
        "to_lower" => |value| Some(texts::short(value)?.to_lowercase().into()),
        "to_upper" => |value| Some(texts::short(value)?.to_uppercase().into()),
        "parse_int" => |value| texts::short(value)?.trim().parse().ok().map(Integer),
        "keys" => |value| Some(small(value)?.keys().map(String::as_str).collect()),
        "values" => |value| Some(small(value)?.values().cloned().collect()),
        _ => return None,
    })
}

/// Unlike `Value::as_number`, this refuses an integer, as Rhai's float functions do.
fn float(value: &Value) -> Option<f64> {
    if let Number(number) = value {
        Some(*number)
    } else {
        None
    }
}

fn type_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "()",
        Boolean(_) => "bool",
        Integer(_) => "i64",
        Number(_) => "f64",
        Text(_) => "string",
        List(_) => "array",
        Map(_) => "map",
        Value::Element(_) => "element",
    }
}

fn abs(value: &Value) -> Option<Value> {
    match value {
        Integer(integer) => integer.checked_abs().map(Integer),
        other => finite(float(other)?.abs()),
    }
}

fn to_int(value: &Value) -> Option<Value> {
    match value {
        Integer(integer) => Some(Integer(*integer)),
        other => Number(float(other)?.trunc()).as_integer().map(Integer),
    }
}

/// A longer map is left to the interpreter, which charges for it.
fn small(value: &Value) -> Option<&Values> {
    value.as_map().filter(|map| map.len() < 256)
}

fn to_string(value: &Value) -> Option<Value> {
    if let Text(_) = value {
        return None;
    }
    let mut text = String::new();
    display(value, &mut text)?;
    Some(text.into())
}

fn function_of_two(name: &str, a: Code, b: Code) -> Option<Code> {
    Some(match name {
        "min" => of_two(
            a,
            b,
            |a, b| Some(a.min(b)),
            |a, b| floats(a, b).map(|(a, b)| Number(if a <= b { a } else { b })),
        ),
        "max" => of_two(
            a,
            b,
            |a, b| Some(a.max(b)),
            |a, b| floats(a, b).map(|(a, b)| Number(if a >= b { a } else { b })),
        ),
        "div_floor" => of_two(
            a,
            b,
            |a, b| a.checked_div(b).map(|_| num_integer::div_floor(a, b)),
            |a, b| maths::div_floor(&[a.clone(), b.clone()]).ok(),
        ),
        "div_ceil" => of_two(
            a,
            b,
            |a, b| a.checked_div(b).map(|_| num_integer::div_ceil(a, b)),
            |a, b| maths::div_ceil(&[a.clone(), b.clone()]).ok(),
        ),
        "div_round" => of_two(
            a,
            b,
            |a, b| {
                maths::div_round(&[Integer(a), Integer(b)])
                    .ok()?
                    .as_integer()
            },
            |a, b| maths::div_round(&[a.clone(), b.clone()]).ok(),
        ),
        "get" => of_two(a, b, |_, _| Outcome::Exited, get),
        "starts_with" => of_two(
            a,
            b,
            |_, _| Outcome::Exited,
            |a, b| Some(a.as_text()?.starts_with(texts::short(b)?).into()),
        ),
        "ends_with" => of_two(
            a,
            b,
            |_, _| Outcome::Exited,
            |a, b| Some(a.as_text()?.ends_with(texts::short(b)?).into()),
        ),
        "split" => of_two(a, b, |_, _| Outcome::Exited, texts::split),
        "sub_string" => of_two(
            a,
            b,
            |_, _| Outcome::Exited,
            |text, start| texts::sub_string(text, start, None),
        ),
        "index_of" => Code::new(move |frame| {
            let (list, value) = (a.run(frame)?, b.run(frame)?);
            frame.charge(list.items().len() / 4)?;
            // Rhai takes a text for the name of a function.
            let position = position_of(
                list.as_list()?,
                Some(&value).filter(|value| value.as_text().is_none())?,
            )?;
            Some(Integer(position.map_or(-1, |position| position as i64)))
        }),
        "contains" if a.constant().is_some() && b.constant().is_some() => of_two(
            a,
            b,
            |_, _| Outcome::Exited,
            |set, value| contains(set, value).map(Boolean),
        ),
        "contains" => Code::new(move |frame| {
            let set = a.run(frame)?;
            let value = b.run(frame)?;
            frame.charge(set.items().len() / 4)?;
            contains(&set, &value).map(Boolean)
        }),
        _ => return None,
    })
}

fn get(owner: &Value, key: &Value) -> Option<Value> {
    match (owner, key) {
        (Map(map), Text(key)) => Some(map.get(&**key).cloned().unwrap_or_default()),
        (List(items), Integer(index @ 0..)) => {
            Some(item(items, *index).cloned().unwrap_or_default())
        }
        // Before a list's start, Rhai does not give `()`.
        (List(items), Integer(index)) => item(items, *index).cloned(),
        _ => None,
    }
}

fn contains(set: &Value, value: &Value) -> Option<bool> {
    match (set, value) {
        (Map(map), Text(key)) => Some(map.contains_key(&**key)),
        (Text(text), Text(part)) if text.len() < LONG_TEXT => Some(text.contains(&**part)),
        (List(items), _) => Some(position_of(items, value)?.is_some()),
        _ => None,
    }
}

fn position_of(items: &[Value], value: &Value) -> Option<Option<usize>> {
    for (position, item) in items.iter().enumerate() {
        // Inside a list, Rhai compares floats in yet another way.
        if matches!(item, Number(_)) || matches!(value, Number(_)) {
            return None;
        }
        if equal(item, value)? {
            return Some(Some(position));
        }
    }
    Some(None)
}
