//! Levels and picks: deciding them, and listing what is left to decide.

use serde::Serialize;

use super::play::{Faces, World};
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::engine::framework::{Input, InputType, LEVEL};
use crate::engine::state::{Entry, NOW};
use crate::value::{Element, Value, Values, named};

/// So many ways to take the next level are tried at most.
const MOST_LEVEL_OPTIONS: usize = 2000;

/// A change of an element's levels and picks, which [`World::build`] makes whole or not at all.
///
/// ```
/// let plan = rulekeeper::Plan::level_up([("class", "scout".into())]).pick("skills", ["climbing", "lore"]);
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Plan {
    step: Option<StepChange>,
    picks: Vec<(String, Value)>,
    drops_invalid: bool,
}

#[derive(Clone, Debug)]
enum StepChange {
    Add(Values),
    Change(i64, Values),
    Cut(i64),
}

impl Plan {
    /// Leaves the levels as they are.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes one more level with these decisions.
    pub fn level_up<'a>(decisions: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        Self {
            step: Some(StepChange::Add(named(decisions))),
            ..Self::new()
        }
    }

    /// Changes these decisions of a level, counted from 1.
    pub fn change_level<'a>(
        level: usize,
        decisions: impl IntoIterator<Item = (&'a str, Value)>,
    ) -> Self {
        Self {
            step: Some(StepChange::Change(
                level.try_into().unwrap_or(i64::MAX),
                named(decisions),
            )),
            ..Self::new()
        }
    }

    /// Keeps only so many levels.
    pub fn cut_to(level: usize) -> Self {
        Self {
            step: Some(StepChange::Cut(level.try_into().unwrap_or(i64::MAX))),
            ..Self::new()
        }
    }

    /// Gives a slot all its picks, as elements or ids. The end of its path is enough where only one slot can be meant.
    pub fn pick(mut self, slot: &str, picks: impl IntoIterator<Item = impl Into<Value>>) -> Self {
        self.picks
            .push((slot.to_owned(), picks.into_iter().collect()));
        self
    }

    /// Gives up the other picks that no longer fit, where they would refuse the change.
    pub fn drop_invalid(self) -> Self {
        Self {
            drops_invalid: true,
            ..self
        }
    }
}

/// A choice that an element's build has opened.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Slot {
    /// What opened it, such as `scout/3/talent`.
    pub path: String,
    /// Its label, or else its name.
    pub label: String,
    /// The level that opened it: 0 before the first, and `None` if it is ongoing or comes from a list.
    pub level: Option<usize>,
    /// What has been picked.
    #[serde(serialize_with = "as_ids")]
    pub picks: Vec<Element>,
    /// How many more picks it takes.
    pub lacking: usize,
}

fn as_ids<S: serde::Serializer>(picks: &[Element], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(picks.iter().map(Element::id))
}

impl World {
    /// Changes levels and picks. A refusal names every step and pick that would be invalid.
    pub fn build(&mut self, element: &Element, plan: &Plan) -> Result<&Entry> {
        self.build_with_faces(element, plan, None)
    }

    pub(crate) fn build_with_faces(
        &mut self,
        element: &Element,
        plan: &Plan,
        faces: Faces,
    ) -> Result<&Entry> {
        let (id, arguments) = match &plan.step {
            None => ("choice.pick", Values::new()),
            Some(StepChange::Add(decisions)) => ("level.add", decisions.clone()),
            Some(StepChange::Change(level, changes)) => (
                "level.set",
                changes
                    .clone()
                    .into_iter()
                    .chain(named([(LEVEL, (*level).into())]))
                    .collect(),
            ),
            Some(StepChange::Cut(level)) => ("level.cut", named([(LEVEL, (*level).into())])),
        };
        self.perform(element, id, faces, |machine| {
            let level = match &plan.step {
                None => None,
                Some(StepChange::Add(decisions)) => Some(machine.add_level(element, decisions)?),
                Some(StepChange::Change(level, changes)) => {
                    Some(machine.change_level(element, *level, changes)?)
                }
                Some(StepChange::Cut(level)) => {
                    machine.cut_levels(element, *level).map(|()| None)?
                }
            };
            if plan.drops_invalid {
                machine.drop_invalid_picks();
            }
            machine
                .pick_all(element, &plan.picks, level)
                .map(|()| arguments)
        })
    }

