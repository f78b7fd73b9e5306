//! Counting what runs, for coverage and profiles.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use rhai::{Expr, Position, Stmt};

use super::host::Host;
use super::lower::Obstacle;
use crate::platform::Instant;

/// What is counted while scripts run. Nothing is by default, since it costs time.
#[derive(Clone, Copy, Default)]
pub struct Observation {
    /// Each function's calls and time.
    pub calls: bool,
    /// Each statement's runs. Only the interpreter can count them.
    pub lines: bool,
}

/// The kind of syntax that is counted at a position. Both may start at the same one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Probe {
    Statement,
    Expression,
}

impl Probe {
    /// Rhai's debugger stops at an expression, and not at the statement that only wraps it.
    pub fn of_statement(statement: &Stmt) -> Option<(Position, Self)> {
        match statement {
            Stmt::Noop(_) | Stmt::Block(_) | Stmt::Share(_) | Stmt::Export(..) => None,
            Stmt::Expr(expression) => Self::of_expression(expression),
            other => Some((other.position(), Self::Statement)),
        }
    }

    /// A block has its own statements.
    pub fn of_expression(expression: &Expr) -> Option<(Position, Self)> {
        match expression {
            Expr::Stmt(_) => None,
            other => Some((other.position(), Self::Expression)),
        }
    }
}

/// The calls of one function that the engine has made.
#[derive(Default)]
pub struct Tally {
    calls: AtomicU64,
    lowered: AtomicU64,
    nanoseconds: AtomicU64,
    /// Whether a transaction has made any of them.
    may_write: AtomicBool,
    /// Why the first of them that gave up did so.
    pub(super) obstacle: OnceLock<Arc<Obstacle>>,
}

impl Tally {
    pub fn calls(&self) -> u64 {
        self.calls.load(Relaxed)
    }

    pub fn lowered(&self) -> u64 {
        self.lowered.load(Relaxed)
    }

    /// The time spent in the function, without that of the other rules whose fields it read.
    pub fn time(&self) -> Duration {
        Duration::from_nanos(self.nanoseconds.load(Relaxed))
    }

    pub fn may_write(&self) -> bool {
        self.may_write.load(Relaxed)
    }

    pub fn obstacle(&self) -> Option<&Obstacle> {
        self.obstacle.get().map(Arc::as_ref)
    }

    pub fn note_transaction(&self) {
        self.may_write.store(true, Relaxed);
    }

    pub(super) fn note_lowered(&self) {
        self.lowered.fetch_add(1, Relaxed);
    }

    pub(super) fn measure<H: Host, T>(&self, host: &mut H, call: impl FnOnce(&mut H) -> T) -> T {
        let start = Instant::now();
        let outer = std::mem::take(&mut host.meter().in_nested_rules);
        let result = call(host);
        let whole = start.elapsed();
        let nested = std::mem::replace(&mut host.meter().in_nested_rules, outer + whole);
        self.calls.fetch_add(1, Relaxed);
        self.nanoseconds
            .fetch_add(whole.saturating_sub(nested).as_nanos() as u64, Relaxed);
        result
    }
}
