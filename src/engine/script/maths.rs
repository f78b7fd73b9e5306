//! The rounding divisions that games need. Rhai's `/` cuts toward zero.

use std::cmp::Ordering;

use num_integer::Integer;

use super::function::Function;
use crate::value::{Value, whole};

pub fn functions() -> [Function; 4] {
    [
        Function::new("div_floor", 2, div_floor).doc("a, b", "Divides, and rounds down."),
        Function::new("div_ceil", 2, div_ceil).doc("a, b", "Divides, and rounds up."),
        Function::new("div_round", 2, div_round).doc("a, b", "Divides, and rounds a half up."),
        Function::new("clamp", 3, clamp)
            .doc("value, min, max", "The nearest value from `min` to `max`."),
    ]
}

pub fn div_floor(values: &[Value]) -> Result<Value, String> {
    divide(values, |a, b| Integer::div_floor(&a, &b), f64::floor)
}

pub fn div_ceil(values: &[Value]) -> Result<Value, String> {
    divide(values, |a, b| Integer::div_ceil(&a, &b), f64::ceil)
}

pub fn div_round(values: &[Value]) -> Result<Value, String> {
    divide(
        values,
        |a, b| Integer::div_floor(&(2 * a + b), &(2 * b)),
        half_up,
    )
}

fn half_up(number: f64) -> f64 {
    if number - number.floor() < 0.5 {
        number.floor()
    } else {
        number.ceil()
    }
}

fn divide(
    values: &[Value],
    exact: fn(i128, i128) -> i128,
    round: fn(f64) -> f64,
) -> Result<Value, String> {
    let [dividend, divisor] = numbers(values)?;
    if divisor == 0.0 {
        return Err("division by zero".to_owned());
    }
    let quotient = match values {
        [Value::Integer(a), Value::Integer(b)] => exact((*a).into(), (*b).into()).try_into().ok(),
        _ => whole(round(dividend / divisor)),
    };
    quotient
        .map(Value::Integer)
        .ok_or_else(|| "the result is too large".to_owned())
}

pub fn clamp(values: &[Value]) -> Result<Value, String> {
    numbers::<3>(values)?;
    let value = &values[0];
    let min = &values[1];
    let max = &values[2];
    let above = |a: &Value, b: &Value| a.order(b) == Some(Ordering::Greater);
    if above(min, max) {
        return Err(format!("the minimum {min} is more than the maximum {max}"));
    }
    let clamped = if above(min, value) {
        min
    } else if above(value, max) {
        max
    } else {
        value
    };
    // The result's type must not depend on which of the three it is.
    let has_fraction = values.iter().any(|value| matches!(value, Value::Number(_)));
    match clamped.as_number() {
        Some(number) if has_fraction => Ok(Value::Number(number)),
        _ => Ok(clamped.clone()),
    }
}

fn numbers<const N: usize>(values: &[Value]) -> Result<[f64; N], String> {
    let mut numbers = [0.0; N];
    for (number, value) in numbers.iter_mut().zip(values) {
        *number = value
            .as_number()
            .ok_or_else(|| format!("expected a number, found {}", value.kind()))?;
    }
    Ok(numbers)
}
