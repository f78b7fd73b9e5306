//! A form for a new element or for an edit: what is wrong so far, and what can still be entered.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::Serialize;

use super::diagnostic::DiagnosticView;
use super::input::InputView;
use super::labels::translating;
use super::sheet::Points;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::dice::Roll;
use crate::engine::command::Command;
use crate::engine::framework::{Accepted, Framework, Method, Pool, PoolRolls, accept_inputs};
use crate::engine::runtime::Birth;
use crate::engine::world::World;
use crate::value::{Element, Value, Values, borrowed};

/// The most values of one input whose costs are looked at.
const MOST_PRICED_VALUES: usize = 2000;

/// Inputs that are being filled in. Nothing happens to a world until its
/// [`command`](Self::command) is executed there.
#[derive(Clone, Debug)]
pub struct Form {
    draft: World,
    framework: usize,
    /// The element that is edited; `None` for a new one.
    element: Option<Element>,
    /// What the element has already.
    kept: Values,
    given: Values,
    rolls: PoolRolls,
}

/// Where a form stands.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct FormView {
    /// All that would refuse it now.
    pub problems: Vec<Problem>,
    /// The points so far, also of a form that is half filled in or overspent.
    pub pools: IndexMap<String, Points>,
    /// What an edit would warn of, if nothing refuses it.
    pub warnings: Vec<DiagnosticView>,
}

/// One reason to refuse a form.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Problem {
    /// The input or the pool that it is about, if it is about one.
    pub key: Option<String>,
    /// The code of the refusal or the error.
    pub code: String,
    /// What is wrong.
    pub message: String,
}

impl World {
    /// An empty form for a new element of a framework. It has the rolls of
    /// [`roll_pool`](Self::roll_pool) so far.
    pub fn form(&self, framework: &str) -> Result<Form> {
        let (index, _) = self.project().rules().framework(framework)?;
        Ok(Form {
            draft: self.empty_draft(),
            framework: index,
            element: None,
            kept: Values::new(),
            given: Values::new(),
            rolls: self.rolls_for_next(framework),
        })
    }

    /// A form for changing an element's inputs.
    pub fn edit_form(&self, element: &Element) -> Result<Form> {
        let record = self.store().changeable(element)?;
        Ok(Form {
            draft: self.draft(),
            framework: record.framework,
            element: Some(record.element.clone()),
            kept: Values::clone(&record.inputs),
            given: Values::new(),
            rolls: record.rolls.clone(),
        })
    }
}

