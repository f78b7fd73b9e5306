//! What lowered code runs in, and how it hands on its results.

use crate::diagnostic::{Diagnostic, Error, Place, Result};
use crate::engine::script::host::Host;
use crate::engine::state::FieldKind;
use crate::value::Value;

/// A host whose fields can be read by slot.
pub trait LedgerHost: Host {
    fn read_slot(
        &mut self,
        element: usize,
        slot: usize,
        kind: FieldKind,
        aside: &mut Aside,
    ) -> Outcome;

    fn element_at(&self, element: usize) -> Value;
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

/// Why lowered code has stopped without a value.
#[derive(Default)]
pub enum Exit {
    /// The code is not sure what Rhai would do, so the interpreter must make the call again.
    #[default]
    GiveUp,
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

pub struct Frame<'a> {
    pub host: &'a mut dyn LedgerHost,
    /// The index of `self`.
    pub element: usize,
    pub locals: &'a mut [Value],
    pub aside: &'a mut Aside,
    /// How many more items and bytes the call may build. Past that it gives up, and the
    /// interpreter reports the limit.
    pub room: usize,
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

    pub fn make_room(&mut self, size: usize) -> Option<()> {
        self.room = self.room.checked_sub(size)?;
        Some(())
    }
}
