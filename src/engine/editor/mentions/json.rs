//! The names in a JSON file, also those within a path such as `inputs.wit.max`.

use std::ops::Range;

use super::collector::Collector;
use super::part::{Object, Of, Others, Part};
use super::{grammar, scenarios};
use crate::engine::editor::document::Document;
use crate::engine::editor::index::Index;
use crate::engine::editor::names::{Meaning, Scope, Trust};
use crate::engine::editor::syntax::{Member, Node, Shape};
use crate::engine::framework::Framework;
use crate::source::FileKind;

pub fn collect(index: &Index, document: &Document, collector: &mut Collector<'_>) {
    let root = Object {
        index,
        node: document.json(),
        text: document.text(),
    };
    let part = match document.kind() {
        Some(FileKind::Framework) => {
            Part::Framework([root.framework_at("id"), root.framework_at("extends")].concat())
        }
        Some(FileKind::Layout) => {
            Part::Layout(index.frameworks_where(|it| has_layout(index, it, document)))
        }
        Some(FileKind::Catalogue) => index
            .table(document.path())
            .cloned()
            .map_or(Part::Unknown, Part::TableRow),
        Some(FileKind::Scenario) => Part::Scenario,
        Some(FileKind::Locale) => Part::Locale,
        _ => return,
    };
    Walk { root, collector }.value(root.node, &part, &root.node.span);
}

fn has_layout(index: &Index, framework: &Framework, layout: &Document) -> bool {
    let sections = framework.extensions.iter().flat_map(|it| &it.sections);
    let mut sources = framework
        .frames
        .iter()
        .map(|it| &it.source)
        .chain(sections.map(|it| &it.source));
    sources.any(|source| {
        index
            .document_meant(source, FileKind::Layout)
            .is_some_and(|it| it.path() == layout.path())
    })
}

struct Walk<'a, 'c> {
    root: Object<'a>,
    collector: &'a mut Collector<'c>,
}

impl Walk<'_, '_> {
    /// `around` is the object that has the value, which is all of what its `id` declares.
    fn value(&mut self, node: &Node, part: &Part, around: &Range<usize>) {
        if !self.collector.looks_in(&node.span) {
            return;
        }
        match (&node.shape, part) {
            (_, Part::ChangePath(own)) => {
                _ = self.follow(self.steps(node), Part::Framework(own.clone()))
            }
            (Shape::Text, Part::Path) => self.slot_path(&node.span),
            (Shape::Text, _) => {
                self.collector
                    .add_within(node.span.clone(), part.meaning(), around.clone())
            }
            (Shape::Array(items), _) => {
                items.iter().for_each(|item| self.value(item, part, around))
            }
            (Shape::Object(members), _) => members
                .iter()
                .for_each(|member| self.member(node, member, part)),
            (Shape::Other, _) => {}
        }
    }

    fn member(&mut self, node: &Node, member: &Member, part: &Part) {
        let extent = member.key.start..member.value.span.end;
        if !self.collector.looks_in(&extent) {
            return;
        }
        let (object, key) = (
            Object { node, ..self.root },
            &self.root.text[member.key.clone()],
        );
        let (meaning, mut value) = grammar::member(object, part, key);
        match part {
            Part::Path => self.slot_path(&member.key),
            Part::Locale => {
                self.locale_key(&member.key);
                self.original(member);
            }
            Part::Odds(own, others) => self.field_of_someone(&member.key, own, others),
            Part::Values(_) if key.contains('.') => {
                self.field_of_someone(&member.key, &Of::new(), &Others::new())
            }
            Part::Change(own) if matches!(key, "set" | "add") => {
                value = self.changed_part(object, own)
            }
            _ => self
                .collector
                .add_within(member.key.clone(), meaning, extent),
        }
        self.value(&member.value, &value, &node.span);
    }

    /// The keys in a change's `at`, which is a text with dots or an array.
    fn steps(&self, at: &Node) -> Vec<Range<usize>> {
        match &at.shape {
            Shape::Array(keys) => keys.iter().map(|key| key.span.clone()).collect(),
            _ => self.collector.split(&at.span, &['.']),
        }
    }

    fn changed_part(&mut self, change: Object<'_>, own: &Of) -> Part {
        let Some(at) = change.get("at") else {
            return Part::Unknown;
        };
        // The path's own names are gathered where it stands.
        let found = self.collector.found.len();
        let part = self.follow(self.steps(at.node), Part::Framework(own.clone()));
        self.collector.found.truncate(found);
        part
    }

