//! A world as one page shows it.

use std::collections::BTreeMap;

use serde::Serialize;

use super::diagnostic::DiagnosticView;
use super::play::{DurationView, FightView, StepView};
use super::sheet::{SheetMaker, SheetView};
use crate::diagnostic::{Findings, Result};
use crate::engine::language::Purpose;
use crate::engine::state::{Change, Entry, Request};
use crate::engine::world::{Combatant, World};
use crate::value::{Element, Value};

const MOST_ENTRIES: usize = 200;

/// A world, with one of its elements in full.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct WorldView {
    /// Its living elements.
    pub elements: Vec<Member>,
    /// The element that is shown; `None` if the world has none.
    pub sheet: Option<SheetView>,
    /// The elements that have combat roles, in order of initiative.
    pub combatants: Vec<Combatant>,
    /// The fight, if one is under way.
    pub fight: Option<FightView>,
    /// What the world's clock shows.
    pub time: i64,
    /// All that will end by itself.
    pub durations: Vec<DurationView>,
    /// What [`take_back`](crate::Command::take_back) would take.
    pub take_back: Option<StepView>,
    /// What [`redo`](crate::Command::redo) would bring back.
    pub redo: Option<StepView>,
    /// The latest 200 entries, oldest first.
    pub journal: Vec<EntryView>,
    /// The rules that fail, and warnings.
    pub diagnostics: Vec<DiagnosticView>,
}

/// One of a world's elements.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Member {
    /// The element.
    pub id: Element,
    /// What to call it.
    pub name: String,
    /// The id of its framework.
    pub framework: String,
}

/// An entry of the journal, also in words.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct EntryView {
    /// The entry.
    #[serde(flatten)]
    pub entry: Entry,
    /// Its place in the journal, counted from 1.
    pub number: usize,
    /// What was asked for.
    pub title: String,
    /// Its rolls and writes.
    pub lines: Vec<String>,
    /// The same without the handlers of turns, rounds and fights that have written nothing.
    #[serde(skip)]
    pub brief_lines: Vec<String>,
    /// The positions of those handlers among the entry's.
    pub idle_handlers: Vec<usize>,
    /// By id, what to call each element, preset and row that it mentions. A translated label of
    /// an effect is here under its original.
    pub names: BTreeMap<String, String>,
}

impl World {
    /// The world with the sheet of an element, by default the first. A rule that fails costs only
    /// its own part, and is among the view's diagnostics.
    pub fn view(&mut self, element: Option<&Element>) -> Result<WorldView> {
        let shown = element.or(self.elements().next()).cloned();
        let mut findings = Findings::default();
        findings.extend(self.warnings());
        let mut maker = SheetMaker {
            world: self,
            findings,
        };
        let sheet = shown.map(|element| maker.sheet(&element)).transpose()?;
        let combatants = maker.part(World::combatants);
        let diagnostics = DiagnosticView::of_all(&maker.findings.sorted());
        let older = self.journal().len().saturating_sub(MOST_ENTRIES);
        let positions = older..self.journal().len();
        let journal = positions
            .filter_map(|position| self.entry_view(position))
            .collect();
        let [take_back, redo] = self.steps_at_hand();
        Ok(WorldView {
            fight: self.fight(),
            time: self.time(),
            durations: self.durations(),
            take_back,
            redo,
            journal,
            elements: self.members(),
            sheet,
            combatants,
            diagnostics,
        })
    }

    /// The entry at a position of the journal, counted from 0. Its lines, and what was said in it, are
    /// in the project's language.
    pub fn entry_view(&mut self, position: usize) -> Option<EntryView> {
        let mut entry = self.journal().get(position)?.clone();
        let project = self.project().clone();
        for line in &mut entry.said {
            *line = project.translate(line);
        }
        let translated = |line: String| {
            let locale = project.locale();
            locale
                .and_then(|locale| locale.sentence(&Purpose::Journal, &line))
                .unwrap_or(line)
        };
        Some(EntryView {
            number: position + 1,
            title: entry.title(),
            lines: entry.lines_with(translated, |_| true),
            brief_lines: entry.lines_with(translated, |handler| !entry.is_idle_routine(handler)),
            idle_handlers: (0..entry.handlers().len())
                .filter(|handler| entry.is_idle_routine(*handler))
                .collect(),
            names: self.names_in(&entry),
            entry,
        })
    }

    fn names_in(&mut self, entry: &Entry) -> BTreeMap<String, String> {
        let mut values = vec![Value::from(entry.element.clone())];
        if let Request::Action { arguments, .. } = &entry.request {
            values.extend(arguments.values().cloned());
        }
        for write in &entry.writes {
            values.push(write.element.clone().into());
            values.extend(write.change.row().cloned().map(Value::from));
            values.extend(write.change.value());
            if let Change::Timer { until, .. } = &write.change {
                values.push(until.clone());
            }
        }
        for call in entry.handlers() {
            values.extend([call.holder.clone().into(), call.owner.clone().into()]);
        }
        for answer in entry.answers() {
            values.extend([answer.element.clone().into(), answer.value.clone()]);
        }
        let mut names = BTreeMap::new();
        for write in &entry.writes {
            let label = match &write.change {
                Change::EffectAdd { label, .. } | Change::EffectRemove { label } => {
                    Some(label.as_str())
                }
                Change::Timer { subject, .. } | Change::Expire { subject, .. } => subject.as_text(),
                _ => None,
            };
            if let Some(label) = label
                && let Some(word) = self
                    .project()
                    .locale()
                    .and_then(|locale| locale.word(label))
            {
                names.insert(label.to_owned(), word.to_owned());
            }
        }
        while let Some(value) = values.pop() {
            match &value {
                Value::Element(element) => {
                    names.insert(element.id().to_owned(), self.name(element));
                }
                Value::List(items) => values.extend(items.iter().cloned()),
                Value::Map(map) => values.extend(map.values().cloned()),
                _ => {}
            }
        }
        names
    }

    /// Its living elements, with their names.
    pub fn members(&mut self) -> Vec<Member> {
        let elements: Vec<Element> = self.elements().cloned().collect();
        let member = |element: Element| Member {
            name: self.name(&element),
            framework: element.framework().to_owned(),
            id: element,
        };
        elements.into_iter().map(member).collect()
    }
}
