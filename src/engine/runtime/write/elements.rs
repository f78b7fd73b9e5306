//! Making elements, and changing their inputs.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::writer::{Author, Writer};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::framework::{Framework, PoolRolls, accept_inputs};
use crate::engine::runtime::cache::{Dependency, Field};
use crate::engine::runtime::state::Undo;
use crate::engine::state::{Origin, Record};
use crate::value::{Element, Value, Values};

/// The problems without which no record can be made, whoever asks for it.
const STRUCTURAL_PROBLEMS: [&str; 4] = [
    "input.missing",
    "input.unknown",
    "input.type",
    "method.missing",
];

/// All that is needed to make an element again.
#[derive(Clone, Debug)]
pub struct Birth {
    pub framework: String,
    pub id: String,
    pub inputs: Values,
    pub rolls: PoolRolls,
}

/// The inputs with their defaults, or a refusal with every problem that counts for this author.
pub fn accept_inputs_of(
    author: Author,
    framework: &Framework,
    given: &Values,
    rolls: &PoolRolls,
) -> Result<Values> {
    let mut accepted = accept_inputs(framework, given, rolls);
    if author != Author::Rules {
        let problems = &mut accepted.problems;
        problems.retain(|(_, problem)| STRUCTURAL_PROBLEMS.contains(&problem.code.as_str()));
    }
    framework.name_columns(&mut accepted);
    accepted.or_refuse()
}

impl Writer<'_> {
    pub fn create(&mut self, birth: Birth, origin: Origin, author: Author) -> Result<Element> {
        let (index, framework) = self.rules.framework(&birth.framework)?;
        if let Some((owner, key)) = &framework.row_of
            && origin != Origin::Row
        {
            let message =
                format!("a row is not made on its own, but added to `{key}` of a `{owner}`");
            return Err(Diagnostic::error("field.kind", message).into());
        }
        self.require_free_id(&birth, author)?;
        let inputs = accept_inputs_of(author, framework, &birth.inputs, &birth.rolls)?;
        let element = Element::new(&birth.framework, &birth.id, self.store().next_index());
        let mut record = Record {
            name: self.name_for(&element, &inputs),
            element: element.clone(),
            framework: index,
            origin,
            shape: self.rules.blueprints[index].shape.clone(),
            inputs: Arc::new(inputs),
            rolls: birth.rolls,
            stored: Vec::new(),
            overwritten: BTreeMap::new(),
            effects: Vec::new(),
            pins: Values::new(),
            build: Arc::default(),
            deleted: false,
        };
        let is_replay = author == Author::Journal;
        self.reader().construct(&mut record, is_replay)?;
        self.push_record(record);
        // A preset's budget may come from presets that are made after it.
        if origin != Origin::Content && !is_replay {
            self.reader().check_new_pools(&element)?;
        }
        Ok(element)
    }

    pub(super) fn push_record(&mut self, record: Record) {
        self.invalidate(Dependency::Members(record.framework));
        self.state.undo.push(Undo::Create(record.element.index()));
        self.state.store.push(record);
    }

    /// Only a plugin gives out the id of a deleted element again.
    fn require_free_id(&self, birth: &Birth, author: Author) -> Result<(), Diagnostic> {
        let Birth { framework, id, .. } = birth;
        match self.store().find(framework, id) {
            Some(other) if !other.deleted || author == Author::Rules => {
                let verb = if other.deleted { "has been" } else { "is" };
                let message = format!("there already {verb} a `{framework}` with the id `{id}`");
                Err(Diagnostic::error("id.repeated", message))
            }
            _ => Ok(()),
        }
    }

    /// What messages call an element: what a plugin says, else its input `name`, else its id.
    fn name_for(&self, element: &Element, inputs: &Values) -> Arc<str> {
        for (plugin, data) in self.rules.plugins.iter().zip(&self.state.plugin_data) {
            if let Some(name) = (plugin.element_name)(data, element.framework(), inputs) {
                return name.into();
            }
        }
        let given = inputs.get("name").and_then(Value::as_text);
        given.unwrap_or(element.id()).into()
    }

    /// Changes inputs and runs the constructor again. What actions wrote stays, and a warning names
    /// each write that hides a change.
    pub fn edit(
        &mut self,
        element: &Element,
        changes: &Values,
        author: Author,
    ) -> Result<Vec<Diagnostic>> {
        let old = self.store().changeable(element)?.clone();
        let index = old.element.index();
        let mut given = Values::clone(&old.inputs);
        given.extend(changes.clone());
        let inputs = accept_inputs_of(author, self.framework_of(index), &given, &old.rolls)?;
        let mut edited = Record {
            inputs: Arc::new(inputs),
            ..old.clone()
        };
        let is_replay = author == Author::Journal;
        self.reader().construct(&mut edited, is_replay)?;

        self.state.undo.push(Undo::Edit(Box::new(old)));
        self.rename(index, self.name_for(element, &edited.inputs));
        if let Some(record) = self.record_mut(index) {
            record.inputs = edited.inputs.clone();
            record.shape = edited.shape.clone();
        }
        self.invalidate_pools(index);
        let mut warnings = Vec::new();
        for (slot, kind) in edited.shape.fields.values().enumerate() {
            if !kind.is_value() {
                continue;
            }
            let field = Field {
                element: index,
                slot,
            };
            let initial = edited.stored(slot).clone();
            if let Some(warning) = self.start_anew(field, initial, changes) {
                warnings.push(warning);
            }
        }
        Ok(warnings)
    }

    /// Gives a field a new starting value. The warning says that a write hides it.
    fn start_anew(&mut self, field: Field, initial: Value, changes: &Values) -> Option<Diagnostic> {
        let record = self.record_mut(field.element)?;
        let Some(hidden) = record.overwritten.get_mut(&field.slot) else {
            self.replace_stored(field, initial);
            return None;
        };
        let has_changed = std::mem::replace(hidden, initial.clone()) != initial;
        let written = record.stored(field.slot);
        let was_given = changes.contains_key(record.key(field.slot));
        if !(has_changed || was_given) || *written == initial {
            return None;
        }
        let message = format!(
            "`{}` stays {}, which an action wrote; the edit would make it {}",
            record.key(field.slot),
            written.quoted(),
            initial.quoted()
        );
        Some(Diagnostic::warning("edit.hidden", message))
    }
}
