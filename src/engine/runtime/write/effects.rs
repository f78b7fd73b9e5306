//! Adding and removing the effects that no list entry carries.

use std::sync::Arc;

use super::writer::Writer;
use crate::diagnostic::Result;
use crate::engine::framework::Filter;
use crate::engine::runtime::cache::{Dependency, Field};
use crate::engine::runtime::state::Undo;
use crate::engine::state::{DirectEffect, OnlyFor};
use crate::value::Values;

pub fn read_conditions(written: &Values) -> Result<Arc<OnlyFor>> {
    Ok(Arc::new(OnlyFor {
        filter: Filter::of_map(written)?,
        written: written.clone(),
    }))
}

impl Writer<'_> {
    pub(super) fn add_effect(
        &mut self,
        field: Field,
        modifier: usize,
        effect: DirectEffect,
    ) -> Result<()> {
        if let Some(bonus_type) = &effect.bonus_type {
            self.framework_of(field.element).modifiers[modifier].check_type(bonus_type)?;
        }
        if let Some(record) = self.record_mut(field.element) {
            record.effects.push(effect);
        }
        self.invalidate(Dependency::Value(field));
        self.state.undo.push(Undo::EffectAdd(field));
        Ok(())
    }

    pub(super) fn remove_effects(&mut self, element: usize, label: &str) -> Result<()> {
        let old = self.store().record(element).effects.clone();
        self.meter().charge(old.len())?;
        if let Some(record) = self.record_mut(element) {
            record.effects.retain(|effect| effect.label != label);
        }
        for effect in old.iter().filter(|effect| effect.label == label) {
            let slot = effect.slot;
            self.invalidate(Dependency::Value(Field { element, slot }));
        }
        self.state.undo.push(Undo::EffectRemove { element, old });
        self.drop_timers_where(element, |timer| timer.subject.as_text() == Some(label));
        Ok(())
    }

    pub(super) fn remove_effect_at(&mut self, field: Field, position: usize) {
        let element = field.element;
        if let Some(record) = self.record_mut(element) {
            let old = Box::new(record.effects.remove(position));
            self.state.undo.push(Undo::EffectExpire {
                element,
                position,
                old,
            });
        }
        self.invalidate(Dependency::Value(field));
    }

    pub(super) fn put_effect_back(
        &mut self,
        element: usize,
        position: usize,
        effect: DirectEffect,
    ) {
        let slot = effect.slot;
        if let Some(record) = self.record_mut(element) {
            record.effects.insert(position, effect);
        }
        self.invalidate(Dependency::Value(Field { element, slot }));
    }
}
