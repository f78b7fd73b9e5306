//! Lowered code.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::frame::{Aside, Exit, Frame, Locals, LoweredHost, Obstacle, Outcome};
use crate::diagnostic::Place;
use crate::engine::state::FieldKind;
use crate::value::Value;

const FEW_LOCALS: usize = 2;

type Closure = Box<dyn Fn(&mut Frame<'_>) -> Outcome + Send + Sync>;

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

impl OwnField {
    #[inline(always)]
    pub fn read(&self, frame: &mut Frame<'_>) -> Outcome {
        let outcome = frame
            .host
            .read_slot(frame.element, self.slot, self.kind, frame.aside);
        frame.reached_from(outcome, &self.site)
    }
}

impl Code {
    pub const UNIT: Self = Self::Constant(Value::Null);

    /// The closure returns `None` to exit. If it has set no reason in the frame, the call gives up.
    pub fn new(closure: impl Fn(&mut Frame<'_>) -> Option<Value> + Send + Sync + 'static) -> Self {
        Self::quick(move |frame| {
            let value = closure(frame);
            frame.aside.put(value)
        })
    }

    /// It leaves the call to the interpreter.
    pub fn give_up() -> Self {
        Self::quick(|_| Outcome::Exited)
    }

    /// Like [`Self::new`], for a closure that makes its own [`Outcome`] and so builds no value.
    pub fn quick(closure: impl Fn(&mut Frame<'_>) -> Outcome + Send + Sync + 'static) -> Self {
        Self::Closure(Box::new(closure))
    }

    #[inline(always)]
    pub fn outcome(&self, frame: &mut Frame<'_>) -> Outcome {
        match self {
            Self::Closure(closure) => closure(frame),
            Self::Field(field) => field.read(frame),
            Self::Constant(Value::Integer(integer)) => Outcome::Integer(*integer),
            leaf => leaf.of_leaf(frame),
        }
    }

    #[inline]
    fn of_leaf(&self, frame: &mut Frame<'_>) -> Outcome {
        match self {
            Self::Constant(value) => frame.aside.put_copy(value),
            Self::Local(local) => frame.aside.put_copy(&frame.locals[*local]),
            _ => frame.aside.put(Some(frame.host.element_at(frame.element))),
        }
    }

    pub fn run(&self, frame: &mut Frame<'_>) -> Option<Value> {
        match self {
            Self::Constant(value) => Some(value.clone()),
            Self::Local(local) => Some(frame.locals[*local].clone()),
            Self::This => Some(frame.host.element_at(frame.element)),
            _ => {
                let outcome = self.outcome(frame);
                frame.aside.take(outcome)
            }
        }
    }

    #[inline(always)]
    pub fn test(&self, frame: &mut Frame<'_>) -> Option<bool> {
        match self.outcome(frame) {
            Outcome::True => Some(true),
            Outcome::False => Some(false),
            _ => None,
        }
    }

    pub fn constant(&self) -> Option<&Value> {
        if let Self::Constant(value) = self {
            Some(value)
        } else {
            None
        }
    }
}

pub fn give_up_at(obstacle: Obstacle) -> Code {
    let obstacle = Arc::new(obstacle);
    Code::new(move |frame| frame.leave(Exit::GiveUpAt(obstacle.clone())))
}

pub fn all(parts: &[Code], frame: &mut Frame<'_>) -> Option<SmallVec<[Value; 4]>> {
    let mut values = SmallVec::with_capacity(parts.len());
    for part in parts {
        values.push(part.run(frame)?);
    }
    Some(values)
}

pub struct Statement {
    /// The local variable that gets the code's value.
    pub target: Option<usize>,
    pub code: Code,
}

impl Statement {
    pub const NOTHING: Self = Self::run(Code::UNIT);

    pub const fn run(code: Code) -> Self {
        Self { target: None, code }
    }

    pub fn store(local: usize, code: Code) -> Self {
        Self {
            target: Some(local),
            code,
        }
    }

    fn does_nothing(&self) -> bool {
        self.target.is_none() && self.code.constant().is_some()
    }
}

/// Runs some statements, and then the last code for its value.
pub fn sequence(mut statements: Vec<Statement>, last: Code) -> Code {
    statements.retain(|statement| !statement.does_nothing());
    if statements.is_empty() {
        return last;
    }
    Code::quick(move |frame| {
        for statement in &statements {
            let outcome = statement.code.outcome(frame);
            if let Outcome::Exited = outcome {
                return Outcome::Exited;
            }
            let Some(local) = statement.target else {
                continue;
            };
            match (outcome, &mut frame.locals[local]) {
                // Overwriting an integer in place saves the call that drops the old value.
                (Outcome::Integer(new), Value::Integer(old)) => *old = new,
                (outcome, old) => *old = frame.aside.take(outcome).unwrap_or_default(),
            }
        }
        last.outcome(frame)
    })
}

/// One ledger function for one field of one framework, or one function for transactions.
pub struct Lowered {
    pub(super) code: Code,
    pub(super) locals: usize,
    /// The operations that a call is charged. Loops and long branches charge for themselves.
    pub cost: usize,
    pub(super) room: usize,
}

impl Lowered {
    #[inline(always)]
    pub fn run(&self, host: &mut dyn LoweredHost, element: usize, aside: &mut Aside) -> Outcome {
        if self.locals > FEW_LOCALS {
            return self.run_with(Value::Null, host, element, aside);
        }
        let mut locals = [const { Value::Integer(0) }; FEW_LOCALS];
        let outcome = self.code.outcome(&mut Frame {
            host,
            element,
            locals: &mut locals,
            aside,
            room: self.room,
            calls: None,
        });
        // Dropping integers would still be a call for each.
        if locals
            .iter()
            .all(|local| matches!(local, Value::Integer(_)))
        {
            std::mem::forget(locals);
        }
        outcome
    }

    /// `current` is the stored value, for a function that takes it.
    #[inline(never)]
    pub fn run_with(
        &self,
        current: Value,
        host: &mut dyn LoweredHost,
        element: usize,
        aside: &mut Aside,
    ) -> Outcome {
        let mut locals: Locals = smallvec![current];
        locals.resize_with(self.locals, Value::default);
        self.code.outcome(&mut Frame {
            host,
            element,
            locals: &mut locals,
            aside,
            room: self.room,
            calls: None,
        })
    }
}
