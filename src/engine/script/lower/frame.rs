//! What lowered code runs in, and how it hands on its results.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::diagnostic::{Diagnostic, Error, Place, Result};
use crate::dice::Stretch;
use crate::engine::script::host::{Access, Host};
use crate::engine::state::{FieldKind, FieldName};
use crate::value::{Element, Value};

/// What lowered code needs of a host, beside what the interpreter does.
pub trait LoweredHost: Host {
    fn read_slot(
        &mut self,
        element: usize,
        slot: usize,
        kind: FieldKind,
        aside: &mut Aside,
    ) -> Outcome;

    /// Like [`Host::get`], for a name that the script spells out.
    fn read_named(&mut self, element: &Element, name: &FieldName, aside: &mut Aside) -> Outcome;

    /// The same for [`Host::set`].
    fn set_named(
        &mut self,
        element: &Element,
        name: &FieldName,
        value: Value,
        access: Access,
    ) -> Result<()> {
        self.set(element, name.key(), value, access)
    }

    fn element_at(&self, element: usize) -> Value;

    /// Hears that a call or a loop begins, if the host follows every way that the dice can fall.
    fn begin_stretch(&mut self) -> Option<Stretch> {
        None
    }

    /// Hears that the call has ended, or one round of the loop. All that the script does from here on
    /// follows from the world and these values. The error stops a way that is known to go on like another.
    fn end_stretch(&mut self, _stretch: Stretch, _round: usize, _values: &[Value]) -> Result<()> {
        Ok(())
    }
}

/// A result that fits two registers. Passing whole values through memory made rules take about
/// three times as long.
#[derive(Clone, Copy)]
pub enum Outcome {
    Integer(i64),
    True,
    False,
    /// Any other value. It is in the [`Aside`].
    Other,
    /// There is no value. The reason is in the [`Aside`].
    Exited,
}

/// What an [`Outcome`] has no room for. Whoever gets the outcome takes it out at once.
#[derive(Default)]
pub struct Aside {
    value: Value,
    pub exit: Exit,
}

/// Why a function is left to the interpreter.
pub struct Obstacle {
    pub reason: String,
    pub place: Place,
}

/// Why lowered code has stopped without a value.
#[derive(Default)]
pub enum Exit {
    /// The code is not sure what Rhai would do, so the interpreter must make the call again.
    #[default]
    GiveUp,
    /// The same with the cause, in a function for transactions.
    GiveUpAt(Arc<Obstacle>),
    Return(Value),
    Break(Value),
    Continue,
    Fail(Error),
}

impl From<bool> for Outcome {
    #[inline(always)]
    fn from(holds: bool) -> Self {
        if holds { Self::True } else { Self::False }
    }
}

impl From<Option<i64>> for Outcome {
    #[inline(always)]
    fn from(integer: Option<i64>) -> Self {
        integer.map_or(Self::Exited, Self::Integer)
    }
}

impl Aside {
    /// Runs work that never gives up, and turns its outcome into a value or an error.
    #[inline(always)]
    pub fn settle(work: impl FnOnce(&mut Self) -> Outcome) -> Result<Value> {
        let mut aside = Self::default();
        match work(&mut aside) {
            // Dropping what is empty would still be two calls.
            Outcome::Integer(integer)
                if matches!((&aside.value, &aside.exit), (Value::Null, Exit::GiveUp)) =>
            {
                std::mem::forget(aside);
                Ok(Value::Integer(integer))
            }
            other => aside.into_result(other),
        }
    }

    #[inline(never)]
    fn into_result(mut self, outcome: Outcome) -> Result<Value> {
        if let Some(value) = self.take(outcome) {
            return Ok(value);
        }
        if let Some(error) = self.take_error() {
            return Err(error);
        }
        let message = "a field gave neither a value nor an error";
        Err(Diagnostic::error("script.internal", message).into())
    }

    #[inline(always)]
    pub fn put(&mut self, value: Option<Value>) -> Outcome {
        match value {
            None => Outcome::Exited,
            Some(Value::Integer(integer)) => Outcome::Integer(integer),
            Some(Value::Boolean(holds)) => holds.into(),
            Some(other) => {
                self.value = other;
                Outcome::Other
            }
        }
    }

    #[inline(always)]
    pub fn put_copy(&mut self, value: &Value) -> Outcome {
        if let Value::Integer(integer) = value {
            Outcome::Integer(*integer)
        } else {
            self.put_clone(value)
        }
    }

    fn put_clone(&mut self, value: &Value) -> Outcome {
        if let Value::Boolean(holds) = value {
            return (*holds).into();
        }
        self.value = value.clone();
        Outcome::Other
    }

