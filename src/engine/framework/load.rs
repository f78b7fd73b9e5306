//! Reading all framework files and their catalogues.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::assembly::{Assembled, Increment, Scope, assemble};
use super::catalogue::Catalogues;
use super::catalogue_changes::RowChange;
use super::declaration::{Framework, Frameworks};
use super::family::KeySets;
use super::holders::{fill_in_effect_inputs, find_holders};
use super::references::References;
use super::tables::{DeclaredCatalogue, read_tables};
use crate::diagnostic::{Findings, PathStep};
use crate::json::{self, Damage, Decoded};
use crate::limits::Limits;
use crate::source::{FileKind, Sources};

/// The sections that declare names.
const NAMING_SECTIONS: [&str; 11] = [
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
    pub increments: Vec<Increment>,
}

/// A file that has been decoded, and what has been found in it.
struct Draft {
    framework: Framework,
    damage: Damage,
    found: Findings,
}

/// Works the extensions into their frameworks, and decodes all of them first, because a declaration
/// may draw on the keys of any catalogue or framework. Then it finishes each framework, and last
/// checks what they say about each other.
pub fn load(
    sources: &Sources,
    limits: &Limits,
    scope: Scope<'_>,
    findings: &mut Findings,
) -> LoadedFrameworks {
    let errors = findings.errors();
    let files = sources.read_upward(FileKind::Framework, limits, findings);
    let mut is_complete = findings.errors() == errors;
    let mut roots = Vec::new();
    for file in &files {
        match json::parse(file, limits.nesting, findings) {
            Some(root) => roots.push(root),
            None => is_complete = false,
        }
    }
    let assembly = assemble(roots, is_complete, scope, findings);
    let mut loaded = LoadedFrameworks {
        incomplete: !is_complete || assembly.incomplete,
        increments: assembly.increments,
        ..LoadedFrameworks::default()
    };
    let mut drafts = Vec::new();
    for assembled in assembly.frameworks {
        match Draft::read(assembled, findings) {
            Some(draft) => drafts.push(draft),
            None => loaded.incomplete = true,
        }
    }

    let keys = loaded.add_catalogues(&mut drafts, assembly.row_changes, sources, limits, findings);
    for draft in drafts {
        if !loaded.add(draft, &keys, findings) {
            loaded.incomplete = true;
        }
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
    fn read(assembled: Assembled, findings: &mut Findings) -> Option<Self> {
        let location = assembled.location;
        let mut found = Findings::default();
        let Some(decoded) = json::decode::<Framework>(&location, &mut found) else {
            findings.extend(found.sorted());
            return None;
        };
        let Decoded {
            value: mut framework,
            damage,
        } = decoded;
        framework.location = location;
        framework.extensions = assembled.extensions;
        framework.lacks_names =
            assembled.lacks_names || NAMING_SECTIONS.iter().any(|key| damage.covers(key));
        Some(Self {
            framework,
            damage,
            found,
        })
    }
}

impl LoadedFrameworks {
    /// Loads the catalogues. Returns the keys of catalogues and frameworks, which declarations may
    /// draw on.
    fn add_catalogues(
        &mut self,
        drafts: &mut [Draft],
        row_changes: Vec<RowChange>,
        sources: &Sources,
        limits: &Limits,
        findings: &mut Findings,
    ) -> KeySets {
        let mut keys = KeySets {
            incomplete: self.incomplete,
            ..KeySets::default()
        };
        let mut changes = BTreeMap::<String, Vec<RowChange>>::new();
        for change in row_changes {
            changes
                .entry(change.catalogue.clone())
                .or_default()
                .push(change);
        }
        let mut tables = Vec::new();
        let mut declared = Vec::new();
        let mut taken: HashSet<String> = drafts
            .iter()
            .map(|draft| draft.framework.id.clone())
            .collect();
        for Draft {
            framework, damage, ..
        } in &mut *drafts
        {
            for (id, declaration) in std::mem::take(&mut framework.catalogues) {
                let location = framework.location.key("catalogues").key(&id);
                if !taken.insert(id.clone()) {
                    findings.push(location.error(
                        "id.repeated",
                        format!("another catalogue or framework has the id `{id}`"),
                    ));
                    continue;
                }
                let changes = changes.remove(&id).unwrap_or_default();
                declared.push(DeclaredCatalogue {
                    id,
                    declaration,
                    location,
                    damage,
                    changes,
                });
            }
            tables.push((changes.remove(&framework.id).unwrap_or_default(), framework));
        }
        for (id, catalogue, is_sound) in read_tables(tables, declared, sources, limits, findings) {
            if catalogue.is_keyed() {
                if is_sound {
                    keys.by_id
                        .insert(id.clone(), catalogue.keys().cloned().collect());
                } else {
                    keys.incomplete = true;
                }
            }
            self.catalogues.insert(id, catalogue);
        }
        for Draft { framework, .. } in drafts {
            let ids = framework
                .content
                .iter()
                .map(|preset| preset.id.as_str().into());
            keys.by_id.insert(framework.id.clone(), ids.collect());
        }
        for change in changes.values().flatten().filter(|_| !self.incomplete) {
            let id = &change.catalogue;
            let finding = change.location.error(
                "reference.catalogue",
                format!("there is no catalogue `{id}` to change"),
            );
            findings.push(
                finding
                    .suggest(id, self.catalogues.keys())
                    .hint("a new one needs `columns`"),
            );
        }
        for catalogue in self.catalogues.values() {
            catalogue.check_references(&keys, findings);
        }
        keys
    }

    /// Finishes a framework, and adds it and the frameworks of its rows. Returns `false` if an id
    /// is missing or taken.
    fn add(&mut self, draft: Draft, keys: &KeySets, findings: &mut Findings) -> bool {
        let Draft {
            mut framework,
            damage,
            mut found,
        } = draft;
        let mut rows = Vec::new();
        damage.filter(&mut found, |found| {
            rows = framework.finish_loading(keys, found)
        });
        let found = found.sorted();
        // An error at a path such as `inputs.level` marks `level` as broken.
        for finding in &found {
            if finding.is_error()
                && let Some(PathStep::Key(name)) = finding.path.get(1)
            {
                framework.broken.insert(name.clone());
            }
        }
        findings.extend(found);
        if framework.id.is_empty() {
            return false;
        }
        for of_rows in &mut rows {
            of_rows.lacks_names = framework.broken.contains(of_rows.id_stem());
        }
        let damage = Arc::new(damage);
        for framework in [framework].into_iter().chain(rows) {
            if let Some(other) = self.frameworks.get(&framework.id) {
                let finding = framework.location.key("id").error(
                    "id.repeated",
                    format!("two frameworks have the id `{}`", other.id),
                );
                let other_place = other.location.key("id").place();
                let mut finding = finding.see("the other one", other_place.clone());
                if other_place.is_some_and(|place| place.layer().is_some()) {
                    finding = finding.hint("to add to that one, write `extends` in place of `id`");
                }
                findings.push(finding);
                return false;
            }
            self.damage.insert(framework.id.clone(), damage.clone());
            self.frameworks.insert(framework.id.clone(), framework);
        }
        true
    }
}
