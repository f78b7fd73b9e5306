//! Between Rhai's values and ours. Every walk over a script's value is bounded, because a script
//! can build one that is far larger or deeper than the memory it takes.

use rhai::{Array, Dynamic, Map};

use crate::diagnostic::Diagnostic;
use crate::limits::Limits;
use crate::value::{Element, Value, Values};

/// Copying this much text costs about as much as one operation.
const BYTES_PER_OPERATION: usize = 64;

pub fn to_dynamic(value: &Value) -> Dynamic {
    match value {
        Value::Null => Dynamic::UNIT,
        Value::Boolean(boolean) => (*boolean).into(),
        Value::Integer(integer) => (*integer).into(),
        Value::Number(number) => (*number).into(),
        Value::Text(text) => Dynamic::from(rhai::ImmutableString::from(&**text)),
        Value::List(items) => items.iter().map(to_dynamic).collect::<Array>().into(),
        Value::Map(map) => map
            .iter()
            .map(|(key, value)| (key.into(), to_dynamic(value)))
            .collect::<Map>()
            .into(),
        Value::Element(element) => Dynamic::from(element.clone()),
    }
}

/// Walks script values, and keeps count of their size.
pub struct Converter<'a> {
    limits: &'a Limits,
    items: usize,
    bytes: usize,
}

impl<'a> Converter<'a> {
    pub fn new(limits: &'a Limits) -> Self {
        Self {
            limits,
            items: 0,
            bytes: 0,
        }
    }

    /// What the walks so far have cost, in operations.
    pub fn cost(&self) -> usize {
        self.items + self.bytes / BYTES_PER_OPERATION
    }

    pub fn value(&mut self, dynamic: &Dynamic) -> Result<Value, Diagnostic> {
        self.nested_value(dynamic, 0)
    }

    fn nested_value(&mut self, dynamic: &Dynamic, depth: usize) -> Result<Value, Diagnostic> {
        if let Ok(integer) = dynamic.as_int() {
            return Ok(integer.into());
        }
        if let Some(element) = dynamic.read_lock::<Element>() {
            return Ok(element.clone().into());
        }
        if let Ok(text) = dynamic.as_immutable_string_ref() {
            self.count(0, text.len(), depth)?;
            return Ok(text.as_str().into());
        }
        if let Ok(items) = dynamic.as_array_ref() {
            self.count(items.len(), 0, depth + 1)?;
            let values = items.iter().map(|item| self.nested_value(item, depth + 1));
            return Ok(values.collect::<Result<Vec<_>, _>>()?.into());
        }
        if let Ok(map) = dynamic.as_map_ref() {
            self.count(map.len(), map.keys().map(|key| key.len()).sum(), depth + 1)?;
            let entries = map
                .iter()
                .map(|(key, value)| Ok((key.to_string(), self.nested_value(value, depth + 1)?)));
            return Ok(entries.collect::<Result<Values, Diagnostic>>()?.into());
        }
        scalar(dynamic)
    }

    /// The value as Rhai prints it inside an array.
    pub fn text(&mut self, dynamic: &Dynamic) -> Result<String, Diagnostic> {
        let mut text = String::new();
        self.write(dynamic, 0, &mut text)?;
        Ok(text)
    }

    fn write(
        &mut self,
        dynamic: &Dynamic,
        depth: usize,
        text: &mut String,
    ) -> Result<(), Diagnostic> {
        let separator = |index| if index == 0 { "" } else { ", " };
        if let Ok(items) = dynamic.as_array_ref() {
            self.count(items.len(), 0, depth + 1)?;
            text.push('[');
            for (index, item) in items.iter().enumerate() {
                text.push_str(separator(index));
                self.write(item, depth + 1, text)?;
            }
            text.push(']');
        } else if let Ok(map) = dynamic.as_map_ref() {
            self.count(map.len(), map.keys().map(|key| key.len()).sum(), depth + 1)?;
            text.push_str("#{");
            for (index, (key, value)) in map.iter().enumerate() {
                text.push_str(separator(index));
                text.push_str(&format!("{:?}: ", key.as_str()));
                self.write(value, depth + 1, text)?;
            }
            text.push('}');
        } else if let Some(element) = dynamic.read_lock::<Element>() {
            text.push_str(element.id());
        } else if dynamic.is_fnptr() {
            text.push_str("Fn");
        } else {
            let printed = format!("{:?}", dynamic.flatten_clone());
            text.push_str(&printed);
            self.count(0, printed.len(), depth)?;
        }
        Ok(())
    }

    fn count(&mut self, items: usize, bytes: usize, depth: usize) -> Result<(), Diagnostic> {
        self.items += items;
        self.bytes += bytes;
        // A value gets half of the limit, and the saved world around it the other half.
        let deepest = self.limits.nesting / 2;
        if depth > deepest {
            return Err(Diagnostic::error(
                "limit.nesting",
                format!("a value is nested deeper than the limit of {deepest}"),
            ));
        }
        if self.items > self.limits.collection_items.saturating_mul(2)
            || self.bytes > self.limits.text_bytes
        {
            return Err(too_large(self.limits));
        }
        Ok(())
    }
}

/// Converts what is no integer, element, text, array or map.
fn scalar(dynamic: &Dynamic) -> Result<Value, Diagnostic> {
    let unusable =
        |what: &str| Diagnostic::error("script.value", format!("{what} cannot leave the script"));
    if let Ok(number) = dynamic.as_float() {
        if !number.is_finite() {
            let finding = unusable(&format!("the number {number}"));
            return Err(finding.hint("look for a division by zero"));
        }
        Ok(number.into())
    } else if let Ok(boolean) = dynamic.as_bool() {
        Ok(boolean.into())
    } else if let Ok(character) = dynamic.as_char() {
        Ok(character.to_string().into())
    } else if dynamic.is_unit() {
        Ok(Value::Null)
    } else if dynamic.is_fnptr() {
        Err(unusable("a function"))
    } else {
        Err(unusable("a range or an iterator"))
    }
}

pub fn too_large(limits: &Limits) -> Diagnostic {
    let items = limits.collection_items;
    let bytes = limits.text_bytes;
    Diagnostic::error(
        "limit.value-size",
        format!("a value is larger than the limit of {items} items or {bytes} bytes of text"),
    )
}
