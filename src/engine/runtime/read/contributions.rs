//! Each effect on a modifier, and what came of it, for explanations, scenarios and `effect.sources`.

use super::modifier::{Idle, ModifierField, Offer, Source, stack};
use super::reader::Reader;
use crate::diagnostic::Result;
use crate::engine::framework::Filter;
use crate::engine::state::{Record, Timer};
use crate::json::JsonLocation;
use crate::value::{Element, Value, Values};

pub struct Contribution {
    pub label: String,
    /// Before the modifier's `each` clamps it; `None` if it is inactive or conditional.
    pub amount: Option<i64>,
    pub bonus_type: String,
    pub status: Status,
    /// The element that has the effect, and what brought that.
    pub carrier: Option<(Element, String)>,
    /// The field that its amount comes from.
    pub amount_from: Option<(Element, String)>,
    pub location: Option<JsonLocation>,
    /// What ends it, or its carrier.
    pub timer: Option<Timer>,
}

pub enum Status {
    Applied,
    /// By the contribution at this position.
    Suppressed(usize),
    /// For this reason.
    Inactive(String),
    /// It counts only for some rolls. The amount is there unless a field gives it.
    Conditional {
        amount: Option<i64>,
        condition: String,
    },
}

impl Status {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Applied => "applied",
            Self::Suppressed(_) => "suppressed",
            Self::Inactive(_) => "inactive",
            Self::Conditional { .. } => "conditional",
        }
    }
}

impl Reader<'_> {
    /// Every effect on some modifiers of one element, and their total before `total` clamps it.
    pub fn contributions(
        &mut self,
        modifiers: &[ModifierField],
        context: Option<&Values>,
    ) -> Result<(Vec<Contribution>, Option<i64>)> {
        let Some(&(field, index)) = modifiers.first() else {
            return Ok((Vec::new(), None));
        };
        let holder = self.store.record(field.element);
        let holdings = self.holdings(field.element)?;
        let offers = self.offers(&holdings, modifiers, context)?;
        let stacked = stack(self.modifier(field, index), &offers);
        let active: Vec<usize> = (0..offers.len())
            .filter(|&position| offers[position].amount.is_ok())
            .collect();
        let mut suppressors = stacked.suppressed_by.into_iter();
        let mut contributions = Vec::new();
        for (position, offer) in offers.iter().enumerate() {
            let status = match &offer.amount {
                Ok(_) => suppressors
                    .next()
                    .flatten()
                    .map_or(Status::Applied, |other| Status::Suppressed(active[other])),
                Err(Idle::Unmet(unmet)) => Status::Inactive(unmet.to_string()),
                Err(Idle::Conditional(filter)) => {
                    self.status_without_context(offer, filter, holder)
                }
            };
            contributions.push(Contribution {
                timer: self.timer_of(offer, &offers[..position], holder).cloned(),
                ..self.describe(offer, status, holder)?
            });
        }
        Ok((contributions, stacked.raw))
    }

    /// An effect for some rolls is inactive if its other conditions rule it out for all of them.
    fn status_without_context(
        &mut self,
        offer: &Offer<'_>,
        only_for: &Filter,
        holder: &Record,
    ) -> Status {
        let amount = match offer.source {
            Source::Direct(position) => Some(holder.effects[position].amount),
            Source::Carried(carrier, effect) => {
                // The modifier's value does not need these conditions, so it is no error if they cannot be read.
                if let Ok(Some(unmet)) =
                    self.unmet_by_fields(effect, &carrier.element, &holder.element)
                {
                    return Status::Inactive(unmet.to_string());
                }
                effect.amount.fixed()
            }
        };
        Status::Conditional {
            amount,
            condition: only_for.to_string(),
        }
    }

    /// `earlier` are the offers before it, which tell equal list entries apart.
    fn timer_of(
        &self,
        offer: &Offer<'_>,
        earlier: &[Offer<'_>],
        holder: &Record,
    ) -> Option<&Timer> {
        let timers = &self.play.timers;
        let index = holder.element.index();
        timers.held_by(index).next()?;
        let (key, subject, number) = match offer.source {
            Source::Direct(position) => {
                let effect = &holder.effects[position];
                let label = Value::from(effect.label.as_str());
                let number = holder
                    .positions_of(effect.slot, &label)
                    .position(|other| other == position)?;
                (holder.key(effect.slot), label, number)
            }
            Source::Carried(carrier, effect) => {
                let is_same = |other: &&Offer<'_>| {
                    matches!(other.source, Source::Carried(its_carrier, its_effect)
                        if its_carrier.element == carrier.element && std::ptr::eq(its_effect, effect))
                };
                let list = carrier.under.split('/').next()?;
                (
                    list,
                    carrier.element.clone().into(),
                    earlier.iter().filter(is_same).count(),
                )
            }
        };
        timers
            .find(index, key, &subject, number)
            .map(|(_, timer)| timer)
    }

    fn describe(
        &mut self,
        offer: &Offer<'_>,
        status: Status,
        holder: &Record,
    ) -> Result<Contribution> {
        let mut contribution = Contribution {
            label: String::new(),
            amount: offer.amount.as_ref().ok().copied(),
            bonus_type: offer.bonus_type.to_owned(),
            status,
            carrier: None,
            amount_from: None,
            location: None,
            timer: None,
        };
        let (carrier, effect) = match offer.source {
            Source::Carried(carrier, effect) => (carrier, effect),
            Source::Direct(position) => {
                contribution
                    .label
                    .clone_from(&holder.effects[position].label);
                return Ok(contribution);
            }
        };
        contribution.amount_from = match (effect.amount.holder_field(), effect.amount.own_field()) {
            // An inactive effect's amount was never read, and may not be readable.
            _ if offer.amount.is_err() => None,
            (Some(key), _) => Some((holder.element.clone(), key.to_owned())),
            (_, Some(key)) if effect.target.is_none() => {
                Some((carrier.element.clone(), key.to_owned()))
            }
            _ => None,
        };
        contribution.label = match &effect.label {
            Some(label) => label.clone(),
            None => self.name_of(&carrier.element)?.to_string(),
        };
        contribution.carrier = Some((carrier.element.clone(), carrier.under.to_string()));
        contribution.location = effect.target.is_none().then(|| effect.location.clone());
        Ok(contribution)
    }

    /// The contributions as scripts and scenarios see them.
    pub fn sources(
        &mut self,
        element: &Element,
        keys: &[&str],
        context: Option<&Values>,
    ) -> Result<Value> {
        let modifiers = self.read_modifiers(element, keys)?;
        let each = modifiers
            .first()
            .map(|&(field, index)| self.modifier(field, index).each)
            .unwrap_or_default();
        let (contributions, _) = self.contributions(&modifiers, context)?;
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
