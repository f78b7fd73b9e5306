//! Finishing a framework after its file is decoded: working out what the file leaves out, and the
//! checks that need nothing of other files but their keys.

use std::collections::HashMap;
use std::mem::take;
use std::sync::Arc;

use super::bundle::Bundle;
use super::declaration::Framework;
use super::effect::finish_effects;
use super::family::KeySets;
use super::frame::check_frames;
use super::handler::Handlers;
use super::input::InputType;
use super::levels::LEVELS;
use super::list::{OWNER, RowList};
use super::migration::finish_migrations;
use super::modifier::check_modifiers;
use super::pool::{Pool, check_pools};
use crate::diagnostic::{Diagnostic, Findings};
use crate::json::JsonLocation;
use crate::value::require_valid_id;

impl Framework {
    /// Finishes each section, and then checks the sections against each other. Returns a framework
    /// for each row list.
    pub(super) fn finish_loading(&mut self, keys: &KeySets, findings: &mut Findings) -> Vec<Self> {
        let location = self.location.clone();
        check_id(&self.id, &location.key("id"), findings);
        let version = self.version();
        finish_migrations(&mut self.migrations, version, &location, findings);
        self.finish_inputs("inputs", keys, findings);
        self.expand_families(keys, findings);
        self.finish_actions_and_levels(keys, findings);
        for (id, pool) in &mut self.pools {
            pool.location = location.key("pools").key(id);
        }
        for (key, list) in &mut self.lists {
            list.finish_loading(location.key("lists").key(key), findings);
        }
        for (index, preset) in self.content.iter_mut().enumerate() {
            preset.finish_loading(location.key("content").index(index), findings);
        }
        self.make_bundle(findings);
        let own = self
            .extensions
            .iter()
            .filter(|extension| extension.extends == self.id);
        self.on = Handlers::with_extensions(&self.location, own, findings);

        check_pools(&self.pools, &self.inputs, findings);
        check_modifiers(&self.modifiers, findings);
        check_frames(&self.frames, &location.key("frames"), findings);
        self.check_field_names(findings);
        self.check_preset_ids(findings);

        let mut row_frameworks = Vec::new();
        for (key, rows) in take(&mut self.rows) {
            row_frameworks.push(self.add_rows(key, rows, keys, findings));
        }
        row_frameworks
    }

    fn expand_families(&mut self, keys: &KeySets, findings: &mut Findings) {
        let location = self.location.key("modifiers");
        if !keys.expand_modifiers(&mut self.modifiers, &location, findings) {
            self.lacks_names = true;
        }
        for (function, family) in &mut self.families {
            let location = self.location.key("families").key(function);
            if !keys.fill_in_family(family, &location, findings) {
                self.lacks_names = true;
            }
        }
    }

    fn finish_actions_and_levels(&mut self, keys: &KeySets, findings: &mut Findings) {
        for (id, action) in &mut self.actions {
            let location = self.location.key("actions").key(id);
            keys.fill_in_options(
                &mut action.parameters,
                &location.key("parameters"),
                findings,
            );
            action.finish_loading(location, findings);
        }
        if let Some(levels) = &mut self.levels {
            let location = self.location.key("levels");
            keys.fill_in_options(
                &mut levels.parameters,
                &location.key("parameters"),
                findings,
            );
            levels.finish_loading(&location, findings);
        }
    }

    /// Gathers what each of its elements has from the start: the grants, the choices, and the
    /// effects on its own modifiers. The other effects stay, and act on whoever holds the element.
    fn make_bundle(&mut self, findings: &mut Findings) {
        let mut bundle = Bundle {
            grants: take(&mut self.grants),
            choices: take(&mut self.choices),
            ..Bundle::default()
        };
        bundle.finish_loading(self.location.clone(), findings);
        let is_own = |name: &String| {
            self.modifiers
                .iter()
                .any(|(id, modifier)| modifier.is_named(id, name))
        };
        // The effects were finished with the inputs, so they join the bundle only now.
        bundle.effects = self
            .effects
            .extract_if(.., |effect| effect.modifier.as_ref().is_some_and(is_own))
            .collect();
        self.bundle = Arc::new(bundle);
    }

    /// Finishes the effects and the inputs, which the file has under `section`.
    fn finish_inputs(&mut self, section: &str, keys: &KeySets, findings: &mut Findings) {
        let location = self.location.key("effects");
        finish_effects(&mut self.effects, true, &location, findings);
        self.infer_integer_inputs();
        keys.fill_in_options(&mut self.inputs, &self.location.key(section), findings);
        for (key, input) in &mut self.inputs {
            input.finish_loading(key, self.location.key(section).key(key), findings);
        }
    }

