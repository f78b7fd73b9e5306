//! A function that scripts call.

use std::borrow::Cow;
use std::sync::Arc;

use crate::diagnostic::Result;
use crate::engine::runtime::arguments::Arguments;
use crate::engine::runtime::read::{ReadBody, Reader};
use crate::engine::runtime::signature::{Parameter, Signature};
use crate::engine::runtime::transaction::{Transaction, WriteBody};
use crate::value::Value;

#[derive(Clone)]
pub struct Primitive {
    pub signature: Signature,
    /// What it does in a pure function; `None` if it cannot be called there.
    pub read: Option<ReadBody>,
    /// What it does in a transaction; `None` if that is the same.
    pub write: Option<WriteBody>,
}

/// One that any script may call.
pub fn pure(
    name: &'static str,
    parameters: &'static [Parameter],
    body: fn(&mut Reader<'_>, Arguments<'_>) -> Result<Value>,
) -> Primitive {
    Primitive {
        signature: signature(name, parameters, false),
        read: Some(Arc::new(body)),
        write: None,
    }
}

/// One that only a transaction may call.
pub fn impure(
    name: &'static str,
    parameters: &'static [Parameter],
    body: fn(&mut Transaction<'_>, Arguments<'_>) -> Result<Value>,
) -> Primitive {
    Primitive {
        signature: signature(name, parameters, true),
        read: None,
        write: Some(Arc::new(body)),
    }
}

fn signature(name: &'static str, parameters: &'static [Parameter], is_impure: bool) -> Signature {
    Signature {
        name: name.into(),
        parameters: parameters.into(),
        is_impure,
        parameter_names: Cow::default(),
        description: Cow::default(),
    }
}

impl Primitive {
    /// Sets what `rulekeeper api` says of it.
    pub(super) fn doc(mut self, parameter_names: &'static str, description: &'static str) -> Self {
        self.signature.parameter_names = parameter_names.into();
        self.signature.description = description.into();
        self
    }
}
