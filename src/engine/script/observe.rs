//! Counting what runs, for coverage and profiles.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use rhai::{Expr, Position, Stmt};

use super::host::Host;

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

/// How often each probe of one file has run.
#[derive(Default)]
pub struct Hits(BTreeMap<Position, (Probe, AtomicU64)>);

impl Hits {
    pub fn new(probes: &BTreeMap<Position, Probe>) -> Self {
        Self(
            probes
                .iter()
                .map(|(position, probe)| (*position, (*probe, AtomicU64::new(0))))
                .collect(),
        )
    }

    /// The count at each line and column.
    pub fn counts(&self) -> impl Iterator<Item = ((usize, usize), u64)> {
        self.0
            .iter()
            .filter_map(|(at, (_, hits))| Some(((at.line()?, at.position()?), hits.load(Relaxed))))
    }
}

/// Makes an engine count each probe that it reaches. `files` has each file's counters, by path.
#[cfg(feature = "coverage")]
pub fn count_lines(engine: &mut rhai::Engine, files: BTreeMap<String, std::sync::Arc<Hits>>) {
    use rhai::ASTNode;
    use rhai::debugger::DebuggerCommand;

    #[expect(deprecated, reason = "Rhai marks its volatile hooks as deprecated")]
    engine.register_debugger(
        |_, debugger| debugger,
        move |_, _, node, source, position| {
            let seen = if matches!(node, ASTNode::Stmt(_)) {
                Probe::Statement
            } else {
                Probe::Expression
            };
            if let Some(file) = source.and_then(|path| files.get(path))
                && let Some((kind, hits)) = file.0.get(&position)
                && *kind == seen
            {
                hits.fetch_add(1, Relaxed);
            }
            Ok(DebuggerCommand::StepInto)
        },
    );
}

/// The calls of one function that the engine has made.
#[derive(Default)]
pub struct Tally {
    calls: AtomicU64,
    lowered: AtomicU64,
    nanoseconds: AtomicU64,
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
