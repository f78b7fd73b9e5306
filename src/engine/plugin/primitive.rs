//! A function that a plugin gives to scripts.

use std::fmt;
use std::sync::Arc;

use super::reader::Reader;
use super::transaction::Transaction;
use crate::diagnostic::Result;
use crate::engine::runtime::{self, Arguments, Parameter, Signature};
use crate::value::Value;

type PureBody<D> = dyn Fn(&mut Reader<'_, '_, D>, Arguments<'_>) -> Result<Value> + Send + Sync;
type ImpureBody<D> =
    dyn Fn(&mut Transaction<'_, '_, D>, Arguments<'_>) -> Result<Value> + Send + Sync;

/// A function that scripts call as `plugin.name(...)`. `D` is the plugin's data. An error from it
/// stops the script, and points at the call.
#[must_use]
pub struct Primitive<D> {
    name: String,
    parameters: Vec<String>,
    description: String,
    body: Body<D>,
}

enum Body<D> {
    Pure(Box<PureBody<D>>),
    Impure(Box<ImpureBody<D>>),
}

impl<D: Send + Sync + 'static> Primitive<D> {
    /// One that every script may call. Derived fields are cached, so its result must follow from
    /// its arguments and from what it asks the reader.
    pub fn pure(
        name: &str,
        parameters: &[&str],
        body: impl Fn(&mut Reader<'_, '_, D>, Arguments<'_>) -> Result<Value> + Send + Sync + 'static,
    ) -> Self {
        Self::new(name, parameters, Body::Pure(Box::new(body)))
    }

    /// One that only actions and hooks may call, because it writes or rolls.
    pub fn impure(
        name: &str,
        parameters: &[&str],
        body: impl Fn(&mut Transaction<'_, '_, D>, Arguments<'_>) -> Result<Value>
        + Send
        + Sync
        + 'static,
    ) -> Self {
        Self::new(name, parameters, Body::Impure(Box::new(body)))
    }

    fn new(name: &str, parameters: &[&str], body: Body<D>) -> Self {
        Self {
            name: name.to_owned(),
            parameters: parameters.iter().map(|&name| name.to_owned()).collect(),
            description: String::new(),
            body,
        }
    }

    /// Sets what `rulekeeper api` says of it.
    pub fn describe(mut self, description: &str) -> Self {
        description.clone_into(&mut self.description);
        self
    }

    /// The primitive as the runtime calls it, for the plugin with this name and index.
    pub(super) fn erase(self, plugin_name: &str, plugin: usize) -> runtime::Primitive {
        let mut erased = runtime::Primitive {
            signature: Signature {
                name: format!("{plugin_name}.{}", self.name).into(),
                parameters: vec![Parameter::Other; self.parameters.len()].into(),
                is_impure: matches!(self.body, Body::Impure(_)),
                parameter_names: self.parameters.join(", ").into(),
                description: self.description.into(),
            },
            read: None,
            write: None,
        };
        match self.body {
            Body::Pure(body) => {
                erased.read = Some(Arc::new(move |reader, given| {
                    let mut reader = Reader::new(reader, plugin);
                    let result = body(&mut reader, given);
                    reader.finish().and(result)
                }));
            }
            Body::Impure(body) => {
                erased.write = Some(Arc::new(move |transaction, given| {
                    Transaction::lend(transaction, plugin, |transaction| body(transaction, given))
                }));
            }
        }
        erased
    }
}

impl<D> fmt::Debug for Primitive<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Primitive").field(&self.name).finish()
    }
}
