//! A scenario that creates an element and plays it.

use indexmap::IndexMap;
use serde::Deserialize;

use super::case::Case;
use super::compare::{MISMATCH, attempt, during, in_scenario, mismatch, unless_any};
use super::expect::check_values;
use super::step::Step;
use crate::diagnostic::{Diagnostic, Findings};
use crate::engine::framework::{Framework, PoolRolls, accept_inputs};
use crate::engine::project::Project;
use crate::engine::runtime::Birth;
use crate::engine::world::World;
use crate::json::JsonLocation;
use crate::value::{Element, Values};

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct CharacterCase {
    #[serde(rename = "id")]
    _id: String,
    #[serde(rename = "description")]
    _description: Option<String>,
    framework: String,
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

impl CharacterCase {
    /// The world and the scenario's own element, unless they were expected not to come about.
    fn begin(
        &self,
        project: &Project,
        seed: u64,
        location: &JsonLocation,
    ) -> Result<Option<(World, Element)>, Vec<Diagnostic>> {
        let (inputs, rolls) = (self.parameters.clone(), self.pool_rolls.clone());
        let Some(version) = self.saved_version else {
            let mut world = World::new(project, seed);
            let created = world.create_with_rolls(&self.framework, inputs, rolls);
            return Ok(attempt(
                created,
                self.expected_refusal.as_deref(),
                location,
                "parameters",
            )?
            .map(|element| (world, element)));
        };
        let birth = Birth {
            framework: self.framework.clone(),
            id: format!("{}-1", self.framework),
            inputs,
            rolls,
        };
        let opened =
            World::of_older_element(project, seed, birth, version, &location.key("parameters"));
        let failure = |code: &str, actual: &str| {
            vec![mismatch(
                &location.key("expectedError"),
                "error",
                &format!("`{code}`"),
                actual,
            )]
        };
        match (opened, &self.expected_error) {
            (Ok(world), None) => Ok(world
                .elements()
                .next()
                .cloned()
                .map(|element| (world.clone(), element))),
            (Err(error), None) => Err(in_scenario(error, &location.key("savedVersion"))),
            (Ok(_), Some(code)) => Err(failure(code, "none")),
            (Err(error), Some(code))
                if error
                    .diagnostics()
                    .iter()
                    .any(|finding| finding.code == *code) =>
            {
                Ok(None)
            }
            (Err(error), Some(code)) => Err(failure(code, &error.to_string())),
        }
    }

    fn add_others(
        &self,
        world: &mut World,
        location: &JsonLocation,
    ) -> Result<(), Vec<Diagnostic>> {
        for (
            id,
            Other {
                framework,
                parameters,
                pool_rolls,
            },
        ) in &self.others
        {
            let created = world.create_named(
                framework,
                id.clone(),
                parameters.clone(),
                pool_rolls.clone(),
            );
            attempt(created, None, &location.key("others").key(id), "parameters")?;
        }
        Ok(())
    }

    /// `location` is what led to this state.
    fn check_soundness(
        &self,
        world: &mut World,
        location: &JsonLocation,
    ) -> Result<(), Vec<Diagnostic>> {
        let read = if self.read_every_field {
            world.read_every_field()
        } else {
            Ok(())
        };
        read.and_then(|()| world.check_invariants())
            .map_err(|error| in_scenario(error, location))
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

impl Case for CharacterCase {
    fn expects_something(&self) -> bool {
        self.expected_refusal.is_some()
            || self.expected_error.is_some()
            || self.read_every_field
            || self.expects_fields()
            || self.actions.iter().any(Step::expects_something)
    }

    fn check_form(&self, location: &JsonLocation, findings: &mut Findings) {
        if self.expected_refusal.is_some() && (self.expects_fields() || !self.actions.is_empty()) {
            let message = "a refused creation leaves no element, so the scenario has no steps or other expectations";
            findings.push(
                location
                    .key("expectedRefusal")
                    .error("scenario.form", message),
            );
        }
        if self.expected_error.is_some()
            && (self.saved_version.is_none() || self.expects_fields() || !self.actions.is_empty())
        {
            let message =
                "`expectedError` goes with `savedVersion`, and with no steps or other expectations";
            findings.push(
                location
                    .key("expectedError")
                    .error("scenario.form", message),
            );
        }
        if self.saved_version.is_some() && self.expected_refusal.is_some() {
            findings.push(location.key("expectedRefusal").error(
                "scenario.form",
                "opening is never refused: write `expectedError`",
            ));
        }
        for id in self
            .others
            .keys()
            .filter(|id| id.is_empty() || id.contains('/'))
        {
            findings.push(
                location
                    .key("others")
                    .key(id)
                    .error("id.invalid", "an id is not empty and has no `/`"),
            );
        }
        for (index, step) in self.actions.iter().enumerate() {
            step.check_form(&location.key("actions").index(index), findings);
        }
    }

    fn check_references(
        &self,
        project: &Project,
        location: &JsonLocation,
        findings: &mut Findings,
    ) {
        if !project.knows_names_of(&self.framework) {
            return;
        }
        let rules = project.rules();
        let framework = rules
            .framework(&self.framework)
            .map_err(|finding| location.key("framework").mark(finding));
        let Some((index, framework)) = findings.keep(framework) else {
            return;
        };
        findings.extend(self.misplaced_keys(framework, location));
        if self.expected_refusal.is_none() && self.saved_version.is_none() {
            findings.extend(
                accept_inputs(framework, &self.parameters, &self.pool_rolls)
                    .problems_at(&location.key("parameters")),
            );
        }
        let unknown = |key: &String| {
            rules.blueprints[index]
                .check_field(&framework.id, key)
                .map(|finding| location.key("expectedValues").key(key).mark_key(finding))
        };
        findings.extend(self.expected_values.keys().filter_map(unknown));
        for (id, other) in self
            .others
            .iter()
            .filter(|(_, other)| project.knows_names_of(&other.framework))
        {
            let location = location.key("others").key(id);
            match rules.framework(&other.framework) {
                Ok((_, framework)) => findings.extend(
                    accept_inputs(framework, &other.parameters, &other.pool_rolls)
                        .problems_at(&location.key("parameters")),
                ),
                Err(finding) => findings.push(location.key("framework").mark(finding)),
            }
        }
        let others: Vec<&String> = self.others.keys().collect();
        for (position, step) in self.actions.iter().enumerate() {
            // Only a run shows what an element is that an action has made.
            let of_other = |id| {
                rules
                    .frameworks
                    .get_index_of(&self.others.get::<String>(id)?.framework)
            };
            let subject = step
                .element
                .as_ref()
                .map_or(Some(index), of_other)
                .filter(|&subject| !rules.frameworks[subject].lacks_names);
            subject.into_iter().for_each(|subject| {
                step.check_references(
                    rules,
                    subject,
                    &others,
                    &location.key("actions").index(position),
                    findings,
                )
            });
        }
    }

    fn run(
        &self,
        project: &Project,
        seed: u64,
        location: &JsonLocation,
    ) -> Result<(), Vec<Diagnostic>> {
        let (_, framework) = project
            .rules()
            .framework(&self.framework)
            .map_err(|finding| vec![location.key("framework").mark(finding)])?;
        unless_any(self.misplaced_keys(framework, location))?;

        let begun = self.begin(project, self.seed.unwrap_or(seed), location);
        let Some((world, element)) = &mut during("at creation", begun)? else {
            return Ok(());
        };
        during("at creation", self.add_others(world, location))?;
        during(
            "at creation",
            self.check_soundness(world, &location.key("parameters")),
        )?;
        during(
            "at creation",
            unless_any(check_values(
                world,
                element,
                &self.expected_values,
                &location.key("expectedValues"),
            )),
        )?;
        for (index, step) in self.actions.iter().enumerate() {
            let location = location.key("actions").index(index);
            // Also after a mismatch, which must not be updated to a state that is unsound.
            let mut failures = step
                .run(world, element, &location)
                .err()
                .unwrap_or_default();
            if failures.iter().all(|failure| failure.code == MISMATCH) {
                failures.extend(
                    self.check_soundness(world, &location)
                        .err()
                        .into_iter()
                        .flatten(),
                );
            }
            let result = unless_any(failures);
            during(&format!("step {} ({})", index + 1, step.name()), result)?;
        }
        let mut failures = check_values(
            world,
            element,
            &self.expected_lists,
            &location.key("expectedLists"),
        );
        failures.extend(check_values(
            world,
            element,
            &self.expected_modifiers,
            &location.key("expectedModifiers"),
        ));
        during("at the end", unless_any(failures))
    }
}
