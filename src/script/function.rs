//! Functions from values to a value, which need no world.

use std::sync::Arc;

use crate::value::Value;

type Body = dyn Fn(&[Value]) -> Result<Value, String> + Send + Sync;

#[derive(Clone)]
pub struct Function {
    pub name: String,
    pub arity: usize,
    pub body: Arc<Body>,
}

impl Function {
    pub fn new(
        name: &str,
        arity: usize,
        body: impl Fn(&[Value]) -> Result<Value, String> + Send + Sync + 'static,
    ) -> Self {
        Self { name: name.to_owned(), arity, body: Arc::new(body) }
    }
}
