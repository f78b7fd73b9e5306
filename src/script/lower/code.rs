//! Lowered code.

use std::mem::ManuallyDrop;

use super::frame::{Aside, Frame, LedgerHost, Outcome};
use crate::diagnostic::Place;
use crate::state::FieldKind;
use crate::value::Value;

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
        let outcome = frame.host.read_slot(frame.element, self.slot, self.kind, frame.aside);
        if let Outcome::Exited = outcome {
            let error = frame.aside.take_error();
            frame.fail(error, &self.site);
        }
        outcome
    }
}

impl Code {
    pub const UNIT: Self = Self::Constant(Value::Null);

    /// `None` is an exit, and without a reason it gives up.
    pub fn new(closure: impl Fn(&mut Frame<'_>) -> Option<Value> + Send + Sync + 'static) -> Self {
        Self::quick(move |frame| {
            let value = closure(frame);
            frame.aside.put(value)
        })
    }

    pub fn quick(closure: impl Fn(&mut Frame<'_>) -> Outcome + Send + Sync + 'static) -> Self {
        Self::Closure(Box::new(closure))
    }

    #[inline(always)]
    pub fn outcome(&self, frame: &mut Frame<'_>) -> Outcome {
        match self {
            Self::Closure(closure) => closure(frame),
            Self::Field(field) => field.read(frame),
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
        if let Self::Constant(value) = self { Some(value) } else { None }
    }
}

pub fn all(parts: &[Code], frame: &mut Frame<'_>) -> Option<Vec<Value>> {
    let mut values = Vec::with_capacity(parts.len());
    for part in parts {
        values.push(part.run(frame)?);
    }
    Some(values)
}

/// A statement, and the local variable that gets its value.
pub type Step = (Option<usize>, Code);

/// Runs some steps, and then the last code for its value.
pub fn sequence(mut steps: Vec<Step>, last: Code) -> Code {
    steps.retain(|step| !matches!(step, (None, Code::Constant(_))));
    if steps.is_empty() {
        return last;
    }
    Code::quick(move |frame| {
        for (local, code) in &steps {
            match (code.outcome(frame), local.map(|local| &mut frame.locals[local])) {
                (Outcome::Exited, _) => return Outcome::Exited,
                (Outcome::Integer(new), Some(Value::Integer(old))) => *old = new,
                (outcome, Some(old)) => *old = frame.aside.take(outcome).unwrap_or_default(),
                (_, None) => {}
            }
        }
        last.outcome(frame)
    })
}

/// One ledger function, for one field of one framework.
pub struct Lowered {
    pub(super) code: Code,
    pub(super) locals: usize,
    /// In operations, without its loops and its long branches.
    pub cost: usize,
    pub(super) room: usize,
}

impl Lowered {
    /// `current` is the stored value, for a function that takes it.
    #[inline(always)]
    pub fn run(&self, host: &mut dyn LedgerHost, element: usize, current: Option<Value>, aside: &mut Aside) -> Outcome {
        let run = |locals: &mut [Value]| {
            if let Some(current) = current {
                locals[0] = current;
            }
            self.code.outcome(&mut Frame { host, element, locals, aside, room: self.room })
        };
        match self.locals {
            0..=2 => with_locals::<2>(run),
            3..=8 => with_locals::<8>(run),
            many => run(&mut vec![Value::Null; many]),
        }
    }
}

/// On the stack, and only those that are no longer integers are dropped, which the compiler does with a call for each.
#[inline(always)]
fn with_locals<const N: usize>(run: impl FnOnce(&mut [Value]) -> Outcome) -> Outcome {
    let mut locals = ManuallyDrop::new([const { Value::Integer(0) }; N]);
    let outcome = run(&mut *locals);
    locals.iter_mut().filter(|local| !matches!(local, Value::Integer(_))).for_each(|local| *local = Value::Null);
    outcome
}
