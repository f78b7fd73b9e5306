//! Rhai's operators and functions on our values. Each gives `None` wherever it might differ from Rhai's own.

use std::cmp::Ordering;
use std::fmt::Write;
use std::mem::discriminant;

use rhai::FloatWrapper;

use super::code::{Code, all};
use super::frame::{Aside, Frame, Outcome};
use crate::engine::script::maths;
use crate::value::Value::{self, Boolean, Element, Integer, List, Map, Null, Number, Text};

/// No number takes more bytes as a text.
const LONGEST_NUMBER: usize = 32;

/// What a value adds to a list, a map or a text that is built of it. Lists and maps are not nested here, so that no size
/// has to be worked out by a walk.
pub fn size_of_item(value: &Value) -> Option<usize> {
    match value {
        List(_) | Map(_) => None,
        Text(text) => Some(1 + text.len()),
        Element(element) => Some(1 + element.id().len()),
        _ => Some(LONGEST_NUMBER),
    }
}

pub fn display(value: &Value, text: &mut String) -> Option<()> {
    match value {
        Null => {}
        Text(more) => text.push_str(more),
        Element(element) => text.push_str(element.id()),
        Boolean(boolean) => write!(text, "{boolean}").ok()?,
        Integer(integer) => write!(text, "{integer}").ok()?,
        Number(number) => write!(text, "{}", FloatWrapper::new(*number)).ok()?,
        List(_) | Map(_) => return None,
    }
    Some(())
}

/// A negative index counts from the end.
pub fn item(items: &[Value], index: i64) -> Option<&Value> {
    items.get(
        usize::try_from(if index < 0 {
            index.checked_add(items.len() as i64)?
        } else {
            index
        })
        .ok()?,
    )
}

pub fn property(owner: &Value, key: &str) -> Option<Value> {
    match (owner, key) {
        (Map(map), _) => map.get(key).cloned(),
        (List(_) | Text(_), "len") => length(owner).map(Integer),
        (List(_) | Text(_), "is_empty") => Some(Boolean(length(owner)? == 0)),
        _ => None,
    }
}

fn length(value: &Value) -> Option<i64> {
    match value {
        List(items) => items.len().try_into().ok(),
        Map(map) => map.len().try_into().ok(),
        Text(text) if text.len() < 1000 => text.chars().count().try_into().ok(),
        _ => None,
    }
}

fn finite(number: f64) -> Option<Value> {
    number.is_finite().then_some(Number(number))
}

fn floats(a: &Value, b: &Value) -> Option<(f64, f64)> {
    a.as_number().zip(b.as_number())
}

/// Rhai takes floats for equal if they differ by no more than a rounding error. Values of different types have no order.
fn order(a: &Value, b: &Value) -> Option<Option<Ordering>> {
    Some(match (a, b) {
        (Integer(a), Integer(b)) => Some(a.cmp(b)),
        (Text(a), Text(b)) if a.len() < 1000 => Some(a.cmp(b)),
        (Boolean(a), Boolean(b)) => Some(a.cmp(b)),
        (Integer(_) | Number(_), Integer(_) | Number(_)) => {
            let (a, b) = floats(a, b)?;
            let gap = (a - b)
                / if a * b == 0.0 {
                    1.0
                } else {
                    a.abs().max(b.abs())
                };
            // Right at the edge, Rhai's operators disagree with each other.
            (gap.abs() != f64::EPSILON).then_some(())?;
            Some(if gap.abs() < f64::EPSILON {
                Ordering::Equal
            } else {
                gap.total_cmp(&0.0)
            })
        }
        _ => (discriminant(a) != discriminant(b)).then_some(None)?,
    })
}

fn equal(a: &Value, b: &Value) -> Option<bool> {
    match (a, b) {
        (Null, Null) => Some(true),
        (Element(a), Element(b)) => Some(a == b),
        _ => Some(order(a, b)? == Some(Ordering::Equal)),
    }
}

