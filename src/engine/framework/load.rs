//! Reading all framework files and their catalogues.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::catalogue::Catalogues;
use super::declaration::{Framework, Frameworks};
use super::family::KeySets;
use super::holders::{fill_in_effect_inputs, find_holders};
use super::references::References;
use crate::diagnostic::{Findings, PathStep};
use crate::json::{self, Damage, Decoded, JsonLocation};
use crate::limits::Limits;
use crate::source::{FileKind, Sources};

/// The sections that declare names.
const NAMING: [&str; 11] = [
    "constructor",
    "scripts",
    "inputs",
    "pools",
    "modifiers",
    "lists",
    "rows",
    "families",
    "levels",
    "actions",
    "catalogues",
];

/// What could be read, whether or not it has mistakes.
#[derive(Default)]
pub struct LoadedFrameworks {
    pub frameworks: Frameworks,
    pub catalogues: Catalogues,
    /// Some file could not be read, so an unknown id may be its id.
    pub incomplete: bool,
    /// The parts of each framework's file that hold blanks.
    pub damage: BTreeMap<String, Arc<Damage>>,
}

/// A file that has been decoded, and what has been found in it.
struct Draft {
    framework: Framework,
    damage: Damage,
    found: Findings,
}

pub fn load(sources: &Sources, limits: &Limits, findings: &mut Findings) -> LoadedFrameworks {
    let mut loaded = LoadedFrameworks::default();
    let errors = findings.errors();
    let files = sources.read(FileKind::Framework, limits, findings);
    loaded.incomplete = findings.errors() > errors;
    let drafts = files
        .iter()
        .filter_map(|file| Draft::read(json::parse(file, limits.nesting, findings)?, findings));
    let mut drafts: Vec<Draft> = drafts.collect();
    loaded.incomplete |= drafts.len() < files.len();

    let keys = loaded.add_catalogues(&mut drafts, sources, limits, findings);
    for draft in drafts {
        loaded.incomplete |= loaded.add(draft, &keys, findings).is_none();
    }
    find_holders(&mut loaded.frameworks);
    fill_in_effect_inputs(
        &mut loaded.frameworks,
        !loaded.incomplete,
        &loaded.damage,
        findings,
    );
    let references = References {
        frameworks: &loaded.frameworks,
        is_complete: !loaded.incomplete,
    };
    for framework in loaded.frameworks.values() {
        loaded.damage[&framework.id]
            .filter(findings, |findings| references.check(framework, findings));
    }
    references.check_grant_circles(findings);
    loaded
}

impl Draft {
    fn read(location: JsonLocation, findings: &mut Findings) -> Option<Self> {
        let mut found = Findings::default();
        let Some(Decoded::<Framework> {
            value: mut framework,
            damage,
        }) = json::decode(&location, &mut found)
        else {
            findings.extend(found.sorted());
            return None;
        };
        framework.location = location;
        framework.lacks_names = NAMING.iter().any(|key| damage.covers(key));
        Some(Self {
            framework,
            damage,
            found,
        })
    }
}

impl LoadedFrameworks {
    /// Gives the keys of catalogues and frameworks, which declarations may draw on.
    fn add_catalogues(
        &mut self,
        drafts: &mut [Draft],
        sources: &Sources,
        limits: &Limits,
        findings: &mut Findings,
    ) -> KeySets {
        let mut keys = KeySets {
            incomplete: self.incomplete,
            ..KeySets::default()
        };
        for Draft { framework, .. } in &*drafts {
            keys.by_id.insert(
                framework.id.clone(),
                framework
                    .content
                    .iter()
                    .map(|preset| preset.id.as_str().into())
                    .collect(),
            );
        }
        for Draft {
            framework,
            damage,
            found,
        } in drafts
        {
            for (id, declaration) in std::mem::take(&mut framework.catalogues) {
                let location = framework.location.key("catalogues").key(&id);
                if self.catalogues.contains_key(&id) || keys.by_id.contains_key(&id) {
                    findings.push(location.error(
                        "id.repeated",
                        format!("another catalogue or framework has the id `{id}`"),
                    ));
                    continue;
                }
                let errors = findings.errors() + found.errors();
                let catalogue = declaration.load(location, damage, sources, limits, findings);
                if catalogue.is_keyed() && errors == findings.errors() {
                    keys.by_id
                        .insert(id.clone(), catalogue.keys().cloned().collect());
                }
                keys.incomplete |= catalogue.is_keyed() && !keys.by_id.contains_key(&id);
                self.catalogues.insert(id, catalogue);
            }
        }
        self.catalogues
            .values()
            .for_each(|catalogue| catalogue.check_references(&keys, findings));
        keys
    }

    fn add(
        &mut self,
        Draft {
            mut framework,
            damage,
            mut found,
        }: Draft,
        keys: &KeySets,
        findings: &mut Findings,
    ) -> Option<()> {
        let mut rows = Vec::new();
        damage.filter(&mut found, |found| rows = framework.settle(keys, found));
        let found = found.sorted();
        let broken = found
            .iter()
            .filter(|finding| finding.is_error())
            .filter_map(|finding| match finding.path.get(1)? {
                PathStep::Key(name) => Some(name.clone()),
                PathStep::Index(_) => None,
            });
        framework.broken = broken.collect();
        findings.extend(found);
        if framework.id.is_empty() {
            return None;
        }
        rows.iter_mut()
            .for_each(|rows| rows.lacks_names = framework.broken.contains(rows.id_stem()));
        let damage = Arc::new(damage);
        for framework in [framework].into_iter().chain(rows) {
            if let Some(other) = self.frameworks.get(&framework.id) {
                let finding = framework.location.key("id").error(
                    "id.repeated",
                    format!("two frameworks have the id `{}`", other.id),
                );
                findings.push(finding.see("the other one", other.location.key("id").place()));
                return None;
            }
            self.damage.insert(framework.id.clone(), damage.clone());
            self.frameworks.insert(framework.id.clone(), framework);
        }
        Some(())
    }
}
