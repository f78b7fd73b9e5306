//! Which frameworks can hold which, and what follows for the inputs that name a modifier.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexSet;

use super::bundle::Bundle;
use super::declaration::{Framework, Frameworks};
use super::effect_inputs::{EffectInputs, Target};
use crate::diagnostic::Findings;
use crate::json::Damage;

/// The frameworks whose elements can act on an element of `holder`, through lists, levels, grants
/// and picks.
pub(super) fn reach<'a>(holder: &'a Framework, frameworks: &'a Frameworks) -> IndexSet<&'a str> {
    let named = |bundle: &'a Bundle| {
        let offered = bundle.choices.values().filter_map(|choice| {
            choice
                .of
                .as_ref()
                .or_else(|| Some(&holder.lists.get(choice.from.as_ref()?)?.of))
        });
        bundle.grants.keys().chain(offered).map(String::as_str)
    };
    let listed = holder
        .lists
        .values()
        .filter(|list| list.effects)
        .map(|list| list.of.as_str());
    let class = holder
        .levels
        .iter()
        .filter_map(|levels| Some(levels.class()?.1));
    let mut reached: IndexSet<&str> = listed.chain(class).chain(named(&holder.bundle)).collect();
    // The set is its own work list: what the presets of a framework name is appended to it.
    let mut next = 0;
    while let Some(id) = reached.get_index(next) {
        if let Some(framework) = frameworks.get(*id) {
            let bundles = framework.content.iter().flat_map(|preset| preset.bundles());
            reached.extend(bundles.flat_map(named));
        }
        next += 1;
    }
    reached
}

pub(super) fn find_holders(frameworks: &mut Frameworks) {
    for holder in 0..frameworks.len() {
        let reached = reach(&frameworks[holder], frameworks).into_iter();
        let positions: Vec<usize> = reached
            .filter_map(|id| frameworks.get_index_of(id))
            .collect();
        for held in positions {
            frameworks[held].holders.push(holder);
        }
    }
}

/// Whether every modifier that an effect could name is known.
pub(super) fn knows_all_targets(frameworks: &Frameworks) -> bool {
    frameworks.values().all(|holder| {
        let lists_resolve = holder
            .lists
            .values()
            .all(|list| frameworks.contains_key(&list.of));
        let is_broken = holder
            .lists
            .keys()
            .chain(holder.modifiers.keys())
            .any(|key| holder.broken.contains(key));
        lists_resolve && !holder.lacks_names && !is_broken
    })
}

pub(super) fn fill_in_effect_inputs(
    frameworks: &mut Frameworks,
    is_complete: bool,
    damage: &BTreeMap<String, Arc<Damage>>,
    findings: &mut Findings,
) {
    let knows_all_targets = is_complete && knows_all_targets(frameworks);
    for index in 0..frameworks.len() {
        let modifiers = frameworks[index]
            .holders
            .iter()
            .flat_map(|&holder| &frameworks[holder].modifiers);
        let targets: Vec<Target> = modifiers
            .map(|(id, modifier)| Target {
                id: id.clone(),
                label: modifier.label.clone(),
                each: modifier.each,
            })
            .collect();
        let framework = &mut frameworks[index];
        for effect in &framework.effects {
            let Some(target) = effect.target.clone() else {
                continue;
            };
            // Its options may be incomplete, so no value should be refused for not being one.
            if !knows_all_targets {
                framework.broken.insert(target.clone());
            }
            let amount = effect.amount.own_field().map(str::to_owned);
            let filled = EffectInputs {
                target,
                amount,
                targets: targets.clone(),
            };
            damage[&framework.id].filter(findings, |findings| {
                filled.fill_in(&mut framework.inputs, &effect.location, findings);
            });
            framework.effect_inputs.push(filled);
        }
    }
}
