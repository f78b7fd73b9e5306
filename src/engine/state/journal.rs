//! The entries that record what was asked for, and what came of it.

use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Serialize, Serializer};

use super::course::{Answer, Course, HandlerCall};
use super::store::Store;
use super::write::{Change, Write};
use crate::dice::Roll;
use crate::value::{Element, Value, Values, as_typed};

/// What was asked of an element.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Request {
    /// One of its framework's actions, one of the engine's own such as `level.add` or `row.set`, or
    /// a plugin's transaction.
    #[non_exhaustive]
    Action {
        /// The action's id.
        id: String,
        /// Its parameters and choices, defaults included.
        arguments: Arc<Values>,
    },
    /// A change of its inputs.
    #[non_exhaustive]
    Edit {
        /// The inputs that were given anew.
        inputs: Values,
    },
}

impl Request {
    pub(in crate::engine) fn action(id: &str, arguments: Values) -> Self {
        Self::Action {
            id: id.to_owned(),
            arguments: arguments.into(),
        }
    }

    /// The action's id, or `edit`.
    pub(in crate::engine) fn name(&self) -> &str {
        match self {
            Self::Action { id, .. } => id,
            Self::Edit { .. } => "edit",
        }
    }
}

/// One action or edit in a world's journal. It serialises to the form that `--format json` prints.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(with = "EntryJson")
)]
#[non_exhaustive]
pub struct Entry {
    /// The element that acted or was edited. For a plugin's transaction its id is the plugin's name,
    /// and for what is about no element, such as time passing, it is `world`.
    pub element: Element,
    /// What was asked of it.
    pub request: Request,
    /// What changed, in order.
    pub writes: Vec<Write>,
    /// What was rolled, in order.
    pub rolls: Vec<Roll>,
    /// The lines that the rules said, in order.
    pub said: Vec<String>,
    pub(in crate::engine) course: Option<Box<Course>>,
}

impl Entry {
    /// What was asked for, as in `keeper-1: wear charm=iron-ring`.
    pub fn title(&self) -> String {
        let values = match &self.request {
            Request::Action { arguments, .. } => arguments,
            Request::Edit { inputs } => inputs,
        };
        let (element, request) = (self.element.id(), self.request.name());
        let mut given = values.clone();
        // An optional choice that was left out has no value.
        given.retain(|_, value| *value != Value::Null);
        format!("{element}: {request}{}", as_typed(&given))
    }

    /// The handlers that ran, in the order in which they began.
    pub fn handlers(&self) -> &[HandlerCall] {
        self.course.as_ref().map_or(&[], |course| &course.handlers)
    }

    /// The answers to the questions that were asked, in order.
    pub fn answers(&self) -> &[Answer] {
        self.course.as_ref().map_or(&[], |course| &course.answers)
    }

    /// Whether the dice move on after it.
    pub(in crate::engine) fn uses_dice(&self) -> bool {
        self.course.as_ref().is_none_or(|course| !course.keeps_dice)
    }

    /// Its rolls, its answers, and then its handlers and writes as they came, each in words.
    pub fn lines(&self) -> Vec<String> {
        self.lines_with(|line| line, |_| true)
    }

    /// `reword` gets each line, but without the id that another element's write starts with.
    /// Only the handlers at the positions that `is_shown` allows get a line.
    pub(in crate::engine) fn lines_with(
        &self,
        reword: impl Fn(String) -> String,
        is_shown: impl Fn(usize) -> bool,
    ) -> Vec<String> {
        let rolls = self
            .rolls
            .iter()
            .map(|roll| reword(format!("rolled {roll}")));
        let answers = self.answers().iter().map(|Answer { id, element, value }| {
            reword(format!("{} answers {id}: {value}", element.id()))
        });
        let mut lines: Vec<String> = rolls.chain(answers).collect();
        let shown = self
            .handlers()
            .iter()
            .enumerate()
            .filter(|(position, _)| is_shown(*position));
        let mut handlers = shown.map(|(_, call)| call).peekable();
        for (position, write) in self.writes.iter().enumerate() {
            while let Some(call) = handlers.next_if(|call| call.after <= position) {
                lines.push(reword(call.to_string()));
            }
            let change = reword(write.change.to_string());
            lines.push(if self.names_element_of(write) {
                format!("{} {change}", write.element.id())
            } else {
                change
            });
        }
        lines.extend(handlers.map(|call| reword(call.to_string())));
        lines
    }