    /// An element's slots, filled or not, in the order of their levels.
    pub fn slots(&mut self, element: &Element) -> Result<Vec<Slot>> {
        let mut machine = self.machine();
        let index = machine.open(element)?.0;
        let holdings = machine.holdings(index)?;
        let describe = |slot: &crate::engine::state::Slot| {
            Ok(Slot {
                path: slot.path.to_string(),
                label: slot
                    .choice()
                    .label
                    .as_ref()
                    .unwrap_or(&slot.bundle.choices.keys()[slot.position])
                    .clone(),
                level: Some(slot.level).filter(|level| *level != NOW),
                picks: machine.store.record(index).build.picks(&slot.path).to_vec(),
                lacking: machine.lacking(index, &holdings, slot)?,
            })
        };
        holdings.slots.iter().map(describe).collect()
    }

    /// The presets that a slot can still take.
    pub fn options(&mut self, element: &Element, slot: &str) -> Result<Vec<Element>> {
        self.machine().options(element, slot)
    }

    /// The decisions with which the next level can be taken: each class, with each option of each parameter. A
    /// parameter without options is tried with one value.
    pub fn level_options(&mut self, element: &Element) -> Result<Vec<Vec<(String, Value)>>> {
        let project = self.project.clone();
        let Some(levels) = &project.rules().framework(element.framework())?.1.levels else {
            return Ok(Vec::new());
        };
        let classes = levels.class().map(|(key, of)| {
            (
                key,
                project.rules().frameworks[of]
                    .content
                    .iter()
                    .map(|preset| preset.id.as_str().into())
                    .collect(),
            )
        });
        let parameters = levels
            .decisions
            .parameters
            .iter()
            .map(|(key, parameter)| (key.as_str(), samples(parameter)));
        let candidates = classes.into_iter().chain(parameters).fold(
            vec![Vec::new()],
            |so_far, (key, values): (_, Vec<Value>)| {
                let extended = so_far.iter().flat_map(|start| {
                    values
                        .iter()
                        .map(move |value| [start, &[(key.to_owned(), value.clone())][..]].concat())
                });
                extended.take(MOST_LEVEL_OPTIONS).collect()
            },
        );
        let mut legal = Vec::new();
        for decisions in candidates {
            let step = decisions.iter().cloned().collect();
            legal.extend(
                self.machine()
                    .allows(|machine| machine.add_level(element, &step).map(drop))?
                    .then_some(decisions),
            );
        }
        Ok(legal)
    }

    /// The steps and picks that today's rules would refuse. They stay until a rebuild mends them.
    pub(crate) fn build_warnings(&mut self, element: &Element) -> Result<Vec<Diagnostic>> {
        let mut machine = self.machine();
        let problems = machine
            .build_problems(machine.open(element)?.0)?
            .into_iter();
        Ok(problems
            .map(|problem| no_longer_legal(element, problem))
            .collect())
    }
}

pub(super) fn no_longer_legal(element: &Element, problem: Diagnostic) -> Diagnostic {
    let message = format!(
        "`{}` breaks the rules as they are now: {}",
        element.id(),
        problem.message
    );
    Diagnostic {
        severity: Severity::Warning,
        message,
        ..problem
    }
}

fn samples(parameter: &Input) -> Vec<Value> {
    let given = parameter
        .default_value
        .as_ref()
        .or(parameter.min.as_ref())
        .or(parameter.max.as_ref())
        .cloned();
    match (&parameter.options, parameter.value_type) {
        (Some(options), _) => options.clone(),
        (None, InputType::Boolean) => vec![false.into(), true.into()],
        (None, InputType::Text) => vec![given.unwrap_or_else(|| "".into())],
        (None, InputType::Integer | InputType::Number) => vec![given.unwrap_or_else(|| 0.into())],
    }
}
