//! How far a long run has come, on standard error.

use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// A short run shows nothing.
const SILENCE: Duration = Duration::from_secs(1);
const BETWEEN_REDRAWS: Duration = Duration::from_millis(100);
/// A log keeps every line, so it gets few.
const BETWEEN_LINES: Duration = Duration::from_secs(5);
const CLEAR_LINE: &str = "\r\x1b[K";

pub struct Progress {
    noun: &'static str,
    start: Instant,
    next: Mutex<Duration>,
    is_terminal: bool,
}

impl Progress {
    pub fn new(noun: &'static str) -> Self {
        let is_terminal = io::stderr().is_terminal();
        Self {
            noun,
            start: Instant::now(),
            next: Mutex::new(if is_terminal { SILENCE } else { BETWEEN_LINES }),
            is_terminal,
        }
    }

    pub fn show(&self, done: usize, all: usize) {
        let now = self.start.elapsed();
        let Some(mut next) = self.next.try_lock().ok().filter(|next| now >= **next) else {
            return;
        };
        let (pause, before, after) = if self.is_terminal {
            (BETWEEN_REDRAWS, CLEAR_LINE, "")
        } else {
            (BETWEEN_LINES, "", "\n")
        };
        *next = now + pause;
        _ = write!(
            io::stderr(),
            "{before}{done} of {all} {}, {} s{after}",
            self.noun,
            now.as_secs()
        );
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.is_terminal && self.start.elapsed() >= SILENCE {
            _ = write!(io::stderr(), "{CLEAR_LINE}");
        }
    }
}
