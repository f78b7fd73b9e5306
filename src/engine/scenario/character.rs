//! A scenario that creates an element and plays it.

use indexmap::IndexMap;
use serde::Deserialize;

use super::compare::{MISMATCH, attempt, during, in_scenario, mismatch};
use super::expect::check_values;
use super::step::Step;
use super::step_references::StepReferences;
use crate::diagnostic::{Diagnostic, Findings};
use crate::engine::command::Command;
use crate::engine::framework::{Framework, PoolRolls, accept_inputs};
use crate::engine::project::Project;
use crate::engine::project::Scenario;
use crate::engine::runtime::Birth;
use crate::engine::world::World;
use crate::json::JsonLocation;
use crate::value::{Element, Values, borrowed, require_valid_id};

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct CharacterScenario {
    #[serde(rename = "id")]
    _id: String,
    #[serde(rename = "description")]
    _description: Option<String>,
    framework: String,
    /// The element's id, if it is not the framework's with `-1`.
    element: Option<String>,
    /// The element's inputs.
    #[serde(default)]
    parameters: Values,
    /// By pool, one total for each of its inputs.
    #[serde(default)]
    pool_rolls: PoolRolls,
    seed: Option<u64>,
    /// More elements, by id.
    #[serde(default)]
    others: IndexMap<String, Other>,
    /// Opens the element as if it had been saved under this version.
    saved_version: Option<u64>,
    /// Whether every field of every element must be readable, after the creation and after each step.
    #[serde(default)]
    read_every_field: bool,
    expected_error: Option<String>,
    /// The code that refuses the creation.
    expected_refusal: Option<String>,
    /// Fields after the creation.
    #[serde(default)]
    expected_values: Values,
    /// The steps.
    #[serde(default)]
    actions: Vec<Step>,
    /// At the end: each list's ids, in order.
    #[serde(default)]
    expected_lists: Values,
    /// At the end.
    #[serde(default)]
    expected_modifiers: Values,
}

/// A further element of the scenario's world.
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
struct Other {
    framework: String,
    #[serde(default)]
    parameters: Values,
    #[serde(default)]
    pool_rolls: PoolRolls,
}

impl CharacterScenario {
    /// The world with the scenario's own element, unless that was expected not to come about.
    fn begin(
        &self,
        project: &Project,
        seed: u64,
        location: &JsonLocation,
    ) -> Result<Option<World>, Vec<Diagnostic>> {
        if let Some(version) = self.saved_version {
            return self.open_as_saved(project, seed, version, location);
        }
        let mut world = World::new(project, seed).for_scenario();
        let inputs = borrowed(&self.parameters);
        let mut create =
            Command::create_with_rolls(&self.framework, inputs, self.pool_rolls.clone());
        if let Some(id) = &self.element {
            create = create.on_id(id);
        }
        let refusal = self.expected_refusal.as_deref();
        let created = attempt(world.execute(&create), refusal, location, "parameters")?;
        Ok(created.map(|_| world))
    }

    fn open_as_saved(
        &self,
        project: &Project,
        seed: u64,
        version: u64,
        location: &JsonLocation,
    ) -> Result<Option<World>, Vec<Diagnostic>> {
        let birth = Birth {
            framework: self.framework.clone(),
            id: self
                .element
                .clone()
                .unwrap_or_else(|| format!("{}-1", self.framework)),
            inputs: self.parameters.clone(),
            rolls: self.pool_rolls.clone(),
        };
        let opened =
            World::with_older_element(project, seed, birth, version, &location.key("parameters"));
        let Some(code) = &self.expected_error else {
            let opened = opened.map_err(|error| in_scenario(error, &location.key("savedVersion")));
            return opened.map(|world| Some(world.for_scenario()));
        };
        let actual = match opened {
            Ok(_) => "none".to_owned(),
            Err(error)
                if error
                    .diagnostics()
                    .iter()
                    .any(|finding| finding.code == *code) =>
            {
                return Ok(None);
            }
            Err(error) => error.to_string(),
        };
        let location = location.key("expectedError");
        Err(vec![mismatch(
            &location,
            "error",
            &format!("`{code}`"),
            &actual,
        )])
    }

