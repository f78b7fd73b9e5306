//! Levels and picks: deciding them, and listing what is left to decide.

use serde::Serialize;

use super::commit::IdleRequests;
use super::elements::World;
use crate::diagnostic::Result;
use crate::engine::command::{Given, Plan, StepChange};
use crate::engine::framework::{Input, InputType, LEVEL, Levels};
use crate::engine::runtime::Rulebook;
use crate::engine::state::NOW;
use crate::value::{Element, Value, Values};

/// So many ways to take the next level are tried at most.
const MOST_LEVEL_OPTIONS: usize = 2000;

/// A choice that an element's build has opened.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Slot {
    /// What opened it, such as `scout/3/talent`.
    pub path: String,
    /// Its label, or else its name.
    pub label: String,
    /// The level that opened it: 0 before the first, and `None` if it is ongoing or comes from a
    /// list.
    pub level: Option<usize>,
    /// What has been picked.
    pub picks: Vec<Element>,
    /// How many more picks it takes.
    pub lacking: usize,
}

impl World {
    pub(super) fn change_build(
        &mut self,
        element: &Element,
        plan: &Plan,
        given: &Given,
        idle: IdleRequests,
    ) -> Result<()> {
        let (action, arguments) = in_the_journal(plan);
        self.perform(element, action, given, idle, |transaction| {
            let level = match &plan.step {
                None => None,
                Some(StepChange::Add(decisions)) => {
                    Some(transaction.add_level(element, decisions)?)
                }
                Some(StepChange::Change(level, changes)) => {
                    Some(transaction.change_level(element, *level, changes)?)
                }
                Some(StepChange::Cut(level)) => {
                    transaction.cut_levels(element, *level)?;
                    None
                }
            };
            if plan.drops_invalid {
                transaction.drop_invalid_picks();
            }
            transaction.pick_all(element, &plan.picks, level)?;
            Ok(arguments)
        })
    }

    /// An element's slots, filled or not, in the order of their levels.
    pub fn slots(&mut self, element: &Element) -> Result<Vec<Slot>> {
        let project = self.project.clone();
        let build = self.store().living(element)?.build.clone();
        let mut judge = self.judge();
        let (index, _) = judge.reader().open(element)?;
        let holdings = judge.reader().holdings(index)?;
        let mut slots = Vec::new();
        for slot in &holdings.slots {
            let name = &slot.bundle.choices.keys()[slot.position];
            slots.push(Slot {
                path: slot.path.to_string(),
                label: project.word(slot.choice().label.as_ref().unwrap_or(name)),
                level: Some(slot.level).filter(|level| *level != NOW),
                picks: build.picks(&slot.path).to_vec(),
                lacking: judge.lacking(index, &holdings, slot)?,
            });
        }
        Ok(slots)
    }

    /// The presets that a slot can still take.
    pub fn options(&mut self, element: &Element, slot: &str) -> Result<Vec<Element>> {
        self.trial().options(element, slot)
    }

    /// The decisions with which the next level can be taken: each class, with each option of each
    /// parameter. A parameter without options is tried with one value.
    pub fn level_options(&mut self, element: &Element) -> Result<Vec<Vec<(String, Value)>>> {
        let rules = self.project.rules();
        let Some(levels) = &rules.framework(element.framework())?.1.levels else {
            return Ok(Vec::new());
        };
        let mut legal = Vec::new();
        for decisions in candidate_steps(rules, levels) {
            let step: Values = decisions.iter().cloned().collect();
            let mut trial = self.trial();
            if trial.would_commit(|trial| trial.add_level(element, &step).map(drop))? {
                legal.push(decisions);
            }
        }
        Ok(legal)
    }
}

/// The action and the arguments under which the journal has a plan.
fn in_the_journal(plan: &Plan) -> (&'static str, Values) {
    let with_level = |mut arguments: Values, level: &i64| {
        arguments.insert(LEVEL.to_owned(), (*level).into());
        arguments
    };
    match &plan.step {
        None => ("choice.pick", Values::new()),
        Some(StepChange::Add(decisions)) => ("level.add", decisions.clone()),
        Some(StepChange::Change(level, changes)) => {
            ("level.set", with_level(changes.clone(), level))
        }
        Some(StepChange::Cut(level)) => ("level.cut", with_level(Values::new(), level)),
    }
}

/// Every combination of the values that are worth trying for a level's decisions.
pub fn candidate_steps(rules: &Rulebook, levels: &Levels) -> Vec<Vec<(String, Value)>> {
    let mut decisions: Vec<(&str, Vec<Value>)> = Vec::new();
    if let Some((key, framework)) = levels.class() {
        let classes = rules.frameworks[framework].content.iter();
        decisions.push((key, classes.map(|class| class.id.as_str().into()).collect()));
    }
    for (key, parameter) in &levels.decisions.parameters {
        decisions.push((key, samples(parameter)));
    }
    let mut candidates = vec![Vec::new()];
    for (key, values) in decisions {
        let longer = candidates.iter().flat_map(|start: &Vec<(String, Value)>| {
            values.iter().map(move |value| {
                let mut step = start.clone();
                step.push((key.to_owned(), value.clone()));
                step
            })
        });
        candidates = longer.take(MOST_LEVEL_OPTIONS).collect();
    }
    candidates
}

fn samples(parameter: &Input) -> Vec<Value> {
    if let Some(options) = &parameter.options {
        return options.clone();
    }
    let declared = [&parameter.default_value, &parameter.min, &parameter.max];
    let declared = declared.into_iter().flatten().next().cloned();
    match parameter.value_type {
        InputType::Boolean => vec![false.into(), true.into()],
        InputType::Tags => vec![declared.unwrap_or_else(|| Vec::new().into())],
        InputType::Text => vec![declared.unwrap_or_else(|| "".into())],
        InputType::Integer | InputType::Number => vec![declared.unwrap_or_else(|| 0.into())],
    }
}
