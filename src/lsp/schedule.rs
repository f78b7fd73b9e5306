//! When a project is checked. One keystroke is checked at once, and a burst when it has ended.

use std::time::{Duration, Instant};

/// Findings are held back until nothing has changed for so long, since more may be on its way.
const SETTLING: Duration = Duration::from_millis(30);
/// Once a change has overtaken a check, the next check waits for a pause of this length.
const PAUSE: Duration = Duration::from_millis(150);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Published,
    Changed,
    Checking,
    Checked,
    /// The running check is of a text that has changed since.
    Overtaken,
    Typing,
}

pub struct Schedule {
    stage: Stage,
    last_change: Instant,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Step {
    Check,
    Publish,
}

impl Schedule {
    pub fn new(now: Instant) -> Self {
        Self {
            stage: Stage::Changed,
            last_change: now,
        }
    }

    pub fn note_change(&mut self, now: Instant) {
        self.last_change = now;
        self.stage = match self.stage {
            Stage::Published | Stage::Changed => Stage::Changed,
            Stage::Checking | Stage::Overtaken => Stage::Overtaken,
            Stage::Checked | Stage::Typing => Stage::Typing,
        };
    }

    /// Says whether the check is still of the latest text.
    pub fn note_end_of_check(&mut self) -> bool {
        let is_current = self.stage == Stage::Checking;
        self.stage = if is_current {
            Stage::Checked
        } else {
            Stage::Typing
        };
        is_current
    }

    /// Whether all that has changed has been checked and published.
    pub fn is_idle(&self) -> bool {
        self.stage == Stage::Published
    }

    /// When the next step is due.
    pub fn due(&self) -> Option<Instant> {
        match self.stage {
            Stage::Changed => Some(self.last_change),
            Stage::Typing => Some(self.last_change + PAUSE),
            Stage::Checked => Some(self.last_change + SETTLING),
            Stage::Published | Stage::Checking | Stage::Overtaken => None,
        }
    }

    /// The step that is due, which the caller must now take.
    pub fn take_step(&mut self, now: Instant) -> Option<Step> {
        self.due().filter(|&due| due <= now)?;
        let step;
        (self.stage, step) = match self.stage {
            Stage::Checked => (Stage::Published, Step::Publish),
            _ => (Stage::Checking, Step::Check),
        };
        Some(step)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The steps taken over a second in which the text changes at these milliseconds, and a check takes 50.
    fn steps(changes: &[u64]) -> Vec<(u64, Step)> {
        let start = Instant::now();
        let mut schedule = Schedule::new(start);
        let (mut steps, mut end_of_check) = (Vec::new(), None);
        for time in 0..1000 {
            let now = start + Duration::from_millis(time);
            if changes.contains(&time) {
                schedule.note_change(now);
            }
            if end_of_check == Some(time) {
                schedule.note_end_of_check();
            }
            if let Some(step) = schedule.take_step(now) {
                end_of_check = (step == Step::Check).then_some(time + 50);
                steps.push((time, step));
            }
        }
        steps
    }

    #[test]
    fn a_lone_keystroke_waits_for_nothing_but_its_check() {
        assert_eq!(steps(&[0]), [(0, Step::Check), (50, Step::Publish)]);
    }

    #[test]
    fn a_burst_is_published_once() {
        let expected = [(0, Step::Check), (450, Step::Check), (500, Step::Publish)];
        assert_eq!(steps(&[0, 20, 100, 200, 300]), expected);
    }
}
