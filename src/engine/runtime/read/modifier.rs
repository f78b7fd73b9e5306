//! What feeds a modifier, and its value.

use super::reader::Reader;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::framework::{Effect, Modifier, Stacked, UNTYPED, Unmet};
use crate::engine::runtime::cache::Field;
use crate::engine::state::{Carrier, FieldKind, Holdings};
use crate::json::JsonLocation;
use crate::value::{Element, Value};

/// An effect on a modifier, before stacking.
struct Offer<'h> {
    /// Before the modifier's `each` clamps it; or why the effect is inactive.
    amount: Result<i64, Unmet<'h>>,
    bonus_type: &'h str,
    source: Source<'h>,
}

enum Source<'h> {
    Carried(&'h Carrier, &'h Effect),
    /// Its position among the element's direct effects.
    Direct(usize),
}

/// An effect on a modifier, and what came of it.
pub struct Contribution {
    pub label: String,
    /// Before the modifier's `each` clamps it; `None` if it is inactive.
    pub amount: Option<i64>,
    pub bonus_type: String,
    pub status: Status,
    /// The element that has the effect, and what brought that.
    pub carrier: Option<(Element, String)>,
    /// The field that its amount comes from.
    pub amount_from: Option<(Element, String)>,
    pub location: Option<JsonLocation>,
}

pub enum Status {
    Applied,
    /// By the contribution at this position.
    Suppressed(usize),
    /// For this reason.
    Inactive(String),
}

impl Status {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Applied => "applied",
            Self::Suppressed(_) => "suppressed",
            Self::Inactive(_) => "inactive",
        }
    }
}