    /// Gathers the names along a path through a framework, and gives the part where it ends.
    fn follow(&mut self, steps: Vec<Range<usize>>, mut part: Part) -> Part {
        let nothing = Object {
            node: &Node::NOTHING,
            ..self.root
        };
        let mut previous = "";
        for step in steps {
            let key = &self.root.text[step.clone()];
            let (meaning, next) = match &part {
                Part::Preset(own) if previous == "content" => {
                    (Meaning::in_each(own, Scope::Presets), part.clone())
                }
                Part::TableRow(rows) if previous == "rows" => {
                    (Meaning::of(rows.clone()), part.clone())
                }
                Part::Name(meaning) => (meaning.clone(), Part::Prose),
                Part::Source(_) if previous == "frames" => (Meaning::NONE, part.clone()),
                Part::Map(..) => grammar::member(nothing, &part, key),
                _ if key.parse::<usize>().is_ok() => (Meaning::NONE, part.clone()),
                _ => grammar::member(nothing, &part, key),
            };
            let declares = false;
            self.collector.add(
                step,
                Meaning {
                    declares,
                    ..meaning
                },
            );
            (part, previous) = (next, key);
        }
        part
    }

    /// Such as `keeper.inputs.wit`, or `rules/keeper.rhai:say.rest`.
    fn locale_key(&mut self, key: &Range<usize>) {
        let (index, written) = (self.root.index, &self.root.text[key.clone()]);
        if let Some((script, rest)) = written.split_once(":say.") {
            let start = key.end - rest.len();
            let function = start..start + rest.find('.').unwrap_or(rest.len());
            return self
                .collector
                .add(function, Meaning::of(Scope::Functions(script.to_owned())));
        }
        let mut steps = self.collector.split(key, &['.']);
        let framework_of = |last: &Range<usize>| {
            index.frameworks_named(Some(&self.root.text[key.start..last.end]))
        };
        // The id of a row list's framework has a dot of its own.
        let id_length = steps
            .iter()
            .take(2)
            .rposition(|last| !framework_of(last).is_empty());
        let own = id_length
            .map(|last| framework_of(&steps[last]))
            .unwrap_or_default();
        if let Some(last) = id_length {
            if last == 1 {
                let owner = framework_of(&steps[0]);
                self.collector
                    .add(steps[1].clone(), Meaning::in_each(&owner, Scope::Lists));
            }
            steps.drain(..=last);
        }
        let is_a_label = |step: &Range<usize>| {
            matches!(
                &self.root.text[step.clone()],
                "choices" | "caps" | "effects" | "frames"
            )
        };
        if !steps.first().is_some_and(is_a_label) && !written.contains(':') {
            self.follow(steps, Part::Framework(own));
        }
    }

    /// What has no label is shown by its name, which is then also the `original` of its translation.
    fn original(&mut self, entry: &Member) -> Option<()> {
        let (index, original) = (
            self.root.index,
            entry.value.get("original", self.root.text)?,
        );
        let last = self
            .collector
            .found
            .last()
            .filter(|it| it.span.end == entry.key.end)?;
        let has_label = last
            .meaning
            .scopes
            .iter()
            .any(|scope| index.label(scope, &last.name).is_some());
        if !has_label && self.root.text[original.span.clone()] == last.name {
            self.collector
                .add(original.span.clone(), last.meaning.clone());
        }
        Some(())
    }

    /// Such as `fighter/3/archetype`, in which all but the last step are presets, levels or lists.
    fn slot_path(&mut self, path: &Range<usize>) {
        let index = self.root.index;
        let mut meaning = index.any_preset();
        meaning
            .scopes
            .extend(index.all_frameworks().into_iter().map(Scope::Lists));
        let mut steps = self.collector.split(path, &['/']);
        steps.pop();
        for step in steps {
            self.collector.add(step, meaning.clone());
        }
    }

    /// Such as `target.hp` or `cargo-1.weight`.
    fn field_of_someone(&mut self, key: &Range<usize>, own: &Of, others: &Others) {
        let (index, written) = (self.root.index, &self.root.text[key.clone()]);
        let (who, field) = written.rsplit_once('.').unwrap_or(("self", written));
        let known = match who {
            "self" => Some(own.clone()),
            _ => scenarios::element(index, who, others),
        };
        let meaning = match known {
            Some(frameworks) => Meaning::in_each(&frameworks, Scope::Fields),
            None => Meaning::in_each(&index.all_frameworks(), Scope::Fields).at_most(Trust::Likely),
        };
        self.collector.add(key.end - field.len()..key.end, meaning);
    }
}