    /// Whether the handler at a position is its holder's own, is for an event of the fight, and has written nothing.
    pub(in crate::engine) fn is_idle_routine(&self, handler: usize) -> bool {
        let call = &self.handlers()[handler];
        let is_followed_at_once = self
            .handlers()
            .get(handler + 1)
            .is_some_and(|next| next.after == call.after);
        let is_of_rules =
            |write: &Write| !write.change.is_of_whole_world() && write.change != Change::CombatTurn;
        let has_written =
            !is_followed_at_once && self.writes.get(call.after).is_some_and(is_of_rules);
        !has_written
            && call.owner == call.holder
            && ["turn.", "round.", "combat."]
                .iter()
                .any(|kind| call.event.starts_with(kind))
    }

    fn names_element_of(&self, write: &Write) -> bool {
        match &write.change {
            Change::Delete
            | Change::CombatJoin { .. }
            | Change::CombatLeave
            | Change::CombatTurn => true,
            other => write.element != self.element && !other.is_of_whole_world(),
        }
    }

    /// Puts patches in place of the writes at their positions.
    pub(in crate::engine) fn shorten(&mut self, patches: Vec<(usize, Change)>) {
        for (position, patch) in patches {
            self.writes[position].change = patch;
        }
    }

    /// Whether the element acted in it, or was written to.
    pub fn concerns(&self, element: &Element) -> bool {
        self.element == *element || self.writes.iter().any(|write| write.element == *element)
    }
}

/// So many entries back, equal arguments are looked for.
const LOOK_BACK: usize = 8;

/// Adds an entry that shares what it can with the store and with the latest entries, since a
/// journal is most of a world's memory.
pub fn append(journal: &mut Vec<Entry>, mut entry: Entry, store: &Store) {
    let share_handle = |element: &mut Element| {
        if let Some(record) = store.resolve(element)
            && !record.element.is_same_handle(element)
        {
            *element = record.element.clone();
        }
    };
    share_handle(&mut entry.element);
    let mut decisions = None;
    if let Request::Action { arguments, .. } = &mut entry.request {
        if let Some(same) = recent_arguments(journal, arguments) {
            *arguments = same.clone();
        }
        decisions = Some(&*arguments);
    }
    for write in &mut entry.writes {
        share_handle(&mut write.element);
        match (&mut write.change, decisions) {
            (Change::ListAdd { entry, .. } | Change::ListRemove { entry, .. }, _) => {
                share_handle(entry);
            }
            (Change::Pick { picks, .. }, _) => picks.iter_mut().for_each(share_handle),
            (Change::LevelSet { step, .. }, Some(decisions)) if step == decisions => {
                *step = decisions.clone();
            }
            _ => {}
        }
    }
    entry.writes.shrink_to_fit();
    if journal.len() == journal.capacity() {
        journal.reserve_exact(2 + journal.len() / 4);
    }
    journal.push(entry);
}

fn recent_arguments<'a>(journal: &'a [Entry], wanted: &Values) -> Option<&'a Arc<Values>> {
    // `0.0` equals `-0.0`, so arguments with a float are never shared.
    if wanted
        .values()
        .any(|value| matches!(value, Value::Number(_)))
    {
        return None;
    }
    let mut recent = journal.iter().rev().take(LOOK_BACK);
    recent.find_map(|entry| match &entry.request {
        Request::Action { arguments, .. } if **arguments == *wanted => Some(arguments),
        _ => None,
    })
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct EntryJson<'a> {
    element: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    action: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    arguments: Option<&'a Values>,
    #[serde(skip_serializing_if = "Option::is_none")]
    edit: Option<&'a Values>,
    writes: Vec<IndexMap<&'static str, Value>>,
    rolls: &'a [Roll],
    said: &'a [String],
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    handlers: &'a [HandlerCall],
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    answers: &'a [Answer],
}

impl Serialize for Entry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (action, arguments, edit) = match &self.request {
            Request::Action { id, arguments } => (Some(id.as_str()), Some(&**arguments), None),
            Request::Edit { inputs } => (None, None, Some(inputs)),
        };
        let outline = |write: &Write| write.outline(&self.element).into_iter().collect();
        let json = EntryJson {
            element: self.element.id(),
            action,
            arguments,
            edit,
            writes: self.writes.iter().map(outline).collect(),
            rolls: &self.rolls,
            said: &self.said,
            handlers: self.handlers(),
            answers: self.answers(),
        };
        json.serialize(serializer)
    }
}
