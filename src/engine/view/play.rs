//! The fight, what is running out, and the steps that can be taken back or brought back.

use serde::Serialize;

use crate::engine::state::{Fight, Timer};
use crate::engine::world::{Undoable, World};
use crate::value::{Element, Value};

/// A fight that is under way.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct FightView {
    /// The round, counted from 1.
    pub round: i64,
    /// Whose turn it is.
    pub turn: Option<Element>,
    /// All who are in it, in the order of their turns.
    pub order: Vec<Element>,
}

/// An effect, a list entry or a row that will end by itself.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct DurationView {
    /// The element that has it.
    pub holder: Element,
    /// The modifier or the list that it is in.
    pub key: String,
    /// The effect's label, or the id of the entry or the row.
    pub label: String,
    /// What to call it.
    pub name: String,
    /// What is left, as in `until Ilse's next turn ends`.
    pub until: String,
}

/// An entry of the journal, or the adding of an element.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct StepView {
    /// The id of the element whose step it is; `None` if it is about the world as a whole.
    pub element: Option<String>,
    /// What to call that element.
    pub name: Option<String>,
    /// The id of that element's framework.
    pub framework: Option<String>,
    /// The action's id, `edit`, or `element.create` for an element that was added.
    pub action: String,
}

impl World {
    /// The fight, if one is under way.
    pub fn fight(&self) -> Option<FightView> {
        self.state
            .play()
            .fight
            .as_ref()
            .map(|fight: &Fight| FightView {
                round: fight.round(),
                turn: fight.current().cloned(),
                order: fight.order(),
            })
    }

    /// All that will end by itself, in the order in which it was added.
    pub fn durations(&mut self) -> Vec<DurationView> {
        let timers: Vec<Timer> = self
            .state
            .play()
            .timers
            .all()
            .map(|(_, timer)| timer.clone())
            .collect();
        let view = |timer: Timer| DurationView {
            name: self.subject_name(&timer),
            until: self.time_left(&timer),
            label: timer.subject.to_string(),
            holder: timer.holder,
            key: timer.key,
        };
        timers.into_iter().map(view).collect()
    }

    /// What `take_back` would take, and what `redo` would bring back.
    pub(super) fn steps_at_hand(&mut self) -> [Option<StepView>; 2] {
        let steps =
            [self.step_to_take_back(), self.step_to_redo()].map(|step| step.map(StepView::of));
        steps.map(|step| {
            let mut step = step?;
            if let (Some(framework), Some(id)) = (&step.framework, &step.element)
                && let Some(record) = self.store().find(framework, id)
            {
                step.name = Some(self.name(&record.element.clone()));
            }
            Some(step)
        })
    }
}

impl StepView {
    fn of(step: Undoable<'_>) -> Self {
        let (framework, id, name, action) = match step {
            Undoable::Entry(entry) => (
                entry.element.framework(),
                entry.element.id(),
                None,
                entry.request.name(),
            ),
            Undoable::Addition(birth) => {
                let name = birth.inputs.get("name").and_then(Value::as_text);
                (&*birth.framework, &*birth.id, name, "element.create")
            }
        };
        let of_element = |text: &str| (!framework.is_empty()).then(|| text.to_owned());
        Self {
            element: of_element(id),
            name: of_element(name.unwrap_or(id)),
            framework: of_element(framework),
            action: action.to_owned(),
        }
    }
}
