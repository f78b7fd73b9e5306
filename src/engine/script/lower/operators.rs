//! Rhai's operators on our values. Each gives `None` wherever it might differ from Rhai's own.

use std::cmp::Ordering;
use std::fmt::Write;
use std::mem::discriminant;

use rhai::FloatWrapper;

use super::code::Code;
use super::frame::{Aside, Frame, Outcome};
use crate::value::Value::{self, Boolean, Element, Integer, List, Map, Null, Number, Text};

/// Sizes are in units of one item, or of so many bytes of text. No number takes more as a text.
pub const BYTES_IN_A_UNIT: usize = 32;

/// Work on a text of this many bytes or more is left to the interpreter.
pub const LONG_TEXT: usize = 1000;

/// Longer lists are compared by the interpreter, which charges for it.
const SHORT_LIST: usize = 64;

/// A new value is nested no deeper, which is well within any limit under which code is lowered.
const DEEPEST_VALUE: usize = 8;

/// What a value adds to a list, a map or a text that is built of it.
pub fn size_of_item(value: &Value) -> Option<usize> {
    size_within(value, DEEPEST_VALUE)
}

fn size_within(value: &Value, depth: usize) -> Option<usize> {
    let inner = |part| size_within(part, depth.checked_sub(1)?);
    Some(
        1 + match value {
            List(items) => items.iter().map(inner).sum::<Option<usize>>()?,
            Map(map) => map
                .iter()
                .map(|(key, part)| Some(1 + key.len() / BYTES_IN_A_UNIT + inner(part)?))
                .sum::<Option<usize>>()?,
            Text(text) => text.len() / BYTES_IN_A_UNIT,
            Element(element) => element.id().len() / BYTES_IN_A_UNIT,
            _ => 0,
        },
    )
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
    let from_start = if index < 0 {
        index.checked_add(items.len() as i64)?
    } else {
        index
    };
    items.get(usize::try_from(from_start).ok()?)
}

pub fn property(owner: &Value, key: &str) -> Option<Value> {
    match (owner, key) {
        (Map(map), _) => map.get(key).cloned(),
        (List(_) | Text(_), "len") => length(owner).map(Integer),
        (List(_) | Text(_), "is_empty") => Some(Boolean(length(owner)? == 0)),
        _ => None,
    }
}

pub fn length(value: &Value) -> Option<i64> {
    match value {
        List(items) => items.len().try_into().ok(),
        Map(map) => map.len().try_into().ok(),
        Text(text) if text.len() < LONG_TEXT => text.chars().count().try_into().ok(),
        _ => None,
    }
}

pub fn finite(number: f64) -> Option<Value> {
    number.is_finite().then_some(Number(number))
}

pub fn floats(a: &Value, b: &Value) -> Option<(f64, f64)> {
    a.as_number().zip(b.as_number())
}

/// Compares two values. The outer `None` gives up, and the inner one says that the values have no
/// order because their types differ.
fn order(a: &Value, b: &Value) -> Option<Option<Ordering>> {
    let ordering = match (a, b) {
        (Integer(a), Integer(b)) => a.cmp(b),
        (Text(a), Text(b)) if a.len() < LONG_TEXT => a.cmp(b),
        (Boolean(a), Boolean(b)) => a.cmp(b),
        (Integer(_) | Number(_), Integer(_) | Number(_)) => {
            let (a, b) = floats(a, b)?;
            order_floats(a, b)?
        }
        _ if discriminant(a) != discriminant(b) => return Some(None),
        _ => return None,
    };
    Some(Some(ordering))
}

/// Rhai takes floats for equal if they differ by no more than a rounding error.
fn order_floats(a: f64, b: f64) -> Option<Ordering> {
    let scale = if a * b == 0.0 {
        1.0
    } else {
        a.abs().max(b.abs())
    };
    let gap = (a - b) / scale;
    // Right at the edge, Rhai's operators disagree with each other.
    if gap.abs() == f64::EPSILON {
        return None;
    }
    if gap.abs() < f64::EPSILON {
        return Some(Ordering::Equal);
    }
    Some(gap.total_cmp(&0.0))
}

