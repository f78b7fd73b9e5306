//! The rolls for elements that are still being filled in. Only the server ever makes or holds them.

use indexmap::IndexMap;
use serde::Serialize;

use crate::diagnostic::{Diagnostic, Error};
use crate::dice::Roll;
use crate::engine::framework::PoolRolls;
use crate::terminal::settings;

const MOST_DRAFTS: usize = 256;
const MOST_ATTEMPTS: usize = 1000;

/// By id, oldest first.
#[derive(Default)]
pub struct Drafts(IndexMap<String, Draft>);

#[derive(Default, Serialize)]
pub struct Draft {
    #[serde(skip)]
    framework: String,
    pub rolls: PoolRolls,
    log: Vec<Attempt>,
}

#[derive(Serialize)]
struct Attempt {
    pool: String,
    rolls: Vec<Roll>,
}

impl Drafts {
    /// Gives the id of a new draft.
    pub fn begin(&mut self, framework: &str) -> String {
        if self.0.len() >= MOST_DRAFTS {
            self.0.shift_remove_index(0);
        }
        let id = format!("{:x}", settings::seed(None));
        self.0.insert(
            id.clone(),
            Draft {
                framework: framework.to_owned(),
                ..Draft::default()
            },
        );
        id
    }

    pub fn get(&mut self, id: &str, framework: &str) -> Result<&mut Draft, Error> {
        self.0
            .get_mut(id)
            .filter(|draft| draft.framework == framework)
            .ok_or_else(|| {
                let finding = Diagnostic::error(
                    "roll.missing",
                    "the server has no such rolls: they were used, or it was started anew",
                );
                Error::refused(vec![finding.hint("roll again")])
            })
    }

    pub fn end(&mut self, id: &str) {
        self.0.shift_remove(id);
    }
}

impl Draft {
    pub fn add(&mut self, pool: &str, rolls: Vec<Roll>) {
        self.rolls.insert(pool.to_owned(), rolls.clone());
        self.log
            .drain(..self.log.len().saturating_sub(MOST_ATTEMPTS - 1));
        self.log.push(Attempt {
            pool: pool.to_owned(),
            rolls,
        });
    }
}
