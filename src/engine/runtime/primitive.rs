//! A function that scripts call.

use super::machine::Run;
use super::signature::{Parameter, Signature};
use crate::engine::script::Manual;

pub struct Primitive {
    pub signature: Signature,
    pub run: Run,
}

pub const fn pure(name: &'static str, parameters: &'static [Parameter], run: Run) -> Primitive {
    Primitive {
        signature: Signature {
            name,
            parameters,
            is_impure: false,
            manual: Manual::NONE,
        },
        run,
    }
}

pub const fn effectful(
    name: &'static str,
    parameters: &'static [Parameter],
    run: Run,
) -> Primitive {
    Primitive {
        signature: Signature {
            name,
            parameters,
            is_impure: true,
            manual: Manual::NONE,
        },
        run,
    }
}

impl Primitive {
    /// What `rulekeeper api` says of it.
    pub const fn doc(mut self, parameters: &'static str, about: &'static str) -> Self {
        self.signature.manual = Manual { parameters, about };
        self
    }
}
