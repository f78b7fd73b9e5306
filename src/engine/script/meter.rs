//! The budget of one transaction or read. Rhai's own counters forget what nested calls and
//! callbacks spend, so the count is kept here.

use std::time::Duration;

use crate::diagnostic::{Diagnostic, Error, Result};
use crate::limits::Limits;
use crate::platform::{Instant, stack};

const OPERATIONS_PER_CLOCK_READ: u64 = 32;
const OPERATIONS_PER_STOP_CHECK: u64 = 256;

#[derive(Clone)]
pub struct Meter {
    spent: u64,
    budget: u64,
    /// No limit needs checking until `spent` reaches this.
    unchecked: u64,
    next_stop_check: u64,
    clock: Option<Clock>,
    memory: Option<Memory>,
    /// For a profile: the time of the rules that the running one has started.
    pub(super) in_nested_rules: Duration,
    /// Why the script must stop. Rhai lets `try` and some built-in functions swallow an error,
    /// but nothing runs while this is set.
    halt: Option<Box<Error>>,
}

#[derive(Clone)]
struct Clock {
    start: Instant,
    allowed: Duration,
    next_read: u64,
}

#[derive(Clone)]
struct Memory {
    gauge: fn() -> isize,
    start: isize,
    allowed: usize,
}

impl Meter {
    #[inline]
    pub fn new(limits: &Limits) -> Self {
        Self {
            spent: 0,
            budget: limits.operations,
            unchecked: if limits.time.is_none() && limits.memory_gauge.is_none() {
                limits.operations.min(OPERATIONS_PER_STOP_CHECK)
            } else {
                0
            },
            next_stop_check: OPERATIONS_PER_STOP_CHECK,
            clock: limits.time.map(|allowed| Clock {
                start: Instant::now(),
                allowed,
                next_read: OPERATIONS_PER_CLOCK_READ,
            }),
            memory: limits.memory_gauge.map(|gauge| Memory {
                gauge,
                start: gauge(),
                allowed: limits.memory_bytes,
            }),
            in_nested_rules: Duration::ZERO,
            halt: None,
        }
    }

    #[inline]
    pub fn spent(&self) -> u64 {
        self.spent
    }

    /// Forgets what work has cost that is done again.
    pub fn go_back_to(&mut self, spent: u64) {
        self.spent = spent;
    }

    #[inline]
    pub fn charge(&mut self, operations: usize) -> Result<()> {
        self.spent = self.spent.saturating_add(operations as u64);
        if self.spent < self.unchecked {
            Ok(())
        } else {
            self.check()
        }
    }

    fn check(&mut self) -> Result<()> {
        if self.spent > self.budget {
            return Err(reached(
                "limit.operations",
                format!("{} operations", self.budget),
            ));
        }
        if let Some(memory) = &self.memory
            && usize::try_from((memory.gauge)().wrapping_sub(memory.start))
                .is_ok_and(|held| held > memory.allowed)
        {
            return Err(reached(
                "limit.memory",
                format!("{} MiB of memory", memory.allowed >> 20),
            ));
        }
        if let Some(clock) = &mut self.clock
            && self.spent >= clock.next_read
        {
            clock.next_read = self.spent + OPERATIONS_PER_CLOCK_READ;
            if clock.start.elapsed() > clock.allowed {
                return Err(reached(
                    "limit.time",
                    format!("{:?} of time", clock.allowed),
                ));
            }
        }
        if self.spent >= self.next_stop_check {
            crate::stop::check()?;
            self.next_stop_check = self.spent.saturating_add(OPERATIONS_PER_STOP_CHECK);
        }
        // One operation can double the memory, so a gauge is read every time.
        self.unchecked = match &self.clock {
            _ if self.memory.is_some() => 0,
            Some(clock) => clock.next_read.min(self.budget),
            None => self.next_stop_check.min(self.budget),
        };
        Ok(())
    }

    /// Counts one step of the interpreter, and says whether it may go on.
    pub(super) fn tick(&mut self) -> bool {
        if stack::is_low() {
            self.halt(reached(
                "limit.nesting",
                "the stack for nested values and calls".to_owned(),
            ));
        } else if let Err(error) = self.charge(1) {
            self.halt(error);
        }
        self.halt.is_none()
    }

    /// Stops the script. The first reason stands.
    pub(super) fn halt(&mut self, reason: Error) {
        if self.halt.is_none() {
            self.halt = Some(reason.into());
        }
    }

    pub(super) fn take_halt(&mut self) -> Option<Error> {
        self.halt.take().map(|reason| *reason)
    }
}

#[cold]
fn reached(code: &str, limit: String) -> Error {
    let finding = Diagnostic::error(code, format!("the script ran past the limit of {limit}"));
    finding
        .hint("look for a loop that never ends, or a value that keeps growing")
        .into()
}
