//! Functions from values to a value, which need no world.

use std::sync::Arc;

use crate::value::Value;

type Body = dyn Fn(&[Value]) -> Result<Value, String> + Send + Sync;

#[derive(Clone)]
pub struct Function {
    pub name: String,
    pub arity: usize,
    pub body: Arc<Body>,
    pub manual: Manual,
}

/// A function as its authors know it.
#[derive(Clone, Copy)]
pub struct Manual {
    /// The parameters' names, with commas between.
    pub parameters: &'static str,
    pub about: &'static str,
}

impl Manual {
    pub const NONE: Self = Self {
        parameters: "",
        about: "",
    };
}

impl Function {
    pub fn new(
        name: &str,
        arity: usize,
        body: impl Fn(&[Value]) -> Result<Value, String> + Send + Sync + 'static,
    ) -> Self {
        Self {
            name: name.to_owned(),
            arity,
            body: Arc::new(body),
            manual: Manual::NONE,
        }
    }

    pub fn doc(self, parameters: &'static str, about: &'static str) -> Self {
        Self {
            manual: Manual { parameters, about },
            ..self
        }
    }
}
