//! The host of a file's top level, which runs once at load, before there is any world.

use super::host::{Access, Dispatch, Host};
use super::meter::Meter;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::value::{Element, Value};

pub struct TopLevelHost(pub Meter);

impl TopLevelHost {
    fn no_world() -> Error {
        let finding = Diagnostic::error(
            "script.impure",
            "the top level of a script runs at load, when there is no world",
        );
        finding.hint("move this into a function").into()
    }
}

impl Host for TopLevelHost {
    fn meter(&mut self) -> &mut Meter {
        &mut self.0
    }

    fn get(&mut self, _: &Element, _: &str) -> Result<Value> {
        Err(Self::no_world())
    }

    fn set(&mut self, _: &Element, _: &str, _: Value, _: Access) -> Result<()> {
        Err(Self::no_world())
    }

    fn writes(&self) -> usize {
        0
    }

    fn has_written(&self, _: &Element, _: &str, _: usize) -> bool {
        false
    }

    fn dispatch(&mut self, _: usize, _: Dispatch, _: &[Value]) -> Result<Value> {
        Err(Self::no_world())
    }

    fn primitive(&mut self, _: usize, _: &[Value]) -> Result<Value> {
        Err(Self::no_world())
    }
}
