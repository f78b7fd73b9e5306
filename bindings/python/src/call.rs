//! One call from Python into the library: where it runs, and what stops it.
//!
//! Most calls take microseconds, which is less than it costs to let go of the interpreter and to get
//! a large stack. So they are first tried `quickly`. That gives up before it takes long or runs any
//! Python, which writes nothing, and the work is then done again `patiently`.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, OnceLock};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use parking_lot::{Mutex, MutexGuard};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::failure::Outcome;
use crate::stack;

/// The library asks whether to stop every few hundred operations.
const QUICK_QUESTIONS: u32 = 32;
const QUICK_TIME: Duration = Duration::from_millis(2);
/// Each look for a signal has to wait for the interpreter.
const BETWEEN_SIGNALS: Duration = Duration::from_millis(40);

thread_local! {
    static CURRENT: RefCell<Option<Arc<Call>>> = const { RefCell::new(None) };
}

pub struct Call {
    pace: Pace,
    /// Whether it comes from Python that another call is running.
    is_nested: bool,
    has_stopped: AtomicBool,
    /// The first exception of a Python function or a signal's handler.
    exception: Mutex<Option<PyErr>>,
}

enum Pace {
    Quick {
        questions: AtomicU32,
        first_question: OnceLock<Instant>,
    },
    Patient {
        caller: ThreadId,
        last_look: Mutex<Instant>,
    },
}

/// Puts the outer call back, also after a panic.
struct Restore(Option<Arc<Call>>);

/// Tries some work without letting go of the interpreter, and says whether it has given up.
pub fn quickly<T>(work: impl FnOnce() -> T) -> (T, bool) {
    let call = Call::new(Pace::Quick {
        questions: AtomicU32::new(0),
        first_question: OnceLock::new(),
    });
    let result = stack::for_short_work(|| call.run(work));
    (result, call.has_stopped.load(Ordering::Relaxed))
}

/// Does some work on this thread, while other threads run and signals are handled.
pub fn patiently<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&Arc<Call>) -> Outcome<T> + Send,
) -> PyResult<T> {
    let call = Call::new(Pace::Patient {
        caller: thread::current().id(),
        last_look: Mutex::new(Instant::now()),
    });
    let room = stack::FOR_LONG_WORK;
    let result = py.detach(|| stacker::maybe_grow(room / 2, room, || call.run(|| work(&call))));
    let exception = call.exception.lock().take();
    match exception {
        Some(exception) => Err(exception),
        None => Ok(result?),
    }
}

/// The same for work that waits for threads of its own. Only the caller's thread can handle signals,
/// so it stays free.
pub fn on_threads<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&Call) -> Outcome<T> + Send,
) -> PyResult<T> {
    patiently(py, |call| {
        thread::scope(|scope| {
            let (sender, receiver) = channel();
            thread::Builder::new()
                .stack_size(stack::FOR_LONG_WORK)
                .spawn_scoped(scope, move || _ = sender.send(call.run(|| work(call))))
                .map_err(PyErr::from)?;
            loop {
                match receiver.recv_timeout(BETWEEN_SIGNALS) {
                    Ok(result) => return result,
                    Err(RecvTimeoutError::Timeout) => _ = call.should_stop(),
                    Err(RecvTimeoutError::Disconnected) => {
                        return Err(PyRuntimeError::new_err("the work has broken off").into());
                    }
                }
            }
        })
    })
}

/// Runs Python for a script. It gives nothing if the call must end, which then raises any exception.
pub fn run_python<T>(work: impl FnOnce(Python<'_>) -> PyResult<T>) -> Option<T> {
    CURRENT.with_borrow(Option::clone)?.run_python(work)
}

impl Call {
    fn new(pace: Pace) -> Arc<Self> {
        Arc::new(Self {
            pace,
            is_nested: CURRENT.with_borrow(Option::is_some),
            has_stopped: AtomicBool::new(false),
            exception: Mutex::new(None),
        })
    }

    /// Waits until no other thread uses a world. A nested call cannot, since the call that it would
    /// wait for may be waiting for it.
    pub fn lock<'a, T>(&self, world: &'a Mutex<T>) -> PyResult<MutexGuard<'a, T>> {
        if self.is_nested {
            let message = "this world is running rules, so a function that a script calls cannot use it; \
                           let the script pass what the function needs";
            return world
                .try_lock()
                .ok_or_else(|| PyRuntimeError::new_err(message));
        }
        while !self.should_stop() {
            if let Some(guard) = world.try_lock_for(BETWEEN_SIGNALS) {
                return Ok(guard);
            }
        }
        Err(PyRuntimeError::new_err("the wait for a world has ended"))
    }

    fn run<T>(self: &Arc<Self>, work: impl FnOnce() -> T) -> T {
        let _restore = Restore(CURRENT.replace(Some(self.clone())));
        let call = self.clone();
        let should_stop = move || {
            // The library's own threads ask before they run a rule, and so learn whose work they do.
            CURRENT.with_borrow_mut(|current| _ = current.get_or_insert_with(|| call.clone()));
            call.should_stop()
        };
        rulekeeper::stoppable(should_stop, work)
    }

    fn should_stop(&self) -> bool {
        match &self.pace {
            Pace::Quick {
                questions,
                first_question,
            } => {
                if questions.fetch_add(1, Ordering::Relaxed) >= QUICK_QUESTIONS
                    || first_question.get_or_init(Instant::now).elapsed() > QUICK_TIME
                {
                    self.has_stopped.store(true, Ordering::Relaxed);
                }
            }
            Pace::Patient { caller, last_look } => {
                if thread::current().id() == *caller && last_look.lock().elapsed() > BETWEEN_SIGNALS
                {
                    self.run_python(|py| py.check_signals());
                    *last_look.lock() = Instant::now();
                }
            }
        }
        self.has_stopped.load(Ordering::Relaxed)
    }

    fn run_python<T>(&self, work: impl FnOnce(Python<'_>) -> PyResult<T>) -> Option<T> {
        if matches!(self.pace, Pace::Patient { .. }) && !self.has_stopped.load(Ordering::Relaxed) {
            match Python::try_attach(work) {
                Some(Ok(result)) => return Some(result),
                Some(Err(exception)) => _ = self.exception.lock().get_or_insert(exception),
                // The interpreter is shutting down.
                None => {}
            }
        }
        self.has_stopped.store(true, Ordering::Relaxed);
        None
    }
}

impl Drop for Restore {
    fn drop(&mut self) {
        CURRENT.set(self.0.take());
    }
}
