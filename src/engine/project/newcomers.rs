//! What an add-on's migrations do to a world that has never had the add-on.

use crate::engine::framework::{Framework, Frameworks, Migration};
use crate::engine::runtime::Blueprint;
use crate::engine::state::FieldKind;

/// Such a world has none of the add-on's old values. So no function is called, and a name that is still
/// in use is left alone, since it belongs to another layer. What remains are the defaults, and the
/// names that the add-on has taken out of the game.
pub fn reduce_migrations(frameworks: &mut Frameworks, blueprints: &[Blueprint]) {
    for index in 0..frameworks.len() {
        let mut extensions = std::mem::take(&mut frameworks[index].extensions);
        let names = NamesInUse {
            frameworks,
            blueprints,
        };
        for extension in &mut extensions {
            for migration in extension.migrations.values_mut() {
                migration.for_newcomers = Some(Box::new(names.reduced(migration, index)));
            }
        }
        frameworks[index].extensions = extensions;
    }
}

struct NamesInUse<'a> {
    frameworks: &'a Frameworks,
    blueprints: &'a [Blueprint],
}

impl NamesInUse<'_> {
    fn reduced(&self, migration: &Migration, index: usize) -> Migration {
        let framework = &self.frameworks[index];
        let mut reduced = without(migration, |name| {
            self.stores(index, name) || self.has_slot(framework, name)
        });
        reduced
            .content
            .retain(|id, _| framework.preset(id).is_none());
        for (key, part) in &mut reduced.rows {
            let list = framework.lists.get(key);
            let rows = list.and_then(|list| self.frameworks.get_index_of(&list.of));
            *part = without(part, |name| {
                rows.is_some_and(|rows| self.stores(rows, name))
            });
        }
        if let Some(part) = &mut reduced.levels {
            let decisions = framework.levels.iter().map(|levels| &levels.decisions);
            let decisions = decisions.flat_map(|decisions| decisions.argument_names());
            let decisions: Vec<&String> = decisions.collect();
            **part = without(part, |name| decisions.iter().any(|known| *known == name));
        }
        reduced
    }

    /// Whether a world can have saved something under a name.
    fn stores(&self, index: usize, name: &str) -> bool {
        let framework = &self.frameworks[index];
        match self.blueprints[index].shape.fields.get(name) {
            Some(FieldKind::Derived(_)) => framework.inputs.contains_key(name),
            Some(_) => true,
            None => framework.pools.contains_key(name),
        }
    }

    /// Whether a slot's path can start with a name.
    fn has_slot(&self, framework: &Framework, name: &str) -> bool {
        let Some((opener, choice)) = name.split_once('/') else {
            let mut all = self.frameworks.values();
            return framework.bundle.choices.contains_key(name)
                || all.any(|other| other.preset(name).is_some());
        };
        let choice = choice.rsplit('/').next().unwrap_or_default();
        let presets = self.frameworks.values().filter_map(|it| it.preset(opener));
        let mut bundles = presets.flat_map(|preset| preset.bundles());
        bundles.any(|bundle| bundle.choices.contains_key(choice))
    }
}

fn without(migration: &Migration, is_in_use: impl Fn(&str) -> bool) -> Migration {
    let mut reduced = migration.clone();
    reduced.function = None;
    reduced.rename.retain(|old, _| !is_in_use(old));
    reduced.remove.retain(|name| !is_in_use(name));
    reduced
}
