//! What is wrong with one decision of a build.

use std::sync::Arc;

use crate::diagnostic::Diagnostic;
use crate::engine::state::{NOW, Slot};
use crate::value::{Element, Values};

pub struct Problem {
    pub about: Decision,
    pub finding: Diagnostic,
}

#[derive(PartialEq)]
pub enum Decision {
    /// A level, and what was decided for it.
    Step(usize, Arc<Values>),
    /// A slot's path, and one of its picks.
    Pick(Arc<str>, Element),
}

impl Problem {
    pub fn of_pick(slot: &Slot, pick: &Element, code: &str, reason: &str) -> Self {
        let level = match slot.level {
            0 | NOW => String::new(),
            level => format!("level {level}: "),
        };
        let message = format!("{level}`{}` in `{}`: {reason}", pick.id(), slot.path);
        Self {
            about: Decision::Pick(slot.path.clone(), pick.clone()),
            finding: slot.choice().location.error(code, message),
        }
    }

    pub fn is_among(&self, others: &[Self]) -> bool {
        others
            .iter()
            .any(|other| other.about == self.about && other.finding.code == self.finding.code)
    }
}