    /// Adds the other elements, and checks what is expected before the first step.
    fn check_creation(
        &self,
        world: &mut World,
        own: &Element,
        location: &JsonLocation,
    ) -> Vec<Diagnostic> {
        for (id, other) in &self.others {
            let inputs = borrowed(&other.parameters);
            let create =
                Command::create_with_rolls(&other.framework, inputs, other.pool_rolls.clone());
            let location = location.key("others").key(id);
            if let Err(failures) = attempt(
                world.execute(&create.on_id(id)),
                None,
                &location,
                "parameters",
            ) {
                return failures;
            }
        }
        let faults = self.check_soundness(world, &location.key("parameters"));
        if !faults.is_empty() {
            return faults;
        }
        check_values(
            world,
            own,
            &self.expected_values,
            &location.key("expectedValues"),
        )
    }

    /// `location` is what led to this state.
    fn check_soundness(&self, world: &mut World, location: &JsonLocation) -> Vec<Diagnostic> {
        let mut check = || {
            if self.read_every_field {
                world.read_every_field()?;
            }
            world.check_invariants()
        };
        match check() {
            Ok(()) => Vec::new(),
            Err(error) => in_scenario(error, location),
        }
    }

    /// Runs the steps up to the first that fails, and then checks what is expected at the end.
    fn play(&self, world: &mut World, own: &Element, location: &JsonLocation) -> Vec<Diagnostic> {
        for (index, step) in self.actions.iter().enumerate() {
            let location = location.key("actions").index(index);
            let mut failures = step.run(world, own, &location);
            // This also runs after a mismatch, which must not be updated to a state that is unsound.
            if failures.iter().all(|failure| failure.code == MISMATCH) {
                failures.extend(self.check_soundness(world, &location));
            }
            if !failures.is_empty() {
                return during(&format!("step {} ({})", index + 1, step.name()), failures);
            }
        }
        let lists = check_values(
            world,
            own,
            &self.expected_lists,
            &location.key("expectedLists"),
        );
        let modifiers = check_values(
            world,
            own,
            &self.expected_modifiers,
            &location.key("expectedModifiers"),
        );
        during("at the end", [lists, modifiers].concat())
    }

    /// The id of the framework of a step's element. Only a run shows it for one that an action made.
    fn framework_of<'a>(&'a self, step: &'a Step) -> Option<&'a str> {
        if let Some(framework) = &step.create {
            return Some(framework);
        }
        let Some(id) = &step.element else {
            return Some(&self.framework);
        };
        Some(&self.others.get(id)?.framework)
    }

    fn check_steps(&self, project: &Project, location: &JsonLocation, findings: &mut Findings) {
        let rules = project.rules();
        let creations = self.actions.iter().filter(|step| step.create.is_some());
        let created = creations.filter_map(|step| step.element.as_ref());
        let others: Vec<&String> = self
            .others
            .keys()
            .chain(&self.element)
            .chain(created)
            .collect();
        for (position, step) in self.actions.iter().enumerate() {
            let location = location.key("actions").index(position);
            let Some(id) = self
                .framework_of(step)
                .filter(|id| project.knows_names_of(id))
            else {
                continue;
            };
            match rules.framework(id) {
                Ok((index, framework)) => {
                    let blueprint = &rules.blueprints[index];
                    let others = &others;
                    StepReferences {
                        step,
                        location,
                        rules,
                        framework,
                        blueprint,
                        others,
                    }
                    .check(findings);
                }
                Err(unknown) if step.create.is_some() => {
                    findings.push(location.key("create").mark(unknown))
                }
                Err(_) => {}
            }
        }
    }

    fn expects_fields(&self) -> bool {
        [
            &self.expected_values,
            &self.expected_lists,
            &self.expected_modifiers,
        ]
        .iter()
        .any(|expected| !expected.is_empty())
    }

    /// Keys that are not of the kind that their section is for.
    fn misplaced_keys(&self, framework: &Framework, location: &JsonLocation) -> Vec<Diagnostic> {
        let pools = self
            .pool_rolls
            .keys()
            .map(|key| ("poolRolls", key, framework.pool(key).err()));
        let lists = self
            .expected_lists
            .keys()
            .map(|key| ("expectedLists", key, framework.list(key).err()));
        let modifiers = self
            .expected_modifiers
            .keys()
            .map(|key| ("expectedModifiers", key, framework.modifier(key).err()));
        let all = pools.chain(lists).chain(modifiers);
        all.filter_map(|(section, key, finding)| {
            Some(location.key(section).key(key).mark_key(finding?))
        })
        .collect()
    }
}

