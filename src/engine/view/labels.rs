//! One walk over the labels of a view, which both lists them for a translator and translates them.

use indexmap::IndexMap;

use super::catalogue::CatalogueView;
use super::frame::LayoutView;
use super::framework::{ActionView, FrameworkView};
use super::input::InputView;
use crate::engine::language::Locale;
use crate::engine::project::Project;
use crate::value::Value;

pub struct Label<'a> {
    /// Its key in a locale file.
    pub key: String,
    pub original: &'a str,
    /// The key or id of what it names.
    pub id: Option<&'a str>,
}

/// Gives a label's translation, if it has one.
pub type Visitor<'a> = dyn FnMut(Label<'_>) -> Option<String> + 'a;

pub fn translating(locale: &Locale) -> impl FnMut(Label<'_>) -> Option<String> {
    |label| locale.label(&label.key).map(str::to_owned)
}

/// Visits a text that is always there.
fn text(key: String, id: Option<&str>, original: &mut String, visit: &mut Visitor<'_>) {
    if let Some(translated) = visit(Label { key, original, id }) {
        *original = translated;
    }
}

/// Visits the description of what has this key, if there is one.
fn described(key: &str, description: &mut Option<String>, visit: &mut Visitor<'_>) {
    if let Some(description) = description {
        text(format!("{key}.description"), None, description, visit);
    }
}

/// Visits the label of something with an id, for which that stands in if there is none.
fn named(section: &str, id: &str, label: &mut Option<String>, visit: &mut Visitor<'_>) {
    let translated = visit(Label {
        key: format!("{section}.{id}"),
        original: label.as_deref().unwrap_or(id),
        id: Some(id),
    });
    if translated.is_some() {
        *label = translated;
    }
}

/// The translations of ids that have no label.
fn unlabelled<'a>(
    section: &str,
    ids: impl Iterator<Item = &'a str>,
    visit: &mut Visitor<'_>,
) -> IndexMap<String, String> {
    let mut labels = IndexMap::new();
    for id in ids {
        let mut label = None;
        named(section, id, &mut label, visit);
        labels.extend(label.map(|label| (id.to_owned(), label)));
    }
    labels
}

fn inputs(section: &str, inputs: &mut [InputView], visit: &mut Visitor<'_>) {
    for input in inputs {
        input.visit_labels(section, visit);
    }
}

impl InputView {
    /// `section` is the key of the map that it is in, such as `keeper.inputs`.
    pub(super) fn visit_labels(&mut self, section: &str, visit: &mut Visitor<'_>) {
        let key = format!("{section}.{}", self.key);
        text(key.clone(), Some(&self.key), &mut self.label, visit);
        described(&key, &mut self.description, visit);
        let options = self.options.iter().flatten().filter_map(Value::as_text);
        let options = options.filter(|option| !self.synonyms.contains_key(*option));
        self.option_labels = unlabelled(&format!("{key}.options"), options, visit);
    }
}

impl FrameworkView {
    pub(in crate::engine) fn visit_labels(&mut self, project: &Project, visit: &mut Visitor<'_>) {
        let id = self.id.clone();
        let section = |name: &str| format!("{id}.{name}");
        text(section("name"), Some(&id), &mut self.name, visit);
        described(&id, &mut self.description, visit);
        inputs(&section("inputs"), &mut self.inputs, visit);
        self.field_labels = field_labels(&id, project, visit);
        for pool in &mut self.pools {
            named(&section("pools"), &pool.id, &mut pool.label, visit);
        }
        for modifier in &mut self.modifiers {
            let key = format!("{id}.modifiers.{}", modifier.key);
            text(key.clone(), Some(&modifier.key), &mut modifier.label, visit);
            described(&key, &mut modifier.description, visit);
        }
        for list in &mut self.lists {
            named(&section("lists"), &list.key, &mut list.label, visit);
            if let Some(columns) = &mut list.columns {
                inputs(&format!("{}.inputs", list.of), columns, visit);
                list.field_labels = field_labels(&list.of, project, visit);
            }
        }
        for action in &mut self.actions {
            action.visit_labels(&section("actions"), visit);
        }
        if let Some(levels) = &mut self.levels {
            if let Some(class) = &levels.class {
                named(
                    &format!("{id}.levels.choose"),
                    class,
                    &mut levels.class_label,
                    visit,
                );
            }
            inputs(
                &format!("{id}.levels.parameters"),
                &mut levels.parameters,
                visit,
            );
        }
        for layout in self.frames.iter_mut().flat_map(|frame| &mut frame.layout) {
            layout.visit_labels(&section("frames"), visit);
        }
    }
}

/// The translations of a framework's fields that declare no label.
fn field_labels(id: &str, project: &Project, visit: &mut Visitor<'_>) -> IndexMap<String, String> {
    let rules = project.rules();
    let Ok((index, framework)) = rules.framework(id) else {
        return IndexMap::new();
    };
    let is_declared = |key: &String| {
        framework.inputs.contains_key(key)
            || framework.modifiers.contains_key(key)
            || framework.lists.contains_key(key)
    };
    let fields = rules.blueprints[index]
        .shape
        .fields
        .keys()
        .filter(|key| !is_declared(key));
    unlabelled(&format!("{id}.fields"), fields.map(String::as_str), visit)
}

impl ActionView {
    fn visit_labels(&mut self, section: &str, visit: &mut Visitor<'_>) {
        named(section, &self.id, &mut self.label, visit);
        let part = |name: &str| format!("{section}.{}.{name}", self.id);
        described(
            &format!("{section}.{}", self.id),
            &mut self.description,
            visit,
        );
        inputs(&part("parameters"), &mut self.parameters, visit);
        self.choice_labels = unlabelled(
            &part("choose"),
            self.choices.iter().map(String::as_str),
            visit,
        );
    }
}

impl LayoutView {
    fn visit_labels(&mut self, section: &str, visit: &mut Visitor<'_>) {
        for label in self.label.iter_mut().chain(self.group_labels.values_mut()) {
            text(format!("{section}.{label}"), None, label, visit);
        }
        for child in &mut self.children {
            child.visit_labels(section, visit);
        }
    }
}

impl CatalogueView {
    pub(in crate::engine) fn visit_labels(&mut self, visit: &mut Visitor<'_>) {
        named("catalogues", &self.id, &mut self.label, visit);
        inputs(
            &format!("catalogues.{}.columns", self.id),
            &mut self.columns,
            visit,
        );
    }
}