    /// An input that a pool or an effect's amount names is an integer, unless it declares a type.
    pub(super) fn infer_integer_inputs(&mut self) {
        let pooled = self
            .pools
            .values()
            .flat_map(|pool| &pool.inputs)
            .map(String::as_str);
        let amounts = self
            .effects
            .iter()
            .filter_map(|effect| effect.amount.own_field());
        for key in pooled.chain(amounts) {
            if let Some(input) = self.inputs.get_mut(key) {
                input.declared_type.get_or_insert(InputType::Integer);
            }
        }
    }

    /// Adds the list for a row list, and returns the framework of its rows.
    fn add_rows(
        &mut self,
        key: String,
        mut rows: RowList,
        keys: &KeySets,
        findings: &mut Findings,
    ) -> Self {
        let id = format!("{}.{key}", self.id);
        let location = self.location.key("rows").key(&key);
        check_id(&key, &location, findings);
        let of_rows = self
            .extensions
            .iter()
            .filter(|extension| extension.extends == id);
        rows.on = Handlers::with_extensions(&location, of_rows, findings);
        self.lists
            .insert(key.clone(), rows.take_list(id.clone(), location.clone()));
        for (list, column) in self.pools.values().filter_map(Pool::column) {
            if list == key
                && let Some(column) = rows.columns.get_mut(column)
                && column.options_from().is_none()
            {
                column.declared_type.get_or_insert(InputType::Integer);
            }
        }
        check_columns(&rows, &location, findings);
        let extensions = self
            .extensions
            .extract_if(.., |extension| extension.extends == id);
        let mut framework = Self {
            extensions: extensions.collect(),
            id,
            name: rows.label.unwrap_or_else(|| key.clone()),
            element_type: "row".to_owned(),
            constructor: rows.constructor,
            scripts: rows.scripts,
            inputs: rows.columns,
            effects: rows.effects,
            on: rows.on,
            row_of: Some((self.id.clone(), key)),
            location,
            ..Self::default()
        };
        framework.finish_inputs("columns", keys, findings);
        framework
    }

    fn check_field_names(&self, findings: &mut Findings) {
        let location = |section: &str, key: &str| self.location.key(section).key(key);
        let inputs = self
            .inputs
            .iter()
            .map(|(key, input)| ("inputs", key, input.location.clone()));
        let modifiers = self
            .modifiers
            .iter()
            .map(|(key, modifier)| ("modifiers", key, modifier.location.clone()));
        let lists = self
            .lists
            .keys()
            .map(|key| ("lists", key, location("lists", key)));
        let rows = self
            .rows
            .keys()
            .map(|key| ("row lists", key, location("rows", key)));
        let mut sections = HashMap::<&str, &str>::new();
        if self.levels.is_some() {
            sections.insert(LEVELS, "engine's fields");
        }
        for (section, key, location) in inputs.chain(modifiers).chain(lists).chain(rows) {
            if let Some(earlier) = sections.insert(key, section) {
                findings.push(location.error(
                    "field.repeated",
                    format!("`{key}` is already the name of one of the {earlier}"),
                ));
            }
        }
    }

    fn check_preset_ids(&mut self, findings: &mut Findings) {
        for (index, preset) in self.content.iter().enumerate() {
            if let Err(invalid) = require_valid_id(&preset.id) {
                findings.push(preset.mark(invalid));
            }
            if let Some(earlier) = self.preset_positions.insert(preset.id.clone(), index) {
                let message = format!("two presets have the id `{}`", preset.id);
                let finding = preset.mark(Diagnostic::error("id.repeated", message));
                findings.push(finding.see("the other one", self.content[earlier].place()));
            }
        }
    }
}

fn check_columns(rows: &RowList, location: &JsonLocation, findings: &mut Findings) {
    for (index, column) in rows.fixed.iter().enumerate() {
        if !rows.columns.contains_key(column) {
            let finding = location
                .key("fixed")
                .index(index)
                .error("reference.input", format!("there is no column `{column}`"));
            findings.push(finding.suggest(column, rows.columns.keys()));
        }
    }
    for name in [OWNER, "id"] {
        if rows.columns.contains_key(name) {
            let message = format!("every row has an `{name}` already");
            findings.push(
                location
                    .key("columns")
                    .key(name)
                    .error("field.repeated", message),
            );
        }
    }
}

fn check_id(id: &str, location: &JsonLocation, findings: &mut Findings) {
    if let Err(invalid) = require_valid_id(id) {
        findings.push(location.mark(invalid));
    }
}
