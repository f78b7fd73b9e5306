//! Rhai's standard library, less all that reaches outside, with replacements for the functions
//! that could hang, exhaust memory or swallow an error.

use std::sync::Arc;

use rhai::packages::{self, Package};
use rhai::{
    Array, Dynamic, Engine, EvalAltResult, FnPtr, FuncRegistration, ImmutableString, Map,
    NativeCallContext,
};

use super::convert::{Converter, too_large};
use super::host::{halt, halt_later, with_host};
use super::sorting::merge_sort;
use crate::diagnostic::Diagnostic;
use crate::limits::Limits;

type RhaiResult<T> = Result<T, Box<EvalAltResult>>;

pub fn install(engine: &mut Engine, limits: &Arc<Limits>) {
    // The language core is left out for its `sleep`, `exit` and `parse_json`.
    packages::ArithmeticPackage::new().register_into_engine(engine);
    packages::BasicStringPackage::new().register_into_engine(engine);
    packages::BasicIteratorPackage::new().register_into_engine(engine);
    packages::BasicFnPackage::new().register_into_engine(engine);
    packages::BitFieldPackage::new().register_into_engine(engine);
    packages::LogicPackage::new().register_into_engine(engine);
    packages::BasicMathPackage::new().register_into_engine(engine);
    packages::BasicArrayPackage::new().register_into_engine(engine);
    packages::BasicMapPackage::new().register_into_engine(engine);
    packages::MoreStringPackage::new().register_into_engine(engine);
    replace_text_functions(engine, limits);
    replace_printing(engine, limits);
    replace_sorting(engine);
    engine.register_fn("to_int", |number: f64| -> RhaiResult<i64> {
        let fits = number.abs() < 2f64.powi(63);
        if fits {
            Ok(number as i64)
        } else {
            Err(format!("{number} cannot be made an integer").into())
        }
    });
}

/// Replaces `replace` and `pad`. Rhai's own build their result before they check its size, and its
/// `pad` with `""` never ends.
fn replace_text_functions(engine: &mut Engine, limits: &Arc<Limits>) {
    let shared = limits.clone();
    let replace = move |text: &mut ImmutableString, old: &str, new: &str| -> RhaiResult<()> {
        let added = text
            .matches(old)
            .count()
            .saturating_mul(new.len().saturating_sub(old.len()));
        if text.len().saturating_add(added) > shared.text_bytes {
            return Err(halt(too_large(&shared).into()));
        }
        if !text.is_empty() {
            *text = text.replace(old, new).into();
        }
        Ok(())
    };
    engine.register_fn("replace", replace.clone());
    engine.register_fn(
        "replace",
        move |text: &mut ImmutableString, old: char, new: &str| {
            replace(text, &old.to_string(), new)
        },
    );

    let limits = limits.clone();
    engine.register_fn(
        "pad",
        move |text: &mut ImmutableString, length: i64, padding: &str| -> RhaiResult<()> {
            let missing = usize::try_from(length)
                .unwrap_or(0)
                .saturating_sub(text.chars().count());
            if missing > limits.text_bytes {
                return Err(halt(too_large(&limits).into()));
            }
            if missing > 0 && padding.is_empty() {
                return Err("`pad` cannot fill with an empty text".into());
            }
            text.make_mut()
                .extend(padding.chars().cycle().take(missing));
            Ok(())
        },
    );
}

/// Replaces the functions that print collections, because Rhai's own recurse without a bound.
fn replace_printing(engine: &mut Engine, limits: &Arc<Limits>) {
    type Format = fn(&mut Converter<'_>, &Dynamic) -> Result<String, Diagnostic>;
    let as_rhai: Format = |converter, value| converter.text(value);
    let as_json: Format = |converter, value| Ok(converter.value(value)?.quoted());
    for (name, format) in [
        ("to_string", as_rhai),
        ("to_debug", as_rhai),
        ("print", as_rhai),
        ("debug", as_rhai),
        ("to_json", as_json),
    ] {
        let limits = limits.clone();
        // After an error Rhai would print the value itself, so this halts the script and returns
        // an empty text instead.
        let print = move |value: Dynamic| {
            let mut converter = Converter::new(&limits);
            let text = format(&mut converter, &value).map_err(Into::into);
            let charged = with_host(|host| host.meter().charge(converter.cost()));
            match charged.and(text) {
                Ok(text) => text,
                Err(error) => {
                    halt_later(error);
                    String::new()
                }
            }
        };
        let of_array = print.clone();
        let of_map = print.clone();
        FuncRegistration::new(name)
            .register_into_engine(engine, move |items: Array| of_array(items.into()));
        FuncRegistration::new(name)
            .register_into_engine(engine, move |map: Map| of_map(map.into()));
        FuncRegistration::new(name)
            .register_into_engine(engine, move |function: FnPtr| print(function.into()));
    }
}

/// Replaces the functions that take a comparer. Rhai's own ignore an error in it, and sort wrongly.
fn replace_sorting(engine: &mut Engine) {
    for name in ["sort", "sort_by"] {
        engine.register_fn(
            name,
            |context: NativeCallContext<'_>,
             items: &mut Array,
             comparer: FnPtr|
             -> RhaiResult<()> {
                *items = merge_sort(items, &mut |a, b| belongs_after(&context, &comparer, a, b))?;
                Ok(())
            },
        );
    }
    for name in ["order", "order_by"] {
        engine.register_fn(
            name,
            |context: NativeCallContext<'_>, items: Array, comparer: FnPtr| {
                merge_sort(&items, &mut |a, b| belongs_after(&context, &comparer, a, b))
            },
        );
    }
    engine.register_fn("dedup", dedup);
}

fn dedup(context: NativeCallContext<'_>, items: &mut Array, is_same: FnPtr) -> RhaiResult<()> {
    let mut kept = Array::new();
    for item in items.iter() {
        if let Some(last) = kept.last()
            && is_same.call_within_context::<bool>(&context, (last.clone(), item.clone()))?
        {
            continue;
        }
        kept.push(item.clone());
    }
    *items = kept;
    Ok(())
}

fn belongs_after(
    context: &NativeCallContext<'_>,
    comparer: &FnPtr,
    a: &Dynamic,
    b: &Dynamic,
) -> RhaiResult<bool> {
    let answer = comparer.call_raw(context, None, [a.clone(), b.clone()])?;
    if let Ok(order) = answer.as_int() {
        return Ok(order > 0);
    }
    if let Ok(order) = answer.as_float() {
        return Ok(order > 0.0);
    }
    match answer.as_bool() {
        Ok(in_order) => Ok(!in_order),
        Err(found) => Err(format!("a comparer gives a number or a boolean, not {found}").into()),
    }
}
