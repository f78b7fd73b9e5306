//! One scenario of a file. It is decoded whenever it is needed, so that a large suite holds only its JSON, and the
//! threads that run it share that work.

use std::sync::OnceLock;

use serde::de::DeserializeOwned;

use super::case::Case;
use super::catalogue::CatalogueCase;
use super::character::CharacterCase;
use super::report::Outcome;
use super::text::TextCase;
use crate::diagnostic::{Diagnostic, Findings, Place};
use crate::engine::project::Project;
use crate::json::{self, JsonLocation};

pub struct Scenario {
    pub id: String,
    pub place: Place,
    pub location: JsonLocation,
    /// Where an earlier one has the same id.
    pub namesake: Option<Place>,
    summary: OnceLock<Summary>,
}

/// What the suite must know of each scenario, also of one that does not run.
struct Summary {
    is_empty: bool,
    expects_error_in: Option<String>,
}

impl Scenario {
    /// One without an id only gives its findings.
    pub fn new(location: JsonLocation, findings: &mut Findings) -> Option<Self> {
        let id = location.key("id");
        let Some((id, place)) = id.text().map(str::to_owned).zip(id.place()) else {
            let mut problems = Findings::default();
            read_any(&location, &mut problems);
            findings.extend(problems.sorted());
            return None;
        };
        Some(Self {
            id,
            place,
            location,
            namesake: None,
            summary: OnceLock::new(),
        })
    }

    /// Or why it cannot run.
    pub fn case(&self) -> Result<Box<dyn Case>, Vec<Diagnostic>> {
        let mut problems = Findings::default();
        let case = read_any(&self.location, &mut problems);
        problems.extend(self.namesake.clone().map(|other| {
            let message = format!("two scenarios have the id `{}`", self.id);
            self.location
                .key("id")
                .error("id.repeated", message)
                .see("the other one", other)
        }));
        let case = case.filter(|_| problems.errors() == 0);
        self.summary.get_or_init(|| Summary {
            is_empty: case.as_ref().is_some_and(|case| !case.expects_something()),
            expects_error_in: case
                .as_ref()
                .and_then(|case| case.expects_error_in())
                .map(str::to_owned),
        });
        case.ok_or_else(|| problems.sorted())
    }

    fn summary(&self) -> Option<&Summary> {
        if self.summary.get().is_none() {
            drop(self.case());
        }
        self.summary.get()
    }

    pub fn warning(&self) -> Option<Diagnostic> {
        let message = || format!("the scenario `{}` expects nothing", self.id);
        self.summary()?
            .is_empty
            .then(|| self.location.key("id").warning("scenario.empty", message()))
    }

    /// The template that it expects to fail.
    pub fn expects_error_in(&self) -> Option<&str> {
        self.summary()?.expects_error_in.as_deref()
    }

    pub fn run(&self, project: &Project, seed: u64) -> Outcome {
        let result = self
            .case()
            .and_then(|case| case.run(project, seed, &self.location));
        Outcome {
            id: self.id.clone(),
            place: self.place.clone(),
            failures: result.err().unwrap_or_default(),
        }
    }
}

fn read_any(location: &JsonLocation, problems: &mut Findings) -> Option<Box<dyn Case>> {
    match ["text", "turns", "catalogue"].map(|key| location.key(key).exists()) {
        [true, ..] => read::<TextCase>(location, problems),
        #[cfg(feature = "cli")]
        [_, true, _] => read::<super::game::GameCase>(location, problems),
        [.., true] => read::<CatalogueCase>(location, problems),
        _ => read::<CharacterCase>(location, problems),
    }
}

fn read<C: Case + DeserializeOwned + 'static>(
    location: &JsonLocation,
    problems: &mut Findings,
) -> Option<Box<dyn Case>> {
    let decoded = json::decode::<C>(location, problems)?;
    if problems.errors() == 0 {
        decoded.value.check_form(location, problems);
    }
    Some(Box::new(decoded.value))
}