/// Two integers take the first function, which is written into the closure, and all else the second.
fn of_two<R: Into<Outcome>>(
    left: Code,
    right: Code,
    integers: impl Fn(i64, i64) -> R + Send + Sync + 'static,
    others: fn(&Value, &Value) -> Option<Value>,
) -> Code {
    let known = left
        .constant()
        .zip(right.constant())
        .and_then(|pair| match pair {
            (Integer(a), Integer(b)) => Aside::default().take(integers(*a, *b).into()),
            (a, b) => others(a, b),
        });
    if let Some(value) = known {
        return Code::Constant(value);
    }
    match (left, right) {
        (Code::Local(local), Code::Constant(Integer(b))) => {
            Code::quick(move |frame| match &frame.locals[local] {
                Integer(a) => integers(*a, b).into(),
                other => frame.aside.put(others(other, &Integer(b))),
            })
        }
        (left, right) => Code::quick(move |frame| match left.outcome(frame) {
            Outcome::Integer(a) => match right.outcome(frame) {
                Outcome::Integer(b) => integers(a, b).into(),
                second => with_others(Some(Integer(a)), second, others, frame),
            },
            Outcome::Exited => Outcome::Exited,
            first => with_others(frame.aside.take(first), right.outcome(frame), others, frame),
        }),
    }
}

#[inline(never)]
fn with_others(
    first: Option<Value>,
    second: Outcome,
    others: fn(&Value, &Value) -> Option<Value>,
    frame: &mut Frame<'_>,
) -> Outcome {
    let value = first
        .zip(frame.aside.take(second))
        .and_then(|(a, b)| others(&a, &b));
    frame.aside.put(value)
}

fn of_one(only: Code, apply: fn(&Value) -> Option<Value>) -> Code {
    only.constant().and_then(apply).map_or_else(
        || Code::new(move |frame| apply(&only.run(frame)?)),
        Code::Constant,
    )
}

pub fn numeric(
    a: &Value,
    b: &Value,
    integers: fn(i64, i64) -> Option<i64>,
    others: fn(f64, f64) -> f64,
) -> Option<Value> {
    match (a, b) {
        (Integer(a), Integer(b)) => integers(*a, *b).map(Integer),
        _ => floats(a, b).and_then(|(a, b)| finite(others(a, b))),
    }
}

/// `+` also joins texts, which takes room.
pub fn add(a: &Value, b: &Value, frame: &mut Frame<'_>) -> Option<Value> {
    let ((Text(_), _) | (Integer(_) | Number(_) | Boolean(_), Text(_))) = (a, b) else {
        return numeric(a, b, i64::checked_add, |a, b| a + b);
    };
    frame.make_room(size_of_item(a)? + size_of_item(b)?)?;
    let mut text = String::new();
    display(a, &mut text)
        .and_then(|()| display(b, &mut text))
        .map(|()| text.into())
}

/// All but `+` and `-`.
pub fn binary(symbol: &str, a: Code, b: Code) -> Option<Code> {
    macro_rules! arithmetic {
        ($checked:ident, $operator:tt) => {
            of_two(a, b, i64::$checked, |a, b| floats(a, b).and_then(|(a, b)| finite(a $operator b)))
        };
    }
    macro_rules! comparison {
        ($holds:ident) => {
            of_two(
                a,
                b,
                |a, b| a.cmp(&b).$holds(),
                |a, b| Some(Boolean(order(a, b)?.is_some_and(Ordering::$holds))),
            )
        };
    }
    Some(match symbol {
        "*" => arithmetic!(checked_mul, *),
        "/" => arithmetic!(checked_div, /),
        "%" => arithmetic!(checked_rem, %),
        "**" => of_two(
            a,
            b,
            |a, b| a.checked_pow(b.try_into().ok()?),
            |a, b| floats(a, b).and_then(|(a, b)| finite(a.powf(b))),
        ),
        "==" => of_two(a, b, |a, b| a == b, |a, b| equal(a, b).map(Boolean)),
        "!=" => of_two(a, b, |a, b| a != b, |a, b| Some(Boolean(!equal(a, b)?))),
        "<" => comparison!(is_lt),
        "<=" => comparison!(is_le),
        ">" => comparison!(is_gt),
        ">=" => comparison!(is_ge),
        _ => return None,
    })
}