impl Form {
    /// Enters a value, whether it is allowed or not.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.given.insert(key.to_owned(), value.into());
    }

    /// Takes back an entered value.
    pub fn unset(&mut self, key: &str) {
        self.given.remove(key);
    }

    /// Enters what has been rolled for a pool of a new element.
    pub fn set_rolls(&mut self, pool: &str, rolls: Vec<Roll>) {
        self.rolls.insert(pool.to_owned(), rolls);
    }

    /// The values that have been entered.
    pub fn given(&self) -> &BTreeMap<String, Value> {
        &self.given
    }

    /// The ids of the pools whose method is `roll`, by what has been entered so far.
    pub fn rolled_pools(&self) -> Vec<String> {
        let (framework, inputs) = (self.framework(), self.inputs());
        let is_rolled = |pool: &Pool| pool.chosen_dice(&framework.inputs, &inputs).is_some();
        let rolled = framework.pools.iter().filter(|(_, pool)| is_rolled(pool));
        rolled.map(|(id, _)| id.clone()).collect()
    }

    /// Refuses the values that have been entered and are wrong. What is missing does not count.
    pub fn check_given(&self) -> Result<()> {
        let mut accepted = accept_inputs(self.framework(), &self.inputs(), &self.chosen_rolls());
        accepted
            .problems
            .retain(|(key, _)| self.given.contains_key(key));
        self.refuse_problems(accepted)
    }

    /// Refuses all that is wrong except for the lack of rolls, so that it comes out before a player
    /// has rolled something worth keeping.
    pub fn check_before_rolling(&self) -> Result<()> {
        let framework = self.framework();
        let mut accepted = accept_inputs(framework, &self.inputs(), &PoolRolls::new());
        for id in self.rolled_pools() {
            let pool = &framework.pools[&id];
            let is_typed = pool.inputs.iter().any(|key| self.given.contains_key(key));
            let problems = &mut accepted.problems;
            problems.retain(|(key, _)| !pool.inputs.contains(key) && (is_typed || *key != id));
            for (_, problem) in problems.iter_mut().filter(|(key, _)| *key == id) {
                let advice = "leave these inputs out: totals are rolled here, never typed";
                problem.hints.push(advice.to_owned());
            }
        }
        self.refuse_problems(accepted)
    }

    /// An input with only the values that its pool still allows, given what the others have. For an
    /// array or a roll, its `options` are the values that are left, a repeated one as often as it is.
    pub fn allowed(&self, key: &str) -> Result<InputView> {
        let framework = self.framework();
        let Some(declared) = framework.inputs.get(key) else {
            let finding = Diagnostic::error("input.unknown", format!("there is no input `{key}`"));
            return Err(finding.suggest(key, framework.inputs.keys()).into());
        };
        let mut input = InputView::of(key, declared);
        if let Some(locale) = self.draft.project().locale() {
            input.visit_labels(
                &format!("{}.inputs", framework.id),
                &mut translating(locale),
            );
        }
        let Some(others) = self.rest_of_pool(key)? else {
            return Ok(input);
        };
        match others.method.range() {
            Some(range) => others.narrow(&mut input, *range.start(), *range.end()),
            None => input.options = Some(others.values_left(&self.rolls)),
        }
        input.default = input
            .default
            .clone()
            .filter(|default| input.accept(default).is_ok());
        Ok(input)
    }

    /// The points that the other inputs of its pool leave for an input, if that is known.
    pub fn points_left_for(&self, key: &str) -> Option<i64> {
        self.rest_of_pool(key).ok()??.points_left()
    }

    /// Its problems and its points.
    pub fn view(&self) -> FormView {
        let accepted = accept_inputs(self.framework(), &self.inputs(), &self.chosen_rolls());
        let problem = |key: Option<&String>, finding: &Diagnostic| Problem {
            key: key.cloned(),
            code: finding.code.clone(),
            message: finding.message.clone(),
        };
        // Only trying shows what a constructor or a guard says, and only `accepted` knows the keys.
        let mut warnings = Vec::new();
        let problems = match self.draft.clone().execute(&self.command()) {
            Ok(receipt) => {
                warnings = DiagnosticView::of_all(&receipt.warnings);
                Vec::new()
            }
            Err(error) if accepted.problems.is_empty() => {
                let findings = error.diagnostics().iter();
                findings.map(|finding| problem(None, finding)).collect()
            }
            Err(_) => {
                let project = self.draft.project();
                let findings = accepted.problems.into_iter();
                findings
                    .map(|(key, finding)| problem(Some(&key), &project.translate_refusal(finding)))
                    .collect()
            }
        };
        FormView {
            problems,
            pools: self.points(accepted.values),
            warnings,
        }
    }

    /// The command that creates or edits the element.
    pub fn command(&self) -> Command {
        let given = borrowed(&self.given);
        match &self.element {
            Some(element) => Command::edit(given).on(element),
            None => Command::create_with_rolls(&self.framework().id, given, self.chosen_rolls()),
        }
    }

    fn refuse_problems(&self, accepted: Accepted) -> Result<()> {
        let project = self.draft.project();
        accepted
            .or_refuse()
            .map(drop)
            .map_err(|error| project.translate_error(error))
    }

    fn framework(&self) -> &Framework {
        &self.draft.project().rules().frameworks[self.framework]
    }

    fn inputs(&self) -> Values {
        let mut inputs = self.kept.clone();
        inputs.extend(self.given.clone());
        inputs
    }

    /// The rolls without those of a pool that has since been given another method.
    fn chosen_rolls(&self) -> PoolRolls {
        let rolled = self.rolled_pools();
        let mut rolls = self.rolls.clone();
        rolls.retain(|id, _| rolled.contains(id));
        rolls
    }

    /// `None` for an input that is in no pool.
    fn rest_of_pool(&self, key: &str) -> Result<Option<RestOfPool<'_>>> {
        let (framework, inputs) = (self.framework(), self.inputs());
        let mut pools = framework.pools.iter();
        let Some((id, pool)) = pools.find(|(_, pool)| pool.inputs.iter().any(|own| own == key))
        else {
            return Ok(None);
        };
        let method = pool.method(&framework.inputs, &inputs);
        let others = pool.inputs.iter().filter(|other| *other != key);
        let taken: Vec<i64> = others
            .filter_map(|other| inputs.get(other)?.as_integer())
            .collect();
        Ok(Some(RestOfPool {
            id,
            method: method.map_err(|problem| Error::refused(vec![problem]))?,
            missing: pool.inputs.len() - 1 - taken.len(),
            taken,
        }))
    }

    fn points(&self, inputs: Values) -> IndexMap<String, Points> {
        let framework = self.framework();
        let from_inputs_alone = |pool: &Pool| {
            let method = pool.method(&framework.inputs, &inputs).ok();
            let values = pool
                .inputs
                .iter()
                .filter_map(|key| inputs.get(key)?.as_integer());
            Points {
                method: method.map(Method::name),
                spent: method.map_or(0, |method| method.spent(&values.collect::<Vec<_>>())),
                budget: method.and_then(|method| method.budget()?.1.fixed()),
            }
        };
        // A budget that comes from a field needs an element, and a replay makes one whatever the
        // pools say.
        let mut scratch = self.draft.empty_draft();
        let element = scratch.replay_birth(Birth {
            framework: framework.id.clone(),
            id: scratch.store().unused_id(&framework.id, &framework.id),
            inputs: inputs.clone(),
            rolls: PoolRolls::new(),
        });
        element
            .and_then(|element| scratch.points(&element))
            .unwrap_or_else(|_| {
                let pools = framework.pools.iter();
                pools
                    .map(|(id, pool)| (id.clone(), from_inputs_alone(pool)))
                    .collect()
            })
    }
}

