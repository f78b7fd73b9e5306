//! The rolls for elements that are still being filled in. Only the server ever makes or holds them.

use std::collections::{BTreeMap, VecDeque};

use indexmap::IndexMap;
use serde::Serialize;

use crate::workspace::random_seed;
use crate::{Diagnostic, Error, Result, Roll};

const MOST_DRAFTS: usize = 256;
const MOST_ATTEMPTS: usize = 1000;

/// By id, oldest first.
#[derive(Default)]
pub struct Drafts(IndexMap<String, Draft>);

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Draft {
    #[serde(skip)]
    framework: String,
    #[serde(rename = "draft")]
    pub id: String,
    /// The latest attempt for each pool.
    pub rolls: BTreeMap<String, Vec<Roll>>,
    log: VecDeque<Attempt>,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Attempt {
    pool: String,
    rolls: Vec<Roll>,
}

impl Drafts {
    /// A player who rolls again loses nothing if the server has forgotten the earlier rolls.
    pub fn continue_or_begin(&mut self, id: Option<String>, framework: &str) -> &mut Draft {
        let id = id.filter(|id| self.get(id, framework).is_ok());
        if id.is_none() && self.0.len() >= MOST_DRAFTS {
            self.0.shift_remove_index(0);
        }
        let id = id.unwrap_or_else(|| format!("{:x}", random_seed()));
        self.0.entry(id.clone()).or_insert_with(|| Draft {
            framework: framework.to_owned(),
            id,
            rolls: BTreeMap::new(),
            log: VecDeque::new(),
        })
    }

    pub fn get(&self, id: &str, framework: &str) -> Result<&Draft> {
        let draft = self.0.get(id).filter(|draft| draft.framework == framework);
        draft.ok_or_else(|| {
            let message = "the server has no such rolls: they were used, or it was started anew";
            Error::refused(vec![
                Diagnostic::error("roll.missing", message).hint("roll again"),
            ])
        })
    }

    pub fn end(&mut self, id: &str) {
        self.0.shift_remove(id);
    }
}

impl Draft {
    pub fn add(&mut self, pool: String, rolls: Vec<Roll>) {
        self.rolls.insert(pool.clone(), rolls.clone());
        if self.log.len() >= MOST_ATTEMPTS {
            self.log.pop_front();
        }
        self.log.push_back(Attempt { pool, rolls });
    }
}
