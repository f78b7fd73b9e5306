//! Stopping long work from outside.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::diagnostic::Diagnostic;

thread_local! {
    static CURRENT: RefCell<Stop> = const { RefCell::new(Stop(None)) };
}

/// Does some work, in which all that the library does ends with the error `limit.stopped` once
/// `should_stop` has said so. A command that is stopped writes nothing, and a suite is no success.
///
/// `should_stop` is asked every few hundred operations and before each commit, so it must be quick.
/// The threads of a suite, of `explore` and of samples ask it too, before they run any rule. Where
/// calls of this function are nested, only the innermost counts.
///
/// ```
/// use rulekeeper::{Project, Sources, stoppable};
///
/// let sources = Sources::from_iter([("rules/top.rhai", "loop {}")]);
/// let error = stoppable(|| true, || Project::load(&sources)).unwrap_err();
/// assert_eq!(error.diagnostics()[0].code, "limit.stopped");
/// ```
pub fn stoppable<T>(
    should_stop: impl Fn() -> bool + Send + Sync + 'static,
    work: impl FnOnce() -> T,
) -> T {
    let switch = Switch {
        has_stopped: AtomicBool::new(false),
        should_stop,
    };
    Stop(Some(Arc::new(switch))).over(work)
}

/// Fails if this thread's work should end.
pub fn check() -> Result<(), Diagnostic> {
    // The copy leaves `should_stop` free to use the library itself.
    match Stop::current().0 {
        Some(switch) if switch.is_on() => Err(Diagnostic::error(
            "limit.stopped",
            "the program has stopped this work",
        )),
        _ => Ok(()),
    }
}

/// What stops one thread's work, in a form that it can hand to its workers.
#[derive(Clone)]
pub struct Stop(Option<Arc<Switch<dyn Fn() -> bool + Send + Sync>>>);

struct Switch<F: ?Sized> {
    has_stopped: AtomicBool,
    should_stop: F,
}

/// Puts the outer stop back, also after a panic.
struct Restore(Stop);

impl Stop {
    pub fn current() -> Self {
        CURRENT.with_borrow(Self::clone)
    }

    /// Does a worker's part of the work, unless that should end already.
    pub fn unless_stopped<T>(&self, work: impl FnOnce() -> T) -> Result<T, Diagnostic> {
        self.clone().over(|| check().map(|()| work()))
    }

    fn over<T>(self, work: impl FnOnce() -> T) -> T {
        let _restore = Restore(CURRENT.replace(self));
        work()
    }
}

impl<F: Fn() -> bool + ?Sized> Switch<F> {
    /// It stays on, since some work goes on past an error.
    fn is_on(&self) -> bool {
        if !self.has_stopped.load(Ordering::Relaxed) && (self.should_stop)() {
            self.has_stopped.store(true, Ordering::Relaxed);
        }
        self.has_stopped.load(Ordering::Relaxed)
    }
}

impl Drop for Restore {
    fn drop(&mut self) {
        CURRENT.set(Stop(self.0.0.take()));
    }
}
