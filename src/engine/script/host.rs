//! What a running script can reach, and how the bindings find it.

use scoped_tls_hkt::{ReborrowMut, scoped_thread_local};

use super::meter::Meter;
use crate::diagnostic::{Error, Place, Result};
use crate::value::{Element, Value};

/// How a script's text uses a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    /// `e.key = value`
    Assign,
    /// `e.key += value`: the new value comes from the old one.
    Update,
    /// `e.key.push(value)` or `e.key.part = value`: an update, unless the value comes out the same.
    Mutate,
}

/// A call of a rule that an add-on may have overridden. Each has the index of a definition in the
/// calling script.
#[derive(Clone, Copy)]
pub enum Dispatch {
    /// `inherited(…)`, written in that definition.
    Inherited(usize),
    /// A plain call of that definition, which is an action.
    Action(usize),
}

pub trait Host {
    fn meter(&mut self) -> &mut Meter;
    fn get(&mut self, element: &Element, key: &str) -> Result<Value>;
    fn set(&mut self, element: &Element, key: &str, value: Value, access: Access) -> Result<()>;
    /// How many writes the running action has made.
    fn writes(&self) -> usize;
    /// Whether the action has written a field since it had made that many writes.
    fn has_written(&self, element: &Element, key: &str, since: usize) -> bool;
    /// Runs the primitive with this index in `Environment::primitives`.
    fn primitive(&mut self, index: usize, arguments: &[Value]) -> Result<Value>;
    /// Finds the function that a call in a script means, and runs it.
    fn dispatch(&mut self, script: usize, call: Dispatch, arguments: &[Value]) -> Result<Value>;
    /// Hears where the script is. All that was written and said since it last heard was done there.
    fn note_site(&mut self, _site: &dyn Fn() -> Option<Place>) {}
}

struct Current<'a>(&'a mut dyn Host);

impl<'a> ReborrowMut<'a> for Current<'_> {
    type Result = Current<'a>;

    fn reborrow_mut(&'a mut self) -> Current<'a> {
        Current(self.0)
    }
}

// Rhai's callbacks are `'static` and shared by all threads, so they cannot borrow the host.
scoped_thread_local!(static mut HOST: for<'a> Current<'a>);

/// Lets the bindings reach `host` while `run` runs.
pub fn lend<T>(host: &mut dyn Host, run: impl FnOnce() -> T) -> T {
    HOST.set(Current(host), run)
}

/// The host that was lent to this thread. Only a running script may call this.
pub fn with_host<T>(use_host: impl FnOnce(&mut dyn Host) -> T) -> T {
    HOST.with(|current| use_host(current.0))
}

/// Stops the running script for good at its next operation, for a callback that cannot fail.
pub fn halt_later(reason: Error) {
    with_host(|host| host.meter().halt(reason));
}

/// Stops the running script for good, and gives the error that unwinds the interpreter.
pub fn halt(reason: Error) -> Box<rhai::EvalAltResult> {
    halt_later(reason);
    rhai::EvalAltResult::ErrorTerminated(rhai::Dynamic::UNIT, rhai::Position::NONE).into()
}