impl Scenario for CharacterScenario {
    fn expects_something(&self) -> bool {
        self.expected_refusal.is_some()
            || self.expected_error.is_some()
            || self.read_every_field
            || self.expects_fields()
            || self.actions.iter().any(Step::expects_something)
    }

    fn check_form(&self, location: &JsonLocation) -> Vec<Diagnostic> {
        let mut problems = Vec::new();
        let mut report =
            |key, message| problems.push(location.key(key).error("scenario.form", message));
        let goes_on = self.expects_fields() || !self.actions.is_empty();
        if self.expected_refusal.is_some() && goes_on {
            report(
                "expectedRefusal",
                "a refused creation leaves no element, so the scenario has no steps or other \
                 expectations",
            );
        }
        if self.expected_error.is_some() && (self.saved_version.is_none() || goes_on) {
            report(
                "expectedError",
                "`expectedError` goes with `savedVersion`, and with no steps or other expectations",
            );
        }
        if self.saved_version.is_some() && self.expected_refusal.is_some() {
            report(
                "expectedRefusal",
                "opening is never refused: write `expectedError`",
            );
        }
        for id in self.others.keys() {
            if let Err(invalid) = require_valid_id(id) {
                problems.push(location.key("others").key(id).mark(invalid));
            }
        }
        for (index, step) in self.actions.iter().enumerate() {
            if let Some(problem) = step.check_form(&location.key("actions").index(index)) {
                problems.push(problem);
            }
        }
        problems
    }

    fn check_references(&self, project: &Project, location: &JsonLocation) -> Vec<Diagnostic> {
        if !project.knows_names_of(&self.framework) {
            return Vec::new();
        }
        let rules = project.rules();
        let framework = match rules.framework(&self.framework) {
            Ok((_, framework)) => framework,
            Err(unknown) => return vec![location.key("framework").mark(unknown)],
        };
        let mut findings = Findings::default();
        findings.extend(self.misplaced_keys(framework, location));
        if self.expected_refusal.is_none() && self.saved_version.is_none() {
            let accepted = accept_inputs(framework, &self.parameters, &self.pool_rolls);
            findings.extend(accepted.problems_at(&location.key("parameters")));
        }
        for key in self.expected_values.keys() {
            if let Some(unknown) = project.check_field(&framework.id, key) {
                findings.push(location.key("expectedValues").key(key).mark_key(unknown));
            }
        }
        for (id, other) in &self.others {
            let location = location.key("others").key(id);
            match rules.framework(&other.framework) {
                _ if !project.knows_names_of(&other.framework) => {}
                Ok((_, framework)) => {
                    let accepted = accept_inputs(framework, &other.parameters, &other.pool_rolls);
                    findings.extend(accepted.problems_at(&location.key("parameters")));
                }
                Err(unknown) => findings.push(location.key("framework").mark(unknown)),
            }
        }
        self.check_steps(project, location, &mut findings);
        findings.sorted()
    }

    fn run(&self, project: &Project, seed: u64, location: &JsonLocation) -> Vec<Diagnostic> {
        let misplaced = match project.rules().framework(&self.framework) {
            Ok((_, framework)) => self.misplaced_keys(framework, location),
            Err(unknown) => vec![location.key("framework").mark(unknown)],
        };
        if !misplaced.is_empty() {
            return misplaced;
        }
        let mut world = match self.begin(project, self.seed.unwrap_or(seed), location) {
            Ok(Some(world)) => world,
            Ok(None) => return Vec::new(),
            Err(failures) => return during("at creation", failures),
        };
        let Some(own) = world.elements().next().cloned() else {
            return Vec::new();
        };
        let failures = self.check_creation(&mut world, &own, location);
        if !failures.is_empty() {
            return during("at creation", failures);
        }
        self.play(&mut world, &own, location)
    }
}