    pub fn put_result(&mut self, result: Result<Value>) -> Outcome {
        match result {
            Ok(value) => self.put(Some(value)),
            Err(error) => {
                self.exit = Exit::Fail(error);
                Outcome::Exited
            }
        }
    }

    #[inline(always)]
    pub fn take(&mut self, outcome: Outcome) -> Option<Value> {
        match outcome {
            Outcome::Other => Some(std::mem::take(&mut self.value)),
            _ => self.copy(outcome),
        }
    }

    #[inline(always)]
    pub fn copy(&self, outcome: Outcome) -> Option<Value> {
        Some(match outcome {
            Outcome::Integer(integer) => Value::Integer(integer),
            Outcome::True => Value::Boolean(true),
            Outcome::False => Value::Boolean(false),
            Outcome::Other => self.value.clone(),
            Outcome::Exited => return None,
        })
    }

    /// The error behind an exit. Without one, the code has given up.
    pub fn take_error(&mut self) -> Option<Error> {
        if let Exit::Fail(error) = std::mem::take(&mut self.exit) {
            Some(error)
        } else {
            None
        }
    }
}

/// A script's function by its file, and its position there.
#[derive(Clone, Copy)]
pub struct Callee {
    pub file: usize,
    pub function: usize,
}

/// The functions that lowered code can call in a transaction.
pub trait Helpers {
    /// `None` is an exit, whose reason is in the caller's frame.
    fn call(&self, callee: Callee, arguments: Locals, caller: &mut Frame<'_>) -> Option<Value>;
}

pub type Locals = SmallVec<[Value; 8]>;

#[derive(Clone, Copy)]
pub struct Calls<'a> {
    pub helpers: &'a dyn Helpers,
    /// How many helpers are running, one within the other.
    pub depth: usize,
}

pub struct Frame<'a> {
    pub host: &'a mut dyn LoweredHost,
    /// The index of `self`.
    pub element: usize,
    pub locals: &'a mut [Value],
    pub aside: &'a mut Aside,
    /// The size that a new value may have. A value that grows in place uses it up. Past
    /// that the call gives up, and the interpreter reports the limit.
    pub room: usize,
    /// Only in a transaction, where helpers are called and not written in place.
    pub calls: Option<Calls<'a>>,
}

impl Frame<'_> {
    pub fn leave<T>(&mut self, exit: Exit) -> Option<T> {
        self.aside.exit = exit;
        None
    }

    #[inline(always)]
    pub fn or_fail(&mut self, result: Result<Value>, site: &Place) -> Option<Value> {
        match result {
            Ok(value) => Some(value),
            Err(error) => {
                self.fail(Some(error), site);
                None
            }
        }
    }

    /// The same for the outcome of a read.
    #[inline(always)]
    pub fn reached_from(&mut self, outcome: Outcome, site: &Place) -> Outcome {
        if let Outcome::Exited = outcome {
            let error = self.aside.take_error();
            self.fail(error, site);
        }
        outcome
    }

    /// A host's error is final, and reads as it would from the interpreter.
    #[cold]
    pub fn fail(&mut self, error: Option<Error>, site: &Place) {
        self.aside.exit = match error {
            Some(error) => Exit::Fail(error.via("reached from", site)),
            None => Exit::GiveUp,
        };
    }

    #[inline]
    pub fn charge(&mut self, operations: usize) -> Option<()> {
        match self.host.meter().charge(operations) {
            Ok(()) => Some(()),
            Err(error) => self.leave(Exit::Fail(error)),
        }
    }

    /// Whether a new value may have this size.
    pub fn fits(&mut self, size: usize) -> Option<()> {
        self.room.checked_sub(size)?;
        self.charge(size / 8)
    }

    pub fn end_stretch(
        &mut self,
        stretch: Stretch,
        round: usize,
        live_locals: usize,
    ) -> Option<()> {
        match self
            .host
            .end_stretch(stretch, round, &self.locals[..live_locals])
        {
            Ok(()) => Some(()),
            Err(error) => self.leave(Exit::Fail(error)),
        }
    }

    /// Asks the host for what may write or say something, which then has this place.
    #[inline]
    pub fn act(
        &mut self,
        site: &Place,
        act: impl FnOnce(&mut dyn LoweredHost) -> Result<Value>,
    ) -> Option<Value> {
        self.host.note_site(&|| None);
        let result = act(self.host);
        self.host.note_site(&|| Some(site.clone()));
        self.or_fail(result, site)
    }
}
