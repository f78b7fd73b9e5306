//! A world's journal as a scenario that plays it again.

use indexmap::IndexMap;
use serde_json::{Value as Json, json};

use super::replay_command::{command_of, faces};
use super::snapshot::{Snapshot, is_blank};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::command::Command;
use crate::engine::runtime::Birth;
use crate::engine::state::{Change, Entry, whole_world};
use crate::engine::world::{IdleRequests, World};
use crate::json::pretty;
use crate::value::{Element, borrowed};

impl World {
    /// The text of a scenario with this id that plays the whole journal again. Each step expects
    /// what it says and the fields that it changes in any element, as today's rules give them.
    pub fn to_scenario(&self, id: &str) -> Result<String> {
        if self.is_compacted() {
            let message =
                "a scenario plays a journal from its beginning, and this one has been compacted";
            return Err(Diagnostic::error("scenario.form", message).into());
        }
        // Like the scenario, it has none of the data that a program gives its plugins.
        let mut world = World::new(self.project(), self.state.seed()).draft();
        let mut scenario = json!({ "id": id, "seed": self.state.seed() });
        if let Some(first) = self.births.first() {
            world.execute(&creation(first))?;
            add_keys(&mut scenario, birth_keys(first));
        }
        let own = world.element(None)?;
        let at_creation = Snapshot::of(&mut world, &own)?;
        let values = at_creation.fields_changed_since(None);
        let mut recorder = Recorder {
            world,
            waiting: self.births.get(1..).unwrap_or_default(),
            seen: IndexMap::from([(own.id().to_owned(), at_creation)]),
            own,
            steps: Vec::new(),
        };
        for (entry, number) in self.entries_with_whole_values().zip(1..) {
            let no_longer_plays = format!("entry {number} of the journal no longer plays");
            recorder
                .record(&entry?)
                .map_err(|error| error.with_hint(no_longer_plays))?;
        }
        recorder.create_next(recorder.waiting.len())?;
        add_keys(
            &mut scenario,
            json!({ "expectedValues": values, "actions": recorder.steps }),
        );
        Ok(pretty(&scenario))
    }
}

/// Plays a journal again, and writes down the steps.
struct Recorder<'a> {
    world: World,
    /// The scenario's own element, which its steps need not name.
    own: Element,
    /// The elements that have not joined yet, in the order in which they did.
    waiting: &'a [Birth],
    /// By id, each element as it was after the latest step.
    seen: IndexMap<String, Snapshot>,
    steps: Vec<Json>,
}

