//! The versions that a world was saved under, and the migrations that lead from there to today's.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::declaration::Framework;
use super::extension::Extension;
use super::migration::Migration;

/// By the name of a layer: the version of each of its extensions that is not at 1, by framework.
pub type LayerVersions = BTreeMap<String, BTreeMap<String, u64>>;

#[derive(Clone, Default)]
pub struct Versions {
    /// By framework; 1 for one that is left out.
    pub frameworks: BTreeMap<String, u64>,
    /// A layer that is left out is new to the world.
    pub layers: LayerVersions,
}

/// A migration that a world has yet to go through.
#[derive(Clone, Copy)]
pub struct Pending<'a> {
    pub migration: &'a Migration,
    /// Whether it is of a layer that is new to the world.
    pub is_of_new_layer: bool,
}

impl Framework {
    /// Its own first, and then those of each extension, all in order.
    pub fn migrations_since<'a>(&'a self, versions: &Versions) -> Vec<Pending<'a>> {
        let saved = versions.frameworks.get(&self.id).copied();
        let mut pending = after(&self.migrations, Some(saved.unwrap_or(1)));
        for extension in &self.extensions {
            let of_layer = versions.layers.get(&extension.layer);
            let saved = of_layer.map(|versions| versions.get(&self.id).copied().unwrap_or(1));
            pending.extend(after(&extension.migrations, saved));
        }
        pending
    }

    /// Those of its extensions too.
    pub fn all_migrations(&self) -> impl Iterator<Item = &Migration> {
        let of_extensions = self
            .extensions
            .iter()
            .flat_map(|extension| extension.migrations.values());
        self.migrations.values().chain(of_extensions)
    }

    /// The one that leads to its version, and the same for each extension.
    pub fn latest_migrations(&self) -> impl Iterator<Item = &Migration> {
        let of_extensions = self
            .extensions
            .iter()
            .filter_map(Extension::latest_migration);
        self.migrations
            .get(&self.version().to_string())
            .into_iter()
            .chain(of_extensions)
    }
}

impl Extension {
    fn latest_migration(&self) -> Option<&Migration> {
        self.migrations.get(&self.version().to_string())
    }
}

/// `saved` is `None` for a new layer.
fn after(migrations: &IndexMap<String, Migration>, saved: Option<u64>) -> Vec<Pending<'_>> {
    let mut by_target = BTreeMap::new();
    for (key, migration) in migrations {
        if let Ok(target) = key.parse::<u64>()
            && target > saved.unwrap_or(1)
        {
            let is_of_new_layer = saved.is_none();
            let reduced = migration.for_newcomers.as_deref();
            let migration = reduced.filter(|_| is_of_new_layer).unwrap_or(migration);
            by_target.insert(
                target,
                Pending {
                    migration,
                    is_of_new_layer,
                },
            );
        }
    }
    by_target.into_values().collect()
}
