//! Lowered code, and the frame that it runs in.

use crate::diagnostic::{Error, Place, Result};
use crate::script::host::Host;
use crate::state::FieldKind;
use crate::value::Value;

/// A host whose fields can be read by slot.
pub trait LedgerHost: Host {
    fn read_slot(&mut self, element: usize, slot: usize, kind: FieldKind) -> Result<Value>;

    fn element_at(&self, element: usize) -> Value;
}

pub struct Frame<'a> {
    pub host: &'a mut dyn LedgerHost,
    /// The index of `self`.
    element: usize,
    pub locals: &'a mut [Value],
    /// Why the code has just given `None`.
    pub exit: Exit,
    /// How many more items and bytes the call may build. The interpreter knows what to say past that.
    room: usize,
}

#[derive(Default)]
pub enum Exit {
    #[default]
    GiveUp,
    Return(Value),
    Break(Value),
    Continue,
    Fail(Error),
}

impl Frame<'_> {
    pub fn leave<T>(&mut self, exit: Exit) -> Option<T> {
        self.exit = exit;
        None
    }

    /// A host's error is final, and reads as it would from the interpreter.
    #[inline(always)]
    pub fn or_fail(&mut self, result: Result<Value>, site: &Place) -> Option<Value> {
        match result {
            Ok(value) => Some(value),
            Err(error) => self.fail(error, site),
        }
    }

    #[cold]
    fn fail(&mut self, error: Error, site: &Place) -> Option<Value> {
        self.leave(Exit::Fail(error.via("reached from", site)))
    }

    #[inline]
    pub fn charge(&mut self, operations: usize) -> Option<()> {
        self.host.meter().charge(operations).map_or_else(|error| self.leave(Exit::Fail(error)), Some)
    }

    pub fn make_room(&mut self, size: usize) -> Option<()> {
        self.room = self.room.checked_sub(size)?;
        Some(())
    }
}

type Closure = Box<dyn Fn(&mut Frame<'_>) -> Option<Value> + Send + Sync>;

/// The commonest operands need no call of their own.
pub enum Code {
    Constant(Value),
    Local(usize),
    /// The element whose field is being derived.
    This,
    Field(Box<OwnField>),
    Closure(Closure),
}

pub struct OwnField {
    pub slot: usize,
    pub kind: FieldKind,
    pub site: Place,
}

impl Code {
    pub const UNIT: Self = Self::Constant(Value::Null);

    pub fn new(closure: impl Fn(&mut Frame<'_>) -> Option<Value> + Send + Sync + 'static) -> Self {
        Self::Closure(Box::new(closure))
    }

    #[inline(always)]
    pub fn run(&self, frame: &mut Frame<'_>) -> Option<Value> {
        match self {
            Self::Closure(closure) => closure(frame),
            Self::Field(field) => {
                let read = frame.host.read_slot(frame.element, field.slot, field.kind);
                frame.or_fail(read, &field.site)
            }
            Self::Constant(value) => Some(copy(value)),
            Self::Local(local) => Some(copy(&frame.locals[*local])),
            Self::This => Some(frame.host.element_at(frame.element)),
        }
    }

    #[inline(always)]
    pub fn test(&self, frame: &mut Frame<'_>) -> Option<bool> {
        if let Value::Boolean(holds) = self.run(frame)? { Some(holds) } else { None }
    }

    pub fn constant(&self) -> Option<&Value> {
        if let Self::Constant(value) = self { Some(value) } else { None }
    }
}

#[inline(always)]
fn copy(value: &Value) -> Value {
    if let Value::Integer(integer) = value { Value::Integer(*integer) } else { value.clone() }
}

/// One ledger function, for one field of one framework.
pub struct Lowered {
    pub(super) code: Code,
    pub(super) locals: usize,
    /// In operations, without its loops and its long branches.
    pub(super) cost: usize,
    pub(super) room: usize,
}

impl Lowered {
    /// `None` if it gives up. `current` is the stored value, for a function that takes it.
    #[inline]
    pub fn run(&self, host: &mut dyn LedgerHost, element: usize, current: Option<Value>) -> Option<Result<Value>> {
        // On the stack where that is enough, which saves an allocation.
        match self.locals {
            0 => self.run_in(&mut [], host, element, None),
            1..=4 => self.run_in(&mut [const { Value::Null }; 4], host, element, current),
            many => self.run_in(&mut vec![Value::Null; many], host, element, current),
        }
    }

    #[inline(always)]
    fn run_in(
        &self,
        locals: &mut [Value],
        host: &mut dyn LedgerHost,
        element: usize,
        current: Option<Value>,
    ) -> Option<Result<Value>> {
        if let Some(current) = current {
            locals[0] = current;
        }
        let mut frame = Frame { host, element, locals, exit: Exit::GiveUp, room: self.room };
        match (self.code.run(&mut frame), frame.exit) {
            (Some(value), _) => Some(Ok(value)),
            (None, Exit::Fail(error)) => Some(Err(error)),
            (None, _) => None,
        }
    }

    pub fn cost(&self) -> usize {
        self.cost
    }
}
