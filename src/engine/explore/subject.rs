//! What is explored: a framework, or a plugin's own kind of scenario.

use serde_json::Value as Json;

use super::chance::Chance;
use super::fault::Fault;
use super::play::{Run, play};
use crate::engine::framework::Framework;
use crate::engine::project::Project;

/// Invents scenarios of a plugin's own kind, in which one script runs.
pub trait Generator: Sync {
    /// The path of that script.
    fn script(&self) -> &str;

    /// A random scenario. It needs the key `id`, with any text.
    fn scenario(&self, chance: &mut Chance) -> Json;

    /// The key of a scenario's steps, which are counted.
    fn steps_key(&self) -> &str;

    /// Other keys that shrinking a scenario must leave in it.
    fn kept_keys(&self) -> &[&str] {
        &[]
    }
}

#[derive(Clone, Copy)]
pub enum Subject<'a> {
    Framework(&'a Framework),
    Generator(&'a dyn Generator),
}

impl<'a> Subject<'a> {
    pub fn name(self) -> &'a str {
        match self {
            Self::Framework(framework) => &framework.id,
            Self::Generator(generator) => stem(generator.script()),
        }
    }

    pub fn file(self) -> String {
        match self {
            Self::Framework(framework) => {
                let place = framework.location.place();
                place
                    .map(|place| place.file().to_owned())
                    .unwrap_or_default()
            }
            Self::Generator(generator) => generator.script().to_owned(),
        }
    }

    /// The keys without which its scenarios would no longer be the same kind of test.
    pub fn kept_keys(self) -> Vec<&'a str> {
        match self {
            Self::Framework(_) => vec!["id", "framework", "readEveryField"],
            Self::Generator(generator) => {
                [&["id", generator.steps_key()], generator.kept_keys()].concat()
            }
        }
    }

    /// One random run, and what it ran into.
    pub fn run(self, project: &Project, mut chance: Chance, steps: u64) -> (Run, Vec<Fault>) {
        let run = match self {
            Self::Framework(framework) => play(project, framework, chance, steps),
            Self::Generator(generator) => {
                let scenario = generator.scenario(&mut chance);
                Run {
                    steps: scenario[generator.steps_key()]
                        .as_array()
                        .map_or(0, Vec::len),
                    scenario,
                    // Only the runner can tell whether such a scenario fails.
                    may_fail: true,
                    has_begun: true,
                    actions: Vec::new(),
                }
            }
        };
        if !run.may_fail {
            return (run, Vec::new());
        }
        let faults = Fault::all_in(project, &run.scenario);
        (run, faults)
    }
}

/// A file's name without its folder and its extension.
pub fn stem(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or_default();
    name.split('.').next().unwrap_or_default()
}