pub fn unary(symbol: &str, only: Code) -> Option<Code> {
    let apply: fn(&Value) -> Option<Value> = match symbol {
        "!" => |value| {
            if let Boolean(boolean) = value {
                Some(Boolean(!boolean))
            } else {
                None
            }
        },
        "-" => |value| {
            if let Integer(integer) = value {
                integer.checked_neg().map(Integer)
            } else {
                finite(-value.as_number()?)
            }
        },
        _ => return None,
    };
    Some(of_one(only, apply))
}

/// The standard functions that rules use most, and the rounding divisions.
pub fn built_in(name: &str, arguments: Vec<Code>) -> Option<Code> {
    match <[Code; 1]>::try_from(arguments).map_err(<[Code; 2]>::try_from) {
        Ok([only]) => Some(of_one(only, function_of_one(name)?)),
        Err(Ok([a, b])) => function_of_two(name, a, b),
        Err(Err(three)) if name == "clamp" && three.len() == 3 => Some(Code::new(move |frame| {
            maths::clamp(&all(&three, frame)?).ok()
        })),
        Err(Err(_)) => None,
    }
}

fn function_of_one(name: &str) -> Option<fn(&Value) -> Option<Value>> {
    fn float(value: &Value) -> Option<f64> {
        if let Number(number) = value {
            Some(*number)
        } else {
            None
        }
    }
    Some(match name {
        "len" => |value| length(value).map(Integer),
        "is_empty" => |value| Some(Boolean(length(value)? == 0)),
        "abs" => |value| {
            if let Integer(integer) = value {
                integer.checked_abs().map(Integer)
            } else {
                finite(float(value)?.abs())
            }
        },
        "sign" => |value| Some(Integer(value.as_number()?.partial_cmp(&0.0)? as i64)),
        "to_float" => |value| finite(value.as_number()?),
        "to_int" => |value| {
            if let Integer(_) = value {
                Some(value.clone())
            } else {
                Number(float(value)?.trunc()).as_integer().map(Integer)
            }
        },
        "floor" => |value| finite(float(value)?.floor()),
        "ceiling" => |value| finite(float(value)?.ceil()),
        "round" => |value| finite(float(value)?.round()),
        "sqrt" => |value| finite(float(value)?.sqrt()),
        "split" => |value| {
            value
                .as_text()
                .filter(|text| text.len() < 1000)
                .map(|text| {
                    if text.is_empty() {
                        vec![text]
                    } else {
                        text.split_whitespace().collect()
                    }
                    .into_iter()
                    .collect()
                })
        },
        "to_string" => |value| {
            let mut text = String::new();
            display(value, &mut text)
                .filter(|()| value.as_text().is_none())
                .map(|()| text.into())
        },
        _ => return None,
    })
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
        "contains" if a.constant().zip(b.constant()).is_some() => of_two(
            a,
            b,
            |_, _| Outcome::Exited,
            |set, value| contains(set, value).map(Boolean),
        ),
        "contains" => Code::new(move |frame| {
            let (set, value) = (a.run(frame)?, b.run(frame)?);
            frame
                .charge(set.items().len() / 4)
                .and_then(|()| contains(&set, &value))
                .map(Boolean)
        }),
        _ => return None,
    })
}

fn get(owner: &Value, key: &Value) -> Option<Value> {
    match (owner, key) {
        (Map(map), Text(key)) => Some(map.get(&**key).cloned().unwrap_or_default()),
        (List(items), Integer(index)) => item(items, *index).cloned(),
        _ => None,
    }
}

fn contains(set: &Value, value: &Value) -> Option<bool> {
    match (set, value) {
        (Map(map), Text(key)) => Some(map.contains_key(&**key)),
        (Text(text), Text(part)) if text.len() < 1000 => Some(text.contains(&**part)),
        // Inside a list, Rhai compares floats in yet another way.
        (List(items), _) if !matches!(value, Number(_)) => {
            let mut found = items
                .iter()
                .map(|item| equal(item, value).filter(|_| !matches!(item, Number(_))));
            found
                .find(|is_it| *is_it != Some(false))
                .unwrap_or(Some(false))
        }
        _ => None,
    }
}
