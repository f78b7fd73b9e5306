//! A function that scripts call.

use super::machine::Run;
use super::signature::{Parameter, Signature};

pub struct Primitive {
    pub signature: Signature,
    pub run: Run,
}

pub const fn pure(name: &'static str, parameters: &'static [Parameter], run: Run) -> Primitive {
    Primitive { signature: Signature { name, parameters, is_impure: false }, run }
}

pub const fn effectful(name: &'static str, parameters: &'static [Parameter], run: Run) -> Primitive {
    Primitive { signature: Signature { name, parameters, is_impure: true }, run }
}