impl Recorder<'_> {
    fn record(&mut self, entry: &Entry) -> Result<()> {
        if entry.element.framework().is_empty() && entry.element != whole_world() {
            let message = format!(
                "a scenario's step cannot stand for a transaction of the plugin `{}`",
                entry.element.id()
            );
            return Err(Diagnostic::error("scenario.form", message).into());
        }
        let mut command = command_of(entry, &self.world)?;
        if let Some(faces) = faces(&entry.rolls)
            && !faces.is_empty()
        {
            command = command.with_faces(faces);
        }
        for answer in entry.answers() {
            command = command.with_answer(&answer.id, answer.value.clone());
        }
        let own = self.own.clone();
        let subject = if command.order.needs_no_subject() {
            own.id()
        } else {
            entry.element.id()
        };
        let addressed = command.clone().on_id(subject);
        let before = self.round_and_turn();
        self.create_next(self.joined_before(entry, &addressed)?)?;
        self.world.carry_out(&addressed, IdleRequests::Recorded)?;

        let is_own = subject == self.own.id();
        let mut step = json!(if is_own { command } else { addressed });
        if let Some(played) = self.world.journal().last() {
            add_keys(&mut step, json!({ "expectedSaid": played.said }));
            // An element that is gone has no fields, so only the writes can show its end.
            let mut writes = played.writes.iter();
            if writes.any(|write| write.change == Change::Delete) {
                let actor = if is_own { &own } else { &played.element };
                let outlines = played
                    .writes
                    .iter()
                    .map(|write| IndexMap::<_, _>::from_iter(write.outline(actor)));
                step["expectedWrites"] = json!(outlines.collect::<Vec<_>>());
            }
        }
        let after = self.round_and_turn();
        if after != before {
            step["expectedRound"] = json!(after.0);
            step["expectedTurn"] = json!(after.1);
        }
        self.add_step(step, subject)
    }

    fn round_and_turn(&self) -> (i64, Option<Element>) {
        let fight = self.world.state.play().fight.as_ref();
        fight.map_or((0, None), |fight| (fight.round(), fight.current().cloned()))
    }

    /// How many of the waiting elements had joined when an entry was made. A world does not note
    /// that, so this looks for the fewest with which the entry comes out as it was recorded. If the
    /// rules have changed since, it takes the fewest with which the entry plays at all.
    fn joined_before(&self, entry: &Entry, command: &Command) -> Result<usize> {
        let last_involved = self.waiting.iter().rposition(|it| involves(entry, it));
        let fewest = last_involved.map_or(0, |position| position + 1);
        if fewest == self.waiting.len() {
            return Ok(fewest);
        }
        let mut playable = None;
        for count in fewest..=self.waiting.len() {
            let mut trial = self.world.draft();
            for birth in &self.waiting[..count] {
                trial.execute(&creation(birth))?;
            }
            if trial.carry_out(command, IdleRequests::Recorded).is_err() {
                continue;
            }
            if trial.journal().last().map(outcome) == Some(outcome(entry)) {
                return Ok(count);
            }
            playable.get_or_insert(count);
        }
        Ok(playable.unwrap_or(self.waiting.len()))
    }

    /// Lets so many of the waiting elements join, each by a step.
    fn create_next(&mut self, count: usize) -> Result<()> {
        let (joining, later) = self.waiting.split_at(count);
        self.waiting = later;
        for birth in joining {
            let command = creation(birth);
            self.world.execute(&command)?;
            self.add_step(json!(command), &birth.id)?;
        }
        Ok(())
    }

    /// Adds a step that has been played. It expects what has changed in its `subject`, and each
    /// other element that has changed gets a step that only checks.
    fn add_step(&mut self, mut step: Json, subject: &str) -> Result<()> {
        let mut checks = Vec::new();
        let elements: Vec<Element> = self.world.elements().cloned().collect();
        for element in elements {
            let now = Snapshot::of(&mut self.world, &element)?;
            let before = self.seen.get(element.id());
            let mut expected = json!({});
            add_keys(
                &mut expected,
                json!({
                    "expectedValuesAfter": now.fields_changed_since(before),
                    "expectedRows": now.rows_changed_since(before),
                }),
            );
            self.seen.insert(element.id().to_owned(), now);
            if element.id() == subject {
                add_keys(&mut step, expected);
            } else if !is_blank(&expected) {
                let mut check = json!({});
                if element != self.own {
                    check["element"] = json!(element.id());
                }
                add_keys(&mut check, expected);
                checks.push(check);
            }
        }
        self.steps.push(step);
        self.steps.extend(checks);
        Ok(())
    }
}

fn creation(birth: &Birth) -> Command {
    let inputs = borrowed(&birth.inputs);
    Command::create_with_rolls(&birth.framework, inputs, birth.rolls.clone()).on_id(&birth.id)
}

fn birth_keys(birth: &Birth) -> Json {
    let unusual_id = Some(&birth.id).filter(|id| **id != format!("{}-1", birth.framework));
    json!({
        "framework": birth.framework, "element": unusual_id, "parameters": birth.inputs, "poolRolls": birth.rolls,
    })
}

/// Whether the element acted in an entry, or was written to.
fn involves(entry: &Entry, birth: &Birth) -> bool {
    let is_it = |element: &Element| element.id() == birth.id;
    is_it(&entry.element) || entry.writes.iter().any(|write| is_it(&write.element))
}

/// What came of an entry, in a form that can be compared between two worlds.
fn outcome(entry: &Entry) -> Json {
    let totals: Vec<i64> = entry.rolls.iter().map(|roll| roll.total).collect();
    json!([json!(entry)["writes"], totals, entry.said])
}

/// Adds the keys of `more` that say something.
fn add_keys(object: &mut Json, more: Json) {
    if let (Json::Object(object), Json::Object(more)) = (object, more) {
        object.extend(more.into_iter().filter(|(_, value)| !is_blank(value)));
    }
}