impl<'a> Reader<'a> {
    pub fn locate_modifier(
        &self,
        element: &Element,
        key: &str,
    ) -> Result<(Field, usize), Diagnostic> {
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
        let offers = self.offers(&holdings, field, index)?;
        if offers.is_empty() {
            return Ok(0.into());
        }
        Ok(stack(self.modifier(field, index), &offers).value.into())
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

    /// The effects of what the element holds, and then those that were added directly.
    fn offers<'h>(
        &mut self,
        holdings: &'h Holdings,
        field: Field,
        index: usize,
    ) -> Result<Vec<Offer<'h>>>
    where
        'a: 'h,
    {
        let holder = self.handle(field.element);
        let id = &self.framework_of(field.element).modifiers.keys()[index];
        let modifier = self.modifier(field, index);
        let mut offers = Vec::new();
        for carrier in holdings.carriers.iter().filter(|_| holdings.is_fed[index]) {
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
                    let bonus_type = effect.bonus_type.as_deref().unwrap_or(UNTYPED);
                    let amount = self.effect_amount(effect, &carrier.element, holder)?;
                    offers.push(Offer {
                        amount,
                        bonus_type,
                        source: Source::Carried(carrier, effect),
                    });
                }
            }
        }
        let direct = &self.store.record(field.element).effects;
        self.meter
            .charge(direct.len() + holdings.carriers.len() / 8)?;
        for (position, effect) in direct.iter().enumerate() {
            if effect.slot == field.slot {
                offers.push(Offer {
                    amount: Ok(effect.amount),
                    bonus_type: effect.bonus_type.as_deref().unwrap_or(UNTYPED),
                    source: Source::Direct(position),
                });
            }
        }
        Ok(offers)
    }

    fn effect_amount<'h>(
        &mut self,
        effect: &'h Effect,
        own: &Element,
        holder: &Element,
    ) -> Result<Result<i64, Unmet<'h>>> {
        for (filter, subject) in [(&effect.filter, own), (&effect.when, holder)] {
            if let Some(unmet) = self.unmet(filter, subject, holder, &effect.location)? {
                return Ok(Err(unmet));
            }
        }
        self.amount(&effect.amount, own, holder, &effect.location)
            .map(Ok)
    }

    /// Every effect on a modifier, and their total before `total` clamps it.
    pub fn contributions(
        &mut self,
        field: Field,
        index: usize,
    ) -> Result<(Vec<Contribution>, Option<i64>)> {
        let holdings = self.holdings(field.element)?;
        let offers = self.offers(&holdings, field, index)?;
        let stacked = stack(self.modifier(field, index), &offers);
        let active: Vec<usize> = (0..offers.len())
            .filter(|&position| offers[position].amount.is_ok())
            .collect();
        let mut suppressors = stacked.suppressed_by.into_iter();
        let describe = |offer: Offer<'_>| {
            let status = match &offer.amount {
                Ok(_) => suppressors
                    .next()
                    .flatten()
                    .map_or(Status::Applied, |other| Status::Suppressed(active[other])),
                Err(unmet) => Status::Inactive(unmet.to_string()),
            };
            self.describe(offer, status, field.element)
        };
        Ok((
            offers.into_iter().map(describe).collect::<Result<_>>()?,
            stacked.raw,
        ))
    }

    fn describe(
        &mut self,
        offer: Offer<'_>,
        status: Status,
        holder: usize,
    ) -> Result<Contribution> {
        let amount = offer.amount.ok();
        let bonus_type = offer.bonus_type.to_owned();
        let (carrier, effect) = match offer.source {
            Source::Carried(carrier, effect) => (carrier, effect),
            Source::Direct(position) => {
                let label = self.store.record(holder).effects[position].label.clone();
                return Ok(Contribution {
                    label,
                    amount,
                    bonus_type,
                    status,
                    carrier: None,
                    amount_from: None,
                    location: None,
                });
            }
        };
        let amount_from = match (effect.amount.holder_field(), effect.amount.own_field()) {
            // An inactive effect's amount was never read, and may not be readable.
            _ if amount.is_none() => None,
            (Some(key), _) => Some((self.handle(holder).clone(), key.to_owned())),
            (_, Some(key)) if effect.target.is_none() => {
                Some((carrier.element.clone(), key.to_owned()))
            }
            _ => None,
        };
        let label = match &effect.label {
            Some(label) => label.clone(),
            None => self.name_of(&carrier.element)?.to_string(),
        };
        Ok(Contribution {
            label,
            amount,
            bonus_type,
            status,
            carrier: Some((carrier.element.clone(), carrier.under.to_string())),
            amount_from,
            location: effect.target.is_none().then(|| effect.location.clone()),
        })
    }

    /// The contributions as scripts and scenarios see them.
    pub fn sources(&mut self, element: &Element, key: &str) -> Result<Value> {
        let (field, index) = self.locate_modifier(element, key)?;
        // A direct effect drops the modifier's value, and through this read, the reader's.
        self.read_field(field, FieldKind::Modifier(index))?;
        let each = self.modifier(field, index).each;
        let (contributions, _) = self.contributions(field, index)?;
        let describe = |contribution: &Contribution| {
            let amount = contribution.amount.map_or(0, |amount| each.clamp(amount));
            let entry = match &contribution.carrier {
                Some((entry, _)) => entry.clone().into(),
                None => Value::Null,
            };
            let by = match contribution.status {
                Status::Suppressed(other) => contributions[other].label.as_str().into(),
                _ => Value::Null,
            };
            Value::map([
                ("label", contribution.label.as_str().into()),
                ("amount", amount.into()),
                ("type", contribution.bonus_type.as_str().into()),
                ("entry", entry),
                ("status", contribution.status.name().into()),
                ("by", by),
            ])
        };
        Ok(contributions.iter().map(describe).collect())
    }
}

fn stack(modifier: &Modifier, offers: &[Offer<'_>]) -> Stacked {
    let active = offers
        .iter()
        .filter_map(|offer| Some((offer.bonus_type, *offer.amount.as_ref().ok()?)));
    modifier.stack(&active.collect::<Vec<_>>())
}