/// A pool without the input that is being asked for.
struct RestOfPool<'a> {
    id: &'a str,
    method: Method<'a>,
    /// The values that its other inputs have.
    taken: Vec<i64>,
    /// How many of the others have none yet.
    missing: usize,
}

impl RestOfPool<'_> {
    fn points_left(&self) -> Option<i64> {
        let budget = self.method.budget()?.1.fixed()?;
        Some(budget.saturating_sub(self.method.spent(&self.taken)))
    }

    /// Narrows an input to the method's range, and to what the points can still buy.
    fn narrow(&self, input: &mut InputView, least: i64, most: i64) {
        let declared = |bound: &Option<Value>| bound.as_ref().and_then(Value::as_integer);
        let min = declared(&input.min).map_or(least, |min| min.max(least));
        let mut max = declared(&input.max).map_or(most, |max| max.min(most));
        if let Some(left) = self.points_left() {
            // The inputs that are still missing need their least too.
            let reserve = self.method.spent(&vec![least; self.missing]);
            let is_affordable =
                |value: &i64| self.method.spent(&[*value]).saturating_add(reserve) <= left;
            let affordable = (min..=max)
                .take(MOST_PRICED_VALUES)
                .take_while(is_affordable);
            max = affordable.last().unwrap_or(min);
        }
        input.min = Some(min.into());
        input.max = Some(max.into());
    }

    /// The values of an array or a roll that no other input has.
    fn values_left(&self, rolls: &PoolRolls) -> Vec<Value> {
        let mut left = match (self.method, rolls.get(self.id)) {
            (Method::Roll(_), Some(rolls)) => rolls.iter().map(|roll| roll.total).collect(),
            _ => self.method.listed_values().to_vec(),
        };
        for taken in &self.taken {
            if let Some(position) = left.iter().position(|value| value == taken) {
                left.remove(position);
            }
        }
        left.into_iter().map(Value::from).collect()
    }
}
