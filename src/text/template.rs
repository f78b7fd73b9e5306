//! A template: parsed once, rendered many times.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use super::dialogue::flag;
use super::parse::parse;
use super::plain::without_chance;
use super::resolve::{Lookup, Resolved, resolve};
use super::tree::Sequence;
use crate::diagnostic::{Diagnostic, Result, SourceFile};
use crate::limits::Limits;
use crate::random::{Purpose, Random};
use crate::source::check_size;
use crate::value::{Element, Value, Values};

/// A template without a syntax error.
pub struct Template {
    pub(super) file: Arc<SourceFile>,
    pub(super) variants: Vec<Sequence>,
    most_bytes: usize,
}

impl Template {
    /// Parses a template under the default limits. An error's code is its kind, such as `missing-other`.
    pub fn parse(text: &str) -> Result<Self> {
        Self::parse_with("template", text, &Limits::default())
    }

    /// Parses a template that diagnostics call `name`.
    pub fn parse_with(name: &str, text: &str, limits: &Limits) -> Result<Self> {
        check_size(name, text.len(), limits.script_bytes)?;
        Ok(Self::of(&SourceFile::new(name, text), limits)?)
    }

    pub(crate) fn of(file: &Arc<SourceFile>, limits: &Limits) -> Result<Self, Diagnostic> {
        Ok(Self {
            variants: parse(file, limits.nesting)?,
            file: file.clone(),
            most_bytes: limits.text_bytes,
        })
    }

    /// One of its texts. Whether it fails never depends on the seed.
    ///
    /// It takes the values that a script may pass: texts, integers, truth values (as `ja` or
    /// `nein`), elements (as their ids), and lists of these (with commas between).
    pub fn render(&self, values: &BTreeMap<String, Value>, seed: u64) -> Result<String> {
        if let Some(text) = without_chance(&self.variants, values, self.most_bytes) {
            return Ok(text);
        }
        let mut lookup = |name: &str| match values.get(name) {
            Some(value) => spoken(value, &mut |element| Ok(element.id().into())),
            None => Ok(None),
        };
        let resolved = self.with_lookup(&mut lookup, &|| values.keys().cloned().collect())?;
        Ok(resolved.draw(&mut Random::new(seed, Purpose::Text, 0)))
    }

    pub(crate) fn with_values(&self, values: &Values) -> Result<Resolved<'_>> {
        self.with_lookup(&mut |name| Ok(values.get(name).cloned()), &|| {
            values.keys().cloned().collect()
        })
    }

    /// `known` are the names to suggest for one that has no value.
    pub(crate) fn with_lookup(
        &self,
        lookup: &mut Lookup<'_>,
        known: &dyn Fn() -> Vec<String>,
    ) -> Result<Resolved<'_>> {
        resolve(&self.file, &self.variants, lookup, known, self.most_bytes)
    }
}

/// A script's value as a placeholder takes it: a text or an integer, where there is an obvious one.
pub fn spoken(
    value: &Value,
    name_of: &mut dyn FnMut(&Element) -> Result<Arc<str>>,
) -> Result<Option<Value>> {
    Ok(Some(match value {
        Value::Null => return Ok(None),
        Value::Boolean(is_set) => flag(*is_set),
        Value::Element(element) => Value::Text(name_of(element)?),
        Value::List(items) => {
            let mut texts = Vec::new();
            for item in items.iter() {
                texts.push(spoken(item, name_of)?.unwrap_or_default().to_string());
            }
            texts.join(", ").into()
        }
        other => other.clone(),
    }))
}

impl fmt::Debug for Template {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Template").field(&self.file.text).finish()
    }
}
