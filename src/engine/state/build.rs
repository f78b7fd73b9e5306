//! What a player has decided for an element, and what follows from it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use crate::engine::framework::{Bundle, ContentChoice, LEVEL};
use crate::value::{Element, Value, Values};

/// Decisions, never their results.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Build {
    /// One for each level, with its number.
    pub steps: Vec<Arc<Values>>,
    /// By the path of their slot.
    pub picks: BTreeMap<String, Vec<Element>>,
}

impl Build {
    pub fn picks(&self, path: &str) -> &[Element] {
        self.picks.get(path).map_or(&[], Vec::as_slice)
    }

    pub fn set_picks(&mut self, path: &str, picks: Vec<Element>) {
        if picks.is_empty() {
            self.picks.remove(path);
        } else {
            self.picks.insert(path.to_owned(), picks);
        }
    }
}

/// The parts in which an earlier build differs from a later one.
#[derive(Clone)]
pub struct EarlierBuild {
    shared_steps: usize,
    further_steps: Box<[Arc<Values>]>,
    picks: Box<[(Box<str>, Vec<Element>)]>,
}

impl EarlierBuild {
    pub fn of(earlier: &Build, later: &Build) -> Self {
        let steps = earlier.steps.iter().zip(&later.steps);
        let shared_steps = steps
            .take_while(|(earlier, later)| earlier == later)
            .count();
        let new_paths = later
            .picks
            .keys()
            .filter(|path| !earlier.picks.contains_key(*path));
        let paths = earlier.picks.keys().chain(new_paths);
        let changed = paths.filter(|path| earlier.picks(path) != later.picks(path));
        Self {
            shared_steps,
            further_steps: earlier.steps[shared_steps..].into(),
            picks: changed
                .map(|path| (path.as_str().into(), earlier.picks(path).into()))
                .collect(),
        }
    }

    pub fn restored(self, later: &Build) -> Build {
        let mut build = later.clone();
        build.steps.truncate(self.shared_steps);
        build.steps.extend(self.further_steps);
        for (path, picks) in self.picks {
            build.set_picks(&path, picks);
        }
        build
    }
}

/// A step as scripts see it, with its number.
pub fn numbered(step: &Values, level: usize) -> Value {
    let mut step = step.clone();
    step.insert(LEVEL.to_owned(), (level as i64).into());
    step.into()
}

/// By level, the steps that have been taken. Most characters take the same few, and a map has a large least size.
#[derive(Default)]
pub struct SharedSteps(Mutex<BTreeMap<usize, Vec<Arc<Values>>>>);

impl SharedSteps {
    const MOST_LEVELS: usize = 100;
    const MOST_IN_A_LEVEL: usize = 200;

    /// The step with its number.
    pub fn shared(&self, mut step: Values, level: usize) -> Arc<Values> {
        step.insert(LEVEL.to_owned(), (level as i64).into());
        let Some(mut levels) = self.0.lock().ok().filter(|_| level <= Self::MOST_LEVELS) else {
            return step.into();
        };
        let known = levels.entry(level).or_default();
        if let Some(same) = known.iter().find(|other| ***other == step) {
            return same.clone();
        }
        let step = Arc::new(step);
        if known.len() < Self::MOST_IN_A_LEVEL && step.values().all(is_small) {
            known.push(step.clone());
        }
        step
    }
}

/// A float is left out, since `0.0` equals `-0.0`.
fn is_small(value: &Value) -> bool {
    matches!(
        value,
        Value::Integer(_) | Value::Boolean(_) | Value::Element(_)
    ) || value.as_text().is_some_and(|text| text.len() < 100)
}

/// The level of what belongs to no step, but to the element as it is now.
pub const NOW: usize = usize::MAX;

/// All that an element's build and lists bring, in the order of the levels. No rule has a say in it, so rules
/// can read it without a cycle.
#[derive(Default)]
pub struct Holdings {
    pub held: Vec<Held>,
    pub carriers: Vec<Carrier>,
    pub slots: Vec<Slot>,
    /// By modifier: whether any carrier may have an effect on it.
    pub is_fed: Vec<bool>,
    /// Each class, and the levels in it.
    pub classes: Vec<(Element, usize)>,
}

/// One way in which a preset has come to the holder.
pub struct Held {
    pub element: Element,
    pub level: usize,
    /// The path of what granted it, or of the slot that it was picked in.
    pub under: Arc<str>,
    pub is_pick: bool,
    /// The position of the `picked` list that it is in, in place of being held.
    pub into: Option<usize>,
    /// `false` if it had come before, and is not repeatable.
    pub counts: bool,
}

/// Something with effects on the holder, or handlers for its events.
pub struct Carrier {
    pub element: Element,
    /// The path of what brought it, or the key of its list.
    pub under: Arc<str>,
    /// `None` for those of its framework.
    pub bundle: Option<Arc<Bundle>>,
}

/// A choice that has been opened.
pub struct Slot {
    pub path: Arc<str>,
    /// The step that opened it, 0 before any, or `NOW`.
    pub level: usize,
    pub bundle: Arc<Bundle>,
    pub position: usize,
}

impl Holdings {
    pub fn slot(&self, path: &str) -> Option<&Slot> {
        self.slots.iter().find(|slot| &*slot.path == path)
    }
}

impl Slot {
    pub fn choice(&self) -> &ContentChoice {
        &self.bundle.choices[self.position]
    }
}
