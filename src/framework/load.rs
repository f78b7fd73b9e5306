//! Reading all framework files, and checking what they say about each other.

use std::collections::{BTreeMap, BTreeSet};

use super::creation::{PoolRolls, accept_inputs};
use super::declaration::{Framework, Frameworks};
use super::effect::Target;
use crate::diagnostic::{Diagnostic, Findings, PathStep};
use crate::json::{self, Damage, Spot};
use crate::limits::Limits;
use crate::source::{FileKind, Sources};

/// What could be read, whether or not it has mistakes.
#[derive(Default)]
pub struct LoadedFrameworks {
    pub frameworks: Frameworks,
    /// Some file could not be read, so an unknown id may be its id.
    pub incomplete: bool,
    /// The parts of each framework's file that hold blanks.
    pub damage: BTreeMap<String, Damage>,
}

pub fn load(sources: &Sources, limits: &Limits, findings: &mut Findings) -> LoadedFrameworks {
    let mut loaded = LoadedFrameworks::default();
    let errors = findings.errors();
    let files = sources.read(FileKind::Framework, limits, findings);
    loaded.incomplete = findings.errors() > errors;
    for file in files {
        let spot = json::parse(&file, limits.nesting, findings);
        loaded.incomplete |= spot.and_then(|spot| loaded.add(spot, findings)).is_none();
    }
    loaded.fill_in_effects(findings);
    for framework in loaded.frameworks.values() {
        loaded.damage[&framework.id].filter(findings, |findings| {
            loaded.check_references(framework, findings);
            check_presets(framework, findings);
        });
    }
    loaded
}

impl LoadedFrameworks {
    fn add(&mut self, spot: Spot, findings: &mut Findings) -> Option<()> {
        let mut own = Findings::default();
        let decoded = json::decode::<Framework>(&spot, &mut own).map(|mut decoded| {
            decoded.value.spot = spot;
            decoded.damage.filter(&mut own, |own| decoded.value.settle(own));
            decoded
        });
        let own = own.sorted();
        let broken =
            own.iter().filter(|finding| finding.is_error()).filter_map(|finding| match finding.path.get(1)? {
                PathStep::Key(name) => Some(name.clone()),
                PathStep::Index(_) => None,
            });
        let broken = broken.collect();
        findings.extend(own);
        let json::Decoded { value: mut framework, damage } = decoded.filter(|decoded| !decoded.value.id.is_empty())?;
        if let Some(other) = self.frameworks.get(&framework.id) {
            let finding =
                framework.spot.key("id").error("id.repeated", format!("two frameworks have the id `{}`", other.id));
            findings.push(finding.see("the other one", other.spot.key("id").place()));
            return None;
        }
        framework.broken = broken;
        framework.lacks_names =
            ["constructor", "inputs", "pools", "modifiers", "lists", "actions"].iter().any(|key| damage.covers(key));
        self.damage.insert(framework.id.clone(), damage);
        self.frameworks.insert(framework.id.clone(), framework);
        Some(())
    }

    /// Whether every modifier that an effect could name is known.
    fn knows_all_targets(&self) -> bool {
        let is_sound = |holder: &Framework| {
            let lists_resolve = holder.lists.values().all(|list| self.frameworks.contains_key(&list.of));
            lists_resolve
                && !holder.lacks_names
                && !holder.lists.keys().chain(holder.modifiers.keys()).any(|key| holder.broken.contains(key))
        };
        !self.incomplete && self.frameworks.values().all(is_sound)
    }

    fn fill_in_effects(&mut self, findings: &mut Findings) {
        let mut targets = BTreeMap::<String, Vec<Target>>::new();
        for holder in self.frameworks.values() {
            let held: BTreeSet<&String> =
                holder.lists.values().filter(|list| list.effects).map(|list| &list.of).collect();
            for content in held {
                let modifiers = holder.modifiers.iter();
                let modifiers = modifiers.map(|(id, modifier)| Target {
                    id: id.clone(),
                    label: modifier.label.clone(),
                    each: modifier.each,
                });
                targets.entry(content.clone()).or_default().extend(modifiers);
            }
        }
        let knows_all_targets = self.knows_all_targets();
        for Framework { id, effects, inputs, spot, broken, .. } in self.frameworks.values_mut() {
            broken.extend(effects.iter().filter(|_| !knows_all_targets).map(|effect| effect.target.clone()));
            let targets = targets.remove(id).unwrap_or_default();
            self.damage[id].filter(findings, |findings| {
                for (index, effect) in effects.iter_mut().enumerate() {
                    effect.fill_in(&targets, inputs, &spot.key("effects").index(index), findings);
                }
            });
        }
    }

    /// The finding for an id that names no framework.
    fn check_id(&self, id: &str) -> Option<Diagnostic> {
        let is_unknown = !self.incomplete && !self.frameworks.contains_key(id);
        is_unknown.then(|| unknown_framework(id, self.frameworks.keys()))
    }

    fn check_references(&self, framework: &Framework, findings: &mut Findings) {
        for (id, list) in &framework.lists {
            let spot = framework.spot.key("lists").key(id);
            findings.extend(self.check_id(&list.of).map(|finding| spot.key("of").mark(finding)));
            for (index, cap) in list.caps.iter().enumerate() {
                cap.filter.check(&spot.key("caps").index(index).key("where"), findings);
            }
        }
        for (id, action) in &framework.actions {
            for (key, choice) in &action.choose {
                let spot = framework.spot.key("actions").key(id).key("choose").key(key);
                let unknown = choice.of.as_ref().and_then(|of| self.check_id(of));
                findings.extend(unknown.map(|finding| spot.key("of").mark(finding)));
                let unknown = choice.from.as_ref().and_then(|from| framework.list(from).err());
                findings.extend(unknown.map(|finding| spot.key("from").mark(finding)));
            }
        }
    }
}

pub fn unknown_framework<'a>(id: &str, known: impl IntoIterator<Item = &'a String>) -> Diagnostic {
    Diagnostic::error("reference.framework", format!("there is no framework `{id}`")).suggest(id, known)
}

fn check_presets(framework: &Framework, findings: &mut Findings) {
    for (index, preset) in framework.content.iter().enumerate() {
        let accepted = accept_inputs(framework, &preset.parameters, &PoolRolls::new());
        for finding in accepted.problems_at(&framework.spot.key("content").index(index).key("parameters")) {
            let is_rolled = finding.code == "roll.missing";
            findings.push(if is_rolled { finding.hint("a preset cannot use the method `roll`") } else { finding });
        }
    }
}
