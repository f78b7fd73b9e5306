//! What feeds a modifier, and its value.

use super::fields::read_at;
use super::reader::Reader;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::framework::{Effect, Filter, Modifier, Stacked, UNTYPED, Unmet};
use crate::engine::runtime::cache::Field;
use crate::engine::state::{Carrier, FieldKind, Holdings};
use crate::value::{Element, Value, Values};

/// A modifier's field, and its position among the framework's modifiers.
pub type ModifierField = (Field, usize);

/// An effect on a modifier, before stacking.
pub(super) struct Offer<'h> {
    /// Before the modifier's `each` clamps it.
    pub amount: Result<i64, Idle<'h>>,
    pub bonus_type: &'h str,
    pub source: Source<'h>,
}

/// Why an effect does not count.
pub(super) enum Idle<'h> {
    Unmet(Unmet<'h>),
    /// It is only for some rolls, and this is a plain read.
    Conditional(&'h Filter),
}

pub(super) enum Source<'h> {
    Carried(&'h Carrier, &'h Effect),
    /// Its position among the element's direct effects.
    Direct(usize),
}

impl<'a> Reader<'a> {
    pub fn locate_modifier(
        &self,
        element: &Element,
        key: &str,
    ) -> Result<ModifierField, Diagnostic> {
        let (index, _) = self.open(element)?.1.modifier(key)?;
        Ok((self.locate(element, key)?.0, index))
    }

