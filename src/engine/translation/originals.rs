//! All that a project has for people to read, under the keys that a locale file gives it.

use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};

use crate::diagnostic::{Layer, Place};
use crate::engine::framework::Framework;
use crate::engine::language::{PHRASE_PREFIX, Purpose, phrases};
use crate::engine::project::Project;
use crate::engine::runtime::UNEXPLAINED;
use crate::engine::script::Wording;
use crate::engine::view::{FrameworkView, Label};
use crate::value::Value;

/// The columns of a catalogue whose cells are for people.
const TEXT_COLUMNS: [&str; 3] = ["name", "label", "description"];

pub struct Original {
    pub text: String,
    /// One of Rulekeeper's own phrases may serve several.
    pub purposes: Vec<Purpose>,
}

#[derive(Default)]
pub struct Originals {
    /// In the order in which a new file lists them.
    pub by_key: IndexMap<String, Original>,
    /// By a key that is numbered: its texts in the order of their numbers.
    numbered: HashMap<String, IndexSet<String>>,
}

impl Originals {
    pub fn of(project: &Project) -> Self {
        let project = &project.untranslated();
        let rules = project.rules();
        let mut originals = Self::default();
        for framework in rules.frameworks.values() {
            if is_translated_here(framework.location.place()) {
                originals.add_framework(framework, project);
            }
        }
        for id in project.catalogues() {
            originals.add_catalogue(id, project);
        }
        for script in 0..rules.scripts.len() {
            if is_translated_here(Some(rules.scripts.file(script).place(0..0))) {
                originals.add_script(script, project);
            }
        }
        for path in project
            .templates()
            .filter(|path| project.sources().first_height(path) != Layer::GROUND)
        {
            originals.add(path.to_owned(), path, Purpose::Template);
        }
        for phrase in phrases() {
            let key = format!("{PHRASE_PREFIX}{}", phrase.english);
            originals.add(key, &phrase.english, phrase.purpose.clone());
        }
        originals
    }

    fn add(&mut self, key: String, text: &str, purpose: Purpose) {
        let original = self.by_key.entry(key).or_insert_with(|| Original {
            text: text.to_owned(),
            purposes: Vec::new(),
        });
        if !original.purposes.contains(&purpose) {
            original.purposes.push(purpose);
        }
    }

    fn add_label(&mut self, key: String, text: &str, id: Option<&str>) {
        if !text.is_empty() {
            self.add(
                key,
                text,
                Purpose::Label {
                    id: id.map(str::to_owned),
                },
            );
        }
    }

    /// Different texts that would have one key are numbered, as in `KEY.2`.
    fn add_numbered(&mut self, stem: &str, text: &str, purpose: Purpose) {
        let texts = self.numbered.entry(stem.to_owned()).or_default();
        let key = match texts.insert_full(text.to_owned()) {
            (0, _) => stem.to_owned(),
            (position, _) => format!("{stem}.{}", position + 1),
        };
        self.add(key, text, purpose);
    }

    fn noting(&mut self) -> impl FnMut(Label<'_>) -> Option<String> {
        |label| {
            self.add_label(label.key, label.original, label.id);
            None
        }
    }

    /// The labels of its view, and then those that only turn up in slots, messages and explanations.
    fn add_framework(&mut self, framework: &Framework, project: &Project) {
        let id = &framework.id;
        if framework.row_of.is_none() {
            FrameworkView::of(framework, project).visit_labels(project, &mut self.noting());
        }
        for preset in &framework.content {
            let given = preset.parameters.get("name").and_then(Value::as_text);
            let name = preset.name.as_deref().or(given).unwrap_or(&preset.id);
            self.add_label(
                format!("{id}.content.{}", preset.id),
                name,
                Some(&preset.id),
            );
            if let Some(description) = &preset.description {
                self.add_label(
                    format!("{id}.content.{}.description", preset.id),
                    description,
                    None,
                );
            }
        }
        let mut others = Vec::new();
        for (name, choice) in framework.bundles().flat_map(|bundle| &bundle.choices) {
            others.push(("choices", choice.label.as_ref().unwrap_or(name)));
        }
        let effects = framework.held_effects().chain(&framework.bundle.effects);
        others.extend(
            effects
                .flat_map(|effect| &effect.label)
                .map(|label| ("effects", label)),
        );
        let caps = framework.lists.values().flat_map(|list| &list.caps);
        others.extend(caps.flat_map(|cap| &cap.label).map(|label| ("caps", label)));
        for (section, label) in others {
            self.add_label(format!("{id}.{section}.{label}"), label, None);
        }
        for (key, modifier) in &framework.modifiers {
            if let Some(condition) = &modifier.applies_when {
                self.add_label(format!("{id}.modifiers.{key}.appliesWhen"), condition, None);
            }
        }
    }

    fn add_catalogue(&mut self, id: &str, project: &Project) {
        let Ok(mut view) = project.catalogue(id, None) else {
            return;
        };
        view.visit_labels(&mut self.noting());
        for row in &view.rows {
            for text in TEXT_COLUMNS
                .iter()
                .filter_map(|column| row.entry(column)?.as_text())
            {
                self.add_label(format!("catalogues.{id}.rows.{text}"), text, None);
            }
        }
    }

    fn add_script(&mut self, script: usize, project: &Project) {
        let scripts = &project.rules().scripts;
        let (path, outline) = (&scripts.file(script).path, scripts.outline(script));
        for (definition, wording) in &outline.wordings {
            match wording {
                Wording::Refusal { code, message } => {
                    let message = message.as_deref().unwrap_or(UNEXPLAINED);
                    self.add_numbered(
                        &format!("{path}:{code}"),
                        message,
                        Purpose::Refusal(code.clone()),
                    );
                }
                Wording::Line(line) => {
                    let function = definition.map_or("", |index| &outline.definitions[index].name);
                    self.add_numbered(&format!("{path}:say.{function}"), line, Purpose::Line);
                }
                Wording::Effect(label) => {
                    self.add_label(format!("{path}:effect.{label}"), label, None)
                }
            }
        }
    }
}

/// QVS's own rules speak through templates, in the language of a game's settings.
fn is_translated_here(place: Option<Place>) -> bool {
    place.is_none_or(|place| place.height() != Layer::GROUND)
}