pub fn equal(a: &Value, b: &Value) -> Option<bool> {
    match (a, b) {
        (Null, Null) => Some(true),
        (Element(a), Element(b)) => Some(a == b),
        (List(a), List(b)) if a.len() != b.len() => Some(false),
        (List(a), List(b)) if a.len() < SHORT_LIST => {
            // Inside a list, Rhai compares floats in yet another way.
            let is_plain = |item: &Value| !matches!(item, Number(_) | List(_) | Map(_));
            a.iter().chain(b.iter()).all(is_plain).then(|| a == b)
        }
        _ => Some(order(a, b)? == Some(Ordering::Equal)),
    }
}

/// Builds an operation with two operands. `integers` handles two integers and is inlined into the
/// closure; `others` handles the rest. Two constants are folded at once.
pub fn of_two<R: Into<Outcome>>(
    left: Code,
    right: Code,
    integers: impl Fn(i64, i64) -> R + Send + Sync + 'static,
    others: fn(&Value, &Value) -> Option<Value>,
) -> Code {
    if let (Some(a), Some(b)) = (left.constant(), right.constant()) {
        let folded = match (a, b) {
            (Integer(a), Integer(b)) => Aside::default().take(integers(*a, *b).into()),
            (a, b) => others(a, b),
        };
        if let Some(value) = folded {
            return Code::Constant(value);
        }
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

/// Builds an operation with one operand. A constant is folded at once.
pub fn of_one(only: Code, apply: fn(&Value) -> Option<Value>) -> Code {
    match only.constant().and_then(apply) {
        Some(folded) => Code::Constant(folded),
        None => Code::new(move |frame| apply(&only.run(frame)?)),
    }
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

/// `+` also joins texts, lists and maps.
pub fn add(a: &Value, b: &Value, frame: &mut Frame<'_>) -> Option<Value> {
    if let (List(first), List(second)) = (a, b) {
        frame.fits(size_of_item(a)? + size_of_item(b)?)?;
        return Some([&first[..], second].concat().into());
    }
    if let (Map(first), Map(second)) = (a, b) {
        frame.fits(size_of_item(a)? + size_of_item(b)?)?;
        let entries = first.iter().chain(second.iter());
        return Some(Value::map(
            entries.map(|(key, value)| (key.as_str(), value.clone())),
        ));
    }
    let joins_texts = matches!(
        (a, b),
        (Text(_), _) | (Integer(_) | Number(_) | Boolean(_), Text(_))
    );
    if !joins_texts {
        return numeric(a, b, i64::checked_add, |a, b| a + b);
    }
    frame.fits(size_of_item(a)? + size_of_item(b)?)?;
    let mut text = String::new();
    display(a, &mut text)?;
    display(b, &mut text)?;
    Some(text.into())
}

/// Lowers any binary operator except `+` and `-`, which are sums.
pub fn binary(symbol: &str, a: Code, b: Code) -> Option<Code> {
    macro_rules! arithmetic {
        ($checked:ident, $operator:tt) => {
            of_two(a, b, i64::$checked, |a, b| {
                floats(a, b).and_then(|(a, b)| finite(a $operator b))
            })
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
    match symbol {
        "!" => Some(of_one(only, not)),
        "-" => Some(of_one(only, negate)),
        _ => None,
    }
}

fn not(value: &Value) -> Option<Value> {
    match value {
        Boolean(boolean) => Some(Boolean(!boolean)),
        _ => None,
    }
}

fn negate(value: &Value) -> Option<Value> {
    match value {
        Integer(integer) => integer.checked_neg().map(Integer),
        other => finite(-other.as_number()?),
    }
}
