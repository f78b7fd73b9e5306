//! A template: parsed once, rendered many times.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use super::parse::parse;
use super::plain::without_chance;
use super::resolve::{Lookup, Resolved, resolve};
use super::tree::Sequence;
use crate::diagnostic::{Diagnostic, Result, SourceFile};
use crate::limits::Limits;
use crate::random::{Purpose, Random};
use crate::source::check_size;
use crate::value::{Value, Values};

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

    /// One of its texts. Values are texts or integers. Whether it fails never depends on the seed.
    pub fn render(&self, values: &BTreeMap<String, Value>, seed: u64) -> Result<String> {
        match without_chance(&self.variants, values, self.most_bytes) {
            Some(text) => Ok(text),
            None => Ok(self
                .with_values(values)?
                .draw(&mut Random::new(seed, Purpose::Text, 0))),
        }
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

impl fmt::Debug for Template {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Template").field(&self.file.text).finish()
    }
}
