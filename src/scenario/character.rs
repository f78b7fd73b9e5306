//! A scenario that creates an element and plays it.

use serde::Deserialize;

use super::case::Case;
use super::compare::{attempt, during, unless_any};
use super::step::{Step, check_values};
use crate::diagnostic::{Diagnostic, Findings};
use crate::framework::{Framework, PoolRolls, accept_inputs};
use crate::json::Spot;
use crate::project::Project;
use crate::value::Values;
use crate::world::World;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CharacterCase {
    #[serde(rename = "id")]
    _id: String,
    #[serde(rename = "description")]
    _description: Option<String>,
    framework: String,
    #[serde(default)]
    parameters: Values,
    #[serde(default)]
    pool_rolls: PoolRolls,
    seed: Option<u64>,
    expected_refusal: Option<String>,
    #[serde(default)]
    expected_values: Values,
    #[serde(default)]
    actions: Vec<Step>,
    #[serde(default)]
    expected_lists: Values,
    #[serde(default)]
    expected_modifiers: Values,
}

impl CharacterCase {
    fn expects_fields(&self) -> bool {
        [&self.expected_values, &self.expected_lists, &self.expected_modifiers]
            .iter()
            .any(|expected| !expected.is_empty())
    }

    /// Keys that are not of the kind that their section is for.
    fn misplaced_keys(&self, framework: &Framework, spot: &Spot) -> Vec<Diagnostic> {
        let pools = self.pool_rolls.keys().map(|key| ("poolRolls", key, framework.pool(key).err()));
        let lists = self.expected_lists.keys().map(|key| ("expectedLists", key, framework.list(key).err()));
        let modifiers =
            self.expected_modifiers.keys().map(|key| ("expectedModifiers", key, framework.modifier(key).err()));
        let all = pools.chain(lists).chain(modifiers);
        all.filter_map(|(section, key, finding)| Some(spot.key(section).key(key).mark_key(finding?))).collect()
    }
}

impl Case for CharacterCase {
    fn expects_something(&self) -> bool {
        self.expected_refusal.is_some() || self.expects_fields() || self.actions.iter().any(Step::expects_something)
    }

    fn check_form(&self, spot: &Spot, findings: &mut Findings) {
        if self.expected_refusal.is_some() && (self.expects_fields() || !self.actions.is_empty()) {
            let message = "a refused creation leaves no element, so the scenario has no steps or other expectations";
            findings.push(spot.key("expectedRefusal").error("scenario.form", message));
        }
        for (index, step) in self.actions.iter().enumerate() {
            step.check_form(&spot.key("actions").index(index), findings);
        }
    }

    fn check_references(&self, project: &Project, spot: &Spot, findings: &mut Findings) {
        if !project.knows_names_of(&self.framework) {
            return;
        }
        let rules = project.rules();
        let framework = rules.framework(&self.framework).map_err(|finding| spot.key("framework").mark(finding));
        let Some((index, framework)) = findings.keep(framework) else { return };
        findings.extend(self.misplaced_keys(framework, spot));
        if self.expected_refusal.is_none() {
            findings.extend(
                accept_inputs(framework, &self.parameters, &self.pool_rolls).problems_at(&spot.key("parameters")),
            );
        }
        let mut expected = vec![(&self.expected_values, spot.key("expectedValues"))];
        for (position, step) in self.actions.iter().enumerate() {
            let spot = spot.key("actions").index(position);
            step.check_references(rules, framework, &spot, findings);
            expected.push((&step.expected_values_after, spot.key("expectedValuesAfter")));
        }
        for (values, spot) in expected {
            let unknown =
                |key: &String| Some(spot.key(key).mark_key(rules.blueprints[index].check_field(&framework.id, key)?));
            findings.extend(values.keys().filter_map(unknown));
        }
    }

    fn run(&self, project: &Project, seed: u64, spot: &Spot) -> Result<(), Vec<Diagnostic>> {
        let (_, framework) =
            project.rules().framework(&self.framework).map_err(|finding| vec![spot.key("framework").mark(finding)])?;
        unless_any(self.misplaced_keys(framework, spot))?;

        let world = &mut World::new(project, self.seed.unwrap_or(seed));
        let created = world.create_with_rolls(&self.framework, self.parameters.clone(), self.pool_rolls.clone());
        let created = attempt(created, self.expected_refusal.as_deref(), spot, "parameters");
        let Some(element) = &during("at creation", created)? else { return Ok(()) };
        during(
            "at creation",
            unless_any(check_values(world, element, &self.expected_values, &spot.key("expectedValues"))),
        )?;
        for (index, step) in self.actions.iter().enumerate() {
            let result = step.run(world, element, &spot.key("actions").index(index));
            during(&format!("step {} ({})", index + 1, step.name()), result)?;
        }
        let mut failures = check_values(world, element, &self.expected_lists, &spot.key("expectedLists"));
        failures.extend(check_values(world, element, &self.expected_modifiers, &spot.key("expectedModifiers")));
        during("at the end", unless_any(failures))
    }
}