    pub fn modifier(&self, field: Field, index: usize) -> &'a Modifier {
        &self.framework_of(field.element).modifiers[index]
    }

    pub(super) fn modifier_value(&mut self, field: Field, index: usize) -> Result<Value> {
        let holdings = self.holdings(field.element)?;
        if !holdings.is_fed[index] && self.store.record(field.element).effects.is_empty() {
            return Ok(0.into());
        }
        let offers = self.offers(&holdings, &[(field, index)], None)?;
        if offers.is_empty() {
            return Ok(0.into());
        }
        Ok(stack(self.modifier(field, index), &offers).value.into())
    }

    /// Stacks the effects on several modifiers by the first one's rule. A pinned modifier adds its pin
    /// in place of its effects.
    pub fn total(&mut self, element: &Element, keys: &[&str], context: &Values) -> Result<i64> {
        let mut modifiers = self.read_modifiers(element, keys)?;
        let Some(&(field, index)) = modifiers.first() else {
            return Ok(0);
        };
        let record = self.store.record(field.element);
        let pins = modifiers
            .iter()
            .filter_map(|(field, _)| record.pin(field.slot)?.as_integer());
        let pinned = pins.fold(0, i64::saturating_add);
        modifiers.retain(|(field, _)| record.pin(field.slot).is_none());
        let holdings = self.holdings(field.element)?;
        let offers = self.offers(&holdings, &modifiers, Some(context))?;
        Ok(stack(self.modifier(field, index), &offers)
            .value
            .saturating_add(pinned))
    }

    /// Finds each once. A direct effect drops a modifier's value, and through this read, the reader's.
    pub(super) fn read_modifiers(
        &mut self,
        element: &Element,
        keys: &[&str],
    ) -> Result<Vec<ModifierField>> {
        let mut modifiers = Vec::new();
        for key in keys {
            let (field, index) = self.locate_modifier(element, key)?;
            self.read_field(field, FieldKind::Modifier(index))?;
            if !modifiers.contains(&(field, index)) {
                modifiers.push((field, index));
            }
        }
        Ok(modifiers)
    }

    fn effects_of<'h>(&self, carrier: &'h Carrier) -> &'h [Effect]
    where
        'a: 'h,
    {
        match &carrier.bundle {
            Some(bundle) => &bundle.effects,
            None => &self.framework_of(carrier.element.index()).effects,
        }
    }

    /// Most modifiers have no effect on them, and then need not look through all that is held.
    pub(super) fn fed_modifiers(&self, element: usize, carriers: &[Carrier]) -> Vec<bool> {
        let modifiers = &self.framework_of(element).modifiers;
        let mut is_fed = vec![false; modifiers.len()];
        for effect in carriers.iter().flat_map(|carrier| self.effects_of(carrier)) {
            let Some(name) = &effect.modifier else {
                return vec![true; modifiers.len()];
            };
            let by_label = || {
                modifiers
                    .iter()
                    .position(|(id, modifier)| modifier.is_named(id, name))
            };
            if let Some(index) = modifiers.get_index_of(name).or_else(by_label) {
                is_fed[index] = true;
            }
        }
        is_fed
    }

    /// For each modifier, the effects of what the element holds, and then those that were added directly.
    pub(super) fn offers<'h>(
        &mut self,
        holdings: &'h Holdings,
        modifiers: &[ModifierField],
        context: Option<&Values>,
    ) -> Result<Vec<Offer<'h>>>
    where
        'a: 'h,
    {
        let mut offers = Vec::new();
        for &(field, index) in modifiers {
            let direct = self.store.record(field.element).effects.len();
            self.meter.charge(direct + holdings.carriers.len() / 8)?;
            if holdings.is_fed[index] {
                self.add_carried_offers(holdings, (field, index), context, &mut offers)?;
            }
            self.add_direct_offers(field, context, &mut offers)?;
        }
        Ok(offers)
    }

    fn add_carried_offers<'h>(
        &mut self,
        holdings: &'h Holdings,
        (field, index): ModifierField,
        context: Option<&Values>,
        offers: &mut Vec<Offer<'h>>,
    ) -> Result<()>
    where
        'a: 'h,
    {
        let holder = self.handle(field.element);
        let id = &self.framework_of(field.element).modifiers.keys()[index];
        let modifier = self.modifier(field, index);
        for carrier in &holdings.carriers {
            for effect in self.effects_of(carrier) {
                let feeds_it = match (&effect.modifier, &effect.target) {
                    (_, Some(input)) => self
                        .read(&carrier.element, input)?
                        .as_text()
                        .is_some_and(|name| modifier.is_named(id, name)),
                    (name, None) => name
                        .as_ref()
                        .is_some_and(|name| modifier.is_named(id, name)),
                };
                if feeds_it {
                    offers.push(Offer {
                        amount: self.effect_amount(effect, &carrier.element, holder, context)?,
                        bonus_type: effect.bonus_type.as_deref().unwrap_or(UNTYPED),
                        source: Source::Carried(carrier, effect),
                    });
                }
            }
        }
        Ok(())
    }

    fn add_direct_offers<'h>(
        &mut self,
        field: Field,
        context: Option<&Values>,
        offers: &mut Vec<Offer<'h>>,
    ) -> Result<()>
    where
        'a: 'h,
    {
        let record = self.store.record(field.element);
        for (position, effect) in record.effects.iter().enumerate() {
            if effect.slot != field.slot {
                continue;
            }
            let idle = match &effect.only_for {
                Some(only_for) => {
                    self.unmet_by_context(&only_for.filter, &record.element, context)?
                }
                None => None,
            };
            offers.push(Offer {
                amount: idle.map_or(Ok(effect.amount), Err),
                bonus_type: effect.bonus_type.as_deref().unwrap_or(UNTYPED),
                source: Source::Direct(position),
            });
        }
        Ok(())
    }

    fn effect_amount<'h>(
        &mut self,
        effect: &'h Effect,
        own: &Element,
        holder: &Element,
        context: Option<&Values>,
    ) -> Result<Result<i64, Idle<'h>>> {
        if let Some(only_for) = &effect.only_for {
            let idle = self.unmet_by_context(only_for, holder, context);
            if let Some(idle) = idle.map_err(|error| read_at(error, &effect.location))? {
                return Ok(Err(idle));
            }
        }
        if let Some(unmet) = self.unmet_by_fields(effect, own, holder)? {
            return Ok(Err(Idle::Unmet(unmet)));
        }
        self.amount(&effect.amount, own, holder, &effect.location)
            .map(Ok)
    }

    pub(super) fn unmet_by_fields<'h>(
        &mut self,
        effect: &'h Effect,
        own: &Element,
        holder: &Element,
    ) -> Result<Option<Unmet<'h>>> {
        match self.unmet(&effect.filter, own, holder, &effect.location)? {
            None => self.unmet(&effect.when, holder, holder, &effect.location),
            unmet => Ok(unmet),
        }
    }

    fn unmet_by_context<'h>(
        &mut self,
        filter: &'h Filter,
        holder: &Element,
        context: Option<&Values>,
    ) -> Result<Option<Idle<'h>>> {
        let Some(context) = context else {
            return Ok(Some(Idle::Conditional(filter)));
        };
        let mut read = |element: Option<&Element>, key: &str| match element {
            Some(holder) => self.read(holder, key).map(Some),
            None => Ok(context.get(key).cloned()),
        };
        Ok(filter
            .first_unmet(None, Some(holder), &mut read)?
            .map(Idle::Unmet))
    }
}

pub(super) fn stack(modifier: &Modifier, offers: &[Offer<'_>]) -> Stacked {
    let active = offers
        .iter()
        .filter_map(|offer| Some((offer.bonus_type, *offer.amount.as_ref().ok()?)));
    modifier.stack(&active.collect::<Vec<_>>())
}
